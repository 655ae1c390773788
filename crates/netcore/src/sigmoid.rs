//! Equation 2.

use std::f32::consts::LOG2_E;

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use crate::simd::{WIDTH, level, load_padded, splat, store_clipped, vectorized};

/// Past 2^±30 a unit is exactly off or on, so no product of outputs is ever denormal.
const LARGEST_EXPONENT: f32 = 30.0;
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
    vectorized!(level(), simd => {
        for index in 0..values.len().div_ceil(WIDTH) {
            store_clipped(logistic(simd, load_padded(simd, values, index)), values, index);
        }
    })
}
