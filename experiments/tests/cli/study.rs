//! `reproduce`, `list`, `show` and `run`.

use std::process::Stdio;
use std::time::Duration;

use crate::sandbox::Sandbox;

const SWEEP: &str = r#"(
  name: "mine",
  trials: 3,
  conditions: [(name: "<i>cups", procedure: Practice(
    theory: "../cup.pl", table: "../cups.csv", presentations: [0, 2],
    params: (max_recruits: 0),
  ))],
  sweep: [(key: "rate", values: [0.001, 0.01]), (key: "linger", values: [0, 5])],
)"#;

fn with_sweep() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study/mine.ron", SWEEP);
    sandbox
}

#[test]
fn reproduce_judges_every_claim_and_threads_change_no_byte() {
    let sandbox = Sandbox::new();
    // One trial is too few for the verdicts, so the status is checked against them instead.
    let [one, two] =
        [1, 2].map(|n| sandbox.run(&format!("reproduce --trials 1 --threads {n} --out {n}"), ""));
    assert_eq!(one.stdout, two.stdout);
    let claims: Vec<serde_json::Value> =
        serde_json::from_str(&sandbox.read("1/claims.json")).unwrap();
    let is_expected = claims
        .iter()
        .all(|claim| claim["verdict"] == claim["expected"]);
    assert!(
        one.status == Some(1) || (one.status == Some(0) && is_expected),
        "{}",
        one.stderr
    );

    let (report, replication) = (
        sandbox.read("1/report.html"),
        crate::docs::page("docs/replication.md"),
    );
    assert_eq!(report, sandbox.read("2/report.html"));
    for claim in &claims {
        let id = claim["id"].as_str().unwrap();
        assert!(
            one.stdout.contains(id) && report.contains(&format!("id=\"{id}\"")),
            "{id}"
        );
        assert!(replication.contains(id), "docs/replication.md lacks {id}");
        assert_eq!(
            claim["verdict"] == "differs",
            claim["reason"].is_string(),
            "{id}"
        );
    }
    for name in sandbox
        .succeeds("list")
        .lines()
        .filter_map(|line| line.split(' ').next())
    {
        assert_eq!(
            sandbox.read(&format!("1/{name}/trials.csv")),
            sandbox.read(&format!("2/{name}/trials.csv"))
        );
    }
}

#[test]
fn a_shown_experiment_runs_anywhere_and_a_wrong_verdict_exits_1() {
    let sandbox = Sandbox::new();
    let shown = sandbox.succeeds("show katz.fig3");
    sandbox.write("same.ron", &shown);
    sandbox.succeeds("run same.ron --trials 4 --out same");
    sandbox.write("other.ron", shown.replace("Near(19, 1)", "Near(30, 1)"));
    let ended = sandbox.run("run other.ron --trials 4 --out same", "");
    assert!(
        ended.status == Some(1) && ended.stdout.contains("NOT AS EXPECTED"),
        "{ended:?}"
    );
}

#[test]
fn a_sweep_on_own_files_writes_rows_a_heat_map_and_a_configuration_that_reruns() {
    let sandbox = with_sweep();
    sandbox.succeeds("run study/mine.ron --seed 5 --set decay=0.001 --out first");
    let rows = sandbox.read("first/trials.csv");
    assert!(rows.starts_with(
        "rate,linger,condition,trial,metric,at,value\n0.001,0,<i>cups,0,cycles,0,19\n"
    ));
    assert!(
        sandbox
            .read("first/report-figures/mine-1-cycles-1.svg")
            .contains("linger")
    );
    assert!(!sandbox.read("first/report.html").contains("<i>"));

    std::fs::remove_file(sandbox.path("cups.csv")).unwrap();
    sandbox.succeeds("run first/resolved.ron --out second");
    for file in ["trials.csv", "summary.csv", "resolved.ron", "report.html"] {
        assert_eq!(
            sandbox.read(&format!("first/{file}")),
            sandbox.read(&format!("second/{file}"))
        );
    }
}

#[test]
fn a_bad_file_is_refused_before_the_folder_is_made() {
    let sandbox = with_sweep();
    sandbox.refuses("run study/mine.ron --set rat=1", &["did you mean `rate`?"]);
    sandbox.refuses("run katz.fig4", &["did you mean `katz.fig3`?"]);
    sandbox.write(
        "study/mine.ron",
        SWEEP.replace("max_recruits: 0", "decay: -1"),
    );
    sandbox.refuses("run study/mine.ron", &["mine.ron: line 6", "`decay` is -1"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
fn other_results_are_replaced_only_when_asked() {
    let sandbox = with_sweep();
    sandbox.succeeds("run study/mine.ron --out out");
    let before = sandbox.read("out/trials.csv");
    sandbox.refuses(
        "run study/mine.ron --out out --seed 2",
        &["another seed", "--overwrite"],
    );
    sandbox.refuses("reproduce --out out", &["other results", "--overwrite"]);
    assert_eq!(sandbox.read("out/trials.csv"), before);
    sandbox.succeeds("run study/mine.ron --out out --seed 2 --overwrite");
    assert_ne!(sandbox.read("out/trials.csv"), before);
}

#[test]
fn killed_runs_and_simultaneous_shards_end_in_the_same_rows() {
    let sandbox = with_sweep();
    let run = |rest: &str| format!("run study/mine.ron --trials 200 {rest}");
    let start = |rest: &str| {
        sandbox
            .command(&run(rest))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for milliseconds in [1, 5, 10, 20, 40, 80] {
        let mut child = start("--out killed");
        std::thread::sleep(Duration::from_millis(milliseconds));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    for mut shard in [0, 1, 3].map(|index| start(&format!("--out shards --shard {index}/4"))) {
        assert!(shard.wait().unwrap().success());
    }
    assert!(
        sandbox
            .run(&run("--out shards"), "")
            .stderr
            .contains("600 of 800 trials")
    );
    for folder in ["whole", "killed"] {
        sandbox.succeeds(&run(&format!("--out {folder}")));
        assert_eq!(
            sandbox.read(&format!("{folder}/trials.csv")),
            sandbox.read("shards/trials.csv")
        );
    }
}

#[test]
fn the_results_folder_of_the_first_release_opens() {
    let sandbox = Sandbox::new();
    sandbox.copy("experiments/tests/fixtures/results-0.1.0", "old");
    let (rows, summary) = (
        sandbox.read("old/trials.csv"),
        sandbox.read("old/summary.csv"),
    );
    assert_eq!(sandbox.succeeds("run old/resolved.ron --out old"), summary);
    assert_eq!(sandbox.read("old/trials.csv"), rows);
    assert!(sandbox.read("old/report.html").contains("<svg"));
}
