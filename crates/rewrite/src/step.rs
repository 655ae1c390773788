//! A derivation as plain data.

use crate::{Change, Symbol};

/// One firing: the string buffer before it, the change buffer, and the string buffer after it.
///
/// A long buffer is cut down to [`Step::CONTEXT`] symbols on each side of the change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// What fired. [`Rewriter::unit_name`](crate::Rewriter::unit_name) names it.
    pub unit: usize,
    /// The symbols shifted in so far, the opening `#` included. It is 0 in a cascade.
    pub shifted: usize,
    /// The place of `before[0]` in the word as it then stood, where the opening `#` is 0.
    pub start: usize,
    /// The symbols of `before` to the right of the window that the change counts back from.
    pub offset: usize,
    /// The string buffer before the firing.
    pub before: Vec<Symbol>,
    /// The change buffer, with every map resolved into a mutation.
    pub change: Change,
    /// The string buffer after the firing.
    pub after: Vec<Symbol>,
}

/// Where the steps of a derivation go, if they are wanted.
pub type Trace<'a> = Option<&'a mut dyn FnMut(Step)>;

impl Step {
    /// The symbols kept on each side of the change.
    pub const CONTEXT: usize = 40;

    /// The step in which `unit` makes `change` to the window that ends at `buffer[..end]`.
    pub fn new(unit: usize, buffer: &[Symbol], end: usize, change: &Change) -> Self {
        let start = end.saturating_sub(change.reach() + Self::CONTEXT);
        let before = buffer[start..buffer.len().min(end + Self::CONTEXT)].to_vec();
        let offset = start + before.len() - end;
        let mut after = before.clone();
        change.apply_within(&mut after, 0, offset);
        Self {
            unit,
            shifted: 0,
            start,
            offset,
            before,
            change: change.resolved(&buffer[..end]),
            after,
        }
    }
}
