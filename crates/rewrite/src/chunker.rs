//! What both chunkers offer.

use serde::Serialize;

use crate::{Rewriter, RuleSet, Runaway, Symbol, Verification};

/// A network that applies a rule set, and learns to do in one firing what took several.
pub trait Chunker {
    /// The rules that it started from.
    fn rules(&self) -> &RuleSet;

    /// Rewrites `word`, which has no edges, and learns from its own firings.
    fn learn(&mut self, word: &[Symbol]) -> Result<(), Runaway>;

    /// Ends a run of training. More words may follow.
    fn finish(&mut self) {}

    /// The network as it stands, with learning off.
    fn rewriter(&self) -> Box<dyn Rewriter + '_>;

    /// The active chunks, and those that were withheld.
    fn chunks(&self) -> Vec<ChunkInfo>;

    /// Checks the network against its rules.
    fn verify(&self) -> Verification;
}

/// A chunk, for people to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ChunkInfo {
    /// The name that traces and other chunks know it by.
    pub name: String,
    /// What it does, in the rule notation.
    pub rule: String,
    /// The surroundings in which it stays silent.
    pub exceptions: Vec<String>,
    /// The rules or chunks whose firings it was formed from.
    pub parents: Vec<String>,
    /// The base rules that it stands for, in firing order.
    pub steps: Vec<String>,
    /// The presentation at which it formed.
    pub formed_at: u64,
    /// How often it has fired in training.
    pub uses: u64,
    /// A word on which it fires.
    pub example: String,
    /// Why it was not promoted, or `None` if it is active.
    pub withheld: Option<String>,
}
