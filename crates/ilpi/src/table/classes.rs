//! The answers that a model can give, and the labels that teach them.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use textfile::{InputError, did_you_mean};

use super::{Cells, Key, Table};
use crate::{Head, Theory};

/// The most distinct labels.
pub const MAX_CLASSES: usize = 100;

/// The answers of a model. Class `i` is the theory's goal `i`; any other classes follow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Classes {
    column: Option<String>,
    is_yes_no: bool,
    names: Vec<String>,
    /// Whether the last class is the answer when no goal holds.
    has_otherwise: bool,
}

impl Classes {
    /// The classes that the goals name, when no labels have been seen.
    pub fn new(theory: &Theory) -> Self {
        let goals: Vec<&Head> = theory.goals().iter().map(|&g| &theory.heads()[g]).collect();
        let column = &goals[0].name;
        let is_yes_no = goals.len() == 1 && goals[0].value.is_none();
        let value = |goal: &&Head| {
            let is_same_column = goal.name.to_lowercase() == column.to_lowercase();
            goal.value.clone().filter(|_| is_same_column)
        };
        let values: Option<Vec<String>> = goals.iter().map(value).collect();
        Self {
            column: (is_yes_no || values.is_some()).then(|| column.clone()),
            names: match values {
                _ if is_yes_no => vec!["true".into(), "false".into()],
                Some(values) => values,
                None => goals.iter().map(ToString::to_string).collect(),
            },
            is_yes_no,
            has_otherwise: is_yes_no,
        }
    }

    /// The goals' classes and then the table's other labels, of which the commonest comes last
    /// and is the answer when no goal holds.
    pub fn labelled(theory: &Theory, table: &Table) -> Result<Self, InputError> {
        let mut classes = Self::new(theory);
        let cells = classes.label_cells(table)?;
        if classes.is_yes_no {
            return Ok(classes);
        }
        let goals: Vec<Key> = classes.names.iter().map(|name| Key::of(name)).collect();
        let mut others = cells.tally();
        others.retain(|key, _| !goals.contains(key));
        if goals.len() + others.len() > MAX_CLASSES {
            return Err(InputError::whole(format!(
                "column `{}` has over {MAX_CLASSES} different labels; group them into classes",
                cells.name()
            )));
        }
        others.sort_by_cached_key(|key, &(_, count)| (count, Reverse(key.clone())));
        classes.has_otherwise = !others.is_empty();
        let names = others.values().map(|&(name, _)| name.to_owned());
        classes.names.extend(names);
        Ok(classes)
    }

    /// The label column, unless the goals name several.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    /// Each class as it is printed.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The class that is the answer when no goal holds.
    pub fn otherwise(&self) -> Option<usize> {
        let last = self.names.len().checked_sub(1);
        last.filter(|_| self.has_otherwise)
    }

    /// The number of classes that need a goal: all but the one that is the answer otherwise.
    pub(crate) fn goals(&self) -> usize {
        self.otherwise().unwrap_or(self.names.len())
    }

    /// The name of `class`. `None` stands for "no goal holds": the remaining label, or `none`.
    pub fn name(&self, class: Option<usize>) -> &str {
        let class = class.or(self.otherwise());
        class.map_or("none", |class| &self.names[class])
    }

    /// The class of each row, or `None` where its label is missing or is no class.
    pub fn labels(&self, table: &Table) -> Result<Vec<Option<usize>>, InputError> {
        let cells = self.label_cells(table)?;
        let by_entry: Vec<Option<usize>> = if self.is_yes_no {
            let class = |truth: Option<bool>| truth.map(|is_yes| usize::from(!is_yes));
            cells.truths()?.into_iter().map(class).collect()
        } else {
            let keys: Vec<Key> = self.names.iter().map(|name| Key::of(name)).collect();
            let class = |key: Key| keys.iter().position(|known| *known == key);
            cells.values().iter().map(|v| class(v.key())).collect()
        };
        let entries = cells.entries().iter();
        Ok(entries.map(|&entry| by_entry[entry as usize]).collect())
    }

    /// What a user should know about `labels` before learning from them.
    pub(crate) fn warnings(&self, labels: &[Option<usize>]) -> Vec<String> {
        let mut warnings = Vec::new();
        let unlabelled = labels.iter().filter(|label| label.is_none()).count();
        if unlabelled > 0 {
            let rows = labels.len();
            warnings.push(format!(
                "rows with no label are left out: {unlabelled} of {rows}"
            ));
        }
        let (present, absent): (Vec<usize>, Vec<usize>) =
            (0..self.names.len()).partition(|&class| labels.contains(&Some(class)));
        let present: Vec<&str> = present.iter().map(|&c| self.name(Some(c))).collect();
        if let [only] = present[..] {
            warnings.push(format!(
                "the labels are of one class only, `{only}`, so they cannot show where it ends; \
                 add rows of another class"
            ));
        }
        for class in absent.into_iter().filter(|_| !self.is_yes_no) {
            let name = &self.names[class];
            let hint = did_you_mean(name, present.iter().copied());
            warnings.push(format!(
                "a goal names the class `{name}`, which never occurs among the labels{hint}"
            ));
        }
        warnings
    }

    fn label_cells<'a>(&self, table: &'a Table) -> Result<Cells<'a>, InputError> {
        let Some(column) = &self.column else {
            return Err(InputError::whole(format!(
                "the goals (the heads that no body uses) are `{}`, which name no single label \
                 column; learning needs one yes/no goal, or goals `column=value` of one column",
                self.names.join("`, `")
            )));
        };
        let reason = "which the theory's goal names as the column of labels";
        Ok(table.cells(table.header.require(column, reason)?))
    }
}
