//! Model files.

use std::borrow::Cow;

use rewrite::Symbol;
use serde::{Deserialize, Serialize};
use textfile::{InputError, versioned};

use crate::ledger::Record;
use crate::limits::{MAX_STEPS, MAX_WEIGHTS};
use crate::memo::Memo;
use crate::model::{Model, State, windows_for};
use crate::network::Network;
use crate::replay::Step;
use crate::window::Windows;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<'a> {
    training: Cow<'a, State>,
    /// The network that answers, unless the trainee does.
    performer: Option<Cow<'a, Network>>,
}

impl Model {
    /// The kind that its model files declare.
    pub const KIND: &'static str = "backprop";

    /// The text of a model file, which holds the rules and all that further training needs.
    pub fn to_ron(&self) -> String {
        let saved = Saved {
            training: Cow::Borrowed(&self.state),
            performer: self.frozen.as_ref().map(Memo::network).map(Cow::Borrowed),
        };
        versioned::to_ron(Self::KIND, FORMAT, &saved)
    }

    /// Reads a model file. Sizes and indices are checked here, and the answers by `verify`.
    pub fn from_ron(text: &str) -> Result<Self, InputError> {
        let saved: Saved<'_> = versioned::from_ron(Self::KIND, FORMAT, text)?;
        let (state, performer) = (
            saved.training.into_owned(),
            saved.performer.map(Cow::into_owned),
        );
        let damaged =
            |cause: String| InputError::whole(format!("the model file is damaged: {cause}"));
        let windows =
            windows_for(&state.rules, &state.params).map_err(|error| damaged(error.to_string()))?;
        check(&state, performer.as_ref(), &windows).map_err(|cause| damaged(cause.to_owned()))?;
        Ok(Self::assemble(state, windows, performer))
    }
}

fn require(holds: bool, cause: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(cause) }
}

fn check(
    state: &State,
    performer: Option<&Network>,
    windows: &Windows,
) -> Result<(), &'static str> {
    let trainee = &state.trainee.network;
    check_network(trainee, state, windows)?;
    require(
        state.trainee.beta.shape() == trainee.alpha.shape(),
        "`beta` and `alpha` differ in shape",
    )?;
    require(
        performer.is_some() == state.params.freezes(),
        "`performer` does not go with the parameters",
    )?;
    if let Some(performer) = performer {
        check_network(performer, state, windows)?;
        require(
            trainee.outputs.starts_with(&performer.outputs),
            "the two networks' `outputs` differ",
        )?;
    }
    let mut records = state.ledger.records.iter();
    records.try_for_each(|(steps, record)| check_record(steps, record, state, windows))
}

fn check_network(network: &Network, state: &State, windows: &Windows) -> Result<(), &'static str> {
    let (units, outputs) = (network.hidden_units(), network.outputs.len());
    let fits = network.hidden.shape() == [windows.inputs, units, units];
    require(
        fits && units > 0,
        "`hidden` does not fit the rules' input units and its own `bias`",
    )?;
    require(
        network.alpha.shape() == [outputs, units, outputs],
        "`alpha` does not fit `hidden` and `outputs`",
    )?;
    require(
        units * windows.rows() <= MAX_WEIGHTS,
        "the network is larger than any that can be trained",
    )?;
    let letters = Symbol::OTHER.index() + 1..state.rules.alphabet().len();
    let is_letter = |symbol| {
        symbol == Symbol::from_index(Symbol::index(symbol)) && letters.contains(&symbol.index())
    };
    network.outputs.iter().try_for_each(|output| {
        require(
            output.back <= windows.width,
            "an output unit lies outside the window",
        )?;
        require(
            output.symbols().into_iter().all(is_letter),
            "an output unit names a symbol that the rules lack",
        )
    })
}

fn check_record(
    steps: &[Step],
    record: &Record,
    state: &State,
    windows: &Windows,
) -> Result<(), &'static str> {
    let has_parents = (1..steps.len()).contains(&record.first_parent);
    require(
        has_parents && steps.len() <= MAX_STEPS,
        "a chunk's steps do not divide between two parents",
    )?;
    let is_step = |step: &Step| {
        step.pattern < state.rules.patterns().len()
            && step.offset <= rewrite::limits::MAX_WORD_BYTES
    };
    require(
        steps[0].offset == 0 && steps.iter().all(is_step),
        "a chunk has a step that the rules lack",
    )?;
    let positions = record.window.iter().map(|&row| windows.at(row).0);
    require(
        positions.eq(0..=windows.width),
        "a chunk's `window` does not fit the rules",
    )
}
