//! What each part of the notation means, with results worked out on paper.

use rewrite::{Mode, RandomRules, RuleSet};

use crate::{check, check_both, check_rules, parse, seeded, table_2};

#[test]
fn table_2_gives_the_chunks_of_table_3() {
    check_rules(&table_2(), "EAAF:CBAF ABD:CBF BEAE:CBAA DEB:FCB EABF:ECBF");
}

#[test]
fn the_modes_differ_in_order_and_repetition() {
    let rules = "A -> C / _ B; D -> B / _ E";
    check("stream", rules, "ADE:CBE");
    check("cascade", rules, "ADE:ABE");
    check("stream", "a -> b / b _", "baaa:bbbb");
    check("cascade", "a -> b / b _", "baaa:bbaa");
}

#[test]
fn a_stream_prefers_the_rightmost_then_the_longest_then_the_earliest() {
    check("stream", "c -> d; a -> x / _ b; b -> y / a _ d", "abc:xbd");
    check("stream", "c -> e; ab -> xb / _ e; e -> f", "abc:xbf");
    check(
        "stream",
        "c -> b / _ d; a -> x / _ b; b -> y / _ d",
        "acd:ayd",
    );
    check("stream", "b -> x; b -> y / a _", "ab:ay");
    check("stream", "b -> x / a _; ab -> y", "ab:ax");
    check("stream", "{a,b} -> a; a -> c", "a:c b:c");
}

#[test]
fn symbols_that_have_left_the_buffer_never_return() {
    check("stream", "a -> b / _ b", "aaaab:bbbbb");
    check("stream", "buffer 3; a -> b / _ b", "aaaab:aabbb");
    check("stream", "buffer 3; xy -> 0; ab -> c", "axyb:c aaxxyyb:aab");
    check("stream", "buffer 3; a -> b / # _ #", "a:b");
    check("stream", "buffer 2; a -> b / # _ #", "a:a");
}

#[test]
fn a_cascade_takes_leftmost_longest_sites_and_reads_contexts_on_its_input() {
    check("cascade", "{a,aa} -> x", "aaa:xx");
    check("cascade", "aba -> x", "ababa:xba");
    check("cascade", "a -> b / a _ a", "aaaa:abba");
    check("cascade", "{a,b}{a,b} -> aa", "aab:aab bab:aab abb:aab");
    check("cascade", "a -> 0 / _ a", "aaab:ab");
}

#[test]
fn sets_classes_and_wildcards_pair_up() {
    check_both(
        "class V = a e; {p,t,k} -> {b,d,g} / @V _ @V",
        "apetak:abedak",
    );
    check_both("class L = ā ē; class S = a, e; @L -> @S", "ēxā:exa");
    check_both("{ch,k,sz} -> {x,kk2,0} / _ #", "ach:ax ak:akk2 asz:a");
    check_both("A*F -> B*F", "AzF:BzF AF:AF AéF:BéF");
    check_both("a*b -> *c", "axb:xc");
    check("cascade", "a* -> *a", "axay:xaya aab:aab");
    check("stream", "a* -> *a", "axay:xyaa");
    check_both("{a,b}{c,d} -> x{y,z}", "ad:xz bc:xy");
    check_both("class V = a e; class C = p t; @V @C -> @C", "et:t");
    check_both("* -> 0 / x _ #", "axé:ax");
    check_both("[^a x] -> x / a _", "aaqab:aaxax");
}

#[test]
fn edges_insertions_and_deletions() {
    check_both("0 -> e / # _ s {p,t,k}", "spa:espa aspa:aspa sa:sa");
    check_both("∅ → e / t _ #; h => 0", "that:tate");
    check_both("z > s / {#,a} _", "zazbz:sasbz");
    check_both("a# -> b#", "aa:ab");
    check("cascade", "0 -> x", "ab:xaxbx");
    check("cascade", "0 -> x / # _; 0 -> y / _ #", "a:xay");
}

#[test]
fn an_optional_part_may_match_nothing() {
    check_both("n -> m / _ (h) {p,b}", "np:mp nhb:mhb nhhb:nhhb");
    check_both("a(h) -> e(h) / _ t", "at:et aht:eht");
    check_both("(h) -> x / a _ b", "ab:axb ahb:axb");
    check("cascade", "(a) -> x", "a:x bab:xbxbx");
    check_both("a -> b / (c) _ (d)", "a:b cad:cbd");
}

#[test]
fn an_insertion_next_to_a_longer_replacement() {
    check_both("0 -> e / # _ s; s -> ʃʃ / _ t; 0 -> i / t _ #", "st:eʃʃti");
    check("cascade", "{0,ab} -> {x,yyy} / c _", "cabc:cyyycx");
}

#[test]
fn later_rules_match_what_earlier_ones_wrote() {
    check_both("symbols t͡ɕ; c -> t͡ɕ / _ i; t͡ɕ i -> X; ɕ -> Y", "ci:X ɕ:Y");
    check_both("x -> ks; s -> z / k _", "x:kz");
}

#[test]
fn a_rule_never_bites_into_a_letter() {
    check_both("e -> i; q -> k", "é:é e\u{301}:é q\u{303}q:q\u{303}k");
    check_both("symbols ts; s -> z; ts -> c", "tss:cz ts\u{323}:tṣ");
    check_both("symbols a ab abc; abc -> 3; ab -> 2; a -> 1", "aababc:123");
}

#[test]
fn composed_and_decomposed_spellings_are_one() {
    check_both("e\u{301} -> a; ô -> u\u{308}", "é:a e\u{301}:a o\u{302}:ü");
    let marked = parse("cascade", "0 -> \u{303} / a _ n");
    assert_eq!(crate::rewrite_list(&marked, &b"an"[..]).unwrap(), "ãn\n");
    assert!(marked.warnings()[0].cause.contains("write whole letters"));
}

#[test]
fn spaces_of_any_kind_only_separate() {
    check_both("a\u{3000}b\u{a0}->\u{3000}c\t/ _\u{2009}d % note", "abd:cd");
    check_both("class V = a; class Vx = e; @Vx@Vy -> z", "eay:z");
    let saved = "\u{feff}% title\r\n\r\nMode\u{a0}Cascade \r\n R 1 :a->b\r";
    check_rules(&RuleSet::parse(saved).unwrap(), "a:b A:A");
}

#[test]
fn a_backslash_makes_a_mark_literal() {
    check_both(r"\0 -> \# / \* _ \%; \: -> \,", "*0%:*#% a:b:a,b");
    check_both("symbols a:; a: -> o", "a:a:oa");
    let spaced = parse("cascade", r"\  -> \_");
    assert_eq!(
        crate::rewrite_list(&spaced, &b" a b "[..]).unwrap(),
        "a_b\n"
    );
}

#[test]
fn large_classes_stay_one_pattern() {
    let class = |from: char| Vec::from_iter((from..).take(3000).map(String::from)).join(" ");
    let (first, second) = (class('一'), class('怀'));
    let lines = format!("class A = {first}; class B = {second}; @A -> @B / @A @A @A _ @A @B");
    assert_eq!(parse("stream", &lines).patterns().len(), 1);
    check_both(&lines, "一一一丁一怀:一一一态一怀");
    let optional = parse(
        "stream",
        &format!("class C = p t; a -> b / _ {}", "(@C)".repeat(40)),
    );
    assert_eq!(optional.patterns().len(), 41);
}

#[test]
fn patterns_print_as_rules() {
    let printed = |rules: &RuleSet| {
        let patterns = rules.patterns().iter();
        Vec::from_iter(patterns.map(|pattern| rules.notation(&pattern.slots, &pattern.change)))
    };
    let expected = [
        "A -> B / _ *F",
        "{D,E,F}*E -> {A,B,C}*A",
        "D -> F / B _",
        "{B,E} -> C / _ B",
        "{A,D} -> {C,F} / _ C",
    ];
    assert_eq!(printed(&table_2()), expected);
    let rules = parse(
        "cascade",
        r"symbols ts; class V = a e; 0 -> t s / {#,@V} _ @V \#; * -> a",
    );
    assert_eq!(printed(&rules), [r"0 -> t s / {#,@V} _ @V \#", "[^a] -> a"]);
}

#[test]
fn a_printed_pattern_parses_back_to_one_that_does_the_same() {
    for seed in 0..60 {
        let shape = RandomRules {
            mode: Mode::Cascade,
            sets: 0.6,
            ..RandomRules::default()
        };
        let rules = shape.generate(&mut seeded(seed));
        for pattern in rules
            .patterns()
            .iter()
            .filter(|pattern| !pattern.change.is_empty())
        {
            let text = rules.notation(&pattern.slots, &pattern.change);
            let again = parse("stream", &format!("symbols a b c d e f; {text}"));
            for pick in 0..6 {
                let slots = pattern.slots.iter();
                let window =
                    Vec::from_iter(slots.flat_map(|slot| slot.iter().nth(pick % slot.len())));
                let twin = again
                    .patterns()
                    .iter()
                    .find(|twin| twin.matches_end(&window));
                let (mut ours, mut theirs) = (window.clone(), window);
                pattern.change.apply(&mut ours);
                twin.expect(&text).change.apply(&mut theirs);
                assert_eq!(ours, theirs, "{text}");
            }
        }
    }
}
