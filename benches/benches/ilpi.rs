//! Compiled theories: each step from text to answer, at three sizes ten times apart.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use ilpi::generate::{Shape, random_theory};
use ilpi::{Compiled, Model, Params, Theory};
use ndarray::Array2;
use netcore::random::stream;
use rand::RngExt;

const ROWS: usize = 256;

/// The depth and width of theories of about 100, 1,000 and 10,000 clauses.
const SIZES: [(usize, usize); 3] = [(20, 3), (20, 30), (50, 120)];

struct Case {
    network: Compiled,
    practised: Compiled,
    rows: Array2<bool>,
}

impl Case {
    fn new((depth, width): (usize, usize)) -> Self {
        let random = &mut stream(1, 0, "benchmark");
        let shape = Shape {
            depth,
            width,
            flags: 40,
            ..Shape::default()
        };
        let network = compile(random_theory(&shape, random));
        let features = network.theory().features().len();
        let rows = Array2::from_shape_simple_fn((ROWS, features), || random.random());
        Self {
            practised: practise(&network, &rows),
            network,
            rows,
        }
    }

    fn clauses(&self) -> usize {
        self.network.theory().clauses().len()
    }
}

fn compile(theory: Theory) -> Compiled {
    Compiled::new(theory, &Params::default()).expect("the defaults are in range")
}

fn practise(network: &Compiled, rows: &Array2<bool>) -> Compiled {
    let mut practice = network.practice();
    for row in rows.rows() {
        practice.present(row);
    }
    practice.network()
}

fn steps(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ilpi");
    group.sample_size(10);
    for case in SIZES.map(Case::new) {
        let Case {
            network,
            practised,
            rows,
        } = &case;
        let id = |step| BenchmarkId::new(step, case.clauses());
        let (text, model) = (network.theory().to_string(), Model::from(practised.clone()));
        let (file, row) = (model.to_ron(), rows.row(0).to_vec());

        group.throughput(Throughput::Elements(case.clauses() as u64));
        group.bench_function(id("parse"), |b| b.iter(|| Theory::parse(&text)));
        group.bench_function(id("compile"), |b| {
            b.iter(|| compile(network.theory().clone()))
        });
        group.bench_function(id("explain"), |b| b.iter(|| network.explain(&row)));
        group.bench_function(id("save"), |b| b.iter(|| model.to_ron()));
        group.bench_function(id("load"), |b| b.iter(|| Model::load(&file)));

        group.throughput(Throughput::Elements(ROWS as u64));
        group.bench_function(id("predict"), |b| b.iter(|| network.predict(rows.view())));
        group.bench_function(id("practise"), |b| b.iter(|| practise(network, rows)));
        group.bench_function(id("predict-practised"), |b| {
            b.iter(|| practised.predict(rows.view()))
        });
    }
}

criterion_group!(benches, steps);
criterion_main!(benches);
