//! Experiments in RON: sweeps, resumable trials, summaries and claims.
//!
//! A [`Procedure`] says how one trial runs. A RON file gives it conditions, a trial count and
//! claims; [`Study::load`] checks that file, and a [`Folder`] runs it and keeps the rows.
//!
//! ```
//! use study::{Folder, Inputs, Metric, Prepared, Procedure, SetupError, Source, Study};
//!
//! #[derive(Clone, serde::Serialize, serde::Deserialize)]
//! struct Doubling {
//!     offset: f64,
//! }
//!
//! impl Procedure for Doubling {
//!     fn prepare(&self, _: &Inputs) -> Result<Prepared, SetupError> {
//!         let offset = self.offset;
//!         let metrics = vec![Metric::amount("double", "Twice the trial's number")];
//!         Ok(Prepared::new(None, metrics, move |trial| {
//!             trial.record("double", offset + 2.0 * trial.index() as f64);
//!             Ok(())
//!         }))
//!     }
//! }
//!
//! let text = r#"(name: "doubling", trials: 3, conditions: [(name: "plain", procedure: (offset: 1))])"#;
//! let study: Study<Doubling> = Study::load(Source::new("doubling.ron", text), &[])?;
//! let place = tempfile::tempdir()?;
//! let results = Folder::open(place.path(), &study, None)?.finish(&|| ())?;
//! assert_eq!(results.summary[0].estimate.mean, 3.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claims;
pub mod config;
mod folder;
mod grid;
mod inputs;
mod journal;
mod locate;
mod overrides;
mod procedure;
mod results;
mod rows;
mod runner;
mod stats;
mod study;
mod validate;

pub use claims::{CheckOutcome, ClaimOutcome, Reading};
pub use folder::{Folder, OUTPUTS, discard};
pub use grid::{MAX_POINTS, MAX_TRIALS, Shard};
pub use inputs::{BUILT_IN_PREFIX, BuiltIns, Inputs};
pub use overrides::Override;
pub use procedure::{Metric, Prepared, Procedure, SetupError, Trial, TrialError};
pub use results::{Results, SummaryRow};
pub use stats::{Estimate, wilson};
pub use study::{Source, Study};
