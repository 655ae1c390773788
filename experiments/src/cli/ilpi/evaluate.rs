//! `ilpi evaluate`.

use clap::Args;
use ilpi::refine::{Params, Problem};
use indicatif::ProgressBar;
use textfile::InputError;

use super::refine::Learning;
use crate::cli::{Html, Outcome, files};
use crate::views::evaluation;
use crate::views::scores::{CurvePoint, Scores};

/// A learning curve has this many points at most, each with twice the rows of the last.
const CURVE_POINTS: usize = 6;
const SMALLEST_CURVE_POINT: usize = 5;

/// Cross-validate refinement, beside the theory alone and beside learning with no theory
#[derive(Args)]
#[command(
    after_help = "Example:\n  chunklab ilpi evaluate examples/hike.pl examples/hikes.csv --curve"
)]
pub struct Evaluate {
    #[command(flatten)]
    learning: Learning,
    /// The number of folds, or `loo` to leave one row out at a time
    #[arg(long, value_name = "N|loo", default_value = "10", value_parser = parse_folds)]
    folds: usize,
    /// Add a learning curve, at these numbers of training rows or at doubling ones
    #[arg(long, value_name = "ROWS", num_args = 0.., value_delimiter = ',')]
    curve: Option<Vec<usize>>,
    /// The random draws of training rows for each point of the curve
    #[arg(long, value_name = "N", default_value_t = 20, requires = "curve")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=10_000))]
    repeats: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: Html,
}

fn parse_folds(text: &str) -> Result<usize, &'static str> {
    match text.parse() {
        Ok(folds) if folds >= 2 => Ok(folds),
        _ if text.eq_ignore_ascii_case("loo") => Ok(usize::MAX),
        _ => Err("give a number from 2 up, or `loo`"),
    }
}

impl Evaluate {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let (problem, params) = self.learning.load()?;
        let scores = self.scores(&problem, &params);
        let scores = scores.map_err(|fault| self.learning.in_table(fault))?;
        let title = "Refinement, cross-validated".to_owned();
        self.html.save(|| Ok(evaluation::page(title, &scores)))?;
        match self.json {
            true => files::print(serde_json::to_string_pretty(&scores)? + "\n")?,
            false => files::print(scores)?,
        }
        Ok(Outcome::Done)
    }

    fn scores(&self, problem: &Problem, params: &Params) -> Result<Scores, InputError> {
        let (seed, folds) = (self.learning.seed.seed, self.folds.min(problem.rows()));
        let sizes = self.curve_sizes(problem.rows())?;
        let progress = ProgressBar::new((folds + sizes.len() * self.repeats as usize) as u64);
        let evaluation = problem.cross_validate(folds, params, seed, || progress.inc(1))?;
        let point = |size| {
            let draws = problem.draws(size, self.repeats.into(), params, seed, || progress.inc(1));
            draws.map(|draws| CurvePoint::new(size, &draws))
        };
        let curve = sizes.into_iter().map(point).collect::<Result<_, _>>()?;
        progress.finish_and_clear();
        Ok(Scores::new(
            problem.classes(),
            folds,
            seed,
            &evaluation,
            curve,
        ))
    }

    fn curve_sizes(&self, rows: usize) -> Result<Vec<usize>, InputError> {
        let mut sizes = match &self.curve {
            None => Vec::new(),
            Some(sizes) if !sizes.is_empty() => sizes.clone(),
            Some(_) => {
                let halves = (0..CURVE_POINTS).map(|halvings| (rows * 4 / 5) >> halvings);
                let smallest = SMALLEST_CURVE_POINT.min(rows * 4 / 5).max(1);
                halves.take_while(|&size| size >= smallest).collect()
            }
        };
        sizes.sort_unstable();
        sizes.dedup();
        match sizes.iter().find(|size| !(1..rows).contains(size)) {
            None => Ok(sizes),
            Some(size) => Err(InputError::whole(format!(
                "--curve asks for {size} training rows, but needs at least one and must leave one \
                 of the table's {rows} to test on"
            ))),
        }
    }
}
