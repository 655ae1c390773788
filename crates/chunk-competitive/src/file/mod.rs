//! The model file: every unit's weights, with symbols by name, so that people can read and edit it.

mod load;
mod names;

use rewrite::RuleSet;
use serde::{Deserialize, Serialize};
use textfile::{InputError, versioned};

use crate::condition::Condition;
use crate::learn::{Plastic, Recipe, Weight};
use crate::life::History;
use crate::model::Model;
use crate::params::Params;
use crate::unit::{Move, Origin, Unit};
use names::{NamedChange, NamedSet};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    rules: RuleSet,
    params: Params,
    presentations: u64,
    units: Vec<SavedUnit>,
    plastic: Vec<SavedPlastic>,
    withheld: Vec<SavedWithheld>,
    history: History,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedUnit {
    slots: Vec<NamedSet>,
    /// How many of the slots lie right of the anchor.
    ahead: usize,
    change: NamedChange,
    vetoes: Vec<Vec<(isize, NamedSet)>>,
    bias: f32,
    trace: Vec<Move>,
    origin: Origin,
    promoted_at: u64,
    last_fired: u64,
    uses: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedRecipe {
    trace: Vec<Move>,
    span: (isize, isize),
    change: NamedChange,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlastic {
    recipe: SavedRecipe,
    #[serde(with = "crate::learn::runs")]
    weights: Vec<Weight>,
    count: u32,
    last_won: u64,
    origin: Origin,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedWithheld {
    recipe: SavedRecipe,
    origin: Origin,
    at: u64,
    reason: String,
}

impl Model {
    /// What a model file of this learner gives as its `kind`.
    pub const KIND: &str = "competitive";

    /// The text of a self-contained model file, from which training can go on.
    pub fn to_ron(&self) -> String {
        let withheld = self
            .withheld_chunks()
            .into_iter()
            .map(|chunk| SavedWithheld {
                recipe: self.saved_recipe(&chunk.recipe),
                origin: chunk.origin.clone(),
                at: chunk.at,
                reason: chunk.reason.clone(),
            });
        let plastic = self.pools.units().into_iter();
        let saved = Saved {
            rules: self.setup.rules.clone(),
            params: self.setup.params.clone(),
            presentations: self.now,
            units: Vec::from_iter(self.active.units.iter().map(|unit| self.saved_unit(unit))),
            plastic: plastic.map(|unit| self.saved_plastic(unit)).collect(),
            withheld: withheld.collect(),
            history: self.history.clone(),
        };
        versioned::to_ron(Self::KIND, FORMAT, &saved)
    }

    /// Reads a model file. One that is edited but well formed loads, and is for
    /// [`verify`](rewrite::Chunker::verify) to judge.
    pub fn from_ron(text: &str) -> Result<Self, InputError> {
        let saved: Saved = versioned::from_ron(Self::KIND, FORMAT, text)?;
        let damaged = |cause| InputError::whole(format!("the model file is damaged: {cause}"));
        saved.model().map_err(damaged)
    }

    fn saved_unit(&self, unit: &Unit) -> SavedUnit {
        let alphabet = self.setup.rules.alphabet();
        let tests = |condition: &Condition| {
            Vec::from_iter((condition.tests()).map(|(at, set)| (at, NamedSet::new(set, alphabet))))
        };
        SavedUnit {
            slots: Vec::from_iter(tests(&unit.weights).into_iter().map(|(_, set)| set)),
            ahead: unit.ahead(),
            change: NamedChange::new(&unit.change, alphabet),
            vetoes: unit.vetoes.iter().map(tests).collect(),
            bias: unit.bias,
            trace: unit.trace.clone(),
            origin: unit.origin.clone(),
            promoted_at: unit.promoted_at,
            last_fired: unit.last_fired,
            uses: unit.uses,
        }
    }

    fn saved_plastic(&self, unit: &Plastic) -> SavedPlastic {
        SavedPlastic {
            recipe: self.saved_recipe(&unit.recipe),
            weights: unit.weights.clone(),
            count: unit.count,
            last_won: unit.last_won,
            origin: unit.origin.clone(),
        }
    }

    fn saved_recipe(&self, recipe: &Recipe) -> SavedRecipe {
        SavedRecipe {
            trace: recipe.trace.clone(),
            span: (recipe.span.start, recipe.span.end),
            change: NamedChange::new(&recipe.change, self.setup.rules.alphabet()),
        }
    }
}
