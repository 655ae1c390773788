//! The paper's rules, in both settings.

use rewrite::{Engine, Rewriter, Summary};

use super::*;

const TABLE_2: &str = "buffer 6
    S1: A*F -> B*F
    S2: BD -> BF
    S3: {D,E,F}*E -> {A,B,C}*A
    S4: {B,E}B -> CB
    S5: {A,D}C -> {C,F}C";

fn as_printed_after_training(params: Params) -> Model {
    let mut model = model(R1_R2, params);
    assert_eq!(apply(&model, "ADE"), ("CBE".into(), 2));
    train_on_random_words(&mut model, 20_000);
    model
}

fn firings_inside_the_buffer(model: &Model) -> usize {
    model
        .settle(&mut model.rules().alphabet().parse("FADEFC"))
        .unwrap()
}

#[test]
fn as_printed_the_chunk_is_learned_from_the_models_own_firings() {
    let model = as_printed_after_training(Params::as_printed());
    assert_eq!(apply(&model, "ADE"), ("CBE".into(), 1));
    assert_eq!(apply(&model, "FDE"), ("FBE".into(), 1));
    assert_eq!(firings_inside_the_buffer(&model), 1);
    assert_eq!(chunk(&model, "R1-R2").withheld, None);
}

#[test]
fn without_targets_or_replacement_no_chunk_fires() {
    let no_targets = Params {
        chunk_targets: false,
        ..Params::as_printed()
    };
    let no_replacement = Params {
        replacement: false,
        ..Params::as_printed()
    };
    for params in [no_targets, no_replacement] {
        assert_eq!(
            apply(&as_printed_after_training(params), "ADE"),
            ("CBE".into(), 2)
        );
    }
}

#[test]
fn a_separate_hidden_layer_needs_no_rehearsal() {
    let params = Params {
        shared_hidden: false,
        rehearsal: false,
        ..Params::as_printed()
    };
    let model = as_printed_after_training(params);
    assert_eq!(apply(&model, "ADEFDEAB"), ("CBEFBECB".into(), 3));
}

#[test]
fn without_position_independence_rules_fire_only_at_the_right_end() {
    let params = Params {
        position_independence: false,
        ..Params::as_printed()
    };
    let Verification::Refuted(found) = model(R1_R2, params).verify() else {
        panic!("R2 cannot follow R1");
    };
    assert_eq!(
        [found.word, found.expected, found.found],
        ["ADE", "CBE", "ABE"]
    );
}

#[test]
fn a_network_that_was_never_taught_has_a_shortest_counterexample() {
    let untaught = model(
        "ab -> c",
        Params {
            examples: 0,
            ..Params::as_printed()
        },
    );
    assert!(matches!(untaught.verify(), Verification::Refuted(found) if found.word.len() <= 2));
}

#[test]
fn a_network_that_was_taught_as_printed_can_be_proved() {
    assert_exact(&model(R1_R2, Params::as_printed()));
}

#[test]
fn chunks_build_on_chunks() {
    let mut model = model(&format!("{R1_R2} \n R3: B -> F / C _ E"), Params::default());
    for firings in [3, 2, 1] {
        assert_eq!(apply(&model, "ADE"), ("CFE".into(), firings));
        assert_exact(&model);
        train_on(&mut model, &["ADE"]);
    }
    let longest = chunk(&model, "R1-R2-R3");
    assert_eq!(
        (longest.rule.as_str(), longest.example.as_str()),
        ("AD -> CF / _ E", "ADE")
    );
    assert_eq!((longest.formed_at, longest.uses), (30, 3));
    assert_eq!(longest.parents, ["R1-R2", "R3"]);
    assert!(
        chunk(&model, "R1-R2")
            .withheld
            .unwrap()
            .starts_with("superseded")
    );
    assert_eq!(
        (firings_inside_the_buffer(&model), model.recruited_units()),
        (1, 0)
    );
}

#[test]
fn a_trace_names_each_firing() {
    let mut model = model(R1_R2, Params::default());
    train_on(&mut model, &["ADE"]);
    let (mut rewriter, mut units) = (model.rewriter(), Vec::new());
    let mut word = model.rules().alphabet().parse("ADEDE");
    rewriter
        .rewrite(&mut word, Some(&mut |step| units.push(step.unit)))
        .unwrap();
    let names: Vec<_> = units
        .into_iter()
        .map(|unit| rewriter.unit_name(unit))
        .collect();
    assert_eq!(names, ["R1-R2", "R1"]);
}

#[test]
fn the_papers_unsafe_chunk_keeps_its_exception() {
    let mut model = model(TABLE_2, Params::default());
    train_on(&mut model, &["EAAF"]);
    assert_eq!(apply(&model, "EAAF"), ("CBAF".into(), 1));
    assert_eq!(apply(&model, "EABF").0, "ECBF");
    assert!(
        chunk(&model, "S1-S4")
            .exceptions
            .contains(&"{B,E}ABF".to_owned())
    );
}

#[test]
fn table_2_loses_nine_tenths_of_its_avoidable_firings() {
    let mut model = model(TABLE_2, Params::default());
    train_on_random_words(&mut model, 2000);
    assert_exact(&model);
    let (mut summary, mut after) = (Summary::new(model.rules()), 0);
    let (mut network, random) = (model.rewriter(), &mut stream(2, 0, "held out"));
    for _ in 0..2000 {
        let mut word = random_word(model.rules(), random, 8);
        summary.add(&mut word.clone()).unwrap();
        after += network.rewrite(&mut word, None).unwrap() as u64;
    }
    let before: u64 = summary.firings.iter().sum();
    assert!(10 * (before - after) >= 9 * (before - summary.floor));
    let mut engine = Engine::new(model.rules());
    assert_eq!(
        engine.rewrite(&mut model.rules().alphabet().parse("AADF"), None),
        Ok(4)
    );
    assert_eq!(apply(&model, "AADF"), ("CBFF".into(), 1));
}

#[test]
fn a_profile_shows_units_coming_to_tell_the_chunk_from_its_rule() {
    let before = model(R1_R2, Params::as_printed());
    let after = as_printed_after_training(Params::as_printed());
    let word = before.rules().alphabet().parse("ADE");
    let [before, after] = [before, after].map(|model| model.profile(&word).unwrap());
    assert!(before.roles(&after).contains(&chunk_bp::Role::SplitOff));
    assert!(!before.roles(&before).contains(&chunk_bp::Role::SplitOff));
}
