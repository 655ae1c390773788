//! Whatever can answer for a row, and its file.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use textfile::{InputError, versioned};

use crate::refine::{Network, Refined};
use crate::{Classes, Compiled, Feature, Params, Prediction, Theory};

const KIND: &str = "ilpi";
const FORMAT: u32 = 1;

/// A network that can be saved, loaded and asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Model {
    /// A theory's exact network, with whatever practice has added.
    Compiled(Box<Compiled>),
    /// A network that has learned from labelled rows.
    Refined(Box<Refined>),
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

    /// The theory that the network was built from or, after refinement, the rules that it holds.
    pub fn theory(&self) -> &Theory {
        match self {
            Self::Compiled(network) => network.theory(),
            Self::Refined(refined) => refined.rules(),
        }
    }

    /// What the network asks of a table, in the order of a row's values.
    pub fn features(&self) -> &[Feature] {
        self.network().features()
    }

    /// The names of its answers.
    pub fn classes(&self) -> Classes {
        match self {
            Self::Compiled(network) => Classes::new(network.theory()),
            Self::Refined(refined) => refined.classes().clone(),
        }
    }

    /// Relaxes on each of `rows`, which hold the truth of each of the [features](Self::features).
    pub fn predict(&self, rows: ArrayView2<bool>) -> Vec<Prediction> {
        self.network().predict(rows)
    }

    /// The network that answers.
    pub fn network(&self) -> Network<'_> {
        match self {
            Self::Compiled(network) => Network::Crisp(network),
            Self::Refined(refined) => refined.network(),
        }
    }

    /// The network, if practice is safe on it, or else the reason why it is not.
    pub fn for_practice(&self) -> Result<&Compiled, InputError> {
        match self.network() {
            Network::Crisp(network) => Ok(network),
            Network::Graded(_) => Err(InputError::whole(
                "practice could change this model's answers: refinement left it with graded \
                 weights, which have no safe margin; practise the theory that `chunklab ilpi \
                 rules` prints for it instead",
            )),
        }
    }

    /// This model with the `network` that practice has made of its own.
    pub fn practised(&self, network: Compiled) -> Self {
        match self {
            Self::Compiled(_) => network.into(),
            Self::Refined(refined) => refined.practised(network).into(),
        }
    }
}

impl From<Refined> for Model {
    fn from(refined: Refined) -> Self {
        Self::Refined(Box::new(refined))
    }
}

impl From<Compiled> for Model {
    fn from(network: Compiled) -> Self {
        Self::Compiled(Box::new(network))
    }
}
