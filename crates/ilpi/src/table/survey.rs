//! Gathers what is worth a warning, over one table or many chunks.

use indexmap::{IndexMap, IndexSet};
use textfile::did_you_mean;

use super::Table;
use super::column::named_values;
use super::value::Key;
use crate::Feature;

/// Values of a column that are remembered as suggestions for a misspelled one.
const SUGGESTIONS: usize = 256;
/// Warnings of one kind that are spelled out; the rest are counted.
const SHOWN: usize = 5;

#[derive(Default)]
pub(super) struct Survey {
    /// By the column's name in lower case.
    columns: IndexMap<String, Findings>,
}

#[derive(Default)]
struct Findings {
    /// Whether each value that a condition names has occurred.
    occurs: IndexMap<Key<'static>, bool>,
    spellings: IndexSet<String>,
    missing: usize,
    first_missing_line: Option<usize>,
}

impl Survey {
    pub fn add(&mut self, table: &Table, features: &[Feature]) {
        for (position, indices) in table.header.group(features).unwrap_or_default() {
            let cells = table.cells(position);
            let tests = || indices.iter().map(|&index| &features[index].test);
            let column = self.columns.entry(cells.name().to_lowercase());
            let findings = column.or_insert_with(|| {
                let named = tests().flat_map(named_values);
                Findings {
                    occurs: named.map(|v| (Key::of(v).into_owned(), false)).collect(),
                    ..Findings::default()
                }
            });

            let missing = cells.missing_rows(tests());
            findings.missing += missing.len();
            let first_line = missing.first().map(|&row| table.line(row));
            findings.first_missing_line = findings.first_missing_line.or(first_line);

            if findings.occurs.values().all(|&occurs| occurs) {
                continue;
            }
            for value in cells.values() {
                let named = findings.occurs.entry(value.key().into_owned());
                named.and_modify(|occurs| *occurs = true);
                if findings.spellings.len() < SUGGESTIONS {
                    findings.spellings.insert(value.text.to_owned());
                }
            }
        }
    }

    pub fn warnings(&self, features: &[Feature]) -> Vec<String> {
        let mut absent = IndexMap::new();
        let mut missing = IndexSet::new();
        for Feature { column, test } in features {
            let Some(findings) = self.columns.get(&column.to_lowercase()) else {
                continue;
            };
            for value in named_values(test) {
                if findings.occurs.get(&Key::of(value).into_owned()) == Some(&false) {
                    absent.insert((column, value), findings);
                }
            }
            if let Some(line) = findings.first_missing_line {
                missing.insert((column, findings.missing, line));
            }
        }
        let absent = absent.into_iter().map(|((column, value), findings)| {
            let hint = did_you_mean(value, findings.spellings.iter().map(String::as_str));
            format!(
                "a rule names the value `{value}`, which never occurs in column `{column}`{hint}"
            )
        });
        let missing = missing.into_iter().map(|(column, count, line)| {
            let cells = match count {
                1 => "a missing cell".to_owned(),
                _ => format!("{count} missing cells, the first"),
            };
            format!("column `{column}` has {cells} on line {line}; a condition on one is false")
        });
        let mut warnings = shorten(absent, "values that never occur");
        warnings.extend(shorten(missing, "columns with missing cells"));
        warnings
    }
}

fn shorten(all: impl ExactSizeIterator<Item = String>, kind: &str) -> Vec<String> {
    let count = all.len();
    if count <= SHOWN + 1 {
        return all.collect();
    }
    let rest = format!("there are {} more {kind}", count - SHOWN);
    all.take(SHOWN).chain([rest]).collect()
}
