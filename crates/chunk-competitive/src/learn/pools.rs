//! The plastic units, in the pools within which they compete.

use rewrite::Change;
use rustc_hash::FxHashMap;

use super::plastic::{Input, Plastic};
use super::recipe::Recipe;
use crate::params::{Params, Pooling};
use crate::unit::Move;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Index {
    Single,
    Change(Change, isize),
    Trace(Vec<Move>),
}

impl Index {
    pub fn of(recipe: &Recipe, params: &Params) -> Self {
        match params.pooling() {
            Pooling::Single => Self::Single,
            Pooling::Change => Self::Change(recipe.change.clone(), recipe.span.end),
            Pooling::Trace => Self::Trace(recipe.trace.clone()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pools {
    /// Each pool is in the order of recruitment, and none is empty.
    pools: FxHashMap<Index, Vec<Plastic>>,
    len: usize,
}

/// The result of one competition.
pub(crate) struct Won {
    /// The winner's place in its pool.
    pub place: usize,
    pub killed: Option<Plastic>,
}

impl Pools {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Every plastic unit, in the order of recruitment.
    pub fn units(&self) -> Vec<&Plastic> {
        let mut units = Vec::from_iter(self.pools.values().flatten());
        units.sort_by_key(|unit| unit.origin.serial);
        units
    }

    /// Lets a pool compete for `input`. `None` means that no unit is close enough.
    pub fn compete(&mut self, index: &Index, input: &Input, params: &Params) -> Option<Won> {
        let pool = self.pools.get_mut(index)?;
        let [mut winner, mut runner_up] = [(0, f32::NEG_INFINITY); 2];
        for entry in pool.iter().map(|unit| unit.activation(input)).enumerate() {
            if entry.1 > winner.1 {
                (winner, runner_up) = (entry, winner);
            } else if entry.1 > runner_up.1 {
                runner_up = entry;
            }
        }
        if winner.1 < params.recruit_below() {
            return None;
        }
        pool[winner.0].learn(input, params);
        let too_close = params.kill_runner_up && runner_up.1 > params.runner_up_above * winner.1;
        Some(Won {
            place: winner.0 - usize::from(too_close && runner_up.0 < winner.0),
            killed: too_close.then(|| self.remove(index, runner_up.0)),
        })
    }

    /// Adds a unit to a pool, and returns its place there.
    pub fn recruit(&mut self, index: Index, unit: Plastic) -> usize {
        self.len += 1;
        let pool = self.pools.entry(index).or_default();
        pool.push(unit);
        pool.len() - 1
    }

    pub fn unit_mut(&mut self, index: &Index, place: usize) -> &mut Plastic {
        &mut self.pools.get_mut(index).expect("the pool has a unit")[place]
    }

    pub fn remove(&mut self, index: &Index, place: usize) -> Plastic {
        let pool = self.pools.get_mut(index).expect("the pool has a unit");
        let unit = pool.remove(place);
        if pool.is_empty() {
            self.pools.remove(index);
        }
        self.len -= 1;
        unit
    }

    /// Takes out the `count` units that have gone longest without an example.
    pub fn evict(&mut self, count: usize) -> Vec<Plastic> {
        let age = |unit: &Plastic| (unit.last_won, unit.origin.serial);
        let mut ages = Vec::from_iter(self.pools.values().flatten().map(age));
        let last = *ages.select_nth_unstable(count - 1).1;
        let mut evicted = Vec::new();
        self.pools.retain(|_, pool| {
            evicted.extend(pool.extract_if(.., |unit| age(unit) <= last));
            !pool.is_empty()
        });
        self.len -= evicted.len();
        evicted.sort_by_key(age);
        evicted
    }
}
