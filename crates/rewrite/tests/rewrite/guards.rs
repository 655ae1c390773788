//! Rules that don't stop, and words that are very long.

use crate::{parse, rewrite_list};

#[track_caller]
fn stops(mode: &str, lines: &str, list: &str, phrases: &[&str]) {
    let error = rewrite_list(&parse(mode, lines), list.as_bytes())
        .unwrap_err()
        .to_string();
    assert!(
        phrases.iter().all(|phrase| error.contains(phrase)),
        "{error}"
    );
}

#[test]
fn a_loop_names_the_word_the_rules_and_the_forms() {
    let phrases = [
        "line 3: on the word `xa`",
        "loop",
        "go (line 3): a -> b",
        "L4 (line 4)",
        "#xa → #xb → #xa",
    ];
    stops(
        "stream",
        "x -> y / _ z; go: a -> b; b -> a",
        "x\n\nxa\n",
        &phrases,
    );
}

#[test]
fn an_insertion_that_feeds_itself_stops_in_a_stream_and_runs_once_in_a_cascade() {
    stops(
        "stream",
        "0 -> a / a _",
        "ba",
        &["grow", "0 -> a / a _", "…aaaa"],
    );
    stops("stream", "buffer 3; 0 -> e / _ s", "s", &["grow"]);
    stops("stream", "(h) -> x", "a", &["grow"]);
    crate::check("cascade", "0 -> a / a _", "ba:baa");
}

#[test]
fn doubling_stops() {
    stops(
        "cascade",
        &"a -> aa;".repeat(60),
        "b\nab",
        &["line 2: on the word `ab`", "grow"],
    );
    stops(
        "stream",
        "ab -> baa",
        &format!("a{}", "b".repeat(60)),
        &["grow"],
    );
}

#[test]
fn a_change_may_cross_a_word_of_a_million_symbols() {
    let word = "a".repeat(1_000_000) + "c";
    let crossed = rewrite_list(&parse("stream", "aac -> cd"), word.as_bytes()).unwrap();
    assert!(crossed == format!("c{}\n", "d".repeat(500_000)));
    let halved = rewrite_list(&parse("cascade", "aa -> d"), word.as_bytes()).unwrap();
    assert!(halved == "d".repeat(500_000) + "c\n");
}
