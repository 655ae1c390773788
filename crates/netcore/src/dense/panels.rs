//! Equation 1 on a full matrix, for one row or for a group that shares each load of a weight.
//!
//! A unit's terms are summed in a few separate chains, because one row alone can't keep the
//! processor busy with a single chain. Groups follow the same chains, and so get the same bits.
//!
//! The loops over a group take one step at a time. In a longer body the compiler reorders the loads
//! and spills the sums.

use fearless_simd::{Simd, f32x8, prelude::*};
use ndarray::{ArrayView2, Axis};

use crate::simd::{Block, Buffer, WIDTH, add, load, load_all, splat, unrolled};

/// The vectors of units in a panel.
pub(super) const PANEL: usize = 2;

/// The rows in a group. Their twelve sums, two weights and one output fill AVX2's registers.
pub(super) const GROUP: usize = 6;

/// The rows that fit those registers with two chains each.
const TRIO: usize = GROUP / 2;

/// In a triangle these lanes are each paired with the one four further on, and then with each
/// other in this order, by [`sum_each`](crate::simd::sum_each).
const PAIRED_LANES: [usize; 4] = [0, 2, 1, 3];

/// One value for each unit of a panel.
pub(super) type Column = [Block; PANEL];

/// All the weights, one panel of units after another, each with its sources in the order of use.
#[derive(Clone, Debug)]
pub(super) struct Panels {
    sources: usize,
    weights: Buffer,
}

impl Panels {
    /// `weights` is indexed by `[unit, source]`, and padded to whole panels. The chains are the
    /// even and the odd sources or, when `folded`, those of a [`Triangle`](super::Triangle).
    pub(super) fn new(weights: ArrayView2<f32>, folded: bool) -> Self {
        let sources = weights.ncols();
        let panels = weights.axis_chunks_iter(Axis(0), PANEL * WIDTH).enumerate();
        let columns = panels.flat_map(|(index, panel)| {
            let near = if folded {
                (index + 1) * PANEL * WIDTH
            } else {
                0
            };
            let firsts = PAIRED_LANES
                .into_iter()
                .flat_map(move |lane| (lane..near).step_by(WIDTH));
            let order = firsts
                .flat_map(|source| [source, source + WIDTH / 2])
                .chain(near..sources);
            order.map(move |source| panel.index_axis_move(Axis(1), source))
        });
        Self {
            sources,
            weights: columns.flatten().copied().collect(),
        }
    }

    #[inline(always)]
    fn panel(&self, panel: usize) -> &[Column] {
        &self.weights.blocks().as_chunks().0[panel * self.sources..][..self.sources]
    }

    /// For one row, the sums of the `N` vectors of units from `first` on, which are one or two
    /// whole panels. The weights must not be folded.
    #[inline(always)]
    pub(super) fn sum_one<S: Simd, const N: usize>(
        &self,
        simd: S,
        first: usize,
        outputs: &[Block],
    ) -> [f32x8<S>; N] {
        let slabs: &[[Column; WIDTH]] = self.weights.blocks().as_chunks().0.as_chunks().0;
        let len = outputs.len();
        let panels = [
            &slabs[first / PANEL * len..][..len],
            &slabs[(first + N - 1) / PANEL * len..][..len],
        ];
        let mut sums = [[splat(simd, 0.0); N]; 2];
        for (block, outputs) in outputs.iter().enumerate() {
            unrolled!(
                |lane| for (v, sum) in sums[lane % 2].iter_mut().enumerate() {
                    *sum = load(simd, &panels[v / PANEL][block][lane][v % PANEL])
                        .mul_add(outputs[lane], *sum);
                }
            );
        }
        add(sums[0], sums[1])
    }

    /// The `sums` for whole groups of rows, in the order of [`sum_one`](Self::sum_one).
    #[inline(always)]
    pub(super) fn sum_groups<S: Simd>(&self, simd: S, outputs: &[f32], sums: &mut [Column]) {
        let panels = self.sources / (PANEL * WIDTH);
        let rows = outputs.len() / self.sources;
        for panel in 0..panels {
            let weights = self.panel(panel).as_chunks().0;
            for first in (0..rows).step_by(TRIO) {
                let outputs = split_rows(&outputs[first * self.sources..], self.sources);
                let totals = two_chains::<S, 2>(simd, weights, outputs, 0);
                for (row, totals) in totals.as_chunks::<PANEL>().0.iter().enumerate() {
                    sums[(first + row) * panels + panel] =
                        [totals[0].to_array(), totals[1].to_array()];
                }
            }
        }
    }

    /// The `sums` for whole groups of rows, times `gains`, in the order of a triangle: a chain
    /// for each lane as far as the diagonal, these paired off, and then the other sources.
    #[inline(always)]
    pub(super) fn sum_groups_folded<S: Simd>(
        &self,
        simd: S,
        gains: &[Column],
        outputs: &[f32],
        sums: &mut [Column],
    ) {
        let (panels, rows) = (gains.len(), outputs.len() / self.sources);
        let mut pairs = [[[[0.0; WIDTH]; TRIO * PANEL]; GROUP / TRIO]; PAIRED_LANES.len()];
        for (panel, gains) in gains.iter().enumerate() {
            let steps = (panel + 1) * PANEL;
            let (near, far) = self.panel(panel).split_at(steps * WIDTH);
            for first in (0..rows).step_by(GROUP) {
                let outputs = &outputs[first * self.sources..];
                for trio in 0..GROUP / TRIO {
                    let rows = split_rows(&outputs[trio * TRIO * self.sources..], self.sources);
                    for (index, (pair, lane)) in pairs.iter_mut().zip(PAIRED_LANES).enumerate() {
                        let weights = &near.as_chunks().0[index * steps..][..steps];
                        let totals = two_chains::<S, WIDTH>(simd, weights, rows, lane);
                        for (total, block) in totals.iter().zip(&mut pair[trio]) {
                            total.store_array(block);
                        }
                    }
                }
                let [a, b, c, d] = &pairs;
                let low = add(
                    load_all(simd, a.as_flattened()),
                    load_all(simd, b.as_flattened()),
                );
                let high = add(
                    load_all(simd, c.as_flattened()),
                    load_all(simd, d.as_flattened()),
                );
                let totals =
                    one_chain(simd, add(low, high), far, split_rows(outputs, self.sources));
                let [low, high] = load_all(simd, gains);
                for (row, totals) in totals.as_chunks::<PANEL>().0.iter().enumerate() {
                    let scaled = [(totals[0] * low).to_array(), (totals[1] * high).to_array()];
                    sums[(first + row) * panels + panel] = scaled;
                }
            }
        }
    }
}

#[inline(always)]
fn split_rows<const R: usize>(mut values: &[f32], len: usize) -> [&[f32]; R] {
    let mut rows = [values; R];
    for row in &mut rows {
        (*row, values) = values.split_at(len);
    }
    rows
}

/// The sum of two chains, which in each stretch of `STEP` sources take number `lane` and the one
/// half a stretch further on.
#[inline(always)]
fn two_chains<S: Simd, const STEP: usize>(
    simd: S,
    weights: &[[Column; 2]],
    rows: [&[f32]; TRIO],
    lane: usize,
) -> [f32x8<S>; TRIO * PANEL] {
    let mut chains = [[splat(simd, 0.0); TRIO * PANEL]; 2];
    let [a, b, c] = rows;
    let stretches = a
        .as_chunks::<STEP>()
        .0
        .iter()
        .zip(b.as_chunks().0)
        .zip(c.as_chunks().0);
    for (weights, ((a, b), c)) in weights.iter().zip(stretches) {
        for (half, (sums, weights)) in chains.iter_mut().zip(weights).enumerate() {
            let source = lane % (STEP / 2) + half * (STEP / 2);
            let [low, high] = load_all(simd, weights);
            for (sums, stretch) in sums.as_chunks_mut::<PANEL>().0.iter_mut().zip([a, b, c]) {
                let stretch: &[f32; STEP] = stretch;
                let output = splat(simd, stretch[source]);
                *sums = [low.mul_add(output, sums[0]), high.mul_add(output, sums[1])];
            }
        }
    }
    add(chains[0], chains[1])
}

/// Carries `sums` on through the last sources of each row, one for each of `weights`.
#[inline(always)]
fn one_chain<S: Simd>(
    simd: S,
    mut sums: [f32x8<S>; GROUP * PANEL],
    weights: &[Column],
    mut rows: [&[f32]; GROUP],
) -> [f32x8<S>; GROUP * PANEL] {
    for row in &mut rows {
        *row = &row[row.len() - weights.len()..][..weights.len()];
    }
    for (source, weights) in weights.iter().enumerate() {
        let [low, high] = load_all(simd, weights);
        for (sums, row) in sums.as_chunks_mut::<PANEL>().0.iter_mut().zip(rows) {
            let output = splat(simd, row[source]);
            *sums = [low.mul_add(output, sums[0]), high.mul_add(output, sums[1])];
        }
    }
    sums
}
