//! The lives of competitive units along the presentations.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use textfile::rounded;

use super::{COLOURS, Canvas, Drawn, Legend, WIDTH, anchored, draw, font, pixels};
use crate::svg::{Svg, fitted};

const ROW_HEIGHT: u32 = 19;
const NAME_COLUMNS: usize = 24;
const PLASTIC: RGBColor = COLOURS[5];
const ACTIVE: RGBColor = COLOURS[0];
const ENDS: [RGBColor; 3] = [COLOURS[1], COLOURS[6], COLOURS[3]];

/// One unit's life, in presentations.
#[derive(Clone, Debug)]
pub struct Life {
    /// What the unit stands for.
    pub name: String,
    /// When it was recruited.
    pub recruited: u64,
    /// When it became active, if it did.
    pub promoted: Option<u64>,
    /// When and how it ended, if it did: "killed", say.
    pub ended: Option<(u64, &'static str)>,
}

/// One bar for each unit.
#[derive(Clone, Debug)]
pub struct LifePlot {
    /// The units, from the top.
    pub lives: Vec<Life>,
    /// The presentations so far.
    pub now: u64,
}

impl LifePlot {
    /// Draws the plot.
    pub fn draw(&self) -> Svg {
        let ends = std::collections::BTreeSet::from_iter(
            self.lives.iter().filter_map(|life| Some(life.ended?.1)),
        );
        let ends: Vec<_> = ends.into_iter().zip(ENDS.into_iter().cycle()).collect();
        let stages = [
            ("recruited: plastic", PLASTIC),
            ("promoted: active", ACTIVE),
        ];
        let legend = Legend::new(stages.into_iter().chain(ends.iter().copied()));
        draw(
            WIDTH,
            legend.height + self.lives.len().max(1) as u32 * ROW_HEIGHT + 64,
            |canvas| {
                legend.paint(canvas)?;
                self.paint(&canvas.split_vertically(legend.height).1, &ends)
            },
        )
    }

    fn paint(&self, canvas: &Canvas, ends: &[(&str, RGBColor)]) -> Drawn {
        let names: Vec<_> = self
            .lives
            .iter()
            .map(|life| fitted(&life.name, NAME_COLUMNS))
            .collect();
        let mut chart = ChartBuilder::on(canvas)
            .margin(8)
            .margin_left(16 + names.iter().map(|name| pixels(name)).max().unwrap_or(0))
            .margin_right(28)
            .x_label_area_size(48)
            .build_cartesian_2d(
                (1.0..self.now.max(10) as f64).log_scale(),
                -(names.len().max(1) as f64)..0.0,
            )?;
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(7)
            .y_labels(0)
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1));
        mesh.label_style(font())
            .x_label_formatter(&|&x| rounded(x))
            .x_desc("Presentations (log scale)")
            .draw()?;
        for (row, (life, name)) in self.lives.iter().zip(names).enumerate() {
            let y = -(row as f64) - 0.5;
            let end = life.ended.map_or(self.now, |(when, _)| when).max(1) as f64;
            let bar = |from: u64, colour: RGBColor, half: f64| {
                Rectangle::new(
                    [(from.max(1) as f64, y - half), (end, y + half)],
                    colour.filled(),
                )
            };
            chart.draw_series([bar(life.recruited, PLASTIC, 0.16)])?;
            chart.draw_series(life.promoted.map(|when| bar(when, ACTIVE, 0.3)))?;
            let ending = ends
                .iter()
                .find(|(how, _)| life.ended.is_some_and(|ended| ended.1 == *how));
            chart
                .draw_series(ending.map(|(_, colour)| Circle::new((end, y), 5, colour.filled())))?;
            chart.draw_series([
                EmptyElement::at((1.0, y)) + Text::new(name, (-8, 0), anchored(HPos::Right))
            ])?;
        }
        Ok(())
    }
}
