//! What a course of practice records at each stage.

use std::collections::HashSet;
use std::ops::Range;

use ilpi::{Compiled, Diagram, Prediction, UnitKind};
use ndarray::{Array2, ArrayView2};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use study::{Metric, Trial};

use super::{Course, Stage};

/// A network with more features than this is tried on 2 to this power random inputs, not on all.
const MAX_ENUMERATED: usize = 12;

/// A group of metrics that costs time, and is recorded only when asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// Cycles on the rows that have not been presented.
    FreshRows,
    /// Answers on every combination of the features.
    AllInputs,
    /// The number of bypasses.
    Bypasses,
    /// Whether the bystanders go dark, and what they learn.
    Bystanders,
}

pub(super) fn metrics(extra: &[Measure]) -> Vec<Metric> {
    use Measure::{AllInputs, Bypasses, Bystanders, FreshRows};
    let all = [
        (None, "cycles", "Mean cycles to relax"),
        (None, "errors", "Rows with a wrong answer or none"),
        (
            Some(FreshRows),
            "fresh_cycles",
            "Mean cycles on rows never presented",
        ),
        (
            Some(AllInputs),
            "changed",
            "Share of inputs wrong or unsettled",
        ),
        (
            Some(AllInputs),
            "unsettled",
            "Share of all inputs with no answer",
        ),
        (Some(Bypasses), "bypasses", "Bypasses"),
        (
            Some(Bystanders),
            "bystanders_lit",
            "Share of irrelevant buffers lit at relaxation",
        ),
        (
            Some(Bystanders),
            "bystander_weight",
            "Strongest link from an irrelevant buffer to an output",
        ),
        (
            Some(Bystanders),
            "relevant_weight",
            "Strongest link from a relevant buffer to an output",
        ),
        (
            Some(Bystanders),
            "spurious",
            "Excitatory weight learned by irrelevant buffers",
        ),
    ];
    let wanted = all
        .into_iter()
        .filter(|(group, ..)| group.is_none_or(|g| extra.contains(&g)));
    wanted
        .map(|(_, name, label)| Metric::amount(name, label).along("Presentations"))
        .collect()
}

pub(super) fn record(course: &Course, stage: &Stage, extra: &[Measure], trial: &mut Trial) {
    let network = &stage.network;
    let predictions = network.predict(course.test.view());
    let mut values = vec![
        ("cycles", mean(predictions.iter().map(cycles))),
        (
            "errors",
            Some(errors(network, course.test.view(), &predictions)),
        ),
    ];
    if extra.contains(&Measure::FreshRows) {
        values.push(("fresh_cycles", fresh_cycles(course, stage, &predictions)));
    }
    if extra.contains(&Measure::AllInputs) {
        let rows = all_inputs(course.test.ncols(), trial);
        let predictions = network.predict(rows.view());
        let changed = errors(network, rows.view(), &predictions) / rows.nrows() as f64;
        let unsettled = mean(predictions.iter().map(|row| row.holds.is_none().into()));
        values.extend([("changed", Some(changed)), ("unsettled", unsettled)]);
    }
    if extra.contains(&Measure::Bypasses) {
        values.push(("bypasses", Some(network.bypasses().len() as f64)));
    }
    if extra.contains(&Measure::Bystanders) {
        values.extend(bystanders(course, network));
    }
    for (metric, value) in values {
        if let Some(value) = value {
            trial.record_at(metric, stage.presentations, value);
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn cycles(prediction: &Prediction) -> f64 {
    prediction.relaxation.cycles.into()
}

/// The rows on which the network departs from its theory's logic.
fn errors(network: &Compiled, rows: ArrayView2<bool>, predictions: &[Prediction]) -> f64 {
    let theory = network.theory();
    let rows = rows.rows().into_iter().zip(predictions);
    let wrong = rows.filter(|(row, answer)| answer.holds != Some(theory.answer(&row.to_vec())));
    wrong.count() as f64
}

fn fresh_cycles(course: &Course, stage: &Stage, predictions: &[Prediction]) -> Option<f64> {
    let train = course.train.rows().into_iter().zip(stage.drawn);
    let seen: HashSet<_> = train
        .filter_map(|(row, drawn)| drawn.then_some(row))
        .collect();
    let test = course.test.rows().into_iter().zip(predictions);
    mean(
        test.filter(|(row, _)| !seen.contains(row))
            .map(|(_, answer)| cycles(answer)),
    )
}

fn all_inputs(features: usize, trial: &Trial) -> Array2<bool> {
    let mut random = trial.stream("inputs");
    let shape = (1 << features.min(MAX_ENUMERATED), features);
    Array2::from_shape_fn(shape, |(row, feature)| match feature < MAX_ENUMERATED {
        true => row >> feature & 1 == 1,
        false => random.random(),
    })
}

fn bystanders(course: &Course, network: &Compiled) -> [(&'static str, Option<f64>); 4] {
    // Each feature has two buffers, and the buffers are a diagram's first units.
    let buffers = 2 * course.test.ncols();
    let irrelevant = buffers - 2 * course.bystanders..buffers;
    let lit = course.test.rows().into_iter().flat_map(|row| {
        let trace = network.trace(&row.to_vec());
        let last = trace.nrows() - 1;
        let features = irrelevant.clone().step_by(2);
        features.map(move |buffer| f64::from(trace[(last, buffer)] + trace[(last, buffer + 1)]))
    });
    let Diagram { units, links } = network.diagram();
    let strongest = |sources: &Range<usize>| {
        let links = links
            .iter()
            .filter(|link| units[link.to].kind == UnitKind::Output);
        let links = links.filter(|link| sources.contains(&link.from));
        Some(links.map(|link| link.learned).fold(0.0, f64::max))
    };
    let stray =
        (links.iter()).filter(|l| irrelevant.contains(&l.from) || irrelevant.contains(&l.to));
    [
        ("bystanders_lit", mean(lit)),
        ("bystander_weight", strongest(&irrelevant)),
        ("relevant_weight", strongest(&(0..irrelevant.start))),
        (
            "spurious",
            Some(stray.map(|link| link.learned.max(0.0)).sum()),
        ),
    ]
}
