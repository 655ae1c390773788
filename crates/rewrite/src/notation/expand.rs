//! Joins a rule's contexts and cores into patterns that change every match.

use super::Fault;
use super::cores::{Core, cores};
use super::items::{Item, Scope, Sides};
use super::sequences::Sequence;
use crate::limits::MAX_WIDTH;
use crate::{Change, Mode, Pattern, Source, Symbol, SymbolSet};

pub(super) fn patterns(
    rule: usize,
    sides: &Sides,
    mode: Mode,
    scope: &mut Scope<'_>,
) -> Result<Vec<Pattern>, Fault> {
    let (mut target, mut result) = (&sides.target[..], &sides.result[..]);
    let (mut left, mut right) = (&sides.left[..], &sides.right[..]);
    if target.len().max(result.len()) > MAX_WIDTH {
        scope.budget.spend_sequence(MAX_WIDTH + 1)?;
    }
    // `#a -> #b` is `a -> b / # _`.
    if let ([], [Item::Edge, read @ ..], [Item::Edge, written @ ..]) = (left, target, result) {
        (left, target, result) = (&target[..1], read, written);
    }
    if let ([], [read @ .., Item::Edge], [written @ .., Item::Edge]) = (right, target, result) {
        (right, target, result) = (&target[read.len()..], read, written);
    }

    let cores = cores(target, result, scope)?;
    if cores
        .iter()
        .flat_map(|core| &core.slots)
        .any(|slot| slot.contains(Symbol::START))
    {
        return Err("a rule can't change `#`; put it in the context, as in `a -> b / _ #`".into());
    }
    let lefts = context(left, Symbol::START, scope)?;
    let rights = context(right, Symbol::END, scope)?;
    let can_overlap = cores.iter().any(|core| core.slots.len() != 1) || cores.len() > 1;
    let keeps_idle = mode == Mode::Cascade && can_overlap;

    let mut patterns = Vec::new();
    for core in &cores {
        let change = Change::from_sources(core.slots.len(), &core.sources);
        let (changing, idle) = split_off_idle(core);
        let changing = changing.into_iter().map(|slots| (slots, change.clone()));
        let idle = idle
            .filter(|_| keeps_idle)
            .map(|slots| (slots, Change::default()));
        for (slots, change) in changing.chain(idle) {
            for (left, right) in lefts
                .iter()
                .flat_map(|l| rights.iter().map(move |r| (l, r)))
            {
                let mut all = [&left[..], &slots, right].concat();
                let mut start = left.len();
                if all.is_empty() {
                    // Every gap of a word has a symbol or the opening edge before it.
                    all.push(scope.wildcard.union(&Symbol::START.into()));
                    start = 1;
                }
                scope
                    .budget
                    .spend_sequence(all.len().max(change.edits().len()))?;
                patterns.push(Pattern {
                    rule,
                    slots: all,
                    target: start..start + slots.len(),
                    change: change.shifted(right.len()),
                });
            }
        }
    }
    Ok(patterns)
}

/// The ways for a context to match, where only its outer end can be `edge`.
fn context(items: &[Item], edge: Symbol, scope: &mut Scope<'_>) -> Result<Vec<Sequence>, Fault> {
    let outermost = scope.wildcard.union(&edge.into());
    let mut ways = scope.sequences(items)?;
    for slots in &mut ways {
        let outer = if edge == Symbol::START {
            0
        } else {
            slots.len().saturating_sub(1)
        };
        for (place, slot) in slots.iter_mut().enumerate() {
            if slot.contains(edge) {
                *slot = slot.intersection(if place == outer {
                    &outermost
                } else {
                    &scope.wildcard
                });
            }
        }
    }
    ways.retain(|slots| !slots.iter().any(SymbolSet::is_empty));
    if ways.is_empty() {
        return Err("nothing lies beyond `#`, so it stands only at a context's outer end".into());
    }
    Ok(ways)
}

/// Divides a core's matches into disjoint sequences that it changes, and one that it doesn't.
fn split_off_idle(core: &Core) -> (Vec<Sequence>, Option<Sequence>) {
    let Some(idle) = idle_matches(core) else {
        return (vec![core.slots.clone()], None);
    };
    let changing = (0..idle.len()).filter_map(|place| {
        let differing = core.slots[place].difference(&idle[place]);
        let is_possible = !differing.is_empty();
        is_possible.then(|| [&idle[..place], &[differing], &core.slots[place + 1..]].concat())
    });
    (changing.collect(), Some(idle))
}

/// The matches that the core writes back as they were.
fn idle_matches(core: &Core) -> Option<Sequence> {
    let width = core.slots.len();
    if core.sources.len() != width {
        return None;
    }
    let each = core
        .slots
        .iter()
        .zip(&core.sources)
        .enumerate()
        .map(|(place, (slot, source))| {
            let is_in_place = source.back() == Some(width - 1 - place);
            let idle = match source {
                Source::Kept(_) if is_in_place => slot.clone(),
                Source::Mapped(_, map) if is_in_place => slot.difference(&map.moved()),
                _ => slot.intersection(&forced(core, place).into()),
            };
            Some(idle).filter(|idle| !idle.is_empty())
        });
    each.collect()
}

/// The symbol at `place` in a match that is its own result. A symbol that moves equals the one
/// that it replaces, and since symbols keep their order, every such chain ends at a written one.
fn forced(core: &Core, place: usize) -> Symbol {
    let place_of = |back: usize| core.slots.len() - 1 - back;
    match &core.sources[place] {
        Source::New(symbol) | Source::Mutated(_, symbol) => *symbol,
        Source::Kept(back) => forced(core, place_of(*back)),
        Source::Mapped(back, map) => map.get(forced(core, place_of(*back))),
    }
}
