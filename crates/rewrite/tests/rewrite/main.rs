//! Tests of the `rewrite` crate through its public interface.

mod changes;
mod features;
mod guards;
mod notation;
mod reference;
mod refusals;
mod tools;
mod words;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rewrite::{Engine, Rewriter, RuleSet, WordList};
use textfile::InputError;

const TABLE_1: &str = "symbol,row,column\nA,1,1\nB,1,2\nC,1,3\nD,2,1\nE,2,2\nF,2,3\n";

fn table_2() -> RuleSet {
    let text = "mode stream\nbuffer 6\nfeatures table1.csv\nS1: A*F -> B*F\nS2: BD -> BF\n\
                S3: {D,E,F}*E -> {A,B,C}*A\nS4: {B,E}B -> CB\nS5: {A,D}C -> {C,F}C";
    RuleSet::parse_with_table(text, TABLE_1).unwrap()
}

fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The rules in `lines`, which `;` separates, after a first line that sets the mode.
fn text_of(mode: &str, lines: &str) -> String {
    format!("mode {mode}\n{}", lines.replace(';', "\n"))
}

#[track_caller]
fn parse(mode: &str, lines: &str) -> RuleSet {
    RuleSet::parse(&text_of(mode, lines)).unwrap()
}

/// What the command prints for a word list.
fn rewrite_list(rules: &RuleSet, list: impl std::io::Read) -> Result<String, InputError> {
    let (mut engine, mut words) = (Engine::new(rules), WordList::new(rules, list));
    let mut text = Vec::new();
    while words.read_block()? {
        engine.rewrite_block(&mut words, &mut text)?;
    }
    Ok(String::from_utf8(text).unwrap())
}

/// Checks `cases`, such as `ab:cb ad:ad`, both in a list and word by word.
#[track_caller]
fn check_rules(rules: &RuleSet, cases: &str) {
    for (word, expected) in cases.split(' ').map(|case| case.rsplit_once(':').unwrap()) {
        let listed = rewrite_list(rules, word.as_bytes()).unwrap();
        assert_eq!(listed, format!("{expected}\n"), "{word} in a list");
        let mut symbols = rules.alphabet().parse(word);
        Engine::new(rules).rewrite(&mut symbols, None).unwrap();
        assert_eq!(symbols, rules.alphabet().parse(expected), "{word} alone");
    }
}

#[track_caller]
fn check(mode: &str, lines: &str, cases: &str) {
    check_rules(&parse(mode, lines), cases);
}

#[track_caller]
fn check_both(lines: &str, cases: &str) {
    check("stream", lines, cases);
    check("cascade", lines, cases);
}
