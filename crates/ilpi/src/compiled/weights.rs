//! The weights and thresholds under which relaxation computes the gates exactly.
//!
//! Below the outputs each is a whole multiple of [`MARGIN`], and each unit's activation stays at
//! least that far from its threshold. Units are then exactly 0 or 1, and their sums are exact.

use std::ops::Range;

use netcore::{Schedule, Start, Unit, Wiring};

use super::gates::{Gates, is_negated, rival};
use super::recruits::Recruit;
use crate::Params;

/// How far from its threshold every unit below the outputs stays.
pub(super) const MARGIN: f64 = 32.0;
/// The weight that takes a unit from surely off to surely on.
const SWING: f64 = 2.0 * MARGIN;
/// Links are symmetric while the weights of a unit's parents sum to no more than this. Past it,
/// each parent sends back one [`SWING`], or weights would multiply from level to level.
const MAX_SYMMETRIC_FEEDBACK: f64 = 64.0 * MARGIN;
/// An output's weight to itself, and the negative of its weight to its rival.
const OUTPUT_COMPETITION: f64 = 10.0;
/// What an output's threshold exceeds its root's weight by. At 3.19 the output would never
/// ignite; the value is fitted so that the cups take Figure 3's 19 cycles.
const IGNITION: f64 = 3.078;
/// Cycles for the outputs to ignite, beyond one sweep up and one down: three times their need.
const SPARE_CYCLES: usize = 50;

/// A wired network. Its units are those of the gates, then the ranges below in their order.
#[derive(Clone, Debug)]
pub(crate) struct Layers {
    pub wiring: Wiring,
    /// [`Gates::outputs`].
    pub outputs: Range<usize>,
    /// A chain that lights one unit a cycle. The last starts the drop-out.
    pub clock: Range<usize>,
    pub recruits: Range<usize>,
    /// For each goal a unit that any of its recruits lights; for several goals, one more for all.
    pub familiar: Range<usize>,
    /// The weight from each child or input, for every buffer and hidden unit.
    rising: Vec<f64>,
}

impl Layers {
    pub fn new(gates: &Gates, params: &Params, recruits: &[Recruit]) -> Self {
        let mut layers = Self {
            wiring: Wiring {
                inputs: gates.buffers(),
                units: vec![Unit::default(); gates.units()],
                ..Wiring::default()
            },
            outputs: 0..0,
            clock: 0..0,
            recruits: 0..0,
            familiar: 0..0,
            rising: vec![0.0; gates.units()],
        };
        layers.wire_gates(gates);
        layers.wire_outputs(gates, params);
        if params.competition {
            layers.wire_hidden_rivals(gates);
        }
        if params.drop_out {
            layers.wire_drop_out(gates, params);
        }
        if !recruits.is_empty() {
            layers.wire_recruits(recruits);
            layers.wire_familiarity(gates, recruits);
        }
        layers
    }

    /// Relaxed means still, with each goal's two outputs apart.
    pub fn schedule(&self, gates: &Gates) -> Schedule {
        let pairs = self.outputs.clone().step_by(2);
        Schedule {
            max_cycles: (2 * gates.depth + SPARE_CYCLES) as u32,
            rivals: pairs.map(|output| (output, rival(output))).collect(),
            ..Schedule::default()
        }
    }

    fn add_units(&mut self, thresholds: impl Iterator<Item = f64>) -> Range<usize> {
        let start = self.wiring.units.len();
        self.wiring.units.extend(thresholds.map(|threshold| Unit {
            threshold,
            ..Unit::default()
        }));
        start..self.wiring.units.len()
    }

    /// From the roots down: one child must outweigh all that a unit can hear from above.
    fn wire_gates(&mut self, gates: &Gates) {
        let mut symmetric_feedback = vec![0.0; gates.units()];
        let mut parents = vec![0.0; gates.units()];
        for &root in &gates.roots {
            symmetric_feedback[root] = MARGIN;
        }
        for unit in (0..gates.units()).rev() {
            let feedback = match symmetric_feedback[unit] {
                sum if sum <= MAX_SYMMETRIC_FEEDBACK => sum,
                _ => parents[unit] * SWING,
            };
            let weight = feedback + SWING;
            self.rising[unit] = weight;
            self.wiring.units[unit].threshold = gates.need(unit) as f64 * weight - MARGIN;
            for child in gates.children(unit) {
                symmetric_feedback[child] += weight;
                parents[child] += 1.0;
            }
        }
        for buffer in 0..gates.buffers() {
            self.wiring.units[buffer].start = Start::Input(buffer);
            self.wiring.feed(buffer, buffer, self.rising[buffer]);
        }
        for unit in gates.buffers()..gates.units() {
            for child in gates.children(unit) {
                if symmetric_feedback[child] <= MAX_SYMMETRIC_FEEDBACK {
                    self.wiring.link(child, unit, self.rising[unit]);
                } else {
                    self.wiring.link_one_way(child, unit, self.rising[unit]);
                    self.wiring.link_one_way(unit, child, SWING);
                }
            }
        }
    }

    /// A lit root takes its output just past ignition, so that it wins slowly until it has learned.
    fn wire_outputs(&mut self, gates: &Gates, params: &Params) {
        self.outputs = self.add_units(gates.roots.iter().map(|_| MARGIN + IGNITION));
        for (output, &root) in self.outputs.clone().zip(&gates.roots) {
            self.wiring.link(root, output, MARGIN);
            if params.competition {
                self.compete(output, OUTPUT_COMPETITION);
            } else {
                self.wiring.link_one_way(root, output, MARGIN);
            }
        }
    }

    fn wire_hidden_rivals(&mut self, gates: &Gates) {
        for unit in gates.buffers()..gates.units() {
            self.compete(unit, MARGIN);
        }
    }

    fn compete(&mut self, unit: usize, weight: f64) {
        self.wiring.link(unit, unit, weight);
        if is_negated(unit) {
            self.wiring.link(rival(unit), unit, -weight);
        }
    }

    /// Once every root has heard the inputs, a unit below stays lit only while a parent is.
    fn wire_drop_out(&mut self, gates: &Gates, params: &Params) {
        let thresholds = (0..gates.depth).map(|tick| if tick == 0 { -MARGIN } else { MARGIN });
        self.clock = self.add_units(thresholds);
        for tick in self.clock.clone().skip(1) {
            self.wiring.link_one_way(tick - 1, tick, SWING);
        }
        let mut is_root = vec![false; gates.units()];
        for &root in &gates.roots {
            is_root[root] = true;
        }
        for unit in (0..gates.units()).filter(|&unit| !is_root[unit]) {
            let excites_itself = params.competition && unit >= gates.buffers();
            let inhibition = if excites_itself {
                SWING + MARGIN
            } else {
                SWING
            };
            self.wiring
                .link_one_way(self.clock.end - 1, unit, -inhibition);
        }
    }

    /// A recruit needs all its conditions, and lights its output at once. It hears them from the
    /// input layer, which never changes, so a whole relaxation sums its links only once.
    fn wire_recruits(&mut self, recruits: &[Recruit]) {
        let threshold = |recruit: &Recruit| recruit.buffers.len() as f64 * SWING - MARGIN;
        self.recruits = self.add_units(recruits.iter().map(threshold));
        for (unit, recruit) in self.recruits.clone().zip(recruits) {
            let output = self.outputs.start + recruit.answer;
            self.wiring.link_one_way(unit, output, SWING);
            for &buffer in &recruit.buffers {
                self.wiring.feed(buffer, unit, SWING);
            }
        }
    }

    /// When a recruit has answered every goal, the layers below and the clock are put to rest.
    fn wire_familiarity(&mut self, gates: &Gates, recruits: &[Recruit]) {
        let goals = self.outputs.len() / 2;
        let every_goal = (goals > 1).then_some(goals as f64 * SWING - MARGIN);
        self.familiar = self.add_units((0..goals).map(|_| MARGIN).chain(every_goal));
        let all = self.familiar.end - 1;
        for (unit, recruit) in self.recruits.clone().zip(recruits) {
            self.wiring
                .link_one_way(unit, self.familiar.start + recruit.answer / 2, SWING);
        }
        for goal in self.familiar.start..all {
            self.wiring.link_one_way(goal, all, SWING);
        }
        for unit in 0..gates.units() {
            // Twice what all its children and parents can give, so that rounding cannot matter.
            let strength = 2.0 * (gates.children(unit).len() + 1) as f64;
            self.wiring
                .link_one_way(all, unit, -strength * self.rising[unit]);
        }
        for tick in self.clock.clone() {
            self.wiring.link_one_way(all, tick, -SWING);
        }
    }
}
