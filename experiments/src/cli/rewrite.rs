//! `rewrite`.

use std::cmp::Reverse;
use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use rewrite::{Engine, RuleSet, Summary};
use textfile::disk;

use super::words::{Words, parse_rules};
use super::{Outcome, files};

/// Apply rewrite rules symbolically, with one line of output for each word
#[derive(Args)]
#[command(after_help = "Example:\n  echo ABD | chunklab rewrite examples/table2.rules --trace")]
pub struct Rewrite {
    /// A rule file
    rules: PathBuf,
    #[command(flatten)]
    words: Words,
    /// Instead of the words, print how often each rule fired and which rules feed which
    #[arg(long, conflicts_with = "trace")]
    summary: bool,
}

impl Rewrite {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let rules = parse_rules(&self.rules, &disk::read(&self.rules)?)?;
        if self.summary {
            let mut summary = Summary::new(&rules);
            let counted = self.words.open(&rules)?.for_each(|word| summary.add(word));
            counted.map_err(|fault| self.words.in_file(fault))?;
            files::print(report(&rules, &summary)?)?;
        } else {
            self.words
                .rewrite(&rules, &mut Engine::new(&rules), Vec::new)?;
        }
        Ok(Outcome::Done)
    }
}

fn report(rules: &RuleSet, summary: &Summary) -> anyhow::Result<String> {
    let rules = rules.rules();
    let width = rules
        .iter()
        .map(|rule| rule.name.chars().count())
        .max()
        .unwrap_or(0);
    let total: u64 = summary.firings.iter().sum();
    let mut text = String::new();
    writeln!(
        text,
        "Words: {}, symbols: {}, firings: {total}",
        summary.words, summary.symbols
    )?;
    writeln!(text, "\nFirings")?;
    let counted = || rules.iter().zip(&summary.firings);
    for (rule, count) in counted() {
        writeln!(text, "{count:>9}  {:width$}  {}", rule.name, rule.text)?;
    }
    let idle = Vec::from_iter(
        counted()
            .filter(|(_, count)| **count == 0)
            .map(|(rule, _)| &*rule.name),
    );
    if !idle.is_empty() {
        writeln!(text, "\nNever fired: {}", idle.join(", "))?;
    }
    let mut feeding = Vec::from_iter(&summary.feeding);
    feeding.sort_by_key(|&(_, count)| Reverse(count));
    writeln!(
        text,
        "\n{}",
        if feeding.is_empty() {
            "No rule fed another."
        } else {
            "Feeding"
        }
    )?;
    for (&(first, second), count) in feeding {
        writeln!(
            text,
            "{count:>9}  {} feeds {}",
            rules[first].name, rules[second].name
        )?;
    }
    Ok(text)
}
