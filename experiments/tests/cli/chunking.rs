//! The chunking procedure, and both chunkers' saved models.

use crate::sandbox::Sandbox;

fn experiment(sandbox: &Sandbox, fields: &str) {
    sandbox.write(
        "own.rules",
        "mode cascade\nP: 0 -> m / a _ b\nQ: a -> o / _ m\n",
    );
    sandbox.write("own.txt", "\u{feff}tab\r\n\r\n abra \r\n");
    let procedure = format!("Chunking(rules: \"own.rules\", {fields})");
    let text =
        format!("(name: \"own\", trials: 1, conditions: [(name: \"c\", procedure: {procedure})])");
    sandbox.write("own.ron", text);
}

#[test]
fn a_model_of_format_1_still_answers() {
    let sandbox = Sandbox::new();
    sandbox.copy("experiments/tests/fixtures/competitive.ron", "old.ron");
    let ended = sandbox.run("chunk apply old.ron", "ABD\nEABF\nDEB\n");
    assert_eq!(ended.stdout, "CBF\nECBF\nFCB\n");
    assert!(
        sandbox
            .succeeds("chunk list old.ron")
            .contains("ABD -> BBF")
    );
    sandbox.succeeds("chunk verify old.ron");
}

#[test]
fn a_backpropagation_model_of_format_1_still_answers() {
    let sandbox = Sandbox::new();
    sandbox.copy("experiments/tests/fixtures/backprop.ron", "old.ron");
    let ended = sandbox.run("chunk apply old.ron", "ADE\nFDE\nAB\n");
    assert_eq!(ended.stdout, "CBE\nFBE\nCB\n");
    let chunks = sandbox.succeeds("chunk list old.ron");
    assert!(chunks.contains("R1-R2: AD -> CB / _ E"), "{chunks}");
    sandbox.succeeds("chunk verify old.ron");
}

#[test]
fn an_experiment_runs_on_the_users_rules_and_words() {
    let sandbox = Sandbox::new();
    experiment(
        &sandbox,
        r#"learner: Competitive(), phases: [(presentations: 100, words: "own.txt")],
           probes: [(name: "nasal", words: [("ab", "omb")], steps: ["P", "Q"])],
           held_out: 10, compare_up_to: 4, verify: true"#,
    );
    sandbox.succeeds("run own.ron --out out");
    let rows = sandbox.read("out/trials.csv");
    for (metric, due) in [
        ("nasal", 1.0),
        ("removed", 100.0),
        ("changed", 0.0),
        ("longest", 2.0),
        ("proved", 1.0),
    ] {
        let start = format!("c,0,{metric},,");
        let value = rows.lines().find_map(|row| row.strip_prefix(&start));
        assert_eq!(value.map(str::parse), Some(Ok(due)), "{metric} in {rows}");
    }
}

#[test]
fn a_faulty_procedure_is_refused_before_any_trial() {
    let sandbox = Sandbox::new();
    for (fields, cause) in [
        ("learner: Competitive(promote_at: 0)", "`promote_at` is 0"),
        (
            "learner: Competitive(setting: AsPrinted, teach: true)",
            "stream mode",
        ),
        ("learner: Competitive(), compare_up_to: 40", "at most"),
        (
            r#"learner: Competitive(), probes: [(name: "x", steps: ["Z"])]"#,
            "no rule is called `Z`",
        ),
    ] {
        experiment(&sandbox, fields);
        sandbox.refuses("run own.ron --out out", &["own.ron", cause]);
    }
}
