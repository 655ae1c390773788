//! Saved models: self-contained, able to go on training, and checked on loading.

use chunk_competitive::{Model, Params};
use netcore::random::stream;
use rand::RngExt;
use rewrite::{Chunker, Mode, RandomRules, random_word};

use crate::{R1_R2, TABLE_2, paper, trained};

fn models() -> [Model; 3] {
    let cascade = RandomRules {
        mode: Mode::Cascade,
        rules: 10,
        ..RandomRules::default()
    };
    let few_units = Params {
        decay_after: Some(900),
        max_chunks: 12,
        max_plastic: 12,
        ..Params::default()
    };
    [
        trained(paper(TABLE_2), few_units.clone(), 300),
        trained(paper(TABLE_2), Params::as_printed(), 300),
        trained(cascade.generate(&mut stream(1, 0, "rules")), few_units, 300),
    ]
}

#[test]
fn training_goes_on_after_loading_as_if_it_had_never_stopped() {
    for mut model in models() {
        let mut loaded = Model::from_ron(&model.to_ron()).unwrap();
        assert_eq!(loaded.chunks(), model.chunks());
        let mut random = stream(2, 0, "more words");
        for _ in 0..500 {
            let word = random_word(model.rules(), &mut random, 10);
            assert_eq!(loaded.learn(&word), model.learn(&word));
        }
        assert_eq!(loaded.to_ron(), model.to_ron());
    }
}

#[test]
fn damage_is_named() {
    let text = trained(paper(R1_R2), Params::default(), 500).to_ron();
    for (from, to, cause) in [
        (r#"AnyOf(["D"])"#, r#"AnyOf(["Z"])"#, "`Z` is not a symbol"),
        (r#"AnyOf(["D"])"#, "AnyOf([])", "no input satisfies"),
        ("(1, Mutate", "(7, Mutate", "outside its slots"),
        (
            "pattern: 1",
            "pattern: 9",
            "a pattern that the rules don't have",
        ),
        ("bias: 0.001", "bias: NaN", "`bias` is NaN"),
        ("ahead: 0", "ahead: 1", "read ahead"),
        ("serial: 1", "serial: 0", "two units have the serial 0"),
        ("format: 1", "format: 2", "newer"),
    ] {
        assert!(text.contains(from), "no `{from}` in {text}");
        let error = Model::from_ron(&text.replacen(from, to, 1)).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_model_that_loads_with_any_number_changed_still_runs() {
    let mut random = stream(1, 0, "damage");
    let mut loaded = 0;
    for mut model in models() {
        // The lives that have ended would take most of the damage.
        let text = model.to_ron();
        let units = text.find("presentations:").unwrap()..text.find("history:").unwrap();
        let digits = Vec::from_iter(units.filter(|&at| text.as_bytes()[at].is_ascii_digit()));
        for _ in 0..150 {
            let at = digits[random.random_range(0..digits.len())];
            let number = ["0", "1", "2", "5", "-3", "400"][random.random_range(0..6)];
            let damaged = format!("{}{number}{}", &text[..at], &text[at + 1..]);
            let Ok(damaged) = Model::from_ron(&damaged) else {
                continue;
            };
            model = damaged;
            for _ in 0..50 {
                if model
                    .learn(&random_word(model.rules(), &mut random, 10))
                    .is_err()
                {
                    break;
                }
            }
            assert!(model.lives().len() >= model.chunks().len().min(1));
            assert!(Model::from_ron(&model.to_ron()).is_ok());
            loaded += 1;
        }
    }
    assert!(loaded > 100, "{loaded}");
}
