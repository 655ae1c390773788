//! Which units a cycle recomputes.
//!
//! Only those that changed in the cycle before, and those that hear them. Any other unit would come
//! out with the same bits, so skipping it alters no result. In a deep theory that leaves just the
//! levels which the evidence is passing through.

use super::{Hearers, Sparse, WORD};
use crate::simd::set_bits;

/// When more than one unit in this many has changed, finding who hears them saves nothing.
const BUSY_SHARE: usize = 2;

#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    /// A bit for each place that the next cycle must recompute.
    stale: Vec<u32>,
    /// Lists the places that a cycle recomputes. The cycle overwrites them with those that changed.
    pub(super) places: Vec<u32>,
}

impl Agenda {
    /// Has the first cycle recompute everything.
    pub(super) fn begin(&mut self, units: usize) {
        self.places.resize(units, 0);
        self.stale.resize(units.div_ceil(WORD), 0);
        self.stale.fill(u32::MAX);
    }

    /// Lists the places that are due, in order, and says how many they are.
    #[inline(always)]
    pub(super) fn plan(&mut self) -> usize {
        let (units, mut due) = (self.places.len(), 0);
        for (word, bits) in self.stale.iter_mut().enumerate() {
            let places = set_bits(std::mem::take(bits).into()).map(|bit| word * WORD + bit);
            for place in places.take_while(|&place| place < units) {
                self.places[due] = place as u32;
                due += 1;
            }
        }
        due
    }

    /// Wakes whatever hears the first `changes` places of the list.
    #[inline(always)]
    pub(super) fn follow(&mut self, network: &Sparse, changes: usize) {
        if changes * BUSY_SHARE > network.units() {
            return self.stale.fill(u32::MAX);
        }
        for index in 0..changes {
            self.wake(network.hearers.of(self.places[index] as usize));
        }
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, list: &[Hearers]) {
        for hearers in list {
            self.stale[hearers.word as usize] |= hearers.bits;
        }
    }
}
