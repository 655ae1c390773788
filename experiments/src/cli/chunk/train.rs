//! `chunk train`.

use std::cmp::Reverse;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use clap::Args;
use netcore::Setting;
use rand::RngExt;
use rewrite::{Chunker, Runaway, Summary, Symbol, WordList, random_word};
use textfile::{disk, versioned};

use crate::chunker::{Learner, Model};
use crate::cli::words::parse_rules;
use crate::cli::{Outcome, Seed, files};

const RANDOM_LENGTHS: std::ops::RangeInclusive<usize> = 4..=12;

/// The closing summary counts firings on the first words, up to about this many symbols.
const SAMPLE_SYMBOLS: usize = 200_000;

/// A list that is shorter than the sample is gone through up to this many times, since a chunk
/// needs several sightings, and so does each chunk that builds on it.
const MAX_PASSES: usize = 10;

/// The chunks that the closing summary shows.
const SHOWN_CHUNKS: usize = 5;

/// Learn chunks from words, so that the same answers take fewer firings
#[derive(Args)]
#[command(after_help = "Example:\n  chunklab chunk train examples/table2.rules -o table2.ron")]
pub struct Train {
    /// A rule file, or a model file to go on training
    rules: PathBuf,
    /// A file with one word on each line, or `-` for standard input [default: random strings]
    words: Option<PathBuf>,
    /// Which network learns [default: competitive]
    #[arg(long)]
    learner: Option<Learner>,
    /// Where to write the model
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// How many random strings to learn from, each of 4 to 12 letters
    #[arg(
        long,
        value_name = "N",
        default_value_t = 100_000,
        conflicts_with = "words"
    )]
    random: u64,
    /// Use the paper's learner, whose chunks can change answers
    #[arg(long)]
    as_printed: bool,
    /// The learner's parameters, such as '(max_chunks: 50)'
    #[arg(long, value_name = "RON", conflicts_with = "as_printed")]
    params: Option<String>,
    #[command(flatten)]
    seed: Seed,
}

/// A model in training, with the first of its words.
struct Run {
    model: Model,
    words: u64,
    passes: usize,
    sample: Vec<Vec<Symbol>>,
    sampled_symbols: usize,
}

impl Run {
    fn learn(&mut self, word: &[Symbol]) -> Result<(), Runaway> {
        self.words += 1;
        if self.sampled_symbols < SAMPLE_SYMBOLS {
            self.sampled_symbols += word.len();
            self.sample.push(word.to_vec());
        }
        self.model.chunker_mut().learn(word)
    }

    fn learn_file(&mut self, path: &Path) -> anyhow::Result<()> {
        let name = files::name(path);
        let mut words = WordList::new(self.model.chunker().rules(), files::open(path)?);
        words
            .for_each(|word| self.learn(word))
            .map_err(|fault| fault.in_file(name))?;
        ensure!(
            self.words > 0,
            "{}: there is no word to learn from",
            name.display()
        );
        self.passes = SAMPLE_SYMBOLS
            .div_ceil(self.sampled_symbols)
            .min(MAX_PASSES);
        for word in (1..self.passes).flat_map(|_| &self.sample) {
            self.model.chunker_mut().learn(word)?;
        }
        Ok(())
    }
}

impl Train {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let (model, is_new) = self.model()?;
        let earlier = (!is_new).then(|| model.clone());
        let mut run = Run {
            model,
            words: 0,
            passes: 1,
            sample: Vec::new(),
            sampled_symbols: 0,
        };
        match &self.words {
            Some(path) => run.learn_file(path)?,
            None => self.learn_random(&mut run)?,
        }
        run.model.chunker_mut().finish();
        let summary = summary(&run, earlier.as_ref().map(Model::chunker))?;
        disk::write(&self.out, run.model.to_ron())?;
        if run.model.setting() == Setting::AsPrinted {
            files::tell(
                "warning: this model learns as printed, so its answers may leave its rules'; `chunk verify` checks",
            );
        }
        files::print(summary)?;
        Ok(Outcome::Done)
    }

    /// The model to train, and whether it is new.
    fn model(&self) -> anyhow::Result<(Model, bool)> {
        let text = disk::read(&self.rules)?;
        if versioned::kind_of(&text).is_some() {
            let model = Model::from_ron(&text).map_err(|fault| fault.in_file(&self.rules))?;
            let differs = self
                .learner
                .is_some_and(|learner| learner != model.learner())
                || self.as_printed && model.setting() != Setting::AsPrinted;
            ensure!(
                !differs && self.params.is_none(),
                "{} is a model, which keeps its learner and parameters; to change them, train from the rule file",
                self.rules.display()
            );
            return Ok((model, false));
        }
        let params = match &self.params {
            Some(params) => params,
            None if self.as_printed => "(setting: AsPrinted)",
            None => "()",
        };
        let rules = parse_rules(&self.rules, &text)?;
        let model = Model::new(
            self.learner.unwrap_or_default(),
            rules,
            &self.rules,
            params,
            self.seed.seed,
        )?;
        Ok((model, true))
    }

    fn learn_random(&self, run: &mut Run) -> anyhow::Result<()> {
        let rules = run.model.chunker().rules().clone();
        let mut random = self.seed.stream("words");
        for _ in 0..self.random {
            let length = random.random_range(RANDOM_LENGTHS);
            let word = random_word(&rules, &mut random, length);
            run.learn(&word).map_err(|runaway| {
                let (file, word) = (self.rules.display(), rules.alphabet().spell(&word));
                anyhow!("{file}: on the random word `{word}`, {runaway}")
            })?;
        }
        Ok(())
    }
}

/// The firings that `chunker` takes on `words`, and its answers. A loop gives no answer.
fn perform(chunker: &dyn Chunker, words: &[Vec<Symbol>]) -> (u64, Vec<Option<Vec<Symbol>>>) {
    let mut rewriter = chunker.rewriter();
    let mut firings = 0;
    let answers = words.iter().cloned().map(|mut word| {
        firings += rewriter.rewrite(&mut word, None).ok()? as u64;
        Some(word)
    });
    let answers = answers.collect();
    (firings, answers)
}

/// `earlier` is the model before this run, if it had been trained already.
fn summary(run: &Run, earlier: Option<&dyn Chunker>) -> anyhow::Result<String> {
    let chunker = run.model.chunker();
    let (after, answers) = perform(chunker, &run.sample);
    let mut symbolic = Summary::new(chunker.rules());
    let mut changed = 0;
    for (word, answer) in run.sample.iter().zip(answers) {
        let mut word = word.clone();
        changed += usize::from(symbolic.add(&mut word).ok().map(|()| word) != answer);
    }
    let (unchunked, floor) = (symbolic.firings.iter().sum::<u64>(), symbolic.floor);
    let before = earlier.map_or(unchunked, |earlier| perform(earlier, &run.sample).0);
    let (mut active, withheld): (Vec<_>, Vec<_>) = chunker
        .chunks()
        .into_iter()
        .partition(|chunk| chunk.withheld.is_none());

    let mut text = String::new();
    let rate = |firings: u64| firings as f64 / symbolic.symbols.max(1) as f64;
    match symbolic.words {
        all if run.passes > 1 => {
            writeln!(text, "Words:           {all}, {} times over", run.passes)?
        }
        all if all == run.words => writeln!(text, "Words:           {all}")?,
        some => writeln!(
            text,
            "Words:           {}; the counts below are for the first {some}",
            run.words
        )?,
    }
    writeln!(
        text,
        "Firings:         {before} before, {after} after ({:.3} and {:.3} a symbol)",
        rate(before),
        rate(after)
    )?;
    if unchunked > floor && changed == 0 {
        let removed = 100.0 * (unchunked as f64 - after as f64) / (unchunked - floor) as f64;
        writeln!(
            text,
            "Avoidable:       {removed:.1} % removed, of those above the floor of {floor}"
        )?;
    }
    writeln!(text, "Answers changed: {changed}")?;
    writeln!(
        text,
        "Chunks:          {} active, {} withheld",
        active.len(),
        withheld.len()
    )?;
    active.sort_by_key(|chunk| Reverse(chunk.uses));
    for chunk in active.iter().take(SHOWN_CHUNKS) {
        writeln!(text, "  {}: {}", chunk.name, chunk.rule)?;
    }
    if active.len() > SHOWN_CHUNKS {
        writeln!(
            text,
            "  and {} more, which `chunk list` shows",
            active.len() - SHOWN_CHUNKS
        )?;
    }
    if active.is_empty() {
        let cause = if unchunked == floor {
            "on these words, no firing led to another"
        } else if changed > 0 {
            "the network has lost rules that the chains need"
        } else if withheld.is_empty() {
            "no chain of firings came up often enough"
        } else {
            "`chunk list --withheld` says why"
        };
        writeln!(text, "Nothing could be chunked: {cause}.")?;
    }
    Ok(text)
}
