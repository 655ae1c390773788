//! What one trial of each kind of experiment does.

use serde::{Deserialize, Serialize};
use study::{Inputs, Prepared, SetupError};

/// The procedures that an experiment's conditions can name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Procedure {}

impl study::Procedure for Procedure {
    fn prepare(&self, _inputs: &Inputs) -> Result<Prepared, SetupError> {
        match *self {}
    }
}
