//! What the chunkers' verifiers share: verdicts, enumeration and the shortest counterexample.

use std::ops::ControlFlow;

use crate::{Engine, Rewriter, RuleSet, Runaway, Symbol};

/// The outcome of checking a model against its rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verification {
    /// The model and the rules agree on every input.
    Proved {
        /// What was enumerated, and why that is enough.
        covered: String,
    },
    /// There is no proof, and no counterexample was found.
    Tested {
        /// What was tried, and what stood in the way of a proof.
        covered: String,
    },
    /// They differ.
    Refuted(Counterexample),
}

/// A word on which a model and its rules differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The word.
    pub word: String,
    /// What the rules make of it.
    pub expected: String,
    /// What the model makes of it.
    pub found: String,
}

/// What [`shortest_counterexample`] found and covered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    /// The shortest found. None is shorter if it has at most `length + 1` symbols.
    pub counterexample: Option<Counterexample>,
    /// Every word of up to this many symbols came out right.
    pub length: usize,
    /// The number of words tried.
    pub words: u64,
}

/// Visits every string of `length` over `symbols`, with the last position changing fastest.
pub fn each_string<B>(
    symbols: &[Symbol],
    length: usize,
    mut visit: impl FnMut(&[Symbol]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let Some(&first) = symbols.first() else {
        return if length == 0 {
            visit(&[])
        } else {
            ControlFlow::Continue(())
        };
    };
    let (mut digits, mut string) = (vec![0; length], vec![first; length]);
    loop {
        visit(&string)?;
        let Some(place) = digits.iter().rposition(|&digit| digit + 1 < symbols.len()) else {
            return ControlFlow::Continue(());
        };
        digits[place] += 1;
        string[place] = symbols[digits[place]];
        digits[place + 1..].fill(0);
        string[place + 1..].fill(first);
    }
}

/// Words longer than this are not enumerated, however few symbols there are.
const MAX_ENUMERATED_LENGTH: usize = 64;

/// Rules that don't stop are slow to run, so the search ends after this many such words.
const MAX_RUNAWAYS: usize = 200;

/// Compares `model` with the rules on `hints`, and on words over `symbols` from the shortest up,
/// for as many whole lengths as fit in `max_words`. A hint that fails is cut down as far as it can be.
pub fn shortest_counterexample(
    rules: &RuleSet,
    model: &mut dyn Rewriter,
    symbols: &[Symbol],
    hints: &[Vec<Symbol>],
    max_words: u64,
) -> Search {
    let mut judge = Judge::new(rules, model);
    let mut best: Option<Vec<Symbol>> = None;
    for hint in hints {
        let word = Vec::from_iter(hint.iter().copied().filter(|symbol| !symbol.is_edge()));
        if judge.runaways < MAX_RUNAWAYS && judge.differs(&word) {
            let word = judge.cut_down(word);
            best = best.filter(|best| best.len() <= word.len()).or(Some(word));
        }
    }
    let (mut covered, mut planned) = (0, 0_u64);
    for length in 0..best.as_ref().map_or(MAX_ENUMERATED_LENGTH + 1, Vec::len) {
        planned = planned.saturating_add((symbols.len() as u64).saturating_pow(length as u32));
        if planned > max_words {
            break;
        }
        let outcome = each_string(symbols, length, |word| match judge.differs(word) {
            true => ControlFlow::Break(Some(word.to_vec())),
            false if judge.runaways >= MAX_RUNAWAYS => ControlFlow::Break(None),
            false => ControlFlow::Continue(()),
        });
        if let ControlFlow::Break(found) = outcome {
            best = found.or(best);
            break;
        }
        covered = length;
    }
    Search {
        words: judge.words,
        counterexample: best.map(|word| judge.counterexample(&word)),
        length: covered,
    }
}

struct Judge<'a> {
    rules: &'a RuleSet,
    engine: Engine,
    model: &'a mut dyn Rewriter,
    expected: Vec<Symbol>,
    found: Vec<Symbol>,
    words: u64,
    runaways: usize,
}

impl<'a> Judge<'a> {
    fn new(rules: &'a RuleSet, model: &'a mut dyn Rewriter) -> Self {
        Self {
            rules,
            engine: Engine::new(rules),
            model,
            expected: Vec::new(),
            found: Vec::new(),
            words: 0,
            runaways: 0,
        }
    }

    fn run(&mut self, word: &[Symbol]) -> [Result<usize, Runaway>; 2] {
        word.clone_into(&mut self.expected);
        word.clone_into(&mut self.found);
        [
            self.engine.rewrite(&mut self.expected, None),
            self.model.rewrite(&mut self.found, None),
        ]
    }

    /// Where the rules don't stop, a model is right not to.
    fn differs(&mut self, word: &[Symbol]) -> bool {
        self.words += 1;
        let outcomes = self.run(word);
        self.runaways += usize::from(outcomes.iter().any(Result::is_err));
        match outcomes {
            [Ok(_), Ok(_)] => self.expected != self.found,
            [expected, found] => expected.is_ok() != found.is_ok(),
        }
    }

    fn cut_down(&mut self, mut word: Vec<Symbol>) -> Vec<Symbol> {
        let without = |word: &[Symbol], place: usize| [&word[..place], &word[place + 1..]].concat();
        while let Some(place) = (0..word.len()).find(|&place| self.differs(&without(&word, place)))
        {
            word.remove(place);
        }
        word
    }

    fn counterexample(&mut self, word: &[Symbol]) -> Counterexample {
        let [expected, found] = self.run(word);
        let spell = |symbols: &[Symbol]| self.rules.alphabet().spell(symbols);
        let endless = |_| "(no end)".to_owned();
        Counterexample {
            word: spell(word),
            expected: expected.map_or_else(endless, |_| spell(&self.expected)),
            found: found.map_or_else(endless, |_| spell(&self.found)),
        }
    }
}
