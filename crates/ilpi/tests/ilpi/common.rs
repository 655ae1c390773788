//! Theories and rows that the tests of compiled networks share.

use ilpi::{Compiled, Params, Theory};
use ndarray::Array2;
use netcore::random::Generator;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

pub const CUP: &str = "cup :- liftable, stable, open.
    liftable :- light, graspable.
    graspable :- handle.
    graspable :- small, insulating.
    stable :- has_bottom, flat_bottom.
    open :- concavity, concavity_up.";

/// A light, small cup with a handle, that doesn't insulate.
pub const MUG: [bool; 8] = [true, true, true, false, true, true, true, true];

pub fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn compile(text: &str, params: &Params) -> Compiled {
    Compiled::new(Theory::parse(text).unwrap(), params).unwrap()
}

pub fn all_rows(network: &Compiled) -> Array2<bool> {
    let features = network.theory().features().len();
    Array2::from_shape_fn((1 << features, features), |(row, bit)| row >> bit & 1 == 1)
}

pub fn random_rows(network: &Compiled, count: usize, random: &mut Generator) -> Array2<bool> {
    let features = network.theory().features().len();
    Array2::from_shape_simple_fn((count, features), || random.random())
}

pub fn practised(network: &Compiled, rows: &Array2<bool>, passes: usize) -> Compiled {
    let mut practice = network.practice();
    for row in (0..passes).flat_map(|_| rows.rows()) {
        practice.present(row);
    }
    practice.network()
}

/// The cycles for each row, once its answer is seen to be the logical one.
#[track_caller]
pub fn checked_cycles(network: &Compiled, rows: &Array2<bool>) -> Vec<u32> {
    let predictions = network.predict(rows.view());
    for (row, prediction) in rows.rows().into_iter().zip(&predictions) {
        assert_eq!(
            prediction.holds,
            Some(network.theory().answer(&row.to_vec()))
        );
    }
    predictions
        .iter()
        .map(|row| row.relaxation.cycles)
        .collect()
}

/// A theory with no regard for sense: facts, repeats, contradictions, brackets, many goals, and
/// conditions from any level below.
pub fn wild_theory(heads: usize, features: usize, random: &mut Generator) -> String {
    let mut text = String::new();
    for head in 0..heads {
        for _ in 0..random.random_range(1..=3) {
            let body = conditions(head, features, 2, random).join(", ");
            text += &format!("h{head} :- {body}.\n");
        }
    }
    text
}

fn conditions(
    heads: usize,
    features: usize,
    nesting: usize,
    random: &mut Generator,
) -> Vec<String> {
    let count = random.random_range(1..=3);
    let mut condition = || {
        let positive = match random.random_range(0..20) {
            0 => random.random::<bool>().to_string(),
            1..=3 if nesting > 0 => {
                let parts = conditions(heads, features, nesting - 1, random);
                format!(
                    "{} of ({})",
                    random.random_range(0..=parts.len()),
                    parts.join(", ")
                )
            }
            4..=9 if heads > 0 => format!("h{}", heads - 1),
            10..=13 if heads > 0 => format!("h{}", random.random_range(0..heads)),
            _ => format!("x{}", random.random_range(0..features)),
        };
        if random.random_bool(0.3) {
            format!("not({positive})")
        } else {
            positive
        }
    };
    (0..count).map(|_| condition()).collect()
}
