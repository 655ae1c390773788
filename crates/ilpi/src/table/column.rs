//! One column's cells, stored so that a test runs once for each value and not once for each row.

use indexmap::IndexMap;
use textfile::{InputError, NumberStyle};

use super::value::{Key, Value};
use crate::Test;

/// The cells as indices into a list of entries. An entry may repeat an earlier one: only recent
/// entries are searched, so a column of measurements costs no hash table.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    name: String,
    text: String,
    /// Entry `i` is `text[bounds[i]..bounds[i + 1]]`. Entry 0 is empty.
    bounds: Vec<usize>,
    /// The latest entry with each hash.
    recent: [u32; 256],
    entries: Vec<u32>,
}

impl Column {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: String::new(),
            bounds: vec![0, 0],
            recent: [0; 256],
            entries: Vec::new(),
        }
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        let mix = |hash: u8, byte| hash.wrapping_mul(31).wrapping_add(byte);
        let slot = &mut self.recent[usize::from(cell.bytes().fold(0, mix))];
        let entry = *slot as usize;
        let known = &self.text.as_bytes()[self.bounds[entry]..self.bounds[entry + 1]];
        // Most cells are a few bytes long, and a call to `memcmp` would cost more than this loop.
        if known.len() != cell.len() || known.iter().zip(cell.bytes()).any(|(&a, b)| a != b) {
            *slot = self.bounds.len() as u32 - 1;
            self.text.push_str(cell);
            self.bounds.push(self.text.len());
        }
        self.entries.push(*slot);
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let mut selection = Self::new(&self.name);
        for entry in rows.iter().map(|&row| self.entries[row] as usize) {
            selection.push(&self.text[self.bounds[entry]..self.bounds[entry + 1]]);
        }
        selection
    }

    pub fn cells<'a>(&'a self, style: NumberStyle, lines: &'a [usize]) -> Cells<'a> {
        let texts = self.bounds.windows(2).map(|at| &self.text[at[0]..at[1]]);
        Cells {
            column: self,
            values: texts.map(|text| Value::new(text, style)).collect(),
            lines,
        }
    }
}

/// A column with its entries read as values.
pub(crate) struct Cells<'a> {
    column: &'a Column,
    values: Vec<Value<'a>>,
    lines: &'a [usize],
}

impl<'a> Cells<'a> {
    pub fn name(&self) -> &'a str {
        &self.column.name
    }

    /// For each row, its index into [`values`](Self::values).
    pub fn entries(&self) -> &'a [u32] {
        &self.column.entries
    }

    pub fn values(&self) -> &[Value<'a>] {
        &self.values
    }

    /// Each value that isn't missing, with its first spelling and its number of rows.
    pub fn tally(&self) -> IndexMap<Key<'a>, (&'a str, usize)> {
        let mut counts = vec![0; self.values.len()];
        for &entry in self.entries() {
            counts[entry as usize] += 1;
        }
        let mut tally = IndexMap::new();
        for (value, count) in self.values.iter().zip(counts) {
            if !value.is_missing() {
                tally.entry(value.key()).or_insert((value.text, 0)).1 += count;
            }
        }
        tally
    }

    /// The value in each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &Value<'a>> {
        let entries = self.entries().iter();
        entries.map(|&entry| &self.values[entry as usize])
    }

    /// Whether `test` holds for each entry.
    pub fn test(&self, test: &Test) -> Result<Vec<bool>, InputError> {
        match test {
            Test::Yes => {
                let truths = self.truths()?.into_iter();
                Ok(truths.map(|truth| truth == Some(true)).collect())
            }
            Test::OneOf(named) => {
                let mut keys: Vec<Key> = named.iter().map(|text| Key::of(text)).collect();
                keys.sort_unstable();
                let is_named = |value: &Value| keys.binary_search(&value.key()).is_ok();
                Ok(self.values.iter().map(is_named).collect())
            }
            Test::Compare(comparison, bound) => {
                let holds = |cell: Option<f64>| cell.is_some_and(|x| comparison.holds(x, *bound));
                Ok(self.numbers()?.into_iter().map(holds).collect())
            }
        }
    }

    /// Each entry of a yes/no column; `None` where it is missing.
    pub fn truths(&self) -> Result<Vec<Option<bool>>, InputError> {
        self.read(|value| {
            value.truth().ok_or_else(|| {
                format!(
                    "`{}` is neither yes nor no (1/0, true/false, yes/no); a condition on other \
                     values is written `column=value` or `column >= number`",
                    value.text
                )
            })
        })
    }

    /// Each entry of a numeric column; `None` where it is missing.
    pub fn numbers(&self) -> Result<Vec<Option<f64>>, InputError> {
        self.read(|value| {
            value.number.clone()?.ok_or_else(|| {
                format!(
                    "`{}` is not a number; mend it, or leave the cell empty if it is unknown",
                    value.text
                )
            })
        })
    }

    fn read<T>(
        &self,
        convert: impl Fn(&Value) -> Result<T, String>,
    ) -> Result<Vec<Option<T>>, InputError> {
        let read = |(entry, value): (usize, &Value)| {
            let converted = (!value.is_missing()).then(|| convert(value)).transpose();
            converted.map_err(|cause| {
                let row = self.entries().iter().position(|&e| e as usize == entry);
                InputError {
                    line: row.map(|row| self.lines[row]),
                    cause: format!("in column `{}`, {cause}", self.name()),
                }
            })
        };
        self.values.iter().enumerate().map(read).collect()
    }

    /// The rows whose cell is missing. A mark such as `NA` is a value if one of `tests` names it.
    pub fn missing_rows<'t>(&self, tests: impl Iterator<Item = &'t Test>) -> Vec<usize> {
        let named: Vec<Key> = tests.flat_map(named_values).map(|v| Key::of(v)).collect();
        let is_missing = |value: &Value| value.is_missing() && !named.contains(&value.key());
        let missing: Vec<bool> = self.values.iter().map(is_missing).collect();
        let rows = self.entries().iter().enumerate();
        rows.filter_map(|(row, &entry)| missing[entry as usize].then_some(row))
            .collect()
    }
}

pub(super) fn named_values(test: &Test) -> &[String] {
    match test {
        Test::OneOf(values) => values,
        Test::Yes | Test::Compare(..) => &[],
    }
}
