use textfile::versioned::{from_ron, kind_of, to_ron};

type Model = Vec<(String, Option<f32>)>;

fn saved(format: u32) -> (Model, String) {
    let model = vec![
        ("a\u{a0}\u{3000}\u{202f}\u{feff}\"b".to_owned(), Some(0.1)),
        (String::new(), None),
    ];
    let text = to_ron("toy", format, &model);
    (model, text)
}

#[test]
fn a_model_comes_back_whole_even_after_an_editor_saved_it() {
    let (model, text) = saved(1);
    let edited = format!("\u{feff}{}", text.replace('\n', "\u{a0}\r\n"));
    assert_eq!(kind_of(&edited).as_deref(), Some("toy"));
    assert_eq!(from_ron("toy", 1, &text), Ok(model.clone()));
    assert_eq!(from_ron("toy", 1, &edited), Ok(model));
}

#[test]
fn other_files_are_refused_with_the_reason() {
    let cause = |kind, text: &str| from_ron::<Model>(kind, 1, text).unwrap_err().cause;
    let (_, text) = saved(1);
    assert!(cause("tool", &text).contains("of kind `toy`"));
    assert!(cause("toy", &saved(2).1.replace("model", "network")).contains("newer"));
    assert!(cause("toy", &text[..text.len() - 9]).contains("damaged"));
    assert!(cause("toy", "cup :- light.").contains("not a model file"));
}
