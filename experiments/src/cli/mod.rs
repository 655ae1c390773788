//! The command line: its commands, their shared flags and the exit status.

mod chunk;
mod files;
mod ilpi;
mod rewrite;
mod study;
mod words;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use netcore::random::Generator;

/// Far above any machine's cores, and low enough that the threads can all be started.
const MAX_THREADS: i64 = 1024;

/// Neural networks that start from symbolic rules and get faster with practice.
#[derive(Parser)]
#[command(name = "chunklab", bin_name = "chunklab", version)]
#[command(
    after_help = "Example:\n  chunklab reproduce\n\nExit status: 0 done, 1 a check failed, 2 bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; never changes a result [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Reproduce(study::Reproduce),
    List(study::List),
    Show(study::Show),
    Run(study::Run),
    /// Run, practise, refine and explain networks made from your own theory
    #[command(subcommand)]
    #[command(after_help = "Example:\n  chunklab ilpi predict examples/cup.pl examples/cups.csv")]
    Ilpi(ilpi::Command),
    Rewrite(rewrite::Rewrite),
    /// Train, run, list and verify networks that chunk your own rewrite rules
    #[command(subcommand)]
    #[command(after_help = "Example:\n  chunklab chunk train examples/table2.rules -o table2.ron")]
    Chunk(chunk::Command),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(chunklab completions bash)")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// How a command ended, if its input was good.
enum Outcome {
    Done,
    CheckFailed,
}

/// The flag of every command that draws random numbers.
#[derive(Args)]
struct Seed {
    /// Seed for every random choice
    #[arg(long, value_name = "N", default_value_t = ::study::config::DEFAULT_SEED)]
    seed: u64,
}

impl Seed {
    fn stream(&self, purpose: &str) -> Generator {
        netcore::random::stream(self.seed, 0, purpose)
    }
}

/// The flag of every command that can draw what it prints.
#[derive(Args)]
struct Html {
    /// Also draw the result, as a page that opens offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Html {
    fn save(&self, draw: impl FnOnce() -> anyhow::Result<report::Page>) -> anyhow::Result<()> {
        let Some(path) = &self.html else {
            return Ok(());
        };
        Ok(textfile::disk::write(path, draw()?.html())?)
    }
}

/// Runs the command that the arguments name.
pub fn run() -> ExitCode {
    match Cli::parse().dispatch() {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::CheckFailed) => ExitCode::from(1),
        Err(error) if files::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            files::tell(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

impl Cli {
    fn dispatch(self) -> anyhow::Result<Outcome> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()?;
        }
        match self.command {
            Command::Reproduce(command) => command.run(),
            Command::List(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Ilpi(command) => command.run(),
            Command::Rewrite(command) => command.run(),
            Command::Chunk(command) => command.run(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "chunklab", &mut script);
                io::stdout().write_all(&script)?;
                Ok(Outcome::Done)
            }
        }
    }
}
