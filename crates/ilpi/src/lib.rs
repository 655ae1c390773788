//! Katz's ILπ: Horn rules as a relaxation network that speeds up with practice.
//!
//! A [`Theory`] is [`Compiled`] to a network that relaxes to the theory's logical answer.
//! [Practice](Compiled::practice) on rows without labels makes it answer sooner, and never
//! differently. A [`Model`] is a network with its file format.
//!
//! ```
//! use ilpi::{Compiled, Params, Table, Theory};
//!
//! let theory = Theory::parse(
//!     "cup :- liftable, not(leaky).
//!      liftable :- grams < 400, graspable.
//!      graspable :- handle.
//!      graspable :- size={small,tiny}.",
//! )?;
//! let table = Table::read("grams,handle,size,leaky\n250,yes,large,no\n".as_bytes())?;
//! let rows = table.truths(theory.features())?;
//! let network = Compiled::new(theory, &Params::default())?;
//! let before = network.predict(rows.view()).remove(0);
//! assert_eq!(before.holds, Some(vec![0]));
//!
//! let mut practice = network.practice();
//! practice.present(rows.row(0));
//! let network = practice.network();
//! let after = network.predict(rows.view()).remove(0);
//! assert_eq!(after.holds, before.holds);
//! assert!(after.relaxation.cycles * 4 < before.relaxation.cycles);
//! assert_eq!(network.bypasses()[0].to_string(), "cup :- not(leaky), grams < 400, handle.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod compiled;
mod diagram;
pub mod generate;
pub mod labels;
mod model;
mod params;
mod prediction;
pub mod refine;
mod table;
mod theory;

pub use compiled::{
    Bypass, Compiled, Explanation, MAX_UNITS_AS_PRINTED, Practice, Presentation, Reason, Step,
};
pub use diagram::{Diagram, Link, Unit, UnitKind};
pub use model::Model;
pub use params::Params;
pub use prediction::Prediction;
pub use table::{Chunks, Classes, MAX_CELLS, MAX_CLASSES, Table};
pub use theory::{
    Clause, Comparison, Feature, Head, Literal, MAX_CLAUSES, MAX_CONDITIONS, MAX_DEPTH,
    MAX_NESTING, MAX_WIDTH, Test, Theory,
};
