//! Chunks a small cascade, prints what was learned, and proves that no answer has changed.

use chunk_competitive::{Model, Params};
use rewrite::{Chunker, RuleSet};

const RULES: &str = "mode cascade
    Nasal: 0 -> m / õ _ {b,p}
    Glide: y -> j / _ õ
    Oral: õ -> o / _ m";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = RuleSet::parse(RULES)?;
    let mut model = Model::new(rules.clone(), Params::default(), 1)?;
    for word in ["tõba", "lõpa", "sõbra", "kõpas", "põba"] {
        model.learn(&rules.alphabet().parse(word))?;
    }
    for chunk in model.chunks() {
        let exceptions = chunk.exceptions.join(", ");
        println!("{}: {}, except in {exceptions}", chunk.name, chunk.rule);
    }
    println!("{:?}", model.verify());
    Ok(())
}
