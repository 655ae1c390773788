//! The state of the rows that a dense network is relaxing.

use fearless_simd::{Level, Simd, prelude::*};
use ndarray::{ArrayView1, ArrayView2};

use super::Dense;
use super::panels::GROUP;
use crate::schedule::{Motion, Relaxation, Schedule};
use crate::sigmoid::respond;
use crate::simd::{Block, Buffer, WIDTH, load, vectorized};

/// The rows of a batch that are under way at once. They share each panel while it is in cache.
const BATCH_SLOTS: usize = 4 * GROUP;

/// Fewer rows than this are summed one by one, not as a group with empty places.
const WORTH_A_GROUP: usize = 3;

/// Rows side by side, each at a cycle of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    pub(super) now: Buffer,
    pub(super) before: Buffer,
    /// Between cycles, the outputs of two cycles ago. Within one, the sums.
    pub(super) spare: Buffer,
    pub(super) drives: Buffer,
    /// One row of input with its margins.
    input: Buffer,
}

impl Slots {
    /// The most rows that [`run`](Self::run) has under way.
    pub(crate) const ROWS: usize = BATCH_SLOTS;

    #[inline(always)]
    pub(crate) fn fit(&mut self, network: &Dense, slots: usize) {
        for buffer in [
            &mut self.now,
            &mut self.before,
            &mut self.spare,
            &mut self.drives,
        ] {
            buffer.fit(slots * network.blocks * WIDTH);
        }
    }

    #[inline(always)]
    pub(crate) fn outputs(&self, network: &Dense, slot: usize) -> &[f32] {
        &self.now[slot * network.blocks * WIDTH..][..network.units]
    }

    /// Puts `slot` in the start state for `input`.
    #[inline(always)]
    pub(crate) fn begin<S: Simd>(&mut self, simd: S, network: &Dense, slot: usize, input: &[f32]) {
        self.input.fit(input.len() + 2 * WIDTH);
        self.input[WIDTH..][..input.len()].copy_from_slice(input);
        network
            .drive
            .apply(simd, &self.input, network.row_mut(&mut self.drives, slot));
        network
            .start
            .apply(simd, &self.input, network.row_mut(&mut self.now, slot));
    }

    /// Shifts the thresholds of `slot`, if `cycle` is the first that needs it.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        network: &Dense,
        schedule: &Schedule,
        slot: usize,
        cycle: u32,
    ) {
        if schedule.shifts_at(cycle) {
            let drives = network.row_mut(&mut self.drives, slot).as_flattened_mut();
            drives
                .iter_mut()
                .zip(&*network.shifts)
                .for_each(|(drive, shift)| *drive += shift);
        }
    }

    /// Equation 2 on the sums of the first `rows` slots, which completes their cycle.
    #[inline(always)]
    pub(super) fn respond<S: Simd>(&mut self, simd: S, gains: &[Block], rows: usize, damping: f32) {
        let len = rows * gains.len();
        let old = self.now.blocks()[..len].iter().zip(self.drives.blocks());
        let mut unit = 0;
        for (sum, (old, drive)) in self.spare.blocks_mut()[..len].iter_mut().zip(old) {
            let net = load(simd, sum).mul_add(load(simd, &gains[unit]), load(simd, drive));
            respond(simd, net, load(simd, old), damping).store_array(sum);
            unit = if unit + 1 == gains.len() { 0 } else { unit + 1 };
        }
        std::mem::swap(&mut self.before, &mut self.spare);
        std::mem::swap(&mut self.now, &mut self.before);
    }

    /// The stop test for `slot`.
    #[inline(always)]
    pub(super) fn verdict<S: Simd>(
        &self,
        simd: S,
        network: &Dense,
        schedule: &Schedule,
        slot: usize,
        cycle: u32,
    ) -> Option<Relaxation> {
        if !schedule.may_stop(cycle) {
            return None;
        }
        let mut motion = Motion::none(simd);
        let earlier = network
            .row(&self.before, slot)
            .iter()
            .zip(network.row(&self.spare, slot));
        for (new, (old, older)) in network.row(&self.now, slot).iter().zip(earlier) {
            motion.include(load(simd, new), load(simd, old), load(simd, older));
        }
        schedule.verdict(cycle, motion.across_lanes(), |unit| {
            self.outputs(network, slot)[unit]
        })
    }

    /// One cycle of a row that is alone, and its stop test.
    #[inline(always)]
    pub(crate) fn cycle<S: Simd>(
        &mut self,
        simd: S,
        network: &Dense,
        schedule: &Schedule,
        cycle: u32,
    ) -> Option<Relaxation> {
        self.prepare(network, schedule, 0, cycle);
        network.sum_one(simd, self.now.blocks(), self.spare.blocks_mut());
        self.respond(simd, network.gains.blocks(), 1, schedule.damping);
        self.verdict(simd, network, schedule, 0, cycle)
    }

    /// Equation 1 for the first `rows` slots. Returns how many it summed, which may be more.
    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S, network: &Dense, rows: usize) -> usize {
        let grouped = (rows + GROUP - WORTH_A_GROUP) / GROUP * GROUP;
        let outputs = &self.now.blocks()[..grouped * network.blocks];
        if network.triangle.is_some() {
            network
                .panels
                .sum_groups::<S, true>(simd, outputs, self.spare.blocks_mut());
        } else {
            network
                .panels
                .sum_groups::<S, false>(simd, outputs, self.spare.blocks_mut());
        }
        for slot in grouped..rows {
            network.sum_one(
                simd,
                network.row(&self.now, slot),
                network.row_mut(&mut self.spare, slot),
            );
        }
        rows.max(grouped)
    }

    /// Relaxes every row of `inputs`, and hands its number and outputs to `finish`. The next row
    /// takes a slot as soon as it is free.
    pub(crate) fn run(
        &mut self,
        level: Level,
        network: &Dense,
        schedule: &Schedule,
        inputs: ArrayView2<f32>,
        finish: &mut dyn FnMut(usize, &[f32], Relaxation),
    ) {
        self.fit(network, BATCH_SLOTS);
        let mut waiting = inputs.outer_iter().map(contiguous).enumerate();
        // The row in each slot, and the cycles that it has run.
        let mut running: Vec<(usize, u32)> = Vec::with_capacity(BATCH_SLOTS);
        vectorized!(level, simd => loop {
            for (row, input) in waiting.by_ref().take(BATCH_SLOTS - running.len()) {
                self.begin(simd, network, running.len(), input);
                running.push((row, 0));
            }
            if running.is_empty() {
                break;
            }
            for (slot, (_, cycle)) in running.iter_mut().enumerate() {
                *cycle += 1;
                self.prepare(network, schedule, slot, *cycle);
            }
            let summed = self.sum(simd, network, running.len());
            self.respond(simd, network.gains.blocks(), summed, schedule.damping);
            for slot in (0..running.len()).rev() {
                let (row, cycle) = running[slot];
                if let Some(end) = self.verdict(simd, network, schedule, slot, cycle) {
                    finish(row, self.outputs(network, slot), end);
                    running.swap_remove(slot);
                    self.relocate(network, running.len(), slot);
                }
            }
        })
    }

    fn relocate(&mut self, network: &Dense, from: usize, to: usize) {
        if from != to {
            for buffer in [&mut self.now, &mut self.before, &mut self.drives] {
                let blocks = network.blocks;
                buffer
                    .blocks_mut()
                    .copy_within(from * blocks..(from + 1) * blocks, to * blocks);
            }
        }
    }
}

fn contiguous(row: ArrayView1<'_, f32>) -> &[f32] {
    row.to_slice()
        .expect("a batch is put in standard layout first")
}

impl Dense {
    #[inline(always)]
    fn row<'a>(&self, buffer: &'a Buffer, slot: usize) -> &'a [Block] {
        &buffer.blocks()[slot * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    fn row_mut<'a>(&self, buffer: &'a mut Buffer, slot: usize) -> &'a mut [Block] {
        &mut buffer.blocks_mut()[slot * self.blocks..][..self.blocks]
    }
}
