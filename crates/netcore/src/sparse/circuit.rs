//! A network whose owner rewrites the weights between relaxations.

use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use super::{Sparse, Tile};
use crate::simd::level;
use crate::{ParamError, Relaxation, Schedule, Unit, Wiring};

/// Fixed one-way links whose weights are cheap to replace, for learning rules outside this crate.
///
/// Each cycle sets a unit to the sigmoid of its drive plus its weighted sources, so weights and
/// drives are given over the unit's temperature, and a drive includes the unit's bias. As in a
/// [`Network`](crate::Network), no row's result depends on the other rows.
#[derive(Clone, Debug)]
pub struct Circuit {
    network: Sparse,
    /// Each link's place among the network's terms.
    places: Vec<u32>,
    tile: Tile<2>,
    relaxations: Vec<Relaxation>,
}

impl Circuit {
    /// So many `units` with a link, at weight 0, for each (from, to) of `links`.
    pub fn new(units: usize, links: &[(usize, usize)]) -> Result<Self, ParamError> {
        let mut wiring = Wiring {
            inputs: units,
            units: vec![Unit::default(); units],
            ..Wiring::default()
        };
        links
            .iter()
            .for_each(|&(from, to)| wiring.link_one_way(from, to, 0.0));
        (0..units).for_each(|unit| wiring.feed(unit, unit, 1.0));
        wiring.check()?;
        let network = Sparse::new(&wiring, wiring.all_links());
        let places = links
            .iter()
            .map(|&(from, to)| network.terms.place(to, from))
            .collect();
        Ok(Self {
            network,
            places,
            tile: Tile::default(),
            relaxations: Vec::new(),
        })
    }

    /// Gives each link its weight, in the order of [`new`](Self::new). Repeated links add up.
    ///
    /// # Panics
    /// Unless there is one weight for each link.
    pub fn set_weights(&mut self, weights: &[f32]) {
        assert_eq!(
            weights.len(),
            self.places.len(),
            "there must be one weight for each link"
        );
        let terms = &mut self.network.terms.items;
        self.places
            .iter()
            .for_each(|&place| terms[place as usize].weight = 0.0);
        for (&place, weight) in self.places.iter().zip(weights) {
            terms[place as usize].weight += weight;
        }
    }

    /// Relaxes each row of `outputs` in place, under the same row of `drives`, and says how each
    /// ended. A drive of ±∞ clamps its unit on or off. Runs on the calling thread.
    ///
    /// # Panics
    /// Unless both arrays have the same rows and one column for each unit.
    pub fn settle(
        &mut self,
        drives: ArrayView2<f32>,
        mut outputs: ArrayViewMut2<f32>,
        schedule: &Schedule,
    ) -> &[Relaxation] {
        const LANES: usize = Tile::<2>::LANES;
        let shape = (outputs.nrows(), self.network.units());
        assert_eq!(
            [drives.dim(), outputs.dim()],
            [shape; 2],
            "drives and outputs must be rows × units"
        );
        self.relaxations.resize(shape.0, Relaxation::PENDING);
        let shares = drives
            .axis_chunks_iter(Axis(0), LANES)
            .zip(outputs.axis_chunks_iter_mut(Axis(0), LANES));
        for ((drives, mut outputs), ends) in shares.zip(self.relaxations.chunks_mut(LANES)) {
            self.tile.begin_at(&self.network, drives, outputs.view());
            self.tile.run(
                level(),
                &self.network,
                schedule,
                ends.len(),
                &mut |tile, lane, end| {
                    ends[lane] = end;
                    for (unit, output) in outputs.row_mut(lane).iter_mut().enumerate() {
                        *output = tile.output(unit, lane);
                    }
                },
            );
        }
        &self.relaxations
    }
}
