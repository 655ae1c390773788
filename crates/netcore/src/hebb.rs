//! Equations 3 and 4.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::simd::splat;

/// What equation 4 divides a change by while its units are moving.
const MOVING_DIVISOR: f32 = 1000.0;

/// The gated Hebbian rule: Δw = (λ·oᵢ·oⱼ − δ·|oᵢ − oⱼ|) / D on every cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hebb {
    /// λ in equation 3.
    pub rate: f32,
    /// δ in equation 3.
    pub decay: f32,
    /// ε in equation 4: D is 1 when the two outputs together moved by less than this in the
    /// cycle, and 1,000 otherwise. With `None`, D is always 1.
    pub gate: Option<f32>,
}

/// The units at one end of eight links.
#[derive(Clone, Copy)]
pub(crate) struct Ends<S: Simd> {
    pub(crate) output: f32x8<S>,
    /// How far the output moved in the last cycle.
    pub(crate) speed: f32x8<S>,
}

impl Hebb {
    /// Equation 4, as the factor 1 / D.
    #[inline(always)]
    fn openness<S: Simd>(&self, simd: S, a: Ends<S>, b: Ends<S>) -> f32x8<S> {
        let still = (a.speed + b.speed).simd_lt(self.gate.unwrap_or(f32::INFINITY));
        still.select(splat(simd, 1.0), splat(simd, 1.0 / MOVING_DIVISOR))
    }

    /// Equation 3: the `learned` parts of eight links after one more cycle, before clipping.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(
        &self,
        simd: S,
        learned: f32x8<S>,
        a: Ends<S>,
        b: Ends<S>,
    ) -> f32x8<S> {
        let together = a.output * (b.output * self.rate);
        let change = (a.output - b.output).abs().mul_add(-self.decay, together);
        change.mul_add(self.openness(simd, a, b), learned)
    }
}
