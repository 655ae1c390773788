//! Corrects and completes a theory from labelled rows, by contrastive Hebbian learning.
//!
//! ```
//! use ilpi::refine::{Params, Problem};
//! use ilpi::{Table, Theory};
//!
//! // The cases show that colour has nothing to do with it.
//! let theory = Theory::parse("cup :- light, handle, red.")?;
//! let cases = "1,1,1,yes\n1,1,0,yes\n1,0,1,no\n0,1,1,no\n".repeat(5);
//! let table = Table::read(format!("light,handle,red,cup\n{cases}").as_bytes())?;
//!
//! let problem = Problem::new(theory, table)?;
//! let refined = problem.refine(&Params::default(), &mut netcore::random::stream(1, 0, "cups"))?;
//! assert_eq!(refined.rules().to_string(), "cup :- light, handle.\n");
//! assert_eq!(refined.changes()[0].dropped, ["red"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod columns;
mod draft;
mod evaluation;
mod explain;
mod extract;
mod graded;
mod inputs;
mod learn;
mod network;
mod params;
mod problem;
mod refined;
mod revision;

pub use changes::Change;
pub use evaluation::{Confusion, Evaluation, Method, Split};
pub use graded::Graded;
pub use params::{Params, Style};
pub use problem::{MAX_LEARNED_CELLS, MAX_WEIGHTS, Problem};
pub use refined::{Network, Refined};

use textfile::InputError;

use crate::{Feature, Table, Theory};

/// The features of `theory`, and then those that the other columns of `table` offer.
pub(crate) fn features(theory: &Theory, table: &Table) -> Result<Vec<Feature>, InputError> {
    table.check(theory.features())?;
    let kinds = columns::kinds(theory, table, &mut Vec::new())?;
    let inputs = inputs::Inputs::new(Some(theory), table, &kinds)?;
    Ok(inputs.features.into_iter().collect())
}
