//! The files of `configs/`, embedded so that the binary works anywhere.

use study::{BuiltIns, Source};

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../configs/", $name)))),*]
    };
}

/// The experiments, in the order of the report, and the inputs that they name as `builtin:NAME`.
pub const FILES: BuiltIns = embed![
    // Katz (1989)
    "katz.fig3.ron",
    "katz.dropout.ron",
    "katz.bypass.ron",
    "katz.one-example.ron",
    "katz.transfer.ron",
    "katz.unchanged.ron",
    "katz.stability.ron",
    "animals.pl",
    "animals.csv",
    "cup.pl",
    "cups.csv",
    // Katz's Table 1
    "katz.table1.ron",
    // Touretzky and Elvgren (1990): backpropagation
    "bp.r1r2.ron",
    "bp.r1r2r3.ron",
    "bp.arbitrary.ron",
    "bp.fade.ron",
    "bp.unchanged.ron",
    "successor.rules",
    "reversal.rules",
    "table1.csv",
    // Touretzky and Elvgren (1990): competitive learning, and the two compared
    "competitive.rules.ron",
    "competitive.r1r2.ron",
    "competitive.table3.ron",
    "competitive.decay.ron",
    "competitive.unchanged.ron",
    "compare.speed.ron",
    "compare.chains.ron",
    "compare.shift.ron",
    "r1r2.rules",
    "r1r2r3.rules",
    "table2.rules",
    "two-chains.rules",
];

/// The names of the built-in experiments.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES
        .iter()
        .filter_map(|(file, _)| file.strip_suffix(".ron"))
}

/// The text of the built-in experiment or input file called `name`.
pub fn text(name: &str) -> Option<&'static str> {
    let is_named = |file: &str| file == name || file.strip_suffix(".ron") == Some(name);
    FILES
        .iter()
        .find(|(file, _)| is_named(file))
        .map(|(_, text)| *text)
}

/// The built-in experiment called `name`.
pub fn source(name: &str) -> Option<Source> {
    let text = names().find(|known| *known == name).and_then(text)?;
    Some(Source::new(name, text).with_built_ins(FILES))
}
