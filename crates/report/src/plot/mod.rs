//! Plots, drawn with plotters.

mod heat;
mod lines;
mod lives;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::svg::{FONT, Svg, fitted, text_width};
pub use heat::HeatMap;
pub use lines::{Line, LinePlot, Point, Scale};
pub use lives::{Life, LifePlot};

const WIDTH: u32 = 560;
const FONT_SIZE: f64 = 14.0;
const LEGEND_ROW: i32 = 20;
/// The widest axis label that fits.
const LABEL_COLUMNS: usize = 56;

/// Okabe and Ito's colours, which readers with any kind of colour vision can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(90, 90, 90),
];

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn draw(width: u32, height: u32, paint: impl FnOnce(&Canvas) -> Drawn) -> Svg {
    let mut markup = String::new();
    {
        let canvas = SVGBackend::with_string(&mut markup, (width, height)).into_drawing_area();
        let drawn = canvas
            .fill(&WHITE)
            .and_then(|()| paint(&canvas))
            .and_then(|()| canvas.present());
        drawn.expect("drawing into a string cannot fail");
    }
    Svg {
        markup,
        width,
        steps: Vec::new(),
    }
}

fn font() -> TextStyle<'static> {
    // The SVG backend divides sizes by 1.24.
    (FONT, FONT_SIZE * 1.24).into()
}

fn anchored(side: HPos) -> TextStyle<'static> {
    font().pos(Pos::new(side, VPos::Center))
}

fn pixels(text: &str) -> u32 {
    text_width(text, FONT_SIZE) as u32
}

/// A key above the plot, where it hides no data.
struct Legend {
    entries: Vec<((i32, i32), String, RGBColor)>,
    height: u32,
}

impl Legend {
    fn new<'a>(entries: impl Iterator<Item = (&'a str, RGBColor)>) -> Self {
        let (mut x, mut y) = (16, LEGEND_ROW / 2 + 2);
        let place = |(name, colour)| {
            let name = fitted(name, LABEL_COLUMNS);
            let width = pixels(&name) as i32 + 24;
            if x > 16 && x + width > WIDTH as i32 {
                (x, y) = (16, y + LEGEND_ROW);
            }
            x += width;
            ((x - width, y), name, colour)
        };
        let entries: Vec<_> = entries.map(place).collect();
        Self {
            height: entries
                .last()
                .map_or(0, |((_, y), ..)| (y + LEGEND_ROW / 2) as u32),
            entries,
        }
    }

    fn paint(&self, canvas: &Canvas) -> Drawn {
        self.entries
            .iter()
            .try_for_each(|&((x, y), ref name, colour)| {
                canvas.draw(&Circle::new((x, y), 5, colour.filled()))?;
                canvas.draw_text(name, &anchored(HPos::Left), (x + 10, y))
            })
    }
}

/// The least and greatest of the `values`, moved apart if they are equal.
fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), (value, _)| (low.min(value), high.max(value));
    let (low, high) = values
        .map(|value| (value, value))
        .reduce(widen)
        .unwrap_or_default();
    if high - low > 1e-9 * high.abs() {
        (low, high)
    } else {
        (low, low + low.abs().max(1.0))
    }
}
