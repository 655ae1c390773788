//! The symbols of a rule set, and how text divides into them.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::limits::{MAX_NAME_CHARS, MAX_SYMBOLS};
use crate::{Symbol, SymbolSet};

/// No letter has these names, because a symbol of several characters holds no space.
const SPECIAL_NAMES: [&str; Symbol::FIRST_LETTER] = ["opening #", "closing #", "any other"];

/// The two edges, [`Symbol::OTHER`], and the letters that a rule set or its feature table names.
#[derive(Clone, Debug)]
pub struct Alphabet {
    names: Vec<Box<str>>,
    by_name: FxHashMap<Box<str>, Symbol>,
    /// The beginnings of declared symbols, in whole grapheme clusters.
    prefixes: FxHashSet<Box<str>>,
}

impl Alphabet {
    pub(crate) fn new() -> Self {
        let names = Vec::from(SPECIAL_NAMES.map(Box::from));
        let symbols = (0..).map(Symbol::from_index);
        Self {
            by_name: names.iter().cloned().zip(symbols).collect(),
            names,
            prefixes: FxHashSet::default(),
        }
    }

    /// The letter called `name`, which is added if it is new.
    pub(crate) fn add(&mut self, name: &str) -> Result<Symbol, String> {
        if name.chars().count() > MAX_NAME_CHARS {
            return Err(format!(
                "a symbol may have at most {MAX_NAME_CHARS} characters"
            ));
        }
        if name.graphemes(true).nth(1).is_some() && name.contains(char::is_whitespace) {
            return Err(format!("the symbol `{name}` has a space in it"));
        }
        if let Some(symbol) = self.find(name) {
            return Ok(symbol);
        }
        if self.letters().len() == MAX_SYMBOLS {
            return Err(format!("a rule set may have at most {MAX_SYMBOLS} symbols"));
        }
        let symbol = Symbol::from_index(self.len());
        self.names.push(name.into());
        self.by_name.insert(name.into(), symbol);
        let cuts = name.grapheme_indices(true).skip(1);
        self.prefixes
            .extend(cuts.map(|(cut, _)| name[..cut].into()));
        Ok(symbol)
    }

    /// One more than the highest [`Symbol::index`].
    #[expect(clippy::len_without_is_empty, reason = "the edges are always there")]
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Every symbol, with the edges and [`Symbol::OTHER`].
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<> {
        (0..self.len()).map(Symbol::from_index)
    }

    /// The symbols that the rules or their feature table name.
    pub fn letters(&self) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<> {
        (Symbol::FIRST_LETTER..self.len()).map(Symbol::from_index)
    }

    /// What `*` matches: everything but the edges.
    pub fn wildcard(&self) -> SymbolSet {
        self.symbols().filter(|symbol| !symbol.is_edge()).collect()
    }

    /// A letter's text, or `opening #`, `closing #` or `any other`.
    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol.index()]
    }

    /// The symbol with this [`name`](Self::name).
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    /// The symbols of `text`, without edges.
    ///
    /// An unknown cluster of several characters becomes [`Symbol::OTHER`]. A
    /// [`WordList`](crate::WordList) keeps those too, and is much faster.
    pub fn parse(&self, text: &str) -> Vec<Symbol> {
        let text: String = text.nfc().collect();
        let pieces = self.split(&text);
        pieces
            .map(|piece| self.symbol_for(piece).unwrap_or(Symbol::OTHER))
            .collect()
    }

    /// The text of `symbols`, in NFC. An edge is `#`, and [`Symbol::OTHER`] is `?` or, if that is
    /// a letter, another character that isn't.
    pub fn spell(&self, symbols: &[Symbol]) -> String {
        let mut text = String::new();
        for &symbol in symbols {
            self.write(symbol, &mut text);
        }
        text.nfc().collect()
    }

    pub(crate) fn write(&self, symbol: Symbol, text: &mut String) {
        if symbol.is_edge() {
            text.push('#');
        } else if symbol.index() == Symbol::OTHER.index() {
            let character = symbol.foreign_tag().and_then(char::from_u32);
            text.extend(character.or_else(|| self.stand_in()));
        } else {
            text.push_str(self.name(symbol));
        }
    }

    fn stand_in(&self) -> Option<char> {
        let mut candidates = "?¿".chars().chain('\u{f0000}'..);
        candidates.find(|free| self.find(free.encode_utf8(&mut [0; 4])).is_none())
    }

    /// The letter that `piece` names, or else the foreign symbol for its one character.
    pub(crate) fn symbol_for(&self, piece: &str) -> Option<Symbol> {
        self.find(piece).or_else(|| {
            let only = piece.parse::<char>().ok();
            only.map(|character| Symbol::foreign(character.into()))
        })
    }

    /// Whether a declared symbol begins with the whole clusters of `text`, and goes on.
    pub(crate) fn is_prefix(&self, text: &str) -> bool {
        self.prefixes.contains(text)
    }

    /// The text of each symbol in `text`, which is in NFC.
    pub(crate) fn split<'a>(&self, mut text: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || {
            let piece = self.first_piece(text)?;
            text = &text[piece.len()..];
            Some(piece)
        })
    }

    /// The longest declared symbol that `text` begins with, or else its first grapheme cluster.
    pub(crate) fn first_piece<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut longest = None;
        for (start, cluster) in text.grapheme_indices(true) {
            let piece = &text[..start + cluster.len()];
            if start == 0 || self.by_name.contains_key(piece) {
                longest = Some(piece);
            }
            if !self.is_prefix(piece) {
                break;
            }
        }
        longest
    }
}
