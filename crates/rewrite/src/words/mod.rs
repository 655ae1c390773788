//! Word lists, streamed in constant memory.

mod reader;
mod writer;

use std::io::{ErrorKind, Read};

use textfile::{InputError, not_utf8};

use crate::limits::MAX_WORD_BYTES;
use crate::notation::is_space;
use crate::{RuleSet, Runaway, Symbol};
use reader::Reader;
use writer::Writer;

const BLOCK_BYTES: usize = 1 << 16;

/// The characters of a word that a message shows.
const SHOWN_CHARS: usize = 60;

/// A list with one word on each line, read a block of lines at a time.
///
/// Words are read as NFC, without the spaces around them. Symbols that no rule mentions keep
/// their text until the next block is read.
pub struct WordList<'a> {
    source: Box<dyn Read + 'a>,
    reader: Reader,
    writer: Writer,
    block: String,
    /// Bytes that were read beyond the block's last line.
    unfinished: Vec<u8>,
    at: Bookmark,
}

/// A place in a block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bookmark {
    /// Where the last word read begins, and where the next does.
    last: usize,
    next: usize,
    line: usize,
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// The first line of `text`, without the spaces around it.
fn first_word(text: &str) -> &str {
    text.split(is_line_end)
        .next()
        .unwrap_or("")
        .trim_matches(is_space)
}

impl<'a> WordList<'a> {
    /// The words in `source`, to be divided into the symbols of `rules`.
    pub fn new(rules: &RuleSet, source: impl Read + 'a) -> Self {
        Self {
            source: Box::new(source),
            reader: Reader::new(rules),
            writer: Writer::new(rules),
            block: String::new(),
            unfinished: Vec::new(),
            at: Bookmark::default(),
        }
    }

    /// Says whether words are left. Once all those of a block have been read, it reads the next.
    pub fn read_block(&mut self) -> Result<bool, InputError> {
        if self.at.next < self.block.len() {
            return Ok(true);
        }
        let mut bytes = std::mem::take(&mut self.unfinished);
        let end = self.read_lines(&mut bytes)?;
        (self.at.last, self.at.next) = (0, 0);
        self.reader.forget_if_full();
        self.block.clear();
        self.block += simdutf8::compat::from_utf8(&bytes[..end]).map_err(|error| {
            let valid = &bytes[..error.valid_up_to()];
            not_utf8(self.at.line + valid.split(|&byte| byte == b'\n').count())
        })?;
        bytes.drain(..end);
        self.unfinished = bytes;
        Ok(!self.block.is_empty())
    }

    /// Reads until `bytes` hold a whole line, and returns the end of their last one.
    fn read_lines(&mut self, bytes: &mut Vec<u8>) -> Result<usize, InputError> {
        loop {
            let known = bytes.len();
            if known > MAX_WORD_BYTES {
                let cause =
                    format!("a word may have at most {MAX_WORD_BYTES} bytes; put one on each line");
                return Err(InputError::at(self.at.line + 1, cause));
            }
            bytes.resize(known + BLOCK_BYTES, 0);
            let read = self.source.read(&mut bytes[known..]);
            bytes.truncate(known + read.as_ref().map_or(0, |&count| count));
            match read {
                Ok(0) => return Ok(known),
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(InputError::whole(error.to_string())),
            }
            // A final CR may yet turn out to be half of a CRLF.
            let decided = bytes.strip_suffix(b"\r").unwrap_or(bytes);
            let from = known.saturating_sub(1);
            if let Some(last) = decided[from..]
                .iter()
                .rposition(|&byte| is_line_end(byte.into()))
            {
                return Ok(from + last + 1);
            }
        }
    }

    /// Appends the symbols of the block's next word to `word`, and says whether there was one.
    #[inline]
    pub fn read_word(&mut self, word: &mut Vec<Symbol>) -> bool {
        let text = &self.block[self.at.next..];
        if text.is_empty() {
            return false;
        }
        let length = self.reader.read_line(text, word);
        let ending = match text.as_bytes()[length..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        self.at = Bookmark {
            last: self.at.next,
            next: self.at.next + length + ending,
            line: self.at.line + 1,
        };
        true
    }

    /// Calls `visit` with each word in the rest of the list that isn't empty.
    pub fn for_each(
        &mut self,
        mut visit: impl FnMut(&mut Vec<Symbol>) -> Result<(), Runaway>,
    ) -> Result<(), InputError> {
        let mut word = Vec::new();
        while self.read_block()? {
            while self.read_word(&mut word) {
                if !word.is_empty() {
                    visit(&mut word).map_err(|runaway| self.fault(&runaway))?;
                }
                word.clear();
            }
        }
        Ok(())
    }

    /// Appends `lines` to `text`, in NFC. Each line ends with [`Symbol::END`].
    pub fn write_lines(&mut self, lines: &[Symbol], text: &mut Vec<u8>) {
        self.writer.write(lines, &self.reader, text);
    }

    /// The text of `symbols` from this block, in NFC, with `#` for an edge.
    pub fn spell(&self, symbols: &[Symbol]) -> String {
        self.reader.spell(symbols)
    }

    /// The error for `runaway` on the last word read, which names the word and its line.
    pub fn fault(&self, runaway: &Runaway) -> InputError {
        let word = first_word(&self.block[self.at.last..]);
        let shown: String = word.chars().take(SHOWN_CHARS).collect();
        let dots = if shown.len() < word.len() { "…" } else { "" };
        InputError::at(
            self.at.line,
            format!("on the word `{shown}{dots}`, {runaway}"),
        )
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        self.at
    }

    pub(crate) fn go_back(&mut self, bookmark: Bookmark) {
        self.at = bookmark;
    }
}
