//! Equation 2.

use std::f32::consts::LOG2_E;

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use crate::simd::{Block, WIDTH, level, load, load_padded, splat, store_clipped, vectorized};

/// Past 2^±30 a unit is exactly off or on, so no product of outputs is ever denormal.
const LARGEST_EXPONENT: f32 = 30.0;
/// An x of this size is past that exponent.
const SATURATED: f32 = 21.0;
/// What the quotient comes to at the largest exponent.
const FLOOR: f32 = 1.0 / (1u32 << 30) as f32;
/// Adding this rounds to a whole number, and leaves it in the low bits with an exponent's bias.
const ROUNDER: f32 = 12_582_912.0 + 127.0;
/// On [−½, ½], 2^f is (f² + `ODD`·f + `EVEN`) / (f² − `ODD`·f + `EVEN`) to 4.4 parts in 10⁷.
const ODD: f32 = 8.677_823;
const EVEN: f32 = 25.039_062;

/// Equation 2, of `x` = (a − θ) / T.
#[inline(always)]
fn logistic<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    let exponent = (x * -LOG2_E).max(-LARGEST_EXPONENT).min(LARGEST_EXPONENT);
    let rounded = exponent + ROUNDER;
    let fraction = exponent - (rounded - ROUNDER);
    let power: f32x8<S> = (rounded.bitcast::<u32x8<S>>() << 23).bitcast();
    let even = fraction.mul_add(fraction, splat(simd, EVEN));
    let above = fraction.mul_add(ODD, even);
    let below = fraction.mul_add(-ODD, even);
    below / power.mul_add(above, below) - FLOOR
}

/// A unit's next output: equation 2, with the share `damping` of its `old` output kept.
#[inline(always)]
pub(crate) fn respond<S: Simd>(simd: S, x: f32x8<S>, old: f32x8<S>, damping: f32) -> f32x8<S> {
    let target = logistic(simd, x);
    if damping == 0.0 {
        return target;
    }
    // Passing through `FLOOR` takes a fading output to zero before it can turn denormal.
    (old - target).mul_add(damping, target) + FLOOR - FLOOR
}

/// [`respond`] for one unit in many rows. The units of a compiled theory are nearly always far
/// past saturation in every row, and then the sign of `x` gives the same bits for less.
#[inline(always)]
pub(crate) fn respond_all<S: Simd, const N: usize>(
    simd: S,
    mut x: [f32x8<S>; N],
    old: &[Block; N],
    damping: f32,
) -> [f32x8<S>; N] {
    let mut nearest = x[0].abs();
    for x in &x[1..] {
        nearest = nearest.min(x.abs());
    }
    if damping == 0.0 && nearest.simd_gt(SATURATED).all_true() {
        for x in &mut x {
            *x = x.max(0.0).min(1.0);
        }
    } else {
        for (x, old) in x.iter_mut().zip(old) {
            *x = respond(simd, *x, load(simd, old), damping);
        }
    }
    x
}

/// Replaces each value x by 1 / (1 + e^−x), to within 3·10⁻⁷: equation 2 with x = (a − θ) / T.
///
/// The result is exactly 0 below −20.8 and exactly 1 above 17.4.
///
/// ```
/// let mut values = [-30.0, 0.0, 30.0];
/// netcore::sigmoid(&mut values);
/// assert_eq!(values, [0.0, 0.5, 1.0]);
/// ```
pub fn sigmoid(values: &mut [f32]) {
    vectorized!(level(), |simd| {
        for index in 0..values.len().div_ceil(WIDTH) {
            store_clipped(
                logistic(simd, load_padded(simd, values, index)),
                values,
                index,
            );
        }
    })
}
