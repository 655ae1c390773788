use std::fs;
use std::path::Path;

use study::{Folder, Source, Study};

use crate::{Toy, experiment, finish, load};

fn sweep(overrides: &[&str]) -> Study<Toy> {
    load(
        &experiment(r#"sweep: [(key: "slope", values: [1, 2.5])]"#),
        overrides,
    )
    .unwrap()
}

fn rows(path: &Path, study: &Study<Toy>) -> String {
    finish(path, study).unwrap();
    fs::read_to_string(path.join("trials.csv")).unwrap()
}

fn fresh_rows(study: &Study<Toy>) -> String {
    rows(tempfile::tempdir().unwrap().path(), study)
}

fn run_shard(path: &Path, study: &Study<Toy>, shard: &str) {
    Folder::open(path, study, shard.parse().ok())
        .unwrap()
        .run(&|| ())
        .unwrap();
}

fn only_journal(path: &Path) -> std::path::PathBuf {
    path.join("journals")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
}

#[test]
fn rows_are_tidy_and_in_a_fixed_order() {
    let rows = fresh_rows(&sweep(&[]));
    let lines: Vec<_> = rows
        .lines()
        .filter(|line| !line.contains("noise"))
        .collect();
    assert_eq!(
        lines[..3],
        [
            "slope,condition,trial,metric,at,value",
            "1,gentle,0,height,,0",
            "1,'=steep,0,height,,0"
        ]
    );
    assert_eq!(lines[20], "2.5,'=steep,4,height,,10");
}

#[test]
fn a_journal_cut_at_any_byte_ends_in_the_same_rows() {
    let study = sweep(&["trials=1"]);
    let expected = fresh_rows(&study);
    let place = tempfile::tempdir().unwrap();
    run_shard(place.path(), &study, "0/1");
    let journal = only_journal(place.path());
    let whole = fs::read(&journal).unwrap();
    for length in 0..=whole.len() {
        fs::create_dir_all(journal.parent().unwrap()).unwrap();
        fs::write(&journal, &whole[..length]).unwrap();
        let kept = whole[..whole.len().min(length + 1)]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        assert_eq!(
            Folder::open(place.path(), &study, None).unwrap().missing(),
            4 - kept as u64
        );
        assert_eq!(rows(place.path(), &study), expected);
        fs::remove_file(place.path().join("trials.csv")).unwrap();
    }
}

#[test]
fn many_shards_at_once_with_some_missing_give_the_same_rows() {
    let study = sweep(&["trials=200"]);
    let place = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for first in [0, 70, 140] {
            let (place, study) = (place.path(), &study);
            scope.spawn(move || {
                (first..first + 50).for_each(|i| run_shard(place, study, &format!("{i}/200")))
            });
        }
    });
    assert_eq!(
        Folder::open(place.path(), &study, None).unwrap().missing(),
        200
    );
    assert_eq!(rows(place.path(), &study), fresh_rows(&study));
}

#[test]
fn other_results_are_kept_until_they_are_discarded() {
    let place = tempfile::tempdir().unwrap();
    let before = rows(place.path(), &sweep(&[]));
    for change in ["seed=2", "trials=4", "slope=3", "setting=Default"] {
        let error = finish(place.path(), &sweep(&[change])).err().unwrap();
        assert!(
            error.to_string().contains("another configuration"),
            "{error}"
        );
    }
    assert_eq!(rows(place.path(), &sweep(&[])), before);

    fs::remove_file(place.path().join("resolved.ron")).unwrap();
    assert!(
        finish(place.path(), &sweep(&[]))
            .err()
            .unwrap()
            .to_string()
            .contains("something else")
    );
    fs::write(place.path().join("notes.txt"), "mine").unwrap();
    study::discard(place.path()).unwrap();
    assert_ne!(rows(place.path(), &sweep(&["seed=2"])), before);
    assert!(place.path().join("notes.txt").exists());
}

#[test]
fn trials_that_the_code_no_longer_gives_are_not_mixed_in() {
    let (place, study) = (tempfile::tempdir().unwrap(), sweep(&[]));
    run_shard(place.path(), &study, "0/2");
    let journal = only_journal(place.path());
    fs::write(
        &journal,
        fs::read_to_string(&journal)
            .unwrap()
            .replace("null,0.0", "null,7.0"),
    )
    .unwrap();
    assert!(
        finish(place.path(), &study)
            .err()
            .unwrap()
            .to_string()
            .contains("does not repeat")
    );
}

#[test]
fn the_stored_configuration_reruns_without_the_original_inputs() {
    let place = tempfile::tempdir().unwrap();
    let path = |name: &str| place.path().join(name);
    let open = |name: &str, text: String| Study::load(Source::new(path(name), text), &[]).unwrap();
    let text = experiment(r#"sweep: [(key: "setting", values: [AsPrinted])]"#)
        .replace("slope: 2", "file: \"in.txt\"");
    fs::write(path("in.txt"), "seven..").unwrap();
    let first = rows(&path("first"), &open("toy.ron", text.clone()));
    assert!(first.contains("height,,7\n"));

    fs::write(path("in.txt"), "edited").unwrap();
    let error = finish(&path("first"), &open("toy.ron", text))
        .err()
        .unwrap();
    assert!(error.to_string().contains("other input files"));
    let stored = fs::read_to_string(path("first/resolved.ron")).unwrap();
    assert_eq!(
        rows(&path("second"), &open("first/resolved.ron", stored.clone())),
        first
    );
    assert_eq!(
        fs::read_to_string(path("second/resolved.ron")).unwrap(),
        stored
    );
}
