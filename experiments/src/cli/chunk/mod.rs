//! The `chunk` commands.

mod list;
mod train;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use rewrite::Verification;

use super::words::Words;
use super::{Outcome, files};
use crate::chunker::Model;

#[derive(Subcommand)]
pub enum Command {
    Train(train::Train),
    Apply(Apply),
    List(list::List),
    Verify(Verify),
}

impl Command {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Train(command) => command.run(),
            Self::Apply(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Verify(command) => command.run(),
        }
    }
}

/// Rewrite words with a trained network, with one line of output for each
#[derive(Args)]
#[command(after_help = "Example:\n  echo ABD | chunklab chunk apply table2.ron --trace")]
pub struct Apply {
    /// A model file from `chunk train`
    model: PathBuf,
    #[command(flatten)]
    words: Words,
}

impl Apply {
    fn run(self) -> anyhow::Result<Outcome> {
        let model = files::parse(&self.model, Model::from_ron)?;
        let chunker = model.chunker();
        self.words
            .rewrite(chunker.rules(), &mut *chunker.rewriter(), || {
                chunker.chunks()
            })?;
        Ok(Outcome::Done)
    }
}

/// Prove that a model agrees with its rules, or find the shortest word on which it doesn't
#[derive(Args)]
#[command(after_help = "Example:\n  chunklab chunk verify table2.ron")]
pub struct Verify {
    /// A model file from `chunk train`
    model: PathBuf,
}

impl Verify {
    fn run(self) -> anyhow::Result<Outcome> {
        let model = files::parse(&self.model, Model::from_ron)?;
        let (verdict, outcome) = match model.chunker().verify() {
            Verification::Proved { covered } => (
                format!("Proved: the model agrees with its rules on every word.\n{covered}\n"),
                Outcome::Done,
            ),
            Verification::Tested { covered } => (
                format!("Not proved, but no counterexample was found.\n{covered}\n"),
                Outcome::Done,
            ),
            Verification::Refuted(example) => (
                format!(
                    "The model differs from its rules.\nCounterexample: {}\nThe rules give: {}\nThe model gives: {}\n",
                    example.word, example.expected, example.found
                ),
                Outcome::CheckFailed,
            ),
        };
        files::print(verdict)?;
        Ok(outcome)
    }
}
