//! How many cycles practice saves on random theories of growing depth.
//!
//! `cargo run --release -p ilpi --example depth [SEED]`

use ilpi::generate::{Shape, random_theory};
use ilpi::{Compiled, Params};
use ndarray::Array2;
use netcore::random::{Generator, stream};
use rand::RngExt;

const THEORIES: u64 = 20;
const PRACTICE_ROWS: usize = 5_000;
const TEST_ROWS: usize = 500;
/// A familiar row is one of so many prototypes, with each feature flipped at this rate.
const KINDS: usize = 20;
const FLIP_RATE: f64 = 0.1;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    println!("Times as fast after {PRACTICE_ROWS} rows: mean (least) over {THEORIES} theories");
    println!("depth  cycles before  recruits  the same rows  fresh of a kind  fresh at random");
    for depth in [1, 2, 3, 5, 10, 20, 50] {
        let shape = Shape {
            depth,
            width: 4,
            flags: 30,
            categories: 0,
            numbers: 0,
            ..Shape::default()
        };
        let trial = |index| trial(&shape, &mut stream(seed, index, "depth"));
        let trials = (0..THEORIES).map(trial).collect::<Result<Vec<_>, _>>()?;
        let column = |index: usize| trials.iter().map(move |figures| figures[index]);
        let mean = |index| column(index).sum::<f64>() / THEORIES as f64;
        let [same, familiar, random] = [2, 3, 4].map(|index| {
            format!(
                "{:.1} ({:.1})",
                mean(index),
                column(index).fold(f64::MAX, f64::min)
            )
        });
        let (before, recruits) = (mean(0), mean(1));
        println!(
            "{depth:5}  {before:13.1}  {recruits:8.0}  {same:>13}  {familiar:>15}  {random:>15}"
        );
    }
    Ok(())
}

/// The cycles before practice, the recruits after it, and the three ratios.
fn trial(shape: &Shape, random: &mut Generator) -> Result<[f64; 5], netcore::ParamError> {
    let before = Compiled::new(random_theory(shape, random), &Params::default())?;
    let features = before.theory().features().len();
    let kinds = Array2::from_shape_simple_fn((KINDS, features), || random.random::<bool>());
    let mut rows = |count, flip_rate| {
        Array2::from_shape_fn((count, features), |(row, feature)| {
            kinds[(row % KINDS, feature)] ^ random.random_bool(flip_rate)
        })
    };
    let (any, of_a_kind) = (rows(PRACTICE_ROWS, 0.5), rows(PRACTICE_ROWS, FLIP_RATE));
    let (after_any, after_kinds) = (practised(&before, &any), practised(&before, &of_a_kind));
    let ratio = |after, rows| mean_cycles(&before, rows) / mean_cycles(after, rows);
    let (fresh, fresh_of_a_kind) = (rows(TEST_ROWS, 0.5), rows(TEST_ROWS, FLIP_RATE));
    Ok([
        mean_cycles(&before, &fresh),
        after_any.recruits() as f64,
        ratio(&after_any, &any),
        ratio(&after_kinds, &fresh_of_a_kind),
        ratio(&after_any, &fresh),
    ])
}

fn practised(network: &Compiled, rows: &Array2<bool>) -> Compiled {
    let mut practice = network.practice();
    for row in rows.rows() {
        practice.present(row);
    }
    practice.network()
}

fn mean_cycles(network: &Compiled, rows: &Array2<bool>) -> f64 {
    let predictions = network.predict(rows.view());
    let cycles = predictions
        .iter()
        .map(|row| f64::from(row.relaxation.cycles));
    cycles.sum::<f64>() / rows.nrows() as f64
}
