//! The docs and `--help`, held against the binary.

use std::process::Command;

use crate::sandbox::{Sandbox, project};

pub fn page(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Whether `actual` is `expected`, in which a line `...` stands for any lines.
fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

#[test]
#[cfg(unix)]
fn every_console_block_shows_what_its_commands_print() {
    let pages = project("docs")
        .read_dir()
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let mut commands = 0;
    for path in pages
        .filter(|path| path.ends_with(".md"))
        .chain(["README.md".to_owned()])
    {
        let sandbox = Sandbox::new();
        sandbox.copy("examples", "examples");
        for block in blocks(&page(&path), "console") {
            for exchange in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let script = format!("chunklab() {{ \"$CHUNKLAB\" \"$@\"; }}; {command}");
                let mut shell = Command::new("sh");
                shell
                    .args(["-c", &script])
                    .env("CHUNKLAB", env!("CARGO_BIN_EXE_chunklab"));
                let output = shell.current_dir(sandbox.path("")).output().unwrap();
                let [stdout, stderr] =
                    [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
                let is_as_shown =
                    output.status.code() != Some(2) && matches(&lines(expected), &lines(&stdout));
                assert!(is_as_shown, "{path}: `{command}` printed\n{stdout}{stderr}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 10, "only {commands} commands were found");
}

#[test]
fn the_manuals_experiment_runs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.ron",
        blocks(&page("docs/experiments.md"), "ron").next().unwrap(),
    );
    assert!(
        sandbox
            .succeeds("run mine.ron --trials 3")
            .starts_with("my.gate  reproduced")
    );
}

#[test]
fn every_commands_help_has_an_example_of_it() {
    let sandbox = Sandbox::new();
    let (mut commands, mut leaves) = (vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let help = sandbox.succeeds(&format!("{command} --help"));
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed
            .filter_map(|line| line.split_whitespace().next())
            .filter(|name| *name != "help");
        commands.extend(names.map(|name| format!("{command} {name}")));
        if !help.contains("Commands:") {
            let examples = help.split_once("Example").map(|(_, examples)| examples);
            assert!(
                examples.is_some_and(|it| it.contains(&format!("chunklab{command}"))),
                "{command}"
            );
            leaves += 1;
        }
    }
    assert!(leaves >= 15, "only {leaves} commands were found");
    assert!(sandbox.succeeds("completions bash").contains("--shard"));
}
