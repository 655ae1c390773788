//! Tables, versioned RON and errors that name their line.

mod error;

pub use error::{InputError, did_you_mean};
