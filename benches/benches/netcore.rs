//! The relaxation core: dense and sparse, single and batched, learning, and on two threads.

mod networks;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use ndarray::{Array1, Array2};
use netcore::{Learner, Matrix, Network, State};
use rayon::ThreadPoolBuilder;

use networks::{RULE, Workload};

fn network(workload: &Workload) -> Network {
    Network::new(&workload.wiring).expect("the workloads are well formed")
}

fn first_row(workload: &Workload) -> Vec<f32> {
    workload.inputs.row(0).to_vec()
}

/// One row, with the 32-unit case beside the same cycles in plain ndarray.
fn single(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("single");
    let small = Workload::dense(32, 1);
    let mut weights = Array2::<f32>::zeros((32, 32));
    for link in &small.wiring.links {
        weights[[link.from, link.to]] = link.weight as f32;
        weights[[link.to, link.from]] = link.weight as f32;
    }
    let thresholds = Array1::from_iter(small.wiring.units.iter().map(|unit| unit.threshold as f32));
    let drive = &small.inputs.row(0) - thresholds;
    group.bench_function("dense-32-plain-ndarray", |bencher| {
        bencher.iter(|| {
            (0..small.schedule.max_cycles).fold(Array1::zeros(32), |outputs: Array1<f32>, _| {
                (weights.dot(&outputs) + &drive).mapv(|net| 1.0 / (1.0 + (-net).exp()))
            })
        })
    });
    for (name, workload) in [
        ("dense-32", small),
        ("dense-256", Workload::dense(256, 1)),
        ("dense-1024", Workload::dense(1024, 1)),
        ("sparse-1000", Workload::sparse(1000, 1)),
        ("sparse-100000", Workload::sparse(100_000, 1)),
        ("theory-320", Workload::theory(320, 5, 1)),
        ("theory-4096", Workload::theory(4096, 12, 1)),
    ] {
        let (network, input, mut state) =
            (network(&workload), first_row(&workload), State::default());
        group.bench_function(name, |bencher| {
            bencher.iter(|| network.relax(&input, &workload.schedule, &mut state))
        });
    }
}

/// Batches, on one thread and on two.
fn batch(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("batch");
    for (name, workload) in [
        ("dense-32x16384", Workload::dense(32, 16_384)),
        ("dense-256x1024", Workload::dense(256, 1024)),
        ("sparse-1000x2048", Workload::sparse(1000, 2048)),
        ("sparse-100000x64", Workload::sparse(100_000, 64)),
        ("theory-320x16384", Workload::theory(320, 5, 16_384)),
        ("theory-4096x4096", Workload::theory(4096, 12, 4096)),
    ] {
        let (
            network,
            Workload {
                inputs,
                schedule,
                read,
                ..
            },
        ) = (network(&workload), &workload);
        group.throughput(Throughput::Elements(inputs.nrows() as u64));
        for threads in [1, 2] {
            let pool = ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .expect("threads can be started");
            group.bench_function(format!("{name}/threads-{threads}"), |bencher| {
                bencher.iter(|| pool.install(|| network.relax_batch(inputs.view(), schedule, read)))
            });
        }
    }
}

fn learn(criterion: &mut Criterion) {
    for units in [32, 256] {
        let workload = Workload::plastic(units, 1);
        let (learner, input) = (
            Learner::new(&workload.wiring).expect("the workloads are well formed"),
            first_row(&workload),
        );
        criterion.bench_function(&format!("learn/{units}"), |bencher| {
            let present = |learner: &mut Learner| learner.relax(&input, &workload.schedule, &RULE);
            bencher.iter_batched_ref(|| learner.clone(), present, BatchSize::NumIterations(4))
        });
    }
}

fn build(criterion: &mut Criterion) {
    for (name, workload) in [
        ("dense-1024", Workload::dense(1024, 0)),
        ("sparse-10000", Workload::sparse(10_000, 0)),
        ("sparse-100000", Workload::sparse(100_000, 0)),
    ] {
        criterion.bench_function(&format!("build/{name}"), |bencher| {
            bencher.iter(|| network(&workload))
        });
    }
}

/// The three products of one step of gradient descent.
fn matrix(criterion: &mut Criterion) {
    for (rows, columns) in [(30, 16), (200, 256)] {
        let mut matrix = Matrix::zeros(rows, columns);
        let (down, across) = (vec![0.5; rows], vec![0.5; columns]);
        let (mut products, mut sum) = (down.clone(), across.clone());
        criterion.bench_function(&format!("matrix/{rows}x{columns}"), |bencher| {
            bencher.iter(|| {
                matrix.dot_rows(&across, &mut products);
                matrix.add_rows(&down, &mut sum);
                matrix.add_outer(1e-6, &down, &across);
            })
        });
    }
}

fn briefly() -> Criterion {
    let second = std::time::Duration::from_secs(1);
    Criterion::default()
        .sample_size(10)
        .warm_up_time(second / 4)
        .measurement_time(second)
}

criterion_group!(name = benches; config = briefly(); targets = single, batch, learn, build, matrix);
criterion_main!(benches);
