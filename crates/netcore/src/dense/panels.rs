//! Equation 1 on a full matrix, for one row or for several that share each load of a weight.
//!
//! A unit's terms are summed in a few interleaved chains, because one row alone can't keep the
//! processor busy with a single chain. Groups of rows follow the very same chains, and so get the
//! same bits.

use fearless_simd::{Simd, f32x8, prelude::*};
use ndarray::ArrayView2;

use crate::simd::{Block, Buffer, PAIRING, WIDTH, load, splat};

/// The vectors of units in a panel.
pub(super) const PANEL: usize = 2;

/// The rows in a group. Their twelve sums, two weights and one output fill AVX2's registers.
pub(super) const GROUP: usize = 6;

/// The weights from one vector of sources to one panel of units.
type Slab = [[Block; PANEL]; WIDTH];

type Sums<S> = [[f32x8<S>; PANEL]; GROUP];

/// All the weights, one panel of units after another.
#[derive(Clone, Debug)]
pub(super) struct Panels {
    /// The vectors of units, a multiple of [`PANEL`].
    blocks: usize,
    weights: Buffer,
}

impl Panels {
    /// `weights` is indexed by `[unit, source]`, and padded to whole panels.
    pub(super) fn new(weights: ArrayView2<f32>) -> Self {
        let panels = weights.axis_chunks_iter(ndarray::Axis(0), PANEL * WIDTH);
        let by_source = panels.flat_map(|panel| panel.reversed_axes());
        Self {
            blocks: weights.nrows() / WIDTH,
            weights: by_source.copied().collect(),
        }
    }

    #[inline(always)]
    fn panel(&self, panel: usize) -> &[Slab] {
        let slabs: &[Slab] = self.weights.blocks().as_chunks().0.as_chunks().0;
        &slabs[panel * self.blocks..][..self.blocks]
    }

    /// Each unit's sum for one row, over even sources and odd sources.
    #[inline(always)]
    pub(super) fn sum_one<S: Simd>(&self, simd: S, outputs: &[Block], sums: &mut [Block]) {
        let (pairs, last) = sums.as_chunks_mut::<PANEL>().0.as_chunks_mut::<2>();
        for (pair, sums) in pairs.iter_mut().enumerate() {
            self.sum_panels(simd, 2 * pair, outputs, sums);
        }
        if let [sums] = last {
            self.sum_panels(simd, 2 * pairs.len(), outputs, std::array::from_mut(sums));
        }
    }

    #[inline(always)]
    fn sum_panels<S: Simd, const P: usize>(
        &self,
        simd: S,
        first: usize,
        outputs: &[Block],
        sums: &mut [[Block; PANEL]; P],
    ) {
        let panels: [&[Slab]; P] = std::array::from_fn(
            #[inline(always)]
            |p| self.panel(first + p),
        );
        let mut chains = [[[splat(simd, 0.0); PANEL]; P]; 2];
        for (block, outputs) in outputs[..self.blocks].iter().enumerate() {
            for (lane, &output) in outputs.iter().enumerate() {
                for (chain, panel) in chains[lane % 2].iter_mut().zip(panels) {
                    for (sum, weights) in chain.iter_mut().zip(&panel[block][lane]) {
                        *sum = load(simd, weights).mul_add(output, *sum);
                    }
                }
            }
        }
        for (p, sums) in sums.iter_mut().enumerate() {
            for (v, sum) in sums.iter_mut().enumerate() {
                (chains[0][p][v] + chains[1][p][v]).store_array(sum);
            }
        }
    }

    /// The sums for whole groups of rows, in the order of [`sum_one`](Self::sum_one) or, when
    /// `FOLDED`, of [`Triangle::sum_one`](super::triangle::Triangle::sum_one).
    #[inline(always)]
    pub(super) fn sum_groups<S: Simd, const FOLDED: bool>(
        &self,
        simd: S,
        outputs: &[Block],
        sums: &mut [Block],
    ) {
        let blocks = self.blocks;
        for panel in 0..blocks / PANEL {
            let weights = self.panel(panel);
            for (outputs, sums) in outputs
                .chunks_exact(GROUP * blocks)
                .zip(sums.chunks_exact_mut(GROUP * blocks))
            {
                let rows: [&[Block]; GROUP] = std::array::from_fn(
                    #[inline(always)]
                    |row| &outputs[row * blocks..][..blocks],
                );
                let totals = if FOLDED {
                    sum_as_triangle(simd, weights, rows, (panel + 1) * PANEL)
                } else {
                    let zero = [[splat(simd, 0.0); PANEL]; GROUP];
                    let even = chain::<S, 2>(simd, zero, weights, rows, 0, 0);
                    add(even, chain::<S, 2>(simd, zero, weights, rows, 0, 1))
                };
                for (row, totals) in totals.into_iter().enumerate() {
                    let sums = &mut sums[row * blocks + panel * PANEL..][..PANEL];
                    for (total, sum) in totals.into_iter().zip(sums) {
                        total.store_array(sum);
                    }
                }
            }
        }
    }
}

/// One chain for each lane of the blocks before `diagonal`, paired off; then the other sources.
#[inline(always)]
fn sum_as_triangle<S: Simd>(
    simd: S,
    weights: &[Slab],
    rows: [&[Block]; GROUP],
    diagonal: usize,
) -> Sums<S> {
    let zero = [[splat(simd, 0.0); PANEL]; GROUP];
    // The sums of one, two, four and all eight chains.
    let mut waiting = [zero; 4];
    for (index, lane) in PAIRING.into_iter().enumerate() {
        let mut sums = chain::<S, WIDTH>(simd, zero, &weights[..diagonal], rows, 0, lane);
        let level = index.trailing_ones() as usize;
        for &earlier in &waiting[..level] {
            sums = add(sums, earlier);
        }
        waiting[level] = sums;
    }
    chain::<S, 1>(simd, waiting[3], weights, rows, diagonal, 0)
}

/// Adds the terms of every `STEP`-th source, from lane `lane` of block `first` on.
#[inline(always)]
fn chain<S: Simd, const STEP: usize>(
    simd: S,
    mut sums: Sums<S>,
    weights: &[Slab],
    rows: [&[Block]; GROUP],
    first: usize,
    lane: usize,
) -> Sums<S> {
    let rows: [&[Block]; GROUP] = std::array::from_fn(
        #[inline(always)]
        |row| &rows[row][..weights.len()],
    );
    for (block, slab) in weights.iter().enumerate().skip(first) {
        for step in 0..WIDTH / STEP {
            let lane = lane % STEP + step * STEP;
            let weights = [load(simd, &slab[lane][0]), load(simd, &slab[lane][1])];
            for (sums, row) in sums.iter_mut().zip(rows) {
                let output = splat(simd, row[block][lane]);
                *sums = [
                    weights[0].mul_add(output, sums[0]),
                    weights[1].mul_add(output, sums[1]),
                ];
            }
        }
    }
    sums
}

#[inline(always)]
fn add<S: Simd>(mut sums: Sums<S>, others: Sums<S>) -> Sums<S> {
    for (sum, &other) in sums
        .as_flattened_mut()
        .iter_mut()
        .zip(others.as_flattened())
    {
        *sum += other;
    }
    sums
}
