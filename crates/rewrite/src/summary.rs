//! How often each rule fires, which rules feed which, and how few firings would do.

use std::collections::BTreeMap;

use crate::{Edit, Engine, Mode, Rewriter, RuleSet, Runaway, Step, Symbol};

/// Counts over the symbolic derivations of some words. Rules are indices into [`RuleSet::rules`].
#[derive(Clone, Debug)]
pub struct Summary {
    rules: RuleSet,
    engine: Engine,
    authors: Authors,
    /// The number of words.
    pub words: u64,
    /// The number of their symbols, without edges.
    pub symbols: u64,
    /// For each rule, how often it fired.
    pub firings: Vec<u64>,
    /// For each pair of rules, how often the second matched only because of what the first did.
    pub feeding: BTreeMap<(usize, usize), u64>,
    /// The firings that chunking can't remove. In stream mode that is one for each shift after
    /// which anything fires. In a cascade it is one for each firing that no other feeds.
    pub floor: u64,
}

/// The history of one position of a word.
#[derive(Clone, Copy, Debug, Default)]
struct Origin {
    /// The rule that last wrote it, and the symbol that it replaced unless it was inserted.
    writer: Option<(usize, Option<Symbol>)>,
    /// The rule that last deleted a symbol just before it.
    joiner: Option<usize>,
}

/// The origins of a word's positions, around a gap that follows the firings.
#[derive(Clone, Debug, Default)]
struct Authors {
    left: Vec<Origin>,
    right: Vec<Origin>,
}

impl Authors {
    fn move_gap(&mut self, place: usize) {
        while self.left.len() > place {
            self.right.extend(self.left.pop());
        }
        while self.left.len() < place {
            self.left.push(self.right.pop().unwrap_or_default());
        }
    }

    /// Records `step`, whose window ends at `end`.
    fn record(&mut self, rule: usize, step: &Step, end: usize) {
        self.move_gap(end + 1);
        let window = &step.before[..step.before.len() - step.offset];
        for (back, edit) in step.change.edits() {
            let gap = self.left.len() - 1 - back;
            match edit {
                Edit::Insert(_) => {
                    let writer = Some((rule, None));
                    self.left.insert(
                        gap,
                        Origin {
                            writer,
                            joiner: None,
                        },
                    );
                }
                Edit::Delete => {
                    self.left[gap].joiner = Some(rule);
                    self.left.remove(gap - 1);
                }
                Edit::Mutate(_) | Edit::Map(_) => {
                    self.left[gap - 1].writer = Some((rule, Some(window[window.len() - 1 - back])));
                }
            }
        }
    }
}

impl Summary {
    /// A summary of no words.
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            rules: rules.clone(),
            engine: Engine::new(rules),
            authors: Authors::default(),
            words: 0,
            symbols: 0,
            firings: vec![0; rules.rules().len()],
            feeding: BTreeMap::new(),
            floor: 0,
        }
    }

    /// Rewrites `word` in place, and counts what happens.
    pub fn add(&mut self, word: &mut Vec<Symbol>) -> Result<(), Runaway> {
        self.words += 1;
        self.symbols += word.len() as u64;
        self.authors.left.clear();
        self.authors.right.clear();
        let is_stream = self.rules.mode() == Mode::Stream;
        let (mut last_shift, mut feeders) = (0, Vec::new());
        let mut count = |step: Step| {
            let pattern = &self.rules.patterns()[step.unit];
            let end = step.start + step.before.len() - step.offset;
            self.authors.move_gap(end);
            feeders.clear();
            let window = self
                .authors
                .left
                .iter()
                .rev()
                .zip(pattern.slots.iter().rev());
            for (back, (origin, slot)) in window.enumerate() {
                let writer = origin
                    .writer
                    .filter(|(_, old)| !old.is_some_and(|old| slot.contains(old)));
                feeders.extend(writer.map(|(rule, _)| rule));
                feeders.extend(origin.joiner.filter(|_| back + 1 < pattern.slots.len()));
            }
            // A rule of a cascade reads its input, so its sites don't feed each other.
            feeders.retain(|&feeder| is_stream || feeder != pattern.rule);
            feeders.sort_unstable();
            feeders.dedup();
            for &feeder in &feeders {
                *self.feeding.entry((feeder, pattern.rule)).or_default() += 1;
            }
            self.firings[pattern.rule] += 1;
            self.floor += u64::from(if is_stream {
                step.shifted != last_shift
            } else {
                feeders.is_empty()
            });
            last_shift = step.shifted;
            self.authors.record(pattern.rule, &step, end);
        };
        self.engine.rewrite(word, Some(&mut count)).map(drop)
    }
}
