//! Bad rule files name their line and cause.

use proptest::prelude::*;
use rewrite::{Engine, Rewriter, RuleSet};

use crate::{TABLE_1, parse, text_of};

#[track_caller]
fn refuses(lines: &str, line: usize, phrase: &str) {
    let error = RuleSet::parse(&text_of("stream", lines)).unwrap_err();
    assert!(
        error.line == Some(line) && error.cause.contains(phrase),
        "{error}"
    );
}

#[test]
fn a_missing_mode_explains_both() {
    let error = RuleSet::parse("% rules\na -> b").unwrap_err();
    assert_eq!(error.line, Some(2));
    assert!(error.cause.contains("`mode stream`") && error.cause.contains("`mode cascade`"));
    assert!(
        RuleSet::parse("mode stream")
            .unwrap_err()
            .cause
            .contains("no rule")
    );
}

#[test]
fn bad_declarations() {
    refuses("mode cascade; a -> b", 2, "declared twice");
    refuses("buffer 0; a -> b", 2, "1 or more");
    refuses("clas V = a; a -> b", 2, "did you mean `class`");
    refuses("# note; a -> b", 2, "`%`");
    refuses("class V =; a -> b", 2, "no members");
    refuses("class V = @V; a -> b", 2, "only those above");
    refuses("class V = a; class V = e; a -> b", 3, "declared twice");
    refuses("R: a -> b; R: b -> c", 3, "line 2");
    let error = RuleSet::parse("mode cascade\nbuffer 4\na -> b").unwrap_err();
    assert_eq!(error.line, Some(2));
}

#[test]
fn bad_rules() {
    refuses("class vowel = a; @vowl -> b", 3, "did you mean `vowel`");
    refuses(
        "a -> b; {p,t,k} -> {b,d}",
        3,
        "has 3 members and the result's has 2",
    );
    refuses("a -> {b,c}", 2, "none for it to pair with");
    refuses("{a,a} -> {b,c}", 2, "twice");
    refuses("{a,b}* -> *{c,d}", 2, "in order");
    refuses("{a,b -> c", 2, "not closed");
    refuses("a -> b / c", 2, "needs a `_`");
    refuses("a -> b / _ c, d _", 2, "one context");
    refuses("a -> b -> c", 2, "an arrow stands once");
    refuses("a ->", 2, "write `0`");
    refuses("a# -> b", 2, "can't change `#`");
    refuses("a -> #", 2, "can't write `#`");
    refuses("a -> b / _ # c", 2, "outer end");
    refuses("10 -> x", 2, "`\\0`");
    refuses("a: -> b", 2, "`\\:`");
    refuses("[+voi] -> b", 2, "needs a feature table");
}

#[test]
fn sizes_past_the_limits() {
    refuses(&format!("{}a -> b", "(".repeat(100_000)), 2, "nest at most");
    refuses(&format!("{} -> b", "a".repeat(300)), 2, "at most 256");
    refuses(
        &format!("a -> b / _ {}", "{ab,cde}".repeat(30)),
        2,
        "expand into over",
    );
    let doubling = (1..40).map(|n| format!("class C{n}x = @C{0}x @C{0}x;", n - 1));
    let lines = format!("class C0x = a b; {} a -> b", String::from_iter(doubling));
    let error = RuleSet::parse(&text_of("stream", &lines)).unwrap_err();
    assert!(error.cause.contains("expand into over"));
}

#[test]
fn idle_rules_and_borrowed_marks_are_pointed_out() {
    let rules = parse(
        "stream",
        "buffer 2; a -> a; abc -> d; a -> b / _ \\$; a -> b / _ $",
    );
    let lines = Vec::from_iter(rules.warnings().iter().map(|warning| warning.line));
    assert_eq!(lines, [Some(3), Some(4), Some(6)]);
}

const PIECES: [&str; 26] = [
    "A",
    "B",
    "C",
    "AB",
    "*",
    "*",
    "#",
    "0",
    "{A,B}",
    "{C,0}",
    "{AB,#}",
    "(",
    ")",
    "(A)",
    "(*)",
    "{",
    ",",
    "}",
    "@V",
    "[row=1]",
    "[column=2]",
    "[^A]",
    "[^*]",
    "\u{301}",
    "\\",
    " ",
];

fn side() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..4).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rule_is_refused_or_changes_every_match(sides in [side(), side(), side(), side()]) {
        let [target, result, left, right] = sides;
        let text = format!("mode cascade\nclass V = A C\n{target} -> {result} / {left} _ {right}");
        if let Ok(rules) = RuleSet::parse_with_table(&text, TABLE_1) {
            for pattern in rules.patterns().iter().filter(|pattern| !pattern.change.is_empty()) {
                let window = Vec::from_iter(pattern.slots.iter().flat_map(|slot| slot.iter().last()));
                let mut changed = window.clone();
                pattern.change.apply(&mut changed);
                prop_assert_ne!(window, changed);
                prop_assert!(rules.notation(&pattern.slots, &pattern.change).contains("->"));
            }
            let mut word = rules.alphabet().parse("ABCxAAB");
            Engine::new(&rules).rewrite(&mut word, None).unwrap();
            let listed = crate::rewrite_list(&rules, &b"ABCxAAB"[..]).unwrap();
            prop_assert_eq!(listed, rules.alphabet().spell(&word) + "\n");
        }
    }
}
