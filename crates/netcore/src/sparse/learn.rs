//! Equations 3 and 4 on a list of links.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::{Sparse, Tile};
use crate::hebb::{Ends, Hebb};
use crate::schedule::{Relaxation, Schedule};
use crate::simd::{Buffer, WIDTH, load, set_bits};
use crate::wiring::Wiring;

/// One direction of a plastic link.
#[derive(Clone, Copy, Debug)]
struct Direction {
    place: u32,
    /// Its number among the network's terms.
    term: u32,
    /// The term's weight is `fixed` + `gain` × the learned part.
    fixed: f32,
    gain: f32,
}

/// A plastic link. One that runs one way has the same direction twice.
#[derive(Clone, Copy, Debug)]
struct Synapse {
    ends: [u32; 2],
    directions: [Direction; 2],
}

/// A sparse network whose plastic links learn as one row relaxes.
#[derive(Clone, Debug)]
pub(crate) struct SparseLearner {
    network: Sparse,
    tile: Tile<1>,
    outputs: Vec<f32>,
    links: Vec<Synapse>,
    learned: Buffer,
    low: Buffer,
    high: Buffer,
}

impl SparseLearner {
    pub(crate) fn new(wiring: &Wiring) -> Self {
        let plastic = wiring.plastic.iter();
        let places = plastic.clone().map(|link| link.weighing(0.0));
        let network = Sparse::new(wiring, wiring.links.iter().copied().chain(places));
        let direction = |from: usize, to: usize| {
            let term = network.term_of(from, to);
            let fixed = network.terms[term as usize].weight;
            Direction {
                place: network.places[to],
                term,
                fixed,
                gain: wiring.units[to].scaled(1.0),
            }
        };
        let links = plastic.clone().map(|link| {
            let forward = direction(link.from, link.to);
            let back = if link.symmetric {
                direction(link.to, link.from)
            } else {
                forward
            };
            Synapse {
                ends: [network.places[link.from], forward.place],
                directions: [forward, back],
            }
        });
        let mut learner = Self {
            links: links.collect(),
            learned: plastic.clone().map(|link| link.learned).collect(),
            low: plastic.clone().map(|link| link.low).collect(),
            high: plastic.map(|link| link.high).collect(),
            tile: Tile::default(),
            outputs: vec![0.0; wiring.units.len()],
            network,
        };

        (0..learner.links.len()).for_each(|link| learner.install(link));
        learner
    }

    pub(crate) fn learned(&self) -> Vec<f32> {
        self.learned[..self.links.len()].to_vec()
    }

    pub(crate) fn outputs(&self) -> &[f32] {
        &self.outputs
    }

    /// Carries a link's learned part into the network.
    #[inline(always)]
    fn install(&mut self, link: usize) {
        for Direction {
            term, fixed, gain, ..
        } in self.links[link].directions
        {
            self.network.terms[term as usize].weight = fixed + gain * self.learned[link];
        }
    }

    /// Runs on from the cycle after `cycle` until the stop test says so. With an `input`, starts afresh.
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
            self.tile.begin(simd, &self.network, input, None, &[0]);
        }
        loop {
            cycle += 1;
            if let Some(end) = self.cycle(simd, schedule, rule, cycle) {
                self.outputs.clear();
                self.tile.read_first(&self.network, &mut self.outputs);
                return end;
            }
        }
    }

    /// One cycle, then what it teaches, then the stop test.
    #[inline(always)]
    fn cycle<S: Simd>(
        &mut self,
        simd: S,
        schedule: &Schedule,
        rule: &Hebb,
        cycle: u32,
    ) -> Option<Relaxation> {
        let motion = self.tile.cycle(simd, &self.network, schedule, cycle);
        for block in 0..self.learned.blocks().len() {
            let old = load(simd, &self.learned.blocks()[block]);
            let (a, b) = (self.ends(simd, block, 0), self.ends(simd, block, 1));
            let new = rule
                .change(a, b)
                .mul_add(rule.openness(simd, a, b), old)
                .max(load(simd, &self.low.blocks()[block]))
                .min(load(simd, &self.high.blocks()[block]));
            new.store_array(&mut self.learned.blocks_mut()[block]);
            for lane in set_bits((!new.simd_eq(old)).to_bitmask()) {
                let link = block * WIDTH + lane;
                self.install(link);
                for direction in self.links[link].directions {
                    self.tile.wake(direction.place);
                }
            }
        }
        self.tile
            .verdict(&self.network, schedule, cycle, &motion, 0)
    }

    #[inline(always)]
    fn ends<S: Simd>(&self, simd: S, block: usize, end: usize) -> Ends<S> {
        let (mut now, mut before) = ([0.0; WIDTH], [0.0; WIDTH]);
        for (lane, link) in self.links[block * WIDTH..].iter().take(WIDTH).enumerate() {
            now[lane] = self.tile.now[link.ends[end] as usize * WIDTH];
            before[lane] = self.tile.before[link.ends[end] as usize * WIDTH];
        }
        let output: f32x8<S> = load(simd, &now);
        Ends {
            output,
            speed: (output - load(simd, &before)).abs(),
        }
    }
}
