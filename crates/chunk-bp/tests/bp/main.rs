//! Tests of the backpropagation chunker against the symbolic engine.

mod files;
mod paper;
mod properties;
mod user_rules;

use chunk_bp::{Model, Params};
use netcore::random::stream;
use rewrite::{ChunkInfo, Chunker, RuleSet, Verification, random_word, shortest_counterexample};

const R1_R2: &str = "R1: D -> B / _ E \n R2: A -> C / _ B \n class letters = A B C D E F";

fn rules(text: &str) -> RuleSet {
    RuleSet::parse(&format!("mode stream\n{text}")).unwrap()
}

fn model(text: &str, params: Params) -> Model {
    Model::new(rules(text), params, 1).unwrap()
}

fn train_on_random_words(model: &mut Model, words: usize) {
    let random = &mut stream(model.presentations(), 0, "words");
    for _ in 0..words {
        model.learn(&random_word(model.rules(), random, 8)).unwrap();
    }
    model.finish();
}

/// Enough of each word for one review to take up its chunks.
fn train_on(model: &mut Model, words: &[&str]) {
    for word in words.repeat(3) {
        model.learn(&model.rules().alphabet().parse(word)).unwrap();
    }
    model.finish();
}

/// The network's result and its number of firings.
fn apply(model: &Model, word: &str) -> (String, usize) {
    let alphabet = model.rules().alphabet();
    let mut word = alphabet.parse(word);
    let firings = model.rewriter().rewrite(&mut word, None).unwrap();
    (alphabet.spell(&word), firings)
}

fn chunk(model: &Model, name: &str) -> ChunkInfo {
    let mut chunks = model.chunks().into_iter();
    chunks.find(|chunk| chunk.name == name).unwrap()
}

/// The model's own proof holds, and the symbolic engine agrees on the shortest words.
fn assert_exact(model: &Model) {
    let verdict = model.verify();
    assert!(
        matches!(verdict, Verification::Proved { .. }),
        "{verdict:?}"
    );
    let (rules, letters) = (model.rules(), model.rules().classes().representatives());
    let random = &mut stream(0, 0, "long words");
    let long: Vec<_> = (0..300).map(|_| random_word(rules, random, 20)).collect();
    let search = shortest_counterexample(rules, &mut *model.rewriter(), &letters, &long, 5000);
    assert_eq!(search.counterexample, None);
}
