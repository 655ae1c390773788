//! Saving and loading compiled networks.

use ilpi::{Model, Params};
use ndarray::aview2;
use netcore::random::stream;
use proptest::prelude::*;

use crate::common::*;

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_loaded_model_predicts_and_saves_as_the_saved_one(seed: u64, heads in 1..12_usize, printed: bool) {
        let random = &mut stream(seed, 0, "theory");
        let params = if printed { Params::as_printed() } else { Params::default() };
        let network = compile(&wild_theory(heads, 6, random), &params);
        let rows = all_rows(&network);
        let saved = Model::from(practised(&network, &random_rows(&network, 8, random), 2));
        let loaded = Model::load(&saved.to_ron()).unwrap();
        prop_assert_eq!(loaded.predict(rows.view()), saved.predict(rows.view()));
        prop_assert_eq!(loaded.to_ron(), saved.to_ron());
    }
}

#[test]
fn an_edit_that_could_change_an_answer_is_refused() {
    let network = practised(
        &compile(CUP, &Params::default()),
        &aview2(&[MUG]).to_owned(),
        1,
    );
    let text = Model::from(network).to_ron();
    let learned = |link| ("learned: [", format!("learned: [{link},"));
    let recruit = |recruit| ("recruits: [", format!("recruits: [{recruit},"));
    for ((old, new), cause) in [
        (
            learned(r#"("light", "output cup", 40.0)"#),
            "its bounds are 0 and",
        ),
        (
            learned(r#"("light", "output cup", NaN)"#),
            "has learned NaN",
        ),
        (learned(r#"("light", "handle", 0.1)"#), "can learn"),
        (learned(r#"("lite", "output cup", 0.1)"#), "no unit `lite`"),
        (
            recruit(r#"("cup", ["light"])"#),
            "does not prove the recruit `cup :- light.`",
        ),
        (recruit(r#"("open", ["light"])"#), "no goal"),
        (recruit(r#"("cup", ["open"])"#), "must be a feature"),
        (
            ("graspable :- handle.", "graspable :- handle, small.".into()),
            "damaged",
        ),
        (("open :- concavity,", "open :- cup,".into()), "cycle"),
        (("linger: 10", "linger: 99999".into()), "`linger`"),
        (("format: 1", "format: 2".into()), "newer"),
    ] {
        assert!(text.contains(old), "{old}");
        let error = Model::load(&text.replace(old, &new)).unwrap_err();
        assert!(error.cause.contains(cause), "{new}: {error}");
    }
    for length in (1..text.len() - 2).step_by(7) {
        assert!(Model::load(&text[..length]).is_err());
    }
}
