//! Touretzky and Elvgren's competitive chunker: each rewrite rule has a unit of its own, and units
//! that often fire one after the other recruit a new one, which does the work of both at once.
//!
//! A [`Model`] learns, rewrites, lists its chunks and verifies itself through
//! [`rewrite::Chunker`]. By default a chunk is promoted only with a proof that it changes no
//! answer. [`Params::as_printed`] gives the paper's chunker instead.
//!
//! ```
//! use chunk_competitive::{Model, Params};
//! use rewrite::{Chunker, RuleSet, Verification};
//!
//! let rules = RuleSet::parse("mode stream \n R1: D -> B / _ E \n R2: A -> C / _ B")?;
//! let word = rules.alphabet().parse("ADE");
//! let mut model = Model::new(rules, Params::default(), 1)?;
//! assert_eq!(model.rewriter().rewrite(&mut word.clone(), None)?, 2);
//!
//! for _ in 0..10 {
//!     model.learn(&word)?;
//! }
//! assert_eq!(model.rewriter().rewrite(&mut word.clone(), None)?, 1);
//! assert_eq!(model.chunks()[0].rule, "AD -> CB / _ E");
//! assert!(matches!(model.verify(), Verification::Proved { .. }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod active;
mod condition;
mod file;
mod learn;
mod life;
mod listing;
mod model;
mod params;
mod perform;
mod proof;
mod sketch;
mod unit;
mod verify;

pub use learn::{MAX_STEPS, MAX_WIDTH};
pub use life::{Ending, Life, REMEMBERED_LIVES, Tally};
pub use model::{Error, Model};
pub use params::{MAX_UNITS, Params, Pooling, Update};
