//! `report.html`: the verdicts, then each claim with its evidence.

use report::{Block, Cell, Page, Tone};
use study::config::{self, Drawing, Figure, Verdict};
use study::{ClaimOutcome, Reading, Results, Study, Trial};
use textfile::rounded;

use super::{chunks, plots, relaxation, table};
use crate::procedures::Procedure;

const MAX_SUMMARY_ROWS: usize = 120;

/// An experiment that has run.
pub struct Finished<'a> {
    pub study: &'a Study<Procedure>,
    pub results: Results,
    /// The command that runs it again.
    pub command: String,
}

/// The report on one or more experiments.
pub fn page(title: &str, introduction: &str, experiments: &[Finished]) -> anyhow::Result<Page> {
    let mut blocks = vec![Block::Text(introduction.to_owned())];
    let claims: Vec<_> = experiments
        .iter()
        .flat_map(|finished| &finished.results.claims)
        .collect();
    if !claims.is_empty() {
        blocks.extend([
            Block::Heading("Verdicts".into()),
            Block::Text(tally(&claims)),
            verdicts(&claims),
        ]);
    }
    for finished in experiments {
        blocks.extend(finished.section(experiments.len() > 1)?);
    }
    let version = env!("CARGO_PKG_VERSION");
    blocks.push(Block::Note(format!(
        "Made by chunklab {version}. Brackets and bars are 95 % intervals of a mean over trials; a band spans one \
         standard deviation to each side. Every picture is also an SVG file in the folder report-figures."
    )));
    Ok(Page {
        title: title.to_owned(),
        blocks,
    })
}

/// How many claims came out which way, as a sentence.
pub fn tally(claims: &[&ClaimOutcome]) -> String {
    let reproduced = claims
        .iter()
        .filter(|claim| claim.verdict == Verdict::Reproduced)
        .count();
    let surprises = match claims.iter().filter(|claim| !claim.is_expected()).count() {
        0 => "Every verdict is the expected one.".to_owned(),
        count => format!("Verdicts that are not as expected: {count}."),
    };
    format!(
        "Claims reproduced: {reproduced} of {}. {surprises}",
        claims.len()
    )
}

fn verdicts(claims: &[&ClaimOutcome]) -> Block {
    let row = |claim: &&ClaimOutcome| {
        vec![
            Cell::Link(claim.id.clone()),
            badge(claim),
            Cell::Text(claim.statement.clone()),
            Cell::Text(claim.source.clone()),
        ]
    };
    table(
        "",
        &["Claim", "Verdict", "Statement", "Source"],
        claims.iter().map(row),
    )
}

fn badge(claim: &ClaimOutcome) -> Cell {
    let word = claim.verdict.word();
    match (claim.is_expected(), claim.verdict) {
        (true, Verdict::Reproduced) => Cell::Badge(word.into(), Tone::Good),
        (true, Verdict::Differs) => Cell::Badge(word.into(), Tone::Mixed),
        (false, _) => Cell::Badge(format!("{word}, unexpectedly"), Tone::Bad),
    }
}

/// A value with its interval in small print.
pub(super) fn measured(value: f64, interval: Option<(f64, f64)>) -> Cell {
    let interval = interval.map(|(low, high)| format!("[{}, {}]", rounded(low), rounded(high)));
    Cell::Figure(rounded(value), interval.unwrap_or_default())
}

fn reading(reading: Option<Reading>) -> Cell {
    reading.map_or(Cell::Text("not recorded".into()), |reading| {
        measured(reading.value, reading.interval)
    })
}

impl Finished<'_> {
    fn section(&self, is_one_of_many: bool) -> anyhow::Result<Vec<Block>> {
        let experiment = self.study.experiment();
        let is_titled = is_one_of_many && !experiment.about.is_empty();
        let mut blocks = vec![Block::Heading(if is_titled {
            experiment.about.clone()
        } else {
            "Results".into()
        })];
        for claim in &self.results.claims {
            blocks.extend(evidence(claim));
            blocks.push(self.figures(|id| id == Some(&claim.id))?);
            blocks.push(self.rerun());
        }
        let is_judged = |id: &String| self.results.claims.iter().any(|claim| claim.id == *id);
        blocks.push(self.figures(|id| !id.is_some_and(is_judged))?);
        if experiment.figures.is_empty() && !is_one_of_many {
            blocks.push(Block::Beside(plots::all(self.study, &self.results)));
        }
        if self.results.claims.is_empty() {
            blocks.extend([self.summary(), self.rerun()]);
        }
        Ok(blocks)
    }

    fn rerun(&self) -> Block {
        Block::Code(self.command.clone())
    }

    fn figures(&self, has_claim: impl Fn(Option<&String>) -> bool) -> anyhow::Result<Block> {
        let mut blocks = Vec::new();
        for figure in &self.study.experiment().figures {
            if has_claim(figure.claim.as_ref()) {
                blocks.extend(self.draw(figure)?);
            }
        }
        Ok(Block::Beside(blocks))
    }

    fn draw(
        &self,
        Figure {
            name, title, shows, ..
        }: &Figure,
    ) -> anyhow::Result<Vec<Block>> {
        let experiment = self.study.experiment();
        let name = format!("{}-{name}", experiment.name);
        let title = &format!("{}.", title.trim_end_matches('.'));
        Ok(match shows {
            Drawing::Plot {
                metric,
                conditions,
                at,
                paper,
            } => plots::Plot {
                study: self.study,
                results: &self.results,
                metric,
                conditions,
                at: *at,
                paper,
            }
            .blocks(&name, title),
            Drawing::Table { .. } if !experiment.sweep.is_empty() => Vec::new(),
            Drawing::Table { columns, rows } => {
                let row = |(label, cells): &(String, Vec<config::Cell>)| {
                    let cells = cells.iter().map(|cell| self.cell(cell));
                    [Cell::Text(label.clone())]
                        .into_iter()
                        .chain(cells)
                        .collect()
                };
                let columns: Vec<_> = columns.iter().map(String::as_str).collect();
                vec![table(title, &columns, rows.iter().map(row))]
            }
            Drawing::Network(wanted) => {
                let condition = experiment
                    .conditions
                    .iter()
                    .find(|condition| condition.name == *wanted);
                let (inputs, seed) = (self.study.inputs(), experiment.seed);
                match condition.map(|condition| &condition.procedure) {
                    Some(Procedure::Practice(practice)) => {
                        relaxation::of_practice(practice, inputs, seed, &name, title)?
                    }
                    Some(Procedure::Chunking(chunking)) => {
                        let trained = chunking.load(inputs)?.run(&mut Trial::new(seed, 0));
                        let [before, after] = trained.map_err(anyhow::Error::from_boxed)?;
                        let pictures = chunks::pictures(&after, Some(&before), &name);
                        [Block::Text(title.clone())]
                            .into_iter()
                            .chain(pictures)
                            .collect()
                    }
                    _ => vec![Block::Note(format!(
                        "The procedure of `{wanted}` has no picture of its network."
                    ))],
                }
            }
        })
    }

    fn cell(&self, config::Cell { of, paper }: &config::Cell) -> Cell {
        match (reading(self.results.reading(of)), paper) {
            (Cell::Figure(value, interval), Some(paper)) => {
                Cell::Figure(value, format!("{interval} paper:\u{a0}{paper}"))
            }
            (cell, _) => cell,
        }
    }

    fn summary(&self) -> Block {
        let (experiment, summary) = (self.study.experiment(), &self.results.summary);
        let size = format!(
            "{} trials for each condition, with seed {}.",
            experiment.trials, experiment.seed
        );
        if summary.len() > MAX_SUMMARY_ROWS {
            return Block::Text(format!(
                "{size} The means and intervals are in summary.csv, and every trial is in trials.csv."
            ));
        }
        let keys = experiment.sweep.iter().map(|axis| axis.key.as_str());
        let columns: Vec<_> = keys.chain(["Condition", "Metric", "At", "Mean"]).collect();
        let rows = summary.iter().map(|row| {
            let values = self.study.labels(row.point).into_iter().map(str::to_owned);
            let condition = experiment.conditions[row.condition].name.clone();
            let metric = self.study.metrics(row.condition)[row.metric].name.clone();
            let texts = values.chain([condition, metric, row.at.map(rounded).unwrap_or_default()]);
            texts
                .map(Cell::Text)
                .chain([measured(row.estimate.mean, row.estimate.interval)])
                .collect()
        });
        table(&size, &columns, rows)
    }
}

fn evidence(claim: &ClaimOutcome) -> Vec<Block> {
    let ClaimOutcome {
        id,
        statement,
        source,
        paper,
        trials,
        setting,
        note,
        ..
    } = claim;
    let checks = claim.checks.iter().map(|check| {
        let test = match (check.test.is_empty(), check.holds) {
            (true, _) => Cell::Text(String::new()),
            (false, true) => Cell::Badge(format!("✓ {}", check.test), Tone::Good),
            (false, false) => Cell::Badge(format!("✗ {}", check.test), Tone::Mixed),
        };
        vec![
            Cell::Text(check.label.clone()),
            reading(check.reading),
            test,
        ]
    });
    let (verdict, setting) = (
        claim.verdict.word(),
        if setting.is_empty() { "none" } else { setting },
    );
    vec![
        Block::Subheading {
            id: id.clone(),
            text: format!("{id}: {statement}"),
        },
        Block::Text(format!(
            "The paper ({source}): {}.",
            paper.trim_end_matches('.')
        )),
        table(
            &format!("Ours: {verdict}"),
            &["Quantity", "Measured", "Test"],
            checks,
        ),
        Block::Note(format!("{trials} trials. Setting: {setting}. {note}")),
    ]
}
