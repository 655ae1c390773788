//! How long a relaxation runs, and why it stops.

use std::fmt;

use fearless_simd::{Simd, f32x8, prelude::*};
use serde::{Deserialize, Serialize};

use crate::simd::splat;

/// A network oscillates when two cycles move it less than this share of what one does. A swing
/// that dies away so slowly would outlast any limit on cycles.
const RETURN_SHARE: f32 = 1e-4;

/// An oscillation lasts, so it is enough to look for one in every so many cycles.
const LOOK_BACK_EVERY: u32 = 8;

/// The course of a relaxation and its stop test. Cycles count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// The first cycle that may end the relaxation. Default 1.
    pub min_cycles: u32,
    /// The cycle after which it is given up. Default 1,000.
    pub max_cycles: u32,
    /// A network is still when every output moved by less than this in a cycle. Default 0.01.
    pub tolerance: f32,
    /// The share of its old output that a unit keeps in each cycle, below 1. Default 0.
    pub damping: f32,
    /// Pairs of units that must be more than `gap` apart before the network counts as settled.
    pub rivals: Vec<(usize, usize)>,
    /// See `rivals`. Default 0.5.
    pub gap: f32,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            min_cycles: 1,
            max_cycles: 1000,
            tolerance: 0.01,
            damping: 0.0,

            rivals: Vec::new(),
            gap: 0.5,
        }
    }
}

/// Why a relaxation stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The network is still and its rivals are decided. Only then are its outputs an answer.
    Settled,
    /// It flips between two states. This is looked for in every eighth cycle, and in the last.
    Oscillating,
    /// It reached [`Schedule::max_cycles`].
    OutOfCycles,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Settled => "settled",
            Self::Oscillating => "oscillating",
            Self::OutOfCycles => "out of cycles",
        })
    }
}

/// How one relaxation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relaxation {
    /// Why it stopped.
    pub outcome: Outcome,
    /// The cycles that it ran, at least 1.
    pub cycles: u32,
}

impl Relaxation {
    /// Holds a row's place in a batch until it has run.
    pub(crate) const PENDING: Self = Self {
        outcome: Outcome::OutOfCycles,
        cycles: 0,
    };
}

/// The furthest that any output has moved in the last cycle, and over the last two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion<T = f32> {
    pub(crate) one_cycle: T,
    pub(crate) two_cycles: T,
}

impl<S: Simd> Motion<f32x8<S>> {
    #[inline(always)]
    pub(crate) fn none(simd: S) -> Self {
        Self {
            one_cycle: splat(simd, 0.0),
            two_cycles: splat(simd, 0.0),
        }
    }

    /// Takes in the last step of some units, and returns how far each moved.
    #[inline(always)]
    pub(crate) fn step(&mut self, new: f32x8<S>, old: f32x8<S>) -> f32x8<S> {
        let step = (new - old).abs();
        self.one_cycle = self.one_cycle.max(step);
        step
    }

    /// Takes in their last two steps together, in a cycle that [looks back](Schedule::looks_back).
    #[inline(always)]
    pub(crate) fn two_steps(&mut self, new: f32x8<S>, older: f32x8<S>) {
        self.two_cycles = self.two_cycles.max((new - older).abs());
    }

    /// The motion of one row whose units lie across the lanes.
    #[inline(always)]
    pub(crate) fn across_lanes(self) -> Motion {
        Motion {
            one_cycle: self.one_cycle.reduce_max(),
            two_cycles: self.two_cycles.reduce_max(),
        }
    }

    /// The motion of the row that has `lane` to itself.
    #[inline(always)]
    pub(crate) fn in_lane(&self, lane: usize) -> Motion {
        Motion {
            one_cycle: self.one_cycle[lane],
            two_cycles: self.two_cycles[lane],
        }
    }
}

impl Schedule {
    /// Exactly `cycles` cycles, with the stop test after the last.
    pub fn fixed(cycles: u32) -> Self {
        Self {
            min_cycles: cycles,
            max_cycles: cycles,
            ..Self::default()
        }
    }

    /// Whether `cycle` can be the last. Kernels needn't measure the motion of any other.
    #[inline(always)]
    pub(crate) fn may_stop(&self, cycle: u32) -> bool {
        cycle >= self.min_cycles.min(self.max_cycles)
    }

    /// Whether the stop test after `cycle` looks for an oscillation.
    #[inline(always)]
    pub(crate) fn looks_back(&self, cycle: u32) -> bool {
        cycle > 1 && (cycle.is_multiple_of(LOOK_BACK_EVERY) || cycle >= self.max_cycles)
    }

    /// The stop test, after `cycle`. `output` reads a unit.
    #[inline(always)]
    pub(crate) fn verdict(
        &self,
        cycle: u32,
        motion: Motion,
        output: impl Fn(usize) -> f32,
    ) -> Option<Relaxation> {
        let decided = |&(a, b): &(usize, usize)| (output(a) - output(b)).abs() > self.gap;
        let still = motion.one_cycle < self.tolerance;
        let returned =
            self.looks_back(cycle) && motion.two_cycles < RETURN_SHARE * motion.one_cycle;
        let outcome = if cycle >= self.min_cycles && still && self.rivals.iter().all(decided) {
            Outcome::Settled
        } else if cycle >= self.min_cycles && !still && returned {
            Outcome::Oscillating
        } else if cycle >= self.max_cycles {
            Outcome::OutOfCycles
        } else {
            return None;
        };
        Some(Relaxation {
            outcome,
            cycles: cycle,
        })
    }
}
