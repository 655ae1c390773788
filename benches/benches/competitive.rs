//! The competitive chunker: training, rewriting before and after it, verifying and loading.

use std::hint::black_box;

use chunk_competitive::{Model, Params};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use netcore::random::stream;
use rewrite::{
    Chunker, Engine, Mode, RandomRules, Rewriter, RuleSet, Summary, Symbol, random_word,
};

const WORDS: usize = 100_000;
const WORD_LENGTH: usize = 8;

fn cases() -> [(&'static str, RuleSet); 4] {
    let random = |shape: RandomRules| shape.generate(&mut stream(1, 0, "rules"));
    let hundred = RandomRules {
        symbols: 40,
        rules: 100,
        ..RandomRules::default()
    };
    // Large sets make about one firing for each symbol, half of them avoidable.
    let dense = RandomRules {
        buffer: Some(6),
        sets: 0.8,
        set_size: 14,
        wildcards: 0.0,
        edges: 0.0,
        optionals: 0.0,
        insertions: 0.0,
        deletions: 0.0,
        ..hundred.clone()
    };
    let cascade = RandomRules {
        mode: Mode::Cascade,
        symbols: 26,
        rules: 40,
        ..RandomRules::default()
    };
    let table_2 = RuleSet::parse_with_table(
        include_str!("../../experiments/configs/table2.rules"),
        include_str!("../../experiments/configs/table1.csv"),
    );
    [
        ("table-2", table_2.expect("the paper's rules parse")),
        ("stream-100", random(hundred)),
        ("dense-100", random(dense)),
        ("cascade-40", random(cascade)),
    ]
}

fn words(rules: &RuleSet, purpose: &str) -> Vec<Vec<Symbol>> {
    let mut random = stream(1, 0, purpose);
    Vec::from_iter((0..WORDS).map(|_| random_word(rules, &mut random, WORD_LENGTH)))
}

fn train(mut model: Model, words: &[Vec<Symbol>]) -> Model {
    for word in words {
        model.learn(word).expect("these rules stop");
    }
    model
}

fn firings(rewriter: &mut dyn Rewriter, words: &[Vec<Symbol>]) -> usize {
    let mut result = Vec::new();
    let each = words.iter().map(|word| {
        result.clone_from(word);
        rewriter
            .rewrite(&mut result, None)
            .expect("these rules stop")
    });
    each.sum()
}

fn print_payoff(name: &str, model: &Model, words: &[Vec<Symbol>]) {
    let mut summary = Summary::new(model.rules());
    for word in words {
        summary.add(&mut word.clone()).expect("these rules stop");
    }
    let after = firings(&mut *model.rewriter(), words) as u64;
    let [before, after, floor] = [summary.firings.iter().sum(), after, summary.floor]
        .map(|count: u64| count as f64 / summary.symbols as f64);
    let chunks = model.chunks().into_iter().filter(|c| c.withheld.is_none());
    println!(
        "{name}: {} chunks, {before:.3} → {after:.3} firings a symbol, floor {floor:.3}, {:.1} % removed",
        chunks.count(),
        100.0 * (before - after) / (before - floor)
    );
}

fn competitive(criterion: &mut Criterion) {
    for (name, rules) in cases() {
        let (seen, unseen) = (words(&rules, "training"), words(&rules, "held out"));
        let fresh = Model::new(rules.clone(), Params::default(), 1).expect("the rules have a code");
        let trained = train(fresh.clone(), &seen);
        print_payoff(name, &trained, &unseen);

        let mut group = criterion.benchmark_group(format!("competitive/{name}"));
        group.sample_size(10);
        group.bench_function("verify", |bench| bench.iter(|| trained.verify()));
        let text = trained.to_ron();
        group.bench_function("load", |bench| {
            bench.iter(|| Model::from_ron(black_box(&text)))
        });
        group.throughput(Throughput::Elements(WORDS as u64));
        group.bench_function("train", |bench| bench.iter(|| train(fresh.clone(), &seen)));
        let rewriters = [
            (
                "symbolic",
                Box::new(Engine::new(&rules)) as Box<dyn Rewriter>,
            ),
            ("before", fresh.rewriter()),
            ("after", trained.rewriter()),
        ];
        for (label, mut rewriter) in rewriters {
            group.bench_function(label, |bench| {
                bench.iter(|| firings(&mut *rewriter, &unseen))
            });
        }
        group.finish();
    }
}

criterion_group!(benches, competitive);
criterion_main!(benches);
