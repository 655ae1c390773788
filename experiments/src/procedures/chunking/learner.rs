//! The two chunkers, and the metrics that only one of them has.

use chunk_competitive::Life;
use netcore::{ParamError, Setting};
use rand::RngExt;
use rewrite::{Chunker, RuleSet};
use serde::{Deserialize, Serialize};
use study::{Metric, Trial, TrialError};

use crate::chunker::Model;

/// Which chunker learns, and with what parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Learner {
    Backprop(chunk_bp::Params),
    Competitive(chunk_competitive::Params),
}

impl Learner {
    pub fn setting(&self) -> Setting {
        match self {
            Self::Backprop(params) => params.setting,
            Self::Competitive(params) => params.setting,
        }
    }

    pub fn check(&self, rules: &RuleSet) -> Result<(), ParamError> {
        match self {
            Self::Backprop(params) => params.check_for(rules),
            Self::Competitive(params) => params.check_for(rules.mode()),
        }
    }

    pub fn network(&self, rules: &RuleSet, trial: &Trial) -> Result<Model, TrialError> {
        let seed = trial.stream("network").random();
        Ok(match self {
            Self::Backprop(params) => {
                Model::Backprop(chunk_bp::Model::new(rules.clone(), params.clone(), seed)?.into())
            }
            Self::Competitive(params) => {
                let model = chunk_competitive::Model::new(rules.clone(), params.clone(), seed)?;
                Model::Competitive(model.into())
            }
        })
    }

    pub fn metrics(&self) -> Vec<Metric> {
        match self {
            Self::Backprop(_) => vec![
                Metric::amount("replacements", "Times that β replaced α"),
                Metric::amount("recruited", "Hidden units recruited"),
            ],
            Self::Competitive(_) => vec![
                Metric::amount("base.units", "Active base units"),
                Metric::yes_no(
                    "base.exact",
                    "One unit for each rule, holding it as written",
                ),
                Metric::yes_no("base.lost", "A base unit has decayed"),
                Metric::yes_no("base.split", "A rule was once split between plastic units"),
                Metric::amount("killed", "Runners-up killed"),
                Metric::amount("decayed", "Units decayed"),
            ],
        }
    }
}

/// Records the [`Learner::metrics`] of a model that was `before` at the start of training.
pub fn record(before: &Model, after: &Model, trial: &mut Trial) -> Result<(), TrialError> {
    match (before, after) {
        (Model::Competitive(before), Model::Competitive(after)) => {
            competitive(before, after, trial)
        }
        (_, Model::Backprop(after)) => {
            trial.record("replacements", after.replacements() as f64);
            trial.record("recruited", after.recruited_units() as f64);
            Ok(())
        }
        (Model::Backprop(_), Model::Competitive(_)) => {
            unreachable!("training keeps a model's kind")
        }
    }
}

fn competitive(
    before: &chunk_competitive::Model,
    after: &chunk_competitive::Model,
    trial: &mut Trial,
) -> Result<(), TrialError> {
    let base = |model: &chunk_competitive::Model| -> Vec<Life> {
        Vec::from_iter(
            model
                .lives()
                .into_iter()
                .filter(|life| life.steps.len() == 1),
        )
    };
    let held = |lives: Vec<Life>| {
        let mut rules = Vec::from_iter(lives.into_iter().filter_map(|life| life.rule));
        rules.sort();
        rules
    };
    let installed = chunk_competitive::Model::new(after.rules().clone(), Default::default(), 0)?;
    let (due, taught, left) = (held(base(&installed)), base(before), held(base(after)));
    trial.record("base.units", left.len() as f64);
    trial.record("base.exact", left == due);
    trial.record("base.split", taught.len() > due.len());
    trial.record("base.lost", left.len() < held(taught).len());
    trial.record("killed", after.tally().killed as f64);
    trial.record("decayed", after.tally().decayed as f64);
    Ok(())
}
