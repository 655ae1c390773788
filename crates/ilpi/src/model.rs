//! Whatever can answer for a row, and its file.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use textfile::{InputError, versioned};

use crate::{Classes, Compiled, Feature, Params, Prediction, Theory};

const KIND: &str = "ilpi";
const FORMAT: u32 = 1;

/// A network that can be saved, loaded and asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Model {
    /// A theory's exact network, with whatever practice has added.
    Compiled(Box<Compiled>),
}

impl Model {
    /// Reads a model file, or reads a theory and compiles it with the default parameters.
    pub fn load(text: &str) -> Result<Self, InputError> {
        // No clause begins with a bracket, so such a text is a model file, however damaged.
        if text.trim_start().starts_with('(') || versioned::kind_of(text).is_some() {
            return versioned::from_ron(KIND, FORMAT, text);
        }
        let compiled = Compiled::new(Theory::parse(text)?, &Params::default());
        compiled
            .map(Self::from)
            .map_err(|error| InputError::whole(error.to_string()))
    }

    /// The text of a self-contained model file.
    pub fn to_ron(&self) -> String {
        versioned::to_ron(KIND, FORMAT, self)
    }

    /// The theory that the network was built from.
    pub fn theory(&self) -> &Theory {
        match self {
            Self::Compiled(network) => network.theory(),
        }
    }

    /// What the network asks of a table, in the order of a row's values.
    pub fn features(&self) -> &[Feature] {
        match self {
            Self::Compiled(network) => network.theory().features(),
        }
    }

    /// The names of its answers.
    pub fn classes(&self) -> Classes {
        match self {
            Self::Compiled(network) => Classes::new(network.theory()),
        }
    }

    /// Relaxes on each of `rows`, which hold the truth of each of the [features](Self::features).
    pub fn predict(&self, rows: ArrayView2<bool>) -> Vec<Prediction> {
        match self {
            Self::Compiled(network) => network.predict(rows),
        }
    }

    /// The network, if practice is safe on it, or else the reason why it is not.
    pub fn for_practice(&self) -> Result<&Compiled, InputError> {
        match self {
            Self::Compiled(network) => Ok(network),
        }
    }
}

impl From<Compiled> for Model {
    fn from(network: Compiled) -> Self {
        Self::Compiled(Box::new(network))
    }
}
