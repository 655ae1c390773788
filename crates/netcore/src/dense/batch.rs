//! Relaxes many rows on a dense network. The next row takes a slot as soon as it is free.

use fearless_simd::{Level, Simd, prelude::*};

use super::panels::GROUP;
use super::{Dense, Slots};
use crate::network::Share;
use crate::schedule::Schedule;
use crate::sigmoid::respond;
use crate::simd::{WIDTH, apart, load, vectorized};

/// The most rows that are under way at once. They share each panel of weights while it is in cache.
pub(crate) const ROWS_AT_ONCE: usize = 4 * GROUP;

impl Dense {
    pub(crate) fn relax_rows(&self, level: Level, schedule: &Schedule, share: Share) {
        let Share {
            inputs,
            read,
            outputs,
            ends,
        } = share;

        let runs = Vec::from_iter(read.chunk_by(|&unit, &next| unit + 1 == next));
        let mut slots = Slots::default();
        slots.fit(self, ROWS_AT_ONCE);
        let mut waiting = 0..ends.len();
        // The row in each slot, and the cycles that each has run.
        let mut rows = Vec::with_capacity(ROWS_AT_ONCE);
        let mut cycles: Vec<u32> = Vec::with_capacity(ROWS_AT_ONCE);
        vectorized!(level, |simd| loop {
            for row in waiting.by_ref().take(ROWS_AT_ONCE - rows.len()) {
                let input = &inputs[row * self.inputs..][..self.inputs];
                slots.begin(simd, self, rows.len(), input);
                rows.push(row);
                cycles.push(0);
            }
            cycles.iter_mut().for_each(|cycle| *cycle += 1);
            let Some(oldest) = cycles.iter().copied().max() else {
                break;
            };
            let grouped = rows.len().next_multiple_of(GROUP);
            slots.cycle_groups(simd, self, grouped, schedule.damping);
            if !schedule.may_stop(oldest) {
                continue;
            }
            for slot in (0..rows.len()).rev() {
                if let Some(end) = slots.verdict(simd, self, schedule, slot, cycles[slot]) {
                    let row = rows.swap_remove(slot);
                    ends[row] = end;
                    let copies = &mut outputs[row * read.len()..];
                    copy_runs(&runs, slots.outputs(self, slot), copies);
                    cycles.swap_remove(slot);
                    slots.relocate(self, rows.len(), slot);
                }
            }
        })
    }
}

/// Copies the outputs of `runs` of neighbouring units.
#[inline(always)]
fn copy_runs(runs: &[&[usize]], outputs: &[f32], mut copies: &mut [f32]) {
    for run in runs {
        copies[..run.len()].copy_from_slice(&outputs[run[0]..][..run.len()]);
        copies = &mut copies[run.len()..];
    }
}

impl Slots {
    /// Equations 1 and 2 for the first `rows`, which are whole groups.
    #[inline(always)]
    fn cycle_groups<S: Simd>(&mut self, simd: S, network: &Dense, rows: usize, damping: f32) {
        let outputs = &self.now[..rows * network.blocks * WIDTH];
        let sums = &mut self.spare.blocks_mut()[..rows * network.blocks];
        let (panels, columns) = (&network.panels, sums.as_chunks_mut().0);
        if let Some(triangle) = &network.triangle {
            let gains = triangle.gains.blocks().as_chunks().0;
            apart!(
                simd,
                panels.sum_groups_folded(simd, gains, outputs, columns),
            );
        } else {
            apart!(simd, panels.sum_groups(simd, outputs, columns),);
        }
        let others = self.drives.blocks().iter().zip(self.now.blocks());
        apart!(
            simd,
            for (sum, (drive, old)) in sums.iter_mut().zip(others) {
                let net = load(simd, sum) + load(simd, drive);
                respond(simd, net, load(simd, old), damping).store_array(sum);
            }
        );
        self.advance();
    }

    #[inline(always)]
    fn relocate(&mut self, network: &Dense, from: usize, to: usize) {
        if from != to {
            for buffer in [&mut self.now, &mut self.before, &mut self.drives] {
                buffer
                    .blocks_mut()
                    .copy_within(network.span(from), network.span(to).start);
            }
        }
    }
}
