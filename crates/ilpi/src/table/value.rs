//! What the text of one cell stands for.

use std::borrow::Cow;

use textfile::NumberStyle;

/// How spreadsheets, R, pandas, SQL and the UCI repository write a missing cell.
const MISSING: [&str; 8] = ["", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"];

/// A value apart from its spelling: `Red` is `red`, `2.0` is `2`, and `yes` is `TRUE` and `1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key<'a> {
    Number(u64),
    Word(Cow<'a, str>),
}

impl<'a> Key<'a> {
    /// The key of a value that a theory names.
    pub fn of(text: &'a str) -> Self {
        Value::new(text, NumberStyle::default()).key()
    }

    fn number(number: f64) -> Self {
        // Adding zero makes −0 the same as 0.
        Self::Number((number + 0.0).to_bits())
    }

    pub fn into_owned(self) -> Key<'static> {
        match self {
            Self::Number(bits) => Key::Number(bits),
            Self::Word(word) => Key::Word(word.into_owned().into()),
        }
    }

    /// Whether this is a yes, if it is a yes or a no.
    pub fn truth(&self) -> Option<bool> {
        let is = |truth: bool| *self == Self::number(f64::from(u8::from(truth)));
        [false, true].into_iter().find(|&truth| is(truth))
    }
}

/// The text of a cell, and the number that it spells, if any.
#[derive(Clone, Debug)]
pub(crate) struct Value<'a> {
    pub text: &'a str,
    /// The error says why a number is ambiguous.
    pub number: Result<Option<f64>, String>,
}

impl<'a> Value<'a> {
    pub fn new(text: &'a str, style: NumberStyle) -> Self {
        let number = style.parse(text);
        Self { text, number }
    }

    pub fn is_missing(&self) -> bool {
        self.number == Ok(None) && is_one_of(self.text, &MISSING)
    }

    pub fn key(&self) -> Key<'a> {
        match self.number {
            Ok(Some(number)) => Key::number(number),
            _ if is_one_of(self.text, &["true", "yes"]) => Key::number(1.0),
            _ if is_one_of(self.text, &["false", "no"]) => Key::number(0.0),
            _ if self.text.chars().any(char::is_uppercase) => {
                Key::Word(self.text.to_lowercase().into())
            }
            _ => Key::Word(self.text.into()),
        }
    }

    /// The cell of a column that is known to be yes/no, where an initial is clear too.
    pub fn truth(&self) -> Option<bool> {
        let initial = || {
            let is_yes = is_one_of(self.text, &["y", "t"]);
            (is_yes || is_one_of(self.text, &["n", "f"])).then_some(is_yes)
        };
        self.key().truth().or_else(initial)
    }
}

fn is_one_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}
