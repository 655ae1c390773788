//! Classes of symbols that some sets don't tell apart.

use rustc_hash::FxHashMap;

use crate::{Symbol, SymbolSet};

/// A partition of an alphabet. Each edge is a class of its own.
#[derive(Clone, Debug)]
pub struct SymbolClasses {
    class_of: Vec<u32>,
    members: Vec<Vec<Symbol>>,
}

impl SymbolClasses {
    /// The coarsest partition in which each of `sets` is a union of classes.
    pub fn new<'a>(alphabet_len: usize, sets: impl IntoIterator<Item = &'a SymbolSet>) -> Self {
        let other = Symbol::OTHER.index();
        let mut labels = Vec::from_iter((0..alphabet_len).map(|index| index.min(other)));
        let mut next_label = other;
        let mut split = FxHashMap::default();
        for set in sets {
            split.clear();
            for index in set
                .iter()
                .map(Symbol::index)
                .filter(|&index| index < alphabet_len)
            {
                labels[index] = *split.entry(labels[index]).or_insert_with(|| {
                    next_label += 1;
                    next_label
                });
            }
        }
        split.clear();
        let mut members = Vec::new();
        let class_of = labels.iter().enumerate().map(|(index, &label)| {
            let class = *split.entry(label).or_insert(members.len());
            members.resize(members.len().max(class + 1), Vec::new());
            members[class].push(Symbol::from_index(index));
            class as u32
        });
        Self {
            class_of: class_of.collect(),
            members,
        }
    }

    /// The class of `symbol`. The edges' classes are 0 and 1, and that of [`Symbol::OTHER`] is 2.
    #[inline]
    pub fn of(&self, symbol: Symbol) -> usize {
        self.class_of[symbol.index()] as usize
    }

    /// The symbols in each class.
    pub fn members(&self) -> &[Vec<Symbol>] {
        &self.members
    }

    /// One symbol of each class that can stand inside a word: a letter, wherever there is one.
    pub fn representatives(&self) -> Vec<Symbol> {
        let inner = self.members.iter().filter(|members| !members[0].is_edge());
        let mut chosen = Vec::from_iter(inner.map(|members| {
            let letter = members.iter().find(|&&symbol| symbol != Symbol::OTHER);
            *letter.unwrap_or(&Symbol::OTHER)
        }));
        chosen.sort_by_key(|&symbol| (symbol == Symbol::OTHER, symbol));
        chosen
    }
}
