//! Chunks as people read them.

use indexmap::IndexSet;
use rewrite::{ChunkInfo, Chunker, SymbolSet};
use rustc_hash::FxHashMap;

use crate::ledger::{Reason, Record};
use crate::model::Model;
use crate::replay::{Halt, Replay, Step};
use crate::window::{Cube, INNER};

/// Names chunks after their steps, as the paper does: `R1-R2`. A second of that name is `R1-R2.2`.
pub(crate) struct Names<'a> {
    model: &'a Model,
    /// For each record, its number among those of the same name.
    numbers: Vec<usize>,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut counts = FxHashMap::default();
        let number = |steps: &Vec<Step>| {
            *counts
                .entry(rule_names(model, steps))
                .and_modify(|count| *count += 1)
                .or_insert(1)
        };
        Self {
            model,
            numbers: model.state.ledger.records.keys().map(number).collect(),
        }
    }

    pub fn of(&self, steps: &[Step]) -> String {
        let name = rule_names(self.model, steps).join("-");
        match self
            .model
            .state
            .ledger
            .records
            .get_index_of(steps)
            .map(|index| self.numbers[index])
        {
            Some(number @ 2..) => format!("{name}.{number}"),
            _ => name,
        }
    }
}

fn rule_names(model: &Model, steps: &[Step]) -> Vec<String> {
    let rules = model.rules();
    let name = |step: &Step| {
        rules.rules()[rules.patterns()[step.pattern].rule]
            .name
            .clone()
    };
    steps.iter().map(name).collect()
}

pub(crate) fn chunks(model: &Model) -> Vec<ChunkInfo> {
    let names = Names::new(model);
    // As printed, the weights drift between one replacement and the next.
    let held = (!model.params().is_exact()).then(|| model.chunks_held());
    let describe = |(index, (steps, record)): (usize, (&Vec<Step>, &Record))| {
        let withheld = match (&held, record.withheld) {
            (Some(held), _) if held[index] => None,
            (Some(_), None) => Some(Reason::Faded),
            (Some(_), Some(Reason::Waiting)) => Some(Reason::Unlearned),
            (_, withheld) => withheld,
        };
        let (first, second) = steps.split_at(record.first_parent);
        let on_its_own = |step: &Step| Step {
            offset: step.offset.saturating_sub(second[0].offset),
            ..*step
        };
        let second: Vec<_> = second.iter().map(on_its_own).collect();
        ChunkInfo {
            name: names.of(steps),
            rule: rule(model, steps),
            exceptions: if withheld.is_none() {
                exceptions(model, steps)
            } else {
                Vec::new()
            },
            parents: vec![names.of(first), names.of(&second)],
            steps: rule_names(model, steps),
            formed_at: record.formed_at,
            uses: record.uses,
            example: record.example.clone(),
            withheld: withheld.map(|reason| explanation(model, reason, record)),
        }
    };
    let mut chunks: Vec<_> = model
        .state
        .ledger
        .records
        .iter()
        .enumerate()
        .map(describe)
        .collect();
    chunks.sort_by_key(|chunk| (chunk.withheld.is_some(), chunk.formed_at));
    chunks
}

/// The most general rule that takes `steps`, even if it is wider than the window.
fn rule(model: &Model, steps: &[Step]) -> String {
    let patterns = model.rules().patterns();
    let reach = |step: &Step| step.offset + patterns[step.pattern].slots.len();
    let everything = model.windows.everything(
        steps
            .iter()
            .map(reach)
            .sum::<usize>()
            .min(4 * model.windows.width),
    );
    let replay = Replay::assuming(patterns, everything, steps);
    let notation = |replay: Replay<'_>| {
        model
            .rules()
            .notation(&slots(model, &replay.cube), &replay.change)
    };
    replay.map_or_else(|| "(too wide to show)".to_owned(), notation)
}

/// The sets of `cube` in reading order, without those on the left that nothing has narrowed.
fn slots(model: &Model, cube: &Cube) -> Vec<SymbolSet> {
    let windows = &model.windows;
    let is_free = |set: &SymbolSet| set.contains(windows.blank());
    let span = cube.iter().rposition(|set| !is_free(set)).unwrap_or(1);
    let members = |set| {
        if is_free(set) {
            model.rules().alphabet().wildcard()
        } else {
            windows.members(set)
        }
    };
    cube[1..=span].iter().rev().map(members).collect()
}

/// The windows in which the chunk's steps match, but another rule would come between them.
fn exceptions(model: &Model, steps: &[Step]) -> Vec<String> {
    let (patterns, windows) = (model.rules().patterns(), &model.windows);
    let Some(chunk) = Replay::assuming(patterns, windows.everything(windows.width), steps) else {
        return Vec::new();
    };
    let mut replay = Replay::new(patterns, chunk.cube);
    let mut found = IndexSet::new();
    for &step in steps {
        let at = |offset| (0..patterns.len()).map(move |pattern| Step { pattern, offset });
        let rivals = (0..=step.offset)
            .flat_map(at)
            .take_while(|&rival| rival != step);
        let cubes = rivals.filter_map(|rival| replay.narrowed(rival));
        found.extend(cubes.map(|cube| model.rules().sequence(&slots(model, &cube))));
        let mut inner = replay.clone();
        inner.cube[0] = INNER.into();
        if model.params().is_exact() && matches!(inner.next(), Err(Halt::Right)) {
            found.insert("where a rule could match across its right end".to_owned());
        }
        replay.take(step);
    }
    found.into_iter().collect()
}

fn explanation(model: &Model, reason: Reason, record: &Record) -> String {
    let params = model.params();
    match reason {
        Reason::TooLong => format!(
            "unsafe: it depends on symbols to the left of the window of {}",
            model.windows.width
        ),
        Reason::RightContext => {
            "unsafe: a rule further right could come between its steps".to_owned()
        }
        Reason::Cancels => "its steps cancel out".to_owned(),
        Reason::Waiting if record.sightings < params.sightings => {
            format!(
                "too rare: {} of the {} sightings needed",
                record.sightings, params.sightings
            )
        }
        Reason::Waiting => "waiting for the next review".to_owned(),
        Reason::NoRoom => "no room: commoner chunks fill the network".to_owned(),
        Reason::Unlearned if params.is_exact() => {
            "unlearned: a network with it could not be proved right".to_owned()
        }
        Reason::Unlearned => "unlearned: the α connections do not give its change".to_owned(),
        Reason::Faded => "faded: the network no longer gives its change".to_owned(),
        Reason::Superseded => "superseded: a longer chunk fires wherever it would".to_owned(),
    }
}
