//! Rewriting: reading rules, whole word lists through each engine, and very long words.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use netcore::random::stream;
use rewrite::{
    Chunker, Engine, Mode, RandomRules, Rewriter, RuleSet, Symbol, WordList, random_word,
};

const WORDS: usize = 100_000;

fn words(rules: &RuleSet, purpose: &str) -> Vec<Vec<Symbol>> {
    let random = &mut stream(1, 0, purpose);
    (0..WORDS)
        .map(|count| random_word(rules, random, 4 + count % 9))
        .collect()
}

fn rule_text(mode: Mode, symbols: usize, rules: usize) -> String {
    let shape = RandomRules {
        mode,
        symbols,
        rules,
        ..RandomRules::default()
    };
    shape.text(&mut stream(1, 0, "rules"))
}

fn parse(text: &str) -> RuleSet {
    RuleSet::parse(text).expect("random rules are well formed")
}

/// From text to text, as the commands do it.
fn rewrite_list(rules: &RuleSet, rewriter: &mut dyn Rewriter, list: &str) -> usize {
    let (mut words, mut text, mut bytes) = (WordList::new(rules, list.as_bytes()), Vec::new(), 0);
    while words.read_block().expect("the list is text") {
        rewriter
            .rewrite_block(&mut words, &mut text)
            .expect("random rules stop");
        bytes += text.len();
        text.clear();
    }
    bytes
}

fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rewrite/parse");
    for rules in [100, 1_000, 10_000] {
        let text = rule_text(Mode::Stream, 40, rules);
        group.throughput(Throughput::Elements(rules as u64));
        group.bench_function(BenchmarkId::from_parameter(rules), |bencher| {
            bencher.iter(|| parse(&text))
        });
    }
}

fn lists(criterion: &mut Criterion) {
    let cases = [
        ("cascade-40", Mode::Cascade, 26, 40),
        ("stream-40", Mode::Stream, 26, 40),
        ("stream-12", Mode::Stream, 8, 12),
    ];
    for (name, mode, symbols, count) in cases {
        let mut group = criterion.benchmark_group(format!("rewrite/list/{name}"));
        group
            .throughput(Throughput::Elements(WORDS as u64))
            .sample_size(10);
        let rules = parse(&rule_text(mode, symbols, count));
        let lines = words(&rules, "list")
            .into_iter()
            .map(|word| rules.alphabet().spell(&word) + "\n");
        let list = String::from_iter(lines);
        group.bench_function("symbolic", |bencher| {
            bencher.iter(|| rewrite_list(&rules, &mut Engine::new(&rules), &list));
        });
        let learners: &[&str] = if count == 12 {
            &["competitive", "backprop"]
        } else {
            &["competitive"]
        };
        for (learner, is_trained) in learners
            .iter()
            .flat_map(|learner| [(learner, false), (learner, true)])
        {
            let mut model = None;
            let id = BenchmarkId::new(*learner, if is_trained { "chunked" } else { "unchunked" });
            group.bench_function(id, |bencher| {
                let model = model.get_or_insert_with(|| chunker(learner, &rules, is_trained));
                bencher.iter(|| rewrite_list(&rules, &mut *model.rewriter(), &list));
            });
        }
    }
}

fn chunker(learner: &str, rules: &RuleSet, is_trained: bool) -> Box<dyn Chunker> {
    let taken = "both learners take these rules";
    let mut model: Box<dyn Chunker> = match learner {
        "backprop" => {
            Box::new(chunk_bp::Model::new(rules.clone(), Default::default(), 1).expect(taken))
        }
        _ => Box::new(
            chunk_competitive::Model::new(rules.clone(), Default::default(), 1).expect(taken),
        ),
    };
    if is_trained {
        for word in &words(rules, "training")[..20_000] {
            model.learn(word).expect("random rules stop");
        }
        model.finish();
    }
    model
}

fn long_words(criterion: &mut Criterion) {
    for (name, mode) in [("cascade", Mode::Cascade), ("stream", Mode::Stream)] {
        let mut group = criterion.benchmark_group(format!("rewrite/long-word/{name}"));
        let rules = parse(&rule_text(mode, 26, 40));
        for length in [10_000, 100_000, 1_000_000] {
            let word =
                rules
                    .alphabet()
                    .spell(&random_word(&rules, &mut stream(1, 0, "word"), length));
            group
                .throughput(Throughput::Elements(length as u64))
                .sample_size(10);
            group.bench_function(BenchmarkId::from_parameter(length), |bencher| {
                bencher.iter(|| rewrite_list(&rules, &mut Engine::new(&rules), &word));
            });
        }
    }
}

criterion_group!(benches, parsing, lists, long_words);
criterion_main!(benches);
