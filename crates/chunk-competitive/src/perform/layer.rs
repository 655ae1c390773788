//! The competition among the active units.
//!
//! Units that compete in the open are all evaluated at every offset. A gated chunk can fire only
//! where the unit of its first rule has won, so it is evaluated only there, with its family.

use std::ops::Range;

use rewrite::{Change, RuleSet, Symbol};

use super::bank::Bank;
use super::vetoes::Vetoes;
use crate::condition::Condition;
use crate::unit::Unit;

/// What the loops need of a unit.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    /// An index into the model's units.
    pub unit: usize,
    pub pattern: usize,
    pub steps: usize,
    pub ahead: usize,
    pub change: Change,
    pub growth: isize,
    /// The first rule, and its target counted back from the anchor.
    pub rule: usize,
    pub target: Range<usize>,
    /// Where the entrants of that rule end, for the base units of a cascade.
    pub turn_end: usize,
    field: Range<isize>,
    pub weights: Condition,
    pub vetoes: Vetoes,
}

/// Units in the order of their scores, so that the first one satisfied wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contest {
    pub bank: Bank,
    pub entrants: Vec<Entrant>,
}

impl Contest {
    pub fn new(units: &[Unit], ranked: &[usize], rules: &RuleSet) -> Self {
        let pattern = |index: usize| &rules.patterns()[units[index].first_pattern()];
        let entrant = |&index: &usize| {
            let unit = &units[index];
            let (width, rule) = (pattern(index).slots.len(), pattern(index).rule);
            let target = &pattern(index).target;
            Entrant {
                unit: index,
                pattern: unit.first_pattern(),
                steps: unit.trace.len(),
                ahead: unit.ahead(),
                change: unit.change.clone(),
                growth: unit.change.growth(),
                rule,
                target: width - target.end..width - target.start,
                turn_end: ranked.partition_point(|&other| pattern(other).rule <= rule),
                field: unit.field(),
                weights: unit.weights.clone(),
                vetoes: Vetoes::new(&unit.vetoes, rules.alphabet().len()),
            }
        };
        let weights = Vec::from_iter(ranked.iter().map(|&index| &units[index].weights));
        Self {
            bank: Bank::new(&weights, rules.alphabet().len()),
            entrants: ranked.iter().map(entrant).collect(),
        }
    }
}

/// The active units, arranged for firing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub open: Contest,
    /// For each pattern, the chunks that its unit gates.
    pub families: Vec<Contest>,
    /// How far right of an anchor any unit reads.
    pub ahead: usize,
}

impl Layer {
    /// The unit that fires on the window that ends at `anchor`, in stream mode.
    #[inline]
    pub fn winner(&self, symbols: &[Symbol], anchor: usize) -> Option<&Entrant> {
        let first = self.open.bank.first(symbols, anchor, |_| true)?;
        let gate = &self.open.entrants[first];
        Some(self.chunk_or(gate, symbols, anchor, |_| true))
    }

    /// The best chunk of `gate` that is satisfied, not vetoed and has `room` for all that it reads.
    #[inline]
    pub fn chunk_or<'a>(
        &'a self,
        gate: &'a Entrant,
        symbols: &[Symbol],
        anchor: usize,
        room: impl Fn(&Range<isize>) -> bool,
    ) -> &'a Entrant {
        let Contest { bank, entrants } = &self.families[gate.pattern];
        let free = |chunk: usize| {
            let Entrant { field, vetoes, .. } = &entrants[chunk];
            room(field) && !vetoes.hold(symbols, anchor)
        };
        (bank.first(symbols, anchor, free)).map_or(gate, |chunk| &entrants[chunk])
    }

    pub fn bytes(&self) -> usize {
        self.families.iter().map(|family| family.bank.bytes()).sum()
    }
}
