//! Turns results and models into the pages and pictures of the `report` crate.

pub mod article;
pub mod chunks;
mod derivation;
pub mod evaluation;
mod focus;
mod plots;
pub mod relaxation;
pub mod scores;

use report::{Block, Cell, Table};

fn table(caption: &str, columns: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Block {
    let columns = columns.iter().map(|&heading| heading.to_owned()).collect();
    Block::Table(Table {
        caption: caption.to_owned(),
        columns,
        rows: rows.into_iter().collect(),
    })
}
