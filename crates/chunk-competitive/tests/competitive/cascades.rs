//! Chunks that stand for feeding chains.

use chunk_competitive::{Model, Params};
use rewrite::{Chunker, RuleSet};

use crate::{apply, chunk, drill, drilled, is_proved};

#[test]
fn an_insertion_and_the_change_that_it_feeds_become_one_firing() {
    let rules = "mode cascade \n 0 -> m / õ _ b \n y -> j / _ õ \n õ -> o / _ m";
    let model = drilled(rules, &["yõb", "tõb"]);
    assert_eq!(apply(&model, "kõba"), ("komba".into(), 1));
    // The rule in between must still see the nasal vowel.
    assert_eq!(chunk(&model, "õ -> om / _ b").exceptions, ["yõb"]);
    assert_eq!(chunk(&model, "õ -> om / _ b").example, "tõb");
    assert_eq!(apply(&model, "yõb"), ("jomb".into(), 3));
    assert!(is_proved(&model));
}

#[test]
fn an_exception_looks_through_the_rules_before_it() {
    let rules = "mode cascade \n a -> b \n h -> 0 \n u -> y \n y -> j / _ b \n b -> c";
    let model = drilled(rules, &["ta"]);
    assert_eq!(apply(&model, "ta"), ("tc".into(), 1));
    for (word, due) in [("ya", "jc"), ("ua", "jc"), ("uha", "jc"), ("yhhhha", "jc")] {
        assert_eq!(apply(&model, word).0, due);
    }
}

#[test]
fn chunks_build_on_chunks() {
    let rules = "mode cascade \n P: h -> 0 / a _ i \n Q: ai -> e \n R: k -> c / _ e";
    let model = drilled(rules, &["kahi"]);
    assert_eq!(apply(&model, "okahis"), ("oces".into(), 1));
    let longest = chunk(&model, "kahi -> ce");
    assert_eq!(longest.steps, ["P", "Q", "R"]);
    assert_eq!(longest.example, "kahi");
}

#[test]
fn rules_that_only_share_a_word_form_no_chunk() {
    let model = drilled("mode cascade \n a -> b / _ c \n c -> d / _ e", &["ace"]);
    assert_eq!(model.chunks(), []);
}

#[test]
fn an_unsafe_chunk_is_listed_with_its_reason_and_never_fires() {
    let rules = "mode cascade \n P: a -> b \n Q: {x,y} -> z / _ b \n R: b -> c";
    let rules = RuleSet::parse(rules).unwrap();
    let params = Params {
        max_exceptions: 0,
        ..Params::default()
    };
    let mut model = Model::new(rules, params, 1).unwrap();
    drill(&mut model, &["a"], 10);
    assert!(
        chunk(&model, "a -> c")
            .withheld
            .unwrap()
            .starts_with("Q could come between")
    );
    assert_eq!(apply(&model, "a"), ("c".into(), 2));
}
