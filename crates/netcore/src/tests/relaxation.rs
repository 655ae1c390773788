//! Equations 1 and 2 on every kind of storage, alone and in batches.

use ndarray::{Array2, Axis, array, concatenate};
use proptest::prelude::*;

use super::reference::Reference;
use super::{
    INPUTS, Shape, assert_close, at_each_level, cases, generator, random_rows, random_wiring,
};
use crate::{Circuit, Network, Plastic, Schedule, Start, State, Unit, Wiring};

/// Sparse and dense, on both sides of the size at which half the matrix is used.
fn shapes(strength: impl Strategy<Value = f64>) -> impl Strategy<Value = Shape> {
    let units = prop_oneof![0..50usize, 90..150usize];
    (
        units,
        prop_oneof![Just(0.03), Just(0.9)],
        any::<bool>(),
        strength,
    )
        .prop_map(|(units, density, symmetric, strength)| Shape {
            units,
            density,
            symmetric,
            strength,
        })
}

fn schedules() -> impl Strategy<Value = Schedule> {
    prop_oneof![Just(0.0), Just(0.3)].prop_map(|damping| Schedule {
        damping,
        max_cycles: 40,
        ..Schedule::default()
    })
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn every_cycle_matches_the_reference(
        shape in shapes(Just(2.0)),
        schedule in schedules(),
        seed: u64,
    ) {
        let random = &mut generator(seed);
        let wiring = random_wiring(shape, random);
        let input = random_rows(1, INPUTS, random).into_raw_vec_and_offset().0;
        let network = Network::new(&wiring).unwrap();
        at_each_level(|| {
            let mut reference = Reference::new(&wiring);
            reference.begin(&input);
            let trace = network.trace(&input, &Schedule { min_cycles: 12, ..schedule.clone() });
            assert!(trace.outputs.nrows() > 12);
            for outputs in trace.outputs.rows() {
                assert_close(outputs.iter().copied(), &reference.outputs, 1e-5);
                reference.cycle(&schedule, None);
            }
        });
    }

    #[test]
    fn a_row_is_the_same_to_the_bit_alone_and_in_any_batch(
        shape in shapes(prop_oneof![Just(3.0), Just(100.0)]),
        schedule in schedules(),
        rows in prop_oneof![0..30usize, 0..300usize],
        threads in 1..4usize,
        seed: u64,
    ) {
        let random = &mut generator(seed);
        let network = Network::new(&random_wiring(shape, random)).unwrap();
        let inputs = random_rows(rows, INPUTS, random);
        let read: Vec<_> = (0..shape.units).rev().collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| at_each_level(|| {
            let batch = network.relax_batch(inputs.view(), &schedule, &read);
            let mut state = State::default();
            for (row, input) in inputs.outer_iter().enumerate() {
                let alone = network.relax(input.as_slice().unwrap(), &schedule, &mut state);
                assert_eq!(alone, batch.relaxations[row]);
                assert!(state.outputs().iter().rev().eq(batch.outputs.row(row)));
            }
        }));
    }

    #[test]
    fn a_circuit_is_a_network_driven_and_started_by_its_inputs(
        units in 1..40usize,
        rows in 0..50usize,
        seed: u64,
    ) {
        let random = &mut generator(seed);
        let shape = Shape { units, density: 0.1, symmetric: false, strength: 3.0 };
        let mut wiring = random_wiring(shape, random);
        wiring.links.extend(wiring.links.first().copied());
        (wiring.inputs, wiring.feeds) = (2 * units, Vec::new());
        for unit in 0..units {
            wiring.units[unit] = Unit { start: Start::Input(units + unit), ..Unit::default() };
            wiring.feed(unit, unit, 1.0);
        }
        let (drives, starts) = (random_rows(rows, units, random), random_rows(rows, units, random));
        let inputs = concatenate(Axis(1), &[drives.view(), starts.view()]).unwrap();
        let (schedule, all) = (Schedule::fixed(7), Vec::from_iter(0..units));
        let expected = Network::new(&wiring).unwrap().relax_batch(inputs.view(), &schedule, &all);

        let ends: Vec<_> = wiring.links.iter().map(|link| (link.from, link.to)).collect();
        let mut circuit = Circuit::new(units, &ends).unwrap();
        circuit.set_weights(&vec![9.0; ends.len()]);
        circuit.set_weights(&Vec::from_iter(wiring.links.iter().map(|link| link.weight as f32)));
        let by_column = starts.t().as_standard_layout().into_owned().reversed_axes();
        at_each_level(|| for mut outputs in [starts.clone(), by_column.clone()] {
            assert_eq!(circuit.settle(drives.view(), outputs.view_mut(), &schedule).len(), rows);
            assert_close(outputs, &Vec::from_iter(expected.outputs.mapv(f64::from)), 1e-5);
        });
    }
}

#[test]
fn a_worked_cycle() {
    // a = 2·0.5 + 3·1 = 4, so (a − θ) / T = (4 − 1) / 2, and σ(1.5) = 0.817574.
    let mut wiring = Wiring {
        inputs: 1,
        ..Wiring::default()
    };
    wiring.add_unit(Unit {
        threshold: 1.0,
        temperature: 2.0,
        ..Unit::default()
    });
    wiring.add_unit(Unit {
        start: Start::At(0.5),
        ..Unit::default()
    });
    wiring.link(0, 1, 2.0);
    wiring.feed(0, 0, 3.0);
    let mut state = State::default();
    Network::new(&wiring)
        .unwrap()
        .relax(&[1.0], &Schedule::fixed(1), &mut state);
    // The second unit still hears the first one's old output, 0.
    assert_close(state.outputs().iter().copied(), &[0.817_574, 0.5], 1e-6);
}

#[test]
fn weights_may_outgrow_single_precision() {
    for density in [0.03, 0.9] {
        let wiring = random_wiring(
            Shape {
                units: 120,
                density,
                symmetric: true,
                strength: 2.0,
            },
            &mut generator(1),
        );
        let mut huge = wiring.clone();
        huge.links.iter_mut().for_each(|link| link.weight *= 1e200);
        huge.feeds.iter_mut().for_each(|feed| feed.weight *= 1e200);
        for unit in &mut huge.units {
            unit.threshold *= 1e200;
            unit.temperature *= 1e200;
        }
        let [small, huge] = [wiring, huge].map(|wiring| {
            Network::new(&wiring)
                .unwrap()
                .trace(&[0.5; INPUTS], &Schedule::fixed(9))
        });
        assert_close(
            huge.outputs,
            &Vec::from_iter(small.outputs.iter().map(|&output| output.into())),
            1e-5,
        );
    }
}

#[test]
fn one_state_serves_networks_of_any_size_and_storage() {
    let mut state = State::default();
    for (units, density) in [
        (120, 0.9),
        (7, 0.9),
        (60, 0.03),
        (20, 0.9),
        (9, 0.03),
        (70, 0.03),
    ] {
        let wiring = random_wiring(
            Shape {
                units,
                density,
                symmetric: true,
                strength: 3.0,
            },
            &mut generator(2),
        );
        let (network, schedule) = (Network::new(&wiring).unwrap(), Schedule::default());
        let fresh = network.trace(&[0.5; INPUTS], &schedule);
        assert_eq!(
            network.relax(&[0.5; INPUTS], &schedule, &mut state),
            fresh.relaxation
        );
        assert!(
            fresh
                .outputs
                .row(fresh.relaxation.cycles as usize)
                .iter()
                .eq(state.outputs())
        );
    }
}

#[test]
fn an_infinite_drive_clamps_a_unit() {
    let mut circuit = Circuit::new(2, &[(0, 1), (1, 0)]).unwrap();
    circuit.set_weights(&[50.0, -50.0]);
    let mut outputs = Array2::from_elem((1, 2), 0.5);
    let drives = array![[f32::INFINITY, f32::NEG_INFINITY]];
    circuit.settle(drives.view(), outputs.view_mut(), &Schedule::default());
    assert_eq!(outputs, array![[1.0, 0.0]]);
}

#[test]
fn bad_wiring_is_refused_by_name() {
    type Damage = fn(&mut Wiring);
    let damages: [(Damage, &str); 9] = [
        (
            |wiring| wiring.link(0, 5, 1.0),
            "`links` entry 0 names unit 5",
        ),
        (
            |wiring| wiring.link_one_way(5, 0, 1.0),
            "`links` entry 0 names unit 5",
        ),
        (
            |wiring| wiring.link(0, 1, f64::NAN),
            "`links` entry 0 has weight NaN",
        ),
        (
            |wiring| wiring.link(0, 1, 1e40),
            "`links` entry 0 has weight 1e40",
        ),
        (
            |wiring| wiring.feed(1, 0, 1.0),
            "`feeds` entry 0 names input 1",
        ),
        (
            |wiring| wiring.units[1].temperature = 0.0,
            "`units` entry 1 has temperature 0",
        ),
        (
            |wiring| wiring.units[1].start = Start::Input(3),
            "`units` entry 1 names input 3",
        ),
        (
            |wiring| wiring.units[0].start = Start::At(2.0),
            "`units` entry 0 starts at 2",
        ),
        (
            |wiring| {
                wiring.plastic.push(Plastic {
                    low: 1.0,
                    ..Plastic::between(0, 1)
                })
            },
            "`plastic` entry 0 has learned 0",
        ),
    ];
    for (damage, message) in damages {
        let mut wiring = Wiring {
            inputs: 1,
            units: vec![Unit::default(); 2],
            ..Wiring::default()
        };
        damage(&mut wiring);
        let error = Network::new(&wiring).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
#[should_panic = "every input must be finite"]
fn a_nan_is_no_input() {
    let network = Network::new(&Wiring {
        inputs: 1,
        ..Wiring::default()
    })
    .unwrap();
    network.relax_batch(array![[0.0], [f32::NAN]].view(), &Schedule::default(), &[]);
}

#[test]
fn rows_that_outlast_their_tile_end_as_they_would_alone() {
    // The input lights a chain of 40 units, one in each cycle.
    let on_input = Unit {
        threshold: 32.0,
        ..Unit::default()
    };
    let mut wiring = Wiring {
        inputs: 1,
        units: vec![on_input; 40],
        ..Wiring::default()
    };
    wiring.feed(0, 0, 64.0);
    (1..40).for_each(|unit| wiring.link_one_way(unit - 1, unit, 64.0));
    let is_lit = |row: usize| row % 23 == 5;
    let inputs = Array2::from_shape_fn((3000, 1), |(row, _)| f32::from(is_lit(row)));
    let batch =
        Network::new(&wiring)
            .unwrap()
            .relax_batch(inputs.view(), &Schedule::default(), &[39]);
    assert_eq!(batch.outputs, inputs);
    for (row, end) in batch.relaxations.iter().enumerate() {
        assert_eq!(end.cycles, if is_lit(row) { 41 } else { 1 });
    }
}
