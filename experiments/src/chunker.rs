//! A model of either learner.

use std::path::Path;

use anyhow::anyhow;
use clap::ValueEnum;
use netcore::Setting;
use rewrite::{Chunker, RuleSet};
use serde::de::DeserializeOwned;
use textfile::{FileError, InputError, parse_ron, versioned};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Learner {
    /// A unit for each rule and chunk; takes both modes
    #[default]
    Competitive,
    /// One hidden layer that all rules share; takes `mode stream`
    Backprop,
}

#[derive(Clone)]
pub enum Model {
    Competitive(Box<chunk_competitive::Model>),
    Backprop(Box<chunk_bp::Model>),
}

fn parse_params<P: DeserializeOwned>(text: &str) -> anyhow::Result<P> {
    parse_ron(text).map_err(|fault| anyhow!("in --params, {}", fault.cause))
}

impl Model {
    /// A network that knows only `rules`, which come from the file at `path`.
    pub fn new(
        learner: Learner,
        rules: RuleSet,
        path: &Path,
        params: &str,
        seed: u64,
    ) -> anyhow::Result<Self> {
        match learner {
            Learner::Competitive => {
                match chunk_competitive::Model::new(rules, parse_params(params)?, seed) {
                    Ok(model) => Ok(Self::Competitive(model.into())),
                    Err(chunk_competitive::Error::Rules(fault)) => Err(fault.in_file(path).into()),
                    Err(error) => Err(FileError::new(path, error).into()),
                }
            }
            Learner::Backprop => match chunk_bp::Model::new(rules, parse_params(params)?, seed) {
                Ok(model) => Ok(Self::Backprop(model.into())),
                Err(chunk_bp::Error::Code(fault)) => Err(fault.in_file(path).into()),
                Err(error) => Err(FileError::new(path, error).into()),
            },
        }
    }

    pub fn from_ron(text: &str) -> Result<Self, InputError> {
        match versioned::kind_of(text).as_deref() {
            Some(chunk_competitive::Model::KIND) => Ok(Self::Competitive(
                chunk_competitive::Model::from_ron(text)?.into(),
            )),
            Some(chunk_bp::Model::KIND) => {
                Ok(Self::Backprop(chunk_bp::Model::from_ron(text)?.into()))
            }
            Some(kind) => Err(InputError::whole(format!(
                "this is a model of kind `{kind}`, not a chunker"
            ))),
            None => Err(InputError::whole(
                "this is not a model file; `chunklab chunk train RULES -o MODEL` makes one",
            )),
        }
    }

    pub fn to_ron(&self) -> String {
        match self {
            Self::Competitive(model) => model.to_ron(),
            Self::Backprop(model) => model.to_ron(),
        }
    }

    pub fn learner(&self) -> Learner {
        match self {
            Self::Competitive(_) => Learner::Competitive,
            Self::Backprop(_) => Learner::Backprop,
        }
    }

    pub fn setting(&self) -> Setting {
        match self {
            Self::Competitive(model) => model.params().setting,
            Self::Backprop(model) => model.params().setting,
        }
    }

    pub fn chunker(&self) -> &dyn Chunker {
        match self {
            Self::Competitive(model) => &**model,
            Self::Backprop(model) => &**model,
        }
    }

    pub fn chunker_mut(&mut self) -> &mut dyn Chunker {
        match self {
            Self::Competitive(model) => &mut **model,
            Self::Backprop(model) => &mut **model,
        }
    }
}
