//! The project's dialect of RON.

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{InputError, did_you_mean};

/// `Some(…)` and the doubled brackets of `Variant((…))` may be left out.
pub(crate) fn dialect() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Reads a RON text.
pub fn parse_ron<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    dialect().from_str(&plain_spaces(text)).map_err(|error| {
        let hint = match &error.code {
            ron::Error::ExceededRecursionLimit => {
                return InputError::at(error.span.end.line, "brackets are nested too deeply");
            }
            ron::Error::NoSuchStructField {
                expected, found, ..
            }
            | ron::Error::NoSuchEnumVariant {
                expected, found, ..
            } => did_you_mean(found, expected.iter().copied()),
            _ => String::new(),
        };
        InputError::at(error.span.end.line, format!("{}{hint}", error.code))
    })
}

/// `text` with plain spaces for the non-breaking and wide ones, which RON refuses.
///
/// RON escapes these spaces inside the strings that it writes, so a bare one was typed.
pub fn plain_spaces(text: &str) -> String {
    text.replace(['\u{a0}', '\u{202f}', '\u{3000}', '\u{feff}'], " ")
}

/// Writes RON with one field or item to a line, down to `depth` levels of nesting.
///
/// # Panics
///
/// If the `Serialize` implementation of `T` fails, which derived ones don't.
pub fn pretty_ron<T: Serialize>(value: &T, depth: usize) -> String {
    let layout = ron::ser::PrettyConfig::new()
        .depth_limit(depth)
        .indentor("  ")
        .new_line("\n");
    let text = dialect().to_string_pretty(value, layout);
    text.expect("plain data can be written as RON") + "\n"
}
