//! Where one rule of a cascade applies, and how its changes are all made at once.

use crate::{Change, RuleSet, Step, Symbol, Trace};

/// A place where a pattern matches, in a word with its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Where the target begins.
    pub start: usize,
    /// Where the target ends.
    pub end: usize,
    /// The index in [`RuleSet::patterns`].
    pub pattern: usize,
}

impl Site {
    /// The site of a pattern whose match, contexts included, ends at `window_end`.
    #[inline]
    pub(crate) fn new(rules: &RuleSet, pattern: usize, window_end: usize) -> Self {
        let matched = &rules.patterns()[pattern];
        let first = window_end - matched.slots.len();
        Self {
            start: first + matched.target.start,
            end: first + matched.target.end,
            pattern,
        }
    }

    /// Where the match ends, contexts included.
    #[inline]
    pub fn window_end(&self, rules: &RuleSet) -> usize {
        let matched = &rules.patterns()[self.pattern];
        self.end + matched.slots.len() - matched.target.end
    }
}

/// Keeps, of one rule's matches, the leftmost-longest ones that don't overlap, in order.
///
/// An empty target counts only where no other site begins or has just ended.
#[inline]
pub fn select_sites(sites: &mut Vec<Site>) {
    sites.sort_unstable_by_key(|site| (site.start, site.pattern));
    let mut last: Option<Site> = None;
    sites.retain(|site| {
        let is_free = last.is_none_or(|last| site.start >= last.end && site.end > last.end);
        if is_free {
            last = Some(*site);
        }
        is_free
    });
}

/// Copies `word` to `result` with several changes made, and returns how many took effect.
///
/// Each firing is a unit, the end of its window in `word`, and its change. Their edits must come
/// in order from left to right.
#[inline]
pub fn apply_all<'a>(
    word: &[Symbol],
    firings: impl IntoIterator<Item = (usize, usize, &'a Change)>,
    result: &mut Vec<Symbol>,
    trace: &mut Trace<'_>,
) -> usize {
    let shown = if trace.is_some() { Step::CONTEXT } else { 0 };
    result.clear();
    let (mut copied, mut count) = (0, 0);
    for (unit, end, change) in firings {
        let needed = word.len().min(end + shown).max(copied);
        result.extend_from_slice(&word[copied..needed]);
        copied = needed;
        let tail = (copied - end).min(result.len());
        let step = trace
            .is_some()
            .then(|| Step::new(unit, result, result.len() - tail, change));
        if change.apply_within(result, 0, tail) {
            count += 1;
            if let Some((trace, step)) = trace.as_mut().zip(step) {
                trace(step);
            }
        }
    }
    result.extend_from_slice(&word[copied..]);
    count
}
