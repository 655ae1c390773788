//! The paper's external teacher, who installs the rules from examples.

use netcore::random::Generator;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rewrite::{Pattern, Symbol};

use crate::Params;
use crate::network::{Activity, Head, Trainee};
use crate::window::Windows;

/// The share of examples that show an edge of the word, for each edge.
const EDGE_SHARE: f64 = 0.1;
/// Past this many patterns the teacher's time is shared among them.
const PATTERNS_IN_FULL: usize = 200;

/// Trains α on random windows, matches and near misses, in equal parts. β starts as its copy.
pub(crate) fn install(
    windows: &Windows,
    patterns: &[Pattern],
    params: &Params,
    trainee: &mut Trainee,
    random: &mut Generator,
) {
    let letters = windows.letters();
    let members: Vec<Vec<Vec<Symbol>>> = patterns
        .iter()
        .map(|pattern| {
            pattern
                .slots
                .iter()
                .map(|set| set.iter().collect())
                .collect()
        })
        .collect();
    let (mut symbols, mut window, mut target) = (Vec::new(), Vec::new(), Vec::new());
    let mut activity = Activity::default();
    for example in 0..params.examples as usize * patterns.len().min(PATTERNS_IN_FULL) {
        draw(&letters, windows.width, random, &mut symbols);
        if random.random_bool(EDGE_SHARE) {
            symbols[random.random_range(0..windows.width)] = Symbol::START;
        }
        if random.random_bool(EDGE_SHARE) {
            symbols[windows.width - 1] = Symbol::END;
        }
        if example % 3 > 0 {
            let slots = &members[random.random_range(0..members.len())];
            let matched = &mut symbols[windows.width - slots.len()..];
            for (symbol, slot) in matched.iter_mut().zip(slots) {
                *symbol = *slot.choose(random).unwrap_or(symbol);
            }
            if example % 3 == 2 {
                matched[random.random_range(0..slots.len())] = letter(&letters, random);
            }
        }
        let start = symbols.iter().rposition(|&symbol| symbol == Symbol::START);
        let shown = &symbols[start.unwrap_or(0)..];
        let fired = patterns.iter().find(|pattern| pattern.matches_end(shown));
        let lit = fired.map(|pattern| trainee.encode(&pattern.change.resolved(shown)));
        trainee.pattern(&lit.unwrap_or_default(), &mut target);
        windows.read(shown, true, &mut window);
        activity.show(windows, &window);
        trainee.backpropagate(
            Head::Alpha,
            &target,
            params.teacher_rate,
            0.0,
            &mut activity,
        );
    }
    trainee.beta.clone_from(&trainee.network.alpha);
}

/// Fills `symbols` with `length` random letters.
pub(crate) fn draw(
    letters: &[Symbol],
    length: usize,
    random: &mut Generator,
    symbols: &mut Vec<Symbol>,
) {
    symbols.clear();
    symbols.resize_with(length, || letter(letters, random));
}

fn letter(letters: &[Symbol], random: &mut Generator) -> Symbol {
    letters[random.random_range(0..letters.len())]
}
