//! `reproduce`, `list`, `show` and `run`.

mod conclusion;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use study::config::{DEFAULT_SEED, Experiment};
use study::{Folder, Override, Shard, Source, Study};
use textfile::{did_you_mean, disk, parse_ron};

use super::{Outcome, files};
use crate::built_in;
use crate::procedures::Procedure;
use crate::views::article::Finished;
use conclusion::conclude;

const TITLE: &str = "Networks that get faster with practice: two papers replicated";
const INTRODUCTION: &str = "This report tests the claims of Katz (1989), \"EBL and SBL: A Neural \
    Network Synthesis\", and of Touretzky and Elvgren (1990), \"Rule Representations in a \
    Connectionist Chunker\". Each model has two settings: as printed, and the default, under which \
    learning never changes an answer. The papers give few parameters; each claim says which of ours \
    were fitted, and ends with the command that runs it again.";
const RERUN_STORED: &str = "chunklab run resolved.ron --out rerun   # in this report's folder";

/// Run every built-in experiment and judge the papers' claims
#[derive(Args)]
#[command(after_help = "Example:\n  chunklab reproduce --out results/papers")]
pub struct Reproduce {
    /// Folder for claims.json, report.html and each experiment's rows [default: results/seed-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

/// Name the built-in experiments
#[derive(Args)]
#[command(after_help = "Example:\n  chunklab list")]
pub struct List;

/// Print a built-in experiment's RON, to start your own from
#[derive(Args)]
#[command(after_help = "Example:\n  chunklab show katz.fig3 > mine.ron")]
pub struct Show {
    /// An experiment, or an input file that one names as builtin:NAME
    name: String,
}

/// Run one experiment or sweep; the same command again goes on where it stopped
#[derive(Args)]
#[command(
    after_help = "Example:\n  chunklab run katz.fig3 --trials 20 --set rate=0.001 --out results/faster"
)]
pub struct Run {
    /// A built-in experiment, or the path of your own
    #[arg(value_name = "NAME|FILE.ron")]
    experiment: String,
    /// Folder for trials.csv, summary.csv and report.html [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a parameter in every condition that has it; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Run only share I of N, counting from 0; run again without it to make the report
    #[arg(long, value_name = "I/N", conflicts_with = "overwrite")]
    shard: Option<Shard>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
struct Options {
    /// Trials for each condition [default: the experiment's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    trials: Option<u64>,
    /// Seed for every random choice [default: the experiment's own, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Delete the results that the folder holds, and start afresh
    #[arg(long)]
    overwrite: bool,
}

impl Options {
    fn overrides(&self) -> Vec<Override> {
        let given = [("trials", self.trials), ("seed", self.seed)].into_iter();
        given
            .filter_map(|(key, value)| {
                Some(Override {
                    key: key.into(),
                    value: value?.to_string(),
                })
            })
            .collect()
    }
}

impl Reproduce {
    pub(super) fn run(self) -> Result<Outcome> {
        let seed = self.options.seed.unwrap_or(DEFAULT_SEED);
        let out = self
            .out
            .unwrap_or_else(|| format!("results/seed-{seed}").into());
        let overrides = self.options.overrides();
        let load = |name| Ok(Study::load(source(name)?, &overrides)?);
        let studies = built_in::names()
            .map(load)
            .collect::<Result<Vec<Study<Procedure>>>>()?;
        let place = |study: &Study<Procedure>| out.join(&study.experiment().name);

        if self.options.overwrite {
            studies
                .iter()
                .map(place)
                .chain([out.clone()])
                .try_for_each(|path| study::discard(&path))?;
        }
        let is_ours = studies.iter().any(|study| place(study).exists());
        ensure!(
            is_ours || !study::OUTPUTS.iter().any(|name| out.join(name).exists()),
            "{}: holds other results; name another folder with --out, or replace them with --overwrite",
            out.display()
        );
        let open = |study| Folder::open(&place(study), study, None);
        let folders = studies.iter().map(open).collect::<Result<Vec<_>, _>>()?;

        let bar = progress(
            &out,
            folders.iter().map(Folder::missing).sum(),
            studies.iter().map(Study::size).sum(),
        );
        let mut finished = Vec::new();
        for (study, folder) in studies.iter().zip(folders) {
            bar.set_message(study.experiment().name.clone());
            finished.push(Finished {
                study,
                results: folder.finish(&|| bar.inc(1))?,
                command: rerun_by_name(study),
            });
        }
        bar.finish_and_clear();
        conclude(&out, TITLE, INTRODUCTION, &finished)
    }
}

impl List {
    pub(super) fn run(self) -> Result<Outcome> {
        let width = built_in::names().map(str::len).max().unwrap_or(0);
        let mut out = files::stdout();
        for name in built_in::names() {
            let experiment: Experiment<Procedure> =
                parse_ron(built_in::text(name).unwrap_or_default())?;
            writeln!(out, "{name:width$}  {}", experiment.about)?;
        }
        out.flush()?;
        Ok(Outcome::Done)
    }
}

impl Show {
    pub(super) fn run(self) -> Result<Outcome> {
        let name = self.name.trim_start_matches(study::BUILT_IN_PREFIX);
        files::print(built_in::text(name).ok_or_else(|| unknown(name))?)?;
        Ok(Outcome::Done)
    }
}

impl Run {
    pub(super) fn run(self) -> Result<Outcome> {
        let is_as_built_in = self.set.is_empty() && built_in::source(&self.experiment).is_some();
        let overrides = [self.set, self.options.overrides()].concat();
        let study: Study<Procedure> = Study::load(source(&self.experiment)?, &overrides)?;
        let out = self
            .out
            .unwrap_or_else(|| Path::new("results").join(&study.experiment().name));
        if self.options.overwrite {
            study::discard(&out)?;
        }
        let folder = Folder::open(&out, &study, self.shard)?;
        let missing = folder.missing();
        if self.shard.is_some() {
            let bar = progress(&out, missing, missing);
            folder.run(&|| bar.inc(1))?;
            bar.finish_and_clear();
            files::tell(format_args!(
                "Ran {missing} trials. Run again without --shard for the report."
            ));
            return Ok(Outcome::Done);
        }
        let bar = progress(&out, missing, study.size());
        let results = folder.finish(&|| bar.inc(1))?;
        bar.finish_and_clear();
        let command = if is_as_built_in {
            rerun_by_name(&study)
        } else {
            RERUN_STORED.to_owned()
        };
        let Experiment { name, about, .. } = study.experiment();
        conclude(
            &out,
            name,
            about,
            &[Finished {
                study: &study,
                results,
                command,
            }],
        )
    }
}

fn rerun_by_name(study: &Study<Procedure>) -> String {
    let Experiment {
        name, seed, trials, ..
    } = study.experiment();
    format!("chunklab run {name} --seed {seed} --trials {trials}")
}

fn source(name: &str) -> Result<Source> {
    let path = Path::new(name);
    match built_in::source(name) {
        Some(source) => Ok(source),
        None if path.is_file() || name.ends_with(".ron") || name.contains('/') => {
            Ok(Source::new(path, disk::read(path)?).with_built_ins(built_in::FILES))
        }
        None => Err(unknown(name)),
    }
}

fn unknown(name: &str) -> anyhow::Error {
    let hint = did_you_mean(name, built_in::names());
    anyhow!("no experiment is called `{name}` (`chunklab list` names them){hint}")
}

/// A bar for the `missing` trials, which shows only on a terminal.
fn progress(out: &Path, missing: u64, total: u64) -> ProgressBar {
    if missing < total {
        let (out, done) = (out.display(), total - missing);
        files::tell(format_args!(
            "{out} already holds {done} of {total} trials; --overwrite runs them again."
        ));
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} trials, {eta} left {msg:24}");
    ProgressBar::new(missing).with_style(style.expect("the template is valid"))
}
