//! The recycling of units that have stopped firing, or for which there is no room.

use crate::life::{Ending, Record};
use crate::model::Model;
use crate::unit::Unit;

/// Decay is checked this many times in each period, so a short period is kept to the presentation.
const CHECKS: u64 = 200;
/// When units run short, this fraction of them is freed at once.
const FREED: usize = 16;

impl Model {
    /// Lets `presentations` pass. Indices into the active units don't outlive this.
    pub(super) fn age(&mut self, presentations: u64) {
        let params = &self.setup.params;
        let (period, max_chunks) = (params.decay_after(), params.max_chunks);
        let before = self.now;
        self.now += presentations;
        if self.pools.len() > params.max_plastic {
            let excess = self.pools.len() - params.max_plastic + params.max_plastic / FREED;
            for unit in self.pools.evict(excess) {
                (self.history).end(Record::of_plastic(unit), self.now, Ending::Evicted);
            }
        }
        if params.decay && self.now > self.first_idle + period {
            let step = period.div_ceil(CHECKS);
            if before / step < self.now / step {
                self.decay(period);
            }
        }
        if self.active.chunk_count() > max_chunks {
            let age = |unit: &Unit| (unit.last_fired, unit.origin.serial);
            let mut ages = Vec::from_iter(self.active.chunks().map(age));
            let excess = ages.len() - max_chunks + max_chunks / FREED;
            let last = *ages.select_nth_unstable(excess - 1).1;
            self.recycle(|unit| unit.is_chunk() && age(unit) <= last, Ending::Evicted);
        }
    }

    fn decay(&mut self, period: u64) {
        let (now, exact) = (self.now, self.setup.params.exact());
        let mortal = |unit: &Unit| unit.is_chunk() || !exact;
        let idle = |unit: &Unit| mortal(unit) && now > unit.last_fired + period;
        self.recycle(idle, Ending::Decayed);
        let mortals = self.active.units.iter().filter(|unit| mortal(unit));
        self.first_idle = mortals.fold(now, |first, unit| first.min(unit.last_fired));
    }

    fn recycle(&mut self, spent: impl Fn(&Unit) -> bool, ending: Ending) {
        for unit in self.active.retire(spent, &self.setup) {
            let record = Record::of_active(&unit, &self.setup.codes);
            self.history.end(record, self.now, ending);
        }
    }
}
