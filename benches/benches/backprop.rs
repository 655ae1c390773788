//! The backpropagation chunker: each step from rules to rewritten words.

use chunk_bp::{Model, Params};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use netcore::random::stream;
use rewrite::{Chunker, Engine, RandomRules, Rewriter, RuleSet, Symbol, random_word};

const WORDS: usize = 20_000;
const LENGTH: usize = 8;

fn rule_sets() -> [(&'static str, RuleSet); 3] {
    let table_2 = include_str!("../../experiments/configs/table2.rules");
    let table_1 = include_str!("../../experiments/configs/table1.csv");
    let random = |symbols, rules| {
        let shape = RandomRules {
            symbols,
            rules,
            ..RandomRules::default()
        };
        shape.generate(&mut stream(1, 0, "benchmark"))
    };
    [
        (
            "table-2",
            RuleSet::parse_with_table(table_2, table_1).expect("the paper's rules parse"),
        ),
        ("12-rules", random(12, 12)),
        ("40-rules", random(26, 40)),
    ]
}

fn words(rules: &RuleSet, purpose: &str) -> Vec<Vec<Symbol>> {
    let random = &mut stream(1, 0, purpose);
    (0..WORDS)
        .map(|_| random_word(rules, random, LENGTH))
        .collect()
}

fn install(rules: &RuleSet) -> Model {
    Model::new(rules.clone(), Params::default(), 1).expect("the rules can be taught")
}

fn train(mut model: Model, words: &[Vec<Symbol>]) -> Model {
    for word in words {
        model.learn(word).expect("the rules stop");
    }
    model.finish();
    model
}

fn firings(rewriter: &mut dyn Rewriter, words: &[Vec<Symbol>]) -> usize {
    let mut form = Vec::new();
    let each = words.iter().map(|word| {
        form.clone_from(word);
        rewriter.rewrite(&mut form, None).expect("the rules stop")
    });
    each.sum()
}

fn backprop(criterion: &mut Criterion) {
    for (name, rules) in rule_sets() {
        let (training, fresh) = (words(&rules, "training"), words(&rules, "fresh"));
        let installed = install(&rules);
        let chunked = train(installed.clone(), &training);
        let text = chunked.to_ron();

        let mut group = criterion.benchmark_group(format!("backprop/{name}"));
        group.sample_size(10);
        group.bench_function("install", |bencher| bencher.iter(|| install(&rules)));
        group.bench_function("verify", |bencher| bencher.iter(|| chunked.verify()));
        group.bench_function("list", |bencher| bencher.iter(|| chunked.chunks()));
        group.bench_function("save", |bencher| bencher.iter(|| chunked.to_ron()));
        group.bench_function("load", |bencher| bencher.iter(|| Model::from_ron(&text)));
        group.throughput(Throughput::Elements(WORDS as u64));
        group.bench_function("train", |bencher| {
            bencher.iter(|| train(installed.clone(), &training))
        });
        let rewriters: [(_, Box<dyn Rewriter>); 3] = [
            ("apply-symbolic", Box::new(Engine::new(&rules))),
            ("apply-unchunked", installed.rewriter()),
            ("apply-chunked", chunked.rewriter()),
        ];
        for (name, mut rewriter) in rewriters {
            group.bench_function(name, |bencher| {
                bencher.iter(|| firings(&mut *rewriter, &fresh))
            });
        }
        group.finish();
    }
}

criterion_group!(benches, backprop);
criterion_main!(benches);
