//! Tests of the competitive chunker against the paper's examples and the symbolic engine.

mod cascades;
mod exactness;
mod files;
mod mechanisms;
mod payoff;
mod verification;

use chunk_competitive::{Model, Params};
use netcore::random::stream;
use rewrite::{ChunkInfo, Chunker, RuleSet, Verification, random_word};

const TABLE_1: &str = "symbol,row,column\nA,1,1\nB,1,2\nC,1,3\nD,2,1\nE,2,2\nF,2,3\n";
const R1_R2: &str = "R1: D -> B / _ E \n R2: A -> C / _ B";
const R1_R2_R3: &str = "R1: D -> B / _ E \n R2: A -> C / _ B \n R3: B -> F / C _ E";
const TABLE_2: &str = "S1: A*F -> B*F \n S2: BD -> BF \n S3: {D,E,F}*E -> {A,B,C}*A \n \
                       S4: {B,E}B -> CB \n S5: {A,D}C -> {C,F}C";

/// Rules on the paper's machine: six slots, and the code of Table 1.
fn paper(rules: &str) -> RuleSet {
    let text = format!("mode stream \n buffer 6 \n features table1.csv \n {rules}");
    RuleSet::parse_with_table(&text, TABLE_1).unwrap()
}

fn without_decay() -> Params {
    Params {
        decay: false,
        ..Params::as_printed()
    }
}

/// A model after `words` random words of ten letters.
fn trained(rules: RuleSet, params: Params, words: usize) -> Model {
    let mut model = Model::new(rules.clone(), params, 1).unwrap();
    let mut random = stream(1, 0, "training");
    for _ in 0..words {
        model.learn(&random_word(&rules, &mut random, 10)).unwrap();
    }
    model
}

/// A default model after ten rounds of `words`.
fn drilled(rules: &str, words: &[&str]) -> Model {
    let mut model = Model::new(RuleSet::parse(rules).unwrap(), Params::default(), 1).unwrap();
    drill(&mut model, words, 10);
    model
}

fn drill(model: &mut Model, words: &[&str], rounds: usize) {
    for word in words.iter().cycle().take(rounds * words.len()) {
        let word = model.rules().alphabet().parse(word);
        model.learn(&word).unwrap();
    }
}

/// The network's result, and its number of firings.
fn apply(model: &Model, word: &str) -> (String, usize) {
    let alphabet = model.rules().alphabet();
    let mut word = alphabet.parse(word);
    let firings = model.rewriter().rewrite(&mut word, None).unwrap();
    (alphabet.spell(&word), firings)
}

fn chunk(model: &Model, rule: &str) -> ChunkInfo {
    let chunks = model.chunks();
    let found = chunks.iter().find(|chunk| chunk.rule == rule);
    found
        .unwrap_or_else(|| panic!("no `{rule}` in {chunks:#?}"))
        .clone()
}

fn is_proved(model: &Model) -> bool {
    matches!(model.verify(), Verification::Proved { .. })
}
