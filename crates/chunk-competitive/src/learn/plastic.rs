//! A unit that is still learning its input weights.

use std::ops::Range;
use std::sync::Arc;

use rewrite::{Codes, Symbol, SymbolSet};

use super::recipe::Recipe;
use crate::params::{Params, Update};
use crate::unit::Origin;

/// The step of [`Update::Average`].
const RATE: f32 = 0.1;
/// At promotion, weights above this share of the largest become equal, and the rest zero.
const KEPT_ABOVE: f32 = 0.9;

/// The weight from one feature of one slot. Weights that aren't listed are zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    pub at: isize,
    pub feature: usize,
    pub value: f32,
}

/// Stores weights as runs of `(position, value, features)`, since most in a slot are equal.
pub(crate) mod runs {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Weight;

    pub fn serialize<S: Serializer>(weights: &[Weight], serializer: S) -> Result<S::Ok, S::Error> {
        let runs = weights.chunk_by(|a, b| (a.at, a.value) == (b.at, b.value));
        let features = |run: &[Weight]| Vec::from_iter(run.iter().map(|weight| weight.feature));
        serializer.collect_seq(runs.map(|run| (run[0].at, run[0].value, features(run))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(text: D) -> Result<Vec<Weight>, D::Error> {
        let runs = Vec::<(isize, f32, Vec<usize>)>::deserialize(text)?;
        let weights = runs.into_iter().flat_map(|(at, value, features)| {
            (features.into_iter()).map(move |feature| Weight { at, feature, value })
        });
        Ok(weights.collect())
    }
}

/// The buffer as a plastic unit sees it.
pub(crate) struct Input<'a> {
    pub codes: &'a Codes,
    pub symbols: &'a [Symbol],
    pub anchor: usize,
    /// The positions in view.
    pub span: Range<isize>,
}

impl Input<'_> {
    fn features(&self, at: isize) -> &[usize] {
        let symbol = self.symbols.get(self.anchor.wrapping_add_signed(at));
        symbol.map_or(&[], |&symbol| self.codes.bits(symbol))
    }

    fn has(&self, weight: &Weight) -> bool {
        self.features(weight.at)
            .binary_search(&weight.feature)
            .is_ok()
    }

    /// The input as a weight vector that sums to 1.
    pub fn weights(&self) -> Vec<Weight> {
        let lit = |at| self.features(at).iter().map(move |&feature| (at, feature));
        let lit = self.span.clone().flat_map(lit);
        let value = 1.0 / lit.clone().count() as f32;
        Vec::from_iter(lit.map(|(at, feature)| Weight { at, feature, value }))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plastic {
    /// What it will write, and the derivation that recruited it.
    pub recipe: Arc<Recipe>,
    pub weights: Vec<Weight>,
    /// The paper's integrator: how many examples it has won.
    pub count: u32,
    pub last_won: u64,
    pub origin: Origin,
}

impl Plastic {
    /// The dot product of the weights and the input.
    pub fn activation(&self, input: &Input) -> f32 {
        if self.weights.is_empty() {
            return 1.0;
        }
        let lit = self.weights.iter().filter(|weight| input.has(weight));
        lit.map(|weight| weight.value).sum()
    }

    /// Moves the weights toward `input`, and counts the example.
    pub fn learn(&mut self, input: &Input, params: &Params) {
        self.count += 1;
        match params.update() {
            Update::Intersect => self.weights.retain(|weight| input.has(weight)),
            Update::Average => self.average(input),
        }
        // In a mixed pool, an example may reach further right than this unit does.
        let end = self.recipe.span.end;
        (self.weights).retain(|weight| weight.at < end && weight.value.is_normal());
        if params.normalise {
            let sum: f32 = self.weights.iter().map(|weight| weight.value).sum();
            (self.weights.iter_mut()).for_each(|weight| weight.value /= sum);
        }
    }

    fn average(&mut self, input: &Input) {
        (self.weights.iter_mut()).for_each(|weight| weight.value *= 1.0 - RATE);
        let step = input.weights().into_iter().map(|lit| Weight {
            value: RATE * lit.value,
            ..lit
        });
        self.weights.extend(step);
        let source = |weight: &Weight| (weight.at, weight.feature);
        self.weights.sort_by_key(source);
        self.weights.dedup_by(|later, kept| {
            let same = source(later) == source(kept);
            if same {
                kept.value += later.value;
            }
            same
        });
    }

    /// The symbols that have all of a slot's strong features, for each slot that the unit needs.
    ///
    /// The slots end where the recipe's do, and include at least the last `reach` of them.
    pub fn slots(&self, codes: &Codes, reach: usize) -> Vec<SymbolSet> {
        let largest = (self.weights.iter()).fold(0.0, |most, weight| weight.value.max(most));
        let strong = (self.weights.iter()).filter(|weight| weight.value > KEPT_ABOVE * largest);
        let end = self.recipe.span.end;
        let start = (strong.clone()).fold(end - reach.max(1) as isize, |start, w| start.min(w.at));
        let slot = |at| {
            let here = strong.clone().filter(|weight| weight.at == at);
            codes.having(&Vec::from_iter(here.map(|weight| weight.feature)))
        };
        (start..end).map(slot).collect()
    }
}
