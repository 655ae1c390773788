//! The kernels behind [`Matrix`](super::Matrix). Each takes the rows end to end, as long as its
//! vector when that is padded.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::simd::{Block, WIDTH, load, load_padded, set_bits, splat, store_clipped, sum_each};

/// Some rows of a matrix, each with a scale.
pub(super) trait Rows: Copy {
    fn for_each<S: Simd>(self, simd: S, visit: impl FnMut(usize, f32));
}

/// The rows whose scale is not 0.
#[derive(Clone, Copy)]
pub(super) struct Scaled<'a>(pub(super) &'a [f32]);

/// These rows, at scale 1.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a>(pub(super) &'a [usize]);

impl Rows for Scaled<'_> {
    #[inline(always)]
    fn for_each<S: Simd>(self, simd: S, mut visit: impl FnMut(usize, f32)) {
        // A mask costs one mispredicted branch where a test of each scale would cost many.
        for (word, scales) in self.0.chunks(64).enumerate() {
            let mut nonzero = 0;
            for block in 0..scales.len().div_ceil(WIDTH) {
                let zero = load_padded(simd, scales, block).simd_eq(0.0).to_bitmask();
                nonzero |= (zero ^ 0xff) << (block * WIDTH);
            }
            for row in set_bits(nonzero) {
                visit(word * 64 + row, scales[row]);
            }
        }
    }
}

impl Rows for Listed<'_> {
    #[inline(always)]
    fn for_each<S: Simd>(self, _: S, mut visit: impl FnMut(usize, f32)) {
        for &row in self.0 {
            visit(row, 1.0);
        }
    }
}

/// Covers `$stride` vectors with calls of `$kernel`, each on as many as it can keep in registers.
macro_rules! in_panels {
    ($stride:expr, $kernel:ident($($argument:expr),*)) => {{
        let mut first = 0;
        while first < $stride {
            first += match $stride - first {
                1 => $kernel::<_, 1>(first, $stride, $($argument),*),
                2 | 3 => $kernel::<_, 2>(first, $stride, $($argument),*),
                4..8 => $kernel::<_, 4>(first, $stride, $($argument),*),
                _ => $kernel::<_, 8>(first, $stride, $($argument),*),
            };
        }
    }};
}

#[inline(always)]
fn load_panel<S: Simd, const P: usize>(simd: S, values: &[f32], first: usize) -> [f32x8<S>; P] {
    let mut panel = [splat(simd, 0.0); P];
    for (v, vector) in panel.iter_mut().enumerate() {
        *vector = load_padded(simd, values, first + v);
    }
    panel
}

#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, weights: &[Block], rows: impl Rows, sum: &mut [f32]) {
    let stride = sum.len().div_ceil(WIDTH);
    in_panels!(stride, gather_panel(simd, weights, rows, sum));
}

#[inline(always)]
fn gather_panel<S: Simd, const P: usize>(
    first: usize,
    stride: usize,
    simd: S,
    weights: &[Block],
    rows: impl Rows,
    sum: &mut [f32],
) -> usize {
    let mut totals = load_panel::<S, P>(simd, sum, first);
    rows.for_each(
        simd,
        #[inline(always)]
        |row, scale| {
            for (total, weights) in totals.iter_mut().zip(&weights[row * stride + first..][..P]) {
                *total = load(simd, weights).mul_add(scale, *total);
            }
        },
    );
    for (v, total) in totals.into_iter().enumerate() {
        store_clipped(total, sum, first + v);
    }
    P
}

#[inline(always)]
pub(super) fn scatter<S: Simd>(
    simd: S,
    weights: &mut [Block],
    rows: impl Rows,
    rate: f32,
    vector: &[f32],
) {
    let stride = vector.len().div_ceil(WIDTH);
    in_panels!(stride, scatter_panel(simd, weights, rows, rate, vector));
}

#[inline(always)]
fn scatter_panel<S: Simd, const P: usize>(
    first: usize,
    stride: usize,
    simd: S,
    weights: &mut [Block],
    rows: impl Rows,
    rate: f32,
    vector: &[f32],
) -> usize {
    let mut steps = load_panel::<S, P>(simd, vector, first);
    for step in &mut steps {
        *step *= rate;
    }
    rows.for_each(
        simd,
        #[inline(always)]
        |row, scale| {
            for (step, weights) in steps.iter().zip(&mut weights[row * stride + first..][..P]) {
                step.mul_add(scale, load(simd, weights))
                    .store_array(weights);
            }
        },
    );
    P
}

#[inline(always)]
pub(super) fn dot_rows<S: Simd>(simd: S, weights: &[Block], vector: &[f32], products: &mut [f32]) {
    let stride = vector.len().div_ceil(WIDTH);
    for group in 0..products.len().div_ceil(WIDTH) {
        // A last group that is short repeats its last row.
        let rows: [&[Block]; WIDTH] = std::array::from_fn(
            #[inline(always)]
            |row| &weights[(group * WIDTH + row).min(products.len() - 1) * stride..][..stride],
        );
        let mut sums = [splat(simd, 0.0); WIDTH];
        for block in 0..stride {
            let values = load_padded(simd, vector, block);
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum = load(simd, &row[block]).mul_add(values, *sum);
            }
        }
        store_clipped(sum_each(simd, sums), products, group);
    }
}
