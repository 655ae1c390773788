//! Writes a theory in the notation that the parser reads.

use std::borrow::Cow;
use std::fmt;

use super::tokens::is_word;
use super::{Clause, Comparison, Feature, Head, Literal, Test, Theory};

const KEYWORDS: [&str; 4] = ["true", "false", "not", "of"];

fn quote(text: &str) -> Cow<'_, str> {
    format!("'{}'", text.replace('\'', "''")).into()
}

fn spell_value(text: &str) -> Cow<'_, str> {
    if is_word(text) {
        text.into()
    } else {
        quote(text)
    }
}

fn spell_name(text: &str) -> Cow<'_, str> {
    let reserved = KEYWORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    if reserved {
        quote(text)
    } else {
        spell_value(text)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        })
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell_name(&self.column))?;
        match &self.test {
            Test::Yes => Ok(()),
            Test::OneOf(values) if values.len() == 1 => write!(f, "={}", spell_value(&values[0])),
            Test::OneOf(values) => {
                let values: Vec<_> = values.iter().map(|value| spell_value(value)).collect();
                write!(f, "={{{}}}", values.join(","))
            }
            Test::Compare(comparison, bound) => write!(f, " {comparison} {bound}"),
        }
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell_name(&self.name))?;
        match &self.value {
            Some(value) => write!(f, "={}", spell_value(value)),
            None => Ok(()),
        }
    }
}

impl Theory {
    /// A condition over this theory's features and heads, in the notation.
    pub fn literal_text(&self, literal: &Literal) -> String {
        match literal {
            Literal::Feature(feature) => self.features[*feature].to_string(),
            Literal::Head(head) => self.heads[*head].to_string(),
            Literal::Not(inner) => format!("not({})", self.literal_text(inner)),
            Literal::AtLeast(need, parts) if parts.is_empty() => (*need == 0).to_string(),
            Literal::AtLeast(need, parts) => format!("{need} of ({})", self.list_text(parts)),
        }
    }

    /// A clause over this theory's features and heads, in the notation, with its full stop.
    pub fn clause_text(&self, clause: &Clause) -> String {
        let head = &self.heads[clause.head];
        match (clause.fixed, clause.body.as_slice()) {
            (false, []) => format!("{head}."),
            (true, []) => format!("{head} ::- true."),
            (false, body) => format!("{head} :- {}.", self.list_text(body)),
            (true, body) => format!("{head} ::- {}.", self.list_text(body)),
        }
    }

    fn list_text(&self, literals: &[Literal]) -> String {
        let texts: Vec<_> = literals
            .iter()
            .map(|part| self.literal_text(part))
            .collect();
        texts.join(", ")
    }
}

impl fmt::Display for Theory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.clauses.iter()).try_for_each(|clause| writeln!(f, "{}", self.clause_text(clause)))
    }
}
