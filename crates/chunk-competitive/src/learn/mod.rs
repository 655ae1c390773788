//! Learning: from a pair of firings to a plastic unit, and on to promotion and decay.

mod decay;
mod plastic;
mod pools;
mod promotion;
mod recipe;
mod teacher;
mod watch;

use std::sync::Arc;

use rewrite::{Alphabet, Symbol};
use rustc_hash::FxHashMap;

pub(crate) use plastic::{Plastic, Weight, runs};
pub(crate) use pools::{Index, Pools};
pub(crate) use promotion::Withheld;
pub(crate) use recipe::Recipe;
pub use recipe::{MAX_STEPS, MAX_WIDTH};
pub(crate) use watch::Watch;

use crate::life::{Ending, Record};
use crate::model::{Model, Setup};
use crate::unit::Origin;
use plastic::Input;

/// Without a bounded buffer, the paper's units see this many symbols left of a derivation.
const SURROUNDINGS: isize = 3;
/// A word longer than this is cut down to serve as an example.
const MAX_EXAMPLE: usize = 64;
/// The memo of compositions starts afresh at this size.
const MAX_RECIPES: usize = 1 << 16;

/// Compositions worked out so far, by the two serial numbers and the offset.
pub(crate) type Recipes = FxHashMap<(u64, u64, isize), Option<(Arc<Recipe>, isize)>>;

/// The buffer as a derivation found it.
#[derive(Clone, Copy)]
struct Example<'a> {
    symbols: &'a [Symbol],
    anchor: usize,
    word: &'a [Symbol],
}

impl Example<'_> {
    fn spelled(&self, alphabet: &Alphabet) -> String {
        let short = self.word.len() <= MAX_EXAMPLE;
        let symbols = if short { self.word } else { self.symbols }.iter().copied();
        alphabet.spell(&Vec::from_iter(symbols.filter(|symbol| !symbol.is_edge())))
    }
}

impl Setup {
    /// The first position that a plastic unit for `recipe` sees.
    fn view_start(&self, recipe: &Recipe) -> isize {
        let span = &recipe.span;
        match self.rules.buffer() {
            _ if self.gated() => span.start,
            Some(buffer) if buffer <= MAX_WIDTH => span.start.min(-(buffer as isize)),
            _ => span.start - SURROUNDINGS,
        }
    }
}

impl Model {
    /// Now and then renews a chunk's example, since the word that recruited it may be one of its
    /// exceptions, or have gone to a longer chunk.
    fn renew_example(&mut self, unit: usize, example: Example) {
        let unit = &mut self.active.units[unit];
        if unit.is_chunk() && unit.uses.is_power_of_two() {
            unit.origin.example = example.spelled(self.setup.rules.alphabet());
        }
    }

    /// Learns from `parents` firing one after the other, the second at `offset` from the first.
    fn learn_pair(&mut self, parents: [usize; 2], offset: isize, mut example: Example) {
        let Setup { rules, params, .. } = &self.setup;
        let [first, second] = parents.map(|parent| &self.active.units[parent]);
        if !params.chunks_of_chunks && (first.is_chunk() || second.is_chunk()) {
            return;
        }
        if self.recipes.len() >= MAX_RECIPES {
            self.recipes.clear();
        }
        let gated = self.setup.gated();
        let key = (first.origin.serial, second.origin.serial, offset);
        let composed = self.recipes.entry(key).or_insert_with(|| {
            let (recipe, anchor) = Recipe::compose(rules, [first, second], offset, gated)?;
            Some((Arc::new(recipe), anchor))
        });
        let Some((recipe, anchor)) = composed.clone() else {
            return;
        };
        example.anchor = example.anchor.wrapping_add_signed(anchor);
        let Example {
            symbols, anchor, ..
        } = example;
        // In a cascade, a third rule may have prepared the ground for the second firing.
        let explained = (recipe.precondition.as_ref()).is_some_and(|c| c.holds(symbols, anchor));
        if gated && (!explained || self.active.knows(&recipe.trace, symbols, anchor)) {
            return;
        }
        if !self.withheld.contains_key(&recipe.trace) {
            self.present(recipe, &parents, example);
        }
    }

    /// One step of competitive learning.
    fn present(&mut self, recipe: Arc<Recipe>, parents: &[usize], example: Example) {
        let Setup {
            rules,
            params,
            codes,
        } = &self.setup;
        let input = Input {
            codes,
            symbols: example.symbols,
            anchor: example.anchor,
            span: self.setup.view_start(&recipe)..recipe.span.end,
        };
        let index = Index::of(&recipe, params);
        let place = if let Some(won) = self.pools.compete(&index, &input, params) {
            if let Some(runner_up) = won.killed {
                let record = Record::of_plastic(runner_up);
                self.history.end(record, self.now, Ending::Killed);
            }
            won.place
        } else {
            let parents = parents.iter().map(|&parent| &self.active.units[parent]);
            let origin = Origin {
                serial: self.history.tally.recruited,
                recruited_at: self.now,
                parents: Vec::from_iter(parents.map(|unit| (unit.origin.serial, unit.name(rules)))),
                example: example.spelled(rules.alphabet()),
            };
            self.history.tally.recruited += 1;
            let unit = Plastic {
                recipe,
                weights: input.weights(),
                count: 1,
                last_won: self.now,
                origin,
            };
            self.pools.recruit(index.clone(), unit)
        };
        let winner = self.pools.unit_mut(&index, place);
        winner.last_won = self.now;
        if winner.count >= params.count_needed(self.active.chunk_count()) {
            let ready = self.pools.remove(&index, place);
            self.promote(ready);
        }
    }
}
