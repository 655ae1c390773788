//! A theory under revision, whose clauses remember where they came from.

use crate::bits::{Bits, Facts, Word};
use crate::{Classes, Clause, Head, Literal, Theory};

/// What revision leaves as it is: the heads, their order, and which of them are classes.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub heads: Vec<Head>,
    /// Every head, each after those that it may use.
    pub order: Vec<usize>,
    /// A head may use those on lower levels.
    pub levels: Vec<usize>,
    /// Whether the head has definitions only.
    pub is_defined: Vec<bool>,
    /// The head of each class. One more class, if there is one, holds when none of these does.
    pub goals: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub body: Vec<Literal>,
    pub fixed: bool,
    /// The place among its head's original clauses, unless it is new.
    pub origin: Option<usize>,
}

/// The clauses of each head, over [`Inputs`](super::inputs::Inputs).
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Draft {
    pub rules: Vec<Vec<Rule>>,
}

impl Frame {
    /// The frame and the clauses of `theory`, with an empty goal for each class that lacks one.
    /// Unless `is_known`, only the goals' names are taken from it.
    pub fn new(theory: &Theory, classes: &Classes, is_known: bool) -> (Self, Draft) {
        let mut frame = Self {
            heads: Vec::new(),
            order: Vec::new(),
            levels: Vec::new(),
            is_defined: Vec::new(),
            goals: Vec::new(),
        };
        let mut rules = Vec::new();
        if is_known {
            frame.heads = theory.heads().to_vec();
            frame.order = theory.order().to_vec();
            frame.goals = theory.goals().to_vec();
            frame.levels = vec![0; frame.heads.len()];
            for head in 0..frame.heads.len() {
                let rule = |(origin, clause): (usize, &Clause)| Rule {
                    body: clause.body.clone(),
                    fixed: clause.fixed,
                    origin: Some(origin),
                };
                rules.push(theory.clauses_of(head).enumerate().map(rule).collect());
                let is_defined = theory.clauses_of(head).all(|clause| clause.fixed);
                frame.is_defined.push(is_defined);
            }
        }
        let goal = &theory.heads()[theory.goals()[0]];
        for name in &classes.names()[frame.goals.len()..classes.goals()] {
            frame.goals.push(frame.heads.len());
            frame.order.push(frame.heads.len());
            frame.heads.push(Head {
                name: goal.name.clone(),
                value: goal.value.as_ref().map(|_| name.clone()),
            });
            frame.levels.push(0);
            frame.is_defined.push(false);
            rules.push(Vec::new());
        }
        let draft = Draft { rules };
        for &head in &frame.order {
            let below = draft.uses(head).into_iter().map(|u| frame.levels[u] + 1);
            frame.levels[head] = below.max().unwrap_or(0);
        }
        // No clause may use a goal, and a goal may use every other head.
        for &goal in &frame.goals {
            frame.levels[goal] = usize::MAX;
        }
        frame.order.sort_by_key(|&head| frame.levels[head]);
        (frame, draft)
    }

    /// The rows of `word` in which the goals give the class that `targets` gives. The first of
    /// several goals that hold wins.
    pub fn hits(&self, heads: &[Bits], targets: &[Bits], word: usize) -> Word {
        let (mut hits, mut open) = (0, Word::MAX);
        for (class, target) in targets.iter().enumerate() {
            let holds = self.goals.get(class).map_or(Word::MAX, |&g| heads[g][word]);
            hits |= open & holds & target[word];
            open &= !holds;
        }
        hits
    }
}

impl Draft {
    /// The heads that the clauses of `head` name.
    pub fn uses(&self, head: usize) -> Vec<usize> {
        let mut uses = Vec::new();
        for literal in self.rules[head].iter().flat_map(|rule| &rule.body) {
            literal.walk(&mut |part| {
                if let Literal::Head(used) = part {
                    uses.push(*used);
                }
            });
        }
        uses
    }

    pub fn truth(&self, head: usize, facts: Facts, words: usize) -> Bits {
        let bodies = || self.rules[head].iter().map(|rule| &rule.body);
        (0..words).map(|word| facts.any(bodies(), word)).collect()
    }

    /// Where each head holds.
    pub fn truths(&self, frame: &Frame, features: &[Bits], words: usize) -> Vec<Bits> {
        let mut heads = vec![Bits::new(); frame.heads.len()];
        for &head in &frame.order {
            let facts = Facts {
                features,
                heads: &heads,
            };
            heads[head] = self.truth(head, facts, words);
        }
        heads
    }

    /// Whether a goal depends on each head.
    pub fn reached(&self, frame: &Frame) -> Vec<bool> {
        let mut is_reached: Vec<bool> = frame.levels.iter().map(|&l| l == usize::MAX).collect();
        for &head in frame.order.iter().rev() {
            if is_reached[head] {
                self.uses(head).iter().for_each(|&u| is_reached[u] = true);
            }
        }
        is_reached
    }
}
