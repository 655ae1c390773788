//! Text on its way in from a file and out to a spreadsheet.

use std::borrow::Cow;

use crate::InputError;

/// The text in `bytes`, without a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<&str, InputError> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}')),
        Err(error) => {
            let valid = &bytes[..error.valid_up_to()];
            Err(not_utf8(valid.split(|&byte| byte == b'\n').count()))
        }
    }
}

/// The error for a `line` in another encoding.
pub fn not_utf8(line: usize) -> InputError {
    InputError::at(
        line,
        "this is not UTF-8 text; save the file again as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")",
    )
}

/// `cell`, with an apostrophe in front if a spreadsheet would run it as a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let has_operator = cell.trim_start().starts_with(['=', '+', '-', '@']);
    let is_plain = || matches!(cell, "+" | "-") || cell.parse::<f64>().is_ok_and(f64::is_finite);
    if has_operator && !is_plain() {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
