use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textfile::{InputError, Sheet};

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Vec<String>>, InputError> {
    let mut sheet = Sheet::new(text.as_ref())?;
    let mut rows = vec![sheet.header().to_vec()];
    while let Some(row) = sheet.next_row()? {
        rows.push(row.cells().map(str::to_owned).collect());
    }
    Ok(rows)
}

fn numbers(text: &str) -> Result<Vec<Option<f64>>, InputError> {
    let mut sheet = Sheet::new(text.as_bytes())?;
    let mut values = Vec::new();
    while let Some(row) = sheet.next_row()? {
        values.push(row.number(1)?);
    }
    Ok(values)
}

#[test]
fn saved_forms_give_the_clean_table() {
    let clean = [
        ["a", "b", "c"],
        ["1", "é", ""],
        ["0", "y", "2"],
        ["1", "z", "3"],
    ];
    for saved in [
        "a,b,c\n1,é,\n0,y,2\n1,z,3",
        "\u{feff}\"a\";b;c\r\n1;e\u{301};\r\n\r\n;;\r\n0;\"y\";2\r\n1;z;\"3\"\r\n",
        "a\tb\tc\r1\té\t\r0\ty\t2\r1\tz\t3\r",
        "Cups, as of May\n\na,b,c\n1,é,\n0,y,2\n1,z,3\n",
        "Cups,,,\n,,,\na,b,c,\n1,é,,\n0,y,2,\n1,z,3,\n",
        "sep=;\na;b;c\n1;é;\n0;y;2\n1;z;3\n",
        ",a,b,c\n0,1,é,\n1,0,y,2\n2,1,z,3\n",
        "a,b,c\n1,1,é,\n2,0,y,2\n3,1,z,3\n",
        " a\u{a0}, b ,c\n1, \"é\" ,\u{a0}\n0,y,2\n1,z,3\n",
        "a,,b,c\n1,,é,\n0,,y,2\n1,,z,3\n",
    ] {
        assert_eq!(read(saved).unwrap(), clean, "{saved:?}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, cause) in [
        (
            &b"a,b\r\n\r\n1,2\r\n\r\n3\r\n4,5"[..],
            Some(5),
            "has 1 cells",
        ),
        (b"a,b\n\"x\ny\",2\n1,2,3\n4,5", Some(4), "no name"),
        (b"a,,c\n1,2,3\n4,5,6\n", Some(2), "no name"),
        (b"a,b,c\n1,0,1,1\n0,0,1,1\n", Some(2), "no name"),
        (b"a,b\n1,2\n3,\"4\n5,6\n", Some(3), "never closes"),
        (b"a,b\n1,caf\xe9\n", Some(2), "UTF-8"),
        (b"\xff\xfea\0,\0b\0", Some(1), "UTF-8"),
        (b"Size,size\n1,2\n", Some(1), "letter case"),
        (b"\n,,\n", None, "empty"),
    ] {
        let error = read(text).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(cause),
            "{cause}: {error}"
        );
    }
}

#[test]
fn an_endless_row_is_refused() {
    let endless = std::io::Read::chain(&b"a,b\n1,2\n3,"[..], std::io::repeat(b'x'));
    let mut sheet = Sheet::new(endless).unwrap();
    assert_eq!(sheet.next_row().unwrap().unwrap().cell(1), "2");
    assert!(sheet.next_row().err().unwrap().cause.contains("16 MiB"));
}

#[test]
fn the_decimal_mark_is_taken_from_the_table() {
    let commas = "k;v\na;1,5\nb;1,234\nc;−2\nd;1.234,5\ne;1 000\nf;nan\ng;1,2,3\n";
    let expected = [
        Some(1.5),
        Some(1.234),
        Some(-2.0),
        Some(1234.5),
        Some(1000.0),
        None,
        None,
    ];
    assert_eq!(numbers(commas).unwrap(), expected);
    let points = "k,v\na,1.5\nb,\"1,234\"\nc,1.234\nd,1e3\n";
    assert_eq!(
        numbers(points).unwrap(),
        [1.5, 1234.0, 1.234, 1000.0].map(Some)
    );
}

#[test]
fn an_ambiguous_number_is_refused() {
    for text in ["k,v\na,2\nb,\"1,234\"\n", "k;v\na;0,5\nb;1.234\n"] {
        let error = numbers(text).unwrap_err();
        assert!(
            error.line == Some(3) && error.cause.contains("1.234 or 1234"),
            "{error}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_a_csv_writer_saves_comes_back(
        rows in prop::collection::vec(prop::array::uniform3("[a-z][a-z,;\" \n]{0,4}[0-9]"), 1..20),
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["a", "b", "c"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        prop_assert_eq!(&read(writer.into_inner().unwrap()).unwrap()[1..], rows);
    }
}
