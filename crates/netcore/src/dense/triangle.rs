//! Equation 1 on half of a symmetric matrix.
//!
//! Once the weights outgrow the first cache, one row's time goes on fetching them. Here each is
//! fetched once and serves both of its units.

use fearless_simd::{Simd, prelude::*};
use ndarray::{ArrayView2, Axis};

use super::panels::PANEL;
use crate::simd::{Block, Buffer, WIDTH, load, scale, splat, sum_each};

/// The weights between two vectors of units: a row for each of the later ones.
pub(super) type Square = [Block; WIDTH];

/// For each vector of units, its squares up to the end of its own panel.
#[derive(Clone, Debug)]
pub(super) struct Triangle {
    weights: Buffer,
    /// 1 / T for each unit. The weights can't be divided by it, since two units share each.
    pub(super) gains: Buffer,
}

impl Triangle {
    /// `weights` is symmetric, and padded to whole panels.
    pub(super) fn new(weights: ArrayView2<f32>, gains: Buffer) -> Self {
        let strips = weights.axis_chunks_iter(Axis(0), WIDTH).enumerate();
        let squares = strips.flat_map(|(index, strip)| {
            strip
                .into_axis_chunks_iter(Axis(1), WIDTH)
                .take((index + 1).next_multiple_of(PANEL))
        });
        Self {
            weights: squares.flatten().copied().collect(),
            gains,
        }
    }

    /// Each unit's sum for one row.
    #[inline(always)]
    pub(super) fn sum_one<S: Simd>(&self, simd: S, outputs: &[Block], sums: &mut [Block]) {
        let mut squares: &[[Square; PANEL]] = self.weights.blocks().as_chunks().0.as_chunks().0;
        let panels: &[[Block; PANEL]] = outputs.as_chunks().0;
        for (strip, own) in outputs.iter().enumerate() {
            let panel = strip / PANEL;
            let (earlier, diagonal);
            (earlier, squares) = squares.split_at(panel);
            (diagonal, squares) = squares
                .split_first()
                .expect("each strip ends on the diagonal");
            let mut across = [splat(simd, 0.0); WIDTH];
            for ((squares, outputs), sums) in earlier
                .iter()
                .zip(panels)
                .zip(sums.as_chunks_mut::<PANEL>().0)
            {
                let mut down = [load(simd, &sums[0]), load(simd, &sums[1])];
                for row in 0..WIDTH {
                    for v in 0..PANEL {
                        let weights = load(simd, &squares[v][row]);
                        across[row] = weights.mul_add(load(simd, &outputs[v]), across[row]);
                        down[v] = weights.mul_add(own[row], down[v]);
                    }
                }
                *sums = [down[0].to_array(), down[1].to_array()];
            }
            for (square, outputs) in diagonal.iter().zip(&panels[panel]) {
                for (sum, weights) in across.iter_mut().zip(square) {
                    *sum = load(simd, weights).mul_add(load(simd, outputs), *sum);
                }
            }
            sum_each(simd, across).store_array(&mut sums[strip]);
        }
        scale(simd, sums, self.gains.blocks());
    }
}
