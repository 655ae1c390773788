//! Random rule sets against the symbolic engine.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rewrite::RandomRules;

use super::*;

fn random_rules(seed: u64, buffer: Option<usize>) -> RuleSet {
    let shape = RandomRules {
        buffer,
        symbols: 4,
        rules: 5,
        insertions: 0.25,
        deletions: 0.25,
        ..RandomRules::default()
    };
    shape.generate(&mut stream(seed, 0, "rules"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_stage_of_training_is_exact(seed: u64, buffer in prop::option::of(2..7_usize)) {
        let params = Params { sightings: 1, passes: 40, ..Params::default() };
        let mut model = Model::new(random_rules(seed, buffer), params, seed).unwrap();
        for _ in 0..3 {
            train_on_random_words(&mut model, 60);
            assert_exact(&model);
        }
        for chunk in model.chunks().iter().filter(|chunk| chunk.withheld.is_none()) {
            let text = format!("mode stream\n{}", chunk.rule);
            prop_assert!(RuleSet::parse(&text).is_ok(), "{chunk:?}");
        }
    }

    #[test]
    fn as_printed_a_proof_is_never_given_for_a_wrong_network(seed: u64, examples in 0..3000_u32) {
        let params = Params { examples, window: Some(5), ..Params::as_printed() };
        let mut model = Model::new(random_rules(seed, None), params, seed).unwrap();
        train_on_random_words(&mut model, 100);
        prop_assert!(model.chunks().iter().all(|chunk| chunk.parents.len() == 2));
        match model.verify() {
            Verification::Refuted(found) => prop_assert_ne!(found.found, found.expected),
            Verification::Proved { .. } => assert_exact(&model),
            Verification::Tested { covered } => prop_assert!(covered.contains("no proof")),
        }
    }
}
