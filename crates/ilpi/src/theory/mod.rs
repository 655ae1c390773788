//! Propositional Horn theories: their parts, their notation and their logical meaning.

mod check;
mod parse;
mod print;
mod syntax;
mod tokens;

use serde::{Deserialize, Serialize};
use textfile::InputError;

pub use syntax::{Clause, Comparison, Feature, Head, Literal, Test};

/// The most clauses that a theory may have.
pub const MAX_CLAUSES: usize = 200_000;
/// The most conditions that one clause may have.
pub const MAX_WIDTH: usize = 200_000;
/// The most conditions that a theory may have in all.
pub const MAX_CONDITIONS: usize = 1_000_000;
/// The longest chain of heads that a theory may have.
pub const MAX_DEPTH: usize = 1_000;
/// How deep brackets and negations may lie within one another.
pub const MAX_NESTING: usize = 64;

/// Clauses without a cycle, over features of a table.
///
/// It prints in the notation that [`Theory::parse`] reads, and is serialised as those lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Theory {
    features: Vec<Feature>,
    heads: Vec<Head>,
    clauses: Vec<Clause>,
    by_head: Vec<Vec<usize>>,
    order: Vec<usize>,
    goals: Vec<usize>,
    depth: usize,
}

impl Theory {
    /// Reads a theory. Heads are numbered as they are defined, and features as they are first used.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        parse::parse(text)
    }

    /// A theory of `clauses`, whose indices point into `features` and `heads`.
    ///
    /// A feature may go unused. A head must have a clause.
    pub fn new(
        features: Vec<Feature>,
        heads: Vec<Head>,
        clauses: Vec<Clause>,
    ) -> Result<Self, InputError> {
        let mut theory = Self {
            by_head: vec![Vec::new(); heads.len()],
            features,
            heads,
            clauses,
            order: Vec::new(),
            goals: Vec::new(),
            depth: 0,
        };
        theory.check_clauses()?;
        theory.check_names()?;
        for (index, clause) in theory.clauses.iter().enumerate() {
            theory.by_head[clause.head].push(index);
        }
        theory.sort_heads()?;
        Ok(theory)
    }

    /// The questions that the theory asks of a row, in the order in which a row answers them.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Everything that a clause concludes.
    pub fn heads(&self) -> &[Head] {
        &self.heads
    }

    /// The clauses, as they were written.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// The clauses that conclude `head`.
    pub fn clauses_of(&self, head: usize) -> impl ExactSizeIterator<Item = &Clause> {
        self.by_head[head].iter().map(|&index| &self.clauses[index])
    }

    /// Every head, each after those that it depends on.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The heads that no body uses, in the order of their first clauses.
    pub fn goals(&self) -> &[usize] {
        &self.goals
    }

    /// The number of heads in the longest chain from a feature to a goal.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The truth of every head by plain logic: the reference that the networks are checked against.
    ///
    /// # Panics
    /// If `row` is shorter than [`features`](Self::features).
    pub fn evaluate(&self, row: &[bool]) -> Vec<bool> {
        let mut heads = vec![false; self.heads.len()];
        for &head in &self.order {
            let holds = |literal: &Literal| literal.holds(row, &heads);
            heads[head] = (self.clauses_of(head)).any(|clause| clause.body.iter().all(holds));
        }
        heads
    }

    /// The goals that hold by plain logic, as positions in [`goals`](Self::goals).
    ///
    /// # Panics
    /// As [`evaluate`](Self::evaluate) does.
    pub fn answer(&self, row: &[bool]) -> Vec<usize> {
        let heads = self.evaluate(row);
        let holds = |&goal: &usize| heads[self.goals[goal]];
        (0..self.goals.len()).filter(holds).collect()
    }
}

impl From<Theory> for Vec<String> {
    fn from(theory: Theory) -> Self {
        let text = |clause| theory.clause_text(clause);
        theory.clauses.iter().map(text).collect()
    }
}

impl TryFrom<Vec<String>> for Theory {
    type Error = String;

    fn try_from(lines: Vec<String>) -> Result<Self, String> {
        Self::parse(&lines.join("\n")).map_err(|error| format!("in the model's theory, {error}"))
    }
}
