//! A network as plain data, for pictures and analyses.

/// The units and links of a network.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    /// The units, in the order of the columns of a trace.
    pub units: Vec<Unit>,
    /// The links, one for each pair of units and direction.
    pub links: Vec<Link>,
}

/// One unit of a [`Diagram`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// What it stands for, in the theory's notation where there is one.
    pub name: String,
    /// Its part in the network.
    pub kind: UnitKind,
    /// Its layer: 0 for inputs, 1 for buffers, and the highest for outputs.
    pub level: usize,
    /// Whether it stands for its feature or head being false.
    pub negated: bool,
}

/// The part that a unit plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    /// Clamped by the row.
    Input,
    /// Copies an input, and is subject to control from above.
    Buffer,
    /// A head, a clause or a bracketed condition.
    Hidden,
    /// An answer.
    Output,
    /// A conjunction of inputs that practice has tied straight to an answer.
    Recruit,
    /// Times the drop-out, or rests the hidden layers on a familiar row.
    Control,
}

/// One link of a [`Diagram`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The unit that sends.
    pub from: usize,
    /// The unit that hears.
    pub to: usize,
    /// Whether `from` hears `to` as well, by the same weight.
    pub symmetric: bool,
    /// The whole weight, with its learned part.
    pub weight: f64,
    /// What learning has added.
    pub learned: f64,
    /// Whether learning made this link, and the theory has none here.
    pub bypass: bool,
}
