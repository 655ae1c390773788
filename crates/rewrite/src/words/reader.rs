//! Divides lines into symbols, remembering what the Unicode libraries said of each short stretch.

use rustc_hash::FxHashMap;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_segmentation::UnicodeSegmentation;

use super::{first_word, is_line_end};
use crate::notation::is_space;
use crate::{RuleSet, Symbol};

/// Characters from here on are rare enough to go the slower way.
const TABLED_CHARS: usize = 0x1_0000;

/// The most stretches, or unknown clusters, that are remembered from one block to the next.
const MAX_REMEMBERED: usize = 1 << 16;

/// A line with a longer undecided stretch is read in one piece.
const MAX_PENDING_BYTES: usize = 512;

/// The characters read between two checks that the word has room.
const RUN: usize = 16;

/// Entries of [`Reader::plain`] that are no symbol.
const UNSEEN: Symbol = Symbol::START;
const NOT_PLAIN: Symbol = Symbol::END;

/// The tag of the first unknown cluster. Lower tags are single characters.
const FIRST_CLUSTER: u32 = char::MAX as u32 + 1;

/// Text that the next character may yet join.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pending {
    Nothing,
    Plain(char),
    Stretch(u32),
}

/// The symbols that one more character decides, and what it leaves pending.
type Move = (Box<[Symbol]>, Pending);

/// Strings with a number each.
#[derive(Default)]
struct Numbered {
    texts: Vec<Box<str>>,
    numbers: FxHashMap<Box<str>, u32>,
}

impl Numbered {
    fn number(&mut self, text: &str) -> u32 {
        *self.numbers.entry(text.into()).or_insert_with(|| {
            self.texts.push(text.into());
            self.texts.len() as u32 - 1
        })
    }
}

pub(super) struct Reader {
    rules: RuleSet,
    /// The symbol for each character that is one by itself when its neighbours are plain too.
    plain: Box<[Symbol; TABLED_CHARS]>,
    moves: FxHashMap<(Pending, char), Move>,
    stretches: Numbered,
    clusters: Numbered,
}

/// Whether NFC leaves `character` alone, whatever comes before it.
pub(super) fn is_stable(character: char) -> bool {
    canonical_combining_class(character) == 0
        && is_nfc_quick(std::iter::once(character)) == IsNormalized::Yes
}

#[inline]
fn ends_line(text: &str, place: usize) -> bool {
    text.as_bytes()
        .get(place)
        .is_none_or(|&byte| is_line_end(byte.into()))
}

impl Reader {
    pub fn new(rules: &RuleSet) -> Self {
        let plain = vec![UNSEEN; TABLED_CHARS];
        Self {
            rules: rules.clone(),
            plain: plain.try_into().expect("the table has that length"),
            moves: FxHashMap::default(),
            stretches: Numbered::default(),
            clusters: Numbered::default(),
        }
    }

    pub fn forget_if_full(&mut self) {
        if self.moves.len().max(self.clusters.texts.len()) >= MAX_REMEMBERED {
            self.moves.clear();
            (self.stretches, self.clusters) = Default::default();
        }
    }

    /// Appends the symbols of the first line of `text` to `word`, and returns the line's length.
    #[inline]
    pub fn read_line(&mut self, text: &str, word: &mut Vec<Symbol>) -> usize {
        let known = word.len();
        let length = self.read_plain(text, word);
        if ends_line(text, length) {
            return length;
        }
        self.read_rest(text, length, word).unwrap_or_else(|| {
            word.truncate(known);
            self.read_whole(text, word)
        })
    }

    /// Reads on from a character that isn't plain, unless the line has to be read whole.
    #[inline(never)]
    fn read_rest(&mut self, text: &str, mut place: usize, word: &mut Vec<Symbol>) -> Option<usize> {
        let mut last = text[..place].chars().next_back();
        while !ends_line(text, place) {
            // NFC may have made `last` from several characters, so the text can't say what it is.
            (place, last) = self.read_stretch(text, place, last, word)?;
            let length = self.read_plain(&text[place..], word);
            last = text[place..][..length].chars().next_back().or(last);
            place += length;
        }
        Some(place)
    }

    /// Appends the plain characters that `text` begins with, and returns their length.
    #[inline(always)]
    fn read_plain(&self, text: &str, word: &mut Vec<Symbol>) -> usize {
        if let Some(bytes) = text.as_bytes().first_chunk::<RUN>()
            && u128::from_le_bytes(*bytes) & u128::from_le_bytes([0x80; RUN]) == 0
        {
            // A short ASCII word needs no decoding, and no branch on its length.
            let symbols = bytes.map(|byte| self.plain[usize::from(byte)]);
            let stops = (0..RUN).fold(0_u32, |all, place| {
                all | u32::from(symbols[place].is_edge()) << place
            });
            if stops != 0 {
                let (known, count) = (word.len(), stops.trailing_zeros() as usize);
                word.extend_from_slice(&symbols);
                word.truncate(known + count);
                return count;
            }
        }
        let mut characters = text.chars();
        loop {
            let known = word.len();
            word.extend_from_slice(&[UNSEEN; RUN]);
            for (count, slot) in word[known..][..RUN].iter_mut().enumerate() {
                let unread = characters.as_str().len();
                match characters
                    .next()
                    .and_then(|character| self.plain.get(character as usize))
                {
                    Some(&symbol) if !symbol.is_edge() => *slot = symbol,
                    _ => {
                        word.truncate(known + count);
                        return text.len() - unread;
                    }
                }
            }
        }
    }

    /// Reads on from `start`, after the plain character `last`, to the line's end or past the next
    /// plain character that stands alone. Returns that place and character.
    #[inline]
    fn read_stretch(
        &mut self,
        text: &str,
        start: usize,
        last: Option<char>,
        word: &mut Vec<Symbol>,
    ) -> Option<(usize, Option<char>)> {
        let mut pending = last.map_or(Pending::Nothing, Pending::Plain);
        word.truncate(word.len() - usize::from(last.is_some()));
        let rest = text[start..]
            .char_indices()
            .chain([(text.len() - start, '\n')]);
        for (place, character) in rest {
            pending = match self.moves.get(&(pending, character)) {
                Some((decided, next)) => {
                    word.extend(decided.iter().copied());
                    *next
                }
                None => self.work_out(pending, character, word)?,
            };
            match pending {
                Pending::Nothing => return Some((start + place, None)),
                Pending::Plain(last) => {
                    word.push(self.plain[last as usize]);
                    return Some((start + place + character.len_utf8(), Some(last)));
                }
                Pending::Stretch(_) => {}
            }
        }
        None
    }

    /// Makes and remembers a move, unless the line has to be read whole.
    #[cold]
    fn work_out(
        &mut self,
        pending: Pending,
        character: char,
        word: &mut Vec<Symbol>,
    ) -> Option<Pending> {
        let before = match pending {
            Pending::Nothing => String::new(),
            Pending::Plain(last) => last.into(),
            Pending::Stretch(number) => self.stretches.texts[number as usize].to_string(),
        };
        let is_last = is_line_end(character);
        let has_outer_space = if is_last {
            before.ends_with(is_space)
        } else {
            before.is_empty() && is_space(character)
        };
        if has_outer_space || before.len() > MAX_PENDING_BYTES || self.moves.len() >= MAX_REMEMBERED
        {
            return None;
        }
        let text: String = before
            .chars()
            .chain((!is_last).then_some(character))
            .nfc()
            .collect();
        let open_cluster = text.graphemes(true).next_back().map_or(0, str::len);
        let rules = self.rules.clone();
        let mut decided = Vec::new();
        let mut place = 0;
        for piece in rules.alphabet().split(&text) {
            let closed = text.get(place..text.len() - open_cluster).unwrap_or("");
            if !is_last && (closed.is_empty() || rules.alphabet().is_prefix(closed)) {
                break;
            }
            decided.push(self.symbol(piece));
            place += piece.len();
        }
        let next = match text[place..].parse() {
            _ if is_last => Pending::Nothing,
            Ok(only) if self.is_plain(only) => Pending::Plain(only),
            _ => Pending::Stretch(self.stretches.number(&text[place..])),
        };
        word.extend(&decided);
        self.moves
            .insert((pending, character), (decided.into(), next));
        Some(next)
    }

    fn is_plain(&mut self, character: char) -> bool {
        if self.plain.get(character as usize) == Some(&UNSEEN) {
            let text = character.to_string();
            let is_plain = is_stable(character)
                && !is_space(character)
                && format!("a{text}{text}a").graphemes(true).count() == 4
                && !self.rules.alphabet().is_prefix(&text);
            self.plain[character as usize] = if is_plain {
                self.symbol(&text)
            } else {
                NOT_PLAIN
            };
        }
        self.plain
            .get(character as usize)
            .is_some_and(|symbol| !symbol.is_edge())
    }

    #[cold]
    fn read_whole(&mut self, text: &str, word: &mut Vec<Symbol>) -> usize {
        let normal: String = first_word(text).nfc().collect();
        let rules = self.rules.clone();
        word.extend(
            rules
                .alphabet()
                .split(&normal)
                .map(|piece| self.symbol(piece)),
        );
        text.find(is_line_end).unwrap_or(text.len())
    }

    fn symbol(&mut self, piece: &str) -> Symbol {
        let known = self.rules.alphabet().symbol_for(piece);
        known.unwrap_or_else(|| Symbol::foreign(FIRST_CLUSTER + self.clusters.number(piece)))
    }

    pub fn spell(&self, symbols: &[Symbol]) -> String {
        let mut text = String::new();
        for &symbol in symbols {
            match self.cluster(symbol) {
                Some(cluster) => text.push_str(cluster),
                None => self.rules.alphabet().write(symbol, &mut text),
            }
        }
        text.nfc().collect()
    }

    /// The text of a symbol of several characters that no rule mentions.
    pub fn cluster(&self, symbol: Symbol) -> Option<&str> {
        let number = symbol.foreign_tag()?.checked_sub(FIRST_CLUSTER)?;
        self.clusters.texts.get(number as usize).map(Box::as_ref)
    }
}
