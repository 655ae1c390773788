//! The checks that an experiment passes before any trial runs.

use std::collections::BTreeSet;

use textfile::did_you_mean;

use crate::config::{Claim, Drawing, Experiment, Figure, Series, Test, Verdict};
use crate::grid::{Grid, MAX_POINTS, MAX_TRIALS};
use crate::locate::{Fault, Part};
use crate::{Metric, rows};

/// Names and sizes: what can be checked without the procedures.
pub(crate) fn shape<P>(experiment: &Experiment<P>, grid: &Grid) -> Result<(), Fault> {
    file_name(Part::Top, &experiment.name)?;
    if experiment.trials == 0 {
        return Err(Part::Top.in_field("trials", "`trials` is 0, but must be at least 1"));
    }
    if experiment.conditions.is_empty() {
        return Err(Part::Top.in_field("conditions", "an experiment needs at least one condition"));
    }
    distinct(
        Part::Condition,
        "conditions",
        experiment.conditions.iter().map(|it| &it.name),
    )?;
    distinct(
        Part::Axis,
        "axes",
        experiment.sweep.iter().map(|it| &it.key),
    )?;
    distinct(
        Part::Claim,
        "claims",
        experiment.claims.iter().map(|it| &it.id),
    )?;
    distinct(
        Part::Figure,
        "figures",
        experiment.figures.iter().map(|it| &it.name),
    )?;
    for (index, (axis, labels)) in experiment.sweep.iter().zip(&grid.axes).enumerate() {
        let part = Part::Axis(index);
        if labels.is_empty() {
            return Err(part.in_field("values", format!("`{}` has no values", axis.key)));
        }
        if rows::COLUMNS.contains(&axis.key.as_str()) {
            let cause = format!(
                "`{}` names a column of the results; write its whole path",
                axis.key
            );
            return Err(part.in_field("key", cause));
        }
        distinct(|_| part, "values", labels)?;
    }
    if grid.points() > MAX_POINTS {
        let cause = format!(
            "the sweep has {} points; the limit is {MAX_POINTS}",
            grid.points()
        );
        return Err(Part::Top.in_field("sweep", cause));
    }
    if grid.jobs() > MAX_TRIALS {
        let cause = format!(
            "that makes {} trials in all; the limit is {MAX_TRIALS}",
            grid.jobs()
        );
        return Err(Part::Top.in_field("trials", cause));
    }
    Ok(())
}

/// That claims and figures name only conditions and `metrics` (listed by condition) that exist.
pub(crate) fn references<P>(
    experiment: &Experiment<P>,
    metrics: &[Vec<Metric>],
) -> Result<(), Fault> {
    let names = Names {
        experiment,
        metrics,
    };
    for (index, claim) in experiment.claims.iter().enumerate() {
        names.claim(Part::Claim(index), claim)?;
    }
    for (index, figure) in experiment.figures.iter().enumerate() {
        names.figure(Part::Figure(index), figure)?;
    }
    Ok(())
}

struct Names<'a, P> {
    experiment: &'a Experiment<P>,
    metrics: &'a [Vec<Metric>],
}

impl<P> Names<'_, P> {
    fn claim(&self, part: Part, claim: &Claim) -> Result<(), Fault> {
        if claim
            .checks
            .iter()
            .all(|check| matches!(check.is, Test::Reported))
        {
            return Err(part.in_field("checks", "a claim needs a check that can fail"));
        }
        if claim.expect == Verdict::Differs && claim.note.is_empty() {
            return Err(part.in_field(
                "expect",
                "a claim that differs needs a `note` with the reason",
            ));
        }
        let labels = || claim.checks.iter().map(|check| &check.label);
        distinct(|_| part, "checks", labels())?;
        for check in &claim.checks {
            check
                .of
                .series()
                .into_iter()
                .try_for_each(|series| self.series(part, series))?;
            match check.is {
                Test::BelowCheck(ref label) => _ = find(part, "check", label, labels())?,
                Test::Near(_, tolerance) if tolerance < 0.0 || tolerance.is_nan() => {
                    let cause = format!("the tolerance is {tolerance}, but must be 0 or more");
                    return Err(part.in_string(&check.label, cause));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn figure(&self, part: Part, figure: &Figure) -> Result<(), Fault> {
        file_name(part, &figure.name)?;
        if let Some(id) = &figure.claim {
            find(
                part,
                "claim",
                id,
                self.experiment.claims.iter().map(|claim| &claim.id),
            )?;
        }
        match &figure.shows {
            Drawing::Plot {
                metric, conditions, ..
            } => {
                find(
                    part,
                    "metric",
                    metric,
                    self.metrics.iter().flatten().map(|known| &known.name),
                )?;
                conditions
                    .iter()
                    .try_for_each(|name| self.metric(part, name, metric).map(drop))
            }
            Drawing::Table { columns, rows } => {
                if let Some((label, _)) = rows
                    .iter()
                    .find(|(_, cells)| cells.len() + 1 != columns.len())
                {
                    return Err(part.in_string(
                        label,
                        "this row needs one cell for each column after the first",
                    ));
                }
                let mut series = figure.quantities().flat_map(|quantity| quantity.series());
                series.try_for_each(|series| self.series(part, series))
            }
            Drawing::Network(condition) => self.condition(part, condition).map(drop),
        }
    }

    fn series(&self, part: Part, series: &Series) -> Result<(), Fault> {
        let Metric { name, along, .. } = self.metric(part, &series.condition, &series.metric)?;
        let cause = match (along, series.at) {
            (Some(along), None) => format!("`{name}` is a curve ({along}); say where with `at`"),
            (None, Some(_)) => format!("`{name}` has one value in a trial, so it takes no `at`"),
            _ => return Ok(()),
        };
        Err(part.in_string(name, cause))
    }

    fn metric(&self, part: Part, condition: &str, name: &str) -> Result<&Metric, Fault> {
        let metrics = &self.metrics[self.condition(part, condition)?];
        Ok(&metrics[find(
            part,
            "metric",
            name,
            metrics.iter().map(|metric| &metric.name),
        )?])
    }

    fn condition(&self, part: Part, name: &str) -> Result<usize, Fault> {
        find(
            part,
            "condition",
            name,
            self.experiment.conditions.iter().map(|it| &it.name),
        )
    }
}

fn find<'a>(
    part: Part,
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a String>,
) -> Result<usize, Fault> {
    let known: Vec<&str> = known.map(String::as_str).collect();
    known.iter().position(|&it| it == name).ok_or_else(|| {
        let choices = Vec::from_iter(BTreeSet::from_iter(known.iter().copied())).join("`, `");
        let hint = did_you_mean(name, known);
        part.in_string(
            name,
            format!("unknown {kind} `{name}`: there are `{choices}`{hint}"),
        )
    })
}

fn distinct<'a>(
    part: impl Fn(usize) -> Part,
    kind: &str,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<(), Fault> {
    let mut seen = BTreeSet::new();
    match names
        .into_iter()
        .enumerate()
        .find(|&(_, name)| !seen.insert(name))
    {
        Some((index, name)) => {
            Err(part(index).in_string(name, format!("`{name}` stands twice among the {kind}")))
        }
        None => Ok(()),
    }
}

fn file_name(part: Part, name: &str) -> Result<(), Fault> {
    let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '_' | ' ');
    if name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) {
        return Ok(());
    }
    let cause = format!(
        "`{name}` will name a file, so it must begin with a letter or digit and hold only those, spaces, `.`, `-` and `_`"
    );
    Err(part.in_field("name", cause))
}
