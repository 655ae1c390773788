//! A unit's vetoes, packed so that testing them touches little memory and takes no branch.

use rewrite::Symbol;

use crate::condition::Condition;

/// One test of one veto.
#[derive(Clone, Copy, Debug)]
struct Test {
    at: i16,
    /// Whether it is its veto's last.
    closes: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Vetoes {
    /// Those of vetoes that read nothing right of the anchor come first.
    tests: Box<[Test]>,
    /// How many those are.
    behind: usize,
    /// For each test, a bit for each symbol and a zero for a slot outside the buffer.
    sets: Box<[u64]>,
    absent: usize,
}

impl Vetoes {
    pub fn new(vetoes: &[Condition], alphabet_len: usize) -> Self {
        let (behind, ahead): (Vec<_>, Vec<_>) = vetoes.iter().partition(|v| v.span().end <= 0);
        let words = alphabet_len / 64 + 1;
        let (mut tests, mut sets) = (Vec::new(), Vec::new());
        for veto in behind.iter().chain(&ahead) {
            for (at, set) in veto.tests() {
                let closes = at + 1 == veto.span().end;
                tests.push(Test {
                    at: at as i16,
                    closes,
                });
                let first = sets.len();
                sets.resize(first + words, 0);
                for index in set.iter().map(Symbol::index) {
                    sets[first + index / 64] |= 1 << (index % 64);
                }
            }
        }
        Self {
            tests: tests.into(),
            behind: behind.iter().map(|veto| veto.tests().count()).sum(),
            sets: sets.into(),
            absent: alphabet_len,
        }
    }

    /// Whether any veto holds, with the anchor before `symbols[anchor]`.
    #[inline]
    pub fn hold(&self, symbols: &[Symbol], anchor: usize) -> bool {
        let at_edge = anchor == symbols.len();
        let tests = &self.tests[..if at_edge {
            self.behind
        } else {
            self.tests.len()
        }];
        let words = self.absent / 64 + 1;
        let (mut any, mut all) = (false, true);
        for (place, test) in tests.iter().enumerate() {
            let symbol = symbols.get(anchor.wrapping_add_signed(test.at.into()));
            let input = symbol.map_or(self.absent, |symbol| symbol.index());
            all &= self.sets[place * words + input / 64] >> (input % 64) & 1 == 1;
            any |= all & test.closes;
            all |= test.closes;
        }
        any
    }
}
