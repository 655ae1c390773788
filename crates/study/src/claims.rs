//! Verdicts on claims.

use std::fmt;

use serde::{Serialize, Serializer};
use textfile::rounded;

use crate::config::{Claim, Test, Verdict};
use crate::{Procedure, Results, Study};

/// The measured value of a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reading {
    /// The value.
    pub value: f64,
    /// Its 95 % interval, if it has one.
    pub interval: Option<(f64, f64)>,
    /// How many trials it rests on.
    pub trials: u64,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&rounded(self.value))?;
        match self.interval {
            Some((low, high)) => write!(f, " [{}, {}]", rounded(low), rounded(high)),
            None => Ok(()),
        }
    }
}

/// How one check of a claim came out.
#[derive(Clone, Debug, Serialize)]
pub struct CheckOutcome {
    /// What the quantity is.
    pub label: String,
    /// Its value, unless no trial recorded it.
    pub reading: Option<Reading>,
    /// The test, in words; empty for a quantity that is only reported.
    pub test: String,
    /// Whether the test was passed.
    pub holds: bool,
}

impl CheckOutcome {
    /// The reading as text.
    pub fn measured(&self) -> String {
        self.reading
            .map_or_else(|| "not recorded".to_owned(), |reading| reading.to_string())
    }
}

/// How a claim came out: one object of `claims.json`.
#[derive(Clone, Debug, Serialize)]
pub struct ClaimOutcome {
    /// The claim's short name.
    pub id: String,
    /// The experiment that tests it.
    pub experiment: String,
    /// The figure, table or section that makes it.
    pub source: String,
    /// The claim as a sentence.
    pub statement: String,
    /// What the paper reports.
    pub paper: String,
    /// Every check's reading, as one line.
    pub measured: String,
    /// The trials run for each condition.
    pub trials: u64,
    /// The settings of the models that its checks read.
    pub setting: String,
    /// The verdict reached.
    #[serde(serialize_with = "as_word")]
    pub verdict: Verdict,
    /// The verdict that the experiment's file expects.
    #[serde(serialize_with = "as_word")]
    pub expected: Verdict,
    /// Why the verdict is "differs".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What else a reader should know.
    pub note: String,
    /// The checks.
    pub checks: Vec<CheckOutcome>,
}

fn as_word<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(verdict.word())
}

impl ClaimOutcome {
    /// Whether the verdict is the expected one. Data that is missing confirms no expectation.
    pub fn is_expected(&self) -> bool {
        let is_measured = |check: &CheckOutcome| check.holds || check.reading.is_some();
        self.verdict == self.expected && self.checks.iter().all(is_measured)
    }
}

pub(crate) fn judge<P: Procedure>(
    study: &Study<P>,
    claim: &Claim,
    results: &Results,
) -> ClaimOutcome {
    let value_of = |label: &str| {
        let check = claim.checks.iter().find(|check| check.label == label)?;
        Some(results.reading(&check.of)?.value)
    };
    let checks: Vec<_> = (claim.checks.iter())
        .map(|check| {
            let reading = results.reading(&check.of);
            // Every comparison with NaN fails, as a test of a missing value must.
            let value = reading.map_or(f64::NAN, |reading| reading.value);
            let (test, holds) = match check.is {
                Test::Near(target, within) => (
                    format!("{target} ± {within}"),
                    (value - target).abs() <= within,
                ),
                Test::AtLeast(bound) => (format!("≥ {bound}"), value >= bound),
                Test::AtMost(bound) => (format!("≤ {bound}"), value <= bound),
                Test::Above(bound) => (format!("> {bound}"), value > bound),
                Test::Below(bound) => (format!("< {bound}"), value < bound),
                Test::BelowCheck(ref other) => (
                    format!("< {other}"),
                    value_of(other).is_some_and(|bound| value < bound),
                ),
                Test::Reported => (String::new(), true),
            };
            CheckOutcome {
                label: check.label.clone(),
                reading,
                test,
                holds,
            }
        })
        .collect();

    let failures: String = (checks.iter().filter(|check| !check.holds))
        .map(|check| {
            format!(
                "{}: {}, not {}. ",
                check.label,
                check.measured(),
                check.test
            )
        })
        .collect();
    let verdict = if failures.is_empty() {
        Verdict::Reproduced
    } else {
        Verdict::Differs
    };
    let explanation = if claim.expect == Verdict::Differs {
        claim.note.as_str()
    } else {
        ""
    };
    let measured: Vec<_> = checks
        .iter()
        .map(|check| format!("{}: {}", check.label, check.measured()))
        .collect();
    ClaimOutcome {
        id: claim.id.clone(),
        experiment: study.experiment.name.clone(),
        source: claim.source.clone(),
        statement: claim.statement.clone(),
        paper: claim.paper.clone(),
        measured: measured.join("; "),
        trials: study.experiment.trials,
        setting: settings(study, claim),
        verdict,
        expected: claim.expect,
        reason: (verdict == Verdict::Differs)
            .then(|| (failures + explanation).trim_end().to_owned()),
        note: claim.note.clone(),
        checks,
    }
}

fn settings<P: Procedure>(study: &Study<P>, claim: &Claim) -> String {
    let series = claim.checks.iter().flat_map(|check| check.of.series());
    let used = series.filter_map(|series| {
        study.settings[study.experiment.condition_index(&series.condition)?]
    });
    let names: std::collections::BTreeSet<_> = used.map(|setting| setting.to_string()).collect();
    Vec::from_iter(names).join(", ")
}
