//! Why a graded network gave its answer, read from the state that it relaxed to.

use ndarray::{Array2, aview1};

use super::Graded;
use super::network::Source;
use crate::{Explanation, Reason, Step};

/// The most features that one reason rests on.
const MOST_KEPT: usize = 24;
/// A reason is complete once its features alone make the output this sure, or as sure as it is.
const SURE: f32 = 0.98;

impl Graded {
    /// Relaxes on `row`, and finds for each answer the fewest of its most telling features that
    /// bring it about when all others are as in an average row.
    ///
    /// # Panics
    /// If `row` has another length than there are [features](Self::features).
    pub fn explain(&self, row: &[bool]) -> Explanation {
        let inputs: Vec<f32> = row.iter().copied().map(f32::from).collect();
        let (state, relaxation) = self.state(&inputs);
        let prediction = self.prediction(&state, relaxation);
        let answers: Vec<(usize, bool)> = match prediction.holds.as_deref() {
            None => Vec::new(),
            Some([]) => (0..self.net().outputs.len())
                .map(|goal| (goal, false))
                .collect(),
            Some(holds) => holds.iter().map(|&goal| (goal, true)).collect(),
        };
        let names: Vec<String> = (self.features().iter().zip(row))
            .map(|(feature, &holds)| signed(&feature.to_string(), holds))
            .collect();
        let mut is_kept = vec![false; row.len()];
        let reason = |(goal, holds)| {
            let kept = self.telling(goal, holds, &inputs, &state);
            kept.iter().for_each(|&input| is_kept[input] = true);
            let output = self.net().outputs[goal];
            Reason {
                answer: signed(&self.net().units[output].name, holds),
                proof: self.steps(output, &kept, &names, &state),
                conditions: kept.iter().map(|&input| names[input].clone()).collect(),
            }
        };
        let reasons = answers.into_iter().map(reason).collect();
        let listed = |wanted: &dyn Fn(usize) -> bool| {
            let inputs = (0..row.len()).filter(|&input| wanted(input));
            inputs.map(|input| names[input].clone()).collect()
        };
        Explanation {
            prediction,
            recalled: Vec::new(),
            kept: listed(&|input| is_kept[input]),
            dropped: listed(&|input| row[input] && !is_kept[input]),
            reasons,
        }
    }

    /// The inputs that turn the output of `goal` on, if it `holds`, or else off.
    fn telling(&self, goal: usize, holds: bool, inputs: &[f32], state: &[f32]) -> Vec<usize> {
        let output = self.net().outputs[goal];
        let influences = self.net().influences(output, state, inputs.len()).inputs;
        let sign = if holds { 1.0 } else { -1.0 };
        let support =
            |input: usize| sign * influences[input] * (inputs[input] - self.shares()[input]);
        let mut telling: Vec<usize> = (0..inputs.len()).filter(|&i| support(i) > 0.0).collect();
        telling.sort_by(|&a, &b| support(b).total_cmp(&support(a)));
        telling.truncate(MOST_KEPT);

        let mut trials = Array2::zeros((telling.len(), inputs.len()));
        let mut trial = self.shares().to_vec();
        for (&input, mut row) in telling.iter().zip(trials.rows_mut()) {
            trial[input] = inputs[input];
            row.assign(&aview1(&trial));
        }
        let sureness = |output: f32| if holds { output } else { 1.0 - output };
        let wanted = sureness(state[output]).min(SURE);
        let outputs = self.outputs(trials.view()).outputs;
        if let Some(last) = outputs
            .column(goal)
            .iter()
            .position(|&o| sureness(o) >= wanted)
        {
            telling.truncate(last + 1);
        }
        telling
    }

    /// The units from `output` down whose rules name one of the `kept` inputs, with how active
    /// each is. Inputs that act through added links alone are listed with the output.
    fn steps(&self, output: usize, kept: &[usize], names: &[String], state: &[f32]) -> Vec<Step> {
        let units = &self.net().units;
        let mut is_involved = vec![false; units.len()];
        let matters = |source, is_involved: &[bool]| match source {
            Source::Input(input) => kept.contains(&input),
            Source::Unit(lower) => is_involved[lower],
        };
        for (index, unit) in units.iter().enumerate() {
            is_involved[index] = unit.stated.iter().any(|link| matters(link.0, &is_involved));
        }
        let name = |source| match source {
            Source::Input(input) => names[input].clone(),
            Source::Unit(unit) => format!("{} ({:.2})", units[unit].name, state[unit]),
        };
        let (mut steps, mut unstated) = (Vec::new(), kept.to_vec());
        let (mut pending, mut is_shown) = (vec![(output, 0)], vec![false; units.len()]);
        while let Some((unit, depth)) = pending.pop() {
            if std::mem::replace(&mut is_shown[unit], true) {
                continue;
            }
            let sources = units[unit].stated.iter().map(|link| link.0);
            let sources: Vec<Source> = sources.filter(|&s| matters(s, &is_involved)).collect();
            for &source in sources.iter().rev() {
                match source {
                    Source::Input(input) => unstated.retain(|&other| other != input),
                    Source::Unit(lower) => pending.push((lower, depth + 1)),
                }
            }
            steps.push(Step {
                depth,
                conclusion: name(Source::Unit(unit)),
                because: sources.into_iter().map(name).collect(),
            });
        }
        let learned = unstated
            .iter()
            .map(|&input| format!("{} (learned)", names[input]));
        steps[0].because.extend(learned);
        steps
    }
}

fn signed(name: &str, holds: bool) -> String {
    if holds {
        name.to_owned()
    } else {
        format!("not({name})")
    }
}
