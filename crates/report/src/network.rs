//! A relaxation network, with its units lit by their outputs.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::layers::{Layers, Place, arrange};
use crate::svg::{INK, Svg, fitted, step_styles, text_width};

const FONT_SIZE: f64 = 12.0;
const UNIT_HEIGHT: f64 = 19.0;
const ROW_HEIGHT: f64 = 25.0;
const LAYER_GAP: f64 = 42.0;
const MARGIN: f64 = 8.0;
const HEADING_HEIGHT: f64 = 24.0;
const LEGEND_HEIGHT: f64 = 26.0;
const NAME_COLUMNS: usize = 24;
const DARK: [f64; 3] = [62.0, 76.0, 94.0];
const LIT: [f64; 3] = [255.0, 214.0, 84.0];

/// A unit to draw.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Its label; one without is drawn small.
    pub name: String,
    /// Its layer, from the inputs on the left. Layers with no unit take no room.
    pub layer: usize,
    /// What kind of unit it is, for the heading of its layer.
    pub kind: &'static str,
}

/// What a link does, which sets how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkKind {
    /// A positive weight that the theory gave.
    Excites,
    /// A negative weight.
    Inhibits,
    /// A positive weight that learning made. It may skip layers, and doesn't affect the layout.
    Learned,
}

/// A link between two of the units.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The unit nearer the inputs.
    pub from: usize,
    /// The other unit.
    pub to: usize,
    /// How it is drawn.
    pub kind: LinkKind,
}

/// The network at one moment.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Says which moment.
    pub caption: String,
    /// Each unit's output, from 0 to 1.
    pub outputs: Vec<f32>,
    /// How boldly each link is drawn, from 0 (absent) to 1.
    pub strengths: Vec<f32>,
}

/// A network that has been laid out, ready to be drawn at any moment.
pub struct NetworkPicture {
    units: Vec<Unit>,
    links: Vec<Link>,
    layout: Layers,
    /// The left and right edge of each layer.
    columns: Vec<(f64, f64)>,
    learned_label: &'static str,
}

impl NetworkPicture {
    /// Lays the network out. The legend calls learned links by `learned_label`.
    pub fn new(units: Vec<Unit>, links: Vec<Link>, learned_label: &'static str) -> Self {
        let used = Vec::from_iter(BTreeSet::from_iter(units.iter().map(|unit| unit.layer)));
        let layers: Vec<_> = units
            .iter()
            .map(|unit| used.partition_point(|&layer| layer < unit.layer))
            .collect();
        let ends = |link: &Link| {
            (
                link.from,
                if link.kind == LinkKind::Learned {
                    link.from
                } else {
                    link.to
                },
            )
        };
        let layout = arrange(&layers, links.iter().map(ends));
        let mut widths = vec![UNIT_HEIGHT; used.len()];
        for (unit, &layer) in units.iter().zip(&layers) {
            let width = text_width(&fitted(&unit.name, NAME_COLUMNS), FONT_SIZE) + 12.0;
            widths[layer] = widths[layer].max(width);
        }
        let mut right = 2.0 * MARGIN - LAYER_GAP;
        let next_column = |width| {
            right += LAYER_GAP + width;
            (right - width, right)
        };
        let columns = widths.into_iter().map(next_column).collect();
        Self {
            units,
            links,
            layout,
            columns,
            learned_label,
        }
    }

    /// Draws the first of the `frames`. In a page, a slider moves through the rest.
    ///
    /// # Panics
    ///
    /// If there is no frame, or one lacks a value for a unit or a link.
    pub fn draw(&self, frames: &[Frame]) -> Svg {
        let (legend, legend_width) = self.legend(frames);
        let width = self
            .columns
            .last()
            .map_or(0.0, |column| column.1)
            .max(legend_width)
            + 3.0 * MARGIN;
        let content = html! {
            (self.headings())
            g fill="none" {
                @for (index, link) in self.links.iter().enumerate() {
                    @let style = |frame: &Frame| link_style(link.kind, frame.strengths[index]);
                    path d=(self.route(index)) style=(style(&frames[0])) data-steps=[styles(frames, style)] {}
                }
            }
            @for (index, unit) in self.units.iter().enumerate() {
                @let style = |frame: &Frame| unit_style(frame.outputs[index]);
                g.unit style=(style(&frames[0])) data-steps=[styles(frames, style)] {
                    title { (fitted(&unit.name, 200)) }
                    (unit_box(self.span(self.layout.places[index]), &fitted(&unit.name, NAME_COLUMNS)))
                }
            }
            (legend)
        };
        let steps = frames
            .iter()
            .filter(|_| frames.len() > 1)
            .map(|frame| frame.caption.clone())
            .collect();
        Svg {
            steps,
            ..Svg::new(
                width,
                self.bottom() + LEGEND_HEIGHT + MARGIN,
                FONT_SIZE,
                content,
            )
        }
    }

    fn bottom(&self) -> f64 {
        HEADING_HEIGHT + self.layout.breadth * ROW_HEIGHT
    }

    /// The left edge, right edge and middle height of a place.
    fn span(&self, (layer, share): Place) -> (f64, f64, f64) {
        let (left, right) = self.columns[layer];
        let height = HEADING_HEIGHT + share * self.layout.breadth * ROW_HEIGHT;
        (left.round(), right.round(), height.round())
    }

    fn route(&self, index: usize) -> String {
        let (from, to) = (
            self.layout.places[self.links[index].from],
            self.layout.places[self.links[index].to],
        );
        let (_, mut x, mut y) = self.span(from);
        let mut path = format!("M{x} {y}");
        if from.0 == to.0 {
            let (bulge, end) = (x + 2.5 * MARGIN, self.span(to).2);
            return format!("{path}C{bulge} {y} {bulge} {end} {x} {end}");
        }
        for &place in self.layout.waypoints[index].iter().chain([&to]) {
            let (left, right, height) = self.span(place);
            let middle = (x + left) / 2.0;
            (path, x, y) = (
                format!("{path}C{middle} {y} {middle} {height} {left} {height}H{right}"),
                right,
                height,
            );
        }
        path
    }

    /// One heading over each run of layers of the same kind.
    fn headings(&self) -> Markup {
        let mut kinds = vec![""; self.columns.len()];
        self.units
            .iter()
            .zip(&self.layout.places)
            .for_each(|(unit, place)| kinds[place.0] = unit.kind);
        let layers: Vec<_> = kinds.into_iter().zip(&self.columns).collect();
        html! {
            @for run in layers.chunk_by(|a, b| a.0 == b.0) {
                @let middle = (run[0].1.0 + run[run.len() - 1].1.1) / 2.0;
                text x=(middle.round()) y="15" text-anchor="middle" font-weight="bold" { (run[0].0) }
            }
        }
    }

    fn legend(&self, frames: &[Frame]) -> (Markup, f64) {
        let is_drawn =
            |&(index, _): &(usize, &Link)| frames.iter().any(|frame| frame.strengths[index] > 0.0);
        let kinds = BTreeSet::from_iter(
            self.links
                .iter()
                .enumerate()
                .filter(is_drawn)
                .map(|(_, link)| link.kind),
        );
        let y = (self.bottom() + LEGEND_HEIGHT / 2.0 + MARGIN / 2.0).round();
        let (mut x, mut entries) = (2.0 * MARGIN + 76.0, Vec::new());
        for kind in kinds {
            let label = match kind {
                LinkKind::Excites => "excites",
                LinkKind::Inhibits => "inhibits",
                LinkKind::Learned => self.learned_label,
            };
            entries.push(html! {
                path d={ "M" (x) " " (y) "h20" } style=(link_style(kind, 0.8)) {}
                text x=(x + 24.0) y=(y + 4.0) { (label) }
            });
            x = (x + 32.0 + text_width(label, FONT_SIZE)).round();
        }
        let markup = html! {
            @for (left, output, label) in [(2.0 * MARGIN, 1.0, "on"), (2.0 * MARGIN + 34.0, 0.0, "off")] {
                g style=(unit_style(output)) { (unit_box((left, left + 30.0, y), label)) }
            }
            @for entry in entries { (entry) }
        };
        (markup, x - 2.0 * MARGIN)
    }
}

fn styles(frames: &[Frame], style: impl Fn(&Frame) -> String) -> Option<String> {
    Some(step_styles(frames.iter().map(style))).filter(|steps| steps.contains('|'))
}

fn unit_box((left, right, y): (f64, f64, f64), label: &str) -> Markup {
    html! {
        rect x=(left) y=(y - UNIT_HEIGHT / 2.0) width=(right - left) height=(UNIT_HEIGHT) rx="9" stroke=(INK) stroke-width="0.6" {}
        text x=((left + right) / 2.0) y=(y + 4.0) text-anchor="middle" fill="currentColor" { (label) }
    }
}

fn unit_style(output: f32) -> String {
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        (DARK[channel] + (LIT[channel] - DARK[channel]) * f64::from(output)).round()
    });
    let ink = if output > 0.4 { INK } else { "#f0f4f8" };
    format!("fill:rgb({red},{green},{blue});color:{ink}")
}

fn link_style(kind: LinkKind, strength: f32) -> String {
    let stroke = match kind {
        LinkKind::Excites => "#7b8794",
        LinkKind::Inhibits => "#0072b2;stroke-dasharray:4 3",
        LinkKind::Learned => "#d55e00;stroke-opacity:0.7",
    };
    let width = if strength > 0.0 {
        0.4 + 2.0 * strength.min(1.0)
    } else {
        0.0
    };
    format!("stroke:{stroke};stroke-width:{width:.1}")
}
