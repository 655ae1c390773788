//! Dense storage: a row's units lie across the lanes.

mod batch;
mod learn;
mod panels;
mod projection;
mod slots;
mod triangle;

use ndarray::{Array2, Zip};

pub(crate) use batch::ROWS_AT_ONCE;
pub(crate) use learn::DenseLearner;
pub(crate) use slots::Slots;

use crate::simd::{Buffer, WIDTH};
use crate::wiring::{Link, MAX_SCALED_WEIGHT, NEGLIGIBLE, Start, Unit, Wiring};
use panels::{PANEL, Panels};
use projection::Projection;
use triangle::Triangle;

/// Up to this many units the whole matrix stays in the first cache, and halving it gains nothing.
const CACHED_UNITS: usize = 96;

/// A network with a weight for every pair of units.
#[derive(Clone, Debug)]
pub(crate) struct Dense {
    units: usize,
    inputs: usize,
    /// The vectors that hold a row's units. The units that pad them are always off.
    blocks: usize,
    /// Whether it has any link. A learner's may all be plastic.
    linked: bool,
    panels: Panels,
    /// The same weights again, if they are symmetric and many.
    triangle: Option<Triangle>,
    drive: Projection,
    start: Projection,
}

impl Dense {
    /// The units and feeds of a checked `wiring`, joined by `links`.
    pub(crate) fn new(wiring: &Wiring, links: impl Iterator<Item = Link>) -> Self {
        let units = &wiring.units;
        let padded = units.len().next_multiple_of(PANEL * WIDTH);
        let mut given = Array2::<f64>::zeros((padded, padded));
        for link in links {
            link.directions()
                .for_each(|(from, to)| given[[to, from]] += link.weight);
        }
        let linked = given.iter().any(|&weight| weight != 0.0);
        let folds = linked && units.len() > CACHED_UNITS && can_share(&given, units);
        let weights = Zip::indexed(&given).map_collect(|(to, _), &weight| match units.get(to) {
            Some(unit) if !folds => unit.scaled(weight),
            _ => weight as f32,
        });
        let each = |padding: f32, value: &dyn Fn(&Unit) -> f32| -> Buffer {
            units
                .iter()
                .map(value)
                .chain(std::iter::repeat(padding))
                .take(padded)
                .collect()
        };
        let feeds = wiring
            .feeds
            .iter()
            .map(|feed| (feed.input, feed.unit, units[feed.unit].scaled(feed.weight)));
        let copies = units
            .iter()
            .enumerate()
            .filter_map(|(index, unit)| match unit.start {
                Start::At(_) => None,
                Start::Input(input) => Some((input, index, 1.0)),
            });
        let starts = each(0.0, &|unit| {
            if let Start::At(value) = unit.start {
                value
            } else {
                0.0
            }
        });
        Self {
            units: units.len(),
            inputs: wiring.inputs,
            blocks: padded / WIDTH,
            linked,
            panels: Panels::new(weights.view(), folds),
            triangle: folds
                .then(|| Triangle::new(weights.view(), each(0.0, &|unit| unit.scaled(1.0)))),
            drive: Projection::new(each(f32::MIN, &|unit| unit.bias()), feeds),
            start: Projection::new(starts, copies),
        }
    }

    /// Where the vectors of `slot` lie in a buffer of rows.
    #[inline(always)]
    fn span(&self, slot: usize) -> std::ops::Range<usize> {
        slot * self.blocks..(slot + 1) * self.blocks
    }
}

/// Whether one single-precision weight can serve both units of every pair.
fn can_share(weights: &Array2<f64>, units: &[Unit]) -> bool {
    let fits = |value: f64| (NEGLIGIBLE..=MAX_SCALED_WEIGHT).contains(&value.abs());
    units.iter().all(|unit| fits(unit.temperature.recip()))
        && weights.iter().all(|&weight| weight == 0.0 || fits(weight))
        && weights == weights.t()
}
