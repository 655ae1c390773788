//! The record of which chunks the model has met, and what became of each.
//!
//! It chooses what a review teaches and gives chunks their names. It never answers for the network.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_RECORDS;
use crate::replay::Step;

/// Why a chunk does not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Reason {
    TooLong,
    RightContext,
    Cancels,
    /// It is safe, and no review has taken it up.
    Waiting,
    NoRoom,
    Unlearned,
    Faded,
    Superseded,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    /// How many of the steps are the first parent's.
    pub first_parent: usize,
    pub withheld: Option<Reason>,
    /// The times it was seen in two firings where one would have been safe.
    pub sightings: u64,
    pub formed_at: u64,
    pub uses: u64,
    /// The presentation at which it last fired, or else formed.
    pub used_at: u64,
    pub example: String,
    /// A window in which it was seen, as rows of the input.
    pub window: Vec<usize>,
}

impl Record {
    /// Whether the network that performs was taught it.
    pub fn is_taught(&self) -> bool {
        matches!(self.withheld, None | Some(Reason::Superseded))
    }

    pub fn promote(&mut self, now: u64) {
        if !self.is_taught() {
            (self.formed_at, self.used_at) = (now, now);
        }
        self.withheld = None;
    }
}

/// Each chunk under the base firings that it stands for, in the order of first sighting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Ledger {
    #[serde(with = "indexmap::map::serde_seq")]
    pub records: IndexMap<Vec<Step>, Record, rustc_hash::FxBuildHasher>,
}

/// Two firings in a row.
pub(crate) struct Sighting<'a> {
    pub steps: Vec<Step>,
    pub first_parent: usize,
    pub window: &'a [usize],
    /// What stands in the way of doing both at once in this window.
    pub obstacle: Option<Reason>,
}

impl Ledger {
    pub fn note_use(&mut self, steps: &[Step], now: u64) {
        if let Some(record) = self.records.get_mut(steps) {
            (record.uses, record.used_at) = (record.uses.saturating_add(1), now);
        }
    }

    pub fn note(&mut self, sighting: Sighting<'_>, example: impl Fn() -> String) -> &Record {
        let Sighting {
            steps,
            first_parent,
            window,
            obstacle,
        } = sighting;
        if self.records.len() >= MAX_RECORDS && !self.records.contains_key(&steps) {
            self.forget_rarest();
        }
        let record = self.records.entry(steps).or_insert_with(|| Record {
            first_parent,
            withheld: obstacle.or(Some(Reason::Waiting)),
            sightings: 0,
            formed_at: 0,
            uses: 0,
            used_at: 0,
            example: example(),
            window: window.to_vec(),
        });
        if obstacle.is_some() {
            return record;
        }
        if let Some(Reason::TooLong | Reason::RightContext | Reason::Cancels) = record.withheld {
            record.withheld = Some(Reason::Waiting);
            (record.example, record.window) = (example(), window.to_vec());
        }
        record.sightings = record.sightings.saturating_add(1);
        record
    }

    /// Drops the rarer half of the chunks that the network was not taught.
    fn forget_rarest(&mut self) {
        let untaught = self.records.values().filter(|record| !record.is_taught());
        let mut counts: Vec<_> = untaught.map(|record| record.sightings).collect();
        counts.sort_unstable();
        let median = counts.get(counts.len() / 2).copied().unwrap_or(0);
        self.records
            .retain(|_, record| record.is_taught() || record.sightings > median);
    }
}
