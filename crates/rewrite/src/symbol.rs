//! Symbols, sets of them and maps between them.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::limits::MAX_SYMBOLS;

/// One position of a word: a letter of an [`Alphabet`](crate::Alphabet), an edge, or a symbol
/// that no rule mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Symbol(u32);

impl Symbol {
    /// The opening `#`.
    pub const START: Self = Self(0);
    /// The closing `#`.
    pub const END: Self = Self(1);
    /// What every symbol that no rule mentions looks like to the rules.
    pub const OTHER: Self = Self(2);

    pub(crate) const FIRST_LETTER: usize = 3;
    /// Above every letter.
    const FOREIGN: u32 = 1 << 16;

    /// The symbol at `index` in its alphabet.
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The place in the alphabet. Symbols that no rule mentions share that of [`Self::OTHER`].
    #[inline]
    pub const fn index(self) -> usize {
        if self.0 < Self::FOREIGN {
            self.0 as usize
        } else {
            Self::OTHER.0 as usize
        }
    }

    /// Whether this is either `#`.
    #[inline]
    pub const fn is_edge(self) -> bool {
        self.0 < Self::OTHER.0
    }

    /// A symbol outside the alphabet, which `tag` tells from the others.
    pub(crate) const fn foreign(tag: u32) -> Self {
        Self(Self::FOREIGN + tag)
    }

    /// Unlike the index, this differs for each foreign symbol.
    #[inline]
    pub(crate) const fn number(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn foreign_tag(self) -> Option<u32> {
        self.0.checked_sub(Self::FOREIGN)
    }
}

/// A set of symbols, which is cheap to clone.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Vec<Symbol>", into = "Vec<Symbol>")]
pub struct SymbolSet {
    /// Empty words at both ends are left out, so that small sets of a large alphabet stay small.
    first: usize,
    words: Arc<[u64]>,
}

impl SymbolSet {
    /// Whether `symbol` is a member.
    #[inline]
    pub fn contains(&self, symbol: Symbol) -> bool {
        self.word(symbol.index() / 64) >> (symbol.index() % 64) & 1 == 1
    }

    /// The members, in the alphabet's order.
    pub fn iter(&self) -> impl Iterator<Item = Symbol> + '_ {
        (self.first..).zip(&*self.words).flat_map(|(place, &word)| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| Symbol::from_index(place * 64 + rest.trailing_zeros() as usize))
        })
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The member, if there is exactly one.
    pub fn only(&self) -> Option<Symbol> {
        let mut members = self.iter();
        members.next().filter(|_| members.next().is_none())
    }

    /// The symbols in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        Self::trimmed(self.first, self.beside(other).map(|(a, b)| a & b).collect())
    }

    /// The members that `other` lacks.
    pub fn difference(&self, other: &Self) -> Self {
        Self::trimmed(
            self.first,
            self.beside(other).map(|(a, b)| a & !b).collect(),
        )
    }

    /// The symbols in either set.
    pub fn union(&self, other: &Self) -> Self {
        let first = self.first.min(other.first);
        let end = (self.first + self.words.len()).max(other.first + other.words.len());
        let words = (first..end).map(|place| self.word(place) | other.word(place));
        Self::trimmed(first, words.collect())
    }

    /// Whether `other` has every member.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.beside(other).all(|(a, b)| a & !b == 0)
    }

    /// Whether `other` has no member.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.beside(other).all(|(a, b)| a & b == 0)
    }

    #[inline]
    fn word(&self, place: usize) -> u64 {
        let word = self.words.get(place.wrapping_sub(self.first));
        word.copied().unwrap_or(0)
    }

    fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (u64, u64)> + 'a {
        let words = self.words.iter().zip(self.first..);
        words.map(|(&word, place)| (word, other.word(place)))
    }

    fn trimmed(first: usize, words: Vec<u64>) -> Self {
        let is_used = |&word: &u64| word != 0;
        match (
            words.iter().position(is_used),
            words.iter().rposition(is_used),
        ) {
            (Some(low), Some(high)) => Self {
                first: first + low,
                words: words[low..=high].into(),
            },
            _ => Self::default(),
        }
    }
}

impl From<Symbol> for SymbolSet {
    fn from(symbol: Symbol) -> Self {
        Self {
            first: symbol.index() / 64,
            words: Arc::new([1 << (symbol.index() % 64)]),
        }
    }
}

impl FromIterator<Symbol> for SymbolSet {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        let mut words = Vec::new();
        for index in symbols.into_iter().map(Symbol::index) {
            words.resize(words.len().max(index / 64 + 1), 0);
            words[index / 64] |= 1 << (index % 64);
        }
        Self::trimmed(0, words)
    }
}

impl TryFrom<Vec<Symbol>> for SymbolSet {
    type Error = String;

    fn try_from(symbols: Vec<Symbol>) -> Result<Self, String> {
        let limit = Symbol::from_index(Symbol::FIRST_LETTER + MAX_SYMBOLS);
        match symbols.iter().find(|&&symbol| symbol >= limit) {
            Some(Symbol(number)) => Err(format!("no alphabet has a symbol {number}")),
            None => Ok(symbols.into_iter().collect()),
        }
    }
}

impl From<SymbolSet> for Vec<Symbol> {
    fn from(set: SymbolSet) -> Self {
        set.iter().collect()
    }
}

impl fmt::Debug for SymbolSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.iter().map(Symbol::index))
            .finish()
    }
}

/// What paired sets or a feature bundle do: some symbols become others, and the rest stay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "Vec<(Symbol, Symbol)>", into = "Vec<(Symbol, Symbol)>")]
pub struct SymbolMap(Arc<[(Symbol, Symbol)]>);

impl SymbolMap {
    /// What `symbol` becomes.
    #[inline]
    pub fn get(&self, symbol: Symbol) -> Symbol {
        let place = self.0.binary_search_by_key(&symbol, |&(from, _)| from);
        place.map_or(symbol, |place| self.0[place].1)
    }

    /// The symbols that change, in order, each with what it becomes.
    pub fn pairs(&self) -> &[(Symbol, Symbol)] {
        &self.0
    }

    /// The members of `within` that become members of `set`.
    pub fn preimage(&self, set: &SymbolSet, within: &SymbolSet) -> SymbolSet {
        let members = within.iter();
        members
            .filter(|&from| set.contains(self.get(from)))
            .collect()
    }

    /// The symbols that change.
    pub(crate) fn moved(&self) -> SymbolSet {
        self.0.iter().map(|&(from, _)| from).collect()
    }

    /// This map and then `next`.
    pub(crate) fn then(&self, next: &Self) -> Self {
        let pairs = self.0.iter().chain(&*next.0);
        pairs
            .map(|&(from, _)| (from, next.get(self.get(from))))
            .collect()
    }
}

impl From<Vec<(Symbol, Symbol)>> for SymbolMap {
    /// The first pair for a symbol counts.
    fn from(mut pairs: Vec<(Symbol, Symbol)>) -> Self {
        pairs.sort_by_key(|&(from, _)| from);
        pairs.dedup_by_key(|&mut (from, _)| from);
        pairs.retain(|(from, to)| from != to);
        Self(pairs.into())
    }
}

impl FromIterator<(Symbol, Symbol)> for SymbolMap {
    fn from_iter<I: IntoIterator<Item = (Symbol, Symbol)>>(pairs: I) -> Self {
        Vec::from_iter(pairs).into()
    }
}

impl From<SymbolMap> for Vec<(Symbol, Symbol)> {
    fn from(map: SymbolMap) -> Self {
        map.0.to_vec()
    }
}
