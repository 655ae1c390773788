//! Katz's Table 1: sweeps until perfect recognition, by prior knowledge.

use ilpi::labels::{
    Formula, Hebbian, HebbianParams, Knowledge, Pupil, RewardPenalty, RewardPenaltyParams, Task,
};
use ilpi::{Table, Theory};
use netcore::{ParamError, Setting, check_range};
use serde::{Deserialize, Serialize};
use study::{Inputs, Metric, Prepared, SetupError, Trial};

const MAX_SWEEPS: usize = 1_000_000;

/// Teaches labelled rows in sweeps, until every row is recognised.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labels {
    domain: Domain,
    knowledge: Knowledge,
    learner: Learner,
    #[serde(default = "default_max_sweeps")]
    max_sweeps: usize,
}

fn default_max_sweeps() -> usize {
    500
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Domain {
    Files {
        theory: String,
        table: String,
    },
    /// A new formula in each trial.
    Formula(Formula),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Learner {
    Hebbian(HebbianParams),
    RewardPenalty(RewardPenaltyParams),
}

impl Labels {
    pub fn prepare(&self, inputs: &Inputs) -> Result<Prepared, SetupError> {
        check_range("max_sweeps", self.max_sweeps, 1..=MAX_SWEEPS)?;
        let metrics = vec![
            Metric::amount("sweeps", "Sweeps until perfect recognition"),
            Metric::yes_no("perfect", "Trials that reach perfect recognition"),
            Metric::amount("errors", "Wrong responses while learning"),
            Metric::amount("mistakes", "Rows answered wrongly after learning"),
        ];
        let setting = Some(match &self.learner {
            Learner::Hebbian(params) => params.check().map(|()| params.setting)?,
            Learner::RewardPenalty(params) => params.check().map(|()| Setting::AsPrinted)?,
        });
        let procedure = self.clone();
        match self.domain.clone() {
            Domain::Files { theory, table } => {
                let theory = inputs.parse(&theory, Theory::parse)?;
                let task = inputs.parse(&table, |text| {
                    Task::new(&theory, &Table::read(text.as_bytes())?)
                })?;
                // Whether the network is within its limits shows only when it is built.
                self.pupil(&task, &Trial::new(0, 0))?;
                Ok(Prepared::new(setting, metrics, move |trial| {
                    Ok(procedure.run(&task, trial)?)
                }))
            }
            Domain::Formula(formula) => {
                formula.check()?;
                Ok(Prepared::new(setting, metrics, move |trial| {
                    let task = formula.draw(&mut trial.stream("formula"))?;
                    Ok(procedure.run(&task, trial)?)
                }))
            }
        }
    }

    fn pupil(&self, task: &Task, trial: &Trial) -> Result<Box<dyn Pupil>, ParamError> {
        Ok(match &self.learner {
            Learner::Hebbian(params) => Box::new(Hebbian::new(task, self.knowledge, params)?),
            Learner::RewardPenalty(params) => Box::new(RewardPenalty::new(
                task,
                self.knowledge,
                params,
                trial.stream("noise"),
            )?),
        })
    }

    fn run(&self, task: &Task, trial: &mut Trial) -> Result<(), ParamError> {
        let mut pupil = self.pupil(task, trial)?;
        let course = task.teach(pupil.as_mut(), self.max_sweeps, &mut trial.stream("order"));
        trial.record("sweeps", course.sweeps as f64);
        trial.record("perfect", course.mistakes == 0);
        trial.record("errors", course.errors as f64);
        trial.record("mistakes", course.mistakes as f64);
        Ok(())
    }
}
