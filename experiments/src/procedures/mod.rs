//! What one trial of each kind of experiment does.

pub mod chunking;
mod labels;
pub mod practice;
pub mod refinement;

use serde::{Deserialize, Serialize};
use study::{Inputs, Prepared, SetupError};

/// The procedures that an experiment's conditions can name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Procedure {
    Practice(practice::Practice),
    Refinement(Box<refinement::Refinement>),
    Chunking(chunking::Chunking),
    Labels(labels::Labels),
}

impl study::Procedure for Procedure {
    fn prepare(&self, inputs: &Inputs) -> Result<Prepared, SetupError> {
        match self {
            Self::Practice(procedure) => procedure.prepare(inputs),
            Self::Refinement(procedure) => procedure.prepare(inputs),
            Self::Chunking(procedure) => procedure.prepare(inputs),
            Self::Labels(procedure) => procedure.prepare(inputs),
        }
    }
}
