//! Saved models, whole and edited.

use super::*;

fn trained() -> Model {
    let mut model = model(
        R1_R2,
        Params {
            hidden: Some(8),
            ..Params::default()
        },
    );
    train_on(&mut model, &["ADE"]);
    model
}

/// `text` with the first number after the last `key` replaced.
fn edited(text: &str, key: &str, number: &str) -> String {
    let after = text.rfind(key).unwrap() + key.len();
    let is_numeric = |c: char| c.is_ascii_digit() || "-.".contains(c);
    let start = after + text[after..].find(is_numeric).unwrap();
    let end = start + text[start..].find(|c| !is_numeric(c)).unwrap();
    [&text[..start], number, &text[end..]].concat()
}

#[test]
fn a_loaded_model_goes_on_training_as_if_never_saved() {
    for params in [Params::default(), Params::as_printed()] {
        let mut kept = model(R1_R2, params);
        train_on_random_words(&mut kept, 50);
        let mut loaded = Model::from_ron(&kept.to_ron()).unwrap();
        train_on_random_words(&mut kept, 500);
        train_on_random_words(&mut loaded, 500);
        assert_eq!(loaded.to_ron(), kept.to_ron());
    }
}

#[test]
fn verify_reads_the_weights_and_not_the_list_of_chunks() {
    // The first output unit is R1's or R2's own, and is now never lit.
    let model = Model::from_ron(&edited(&trained().to_ron(), "bias:", "-900")).unwrap();
    assert!(matches!(model.verify(), Verification::Refuted(found) if found.word.len() == 2));
}

#[test]
fn verify_finds_a_fault_in_one_long_window() {
    let text = model(
        "x -> y / abcdefghij _ \n class rest = k l m n o p",
        Params::default(),
    )
    .to_ron();
    let model = Model::from_ron(&edited(&text, "bias:", "-900")).unwrap();
    assert!(matches!(model.verify(), Verification::Refuted(found) if found.word == "abcdefghijx"));
}

#[test]
fn verify_notices_edited_rules() {
    let model = Model::from_ron(&trained().to_ron().replace("C / _ B", "C / _ BB")).unwrap();
    assert!(matches!(model.verify(), Verification::Refuted(found) if found.word == "AB"));
}

#[test]
fn damage_is_named() {
    let text = trained().to_ron();
    for (key, number, cause) in [
        ("bias:", "NaN", "a weight is NaN"),
        ("bias:", "1, 1", "`alpha` does not fit"),
        ("weights:", "1, 1", "row 1 of a layer"),
        ("back:", "99", "outside the window"),
        ("Mutate(", "99", "symbol that the rules lack"),
        ("pattern:", "99", "step that the rules lack"),
        ("first_parent:", "0", "two parents"),
        ("window: [", "9999", "`window` does not fit"),
        ("streak:", "-1", "damaged"),
        ("format:", "2", "newer"),
    ] {
        let error = Model::from_ron(&edited(&text, key, number)).unwrap_err();
        assert!(error.cause.contains(cause), "{key} {error}");
    }
}
