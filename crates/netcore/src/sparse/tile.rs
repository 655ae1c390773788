//! Relaxes several rows at once, one in each lane.

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use super::agenda::Agenda;
use super::{Sparse, Term};
use crate::network::Share;
use crate::schedule::{Motion, Relaxation, Schedule};
use crate::sigmoid::respond_all;
use crate::simd::{
    Block, Buffer, WIDTH, apart, load, load_padded, prefetch, set_bits, splat, store_clipped,
    transpose, unrolled,
};
use crate::wiring::Start;

/// Outputs of more bytes than this outgrow the second cache, and are fetched ahead of their use.
const CACHED_BYTES: usize = 1 << 19;

/// How many terms ahead they are fetched.
const LOOKAHEAD: usize = 32;

/// The outputs and inputs of `V` × 8 rows, place by place.
#[derive(Clone, Debug, Default)]
pub(super) struct Tile<const V: usize> {
    now: Buffer,
    before: Buffer,
    inputs: Buffer,
    agenda: Agenda,
    /// The units recomputed since the start.
    pub(super) work: usize,
}

impl<const V: usize> Tile<V> {
    pub(super) const LANES: usize = V * WIDTH;

    #[inline(always)]
    fn output(&self, network: &Sparse, unit: usize, lane: usize) -> f32 {
        self.now[network.places[unit] as usize * Self::LANES + lane]
    }

    /// Takes in the listed `rows` of `inputs`, at most one for a lane, and puts the network in its
    /// start state for each: its own, or the same row of `starts`.
    pub(super) fn begin<S: Simd>(
        &mut self,
        simd: S,
        network: &Sparse,
        inputs: &[f32],
        starts: Option<&[f32]>,
        rows: &[usize],
    ) {
        let units = network.units();
        self.now.fit(units * Self::LANES);
        self.before.fit(units * Self::LANES);
        self.inputs.fit(network.inputs * Self::LANES);
        self.agenda.begin(units);
        self.work = 0;
        let clamped = self.inputs.blocks_mut().as_chunks_mut::<V>().0;
        let outputs = self.now.blocks_mut().as_chunks_mut::<V>().0;
        apart!(
            simd,
            spread(simd, inputs, rows, &network.input_places, clamped),
        );
        if let Some(starts) = starts {
            return apart!(simd, spread(simd, starts, rows, &network.places, outputs),);
        }
        for (lanes, start) in outputs.iter_mut().zip(&network.starts) {
            *lanes = match *start {
                Start::At(value) => [[value; WIDTH]; V],
                Start::Input(input) => clamped[network.input_places[input] as usize],
            };
        }
    }

    /// Equations 1 and 2 for every unit at once.
    #[inline(always)]
    pub(super) fn cycle<S: Simd>(
        &mut self,
        simd: S,
        network: &Sparse,
        schedule: &Schedule,
        cycle: u32,
    ) -> [Motion<f32x8<S>>; V] {
        let due = self.agenda.plan();
        self.work += due;
        let (motion, changes) = if due == network.units() && size_of_val(&*self.now) > CACHED_BYTES
        {
            apart!(
                simd,
                self.recompute::<S, true>(simd, network, schedule, cycle, due),
            )
        } else {
            apart!(
                simd,
                self.recompute::<S, false>(simd, network, schedule, cycle, due),
            )
        };
        std::mem::swap(&mut self.now, &mut self.before);
        self.agenda.follow(network, changes);
        motion
    }

    /// Recomputes the first `due` places of the agenda, and leaves there those that changed.
    #[inline(always)]
    fn recompute<S: Simd, const AHEAD: bool>(
        &mut self,
        simd: S,
        network: &Sparse,
        schedule: &Schedule,
        cycle: u32,
        due: usize,
    ) -> ([Motion<f32x8<S>>; V], usize) {
        let inputs: &[[Block; V]] = self.inputs.blocks().as_chunks().0;
        let now: &[[Block; V]] = self.now.blocks().as_chunks().0;
        let next: &mut [[Block; V]] = &mut self.before.blocks_mut().as_chunks_mut().0[..now.len()];
        let (agenda, rows, terms) = (
            &mut self.agenda.places[..due],
            &network.rows[..now.len()],
            &network.terms[..],
        );
        let mut motion = [Motion::none(simd); V];
        let mut changes = 0;
        let (damping, looks_back) = (schedule.damping, schedule.looks_back(cycle));
        for index in 0..due {
            let place = agenda[index] as usize;
            let row = rows[place];
            let mut sums = [splat(simd, row.bias); V];
            for term in &terms[row.feeds()] {
                add_term(simd, &mut sums, term, inputs);
            }
            let later = terms.get(row.links().start + LOOKAHEAD..row.links().end + LOOKAHEAD);
            match later {
                Some(later) if AHEAD => {
                    for (term, later) in terms[row.links()].iter().zip(later) {
                        prefetch(simd, now, later.source as usize);
                        add_term(simd, &mut sums, term, now);
                    }
                }
                _ => {
                    for term in &terms[row.links()] {
                        add_term(simd, &mut sums, term, now);
                    }
                }
            }
            let outputs = respond_all(simd, sums, &now[place], damping);
            if looks_back {
                for v in 0..V {
                    motion[v].two_steps(outputs[v], load(simd, &next[place][v]));
                }
            }
            let mut moved = u32x8::splat(simd, 0);
            for v in 0..V {
                moved |= motion[v]
                    .step(outputs[v], load(simd, &now[place][v]))
                    .bitcast::<u32x8<S>>();
                outputs[v].store_array(&mut next[place][v]);
            }
            agenda[changes] = place as u32;
            changes += usize::from(moved.simd_eq(0).any_false());
        }
        (motion, changes)
    }

    /// The stop test for the row in `lane`.
    #[inline(always)]
    pub(super) fn verdict<S: Simd>(
        &self,
        network: &Sparse,
        schedule: &Schedule,
        cycle: u32,
        motion: &[Motion<f32x8<S>>; V],
        lane: usize,
    ) -> Option<Relaxation> {
        let motion = motion[lane / WIDTH].in_lane(lane % WIDTH);
        schedule.verdict(cycle, motion, |unit| self.output(network, unit, lane))
    }

    /// Copies the outputs that `share` reads from each of the `lanes` to its row there.
    #[inline(always)]
    pub(super) fn read<S: Simd>(
        &self,
        simd: S,
        network: &Sparse,
        lanes: u64,
        rows: &[usize],
        share: &mut Share,
    ) {
        let now: &[[Block; V]] = self.now.blocks().as_chunks().0;
        let width = share.read.len();
        for (block, units) in share.read.chunks(WIDTH).enumerate() {
            for (v, &lanes) in lanes
                .to_le_bytes()
                .iter()
                .enumerate()
                .take(V)
                .filter(|&(_, &lanes)| lanes != 0)
            {
                let mut columns = [splat(simd, 0.0); WIDTH];
                unrolled!(|column| if let Some(&unit) = units.get(column) {
                    columns[column] = load(simd, &now[network.places[unit] as usize][v]);
                });
                let vectors = transpose(columns);
                for lane in set_bits(lanes.into()) {
                    store_clipped(
                        vectors[lane],
                        &mut share.outputs[rows[v * WIDTH + lane] * width..][..width],
                        block,
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn add_term<S: Simd, const V: usize>(
    simd: S,
    sums: &mut [f32x8<S>; V],
    term: &Term,
    sources: &[[Block; V]],
) {
    for (sum, source) in sums.iter_mut().zip(&sources[term.source as usize]) {
        *sum = load(simd, source).mul_add(term.weight, *sum);
    }
}

/// Lays each column of the listed `rows` of `values` across the lanes of its place. Spare lanes
/// repeat the last row, so that they wake no unit which it would leave alone.
#[inline(always)]
fn spread<S: Simd, const V: usize>(
    simd: S,
    values: &[f32],
    rows: &[usize],
    places: &[u32],
    tile: &mut [[Block; V]],
) {
    for (block, places_here) in places.chunks(WIDTH).enumerate() {
        for v in 0..V {
            let mut vectors = [splat(simd, 0.0); WIDTH];
            unrolled!(|lane| {
                let row = rows[(v * WIDTH + lane).min(rows.len() - 1)];
                // Whatever lies past the end of a row has no place to go.
                vectors[lane] = load_padded(simd, &values[row * places.len()..], block);
            });
            for (&place, column) in places_here.iter().zip(&transpose(vectors)) {
                column.store_array(&mut tile[place as usize][v]);
            }
        }
    }
}
