//! A grid of values, coloured by size.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use textfile::rounded;

use super::{Canvas, Drawn, LABEL_COLUMNS, anchored, draw, extent, pixels};
use crate::svg::{Svg, fitted};

const ROW_HEIGHT: u32 = 24;
const GRID_HEIGHT: u32 = 900;
const GRID_WIDTH: u32 = 440;
const MIN_COLUMN_WIDTH: u32 = 12;
const TOP: u32 = 54;
const BOTTOM: u32 = 38;
const LABEL_HEIGHT: u32 = 16;
const KEY_STEPS: u32 = 40;

/// A heat map with labelled rows and columns.
#[derive(Clone, Debug)]
pub struct HeatMap {
    /// What the colours measure.
    pub value_label: String,
    /// What the columns are.
    pub x_label: String,
    /// What the rows are; may be empty.
    pub y_label: String,
    /// The columns' labels.
    pub columns: Vec<String>,
    /// Each row's label and values, from the top. A missing value is left blank.
    pub rows: Vec<(String, Vec<Option<f64>>)>,
}

/// The grid's place and the size of its cells, in pixels.
#[derive(Clone, Copy)]
struct Cells {
    left: u32,
    width: u32,
    height: u32,
    /// The height of the columns' labels, if they are too wide to lie flat.
    upright: Option<u32>,
}

impl HeatMap {
    /// Draws the map. Cells show their values where there is room.
    pub fn draw(&self) -> Svg {
        let (rows, columns) = (
            self.rows.len().max(1) as u32,
            self.columns.len().max(1) as u32,
        );
        let widest = self
            .rows
            .iter()
            .map(|(label, _)| pixels(&fitted(label, 26)))
            .max()
            .unwrap_or(0);
        let narrowest = if columns > 100 { 1 } else { MIN_COLUMN_WIDTH };
        let width = (GRID_WIDTH / columns).clamp(narrowest, 90);
        let longest = self
            .columns
            .iter()
            .map(|label| pixels(&fitted(label, 20)))
            .max()
            .unwrap_or(0);
        let cells = Cells {
            left: widest + if self.y_label.is_empty() { 12 } else { 36 },
            width,
            height: (GRID_HEIGHT / rows).clamp(1, ROW_HEIGHT),
            upright: (longest > width).then_some(longest),
        };
        let captions =
            [&self.value_label, &self.x_label].map(|label| pixels(&fitted(label, LABEL_COLUMNS)));
        let width = cells.left
            + (columns * cells.width)
                .max(captions[0])
                .max(captions[1])
                .max(300)
            + 16;
        let height = (TOP + rows * cells.height + cells.upright.unwrap_or(LABEL_HEIGHT) + BOTTOM)
            .max(pixels(&fitted(&self.y_label, 30)));
        draw(width, height, |canvas| {
            self.paint_cells(canvas, cells)?;
            self.paint_labels(canvas, cells)
        })
    }

    fn paint_cells(
        &self,
        canvas: &Canvas,
        Cells {
            left,
            width,
            height,
            ..
        }: Cells,
    ) -> Drawn {
        let values = || {
            self.rows
                .iter()
                .flat_map(|(_, values)| values)
                .flatten()
                .copied()
        };
        let (low, high) = extent(values());
        let has_room = height >= 16 && values().all(|value| pixels(&rounded(value)) + 2 <= width);
        let gap = u32::from(width.min(height) > 8);
        for (row, (_, values)) in (0..).zip(&self.rows) {
            for (column, value) in (0..)
                .zip(values)
                .filter_map(|(column, value)| Some((column, (*value)?)))
            {
                let (x, y, share) = (
                    left + column * width,
                    TOP + row * height,
                    (value - low) / (high - low),
                );
                canvas.draw(&patch(x, y, width - gap, height - gap, share))?;
                if has_room {
                    let ink =
                        anchored(HPos::Center).color(if share > 0.6 { &BLACK } else { &WHITE });
                    canvas.draw_text(&rounded(value), &ink, at(x + width / 2, y + height / 2))?;
                }
            }
        }

        let (least, key_left) = (rounded(low), left + pixels(&rounded(low)) + 6);
        canvas.draw_text(
            &fitted(&self.value_label, LABEL_COLUMNS),
            &anchored(HPos::Left),
            at(left, 12),
        )?;
        canvas.draw_text(&least, &anchored(HPos::Left), at(left, 35))?;
        for step in 0..KEY_STEPS {
            canvas.draw(&patch(
                key_left + 4 * step,
                28,
                5,
                12,
                f64::from(step) / f64::from(KEY_STEPS - 1),
            ))?;
        }
        canvas.draw_text(
            &rounded(high),
            &anchored(HPos::Left),
            at(key_left + 4 * KEY_STEPS + 8, 35),
        )
    }

    /// Labels every row and column, or as many as don't overlap.
    fn paint_labels(
        &self,
        canvas: &Canvas,
        Cells {
            left,
            width,
            height,
            upright,
        }: Cells,
    ) -> Drawn {
        for (row, (label, _)) in (0..)
            .zip(&self.rows)
            .step_by(LABEL_HEIGHT.div_ceil(height) as usize)
        {
            canvas.draw_text(
                &fitted(label, 26),
                &anchored(HPos::Right),
                at(left - 6, TOP + row * height + height / 2),
            )?;
        }
        let bottom = TOP + self.rows.len() as u32 * height;
        let (style, top) = match upright {
            Some(_) => (
                anchored(HPos::Right).transform(FontTransform::Rotate270),
                bottom + 5,
            ),
            None => (anchored(HPos::Center), bottom + 13),
        };
        for (column, label) in (0..)
            .zip(&self.columns)
            .step_by(LABEL_HEIGHT.div_ceil(width) as usize)
        {
            canvas.draw_text(
                &fitted(label, 20),
                &style,
                at(left + column * width + width / 2, top),
            )?;
        }
        let x_label = fitted(&self.x_label, LABEL_COLUMNS);
        let middle = left + (self.columns.len() as u32 * width).max(pixels(&x_label)) / 2;
        canvas.draw_text(
            &x_label,
            &anchored(HPos::Center),
            at(middle, bottom + upright.unwrap_or(LABEL_HEIGHT) + 21),
        )?;
        let upright = anchored(HPos::Center).transform(FontTransform::Rotate270);
        canvas.draw_text(
            &fitted(&self.y_label, 30),
            &upright,
            at(12, canvas.dim_in_pixel().1 / 2),
        )
    }
}

fn at(x: u32, y: u32) -> (i32, i32) {
    (x as i32, y as i32)
}

fn patch(x: u32, y: u32, width: u32, height: u32, share: f64) -> Rectangle<(i32, i32)> {
    Rectangle::new(
        [at(x, y), at(x + width, y + height)],
        ViridisRGB.get_color(share).filled(),
    )
}
