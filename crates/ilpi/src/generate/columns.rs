//! The columns of a random world, their cells, and conditions on them.

use std::fmt::Write;

use netcore::random::Generator;
use rand::RngExt;

use super::Shape;
use crate::{Comparison, Feature, Test};

pub(super) const VALUES: [&str; 4] = ["a", "b", "c", "d"];

/// A cell for each column: 0 or 1, an index into [`VALUES`], or a number near 50.
pub(super) type Row = Vec<f64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Flag,
    Category,
    Number,
}

/// Each column is named by a letter for its kind and by its position: `f0`, `c11`, `x14`.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    pub kinds: Vec<Kind>,
    /// Each column's share of the noise in cells, from 0 to 2.
    frailties: Vec<f64>,
    /// In a graded world, the chance that each column only repeats the one before it.
    pub echoes: Vec<f64>,
}

impl Columns {
    pub fn new(shape: &Shape, random: &mut Generator) -> Self {
        let others = shape.categories + shape.numbers;
        let mut kinds = vec![Kind::Flag; shape.flags.max(usize::from(others == 0))];
        kinds.extend(vec![Kind::Category; shape.categories]);
        kinds.extend(vec![Kind::Number; shape.numbers]);
        let frailties = kinds.iter().map(|_| random.random_range(0.0..2.0));
        let frailties = frailties.collect();
        let redundancy = random.random_range(0.0..0.6);
        let echo = |column| match column > 0 && random.random_bool(redundancy) {
            true => random.random_range(0.5..1.0),
            false => 0.0,
        };
        Self {
            frailties,
            echoes: (0..kinds.len()).map(echo).collect(),
            kinds,
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    fn name(&self, column: usize) -> String {
        match self.kinds[column] {
            Kind::Flag => format!("f{column}"),
            Kind::Category => format!("c{column}"),
            Kind::Number => format!("x{column}"),
        }
    }

    pub fn header(&self) -> String {
        (0..self.len()).map(|c| self.name(c) + ",").collect()
    }

    pub fn write(&self, row: &Row, csv: &mut String) {
        for (kind, &cell) in self.kinds.iter().zip(row) {
            match kind {
                Kind::Flag => csv.push(if cell == 1.0 { '1' } else { '0' }),
                Kind::Category => csv.push_str(VALUES[cell as usize]),
                Kind::Number => write!(csv, "{cell}").expect("a string takes any text"),
            }
            csv.push(',');
        }
    }

    fn cell(&self, column: usize, random: &mut Generator) -> f64 {
        match self.kinds[column] {
            Kind::Flag => f64::from(random.random_range(0..2)),
            Kind::Category => random.random_range(0..VALUES.len()) as f64,
            Kind::Number => measurement(bell(random)),
        }
    }

    pub fn draw(&self, random: &mut Generator) -> Row {
        (0..self.len()).map(|c| self.cell(c, random)).collect()
    }

    pub fn disturb(&self, row: &mut Row, chance: f64, random: &mut Generator) {
        for (column, frailty) in self.frailties.iter().enumerate() {
            if chance > 0.0 && random.random::<f64>() < chance * frailty {
                row[column] = self.cell(column, random);
            }
        }
    }

    pub fn feature(&self, column: usize, test: Test) -> Feature {
        let column = self.name(column);
        Feature { column, test }
    }

    /// A condition on `column`, with a set of values only if `may_be_set`.
    pub fn condition(&self, column: usize, may_be_set: bool, random: &mut Generator) -> Feature {
        use Comparison::{AtLeast, AtMost, Greater, Less};
        let test = match self.kinds[column] {
            Kind::Flag => Test::Yes,
            Kind::Category => {
                let count = if may_be_set && random.random() { 2 } else { 1 };
                values(random.random_range(0..VALUES.len()), count)
            }
            Kind::Number => {
                let comparison = [Less, AtMost, Greater, AtLeast][random.random_range(0..4)];
                Test::Compare(comparison, f64::from(random.random_range(40..=60)))
            }
        };
        self.feature(column, test)
    }

    /// The position of the column of one of this world's features.
    pub fn position(feature: &Feature) -> usize {
        let position = feature.column[1..].parse();
        position.expect("a world's columns are named by position")
    }

    pub fn holds(feature: &Feature, row: &Row) -> bool {
        let cell = row[Self::position(feature)];
        match &feature.test {
            Test::Yes => cell == 1.0,
            Test::OneOf(values) => values.iter().any(|value| value == VALUES[cell as usize]),
            Test::Compare(comparison, bound) => comparison.holds(cell, *bound),
        }
    }
}

/// The test for `count` neighbouring values from `first` on.
pub(super) fn values(first: usize, count: usize) -> Test {
    let values = VALUES.iter().cycle().skip(first).take(count);
    Test::OneOf(values.map(|&value| value.into()).collect())
}

/// A bell-shaped number with mean 0 and variance 1.
pub(super) fn bell(random: &mut Generator) -> f64 {
    (0..3).map(|_| random.random_range(-1.0..1.0)).sum()
}

/// A standard `score` as a table would hold it.
pub(super) fn measurement(score: f64) -> f64 {
    (500.0 + 150.0 * score).round() / 10.0
}
