//! The `chunklab` command: the models' commands, and the experiments of both papers.

mod built_in;
mod chunker;
mod cli;
mod procedures;
mod views;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run()
}
