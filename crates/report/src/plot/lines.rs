//! Lines with their intervals and spread.

use plotters::coord::ranged1d::{BoldPoints, Ranged};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use textfile::rounded;

use super::{
    COLOURS, Canvas, Drawn, LABEL_COLUMNS, Legend, WIDTH, anchored, draw, extent, font, pixels,
};
use crate::svg::{Svg, fitted};

const HEIGHT: u32 = 330;
/// More points than this are drawn as a bare line.
const MAX_MARKED_POINTS: usize = 40;

/// A mean at one `x`.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// Its place; the index of its label, on a scale of [`Scale::Named`].
    pub x: f64,
    /// The mean.
    pub y: f64,
    /// The interval of the mean, drawn as a bar.
    pub interval: Option<(f64, f64)>,
    /// How far single trials stray, drawn as a band.
    pub spread: Option<(f64, f64)>,
}

/// A named series.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its name in the legend.
    pub name: String,
    /// Its points, in any order.
    pub points: Vec<Point>,
}

/// What the horizontal axis holds.
#[derive(Clone, Debug)]
pub enum Scale {
    /// Numbers. They are spaced logarithmically if most of them would crowd at the left.
    Numeric,
    /// Categories, whose points are not joined.
    Named(Vec<String>),
}

/// A plot of one or more lines.
#[derive(Clone, Debug)]
pub struct LinePlot {
    /// What the horizontal axis counts.
    pub x_label: String,
    /// What the vertical axis counts.
    pub y_label: String,
    /// The horizontal axis.
    pub scale: Scale,
    /// The lines.
    pub lines: Vec<Line>,
    /// The paper's own points.
    pub marks: Vec<(f64, f64)>,
}

/// The horizontal axis: its extent and ticks, after `x` has been warped.
struct Axis {
    /// On a logarithmic axis, where zero is drawn: a step left of the least positive value.
    floor: Option<f64>,
    range: (f64, f64),
    ticks: Vec<(f64, String)>,
}

impl Axis {
    fn new(scale: &Scale, mut xs: Vec<f64>) -> Self {
        if let Scale::Named(names) = scale {
            let every = names.len().div_ceil(8).max(1);
            let columns = LABEL_COLUMNS / names.len().div_ceil(every).max(1);
            let ticks = names
                .iter()
                .enumerate()
                .step_by(every)
                .map(|(x, name)| (x as f64, fitted(name, columns)));
            return Self {
                floor: None,
                range: (-0.4, names.len() as f64 - 0.6),
                ticks: ticks.collect(),
            };
        }
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let (low, high) = extent(xs.iter().copied());
        let is_crowded = xs.len() >= 3 && low >= 0.0 && xs[(xs.len() - 1) / 2] < high / 9.0;
        let Some(&least) = xs.iter().find(|&&x| is_crowded && x > 0.0) else {
            let ticks = RangedCoordf64::from(low..high).key_points(BoldPoints(7));
            return Self {
                floor: None,
                range: (low, high),
                ticks: ticks.into_iter().map(|x| (x, rounded(x))).collect(),
            };
        };
        let floor = (least / 4.0).log10();
        let powers = least.log10().ceil() as i32..=high.log10().floor() as i32;
        let every = powers.clone().count().div_ceil(6).max(1);
        let mut ticks: Vec<_> = powers
            .step_by(every)
            .map(|power| 10_f64.powi(power))
            .collect();
        let ends = [low, high]
            .into_iter()
            .filter(|end| ticks.iter().all(|tick| (tick / end).log10().abs() > 0.45));
        ticks.extend(Vec::from_iter(ends));
        let warp = |x: f64| x.log10().max(floor);
        Self {
            floor: Some(floor),
            range: (warp(low), warp(high)),
            ticks: ticks.into_iter().map(|x| (warp(x), rounded(x))).collect(),
        }
    }

    fn warp(&self, x: f64) -> f64 {
        self.floor.map_or(x, |floor| x.log10().max(floor))
    }
}

impl LinePlot {
    /// Draws the plot.
    pub fn draw(&self) -> Svg {
        let names = self
            .lines
            .iter()
            .map(|line| line.name.as_str())
            .zip(COLOURS.into_iter().cycle());
        let paper = (!self.marks.is_empty()).then_some(("the paper", BLACK));
        let legend = Legend::new(names.chain(paper).filter(|(name, _)| !name.is_empty()));
        draw(WIDTH, HEIGHT + legend.height, |canvas| {
            legend.paint(canvas)?;
            self.paint(&canvas.split_vertically(legend.height).1)
        })
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.lines.iter().flat_map(|line| &line.points)
    }

    /// The vertical extent. Values that are never negative get an axis that starts at zero.
    fn heights(&self) -> (f64, f64) {
        let means = || {
            self.points()
                .map(|point| point.y)
                .chain(self.marks.iter().map(|mark| mark.1))
        };
        let bounds = self
            .points()
            .flat_map(|point| [point.interval, point.spread])
            .flatten();
        let (low, high) = extent(
            means()
                .chain(bounds.flat_map(<[f64; 2]>::from))
                .chain([0.0]),
        );
        let low = if means().all(|y| y >= 0.0) { 0.0 } else { low };
        (low - 0.03 * (high - low), high + 0.05 * (high - low))
    }

    fn paint(&self, canvas: &Canvas) -> Drawn {
        let xs = self
            .points()
            .map(|point| point.x)
            .chain(self.marks.iter().map(|mark| mark.0));
        let axis = Axis::new(&self.scale, xs.collect());
        let (bottom, top) = self.heights();
        let pad = 0.03 * (axis.range.1 - axis.range.0);
        let mut chart = ChartBuilder::on(canvas)
            .margin(8)
            .margin_right(22)
            .x_label_area_size(48)
            .y_label_area_size(38 + pixels(&rounded(top.max(-bottom))).max(28))
            .build_cartesian_2d(axis.range.0 - pad..axis.range.1 + pad, bottom..top)?;
        let scale_note = if axis.floor.is_some() {
            " (log scale)"
        } else {
            ""
        };
        chart
            .configure_mesh()
            .x_labels(0)
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(font())
            .y_label_formatter(&|&y| rounded(y))
            .x_desc(fitted(&self.x_label, LABEL_COLUMNS - scale_note.len()) + scale_note)
            .y_desc(fitted(&self.y_label, 42))
            .draw()?;
        chart.draw_series(axis.ticks.iter().map(|(x, label)| {
            let centre = anchored(plotters::style::text_anchor::HPos::Center);
            EmptyElement::at((*x, bottom))
                + PathElement::new([(0, 0), (0, 5)], BLACK)
                + Text::new(label.clone(), (0, 17), centre)
        }))?;

        let is_named = matches!(self.scale, Scale::Named(_));
        for (index, (line, colour)) in self
            .lines
            .iter()
            .zip(COLOURS.into_iter().cycle())
            .enumerate()
        {
            let dodge = if is_named {
                0.5 * ((index as f64 + 0.5) / self.lines.len() as f64 - 0.5)
            } else {
                0.0
            };
            let mut points: Vec<_> = line
                .points
                .iter()
                .map(|&point| Point {
                    x: axis.warp(point.x) + dodge,
                    ..point
                })
                .collect();
            points.sort_by(|a, b| a.x.total_cmp(&b.x));
            if !is_named {
                let lower = points
                    .iter()
                    .filter_map(|point| Some((point.x, point.spread?.0)));
                let upper = points
                    .iter()
                    .rev()
                    .filter_map(|point| Some((point.x, point.spread?.1)));
                chart.draw_series([Polygon::new(
                    Vec::from_iter(lower.chain(upper)),
                    colour.mix(0.15),
                )])?;
                chart.draw_series(LineSeries::new(
                    points.iter().map(|point| (point.x, point.y)),
                    colour.stroke_width(2),
                ))?;
            }
            for &Point { x, y, interval, .. } in points
                .iter()
                .filter(|_| is_named || points.len() <= MAX_MARKED_POINTS)
            {
                let (low, high) = interval.unwrap_or((y, y));
                chart.draw_series([ErrorBar::new_vertical(x, low, y, high, colour.filled(), 7)])?;
            }
        }
        chart.draw_series(
            self.marks
                .iter()
                .map(|&(x, y)| Circle::new((axis.warp(x), y), 7, BLACK.stroke_width(2))),
        )?;
        Ok(())
    }
}
