//! A theory and its labelled rows, checked against each other and ready to learn from.

use netcore::random::Generator;
use rand::seq::IndexedRandom;
use textfile::InputError;

use super::columns::{self, Kind};
use super::draft::{Draft, Frame};
use super::graded::Graded;
use super::inputs::Inputs;
use super::learn::{Learned, Lesson};
use super::network::Layout;
use super::refined::{Held, Refined};
use super::{Params, changes, extract};
use crate::{Classes, Compiled, Table, Theory};

/// The most weights from inputs to units that a network under refinement may have.
pub const MAX_WEIGHTS: usize = 10_000_000;
/// Of a table with more cells than this, learning uses a random sample of the rows.
pub const MAX_LEARNED_CELLS: usize = 4_000_000;

/// A theory, and the rows of a table that have a label.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) theory: Theory,
    pub(super) table: Table,
    pub(super) classes: Classes,
    pub(super) labels: Vec<usize>,
    kinds: Vec<Kind>,
    warnings: Vec<String>,
}

impl Problem {
    /// Refuses a table that doesn't fit the theory or has no labels. Each error is the table's.
    pub fn new(theory: Theory, table: Table) -> Result<Self, InputError> {
        let classes = Classes::labelled(&theory, &table)?;
        table.check(theory.features())?;
        let labels = classes.labels(&table)?;
        let mut warnings = classes.warnings(&labels);
        warnings.extend(table.warnings(theory.features()));
        let kinds = columns::kinds(&theory, &table, &mut warnings)?;
        let labelled: Vec<usize> = (0..table.len()).filter(|&r| labels[r].is_some()).collect();
        if labelled.is_empty() {
            let column = classes.column().unwrap_or_default();
            return Err(InputError::whole(format!(
                "no row has a label in column `{column}`"
            )));
        }
        let most = most_rows(&table);
        if labelled.len() > most {
            warnings.push(format!(
                "learning uses a random sample of {most} of the rows"
            ));
        }
        Ok(Self {
            table: if labelled.len() < table.len() {
                table.select(&labelled)
            } else {
                table
            },
            labels: labels.into_iter().flatten().collect(),
            theory,
            classes,
            kinds,
            warnings,
        })
    }

    /// What a user should know before trusting a result.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The classes that the goals and the labels name.
    pub fn classes(&self) -> &Classes {
        &self.classes
    }

    /// The number of rows with a label.
    pub fn rows(&self) -> usize {
        self.labels.len()
    }

    /// Learns from all the rows, and reads the result as rules.
    ///
    /// Fails if `params` are out of range, or the network would pass [`MAX_WEIGHTS`].
    pub fn refine(&self, params: &Params, random: &mut Generator) -> Result<Refined, InputError> {
        let rows: Vec<usize> = (0..self.rows()).collect();
        let mut lesson = self.lesson(&rows, true, params, random)?;
        let (held, changes) = match lesson.learn(random) {
            Learned::Crisp(draft) => {
                let (rules, changes) = changes::read(&lesson, &draft)?;
                (Held::Crisp(Box::new(compile(rules)?)), changes)
            }
            Learned::Graded(net, layout) => {
                let network = Graded::new(net, &lesson.inputs, &self.classes)?;
                let (draft, agreeing) = extract::rules(&mut lesson, &network, &layout, random);
                let (rules, changes) = changes::read(&lesson, &draft)?;
                let agreement = (agreeing, lesson.labels.len());
                let held = Held::Graded {
                    network: Box::new(network),
                    rules: Box::new(rules),
                    agreement,
                };
                (held, changes)
            }
        };
        Ok(Refined::new(self.classes.clone(), changes, held))
    }

    /// What is needed to learn from `rows`, with the theory if it `is_known`.
    pub(super) fn lesson<'a>(
        &self,
        rows: &[usize],
        is_known: bool,
        params: &'a Params,
        random: &mut Generator,
    ) -> Result<Lesson<'a>, InputError> {
        let checked = params.check();
        checked.map_err(|error| InputError::whole(error.to_string()))?;
        let mut rows: Vec<usize> = rows
            .sample(random, most_rows(&self.table))
            .copied()
            .collect();
        rows.sort_unstable();
        let (frame, original) = Frame::new(&self.theory, &self.classes, is_known);
        let theory = is_known.then_some(&self.theory);
        let inputs = Inputs::new(theory, &self.table.select(&rows), &self.kinds)?;
        check_size(&frame, &original, &inputs, params)?;
        Ok(Lesson {
            frame,
            original,
            inputs,
            labels: rows.iter().map(|&row| self.labels[row]).collect(),
            classes: self.classes.names().len(),
            params,
        })
    }
}

fn most_rows(table: &Table) -> usize {
    (MAX_LEARNED_CELLS / table.width().max(16)).max(1)
}

fn check_size(
    frame: &Frame,
    draft: &Draft,
    inputs: &Inputs,
    params: &Params,
) -> Result<(), InputError> {
    let spares = params.crisp.spares.max(params.graded.spares);
    let units = Layout::new(frame, draft, 1.0, spares, 0.0).roles.len();
    if units * inputs.len() <= MAX_WEIGHTS {
        return Ok(());
    }
    Err(InputError::whole(format!(
        "refinement would link {} conditions on this table to {units} units, which is over the \
         limit of {MAX_WEIGHTS} weights; leave out some columns, or refine a part of the theory",
        inputs.len()
    )))
}

pub(super) fn compile(theory: Theory) -> Result<Compiled, InputError> {
    let compiled = Compiled::new(theory, &crate::Params::default());
    compiled.map_err(|error| InputError::whole(error.to_string()))
}
