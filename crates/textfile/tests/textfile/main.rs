//! Tests of the public interface.

mod sheet;
mod versioned;

#[test]
fn formulas_become_text_and_numbers_stay_numbers() {
    let cells = ["=1+1", "@x", "-a", " +b", "-1.5", "-", "cup"].map(textfile::as_text);
    assert_eq!(cells, ["'=1+1", "'@x", "'-a", "' +b", "-1.5", "-", "cup"]);
}

#[test]
fn decoding_drops_the_mark_and_names_a_bad_line() {
    assert_eq!(textfile::decode("\u{feff}é".as_bytes()), Ok("é"));
    assert_eq!(textfile::decode(b"a\nb\n\xe9").unwrap_err().line, Some(3));
}

#[test]
fn only_a_near_name_is_suggested() {
    let known = ["handle", "light"];
    assert_eq!(
        textfile::did_you_mean("Hnadle", known),
        "; did you mean `handle`?"
    );
    assert_eq!(textfile::did_you_mean("colour", known), "");
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.ron");
    textfile::disk::write(&path, "old").unwrap();
    let failure = textfile::disk::write_with(&path, |file| {
        file.write_all(&[b'x'; 100_000])?;
        Err(std::io::ErrorKind::StorageFull.into())
    });
    assert!(
        failure
            .unwrap_err()
            .to_string()
            .contains("model.ron: cannot be written")
    );
    assert_eq!(textfile::disk::read(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn deep_nesting_in_ron_is_refused() {
    let error = textfile::parse_ron::<ron::Value>(&"[".repeat(100_000)).unwrap_err();
    assert_eq!(error.cause, "brackets are nested too deeply");
}
