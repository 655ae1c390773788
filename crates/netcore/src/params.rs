//! What the parameters of every model share.

use std::fmt::{self, Debug};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Which of its two forms a model takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    /// Guarded, so that learning never changes an answer.
    #[default]
    Default,
    /// As its paper describes it, wrong answers included.
    AsPrinted,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Default => "default",
            Self::AsPrinted => "as printed",
        })
    }
}

/// A parameter with a value that it may not take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {cause}")]
pub struct ParamError {
    /// The field's name, as it is spelled in RON.
    pub field: &'static str,
    /// What is wrong, worded to follow the name.
    pub cause: String,
}

/// Refuses a `value` of `field` outside `range`, NaN included.
pub fn check_range<T: PartialOrd + Debug>(
    field: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), ParamError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    let cause = format!("is {value:?}, but must be from {low:?} to {high:?}");
    Err(ParamError { field, cause })
}
