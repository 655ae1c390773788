//! The chunker's parameters.

use netcore::{ParamError, Setting, check_range};
use rewrite::{Mode, RuleSet};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::limits::{MAX_HIDDEN, MAX_WINDOW};

/// How the network is built and trained.
///
/// The paper gives no value for any of these, so every number is the project's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// As printed, or exact at every moment.
    pub setting: Setting,
    /// The symbols that the network sees at once, which bounds the length of a chunk. Without a
    /// value: three more than the longest rule and at least 6, but no more than the buffer.
    pub window: Option<usize>,
    /// Hidden units. Without a value it grows with the rules, from 16 as printed and 40 by default.
    pub hidden: Option<usize>,
    /// As printed: how many examples the teacher shows for each pattern of the rules.
    pub examples: u32,
    /// As printed: the teacher's learning rate.
    pub teacher_rate: f32,
    /// The learning rate for β and for rehearsal.
    pub rate: f32,
    /// The paper's self-supervision: two firings in a row make a target for β.
    pub chunk_targets: bool,
    /// The paper's shared hidden layer. Without it α performs on a copy that β cannot disturb,
    /// as it always does by default.
    pub shared_hidden: bool,
    /// The paper's rehearsal of α after each step of β.
    pub rehearsal: bool,
    /// The paper's contrast enhancement: α rehearses its pattern rounded to 0 and 1.
    pub contrast: bool,
    /// The paper's replacement of α by β.
    pub replacement: bool,
    /// The paper's position independence. Without it rules fire only at the buffer's right end,
    /// which changes answers and so needs the setting `AsPrinted`.
    pub position_independence: bool,
    /// β counts as learned after this many chunk examples in a row within `tolerance`.
    pub streak: u32,
    /// How far an output may be from its target and count as right.
    pub tolerance: f32,
    /// By default: how often a chunk must be seen before it is taught.
    pub sightings: u64,
    /// By default: the presentations before the first review. Each wait is twice the last.
    pub patience: u64,
    /// By default: the most passes of a drill over the regions of its lesson.
    pub passes: u32,
    /// By default: the most hidden units that may be added for regions that a drill left wrong.
    pub recruits: usize,
    /// By default: the most chunks at one time.
    pub max_chunks: usize,
    /// By default: a chunk that has not fired for this many presentations is no longer taught.
    pub fade_after: Option<u64>,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            setting: Setting::Default,
            window: None,
            hidden: None,
            examples: 10_000,
            teacher_rate: 0.2,
            rate: 0.1,
            chunk_targets: true,
            shared_hidden: true,
            rehearsal: true,
            contrast: true,
            replacement: true,
            position_independence: true,
            streak: 25,
            tolerance: 0.2,
            sightings: 3,
            patience: 1000,
            passes: 600,
            recruits: MAX_HIDDEN,
            max_chunks: 512,
            fade_after: Some(1_000_000),
        }
    }
}

impl Params {
    /// The paper's model, wrong answers included.
    pub fn as_printed() -> Self {
        Self {
            setting: Setting::AsPrinted,
            ..Self::default()
        }
    }

    /// Refuses values out of range.
    pub fn check(&self) -> Result<(), ParamError> {
        check_range("window", self.window.unwrap_or(1), 1..=MAX_WINDOW)?;
        check_range("hidden", self.hidden.unwrap_or(1), 1..=MAX_HIDDEN)?;
        check_range("examples", self.examples, 0..=10_000_000)?;
        check_range("teacher_rate", self.teacher_rate, 0.0..=10.0)?;
        check_range("rate", self.rate, 0.0..=10.0)?;
        check_range("streak", self.streak, 1..=1_000_000)?;
        check_range("tolerance", self.tolerance, 0.0..=0.5)?;
        check_range("sightings", self.sightings, 1..=1_000_000)?;
        check_range("patience", self.patience, 1..=1_000_000_000)?;
        check_range("passes", self.passes, 0..=1_000_000)?;
        check_range("recruits", self.recruits, 0..=MAX_HIDDEN)?;
        check_range("max_chunks", self.max_chunks, 0..=10_000)?;
        check_range("fade_after", self.fade_after.unwrap_or(1), 1..=u64::MAX)?;
        if self.is_exact() && !self.position_independence {
            return Err(ParamError {
                field: "position_independence",
                cause: "can be false only with `setting: AsPrinted`, since it changes answers"
                    .to_owned(),
            });
        }
        Ok(())
    }

    /// Refuses values out of range, and those that cannot serve for `rules`.
    pub fn check_for(&self, rules: &RuleSet) -> Result<(), ParamError> {
        self.check()?;
        if rules.mode() != Mode::Stream {
            return Err(ParamError {
                field: "rules",
                cause: format!("are a cascade, but {}", Error::Cascade),
            });
        }
        self.window_for(rules).map(drop)
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.setting == Setting::Default
    }

    /// Whether a frozen copy performs in place of the network that trains.
    pub(crate) fn freezes(&self) -> bool {
        self.is_exact() || !self.shared_hidden
    }

    pub(crate) fn window_for(&self, rules: &RuleSet) -> Result<usize, ParamError> {
        let longest = rules.width().max(1);
        let roomy = (longest + 3).clamp(6, MAX_WINDOW);
        let fitted = roomy.min(rules.buffer().unwrap_or(roomy)).max(longest);
        let window = self.window.unwrap_or(fitted);
        if window < longest || window > MAX_WINDOW {
            let cause = format!(
                "is {window}, but must hold the longest rule ({longest} symbols) and be at most \
                 {MAX_WINDOW}"
            );
            return Err(ParamError {
                field: "window",
                cause,
            });
        }
        Ok(window)
    }

    /// The size of the hidden layer, for rules that call for this many `cases`.
    pub(crate) fn hidden_for(&self, cases: usize) -> usize {
        let fitted = match self.setting {
            Setting::Default => (40 + 2 * cases).min(320),
            Setting::AsPrinted => (2 * cases).clamp(16, 320),
        };
        self.hidden.unwrap_or(fitted.next_multiple_of(8))
    }
}
