//! Tests of the kernels. They live inside the crate, where a test can choose the instruction set.

mod learning;
mod matrix;
mod reference;
mod relaxation;
mod stopping;

use fearless_simd::Level;
use ndarray::Array2;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

use crate::random::{Generator, stream};
use crate::simd::TEST_LEVEL;
use crate::{Link, Start, Unit, Wiring};

/// Runs `test` with the best instructions of this processor, and with the target's baseline.
fn at_each_level(mut test: impl FnMut()) {
    for level in [Level::baseline(), Level::new()] {
        TEST_LEVEL.set(level);
        test();
    }
}

fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f32>, expected: &[f64], tolerance: f64) {
    let found: Vec<_> = found.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (index, (&found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (f64::from(found) - expected).abs() <= tolerance,
            "at {index}: {found}, not {expected}"
        );
    }
}

/// What a random network is like.
#[derive(Clone, Copy, Debug)]
struct Shape {
    units: usize,
    /// The share of pairs that are linked.
    density: f64,
    symmetric: bool,
    /// The size of a unit's summed input. Much above 3, rounding errors grow from cycle to cycle.
    strength: f64,
}

const INPUTS: usize = 11;

fn random_wiring(shape: Shape, random: &mut Generator) -> Wiring {
    let Shape {
        units,
        density,
        symmetric,
        strength,
    } = shape;
    let mut wiring = Wiring {
        inputs: INPUTS,
        ..Wiring::default()
    };
    let largest = strength / (units as f64 * density).max(1.0).sqrt();
    for to in 0..units {
        let copied = Start::Input(random.random_range(0..INPUTS));
        wiring.add_unit(Unit {
            threshold: random.random_range(-1.0..1.0),
            temperature: random.random_range(0.7..2.0),
            start: if random.random() {
                copied
            } else {
                Start::At(random.random())
            },
        });
        for _ in 0..random.random_range(0..3) {
            wiring.feed(
                random.random_range(0..INPUTS),
                to,
                strength * random.random_range(-1.0..1.0),
            );
        }
        for from in 0..if symmetric { to + 1 } else { units } {
            if random.random_bool(density) {
                let weight = random.random_range(-largest..largest);
                wiring.links.push(Link {
                    from,
                    to,
                    symmetric,
                    weight,
                });
            }
        }
    }
    wiring
}

fn random_rows(rows: usize, columns: usize, random: &mut Generator) -> Array2<f32> {
    Array2::from_shape_simple_fn((rows, columns), || random.random())
}

fn generator(seed: u64) -> Generator {
    stream(seed, 0, "netcore tests")
}

#[test]
#[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
fn the_baseline_has_no_avx2() {
    let mut levels = Vec::new();
    at_each_level(|| levels.push(crate::simd::level().as_avx2().is_some()));
    assert!(!levels[0]);
}

#[test]
fn the_sigmoid_is_accurate_and_saturates_exactly() {
    let xs: Vec<f32> = (-250_000..250_001).map(|step| step as f32 * 1e-4).collect();
    let expected: Vec<_> = xs.iter().map(|&x| reference::sigmoid(x.into())).collect();
    at_each_level(|| {
        let mut values = xs.clone();
        crate::sigmoid(&mut values);
        assert!(
            values
                .iter()
                .all(|value| (0.0..=1.0).contains(value) && !value.is_subnormal())
        );
        assert_close(values, &expected, 3e-7);
        let mut extremes = [f32::NEG_INFINITY, -1e30, -20.8, 17.4, 1e30, f32::INFINITY];
        crate::sigmoid(&mut extremes);
        assert_eq!(extremes, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    });
}
