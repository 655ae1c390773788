//! The `ilpi` commands.

mod evaluate;
mod explain;
mod practice;
mod predict;
mod refine;
mod rules;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use ilpi::{Chunks, Model, Table};
use ndarray::Array2;
use textfile::{FileError, InputError};

use super::{Outcome, files};

#[derive(Subcommand)]
pub enum Command {
    Predict(predict::Predict),
    Practice(practice::Practice),
    Refine(refine::Refine),
    Evaluate(evaluate::Evaluate),
    Explain(explain::Explain),
    Rules(rules::Rules),
}

impl Command {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Predict(command) => command.run(),
            Self::Practice(command) => command.run(),
            Self::Refine(command) => command.run(),
            Self::Evaluate(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Rules(command) => command.run(),
        }
    }
}

/// The two files of every command that runs a model on rows.
#[derive(Args)]
struct ModelAndTable {
    /// A model file, or a theory
    model: PathBuf,
    /// A table with a header, or `-` for standard input
    table: PathBuf,
}

impl ModelAndTable {
    fn load(&self) -> Result<Model, FileError> {
        let model = files::parse(&self.model, Model::load)?;
        warn(&self.model, model.theory().warning());
        Ok(model)
    }

    fn in_table(&self, fault: InputError) -> FileError {
        fault.in_file(files::name(&self.table))
    }

    /// Gives `visit` the table a few thousand rows at a time, with the truth of the features in
    /// each row. The next rows are read meanwhile.
    fn for_each_chunk(
        &self,
        model: &Model,
        mut visit: impl FnMut(&Table, Array2<bool>) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        let features = model.features();
        let chunks = Chunks::new(files::open(&self.table)?, features);
        let mut chunks = chunks.map_err(|fault| self.in_table(fault))?;
        let mut next = chunks.next();
        while let Some(chunk) = next {
            let chunk = chunk.map_err(|fault| self.in_table(fault))?;
            let work = || {
                let rows = chunk
                    .truths(features)
                    .map_err(|fault| self.in_table(fault))?;
                visit(&chunk, rows)
            };
            let visited;
            (visited, next) = rayon::join(work, || chunks.next());
            visited?;
        }
        warn(&self.table, chunks.warnings(model.theory().features()));
        Ok(())
    }
}

fn warn(file: &Path, warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        files::tell(format_args!(
            "warning: {}: {warning}",
            files::name(file).display()
        ));
    }
}
