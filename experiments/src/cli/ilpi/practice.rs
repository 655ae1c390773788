//! `ilpi practice`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;
use ilpi::{Compiled, Params, Prediction, Presentation};
use ndarray::Array2;
use netcore::Setting;
use rand::seq::SliceRandom;
use textfile::disk;

use super::ModelAndTable;
use crate::cli::{Outcome, Seed, files};

/// The summary compares the network before and after on the chunks that hold this many rows.
const COMPARED_ROWS: usize = 2_000;

/// Practise on rows without labels, so that the same answers come sooner
#[derive(Args)]
#[command(
    after_help = "Example:\n  chunklab ilpi practice examples/cup.pl examples/cups.csv -o cup.ron"
)]
pub struct Practice {
    #[command(flatten)]
    inputs: ModelAndTable,
    /// Where to write the practised model
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// How many times to go through the table; more than once holds it in memory
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    passes: u32,
    /// The most units to recruit for each goal [default: the model's, or 4000]
    #[arg(long, value_name = "N")]
    max_recruits: Option<usize>,
    /// Use the paper's unbounded rule, under which long practice does change answers
    #[arg(long, conflicts_with = "max_recruits")]
    as_printed: bool,
    #[command(flatten)]
    seed: Seed,
}

impl Practice {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let model = self.inputs.load()?;
        let loaded = model
            .for_practice()
            .map_err(|fault| fault.in_file(&self.inputs.model))?;
        let adjusted = self.adjusted(loaded)?;
        let before = adjusted.as_ref().unwrap_or(loaded);

        let mut practice = before.practice();
        let mut random = self.seed.stream("order");
        let mut no_room = 0;
        let mut present = |rows: &Array2<bool>| {
            let mut order: Vec<_> = (0..rows.nrows()).collect();
            order.shuffle(&mut random);
            for row in order {
                no_room += u64::from(practice.present(rows.row(row)) == Presentation::NoRoom);
            }
        };
        let (mut held, mut rows_read, mut compared) = (Vec::new(), 0, 0);
        self.inputs.for_each_chunk(&model, |_, rows| {
            present(&rows);
            compared += usize::from(rows_read < COMPARED_ROWS);
            rows_read += rows.nrows();
            if self.passes > 1 || held.len() < compared {
                held.push(rows);
            }
            Ok(())
        })?;
        (1..self.passes).flat_map(|_| &held).for_each(present);

        let after = practice.network();
        let summary = summary(before, &after, &held[..compared])?;
        warn(&after, no_room);
        disk::write(&self.out, model.practised(after).to_ron())?;
        files::print(summary)?;
        Ok(Outcome::Done)
    }

    /// The network under the parameters that the flags ask for, if they differ from its own.
    fn adjusted(&self, network: &Compiled) -> anyhow::Result<Option<Compiled>> {
        let own = network.params();
        let mut params = match self.as_printed && own.setting == Setting::Default {
            true => Params::as_printed(),
            false => own.clone(),
        };
        params.max_recruits = self.max_recruits.unwrap_or(params.max_recruits);
        let adjusted = (params != *own).then(|| network.with_params(&params));
        let model = self.inputs.model.display();
        (adjusted.transpose()).map_err(|cause| anyhow!("{model} cannot practise so: {cause}"))
    }
}

fn summary(before: &Compiled, after: &Compiled, chunks: &[Array2<bool>]) -> anyhow::Result<String> {
    let predict = |network: &Compiled| -> Vec<_> {
        chunks
            .iter()
            .flat_map(|rows| network.predict(rows.view()))
            .collect()
    };
    let (old, new) = (predict(before), predict(after));
    let rows = old.len();
    let mean = |predictions: &[Prediction]| {
        let cycles = predictions
            .iter()
            .map(|row| f64::from(row.relaxation.cycles));
        cycles.sum::<f64>() / rows as f64
    };
    let changed = old
        .iter()
        .zip(&new)
        .filter(|(old, new)| old.holds != new.holds)
        .count();
    let (old, new) = (mean(&old), mean(&new));
    let mut text = String::new();
    writeln!(
        text,
        "Presentations:   {}",
        after.presentations() - before.presentations()
    )?;
    writeln!(text, "Recruited units: {}", after.recruits())?;
    writeln!(
        text,
        "Mean cycles:     {old:.1} before, {new:.1} after, on {rows} practised rows"
    )?;
    writeln!(text, "Answers changed: {changed}")?;
    Ok(text)
}

fn warn(network: &Compiled, no_room: u64) {
    if network.params().setting == Setting::AsPrinted {
        files::tell("warning: this model learns as printed, so its answers may leave its theory's");
    }
    if no_room > 0 {
        files::tell(format_args!(
            "warning: {no_room} presentations found no room for another recruit, so such rows \
             still take the long way; --max-recruits is {}",
            network.params().max_recruits
        ));
    }
}
