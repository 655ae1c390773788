//! A network that learns while it relaxes.

use ndarray::Array1;

use crate::dense::DenseLearner;
use crate::network::check_input;
use crate::simd::{level, vectorized};
use crate::sparse::SparseLearner;
use crate::{Hebb, ParamError, Relaxation, Schedule, Wiring};

/// A network whose [plastic](crate::Plastic) links follow equations 3 and 4 on every cycle.
///
/// To keep what it has learned, copy [`learned`](Self::learned) back into the [`Wiring`].
#[derive(Clone, Debug)]
pub struct Learner {
    storage: Storage,
    inputs: usize,

    /// The cycles run on the present input.
    cycles: u32,
}

#[derive(Clone, Debug)]
enum Storage {
    Dense(Box<DenseLearner>),
    Sparse(Box<SparseLearner>),
}

impl Learner {
    /// Builds the network, or names the entry of `wiring` that is out of range.
    pub fn new(wiring: &Wiring) -> Result<Self, ParamError> {
        wiring.check()?;
        let pairs = wiring
            .plastic
            .iter()
            .flat_map(|link| link.weighing(0.0).directions());
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_unstable();
        if let Some(&[(a, b), _]) = pairs
            .array_windows()
            .find(|[first, second]| first == second)
        {
            let cause = format!("joins units {a} and {b} twice");
            return Err(ParamError {
                field: "plastic",
                cause,
            });
        }
        let storage = if DenseLearner::suits(wiring) {
            Storage::Dense(Box::new(DenseLearner::new(wiring)))
        } else {
            Storage::Sparse(Box::new(SparseLearner::new(wiring)))
        };
        Ok(Self {
            storage,
            inputs: wiring.inputs,
            cycles: 0,
        })
    }

    /// Relaxes on `input` from the start state, learning by `rule` after each cycle.
    ///
    /// # Panics
    /// As [`Network::relax`](crate::Network::relax) does.
    pub fn relax(&mut self, input: &[f32], schedule: &Schedule, rule: &Hebb) -> Relaxation {
        check_input(input, self.inputs);
        self.cycles = 0;
        self.run(Some(input), schedule, rule)
    }

    /// Goes on cycling and learning on the same input for `cycles` more cycles. Before the
    /// first relaxation there is no input, and nothing happens.
    pub fn linger(&mut self, cycles: u32, schedule: &Schedule, rule: &Hebb) {
        if cycles > 0 && self.cycles > 0 {
            let end = Schedule::fixed(self.cycles.saturating_add(cycles));
            self.run(
                None,
                &Schedule {
                    damping: schedule.damping,
                    ..end
                },
                rule,
            );
        }
    }

    fn run(&mut self, input: Option<&[f32]>, schedule: &Schedule, rule: &Hebb) -> Relaxation {
        let cycle = self.cycles;
        let end = match &mut self.storage {
            Storage::Dense(dense) => {
                vectorized!(level(), |simd| dense
                    .run(simd, input, schedule, rule, cycle))
            }
            Storage::Sparse(sparse) => {
                vectorized!(level(), |simd| sparse
                    .run(simd, input, schedule, rule, cycle))
            }
        };
        self.cycles = end.cycles;
        end
    }

    /// Every unit's output after the last cycle.
    pub fn outputs(&self) -> &[f32] {
        match &self.storage {
            Storage::Dense(dense) => dense.outputs(),
            Storage::Sparse(sparse) => sparse.outputs(),
        }
    }

    /// The learned part of each plastic link, in the order of [`Wiring::plastic`].
    pub fn learned(&self) -> Array1<f32> {
        match &self.storage {
            Storage::Dense(dense) => dense.learned().into(),
            Storage::Sparse(sparse) => sparse.learned().into(),
        }
    }
}
