//! `ilpi refine`.

use std::path::PathBuf;

use clap::Args;
use ilpi::refine::{Method, Params, Problem, Split};
use ilpi::{Model, Table, Theory};
use textfile::{FileError, InputError, disk, parse_ron, versioned};

use super::rules::account;
use crate::cli::{Outcome, Seed, files};

/// What every command that learns from labels takes.
#[derive(Args)]
pub(super) struct Learning {
    /// The rules to start from
    theory: PathBuf,
    /// A table with a column of labels that the theory's goal names, or `-` for standard input
    pub table: PathBuf,
    /// Always end with whole rules, even where graded weights would be more accurate
    #[arg(long)]
    crisp: bool,
    /// A RON file of parameters, such as `(caution: 0.5)`
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    #[command(flatten)]
    pub seed: Seed,
}

impl Learning {
    /// Reads the files, and gives the warnings about them.
    pub fn load(&self) -> Result<(Problem, Params), FileError> {
        let read = |path: &PathBuf| files::parse(path, parse_params);
        let mut params = self.params.as_ref().map_or(Ok(Params::default()), read)?;
        if self.crisp {
            params.folds = 0;
        }
        let theory = files::parse(&self.theory, parse_theory)?;
        let table = Table::read(files::open(&self.table)?);
        let problem = table.and_then(|table| Problem::new(theory, table));
        let problem = problem.map_err(|fault| self.in_table(fault))?;
        super::warn(&self.table, problem.warnings().to_vec());
        Ok((problem, params))
    }

    pub fn in_table(&self, fault: InputError) -> FileError {
        fault.in_file(files::name(&self.table))
    }
}

fn parse_params(text: &str) -> Result<Params, InputError> {
    let params: Params = parse_ron(text)?;
    let checked = params.check().map(|()| params);
    checked.map_err(|error| InputError::whole(error.to_string()))
}

fn parse_theory(text: &str) -> Result<Theory, InputError> {
    if versioned::kind_of(text).is_some() {
        return Err(InputError::whole(
            "this is a model, but learning starts from a theory; `chunklab ilpi rules` prints a \
             model's",
        ));
    }
    Theory::parse(text)
}

/// Correct and complete a theory from labelled rows
#[derive(Args)]
#[command(
    after_help = "Example:\n  chunklab ilpi refine examples/hike.pl examples/hikes.csv -o hike.ron"
)]
pub struct Refine {
    #[command(flatten)]
    learning: Learning,
    /// Where to write the refined model
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
}

impl Refine {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let (problem, params) = self.learning.load()?;
        let in_table = |fault| self.learning.in_table(fault);
        let random = &mut self.learning.seed.stream("learning");
        let refined = problem.refine(&params, random).map_err(in_table)?;

        let rows = problem.rows();
        let all = Split::drawn(rows, 0, random);
        let before = problem.test(Method::TheoryAlone, &all, &params, random);
        let after = problem.confusion(refined.network(), &all.held_out);
        let (before, after) = (before.map_err(in_table)?, after.map_err(in_table)?);
        let account = account(&refined);
        disk::write(&self.out, Model::from(refined).to_ron())?;
        files::print(format_args!(
            "Errors on the {rows} training rows: {} before, {} after.\n{account}",
            before.errors(),
            after.errors()
        ))?;
        Ok(Outcome::Done)
    }
}
