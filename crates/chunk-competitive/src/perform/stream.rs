//! The active units in the shift-and-fire loop.

use rewrite::{Firing, Reach, Symbol, Units, View};

use super::foresight::{Foresight, Outlook};
use super::layer::{Entrant, Layer};
use crate::model::Model;

/// A unit gets its [`Foresight`] after it is satisfied this often, which repays the making.
const CALLS_BEFORE_FORESIGHT: u32 = 128;
/// No more of them are made once they take this much memory.
const MAX_FORESIGHT_BYTES: usize = 1 << 26;

/// The layer with learning off.
pub(crate) struct Frozen<'a> {
    layer: &'a Layer,
    alphabet_len: usize,
    /// For each unit, its foresight, or else how often that was wanted.
    foresights: Vec<Result<Foresight<'a>, u32>>,
    bytes: usize,
    is_last: bool,
}

impl<'a> Frozen<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            layer: &model.active.layer,
            alphabet_len: model.setup.rules.alphabet().len(),
            foresights: vec![Err(0); model.active.units.len()],
            bytes: 0,
            is_last: false,
        }
    }

    /// The unit that fires where `gate` has won among the open units.
    fn winner(&mut self, gate: &'a Entrant, view: View<'_>) -> &'a Entrant {
        self.is_last = false;
        let foreseen = (view.offset == 0).then(|| self.foresee(gate, view.symbols));
        (foreseen.flatten())
            .unwrap_or_else(|| self.layer.chunk_or(gate, view.symbols, view.end, |_| true))
    }

    #[inline(always)]
    fn foresee(&mut self, mut entrant: &'a Entrant, symbols: &[Symbol]) -> Option<&'a Entrant> {
        loop {
            let outlook = match &self.foresights[entrant.unit] {
                Ok(foresight) => foresight.outlook(symbols),
                &Err(calls) => {
                    self.want(entrant, calls);
                    return None;
                }
            };
            match outlook {
                Outlook::Outranked(chunk) if chunk.vetoes.hold(symbols, symbols.len()) => {
                    return None;
                }
                Outlook::Outranked(chunk) => entrant = chunk,
                Outlook::Followed => return Some(entrant),
                Outlook::Last => {
                    self.is_last = true;
                    return Some(entrant);
                }
            }
        }
    }

    #[cold]
    fn want(&mut self, entrant: &Entrant, calls: u32) {
        self.foresights[entrant.unit] = if calls < CALLS_BEFORE_FORESIGHT {
            Err(calls + 1)
        } else if self.bytes < MAX_FORESIGHT_BYTES {
            let foresight = Foresight::new(self.layer, entrant, self.alphabet_len);
            self.bytes += foresight.bytes();
            Ok(foresight)
        } else {
            Err(calls)
        };
    }
}

impl Units for Frozen<'_> {
    #[inline]
    fn reach(&self) -> Reach {
        Reach {
            behind: self.layer.open.bank.behind(),
            ahead: self.layer.ahead,
        }
    }

    #[inline(always)]
    fn respond(&mut self, view: View<'_>) -> Option<Firing<'_>> {
        let open = &self.layer.open;
        let gate = open.bank.first(view.symbols, view.end, |_| true)?;
        Some(self.winner(&open.entrants[gate], view).firing(view.end))
    }

    #[inline]
    fn fired_last(&self) -> bool {
        self.is_last
    }
}
