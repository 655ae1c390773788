//! Tests of the crate through its public interface.

mod common;
mod exactness;
mod explanation;
mod generator;
mod labels;
mod model_files;
mod notation;
mod practice;
mod refinement;
mod tables;
