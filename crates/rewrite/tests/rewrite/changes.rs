//! The change buffer.

use rand::RngExt;
use rewrite::{Change, Edit, Symbol};

use crate::{parse, seeded, table_2};

#[test]
fn r1_then_r2_is_the_papers_chunk() {
    let rules = parse("stream", "D -> B / _ E; A -> C / _ B");
    let [r1, r2] = rules.patterns() else {
        panic!("each rule is one pattern")
    };
    let chunk = r1.change.then(&r2.change, 1);
    let slots = Vec::from_iter(rules.alphabet().parse("ADE").into_iter().map(Into::into));
    assert_eq!(rules.notation(&slots, &chunk), "AD -> CB / _ E");
}

#[test]
fn a_composed_change_does_what_its_parts_do() {
    let random = &mut seeded(1);
    for _ in 0..3000 {
        let mut letter = || Symbol::from_index(random.random_range(3..7));
        let word = Vec::from_iter((0..16).map(|_| letter()));
        let mut letters = Vec::from_iter((0..32).map(|_| letter())).into_iter();
        let mut letter = || letters.next().unwrap();
        let [first, second] = [(); 2].map(|()| {
            let edits = (0..random.random_range(0..5)).map(|_| {
                let edit = match random.random_range(0..4) {
                    0 => Edit::Delete,
                    1 => Edit::Insert(letter()),
                    2 => Edit::Mutate(letter()),
                    _ => Edit::Map(vec![(letter(), letter()), (letter(), letter())].into()),
                };
                (random.random_range(0..4), edit)
            });
            Change::new(edits)
        });
        let offset = random.random_range(0..4);
        let (mut in_turn, mut at_once, mut resolved) = (word.clone(), word.clone(), word.clone());
        first.apply(&mut in_turn);
        second.shifted(offset).apply(&mut in_turn);
        let composed = first.then(&second, offset);
        composed.apply(&mut at_once);
        composed.resolved(&word).apply(&mut resolved);
        assert_eq!(
            (&at_once, &resolved),
            (&in_turn, &in_turn),
            "{first:?} {second:?} {offset}"
        );
    }
}

#[test]
fn no_edit_touches_an_edge_or_leaves_the_buffer() {
    let letter = table_2().alphabet().parse("A")[0];
    let mut buffer = vec![Symbol::START, letter, Symbol::END];
    let edits = [0, 2, 9].map(|back| (back, Edit::Delete));
    let insertions = [0, 3, 9].map(|back| (back, Edit::Insert(letter)));
    assert!(!Change::new(edits.into_iter().chain(insertions)).apply(&mut buffer));
    assert_eq!(buffer, [Symbol::START, letter, Symbol::END]);
}
