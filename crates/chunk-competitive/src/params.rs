//! The chunker's parameters, with a switch for every mechanism.

use netcore::{ParamError, Setting, check_range};
use rewrite::Mode;
use serde::{Deserialize, Serialize};

/// The most chunks, and the most plastic units, that a model may be allowed.
pub const MAX_UNITS: usize = 100_000;

/// What decides which plastic units compete for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pooling {
    /// Nothing: all of them compete, on the input alone.
    Single,
    /// The change pattern, as in the paper.
    Change,
    /// The rules that fired and where, which also fixes the change.
    Trace,
}

/// How the winning plastic unit moves its weights toward an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Update {
    /// A tenth of the way toward the example, as in ordinary competitive learning.
    Average,
    /// The weights of features that the example lacks go to zero.
    Intersect,
}

/// The parameters of a [`Model`](crate::Model). A field left at `None` follows the setting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// By default a chunk is promoted only with a proof that it changes no answer.
    pub setting: Setting,
    /// Learn the base rules from a teacher's examples, as in the paper, instead of installing them.
    /// Only as printed, and in stream mode. Default: off.
    pub teach: bool,
    /// `Change` as printed (the paper's), `Trace` by default (the project's).
    pub pooling: Option<Pooling>,
    /// `Average` as printed (the paper's, at the project's rate), `Intersect` by default.
    pub update: Option<Update>,
    /// Keep each plastic unit's weights at a sum of 1 (the paper's). Default: on.
    pub normalise: bool,
    /// A new unit is recruited when the pool's best activation is below this.
    /// 0.5 as printed, 0 by default (both the project's).
    pub recruit_below: Option<f32>,
    /// Kill a runner-up that comes close to the winner (the paper's). Default: on.
    pub kill_runner_up: bool,
    /// How close, as a share of the winner's activation. Default: 0.8 (the project's).
    pub runner_up_above: f32,
    /// The count at which a plastic unit becomes active.
    /// 25 as printed (the paper's), 4 by default (the project's).
    pub promote_at: Option<u32>,
    /// That count rises by one for each so many active chunks, since every chunk makes the others
    /// slower to find. 0, which switches this off, as printed; 40 by default (the project's).
    pub crowding: Option<usize>,
    /// Favour units whose weights are spread widely (the paper's). By default the spread is counted
    /// in the firings that a unit stands for. Default: on.
    pub distributedness: bool,
    /// The inhibition that a unit gains when a chunk made from it is promoted (the paper's).
    /// 0 switches it off. Default: 0.001 (the project's).
    pub bias: f32,
    /// Recycle active units that have stopped firing (the paper's). By default base units are
    /// spared. Default: on.
    pub decay: bool,
    /// After how many presentations. 200 as printed (the paper's), 500,000 by default (the project's).
    pub decay_after: Option<u64>,
    /// Let chunks take part in further chunks (the paper's). Default: on.
    pub chunks_of_chunks: bool,
    /// At promotion, drop the weights that the proof doesn't need (the project's). It has no effect
    /// as printed. Default: on.
    pub generalise: bool,
    /// A chunk that needs more vetoes than this is withheld. Default: 48 (the project's).
    pub max_exceptions: usize,
    /// Beyond this many chunks, those idle for longest are recycled. Default: 4,096 (the project's).
    pub max_chunks: usize,
    /// Likewise for plastic units. Default: 2,048 (the project's).
    pub max_plastic: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            setting: Setting::Default,
            teach: false,
            pooling: None,
            update: None,
            normalise: true,
            recruit_below: None,
            kill_runner_up: true,
            runner_up_above: 0.8,
            promote_at: None,
            crowding: None,
            distributedness: true,
            bias: 0.001,
            decay: true,
            decay_after: None,
            chunks_of_chunks: true,
            generalise: true,
            max_exceptions: 48,
            max_chunks: 4096,
            max_plastic: 2048,
        }
    }
}

impl Params {
    /// The paper's chunker, wrong answers included.
    pub fn as_printed() -> Self {
        Self {
            setting: Setting::AsPrinted,
            ..Self::default()
        }
    }

    /// Refuses a value out of range, and teaching in the default setting.
    pub fn check(&self) -> Result<(), ParamError> {
        check_range("recruit_below", self.recruit_below(), 0.0..=1.0)?;
        check_range("runner_up_above", self.runner_up_above, 0.0..=1.0)?;
        check_range("promote_at", self.promote_at(), 1..=1_000_000)?;
        check_range("bias", self.bias, 0.0..=1.0)?;
        check_range("decay_after", self.decay_after(), 1..=1 << 50)?;
        check_range("max_exceptions", self.max_exceptions, 0..=256)?;
        check_range("max_chunks", self.max_chunks, 1..=MAX_UNITS)?;
        check_range("max_plastic", self.max_plastic, 1..=MAX_UNITS)?;
        if self.teach && self.exact() {
            let cause = "needs `setting: AsPrinted`, since a taught rule can come out wrong".into();
            return Err(ParamError {
                field: "teach",
                cause,
            });
        }
        Ok(())
    }

    /// As [`check`](Self::check), and refuses teaching for a cascade.
    pub fn check_for(&self, mode: Mode) -> Result<(), ParamError> {
        if self.teach && mode == Mode::Cascade {
            let (field, cause) = ("teach", "needs rules in stream mode".into());
            return Err(ParamError { field, cause });
        }
        self.check()
    }

    pub(crate) fn exact(&self) -> bool {
        self.setting == Setting::Default
    }

    fn or<T>(&self, chosen: Option<T>, as_printed: T, default: T) -> T {
        chosen.unwrap_or(if self.exact() { default } else { as_printed })
    }

    pub(crate) fn pooling(&self) -> Pooling {
        self.or(self.pooling, Pooling::Change, Pooling::Trace)
    }

    pub(crate) fn update(&self) -> Update {
        self.or(self.update, Update::Average, Update::Intersect)
    }

    pub(crate) fn recruit_below(&self) -> f32 {
        self.or(self.recruit_below, 0.5, 0.0)
    }

    pub(crate) fn promote_at(&self) -> u32 {
        self.or(self.promote_at, 25, 4)
    }

    /// The count that promotion takes while `chunks` are active.
    pub(crate) fn count_needed(&self, chunks: usize) -> u32 {
        let extra = chunks.checked_div(self.or(self.crowding, 0, 40));
        self.promote_at() + extra.unwrap_or(0) as u32
    }

    pub(crate) fn decay_after(&self) -> u64 {
        self.or(self.decay_after, 200, 500_000)
    }
}
