//! A network whose owner rewrites the weights between relaxations.

use ndarray::{ArrayView2, ArrayViewMut2};

use super::batch::NARROW;
use super::{Sparse, Tile};
use crate::network::Share;
use crate::simd::{level, vectorized};
use crate::{ParamError, Relaxation, Schedule, Unit, Wiring};

/// Fixed one-way links whose weights are cheap to replace, for learning rules outside this crate.
///
/// Each cycle sets a unit to the sigmoid of its drive plus its weighted sources, so weights and
/// drives are given over the unit's temperature, and a drive includes the unit's bias. As in a
/// [`Network`](crate::Network), no row's result depends on the other rows.
#[derive(Clone, Debug)]
pub struct Circuit {
    network: Sparse,
    /// Each link's number among the network's terms.
    terms_of_links: Vec<u32>,
    /// Every unit, since all are read.
    units: Vec<usize>,
    tile: Tile<NARROW>,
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
        let terms_of_links = links
            .iter()
            .map(|&(from, to)| network.term_of(from, to))
            .collect();
        Ok(Self {
            network,
            terms_of_links,
            units: (0..units).collect(),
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
            self.terms_of_links.len(),
            "there must be one weight for each link"
        );
        let terms = &mut self.network.terms;
        self.terms_of_links
            .iter()
            .for_each(|&term| terms[term as usize].weight = 0.0);
        for (&term, weight) in self.terms_of_links.iter().zip(weights) {
            terms[term as usize].weight += weight;
        }
    }

    /// Relaxes each row of `outputs` in place, under the same row of `drives`, and says how each
    /// ended. A drive of ±∞ clamps its unit on or off. Runs on the calling thread, and
    /// allocates nothing for arrays in standard layout.
    ///
    /// # Panics
    /// Unless both arrays have the same rows and one column for each unit.
    pub fn settle(
        &mut self,
        drives: ArrayView2<f32>,
        mut outputs: ArrayViewMut2<f32>,
        schedule: &Schedule,
    ) -> &[Relaxation] {
        const LANES: usize = Tile::<NARROW>::LANES;
        let shape = (outputs.nrows(), self.network.units());
        assert_eq!(
            [drives.dim(), outputs.dim()],
            [shape; 2],
            "drives and outputs must be rows × units"
        );
        self.relaxations.resize(shape.0, Relaxation::PENDING);
        let drives = drives.as_standard_layout();
        let mut copy =
            (!outputs.is_standard_layout()).then(|| outputs.as_standard_layout().into_owned());
        let states = copy
            .as_mut()
            .map_or_else(|| outputs.as_slice_mut(), |copy| copy.as_slice_mut());
        let (inputs, states) = drives
            .as_slice()
            .zip(states)
            .expect("the layout is standard");
        let mut share = Share {
            inputs,
            read: &self.units,
            outputs: states,
            ends: &mut self.relaxations,
        };
        for first in (0..shape.0).step_by(LANES) {
            let rows: [usize; LANES] = std::array::from_fn(|lane| first + lane);
            let rows = &rows[..LANES.min(shape.0 - first)];
            vectorized!(level(), |simd| self.tile.begin(
                simd,
                &self.network,
                inputs,
                Some(share.outputs),
                rows
            ));
            self.tile
                .run(level(), &self.network, schedule, rows, 0, &mut share);
        }
        if let Some(copy) = copy {
            outputs.assign(&copy);
        }
        &self.relaxations
    }
}
