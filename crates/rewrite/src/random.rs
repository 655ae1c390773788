//! Random rule sets and words, for training, tests and benchmarks.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::{Mode, RuleSet, Symbol};

/// A word of `length` letters of the rules' alphabet, all equally likely.
pub fn random_word(rules: &RuleSet, rng: &mut (impl Rng + ?Sized), length: usize) -> Vec<Symbol> {
    // Rules such as `* -> 0` name no letter at all.
    let end = rules.alphabet().len();
    let letters = Symbol::FIRST_LETTER.min(end - 1)..end;
    (0..length)
        .map(|_| Symbol::from_index(rng.random_range(letters.clone())))
        .collect()
}

/// The shape of a random rule set. Each share is a probability.
///
/// Stream rules always stop: a rule replaces a letter only by earlier ones or by nothing, and
/// inserts only the first letter, between two others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RandomRules {
    /// How the rules apply.
    pub mode: Mode,
    /// The size of the string buffer in stream mode, if it is bounded.
    pub buffer: Option<usize>,
    /// The number of letters, from 3 to 20,000. After `z` they lie outside ASCII.
    pub symbols: usize,
    /// The number of rules, at least 1.
    pub rules: usize,
    /// The most positions of context in a rule, on both sides together. Each has at least one.
    pub context: usize,
    /// The most letters in a set.
    pub set_size: usize,
    /// The share of positions that hold a set.
    pub sets: f64,
    /// The share of context positions that hold `*`.
    pub wildcards: f64,
    /// The share of contexts that end in `#`.
    pub edges: f64,
    /// The share of contexts with an optional part.
    pub optionals: f64,
    /// The share of rules that make a word longer.
    pub insertions: f64,
    /// The share of rules that make a word shorter.
    pub deletions: f64,
}

impl Default for RandomRules {
    fn default() -> Self {
        Self {
            mode: Mode::Stream,
            buffer: None,
            symbols: 6,
            rules: 6,
            context: 2,
            set_size: 3,
            sets: 0.3,
            wildcards: 0.1,
            edges: 0.1,
            optionals: 0.1,
            insertions: 0.15,
            deletions: 0.15,
        }
    }
}

impl RandomRules {
    /// Draws a rule set.
    ///
    /// # Panics
    ///
    /// If the shape asks for more than the notation's limits allow.
    pub fn generate(&self, rng: &mut (impl Rng + ?Sized)) -> RuleSet {
        RuleSet::parse(&self.text(rng)).expect("the shape is within the notation's limits")
    }

    /// Draws the text of a rule file.
    pub fn text(&self, rng: &mut (impl Rng + ?Sized)) -> String {
        let mut draw = Draw {
            shape: self,
            letters: self.symbols.clamp(3, 20_000),
            rng,
        };
        let mut lines = vec![match (self.mode, self.buffer) {
            (Mode::Cascade, _) => "mode cascade".into(),
            (Mode::Stream, None) => "mode stream".into(),
            (Mode::Stream, Some(size)) => format!("mode stream\nbuffer {size}"),
        }];
        lines.push(format!(
            "symbols {}",
            Vec::from_iter((0..draw.letters).map(letter)).join(" ")
        ));
        lines.extend((1..=self.rules.max(1)).map(|number| format!("R{number}: {}", draw.rule())));
        lines.join("\n") + "\n"
    }
}

fn letter(rank: usize) -> String {
    let mut letters = ('a'..='z').chain('α'..='ω').chain('一'..);
    letters.nth(rank).into_iter().collect()
}

fn set(ranks: &[usize]) -> String {
    match ranks {
        [only] => letter(*only),
        _ => format!(
            "{{{}}}",
            Vec::from_iter(ranks.iter().copied().map(letter)).join(",")
        ),
    }
}

struct Draw<'a, R: ?Sized> {
    shape: &'a RandomRules,
    letters: usize,
    rng: &'a mut R,
}

impl<R: Rng + ?Sized> Draw<'_, R> {
    fn chance(&mut self, share: f64) -> bool {
        self.rng.random::<f64>() < share
    }

    /// One letter or a set of them, from rank `lowest` up.
    fn ranks(&mut self, lowest: usize) -> Vec<usize> {
        let is_set = self.chance(self.shape.sets);
        let size = if is_set {
            self.rng.random_range(2..=self.shape.set_size.max(2))
        } else {
            1
        };
        let mut ranks =
            Vec::from_iter((0..size).map(|_| self.rng.random_range(lowest..self.letters)));
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// What the letter of `rank` may become.
    fn successor(&mut self, rank: usize) -> usize {
        match self.shape.mode {
            Mode::Stream => self.rng.random_range(0..rank),
            Mode::Cascade => (rank + self.rng.random_range(1..self.letters)) % self.letters,
        }
    }

    fn rule(&mut self) -> String {
        let lowest = usize::from(self.shape.mode == Mode::Stream);
        let kind = self.rng.random::<f64>();
        let grows = kind < self.shape.insertions;
        let shrinks = !grows && kind < self.shape.insertions + self.shape.deletions;
        if grows && self.chance(0.5) {
            let [left, right] = [(); 2].map(|()| set(&self.ranks(lowest)));
            let new = if lowest == 1 {
                0
            } else {
                self.rng.random_range(0..self.letters)
            };
            return format!("0 -> {} / {left} _ {right}", letter(new));
        }
        let (mut target, mut result) = (Vec::new(), Vec::new());
        for place in 0..1 + usize::from(self.chance(0.25)) {
            let ranks = self.ranks(lowest);
            target.push(set(&ranks));
            result.push(if shrinks && place == 0 {
                "0".into()
            } else if self.chance(0.5) {
                set(&Vec::from_iter(
                    ranks.iter().map(|&rank| self.successor(rank)),
                ))
            } else {
                letter(self.successor(ranks[0]))
            });
            if grows && place == 0 {
                target.push("0".into());
                result.push(letter(self.successor(ranks[0])));
            }
        }
        let total = self.rng.random_range(1..=self.shape.context.max(1));
        let before = self.rng.random_range(0..=total);
        let (mut left, right) = (self.context(before), self.context(total - before));
        left.reverse();
        let sides = [
            target,
            vec!["->".into()],
            result,
            vec!["/".into()],
            left,
            vec!["_".into()],
            right,
        ];
        sides.concat().join(" ")
    }

    /// The positions from the target outwards.
    fn context(&mut self, length: usize) -> Vec<String> {
        let mut parts = Vec::from_iter((0..length).map(
            |_| match self.chance(self.shape.wildcards) {
                true => "*".into(),
                false => set(&self.ranks(0)),
            },
        ));
        if length > 0 && self.chance(self.shape.edges) {
            parts[length - 1] = "#".into();
        }
        if length > 0 && self.chance(self.shape.optionals) {
            parts.insert(0, format!("({})", set(&self.ranks(0))));
        }
        parts
    }
}
