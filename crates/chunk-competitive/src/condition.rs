//! Conjunctions over the cells of a buffer, which are what units and vetoes test.

use std::ops::Range;

use rewrite::{Symbol, SymbolSet};

/// A set of symbols for each of some positions. A position that is named must be in the buffer.
///
/// Positions count from an anchor between two cells: -1 is the cell on its left, 0 on its right.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Condition(Vec<(isize, SymbolSet)>);

/// The positions that `slots` take when they end at `end`.
pub(crate) fn placed(
    slots: &[SymbolSet],
    end: isize,
) -> impl Iterator<Item = (isize, &SymbolSet)> + Clone {
    (end - slots.len() as isize..).zip(slots)
}

impl Condition {
    /// Neighbouring `slots` that end at `end`, or `None` if no buffer can hold them.
    pub fn window(slots: &[SymbolSet], end: isize) -> Option<Self> {
        Self::default().with(placed(slots, end))
    }

    pub fn tests(&self) -> impl Iterator<Item = (isize, &SymbolSet)> + Clone {
        self.0.iter().map(|(at, set)| (*at, set))
    }

    pub fn slots(&self) -> Vec<SymbolSet> {
        self.0.iter().map(|(_, set)| set.clone()).collect()
    }

    pub fn span(&self) -> Range<isize> {
        match (self.0.first(), self.0.last()) {
            (Some(first), Some(last)) => first.0..last.0 + 1,
            _ => 0..0,
        }
    }

    pub fn has_gaps(&self) -> bool {
        self.0.len() != self.span().len()
    }

    pub fn get(&self, at: isize) -> Option<&SymbolSet> {
        self.find(at).ok().map(|index| &self.0[index].1)
    }

    fn find(&self, at: isize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&at, |test| test.0)
    }

    /// Whether the buffer `symbols` passes every test, with the anchor before `symbols[anchor]`.
    #[inline]
    pub fn holds(&self, symbols: &[Symbol], anchor: usize) -> bool {
        self.0.iter().all(|(at, set)| {
            let symbol = symbols.get(anchor.wrapping_add_signed(*at));
            symbol.is_some_and(|&symbol| set.contains(symbol))
        })
    }

    /// This condition with further `tests`, or `None` if no buffer can pass them all.
    pub fn with<'a>(
        &self,
        tests: impl IntoIterator<Item = (isize, &'a SymbolSet)>,
    ) -> Option<Self> {
        let mut both = self.clone();
        for (at, set) in tests {
            match both.find(at) {
                Ok(index) if both.0[index].1.is_subset(set) => {}
                Ok(index) => both.0[index].1 = both.0[index].1.intersection(set),
                Err(index) => both.0.insert(index, (at, set.clone())),
            }
        }
        let last = both.0.len().saturating_sub(1);
        for (index, (_, set)) in both.0.iter_mut().enumerate() {
            // A word's edges stand only at the buffer's ends.
            let misplaced = |symbol| {
                (symbol == Symbol::START && index > 0) || (symbol == Symbol::END && index < last)
            };
            if [Symbol::START, Symbol::END]
                .into_iter()
                .any(|edge| misplaced(edge) && set.contains(edge))
            {
                *set = set.iter().filter(|&symbol| !misplaced(symbol)).collect();
            }
            if set.is_empty() {
                return None;
            }
        }
        Some(both)
    }

    pub fn and(&self, other: &Self) -> Option<Self> {
        let clash = |(at, set)| self.get(at).is_some_and(|own| own.is_disjoint(set));
        if other.tests().any(clash) {
            return None;
        }
        self.with(other.tests())
    }

    /// The tests at the positions in `span`.
    pub fn within(&self, span: Range<isize>) -> Self {
        let tests = self.0.iter().filter(|(at, _)| span.contains(at));
        Self(tests.cloned().collect())
    }

    /// The tests that `known` doesn't pass already.
    pub fn beyond(&self, known: &Self) -> Self {
        let open = |(at, set): &&(isize, SymbolSet)| !known.passes(*at, set);
        Self(self.0.iter().filter(open).cloned().collect())
    }

    fn passes(&self, at: isize, set: &SymbolSet) -> bool {
        self.get(at).is_some_and(|own| own.is_subset(set))
    }

    pub fn implies(&self, other: &Self) -> bool {
        other.tests().all(|(at, set)| self.passes(at, set))
    }

    /// The one condition that holds wherever either does, if they differ in a single test.
    pub fn merged(&self, other: &Self) -> Option<Self> {
        if !self.tests().map(|t| t.0).eq(other.tests().map(|t| t.0)) {
            return None;
        }
        let mut differing = (0..self.0.len()).filter(|&index| self.0[index] != other.0[index]);
        let (index, None) = (differing.next()?, differing.next()) else {
            return None;
        };
        let mut either = self.clone();
        either.0[index].1 = self.0[index].1.union(&other.0[index].1);
        Some(either)
    }

    /// A part of this condition where none of `others` is known to hold, or `None` if they cover it.
    ///
    /// When the search runs too long it returns the part in hand, which errs on the safe side.
    pub fn outside<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        const MAX_PARTS: usize = 4096;
        let overlaps = |part: &Self, other: &Self| {
            let meets = |(at, set)| part.get(at).is_some_and(|own| !own.is_disjoint(set));
            other.tests().all(meets)
        };
        let others = Vec::from_iter(others.into_iter().filter(|other| overlaps(self, other)));
        let mut parts = vec![self.clone()];
        for tried in 0.. {
            let mut part = parts.pop()?;
            if others.iter().any(|other| part.implies(other)) {
                continue;
            }
            let cut = others.iter().find(|other| overlaps(&part, other));
            let Some(cut) = cut.filter(|_| tried < MAX_PARTS) else {
                return Some(part);
            };
            for (at, set) in cut.beyond(&part).tests() {
                let index = part.find(at).expect("an overlap tests the same positions");
                let mut rest = part.clone();
                rest.0[index].1 = part.0[index].1.difference(set);
                part.0[index].1 = part.0[index].1.intersection(set);
                parts.push(rest);
            }
        }
        None
    }
}
