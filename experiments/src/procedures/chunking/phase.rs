//! The words of one phase of training.

use netcore::random::Generator;
use netcore::{ParamError, check_range};
use rand::seq::IndexedRandom;
use rewrite::{RuleSet, Symbol};
use serde::{Deserialize, Serialize};
use study::{Inputs, SetupError};
use textfile::InputError;

pub const MAX_PRESENTATIONS: u64 = 1 << 40;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phase {
    /// Each symbol and edge of a word is one.
    presentations: u64,
    /// A word list to draw from, with replacement. Without one, words are random strings.
    words: Option<String>,
    /// The letters of the random strings. One that is repeated is drawn more often.
    letters: Option<String>,
    /// The length of the random strings.
    length: usize,
}

impl Default for Phase {
    fn default() -> Self {
        Self {
            presentations: 50_000,
            words: None,
            letters: None,
            length: 30,
        }
    }
}

/// A [`Phase`] that is ready to draw from.
pub struct Words {
    pub presentations: u64,
    source: Source,
}

enum Source {
    List(Vec<Vec<Symbol>>),
    Random(Vec<Symbol>, usize),
}

impl Phase {
    pub fn load(&self, rules: &RuleSet, inputs: &Inputs) -> Result<Words, SetupError> {
        check_range("presentations", self.presentations, 0..=MAX_PRESENTATIONS)?;
        check_range("length", self.length, 1..=1_000_000)?;
        let alphabet = rules.alphabet();
        let refuse = |cause: &str| ParamError {
            field: "letters",
            cause: cause.into(),
        };
        let source = match (&self.words, &self.letters) {
            (Some(_), Some(_)) => return Err(refuse("can't be given beside `words`").into()),
            (Some(name), None) => Source::List(inputs.parse(name, |text| {
                let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
                let words = Vec::from_iter(lines.map(|line| alphabet.parse(line)));
                let words = Some(words).filter(|words| !words.is_empty());
                words.ok_or_else(|| InputError::whole("the list has no words"))
            })?),
            (None, letters) => {
                let letters = match letters {
                    Some(letters) => alphabet.parse(&String::from_iter(letters.split_whitespace())),
                    None => alphabet.letters().collect(),
                };
                if letters.is_empty() {
                    return Err(refuse("must name at least one letter").into());
                }
                Source::Random(letters, self.length)
            }
        };
        Ok(Words {
            presentations: self.presentations,
            source,
        })
    }
}

impl Words {
    pub fn draw(&self, random: &mut Generator, word: &mut Vec<Symbol>) {
        word.clear();
        match &self.source {
            Source::List(words) => word.extend(words.choose(random).into_iter().flatten()),
            Source::Random(letters, length) => {
                word.extend((0..*length).filter_map(|_| letters.choose(random)));
            }
        }
    }
}
