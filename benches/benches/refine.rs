//! Reading tables, refining and cross-validating.
//!
//! With `UCI=folder`, as `scripts/convert_uci.py` writes it, this also prints the accuracy
//! figures of docs/refinement.md and times leave-one-out on the promoters themselves.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use ilpi::generate::{Damage, Noise, Shape, World};
use ilpi::refine::{Confusion, Evaluation, Params, Problem};
use ilpi::{Chunks, Table, Theory};
use netcore::random::stream;

const SEED: u64 = 1;

/// A world of the promoters' size.
fn sequences() -> World {
    let shape = Shape {
        clauses: 6,
        conditions: 8,
        flags: 0,
        categories: 57,
        numbers: 0,
        ..Shape::default()
    };
    World::graded(&shape, &mut stream(SEED, 0, "world"))
}

fn problem(world: &World, damage: &[Damage], rows: usize) -> Problem {
    let noise = Noise {
        labels: 0.05,
        cells: 0.0,
    };
    let random = &mut stream(SEED, 0, "rows");
    world.problem(damage, noise, [0, rows], random).unwrap()
}

fn tables(criterion: &mut Criterion) {
    let world = World::logical(&Shape::default(), &mut stream(SEED, 0, "world"));
    let csv = world.sample(20_000, Noise::default(), &mut stream(SEED, 0, "rows"));
    let features = world.theory().features();
    let mut group = criterion.benchmark_group("tables");
    group.throughput(Throughput::Bytes(csv.len() as u64));
    group.bench_function("read", |b| b.iter(|| Table::read(csv.as_bytes()).unwrap()));
    group.bench_function("stream", |b| {
        let chunks = || Chunks::new(csv.as_bytes(), features).unwrap();
        b.iter(|| {
            chunks()
                .map(|chunk| chunk.unwrap().truths(features).unwrap().len())
                .sum::<usize>()
        })
    });
}

fn refinement(criterion: &mut Criterion) {
    let params = Params::default();
    let logical = World::logical(&Shape::default(), &mut stream(SEED, 0, "world"));
    let mut group = criterion.benchmark_group("refine");
    group.sampling_mode(SamplingMode::Flat);
    for (name, world, damage) in [
        ("logical", &logical, &Damage::ALL[..3]),
        ("graded", &sequences(), &[]),
    ] {
        for rows in [100, 1_000, 10_000] {
            let problem = problem(world, damage, rows);
            group.bench_function(BenchmarkId::new(name, rows), |b| {
                b.iter(|| {
                    problem
                        .refine(&params, &mut stream(SEED, 0, "learning"))
                        .unwrap()
                })
            });
        }
    }
    let mut problems = vec![("generated", problem(&sequences(), &[], 106))];
    if let Some(folder) = std::env::var_os("UCI") {
        let promoters =
            report_accuracy(Path::new(&folder)).expect("UCI should name the converted files");
        problems.push(("promoters", promoters));
    }
    for (name, problem) in problems {
        group.bench_function(BenchmarkId::new("leave-one-out", name), |b| {
            b.iter(|| {
                problem
                    .cross_validate(usize::MAX, &params, SEED, || ())
                    .unwrap()
            })
        });
    }
}

/// Prints the errors on both data sets, and returns the promoters.
fn report_accuracy(folder: &Path) -> Result<Problem, Box<dyn Error>> {
    let load = |name: &str| -> Result<Problem, Box<dyn Error>> {
        let theory = Theory::parse(&fs::read_to_string(folder.join(name).join("theory.pl"))?)?;
        let table = Table::read(File::open(folder.join(name).join("data.csv"))?)?;
        Ok(Problem::new(theory, table)?)
    };
    let (promoters, splice, params) = (load("promoters")?, load("splice")?, Params::default());
    let errors = promoters.cross_validate(usize::MAX, &params, SEED, || ())?;
    println!("Each line: refined, theory alone, no theory");
    println!(
        "promoters, leave-one-out: {:?} errors",
        errors.each_ref().map(Confusion::errors)
    );
    for (name, problem, rows, repeats) in [
        ("promoters", &promoters, 20, 100),
        ("splice", &splice, 50, 100),
        ("splice", &splice, 900, 20),
    ] {
        let draws = problem.draws(rows, repeats, &params, SEED, || ())?;
        let percent = |method: usize| {
            let rate = |draw: &Evaluation| 100.0 * draw[method].error_rate();
            draws.iter().map(rate).sum::<f64>() / repeats as f64
        };
        println!("{name}, {rows} rows: {:.2?} %", [0, 1, 2].map(percent));
    }
    Ok(promoters)
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = tables, refinement
}
criterion_main!(benches);
