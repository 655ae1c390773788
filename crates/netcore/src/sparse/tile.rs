//! Relaxes several rows at once, one in each lane.
//!
//! A cycle recomputes only the units that changed in the cycle before and those that hear them.
//! Any other unit would come out with the same bits, so skipping it alters no result. In a deep
//! theory that leaves just the level which the evidence has reached.

use fearless_simd::{Level, Simd, f32x8, prelude::*};
use ndarray::ArrayView2;

use super::Sparse;
use crate::schedule::{Motion, Relaxation, Schedule};
use crate::sigmoid::respond;
use crate::simd::{Block, Buffer, WIDTH, load, set_bits, splat, vectorized};
use crate::wiring::Start;

/// When more than one unit in this many has changed, finding who hears them saves nothing.
const BUSY_SHARE: usize = 3;

/// The outputs of `V` × 8 rows, unit by unit, followed by their inputs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tile<const V: usize> {
    pub(super) now: Buffer,
    pub(super) before: Buffer,
    /// The units to recompute in this cycle, in order.
    agenda: Vec<u32>,
    /// The units that changed in the last cycle are the first `changes` of these.
    changed: Vec<u32>,
    changes: usize,
    /// Marks the units of the next agenda.
    pub(super) stale: Vec<bool>,
}

impl<const V: usize> Tile<V> {
    pub(crate) const LANES: usize = V * WIDTH;

    #[inline(always)]
    pub(crate) fn output(&self, unit: usize, lane: usize) -> f32 {
        self.now[unit * Self::LANES + lane]
    }

    /// Takes in `inputs`, a row for each lane at most. Returns the outputs, to be given a start.
    fn clamp(&mut self, network: &Sparse, inputs: ArrayView2<f32>) -> (&mut [f32], &[f32]) {
        let units = network.units();
        self.now.fit((units + network.inputs) * Self::LANES);
        self.before.fit(self.now.len());
        self.changed.resize(units, 0);
        self.stale.resize(units, false);
        let (outputs, clamped) = self.now.split_at_mut(units * Self::LANES);
        spread::<V>(inputs, clamped);
        self.before[outputs.len()..].copy_from_slice(clamped);
        (outputs, clamped)
    }

    /// Puts the network in its start state for each row of `inputs`.
    pub(crate) fn begin(&mut self, network: &Sparse, inputs: ArrayView2<f32>) {
        let (outputs, clamped) = self.clamp(network, inputs);
        for (lanes, start) in outputs.chunks_exact_mut(Self::LANES).zip(&network.starts) {
            match *start {
                Start::At(value) => lanes.fill(value),
                Start::Input(input) => {
                    lanes.copy_from_slice(&clamped[input * Self::LANES..][..Self::LANES])
                }
            }
        }
    }

    /// As [`begin`](Self::begin), from a start state that is given for each row.
    pub(super) fn begin_at(
        &mut self,
        network: &Sparse,
        inputs: ArrayView2<f32>,
        start: ArrayView2<f32>,
    ) {
        spread::<V>(start, self.clamp(network, inputs).0);
    }

    /// Cycles until each of the first `rows` lanes has stopped, and hands each to `finish` as it does.
    pub(crate) fn run(
        &mut self,
        level: Level,
        network: &Sparse,
        schedule: &Schedule,
        rows: usize,
        finish: &mut dyn FnMut(&Self, usize, Relaxation),
    ) {
        let mut running = u64::MAX >> (64 - rows);
        let mut cycle = 0;
        vectorized!(level, simd => while running != 0 {
            cycle += 1;
            let motion = self.cycle(simd, network, schedule, cycle);
            for lane in set_bits(if schedule.may_stop(cycle) { running } else { 0 }) {
                if let Some(end) = self.verdict(schedule, cycle, &motion, lane) {
                    running &= !(1 << lane);
                    finish(self, lane, end);
                }
            }
        })
    }

    /// Lists the units whose outputs can change in `cycle`.
    #[inline(always)]
    fn plan(&mut self, network: &Sparse, schedule: &Schedule, cycle: u32) {
        let units = network.units();

        self.agenda.clear();
        if cycle == 1 || schedule.shifts_at(cycle) || self.changes * BUSY_SHARE > units {
            self.agenda.extend(0..units as u32);
        } else {
            for &unit in &self.changed[..self.changes] {
                self.stale[unit as usize] = true;
                for &hearer in network.hearers.of(unit as usize) {
                    self.stale[hearer as usize] = true;
                }
            }
            let stale = self.stale[..units].iter().zip(0..);
            self.agenda
                .extend(stale.filter_map(|(&stale, unit)| stale.then_some(unit)));
        }
        self.stale.fill(false);
    }

    /// Equations 1 and 2 for every unit at once.
    #[inline(always)]
    pub(crate) fn cycle<S: Simd>(
        &mut self,
        simd: S,
        network: &Sparse,
        schedule: &Schedule,
        cycle: u32,
    ) -> [Motion<f32x8<S>>; V] {
        self.plan(network, schedule, cycle);
        let biases = &network.biases[usize::from(schedule.is_shifted(cycle))];
        let now: &[[Block; V]] = self.now.blocks().as_chunks().0;
        let next: &mut [[Block; V]] = self.before.blocks_mut().as_chunks_mut().0;
        let mut motion = [Motion::none(simd); V];
        let mut changes = 0;
        for &unit in &self.agenda {
            let index = unit as usize;
            let mut sums = [splat(simd, biases[index]); V];
            for term in network.terms.of(index) {
                let (source, weight) = (&now[term.source as usize], splat(simd, term.weight));
                for v in 0..V {
                    sums[v] = load(simd, &source[v]).mul_add(weight, sums[v]);
                }
            }
            let mut differs = false;
            for v in 0..V {
                let old = load(simd, &now[index][v]);
                let new = respond(simd, sums[v], old, schedule.damping);
                motion[v].include(new, old, load(simd, &next[index][v]));
                differs |= new.simd_eq(old).any_false();
                new.store_array(&mut next[index][v]);
            }
            self.changed[changes] = unit;
            changes += usize::from(differs);
        }
        self.changes = changes;
        std::mem::swap(&mut self.now, &mut self.before);
        motion
    }

    /// The stop test for the row in `lane`.
    #[inline(always)]
    pub(crate) fn verdict<S: Simd>(
        &self,
        schedule: &Schedule,
        cycle: u32,
        motion: &[Motion<f32x8<S>>; V],
        lane: usize,
    ) -> Option<Relaxation> {
        let motion = motion[lane / WIDTH].in_lane(lane % WIDTH);
        schedule.verdict(cycle, motion, |unit| self.output(unit, lane))
    }

    /// Appends the outputs of the first row to `outputs`.
    pub(crate) fn read_first(&self, units: usize, outputs: &mut Vec<f32>) {
        outputs.extend(self.now.iter().step_by(Self::LANES).take(units));
    }
}

/// Lays each column of `rows` across the lanes. Spare lanes repeat the last row, so that they
/// wake no unit which it would leave alone.
fn spread<const V: usize>(rows: ArrayView2<f32>, lanes: &mut [f32]) {
    for (column, lanes) in rows
        .columns()
        .into_iter()
        .zip(lanes.chunks_exact_mut(V * WIDTH))
    {
        for (row, lane) in lanes.iter_mut().enumerate() {
            *lane = column[row.min(column.len() - 1)];
        }
    }
}
