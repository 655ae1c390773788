//! `verify` reads the weights: it proves right models, and refutes wrong ones by a shortest word.

use chunk_competitive::{Model, Params};
use netcore::random::stream;
use rand::seq::IndexedRandom;
use rewrite::{Chunker, Engine, Mode, RandomRules, Rewriter, Verification, random_word};

use crate::{R1_R2, TABLE_2, apply, drill, drilled, is_proved, paper, trained, without_decay};

fn edited(model: &Model, from: &str, to: &str) -> Model {
    let text = model.to_ron();
    let at = text
        .rfind(from)
        .unwrap_or_else(|| panic!("no `{from}` in {text}"));
    Model::from_ron(&format!("{}{to}{}", &text[..at], &text[at + from.len()..])).unwrap()
}

fn counterexample(model: &Model) -> [String; 3] {
    match model.verify() {
        Verification::Refuted(found) => [found.word, found.expected, found.found],
        verdict => panic!("{verdict:?}"),
    }
}

#[test]
fn the_printed_chunk_changes_an_answer_and_the_default_one_does_not() {
    let [printed, exact] = [without_decay(), Params::default()].map(|params| {
        let mut model = Model::new(paper(TABLE_2), params, 1).unwrap();
        drill(&mut model, &["EAAF", "FEAFF"], 13);
        assert_eq!(apply(&model, "EAAF"), ("CBAF".into(), 1));
        model
    });
    assert_eq!(counterexample(&printed), ["EABF", "ECBF", "CCBF"]);
    assert_eq!(apply(&exact, "EABF").0, "ECBF");
    assert!(is_proved(&exact));
}

#[test]
fn a_printed_model_that_is_right_is_proved() {
    let model = trained(paper(R1_R2), without_decay(), 5000);
    assert_eq!(model.chunks().len(), 1);
    assert!(is_proved(&model));
}

#[test]
fn a_decayed_rule_is_missed() {
    let mut model = Model::new(paper(R1_R2), Params::as_printed(), 1).unwrap();
    drill(&mut model, &["DE"], 60);
    assert_eq!(counterexample(&model), ["AB", "CB", "AB"]);
}

#[test]
fn edits_are_refuted_by_the_shortest_word() {
    let rules = "mode cascade \n 0 -> m / a _ b \n y -> j / _ a \n a -> o / _ m";
    let model = drilled(rules, &["ab"]);
    let wrong = edited(&model, r#"Mutate("o")"#, r#"Mutate("y")"#);
    assert_eq!(counterexample(&wrong), ["ab", "omb", "ymb"]);
    let unguarded = edited(&model, r#"[[(-3, AnyOf(["y"]))]]"#, "[]");
    assert_eq!(counterexample(&unguarded), ["yab", "jomb", "yomb"]);
    let misread = edited(&model, r#"Mutate("j")"#, r#"Mutate("b")"#);
    assert_eq!(counterexample(&misread), ["ya", "ja", "ba"]);
}

#[test]
fn a_fault_in_a_window_too_wide_to_enumerate_is_found() {
    let rules = "mode stream \n a -> b / _ cdefghijkl \n m -> n / opq _ b";
    let model = drilled(rules, &["opqmacdefghijkl"]);
    let wrong = edited(&model, r#"Mutate("n")"#, r#"Mutate("o")"#);
    assert_eq!(counterexample(&wrong)[0], "opqmacdefghijkl");
}

/// Whatever symbol of a unit is swapped for another, a model that goes wrong is never proved.
#[test]
fn no_wrong_model_is_proved() {
    let mut wrong = 0;
    for seed in 0..60 {
        let mut random = stream(seed, 0, "edits");
        let mode = [Mode::Stream, Mode::Cascade][seed as usize % 2];
        let shape = RandomRules {
            mode,
            symbols: 4,
            ..RandomRules::default()
        };
        let rules = shape.generate(&mut random);
        let text = trained(rules.clone(), Params::default(), 100).to_ron();
        let units = text.find("units:").unwrap()..text.find(" plastic:").unwrap();
        let places = text[units.clone()].match_indices(r#""b""#);
        let Some(at) = Vec::from_iter(places)
            .choose(&mut random)
            .map(|m| units.start + m.0)
        else {
            continue;
        };
        let model = Model::from_ron(&format!(r#"{}"a"{}"#, &text[..at], &text[at + 3..])).unwrap();
        let (mut network, mut engine) = (model.rewriter(), Engine::new(&rules));
        let goes_wrong = (0..500).any(|_| {
            let mut word = random_word(&rules, &mut random, 8);
            let mut due = word.clone();
            engine.rewrite(&mut due, None).unwrap();
            network.rewrite(&mut word, None).is_err() || word != due
        });
        if goes_wrong {
            wrong += 1;
            assert!(
                matches!(model.verify(), Verification::Refuted(_)),
                "seed {seed}"
            );
        }
    }
    assert!(wrong > 20, "{wrong}");
}
