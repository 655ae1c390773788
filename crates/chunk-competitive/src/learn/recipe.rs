//! The composition of two firings into what a chunk is to learn.

use std::ops::Range;

use rewrite::{Change, RuleSet};

use crate::condition::{Condition, placed};
use crate::sketch::Sketch;
use crate::unit::{Move, Unit};

/// The most symbols that a chunk's weights may span.
pub const MAX_WIDTH: usize = 24;
/// The most base firings that a chunk may stand for.
pub const MAX_STEPS: usize = 32;

/// A chain of firings as one change.
#[derive(Debug)]
pub(crate) struct Recipe {
    pub trace: Vec<Move>,
    /// The positions that the firings read. The change counts back from the end.
    pub span: Range<isize>,
    pub change: Change,
    /// The inputs on which every step matches. As printed there may be none.
    pub precondition: Option<Condition>,
}

impl Recipe {
    pub fn new(rules: &RuleSet, trace: Vec<Move>, span: Range<isize>, change: Change) -> Self {
        Self {
            precondition: precondition(rules, &trace).filter(|found| found.span() == span),
            trace,
            span,
            change,
        }
    }

    /// `first` and then `second`, anchored at `offset`, if their windows overlap and fit a chunk.
    ///
    /// A `gated` chunk keeps the anchor of `first`. Any other is anchored at its right end.
    pub fn compose(
        rules: &RuleSet,
        [first, second]: [&Unit; 2],
        offset: isize,
        gated: bool,
    ) -> Option<(Self, isize)> {
        let (own, theirs) = (first.weights.span(), second.weights.span());
        let growth = first.change.growth();
        let (from, to) = (theirs.start + offset, theirs.end + offset);
        let span = own.start.min(from + growth)..own.end.max(to);
        let overlap = from < own.end && to > own.start - growth;
        let steps = first.trace.len() + second.trace.len();
        if !overlap || span.len() > MAX_WIDTH || steps > MAX_STEPS {
            return None;
        }
        let change = (first.change.shifted((span.end - own.end) as usize))
            .then(&second.change, (span.end - to) as usize);
        let anchor = if gated { 0 } else { span.end };
        let moved = |by: isize| {
            move |step: &Move| Move {
                end: step.end + by,
                ..*step
            }
        };
        let trace = (first.trace.iter().map(moved(-anchor)))
            .chain(second.trace.iter().map(moved(offset - anchor)));
        let span = span.start - anchor..span.end - anchor;
        Some((Self::new(rules, trace.collect(), span, change), anchor))
    }
}

/// The weakest condition on the input under which each step of `trace` matches in its turn.
fn precondition(rules: &RuleSet, trace: &[Move]) -> Option<Condition> {
    let first = trace.first()?;
    let slots = &rules.patterns()[first.pattern].slots;
    let mut replay = Sketch::new(Condition::window(slots, first.end)?);
    for step in trace {
        let pattern = &rules.patterns()[step.pattern];
        let input = replay.inputs_passing(placed(&pattern.slots, step.end));
        replay.assume(input.filter(|input| !input.has_gaps())?);
        replay.write(&pattern.change, step.end);
    }
    Some(replay.input().clone())
}
