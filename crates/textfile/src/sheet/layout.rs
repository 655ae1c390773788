//! Works out a table's separator, header and columns from its first rows.

use std::collections::{BTreeMap, BTreeSet};

use super::number::NumberStyle;
use super::records::{Punctuation, Record, Records};
use crate::{InputError, not_utf8};

/// A later separator wins a tie, because commas also occur inside cells.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];
const SAMPLE_ROWS: usize = 200;

pub(super) struct Layout {
    pub punctuation: Punctuation,
    pub header_line: usize,
    pub names: Vec<String>,
    /// Where each named column stands in a record.
    pub positions: Vec<usize>,
    /// Columns between the named ones, which must stay empty.
    gaps: Vec<usize>,
    pub numbers: NumberStyle,
}

impl Layout {
    pub fn of(sample: &[u8], is_whole: bool) -> Result<Self, InputError> {
        // UTF-16 and workbook files are full of zero bytes.
        if sample.contains(&0) {
            return Err(not_utf8(1));
        }
        let Reading {
            punctuation,
            records,
            fault,
            width,
            ..
        } = Reading::best(sample, is_whole);
        if records.is_empty() {
            return Err(fault.unwrap_or_else(|| InputError::whole("the table is empty")));
        }
        let (header, rows) = records[header_index(&records, width)..]
            .split_first()
            .expect("the header is one of the records");

        let shift = usize::from(header.len() + 1 == width && has_row_names(rows, width));
        let named = header.cells().enumerate().filter(|&(position, name)| {
            !(name.is_empty() || (position == 0 && name == "Unnamed: 0"))
        });
        let (positions, names): (Vec<_>, Vec<_>) = named
            .map(|(position, name)| (position + shift, name.to_owned()))
            .unzip();
        check_distinct(&names, header.line)?;
        let last = *positions
            .last()
            .ok_or_else(|| InputError::at(header.line, "no column has a name"))?;
        let gaps = (positions[0]..last)
            .filter(|gap| positions.binary_search(gap).is_err())
            .collect();

        let cells = rows.iter().flat_map(Record::cells);
        let numbers = NumberStyle::of(cells, punctuation.separator == b';');
        Ok(Self {
            punctuation,
            header_line: header.line,
            names,
            positions,
            gaps,
            numbers,
        })
    }

    /// Refuses a row that lacks a cell, or has a value in a column with no name.
    pub fn check_fits(&self, record: &Record) -> Result<(), InputError> {
        let width = self.positions[self.positions.len() - 1] + 1;
        let mut unnamed = self.gaps.iter().copied().chain(width..record.len());
        let cause = if record.len() < width {
            format!(
                "this row has {} cells, but the header has {width}",
                record.len()
            )
        } else if let Some(position) = unnamed.find(|&position| !record.cell(position).is_empty()) {
            format!(
                "cell {} holds `{}`, but its column has no name in the header on line {}; name the \
                 column, or put quotes around a cell that contains the separator",
                position + 1,
                record.cell(position),
                self.header_line
            )
        } else {
            return Ok(());
        };
        Err(InputError::at(record.line, cause))
    }
}

/// The sample, split at one separator.
struct Reading {
    punctuation: Punctuation,
    records: Vec<Record>,
    fault: Option<InputError>,
    /// The commonest number of cells, and how many records have it.
    width: usize,
    agreeing: usize,
}

impl Reading {
    fn best(sample: &[u8], is_whole: bool) -> Self {
        let line_end = if sample.contains(&b'\r') && !sample.contains(&b'\n') {
            b'\r'
        } else {
            b'\n'
        };
        let last_break = sample.iter().rposition(|&byte| byte == line_end);
        let lines = &sample[..last_break.filter(|_| !is_whole).unwrap_or(sample.len())];
        let at = |separator| {
            Self::new(
                lines,
                Punctuation {
                    separator,
                    line_end,
                },
            )
        };
        let split = SEPARATORS
            .into_iter()
            .map(at)
            .filter(|reading| reading.width > 1);
        split
            .max_by_key(|reading| reading.agreeing)
            .unwrap_or_else(|| at(b','))
    }

    fn new(lines: &[u8], punctuation: Punctuation) -> Self {
        let (mut source, mut record) = (Records::new(lines, punctuation), Record::default());
        let (mut records, mut counts) = (Vec::new(), BTreeMap::new());
        let fault = loop {
            match source.read(&mut record) {
                Ok(true) if records.len() < SAMPLE_ROWS => {
                    *counts.entry(record.len()).or_insert(0) += 1;
                    records.push(record.clone());
                }
                outcome => break outcome.err(),
            }
        };
        let (width, agreeing) = counts
            .into_iter()
            .max_by_key(|&(_, count)| count)
            .unwrap_or_default();
        Self {
            punctuation,
            records,
            fault,
            width,
            agreeing,
        }
    }
}

/// The header is the first record with a cell in every column in use, bar an index column.
fn header_index(records: &[Record], width: usize) -> usize {
    let is_filled = |record: &Record, position: usize| !record.cell(position).is_empty();
    let used: Vec<usize> = (0..width)
        .filter(|&position| records.iter().any(|record| is_filled(record, position)))
        .collect();
    let past_index = &used[usize::from(used.len() > 1)..];
    let filled = |record: &Record| {
        used.iter()
            .filter(|&&position| is_filled(record, position))
            .count()
    };
    let full = records.iter().position(|record| {
        past_index
            .iter()
            .all(|&position| is_filled(record, position))
    });
    let Some(full) = full else { return 0 };
    // A header with a name missing must not be skipped like a title: its rows report the fault.
    let is_data = used.iter().any(|&position| {
        let cell = records[full].cell(position);
        let recurs = records[full + 1..]
            .iter()
            .any(|below| below.cell(position) == cell);
        !cell.is_empty() && (recurs || cell.parse::<f64>().is_ok())
    });
    let is_title = |record: &Record| !is_data || 2 * filled(record) <= used.len();
    records[..full]
        .iter()
        .rposition(is_title)
        .map_or(0, |title| title + 1)
}

/// R writes row numbers with no cell for them in the header.
fn has_row_names(rows: &[Record], width: usize) -> bool {
    let numbers: BTreeSet<u64> = rows
        .iter()
        .filter_map(|row| row.cell(0).parse().ok())
        .collect();
    let uses_last_column = rows.iter().any(|row| !row.cell(width - 1).is_empty());
    // Fewer than three distinct numbers could be a yes/no column.
    uses_last_column && numbers.len() == rows.len() && rows.len() >= 3
}

fn check_distinct(names: &[String], line: usize) -> Result<(), InputError> {
    let mut seen = BTreeMap::new();
    for name in names {
        let cause = match seen.insert(name.to_lowercase(), name) {
            None => continue,
            Some(twin) if twin == name => format!(
                "two columns are named `{name}`; rename one, or add a header row if there is none"
            ),
            Some(twin) => {
                format!("the columns `{twin}` and `{name}` differ only in letter case; rename one")
            }
        };
        return Err(InputError::at(line, cause));
    }
    Ok(())
}
