//! Random boolean formulas in disjunctive normal form.

use indexmap::IndexSet;
use netcore::random::Generator;
use netcore::{ParamError, check_range};
use rand::RngExt;
use rand::seq::index;
use serde::{Deserialize, Serialize};

use super::task::{Example, Task};
use crate::{Clause, Feature, Head, Literal, Theory};

const MAX_VARIABLES: usize = 1_000;
const MAX_TERMS: usize = 1_000;
const MAX_ROWS: usize = 65_536;

/// The size of a random disjunction of different terms, each a conjunction of literals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Formula {
    /// Up to 1,000. The project's choice: 4.
    pub variables: usize,
    /// Up to 1,000. The paper's value: 3.
    pub terms: usize,
    /// The variables in each term, of which each is negated half the time. The project's choice: 2.
    pub literals: usize,
    /// The rows are the whole truth table or, if that is longer than this, so many drawn at
    /// random. Up to 65,536. Default 1,024.
    pub max_rows: usize,
}

impl Default for Formula {
    fn default() -> Self {
        Self {
            variables: 4,
            terms: 3,
            literals: 2,
            max_rows: 1024,
        }
    }
}

impl Formula {
    /// Refuses a value outside its range, and more terms than there are different ones.
    pub fn check(&self) -> Result<(), ParamError> {
        check_range("variables", self.variables, 1..=MAX_VARIABLES)?;
        check_range("literals", self.literals, 1..=self.variables)?;
        check_range("terms", self.terms, 1..=self.most_terms())?;
        check_range("max_rows", self.max_rows, 1..=MAX_ROWS)
    }

    /// C(variables, literals) · 2^literals, up to the limit. The product is whole at every step.
    fn most_terms(&self) -> usize {
        let widen =
            |terms, taken| terms * (2 * (self.variables - taken)) as f64 / (taken + 1) as f64;
        ((0..self.literals).fold(1.0, widen) as usize).min(MAX_TERMS)
    }

    /// A formula of this size as the theory of the goal `formula`, with rows that it labels.
    pub fn draw(&self, random: &mut Generator) -> Result<Task, ParamError> {
        self.check()?;
        let theory = self.theory(random);
        let example = |row: Vec<bool>| Example {
            class: usize::from(!theory.evaluate(&row)[0]),
            row,
        };
        let examples = self.rows(random).into_iter().map(example).collect();
        Ok(Task::of(theory, examples))
    }

    fn theory(&self, random: &mut Generator) -> Theory {
        let mut terms = IndexSet::new();
        while terms.len() < self.terms {
            terms.insert(self.term(random));
        }
        let clause = |(body, line)| Clause {
            head: 0,
            body,
            fixed: false,
            line,
        };
        let variable = |number| Feature::yes(format!("x{number}"));
        Theory::new(
            (1..=self.variables).map(variable).collect(),
            vec![Head {
                name: "formula".into(),
                value: None,
            }],
            terms.into_iter().zip(1..).map(clause).collect(),
        )
        .expect("a formula is within the limits of a theory")
    }

    fn term(&self, random: &mut Generator) -> Vec<Literal> {
        let mut variables = index::sample(random, self.variables, self.literals).into_vec();
        variables.sort_unstable();
        let sign = |literal: Literal| {
            if random.random() {
                literal
            } else {
                literal.negated()
            }
        };
        variables
            .into_iter()
            .map(Literal::Feature)
            .map(sign)
            .collect()
    }

    fn rows(&self, random: &mut Generator) -> Vec<Vec<bool>> {
        let variables = 0..self.variables;
        if self.variables <= self.max_rows.ilog2() as usize {
            let row = |bits: usize| {
                variables
                    .clone()
                    .map(|place| bits >> place & 1 == 1)
                    .collect()
            };
            (0..1 << self.variables).map(row).collect()
        } else {
            let row = |_| variables.clone().map(|_| random.random()).collect();
            (0..self.max_rows).map(row).collect()
        }
    }
}
