//! Shows from a unit's weights that it can't change an answer, or says why it might.
//!
//! Promotion turns the hazards found here into vetoes. Verification finds them again and checks
//! that the vetoes cover them.

mod cascade;
mod preimage;
mod stream;

use rewrite::{Change, Mode, RuleSet};

use crate::condition::Condition;
use crate::unit::Move;

/// That on every `input`, `change` does the work of `trace`.
pub(crate) struct Claim<'a> {
    pub input: Condition,
    pub change: &'a Change,
    /// Where the change ends.
    pub end: isize,
    pub trace: &'a [Move],
}

/// Inputs on which `rule` might come between the steps of a chunk.
pub(crate) struct Hazard {
    pub input: Condition,
    pub rule: usize,
}

/// Why a claim could not be shown. Each number is a rule's.
pub(crate) enum Doubt {
    /// A step of the trace doesn't match on these inputs.
    Unmatched(usize, Option<Condition>),
    OtherResult,
    Disturbed(usize),
    TooManyExceptions,
    NoSaving,
}

impl Doubt {
    pub fn describe(&self, rules: &RuleSet) -> String {
        let name = |rule: &usize| &rules.rules()[*rule].name;
        match self {
            Self::Unmatched(rule, _) => format!("it could fire where {} would not", name(rule)),
            Self::OtherResult => "its rules are not sure to give the result that it writes".into(),
            Self::Disturbed(rule) => {
                format!(
                    "{} could come between its steps and alter the result",
                    name(rule)
                )
            }
            Self::NoSaving => {
                "later rules would fire on its result, so it would save nothing".into()
            }
            Self::TooManyExceptions => "it would need too many exceptions".into(),
        }
    }
}

impl Claim<'_> {
    /// The inputs to keep the unit from. A `gated` unit fires only where its first rule has won.
    pub fn hazards(&self, rules: &RuleSet, gated: bool) -> Result<Vec<Hazard>, Doubt> {
        match rules.mode() {
            Mode::Stream => stream::hazards(rules, self, gated),
            Mode::Cascade => cascade::hazards(rules, self),
        }
    }
}

/// Adds `more` hazards to those `kept`, merging any that it can.
pub(crate) fn simplified(mut kept: Vec<Hazard>, more: Vec<Hazard>) -> Vec<Hazard> {
    for mut hazard in more {
        if kept.iter().any(|other| hazard.input.implies(&other.input)) {
            continue;
        }
        while let Some(wider) = (kept.iter())
            .filter_map(|other| hazard.input.merged(&other.input))
            .find(|wider| *wider != hazard.input)
        {
            hazard.input = wider;
        }
        kept.retain(|other| !other.input.implies(&hazard.input));
        kept.push(hazard);
    }
    kept
}
