//! A network that learns while it relaxes.

use ndarray::Array1;

use crate::network::check_input;
use crate::simd::{level, vectorized};
use crate::sparse::SparseLearner;
use crate::{Hebb, ParamError, Relaxation, Schedule, Wiring};

/// A network whose [plastic](crate::Plastic) links follow equations 3 and 4 on every cycle.
///
/// To keep what it has learned, copy [`learned`](Self::learned) back into the [`Wiring`].
#[derive(Clone, Debug)]
pub struct Learner {
    storage: SparseLearner,
    inputs: usize,
    outputs: Vec<f32>,
    /// The cycles run on the present input.
    cycles: u32,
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
        let outputs = vec![0.0; wiring.units.len()];
        Ok(Self {
            storage: SparseLearner::new(wiring),
            inputs: wiring.inputs,
            outputs,
            cycles: 0,
        })
    }

    /// Relaxes on `input` from the start state, learning by `rule` after each cycle.
    ///
    /// # Panics
    /// As [`Network::relax`](crate::Network::relax) does.
    pub fn relax(&mut self, input: &[f32], schedule: &Schedule, rule: &Hebb) -> Relaxation {
        check_input(input, self.inputs);
        self.storage.begin(input);
        self.cycles = 0;
        self.run(schedule, rule)
    }

    /// Goes on cycling and learning on the same input for `cycles` more cycles.
    pub fn linger(&mut self, cycles: u32, schedule: &Schedule, rule: &Hebb) {
        if cycles > 0 {
            let Schedule {
                damping,
                shift_after,
                ..
            } = *schedule;
            let end = Schedule::fixed(self.cycles.saturating_add(cycles));
            self.run(
                &Schedule {
                    damping,
                    shift_after,
                    ..end
                },
                rule,
            );
        }
    }

    fn run(&mut self, schedule: &Schedule, rule: &Hebb) -> Relaxation {
        let relaxation = vectorized!(level(), simd => loop {
            self.cycles += 1;
            if let Some(end) = self.storage.cycle(simd, schedule, rule, self.cycles) {
                break end;
            }
        });
        self.outputs.clear();
        self.storage.read(&mut self.outputs);
        relaxation
    }

    /// Every unit's output after the last cycle.
    pub fn outputs(&self) -> &[f32] {
        &self.outputs
    }

    /// The learned part of each plastic link, in the order of [`Wiring::plastic`].
    pub fn learned(&self) -> Array1<f32> {
        self.storage.learned().into()
    }
}
