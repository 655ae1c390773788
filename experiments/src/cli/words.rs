//! Rule files and word lists, for `rewrite` and the `chunk` commands.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use rewrite::{ChunkInfo, Rewriter, RuleSet, Step, WordList};
use textfile::{FileError, InputError, disk};

use super::files;

/// The rules in `text`, which is that of the file at `path`, with the feature table beside it.
pub fn parse_rules(path: &Path, text: &str) -> Result<RuleSet, FileError> {
    let rules = match RuleSet::table_name(text) {
        None => RuleSet::parse(text),
        Some(name) => RuleSet::parse_with_table(text, &disk::read(&path.with_file_name(name))?),
    };
    let rules = rules.map_err(|fault| fault.in_file(path))?;
    for warning in rules.warnings() {
        files::tell(format_args!("warning: {}", warning.clone().in_file(path)));
    }
    Ok(rules)
}

/// The words to rewrite, and how to show the result.
#[derive(Args)]
pub struct Words {
    /// A file with one word on each line [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    words: PathBuf,
    /// Show each derivation step by step
    #[arg(long)]
    trace: bool,
}

impl Words {
    pub fn open(&self, rules: &RuleSet) -> Result<WordList<'static>, FileError> {
        Ok(WordList::new(rules, files::open(&self.words)?))
    }

    pub fn in_file(&self, fault: InputError) -> FileError {
        fault.in_file(files::name(&self.words))
    }

    /// Prints what `rewriter` makes of each word. Only a trace asks for the `chunks`.
    pub fn rewrite(
        &self,
        rules: &RuleSet,
        rewriter: &mut dyn Rewriter,
        chunks: impl FnOnce() -> Vec<ChunkInfo>,
    ) -> anyhow::Result<()> {
        let mut words = self.open(rules)?;
        let legend = self.trace.then(|| {
            let base = rules
                .rules()
                .iter()
                .map(|rule| (rule.name.clone(), rule.text.clone()));
            base.chain(chunks().into_iter().map(|chunk| (chunk.name, chunk.rule)))
                .collect()
        });
        let (mut out, mut text) = (files::stdout(), Vec::new());
        while words.read_block().map_err(|fault| self.in_file(fault))? {
            let outcome = match &legend {
                Some(legend) => trace_block(&mut words, rewriter, legend, &mut out)?,
                None => rewriter.rewrite_block(&mut words, &mut text),
            };
            // Flushing each block lets a person type words and see them answered.
            out.write_all(&text)?;
            out.flush()?;
            text.clear();
            outcome.map_err(|fault| self.in_file(fault))?;
        }
        Ok(())
    }
}

/// Prints the derivations of a block. The inner error is that of rules that don't stop.
fn trace_block(
    words: &mut WordList<'_>,
    rewriter: &mut dyn Rewriter,
    legend: &HashMap<String, String>,
    out: &mut impl Write,
) -> std::io::Result<Result<(), InputError>> {
    let mut word = Vec::new();
    while words.read_word(&mut word) {
        writeln!(out, "{}", words.spell(&word))?;
        if word.is_empty() {
            continue;
        }
        // A first run finds the units' names, and spares the user the steps of an endless loop.
        let mut units = HashMap::new();
        let mut note = |step: Step| _ = units.insert(step.unit, String::new());
        if let Err(runaway) = rewriter.rewrite(&mut word.clone(), Some(&mut note)) {
            return Ok(Err(words.fault(&runaway)));
        }
        for (&unit, label) in &mut units {
            let name = rewriter.unit_name(unit);
            *label = legend
                .get(&name)
                .map_or(name.clone(), |rule| format!("{name}: {rule}"));
        }
        let mut written = Ok(());
        let mut show = |step: Step| {
            if written.is_ok() {
                let [before, after] = [&step.before, &step.after].map(|form| words.spell(form));
                written = writeln!(out, "  {before} → {after}    {}", units[&step.unit]);
            }
        };
        if let Err(runaway) = rewriter.rewrite(&mut word, Some(&mut show)) {
            return Ok(Err(words.fault(&runaway)));
        }
        written?;
        writeln!(out, "  = {}", words.spell(&word))?;
        word.clear();
    }
    Ok(Ok(()))
}
