//! Prints the derivation of one word under the rules of Touretzky and Elvgren's first example.

use rewrite::{Engine, Rewriter, RuleSet};

const RULES: &str = "
    mode stream
    R1: D -> B / _ E
    R2: A -> C / _ B
    R3: B -> F / C _ E
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = RuleSet::parse(RULES)?;
    let mut engine = Engine::new(&rules);
    let mut word = rules.alphabet().parse("BFDADE");
    let mut steps = Vec::new();
    engine.rewrite(&mut word, Some(&mut |step| steps.push(step)))?;
    for step in steps {
        let [before, after] = [step.before, step.after].map(|form| rules.alphabet().spell(&form));
        println!("{}: {before} → {after}", engine.unit_name(step.unit));
    }
    println!("{}", rules.alphabet().spell(&word));
    Ok(())
}
