//! Turns symbols back into text.

use super::reader::{Reader, is_stable};
use crate::{RuleSet, Symbol};

/// Foreign characters below this have an entry, as the letters do.
const TABLED_CHARS: u32 = 0x300;

/// A symbol's UTF-8, with its length in the last byte. That is 0 if there is no entry.
type Entry = [u8; 8];

pub(super) struct Writer {
    rules: RuleSet,
    /// By [`Symbol::number`].
    entries: Vec<Entry>,
}

fn entry(text: &str) -> Entry {
    let mut entry = Entry::default();
    if text.len() < entry.len() && text.starts_with(is_stable) {
        entry[..text.len()].copy_from_slice(text.as_bytes());
        entry[7] = text.len() as u8;
    }
    entry
}

impl Writer {
    pub fn new(rules: &RuleSet) -> Self {
        let alphabet = rules.alphabet();
        let mut entries = vec![Entry::default(); Symbol::FIRST_LETTER];
        entries.extend(
            alphabet
                .letters()
                .map(|letter| entry(alphabet.name(letter))),
        );
        let foreign = (0..TABLED_CHARS).filter_map(char::from_u32);
        entries.extend(foreign.map(|character| entry(character.encode_utf8(&mut [0; 4]))));
        Self {
            rules: rules.clone(),
            entries,
        }
    }

    /// Appends `word` as a line, unless NFC might join two of its symbols.
    #[inline]
    pub fn write_line(&self, word: &[Symbol], reader: &Reader, text: &mut Vec<u8>) -> bool {
        let (start, letters) = (text.len(), self.rules.alphabet().len());
        for &symbol in word {
            match self.entries.get(symbol.number(letters)) {
                // Copying all eight bytes and taking some back needs no branch on the length.
                Some(entry) if entry[7] > 0 => {
                    let end = text.len() + usize::from(entry[7]);
                    text.extend_from_slice(entry);
                    text.truncate(end);
                }
                _ if self.write_rare(symbol, reader, text) => {}
                _ => {
                    text.truncate(start);
                    return false;
                }
            }
        }
        text.push(b'\n');
        true
    }

    #[inline(never)]
    fn write_rare(&self, symbol: Symbol, reader: &Reader, text: &mut Vec<u8>) -> bool {
        let mut bytes = [0; 4];
        let piece = match symbol.foreign_tag().map(char::from_u32) {
            Some(Some(character)) => character.encode_utf8(&mut bytes),
            Some(None) => reader.cluster(symbol).unwrap_or(""),
            None if symbol.index() < Symbol::FIRST_LETTER => "",
            None => self.rules.alphabet().name(symbol),
        };
        text.extend_from_slice(piece.as_bytes());
        piece.starts_with(is_stable)
    }
}
