//! Chunks remove most of the firings that can be removed.

use chunk_competitive::{Model, Params};
use netcore::random::stream;
use rewrite::{Chunker, RandomRules, Summary, random_word};

use crate::{TABLE_2, paper, trained};

/// The share of the avoidable firings that are gone, on words that training didn't see.
fn removed(model: &Model) -> f64 {
    let (mut summary, mut network) = (Summary::new(model.rules()), model.rewriter());
    let mut random = stream(1, 0, "held out");
    let mut after = 0;
    for _ in 0..5000 {
        let mut word = random_word(model.rules(), &mut random, 10);
        summary.add(&mut word.clone()).unwrap();
        after += network.rewrite(&mut word, None).unwrap() as u64;
    }
    let before: u64 = summary.firings.iter().sum();
    (before - after) as f64 / (before - summary.floor) as f64
}

#[test]
fn table_2() {
    let share = removed(&trained(paper(TABLE_2), Params::default(), 10_000));
    assert!(share > 0.95, "{share}");
}

#[test]
fn forty_symbols_and_a_hundred_rules_with_few_units() {
    let shape = RandomRules {
        symbols: 40,
        rules: 100,
        sets: 0.8,
        set_size: 12,
        ..RandomRules::default()
    };
    let params = Params {
        max_chunks: 1000,
        ..Params::default()
    };
    let model = trained(shape.generate(&mut stream(1, 0, "rules")), params, 30_000);
    let share = removed(&model);
    assert!(share > 0.7, "{share}");
    assert!(
        model
            .chunks()
            .iter()
            .filter(|chunk| chunk.withheld.is_none())
            .count()
            <= 1000
    );
}
