//! Equations 3 and 4 on a list of links.

use fearless_simd::{Simd, prelude::*};

use super::lists::Lists;
use super::solo::gather;
use super::{Hearers, Solo, Sparse, Term};
use crate::hebb::{Ends, Hebb, clip};
use crate::schedule::{Relaxation, Schedule};
use crate::simd::{Block, WIDTH, load};
use crate::wiring::{Plastic, Wiring};

/// One direction of eight plastic links.
#[derive(Clone, Debug, PartialEq)]
struct Direction {
    /// Their numbers among the network's terms.
    terms: [u32; WIDTH],
    /// A term's weight is `fixed` + `gain` × the learned part.
    fixed: Block,
    gain: Block,
}

/// Eight plastic links.
#[derive(Clone, Debug)]
struct Bundle {
    /// The places of their two ends.
    ends: [[u32; WIDTH]; 2],
    learned: Block,
    low: Block,
    high: Block,
    forward: Direction,
    /// `None` if all run one way. Otherwise those that do have their one direction here again.
    backward: Option<Direction>,
}

impl Bundle {
    /// Fewer than eight `links` are made up with copies of the last, which learn as it does.
    fn new(network: &Sparse, wiring: &Wiring, links: &[Plastic]) -> Self {
        let links: [Plastic; WIDTH] = std::array::from_fn(|lane| links[lane.min(links.len() - 1)]);
        let direction = |ends: [(usize, usize); WIDTH]| {
            let terms = ends.map(|(from, to)| network.term_of(from, to));
            let fixed = terms.map(|term| network.terms[term as usize].weight);
            Direction {
                terms,
                fixed,
                gain: ends.map(|(_, to)| wiring.units[to].scaled(1.0)),
            }
        };
        let forward = direction(links.map(|link| (link.from, link.to)));
        let back = |link: Plastic| {
            if link.symmetric {
                (link.to, link.from)
            } else {
                (link.from, link.to)
            }
        };
        Self {
            ends: [links.map(|link| link.from), links.map(|link| link.to)]
                .map(|units| units.map(|unit| network.places[unit])),
            learned: links.map(|link| link.learned),
            low: links.map(|link| link.low),
            high: links.map(|link| link.high),
            backward: Some(direction(links.map(back))).filter(|backward| *backward != forward),
            forward,
        }
    }

    /// Carries the learned parts into the network's `terms`.
    #[inline(always)]
    fn install(&self, terms: &mut [Term]) {
        for direction in [&self.forward].into_iter().chain(&self.backward) {
            for lane in 0..WIDTH {
                let weight = direction.fixed[lane] + direction.gain[lane] * self.learned[lane];
                terms[direction.terms[lane] as usize].weight = weight;
            }
        }
    }

    /// Learns from the cycle that `solo` has just run. Says whether anything changed.
    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, rule: &Hebb, solo: &Solo) -> bool {
        let (a, b) = (
            read_ends(simd, solo, &self.ends[0]),
            read_ends(simd, solo, &self.ends[1]),
        );
        let old = load(simd, &self.learned);
        let free = rule.apply(old, a, b, rule.openness(simd, a, b));
        let new = clip(free, &self.low, &self.high);
        new.store_array(&mut self.learned);
        new.simd_eq(old).any_false()
    }
}

#[inline(always)]
fn read_ends<S: Simd>(simd: S, solo: &Solo, places: &[u32; WIDTH]) -> Ends<S> {
    let (output, earlier) = (
        gather(simd, &solo.now, places),
        gather(simd, &solo.before, places),
    );
    Ends {
        output,
        speed: (output - earlier).abs(),
    }
}

/// A sparse network whose plastic links learn as one row relaxes.
#[derive(Clone, Debug)]
pub(crate) struct SparseLearner {
    network: Sparse,
    solo: Solo,
    outputs: Vec<f32>,
    links: usize,
    bundles: Vec<Bundle>,
    /// The places that hear each bundle.
    hearers: Lists<Hearers>,
}

impl SparseLearner {
    pub(crate) fn new(wiring: &Wiring) -> Self {
        let plastic = wiring.plastic.iter().map(|link| link.weighing(0.0));
        let mut network = Sparse::new(wiring, wiring.links.iter().copied().chain(plastic.clone()));
        let bundles = wiring
            .plastic
            .chunks(WIDTH)
            .map(|links| Bundle::new(&network, wiring, links));
        let bundles: Vec<_> = bundles.collect();
        bundles
            .iter()
            .for_each(|bundle| bundle.install(&mut network.terms));
        let places = &network.places;
        let heard = plastic.enumerate().flat_map(|(index, link)| {
            link.directions()
                .map(move |(_, to)| (index / WIDTH, places[to] as usize))
        });
        Self {
            hearers: Hearers::lists(bundles.len(), heard),
            solo: Solo::default(),
            outputs: vec![0.0; wiring.units.len()],
            links: wiring.plastic.len(),
            bundles,
            network,
        }
    }

    pub(crate) fn learned(&self) -> Vec<f32> {
        self.bundles
            .iter()
            .flat_map(|bundle| bundle.learned)
            .take(self.links)
            .collect()
    }

    pub(crate) fn outputs(&self) -> &[f32] {
        &self.outputs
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
        let Self {
            network,
            solo,
            outputs,
            ..
        } = self;
        if let Some(input) = input {
            solo.begin(network, input);
        }
        loop {
            cycle += 1;
            let verdict = solo.cycle(simd, network, schedule, cycle);
            for (index, bundle) in self.bundles.iter_mut().enumerate() {
                if bundle.learn(simd, rule, solo) {
                    bundle.install(&mut network.terms);
                    solo.agenda.wake(self.hearers.of(index));
                }
            }
            if let Some(end) = verdict {
                outputs.clear();
                solo.read(network, outputs);
                return end;
            }
        }
    }
}
