//! Expands a rule's target and result into what is read and what is written in its place.

use rustc_hash::FxHashMap;

use super::Fault;
use super::items::{Choice, Item, Scope};
use super::pairing::partners;
use super::sequences::Sequence;
use crate::features::Bundle;
use crate::{Source, Symbol, SymbolMap, SymbolSet};

/// One fixed-length target with its result.
#[derive(Clone, Default)]
pub(super) struct Core {
    pub slots: Sequence,
    pub sources: Vec<Source>,
}

impl Core {
    /// `slots` become `written`. Symbols that both begin or end with are kept, and the others are
    /// mutated as far as they line up.
    fn replacing(slots: Sequence, written: &[Symbol]) -> Self {
        let is_kept = |(slot, symbol): &(&SymbolSet, &Symbol)| slot.only() == Some(**symbol);
        let head = slots.iter().zip(written).take_while(is_kept).count();
        let tails = slots[head..].iter().rev().zip(written[head..].iter().rev());
        let tail = tails.take_while(is_kept).count();
        let sources = written.iter().enumerate().map(|(place, &symbol)| {
            let written_back = written.len() - 1 - place;
            if written_back < tail {
                Source::Kept(written_back)
            } else if place + tail >= slots.len() {
                Source::New(symbol)
            } else if slots[place].only() == Some(symbol) {
                Source::Kept(slots.len() - 1 - place)
            } else {
                Source::Mutated(slots.len() - 1 - place, symbol)
            }
        });
        Self {
            sources: sources.collect(),
            slots,
        }
    }

    fn keeping(slots: Sequence) -> Self {
        let sources = (0..slots.len()).rev().map(Source::Kept).collect();
        Self { slots, sources }
    }

    fn mapping(slot: SymbolSet, map: SymbolMap) -> Self {
        Self {
            slots: vec![slot],
            sources: vec![Source::Mapped(0, map)],
        }
    }

    fn followed_by(&self, next: &Self) -> Self {
        let mut sources = self.sources.clone();
        for source in &mut sources {
            if let Source::Kept(back) | Source::Mapped(back, _) | Source::Mutated(back, _) = source
            {
                *back += next.slots.len();
            }
        }
        sources.extend_from_slice(&next.sources);
        let slots = [&self.slots[..], &next.slots].concat();
        Self { slots, sources }
    }
}

pub(super) fn cores(
    target: &[Item],
    result: &[Item],
    scope: &mut Scope<'_>,
) -> Result<Vec<Core>, Fault> {
    let mut all = vec![Core::default()];
    let (mut read, mut written) = (0, 0);
    for (from, to) in partners(target, result)? {
        let before = fixed(&target[read..from], &result[written..to], scope)?;
        all = product(all, &before, scope)?;
        let pair = paired(&target[from], &result[to], scope)?;
        all = product(all, &pair, scope)?;
        (read, written) = (from + 1, to + 1);
    }
    let rest = fixed(&target[read..], &result[written..], scope)?;
    product(all, &rest, scope)
}

fn product(heads: Vec<Core>, tails: &[Core], scope: &mut Scope<'_>) -> Result<Vec<Core>, Fault> {
    if matches!(tails, [tail] if tail.slots.is_empty() && tail.sources.is_empty()) {
        return Ok(heads);
    }
    let mut all = Vec::new();
    for head in &heads {
        for tail in tails {
            let core = head.followed_by(tail);
            scope
                .budget
                .spend_sequence(core.slots.len().max(core.sources.len()))?;
            all.push(core);
        }
    }
    Ok(all)
}

/// Whatever `target` matches becomes the one string that `result` names.
fn fixed(target: &[Item], result: &[Item], scope: &mut Scope<'_>) -> Result<Vec<Core>, Fault> {
    let written = literal(&scope.sequences(result)?.concat())?;
    let ways = scope.sequences(target)?;
    scope.budget.spend(ways.len() * written.len())?;
    Ok(ways
        .into_iter()
        .map(|slots| Core::replacing(slots, &written))
        .collect())
}

fn literal(slots: &[SymbolSet]) -> Result<Vec<Symbol>, Fault> {
    let symbols = slots.iter().map(|slot| match slot.only() {
        _ if slot.contains(Symbol::START) => Err("a rule can't write `#`; put it in the context"),
        None | Some(Symbol::OTHER) => Err("a set in the result must list plain symbols"),
        Some(symbol) => Ok(symbol),
    });
    symbols.collect::<Result<_, _>>().map_err(Fault::from)
}

fn paired(read: &Item, written: &Item, scope: &mut Scope<'_>) -> Result<Vec<Core>, Fault> {
    match (read, written) {
        (Item::Optional(read), Item::Optional(written)) => {
            Ok([cores(read, written, scope)?, vec![Core::default()]].concat())
        }
        (Item::Choice(read), Item::Choice(written)) if read != written => {
            paired_sets(read, written, scope)
        }
        (_, Item::Bundle(bundle, _)) => altered(read, bundle, scope),
        _ => {
            let ways = scope.sequences(std::slice::from_ref(read))?;
            Ok(ways.into_iter().map(Core::keeping).collect())
        }
    }
}

/// Pairs of single symbols make one map, however many they are.
fn paired_sets(read: &Choice, written: &Choice, scope: &Scope<'_>) -> Result<Vec<Core>, Fault> {
    let (mut cores, mut pairs) = (Vec::new(), Vec::new());
    let mut results = FxHashMap::default();
    for (slots, result) in read.members.iter().zip(&written.members) {
        if *results.entry(slots).or_insert(result) != result {
            let member = scope
                .alphabet
                .spell(&Vec::from_iter(slots.iter().flat_map(SymbolSet::only)));
            return Err(format!(
                "`{member}` stands twice in the target's set, with different results"
            ));
        }
        match (&slots[..], &literal(result)?[..]) {
            ([slot], &[to]) if let Some(from) = slot.only().filter(|&s| s != Symbol::OTHER) => {
                pairs.push((from, to));
            }
            (_, result) => cores.push(Core::replacing(slots.clone(), result)),
        }
    }
    if !pairs.is_empty() {
        let slot = pairs.iter().map(|&(from, _)| from).collect();
        cores.insert(0, Core::mapping(slot, pairs.into()));
    }
    Ok(cores)
}

fn altered(read: &Item, bundle: &Bundle, scope: &mut Scope<'_>) -> Result<Vec<Core>, Fault> {
    let ways = scope.sequences(std::slice::from_ref(read))?;
    let slot = match &ways[..] {
        [only] if only.len() == 1 => only[0].clone(),
        _ => return Err("a bundle alters one symbol, but its partner has longer members".into()),
    };
    let alteration = scope.table.alter(&slot, bundle, scope.alphabet)?;
    let named = alteration
        .stranded
        .iter()
        .filter(|&&symbol| symbol != Symbol::OTHER);
    let mut names = Vec::from_iter(named.map(|&symbol| scope.alphabet.name(symbol)).take(13));
    if let Some(last) = names.get_mut(12) {
        *last = "…";
    }
    let names = names.join(" ");
    if alteration.map.pairs().is_empty() && !alteration.stranded.is_empty() {
        return Err(format!(
            "no symbol has the bundle in the result together with the other features of {names}"
        ));
    }
    if !names.is_empty() {
        scope.notes.push(format!(
            "these stay as they are, since the table has no symbol for their result: {names}"
        ));
    }
    Ok(vec![Core::mapping(slot, alteration.map)])
}
