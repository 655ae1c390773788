//! The model, which ties the units to their rules.

use netcore::ParamError;
use netcore::random::stream;
use rewrite::{ChunkInfo, Chunker, Codes, Rewriter, RuleSet, Runaway, Symbol, Verification};
use rustc_hash::FxHashMap;
use textfile::InputError;

use crate::active::{Active, installed};
use crate::learn::{Pools, Recipes, Watch, Withheld};
use crate::life::History;
use crate::params::Params;
use crate::perform::{Bank, MAX_WEIGHT_BYTES, Performer};
use crate::unit::{Move, Unit};

/// Why a model could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A parameter is out of range, or doesn't suit the rules.
    #[error(transparent)]
    Params(#[from] ParamError),
    /// The rules can't be given an input code, or are too many.
    #[error(transparent)]
    Rules(#[from] InputError),
}

/// What stays fixed while a model learns.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub rules: RuleSet,
    pub params: Params,
    pub codes: Codes,
}

impl Setup {
    pub fn new(rules: RuleSet, params: Params) -> Result<Self, Error> {
        params.check_for(rules.mode())?;
        let bytes = Bank::bytes_for(
            rules.patterns().len(),
            rules.width(),
            rules.alphabet().len(),
        );
        if bytes > MAX_WEIGHT_BYTES {
            return Err(Error::Rules(InputError::whole(format!(
                "the units for these rules and symbols would need {} MiB of weights, and the limit is {}",
                bytes >> 20,
                MAX_WEIGHT_BYTES >> 20
            ))));
        }
        let codes = Codes::new(&rules)?;
        Ok(Self {
            rules,
            params,
            codes,
        })
    }
}

/// The competitive chunker. It learns and rewrites through [`Chunker`].
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) setup: Setup,
    pub(crate) active: Active,
    pub(crate) pools: Pools,
    pub(crate) withheld: FxHashMap<Vec<Move>, Withheld>,
    pub(crate) history: History,
    /// The presentations so far.
    pub(crate) now: u64,
    /// No unit that can decay has been idle since before this.
    pub(crate) first_idle: u64,
    pub(crate) recipes: Recipes,
    watch: Option<Box<Watch>>,
}

impl Model {
    /// A network with a unit for each pattern of `rules`, and no chunks.
    ///
    /// Only the teacher draws random numbers, so `seed` matters only with [`Params::teach`].
    pub fn new(rules: RuleSet, params: Params, seed: u64) -> Result<Self, Error> {
        let setup = Setup::new(rules, params)?;
        if setup.params.teach {
            let mut model = Self::with_units(setup, Vec::new());
            model.teach(&mut stream(seed, 0, "teacher"));
            return Ok(model);
        }
        let units = installed(&setup.rules);
        let mut model = Self::with_units(setup, units);
        model.history.tally.recruited = model.setup.rules.patterns().len() as u64;
        Ok(model)
    }

    pub(crate) fn with_units(setup: Setup, units: Vec<Unit>) -> Self {
        Self {
            active: Active::new(units, &setup),
            setup,
            pools: Pools::default(),
            withheld: FxHashMap::default(),
            history: History::default(),
            now: 0,
            first_idle: 0,
            recipes: Recipes::default(),
            watch: None,
        }
    }

    /// The parameters that it learns with.
    pub fn params(&self) -> &Params {
        &self.setup.params
    }

    /// The presentations so far: one for each symbol and edge of a word, or example of the teacher's.
    pub fn presentations(&self) -> u64 {
        self.now
    }
}

impl Chunker for Model {
    fn rules(&self) -> &RuleSet {
        &self.setup.rules
    }

    fn learn(&mut self, word: &[Symbol]) -> Result<(), Runaway> {
        let mut watch = (self.watch.take()).unwrap_or_else(|| Box::new(Watch::new(self)));
        let outcome = watch.learn(self, word);
        self.watch = Some(watch);
        outcome
    }

    fn rewriter(&self) -> Box<dyn Rewriter + '_> {
        Box::new(Performer::new(self))
    }

    fn chunks(&self) -> Vec<ChunkInfo> {
        self.listing()
    }

    fn verify(&self) -> Verification {
        self.verdict()
    }
}
