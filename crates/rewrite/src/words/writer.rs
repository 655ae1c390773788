//! Turns symbols back into text.

use unicode_normalization::UnicodeNormalization;

use super::reader::{Reader, is_stable};
use crate::{RuleSet, Symbol};

/// A symbol's UTF-8 in the lower bytes, and its length and [`KNOWN`] in the highest. It is 0 for a
/// symbol that hasn't been met, is too long, or could join the one before it.
type Entry = u64;
const ENTRY_BYTES: usize = size_of::<Entry>();
const KNOWN: Entry = 1 << 63;

/// Letters, and foreign characters of the Basic Multilingual Plane, can have an entry.
const ENTRIES: usize = Symbol::foreign(0x1_0000).number();

/// The symbols written between two checks that all have an entry.
const RUN: usize = 64;

pub(super) struct Writer {
    rules: RuleSet,
    /// By [`Symbol::number`], and last a 0 for all the rest.
    entries: Box<[Entry; ENTRIES + 1]>,
}

fn entry(text: &str) -> Entry {
    let mut bytes = [0; ENTRY_BYTES];
    if text.len() >= ENTRY_BYTES {
        return 0;
    }
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    bytes[ENTRY_BYTES - 1] = text.len() as u8;
    Entry::from_le_bytes(bytes) | KNOWN
}

#[inline]
fn length(entry: Entry) -> usize {
    (entry >> 56) as usize % ENTRY_BYTES
}

impl Writer {
    pub fn new(rules: &RuleSet) -> Self {
        let mut entries = vec![0; ENTRIES + 1];
        for (symbol, text) in [
            (Symbol::START, ""),
            (Symbol::END, "\n"),
            (Symbol::OTHER, ""),
        ] {
            entries[symbol.number()] = entry(text);
        }
        Self {
            rules: rules.clone(),
            entries: entries.try_into().expect("the table has that length"),
        }
    }

    /// Appends `symbols` in NFC. A closing edge ends a line, and an opening edge or
    /// [`Symbol::OTHER`] itself writes nothing.
    pub fn write(&mut self, symbols: &[Symbol], reader: &Reader, text: &mut Vec<u8>) {
        let (start, mut is_normal) = (text.len(), true);
        let mut bytes = [0; (RUN + 1) * ENTRY_BYTES];
        for run in symbols.chunks(RUN) {
            let (mut all, mut end) = (KNOWN, 0);
            for &symbol in run {
                // Copying all eight bytes and taking some back needs no branch on the length.
                let entry = self.entry(symbol);
                bytes[end % (RUN * ENTRY_BYTES)..][..ENTRY_BYTES]
                    .copy_from_slice(&entry.to_le_bytes());
                end += length(entry);
                all &= entry;
            }
            if all == KNOWN {
                text.extend_from_slice(&bytes[..end]);
            } else {
                run.iter()
                    .for_each(|&symbol| is_normal &= self.write_one(symbol, reader, text));
            }
        }
        if !is_normal {
            let normal: String = String::from_utf8_lossy(&text[start..]).nfc().collect();
            text.truncate(start);
            text.extend_from_slice(normal.as_bytes());
        }
    }

    #[inline]
    fn entry(&self, symbol: Symbol) -> Entry {
        self.entries[symbol.number().min(ENTRIES)]
    }

    /// Says whether NFC leaves the symbol alone, whatever comes before it.
    fn write_one(&mut self, symbol: Symbol, reader: &Reader, text: &mut Vec<u8>) -> bool {
        if let entry @ KNOWN.. = self.entry(symbol) {
            text.extend_from_slice(&entry.to_le_bytes()[..length(entry)]);
            return true;
        }
        let mut bytes = [0; 4];
        let piece = match symbol.foreign_tag().map(char::from_u32) {
            Some(Some(character)) => character.encode_utf8(&mut bytes),
            Some(None) => reader.cluster(symbol).unwrap_or(""),
            None => self.rules.alphabet().name(symbol),
        };
        text.extend_from_slice(piece.as_bytes());
        let is_normal = piece.starts_with(is_stable);
        if let Some(known) = self.entries[..ENTRIES]
            .get_mut(symbol.number())
            .filter(|_| is_normal)
        {
            *known = entry(piece);
        }
        is_normal
    }
}
