//! Many short lists in one allocation.

use std::ops::Range;

/// One list for each unit, end to end.
#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    /// Where each list begins, and where the last ends.
    offsets: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Deals each item to its unit's list, keeping their order.
    pub(super) fn new(units: usize, dealt: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut offsets = vec![0; units + 1];
        dealt.clone().for_each(|(unit, _)| offsets[unit + 1] += 1);
        (0..units).for_each(|unit| offsets[unit + 1] += offsets[unit]);
        let mut items = vec![T::default(); offsets[units]];
        let mut free = offsets.clone();
        dealt.for_each(|(unit, item)| {
            items[free[unit]] = item;
            free[unit] += 1;
        });
        Self { offsets, items }
    }

    /// Sorts each list by `key`, and has `merge` make one item of those that share a key.
    pub(super) fn merged<U>(
        mut self,
        key: impl Fn(&T) -> u32,
        merge: impl Fn(usize, &[T]) -> U,
    ) -> Lists<U> {
        let mut merged = Lists {
            offsets: vec![0],
            items: Vec::with_capacity(self.items.len()),
        };
        for unit in 0..self.offsets.len() - 1 {
            let span = self.span(unit);
            let list = &mut self.items[span];
            list.sort_by_key(&key);
            merged.items.extend(
                list.chunk_by(|a, b| key(a) == key(b))
                    .map(|alike| merge(unit, alike)),
            );
            merged.offsets.push(merged.items.len());
        }
        merged
    }

    #[inline(always)]
    fn span(&self, unit: usize) -> Range<usize> {
        self.offsets[unit]..self.offsets[unit + 1]
    }

    #[inline(always)]
    pub(super) fn of(&self, unit: usize) -> &[T] {
        &self.items[self.span(unit)]
    }
}
