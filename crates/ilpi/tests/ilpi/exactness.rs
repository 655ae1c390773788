//! Compiled networks against the logic evaluator.

use ilpi::generate::{Shape, random_theory};
use ilpi::{Compiled, MAX_DEPTH, Params, Theory, UnitKind};
use ndarray::Array2;
use netcore::random::stream;
use proptest::prelude::*;

use crate::common::*;

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// Rows in which only the first so many features are true.
fn rows_with(network: &Compiled, trues: &[usize]) -> Array2<bool> {
    let shape = (trues.len(), network.theory().features().len());
    Array2::from_shape_fn(shape, |(row, feature)| feature < trues[row])
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn any_theory_is_exact_on_every_input(seed: u64, heads in 1..60_usize, drop_out: bool, competition: bool) {
        let text = wild_theory(heads, 6, &mut stream(seed, 0, "theory"));
        let network = compile(&text, &Params { drop_out, competition, ..Params::default() });
        checked_cycles(&network, &all_rows(&network));
    }

    #[test]
    fn any_theory_prints_as_itself(seed: u64, heads in 1..20_usize) {
        let theory = Theory::parse(&wild_theory(heads, 6, &mut stream(seed, 0, "theory"))).unwrap();
        let again = Theory::parse(&theory.to_string()).unwrap();
        prop_assert_eq!(again.clauses(), theory.clauses());
        prop_assert_eq!(again.features(), theory.features());
    }

    #[test]
    fn units_below_the_outputs_are_never_in_between(seed: u64, heads in 1..60_usize) {
        let random = &mut stream(seed, 0, "theory");
        let network = compile(&wild_theory(heads, 6, random), &Params::default());
        let network = practised(&network, &random_rows(&network, 3, random), 1);
        let trace = network.trace(random_rows(&network, 1, random).as_slice().unwrap());
        for (unit, outputs) in network.diagram().units.iter().zip(trace.columns()) {
            let is_sharp = outputs.iter().all(|&output| output == 0.0 || output == 1.0);
            prop_assert!(is_sharp || unit.kind == UnitKind::Output, "{}", unit.name);
        }
    }
}

#[test]
fn fifty_levels_and_ten_thousand_clauses_are_exact() {
    let random = &mut stream(1, 0, "large");
    let shape = Shape {
        depth: 50,
        width: 130,
        flags: 100,
        classes: 6,
        ..Shape::default()
    };
    let network = Compiled::new(random_theory(&shape, random), &Params::default()).unwrap();
    assert!(network.theory().clauses().len() >= 10_000);
    assert_eq!(network.theory().depth(), 50);
    checked_cycles(&network, &random_rows(&network, 64, random));
}

#[test]
fn one_feature_decides_through_the_deepest_chain() {
    // Each level turns the answer over, and uses the level below twice.
    let level = |level| {
        format!(
            "h{level} :- not(h{0}), a.\nh{level} :- not(h{0}), b.\n",
            level + 1
        )
    };
    let network = compile(
        &(0..MAX_DEPTH).map(level).collect::<String>(),
        &Params::default(),
    );
    checked_cycles(&network, &all_rows(&network));
}

#[test]
fn one_condition_decides_a_very_wide_clause_that_is_widely_shared() {
    let (width, uses) = (20_000, 5_000);
    let mut text = format!("wide :- {}.\n", list(width, |index| format!("x{index}")));
    text.extend((0..uses).map(|index| format!("user{index} :- wide, x0.\n")));
    text += &format!("goal :- {}.", list(uses, |index| format!("user{index}")));
    let network = compile(&text, &Params::default());
    let rows = rows_with(&network, &[0, width - 1, width]);
    checked_cycles(&network, &rows);
    checked_cycles(&practised(&network, &rows, 1), &rows);
}

#[test]
fn one_condition_decides_a_very_wide_n_of_m() {
    let text = format!(
        "goal :- 30001 of ({}).",
        list(50_000, |index| format!("x{index}"))
    );
    let network = compile(&text, &Params::default());
    checked_cycles(&network, &rows_with(&network, &[0, 30_000, 30_001, 50_000]));
}

#[test]
fn rival_goals_that_both_hold_are_both_reported() {
    let network = compile("class=b :- x.\nclass=a :- y.", &Params::default());
    let predictions = network.predict(all_rows(&network).view());
    let holds: Vec<_> = predictions.into_iter().flat_map(|row| row.holds).collect();
    assert_eq!(holds, [vec![], vec![0], vec![1], vec![0, 1]]);
}

#[test]
fn the_cup_network_is_symmetric_as_in_the_paper() {
    let diagram = compile(CUP, &Params::default()).diagram();
    let is_clamped_or_clock = |unit: usize| {
        matches!(
            diagram.units[unit].kind,
            UnitKind::Input | UnitKind::Control
        )
    };
    assert!(
        diagram
            .links
            .iter()
            .all(|link| link.symmetric || is_clamped_or_clock(link.from))
    );
}
