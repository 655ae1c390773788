//! Reads from a trained network which conditions each clause has come to listen to.

use std::collections::BTreeSet;

use super::difference::feature_of;
use crate::refine::draft::Draft;
use crate::refine::inputs::Inputs;
use crate::refine::network::{Layout, Net, Role, Source, Unit};
use crate::{Literal, Test};

/// Only so many heads are edited in one round: those whose clauses have learned the most.
pub(in crate::refine) const MOST_HEADS: usize = 48;

/// The conditions that a network proposes for one head, strongest first.
#[derive(Clone, Debug)]
pub(in crate::refine) struct Hints {
    pub head: usize,
    /// For each of its clauses.
    pub clauses: Vec<Vec<Literal>>,
    /// For each of its spare units.
    pub spares: Vec<Vec<Literal>>,
}

impl Hints {
    /// Up to `count` hints for each clause and spare of `net`, which was trained from `layout`.
    pub fn read(
        layout: &Layout,
        net: &Net,
        draft: &Draft,
        inputs: &Inputs,
        count: usize,
    ) -> Vec<Self> {
        let mut head_of = vec![None; net.units.len()];
        for (head, unit) in layout.head_units.iter().enumerate() {
            unit.iter().for_each(|&unit| head_of[unit] = Some(head));
        }
        let blank = |(head, rules): (usize, &Vec<_>)| {
            let hints = Self {
                head,
                clauses: vec![Vec::new(); rules.len()],
                spares: Vec::new(),
            };
            (None, hints)
        };
        let mut all: Vec<(Option<f32>, Self)> = draft.rules.iter().enumerate().map(blank).collect();
        for (index, (unit, role)) in net.units.iter().zip(&layout.roles).enumerate() {
            let (Role::Clause { head, .. } | Role::Spare { head }) = *role else {
                continue;
            };
            let (learned, hints) = &mut all[head];
            let strongest = strongest(unit.added.iter().copied(), &head_of, inputs, count);
            match *role {
                Role::Clause { rule, .. } => hints.clauses[rule] = strongest,
                _ => hints.spares.push(strongest),
            }
            *learned = Some(learned.unwrap_or(0.0) + distance(&layout.net.units[index], unit));
        }
        let mut all: Vec<(f32, Self)> =
            all.into_iter().filter_map(|(l, h)| Some((l?, h))).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut all: Vec<Self> = all.into_iter().take(MOST_HEADS).map(|(_, h)| h).collect();

        // The goals' spare units feel an error first, and may learn a clause that belongs lower.
        let is_goal = |hints: &Self| {
            layout.head_units[hints.head].is_some_and(|unit| net.outputs.contains(&unit))
        };
        let of_goals = all.iter().filter(|hints| is_goal(hints));
        let mut lent: Vec<_> = of_goals.filter_map(|h| h.spares.first().cloned()).collect();
        for spare in &mut lent {
            spare.retain(|hint| feature_of(hint).is_some());
        }
        for hints in all.iter_mut().filter(|hints| !is_goal(hints)) {
            hints.spares.extend_from_slice(&lent);
        }
        all
    }
}

/// The squared distance that a unit's weights have moved.
fn distance(before: &Unit, after: &Unit) -> f32 {
    let before = before.links().map(|(_, weight)| weight);
    let pairs = after.links().zip(before.chain(std::iter::repeat(0.0)));
    pairs.map(|((_, new), old)| (new - old).powi(2)).sum()
}

/// The conditions behind the `count` `links` that sway their unit most. `head_of` gives the head
/// that a unit stands for.
pub(in crate::refine) fn strongest(
    links: impl Iterator<Item = (Source, f32)>,
    head_of: &[Option<usize>],
    inputs: &Inputs,
    count: usize,
) -> Vec<Literal> {
    let sway = |(source, weight): (Source, f32)| {
        let share = match source {
            Source::Input(input) => inputs.share(input),
            Source::Unit(_) => 0.5,
        };
        (
            weight.abs() * (share * (1.0 - share)).sqrt(),
            source,
            weight > 0.0,
        )
    };
    let mut links: Vec<_> = links.map(sway).collect();
    links.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    // Neighbouring bounds on one column learn alike, and one can stand for them all.
    let mut bounded = BTreeSet::new();
    let literal = |(_, source, is_positive): (f32, Source, bool)| {
        let atom = match source {
            Source::Unit(unit) => Literal::Head(head_of[unit]?),
            Source::Input(input) => {
                if let Test::Compare(comparison, _) = inputs.features[input].test {
                    let is_upward = comparison.holds(1.0, 0.0) == is_positive;
                    bounded
                        .insert((inputs.column_of[input], is_upward))
                        .then_some(())?;
                }
                Literal::Feature(input)
            }
        };
        Some(if is_positive { atom } else { atom.negated() })
    };
    links.into_iter().filter_map(literal).take(count).collect()
}
