//! Plots, network pictures and self-contained HTML pages.
//!
//! Everything is drawn from plain data, and every string stays text whatever it contains.
//!
//! ```
//! use report::{Block, Line, LinePlot, Page, Point, Scale};
//!
//! let points = [(0.0, 19.0), (200.0, 7.0)].map(|(x, y)| Point { x, y, interval: None, spread: None });
//! let plot = LinePlot {
//!     x_label: "Presentations".into(),
//!     y_label: "Cycles".into(),
//!     scale: Scale::Numeric,
//!     lines: vec![Line { name: "<cup>".into(), points: points.into() }],
//!     marks: Vec::new(),
//! };
//! let figure = Block::figure("cycles", "Practice", plot.draw());
//! let html = Page { title: "Cups".into(), blocks: vec![figure] }.html();
//! assert!(html.contains("&lt;cup&gt;"));
//! ```

mod derivation;
mod layers;
mod network;
mod page;
mod plot;
mod svg;

pub use derivation::{Derivation, DerivationStep, Slot};
pub use network::{Frame, Link, LinkKind, NetworkPicture, Unit};
pub use page::{Block, Cell, Page, Table, Tone};
pub use plot::{HeatMap, Life, LifePlot, Line, LinePlot, Point, Scale};
pub use svg::Svg;
