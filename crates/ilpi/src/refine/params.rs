//! The parameters of refinement. The project chose them all, on generated worlds.

use netcore::{ParamError, check_range};
use serde::{Deserialize, Serialize};

use super::network::MAX_FEEDBACK;

/// How a theory is refined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// How the network that keeps its weights learns.
    pub graded: Style,
    /// How the network that proposes edits learns.
    pub crisp: Style,
    /// The strength of a link downward, as a share of that upward. 0 to 0.2; default 0.02.
    pub feedback: f32,
    /// The folds in which the graded network is trained and scored. Default 4; with 0 the result
    /// is always crisp.
    pub folds: usize,
    /// The factors on the leeway of its links from inputs, from trusting the theory to doubting
    /// it. It is trained with each. Default 0.5 and 1.6.
    pub freedoms: Vec<f32>,
    /// A freedom that scores this many nats worse than the best has 1/e of its say. Default 2.
    pub blending: f64,
    /// The most rounds of learning and editing. Default 8; with 0 no clause is edited.
    pub rounds: usize,
    /// The conditions that each unit may propose in a round. Default 20.
    pub hints: usize,
    /// The weight of an edit's cost against the rows that it mends. Default 0.8.
    pub caution: f64,
    /// The lead, in nats, that anything needs over a theory that may well be right. Default 5.
    pub loyalty: f64,
    /// What is added to the graded network's score, in nats, since rules are easier to read and
    /// cross-validation doesn't charge for what was learned. Default 2.
    pub graded_handicap: f64,
}

/// How one network starts and learns. A *leeway* is how far a weight can move before its decay
/// back toward the theory is strongly felt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Style {
    /// The greatest weight with which a rule's condition starts.
    pub sharpness: f32,
    /// The greatest standard deviation, over the rows, with which a hidden activation starts.
    pub spread: f32,
    /// The furthest that a threshold starts from its unit's mean activation, in those deviations.
    pub reach: f32,
    /// The spare units of each head; a goal has twice as many.
    pub spares: usize,
    /// The weight changes in one training on up to 96 rows. They grow with the root of the rows.
    pub steps: usize,
    /// The largest step of a weight, in leeways.
    pub rate: f32,
    /// How far the clamped phase draws an output toward its label; 1 is all the way.
    pub nudge: f32,
    /// The share of labels that are expected to be wrong.
    pub label_noise: f32,
    /// From 0, for decay in proportion to a change, to nearly 1, for a constant pull that leaves
    /// a few large changes.
    pub sparsity: f32,
    /// The leeway of a link that a rule states, as a share of its weight.
    pub stated: f32,
    /// That of a new link into a clause, times the root of the number of columns.
    pub added: f32,
    /// That of a new link from an input to an output, likewise.
    pub shortcut: f32,
    /// How much an input's leeways widen for each unit of its log odds ratio with a class.
    pub salience: f32,
    /// The leeway of the gain that a unit's stated links share.
    pub gain: f32,
    /// The leeway of a bias.
    pub bias: f32,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            graded: Style {
                sharpness: 8.0,
                spread: 1.5,
                reach: 0.5,
                spares: 0,
                steps: 25,
                rate: 0.5,
                nudge: 0.1,
                label_noise: 0.01,
                sparsity: 0.15,
                stated: 0.5,
                added: 0.3,
                shortcut: 1.5,
                salience: 1.0,
                gain: 0.5,
                bias: 2.0,
            },
            crisp: Style {
                sharpness: 4.0,
                spread: 10.0,
                reach: 3.0,
                spares: 1,
                steps: 30,
                rate: 0.5,
                nudge: 0.5,
                label_noise: 0.02,
                sparsity: 0.9,
                stated: 0.8,
                added: 5.0,
                shortcut: 0.0,
                salience: 0.0,
                gain: 0.2,
                bias: 1.0,
            },
            feedback: 0.02,
            folds: 4,
            freedoms: vec![0.5, 1.6],
            blending: 2.0,
            rounds: 8,
            hints: 20,
            caution: 0.8,
            loyalty: 5.0,
            graded_handicap: 2.0,
        }
    }
}

impl Params {
    /// Refuses a value out of its range.
    pub fn check(&self) -> Result<(), ParamError> {
        check_range("feedback", self.feedback, 0.0..=MAX_FEEDBACK)?;
        if self.folds != 0 {
            check_range("folds", self.folds, 2..=100)?;
        }
        check_range("freedoms", self.freedoms.len(), 1..=100)?;
        for &freedom in &self.freedoms {
            check_range("freedoms", freedom, 0.0..=100.0)?;
        }
        check_range("blending", self.blending, 0.001..=1e9)?;
        check_range("rounds", self.rounds, 0..=1000)?;
        check_range("hints", self.hints, 0..=200)?;
        check_range("caution", self.caution, 0.01..=100.0)?;
        check_range("loyalty", self.loyalty, -1e9..=1e9)?;
        check_range("graded_handicap", self.graded_handicap, -1e9..=1e9)?;
        self.graded.check()?;
        self.crisp.check()
    }
}

impl Style {
    fn check(&self) -> Result<(), ParamError> {
        check_range("sharpness", self.sharpness, 0.1..=50.0)?;
        check_range("spread", self.spread, 0.01..=100.0)?;
        check_range("spares", self.spares, 0..=100)?;
        check_range("steps", self.steps, 0..=100_000)?;
        check_range("rate", self.rate, 0.001..=10.0)?;
        check_range("nudge", self.nudge, 0.001..=1.0)?;
        check_range("label_noise", self.label_noise, 0.0..=0.49)?;
        check_range("sparsity", self.sparsity, 0.0..=0.99)?;
        let amounts = [
            ("reach", self.reach),
            ("stated", self.stated),
            ("added", self.added),
            ("shortcut", self.shortcut),
            ("salience", self.salience),
            ("gain", self.gain),
            ("bias", self.bias),
        ];
        let check = |(field, amount)| check_range(field, amount, 0.0..=100.0);
        amounts.into_iter().try_for_each(check)
    }
}
