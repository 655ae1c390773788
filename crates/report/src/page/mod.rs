//! One HTML file that opens offline.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::Svg;

/// A picture shrinks to this share of its width at most; on a narrower screen it scrolls.
const LEAST_SCALE: f64 = 0.62;

/// A picture with a slider that is wider than this gets a row to itself.
const HALF_PAGE: u32 = 560;
const PHONE_WIDTH: f64 = 360.0;

/// A page.
#[derive(Clone, Debug)]
pub struct Page {
    /// Its title and first heading.
    pub title: String,
    /// Its content.
    pub blocks: Vec<Block>,
}

/// A piece of a page.
#[derive(Clone, Debug)]
pub enum Block {
    /// A section's heading.
    Heading(String),
    /// A subsection's heading, and the anchor that [`Cell::Link`] leads to.
    Subheading {
        /// The anchor.
        id: String,
        /// The heading.
        text: String,
    },
    /// A paragraph.
    Text(String),
    /// A paragraph in small print.
    Note(String),
    /// Preformatted text.
    Code(String),
    /// A table.
    Table(Table),
    /// A picture.
    Figure {
        /// A name for its file.
        name: String,
        /// The text under it.
        caption: String,
        /// The picture.
        svg: Svg,
    },
    /// Blocks side by side, as far as the screen allows.
    Beside(Vec<Block>),
}

/// A table with a row of headings.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The text above it; may be empty.
    pub caption: String,
    /// The headings.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<Cell>>,
}

/// A cell of a table.
#[derive(Clone, Debug)]
pub enum Cell {
    /// Text, which may wrap.
    Text(String),
    /// A rule or a name, in a fixed-width font.
    Code(String),
    /// A figure that stays on one line, and small print under it.
    Figure(String, String),
    /// A verdict.
    Badge(String, Tone),
    /// The anchor of a [`Block::Subheading`], as a link to it.
    Link(String),
}

/// The colour of a badge.
#[derive(Clone, Copy, Debug)]
pub enum Tone {
    /// Green.
    Good,
    /// Amber.
    Mixed,
    /// Red.
    Bad,
}

impl Page {
    /// The page, with its styles, script and pictures inside it.
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    main {
                        h1 { (self.title) }
                        @for block in &self.blocks { (block.markup()) }
                    }
                    script { (PreEscaped(include_str!("slider.js"))) }
                }
            }
        };
        page.into_string() + "\n"
    }

    /// Every picture on the page, with the name for its file.
    pub fn figures(&self) -> Vec<(&str, &Svg)> {
        let mut figures = Vec::new();
        let mut blocks: Vec<_> = self.blocks.iter().collect();
        while let Some(block) = blocks.pop() {
            match block {
                Block::Figure { name, svg, .. } => figures.push((name.as_str(), svg)),
                Block::Beside(inner) => blocks.extend(inner),
                _ => {}
            }
        }
        figures
    }
}

impl Block {
    /// A picture with a `name` for its file and a `caption`.
    pub fn figure(name: impl Into<String>, caption: impl Into<String>, svg: Svg) -> Self {
        Self::Figure {
            name: name.into(),
            caption: caption.into(),
            svg,
        }
    }

    fn markup(&self) -> Markup {
        match self {
            Self::Heading(text) => html! { h2 { (text) } },
            Self::Subheading { id, text } => html! { h3 id=(id) { (text) } },
            Self::Text(text) => html! { p { (text) } },
            Self::Note(text) => html! { p.note { (text) } },
            Self::Code(text) => html! { pre { (text) } },
            Self::Table(table) => table.markup(),
            Self::Figure { caption, svg, .. } => figure(caption, svg),
            Self::Beside(blocks) => html! { .beside { @for block in blocks { (block.markup()) } } },
        }
    }
}

fn figure(caption: &str, svg: &Svg) -> Markup {
    let is_wide = !svg.steps.is_empty() && svg.width > HALF_PAGE;
    let least = (f64::from(svg.width) * LEAST_SCALE).round();
    html! {
        figure.wide[is_wide].scrolls[least > PHONE_WIDTH] style={ "--width:" (svg.width) "px;--least:" (least) "px" } {
            @if let Some(last) = svg.steps.len().checked_sub(1) {
                .slider {
                    input type="range" min="0" max=(last) value="0" autocomplete="off" aria-label="Step";
                    output { (svg.steps[0]) }
                    ol hidden { @for step in &svg.steps { li { (step) } } }
                }
            }
            .scroll role="img" aria-label=(caption) { (PreEscaped(&svg.markup)) }
            figcaption { (caption) }
        }
    }
}

impl Table {
    fn markup(&self) -> Markup {
        // On a phone, a table with sentences in it becomes a list of cards.
        let is_long =
            |cell: &Cell| matches!(cell, Cell::Text(text) | Cell::Code(text) if text.len() > 40);
        let is_wordy = self.columns.len() > 3 && self.rows.iter().flatten().any(is_long);
        html! {
            .scroll {
                table.wordy[is_wordy] {
                    @if !self.caption.is_empty() { caption { (self.caption) } }
                    thead { tr { @for heading in &self.columns { th { (heading) } } } }
                    tbody {
                        @for row in &self.rows {
                            tr { @for (cell, heading) in row.iter().zip(&self.columns) { td data-heading=(heading) { (cell.markup()) } } }
                        }
                    }
                }
            }
        }
    }
}

impl Cell {
    fn markup(&self) -> Markup {
        match self {
            Self::Text(text) => html! { (text) },
            Self::Code(text) => html! { @if !text.is_empty() { code { (text) } } },
            Self::Figure(figure, detail) => {
                html! { span.figure { (figure) } " " small { (detail) } }
            }
            Self::Badge(text, tone) => {
                let tone = match tone {
                    Tone::Good => "good",
                    Tone::Mixed => "mixed",
                    Tone::Bad => "bad",
                };
                html! { span.badge.(tone) { (text) } }
            }
            Self::Link(id) => html! { a href={ "#" (id) } { (id) } },
        }
    }
}
