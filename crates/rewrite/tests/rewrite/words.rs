//! Word lists as people save them.

use std::io::Read;

use rand::seq::IndexedRandom;
use rewrite::WordList;
use unicode_normalization::UnicodeNormalization;

use crate::{parse, rewrite_list, seeded};

/// Gives one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut bytes[..1])
    }
}

#[test]
fn line_ends_and_outer_spaces_make_no_difference() {
    for mode in ["stream", "cascade"] {
        let rules = parse(mode, "é -> b / # _; 0 -> y / x _ #");
        let saved = "\u{feff}éx\r\n\r\n \u{a0}éx\t\r \néx éx\u{3000}".as_bytes();
        let expected = "bxy\n\nbxy\n\nbx éxy\n";
        assert_eq!(rewrite_list(&rules, saved).unwrap(), expected);
        assert_eq!(rewrite_list(&rules, Trickle(saved)).unwrap(), expected);
    }
}

#[test]
fn another_encoding_and_an_endless_line_are_refused() {
    let rules = parse("cascade", "a -> b");
    let error = rewrite_list(&rules, &b"a\nb\ncaf\xe9\n"[..]).unwrap_err();
    assert!(error.line == Some(3) && error.cause.contains("UTF-8"));
    let error = rewrite_list(&rules, std::io::repeat(b'a')).unwrap_err();
    assert!(error.cause.contains("at most"));
}

#[test]
fn any_text_divides_as_the_unicode_libraries_say() {
    let rules = parse("cascade", "symbols ts tsʰ t͡ɕ kʲ é̃ 가나; s -> ṣ / _ क्षि");
    let characters = Vec::from_iter(
        "tstsʰ\u{361}ɕkʲeéa \u{301}\u{303}\u{323}\u{212b}가나ᄀ\u{1161}\u{11a8}क\u{94d}ष\u{93f}👩\u{200d}🇵🇱\u{600}𝔞".chars(),
    );
    let random = &mut seeded(1);
    let mut lines = Vec::from_iter((0..20_000).map(|count| {
        String::from_iter((0..1 + count % 9).flat_map(|_| characters.choose(random)))
    }));
    lines.push(format!("a{}ts", "\u{301}".repeat(2000)));
    let list = lines.join("\n");
    let (mut words, mut lines) = (WordList::new(&rules, list.as_bytes()), lines.iter());
    let (mut word, mut written) = (Vec::new(), Vec::new());
    while words.read_block().unwrap() {
        while words.read_word(&mut word) {
            let line = lines.next().unwrap().trim();
            let expected = rules.alphabet().parse(line);
            assert!(
                word.iter()
                    .map(|s| s.index())
                    .eq(expected.iter().map(|s| s.index())),
                "{line:?}"
            );
            word.push(rewrite::Symbol::END);
            words.write_lines(&word, &mut written);
            assert_eq!(written, (String::from_iter(line.nfc()) + "\n").as_bytes());
            word.clear();
            written.clear();
        }
    }
    assert_eq!(lines.next(), None);
}

#[test]
fn any_number_of_unknown_symbols_pass_through() {
    let marked = ('一'..)
        .take(20_000)
        .flat_map(|base| ('\u{300}'..'\u{305}').map(move |mark| (base, mark)));
    let list = String::from_iter(marked.map(|(base, mark)| format!("a{base}{mark}\n")));
    let rewritten = rewrite_list(&parse("cascade", "a -> b / _ * #"), list.as_bytes()).unwrap();
    assert!(rewritten == list.replace('a', "b"));
}
