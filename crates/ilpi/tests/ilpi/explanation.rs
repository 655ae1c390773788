//! What the relaxed state says about a row.

use ilpi::{Feature, Params};
use ndarray::aview2;
use netcore::random::stream;
use proptest::prelude::*;

use crate::common::*;

const MUG_EXPLAINED: &str = "\
Kept:    light, handle, has_bottom, flat_bottom, concavity, concavity_up
Dropped: small, not(insulating), red

Proof:
  cup because liftable, stable, open
    liftable because light, graspable
      graspable because handle
    stable because has_bottom, flat_bottom
    open because concavity, concavity_up
Rule:
  cup :- light, handle, has_bottom, flat_bottom, concavity, concavity_up.
";

#[test]
fn the_cup_is_explained_alike_before_and_after_practice() {
    let before = compile(CUP, &Params::default());
    let after = practised(&before, &aview2(&[MUG]).to_owned(), 1);
    let [before, after] = [before, after].map(|network| {
        let network = network.with_bystanders(&[Feature::yes("red")]).unwrap();
        network.explain(&[&MUG[..], &[true]].concat())
    });
    assert_eq!(before.to_string(), MUG_EXPLAINED);
    assert!(after.to_string().starts_with(MUG_EXPLAINED));
    assert_eq!(
        Some(after.recalled[0].to_string()),
        before.reasons[0].rule()
    );
}

#[test]
fn a_failure_keeps_every_cause_and_proves_one() {
    let row = [true, false, false, true, true, false, true, true];
    let explanation = compile(CUP, &Params::default()).explain(&row);
    assert_eq!(
        explanation.kept,
        ["not(handle)", "not(small)", "not(flat_bottom)"]
    );
    assert_eq!(
        explanation.reasons[0].rule().unwrap(),
        "not(cup) :- not(flat_bottom)."
    );
}

#[test]
fn a_condition_that_another_branch_makes_spare_is_left_out() {
    let network = compile("g :- h, b.\nh :- a.\nh :- b.", &Params::default());
    assert_eq!(network.explain(&[true, true]).reasons[0].conditions, ["b"]);
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn every_rule_is_kept_and_holds_on_every_input(seed: u64, heads in 1..25_usize) {
        let random = &mut stream(seed, 0, "theory");
        let network = compile(&wild_theory(heads, 6, random), &Params::default());
        let theory = network.theory();
        let explanation = network.explain(random_rows(&network, 1, random).as_slice().unwrap());
        prop_assert_eq!(explanation.reasons.len(), theory.goals().len());
        for reason in &explanation.reasons {
            prop_assert_eq!(&reason.proof[0].conclusion, &reason.answer);
            prop_assert!(reason.conditions.iter().all(|name| explanation.kept.contains(name)));
            for row in all_rows(&network).rows() {
                let heads = theory.evaluate(&row.to_vec());
                let names = theory.features().iter().map(ToString::to_string);
                let names = names.chain(theory.heads().iter().map(ToString::to_string));
                let facts: Vec<_> = (names.zip(row.iter().chain(&heads)))
                    .map(|(name, &truth)| if truth { name } else { format!("not({name})") })
                    .collect();
                let follows = |conclusion, premises: &[String]| {
                    facts.contains(conclusion) || !premises.iter().all(|name| facts.contains(name))
                };
                prop_assert!(follows(&reason.answer, &reason.conditions));
                prop_assert!(reason.proof.iter().all(|step| follows(&step.conclusion, &step.because)));
            }
        }
    }
}
