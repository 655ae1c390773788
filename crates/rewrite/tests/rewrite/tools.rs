//! Summaries, symbol classes and the search for counterexamples.

use std::ops::ControlFlow;

use rewrite::{
    Engine, Matcher, RuleSet, StringBuffer, Summary, each_string, shortest_counterexample,
};

use crate::{parse, table_2};

fn summary(rules: &RuleSet, words: &str) -> Summary {
    let mut summary = Summary::new(rules);
    for word in words.split(' ') {
        summary.add(&mut rules.alphabet().parse(word)).unwrap();
    }
    summary
}

#[test]
fn a_summary_counts_firings_feeding_and_the_floor() {
    let rules = parse("stream", "D -> B / _ E; A -> C / _ B; X -> Y");
    let counts = summary(&rules, "ADE FDE AB ADEADE");
    assert_eq!(
        (&counts.firings[..], counts.floor, counts.symbols),
        (&[4, 4, 0][..], 5, 14)
    );
    assert_eq!(Vec::from_iter(counts.feeding), [((0, 1), 3)]);
}

#[test]
fn insertions_and_deletions_feed_but_a_change_that_was_not_needed_does_not() {
    let rules = parse(
        "cascade",
        "h -> 0; 0 -> n / ą _ t; e -> i; ą -> o / _ n; t -> d / {e,i} _ a",
    );
    let counts = summary(&rules, "ąt ąht eta itha hita");
    assert_eq!(
        Vec::from_iter(counts.feeding),
        [((0, 1), 1), ((0, 4), 1), ((1, 3), 2)]
    );
    assert_eq!(counts.floor, 7);
}

#[test]
fn a_preloaded_buffer_settles_with_its_offsets() {
    let rules = table_2();
    let (mut contents, mut offsets) = (rules.alphabet().parse("ABDAAA"), Vec::new());
    let mut note = |step: rewrite::Step| offsets.push(step.offset);
    let firings =
        StringBuffer::new(&rules).settle(&mut Matcher::new(&rules), &mut contents, Some(&mut note));
    assert_eq!((firings, offsets), (Ok(3), vec![3, 3, 4]));
    assert_eq!(rules.alphabet().spell(&contents), "CBFAAA");
}

#[test]
fn classes_join_only_symbols_that_the_rules_treat_alike() {
    let rules = parse("stream", "{p,t} -> {b,d} / {a,e,i} _ {e,i,o}");
    assert_eq!(
        rules.alphabet().spell(&rules.classes().representatives()),
        "ptbdaeo?"
    );
}

#[test]
fn strings_come_in_order() {
    let rules = parse("stream", "a -> b");
    let mut all = Vec::new();
    let _ = each_string::<()>(&rules.alphabet().parse("ab"), 2, |string| {
        all.push(rules.alphabet().spell(string));
        ControlFlow::Continue(())
    });
    assert_eq!(all, ["aa", "ab", "ba", "bb"]);
}

#[test]
fn the_search_finds_the_shortest_difference_or_says_what_it_covered() {
    let rules = parse("stream", "symbols a b c; a -> b / _ c");
    let wrong = parse("stream", "symbols a b c; a -> b / _ c; b -> c / b b b _ #");
    let letters = Vec::from_iter(rules.alphabet().letters());
    let search = |model: &RuleSet, hints: &[_], words| {
        shortest_counterexample(&rules, &mut Engine::new(model), &letters, hints, words)
    };
    let found = search(&wrong, &[], 1000).counterexample.unwrap();
    assert_eq!(
        [found.word, found.expected, found.found],
        ["bbbb", "bbbb", "bbbc"]
    );
    let hinted = search(&wrong, &[rules.alphabet().parse("cabbbbb")], 5);
    assert_eq!(hinted.counterexample.unwrap().word, "bbbb");
    let clean = search(&rules, &[], 1000);
    assert_eq!(
        (clean.counterexample, clean.length, clean.words),
        (None, 5, 364)
    );
}
