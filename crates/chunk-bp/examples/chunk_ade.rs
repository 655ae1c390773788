//! Trains the paper's three rules on random strings until ADE becomes CFE in one firing.

use chunk_bp::{Model, Params};
use netcore::random::stream;
use rewrite::{Chunker, RuleSet, random_word};

const RULES: &str = "
    mode stream
    buffer 6
    R1: D -> B / _ E
    R2: A -> C / _ B
    R3: B -> F / C _ E";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = RuleSet::parse(RULES)?;
    let mut model = Model::new(rules.clone(), Params::default(), 1)?;
    let random = &mut stream(1, 0, "words");
    for _ in 0..2000 {
        model.learn(&random_word(&rules, random, 8))?;
    }
    model.finish();

    for chunk in model.chunks() {
        let state = chunk.withheld.as_deref().unwrap_or("active");
        println!("{}: {}  ({state})", chunk.name, chunk.rule);
    }
    let mut word = rules.alphabet().parse("ADE");
    let firings = model.rewriter().rewrite(&mut word, None)?;
    println!(
        "ADE -> {} in {firings} firing",
        rules.alphabet().spell(&word)
    );
    println!("{:?}", model.verify());
    Ok(())
}
