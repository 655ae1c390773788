//! The error for rules that don't stop.

use std::fmt;

use crate::{Alphabet, RuleSet, Symbol};

/// Symbols shown on each side of the place where the rules were firing.
const SHOWN: usize = 16;

/// Rules that fire on a word without end, or make it longer than the limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Runaway {
    /// Whether the word was getting longer.
    pub grows: bool,
    /// The rules that fired last, each with its line and text.
    pub rules: Vec<String>,
    /// The last few forms, cut down to where the rules were firing.
    pub forms: Vec<String>,
}

impl Runaway {
    /// The most forms and rules that are named.
    pub(crate) const NAMED: usize = 6;

    /// `fired` holds indices into [`RuleSet::rules`], with the latest last.
    pub fn new(rules: &RuleSet, grows: bool, fired: &[usize], mut forms: Vec<String>) -> Self {
        let mut latest = Vec::new();
        for &rule in fired.iter().rev() {
            if latest.len() < Self::NAMED && !latest.contains(&rule) {
                latest.push(rule);
            }
        }
        latest.sort_unstable();
        let named = latest.into_iter().map(|index| {
            let rule = &rules.rules()[index];
            format!("{} (line {}): {}", rule.name, rule.line, rule.text)
        });
        forms.drain(..forms.len().saturating_sub(Self::NAMED));
        Self {
            grows,
            rules: named.collect(),
            forms,
        }
    }

    /// The part of `symbols` around `place`, as text.
    pub fn form(alphabet: &Alphabet, symbols: &[Symbol], place: usize) -> String {
        let end = symbols.len().min(place + SHOWN);
        let start = end.saturating_sub(2 * SHOWN);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        let text = alphabet.spell(&symbols[start..end]);
        format!("{}{text}{}", dots(start > 0), dots(end < symbols.len()))
    }
}

impl fmt::Display for Runaway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.grows {
            "the rules make the word grow without end"
        } else {
            "the rules loop without end"
        })?;
        for rule in &self.rules {
            write!(f, "\n  rule {rule}")?;
        }
        write!(f, "\n  last forms: {}", self.forms.join(" → "))
    }
}
