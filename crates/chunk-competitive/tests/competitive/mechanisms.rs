//! Each mechanism of the paper, with the failure that its absence brings.

use chunk_competitive::{Ending, Life, Model, Params, Pooling, Update};
use rewrite::Chunker;

use crate::{
    R1_R2, R1_R2_R3, TABLE_2, apply, chunk, drill, drilled, paper, trained, without_decay,
};

fn active_rules(model: &Model) -> Vec<String> {
    let mut rules = Vec::from_iter(model.lives().into_iter().filter_map(|life| life.rule));
    rules.sort();
    rules
}

fn plastic(model: &Model) -> Vec<Life> {
    let is_plastic = |life: &Life| life.promoted_at.is_none() && life.ended.is_none();
    model.lives().into_iter().filter(is_plastic).collect()
}

/// The plastic units after the R1-R2 chain has been seen once in each of `words`.
fn after(params: Params, words: &[&str]) -> Model {
    let mut model = Model::new(paper(R1_R2), params, 1).unwrap();
    drill(&mut model, words, 1);
    model
}

#[test]
fn the_teacher_gives_each_rule_one_unit() {
    let taught = |pooling| {
        let params = Params {
            teach: true,
            pooling: Some(pooling),
            ..Params::as_printed()
        };
        active_rules(&Model::new(paper(TABLE_2), params, 1).unwrap())
    };
    let installed = active_rules(&Model::new(paper(TABLE_2), Params::default(), 1).unwrap());
    assert!(
        installed.contains(&"A -> B / _ *F".to_owned()),
        "{installed:?}"
    );
    assert_eq!(taught(Pooling::Change), installed);
    assert_ne!(taught(Pooling::Single), installed);
}

#[test]
fn weights_move_as_worked_out_by_hand() {
    // The two inputs light 12 features each and differ in the first slot's row only.
    let first_slot = |update, normalise| {
        let params = Params {
            update: Some(update),
            normalise,
            ..without_decay()
        };
        plastic(&after(params, &["AFFADE", "DFFADE"]))[0].weights[0].clone()
    };
    let cases = [
        (Update::Intersect, false, [0.0, 0.0, 1.0 / 12.0]),
        (Update::Intersect, true, [0.0, 0.0, 1.0 / 11.0]),
        (Update::Average, true, [0.9 / 12.0, 0.1 / 12.0, 1.0 / 12.0]),
    ];
    for (update, normalise, due) in cases {
        let found = first_slot(update, normalise);
        let close = found
            .iter()
            .zip(due)
            .all(|(found, due)| (found - due).abs() < 1e-6);
        assert!(close, "{update:?}: {found:?}");
    }
}

#[test]
fn the_counter_promotes_at_25() {
    let mut model = after(without_decay(), &["ADE"; 24]);
    assert_eq!(model.chunks(), []);
    drill(&mut model, &["ADE"], 1);
    assert_eq!(model.chunks()[0].parents, ["R1", "R2"]);
}

#[test]
fn a_close_runner_up_is_killed() {
    let lives = |kill_runner_up| {
        let params = Params {
            kill_runner_up,
            recruit_below: Some(0.95),
            ..without_decay()
        };
        let model = after(params, &["AFFADE", "DFFADE", "AFFADE"]);
        (plastic(&model).len(), model.tally().killed)
    };
    assert_eq!(lives(true), (1, 1));
    assert_eq!(lives(false), (2, 0));
}

#[test]
fn chunks_win_by_distributedness_and_bias() {
    let firings = |rules, distributedness, bias| {
        let params = Params {
            distributedness,
            bias,
            ..without_decay()
        };
        let model = trained(paper(rules), params, 4000);
        assert_eq!(apply(&model, "FDE"), ("FBE".into(), 1));
        apply(&model, "ADE").1
    };
    assert_eq!(firings(R1_R2, true, 0.0), 1);
    assert_eq!(firings(R1_R2, false, 0.0), 2);
    assert_eq!(firings(R1_R2_R3, true, 0.001), 1);
    assert_eq!(firings(R1_R2_R3, true, 0.0), 2);
}

#[test]
fn chunks_of_chunks_can_be_switched_off() {
    let longest = |chunks_of_chunks| {
        let params = Params {
            chunks_of_chunks,
            ..Params::default()
        };
        let chunks = trained(paper(R1_R2_R3), params, 1000).chunks();
        chunks.iter().map(|chunk| chunk.steps.len()).max()
    };
    assert_eq!((longest(true), longest(false)), (Some(3), Some(2)));
}

#[test]
fn as_printed_a_rule_decays_after_200_idle_presentations() {
    let mut model = after(Params::as_printed(), &["DE"; 50]);
    assert_eq!(active_rules(&model).len(), 2);
    drill(&mut model, &["DE"], 1);
    assert_eq!(active_rules(&model), ["D -> B / _ E"]);
    assert_eq!(model.lives()[1].ended, Some((201, Ending::Decayed)));
}

#[test]
fn by_default_a_superseded_chunk_decays_and_rules_never_do() {
    let params = Params {
        decay_after: Some(200),
        ..Params::default()
    };
    let mut model = Model::new(paper(R1_R2_R3), params, 1).unwrap();
    drill(&mut model, &["ADE"], 100);
    let rules = [
        "A -> C / _ B",
        "AD -> CF / _ E",
        "B -> F / C _ E",
        "D -> B / _ E",
    ];
    assert_eq!(active_rules(&model), rules);
    assert_eq!(model.tally().decayed, 2);
}

#[test]
fn generalising_frees_a_chunk_from_the_accidents_of_its_examples() {
    let rule = |generalise| {
        let params = Params {
            generalise,
            ..Params::default()
        };
        let mut model = Model::new(paper(TABLE_2), params, 1).unwrap();
        drill(&mut model, &["DEB"], 4);
        model.chunks()[0].rule.clone()
    };
    assert_eq!(rule(true), "{A,D}{B,E} -> {C,F}C / _ B");
    assert_eq!(rule(false), "DE -> FC / _ B");
}

#[test]
fn insertions_and_deletions_compose() {
    let model = drilled(
        "mode stream \n 0 -> e / # _ st \n s -> 0 / e _ t",
        &["stude"],
    );
    assert_eq!(apply(&model, "stat"), ("etat".into(), 1));
    assert_eq!(chunk(&model, "s -> e / # _ t").uses, 6);
}
