//! One row of a table, for explaining.

use std::io::Read;

use rustc_hash::FxHashSet;
use textfile::{InputError, Sheet};

use super::{Table, no_rows};
use crate::{Feature, Test, Theory};

impl Table {
    /// A table of only the row with this `number`, counted from 1 below the header.
    pub fn read_row(source: impl Read, number: usize) -> Result<Self, InputError> {
        let mut sheet = Sheet::new(source)?;
        let mut skipped = 0;
        while skipped + 1 < number && sheet.next_row()?.is_some() {
            skipped += 1;
        }
        let positions: Vec<usize> = (0..sheet.header().len()).collect();
        let table = Self::take(&mut sheet, &positions, 1)?;
        match (table.len(), skipped) {
            (0, 0) => Err(no_rows(&sheet)),
            (0, last) => Err(InputError::whole(format!(
                "there is no row {number}: the last is row {last}"
            ))),
            _ => Ok(table),
        }
    }

    /// `column=value` for each cell of `row` that is there, and whose column `theory` doesn't name.
    pub fn unmentioned(&self, row: usize, theory: &Theory) -> Vec<Feature> {
        let columns = theory.features().iter().map(|feature| &feature.column);
        let names = columns.chain(theory.heads().iter().map(|head| &head.name));
        let named: FxHashSet<_> = names.filter_map(|name| self.position(name)).collect();
        let fact = |position| {
            let cells = self.cells(position);
            let value = cells.rows().nth(row).filter(|value| !value.is_missing())?;
            Some(Feature {
                column: cells.name().to_owned(),
                test: Test::OneOf(vec![value.text.to_owned()]),
            })
        };
        let others = (0..self.width()).filter(|position| !named.contains(position));
        others.filter_map(fact).collect()
    }
}
