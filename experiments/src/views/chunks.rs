//! A chunker's chunks, and the units that hold them.

use std::cmp::Reverse;

use chunk_bp::Role;
use chunk_competitive::{Ending, Life};
use report::{Block, Cell, HeatMap, LifePlot, Page};
use rewrite::{ChunkInfo, Chunker, Symbol};

use super::{derivation, table};
use crate::chunker::Model;

const MAX_LISTED: usize = 200;
const MAX_ACTIVE_CHUNKS: usize = 14;
const MAX_LIVES_OF_OTHER_KINDS: usize = 5;
const MAX_WEIGHT_UNITS: usize = 14;
const MAX_WEIGHT_ROWS: usize = 36;
const MAX_HIDDEN_UNITS: usize = 24;

/// The page of `chunk list --html`.
pub fn page(title: String, model: &Model) -> Page {
    let (active, withheld) = by_use(model);
    let mut blocks = vec![Block::Text(format!(
        "Active chunks: {}. Withheld: {}.",
        active.len(),
        withheld.len()
    ))];
    blocks.extend([
        Block::Heading("The network at work".into()),
        Block::Beside(pictures(model, None, "chunker")),
    ]);
    let lead = |chunk: &ChunkInfo| {
        [
            Cell::Text(chunk.name.clone()),
            Cell::Code(chunk.rule.clone()),
        ]
    };
    if !active.is_empty() {
        let rows = active.iter().take(MAX_LISTED).map(|chunk| {
            let counts = [chunk.formed_at, chunk.uses].map(|count| Cell::Text(count.to_string()));
            let about = [
                Cell::Code(chunk.exceptions.join("; ")),
                Cell::Text(chunk.parents.join(", ")),
                Cell::Code(chunk.example.clone()),
            ];
            lead(chunk).into_iter().chain(about).chain(counts).collect()
        });
        let columns = [
            "Chunk",
            "Rule",
            "Except",
            "Parents",
            "Example",
            "Formed at",
            "Uses",
        ];
        blocks.extend([
            Block::Heading("Active chunks".into()),
            table(&listed(active.len()), &columns, rows),
        ]);
    }
    if !withheld.is_empty() {
        let reason = |chunk: &ChunkInfo| Cell::Text(chunk.withheld.clone().unwrap_or_default());
        let rows = withheld
            .iter()
            .take(MAX_LISTED)
            .map(|chunk| lead(chunk).into_iter().chain([reason(chunk)]).collect());
        blocks.extend([
            Block::Heading("Withheld chunks".into()),
            table(&listed(withheld.len()), &["Chunk", "Rule", "Reason"], rows),
        ]);
    }
    Page { title, blocks }
}

fn listed(count: usize) -> String {
    if count > MAX_LISTED {
        format!("The {MAX_LISTED} most used of {count}")
    } else {
        String::new()
    }
}

/// The active chunks and the withheld ones, the most used first.
fn by_use(model: &Model) -> (Vec<ChunkInfo>, Vec<ChunkInfo>) {
    let mut chunks = model.chunker().chunks();
    chunks.sort_by_key(|chunk| Reverse(chunk.uses));
    chunks
        .into_iter()
        .partition(|chunk| chunk.withheld.is_none())
}

/// A derivation through a long chunk, and the units of `model`, which was `untrained` at first.
pub fn pictures(model: &Model, untrained: Option<&Model>, name: &str) -> Vec<Block> {
    let (active, _) = by_use(model);
    let shown = active
        .iter()
        .min_by_key(|chunk| Reverse(chunk.steps.len().min(4)));
    let example = |chunk| derivation::short_example(model.chunker(), chunk);
    let draw = |chunk| derivation::blocks(model.chunker(), &example(chunk), name);
    let mut blocks = shown.map_or_else(Vec::new, draw);
    match (model, untrained) {
        (Model::Competitive(model), _) => blocks.extend(competitive_units(model, name)),
        (Model::Backprop(model), untrained) => {
            let before = match untrained {
                Some(Model::Backprop(before)) => Some(&**before),
                _ => None,
            };
            blocks.extend(
                active
                    .iter()
                    .find_map(|chunk| hidden_units(model, before, chunk, &example(chunk), name)),
            );
        }
    }
    blocks
}

fn competitive_units(model: &chunk_competitive::Model, name: &str) -> [Block; 2] {
    let mut lives = model.lives();
    lives.sort_by_key(|life| Reverse(life.uses));
    let kind = |life: &Life| {
        (
            life.steps.len() == 1,
            life.promoted_at.is_some(),
            life.ended.map(|(_, how)| how),
        )
    };
    let mut shown: Vec<&Life> = Vec::new();
    for life in &lives {
        let is_active_chunk = life.rule.is_some() && life.steps.len() > 1;
        let room = if is_active_chunk {
            MAX_ACTIVE_CHUNKS
        } else {
            MAX_LIVES_OF_OTHER_KINDS
        };
        if shown
            .iter()
            .filter(|other| kind(other) == kind(life))
            .count()
            < room
        {
            shown.push(life);
        }
    }
    let weights = weights(&shown, &model.feature_labels()).draw();
    shown.sort_by_key(|life| life.recruited_at);

    let drawn = shown.iter().map(|life| report::Life {
        name: life.name.clone(),
        recruited: life.recruited_at,
        promoted: life.promoted_at,
        ended: life.ended.map(|(when, how)| (when, ending(how))),
    });
    let plot = LifePlot {
        lives: drawn.collect(),
        now: model.presentations(),
    };
    let tally = model.tally();
    let caption = format!(
        "The lives of {} units: the most used, and a few of every other fate. In all, {} were recruited, {} promoted, {} killed and {} decayed.",
        shown.len(),
        tally.recruited,
        tally.promoted,
        tally.killed,
        tally.decayed
    );
    [
        Block::figure(format!("{name}-lives"), caption, plot.draw()),
        Block::figure(
            format!("{name}-weights"),
            "The input weights of the most used units, as they last stood. A blank is a weight of zero.",
            weights,
        ),
    ]
}

fn ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Killed => "killed",
        Ending::Decayed => "decayed",
        Ending::Evicted => "evicted",
        Ending::Withheld => "withheld",
    }
}

/// The weights of as many of the first `units` as fit.
fn weights(units: &[&Life], features: &[String]) -> HeatMap {
    let mut maps = (2..=units.len().min(MAX_WEIGHT_UNITS))
        .rev()
        .map(|count| weight_map(&units[..count], features));
    let fitting = maps.find(|map| map.rows.len() <= MAX_WEIGHT_ROWS);
    fitting.unwrap_or_else(|| weight_map(&units[..units.len().min(1)], features))
}

/// A column for each unit, and a row for each feature of each slot that any of them reads.
fn weight_map(units: &[&Life], features: &[String]) -> HeatMap {
    let slots = units
        .iter()
        .map(|life| life.weights.len())
        .max()
        .unwrap_or(0);
    let places = (1..=slots)
        .rev()
        .flat_map(|slot| (0..features.len()).map(move |feature| (slot, feature)));
    let row = |(slot, feature): (usize, usize)| {
        let weight = |life: &&Life| {
            Some(f64::from(life.weights.iter().rev().nth(slot - 1)?[feature]))
                .filter(|&weight| weight > 0.0)
        };
        (
            format!("{slot}: {}", features[feature]),
            units.iter().map(weight).collect::<Vec<_>>(),
        )
    };
    let rows = places
        .map(row)
        .filter(|(_, weights)| weights.iter().any(Option::is_some));
    HeatMap {
        value_label: "Weight".into(),
        x_label: "Unit".into(),
        y_label: "Slot from the right: feature".into(),
        columns: units.iter().map(|life| life.name.clone()).collect(),
        rows: rows.collect(),
    }
}

/// How the hidden units answer to a chunk's windows and to those of its first rule alone.
fn hidden_units(
    model: &chunk_bp::Model,
    untrained: Option<&chunk_bp::Model>,
    chunk: &ChunkInfo,
    window: &[Symbol],
    name: &str,
) -> Option<Block> {
    let after = model.profile(window)?;
    let before = untrained.and_then(|untrained| untrained.profile(window));
    let roles = before
        .as_ref()
        .map_or_else(Vec::new, |before| before.roles(&after));
    let gap = |a: &[f32], b: &[f32], unit: usize| (a[unit] - b[unit]).abs();
    let interest =
        |unit| 2.0 * gap(&after.chunk, &after.rule, unit) + gap(&after.rule, &after.rest, unit);
    let mut units: Vec<_> = (0..after.rule.len()).collect();
    units.sort_by(|&a, &b| interest(b).total_cmp(&interest(a)));
    units.truncate(MAX_HIDDEN_UNITS);

    let (rule, example) = (chunk.steps.first()?, model.rules().alphabet().spell(window));
    let stages: Vec<_> = before
        .iter()
        .map(|before| ("before: ", before))
        .chain([(if before.is_some() { "after: " } else { "" }, &after)])
        .collect();
    let kinds = stages.iter().flat_map(|(when, profile)| {
        [
            ("no rule", &profile.rest),
            ("rule alone", &profile.rule),
            ("chunk", &profile.chunk),
        ]
        .map(|(kind, means)| (format!("{when}{kind}"), means))
    });
    let (columns, means): (Vec<_>, Vec<_>) = kinds.unzip();
    let row = |&unit: &usize| {
        let role = match roles.get(unit) {
            Some(Role::SplitOff) => "split off: ",
            Some(Role::Kept) => "kept: ",
            Some(Role::Joined) => "joined: ",
            Some(Role::Unrelated) | None => "",
        };
        let mean = |means: &&Vec<f32>| Some((f64::from(*means.get(unit)?) * 100.0).round() / 100.0);
        (
            format!("{role}{}", unit + 1),
            means.iter().map(mean).collect(),
        )
    };
    let rows = units.iter().map(row).collect();
    let map = HeatMap {
        value_label: "Mean activity".into(),
        x_label: "What the window calls for".into(),
        y_label: "Hidden unit".into(),
        columns,
        rows,
    };
    let caption = format!(
        "Hidden units on windows where no rule matches, where {rule} fires alone, and where the chunk fires ({example}). \
         A unit that answered to {rule} has split off if it has come to tell the last two apart."
    );
    Some(Block::figure(format!("{name}-hidden"), caption, map.draw()))
}
