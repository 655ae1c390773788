//! The mistakes that people make in a theory.

use indexmap::IndexSet;
use netcore::random::Generator;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::World;
use super::columns::Columns;
use crate::{Clause, Feature, Literal, Test, Theory};

/// Places that are tried before a kind of damage is given up as impossible.
const ATTEMPTS: usize = 50;

/// One mistake in a clause that is no definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Damage {
    /// The clause has a condition too many.
    TooNarrow,
    /// It lacks a condition.
    TooWide,
    /// It is missing.
    MissingClause,
    /// It should not be there.
    ExtraClause,
    /// One of its conditions is replaced by another.
    WrongCondition,
    /// One of its comparisons is off by half a standard deviation or more.
    WrongThreshold,
}

impl Damage {
    /// Every kind.
    pub const ALL: [Self; 6] = [
        Self::TooNarrow,
        Self::TooWide,
        Self::MissingClause,
        Self::ExtraClause,
        Self::WrongCondition,
        Self::WrongThreshold,
    ];
}

impl World {
    /// `theory` with one more mistake and the same goals, or `None` if it has no place for one.
    ///
    /// # Panics
    /// Unless `theory` is this world's own, or an earlier result of this method.
    pub fn damage(&self, theory: &Theory, kind: Damage, random: &mut Generator) -> Option<Theory> {
        (0..ATTEMPTS).find_map(|_| {
            let mut features: IndexSet<Feature> = theory.features().iter().cloned().collect();
            let mut clauses = theory.clauses().to_vec();
            self.spoil(&mut features, &mut clauses, kind, random)?;
            let features = features.into_iter().collect();
            let damaged = Theory::new(features, theory.heads().to_vec(), clauses).ok()?;
            (damaged.goals() == theory.goals()).then_some(())?;
            Theory::parse(&damaged.to_string()).ok()
        })
    }

    fn spoil(
        &self,
        features: &mut IndexSet<Feature>,
        clauses: &mut Vec<Clause>,
        kind: Damage,
        random: &mut Generator,
    ) -> Option<()> {
        let index = random.random_range(0..clauses.len());
        let clause = &mut clauses[index];
        (!clause.fixed).then_some(())?;
        let place = random.random_range(0..clause.body.len());
        let mut tested = Vec::new();
        for literal in &clause.body {
            literal.walk(&mut |part| {
                if let Literal::Feature(feature) = part {
                    tested.push(Columns::position(&features[*feature]));
                }
            });
        }
        let mut stray = |random: &mut Generator| {
            let untested: Vec<usize> = (0..self.columns.len())
                .filter(|column| !tested.contains(column))
                .collect();
            let column = *untested.choose(random)?;
            tested.push(column);
            let feature = self.columns.condition(column, true, random);
            Some(Literal::Feature(features.insert_full(feature).0))
        };
        match kind {
            Damage::TooNarrow => clause.body.push(stray(random)?),
            Damage::WrongCondition => clause.body[place] = stray(random)?,
            Damage::TooWide => {
                clause.body.remove(place);
                clause.body.first()?;
            }
            Damage::MissingClause => drop(clauses.remove(index)),
            Damage::ExtraClause => {
                let body = vec![stray(random)?, stray(random)?];
                let extra = Clause { body, ..*clause };
                clauses.insert(index + 1, extra);
            }
            Damage::WrongThreshold => {
                let Literal::Feature(feature) = &mut clause.body[place] else {
                    return None;
                };
                let mut moved = features[*feature].clone();
                let Test::Compare(_, bound) = &mut moved.test else {
                    return None;
                };
                *bound += f64::from(random.random_range(8..=20) * [-1, 1].choose(random)?);
                *feature = features.insert_full(moved).0;
            }
        }
        Some(())
    }
}
