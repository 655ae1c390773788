//! The yes/no conditions that a network may hear, and their truth in the training rows.

use std::cmp::Reverse;

use indexmap::IndexSet;
use ndarray::Array2;
use textfile::InputError;

use super::columns::Kind;
use crate::bits::{self, Bits};
use crate::table::{Cells, Key};
use crate::{Comparison, Feature, Table, Test, Theory};

/// The commonest values of a column that get a condition each.
const MOST_VALUES: usize = 64;
/// The bounds on a numeric column, which split its rows evenly.
const CUTS: usize = 9;

/// The theory's features, in its order, and then those that learning may add.
#[derive(Clone, Debug)]
pub(super) struct Inputs {
    pub rows: usize,
    pub features: IndexSet<Feature>,
    pub bits: Vec<Bits>,
    /// Each feature's index into `columns`.
    pub column_of: Vec<usize>,
    pub columns: Vec<ColumnInputs>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ColumnInputs {
    /// The features that test for one value each.
    pub values: Vec<usize>,
    /// The numbers in ascending order, each with its row.
    pub numbers: Vec<(f64, usize)>,
}

impl Inputs {
    /// The features of `theory`, if there is one, and conditions on each column of `table`.
    pub fn new(theory: Option<&Theory>, table: &Table, kinds: &[Kind]) -> Result<Self, InputError> {
        let mut inputs = Self {
            rows: table.len(),
            features: IndexSet::new(),
            bits: Vec::new(),
            column_of: Vec::new(),
            columns: vec![ColumnInputs::default(); kinds.len()],
        };
        let cells: Vec<Cells> = (0..kinds.len()).map(|column| table.cells(column)).collect();
        for feature in theory.map_or(&[][..], Theory::features) {
            let column = table.position(&feature.column);
            let column = column.expect("the theory fits the table");
            inputs.add_tested(feature.clone(), column, &cells[column])?;
        }
        for (column, (cells, kind)) in cells.iter().zip(kinds).enumerate() {
            if *kind == Kind::Flag {
                inputs.add_tested(Feature::yes(cells.name()), column, cells)?;
            }
            if matches!(kind, Kind::Category | Kind::Code) {
                inputs.add_values(column, cells)?;
            }
            if matches!(kind, Kind::Number | Kind::Code) {
                inputs.add_cuts(column, cells)?;
            }
        }
        Ok(inputs)
    }

    pub fn len(&self) -> usize {
        self.features.len()
    }

    /// The share of the rows in which `feature` holds.
    pub fn share(&self, feature: usize) -> f32 {
        bits::count(self.bits[feature].iter().copied()) as f32 / self.rows as f32
    }

    pub fn shares(&self) -> Vec<f32> {
        (0..self.len()).map(|feature| self.share(feature)).collect()
    }

    /// The truths, as rows × features.
    pub fn truths(&self) -> Array2<bool> {
        let holds = |(row, feature): (usize, usize)| bits::get(&self.bits[feature], row);
        Array2::from_shape_fn((self.rows, self.len()), holds)
    }

    /// The same features on new rows. Each column takes its cells from the rows that `picks`
    /// lists, which is called once for each.
    pub fn recombined(&self, mut picks: impl FnMut() -> Vec<usize>) -> Self {
        let picks: Vec<Vec<usize>> = self.columns.iter().map(|_| picks()).collect();
        let mut new = self.clone();
        new.rows = picks[0].len();
        for (truth, &column) in new.bits.iter_mut().zip(&self.column_of) {
            *truth = bits::pack(picks[column].iter().map(|&row| bits::get(truth, row)));
        }
        for (column, picks) in new.columns.iter_mut().zip(&picks) {
            let mut cells = vec![None; self.rows];
            for (number, row) in column.numbers.drain(..) {
                cells[row] = Some(number);
            }
            let known = |(row, &pick): (usize, &usize)| Some((cells[pick]?, row));
            column.numbers = picks.iter().enumerate().filter_map(known).collect();
            column.numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        new
    }

    /// The index of `feature`, which is added with `truth` unless it is known.
    fn add(&mut self, feature: Feature, column: usize, truth: Bits) -> usize {
        let (index, is_new) = self.features.insert_full(feature);
        if is_new {
            self.bits.push(truth);
            self.column_of.push(column);
        }
        index
    }

    /// The index of the feature that asks `test` of the column of `sibling`.
    pub fn add_beside(&mut self, sibling: usize, test: Test, truth: Bits) -> usize {
        let column = self.features[sibling].column.clone();
        self.add(Feature { column, test }, self.column_of[sibling], truth)
    }

    /// The index of a comparison on the numeric column of `sibling`.
    pub fn add_comparison(&mut self, sibling: usize, comparison: Comparison, bound: f64) -> usize {
        let mut truths = vec![false; self.rows];
        for &(number, row) in &self.columns[self.column_of[sibling]].numbers {
            truths[row] = comparison.holds(number, bound);
        }
        let test = Test::Compare(comparison, bound);
        self.add_beside(sibling, test, bits::pack(truths))
    }

    fn add_tested(
        &mut self,
        feature: Feature,
        column: usize,
        cells: &Cells,
    ) -> Result<usize, InputError> {
        let holds = cells.test(&feature.test)?;
        let truths = cells.entries().iter().map(|&entry| holds[entry as usize]);
        Ok(self.add(feature, column, bits::pack(truths)))
    }

    fn add_values(&mut self, column: usize, cells: &Cells) -> Result<(), InputError> {
        let mut tally = cells.tally();
        // A value in one row could only teach that row by heart.
        // And a theory has no way to write a line break.
        tally.retain(|_, &mut (text, count)| count > 1 && !text.contains(char::is_control));
        tally.sort_by_cached_key(|key, &(_, count)| (Reverse(count), key.clone()));
        for (key, (text, _)) in tally.into_iter().take(MOST_VALUES) {
            let value = match key {
                Key::Number(bits) if Key::of(text) != key => f64::from_bits(bits).to_string(),
                _ => text.to_owned(),
            };
            let feature = Feature {
                column: cells.name().to_owned(),
                test: Test::OneOf(vec![value]),
            };
            let index = self.add_tested(feature, column, cells)?;
            self.columns[column].values.push(index);
        }
        Ok(())
    }

    fn add_cuts(&mut self, column: usize, cells: &Cells) -> Result<(), InputError> {
        let by_entry = cells.numbers()?;
        let known = |(row, &entry): (usize, &u32)| Some((by_entry[entry as usize]?, row));
        let rows = cells.entries().iter().enumerate();
        let mut numbers: Vec<(f64, usize)> = rows.filter_map(known).collect();
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gaps: Vec<usize> = (1..numbers.len())
            .filter(|&above| numbers[above - 1].0 < numbers[above].0)
            .collect();
        for cut in 0..CUTS.min(gaps.len()) {
            let wanted = (2 * cut + 1) * numbers.len() / (2 * CUTS);
            let nearest = gaps
                .partition_point(|&gap| gap < wanted)
                .min(gaps.len() - 1);
            let above = gaps[if gaps.len() <= CUTS { cut } else { nearest }];
            let bound = bound_between(numbers[above - 1].0, numbers[above].0, Comparison::AtLeast);
            let feature = Feature {
                column: cells.name().to_owned(),
                test: Test::Compare(Comparison::AtLeast, bound),
            };
            self.add_tested(feature, column, cells)?;
        }
        self.columns[column].numbers = numbers;
        Ok(())
    }
}

/// A round bound near the middle, at which `comparison` tells `low` from `high`.
pub(super) fn bound_between(low: f64, high: f64, comparison: Comparison) -> f64 {
    let middle = low / 2.0 + high / 2.0;
    let parts = |bound: &f64| comparison.holds(low, *bound) != comparison.holds(high, *bound);
    let coarsest = (high / 2.0 - low / 2.0).log10().ceil().clamp(-300.0, 300.0) as i32;
    let rounded = (coarsest - 2..=coarsest).rev().map(|exponent| {
        let unit = 10_f64.powi(exponent.abs());
        match exponent {
            0.. => (middle / unit).round() * unit,
            _ => (middle * unit).round() / unit,
        }
    });
    let bound = rounded.chain([low, high]).find(parts);
    // Adding zero turns −0 into 0.
    bound.expect("one of the two ends parts them") + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_round_and_on_the_right_side() {
        assert_eq!(bound_between(17.0, 18.0, Comparison::AtLeast), 18.0);
        assert_eq!(bound_between(17.0, 18.0, Comparison::AtMost), 17.5);
        assert_eq!(bound_between(0.284, 0.311, Comparison::Less), 0.3);
        assert_eq!(
            bound_between(29_100.0, 30_250.0, Comparison::Greater),
            30_000.0
        );
        assert_eq!(bound_between(-f64::MAX, f64::MAX, Comparison::Less), 0.0);
    }
}
