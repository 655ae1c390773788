//! The rest of the notation, and what is refused or withheld.

use chunk_bp::Error;

use super::*;

fn withheld(model: &Model, name: &str) -> String {
    chunk(model, name).withheld.unwrap()
}

#[test]
fn insertions_deletions_and_edges_chunk() {
    let text =
        "I: 0 -> xy / a _ b \n D: a -> 0 / # _ x \n E: s -> 0 / _ # \n V: {b,d} -> {p,t} / _ #";
    let mut model = model(text, Params::default());
    train_on(&mut model, &["ab", "ds"]);
    assert_eq!(apply(&model, "abx"), ("xybx".into(), 1));
    assert_eq!(apply(&model, "éabs"), ("éaxyp".into(), 2));
    assert_eq!(chunk(&model, "E-V").rule, "{b,d} s -> {p,t} 0 / _ #");
    assert_exact(&model);
}

#[test]
fn a_long_context_over_many_symbols_is_proved_without_enumeration() {
    let pairs: Vec<_> = ('一'..).take(60).map(String::from).collect();
    let (from, to) = (pairs[..30].join(","), pairs[30..].join(","));
    let text = format!("P: {{{from}}} -> {{{to}}} / a******* _ b \n Q: c -> b / _ d");
    let mut model = model(&text, Params::default());
    train_on(&mut model, &["aaaaaaaa一cd"]);
    let result = format!("azzzzzzz{}bd", pairs[32]);
    assert_eq!(
        apply(&model, &format!("azzzzzzz{}cd", pairs[2])),
        (result, 1)
    );
    assert_exact(&model);
}

#[test]
fn recruits_do_what_backpropagation_has_not() {
    let mut model = model(
        R1_R2,
        Params {
            passes: 0,
            ..Params::default()
        },
    );
    train_on(&mut model, &["ADE"]);
    assert!(model.recruited_units() > 0);
    assert_eq!(apply(&model, "ADE"), ("CBE".into(), 1));
    assert_exact(&model);
}

#[test]
fn rules_that_cannot_be_taught_are_refused() {
    let params = Params {
        passes: 0,
        recruits: 0,
        ..Params::default()
    };
    assert!(matches!(
        Model::new(rules(R1_R2), params, 1),
        Err(Error::Unlearned { .. })
    ));
}

#[test]
fn a_chunk_that_cannot_be_learned_is_withheld() {
    // The rules are installed as usual, and then all means of teaching more are taken away.
    let text = "A: a -> b / _ x \n B: c -> d / _ b \n C: e -> f / _ b";
    let saved = model(text, Params::default())
        .to_ron()
        .replace("passes: 600", "passes: 0");
    let mut model = Model::from_ron(&saved.replace("recruits: 16384", "recruits: 0")).unwrap();
    train_on(&mut model, &["cax"]);
    assert!(withheld(&model, "A-B").starts_with("unlearned"));
    assert_eq!(apply(&model, "cax"), ("dbx".into(), 2));
    assert_exact(&model);
}

#[test]
fn a_chunk_wider_than_the_window_is_withheld() {
    let mut model = model(
        R1_R2,
        Params {
            window: Some(2),
            ..Params::default()
        },
    );
    train_on(&mut model, &["ADE"]);
    assert!(withheld(&model, "R1-R2").starts_with("unsafe"));
    assert_eq!(chunk(&model, "R1-R2").rule, "AD -> CB / _ E");
    assert_eq!(apply(&model, "ADE"), ("CBE".into(), 2));
}

#[test]
fn the_commonest_chunks_get_the_room_and_idle_ones_give_it_up() {
    let params = Params {
        max_chunks: 1,
        fade_after: Some(20),
        ..Params::default()
    };
    let mut model = model(
        "A: a -> b / _ x \n B: c -> d / _ b \n C: e -> f / _ b",
        params,
    );
    train_on(&mut model, &["eax", "cax", "cax"]);
    assert!(withheld(&model, "A-C").starts_with("no room"));
    assert_eq!([apply(&model, "cax").1, apply(&model, "eax").1], [1, 2]);
    train_on(&mut model, &["eax", "eax"]);
    assert!(withheld(&model, "A-B").starts_with("faded"));
    assert_eq!([apply(&model, "cax").1, apply(&model, "eax").1], [2, 1]);
    assert_exact(&model);
}

#[test]
fn rules_that_loop_are_reported_and_not_chunked_into_silence() {
    let mut model = model("a -> b / _ x \n b -> a / _ x", Params::default());
    let word = model.rules().alphabet().parse("ax");
    assert!(model.learn(&word).is_err());
    model.finish();
    assert!(model.rewriter().rewrite(&mut word.clone(), None).is_err());
}

#[test]
fn a_cascade_and_bad_parameters_are_refused() {
    let cascade = RuleSet::parse("mode cascade \n a -> b").unwrap();
    assert_eq!(
        Model::new(cascade, Params::default(), 1).unwrap_err(),
        Error::Cascade
    );
    let bad = [
        (
            "window",
            Params {
                window: Some(1),
                ..Params::default()
            },
        ),
        (
            "rate",
            Params {
                rate: f32::NAN,
                ..Params::default()
            },
        ),
        (
            "position_independence",
            Params {
                position_independence: false,
                ..Params::default()
            },
        ),
    ];
    for (field, params) in bad {
        let error = Model::new(rules(R1_R2), params, 1).unwrap_err();
        assert!(matches!(error, Error::Params(error) if error.field == field));
    }
}

#[test]
fn rules_past_a_limit_are_refused() {
    let set = |from: char| Vec::from_iter((from..).take(5000).map(String::from)).join(",");
    let text = format!("{{{}}} -> {{{}}}", set('一'), set('가'));
    let error = Model::new(rules(&text), Params::default(), 1).unwrap_err();
    assert!(
        error.to_string().contains("8192 classes of symbols"),
        "{error}"
    );
}

#[test]
fn a_long_derivation_is_not_taken_for_a_loop() {
    let word = format!("{}b", "a".repeat(500));
    for params in [Params::default(), Params::as_printed()] {
        let mut model = model("a -> b / _ b", params);
        assert_eq!(apply(&model, &word), ("b".repeat(501), 500));
        model.learn(&model.rules().alphabet().parse(&word)).unwrap();
        assert!(model.chunks().iter().all(|chunk| chunk.example.len() <= 6));
    }
}
