//! Equations 3 and 4, on listed links and on whole matrices.

use proptest::prelude::*;
use rand::RngExt;

use super::reference::Reference;
use super::{
    INPUTS, Shape, assert_close, at_each_level, cases, generator, random_rows, random_wiring,
};
use crate::random::Generator;
use crate::{Hebb, Learner, Network, Plastic, Schedule, Unit, Wiring};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pairs {
    All,
    AllClipped,
    Half,
    /// A few, some of them one-way.
    Listed,
}

const PAIRS: [Pairs; 4] = [Pairs::All, Pairs::AllClipped, Pairs::Half, Pairs::Listed];

fn add_plastic(wiring: &mut Wiring, pairs: Pairs, random: &mut Generator) {
    let with_self: bool = random.random();
    for a in 0..wiring.units.len() {
        for b in 0..a + usize::from(with_self) {
            let free = Plastic {
                learned: random.random_range(-0.05..0.05),

                ..Plastic::between(b, a)
            };
            let clipped = Plastic {
                low: -0.06,
                high: random.random_range(0.05..0.1),
                ..free
            };
            let listed = Plastic {
                symmetric: random.random(),

                ..clipped
            };
            wiring.plastic.extend(match pairs {
                Pairs::All => Some(free),
                Pairs::AllClipped => Some(clipped),
                Pairs::Half => random.random_bool(0.5).then_some(free),
                Pairs::Listed => random.random_bool(0.05).then_some(listed),
            });
        }
    }
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn learning_matches_the_reference(
        units in prop_oneof![5 => 1..45usize, 1 => 97..110usize],
        density in prop::sample::select(&[0.0, 0.1, 1.0][..]),
        symmetric: bool,
        pairs in prop::sample::select(&PAIRS[..]),
        gate in prop::option::of(Just(0.02f32)),

        seed: u64,
    ) {
        let random = &mut generator(seed);
        let mut wiring = random_wiring(Shape { units, density, symmetric, strength: 2.0 }, random);
        add_plastic(&mut wiring, pairs, random);
        let inputs = random_rows(2, INPUTS, random);
        let (schedule, rule) = (Schedule::fixed(8), Hebb { rate: 0.01, decay: 0.004, gate });
        let mut reference = Reference::new(&wiring);
        for input in inputs.outer_iter() {
            reference.begin(input.as_slice().unwrap());
            (0..8 + 5).for_each(|_| reference.cycle(&schedule, Some(&rule)));
        }
        prop_assume!(reference.closest_call > 1e-6);
        at_each_level(|| {
            let mut learner = Learner::new(&wiring).unwrap();
            for input in inputs.outer_iter() {
                learner.relax(input.as_slice().unwrap(), &schedule, &rule);
                learner.linger(5, &schedule, &rule);
            }
            assert_close(learner.learned(), &reference.learned, 2e-6);
            assert_close(learner.outputs().iter().copied(), &reference.outputs, 1e-5);
        });
    }
}

/// Units 0 and 1 come on in the first cycle, and unit 2 stays off.
fn two_on_one_off(idle: usize) -> Wiring {
    let mut wiring = Wiring {
        units: vec![
            Unit {
                threshold: -1e6,
                ..Unit::default()
            };
            2
        ],
        ..Wiring::default()
    };
    wiring.units.resize(
        3 + idle,
        Unit {
            threshold: 1e6,
            ..Unit::default()
        },
    );
    wiring.plastic = vec![Plastic::between(0, 1), Plastic::between(0, 2)];
    wiring
}

#[test]
fn worked_changes_register_beside_a_large_weight() {
    for idle in [0, 20] {
        let mut wiring = two_on_one_off(idle);
        wiring.link(0, 1, 1e9);
        // One cycle at a thousandth, while the units move, then two in full.
        for (gate, cycles) in [(Some(0.02), 2.001), (None, 3.0)] {
            let mut learner = Learner::new(&wiring).unwrap();
            learner.relax(
                &[],
                &Schedule::fixed(3),
                &Hebb {
                    rate: 0.5,
                    decay: 0.1,
                    gate,
                },
            );
            assert_close(learner.learned(), &[0.5 * cycles, -0.1 * cycles], 1e-6);
        }
    }
}

#[test]
fn a_network_takes_over_what_was_learned() {
    let random = &mut generator(3);
    let mut wiring = random_wiring(
        Shape {
            units: 20,
            density: 0.1,
            symmetric: true,
            strength: 2.0,
        },
        random,
    );
    add_plastic(&mut wiring, Pairs::All, random);
    let (input, schedule) = ([0.5; INPUTS], Schedule::fixed(10));
    let mut learner = Learner::new(&wiring).unwrap();
    learner.relax(
        &input,
        &schedule,
        &Hebb {
            rate: 0.1,
            decay: 0.01,
            gate: None,
        },
    );
    learner.relax(
        &input,
        &schedule,
        &Hebb {
            rate: 0.0,
            decay: 0.0,
            gate: None,
        },
    );
    wiring
        .plastic
        .iter_mut()
        .zip(learner.learned())
        .for_each(|(link, learned)| link.learned = learned);
    let trace = Network::new(&wiring).unwrap().trace(&input, &schedule);
    assert_close(
        trace.outputs.row(10).iter().copied(),
        &Vec::from_iter(learner.outputs().iter().map(|&output| output.into())),
        1e-5,
    );
}

#[test]
fn a_pair_may_learn_only_once() {
    let mut wiring = two_on_one_off(0);
    wiring.plastic.push(Plastic::between(1, 0));
    assert_eq!(
        Learner::new(&wiring).unwrap_err().to_string(),
        "`plastic` joins units 0 and 1 twice"
    );
}
