//! Sets and changes with their symbols spelled out.

use rewrite::{Alphabet, Change, Edit, Symbol, SymbolSet};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) enum NamedSet {
    AnyOf(Vec<String>),
    /// Whatever `*` stands for, less these.
    AllBut(Vec<String>),
}

#[derive(Serialize, Deserialize)]
enum NamedEdit {
    Mutate(String),
    Map(Vec<(String, String)>),
    Delete,
    Insert(String),
}

/// Edits, each counted back from the last slot.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct NamedChange(Vec<(usize, NamedEdit)>);

fn symbol(name: &str, alphabet: &Alphabet) -> Result<Symbol, String> {
    (alphabet.find(name)).ok_or_else(|| format!("`{name}` is not a symbol of the rules"))
}

fn letter(name: &str, alphabet: &Alphabet) -> Result<Symbol, String> {
    match symbol(name, alphabet)? {
        Symbol::START | Symbol::END | Symbol::OTHER => Err(format!("no change can name `{name}`")),
        letter => Ok(letter),
    }
}

impl NamedSet {
    pub fn new(set: &SymbolSet, alphabet: &Alphabet) -> Self {
        let names = |set: &SymbolSet| Vec::from_iter(set.iter().map(|s| alphabet.name(s).into()));
        if 2 * set.len() > alphabet.len() && set.is_subset(&alphabet.wildcard()) {
            Self::AllBut(names(&alphabet.wildcard().difference(set)))
        } else {
            Self::AnyOf(names(set))
        }
    }

    pub fn set(&self, alphabet: &Alphabet) -> Result<SymbolSet, String> {
        let (Self::AnyOf(names) | Self::AllBut(names)) = self;
        let listed: Result<_, _> = names.iter().map(|name| symbol(name, alphabet)).collect();
        Ok(match self {
            Self::AnyOf(_) => listed?,
            Self::AllBut(_) => alphabet.wildcard().difference(&listed?),
        })
    }
}

impl NamedChange {
    pub fn new(change: &Change, alphabet: &Alphabet) -> Self {
        let name = |symbol: &Symbol| alphabet.name(*symbol).to_owned();
        let named = |edit: &Edit| match edit {
            Edit::Mutate(symbol) => NamedEdit::Mutate(name(symbol)),
            Edit::Map(map) => NamedEdit::Map(
                map.pairs()
                    .iter()
                    .map(|(a, b)| (name(a), name(b)))
                    .collect(),
            ),
            Edit::Delete => NamedEdit::Delete,
            Edit::Insert(symbol) => NamedEdit::Insert(name(symbol)),
        };
        Self(Vec::from_iter(
            change
                .edits()
                .iter()
                .map(|(back, edit)| (*back, named(edit))),
        ))
    }

    /// The change, which must fit in `width` slots.
    pub fn change(&self, alphabet: &Alphabet, width: usize) -> Result<Change, String> {
        let letter = |name: &String| letter(name, alphabet);
        let edit = |named: &NamedEdit| -> Result<Edit, String> {
            Ok(match named {
                NamedEdit::Mutate(name) => Edit::Mutate(letter(name)?),
                NamedEdit::Map(pairs) => {
                    let pairs = pairs.iter().map(|(a, b)| Ok((letter(a)?, letter(b)?)));
                    Edit::Map(pairs.collect::<Result<_, String>>()?)
                }
                NamedEdit::Delete => Edit::Delete,
                NamedEdit::Insert(name) => Edit::Insert(letter(name)?),
            })
        };
        let edits = self.0.iter().map(|(back, named)| Ok((*back, edit(named)?)));
        let change = Change::try_from(edits.collect::<Result<Vec<_>, String>>()?)?;
        if change.reach() > width {
            return Err("its change lies outside its slots".into());
        }
        Ok(change)
    }
}
