//! Writes patterns back in the rule notation.

use unicode_normalization::UnicodeNormalization;

use super::tokens::{RESERVED, is_space};
use crate::rules::Parsed;
use crate::{Change, Source, Symbol, SymbolSet};

/// One item of a printed rule.
enum Part {
    Letter(Symbol),
    /// A class's name, which what follows it could lengthen, or the `0` that a digit could join.
    Word(String),
    Bracketed(String),
}

pub(crate) fn print_sequence(rules: &Parsed, slots: &[SymbolSet]) -> String {
    let parts = Vec::from_iter(slots.iter().map(|slot| set(rules, slot)));
    let [text] = joined(rules, [&parts]);
    text
}

pub(crate) fn print_rule(rules: &Parsed, slots: &[SymbolSet], change: &Change) -> String {
    let unread = change.reach().saturating_sub(slots.len());
    let slots = [&vec![rules.alphabet.wildcard(); unread], slots].concat();
    let at = |back: usize| &slots[slots.len() - 1 - back];
    let change = Change::from_sources(slots.len(), &simplified(change, &slots));
    let (start, end) = (slots.len() - change.reach(), slots.len() - change.margin());
    let mut sources = change.sources(change.reach());
    sources.truncate(sources.len() - change.margin());

    // A column for each position, with `0` where a side has nothing, pairs the sets by position.
    let nothing = || Part::Word("0".into());
    let mut columns = Vec::new();
    let mut unread = change.reach();
    for source in &sources {
        if let Some(back) = source.back() {
            columns.extend(
                (back + 1..unread)
                    .rev()
                    .map(|gone| (Some(set(rules, at(gone))), None)),
            );
            unread = back;
        }
        columns.push(match source {
            Source::New(symbol) => (None, Some(Part::Letter(*symbol))),
            Source::Mutated(back, symbol) => {
                (Some(set(rules, at(*back))), Some(Part::Letter(*symbol)))
            }
            Source::Kept(back) => (Some(set(rules, at(*back))), Some(set(rules, at(*back)))),
            Source::Mapped(back, map) => {
                let results = at(*back).iter().map(|symbol| map.get(symbol));
                (
                    Some(listed(rules, at(*back).iter())),
                    Some(listed(rules, results)),
                )
            }
        });
    }
    columns.extend(
        (change.margin()..unread)
            .rev()
            .map(|gone| (Some(set(rules, at(gone))), None)),
    );
    let is_variable =
        |part: &Option<Part>| matches!(part, Some(Part::Word(_) | Part::Bracketed(_)));
    let needs_columns = columns.iter().any(|(_, written)| is_variable(written));
    let (read, written): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let [read, written] = [read, written].map(|side| {
        let padded = side
            .into_iter()
            .filter_map(|part| part.or_else(|| needs_columns.then(nothing)));
        let parts = Vec::from_iter(padded);
        if parts.is_empty() {
            vec![nothing()]
        } else {
            parts
        }
    });

    let [left, right] = [&slots[..start], &slots[end..]]
        .map(|context| Vec::from_iter(context.iter().map(|slot| set(rules, slot))));
    let [read, written, left, right] = joined(rules, [&read, &written, &left, &right]);
    let mut words = vec![&read, "->", &written];
    if !(left.is_empty() && right.is_empty()) {
        words.extend(["/", &left, "_", &right]);
    }
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

/// The change's sources, without what `slots` make idle or constant.
fn simplified(change: &Change, slots: &[SymbolSet]) -> Vec<Source> {
    let mut sources = change.sources(slots.len());
    for source in &mut sources {
        let Some(back) = source.back() else { continue };
        let slot = &slots[slots.len() - 1 - back];
        if let Source::Mapped(_, map) = source {
            let results: SymbolSet = slot.iter().map(|symbol| map.get(symbol)).collect();
            if slot.is_disjoint(&map.moved()) {
                *source = Source::Kept(back);
            } else if let Some(symbol) = results.only() {
                *source = Source::Mutated(back, symbol);
            }
        }
        if matches!(source, Source::Mutated(_, symbol) if slot.only() == Some(*symbol)) {
            *source = Source::Kept(back);
        }
    }
    sources
}

fn set(rules: &Parsed, slot: &SymbolSet) -> Part {
    let wildcard = rules.alphabet.wildcard();
    let inner = slot.intersection(&wildcard);
    let name = rules.set_names.iter().find(|(named, _)| *named == inner);
    let part = match (inner.only(), name) {
        _ if inner.is_empty() => return Part::Bracketed("#".into()),
        _ if inner == wildcard => Part::Bracketed("*".into()),
        _ if inner.contains(Symbol::OTHER) => {
            let excluded = wildcard.difference(&inner);
            Part::Bracketed(format!("[^{}]", names(rules, excluded.iter())))
        }
        (Some(symbol), _) => Part::Letter(symbol),
        (None, Some((_, name))) => Part::Word(name.clone()),
        (None, None) if inner != *slot => Part::Bracketed(names(rules, inner.iter())),
        (None, None) => listed(rules, inner.iter()),
    };
    if inner == *slot {
        part
    } else {
        Part::Bracketed(format!("{{#,{}}}", text(rules, &part)))
    }
}

fn listed(rules: &Parsed, symbols: impl Iterator<Item = Symbol>) -> Part {
    Part::Bracketed(format!("{{{}}}", names(rules, symbols)))
}

fn names(rules: &Parsed, symbols: impl Iterator<Item = Symbol>) -> String {
    Vec::from_iter(symbols.map(|symbol| text(rules, &Part::Letter(symbol)))).join(",")
}

fn text(rules: &Parsed, part: &Part) -> String {
    match part {
        Part::Word(text) | Part::Bracketed(text) => text.clone(),
        Part::Letter(symbol) if symbol.index() < Symbol::FIRST_LETTER => {
            rules.alphabet.spell(&[*symbol])
        }
        Part::Letter(symbol) => {
            let name = rules.alphabet.name(*symbol);
            let needs_escape =
                name.starts_with(|c| RESERVED.contains(c) || ":$|?".contains(c) || is_space(c));
            format!("{}{name}", if needs_escape { "\\" } else { "" })
        }
    }
}

/// The sides' texts. They have spaces between their parts unless they read the same without.
fn joined<const N: usize>(rules: &Parsed, sides: [&Vec<Part>; N]) -> [String; N] {
    let texts = sides.map(|parts| Vec::from_iter(parts.iter().map(|part| text(rules, part))));
    let is_clear = sides.iter().zip(&texts).all(|(parts, texts)| {
        let letters = Vec::from_iter(parts.iter().zip(texts).map(|(part, text)| match part {
            Part::Letter(_) => text.as_str(),
            Part::Word(_) | Part::Bracketed(_) => "*",
        }));
        let tight: String = letters.concat().nfc().collect();
        let has_word = parts.len() > 1 && parts.iter().any(|part| matches!(part, Part::Word(_)));
        !has_word && rules.alphabet.split(&tight).eq(letters)
    });
    texts.map(|texts| texts.join(if is_clear { "" } else { " " }))
}
