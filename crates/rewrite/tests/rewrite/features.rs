//! Feature tables, bundles and the codes made from them.

use rewrite::{Codes, RandomRules, RuleSet};
use textfile::InputError;

use crate::{check_rules, seeded, table_2, text_of};

const SOUNDS: &str = "ipa,son,voi,place\np,-,-,lab\nb,-,+,lab\nt͡s,-,-,cor\nd͡z,-,+,cor\nɡ,-,+,dor\n\
                      m,+,+,lab\na,+,+,0\n";

fn with_table(lines: &str, table: &str) -> Result<RuleSet, InputError> {
    RuleSet::parse_with_table(
        &text_of("stream", &format!("features t.csv;{lines}")),
        table,
    )
}

#[test]
fn a_bundle_changes_its_features_and_keeps_the_rest() {
    let rules = with_table("[-son] -> [-voi] / _ #", SOUNDS).unwrap();
    check_rules(&rules, "bab:bap ad͡z:at͡s am:am aɡ:aɡ");
    assert!(rules.warnings()[0].cause.ends_with(": ɡ"));
    let others = "{p,t͡s} -> [+ VOI] / m _; 0 -> [+son, place = 0] / [−son] _ [-son]";
    check_rules(&with_table(others, SOUNDS).unwrap(), "mt͡s:md͡z pb:pab");
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_reads_the_same() {
    let saved = format!(
        "\u{feff}Sounds;;;\r\n\r\n{}",
        SOUNDS.replace(',', "; ").replace('\n', "\r\n")
    );
    let rule = "[-son] -> [-voi] / _ #";
    let [clean, saved] = [SOUNDS, &saved].map(|table| with_table(rule, table).unwrap());
    assert_eq!(clean.patterns(), saved.patterns());
    let floats = "symbol,row\nA,1.0\nD,2e+00";
    check_rules(&with_table("[row=2] -> [row=1]", floats).unwrap(), "D:A");
}

#[test]
fn bad_bundles_and_tables_name_their_cause() {
    let refuses = |lines: &str, table: &str, phrase: &str| {
        let error = with_table(lines, table).unwrap_err().to_string();
        assert!(error.contains(phrase), "{error}");
    };
    refuses(
        "[+son -voi] -> a",
        SOUNDS,
        "line 3: no symbol in the feature table has",
    );
    refuses("[+vio] -> a", SOUNDS, "did you mean `voi`");
    refuses("[place=x] -> a", SOUNDS, "lab cor dor 0");
    refuses("[+son] -> [-voi]", SOUNDS, "other features of m a");
    refuses(
        "b -> [-voi]",
        &format!("{SOUNDS}P,-,-,lab"),
        "`p` or `P`, which have the same code",
    );
    refuses(
        "a -> b",
        &format!("{SOUNDS}a,+,+,0"),
        "line 2: in t.csv, line 9: the symbol `a` has two",
    );
    refuses("a -> b", &format!("{SOUNDS}e,+,,0"), "no value for `voi`");
}

#[test]
fn twins_pair_up_in_order_but_a_network_cannot_tell_them_apart() {
    let table = format!("{SOUNDS}P,-,-,lab\nB,-,+,lab");
    check_rules(&with_table("[-son] -> [-voi]", &table).unwrap(), "bB:pP");
    let error = Codes::new(&with_table("m -> a; p -> a", &table).unwrap()).unwrap_err();
    assert!(
        error.line == Some(4) && error.cause.contains("`p` from `P`"),
        "{error}"
    );
}

#[test]
fn table_1_is_the_code_for_table_2() {
    let rules = table_2();
    let codes = Codes::new(&rules).unwrap();
    let bits = Vec::from_iter(rules.alphabet().letters().map(|letter| codes.bits(letter)));
    assert_eq!(bits, [[0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4]]);
    assert_eq!((codes.width(), codes.label(4)), (5, "column=3"));
}

#[test]
fn every_outer_set_is_a_conjunction_of_derived_bits() {
    for seed in 0..30 {
        let rules = RandomRules::default().generate(&mut seeded(seed));
        let codes = Codes::new(&rules).unwrap();
        for slots in rules.patterns().iter().map(|pattern| &pattern.slots) {
            for slot in [&slots[0], &slots[slots.len() - 1]] {
                assert_eq!(&codes.having(&codes.shared(slot)), slot);
            }
        }
    }
}

#[test]
fn a_rule_set_is_saved_with_its_table() {
    let saved = textfile::pretty_ron(&table_2(), 2);
    let loaded: RuleSet = textfile::parse_ron(&saved).unwrap();
    assert_eq!(loaded.patterns(), table_2().patterns());
    let damaged = textfile::parse_ron::<RuleSet>(&saved.replace("{C,F}", "{C,F,A}"));
    assert!(damaged.unwrap_err().cause.contains("equal size"));
}

#[test]
fn the_column_named_symbol_may_stand_anywhere() {
    let table = "voi,Symbol,son\n-,p,-\n+,b,-\n+,a,+\n";
    let rules = with_table("[-son] -> [-voi] / _ #", table).unwrap();
    check_rules(&rules, "bab:bap ba:ba");
}
