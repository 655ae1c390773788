//! Refinement on random draws of training rows, from a user's table or from generated worlds.

use ilpi::generate::{Damage, Noise, Shape, World};
use ilpi::refine::{Method, Params, Problem, Split};
use ilpi::{Table, Theory};
use netcore::{ParamError, check_range};
use serde::{Deserialize, Serialize};
use study::{Inputs, Metric, Prepared, SetupError, Trial, TrialError};

/// The rows that a generated world is tested on.
const TEST_ROWS: usize = 500;
const MAX_GENERATED_ROWS: usize = 100_000;

/// Each trial draws training rows, learns from them and counts the errors on other rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refinement {
    cases: Cases,
    /// The numbers of training rows.
    rows: Vec<usize>,
    #[serde(default)]
    params: Params,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Cases {
    /// The rows that are not drawn for training are the test.
    Files { theory: String, table: String },
    /// A new world in each trial. Its test rows have no wrong labels.
    Generated {
        #[serde(default)]
        shape: Shape,
        /// Whether the world is one of tendencies, or of logic.
        #[serde(default)]
        graded: bool,
        /// Each is done to the theory if it has a place for it.
        #[serde(default)]
        damage: Vec<Damage>,
        #[serde(default)]
        noise: Noise,
    },
}

impl Refinement {
    pub fn prepare(&self, inputs: &Inputs) -> Result<Prepared, SetupError> {
        self.params.check()?;
        let metric = |method: Method| {
            let label = format!("Error rate, {}", method.name().replace('_', " "));
            Metric::amount(method.name(), label).along("Training rows")
        };
        let (metrics, this) = (Method::ALL.map(metric).to_vec(), self.clone());
        match self.cases.clone() {
            Cases::Files { theory, table } => {
                let theory = inputs.parse(&theory, Theory::parse)?;
                let read = |text: &str| Problem::new(theory, Table::read(text.as_bytes())?);
                let problem = inputs.parse(&table, read)?;
                self.check_rows(problem.rows() - 1)?;
                Ok(Prepared::new(None, metrics, move |trial| {
                    let drawn = |trial: &Trial, rows| {
                        Split::drawn(problem.rows(), rows, &mut trial.stream("rows"))
                    };
                    this.record(&problem, drawn, trial)
                }))
            }
            Cases::Generated {
                shape,
                graded,
                damage,
                noise,
            } => {
                shape.check()?;
                noise.check()?;
                let most = self.check_rows(MAX_GENERATED_ROWS)?;
                Ok(Prepared::new(None, metrics, move |trial| {
                    let random = &mut trial.stream("world");
                    let world = if graded {
                        World::graded(&shape, random)
                    } else {
                        World::logical(&shape, random)
                    };
                    let problem = world.problem(&damage, noise, [TEST_ROWS, most], random)?;
                    let first = |_: &Trial, rows| Split {
                        held_out: (0..TEST_ROWS).collect(),
                        training: (TEST_ROWS..TEST_ROWS + rows).collect(),
                    };
                    this.record(&problem, first, trial)
                }))
            }
        }
    }

    /// Refuses a number of rows over the `limit`, and returns the greatest.
    fn check_rows(&self, limit: usize) -> Result<usize, ParamError> {
        let check = |&rows| check_range("rows", rows, 1..=limit);
        self.rows.iter().try_for_each(check)?;
        let last = self
            .rows
            .last()
            .filter(|_| self.rows.is_sorted_by(|a, b| a < b));
        last.copied().ok_or_else(|| ParamError {
            field: "rows",
            cause: "must list one or more counts, in rising order".into(),
        })
    }

    fn record(
        &self,
        problem: &Problem,
        split: impl Fn(&Trial, usize) -> Split,
        trial: &mut Trial,
    ) -> Result<(), TrialError> {
        for &rows in &self.rows {
            let evaluation =
                problem.evaluate(&split(trial, rows), &self.params, &trial.stream("learning"))?;
            for (method, confusion) in Method::ALL.into_iter().zip(evaluation) {
                trial.record_at(method.name(), rows as f64, confusion.error_rate());
            }
        }
        Ok(())
    }
}
