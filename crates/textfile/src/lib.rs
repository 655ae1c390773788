//! Tables, versioned RON and errors that name their line.
//!
//! A [`Sheet`] reads a table the way that people save one, and gives the cells of the clean file.
//!
//! ```
//! let saved = "\u{feff}Weights;\r\n\r\nname;kg\r\ncup; 0,25\r\n";
//! let mut sheet = textfile::Sheet::new(saved.as_bytes())?;
//! assert_eq!(sheet.header(), ["name", "kg"]);
//!
//! let row = sheet.next_row()?.expect("the table has a row");
//! assert_eq!((row.line(), row.cell(0), row.number(1)?), (4, "cup", Some(0.25)));
//! # Ok::<(), textfile::InputError>(())
//! ```

pub mod disk;
mod error;
mod ron_text;
mod sheet;
mod text;
pub mod versioned;

pub use error::{FileError, InputError, did_you_mean};
pub use ron_text::{parse_ron, plain_spaces, pretty_ron};
pub use sheet::{NumberStyle, Row, Sheet};
pub use text::{as_text, decode, not_utf8, rounded};
