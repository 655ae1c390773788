//! Trains either chunker on words, and measures what it has learned.

mod answers;
mod dissection;
mod learner;
mod phase;
mod probe;

use netcore::{ParamError, check_range};
use rewrite::{Chunker, Codes, RuleSet, Verification};
use serde::{Deserialize, Serialize};
use study::{Inputs, Metric, Prepared, SetupError, Trial, TrialError};

use crate::chunker::Model;
use answers::{Answers, HeldOut};
use learner::Learner;
use phase::{Phase, Words};
use probe::{Probe, Watched};

/// The chunking procedure. docs/procedures.md describes its fields and metrics.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chunking {
    rules: String,
    learner: Learner,
    /// The training, one phase after another.
    #[serde(default)]
    phases: Vec<Phase>,
    /// Presentations between two looks at the probes.
    #[serde(default = "default_every")]
    every: u64,
    #[serde(default)]
    probes: Vec<Probe>,
    /// End the training as soon as all probes hold.
    #[serde(default)]
    until_learned: bool,
    /// Words of the last phase's kind, drawn afresh, on which firings are counted.
    #[serde(default)]
    held_out: usize,
    /// At the end, compare with the rules on every word of up to this many letters.
    #[serde(default)]
    compare_up_to: Option<usize>,
    /// At the end, run the learner's own verifier.
    #[serde(default)]
    verify: bool,
    /// For backpropagation: the symbols of a chunk whose hidden units are to be examined.
    #[serde(default)]
    dissect: Option<String>,
}

fn default_every() -> u64 {
    1000
}

/// A [`Chunking`] with its files read.
pub struct Training {
    config: Chunking,
    rules: RuleSet,
    phases: Vec<Words>,
    probes: Vec<Watched>,
    answers: Option<Answers>,
}

/// Reads a rule file, with the feature table that it names.
fn read_rules(inputs: &Inputs, name: &str) -> Result<RuleSet, SetupError> {
    let table = RuleSet::table_name(&inputs.text(name)?);
    let table = table.map(|table| inputs.text(&Inputs::beside(name, &table)));
    let table = table.transpose()?;
    Ok(inputs.parse(name, |text| {
        let rules = match &table {
            Some(table) => RuleSet::parse_with_table(text, table)?,
            None => RuleSet::parse(text)?,
        };
        Codes::new(&rules).map(|_| rules)
    })?)
}

impl Chunking {
    pub fn prepare(&self, inputs: &Inputs) -> Result<Prepared, SetupError> {
        let training = self.load(inputs)?;
        let (setting, metrics) = (self.learner.setting(), training.metrics());
        Ok(Prepared::new(Some(setting), metrics, move |trial| {
            training.run(trial).map(drop)
        }))
    }

    pub fn load(&self, inputs: &Inputs) -> Result<Training, SetupError> {
        check_range("every", self.every, 1..=phase::MAX_PRESENTATIONS)?;
        check_range("held_out", self.held_out, 0..=1_000_000)?;
        if self.held_out > 0 && self.phases.is_empty() {
            let (field, cause) = ("held_out", "needs a phase to draw its words from".into());
            return Err(ParamError { field, cause }.into());
        }
        if self.dissect.is_some() && !matches!(self.learner, Learner::Backprop(_)) {
            let (field, cause) = ("dissect", "needs the learner `Backprop`".into());
            return Err(ParamError { field, cause }.into());
        }
        let rules = read_rules(inputs, &self.rules)?;
        self.learner.check(&rules)?;
        let phases = self.phases.iter().map(|phase| phase.load(&rules, inputs));
        let answers = self
            .compare_up_to
            .map(|length| Answers::new(&rules, length));
        Ok(Training {
            config: self.clone(),
            phases: phases.collect::<Result<_, _>>()?,
            probes: probe::load(&self.probes, &rules)?,
            answers: answers.transpose()?,
            rules,
        })
    }
}

impl Training {
    fn metrics(&self) -> Vec<Metric> {
        let mut metrics = vec![
            Metric::amount("presentations", "Presentations in training"),
            Metric::amount("chunks", "Active chunks"),
        ];
        metrics.extend(self.config.learner.metrics());
        metrics.extend(probe::metrics(&self.probes));
        if self.config.dissect.is_some() {
            metrics.extend(dissection::metrics());
        }
        if self.config.held_out > 0 {
            metrics.extend(HeldOut::metrics());
        }
        if self.answers.is_some() {
            metrics.extend(Answers::metrics());
        }
        if self.config.verify {
            metrics.push(Metric::yes_no("proved", "Proved equal to the rules"));
        }
        metrics
    }

    /// Runs one trial, and returns the network before and after its training.
    pub fn run(&self, trial: &mut Trial) -> Result<[Model; 2], TrialError> {
        let before = self.config.learner.network(&self.rules, trial)?;
        let mut network = before.clone();
        self.train(network.chunker_mut(), trial)?;
        learner::record(&before, &network, trial)?;
        if let (Some(chunk), Model::Backprop(before), Model::Backprop(after)) =
            (&self.config.dissect, &before, &network)
        {
            dissection::record(chunk, [before, after], trial)?;
        }

        let chunker = network.chunker();
        let active = chunker
            .chunks()
            .into_iter()
            .filter(|c| c.withheld.is_none());
        trial.record("chunks", active.count() as f64);
        if let Some(answers) = &self.answers {
            answers.record(chunker, trial);
        }
        if self.config.verify {
            let proved = matches!(chunker.verify(), Verification::Proved { .. });
            trial.record("proved", proved);
        }
        Ok([before, network])
    }

    fn train(&self, chunker: &mut dyn Chunker, trial: &mut Trial) -> Result<(), TrialError> {
        let Chunking {
            every,
            until_learned,
            held_out,
            ..
        } = self.config;
        let held_out = (self.phases.last().filter(|_| held_out > 0))
            .map(|words| HeldOut::new(&self.rules, words, held_out, trial))
            .transpose()?;
        let mut random = trial.stream("words");
        let mut formed = vec![None; self.probes.len()];
        let (mut now, mut looks) = (0, 0);
        let mut word = Vec::new();
        for (number, phase) in (1_u32..).zip(&self.phases) {
            let end = now + phase.presentations;
            while now < end {
                if now / every >= looks {
                    looks = now / every + 1;
                    probe::look(&self.probes, chunker, now, &mut formed);
                    if until_learned && formed.iter().all(Option::is_some) {
                        break;
                    }
                    if let Some(held_out) = &held_out {
                        held_out.record_at(now / every * every, chunker, trial);
                    }
                }
                phase.draw(&mut random, &mut word);
                now += word.len() as u64 + 2;
                // A network that has gone wrong may loop, which counts as a changed answer.
                if let Err(runaway) = chunker.learn(&word) {
                    answers::fault_of_the_network(&self.rules, &word).ok_or(runaway)?;
                }
            }
            chunker.finish();
            probe::look(&self.probes, chunker, now, &mut formed);
            probe::record_phase(&self.probes, chunker, number, trial);
        }
        trial.record("presentations", now as f64);
        probe::record_end(&self.probes, chunker, &formed, now, trial);
        if let Some(held_out) = &held_out {
            held_out.record(chunker, trial);
        }
        Ok(())
    }
}
