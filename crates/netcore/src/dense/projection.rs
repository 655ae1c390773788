//! From a row of input to a value for each unit: its drive, or its start.

use std::collections::BTreeMap;

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::simd::{Block, Buffer, WIDTH, load};

/// A constant for each unit plus a weighted sum of inputs.
///
/// The weights are kept along diagonals, so that where neighbouring inputs reach neighbouring
/// units, as they do in a buffer layer, one vector serves eight of them.
#[derive(Clone, Debug)]
pub(super) struct Projection {
    base: Buffer,
    diagonals: Vec<Diagonal>,
}

#[derive(Clone, Debug)]
struct Diagonal {
    /// The vector of units that it reaches.
    block: usize,
    /// Where its eight inputs begin in the row with margins.
    offset: usize,
    weights: Block,
}

impl Projection {
    /// `terms` are (input, unit, weight).
    pub(super) fn new(base: Buffer, terms: impl Iterator<Item = (usize, usize, f32)>) -> Self {
        let mut diagonals = BTreeMap::<_, Block>::new();
        for (input, unit, weight) in terms {
            let lane = unit % WIDTH;
            diagonals
                .entry((WIDTH + input - lane, unit / WIDTH))
                .or_default()[lane] += weight;
        }
        let diagonals = diagonals
            .into_iter()
            .map(|((offset, block), weights)| Diagonal {
                block,
                offset,
                weights,
            });
        Self {
            base,
            diagonals: diagonals.collect(),
        }
    }

    /// `input` has a margin of one vector of finite values at each end.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, input: &[f32], values: &mut [Block]) {
        values.copy_from_slice(self.base.blocks());
        for Diagonal {
            block,
            offset,
            weights,
        } in &self.diagonals
        {
            let inputs = f32x8::from_slice(simd, &input[*offset..][..WIDTH]);
            let values = &mut values[*block];
            inputs
                .mul_add(load(simd, weights), load(simd, values))
                .store_array(values);
        }
    }
}
