//! The chunker as its users see it.

use netcore::random::stream;
use rewrite::{
    Change, ChunkInfo, Chunker, Engine, Mode, Reach, Rewriter, RuleSet, Runaway, StringBuffer,
    Symbol, Verification, View,
};
use serde::{Deserialize, Serialize};

use crate::error::within;
use crate::ledger::Ledger;
use crate::limits::{MAX_PATTERNS, MAX_WEIGHTS, TRUSTED_FIRINGS};
use crate::memo::Memo;
use crate::network::{Network, Trainee};

use crate::performer::Performer;
use crate::practice::{Practice, Scratch};
use crate::replay::{Replay, Step};
use crate::window::{Cube, Windows};
use crate::{Error, Params, lesson, outputs, teacher};

/// The backpropagation chunker. Train it and run it through [`Chunker`].
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) state: State,
    pub(crate) windows: Windows,
    /// The copy that performs, unless the trainee does.
    pub(crate) frozen: Option<Memo>,
    /// Taken out while a word is being learned.
    workspace: Option<Box<(StringBuffer, Scratch, Vec<Symbol>)>>,
}

/// What a model file holds, beside the frozen copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    pub rules: RuleSet,
    pub params: Params,
    pub seed: u64,
    pub presentations: u64,
    /// The chunk examples in a row that β has had right.
    pub streak: u32,
    /// How often β has replaced α since the rules were installed.
    pub replacements: u64,
    /// The presentation of the last review.
    pub reviewed_at: u64,
    pub ledger: Ledger,
    pub trainee: Trainee,
}

impl Model {
    /// A network in which a teacher has installed `rules`.
    ///
    /// In the default setting it has been proved to agree with them on every word.
    pub fn new(rules: RuleSet, params: Params, seed: u64) -> Result<Self, Error> {
        let windows = windows_for(&rules, &params)?;
        let outputs = outputs::for_patterns(rules.patterns(), !params.is_exact());
        let regions = if params.is_exact() {
            lesson::regions(&windows, rules.patterns(), &[])?
        } else {
            Vec::new()
        };
        let units = params.hidden_for(
            outputs
                .len()
                .max(rules.patterns().len())
                .max(regions.len() / 4),
        );
        let connected = windows.rows().max(windows.inputs) + outputs.len();
        within(units * connected, MAX_WEIGHTS, "weights")?;
        let random = &mut stream(seed, 0, "installation");
        let mut trainee = Trainee::new(&windows, units, outputs, params.is_exact(), random);
        if !params.is_exact() {
            teacher::install(&windows, rules.patterns(), &params, &mut trainee, random);
        }
        let copy = (params.freezes() && !params.is_exact()).then(|| trainee.network.clone());
        let state = State {
            rules,
            params,
            seed,
            presentations: 0,
            streak: 0,
            replacements: 0,
            reviewed_at: 0,
            ledger: Ledger::default(),
            trainee,
        };
        let mut model = Self::assemble(state, windows, copy);
        if model.state.params.is_exact() {
            model.teach(&regions)?;
        }
        Ok(model)
    }

    pub(crate) fn assemble(state: State, windows: Windows, frozen: Option<Network>) -> Self {
        let regions = if state.params.is_exact() && frozen.is_some() {
            state.taught_regions(&windows)
        } else {
            Vec::new()
        };
        Self {
            frozen: frozen.map(|network| Memo::new(&windows, network, regions.into())),
            state,
            windows,
            workspace: None,
        }
    }

    /// The parameters that it was made with.
    pub fn params(&self) -> &Params {
        &self.state.params
    }

    /// The symbols shifted in so far in training, each word's two edges included.
    pub fn presentations(&self) -> u64 {
        self.state.presentations
    }

    /// How often β has replaced α.
    pub fn replacements(&self) -> u64 {
        self.state.replacements
    }

    /// The hidden units that backpropagation trains.
    pub fn hidden_units(&self) -> usize {
        self.state.trainee.network.hidden_units()
    }

    /// The hidden units that were added for regions which backpropagation left wrong.
    pub fn recruited_units(&self) -> usize {
        self.performing()
            .hidden_units()
            .saturating_sub(self.hidden_units())
    }

    /// Runs one presentation on a buffer that holds `contents`, and returns the number of firings.
    pub fn settle(&self, contents: &mut Vec<Symbol>) -> Result<usize, Runaway> {
        Performer::new(self).settle(contents)
    }

    /// The network whose answers count.
    pub(crate) fn performing(&self) -> &Network {
        self.frozen
            .as_ref()
            .map_or(&self.state.trainee.network, Memo::network)
    }

    pub(crate) fn reach(&self) -> Reach {
        Reach {
            behind: self.windows.width,
            ahead: 0,
        }
    }

    /// What a firing counts for against the loop guard, after `earlier` ones in its presentation.
    ///
    /// As printed, a network may loop where the rules don't. It is stopped at the first unsound
    /// firing of a long run, and not many thousands later.
    pub(crate) fn charge(&self, earlier: usize, view: View<'_>, change: &Change) -> usize {
        let is_suspect = earlier >= TRUSTED_FIRINGS && !self.params().is_exact();
        if is_suspect && self.explain_view(view, change).is_none() {
            usize::MAX
        } else {
            1
        }
    }

    #[cold]
    pub(crate) fn explain_view(&self, view: View<'_>, change: &Change) -> Option<Vec<Step>> {
        let mut window = Vec::new();
        self.windows
            .read(&view.symbols[..view.end], view.offset == 0, &mut window);
        self.explain(&window, change)
    }

    /// The base firings that `change` amounts to in `window`, unless it is unsound there.
    pub(crate) fn explain(&self, window: &[usize], change: &Change) -> Option<Vec<Step>> {
        let mut replay = Replay::new(self.rules().patterns(), self.windows.cube_of(window));
        replay.explain(change).ok().map(|()| replay.steps)
    }
}

impl State {
    /// Cubes that hold every window, cut as the rules and the taught chunks suggest.
    pub fn taught_regions(&self, windows: &Windows) -> Vec<Cube> {
        let taught = self
            .ledger
            .records
            .iter()
            .filter(|(_, record)| record.is_taught());
        let chunks: Vec<_> = taught.map(|(steps, _)| &steps[..]).collect();
        match lesson::regions(windows, self.rules.patterns(), &chunks) {
            Ok(regions) => regions.into_iter().map(|region| region.cube).collect(),
            Err(_) => vec![windows.everything(windows.width)],
        }
    }
}

pub(crate) fn windows_for(rules: &RuleSet, params: &Params) -> Result<Windows, Error> {
    params.check()?;
    if rules.mode() != Mode::Stream {
        return Err(Error::Cascade);
    }
    within(rules.patterns().len(), MAX_PATTERNS, "patterns")?;
    Windows::new(rules, params)
}

impl Chunker for Model {
    fn rules(&self) -> &RuleSet {
        &self.state.rules
    }

    fn learn(&mut self, word: &[Symbol]) -> Result<(), Runaway> {
        let mut workspace = self.workspace.take().unwrap_or_else(|| {
            Box::new((
                StringBuffer::new(self.rules()),
                Scratch::default(),
                Vec::new(),
            ))
        });
        let (buffer, scratch, form) = &mut *workspace;
        word.clone_into(form);
        let outcome = buffer.run(
            &mut Practice {
                model: self,
                scratch,
                word,
            },
            form,
            None,
        );
        scratch.abandon();
        self.workspace = Some(workspace);
        if outcome.is_err() {
            // As printed the network may loop where the rules don't. Only theirs is an error.
            Engine::new(self.rules()).rewrite(&mut word.to_vec(), None)?;
        }
        self.review_if_due();
        Ok(())
    }

    fn finish(&mut self) {
        if self.state.params.is_exact() {
            self.review();
        }
    }

    fn rewriter(&self) -> Box<dyn Rewriter + '_> {
        Box::new(Performer::new(self))
    }

    fn chunks(&self) -> Vec<ChunkInfo> {
        crate::listing::chunks(self)
    }

    fn verify(&self) -> Verification {
        crate::proof::verify(self)
    }
}
