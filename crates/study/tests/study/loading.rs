use crate::{experiment, finish, load};

fn claim(quantity: &str) -> String {
    experiment(&format!(
        "claims: [(id: \"c\", source: \"\", statement: \"\", paper: \"\", expect: Reproduced,\n\
         checks: [(label: \"it\", is: Above(0), of: {quantity})])]"
    ))
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let plain = experiment("");
    let hundred = format!("{:?}", Vec::from_iter(0..400));
    for (text, line, cause) in [
        (
            plain.replace("slope: 2", "slop: 2"),
            8,
            "did you mean `slope`?",
        ),
        (plain.replace("slope: 2", "slope: 20"), 8, "`slope` is 20.0"),
        (plain.replace("slope: 2", "slope: NaN"), 8, "`slope` is NaN"),
        (
            plain.replace("slope: 2", "file: \"absent.csv\""),
            8,
            "absent.csv: cannot be read",
        ),
        (plain.replace("trials: 5", "trials: 0"), 3, "at least 1"),
        (
            plain.replace("trials: 5", "trials: 9000000000"),
            3,
            "the limit is",
        ),
        (plain.replace("=steep", "gentle"), 6, "stands twice"),
        (
            plain.replace("\"toy\"", "\"../toy\""),
            2,
            "will name a file",
        ),
        (
            claim(r#"Mean(condition: "gentle", metric: "hieght")"#),
            11,
            "did you mean `height`?",
        ),
        (
            claim(r#"Mean(condition: "flat", metric: "height")"#),
            11,
            "unknown condition `flat`",
        ),
        (
            claim(r#"Mean(condition: "gentle", metric: "noise")"#),
            11,
            "say where with `at`",
        ),
        (
            experiment("sweep: [(key: \"slope\",\nvalues: [1, 11])]"),
            11,
            "`slope` is 11.0",
        ),
        (
            experiment("sweep: [(key: \"slop\", values: [1])]"),
            10,
            "did you mean `slope`?",
        ),
        (
            experiment("sweep: [(key: \"setting\", values: [Odd])]"),
            10,
            "cannot be Odd",
        ),
        (
            experiment(&format!(
                "sweep: [(key: \"a\", values: {hundred}), (key: \"b\", values: {hundred})]"
            )),
            10,
            "160000 points",
        ),
    ] {
        for saved in [
            text.clone(),
            format!("\u{feff}{}", text.replace('\n', "\u{a0}\r\n")),
        ] {
            let error = load(&saved, &[]).err().expect(cause);
            assert!(
                error.fault.line == Some(line) && error.fault.cause.contains(cause),
                "{cause}: {error}"
            );
        }
    }
}

#[test]
fn overrides_set_parameters_and_replace_swept_values() {
    let heights = |rest: &str, overrides: &[&str]| {
        let place = tempfile::tempdir().unwrap();
        let summary = finish(place.path(), &load(&experiment(rest), overrides).unwrap())
            .unwrap()
            .summary;
        Vec::from_iter(
            summary
                .iter()
                .filter(|row| row.metric == 0)
                .map(|row| row.estimate.mean),
        )
    };
    let sweep =
        r#"sweep: [(key: "Line.slope", values: [1, .5]), (key: "setting", values: [Default])]"#;
    assert_eq!(heights("", &["slope=3", "trials=3"]), [3.0, 3.0]);
    assert_eq!(heights(sweep, &[]), [2.0, 2.0, 1.0, 1.0]);
    assert_eq!(
        heights(sweep, &["slope=4", "setting=AsPrinted"]),
        [8.0, 8.0]
    );
    assert_eq!(heights(sweep, &["slope=[0, 5]"]), [0.0, 0.0, 10.0, 10.0]);
}
