//! Barto and Anandan's associative reward-penalty rule, in a feed-forward network.

use netcore::random::Generator;
use netcore::{ParamError, check_range, sigmoid};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Knowledge, Pupil, Task, check_links};
use crate::compiled::gates::{Gates, is_negated};

const MAX_HIDDEN: usize = 1_000;

/// The parameters of a [`RewardPenalty`] pupil. The paper gives only the number of hidden units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RewardPenaltyParams {
    /// Blank units are added to the known ones until there are so many hidden units, up to 1,000.
    /// The paper's value: 5.
    pub hidden: usize,
    /// ρ, from 0 to 10. Fitted to Table 1: 2.
    pub rate: f32,
    /// κ, the weight of a penalty against a reward, from 0 to 1. Fitted to Table 1: 0.08.
    pub penalty: f32,
    /// One reading of the paper's "modified" rule: the outputs are told the label and follow the
    /// delta rule. Default false: they hear only the reward, as the hidden units do.
    pub delta_outputs: bool,
    /// The paper's mechanism: links form from the buffer to the outputs, past any hidden units.
    pub bypasses: bool,
    /// Whether units fire at random while they learn, which is how they explore. Default true.
    pub noise: bool,
    /// The weight of a known link, from 0 to 100. The project's choice: 32, at which a known unit
    /// never misfires.
    pub prior_weight: f32,
}

impl Default for RewardPenaltyParams {
    fn default() -> Self {
        Self {
            hidden: 5,
            rate: 2.0,
            penalty: 0.08,
            delta_outputs: false,
            bypasses: true,
            noise: true,
            prior_weight: 32.0,
        }
    }
}

impl RewardPenaltyParams {
    /// Refuses a value outside its range.
    pub fn check(&self) -> Result<(), ParamError> {
        check_range("hidden", self.hidden, 0..=MAX_HIDDEN)?;
        check_range("rate", self.rate, 0.0..=10.0)?;
        check_range("penalty", self.penalty, 0.0..=1.0)?;
        check_range("prior_weight", self.prior_weight, 0.0..=100.0)
    }
}

/// Stochastic units that are all rewarded for a right answer and all penalised for a wrong one.
///
/// A known hidden unit hears its conditions, and a blank one hears the whole buffer. Each goal has
/// one output, which hears every hidden unit. The first output that fires is the answer.
#[derive(Clone, Debug)]
pub struct RewardPenalty {
    params: RewardPenaltyParams,
    /// The hidden units, each after its sources, and then the outputs.
    units: Vec<Unit>,
    goals: usize,
    features: usize,
    /// +1 or −1 for each feature, each gate of the theory, each blank unit and each output.
    signals: Vec<f32>,
    noise: Generator,
}

#[derive(Clone, Debug)]
struct Unit {
    /// Its place among the signals.
    signal: usize,
    bias: f32,
    /// The signals that it hears, with their weights.
    links: Vec<(usize, f32)>,
    /// The chance with which it fired on the last row.
    chance: f32,
}

impl Unit {
    fn blank(signal: usize, sources: impl Iterator<Item = usize>) -> Self {
        Self {
            signal,
            bias: 0.0,
            links: sources.map(|source| (source, 0.0)).collect(),
            chance: 0.5,
        }
    }

    /// A unit whose activation is `weight` or more when `gate` holds, and −`weight` or less when not.
    fn known(gates: &Gates, gate: usize, weight: f32) -> Self {
        let link = |child| (signal_of(child), weight * sign(!is_negated(child)));
        let links: Vec<_> = gates.children(gate).map(link).collect();
        let bias = weight * ((links.len() + 1) as f32 - (2 * gates.need(gate)) as f32);
        Self {
            signal: signal_of(gate),
            bias,
            links,
            chance: 0.5,
        }
    }

    /// Equations 1 and 2, read as the chance of firing.
    fn listen(&mut self, signals: &[f32]) {
        let add = |sum, &(source, weight): &(usize, f32)| sum + weight * signals[source];
        self.chance = self.links.iter().fold(self.bias, add);
        sigmoid(std::slice::from_mut(&mut self.chance));
    }

    /// Δw = `step` · x, where the bias has x = 1.
    fn learn(&mut self, step: f32, signals: &[f32]) {
        self.bias += step;
        for (source, weight) in &mut self.links {
            *weight += step * signals[*source];
        }
    }
}

/// The delta rule's step, ρ(t − p): it moves the `chance` of firing toward `target`.
fn delta(rate: f32, target: bool, chance: f32) -> f32 {
    rate * (f32::from(target) - chance)
}

/// The reward-penalty step: ρ(y − p) after a reward, and ρκ(1 − y − p) after a penalty.
fn reward_penalty(rate: f32, penalty: f32, rewarded: bool, fired: bool, chance: f32) -> f32 {
    if rewarded {
        delta(rate, fired, chance)
    } else {
        delta(rate * penalty, !fired, chance)
    }
}

fn sign(is_on: bool) -> f32 {
    if is_on { 1.0 } else { -1.0 }
}

/// Both rails of a feature or gate are one signal here.
fn signal_of(gate_unit: usize) -> usize {
    gate_unit / 2
}

impl RewardPenalty {
    /// A pupil that starts with so much `knowledge` of the theory of `task`, and fires by `noise`.
    pub fn new(
        task: &Task,
        knowledge: Knowledge,
        params: &RewardPenaltyParams,
        noise: Generator,
    ) -> Result<Self, ParamError> {
        params.check()?;
        let gates = &task.gates;
        let (features, goals) = (task.theory().features().len(), task.theory().goals().len());
        let known = knowledge
            .units(gates)
            .into_iter()
            .skip(gates.buffers())
            .step_by(2);
        let mut units: Vec<_> = known
            .map(|gate| Unit::known(gates, gate, params.prior_weight))
            .collect();

        let first_blank = signal_of(gates.units());
        let blanks = first_blank..first_blank + params.hidden.saturating_sub(units.len());
        let hears_buffer = params.bypasses || units.len() + blanks.len() == 0;
        let mut sources: Vec<_> = (0..features).filter(|_| hears_buffer).collect();
        sources.extend(units.iter().map(|unit| unit.signal).chain(blanks.clone()));
        let known_links: usize = units.iter().map(|unit| unit.links.len()).sum();
        check_links(known_links + blanks.len() * features + goals * sources.len())?;

        units.extend(
            blanks
                .clone()
                .map(|signal| Unit::blank(signal, 0..features)),
        );
        for (signal, &root) in (blanks.end..).zip(gates.roots.iter().step_by(2)) {
            let mut output = Unit::blank(signal, sources.iter().copied());
            // Only complete knowledge has a unit for the goal itself.
            if let Ok(place) = sources.binary_search(&signal_of(root)) {
                output.links[place].1 = params.prior_weight;
            }
            units.push(output);
        }
        Ok(Self {
            params: params.clone(),
            units,
            goals,
            features,
            signals: vec![0.0; blanks.end + goals],
            noise,
        })
    }

    /// Lets each unit fire in turn, at random or as it is likelier to, and returns the class.
    fn respond(&mut self, row: &[bool], is_noisy: bool) -> usize {
        assert_eq!(
            row.len(),
            self.features,
            "a row has one value for each feature"
        );
        for (signal, &truth) in self.signals.iter_mut().zip(row) {
            *signal = sign(truth);
        }
        for unit in &mut self.units {
            unit.listen(&self.signals);
            let hurdle = if is_noisy { self.noise.random() } else { 0.5 };
            self.signals[unit.signal] = sign(unit.chance > hurdle);
        }
        let outputs = &self.signals[self.signals.len() - self.goals..];
        outputs.iter().take_while(|&&output| output < 0.0).count()
    }
}

impl Pupil for RewardPenalty {
    fn answer(&mut self, row: &[bool]) -> Option<usize> {
        Some(self.respond(row, false))
    }

    fn present(&mut self, row: &[bool], class: usize) -> bool {
        let RewardPenaltyParams {
            rate,
            penalty,
            delta_outputs,
            noise,
            ..
        } = self.params;
        let rewarded = self.respond(row, noise) == class;
        let signals = &self.signals;
        let reinforce = |unit: &Unit| {
            reward_penalty(
                rate,
                penalty,
                rewarded,
                signals[unit.signal] > 0.0,
                unit.chance,
            )
        };
        let hidden = self.units.len() - self.goals;
        let (hidden, outputs) = self.units.split_at_mut(hidden);
        for unit in hidden {
            unit.learn(reinforce(unit), signals);
        }
        for (goal, unit) in outputs.iter_mut().enumerate() {
            let step = match delta_outputs {
                // The first goal that holds is the class, so a label says nothing of later ones.
                true if goal > class => 0.0,
                true => delta(rate, goal == class, unit.chance),
                false => reinforce(unit),
            };
            unit.learn(step, signals);
        }
        rewarded
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Theory;

    #[test]
    fn the_delta_rule_gives_worked_values() {
        assert_eq!(delta(2.0, true, 0.75), 0.5);
        assert_eq!(delta(2.0, false, 0.75), -1.5);
    }

    #[test]
    fn a_reward_repeats_the_action_and_a_penalty_weakly_reverses_it() {
        let step = |rewarded, fired| reward_penalty(2.0, 0.125, rewarded, fired, 0.75);
        assert_eq!([step(true, true), step(true, false)], [0.5, -1.5]);
        assert_eq!([step(false, true), step(false, false)], [-0.1875, 0.0625]);
    }

    #[test]
    fn a_step_moves_each_weight_along_its_signal() {
        let mut unit = Unit::blank(2, 0..2);
        unit.learn(0.5, &[1.0, -1.0]);
        assert_eq!(
            (unit.bias, &unit.links[..]),
            (0.5, &[(0, 0.5), (1, -0.5)][..])
        );
        // The activation is 0.5 + 0.5 + 0.5, and 1 / (1 + e^−1.5) = 0.817574.
        unit.listen(&[1.0, -1.0]);
        assert!((unit.chance - 0.817_574).abs() < 1e-6);
    }

    #[test]
    fn a_known_unit_has_its_threshold_just_below_its_need() {
        let gates = Gates::new(&Theory::parse("goal :- 3 of (a, not(b), c, d).").unwrap());
        let unit = Unit::known(&gates, gates.roots[0], 2.0);
        assert_eq!(unit.links, [(0, 2.0), (1, -2.0), (2, 2.0), (3, 2.0)]);
        // Three conditions of four sum to 4, and two to 0.
        assert_eq!(unit.bias, -2.0);
    }
}
