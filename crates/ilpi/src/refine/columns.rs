//! Decides how learning may use each column of a table.

use textfile::InputError;

use crate::table::{Cells, Key, Value};
use crate::{Table, Test, Theory};

/// Whole numbers with no more values than this may be codes, so each value gets a condition too.
const MOST_CODES: usize = 10;
/// Text in no more than this share of a column of numbers is taken for a slip.
const SLIPS: f64 = 0.1;
/// In fewer rows, numbers that count upward may do so by chance.
const ROWS_TO_SHOW_COUNTING: usize = 8;
const IDENTIFIER_WORDS: [&str; 7] = ["id", "index", "idx", "key", "no", "nr", "row"];

/// The conditions that learning may ask of a column, beside those that the theory asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Unused,
    Flag,
    Category,
    Number,
    /// A few whole numbers, which serve both as values and as amounts.
    Code,
}

/// The kind of each column. Adds a warning for each that is left out.
pub(super) fn kinds(
    theory: &Theory,
    table: &Table,
    warnings: &mut Vec<String>,
) -> Result<Vec<Kind>, InputError> {
    let mut tests = vec![Vec::new(); table.width()];
    for feature in theory.features() {
        let position = table.position(&feature.column);
        tests[position.expect("the theory fits the table")].push(&feature.test);
    }
    let mut is_head = vec![false; table.width()];
    for position in theory
        .heads()
        .iter()
        .filter_map(|h| table.position(&h.name))
    {
        is_head[position] = true;
    }
    let labels = table.position(&theory.heads()[theory.goals()[0]].name);

    let mut kinds = Vec::new();
    for (position, tests) in tests.iter().enumerate() {
        let cells = table.cells(position);
        let mut leave_out = |reason: &str| {
            warnings.push(format!("column `{}` is left out: {reason}", cells.name()));
            Kind::Unused
        };
        kinds.push(if Some(position) == labels {
            Kind::Unused
        } else if is_head[position] {
            leave_out("the theory defines that name")
        } else if cells.name().contains(['\n', '\r']) {
            leave_out("a theory has no way to write the line break in its name")
        } else if tests.is_empty() && is_identifier(&cells) {
            leave_out("it looks like an identifier, with another value in each row")
        } else {
            kind(&cells, tests)?
        });
    }
    Ok(kinds)
}

fn kind(cells: &Cells, tests: &[&Test]) -> Result<Kind, InputError> {
    let tally = cells.tally();
    let is_compared = tests.iter().any(|test| matches!(test, Test::Compare(..)));
    let is_named = tests.iter().any(|test| matches!(test, Test::OneOf(_)));
    let is_flag = || !is_compared && !is_named && tally.keys().all(|key| key.truth().is_some());
    if tests.contains(&&Test::Yes) || is_flag() {
        return Ok(Kind::Flag);
    }
    match cells.numbers() {
        Ok(numbers) => {
            let are_whole = numbers.iter().flatten().all(|number| number.fract() == 0.0);
            let are_codes = is_named || (are_whole && tally.len() <= MOST_CODES);
            Ok(if are_codes { Kind::Code } else { Kind::Number })
        }
        Err(error) => {
            let words = cells
                .rows()
                .filter(|v| v.number == Ok(None) && !v.is_missing());
            let are_few = words.count() as f64 <= SLIPS * cells.rows().len() as f64;
            let numbers = cells.values().iter().filter(|v| v.number != Ok(None));
            if !is_named && are_few && numbers.count() > MOST_CODES {
                return Err(error);
            }
            Ok(Kind::Category)
        }
    }
}

/// Text that never repeats, or whole numbers that count the rows or are called an identifier.
/// A table that is sorted by class would give its labels away through such numbers.
fn is_identifier(cells: &Cells) -> bool {
    let (tally, rows) = (cells.tally(), cells.rows().len());
    let is_distinct = tally.values().all(|&(_, count)| count == 1);
    let is_long = tally.len() >= ROWS_TO_SHOW_COUNTING;
    if tally.keys().any(|key| matches!(key, Key::Word(_))) {
        let numbers = cells.values().iter().filter(|v| v.number != Ok(None));
        return is_distinct && is_long && 2 * numbers.count() < tally.len();
    }
    let number = |value: &Value| value.number.clone().ok().flatten();
    let numbers: Vec<f64> = cells.rows().filter_map(number).collect();
    if numbers.iter().any(|number| number.fract() != 0.0) || 10 * tally.len() < 9 * rows {
        return false;
    }
    let (low, high) = (numbers.iter()).fold((f64::MAX, f64::MIN), |(low, high), &number| {
        (low.min(number), high.max(number))
    });
    let is_run = high - low < 1.2 * rows as f64;
    let is_ordered = numbers.is_sorted() || numbers.iter().rev().is_sorted();
    has_identifier_name(cells.name()) || (is_distinct && is_long && (is_run || is_ordered))
}

fn has_identifier_name(name: &str) -> bool {
    let last_word = name
        .rsplit(|c: char| !c.is_alphabetic())
        .find(|w| !w.is_empty());
    let last_word = last_word.unwrap_or_default().to_lowercase();
    IDENTIFIER_WORDS.contains(&last_word.as_str()) || name.ends_with("Id") || name.ends_with("ID")
}
