//! Relaxes one row on a sparse network.

use fearless_simd::{Simd, f32x4, f32x8, prelude::*};

use super::agenda::Agenda;
use super::{Sparse, Term};
use crate::schedule::{Motion, Relaxation, Schedule};
use crate::sigmoid::respond;
use crate::simd::{Buffer, WIDTH, load, splat, unrolled};
use crate::wiring::Start;

/// The outputs and inputs of one row, place by place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solo {
    pub(super) now: Vec<f32>,
    pub(super) before: Vec<f32>,
    inputs: Vec<f32>,
    pub(super) agenda: Agenda,
    /// The sum of each place that is due.
    sums: Buffer,
}

impl Solo {
    /// Puts the network in its start state for `input`.
    pub(crate) fn begin(&mut self, network: &Sparse, input: &[f32]) {
        self.inputs.resize(input.len(), 0.0);
        for (&place, &value) in network.input_places.iter().zip(input) {
            self.inputs[place as usize] = value;
        }
        self.now.clear();
        self.now
            .extend(network.starts.iter().map(|start| match *start {
                Start::At(value) => value,
                Start::Input(index) => input[index],
            }));
        self.before.resize(network.units(), 0.0);
        self.sums.fit(network.units());
        self.agenda.begin(network.units());
    }

    /// Equations 1 and 2 for every unit at once, and the stop test.
    #[inline(always)]
    pub(crate) fn cycle<S: Simd>(
        &mut self,
        simd: S,
        network: &Sparse,
        schedule: &Schedule,
        cycle: u32,
    ) -> Option<Relaxation> {
        let due = self.agenda.plan();
        let places = &mut self.agenda.places[..due];
        let (now, terms) = (&self.now[..], &network.terms[..]);
        let next = &mut self.before[..now.len()];
        for (sum, &place) in self.sums.iter_mut().zip(&*places) {
            let row = network.rows[place as usize];
            let fed = add_terms(simd, row.bias, &terms[row.feeds()], &self.inputs);
            *sum = add_terms(simd, fed, &terms[row.links()], now);
        }

        let (mut motion, mut changes) = (Motion::none(simd), 0);
        for (first, sums) in (0..due).step_by(WIDTH).zip(self.sums.blocks()) {
            let count = WIDTH.min(due - first);
            let old = gather(simd, now, &places[first..]);
            let is_due = load(simd, &[0., 1., 2., 3., 4., 5., 6., 7.]).simd_lt(count as f32);
            let zero = splat(simd, 0.0);
            let new = is_due.select(respond(simd, load(simd, sums), old, schedule.damping), zero);
            if schedule.looks_back(cycle) {
                motion.two_steps(new, gather(simd, next, &places[first..]));
            }
            let steps = motion.step(new, old);
            for lane in 0..count {
                let place = places[first + lane];
                next[place as usize] = new[lane];
                places[changes] = place;
                changes += usize::from(steps[lane] != 0.0);
            }
        }
        std::mem::swap(&mut self.now, &mut self.before);
        self.agenda.follow(network, changes);
        schedule.verdict(cycle, motion.across_lanes(), |unit| {
            self.now[network.places[unit] as usize]
        })
    }

    /// Appends every unit's output to `outputs`.
    pub(crate) fn read(&self, network: &Sparse, outputs: &mut Vec<f32>) {
        outputs.extend(network.places.iter().map(|&place| self.now[place as usize]));
    }
}

/// The values at the first eight `places`, with zeros for those that are lacking.
#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, values: &[f32], places: &[u32]) -> f32x8<S> {
    let mut block = [0.0; WIDTH];
    unrolled!(|lane| if let Some(&place) = places.get(lane) {
        block[lane] = values[place as usize];
    });
    load(simd, &block)
}

#[inline(always)]
fn add_terms<S: Simd>(simd: S, sum: f32, terms: &[Term], sources: &[f32]) -> f32 {
    // A vector's multiply-add is fused exactly when a tile's is, so the two round alike.
    let mut sum = f32x4::splat(simd, sum);
    for term in terms {
        sum = f32x4::splat(simd, sources[term.source as usize]).mul_add(term.weight, sum);
    }
    sum[0]
}
