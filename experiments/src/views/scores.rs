//! The result of `ilpi evaluate`, as data for JSON and as text.

use std::fmt;

use ilpi::Classes;
use ilpi::refine::{Confusion, Evaluation, Method};
use serde::Serialize;
use study::{Estimate, wilson};

/// One value for each of [`Method::ALL`].
#[derive(Serialize)]
pub struct ByMethod<T> {
    pub refined: T,
    pub theory_alone: T,
    pub no_theory: T,
}

impl<T> ByMethod<T> {
    fn new(value: impl FnMut(usize) -> T) -> Self {
        let [refined, theory_alone, no_theory] = std::array::from_fn(value);
        Self {
            refined,
            theory_alone,
            no_theory,
        }
    }

    /// Each value with its method's name in words.
    pub fn named(&self) -> impl Iterator<Item = (String, &T)> {
        let names = Method::ALL.map(|method| method.name().replace('_', " "));
        names
            .into_iter()
            .zip([&self.refined, &self.theory_alone, &self.no_theory])
    }
}

#[derive(Serialize)]
pub struct Scores {
    pub rows: usize,
    pub folds: usize,
    pub seed: u64,
    pub classes: Vec<String>,
    #[serde(flatten)]
    pub methods: ByMethod<Score>,
    pub curve: Vec<CurvePoint>,
}

#[derive(Serialize)]
pub struct Score {
    pub errors: usize,
    #[serde(flatten)]
    pub rate: Rate,
    /// Rows by label, then by answer. The last answer is "none".
    pub confusion: Vec<Vec<usize>>,
}

/// A share of errors, with its 95 % interval.
#[derive(Serialize)]
pub struct Rate {
    pub error_rate: f64,
    pub interval: (f64, f64),
}

/// The errors on all other rows, over random draws of so many training rows.
#[derive(Serialize)]
pub struct CurvePoint {
    pub training_rows: usize,
    pub repeats: usize,
    #[serde(flatten)]
    pub methods: ByMethod<Rate>,
}

impl Scores {
    pub fn new(
        classes: &Classes,
        folds: usize,
        seed: u64,
        evaluation: &Evaluation,
        curve: Vec<CurvePoint>,
    ) -> Self {
        Self {
            rows: evaluation[0].rows(),
            folds,
            seed,
            classes: classes.names().to_vec(),
            methods: ByMethod::new(|method| Score::new(&evaluation[method])),
            curve,
        }
    }

    /// The refined network's confusion table with its headings, and "none" only if it occurs.
    pub fn confusion(&self) -> Vec<Vec<String>> {
        let counts = &self.methods.refined.confusion;
        let has_none = counts.iter().any(|row| row.last() != Some(&0));
        let answers = self
            .classes
            .iter()
            .cloned()
            .chain(has_none.then(|| "none".into()));
        let header: Vec<String> = ["label \\ answer".into()]
            .into_iter()
            .chain(answers)
            .collect();
        let row = |(label, counts): (&String, &Vec<usize>)| {
            let counts = counts
                .iter()
                .take(header.len() - 1)
                .map(ToString::to_string);
            [label.clone()].into_iter().chain(counts).collect()
        };
        let rows = self.classes.iter().zip(counts).map(row);
        [header.clone()].into_iter().chain(rows).collect()
    }
}

impl Score {
    fn new(confusion: &Confusion) -> Self {
        let error_rate = confusion.error_rate();
        let interval = wilson(error_rate, confusion.rows() as f64);
        Self {
            errors: confusion.errors(),
            rate: Rate {
                error_rate,
                interval,
            },
            confusion: confusion
                .0
                .rows()
                .into_iter()
                .map(|row| row.to_vec())
                .collect(),
        }
    }
}

impl CurvePoint {
    pub fn new(training_rows: usize, draws: &[Evaluation]) -> Self {
        let rate = |method: usize| {
            let estimate = Estimate::of(draws.iter().map(|draw| draw[method].error_rate()));
            let Estimate { mean, interval, .. } = estimate.expect("there are draws");
            let (low, high) = interval.unwrap_or((mean, mean));
            Rate {
                error_rate: mean,
                interval: (low.max(0.0), high.min(1.0)),
            }
        };
        Self {
            training_rows,
            repeats: draws.len(),
            methods: ByMethod::new(rate),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rate, low, high] =
            [self.error_rate, self.interval.0, self.interval.1].map(|share| 100.0 * share);
        write!(f, "{rate:.1} % ({low:.1}-{high:.1})")
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.folds == self.rows {
            true => writeln!(f, "Leave-one-out on {} rows\n", self.rows)?,
            false => writeln!(f, "{} folds of {} rows\n", self.folds, self.rows)?,
        }
        let mut rows = vec![
            ["method", "errors", "rate (95 % interval)"]
                .map(String::from)
                .to_vec(),
        ];
        for (name, score) in self.methods.named() {
            rows.push(vec![name, score.errors.to_string(), score.rate.to_string()]);
        }
        write_aligned(f, &rows)?;
        writeln!(f, "\nConfusion table, refined")?;
        write_aligned(f, &self.confusion())?;

        let Some(first) = self.curve.first() else {
            return Ok(());
        };
        writeln!(
            f,
            "\nLearning curve: error on the other rows, over {} draws",
            first.repeats
        )?;
        let names = first.methods.named().map(|(name, _)| name);
        let mut rows = vec![["training rows".into()].into_iter().chain(names).collect()];
        for point in &self.curve {
            let rates = point.methods.named().map(|(_, rate)| rate.to_string());
            rows.push(
                [point.training_rows.to_string()]
                    .into_iter()
                    .chain(rates)
                    .collect(),
            );
        }
        write_aligned(f, &rows)
    }
}

/// Writes the first column to the left and the others to the right.
fn write_aligned(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
    for row in rows {
        write!(f, "{:1$}", row[0], widths[0])?;
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            write!(f, "  {cell:>width$}")?;
        }
        writeln!(f)?;
    }
    Ok(())
}
