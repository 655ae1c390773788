//! By default the network agrees with the symbolic engine at every moment of training.

use std::ops::ControlFlow;

use chunk_competitive::{Model, Params, Pooling, Update};
use netcore::random::stream;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rewrite::{Chunker, Engine, Mode, RandomRules, Rewriter, Symbol, each_string, random_word};

use crate::{TABLE_2, apply, drilled, is_proved, paper, trained, without_decay};

fn agrees(network: &mut dyn Rewriter, engine: &mut Engine, word: &[Symbol]) -> bool {
    let (mut found, mut due) = (word.to_vec(), word.to_vec());
    let firings = network.rewrite(&mut found, None).unwrap();
    firings <= engine.rewrite(&mut due, None).unwrap() && found == due
}

/// The first word of up to `length` symbols on which the network is wrong or slower.
fn first_fault(model: &Model, length: usize) -> Option<String> {
    let alphabet = model.rules().alphabet();
    let letters = Vec::from_iter(alphabet.letters().chain(alphabet.parse("?")));
    let (mut network, mut engine) = (model.rewriter(), Engine::new(model.rules()));
    (0..=length).find_map(|length| {
        let outcome = each_string(&letters, length, |word| {
            match agrees(&mut *network, &mut engine, word) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(alphabet.spell(word)),
            }
        });
        outcome.break_value()
    })
}

fn shapes(mode: Mode) -> impl Strategy<Value = RandomRules> {
    let buffer = prop::option::of(4_usize..8);
    let sizes = (3_usize..7, 2_usize..10, 1_usize..4, buffer);
    (sizes, 0.0..0.4, 0.0..0.4).prop_map(move |(sizes, insertions, deletions)| RandomRules {
        mode,
        symbols: sizes.0,
        rules: sizes.1,
        context: sizes.2,
        buffer: sizes.3.filter(|_| mode == Mode::Stream),
        insertions,
        deletions,
        ..RandomRules::default()
    })
}

fn default_settings() -> impl Strategy<Value = Params> {
    let pooling = prop::sample::select(vec![Pooling::Trace, Pooling::Change, Pooling::Single]);
    let choices = (pooling, 1_u32..4, any::<[bool; 3]>(), 4_usize..200);
    choices.prop_map(|(pooling, promote_at, switches, max_units)| Params {
        pooling: Some(pooling),
        promote_at: Some(promote_at),
        generalise: switches[0],
        distributedness: switches[1],
        update: switches[2].then_some(Update::Average),
        decay_after: Some(1500),
        max_chunks: max_units,
        max_plastic: max_units,
        ..Params::default()
    })
}

fn stays_exact(shape: &RandomRules, params: Params, seed: u64) -> Result<(), TestCaseError> {
    let mut random = stream(seed, 0, "exactness");
    let text = shape.text(&mut random);
    let rules = rewrite::RuleSet::parse(&text).unwrap();
    let mut model = Model::new(rules.clone(), params, seed).unwrap();
    let mut engine = Engine::new(&rules);
    for round in 0..200 {
        model
            .learn(&random_word(&rules, &mut random, 1 + round % 12))
            .unwrap();
        let mut network = model.rewriter();
        for _ in 0..5 {
            let word = random_word(&rules, &mut random, 14);
            let spelled = rules.alphabet().spell(&word);
            prop_assert!(
                agrees(&mut *network, &mut engine, &word),
                "{spelled}\n{text}"
            );
        }
    }
    prop_assert_eq!(first_fault(&model, 4), None, "{}", text);
    let reloaded = Model::from_ron(&model.to_ron()).unwrap();
    prop_assert!(is_proved(&reloaded), "{:?}\n{text}", reloaded.verify());
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_streams(shape in shapes(Mode::Stream), params in default_settings(), seed: u64) {
        stays_exact(&shape, params, seed)?;
    }

    #[test]
    fn random_cascades(shape in shapes(Mode::Cascade), params in default_settings(), seed: u64) {
        stays_exact(&shape, params, seed)?;
    }
}

#[test]
fn table_2_on_every_word_that_fills_the_buffer() {
    let model = trained(paper(TABLE_2), Params::default(), 5000);
    assert_eq!(first_fault(&model, 6), None);
    assert!(is_proved(&model));
}

#[test]
fn more_rules_than_one_block_of_lanes_holds() {
    for mode in [Mode::Stream, Mode::Cascade] {
        let shape = RandomRules {
            mode,
            symbols: 70,
            rules: 300,
            optionals: 0.5,
            ..RandomRules::default()
        };
        stays_exact_when_large(&shape);
    }
}

fn stays_exact_when_large(shape: &RandomRules) {
    let mut random = stream(2, 0, "large");
    let rules = shape.generate(&mut random);
    let model = trained(rules.clone(), Params::default(), 3000);
    assert!(model.chunks().iter().any(|chunk| chunk.uses > 0));
    let (mut network, mut engine) = (model.rewriter(), Engine::new(&rules));
    for length in (0..3000).map(|round| round % 20).chain([5000]) {
        assert!(agrees(
            &mut *network,
            &mut engine,
            &random_word(&rules, &mut random, length)
        ));
    }
}

#[test]
fn a_rewriter_that_has_been_used_fires_as_a_fresh_one_does() {
    for (seed, params) in (0..20).zip([Params::default(), without_decay()].iter().cycle()) {
        let mut random = stream(seed, 0, "foresight");
        let rules = RandomRules::default().generate(&mut random);
        let mut model = Model::new(rules.clone(), params.clone(), 1).unwrap();
        let mut words = std::iter::repeat_with(|| random_word(&rules, &mut random, 10));
        // As printed, a chunk can make the network loop.
        let stops = (words.by_ref().take(400)).all(|word| model.learn(&word).is_ok());
        let mut used = model.rewriter();
        for mut word in words.take(if stops { 2000 } else { 10 }) {
            let mut same = word.clone();
            let firings = model.rewriter().rewrite(&mut same, None).ok();
            assert_eq!((used.rewrite(&mut word, None).ok(), word), (firings, same));
        }
    }
}

#[test]
fn a_chunk_does_not_hide_a_loop() {
    // The chain takes `b` to `e` and stops, but takes `a` round in a circle.
    let model = drilled(
        "mode stream \n {a,b} -> {c,d} / _ x \n {c,d} -> {a,e} / _ x",
        &["bx"],
    );
    assert_eq!(apply(&model, "bx"), ("ex".into(), 1));
    let mut word = model.rules().alphabet().parse("ax");
    assert!(model.rewriter().rewrite(&mut word, None).is_err());
}
