//! What refinement leaves: a network, the rules that it holds, and what has changed.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::{Change, Graded};
use crate::{Classes, Compiled, Feature, Prediction, Theory};

/// A network that has learned from labelled rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Refined {
    classes: Classes,
    changes: Vec<Change>,
    held: Held,
}

/// A [`Refined`] as a file gives it, not yet checked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    classes: Classes,
    changes: Vec<Change>,
    held: Held,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Held {
    Crisp(Box<Compiled>),
    Graded {
        network: Box<Graded>,
        rules: Box<Theory>,
        agreement: (usize, usize),
    },
}

/// The network of a model.
#[derive(Clone, Copy, Debug)]
pub enum Network<'a> {
    /// One that answers exactly as its rules do.
    Crisp(&'a Compiled),
    /// One that weighs evidence, and that rules can only approximate.
    Graded(&'a Graded),
}

impl<'a> Network<'a> {
    /// What the network asks of a table, in the order of a row's values.
    pub fn features(self) -> &'a [Feature] {
        match self {
            Self::Crisp(network) => network.theory().features(),
            Self::Graded(network) => network.features(),
        }
    }

    /// Relaxes on each of `rows`, which hold the truth of each of the [features](Self::features).
    pub fn predict(self, rows: ArrayView2<bool>) -> Vec<Prediction> {
        match self {
            Self::Crisp(network) => network.predict(rows),
            Self::Graded(network) => network.predict(rows),
        }
    }
}

impl Refined {
    pub(super) fn new(classes: Classes, changes: Vec<Change>, held: Held) -> Self {
        Self {
            classes,
            changes,
            held,
        }
    }

    /// The network that answers.
    pub fn network(&self) -> Network<'_> {
        match &self.held {
            Held::Crisp(network) => Network::Crisp(network),
            Held::Graded { network, .. } => Network::Graded(network),
        }
    }

    /// The names of its answers.
    pub fn classes(&self) -> &Classes {
        &self.classes
    }

    /// What the network holds, as a theory.
    pub fn rules(&self) -> &Theory {
        match &self.held {
            Held::Crisp(network) => network.theory(),
            Held::Graded { rules, .. } => rules,
        }
    }

    /// How the [rules](Self::rules) differ from the theory that was refined.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// On how many of how many training rows the rules answer as a graded network does. A crisp
    /// network has no such figure, since it agrees with its rules on every row.
    pub fn agreement(&self) -> Option<(usize, usize)> {
        match self.held {
            Held::Crisp(_) => None,
            Held::Graded { agreement, .. } => Some(agreement),
        }
    }

    pub(crate) fn practised(&self, network: Compiled) -> Self {
        let held = Held::Crisp(Box::new(network));
        Self::new(self.classes.clone(), self.changes.clone(), held)
    }
}

impl TryFrom<Parts> for Refined {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let refined = Self::new(parts.classes, parts.changes, parts.held);
        let goals = refined.rules().goals().len();
        let outputs = match refined.network() {
            Network::Crisp(_) => goals,
            Network::Graded(network) => network.net().outputs.len(),
        };
        if [goals, outputs] != [refined.classes.goals(); 2] {
            return Err("the classes, the goals and the outputs differ in number");
        }
        match refined.agreement() {
            Some((agreeing, rows)) if agreeing > rows || rows == 0 => {
                Err("the rules agree on more rows than there are")
            }
            _ => Ok(refined),
        }
    }
}
