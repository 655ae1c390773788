//! The parts that a theory is made of.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// A yes/no question about one column of a table. Each is one input of a network.
///
/// Two features are equal when they differ only in letter case or in the order of their values.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    /// The column's name.
    pub column: String,
    /// What is asked of its cell.
    pub test: Test,
}

/// What a [`Feature`] asks of a cell. A missing cell passes no test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    /// The cell of a yes/no column says yes.
    Yes,
    /// The cell holds one of these values.
    OneOf(Vec<String>),
    /// The cell's number stands in this relation to the bound.
    Compare(Comparison, f64),
}

/// A relation between a cell's number and a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// Whether `cell` stands in this relation to `bound`.
    pub fn holds(self, cell: f64, bound: f64) -> bool {
        match self {
            Self::Less => cell < bound,
            Self::AtMost => cell <= bound,
            Self::Greater => cell > bound,
            Self::AtLeast => cell >= bound,
        }
    }
}

impl Feature {
    /// The feature that a bare name stands for.
    pub fn yes(column: impl Into<String>) -> Self {
        Self {
            column: column.into(),
            test: Test::Yes,
        }
    }

    fn identity(&self) -> (String, BTreeSet<String>, Option<(Comparison, u64)>) {
        let column = self.column.to_lowercase();
        match &self.test {
            Test::Yes => (column, BTreeSet::new(), None),
            Test::OneOf(values) => {
                let values = values.iter().map(|value| value.to_lowercase());
                (column, values.collect(), None)
            }
            Test::Compare(comparison, bound) => {
                let bound = (*comparison, bound.to_bits());
                (column, BTreeSet::new(), Some(bound))
            }
        }
    }
}

impl PartialEq for Feature {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Feature {}

impl Hash for Feature {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// What a clause concludes: `cup`, or `class=ei`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// The name. For a goal it is also the label column's.
    pub name: String,
    /// What follows `=`, if anything does.
    pub value: Option<String>,
}

impl Head {
    /// The head in lower case, by which heads are told apart.
    pub(super) fn identity(&self) -> (String, Option<String>) {
        let value = self.value.as_deref().map(str::to_lowercase);
        (self.name.to_lowercase(), value)
    }
}

/// One condition in the body of a clause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// The feature at this index of [`Theory::features`](crate::Theory::features) is true.
    Feature(usize),
    /// The head at this index of [`Theory::heads`](crate::Theory::heads) is true.
    Head(usize),
    /// The condition is false.
    Not(Box<Literal>),
    /// At least this many of the conditions are true. Of none, 0 is `true` and 1 is `false`.
    AtLeast(usize, Vec<Literal>),
}

impl Literal {
    /// The opposite condition.
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            positive => Self::Not(Box::new(positive)),
        }
    }

    /// Whether the condition holds, given the truth of every feature and head that it names.
    pub fn holds(&self, features: &[bool], heads: &[bool]) -> bool {
        match self {
            Self::Feature(feature) => features[*feature],
            Self::Head(head) => heads[*head],
            Self::Not(inner) => !inner.holds(features, heads),
            Self::AtLeast(need, parts) => {
                let holding = parts.iter().filter(|part| part.holds(features, heads));
                holding.count() >= *need
            }
        }
    }

    /// Calls `visit` on this condition and on every one inside it.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Feature(_) | Self::Head(_) => {}
            Self::Not(inner) => inner.walk(visit),
            Self::AtLeast(_, parts) => parts.iter().for_each(|part| part.walk(visit)),
        }
    }
}

/// One rule: its head is true when all of its body is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// An index into [`Theory::heads`](crate::Theory::heads).
    pub head: usize,
    /// The conditions. A fact has none.
    pub body: Vec<Literal>,
    /// Whether this is a definition (`::-`), which learning leaves alone.
    pub fixed: bool,
    /// The line on which the clause begins.
    pub line: usize,
}
