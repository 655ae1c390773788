//! Alternative sequences of symbol sets, and the budget that keeps their number in bounds.

use rustc_hash::FxHashMap;

use super::Fault;
use crate::SymbolSet;
use crate::limits::{MAX_EXPANSION, MAX_WIDTH};

/// One fixed-length way to match.
pub(super) type Sequence = Vec<SymbolSet>;

/// What is left of [`MAX_EXPANSION`].
pub(super) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(MAX_EXPANSION)
    }

    pub fn spend(&mut self, positions: usize) -> Result<(), Fault> {
        self.0 = self.0.checked_sub(positions).ok_or_else(|| {
            format!(
                "the rules expand into over {MAX_EXPANSION} positions: optional parts and members \
                 of several symbols multiply, so use fewer in one rule, or declare such members \
                 with `symbols`"
            )
        })?;
        Ok(())
    }

    /// Pays for one sequence of `width` positions.
    pub fn spend_sequence(&mut self, width: usize) -> Result<(), Fault> {
        if width > MAX_WIDTH {
            return Err(format!(
                "a rule may read or write at most {MAX_WIDTH} symbols"
            ));
        }
        self.spend(width + 1)
    }

    /// Each of `heads` followed by each of `tails`.
    pub fn product(
        &mut self,
        mut heads: Vec<Sequence>,
        tails: &[Sequence],
    ) -> Result<Vec<Sequence>, Fault> {
        if let ([head], [tail]) = (&mut heads[..], tails)
            && head.len() + tail.len() <= MAX_WIDTH
        {
            self.spend(tail.len())?;
            head.extend_from_slice(tail);
            return Ok(heads);
        }
        let mut all = Vec::new();
        for head in &heads {
            for tail in tails {
                self.spend_sequence(head.len() + tail.len())?;
                all.push([&head[..], tail].concat());
            }
        }
        Ok(all)
    }
}

/// The same strings as `members` match, in fewer sequences: `a`, `b`, `cz` and `sz` become
/// `{a,b}` and `{c,s}z`.
pub(super) fn merged(members: &[Sequence]) -> Vec<Sequence> {
    let by_head = merged_at(members, |_| 0);
    merged_at(&by_head, |length| length - 1)
}

/// Joins the sequences that differ only at one place.
fn merged_at(members: &[Sequence], place_in: impl Fn(usize) -> usize) -> Vec<Sequence> {
    let mut joined: Vec<Sequence> = Vec::new();
    let mut index_of = FxHashMap::default();
    for member in members {
        let place = (!member.is_empty()).then(|| place_in(member.len()));
        let others = place.map(|place| (&member[..place], &member[place + 1..]));
        let index = *index_of.entry(others).or_insert(joined.len());
        match (joined.get_mut(index), place) {
            (None, _) => joined.push(member.clone()),
            (Some(known), Some(place)) => known[place] = known[place].union(&member[place]),
            (Some(_), None) => {}
        }
    }
    joined
}
