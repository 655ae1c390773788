//! The rows whose answers hang on one part of a theory.

use crate::Literal;
use crate::bits::{self, Bits, Facts, Word};

/// The rows that come out right only if a part holds, and those that do only if it fails.
#[derive(Clone, Debug)]
pub(super) struct Wants {
    pub on: Bits,
    pub off: Bits,
}

impl Wants {
    /// What a whole wants of a part, given where the whole holds `with` the part and `without`.
    pub fn of_part(&self, with: impl Fn(usize) -> Word, without: impl Fn(usize) -> Word) -> Self {
        let of_word = |(word, (on, off)): (usize, (&Word, &Word))| {
            let (with, without) = (with(word), without(word));
            let (raises, lowers) = (with & !without, without & !with);
            (on & raises | off & lowers, off & raises | on & lowers)
        };
        let words = self.on.iter().zip(&self.off).enumerate();
        let (on, off) = words.map(of_word).unzip();
        Self { on, off }
    }

    /// The rows that come out wrong if the part has this `truth` in each word.
    pub fn misses(&self, truth: impl Fn(usize) -> Word) -> usize {
        let words = self.on.iter().zip(&self.off).enumerate();
        bits::count(
            words
                .filter(|(_, (on, off))| *on | *off != 0)
                .map(|(word, (on, off))| {
                    let truth = truth(word);
                    on & !truth | off & truth
                }),
        )
    }

    pub fn misses_of(&self, literal: &Literal, facts: Facts) -> usize {
        self.misses(|word| facts.holds(literal, word))
    }

    /// The numbers of rows that want the part on and off, among those in `truth`.
    pub fn within(&self, truth: impl Fn(usize) -> Word) -> (usize, usize) {
        let count =
            |wanted: &Bits| bits::count(wanted.iter().enumerate().map(|(word, w)| w & truth(word)));
        (count(&self.on), count(&self.off))
    }
}
