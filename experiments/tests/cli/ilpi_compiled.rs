//! `ilpi predict`, `practice` and `explain` on compiled theories.

use crate::sandbox::Sandbox;

const CUP_ANSWERS: [&str; 8] = [
    "true", "true", "true", "true", "false", "false", "false", "false",
];

fn column(csv: &str, index: usize) -> Vec<&str> {
    let rows = csv.lines().skip(1);
    rows.map(|row| row.split(',').nth(index).unwrap()).collect()
}

#[test]
fn practice_keeps_the_answers_and_cuts_the_cycles() {
    let sandbox = Sandbox::new();
    let before = sandbox.succeeds("ilpi predict cup.pl cups.csv");
    assert!(before.starts_with("prediction,cycles,"));
    assert_eq!(column(&before, 0), CUP_ANSWERS);
    let summary = sandbox.succeeds("ilpi practice cup.pl cups.csv -o cup.ron");
    assert!(summary.contains("19.0 before, 4.0 after"), "{summary}");
    let after = sandbox
        .run("ilpi predict cup.ron -", sandbox.read("cups.csv"))
        .stdout;
    assert_eq!(column(&after, 0), CUP_ANSWERS);
    assert_eq!(column(&after, 1), ["4"; 8]);
}

#[test]
fn a_model_of_format_1_still_answers() {
    let sandbox = Sandbox::new();
    sandbox.copy("experiments/tests/fixtures/ilpi-practised.ron", "old.ron");
    let answers = sandbox.succeeds("ilpi predict old.ron cups.csv");
    assert_eq!(column(&answers, 0), CUP_ANSWERS);
    assert_eq!(column(&answers, 1), ["4"; 8]);
}

#[test]
fn rival_goals_and_missing_cells_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("t.pl", "class='=a' :- x.\nclass=b :- not(y).");
    sandbox.write("t.csv", "x,y\n1,0\n0,1\n0,?\n");
    let ended = sandbox.run("ilpi predict t.pl t.csv", "");
    assert_eq!(column(&ended.stdout, 0), ["'=a", "none", "b"]);
    assert_eq!(column(&ended.stdout, 3), ["b", "", ""]);
    assert_eq!(column(&ended.stdout, 4), ["", "", "y"]);
    assert!(ended.stderr.contains("several goals hold in 1 of 3 rows"));
}

#[test]
fn a_network_that_does_not_settle_gives_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("ilpi practice cup.pl cups.csv --as-printed --passes 300 -o worn.ron");
    let ended = sandbox.run("ilpi predict worn.ron cups.csv", "");
    assert_eq!(ended.status, Some(1));
    assert_eq!(column(&ended.stdout, 0), [""; 8]);
    let ended = sandbox.run("ilpi explain worn.ron cups.csv --row 1", "");
    assert_eq!(ended.status, Some(1));
    assert!(ended.stdout.contains("no answer"));
}

#[test]
fn results_do_not_depend_on_threads_or_on_where_chunks_end() {
    let sandbox = Sandbox::new();
    let cups = sandbox.read("cups.csv");
    let (header, rows) = cups.split_once('\n').unwrap();
    sandbox.write("many.csv", format!("{header}\n{}", rows.repeat(2_500)));
    let few = sandbox.succeeds("ilpi predict cup.pl cups.csv");
    let (header, rows) = few.split_once('\n').unwrap();
    for threads in [1, 3] {
        let many = sandbox.succeeds(&format!("ilpi predict cup.pl many.csv --threads {threads}"));
        assert!(many == format!("{header}\n{}", rows.repeat(2_500)));
        sandbox.succeeds(&format!(
            "ilpi practice cup.pl many.csv -o {threads}.ron --threads {threads}"
        ));
    }
    assert_eq!(sandbox.read("1.ron"), sandbox.read("3.ron"));
}

#[test]
fn explain_drops_the_columns_that_the_theory_does_not_mention() {
    let text = Sandbox::new().succeeds("ilpi explain cup.pl cups.csv --row 2");
    assert!(
        text.starts_with("Row 2 (line 3): cup = true, after 19 cycles\n"),
        "{text}"
    );
    assert!(text.contains("Dropped: small, not(insulating), red=0, expensive=1, fragile=1\n"));
}

#[test]
fn bad_input_is_named_and_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.pl", "cup :- ligth.");
    sandbox.write("broken.pl", "cup :- light.\ncup :- handle small.");
    sandbox.write(
        "bad.csv",
        sandbox.read("cups.csv") + "maybe,1,1,1,1,1,1,1,1,1,1,1\n",
    );
    sandbox.write("kept.ron", "as it was");
    sandbox.refuses(
        "ilpi predict typo.pl cups.csv",
        &["cups.csv", "did you mean `light`"],
    );
    sandbox.refuses(
        "ilpi predict broken.pl cups.csv",
        &["broken.pl", "2", "`handle=small`"],
    );
    sandbox.refuses(
        "ilpi predict cups.csv cup.pl",
        &["cups.csv", "looks like a table"],
    );
    sandbox.refuses(
        "ilpi explain cup.pl cups.csv --row 9",
        &["the last is row 8"],
    );
    sandbox.refuses(
        "ilpi practice cup.pl bad.csv -o kept.ron",
        &["bad.csv", "10", "maybe"],
    );
    assert_eq!(sandbox.read("kept.ron"), "as it was");
}
