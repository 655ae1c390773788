//! Practice makes a network faster, and never changes its answers.

use ilpi::generate::{Shape, random_theory};
use ilpi::{Compiled, Params, Presentation, UnitKind};
use ndarray::{Array2, aview1, aview2};
use netcore::random::stream;
use proptest::prelude::*;
use rand::RngExt;

use crate::common::*;

fn speed_up(before: &Compiled, after: &Compiled, rows: &Array2<bool>) -> f64 {
    let total = |network| f64::from(checked_cycles(network, rows).iter().sum::<u32>());
    total(before) / total(after)
}

fn random_network(depth: usize, seed: u64) -> Compiled {
    let shape = Shape {
        depth,
        width: 4,
        flags: 30,
        ..Shape::default()
    };
    let theory = random_theory(&shape, &mut stream(seed, 0, "theory"));
    Compiled::new(theory, &Params::default()).unwrap()
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn no_course_changes_an_answer_or_slows_a_row(
        seed: u64,
        heads in 1..25_usize,
        rate in prop::sample::select(vec![0.0005, 0.05, 10.0]),
        decay in prop::sample::select(vec![0.0, 0.0025, 10.0]),
        gate in prop::option::of(Just(0.02)),
        max_recruits in prop::sample::select(vec![0, 2, 1000]),
        drop_out in prop::bool::weighted(0.8),
    ) {
        let random = &mut stream(seed, 0, "theory");
        let params = Params { rate, decay, gate, max_recruits, drop_out, ..Params::default() };
        let mut network = compile(&wild_theory(heads, 6, random), &params);
        let everything = all_rows(&network);
        let mut cycles = checked_cycles(&network, &everything);
        for passes in [1, 1, 20] {
            network = practised(&network, &random_rows(&network, 4, random), passes);
            let now = checked_cycles(&network, &everything);
            prop_assert!(now.iter().zip(&cycles).all(|(now, then)| now <= then), "{now:?} {cycles:?}");
            cycles = now;
        }
    }
}

#[test]
fn shallow_theories_gain_at_least_1_7_times() {
    for (depth, seed) in (1..=5).flat_map(|depth| (0..4).map(move |seed| (depth, seed))) {
        let before = random_network(depth, seed);
        let rows = random_rows(&before, 100, &mut stream(seed, 0, "rows"));
        let ratio = speed_up(&before, &practised(&before, &rows, 1), &rows);
        assert!(ratio >= 1.7, "depth {depth}, seed {seed}: {ratio}");
    }
}

#[test]
fn fresh_rows_of_a_familiar_kind_gain_five_times_at_depth_twenty() {
    for seed in 0..3 {
        let (before, random) = (random_network(20, seed), &mut stream(seed, 0, "rows"));
        let kinds = random_rows(&before, 5, random);
        let mut rows = |count| {
            let vary = |(row, feature)| kinds[(row % 5, feature)] ^ random.random_bool(0.05);
            Array2::from_shape_fn((count, kinds.ncols()), vary)
        };
        let after = practised(&before, &rows(2000), 1);
        let ratio = speed_up(&before, &after, &rows(200));
        assert!(ratio >= 5.0, "seed {seed}: {ratio}");
    }
}

#[test]
fn one_example_recruits_only_what_its_proof_needs() {
    let before = compile(CUP, &Params::default());
    let mut practice = before.practice();
    assert_eq!(practice.present(&MUG), Presentation::Practised);
    let mut larger = MUG;
    larger[2] = false;
    assert_eq!(practice.present(&larger), Presentation::Familiar);
    let after = practice.network();
    let rule = "cup :- light, handle, has_bottom, flat_bottom, concavity, concavity_up.";
    assert_eq!(after.bypasses()[0].to_string(), rule);
    assert_eq!(checked_cycles(&after, &aview2(&[larger]).to_owned()), [4]);
}

/// A practised output is never below an unpractised one. If that ends with two values over 0.99,
/// the practised one is still by then too.
#[test]
fn an_unpractised_output_stops_within_the_tolerance_of_one() {
    let network = compile("goal :- x.", &Params::default());
    let units = network.diagram().units;
    let output = units.iter().position(|unit| unit.kind == UnitKind::Output);
    let course = network.trace(&[true]).column(output.unwrap()).to_vec();
    assert!(
        course.iter().rev().take(2).all(|&output| output > 0.99),
        "{course:?}"
    );
}

#[test]
fn the_recruits_are_bounded() {
    let before = compile(
        CUP,
        &Params {
            max_recruits: 1,
            ..Params::default()
        },
    );
    let mut practice = before.practice();
    practice.present(&MUG);
    assert_eq!(practice.present(aview1(&[false; 8])), Presentation::NoRoom);
    assert_eq!(practice.network().recruits(), 1);
}

#[test]
fn as_printed_long_practice_loses_answers_and_says_so() {
    let before = compile(
        CUP,
        &Params {
            rate: 0.05,
            ..Params::as_printed()
        },
    );
    let after = practised(&before, &aview2(&[MUG, [false; 8]]).to_owned(), 100);
    let predictions = after.predict(all_rows(&after).view());
    assert!(predictions.iter().any(|row| row.holds.is_none()));
}

#[test]
fn as_printed_refuses_a_theory_too_large_for_all_pairs() {
    let text: String = (0..400)
        .map(|index| format!("goal :- x{index}, y.\n"))
        .collect();
    let error = Compiled::new(ilpi::Theory::parse(&text).unwrap(), &Params::as_printed());
    assert!(error.unwrap_err().cause.contains("at most 1000"));
}
