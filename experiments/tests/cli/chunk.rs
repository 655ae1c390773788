//! The `chunk` commands, with both learners.

use crate::sandbox::Sandbox;

const LEARNERS: [&str; 2] = ["competitive", "backprop"];

fn with_r1_r2() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.rules",
        "mode stream\nR1: D -> B / _ E\nR2: A -> C / _ B\nR3: X -> D / _ E\n",
    );
    sandbox.write("ade", "ADE\n");
    sandbox
}

fn chunk_rules(sandbox: &Sandbox, model: &str) -> Vec<String> {
    let json = sandbox.succeeds(&format!("chunk list {model} --json"));
    let chunks: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
    chunks
        .iter()
        .map(|chunk| chunk["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_model_stands_alone_and_goes_on_training() {
    for learner in LEARNERS {
        let sandbox = with_r1_r2();
        let summary = sandbox.succeeds(&format!(
            "chunk train a.rules ade --learner {learner} -o m.ron"
        ));
        assert!(summary.contains("2 before, 1 after"), "{summary}");
        assert_eq!(chunk_rules(&sandbox, "m.ron"), ["AD -> CB / _ E"]);

        sandbox.write("a.rules", "");
        let more = sandbox.run("chunk train m.ron - -o m.ron", "AXE\n");
        assert!(more.stdout.contains("2 before, 1 after"), "{more:?}");
        assert!(chunk_rules(&sandbox, "m.ron").contains(&"AX -> CB / _ E".to_owned()));
        assert_eq!(
            sandbox.run("chunk apply m.ron", "éAXE\n\nDE").stdout,
            "éCBE\n\nBE\n"
        );
        assert!(sandbox.succeeds("chunk verify m.ron").starts_with("Proved"));
        sandbox.refuses(
            "chunk train m.ron --as-printed -o m.ron",
            &["keeps its learner"],
        );
    }
}

#[test]
fn the_seed_fixes_the_model() {
    let sandbox = with_r1_r2();
    let model = |seed: u64| {
        sandbox.succeeds(&format!(
            "chunk train table2.rules --random 300 --seed {seed} -o m.ron"
        ));
        sandbox.read("m.ron")
    };
    assert!(model(5) == model(5) && model(5) != model(6));
}

#[test]
fn training_says_when_nothing_could_be_chunked() {
    let summary = with_r1_r2()
        .run("chunk train a.rules - -o m.ron", "DE\nAB\n")
        .stdout;
    assert!(
        summary.contains("Nothing could be chunked: on these words, no firing led"),
        "{summary}"
    );
}

#[test]
fn a_model_whose_rules_were_edited_fails_with_the_shortest_word() {
    let sandbox = with_r1_r2();
    sandbox.succeeds("chunk train a.rules ade -o m.ron");
    sandbox.write("m.ron", sandbox.read("m.ron").replace("/ _ B", "/ _ {B,X}"));
    let ended = sandbox.run("chunk verify m.ron", "");
    assert!(
        ended.status == Some(1) && ended.stdout.contains("Counterexample: AX\n"),
        "{ended:?}"
    );
}

#[test]
fn bad_input_is_refused_and_leaves_the_old_model() {
    let sandbox = with_r1_r2();
    sandbox.write("m.ron", "old");
    sandbox.write("loop.rules", "mode stream\n0 -> a / a _\n");
    sandbox.write("cascade.rules", "mode cascade\na -> b\n");
    sandbox.write("empty", "\n");
    sandbox.write("table1.csv", sandbox.read("table1.csv") + "G,1,1\n");
    for learner in LEARNERS {
        let refuses = |arguments: &str, phrases: &[&str]| {
            sandbox.refuses(
                &format!("chunk train {arguments} --learner {learner} -o m.ron"),
                phrases,
            );
        };
        refuses("loop.rules", &["loop.rules", "random word `aaaa", "grow"]);
        refuses("a.rules empty", &["empty", "no word"]);
        refuses("a.rules --params (max_chunk:5)", &["--params", "max_chunk"]);
    }
    sandbox.refuses(
        "chunk train cascade.rules --learner backprop -o m.ron",
        &["competitive"],
    );
    sandbox.refuses(
        "chunk train table2.rules -o m.ron",
        &["table2.rules: line", "`A` from `G`"],
    );
    sandbox.refuses("chunk apply a.rules", &["a.rules", "not a model"]);
    assert_eq!(sandbox.read("m.ron"), "old");
}
