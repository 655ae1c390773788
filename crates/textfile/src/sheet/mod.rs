//! A streaming reader for tables as people save them.

mod layout;
mod number;
mod records;

use std::io::{Chain, Cursor, Read};

use crate::InputError;
use layout::Layout;
pub use number::NumberStyle;
use records::{Record, Records};

/// The layout is worked out from this many bytes, or from more if they hold too few lines.
const SAMPLE_BYTES: u64 = 1 << 16;
const SAMPLE_LINES: usize = 32;

/// A table that is read one row at a time.
///
/// Commas, semicolons, tabs or bars may separate the cells. A byte order mark, titles above the
/// header, empty rows and columns, and an unnamed index column are passed over.
pub struct Sheet<R> {
    records: Records<Chain<Cursor<Vec<u8>>, R>>,
    layout: Layout,
    record: Record,
}

impl<R: Read> Sheet<R> {
    /// Finds the separator and the header.
    pub fn new(mut source: R) -> Result<Self, InputError> {
        let (sample, is_whole) = read_sample(&mut source)?;
        let layout = Layout::of(&sample, is_whole)?;
        let mut records = Records::new(Cursor::new(sample).chain(source), layout.punctuation);
        let mut record = Record::default();
        while record.line < layout.header_line && records.read(&mut record)? {}
        Ok(Self {
            records,
            layout,
            record,
        })
    }

    /// The columns' names, which differ by more than their letter case.
    pub fn header(&self) -> &[String] {
        &self.layout.names
    }

    /// The line that holds the header.
    pub fn header_line(&self) -> usize {
        self.layout.header_line
    }

    /// How this table writes numbers, for cells that are read after their row has gone.
    pub fn number_style(&self) -> NumberStyle {
        self.layout.numbers
    }

    /// The next row that isn't empty.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, InputError> {
        if !self.records.read(&mut self.record)? {
            return Ok(None);
        }
        self.layout.check_fits(&self.record)?;
        Ok(Some(Row {
            record: &self.record,
            layout: &self.layout,
        }))
    }
}

fn read_sample(source: &mut impl Read) -> Result<(Vec<u8>, bool), InputError> {
    let mut sample = Vec::new();
    loop {
        let wanted = SAMPLE_BYTES.max(sample.len() as u64);
        let read = source.take(wanted).read_to_end(&mut sample);
        let is_whole =
            read.map_err(|error| InputError::whole(error.to_string()))? < wanted as usize;
        let lines = sample.iter().filter(|byte| matches!(byte, b'\n' | b'\r'));
        if is_whole || lines.count() >= SAMPLE_LINES || sample.len() >= records::MAX_ROW_BYTES {
            return Ok((sample, is_whole));
        }
    }
}

/// One row of a [`Sheet`], with a cell for each name in its header.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    record: &'a Record,
    layout: &'a Layout,
}

impl<'a> Row<'a> {
    /// The line on which the row begins, counted from 1.
    pub fn line(self) -> usize {
        self.record.line
    }

    /// The cell under `header()[column]`, trimmed and in NFC.
    #[inline]
    pub fn cell(self, column: usize) -> &'a str {
        self.record.cell(self.layout.positions[column])
    }

    /// The cells, in the header's order.
    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a str> {
        (0..self.layout.names.len()).map(move |column| self.cell(column))
    }

    /// The cell's value, or `None` if it isn't a number. An ambiguous number is an error.
    pub fn number(self, column: usize) -> Result<Option<f64>, InputError> {
        self.layout
            .numbers
            .parse(self.cell(column))
            .map_err(|cause| {
                let name = &self.layout.names[column];
                InputError::at(self.line(), format!("in column `{name}`, {cause}"))
            })
    }
}
