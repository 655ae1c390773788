//! Finds the line of a fault that shows only after a file has parsed.

use ron::value::RawValue;
use serde::Deserialize;
use textfile::InputError;

/// A part of an experiment's file.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Top,
    Condition(usize),
    Axis(usize),
    Claim(usize),
    Figure(usize),
}

/// A fault, and the text in its part that is nearest to it.
pub(crate) struct Fault {
    part: Part,
    near: String,
    pub cause: String,
}

impl Part {
    pub fn in_field(self, field: &str, cause: impl Into<String>) -> Fault {
        Fault {
            part: self,
            near: format!("{field}:"),
            cause: cause.into(),
        }
    }

    pub fn in_string(self, string: &str, cause: impl Into<String>) -> Fault {
        Fault {
            part: self,
            near: format!("{string}\""),
            cause: cause.into(),
        }
    }
}

/// Borrowed raw values point into the text, which gives each part's place.
#[derive(Default, Deserialize)]
#[serde(default, rename = "Experiment")]
struct Parts<'a> {
    #[serde(borrow)]
    conditions: Vec<&'a RawValue>,
    sweep: Vec<&'a RawValue>,
    claims: Vec<&'a RawValue>,
    figures: Vec<&'a RawValue>,
}

impl Fault {
    pub fn locate(self, text: &str) -> InputError {
        let text = &textfile::plain_spaces(text);
        let parts: Parts = ron::from_str(text).unwrap_or_default();
        let part = match self.part {
            Part::Top => None,
            Part::Condition(index) => parts.conditions.get(index),
            Part::Axis(index) => parts.sweep.get(index),
            Part::Claim(index) => parts.claims.get(index),
            Part::Figure(index) => parts.figures.get(index),
        };
        let part = part.map_or(text.as_str(), |raw| raw.trim().get_ron());
        let is_whole_word_in_code = |&offset: &usize| {
            let before = part[..offset].rsplit('\n').next().unwrap_or_default();
            !before.contains("//") && !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
        };
        let within = part
            .match_indices(&self.near)
            .map(|(offset, _)| offset)
            .find(is_whole_word_in_code);
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        InputError::at_offset(text, start + within.unwrap_or(0), self.cause)
    }
}
