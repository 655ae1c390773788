//! The state of the rows that a dense network is relaxing.

use fearless_simd::{Simd, prelude::*};

use super::Dense;
use super::panels::PANEL;
use crate::schedule::{Motion, Relaxation, Schedule};
use crate::sigmoid::respond;
use crate::simd::{Block, Buffer, WIDTH, add, load, load_all, splat};

/// Rows one after another, each at a cycle of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    pub(super) now: Buffer,
    pub(super) before: Buffer,
    /// Between cycles, the outputs of two cycles ago. Within one, the sums and then the next.
    pub(super) spare: Buffer,
    pub(super) drives: Buffer,
    /// One row of input with its margins.
    input: Buffer,
}

impl Slots {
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
        network.drive.apply(
            simd,
            &self.input,
            &mut self.drives.blocks_mut()[network.span(slot)],
        );
        network.start.apply(
            simd,
            &self.input,
            &mut self.now.blocks_mut()[network.span(slot)],
        );
    }

    /// Makes the next outputs the present ones.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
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
        for block in network.span(slot) {
            let new = load(simd, &self.now.blocks()[block]);
            motion.step(new, load(simd, &self.before.blocks()[block]));
            motion.two_steps(new, load(simd, &self.spare.blocks()[block]));
        }
        schedule.verdict(cycle, motion.across_lanes(), |unit| {
            self.outputs(network, slot)[unit]
        })
    }

    /// One cycle of a row that is alone, and its stop test. `learned` is empty, or holds what
    /// plastic links add to each unit's sum.
    #[inline(always)]
    pub(crate) fn cycle<S: Simd>(
        &mut self,
        simd: S,
        network: &Dense,
        schedule: &Schedule,
        learned: &[Block],
        cycle: u32,
    ) -> Option<Relaxation> {
        const PAIR: usize = 2 * PANEL;

        if let Some(triangle) = &network.triangle {
            triangle.sum_one(simd, self.now.blocks(), self.spare.blocks_mut());
        }
        for pair in 0..network.blocks / PAIR {
            self.update::<S, PAIR>(simd, network, schedule.damping, learned, pair * PAIR);
        }
        if !network.blocks.is_multiple_of(PAIR) {
            self.update::<S, PANEL>(
                simd,
                network,
                schedule.damping,
                learned,
                network.blocks - PANEL,
            );
        }
        self.advance();
        self.verdict(simd, network, schedule, 0, cycle)
    }

    /// Equations 1 and 2 for the `N` vectors of units from `first` on.
    #[inline(always)]
    fn update<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        network: &Dense,
        damping: f32,
        learned: &[Block],
        first: usize,
    ) {
        let mut sums = [splat(simd, 0.0); N];
        if network.triangle.is_some() {
            sums = load_all(simd, &self.spare.blocks()[first..]);
        } else if network.linked {
            sums = network.panels.sum_one(simd, first, self.now.blocks());
        }
        if !learned.is_empty() {
            sums = add(sums, load_all(simd, &learned[first..]));
        }
        let nets = add(sums, load_all(simd, &self.drives.blocks()[first..]));
        let (old, next) = (
            &self.now.blocks()[first..][..N],
            &mut self.spare.blocks_mut()[first..][..N],
        );
        for v in 0..N {
            respond(simd, nets[v], load(simd, &old[v]), damping).store_array(&mut next[v]);
        }
    }
}
