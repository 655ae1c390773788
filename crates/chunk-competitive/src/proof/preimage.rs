//! Follows a hazard of a cascade back through one rule.
//!
//! The result may hold on more inputs than lead to the hazard, never on fewer.

use rewrite::{Edit, Pattern, SymbolSet};

use crate::condition::{Condition, placed};
use crate::sketch::Sketch;

/// Tests further than this from the chunk's stretch are dropped, which only widens a hazard.
const HORIZON: isize = 5;
/// After so many deletions in a row, anything may lie beyond.
const MAX_DELETIONS: usize = 2;
/// The search gives up after so many ways to produce one side of a hazard.
const MAX_WAYS: usize = 256;

/// Whether the rule with these `patterns` could have a hand in what `hazard` tests beside the stretch.
pub(super) fn may_bring_about(hazard: &Condition, patterns: &[Pattern], sketch: &Sketch) -> bool {
    let mut beside = hazard
        .tests()
        .filter(|(at, _)| !sketch.stretch().contains(at));
    beside.any(|(_, wanted)| {
        let mut edits = patterns.iter().flat_map(|pattern| pattern.change.edits());
        edits.any(|(_, edit)| match edit {
            Edit::Mutate(symbol) | Edit::Insert(symbol) => wanted.contains(*symbol),
            Edit::Map(map) => map.pairs().iter().any(|pair| wanted.contains(pair.1)),
            Edit::Delete => true,
        })
    })
}

/// What must hold before the rule with these `patterns` runs, for `hazard` to hold after it.
///
/// The hazard tests the input within the sketch's stretch, and the word as it stands at that stage
/// on either side. `sketch` is the stretch as the rule finds it. `None` means too many ways.
pub(super) fn before_stage(
    hazard: &Condition,
    patterns: &[Pattern],
    sketch: &Sketch,
) -> Option<Vec<Condition>> {
    let (stretch, span) = (sketch.stretch(), sketch.span());
    let ways = |step: isize, nearest: isize, position: isize| {
        let wanted = (0..).map_while(|distance| hazard.get(nearest + step * distance));
        let mut side = Side {
            patterns,
            step,
            ways: Vec::new(),
        };
        side.explain(&Vec::from_iter(wanted), position, Condition::default(), 0)?;
        Some(side.ways)
    };
    let left = ways(-1, stretch.start - 1, span.start - 1)?;
    let right = ways(1, stretch.end, span.end)?;
    let inside = hazard.within(stretch.clone());
    let pairs = (left.iter()).flat_map(|left| right.iter().map(move |right| (left, right)));
    let inputs = pairs.filter_map(|(left, right)| {
        let input = sketch.inputs_passing(left.and(right)?.tests())?;
        let input = input.and(&inside)?;
        Some(input.within(stretch.start - HORIZON..stretch.end + HORIZON))
    });
    Some(inputs.collect())
}

/// The search on one side of the stretch.
struct Side<'a> {
    patterns: &'a [Pattern],
    /// -1 to walk leftwards, 1 rightwards.
    step: isize,
    ways: Vec<Condition>,
}

impl Side<'_> {
    /// Finds how the rule's input, from `position` outwards, can become the symbols `wanted`.
    fn explain(
        &mut self,
        wanted: &[&SymbolSet],
        position: isize,
        known: Condition,
        deletions: usize,
    ) -> Option<()> {
        if wanted.is_empty() || deletions >= MAX_DELETIONS {
            self.ways.push(known);
            return (self.ways.len() <= MAX_WAYS).then_some(());
        }
        if let Some(copied) = known.with([(position, wanted[0])]) {
            self.explain(&wanted[1..], position + self.step, copied, 0)?;
        }
        for pattern in self.patterns {
            let Some((site, written)) = self.site(pattern, wanted, position) else {
                continue;
            };
            if let Some(known) = known.and(&site) {
                let beyond = position + self.step * pattern.target.len() as isize;
                let deletions = if written == 0 { deletions + 1 } else { 0 };
                self.explain(&wanted[written..], beyond, known, deletions)?;
            }
        }
        Some(())
    }

    /// The inputs on which `pattern`, with its target beginning at `position`, writes the nearest of
    /// the symbols `wanted`, and how many of those it writes.
    fn site(
        &self,
        pattern: &Pattern,
        wanted: &[&SymbolSet],
        position: isize,
    ) -> Option<(Condition, usize)> {
        if pattern.change.edits().is_empty() {
            return None;
        }
        let target = pattern.target.len() as isize;
        let target_end = position + if self.step < 0 { 1 } else { target };
        let end = target_end + (pattern.slots.len() - pattern.target.end) as isize;
        let mut site = Sketch::new(Condition::default().with(placed(&pattern.slots, end))?);
        site.write(&pattern.change, end);
        let length = target + pattern.change.growth();
        let nearest = target_end - if self.step < 0 { 1 } else { length };
        let wanted = &wanted[..wanted.len().min(length as usize)];
        let positions = (0..).map(|distance| nearest + self.step * distance);
        let input = site.inputs_passing(positions.zip(wanted.iter().copied()))?;
        Some((input, wanted.len()))
    }
}
