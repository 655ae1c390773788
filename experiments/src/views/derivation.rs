//! A word's way through the string buffer and the change buffer, before and after chunking.

use report::{Block, Derivation, DerivationStep, Slot};
use rewrite::{Alphabet, ChunkInfo, Chunker, Edit, Engine, Rewriter, Step, Symbol};

const MAX_STEPS: usize = 8;
/// The symbols drawn on each side of the changes.
const CONTEXT: usize = 5;

/// The chunk's example, without the symbols at its ends that the chunk fires as well without.
pub fn short_example(chunker: &dyn Chunker, chunk: &ChunkInfo) -> Vec<Symbol> {
    let mut network = chunker.rewriter();
    let mut fires = |word: &[Symbol]| {
        let mut units = Vec::new();
        let ended = network.rewrite(&mut word.to_vec(), Some(&mut |step| units.push(step.unit)));
        ended.is_ok()
            && units
                .into_iter()
                .any(|unit| network.unit_name(unit) == chunk.name)
    };
    let example = chunker.rules().alphabet().parse(&chunk.example);
    let (mut word, mut cut) = (example.as_slice(), example.len() / 2);
    while cut > 0 {
        let shorter = [&word[cut..], &word[..word.len() - cut]];
        match shorter.into_iter().find(|part| fires(part)) {
            Some(part) => (word, cut) = (part, cut.min(part.len() / 2)),
            None => cut /= 2,
        }
    }
    word.to_vec()
}

/// The derivation of `word` by the rules alone, and by the network.
pub fn blocks(chunker: &dyn Chunker, word: &[Symbol], name: &str) -> Vec<Block> {
    let alphabet = chunker.rules().alphabet();
    let text = alphabet.spell(word);
    let draw = |rewriter: &mut dyn Rewriter, when: &str, how: &str| {
        let (mut symbols, mut steps) = (word.to_vec(), Vec::new());
        let mut keep = |step| steps.extend((steps.len() < MAX_STEPS).then_some(step));
        // A network that was trained as printed may loop.
        let firings = rewriter.rewrite(&mut symbols, Some(&mut keep)).ok()?;
        let (result, plural) = (
            alphabet.spell(&symbols),
            if firings == 1 { "" } else { "s" },
        );
        let cut = if firings > MAX_STEPS {
            format!(" The first {MAX_STEPS} are drawn.")
        } else {
            String::new()
        };
        let caption = format!(
            "{when} chunking, {how} take {text} to {result} in {firings} firing{plural}.{cut}"
        );
        let picture = derivation(&steps, rewriter, alphabet)?.draw();
        Some(Block::figure(
            format!("{name}-{}", when.to_lowercase()),
            caption,
            picture,
        ))
    };
    let before = draw(&mut Engine::new(chunker.rules()), "Before", "the rules");
    let after = draw(&mut *chunker.rewriter(), "After", "the units");
    before.into_iter().chain(after).collect()
}

fn derivation(steps: &[Step], rewriter: &dyn Rewriter, alphabet: &Alphabet) -> Option<Derivation> {
    let name = |&symbol: &Symbol| match symbol {
        Symbol::START | Symbol::END => "#".to_owned(),
        _ => alphabet.spell(&[symbol]),
    };
    let mut drawn: Vec<_> = (steps.iter())
        .map(|step| DerivationStep {
            unit: rewriter.unit_name(step.unit),
            slots: slots(step, name),
        })
        .collect();
    let changed = drawn.iter().flat_map(|step| step.slots.iter().enumerate());
    let changed: Vec<_> = changed
        .filter(|(_, slot)| !slot.change.is_empty())
        .map(|(place, _)| place)
        .collect();
    let start = changed.iter().min()?.saturating_sub(CONTEXT);
    let length = changed.iter().max()? + CONTEXT + 1 - start;
    for step in &mut drawn {
        step.slots = step.slots.drain(..).skip(start).take(length).collect();
    }
    let result = steps
        .last()?
        .after
        .iter()
        .skip(start)
        .take(length)
        .map(name)
        .collect();
    Some(Derivation {
        steps: drawn,
        result,
    })
}

/// An insertion gets a slot of its own, with no symbol in it.
fn slots(step: &Step, name: impl Fn(&Symbol) -> String) -> Vec<Slot> {
    let slot = |symbol| Slot {
        symbol: name(symbol),
        change: String::new(),
    };
    let mut slots: Vec<_> = step.before.iter().map(slot).collect();
    let end = step.before.len() - step.offset;
    for (back, edit) in step.change.edits().iter().rev() {
        let gap = end - back;
        match edit {
            Edit::Insert(symbol) => slots.insert(
                gap,
                Slot {
                    symbol: String::new(),
                    change: format!("+{}", name(symbol)),
                },
            ),
            Edit::Delete => slots[gap - 1].change = "∅".to_owned(),
            Edit::Mutate(symbol) => slots[gap - 1].change = name(symbol),
            Edit::Map(map) => slots[gap - 1].change = name(&map.get(step.before[gap - 1])),
        }
    }
    slots
}
