//! The network that refinement trains: one unit for each head, clause and n-of-m.
//!
//! Every link between units carries activity both ways with one weight: upward in full, and
//! downward weakened by `feedback`.

mod contrast;
mod layout;
mod plasticity;

use ndarray::ArrayView1;
use netcore::{Network, ParamError, Schedule, Wiring, check_range};
use serde::{Deserialize, Serialize};

pub(super) use contrast::Trainer;
pub(super) use layout::{Layout, Role};
pub(super) use plasticity::Plasticity;

/// The strongest feedback. More would let a unit's uses outweigh its evidence.
pub(super) const MAX_FEEDBACK: f32 = 0.2;
/// Cycles beyond one for each level, in which feedback dies down.
const SETTLING_CYCLES: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Net {
    /// Each unit comes after those that it hears from below.
    pub units: Vec<Unit>,
    /// The unit of each class that has a goal.
    pub outputs: Vec<usize>,
    pub feedback: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Unit {
    pub name: String,
    pub bias: f32,
    /// The links that stand for conditions of a rule.
    pub stated: Vec<(Source, f32)>,
    /// Their weights before learning.
    pub start: Vec<f32>,
    /// The links that learning added.
    pub added: Vec<(Source, f32)>,
}

/// The lower end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Source {
    Input(usize),
    Unit(usize),
}

impl Unit {
    pub fn links(&self) -> impl Iterator<Item = (Source, f32)> {
        self.stated.iter().chain(&self.added).copied()
    }

    fn lower_units(&self) -> impl Iterator<Item = (usize, f32)> {
        self.links().filter_map(|(source, weight)| match source {
            Source::Unit(lower) => Some((lower, weight)),
            Source::Input(_) => None,
        })
    }
}

impl Net {
    /// Each unit's level, from 1 for one that hears only inputs.
    pub fn levels(&self) -> Vec<u32> {
        let mut levels: Vec<u32> = Vec::new();
        for unit in &self.units {
            let below = unit.lower_units().map(|(lower, _)| levels[lower]).max();
            levels.push(below.unwrap_or(0) + 1);
        }
        levels
    }

    fn depth(&self) -> u32 {
        self.levels().into_iter().max().unwrap_or(1)
    }

    /// The strength of the feedback into each unit. It is shared among the links from above, so
    /// that no number of them can outvote the unit's evidence.
    fn feedback_shares(&self) -> Vec<f32> {
        let mut uppers = vec![0_u32; self.units.len()];
        for (lower, _) in self.units.iter().flat_map(Unit::lower_units) {
            uppers[lower] += 1;
        }
        let share = |uppers: u32| self.feedback / uppers.max(1) as f32;
        uppers.into_iter().map(share).collect()
    }

    pub fn network(&self, inputs: usize) -> Result<Network, ParamError> {
        self.check(inputs)?;
        let mut wiring = Wiring {
            inputs,
            ..Wiring::default()
        };
        let shares = self.feedback_shares();
        for unit in &self.units {
            let upper = wiring.add_unit(netcore::Unit {
                threshold: f64::from(-unit.bias),
                ..netcore::Unit::default()
            });
            for (source, weight) in unit.links() {
                match source {
                    Source::Input(input) => wiring.feed(input, upper, weight.into()),
                    Source::Unit(lower) => {
                        wiring.link_one_way(lower, upper, weight.into());
                        wiring.link_one_way(upper, lower, (weight * shares[lower]).into());
                    }
                }
            }
        }
        Network::new(&wiring)
    }

    pub fn schedule(&self) -> Schedule {
        let depth = self.depth();
        Schedule {
            min_cycles: depth,
            max_cycles: 1000 + 10 * depth,
            tolerance: 0.001,
            ..Schedule::default()
        }
    }

    /// How much the activation of unit `top` rises with each source, about a relaxed `state`.
    pub fn influences(&self, top: usize, state: &[f32], inputs: usize) -> Influences {
        let mut influences = Influences {
            inputs: vec![0.0; inputs],
            units: vec![0.0; self.units.len()],
        };
        influences.units[top] = 1.0;
        for upper in (0..=top).rev() {
            let above = influences.units[upper];
            for (source, weight) in self.units[upper].links() {
                match source {
                    Source::Input(input) => influences.inputs[input] += above * weight,
                    Source::Unit(lower) => {
                        let slope = state[lower] * (1.0 - state[lower]);
                        influences.units[lower] += above * weight * slope;
                    }
                }
            }
        }
        influences
    }

    /// Refuses indices that point nowhere, as a damaged file may have.
    fn check(&self, inputs: usize) -> Result<(), ParamError> {
        check_range("feedback", self.feedback, 0.0..=MAX_FEEDBACK)?;
        let is_sound = |(upper, unit): (usize, &Unit)| {
            let exists = |(source, _)| match source {
                Source::Input(input) => input < inputs,
                Source::Unit(lower) => lower < upper,
            };
            unit.links().all(exists) && unit.start.len() == unit.stated.len()
        };
        let fault = |field, cause: &str| {
            let cause = cause.to_owned();
            Err(ParamError { field, cause })
        };
        if !self.units.iter().enumerate().all(is_sound) {
            return fault("units", "has a link from nowhere, or one without its start");
        }
        if self.outputs.is_empty() || self.outputs.iter().any(|&u| u >= self.units.len()) {
            return fault("outputs", "must name one or more of the units");
        }
        Ok(())
    }
}

pub(super) struct Influences {
    pub inputs: Vec<f32>,
    pub units: Vec<f32>,
}

/// The classes whose outputs are over a half, strongest first. If there is none and no class is
/// left to be the answer `otherwise`, the strongest output wins.
pub(super) fn winners(outputs: ArrayView1<f32>, has_otherwise: bool) -> Vec<usize> {
    let stronger = |a: &usize, b: &usize| outputs[*b].total_cmp(&outputs[*a]);
    let mut winners: Vec<usize> = (0..outputs.len()).filter(|&c| outputs[c] > 0.5).collect();
    winners.sort_by(stronger);
    if winners.is_empty() && !has_otherwise {
        winners.extend((0..outputs.len()).min_by(stronger));
    }
    winners
}
