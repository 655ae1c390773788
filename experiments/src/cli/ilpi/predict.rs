//! `ilpi predict`.

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use ilpi::{Classes, Prediction};
use textfile::as_text;

use super::ModelAndTable;
use crate::cli::{Outcome, files};

const HEADER: [&str; 5] = ["prediction", "cycles", "outcome", "also", "missing"];

/// Answer for each row of a table, as CSV
#[derive(Args)]
#[command(after_help = "\
Columns:
  prediction  The answer. Empty if the network did not settle; the command then exits 1.
  cycles      How long the network ran
  outcome     settled, oscillating or out of cycles
  also        Other goals that hold as well. The first in the theory is the prediction.
  missing     Columns of the theory whose cell is missing. A condition on one is false.

Example:
  chunklab ilpi predict examples/cup.pl examples/cups.csv")]
pub struct Predict {
    #[command(flatten)]
    inputs: ModelAndTable,
}

impl Predict {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let model = self.inputs.load()?;
        let mut writer = Writer {
            out: csv::WriterBuilder::new()
                .buffer_capacity(1 << 16)
                .from_writer(io::stdout()),
            classes: model.classes(),
            field: Vec::new(),
            rows: 0,
            rivals: 0,
            unsettled: 0,
        };
        self.inputs.for_each_chunk(&model, |chunk, rows| {
            let missing = chunk.missing(model.theory().features());
            let mut missing = missing.as_slice();
            for (row, prediction) in model.predict(rows.view()).iter().enumerate() {
                let here;
                (here, missing) = missing.split_at(missing.partition_point(|cell| cell.0 <= row));
                writer.write(prediction, here.iter().map(|&(_, column)| column))?;
            }
            Ok(writer.out.flush()?)
        })?;
        Ok(writer.conclude())
    }
}

struct Writer {
    out: csv::Writer<io::Stdout>,
    classes: Classes,
    field: Vec<u8>,
    rows: u64,
    rivals: u64,
    unsettled: u64,
}

impl Writer {
    fn write<'a>(
        &mut self,
        prediction: &Prediction,
        missing: impl Iterator<Item = &'a str>,
    ) -> csv::Result<()> {
        if self.rows == 0 {
            self.out.write_record(HEADER)?;
        }
        let holds = prediction.holds.as_deref();
        let answer = holds.map_or("", |holds| self.classes.name(holds.first().copied()));
        let others = holds.and_then(|holds| holds.get(1..)).unwrap_or_default();
        self.rows += 1;
        self.rivals += u64::from(!others.is_empty());
        self.unsettled += u64::from(holds.is_none());

        self.out.write_field(as_text(answer).as_bytes())?;
        let relaxation = prediction.relaxation;
        for field in [&relaxation.cycles as &dyn Display, &relaxation.outcome] {
            self.field.clear();
            write!(self.field, "{field}")?;
            self.out.write_field(&self.field)?;
        }
        let also: Vec<_> = others
            .iter()
            .map(|&goal| self.classes.name(Some(goal)))
            .collect();
        for list in [also, missing.collect()] {
            self.out.write_field(as_text(&list.join("|")).as_bytes())?;
        }
        self.out.write_record(None::<&[u8]>)
    }

    fn conclude(&self) -> Outcome {
        let Self {
            rows,
            rivals,
            unsettled,
            ..
        } = self;
        if *rivals > 0 {
            files::tell(format_args!(
                "warning: several goals hold in {rivals} of {rows} rows; the first in the theory \
                 is the prediction, and the column `also` has the others"
            ));
        }
        if *unsettled == 0 {
            return Outcome::Done;
        }
        files::tell(format_args!(
            "error: the network did not settle on {unsettled} of {rows} rows, \
             which have no prediction"
        ));
        Outcome::CheckFailed
    }
}
