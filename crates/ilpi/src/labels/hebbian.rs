//! Learning from labels by equations 3 and 4, in the relaxation network.

use netcore::{
    Hebb, Learner, Outcome, ParamError, Plastic, Schedule, Setting, Unit, Wiring, check_range,
};
use serde::{Deserialize, Serialize};

use super::{Knowledge, Pupil, Task, check_links};
use crate::Params;
use crate::compiled::both_rails;
use crate::compiled::gates::rival;
use crate::compiled::weights::Layers;

/// The weight by which the teacher holds an output on or off, whatever it has learned.
const CLAMP: f64 = 1e20;
/// The rule under which a network only answers.
const NO_LEARNING: Hebb = Hebb {
    rate: 0.0,
    decay: 0.0,
    gate: None,
};

/// When the teacher clamps the outputs to the label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Teaching {
    /// After a wrong answer, or none.
    AfterErrors,
    /// After every answer.
    Always,
}

/// The parameters of a [`Hebbian`] pupil. The paper gives no value for any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HebbianParams {
    /// As printed, learned links are symmetric and only grow, until both rival outputs saturate
    /// and neither wins. By default they run one way, and are centred after each lesson.
    pub setting: Setting,
    /// λ in equation 3, as in [`Params::rate`].
    pub rate: f32,
    /// δ in equation 3, as in [`Params::decay`].
    pub decay: f32,
    /// ε in equation 4, as in [`Params::gate`].
    pub gate: Option<f32>,
    /// The cycles for which a lesson goes on after relaxation, as in [`Params::linger`].
    pub linger: u32,
    /// The project's choice: after errors.
    pub teaching: Teaching,
    /// An output's weight to itself, and the negative of that to its rival, from 0 to 10. Above 2
    /// the winner takes all. The project's choice: 3.
    pub competition: f64,
    /// The paper's mechanism: links form from the buffer to the outputs, past any hidden units.
    pub bypasses: bool,
    /// The weight from a known goal to its output, and the negative of that to the rival, from 0
    /// to 32. The project's choice: 8, which labels can overrule.
    pub prior_weight: f64,
}

impl Default for HebbianParams {
    fn default() -> Self {
        let Params {
            setting,
            rate,
            decay,
            gate,
            linger,
            ..
        } = Params::default();
        Self {
            setting,
            rate,
            decay,
            gate,
            linger,
            teaching: Teaching::AfterErrors,
            competition: 3.0,
            bypasses: true,
            prior_weight: 8.0,
        }
    }
}

impl HebbianParams {
    /// Refuses a value outside its range.
    pub fn check(&self) -> Result<(), ParamError> {
        self.compiled().check()?;
        check_range("competition", self.competition, 0.0..=10.0)?;
        check_range("prior_weight", self.prior_weight, 0.0..=32.0)
    }

    /// Drop-out is off: with no path from a goal to confirm them, it would darken every unit.
    fn compiled(&self) -> Params {
        let Self {
            rate,
            decay,
            gate,
            linger,
            ..
        } = *self;
        Params {
            rate,
            decay,
            gate,
            linger,
            drop_out: false,
            ..Params::default()
        }
    }
}

/// A compiled theory, or the part of it that is known, under outputs whose links learn.
///
/// Each goal has two rival outputs. The network first relaxes freely to give its answer. In a
/// lesson the outputs are clamped to the label, and it relaxes again under equations 3 and 4.
#[derive(Clone, Debug)]
pub struct Hebbian {
    params: HebbianParams,
    /// Its plastic links come in pairs: from one source to two rival outputs.
    wiring: Wiring,
    learner: Learner,
    /// Its rivals are the outputs: for each goal, "true" and "false".
    schedule: Schedule,
}

impl Hebbian {
    /// A pupil that starts with so much `knowledge` of the theory of `task`.
    pub fn new(
        task: &Task,
        knowledge: Knowledge,
        params: &HebbianParams,
    ) -> Result<Self, ParamError> {
        params.check()?;
        let gates = &task.gates;
        let known = knowledge.units(gates);
        let hidden = &known[gates.buffers()..];
        let sources = if params.bypasses || hidden.is_empty() {
            &known
        } else {
            hidden
        };
        check_links(sources.len() * gates.roots.len())?;

        let layers = Layers::new(gates, &params.compiled(), &[]);
        let schedule = layers.schedule(gates);
        let mut wiring = layers.wiring;
        let is_known = |unit| known.binary_search(&unit).is_ok();
        wiring
            .links
            .retain(|link| is_known(link.from) && is_known(link.to));
        for (output, &root) in layers.outputs.zip(&gates.roots) {
            wire_output(&mut wiring, output, params.competition);
            if is_known(root) {
                wiring.link(root, output, params.prior_weight);
                wiring.link_one_way(root, rival(output), -params.prior_weight);
            }
        }
        let symmetric = params.setting == Setting::AsPrinted;
        for &(yes, no) in &schedule.rivals {
            let pair = |&source| {
                [yes, no].map(|output| Plastic {
                    symmetric,
                    ..Plastic::between(source, output)
                })
            };
            wiring.plastic.extend(sources.iter().flat_map(pair));
        }
        Ok(Self {
            params: params.clone(),
            learner: Learner::new(&wiring)?,
            wiring,
            schedule,
        })
    }

    /// The input layer, then the teacher's inputs: ±1 to clamp an output, and 0 with no `class`.
    fn input(&self, row: &[bool], class: Option<usize>) -> Vec<f32> {
        let clamps = |goal| match class {
            None => [0.0, 0.0],
            Some(class) if class == goal => [1.0, -1.0],
            Some(_) => [-1.0, 1.0],
        };
        both_rails(row)
            .chain((0..self.schedule.rivals.len()).flat_map(clamps))
            .collect()
    }

    /// Relaxes with the outputs clamped to `class`, under equations 3 and 4.
    fn lesson(&mut self, row: &[bool], class: usize) {
        let (input, rule) = (self.input(row, Some(class)), self.params.compiled().hebb());
        self.learner.relax(&input, &self.schedule, &rule);
        self.learner
            .linger(self.params.linger, &self.schedule, &rule);
        if self.params.setting == Setting::Default {
            self.centre();
        }
    }

    /// Takes away what a source gives to both rivals alike, which tells nothing and saturates them.
    fn centre(&mut self) {
        let learned = self.learner.learned();
        for (pair, learned) in self
            .wiring
            .plastic
            .chunks_mut(2)
            .zip(learned.exact_chunks(2))
        {
            let half_lead = (learned[0] - learned[1]) / 2.0;
            (pair[0].learned, pair[1].learned) = (half_lead, -half_lead);
        }
        self.learner = Learner::new(&self.wiring).expect("only the learned parts have changed");
    }
}

impl Pupil for Hebbian {
    fn answer(&mut self, row: &[bool]) -> Option<usize> {
        let input = self.input(row, None);
        let relaxation = self.learner.relax(&input, &self.schedule, &NO_LEARNING);
        let (goals, outputs) = (&self.schedule.rivals, self.learner.outputs());
        let first = goals
            .iter()
            .position(|&(yes, no)| outputs[yes] > outputs[no]);
        (relaxation.outcome == Outcome::Settled).then(|| first.unwrap_or(goals.len()))
    }

    fn present(&mut self, row: &[bool], class: usize) -> bool {
        let is_right = self.answer(row) == Some(class);
        if !is_right || self.params.teaching == Teaching::Always {
            self.lesson(row, class);
        }
        is_right
    }
}

/// An output with no threshold, which competes with its rival and has an input from the teacher.
fn wire_output(wiring: &mut Wiring, output: usize, competition: f64) {
    wiring.units[output] = Unit::default();
    wiring.link(output, output, competition);
    wiring.link_one_way(rival(output), output, -competition);
    wiring.feed(wiring.inputs, output, CLAMP);
    wiring.inputs += 1;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Theory;

    /// The weights a → true, a → false, not(a) → true and not(a) → false after one lesson.
    #[track_caller]
    fn assert_lesson(setting: Setting, gate: Option<f32>, expected: [f32; 4]) {
        let task = Task::of(Theory::parse("goal :- a.").unwrap(), Vec::new());
        let params = HebbianParams {
            setting,
            gate,
            rate: 1.0,
            decay: 0.5,
            linger: 2,
            ..HebbianParams::default()
        };
        let mut pupil = Hebbian::new(&task, Knowledge::Nothing, &params).unwrap();
        pupil.lesson(&[true], 0);
        let learned = pupil.learner.learned();
        let agree = learned
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-5);
        assert!(agree, "{learned} is not {expected:?}");
    }

    #[test]
    fn a_lesson_follows_equations_3_and_4() {
        // It lasts four cycles. In the first the output "true" moves, which closes its gate.
        assert_lesson(Setting::AsPrinted, Some(0.02), [3.001, -2.0, -1.5005, 0.0]);
        assert_lesson(Setting::AsPrinted, None, [4.0, -2.0, -2.0, 0.0]);
    }

    #[test]
    fn centring_keeps_the_difference_between_rivals() {
        assert_lesson(Setting::Default, None, [3.0, -3.0, -1.0, 1.0]);
    }
}
