//! The input weights of many units, laid out so that one pass over a window evaluates them all.

use rewrite::Symbol;

use crate::condition::Condition;

/// One bit for each unit of a block.
pub(crate) type Lanes = u64;
pub(crate) const LANES: usize = Lanes::BITS as usize;

/// The most memory for the base units' weights, and as much again for the chunks'.
pub(crate) const MAX_WEIGHT_BYTES: usize = 1 << 29;

/// Slots are read this many at a time, which unrolls the loops.
const GROUP: usize = 4;

/// The units of a block that one symbol satisfies in each slot of a group.
type Row = [Lanes; GROUP];

/// For each slot and symbol, the units that the symbol satisfies in that slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bank {
    /// By block, then group from right to left, then input.
    rows: Box<[Row]>,
    /// The input from a slot that lies outside the buffer, which comes after the alphabet's.
    absent: usize,
    blocks: usize,
    groups: usize,
    behind: usize,
    ahead: usize,
}

impl Bank {
    pub fn new(units: &[&Condition], alphabet_len: usize) -> Self {
        let start = units
            .iter()
            .fold(-1, |all, unit| all.min(unit.span().start));
        let end = units.iter().fold(0, |all, unit| all.max(unit.span().end));
        let (inputs, groups) = (alphabet_len + 1, (start..end).len().div_ceil(GROUP));
        let blocks = units.len().div_ceil(LANES);
        let mut rows = vec![Row::default(); blocks * groups * inputs];
        for (index, rows) in rows.chunks_mut(inputs).enumerate() {
            let block = units.iter().skip(index / groups * LANES).take(LANES);
            let first = end - ((index % groups + 1) * GROUP) as isize;
            for (slot, at) in (0..GROUP).zip(first..) {
                let mut indifferent = 0;
                for (lane, unit) in block.clone().enumerate() {
                    match unit.get(at) {
                        Some(set) => set.iter().for_each(|s| rows[s.index()][slot] |= 1 << lane),
                        None => indifferent |= 1 << lane,
                    }
                }
                rows.iter_mut().for_each(|row| row[slot] |= indifferent);
            }
        }
        Self {
            rows: rows.into(),
            absent: alphabet_len,
            blocks,
            groups,
            behind: start.unsigned_abs(),
            ahead: end as usize,
        }
    }

    /// How many symbols left of the anchor the units read.
    pub fn behind(&self) -> usize {
        self.behind
    }

    /// The memory that so many `units` of up to `width` slots would take.
    pub fn bytes_for(units: usize, width: usize, alphabet_len: usize) -> usize {
        units.div_ceil(LANES) * width.div_ceil(GROUP) * (alphabet_len + 1) * size_of::<Row>()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.rows)
    }

    /// The inputs to the group of slots that ends before `symbols[end]`.
    #[inline(always)]
    fn read(&self, symbols: &[Symbol], end: usize) -> [usize; GROUP] {
        std::array::from_fn(|slot| {
            let symbol = symbols.get(end.wrapping_sub(GROUP - slot));
            symbol.map_or(self.absent, |symbol| symbol.index())
        })
    }

    #[inline(always)]
    fn satisfied(&self, table: usize, [a, b, c, d]: [usize; GROUP]) -> Lanes {
        let rows = &self.rows[table * (self.absent + 1)..];
        rows[a][0] & rows[b][1] & rows[c][2] & rows[d][3]
    }

    /// The first unit that `accept` takes, of those fully satisfied when anchored before
    /// `symbols[anchor]`.
    #[inline(always)]
    pub fn first(
        &self,
        symbols: &[Symbol],
        anchor: usize,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let end = anchor + self.ahead;
        let nearest = self.read(symbols, end);
        for block in 0..self.blocks {
            let mut lanes = self.satisfied(block * self.groups, nearest);
            if lanes == 0 {
                continue;
            }
            for group in 1..self.groups {
                let inputs = self.read(symbols, end.wrapping_sub(group * GROUP));
                lanes &= self.satisfied(block * self.groups + group, inputs);
            }
            if let Some(unit) = each_lane(block, lanes).find(|&unit| accept(unit)) {
                return Some(unit);
            }
        }
        None
    }

    /// Fills `satisfied` with one block's answers at the anchor after each symbol, and returns the
    /// units satisfied anywhere. The units must read nothing right of their anchor.
    #[inline]
    pub fn scan(&self, block: usize, symbols: &[Symbol], satisfied: &mut Vec<Lanes>) -> Lanes {
        let table = block * self.groups;
        satisfied.clear();
        satisfied.extend(self.slide(table, symbols));
        for group in 1..self.groups {
            let (outside, inside) = satisfied.split_at_mut(symbols.len().min(group * GROUP));
            let blind = self.satisfied(table + group, self.read(&[], 0));
            outside.iter_mut().for_each(|lanes| *lanes &= blind);
            let answers = inside.iter_mut().zip(self.slide(table + group, symbols));
            answers.for_each(|(lanes, further)| *lanes &= further);
        }
        satisfied.iter().fold(0, |anywhere, here| anywhere | here)
    }

    /// The units satisfied in one group's slots, as those end at each symbol in turn.
    #[inline(always)]
    fn slide<'a>(&'a self, table: usize, symbols: &'a [Symbol]) -> impl Iterator<Item = Lanes> {
        let rows = &self.rows[table * (self.absent + 1)..][..=self.absent];
        let [a, b, c, _] = rows[self.absent];
        let mut partial = [a, a & b, a & b & c];
        symbols.iter().map(move |symbol| {
            let [a, b, c, d] = rows[symbol.index()];
            let complete = partial[2] & d;
            partial = [a, partial[0] & b, partial[1] & c];
            complete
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
