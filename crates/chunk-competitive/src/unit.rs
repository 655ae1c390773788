//! Active units: what each one reads, writes and stands for.

use std::ops::Range;

use rewrite::{Change, RuleSet};
use serde::{Deserialize, Serialize};

use crate::condition::Condition;

/// One firing of a base rule within a derivation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    /// An index into the rule set's patterns.
    pub pattern: usize,
    /// Where the match ends. Positions are fixed on the right, as in a `Sketch`.
    pub end: isize,
}

impl Move {
    pub fn rule_name(self, rules: &RuleSet) -> &str {
        &rules.rules()[rules.patterns()[self.pattern].rule].name
    }
}

/// Where a unit came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Origin {
    /// Counts the units in the order of their recruitment.
    pub serial: u64,
    pub recruited_at: u64,
    /// The serial numbers and names of the two units whose firings it composes.
    pub parents: Vec<(u64, String)>,
    /// A word on which it fired or, until it has, the one that recruited it.
    pub example: String,
}

/// A base rule's name, or a chunk's rules and serial number, such as `S1-S4#17`.
pub(crate) fn unit_name(rules: &RuleSet, trace: &[Move], serial: u64) -> String {
    let names = Vec::from_iter(trace.iter().map(|step| step.rule_name(rules)));
    match names[..] {
        [only] => only.to_owned(),
        _ => format!("{}#{serial}", names.join("-")),
    }
}

/// A unit whose weights are final.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    /// The input weights: the symbols that satisfy the unit in each slot, with no slot left out.
    pub weights: Condition,
    /// Further tests, each of which silences the unit when it holds.
    pub vetoes: Vec<Condition>,
    /// The output weights, counted back from the last slot.
    pub change: Change,
    pub bias: f32,
    /// The base firings that the unit stands for: one for a base unit, more for a chunk.
    pub trace: Vec<Move>,
    pub origin: Origin,
    pub promoted_at: u64,
    pub last_fired: u64,
    pub uses: u64,
}

impl Unit {
    pub fn is_chunk(&self) -> bool {
        self.trace.len() > 1
    }

    /// The pattern of the rule that the unit begins with.
    pub fn first_pattern(&self) -> usize {
        self.trace[0].pattern
    }

    /// Where the change ends, seen from the anchor.
    pub fn ahead(&self) -> usize {
        self.weights.span().end as usize
    }

    /// Every position that the unit or one of its vetoes reads.
    pub fn field(&self) -> Range<isize> {
        let spans = self.vetoes.iter().map(Condition::span);
        spans.fold(self.weights.span(), |field, span| {
            field.start.min(span.start)..field.end.max(span.end)
        })
    }

    pub fn fire(&mut self, now: u64) {
        self.uses += 1;
        self.last_fired = now;
    }

    pub fn name(&self, rules: &RuleSet) -> String {
        unit_name(rules, &self.trace, self.origin.serial)
    }
}
