//! `chunklab rewrite`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::Sandbox;

#[test]
fn words_come_from_a_file_or_standard_input_and_the_table_from_beside_the_rules() {
    let sandbox = Sandbox::new();
    sandbox.copy("experiments/configs/table2.rules", "paper/rules");
    sandbox.write("words", "\u{feff}ABD\r\n\r\n DEB\u{a0}\r\nžABD");
    sandbox.refuses(
        "rewrite paper/rules words",
        &["table1.csv", "cannot be read"],
    );
    sandbox.copy("experiments/configs/table1.csv", "paper/table1.csv");
    assert_eq!(
        sandbox.succeeds("rewrite paper/rules words"),
        "CBF\n\nFCB\nžCBF\n"
    );
    assert_eq!(sandbox.run("rewrite table2.rules", "ABD\n").stdout, "CBF\n");
}

#[test]
fn a_typed_word_is_answered_before_the_input_ends() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("rewrite table2.rules");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.as_mut().unwrap().write_all(b"ABD\n").unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(answer.unwrap().unwrap(), "CBF");
    assert!(child.wait().unwrap().success());
}

#[test]
fn faults_name_the_file_and_the_line() {
    let sandbox = Sandbox::new();
    sandbox.write("bare.rules", "\na -> b\n");
    sandbox.refuses(
        "rewrite bare.rules",
        &["bare.rules", "line 2", "mode stream", "mode cascade"],
    );
    sandbox.write("loop.rules", "mode stream\nup: a -> b\ndown: b -> a\n");
    sandbox.write("words", "x\nxa\n");
    for flag in ["", "--trace", "--summary"] {
        let phrases = [
            "words: line 2",
            "`xa`",
            "up (line 2)",
            "down (line 3)",
            "#xa → #xb",
        ];
        sandbox.refuses(&format!("rewrite loop.rules words {flag}"), &phrases);
    }
    sandbox.write("latin1", b"x\n\xe9\n");
    sandbox.refuses("rewrite table2.rules latin1", &["latin1: line 2", "UTF-8"]);
}

#[test]
fn the_summary_names_rules_that_never_fired() {
    let summary = Sandbox::new()
        .run("rewrite table2.rules --summary", "ABD\n")
        .stdout;
    assert!(
        summary.contains("Never fired: S3, S5\n") && summary.contains("1  S2 feeds S1\n"),
        "{summary}"
    );
}
