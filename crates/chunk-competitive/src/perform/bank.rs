//! The input weights of many units, laid out so that one pass over a window evaluates them all.

use rewrite::Symbol;

use crate::condition::Condition;

/// One bit for each unit of a block.
pub(crate) type Lanes = u128;
pub(crate) const LANES: usize = Lanes::BITS as usize;

/// For each slot and symbol, the units that the symbol satisfies in that slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bank {
    behind: usize,
    slots: usize,
    /// The alphabet's symbols and one more, for a slot that lies outside the buffer.
    inputs: usize,
    blocks: Vec<Box<[Lanes]>>,
}

impl Bank {
    pub fn new(units: &[&Condition], alphabet_len: usize) -> Self {
        let spans = units.iter().map(|unit| unit.span());
        let span = spans.fold(-1..0, |all, span| {
            all.start.min(span.start)..all.end.max(span.end)
        });
        let inputs = alphabet_len + 1;
        let block = |units: &[&Condition]| {
            let mut rows = Vec::with_capacity(span.len() * inputs);
            for at in span.clone() {
                let lanes = || units.iter().enumerate();
                let indifferent = lanes().filter(|(_, unit)| unit.get(at).is_none());
                let row = rows.len();
                rows.resize(row + inputs, indifferent.map(|(lane, _)| 1 << lane).sum());
                for (lane, unit) in lanes() {
                    for symbol in unit.get(at).into_iter().flat_map(|set| set.iter()) {
                        rows[row + symbol.index()] |= 1 << lane;
                    }
                }
            }
            rows.into_boxed_slice()
        };
        Self {
            behind: span.start.unsigned_abs(),
            slots: span.len(),
            inputs,
            blocks: units.chunks(LANES).map(block).collect(),
        }
    }

    /// How many symbols left of the anchor the units read.
    pub fn behind(&self) -> usize {
        self.behind
    }

    pub fn bytes(&self) -> usize {
        self.blocks.len() * self.slots * self.inputs * size_of::<Lanes>()
    }

    /// The units of one block that are fully satisfied when anchored before `symbols[anchor]`.
    #[inline]
    pub fn satisfied(&self, block: usize, symbols: &[Symbol], anchor: usize) -> Lanes {
        let rows = &self.blocks[block];
        let first = anchor.wrapping_sub(self.behind);
        (0..self.slots).fold(Lanes::MAX, |lanes, slot| {
            let symbol = symbols.get(first.wrapping_add(slot));
            let input = symbol.map_or(self.inputs - 1, |symbol| symbol.index());
            lanes & rows[slot * self.inputs + input]
        })
    }

    /// Fills `satisfied` for the anchor after each symbol, and returns the units satisfied anywhere.
    /// The units must read nothing right of their anchor.
    #[inline]
    pub fn scan(&self, block: usize, symbols: &[Symbol], satisfied: &mut Vec<Lanes>) -> Lanes {
        satisfied.clear();
        satisfied.extend((1..symbols.len() + 1).map(|end| self.satisfied(block, symbols, end)));
        satisfied.iter().fold(0, |anywhere, here| anywhere | here)
    }

    /// The first satisfied unit that `accept` takes.
    #[inline]
    pub fn first(
        &self,
        symbols: &[Symbol],
        anchor: usize,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        (0..self.blocks.len()).find_map(|block| {
            each_lane(block, self.satisfied(block, symbols, anchor)).find(|&unit| accept(unit))
        })
    }
}

/// The units whose bits are set, in order.
#[inline]
pub(crate) fn each_lane(block: usize, mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
        lanes &= lanes - 1;
        Some(block * LANES + lane)
    })
}
