//! Text on its way in from a file, and out to a reader or a spreadsheet.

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

/// A number to three significant digits, or to a whole number if it has more digits than that.
pub fn rounded(number: f64) -> String {
    if number == 0.0 {
        return "0".to_owned();
    }
    if number.abs() < 1e-4 {
        return format!("{number:.1e}");
    }
    let decimals = (2.0 - number.abs().log10().floor()).max(0.0) as usize;
    let text = format!("{number:.decimals$}");
    if decimals == 0 {
        text
    } else {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}
