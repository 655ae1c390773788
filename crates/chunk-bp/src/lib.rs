//! Touretzky and Elvgren's backpropagation chunker.
//!
//! A three-layer network reads a window of the string buffer and writes the change buffer. When
//! one of its firings enables another, it trains a second set of output connections, β, to make
//! both changes at once, and in time β replaces the first set, α.
//!
//! [`Params::as_printed`] gives the paper's model, which can learn wrong answers. By default a
//! network performs only once its weights have been proved right on every window.
//!
//! ```
//! use chunk_bp::{Model, Params};
//! use rewrite::{Chunker, RuleSet, Verification};
//!
//! let rules = RuleSet::parse("mode stream \n R1: D -> B / _ E \n R2: A -> C / _ B")?;
//! let mut word = rules.alphabet().parse("ADE");
//! let mut model = Model::new(rules.clone(), Params::default(), 1)?;
//! for _ in 0..10 {
//!     model.learn(&word)?;
//! }
//! model.finish();
//!
//! let firings = model.rewriter().rewrite(&mut word, None)?;
//! assert_eq!((rules.alphabet().spell(&word).as_str(), firings), ("CBE", 1));
//! assert_eq!(model.chunks()[0].rule, "AD -> CB / _ E");
//! assert!(matches!(model.verify(), Verification::Proved { .. }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adam;
mod analysis;
mod bounds;
mod drill;
mod error;
mod file;
mod layer;
mod ledger;
mod lesson;
pub mod limits;
mod listing;
mod memo;
mod model;
mod network;
mod outputs;
mod params;
mod performer;
mod practice;
mod proof;
mod recruit;
mod replay;
mod review;
mod teacher;
mod window;

pub use analysis::{Profile, Role};
pub use error::Error;
pub use model::Model;
pub use params::Params;
