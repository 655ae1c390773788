//! Equations 3 and 4 on most pairs of units.
//!
//! The learned parts have a triangle of their own, since a change would often be too small to
//! register if it were added to a compiled weight. One pass over the triangle applies what the
//! last cycle taught and sums the next.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::triangle::Square;
use super::{Dense, Slots};
use crate::hebb::{Ends, Hebb, clip};
use crate::schedule::{Relaxation, Schedule};
use crate::simd::{Block, Buffer, WIDTH, load, scale, splat, sum_each, unrolled};
use crate::wiring::{Plastic, Wiring};

/// Dense storage pays when at least one ordered pair of units in this many has a plastic link.
const PLASTIC_SHARE: usize = 24;

/// A dense network whose plastic links learn as one row relaxes.
#[derive(Clone, Debug)]
pub(crate) struct DenseLearner {
    fixed: Dense,

    slots: Slots,
    plastic: PlasticTriangle,
    /// Each plastic link's place in the triangle.
    places: Vec<usize>,
    /// 1 / T for each unit.
    gains: Buffer,
    speeds: Buffer,
    sums: Buffer,
}

/// For each vector of units, its squares up to the diagonal; then, if any learns, each unit's
/// link to itself.
#[derive(Clone, Debug)]
struct PlasticTriangle {
    learned: Buffer,
    /// Both bounds are 0 where there is no link, and so on and above the diagonal.
    low: Buffer,
    high: Buffer,
    /// Whether any pair of units lacks a link, or has bounds.
    clipped: bool,
}

impl DenseLearner {
    /// Whether the plastic links of `wiring` fill enough of a symmetric matrix.
    pub(crate) fn suits(wiring: &Wiring) -> bool {
        let (units, plastic) = (wiring.units.len(), &wiring.plastic);
        !plastic.is_empty()
            && plastic.len() * PLASTIC_SHARE >= units.saturating_mul(units)
            && plastic.iter().all(|link| link.symmetric)
    }

    pub(crate) fn new(wiring: &Wiring) -> Self {
        let fixed = Dense::new(wiring, wiring.links.iter().copied());
        let (units, plastic) = (wiring.units.len(), &wiring.plastic);

        let (padded, squares) = (
            units.next_multiple_of(WIDTH),
            squares_before(units.div_ceil(WIDTH)),
        );
        let pairs = plastic.iter().filter(|link| link.from != link.to).count();
        let own = squares * WIDTH * WIDTH;
        let places = plastic.iter().map(|link| {
            let (row, column) = (link.from.max(link.to), link.from.min(link.to));
            let square = squares_before(row / WIDTH) + column / WIDTH;
            if row == column {
                own + row
            } else {
                (square * WIDTH + row % WIDTH) * WIDTH + column % WIDTH
            }
        });
        let places: Vec<_> = places.collect();
        let triangle = |value: fn(&Plastic) -> f32| {
            let mut values = Buffer::zeros(own + if pairs < plastic.len() { padded } else { 0 });
            places
                .iter()
                .zip(plastic)
                .for_each(|(&place, link)| values[place] = value(link));
            values
        };
        let bounded = |link: &Plastic| link.low.is_finite() || link.high.is_finite();
        let mut slots = Slots::default();
        slots.fit(&fixed, 1);
        Self {
            plastic: PlasticTriangle {
                learned: triangle(|link| link.learned),
                low: triangle(|link| link.low),
                high: triangle(|link| link.high),
                clipped: pairs < units * (units - 1) / 2 || plastic.iter().any(bounded),
            },
            gains: wiring.units.iter().map(|unit| unit.scaled(1.0)).collect(),
            speeds: Buffer::zeros(units),
            sums: Buffer::zeros(fixed.blocks * WIDTH),
            places,
            slots,
            fixed,
        }
    }

    pub(crate) fn learned(&self) -> Vec<f32> {
        self.places
            .iter()
            .map(|&place| self.plastic.learned[place])
            .collect()
    }

    pub(crate) fn outputs(&self) -> &[f32] {
        self.slots.outputs(&self.fixed, 0)
    }

    /// Runs on from `cycle` until the stop test says so. With an `input`, starts afresh.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        &mut self,
        simd: S,
        input: Option<&[f32]>,
        schedule: &Schedule,
        rule: &Hebb,
        mut cycle: u32,
    ) -> Relaxation {
        if let Some(input) = input {
            self.slots.begin(simd, &self.fixed, 0, input);
        }
        // The first pass has no cycle to learn from, and the last one's sums go unused.
        let mut lesson = &Hebb {
            rate: 0.0,
            decay: 0.0,
            gate: None,
        };
        let mut verdict = None;
        loop {
            self.learn_and_sum(simd, lesson);
            if let Some(end) = verdict {
                return end;
            }
            cycle += 1;

            verdict = self
                .slots
                .cycle(simd, &self.fixed, schedule, self.sums.blocks(), cycle);
            lesson = rule;
        }
    }

    #[inline(always)]
    fn learn_and_sum<S: Simd>(&mut self, simd: S, rule: &Hebb) {
        let (now, before) = (self.slots.now.blocks(), self.slots.before.blocks());
        let mut fastest = splat(simd, 0.0);
        for (speed, (now, before)) in self
            .speeds
            .blocks_mut()
            .iter_mut()
            .zip(now.iter().zip(before))
        {
            let moved = (load(simd, now) - load(simd, before)).abs();
            moved.store_array(speed);
            fastest = fastest.max(moved);
        }
        let (speeds, sums) = (
            self.speeds.blocks(),
            &mut self.sums.blocks_mut()[..self.gains.blocks().len()],
        );
        if rule.is_open_for_all(fastest) {
            self.plastic.pass::<S, false>(simd, rule, now, speeds, sums);
        } else {
            self.plastic.pass::<S, true>(simd, rule, now, speeds, sums);
        }
        scale(simd, sums, self.gains.blocks());
    }
}

#[inline(always)]
fn squares_before(strip: usize) -> usize {
    strip * (strip + 1) / 2
}

impl PlasticTriangle {
    #[inline(always)]
    fn pass<S: Simd, const GATED: bool>(
        &mut self,
        simd: S,
        rule: &Hebb,
        outputs: &[Block],
        speeds: &[Block],
        sums: &mut [Block],
    ) {
        let rule = *rule;
        let (outputs, speeds) = (&outputs[..sums.len()], &speeds[..sums.len()]);
        let first_own = squares_before(sums.len()) * WIDTH;
        let (learned, own) = self.learned.blocks_mut().split_at_mut(first_own);
        let learned: &mut [Square] = learned.as_chunks_mut().0;
        for (block, (own, sum)) in own.iter_mut().zip(&mut *sums).enumerate() {
            let ends = Ends {
                output: load(simd, &outputs[block]),
                speed: load(simd, &speeds[block]),
            };
            let free = rule.apply(load(simd, own), ends, ends, rule.openness(simd, ends, ends));
            let weights = clip(
                free,
                &self.low.blocks()[first_own + block],
                &self.high.blocks()[first_own + block],
            );
            weights.store_array(own);
            (weights * ends.output).store_array(sum);
        }
        let low: &[Square] = &self.low.blocks().as_chunks().0[..learned.len()];
        let high: &[Square] = &self.high.blocks().as_chunks().0[..learned.len()];
        let mut square = 0;
        for strip in 0..sums.len() {
            let mut rows = Strip::<S, GATED> {
                simd,
                rule,
                outputs: outputs[strip],
                speeds: speeds[strip],
                across: [splat(simd, 0.0); WIDTH],
            };

            if own.is_empty() {
                sums[strip] = [0.0; WIDTH];
            }
            let unclipped = if self.clipped { 0 } else { strip };
            for block in 0..unclipped {
                rows.visit(
                    &mut learned[square + block],
                    None,
                    [&outputs[block], &speeds[block]],
                    &mut sums[block],
                );
            }
            for block in unclipped..strip + 1 {
                let bounds = [&low[square + block], &high[square + block]];
                rows.visit(
                    &mut learned[square + block],
                    Some(bounds),
                    [&outputs[block], &speeds[block]],
                    &mut sums[block],
                );
            }
            (sum_each(simd, rows.across) + load(simd, &sums[strip])).store_array(&mut sums[strip]);
            square += strip + 1;
        }
    }
}

/// Eight units on their way along their squares.
struct Strip<S: Simd, const GATED: bool> {
    simd: S,
    rule: Hebb,
    outputs: Block,
    speeds: Block,
    /// Each unit's sum so far, still spread over the lanes.
    across: [f32x8<S>; WIDTH],
}

impl<S: Simd, const GATED: bool> Strip<S, GATED> {
    /// Updates one square, and adds its terms to the sums of the units on both its sides.
    #[inline(always)]
    fn visit(
        &mut self,
        square: &mut Square,
        bounds: Option<[&Square; 2]>,
        [outputs, speeds]: [&Block; 2],
        sums: &mut Block,
    ) {
        let simd = self.simd;
        let others = Ends {
            output: load(simd, outputs),
            speed: load(simd, speeds),
        };
        let mut down = [load(simd, sums), splat(simd, 0.0)];
        unrolled!(|row| {
            let learned = &mut square[row];
            let own = Ends {
                output: splat(simd, self.outputs[row]),
                speed: splat(simd, self.speeds[row]),
            };
            let openness = if GATED {
                self.rule.openness(simd, own, others)
            } else {
                splat(simd, 1.0)
            };
            let mut weights = self.rule.apply(load(simd, learned), own, others, openness);
            if let Some([low, high]) = bounds {
                weights = clip(weights, &low[row], &high[row]);
            }
            weights.store_array(learned);
            self.across[row] = weights.mul_add(others.output, self.across[row]);
            down[row % 2] = weights.mul_add(own.output, down[row % 2]);
        });
        (down[0] + down[1]).store_array(sums);
    }
}
