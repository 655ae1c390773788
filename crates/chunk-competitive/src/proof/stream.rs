//! What can go wrong with a unit in stream mode.
//!
//! A unit is safe if, on every buffer where it fires, the rules would make the firings of its
//! trace, one after another. The network then walks the rules' own path in longer strides.

use rewrite::RuleSet;

use super::{Claim, Doubt, Hazard};
use crate::condition::{Condition, placed};
use crate::sketch::Sketch;
use crate::unit::Move;

/// The inputs on which another match would outrank a step of the trace.
///
/// Matches in the input that end right of the anchor are left out, since the loop asks about
/// those ends first. So are those that outrank the gate of a `gated` unit.
pub(super) fn hazards(rules: &RuleSet, claim: &Claim, gated: bool) -> Result<Vec<Hazard>, Doubt> {
    let mut replay = Sketch::new(claim.input.clone());
    let mut direct = replay.clone();
    direct.write(claim.change, claim.end);
    let mut hazards = Vec::new();
    let mut ruled_out: Vec<Condition> = Vec::new();
    for (index, &step) in claim.trace.iter().enumerate() {
        let pattern = &rules.patterns()[step.pattern];
        let matching = replay.inputs_passing(placed(&pattern.slots, step.end));
        if matching.as_ref() != Some(replay.input()) {
            let missed = replay.input().outside(&matching);
            return Err(Doubt::Unmatched(pattern.rule, missed));
        }
        let rivals = rivals(rules, &replay, step);
        if gated && index == 0 {
            ruled_out.extend(rivals.map(|rival| rival.input));
        } else {
            hazards.extend(rivals.filter(|rival| rival.input.outside(&ruled_out).is_some()));
        }
        replay.write(&pattern.change, step.end);
    }
    if !replay.agrees_with(&direct) {
        return Err(Doubt::OtherResult);
    }
    // Where a chain comes back to its start the rules loop, but a unit that changes nothing is silent.
    let rule = rules.patterns()[claim.trace[0].pattern].rule;
    let idle = direct.idle_inputs().filter(|_| claim.trace.len() > 1);
    hazards.extend(idle.map(|input| Hazard { input, rule }));
    Ok(hazards)
}

fn rivals(rules: &RuleSet, replay: &Sketch, step: Move) -> impl Iterator<Item = Hazard> {
    let changed_until = replay.changed_until();
    let patterns = rules.patterns().iter().enumerate();
    patterns.flat_map(move |(index, pattern)| {
        let first = step.end + isize::from(index >= step.pattern);
        let width = pattern.slots.len() as isize;
        let last = changed_until.map_or(0, |until| (until + width - 1).max(0));
        (first..=last).filter_map(move |end| {
            let input = replay.inputs_passing(placed(&pattern.slots, end))?;
            let rule = pattern.rule;
            Some(Hazard { input, rule })
        })
    })
}
