//! Conditions evaluated on many rows at once, one row to a bit.

use crate::{Literal, MAX_WIDTH};

/// The truth of something in each row. Bits past the last row mean nothing.
pub(crate) type Bits = Vec<Word>;
pub(crate) type Word = u128;
pub(crate) const WORD_ROWS: usize = Word::BITS as usize;

/// Packs `truths`, with the bits past the last row clear.
pub(crate) fn pack(truths: impl IntoIterator<Item = bool>) -> Bits {
    let mut bits = Bits::new();
    for (row, truth) in truths.into_iter().enumerate() {
        if row % WORD_ROWS == 0 {
            bits.push(0);
        }
        bits[row / WORD_ROWS] |= Word::from(truth) << (row % WORD_ROWS);
    }
    bits
}

pub(crate) fn get(bits: &Bits, row: usize) -> bool {
    bits[row / WORD_ROWS] >> (row % WORD_ROWS) & 1 == 1
}

/// The rows whose bits are set, in order.
pub(crate) fn ones(bits: &Bits) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        let rests = rests.take_while(|&rest| rest != 0);
        rests.map(move |rest| index * WORD_ROWS + rest.trailing_zeros() as usize)
    })
}

pub(crate) fn count(words: impl IntoIterator<Item = Word>) -> usize {
    words.into_iter().map(|w| w.count_ones() as usize).sum()
}

/// The truth of every feature and head.
#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub features: &'a [Bits],
    pub heads: &'a [Bits],
}

impl Facts<'_> {
    /// Where `literal` holds among the rows of `word`.
    pub fn holds(self, literal: &Literal, word: usize) -> Word {
        match literal {
            Literal::Feature(feature) => self.features[*feature][word],
            Literal::Head(head) => self.heads[*head][word],
            Literal::Not(inner) => !self.holds(inner, word),
            Literal::AtLeast(need, parts) => self.at_least(*need, parts, word),
        }
    }

    pub fn all(self, body: &[Literal], word: usize) -> Word {
        let both = |all, literal| all & self.holds(literal, word);
        body.iter().fold(Word::MAX, both)
    }

    pub fn any<'b>(self, bodies: impl Iterator<Item = &'b Vec<Literal>>, word: usize) -> Word {
        bodies.fold(0, |any, body| any | self.all(body, word))
    }

    /// Counts in binary, with a word for each digit, from a start that overflows at `need`.
    fn at_least(self, need: usize, parts: &[Literal], word: usize) -> Word {
        if need == 0 {
            return Word::MAX;
        } else if need == parts.len() {
            return self.all(parts, word);
        } else if need > parts.len() {
            return 0;
        }
        let start = need.next_power_of_two() - need;
        let mut digits = [0; MAX_WIDTH.ilog2() as usize + 1];
        let digits = &mut digits[..need.next_power_of_two().ilog2() as usize];
        for (place, digit) in digits.iter_mut().enumerate() {
            *digit = if start >> place & 1 == 1 {
                Word::MAX
            } else {
                0
            };
        }
        let mut overflow = 0;
        for part in parts {
            let mut carry = self.holds(part, word);
            for digit in digits.iter_mut() {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
            overflow |= carry;
        }
        overflow
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn n_of_m_agrees_with_counting() {
        let features: Vec<Bits> = (0..7)
            .map(|feature| pack((0..128).map(|row| row >> feature & 1 == 1)))
            .collect();
        let facts = Facts {
            features: &features,
            heads: &[],
        };
        for need in 0..=8 {
            let literal = Literal::AtLeast(need, (0..7).map(Literal::Feature).collect());
            let counted = pack((0..128_u32).map(|row| row.count_ones() as usize >= need));
            assert_eq!([facts.holds(&literal, 0)], counted[..], "{need} of 7");
        }
    }
}
