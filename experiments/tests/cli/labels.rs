//! The `Labels` procedure on a user's own files.

use crate::sandbox::Sandbox;

fn sandbox_with(domain: &str, learner: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let procedure = format!(
        "Labels(domain: {domain}, knowledge: Complete, learner: {learner}, max_sweeps: 20)"
    );
    let conditions = format!("[(name: \"mine\", procedure: {procedure})]");
    sandbox.write(
        "mine.ron",
        format!("(name: \"mine\", trials: 1, conditions: {conditions})"),
    );
    sandbox.write("odd.pl", "odd :- a, not(b).\nodd :- b, not(a).\n");
    sandbox.write("odd.csv", "a,b,odd\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
    sandbox.write("short.csv", "a,odd\n0,0\n");
    sandbox
}

#[test]
fn a_trial_that_never_learns_counts_as_its_limit() {
    let sandbox = sandbox_with(r#"Files(theory: "odd.pl", table: "odd.csv")"#, "Hebbian()");
    for (knowledge, sweeps, perfect) in [("Complete", 1, 1), ("Nothing", 20, 0)] {
        sandbox.succeeds(&format!(
            "run mine.ron --set knowledge={knowledge} --out {knowledge}"
        ));
        let rows = sandbox.read(&format!("{knowledge}/trials.csv"));
        let expected = format!("mine,0,sweeps,,{sweeps}\nmine,0,perfect,,{perfect}\n");
        assert!(rows.contains(&expected), "{rows}");
    }
}

#[test]
fn faults_are_refused_before_any_trial() {
    let wrong_table = r#"Files(theory: "odd.pl", table: "cups.csv")"#;
    let lacking = r#"Files(theory: "odd.pl", table: "short.csv")"#;
    for (domain, learner, phrases) in [
        (lacking, "Hebbian()", ["short.csv", "no column `b`"]),
        (wrong_table, "Hebbian()", ["cups.csv", "no column `odd`"]),
        (
            "Formula(literals: 5)",
            "Hebbian()",
            ["mine.ron", "`literals` is 5"],
        ),
        (
            "Formula()",
            "RewardPenalty(penalty: 2)",
            ["mine.ron", "`penalty` is 2"],
        ),
    ] {
        let sandbox = sandbox_with(domain, learner);
        sandbox.refuses("run mine.ron --out results", &phrases);
        assert!(!sandbox.path("results").exists());
    }
}
