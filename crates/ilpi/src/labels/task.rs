//! Labelled rows, and teaching them in sweeps.

use ndarray::ArrayView1;
use netcore::random::Generator;
use rand::seq::SliceRandom;
use textfile::InputError;

use super::Pupil;
use crate::compiled::gates::Gates;
use crate::{Classes, Table, Theory, refine};

/// A theory, and the labelled rows from which its goals are to be learned.
#[derive(Clone, Debug)]
pub struct Task {
    theory: Theory,
    pub(super) gates: Gates,
    examples: Vec<Example>,
}

#[derive(Clone, Debug)]
pub(super) struct Example {
    pub row: Vec<bool>,
    pub class: usize,
}

/// How teaching went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    /// The sweeps that were taught, at least 1.
    pub sweeps: usize,
    /// The wrong responses during them.
    pub errors: usize,
    /// The rows that get a wrong answer, or none, after the last. With 0, recognition is perfect.
    pub mistakes: usize,
}

impl Task {
    /// The rows of `table` that have a label. Columns that the theory doesn't mention are
    /// features too, and all labels that no goal names are one class.
    pub fn new(theory: &Theory, table: &Table) -> Result<Self, InputError> {
        let classes = Classes::labelled(theory, table)?;
        let labels = classes.labels(table)?;
        let features = refine::features(theory, table)?;
        let rows = table.truths(&features)?;
        let example = |(row, label): (ArrayView1<bool>, Option<usize>)| {
            let class = label?.min(theory.goals().len());
            Some(Example {
                row: row.to_vec(),
                class,
            })
        };
        let examples: Vec<_> = rows.outer_iter().zip(labels).filter_map(example).collect();
        if examples.is_empty() {
            return Err(InputError::whole("no row has a label to learn from"));
        }
        let theory = Theory::new(features, theory.heads().to_vec(), theory.clauses().to_vec())?;
        Ok(Self::of(theory, examples))
    }

    pub(super) fn of(theory: Theory, examples: Vec<Example>) -> Self {
        Self {
            gates: Gates::new(&theory),
            theory,
            examples,
        }
    }

    /// The theory that knowledge is taken from. Its features are what a row holds, and include
    /// those that no clause uses.
    pub fn theory(&self) -> &Theory {
        &self.theory
    }

    /// Each row with its class.
    pub fn examples(&self) -> impl ExactSizeIterator<Item = (&[bool], usize)> {
        (self.examples.iter()).map(|example| (&example.row[..], example.class))
    }

    /// Presents all the rows, in a new random order for each sweep, until `pupil` answers every
    /// one rightly in the test that follows a sweep, or `max_sweeps` have passed.
    pub fn teach(&self, pupil: &mut dyn Pupil, max_sweeps: usize, order: &mut Generator) -> Course {
        let mut examples: Vec<_> = self.examples().collect();
        let (mut sweeps, mut errors) = (0, 0);
        loop {
            examples.shuffle(order);
            sweeps += 1;
            errors += examples
                .iter()
                .filter(|(row, class)| !pupil.present(row, *class))
                .count();
            let wrong = examples
                .iter()
                .filter(|(row, class)| pupil.answer(row) != Some(*class));
            // While more sweeps can follow, one mistake is enough to know of.
            let is_last = sweeps >= max_sweeps;
            let mistakes = wrong.take(if is_last { usize::MAX } else { 1 }).count();
            if mistakes == 0 || is_last {
                return Course {
                    sweeps,
                    errors,
                    mistakes,
                };
            }
        }
    }
}
