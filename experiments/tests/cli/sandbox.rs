//! A scratch folder in which to run the binary.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A path under the repository's root.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// Begins with the papers' inputs: `cup.pl`, `cups.csv`, `table1.csv` and `table2.rules`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for name in ["cup.pl", "cups.csv", "table1.csv", "table2.rules"] {
            sandbox.copy(&format!("experiments/configs/{name}"), name);
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file or folder of the repository in.
    pub fn copy(&self, from: &str, to: &str) {
        let Ok(entries) = project(from).read_dir() else {
            return self.write(to, fs::read(project(from)).unwrap());
        };
        for name in entries.map(|entry| entry.unwrap().file_name()) {
            self.copy(
                &format!("{from}/{}", name.display()),
                &format!("{to}/{}", name.display()),
            );
        }
    }

    /// The binary, with `arguments` split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chunklab"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command
    }

    /// Runs the binary with `input` on standard input.
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ended {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let output = self.command(arguments).stdin(stdin).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ended {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    /// The standard output of a command that must exit 0.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let ended = self.run(arguments, "");
        assert_eq!(
            ended.status,
            Some(0),
            "{arguments}: {}{}",
            ended.stdout,
            ended.stderr
        );
        ended.stdout
    }

    /// Checks that a command exits 2 with a message that holds each of the `phrases`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, phrases: &[&str]) {
        let ended = self.run(arguments, "");
        let says_all = phrases.iter().all(|phrase| ended.stderr.contains(phrase));
        assert!(
            ended.status == Some(2) && says_all,
            "{arguments}: wanted {phrases:?}, got {ended:?}"
        );
    }
}
