//! Tables of cases, and what a theory's conditions mean on their rows.
//!
//! Names and values are compared without regard to letter case. A condition on a missing cell is
//! false, and so is every `column=value` on a value that it doesn't name.

mod classes;
mod column;
mod row;
mod survey;
mod value;

use std::io::Read;

use indexmap::IndexMap;
use ndarray::Array2;
use textfile::{InputError, NumberStyle, Sheet, did_you_mean};

use crate::Feature;
pub use classes::{Classes, MAX_CLASSES};
pub(crate) use column::{Cells, Column};
use survey::Survey;
pub(crate) use value::{Key, Value};

/// The most cells of a table that is held in memory. [`Chunks`] has no such limit.
pub const MAX_CELLS: usize = 50_000_000;

/// A chunk holds about this many cells or truth values, so that it stays in the cache.
const CHUNK_CELLS: usize = 1 << 18;
const CHUNK_ROWS: std::ops::RangeInclusive<usize> = 256..=8192;

/// Rows of cases, held in memory.
#[derive(Clone, Debug)]
pub struct Table {
    header: Header,
    columns: Vec<Column>,
    lines: Vec<usize>,
    numbers: NumberStyle,
}

impl Table {
    /// Reads a whole table, which must have a row.
    pub fn read(source: impl Read) -> Result<Self, InputError> {
        let mut sheet = Sheet::new(source)?;
        let width = sheet.header().len();
        let positions: Vec<usize> = (0..width).collect();
        let table = Self::take(&mut sheet, &positions, MAX_CELLS / width)?;
        if let Some(row) = sheet.next_row()? {
            let cause = format!("the table has over {MAX_CELLS} cells; use a sample of its rows");
            return Err(InputError::at(row.line(), cause));
        }
        if table.is_empty() {
            return Err(no_rows(&sheet));
        }
        Ok(table)
    }

    /// The next `rows` rows of the columns at `positions`.
    fn take<R: Read>(
        sheet: &mut Sheet<R>,
        positions: &[usize],
        rows: usize,
    ) -> Result<Self, InputError> {
        let names = || positions.iter().map(|&position| &sheet.header()[position]);
        let mut table = Self {
            header: Header::new(names(), sheet.header_line()),
            columns: names().map(|name| Column::new(name)).collect(),
            lines: Vec::new(),
            numbers: sheet.number_style(),
        };
        while table.len() < rows
            && let Some(row) = sheet.next_row()?
        {
            table.lines.push(row.line());
            for (column, &position) in table.columns.iter_mut().zip(positions) {
                column.push(row.cell(position));
            }
        }
        Ok(table)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The line of the file on which `row`, counted from 0, begins.
    pub fn line(&self, row: usize) -> usize {
        self.lines[row]
    }

    /// Whether each of `features` holds in each row, as rows × features.
    ///
    /// A column that the table lacks is an error, and so is a cell that doesn't fit its test.
    pub fn truths(&self, features: &[Feature]) -> Result<Array2<bool>, InputError> {
        let width = features.len();
        let mut truths = vec![false; self.len() * width];
        for (position, indices) in self.header.group(features)? {
            let cells = self.cells(position);
            for index in indices {
                let holds = cells.test(&features[index].test)?;
                for (row, &entry) in truths.chunks_exact_mut(width).zip(cells.entries()) {
                    row[index] = holds[entry as usize];
                }
            }
        }
        Ok(Array2::from_shape_vec((self.len(), width), truths).expect("the sizes agree"))
    }

    /// The cells that are missing in the columns of `features`, as (row, column) in row order.
    pub fn missing(&self, features: &[Feature]) -> Vec<(usize, &str)> {
        let mut missing = Vec::new();
        for (position, tests) in self.header.group(features).unwrap_or_default() {
            let cells = self.cells(position);
            let rows = cells.missing_rows(tests.iter().map(|&index| &features[index].test));
            missing.extend(rows.into_iter().map(|row| (row, cells.name())));
        }
        missing.sort_by_key(|&(row, _)| row);
        missing
    }

    /// What a user should know: missing cells, and values of `features` that never occur.
    pub fn warnings(&self, features: &[Feature]) -> Vec<String> {
        let mut survey = Survey::default();
        survey.add(self, features);
        survey.warnings(features)
    }

    /// The table of these `rows`, counted from 0.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            header: self.header.clone(),
            columns: self.columns.iter().map(|c| c.select(rows)).collect(),
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            numbers: self.numbers,
        }
    }

    /// Gives the errors of [`truths`](Self::truths), without holding the truths.
    pub(crate) fn check(&self, features: &[Feature]) -> Result<(), InputError> {
        for (position, indices) in self.header.group(features)? {
            let cells = self.cells(position);
            for index in indices {
                cells.test(&features[index].test)?;
            }
        }
        Ok(())
    }

    pub(crate) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.header.position(name)
    }

    pub(crate) fn cells(&self, position: usize) -> Cells<'_> {
        self.columns[position].cells(self.numbers, &self.lines)
    }
}

/// A table of any length, read a few thousand rows at a time.
///
/// Each chunk is a [`Table`] with only the columns that the features name.
pub struct Chunks<R> {
    sheet: Sheet<R>,
    features: Vec<Feature>,
    positions: Vec<usize>,
    survey: Survey,
    has_started: bool,
    has_ended: bool,
}

impl<R: Read> Chunks<R> {
    /// Reads the header, which must have a column for each of `features`.
    pub fn new(source: R, features: &[Feature]) -> Result<Self, InputError> {
        let sheet = Sheet::new(source)?;
        let header = Header::new(sheet.header(), sheet.header_line());
        Ok(Self {
            positions: header.group(features)?.into_keys().collect(),
            features: features.to_vec(),
            sheet,
            survey: Survey::default(),
            has_started: false,
            has_ended: false,
        })
    }

    /// As [`Table::warnings`], over the rows read so far, for all or some of the features.
    pub fn warnings(&self, features: &[Feature]) -> Vec<String> {
        self.survey.warnings(features)
    }

    fn read(&mut self) -> Result<Option<Table>, InputError> {
        let rows = CHUNK_CELLS / self.features.len().max(1);
        let rows = rows.clamp(*CHUNK_ROWS.start(), *CHUNK_ROWS.end());
        let chunk = Table::take(&mut self.sheet, &self.positions, rows)?;
        if chunk.is_empty() && !self.has_started {
            return Err(no_rows(&self.sheet));
        }
        self.has_started = true;
        self.survey.add(&chunk, &self.features);
        Ok((!chunk.is_empty()).then_some(chunk))
    }
}

impl<R: Read> Iterator for Chunks<R> {
    type Item = Result<Table, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let chunk = self.read().transpose();
        self.has_ended = !matches!(chunk, Some(Ok(_)));
        chunk
    }
}

fn no_rows<R: Read>(sheet: &Sheet<R>) -> InputError {
    let cause = "the table is empty: it has a header, but no rows";
    InputError::at(sheet.header_line(), cause)
}

/// The columns' names as they are spelled, found by their lower case.
#[derive(Clone, Debug)]
struct Header {
    names: IndexMap<String, String>,
    line: usize,
}

impl Header {
    fn new<'a>(names: impl IntoIterator<Item = &'a String>, line: usize) -> Self {
        let names = names.into_iter();
        Self {
            names: names.map(|n| (n.to_lowercase(), n.clone())).collect(),
            line,
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names.get_index_of(&name.to_lowercase())
    }

    /// The position of the column `name`, or an error that gives the `reason` for wanting it.
    fn require(&self, name: &str, reason: &str) -> Result<usize, InputError> {
        self.position(name).ok_or_else(|| {
            let hint = did_you_mean(name, self.names.values().map(String::as_str));
            let cause = format!("the table has no column `{name}`, {reason}{hint}");
            InputError::at(self.line, cause)
        })
    }

    /// The indices of `features`, by the position of their column.
    fn group(&self, features: &[Feature]) -> Result<IndexMap<usize, Vec<usize>>, InputError> {
        let mut groups = IndexMap::<usize, Vec<usize>>::new();
        for (index, feature) in features.iter().enumerate() {
            let reason = "which a condition names and no clause defines";
            let position = self.require(&feature.column, reason)?;
            groups.entry(position).or_default().push(index);
        }
        Ok(groups)
    }
}
