//! The record of each unit's life, as plain data for pictures and experiments.

use std::collections::VecDeque;

use rewrite::Codes;
use serde::{Deserialize, Serialize};

use crate::condition::Condition;
use crate::learn::{Plastic, Weight};
use crate::model::Model;
use crate::unit::{Move, Unit, unit_name};

/// How many ended lives a model remembers. The oldest are forgotten first.
pub const REMEMBERED_LIVES: usize = 256;

/// How a unit returned to the inactive state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It was a runner-up too close to the winner.
    Killed,
    /// It went too long without firing.
    Decayed,
    /// It had been idle for longest when units ran short.
    Evicted,
    /// It was ready for promotion, but could not be shown safe.
    Withheld,
}

/// How often each thing has happened to units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    /// Units that became plastic, or were installed.
    pub recruited: u64,
    /// Plastic units that became active.
    pub promoted: u64,
    /// See [`Ending::Killed`].
    pub killed: u64,
    /// See [`Ending::Decayed`].
    pub decayed: u64,
    /// See [`Ending::Evicted`].
    pub evicted: u64,
    /// See [`Ending::Withheld`].
    pub withheld: u64,
}

/// One unit from its recruitment on. Times are counted in presentations.
#[derive(Clone, Debug, PartialEq)]
pub struct Life {
    /// The name that listings and traces use.
    pub name: String,
    /// The base rules that it stands for, in order: one for a base unit.
    pub steps: Vec<String>,
    /// Its weights in the rule notation, while it is active.
    pub rule: Option<String>,
    /// When it became plastic.
    pub recruited_at: u64,
    /// When it became active, if it did.
    pub promoted_at: Option<u64>,
    /// When and how it became inactive again, if it did.
    pub ended: Option<(u64, Ending)>,
    /// How often it has fired.
    pub uses: u64,
    /// Its last weights: a row for each slot from left to right, and a column for each of
    /// [`Model::feature_labels`].
    pub weights: Vec<Vec<f32>>,
}

/// A life as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    pub serial: u64,
    pub trace: Vec<Move>,
    recruited_at: u64,
    promoted_at: Option<u64>,
    ended: Option<(u64, Ending)>,
    uses: u64,
    /// Where its last slot ends.
    pub end: isize,
    #[serde(with = "crate::learn::runs")]
    pub weights: Vec<Weight>,
}

impl Record {
    pub fn of_plastic(unit: Plastic) -> Self {
        Self {
            serial: unit.origin.serial,
            trace: unit.recipe.trace.clone(),
            recruited_at: unit.origin.recruited_at,
            promoted_at: None,
            ended: None,
            uses: 0,
            end: unit.recipe.span.end,
            weights: unit.weights,
        }
    }

    pub fn of_active(unit: &Unit, codes: &Codes) -> Self {
        let features = features_of(&unit.weights, codes);
        let value = 1.0 / features.len() as f32;
        let weight = |(at, feature)| Weight { at, feature, value };
        Self {
            serial: unit.origin.serial,
            trace: unit.trace.clone(),
            recruited_at: unit.origin.recruited_at,
            promoted_at: Some(unit.promoted_at),
            ended: None,
            uses: unit.uses,
            end: unit.weights.span().end,
            weights: features.into_iter().map(weight).collect(),
        }
    }
}

/// The slots and features that an active unit's weight is spread over.
pub(crate) fn features_of(weights: &Condition, codes: &Codes) -> Vec<(isize, usize)> {
    let slot = |(at, set)| {
        codes
            .shared(set)
            .into_iter()
            .map(move |feature| (at, feature))
    };
    weights.tests().flat_map(slot).collect()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct History {
    pub tally: Tally,
    pub ended: VecDeque<Record>,
}

impl History {
    pub fn end(&mut self, mut record: Record, now: u64, ending: Ending) {
        *match ending {
            Ending::Killed => &mut self.tally.killed,
            Ending::Decayed => &mut self.tally.decayed,
            Ending::Evicted => &mut self.tally.evicted,
            Ending::Withheld => &mut self.tally.withheld,
        } += 1;
        record.ended = Some((now, ending));
        if self.ended.len() >= REMEMBERED_LIVES {
            self.ended.pop_front();
        }
        self.ended.push_back(record);
    }
}

impl Model {
    /// How many units have been recruited, promoted and recycled so far.
    pub fn tally(&self) -> Tally {
        self.history.tally
    }

    /// The names of the input features, which head the columns of [`Life::weights`].
    pub fn feature_labels(&self) -> Vec<String> {
        let codes = &self.setup.codes;
        Vec::from_iter((0..codes.width()).map(|feature| codes.label(feature).to_owned()))
    }

    /// Every active and plastic unit and the last [`REMEMBERED_LIVES`] that ended, in the order of
    /// their recruitment.
    pub fn lives(&self) -> Vec<Life> {
        let active = self.active.units.iter().map(|unit| {
            let record = Record::of_active(unit, &self.setup.codes);
            (record, Some(self.notation(unit)))
        });
        let plastic = self.pools.units().into_iter().cloned();
        let others = (plastic.map(Record::of_plastic)).chain(self.history.ended.iter().cloned());
        let mut records = Vec::from_iter(active.chain(others.map(|record| (record, None))));
        records.sort_by_key(|(record, _)| record.serial);
        let lives = records.into_iter();
        Vec::from_iter(lives.map(|(record, rule)| self.life(record, rule)))
    }

    fn life(&self, record: Record, rule: Option<String>) -> Life {
        let rules = &self.setup.rules;
        let positions = record.weights.iter().map(|weight| weight.at);
        let start = positions.fold(record.end - 1, isize::min);
        let mut weights = vec![vec![0.0; self.setup.codes.width()]; (start..record.end).len()];
        for weight in &record.weights {
            weights[(weight.at - start) as usize][weight.feature] = weight.value;
        }
        Life {
            name: unit_name(rules, &record.trace, record.serial),
            steps: self.step_names(&record.trace),
            rule,
            recruited_at: record.recruited_at,
            promoted_at: record.promoted_at,
            ended: record.ended,
            uses: record.uses,
            weights,
        }
    }
}
