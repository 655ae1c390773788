//! The stop test, on two units whose course can be followed by hand.

use super::at_each_level;
use crate::{Network, Outcome, Relaxation, Schedule, State, Unit, Wiring};

/// Relaxes two units stored densely, and again among enough idle ones to be stored sparsely.
#[track_caller]
fn assert_ends(
    units: [Unit; 2],
    [own, mutual]: [f64; 2],
    schedule: Schedule,
    outcome: Outcome,
    cycles: u32,
) {
    for idle in [0, 20] {
        let mut wiring = Wiring {
            units: units.to_vec(),
            ..Wiring::default()
        };
        wiring.units.resize(2 + idle, OFF);
        wiring.link(0, 0, own);
        wiring.link(1, 1, own);
        wiring.link(0, 1, mutual);
        let network = Network::new(&wiring).unwrap();
        at_each_level(|| {
            let end = network.relax(&[], &schedule, &mut State::default());
            assert_eq!(
                end,
                Relaxation { outcome, cycles },
                "with {idle} idle units"
            );
        });
    }
}

const OFF: Unit = Unit {
    threshold: 30.0,
    temperature: 1.0,

    start: crate::Start::At(0.0),
};
const ON: Unit = Unit {
    threshold: -30.0,
    ..OFF
};

fn with_rivals() -> Schedule {
    Schedule {
        rivals: vec![(0, 1)],
        max_cycles: 50,
        ..Schedule::default()
    }
}

#[test]
fn it_settles_on_the_first_still_cycle() {
    assert_ends(
        [ON, OFF],
        [0.0, 60.0],
        Schedule::default(),
        Outcome::Settled,
        3,
    );
}

#[test]
fn it_waits_for_the_least_cycles() {
    assert_ends(
        [ON, OFF],
        [0.0, 0.0],
        Schedule {
            min_cycles: 9,
            ..with_rivals()
        },
        Outcome::Settled,
        9,
    );
}

#[test]
fn a_still_tie_is_no_answer() {
    assert_ends(
        [ON, ON],
        [0.0, 0.0],
        with_rivals(),
        Outcome::OutOfCycles,
        50,
    );
}

#[test]
fn rivals_that_flip_together_oscillate() {
    assert_ends(
        [ON, ON],
        [0.0, -60.0],
        Schedule::default(),
        Outcome::Oscillating,
        8,
    );
}

#[test]
fn a_swing_that_dies_away_is_no_oscillation() {
    // o ← σ(1.8 − 3.6·o) swings about ½ with slope −0.9, and first moves under 0.01 in cycle 38.
    let unit = Unit {
        threshold: -1.8,
        ..OFF
    };
    assert_ends(
        [unit; 2],
        [-3.6, 0.0],
        Schedule::default(),
        Outcome::Settled,
        38,
    );
}
