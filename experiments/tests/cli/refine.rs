//! `ilpi refine`, `evaluate` and `rules`.

use crate::sandbox::Sandbox;

fn with_hikes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("examples/hike.pl", "hike.pl");
    sandbox.copy("examples/hikes.csv", "hikes.csv");
    sandbox
}

fn predictions(sandbox: &Sandbox, model: &str) -> Vec<String> {
    let csv = sandbox.succeeds(&format!("ilpi predict {model} hikes.csv"));
    let first = |line: &str| line.split(',').next().unwrap().to_owned();
    csv.lines().skip(1).map(first).collect()
}

fn errors(sandbox: &Sandbox, model: &str) -> usize {
    let table = sandbox.read("hikes.csv");
    let rows = table.lines().skip(1).zip(predictions(sandbox, model));
    rows.filter(|(row, answer)| row.ends_with("yes") != (answer == "true"))
        .count()
}

#[test]
fn a_refined_model_its_rules_and_its_practised_self_answer_alike() {
    let sandbox = with_hikes();
    sandbox.succeeds("ilpi refine hike.pl hikes.csv -o hike.ron");
    assert_eq!(errors(&sandbox, "hike.pl"), 48);
    assert!(errors(&sandbox, "hike.ron") <= 3);
    sandbox.succeeds("ilpi practice hike.ron hikes.csv -o fast.ron");
    let rules = sandbox.succeeds("ilpi rules fast.ron");
    assert!(rules.contains("conditions dropped: weekend") && rules.contains("% Bypasses"));
    sandbox.write("rules.pl", rules);
    for model in ["fast.ron", "rules.pl"] {
        assert_eq!(
            predictions(&sandbox, model),
            predictions(&sandbox, "hike.ron")
        );
    }
}

#[test]
fn saved_models_of_both_kinds_still_open() {
    let sandbox = with_hikes();
    sandbox.copy("experiments/tests/fixtures/hike-crisp.ron", "crisp.ron");
    sandbox.copy("experiments/tests/fixtures/hike-graded.ron", "graded.ron");
    assert_eq!(errors(&sandbox, "crisp.ron"), 2);
    assert_eq!(errors(&sandbox, "graded.ron"), 4);
    assert!(
        sandbox
            .succeeds("ilpi explain graded.ron hikes.csv --row 1")
            .contains("Rule:")
    );
    sandbox.refuses(
        "ilpi practice graded.ron hikes.csv -o out.ron",
        &["graded.ron", "graded weights"],
    );
}

#[test]
fn evaluation_is_the_same_on_any_number_of_threads() {
    let sandbox = with_hikes();
    let run = |threads| {
        sandbox.succeeds(&format!("ilpi evaluate hike.pl hikes.csv --folds 4 --curve 30 --repeats 2 --json --threads {threads}"))
    };
    let json = run(1);
    assert_eq!(json, run(3));
    let scores: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(scores["theory_alone"]["errors"], 48);
    assert!(scores["refined"]["interval"][1].as_f64().unwrap() < 0.2);
    assert_eq!(scores["curve"][0]["training_rows"], 30);
}

#[test]
fn faults_are_refused_and_doubts_are_pointed_out() {
    let sandbox = with_hikes();
    let table = sandbox.read("hikes.csv");
    sandbox.write("typo.csv", table.replace(",hike", ",hiked"));
    sandbox.refuses(
        "ilpi refine hike.pl typo.csv -o m.ron",
        &["typo.csv", "did you mean `hiked`"],
    );
    sandbox.write("windless.pl", "hike :- sky=sunn.");
    sandbox.write("slip.csv", format!("{table}121,sun,1O,no,no,no,no,no,no\n"));
    sandbox.refuses(
        "ilpi refine windless.pl slip.csv -o m.ron",
        &["122", "`1O` is not a number"],
    );
    sandbox.refuses(
        "ilpi evaluate hike.pl hikes.csv --curve 120",
        &["120 training rows"],
    );
    sandbox.write("params.ron", "(feedback: 0.5)");
    sandbox.refuses(
        "ilpi evaluate hike.pl hikes.csv --params params.ron",
        &["params.ron", "`feedback`"],
    );

    let ended = sandbox.run(
        "ilpi refine windless.pl - -o m.ron",
        "sky,hike\nsun,yes\nfog,yes\nfog,\n",
    );
    for warning in ["one class only", "did you mean `sun`", "no label"] {
        assert!(
            ended.status == Some(0) && ended.stderr.contains(warning),
            "{ended:?}"
        );
    }
}

#[test]
fn a_study_sweeps_refinement_on_a_users_files() {
    let sandbox = with_hikes();
    sandbox.copy("examples/hike-sweep.ron", "sweep.ron");
    sandbox.succeeds("run sweep.ron --trials 2 --out results");
    let trials = sandbox.read("results/trials.csv");
    assert_eq!(trials.matches("no_theory").count(), 2 * 3 * 2);
}
