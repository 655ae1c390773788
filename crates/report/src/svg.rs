//! A finished picture, and what the hand-drawn ones share.

use maud::{Markup, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub(crate) const FONT: &str = "sans-serif";
pub(crate) const INK: &str = "#1f2933";
/// A character's width as a share of the font's size, on the generous side.
const CHARACTER_WIDTH: f64 = 0.6;

/// A picture as a complete SVG document.
#[derive(Clone, Debug)]
pub struct Svg {
    pub(crate) markup: String,
    pub(crate) width: u32,
    /// The caption of each step, for a picture that a slider moves through.
    pub(crate) steps: Vec<String>,
}

impl Svg {
    /// The document's text.
    pub fn text(&self) -> &str {
        &self.markup
    }

    pub(crate) fn new(width: f64, height: f64, font_size: f64, content: Markup) -> Self {
        let (width, height) = (width.ceil() as u32, height.ceil() as u32);
        let markup = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } font-family=(FONT) font-size=(font_size) fill=(INK) {
                rect width=(width) height=(height) fill="#fff" {}
                (content)
            }
        };
        Self {
            markup: markup.into_string(),
            width,
            steps: Vec::new(),
        }
    }
}

/// An element's style at each step, as the page's script reads it: only the changes are listed.
pub(crate) fn step_styles(styles: impl Iterator<Item = String>) -> String {
    let mut changes: Vec<_> = styles.enumerate().collect();
    changes.dedup_by(|later, earlier| later.1 == earlier.1);
    Vec::from_iter(
        changes
            .iter()
            .map(|(step, style)| format!("{step} {style}")),
    )
    .join("|")
}

pub(crate) fn text_width(text: &str, font_size: f64) -> f64 {
    text.width() as f64 * font_size * CHARACTER_WIDTH
}

/// `text` within `columns` character widths, and without the characters that XML forbids.
pub(crate) fn fitted(text: &str, columns: usize) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, "\u{fffd}");
    if text.width() <= columns {
        return text;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
