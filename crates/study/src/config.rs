//! What an experiment's RON file holds.

use std::collections::BTreeMap;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

/// The seed of an experiment that names none.
pub const DEFAULT_SEED: u64 = 1;

/// One experiment or sweep, whose conditions run procedures of type `P`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experiment<P> {
    /// Names the experiment and its default folder.
    pub name: String,
    /// One line on what it shows.
    #[serde(default)]
    pub about: String,
    /// The version of chunklab that made the results. Stored with them; no need to write it.
    #[serde(default)]
    pub version: String,
    /// Keys every random stream.
    #[serde(default = "default_seed")]
    pub seed: u64,
    /// Trials for each condition at each point of the sweep.
    pub trials: u64,
    /// What is compared. Conditions share their random streams.
    pub conditions: Vec<Condition<P>>,
    /// The grid of parameter values. The last axis varies fastest.
    #[serde(default)]
    pub sweep: Vec<Axis>,
    /// What the results should show. A sweep's claims are not judged.
    #[serde(default)]
    pub claims: Vec<Claim>,
    /// What the report draws. Without any, it plots every metric that varies.
    #[serde(default)]
    pub figures: Vec<Figure>,
    /// For each input file, the copy to read instead. Stored with results; no need to write it.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

fn default_seed() -> u64 {
    DEFAULT_SEED
}

/// A procedure with its parameters, under a name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition<P> {
    /// How claims, figures and rows refer to it.
    pub name: String,
    /// What each of its trials does.
    pub procedure: P,
}

/// One swept parameter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Axis {
    /// The parameter's name, after as many enclosing names (`params.rate`) as make it unique.
    pub key: String,
    /// Its values, in RON.
    pub values: Vec<Box<RawValue>>,
}

/// A statement and the checks that decide it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// A short name, such as `katz.fig3`.
    pub id: String,
    /// The figure, table or section that makes the claim.
    pub source: String,
    /// The claim as a sentence.
    pub statement: String,
    /// What the paper reports, in a few words.
    pub paper: String,
    /// The claim is reproduced if all of these hold.
    pub checks: Vec<Check>,
    /// The verdict that a run should reach.
    pub expect: Verdict,
    /// What a reader should know. For a claim that differs, the reason.
    #[serde(default)]
    pub note: String,
}

/// Whether the results bear a claim out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// Every check holds.
    Reproduced,
    /// At least one check fails.
    Differs,
}

impl Verdict {
    /// The verdict as `claims.json` spells it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced",
            Self::Differs => "differs",
        }
    }
}

/// A quantity and the test that it must pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// A few words that say what the quantity is.
    pub label: String,
    /// What is measured.
    pub of: Quantity,
    /// What must be true of it.
    pub is: Test,
}

/// The values of one metric under one condition, one from each trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Series {
    /// The condition's name.
    pub condition: String,
    /// The metric's name.
    pub metric: String,
    /// Where on its curve, for a metric that is recorded more than once a trial.
    #[serde(default)]
    pub at: Option<f64>,
}

/// A number worked out over trials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quantity {
    /// The mean.
    Mean(Series),
    /// The least value in any trial.
    Least(Series),
    /// The greatest value in any trial.
    Greatest(Series),
    /// The mean of the first less the second, trial by trial.
    Difference(Series, Series),
    /// The mean of the first over the mean of the second, in the trials that have both.
    Ratio(Series, Series),
}

impl Quantity {
    /// The series that it reads.
    pub fn series(&self) -> Vec<&Series> {
        match self {
            Self::Mean(one) | Self::Least(one) | Self::Greatest(one) => vec![one],
            Self::Difference(first, second) | Self::Ratio(first, second) => vec![first, second],
        }
    }
}

/// What a quantity must satisfy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Test {
    /// Within the second number of the first.
    Near(f64, f64),
    /// This or more.
    AtLeast(f64),
    /// This or less.
    AtMost(f64),
    /// More than this.
    Above(f64),
    /// Less than this.
    Below(f64),
    /// Less than the quantity of the claim's check with this label.
    BelowCheck(String),
    /// Shown beside the other checks, without deciding the verdict.
    Reported,
}

/// Something that the report draws.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// Names the SVG files.
    pub name: String,
    /// The caption.
    pub title: String,
    /// The claim that it stands under, if any.
    #[serde(default)]
    pub claim: Option<String>,
    /// What it shows.
    pub shows: Drawing,
}

/// The kinds of figure.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Drawing {
    /// A metric along its curve, or over the sweep: as lines for one axis, heat maps for more.
    Plot {
        /// The metric's name.
        metric: String,
        /// The conditions to draw; all that have the metric, if empty.
        #[serde(default)]
        conditions: Vec<String>,
        /// In a sweep, where on the metric's curve; its end, if not given.
        #[serde(default)]
        at: Option<f64>,
        /// The paper's points, to draw beside ours.
        #[serde(default)]
        paper: Vec<(f64, f64)>,
    },
    /// Quantities in a grid.
    Table {
        /// The headings, that of the rows' labels first.
        columns: Vec<String>,
        /// Each row's label and its cells.
        rows: Vec<(String, Vec<Cell>)>,
    },
    /// The network of the named condition at work, in its first trial.
    Network(String),
}

/// One cell of a table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    /// What is measured.
    pub of: Quantity,
    /// The paper's figure, if it gives one.
    #[serde(default)]
    pub paper: Option<String>,
}

impl<P> Experiment<P> {
    /// Every quantity that a claim or a table reads.
    pub(crate) fn quantities(&self) -> impl Iterator<Item = &Quantity> {
        let checks = self
            .claims
            .iter()
            .flat_map(|claim| &claim.checks)
            .map(|check| &check.of);
        checks.chain(self.figures.iter().flat_map(Figure::quantities))
    }

    pub(crate) fn condition_index(&self, name: &str) -> Option<usize> {
        self.conditions
            .iter()
            .position(|condition| condition.name == name)
    }
}

impl Figure {
    pub(crate) fn quantities(&self) -> impl Iterator<Item = &Quantity> {
        let rows = match &self.shows {
            Drawing::Table { rows, .. } => rows.as_slice(),
            _ => &[],
        };
        rows.iter()
            .flat_map(|(_, cells)| cells)
            .map(|cell| &cell.of)
    }
}
