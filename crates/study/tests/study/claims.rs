use study::ClaimOutcome;
use study::config::Verdict;

use crate::{experiment, finish, load};

const GENTLE: &str = r#"(condition: "gentle", metric: "height")"#;
const STEEP: &str = r#"(condition: "=steep", metric: "height")"#;

fn judge(quantity: &str, test: &str) -> ClaimOutcome {
    let text = experiment(&format!(
        r#"claims: [(id: "c", source: "", statement: "", paper: "", expect: Reproduced, checks: [
            (label: "it", of: {quantity}, is: {test}),
            (label: "four", of: Mean{STEEP}, is: Reported),
        ])]"#
    ));
    let place = tempfile::tempdir().unwrap();
    finish(place.path(), &load(&text, &[]).unwrap())
        .unwrap()
        .claims
        .remove(0)
}

#[test]
fn each_quantity_has_its_worked_value() {
    for (quantity, measured) in [
        (format!("Mean{GENTLE}"), "2 [0.0368, 3.96]"),
        (format!("Least{STEEP}"), "0"),
        (format!("Greatest{STEEP}"), "8"),
        (
            format!("Difference({GENTLE}, {STEEP})"),
            "-2 [-3.96, -0.0368]",
        ),
        (format!("Ratio({STEEP}, {GENTLE})"), "2 [2, 2]"),
    ] {
        assert_eq!(judge(&quantity, "AtMost(9)").checks[0].measured(), measured);
    }
}

#[test]
fn each_test_passes_and_fails() {
    for (passing, failing) in [
        ("Near(3, 1)", "Near(3, 0.9)"),
        ("AtLeast(2)", "Above(2)"),
        ("AtMost(2)", "Below(2)"),
        (r#"BelowCheck("four")"#, r#"BelowCheck("it")"#),
    ] {
        let [passed, failed] = [passing, failing].map(|test| judge(&format!("Mean{GENTLE}"), test));
        assert!(passed.is_expected() && passed.reason.is_none(), "{passing}");
        assert_eq!(passed.setting, "as printed, default");
        assert!(
            failed.verdict == Verdict::Differs && !failed.is_expected(),
            "{failing}"
        );
        assert!(failed.reason.unwrap().starts_with("it: 2 "));
    }
}

#[test]
fn conditions_share_their_random_numbers() {
    let noise = |series: &str| series.replace(r#""height""#, r#""noise", at: 5"#);
    let claim = judge(
        &format!("Difference({}, {})", noise(GENTLE), noise(STEEP)),
        "Near(0, 0)",
    );
    assert_eq!(claim.checks[0].measured(), "0 [0, 0]");
}

#[test]
fn a_place_that_no_trial_recorded_fails_its_check() {
    let claim = judge(
        r#"Mean(condition: "gentle", metric: "noise", at: 6)"#,
        "AtMost(1)",
    );
    assert_eq!(claim.reason.unwrap(), "it: not recorded, not ≤ 1.");
}
