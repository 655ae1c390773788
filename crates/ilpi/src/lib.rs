//! Katz's ILπ: Horn rules as a relaxation network that speeds up with practice.

mod bits;
pub mod generate;
mod table;
mod theory;

pub use table::{Chunks, Classes, MAX_CELLS, MAX_CLASSES, Table};
pub use theory::{
    Clause, Comparison, Feature, Head, Literal, MAX_CLAUSES, MAX_CONDITIONS, MAX_DEPTH,
    MAX_NESTING, MAX_WIDTH, Test, Theory,
};
