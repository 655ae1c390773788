//! Relaxes many rows on a sparse network, tile by tile.
//!
//! The rows of a tile start together, since they then wake the same units in the same cycles. So
//! no new row takes over a free lane. Instead, a few rows that keep a tile busy long after the
//! others are put off, and start again in a tile of their own kind.

use fearless_simd::Level;

use super::{Sparse, Tile};
use crate::network::Share;
use crate::schedule::Schedule;
use crate::simd::{set_bits, vectorized};

/// The vectors of rows in a tile, narrow or wide.
pub(super) const NARROW: usize = 2;
const WIDE: usize = 8;

/// A wide tile spreads the bookkeeping of a unit over more rows, while it stays in cache.
const MOST_UNITS_FOR_WIDE: usize = 20_000;

impl Sparse {
    /// The most rows that are under way at once.
    pub(crate) fn rows_at_once(&self) -> usize {
        if self.units() <= MOST_UNITS_FOR_WIDE {
            Tile::<WIDE>::LANES
        } else {
            Tile::<NARROW>::LANES
        }
    }

    pub(crate) fn relax_rows(&self, level: Level, schedule: &Schedule, share: Share) {
        if self.rows_at_once().min(share.ends.len()) > Tile::<NARROW>::LANES {
            self.relax_tiles::<WIDE>(level, schedule, share);
        } else {
            self.relax_tiles::<NARROW>(level, schedule, share);
        }
    }

    fn relax_tiles<const V: usize>(&self, level: Level, schedule: &Schedule, mut share: Share) {
        let mut tile = Tile::<V>::default();
        let mut put_off = Vec::new();
        let mut usual_work = 0;
        for rows in Vec::from_iter(0..share.ends.len()).chunks(Tile::<V>::LANES) {
            vectorized!(level, |simd| tile.begin(
                simd,
                self,
                share.inputs,
                None,
                rows
            ));
            let unfinished = tile.run(level, self, schedule, rows, usual_work, &mut share);
            put_off.extend(set_bits(unfinished).map(|lane| rows[lane]));
            usual_work = usual_work.max(tile.work);
        }
        for rows in put_off.chunks(Tile::<V>::LANES) {
            vectorized!(level, |simd| tile.begin(
                simd,
                self,
                share.inputs,
                None,
                rows
            ));
            tile.run(level, self, schedule, rows, 0, &mut share);
        }
    }
}

impl<const V: usize> Tile<V> {
    /// Cycles until all `rows` have stopped, or until the rest would cost less as their part of a
    /// later tile that does `usual_work`. Returns the lanes that have not stopped.
    pub(super) fn run(
        &mut self,
        level: Level,
        network: &Sparse,
        schedule: &Schedule,
        rows: &[usize],
        usual_work: usize,
        share: &mut Share,
    ) -> u64 {
        let mut running = u64::MAX >> (64 - rows.len());
        let mut cycle = 0;
        vectorized!(level, |simd| loop {
            cycle += 1;
            let motion = self.cycle(simd, network, schedule, cycle);
            let mut stopped = 0;
            for lane in set_bits(if schedule.may_stop(cycle) { running } else { 0 }) {
                if let Some(end) = self.verdict(network, schedule, cycle, &motion, lane) {
                    share.ends[rows[lane]] = end;
                    stopped |= 1 << lane;
                }
            }
            if stopped != 0 {
                self.read(simd, network, stopped, rows, share);
                running &= !stopped;
                // The work to come is a guess, so putting rows off must promise to halve it.
                let later = usual_work * running.count_ones() as usize / rows.len();
                if running == 0 || self.work + 2 * later < usual_work {
                    break running;
                }
            }
        })
    }
}
