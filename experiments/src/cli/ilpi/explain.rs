//! `ilpi explain`.

use std::num::NonZeroUsize;

use clap::Args;
use ilpi::refine::Network;
use ilpi::{Classes, Compiled, Prediction, Table};

use super::ModelAndTable;
use crate::cli::{Html, Outcome, files};
use crate::views::relaxation;

/// Say why a row gets its answer: the features kept and dropped, the proof and the rule
#[derive(Args)]
#[command(
    after_help = "Example:\n  chunklab ilpi explain examples/cup.pl examples/cups.csv --row 2"
)]
pub struct Explain {
    #[command(flatten)]
    inputs: ModelAndTable,
    /// The row, counted from 1 below the header
    #[arg(long, value_name = "N")]
    row: NonZeroUsize,
    #[command(flatten)]
    html: Html,
}

impl Explain {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let model = self.inputs.load()?;
        let in_table = |fault| self.inputs.in_table(fault);
        let table = Table::read_row(files::open(&self.inputs.table)?, self.row.get());
        let table = table.map_err(in_table)?;
        let row = table.truths(model.features()).map_err(in_table)?;
        let mut row: Vec<_> = row.into_iter().collect();
        let widened;
        let network = match model.network() {
            Network::Crisp(network) => {
                (widened, row) = with_whole_row(network, &table, row)?;
                Network::Crisp(&widened)
            }
            graded => graded,
        };
        let (prediction, account) = match network {
            Network::Crisp(network) => {
                let explanation = network.explain(&row);
                (explanation.prediction.clone(), explanation.to_string())
            }
            Network::Graded(network) => {
                let explanation = network.explain(&row);
                (explanation.prediction.clone(), explanation.to_string())
            }
        };
        let (number, line) = (self.row, table.line(0));
        let answer = answer(&prediction, &model.classes());
        let missing = table.missing(model.theory().features());
        let missing: Vec<_> = missing.into_iter().map(|(_, column)| column).collect();
        let missing = match missing.as_slice() {
            [] => String::new(),
            columns => format!("Missing: {}\n", columns.join(", ")),
        };
        let (title, account) = (
            format!("Row {number} (line {line}): {answer}"),
            missing + &account,
        );
        self.html
            .save(|| relaxation::page(&title, &account, network, &row))?;
        files::print(format_args!("{title}\n\n{account}"))?;
        Ok(prediction
            .holds
            .map_or(Outcome::CheckFailed, |_| Outcome::Done))
    }
}

/// Gives the columns that the theory doesn't mention buffers too, so that they are seen to go dark.
fn with_whole_row(
    network: &Compiled,
    table: &Table,
    mut row: Vec<bool>,
) -> anyhow::Result<(Compiled, Vec<bool>)> {
    let others = table.unmentioned(0, network.theory());
    row.extend(others.iter().map(|_| true));
    Ok((
        network
            .with_bystanders(&others)
            .map_err(anyhow::Error::msg)?,
        row,
    ))
}

fn answer(prediction: &Prediction, classes: &Classes) -> String {
    let (cycles, outcome) = (prediction.relaxation.cycles, prediction.relaxation.outcome);
    let Some(holds) = &prediction.holds else {
        return format!("no answer; the network was {outcome} at cycle {cycles}");
    };
    let column = classes
        .column()
        .map_or_else(String::new, |column| format!("{column} = "));
    let name = classes.name(holds.first().copied());
    let others = holds.iter().skip(1).map(|&goal| classes.name(Some(goal)));
    let others: String = others
        .map(|other| format!("; {other} holds as well"))
        .collect();
    format!("{column}{name}, after {cycles} cycles{others}")
}
