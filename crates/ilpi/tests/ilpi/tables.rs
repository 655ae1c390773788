//! What conditions mean on the cells of a table.

use ilpi::{Chunks, Classes, Table, Theory};

fn table(csv: &str) -> Table {
    Table::read(csv.as_bytes()).unwrap()
}

/// The truth of the one condition in `body` on each of `cells`, as ones and zeros.
fn on(body: &str, cells: &[&str]) -> Result<String, String> {
    let theory = Theory::parse(&format!("goal :- {body}.")).unwrap();
    let rows: String = cells.iter().map(|cell| format!("0;{cell}\n")).collect();
    let truths = table(&format!("other;X\n{rows}")).truths(theory.features());
    let digits = |truths: ndarray::Array2<bool>| {
        let digit = |&truth| if truth { '1' } else { '0' };
        truths.iter().map(digit).collect()
    };
    truths.map(digits).map_err(|error| error.to_string())
}

#[test]
fn spelling_does_not_matter_and_missing_cells_pass_no_test() {
    let flags = ["1", "Yes", "TRUE", "1.0", "y", "0", "NO", "", "?", "NA"];
    assert_eq!(on("x", &flags).unwrap(), "1111100000");
    let colours = ["red", "RED", "Écru", "blue", "?", "unheard of"];
    assert_eq!(on("x={Red,écru}", &colours).unwrap(), "111000");
    assert_eq!(on("x=2", &["2", "2.0", "02", "20"]).unwrap(), "1110");
    assert_eq!(on("x=yes", &["TRUE", "1", "no", "y"]).unwrap(), "1100");
    assert_eq!(on("x=na", &["NA", "EU", ""]).unwrap(), "100");
    let ages = ["17,5", "18", "-3", "NaN", "18,5"];
    assert_eq!(on("x < 18", &ages).unwrap(), "10100");
    assert_eq!(on("x >= 18", &ages).unwrap(), "01001");
}

#[test]
fn a_cell_or_column_that_does_not_fit_is_named() {
    let error = on("x", &["1", "0", "maybe"]).unwrap_err();
    assert!(error.starts_with("line 4: in column `X`, `maybe` is neither yes nor no"));
    let error = on("x > 1", &["3", "yes"]).unwrap_err();
    assert!(error.starts_with("line 3: in column `X`, `yes` is not a number"));
    let error = on("othre", &["1"]).unwrap_err();
    assert!(error.starts_with("line 1: the table has no column `othre`"));
    assert!(error.ends_with("did you mean `other`?"));
    let error = Table::read(&b"a,b\n"[..]).unwrap_err();
    assert!(error.cause.starts_with("the table is empty"));
}

#[test]
fn chunks_give_what_the_whole_table_gives() {
    let theory = Theory::parse("goal :- n > 9000, word={w7,w19999,w77777}.").unwrap();
    let features = theory.features();
    let row = |n| match n {
        12_000 => "x,,w\n".to_owned(),
        _ => format!("x,{n},w{n}\n"),
    };
    let csv = "unused,n,word\n".to_owned() + &(0..20_000).map(row).collect::<String>();
    let mut chunks = Chunks::new(csv.as_bytes(), features).unwrap();
    let streamed = chunks
        .by_ref()
        .map(|c| c.unwrap().truths(features).unwrap());
    let streamed: Vec<bool> = streamed.flatten().collect();

    let holds = |n| [n > 9000 && n != 12_000, n == 7 || n == 19_999];
    assert_eq!(streamed, (0..20_000).flat_map(holds).collect::<Vec<_>>());
    let whole = table(&csv);
    assert_eq!(whole.missing(features), [(12_000, "n")]);
    assert_eq!(chunks.warnings(features), whole.warnings(features));
    let [absent, missing] = &whole.warnings(features)[..] else {
        panic!("two warnings are due");
    };
    assert!(absent.contains("`w77777`, which never occurs in column `word`"));
    assert!(missing.contains("`n` has a missing cell on line 12002"));
}

#[test]
fn the_commonest_other_label_is_the_answer_when_no_goal_holds() {
    let theory = Theory::parse("kind=b :- x. kind=a :- not(x).").unwrap();
    assert_eq!(Classes::new(&theory).name(None), "none");
    let table = table("x,Kind\n1,A\n1,rest\n1,odd\n1,REST\n1,?\n0,b\n");
    let classes = Classes::labelled(&theory, &table).unwrap();
    assert_eq!(classes.names(), ["b", "a", "odd", "rest"]);
    assert_eq!(classes.name(None), "rest");
    let labels = [Some(1), Some(3), Some(2), Some(3), None, Some(0)];
    assert_eq!(classes.labels(&table).unwrap(), labels);

    let two_goals = Theory::parse("cup :- x. bowl :- not(x).").unwrap();
    let error = Classes::labelled(&two_goals, &table).unwrap_err();
    assert!(error.cause.contains("`cup`, `bowl`"));
}
