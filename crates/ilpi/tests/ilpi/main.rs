//! Tests of the crate through its public interface.

mod generator;
mod notation;
mod tables;
