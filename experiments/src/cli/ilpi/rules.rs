//! `ilpi rules`.

use std::path::PathBuf;

use clap::Args;
use ilpi::Model;
use ilpi::refine::{Network, Refined};

use crate::cli::{Outcome, files};

/// Print what a network holds as a theory, with what learning has changed in comments
#[derive(Args)]
#[command(after_help = "Example:\n  chunklab ilpi rules hike.ron > revised.pl")]
pub struct Rules {
    /// A model file, or a theory
    model: PathBuf,
}

impl Rules {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let model = files::parse(&self.model, Model::load)?;
        let mut notes = match &model {
            Model::Compiled(_) => String::new(),
            Model::Refined(refined) => account(refined),
        };
        let (theory, classes) = (model.theory(), model.classes());
        if classes.otherwise().is_some() && theory.heads()[theory.goals()[0]].value.is_some() {
            notes += &format!(
                "Where no goal holds, the answer is {}.\n",
                classes.name(None)
            );
        }
        let mut text = comments(&notes) + &theory.to_string();
        if let Network::Crisp(network) = model.network() {
            let bypasses = network.bypasses();
            if !bypasses.is_empty() {
                let list: String = bypasses.iter().map(|rule| format!("  {rule}\n")).collect();
                text += &comments(&format!("Bypasses from practice:\n{list}"));
            }
        }
        files::print(text)?;
        Ok(Outcome::Done)
    }
}

fn comments(text: &str) -> String {
    text.lines().map(|line| format!("% {line}\n")).collect()
}

/// How well the rules stand for the network, and how they differ from the original theory.
pub(super) fn account(refined: &Refined) -> String {
    let agreement = match refined.agreement() {
        None => "The network is crisp: its rules agree with it on every row (100 %).".to_owned(),
        Some((agreeing, rows)) => format!(
            "The network is graded: its rules agree with it on {agreeing} of {rows} training rows \
             ({:.1} %).",
            100.0 * agreeing as f64 / rows as f64
        ),
    };
    let changes: String = refined.changes().iter().map(ToString::to_string).collect();
    match changes.is_empty() {
        true => format!("{agreement}\nNo clause has changed.\n"),
        false => format!("{agreement}\n{changes}"),
    }
}
