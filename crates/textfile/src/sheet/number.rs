//! Numbers with a decimal point or a decimal comma.

/// What a table's first rows show about its decimal mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NumberStyle {
    has_decimal_point: bool,
    has_decimal_comma: bool,
}

/// What a cell's own marks say about it.
enum Marks {
    Decimal(char),
    Grouping(char),
    /// One mark before three digits, as in `1,234`.
    Either(char),
}

impl NumberStyle {
    /// Spreadsheets separate cells with semicolons where the comma is the decimal mark.
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a str>, has_semicolons: bool) -> Self {
        let mut style = Self::default();
        let mut has_comma = false;
        for cell in cells.filter(|cell| Self::default().parse(cell) != Ok(None)) {
            match marks(cell) {
                Some(Marks::Decimal('.')) => style.has_decimal_point = true,
                Some(Marks::Decimal(_)) => style.has_decimal_comma = true,
                Some(Marks::Either(',')) => has_comma = true,
                _ => {}
            }
        }
        style.has_decimal_comma |= has_semicolons && has_comma && !style.has_decimal_point;
        style
    }

    /// The cell's finite value, `None` if it isn't a number, or why it is ambiguous.
    pub fn parse(self, cell: &str) -> Result<Option<f64>, String> {
        if !self.has_decimal_comma
            && let Some(value) = finite(cell)
        {
            return Ok(Some(value));
        }
        let with_decimal = |mark| value(cell, mark);
        Ok(
            match (marks(cell), self.has_decimal_point, self.has_decimal_comma) {
                (None, ..) | (Some(Marks::Either(_)), true, false) => with_decimal('.'),
                (Some(Marks::Decimal(mark)), ..) => with_decimal(mark),
                (Some(Marks::Grouping(mark)), ..) => with_decimal(other(mark)),
                (Some(Marks::Either(',')), false, true) => with_decimal(','),
                (Some(Marks::Either('.')), _, false) => with_decimal('.'),
                (Some(Marks::Either(mark)), ..) => {
                    match (with_decimal(mark), with_decimal(other(mark))) {
                        (Some(small), Some(large)) => {
                            return Err(format!(
                                "`{cell}` could be {small} or {large}; save numbers with one kind of \
                         decimal mark and no thousands separator"
                            ));
                        }
                        _ => None,
                    }
                }
            },
        )
    }
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

fn marks(cell: &str) -> Option<Marks> {
    let at = cell.rfind(['.', ','])?;
    let mark = char::from(cell.as_bytes()[at]);
    let (before, after) = (
        cell[..at].trim_start_matches(['+', '-', '−']),
        &cell[at + 1..],
    );
    let could_group = after.len() == 3
        && after.bytes().all(|byte| byte.is_ascii_digit())
        && (1..=3).contains(&before.len())
        && !before.starts_with('0');
    Some(match (before.contains(mark), could_group) {
        (true, _) => Marks::Grouping(mark),
        (false, true) => Marks::Either(mark),
        (false, false) => Marks::Decimal(mark),
    })
}

/// Reads `cell` with this `decimal` mark. Any other mark must stand between thousands.
fn value(cell: &str, decimal: char) -> Option<f64> {
    let (whole, fraction) = cell
        .split_once(decimal)
        .map_or((cell, None), |(a, b)| (a, Some(b)));
    let mut groups = whole.split([other(decimal), ' ', '\'']);
    let mut plain = groups.next()?.replace('−', "-");
    for group in groups {
        if group.len() != 3 || !plain.ends_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        plain.push_str(group);
    }
    if let Some(fraction) = fraction {
        plain.extend([".", fraction]);
    }
    finite(&plain)
}
