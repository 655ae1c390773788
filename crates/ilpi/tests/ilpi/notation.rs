//! Reading and printing theories.

use ilpi::{MAX_DEPTH, MAX_NESTING, Theory};

fn printed(text: &str) -> String {
    let once = Theory::parse(text).unwrap().to_string();
    assert_eq!(Theory::parse(&once).unwrap().to_string(), once);
    once.trim_end().replace('\n', " ")
}

#[test]
fn every_form_is_read_and_printed_again() {
    for (text, expected) in [
        ("cup <- light, \\+ leaky.", "cup :- light, not(leaky)."),
        (
            "c=ei:-p-1=g,p3={a,g},age>=18.",
            "c=ei :- p-1=g, p3={a,g}, age >= 18.",
        ),
        (
            "r :- 2 of (a, b, c='dark red').",
            "r :- 2 of (a, b, c='dark red').",
        ),
        ("stop ::- p1=t.", "stop ::- p1=t."),
        ("a :- b ; c, d.", "a :- b. a :- c, d."),
        (
            "a :- not(b, c), (d ; e).",
            "a :- not(2 of (b, c)), 1 of (d, e).",
        ),
        ("a :- not b, not(not(c)).", "a :- not(b), c."),
        (
            "a :- x<-1.5, x =< .5, y>1e3.",
            "a :- x < -1.5, x <= 0.5, y > 1000.",
        ),
        ("a :- x \\= u, y != {v,w}.", "a :- not(x=u), not(y={v,w})."),
        ("a :- petal.length > 2.", "a :- petal.length > 2."),
        ("a :- \"it's\"=‘b c’, 'not'.", "a :- 'it''s'='b c', 'not'."),
        (
            "a :- b, true. b. c :- false.",
            "a :- b, true. b. c :- false.",
        ),
        (
            "a :- s={x,y}. s=x :- b. s=y :- c.",
            "a :- 1 of (s=x, s=y). s=x :- b. s=y :- c.",
        ),
        ("a :- /* b, */ c. % d", "a :- c."),
        ("a :- x > 1,2 of (b, c).", "a :- x > 1, 2 of (b, c)."),
    ] {
        assert_eq!(printed(text), expected);
    }
}

#[test]
fn a_file_as_people_save_it_reads_as_the_clean_one() {
    let messy = "\u{feff}% title\r\n\r\ncafe\u{301}\u{a0}:-\u{3000}Open ,\r\n\tHOT.\r\nopen:-hot.";
    assert_eq!(printed(messy), "café :- open, HOT. open :- HOT.");
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, cause) in [
        (
            "The Domain Theory (of cups):\na :- b.",
            1,
            "must begin with `%`",
        ),
        ("a :- b.\nm :- p-14 t, c.", 2, "did you mean `p-14=t`"),
        ("a :- b=dark red.", 1, "`'dark red'`"),
        ("a :- b\nb :- c.", 1, "a full stop after `b`"),
        ("a :- b,\n\n", 1, "the end of the text"),
        ("a :- b.\nb :- c.\nc :- not(a).", 3, "a -> b -> c -> a"),
        ("a :- a.", 1, "a -> a"),
        ("cup(X) :- light(X).", 1, "no arguments"),
        ("a :- 3 of (b, c).", 1, "can never hold"),
        ("a :- x > big.", 1, "expected a number"),
        ("a :- x > nan.", 1, "expected a number"),
        ("a :- x > 1,5.", 1, "write `1.5`"),
        ("a :- b.\n\nc :- 'd.", 3, "never closed"),
        (
            "a :- size=smal.\nsize=small :- b.",
            1,
            "did you mean `size=small`",
        ),
        ("false :- a, b.", 1, "built in"),
        ("not(a) :- b.", 1, "cannot be negated"),
        ("# cups\na :- b.", 1, "begins with `%`"),
        ("a :- b={c,d.", 1, "`,` or `}`"),
    ] {
        let error = Theory::parse(text).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
    assert!(
        Theory::parse("% nothing\n")
            .unwrap_err()
            .cause
            .contains("empty")
    );
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let nested = format!("a :- {}b.", "not(".repeat(100_000));
    assert!(Theory::parse(&nested).unwrap_err().cause.contains("nested"));
    let chain = |levels: usize| -> String {
        (0..levels)
            .map(|level| format!("h{level} :- h{}.\n", level + 1))
            .collect()
    };
    assert_eq!(Theory::parse(&chain(MAX_DEPTH)).unwrap().depth(), MAX_DEPTH);
    assert!(
        Theory::parse(&chain(50_000))
            .unwrap_err()
            .cause
            .contains("levels deep")
    );
}

#[test]
fn the_deepest_nesting_that_is_read_prints_as_text_that_loads() {
    let nested = |pairs| format!("a :- {}b{}.", "not 1 of (".repeat(pairs), ")".repeat(pairs));
    assert_eq!(
        printed(&nested(MAX_NESTING / 2)).matches("not(").count(),
        MAX_NESTING / 2
    );
    assert!(Theory::parse(&nested(MAX_NESTING / 2 + 1)).is_err());
}

#[test]
fn a_misspelt_head_is_pointed_out() {
    let warning = |text| Theory::parse(text).unwrap().warning();
    let misspelt = warning("cup :- graspble.\ngraspable :- handle.").unwrap();
    assert!(misspelt.contains("`graspable` (line 2)"), "{misspelt}");
    assert!(
        misspelt.ends_with("did you mean `graspable`?"),
        "{misspelt}"
    );
    assert_eq!(warning("class=a :- x.\nclass=b :- y."), None);
}

#[test]
fn the_evaluator_gives_the_worked_truth_table() {
    let theory = Theory::parse("g :- 2 of (a, b, h).\nh :- not(a), c.\nh :- a, not(c).").unwrap();
    assert_eq!(theory.goals(), [0]);
    let truths = (0..8).map(|bits| theory.evaluate(&[bits & 4 > 0, bits & 2 > 0, bits & 1 > 0])[0]);
    let expected = [false, false, false, true, true, false, true, true];
    assert_eq!(truths.collect::<Vec<_>>(), expected);
}
