//! A parsed rule set, and the fixed-length patterns that its rules expand into.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use textfile::InputError;

use crate::features::FeatureTable;
use crate::{Alphabet, Change, Edit, Symbol, SymbolClasses, SymbolSet, notation};

/// How the rules apply to a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// The paper's machine: symbols are shifted in one at a time, and after each the rules fire
    /// until none matches.
    Stream,
    /// Each rule runs once, in order, at all its sites at the same time.
    Cascade,
}

/// A rule as its file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The name before the colon, or else `L` and the line number.
    pub name: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The rule without its name and comment.
    pub text: String,
}

/// One way for a rule to match: a set of symbols for each position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The index in [`RuleSet::rules`].
    pub rule: usize,
    /// The positions in reading order, contexts included.
    pub slots: Vec<SymbolSet>,
    /// The slots between the contexts.
    pub target: Range<usize>,
    /// The change, counted back from the last slot. It alters every match. In a cascade it may
    /// instead be empty, for a site that only keeps overlapping ones from applying.
    pub change: Change,
}

impl Pattern {
    /// Whether `symbols` end with a match.
    pub fn matches_end(&self, symbols: &[Symbol]) -> bool {
        let mut pairs = self.slots.iter().rev().zip(symbols.iter().rev());
        symbols.len() >= self.slots.len() && pairs.all(|(slot, &symbol)| slot.contains(symbol))
    }
}

/// The lines that a rule set is read from, which are all that a model file keeps of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Texts {
    pub rules: Vec<String>,
    pub features: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) struct Parsed {
    pub texts: Texts,
    pub mode: Mode,
    pub buffer: Option<usize>,
    pub alphabet: Alphabet,
    pub table: FeatureTable,
    pub rules: Vec<Rule>,
    pub patterns: Vec<Pattern>,
    /// Classes and bundles as the file writes them, for printing.
    pub set_names: Vec<(SymbolSet, String)>,
    pub warnings: Vec<InputError>,
}

/// A rule file, ready to apply. It is cheap to clone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Texts", into = "Texts")]
pub struct RuleSet(pub(crate) Arc<Parsed>);

impl RuleSet {
    /// Reads a rule file that names no feature table.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::from_texts(text, None)
    }

    /// Reads a rule file with the text of the feature table that it names.
    pub fn parse_with_table(text: &str, table: &str) -> Result<Self, InputError> {
        Self::from_texts(text, Some(table))
    }

    fn from_texts(rules: &str, features: Option<&str>) -> Result<Self, InputError> {
        let lines = |text: &str| text.lines().map(str::to_owned).collect();
        Self::from_lines(Texts {
            rules: lines(rules),
            features: features.map(lines),
        })
    }

    fn from_lines(texts: Texts) -> Result<Self, InputError> {
        notation::parse(texts).map(|parsed| Self(Arc::new(parsed)))
    }

    /// The file that the `features` line of `text` names, for the caller to read.
    pub fn table_name(text: &str) -> Option<String> {
        notation::table_name(text)
    }

    /// How the rules apply.
    pub fn mode(&self) -> Mode {
        self.0.mode
    }

    /// The number of symbols that each shift leaves in the string buffer, if it is bounded.
    pub fn buffer(&self) -> Option<usize> {
        self.0.buffer
    }

    /// The symbols that the rules and their feature table name.
    pub fn alphabet(&self) -> &Alphabet {
        &self.0.alphabet
    }

    /// The rules in file order.
    pub fn rules(&self) -> &[Rule] {
        &self.0.rules
    }

    /// Every rule's patterns.
    ///
    /// In stream mode they are in order of priority: of those that match at one end, the first
    /// fires. In a cascade they are in order of rule, and then longest target first.
    #[inline]
    pub fn patterns(&self) -> &[Pattern] {
        &self.0.patterns
    }

    /// The length of the longest pattern.
    pub fn width(&self) -> usize {
        let widths = self.patterns().iter().map(|pattern| pattern.slots.len());
        widths.max().unwrap_or(0)
    }

    /// What is allowed but probably not meant.
    pub fn warnings(&self) -> &[InputError] {
        &self.0.warnings
    }

    /// The classes of symbols that match alike and that no rule writes or maps.
    pub fn classes(&self) -> SymbolClasses {
        let edits = self
            .patterns()
            .iter()
            .flat_map(|pattern| pattern.change.edits());
        let distinct: FxHashSet<&Edit> = edits.map(|(_, edit)| edit).collect();
        let named: SymbolSet = distinct.into_iter().flat_map(Edit::symbols).collect();
        let alone = Vec::from_iter(named.iter().map(SymbolSet::from));
        SymbolClasses::new(
            self.alphabet().len(),
            slot_sets(self.patterns()).chain(&alone),
        )
    }

    /// The rule that makes `change` wherever `slots` match, such as `AD -> CB / _ E`.
    pub fn notation(&self, slots: &[SymbolSet], change: &Change) -> String {
        notation::print_rule(&self.0, slots, change)
    }

    /// `slots` as they would stand in a rule, such as `A*F#`.
    pub fn sequence(&self, slots: &[SymbolSet]) -> String {
        notation::print_sequence(&self.0, slots)
    }
}

/// The distinct sets in `patterns`, in order of first use.
pub(crate) fn slot_sets(patterns: &[Pattern]) -> impl Iterator<Item = &SymbolSet> {
    let mut seen = FxHashSet::default();
    let slots = patterns.iter().flat_map(|pattern| &pattern.slots);
    slots.filter(move |&slot| seen.insert(slot))
}

impl PartialEq for RuleSet {
    fn eq(&self, other: &Self) -> bool {
        self.0.texts == other.0.texts
    }
}

impl TryFrom<Texts> for RuleSet {
    type Error = String;

    fn try_from(texts: Texts) -> Result<Self, String> {
        Self::from_lines(texts).map_err(|error| format!("in its rules, {error}"))
    }
}

impl From<RuleSet> for Texts {
    fn from(rules: RuleSet) -> Self {
        rules.0.texts.clone()
    }
}
