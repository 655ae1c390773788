//! `chunk list`.

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use rewrite::ChunkInfo;

use crate::chunker::Model;
use crate::cli::{Html, Outcome, files};
use crate::views;

/// Print each chunk as a rule, with its parents and its uses
#[derive(Args)]
#[command(after_help = "Example:\n  chunklab chunk list table2.ron --withheld")]
pub struct List {
    /// A model file from `chunk train`
    model: PathBuf,
    /// Print a JSON array with an object for each chunk
    #[arg(long)]
    json: bool,
    /// List the chunks that were not promoted, each with the reason, instead of the active ones
    #[arg(long)]
    withheld: bool,
    #[command(flatten)]
    html: Html,
}

impl List {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let model = files::parse(&self.model, Model::from_ron)?;
        let title = format!("The chunks of {}", self.model.display());
        self.html.save(|| Ok(views::chunks::page(title, &model)))?;
        let chunks = model.chunker().chunks().into_iter();
        let (listed, others): (Vec<_>, Vec<_>) =
            chunks.partition(|chunk| chunk.withheld.is_some() == self.withheld);
        if self.json {
            files::print(serde_json::to_string_pretty(&listed)? + "\n")?;
            return Ok(Outcome::Done);
        }
        let mut text = String::new();
        for chunk in &listed {
            describe(chunk, &mut text)?;
        }
        match (self.withheld, others.len()) {
            (true, _) => writeln!(text, "Withheld chunks: {}", listed.len())?,
            (false, 0) => writeln!(text, "Active chunks: {}", listed.len())?,
            (false, withheld) => writeln!(
                text,
                "Active chunks: {}; withheld: {withheld} (--withheld says why)",
                listed.len()
            )?,
        }
        files::print(text)?;
        Ok(Outcome::Done)
    }
}

fn describe(chunk: &ChunkInfo, text: &mut String) -> std::fmt::Result {
    writeln!(text, "{}: {}", chunk.name, chunk.rule)?;
    let mut field = |label: &str, value: &str| match value {
        "" => Ok(()),
        _ => writeln!(text, "  {label:10}{value}"),
    };
    for exception in &chunk.exceptions {
        field("except", exception)?;
    }
    field("parents", &chunk.parents.join(", "))?;
    if chunk.steps != chunk.parents {
        field("rules", &chunk.steps.join(", "))?;
    }
    match &chunk.withheld {
        Some(reason) => field("withheld", reason)?,
        None => {
            field("formed", &format!("at presentation {}", chunk.formed_at))?;
            field("uses", &chunk.uses.to_string())?;
        }
    }
    field("example", &chunk.example)?;
    writeln!(text)
}
