//! Sparse storage: each unit lists its sources, and a tile of rows lies across the lanes.

mod circuit;
mod learn;
mod tile;

use std::ops::Range;

pub use circuit::Circuit;
pub(crate) use learn::SparseLearner;
pub(crate) use tile::Tile;

use crate::wiring::{Link, Start, Wiring};

/// One term of equation 1.
#[derive(Clone, Copy, Debug, Default)]
struct Term {
    /// A unit, or an input numbered after the units.
    source: u32,
    /// Over the temperature of the unit that it reaches.
    weight: f32,
}

/// One list for each unit, end to end.
#[derive(Clone, Debug)]
struct Lists<T> {
    /// Where each list begins, and where the last ends.
    offsets: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Deals each item to its unit's list, keeping their order.
    fn new(units: usize, dealt: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut offsets = vec![0; units + 1];
        dealt.clone().for_each(|(unit, _)| offsets[unit + 1] += 1);
        (0..units).for_each(|unit| offsets[unit + 1] += offsets[unit]);
        let mut items = vec![T::default(); offsets[units] as usize];
        let mut free = offsets.clone();
        dealt.for_each(|(unit, item)| {
            items[free[unit] as usize] = item;
            free[unit] += 1;
        });
        Self { offsets, items }
    }

    #[inline(always)]
    fn span(&self, unit: usize) -> Range<usize> {
        self.offsets[unit] as usize..self.offsets[unit + 1] as usize
    }

    #[inline(always)]
    fn of(&self, unit: usize) -> &[T] {
        &self.items[self.span(unit)]
    }
}

impl Lists<Term> {
    /// Where among all the terms `unit` hears `source`.
    fn place(&self, unit: usize, source: usize) -> u32 {
        let earlier = self
            .of(unit)
            .partition_point(|term| (term.source as usize) < source);
        self.offsets[unit] + earlier as u32
    }
}

/// A network as compressed rows, each at its own unit's scale.
#[derive(Clone, Debug)]
pub(crate) struct Sparse {
    inputs: usize,
    /// Each unit's terms, in order of source.
    terms: Lists<Term>,
    /// The units that hear each unit.
    hearers: Lists<u32>,
    /// Before and after the shift.
    biases: [Vec<f32>; 2],
    starts: Vec<Start>,
}

impl Sparse {
    /// The units and feeds of a checked `wiring`, joined by `links`.
    pub(crate) fn new(wiring: &Wiring, links: impl Iterator<Item = Link> + Clone) -> Self {
        let units = wiring.units.len();
        let links = links.flat_map(|link| {
            link.directions()
                .map(move |(from, to)| (to, (from as u32, link.weight)))
        });
        let feeds = wiring
            .feeds
            .iter()
            .map(|feed| (feed.unit, ((units + feed.input) as u32, feed.weight)));
        let mut given = Lists::new(units, links.chain(feeds));
        let mut terms = Lists {
            offsets: vec![0],
            items: Vec::with_capacity(given.items.len()),
        };
        for (index, unit) in wiring.units.iter().enumerate() {
            let span = given.span(index);
            let row = &mut given.items[span];
            row.sort_by_key(|&(source, _)| source);
            terms
                .items
                .extend(row.chunk_by(|a, b| a.0 == b.0).map(|parallel| Term {
                    source: parallel[0].0,
                    weight: unit.scaled(parallel.iter().map(|term| term.1).sum()),
                }));
            terms.offsets.push(terms.items.len() as u32);
        }
        let heard = (0..units).flat_map(|unit| {
            terms
                .of(unit)
                .iter()
                .map(move |term| (term.source as usize, unit as u32))
        });
        let biases = |shifted| wiring.units.iter().map(|unit| unit.bias(shifted)).collect();
        Self {
            inputs: wiring.inputs,
            hearers: Lists::new(units, heard.filter(|&(source, _)| source < units)),
            terms,
            biases: [false, true].map(biases),
            starts: wiring.units.iter().map(|unit| unit.start).collect(),
        }
    }

    #[inline(always)]
    fn units(&self) -> usize {
        self.starts.len()
    }
}
