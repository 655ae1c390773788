//! Clean records with their line numbers, on top of the CSV parser.

use std::io::{Chain, Read, Take};
use std::mem;

use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

use crate::{InputError, not_utf8};

pub(super) const MAX_ROW_BYTES: usize = 1 << 24;

/// The CSV parser lets a quote run to the end of the file. This last line shows when one has.
const END_MARK: char = '\0';

#[derive(Clone, Copy)]
pub(super) struct Punctuation {
    pub separator: u8,
    pub line_end: u8,
}

#[derive(Clone, Default)]
pub(super) struct Record {
    cells: StringRecord,
    pub line: usize,
}

impl Record {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The cell at `position`, which is empty past the record's end.
    #[inline]
    pub fn cell(&self, position: usize) -> &str {
        let cell = self.cells.get(position).unwrap_or_default().trim_ascii();
        // The parser leaves the quotes on a cell with a space before it.
        let unquoted = cell
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        unquoted.unwrap_or(cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|position| self.cell(position))
    }
}

pub(super) struct Records<R> {
    parser: csv::Reader<Take<Chain<R, &'static [u8]>>>,
    line_end: u8,
}

impl<R: Read> Records<R> {
    pub fn new(
        source: R,
        Punctuation {
            separator,
            line_end,
        }: Punctuation,
    ) -> Self {
        let last_line: &[u8] = if line_end == b'\n' { b"\n\0" } else { b"\r\0" };
        let parser = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .terminator(csv::Terminator::Any(line_end))
            .from_reader(source.chain(last_line).take(0));
        Self { parser, line_end }
    }

    /// Reads the next record that isn't empty; false at the end.
    pub fn read(&mut self, record: &mut Record) -> Result<bool, InputError> {
        loop {
            self.parser.get_mut().set_limit(MAX_ROW_BYTES as u64);
            let mut bytes = mem::take(&mut record.cells).into_byte_record();
            let found = self.parser.read_byte_record(&mut bytes);
            let found = found.map_err(|error| InputError::whole(error.to_string()))?;
            if !found || bytes.as_slice() == [END_MARK as u8] {
                return Ok(false);
            }
            let is_unclosed = bytes.as_slice().ends_with(&[self.line_end, END_MARK as u8]);
            let is_cut = self.parser.get_ref().limit() == 0;
            record.line = self.first_line(bytes.as_slice(), !is_unclosed && !is_cut);
            if is_unclosed {
                return Err(InputError::at(
                    record.line,
                    "a quote opens in this row and never closes",
                ));
            }
            if is_cut {
                let cause = format!("this row is longer than {} MiB", MAX_ROW_BYTES >> 20);
                return Err(InputError::at(record.line, cause));
            }
            record.cells =
                StringRecord::from_byte_record(bytes).map_err(|_| not_utf8(record.line))?;
            if !record.cells.as_slice().is_ascii() {
                record.cells = record.cells.iter().map(normalise).collect();
            }
            if !record.cells.as_slice().trim_ascii().is_empty() {
                return Ok(true);
            }
        }
    }

    /// Counts back from the record's end: the parser's own start includes empty lines above it.
    fn first_line(&self, content: &[u8], is_terminated: bool) -> usize {
        let end = self.parser.position();
        if self.line_end != b'\n' {
            return end.record() as usize;
        }
        let inner = content.iter().filter(|&&byte| byte == b'\n').count();
        end.line() as usize - inner - usize::from(is_terminated)
    }
}

fn normalise(cell: &str) -> String {
    cell.nfc()
        .filter(|c| !matches!(c, '\u{feff}' | '\u{200b}'))
        .map(|c| {
            if c.is_whitespace() && !c.is_ascii() {
                ' '
            } else {
                c
            }
        })
        .collect()
}
