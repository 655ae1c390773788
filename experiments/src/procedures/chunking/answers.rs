//! Compares a network's answers and firings with those of its rules.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use netcore::ParamError;
use rewrite::{Chunker, Engine, Rewriter, RuleSet, Runaway, Summary, Symbol, each_string};
use study::{Metric, Trial};

use super::phase::Words;

/// The most words that `compare_up_to` may come to.
const MAX_COMPARED: f64 = 2e6;

/// `Some` if the rules themselves stop on `word`.
pub fn fault_of_the_network(rules: &RuleSet, word: &[Symbol]) -> Option<()> {
    let outcome = Engine::new(rules).rewrite(&mut word.to_vec(), None);
    outcome.ok().map(drop)
}

/// A word, and the rules' result and number of firings unless they don't stop.
type Answer = (Vec<Symbol>, Option<(Vec<Symbol>, usize)>);

/// What the rules make of every short word.
pub struct Answers {
    rules: RuleSet,
    length: usize,
    known: OnceLock<Vec<Answer>>,
}

impl Answers {
    pub fn new(rules: &RuleSet, length: usize) -> Result<Self, ParamError> {
        let letters = rules.alphabet().letters().len().max(2) as f64;
        if letters.powf(length as f64) > MAX_COMPARED {
            let most = MAX_COMPARED.log(letters).floor();
            let cause =
                format!("is {length}, but with these rules' letters it can be {most} at most");
            let field = "compare_up_to";
            return Err(ParamError { field, cause });
        }
        Ok(Self {
            rules: rules.clone(),
            length,
            known: OnceLock::new(),
        })
    }

    pub fn metrics() -> [Metric; 3] {
        [
            Metric::amount("changed", "Words whose answer differs from the rules'"),
            Metric::yes_no("exact", "No answer differs from the rules'"),
            Metric::amount("longest", "Longest chain done rightly in one firing"),
        ]
    }

    fn work_out(&self) -> Vec<Answer> {
        let letters = Vec::from_iter(self.rules.alphabet().letters());
        let mut engine = Engine::new(&self.rules);
        let mut known = Vec::new();
        for length in 0..=self.length {
            let _ = each_string(&letters, length, |word| {
                let mut result = word.to_vec();
                let firings = engine.rewrite(&mut result, None).ok();
                known.push((word.to_vec(), firings.map(|firings| (result, firings))));
                ControlFlow::<()>::Continue(())
            });
        }
        known
    }

    pub fn record(&self, chunker: &dyn Chunker, trial: &mut Trial) {
        let mut network = chunker.rewriter();
        let (mut changed, mut longest, mut result) = (0_u32, 0, Vec::new());
        for (word, due) in self.known.get_or_init(|| self.work_out()) {
            result.clone_from(word);
            match (network.rewrite(&mut result, None), due) {
                (Ok(1), Some((due, chain))) if result == *due => longest = longest.max(*chain),
                (Ok(_), Some((due, _))) if result == *due => {}
                (Err(_), None) => {}
                _ => changed += 1,
            }
        }
        trial.record("changed", changed);
        trial.record("exact", changed == 0);
        trial.record("longest", longest as f64);
    }
}

/// Fresh words, and what the rules spend on them.
pub struct HeldOut {
    words: Vec<Vec<Symbol>>,
    summary: Summary,
}

impl HeldOut {
    pub fn new(
        rules: &RuleSet,
        from: &Words,
        count: usize,
        trial: &Trial,
    ) -> Result<Self, Runaway> {
        let mut random = trial.stream("held-out words");
        let (mut words, mut summary) = (vec![Vec::new(); count], Summary::new(rules));
        for word in &mut words {
            from.draw(&mut random, word);
            summary.add(&mut word.clone())?;
        }
        Ok(Self { words, summary })
    }

    pub fn metrics() -> [Metric; 2] {
        [
            Metric::amount("firings", "Firings a symbol").along("Presentations"),
            Metric::amount("removed", "Avoidable firings removed (%)"),
        ]
    }

    /// `None` if the network loops on one of the words.
    fn firings(&self, chunker: &dyn Chunker) -> Option<f64> {
        let (mut network, mut result) = (chunker.rewriter(), Vec::new());
        let each = self.words.iter().map(|word| {
            result.clone_from(word);
            Some(network.rewrite(&mut result, None).ok()? as f64)
        });
        each.sum()
    }

    pub fn record_at(&self, now: u64, chunker: &dyn Chunker, trial: &mut Trial) {
        if let Some(firings) = self.firings(chunker) {
            trial.record_at("firings", now as f64, firings / self.summary.symbols as f64);
        }
    }

    pub fn record(&self, chunker: &dyn Chunker, trial: &mut Trial) {
        let before = self.summary.firings.iter().sum::<u64>() as f64;
        let avoidable = before - self.summary.floor as f64;
        if let Some(after) = self.firings(chunker).filter(|_| avoidable > 0.0) {
            trial.record("removed", 100.0 * (before - after) / avoidable);
        }
    }
}
