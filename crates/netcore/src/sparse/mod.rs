//! Sparse storage: each unit lists its sources.
//!
//! A unit's *place* is its number in this storage. Nearby units are sorted by the lengths of their
//! lists, so that the processor can predict where each list ends.

mod agenda;
mod batch;
mod circuit;
mod learn;
mod lists;
mod solo;
mod tile;

use std::ops::Range;

pub use circuit::Circuit;

pub(crate) use learn::SparseLearner;
pub(crate) use solo::Solo;

use crate::wiring::{Link, Start, Wiring};
use lists::Lists;
use tile::Tile;

/// The places that one word of bits stands for.
const WORD: usize = u32::BITS as usize;

/// Units are sorted within runs of this many, and so stay near their neighbours in memory.
const SORTED_RUN: usize = 1024;

/// One term of equation 1.
#[derive(Clone, Copy, Debug, Default)]
struct Term {
    /// The place of a unit or of an input.
    source: u32,
    /// Over the temperature of the unit that it reaches.
    weight: f32,
}

/// A unit's bias, and where its terms lie: first its feeds, then its links.
#[derive(Clone, Copy, Debug)]
struct Row {
    bias: f32,
    start: u32,
    middle: u32,
    end: u32,
}

impl Row {
    #[inline(always)]
    fn feeds(self) -> Range<usize> {
        self.start as usize..self.middle as usize
    }

    #[inline(always)]
    fn links(self) -> Range<usize> {
        self.middle as usize..self.end as usize
    }
}

/// Some of the places that one word of bits stands for.
#[derive(Clone, Copy, Debug, Default)]
struct Hearers {
    word: u32,
    bits: u32,
}

impl Hearers {
    /// A list for each of so many `sources`, from pairs of a source and a place that hears it.
    fn lists(sources: usize, heard: impl Iterator<Item = (usize, usize)> + Clone) -> Lists<Self> {
        let alone = |place: usize| Self {
            word: (place / WORD) as u32,
            bits: 1 << (place % WORD),
        };
        let together = |_, alike: &[Self]| Self {
            word: alike[0].word,
            bits: alike.iter().fold(0, |bits, hearer| bits | hearer.bits),
        };
        let lists = Lists::new(sources, heard.map(|(source, place)| (source, alone(place))));
        lists.merged(|hearer| hearer.word, together)
    }
}

/// A network as compressed rows, each at its own unit's scale.
#[derive(Clone, Debug)]
pub(crate) struct Sparse {
    inputs: usize,
    /// Each unit's place. All else is in order of place.
    places: Vec<u32>,
    /// Each input's place: they come in the order in which they are first needed.
    input_places: Vec<u32>,
    rows: Vec<Row>,
    terms: Vec<Term>,
    /// What a change in each place makes stale: itself, and the places that hear it.
    hearers: Lists<Hearers>,
    starts: Vec<Start>,
}

impl Sparse {
    /// The units and feeds of a checked `wiring`, joined by `links`.
    pub(crate) fn new(wiring: &Wiring, links: impl Iterator<Item = Link> + Clone) -> Self {
        let links = links.flat_map(|link| {
            link.directions()
                .map(move |(from, to)| (to, (from as u32, link.weight)))
        });
        let links = terms_by_unit(wiring, links);
        let feeds = terms_by_unit(
            wiring,
            wiring
                .feeds
                .iter()
                .map(|feed| (feed.unit, (feed.input as u32, feed.weight))),
        );

        let mut order = Vec::from_iter(0..wiring.units.len());
        for run in order.chunks_mut(SORTED_RUN) {
            run.sort_by_key(|&unit| (feeds.of(unit).len(), links.of(unit).len()));
        }
        let places = number_in_order(order.len(), order.iter().copied());
        let fed = order
            .iter()
            .flat_map(|&unit| feeds.of(unit))
            .map(|term| term.source as usize);
        let input_places = number_in_order(wiring.inputs, fed.chain(0..wiring.inputs));

        let mut terms = Vec::new();
        let mut append = |given: &[Term], places: &[u32]| {
            let start = terms.len();
            terms.extend(given.iter().map(|&term| Term {
                source: places[term.source as usize],
                ..term
            }));
            terms[start..].sort_unstable_by_key(|term| term.source);
            (start as u32, terms.len() as u32)
        };
        let rows = Vec::from_iter(order.iter().map(|&unit| {
            let (start, middle) = append(feeds.of(unit), &input_places);
            let (_, end) = append(links.of(unit), &places);
            Row {
                bias: wiring.units[unit].bias(),
                start,
                middle,
                end,
            }
        }));
        Self {
            inputs: wiring.inputs,
            hearers: hearers(&rows, &terms),
            starts: order.iter().map(|&unit| wiring.units[unit].start).collect(),
            places,
            input_places,
            rows,
            terms,
        }
    }

    #[inline(always)]
    fn units(&self) -> usize {
        self.rows.len()
    }

    /// Where among the terms the link `from` one unit `to` another lies.
    fn term_of(&self, from: usize, to: usize) -> u32 {
        let row = self.rows[self.places[to] as usize];
        row.middle
            + self.terms[row.links()].partition_point(|term| term.source < self.places[from]) as u32
    }
}

/// `given` is (unit, (source, weight)). The weights from one source add up.
fn terms_by_unit(
    wiring: &Wiring,
    given: impl Iterator<Item = (usize, (u32, f64))> + Clone,
) -> Lists<Term> {
    Lists::new(wiring.units.len(), given).merged(
        |&(source, _)| source,
        |unit, parallel| Term {
            source: parallel[0].0,
            weight: wiring.units[unit].scaled(parallel.iter().map(|term| term.1).sum()),
        },
    )
}

/// Numbers each of `count` items by where it first comes in `order`.
fn number_in_order(count: usize, order: impl Iterator<Item = usize>) -> Vec<u32> {
    let (mut numbers, mut next) = (vec![u32::MAX; count], 0);
    for item in order {
        if numbers[item] == u32::MAX {
            (numbers[item], next) = (next, next + 1);
        }
    }
    numbers
}

fn hearers(rows: &[Row], terms: &[Term]) -> Lists<Hearers> {
    let heard = rows.iter().enumerate().flat_map(|(place, row)| {
        let sources = terms[row.links()].iter().map(|term| term.source as usize);
        sources.chain([place]).map(move |source| (source, place))
    });
    Hearers::lists(rows.len(), heard)
}
