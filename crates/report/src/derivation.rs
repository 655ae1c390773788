//! A derivation, step by step through the string buffer and the change buffer.

use maud::{Markup, html};

use crate::svg::{INK, Svg, fitted, step_styles, text_width};

const FONT_SIZE: f64 = 14.0;
const SLOT_HEIGHT: f64 = 24.0;
const GAP: f64 = 6.0;
const SYMBOL_COLUMNS: usize = 8;
const UNIT_COLUMNS: usize = 22;
const STRING_LABEL: &str = "string buffer";

/// One place of the string buffer, with what the change buffer asks for it.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    /// The symbol there.
    pub symbol: String,
    /// The change: a new symbol, say. Empty if there is none.
    pub change: String,
}

/// One firing.
#[derive(Clone, Debug)]
pub struct DerivationStep {
    /// The rule or chunk that fires.
    pub unit: String,
    /// The buffers as it fires.
    pub slots: Vec<Slot>,
}

/// The firings that lead from a string to its result.
#[derive(Clone, Debug)]
pub struct Derivation {
    /// The firings, in order.
    pub steps: Vec<DerivationStep>,
    /// The string buffer after the last.
    pub result: Vec<String>,
}

impl Derivation {
    /// Draws every step. In a page, a slider reveals them one at a time.
    pub fn draw(&self) -> Svg {
        let unit_labels: Vec<_> = self
            .steps
            .iter()
            .map(|step| format!("{} writes", fitted(&step.unit, UNIT_COLUMNS)))
            .collect();
        let left = widest(unit_labels.iter().map(String::as_str).chain([STRING_LABEL])) + 2.0 * GAP;
        let slots = self.steps.iter().flat_map(|step| &step.slots);
        let texts = slots
            .flat_map(|slot| [&slot.symbol, &slot.change])
            .chain(&self.result);
        let texts: Vec<_> = texts.map(|text| fitted(text, SYMBOL_COLUMNS)).collect();
        let slot_width = (widest(texts.iter().map(String::as_str)) + GAP).max(SLOT_HEIGHT + 2.0);

        let mut rows = Vec::new();
        for (step, label) in self.steps.iter().zip(&unit_labels) {
            let (symbols, changes) = step
                .slots
                .iter()
                .map(|slot| (slot.symbol.as_str(), slot.change.as_str()))
                .unzip();
            rows.push(Row {
                label: STRING_LABEL,
                cells: symbols,
                is_change: false,
            });
            rows.push(Row {
                label,
                cells: changes,
                is_change: true,
            });
        }
        rows.push(Row {
            label: "result",
            cells: self.result.iter().map(String::as_str).collect(),
            is_change: false,
        });

        let top = |index: usize| GAP + index as f64 * SLOT_HEIGHT + (index / 2) as f64 * 2.0 * GAP;
        let content = html! {
            @for (index, row) in rows.iter().enumerate() {
                @let opacity = |step| format!("opacity:{}", if step < index { 0.35 } else { 1.0 });
                g data-steps=(step_styles((0..rows.len()).map(opacity))) { (row.draw(left, top(index), slot_width)) }
            }
        };
        let longest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let (width, height) = (
            left + longest as f64 * slot_width + GAP,
            top(rows.len() - 1) + SLOT_HEIGHT + GAP,
        );
        let caption = |(index, row): (usize, &Row)| match (row.is_change, index) {
            (true, _) => format!(
                "Firing {}: {} into the change buffer",
                index / 2 + 1,
                row.label
            ),
            (false, 0) => "The string buffer, before any rule fires".to_owned(),
            (false, _) => format!("The change of firing {} is applied", index / 2),
        };
        Svg {
            steps: rows.iter().enumerate().map(caption).collect(),
            ..Svg::new(width, height, FONT_SIZE, content)
        }
    }
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> f64 {
    texts
        .map(|text| text_width(text, FONT_SIZE))
        .fold(0.0, f64::max)
        .ceil()
}

struct Row<'a> {
    label: &'a str,
    cells: Vec<&'a str>,
    is_change: bool,
}

impl Row<'_> {
    fn draw(&self, left: f64, top: f64, slot_width: f64) -> Markup {
        let baseline = top + 17.0;
        html! {
            text x=(left - GAP) y=(baseline) text-anchor="end" fill=(if self.is_change { "#b34700" } else { INK }) { (self.label) }
            @for (index, cell) in self.cells.iter().enumerate() {
                @let x = left + index as f64 * slot_width;
                @let fill = match (self.is_change, cell.is_empty()) { (false, _) => "#fff", (true, true) => "#f0f4f8", (true, false) => "#ffd654" };
                rect x=(x) y=(top) width=(slot_width) height=(SLOT_HEIGHT) fill=(fill) stroke="#7b8794" {}
                text x=(x + slot_width / 2.0) y=(baseline) text-anchor="middle" { (fitted(cell, SYMBOL_COLUMNS)) }
            }
        }
    }
}
