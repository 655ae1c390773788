//! The change buffer: mutations, deletions and insertions, and their composition.

use serde::{Deserialize, Serialize};

use crate::{Symbol, SymbolMap};

/// Further back than any window reaches, and small enough that sums of positions can't overflow.
const MAX_BACK: usize = 1 << 16;

/// One request in a [`Change`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Edit {
    /// The symbol here becomes this one.
    Mutate(Symbol),
    /// The symbol here becomes its partner in the map.
    Map(SymbolMap),
    /// The symbol here goes.
    Delete,
    /// This symbol enters the gap here.
    Insert(Symbol),
}

impl Edit {
    pub(crate) fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        let (fixed, pairs) = match self {
            Self::Mutate(symbol) | Self::Insert(symbol) => (Some(*symbol), &[][..]),
            Self::Map(map) => (None, map.pairs()),
            Self::Delete => (None, &[][..]),
        };
        fixed
            .into_iter()
            .chain(pairs.iter().flat_map(|&(from, to)| [from, to]))
    }
}

/// Where one position of a change's result comes from. The numbers count back in its input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The input symbol as it was.
    Kept(usize),
    /// The input symbol's partner in the map.
    Mapped(usize, SymbolMap),
    /// A fixed symbol in the input symbol's place.
    Mutated(usize, Symbol),
    /// An inserted symbol.
    New(Symbol),
}

impl Source {
    /// The input position, unless the symbol is inserted.
    pub fn back(&self) -> Option<usize> {
        match *self {
            Self::Kept(back) | Self::Mapped(back, _) | Self::Mutated(back, _) => Some(back),
            Self::New(_) => None,
        }
    }

    fn mutated(&self, symbol: Symbol) -> Self {
        match self.back() {
            Some(back) => Self::Mutated(back, symbol),
            None => Self::New(symbol),
        }
    }

    fn mapped(&self, map: &SymbolMap) -> Self {
        match self {
            Self::Kept(back) => Self::Mapped(*back, map.clone()),
            Self::Mapped(back, first) => Self::Mapped(*back, first.then(map)),
            Self::Mutated(_, symbol) | Self::New(symbol) => self.mutated(map.get(*symbol)),
        }
    }
}

/// The paper's change buffer: what to do to a window of the string buffer.
///
/// Positions count back from the window's right end, where 0 is its last symbol. An insertion at
/// `back` has that many of the window's symbols to its right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Vec<(usize, Edit)>", into = "Vec<(usize, Edit)>")]
pub struct Change {
    edits: Vec<(usize, Edit)>,
}

/// The narrowest window that holds `edit`.
#[inline]
fn reach(back: usize, edit: &Edit) -> usize {
    back + usize::from(!matches!(edit, Edit::Insert(_)))
}

/// Numbers gaps and symbols alternately, from the right.
fn rank((back, edit): &(usize, Edit)) -> usize {
    back + reach(*back, edit)
}

impl Change {
    /// The change made of `edits`, in any order. Of two edits to one symbol, the first counts.
    pub fn new(edits: impl IntoIterator<Item = (usize, Edit)>) -> Self {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| std::cmp::Reverse(rank(edit)));
        edits.dedup_by(|a, b| rank(a) == rank(b) && rank(a) % 2 == 1);
        Self { edits }
    }

    /// The edits with their positions, from left to right.
    #[inline]
    pub fn edits(&self) -> &[(usize, Edit)] {
        &self.edits
    }

    /// Whether the change buffer is all zeros.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// Removes every edit.
    #[inline]
    pub fn clear(&mut self) {
        self.edits.clear();
    }

    /// Adds an edit to the right of all the others.
    #[inline]
    pub fn push(&mut self, back: usize, edit: Edit) {
        self.edits.push((back, edit));
        debug_assert!(self.edits.is_sorted_by(|a, b| rank(a) >= rank(b)));
    }

    /// The narrowest window that holds every edit.
    #[inline]
    pub fn reach(&self) -> usize {
        self.edits
            .first()
            .map_or(0, |(back, edit)| reach(*back, edit))
    }

    /// The number of symbols to the right of every edit.
    #[inline]
    pub fn margin(&self) -> usize {
        self.edits.last().map_or(0, |&(back, _)| back)
    }

    /// Insertions less deletions.
    pub fn growth(&self) -> isize {
        let each = self.edits.iter().map(|(_, edit)| match edit {
            Edit::Insert(_) => 1,
            Edit::Delete => -1,
            Edit::Mutate(_) | Edit::Map(_) => 0,
        });
        each.sum()
    }

    /// The same change, for a window that has `count` more symbols on its right.
    pub fn shifted(&self, count: usize) -> Self {
        let edits = self
            .edits
            .iter()
            .map(|(back, edit)| (back + count, edit.clone()));
        Self {
            edits: edits.collect(),
        }
    }

    /// Makes the change at the end of `symbols`, and says whether any edit took effect.
    #[inline]
    pub fn apply(&self, symbols: &mut Vec<Symbol>) -> bool {
        self.apply_within(symbols, 0, 0)
    }

    /// Makes the change `tail` symbols before the end of `symbols[floor..]`. A network may ask for
    /// anything, so edits to an edge, beyond one or below the floor are passed over.
    #[inline]
    pub(crate) fn apply_within(
        &self,
        symbols: &mut Vec<Symbol>,
        floor: usize,
        tail: usize,
    ) -> bool {
        let mut changed = false;
        // Working from the left leaves the later edits' distances from the right as they were.
        let width = symbols.len() - floor - tail;
        for (back, edit) in &self.edits {
            if reach(*back, edit) > width {
                continue;
            }
            let gap = symbols.len() - tail - back;
            let left = gap.checked_sub(1).map(|place| symbols[place]);
            let new = match (edit, left) {
                (Edit::Insert(symbol), _) => {
                    if left != Some(Symbol::END) && symbols.get(gap) != Some(&Symbol::START) {
                        symbols.insert(gap, *symbol);
                        changed = true;
                    }
                    continue;
                }
                (_, None | Some(Symbol::START | Symbol::END)) => continue,
                (Edit::Delete, Some(_)) => {
                    symbols.remove(gap - 1);
                    changed = true;
                    continue;
                }
                (Edit::Mutate(symbol), Some(_)) => *symbol,
                (Edit::Map(map), Some(old)) => map.get(old),
            };
            changed |= left != Some(new);
            symbols[gap - 1] = new;
        }
        changed
    }

    /// What this change does to the end of `window`: maps become mutations, and those that would
    /// alter nothing are left out.
    pub fn resolved(&self, window: &[Symbol]) -> Self {
        let edits = self.edits.iter().filter_map(|(back, edit)| {
            let old = window.iter().rev().nth(*back).copied();
            let new = match edit {
                Edit::Mutate(symbol) => *symbol,
                Edit::Map(map) => map.get(old?),
                Edit::Delete | Edit::Insert(_) => return Some((*back, edit.clone())),
            };
            (Some(new) != old).then_some((*back, Edit::Mutate(new)))
        });
        Self {
            edits: edits.collect(),
        }
    }

    /// The result for a window of `width` symbols, at least [`reach`](Self::reach), from left to
    /// right.
    pub fn sources(&self, width: usize) -> Vec<Source> {
        let mut sources = Vec::new();
        let mut unread = width;
        for (back, edit) in &self.edits {
            let untouched = reach(*back, edit)..unread;
            sources.extend(untouched.rev().map(Source::Kept));
            unread = *back;
            sources.extend(match edit {
                Edit::Mutate(symbol) => Some(Source::Mutated(*back, *symbol)),
                Edit::Map(map) => Some(Source::Mapped(*back, map.clone())),
                Edit::Insert(symbol) => Some(Source::New(*symbol)),
                Edit::Delete => None,
            });
        }
        sources.extend((0..unread).rev().map(Source::Kept));
        sources
    }

    /// The change that turns a window of `width` symbols into `sources`, which keep their order.
    pub fn from_sources(width: usize, sources: &[Source]) -> Self {
        let mut change = Self::default();
        let mut unread = width;
        for source in sources {
            if let Some(back) = source.back() {
                change.delete(back + 1..unread);
                unread = back;
            }
            match source {
                Source::Mutated(_, symbol) => change.push(unread, Edit::Mutate(*symbol)),
                Source::New(symbol) => change.push(unread, Edit::Insert(*symbol)),
                Source::Mapped(_, map) if !map.pairs().is_empty() => {
                    change.push(unread, Edit::Map(map.clone()));
                }
                Source::Mapped(..) | Source::Kept(_) => {}
            }
        }
        change.delete(0..unread);
        change
    }

    fn delete(&mut self, backs: std::ops::Range<usize>) {
        self.edits
            .extend(backs.rev().map(|back| (back, Edit::Delete)));
    }

    /// This change and then `second`, as one. The window of `second` ends `offset` symbols before
    /// the end of this change's result.
    pub fn then(&self, second: &Self, offset: usize) -> Self {
        let second = second.shifted(offset);
        let width = self.reach() + second.reach();
        let middle = self.sources(width);
        let at = |back: usize| &middle[middle.len() - 1 - back];
        let sources = second
            .sources(middle.len())
            .into_iter()
            .map(|source| match source {
                Source::Kept(back) => at(back).clone(),
                Source::Mapped(back, map) => at(back).mapped(&map),
                Source::Mutated(back, symbol) => at(back).mutated(symbol),
                Source::New(symbol) => Source::New(symbol),
            });
        Self::from_sources(width, &Vec::from_iter(sources))
    }

    /// Every symbol that the edits name, for checking a loaded change against its alphabet.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.edits.iter().flat_map(|(_, edit)| edit.symbols())
    }
}

impl TryFrom<Vec<(usize, Edit)>> for Change {
    type Error = String;

    fn try_from(edits: Vec<(usize, Edit)>) -> Result<Self, String> {
        match edits.iter().find(|(back, _)| *back > MAX_BACK) {
            Some((back, _)) => Err(format!("a change can't lie {back} symbols back")),
            None => Ok(Self::new(edits)),
        }
    }
}

impl From<Change> for Vec<(usize, Edit)> {
    fn from(change: Change) -> Self {
        change.edits
    }
}
