//! Rules either are refused, or can be coded and applied.
#![no_main]

use rewrite::{Codes, Engine, Rewriter, RuleSet};

const TABLE: &str = "symbol,voi,son\np,-,-\nb,+,-\nA,+,+\nB,0,+\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = match RuleSet::table_name(text) {
        Some(_) => RuleSet::parse_with_table(text, TABLE),
        None => RuleSet::parse(text),
    };
    let Ok(rules) = parsed else { return };
    let _ = Codes::new(&rules);
    let mut word = rules.alphabet().letters().take(6).collect();
    let _ = Engine::new(&rules).rewrite(&mut word, None);
});
