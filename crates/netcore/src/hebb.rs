//! Equations 3 and 4.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use crate::simd::{Block, load, splat};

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
    /// Equation 3 times `openness`: the `learned` parts of eight links after one more cycle.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(
        &self,
        learned: f32x8<S>,
        a: Ends<S>,
        b: Ends<S>,
        openness: f32x8<S>,
    ) -> f32x8<S> {
        let together = a.output * (b.output * self.rate);
        let change = (a.output - b.output).abs().mul_add(-self.decay, together);
        change.mul_add(openness, learned)
    }

    /// Equation 4, as the factor 1 / D.
    #[inline(always)]
    pub(crate) fn openness<S: Simd>(&self, simd: S, a: Ends<S>, b: Ends<S>) -> f32x8<S> {
        self.is_still(a.speed, b.speed)
            .select(splat(simd, 1.0), splat(simd, 1.0 / MOVING_DIVISOR))
    }

    /// Whether D is 1 for every pair of units that are no faster than `fastest`.
    #[inline(always)]
    pub(crate) fn is_open_for_all<S: Simd>(&self, fastest: f32x8<S>) -> bool {
        self.is_still(fastest, fastest).all_true()
    }

    #[inline(always)]
    fn is_still<S: Simd>(&self, a: f32x8<S>, b: f32x8<S>) -> mask32x8<S> {
        let slack = splat(a.simd, self.gate.unwrap_or(f32::INFINITY)) - a;
        // A speed is never negative, so its bits compare as it does. That spares the multipliers.
        b.bitcast::<i32x8<S>>().simd_lt(slack.bitcast::<i32x8<S>>())
    }
}

/// Holds learned parts within their bounds.
#[inline(always)]
pub(crate) fn clip<S: Simd>(learned: f32x8<S>, low: &Block, high: &Block) -> f32x8<S> {
    learned
        .max(load(learned.simd, low))
        .min(load(learned.simd, high))
}
