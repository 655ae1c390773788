//! A network with fixed weights, ready to relax.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use crate::dense::{Dense, ROWS_AT_ONCE, Slots};
use crate::simd::{level, vectorized};
use crate::sparse::{Solo, Sparse};
use crate::{ParamError, Relaxation, Schedule, Wiring};

/// A network is stored densely when at least one ordered pair of units in this many is linked.
const DENSE_SHARE: usize = 4;

/// Each thread gets about this many shares of a batch, to even out rows that are slow to settle.
const SHARES_PER_THREAD: usize = 8;

/// A share fills its working memory this many times or more, unless that would leave a thread idle.
const LEAST_ROUNDS: usize = 4;

/// A network that relaxes by equations 1 and 2, all units at once.
///
/// A row's outputs and cycle count are the same to the bit whether it is relaxed alone or in a
/// batch, whatever the other rows and the number of threads.
#[derive(Clone, Debug)]
pub struct Network {
    storage: Storage,
    units: usize,
    inputs: usize,
}

#[derive(Clone, Debug)]
enum Storage {
    Dense(Dense),
    Sparse(Sparse),
}

/// The outputs of one relaxation. Use it again, and later relaxations allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct State {
    outputs: Vec<f32>,
    solo: Solo,
    slots: Slots,
}

impl State {
    /// Every unit's output after the last cycle.
    pub fn outputs(&self) -> &[f32] {
        &self.outputs
    }
}

/// What became of a batch of rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    /// For each row, the last outputs of the units that were asked for.
    pub outputs: Array2<f32>,
    /// How each row ended.
    pub relaxations: Vec<Relaxation>,
}

/// The whole course of one relaxation.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// Row t holds every unit's output after cycle t. Row 0 is the start state.
    pub outputs: Array2<f32>,
    /// How it ended.
    pub relaxation: Relaxation,
}

impl Network {
    /// Builds the network, with its plastic links frozen at what they have learned, or names the
    /// entry of `wiring` that is out of range.
    pub fn new(wiring: &Wiring) -> Result<Self, ParamError> {
        wiring.check()?;
        let units = wiring.units.len();
        let terms: usize = wiring
            .all_links()
            .map(|link| link.directions().count())
            .sum();
        let storage = if terms.saturating_mul(DENSE_SHARE) > units.saturating_mul(units) {
            Storage::Dense(Dense::new(wiring, wiring.all_links()))
        } else {
            Storage::Sparse(Sparse::new(wiring, wiring.all_links()))
        };
        Ok(Self {
            storage,
            units,
            inputs: wiring.inputs,
        })
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.units
    }

    /// The number of values in a row of input.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// Relaxes on `input` from the start state, and leaves the outputs in `state`.
    ///
    /// # Panics
    /// If `input` has the wrong length or a value that is not finite, or a rival is no unit.
    pub fn relax(&self, input: &[f32], schedule: &Schedule, state: &mut State) -> Relaxation {
        self.relax_one(input, schedule, state, None)
    }

    /// As [`relax`](Self::relax), keeping the outputs of every cycle.
    pub fn trace(&self, input: &[f32], schedule: &Schedule) -> Trace {
        let mut history = Vec::new();
        let relaxation = self.relax_one(input, schedule, &mut State::default(), Some(&mut history));
        let shape = (relaxation.cycles as usize + 1, self.units);
        let outputs = Array2::from_shape_vec(shape, history).expect("each cycle adds one row");
        Trace {
            outputs,
            relaxation,
        }
    }

    fn relax_one(
        &self,
        input: &[f32],
        schedule: &Schedule,
        state: &mut State,
        mut history: Option<&mut Vec<f32>>,
    ) -> Relaxation {
        check_input(input, self.inputs);
        let State {
            outputs,
            solo,
            slots,
        } = state;
        outputs.clear();
        // A trace starts with the start state and ends with the last cycle.
        let (mut cycle, mut verdict) = (0, None);
        match &self.storage {
            Storage::Dense(dense) => vectorized!(level(), |simd| {
                slots.fit(dense, 1);
                slots.begin(simd, dense, 0, input);
                loop {
                    if let Some(history) = &mut history {
                        history.extend(slots.outputs(dense, 0));
                    }
                    if let Some(end) = verdict {
                        outputs.extend(slots.outputs(dense, 0));
                        break end;
                    }
                    cycle += 1;
                    verdict = slots.cycle(simd, dense, schedule, &[], cycle);
                }
            }),
            Storage::Sparse(sparse) => vectorized!(level(), |simd| {
                solo.begin(sparse, input);
                loop {
                    if let Some(history) = &mut history {
                        solo.read(sparse, history);
                    }
                    if let Some(end) = verdict {
                        solo.read(sparse, outputs);
                        break end;
                    }
                    cycle += 1;
                    verdict = solo.cycle(simd, sparse, schedule, cycle);
                }
            }),
        }
    }

    /// Relaxes on each row of `inputs`, on rayon's current pool, and reads the units in `read`.
    ///
    /// # Panics
    /// As [`relax`](Self::relax) does, or if `read` names no unit.
    pub fn relax_batch(
        &self,
        inputs: ArrayView2<f32>,
        schedule: &Schedule,
        read: &[usize],
    ) -> Batch {
        assert_eq!(
            inputs.ncols(),
            self.inputs,
            "a row must have one value for each input"
        );
        assert!(
            read.iter().all(|&unit| unit < self.units),
            "only units can be read"
        );
        let (level, rows) = (level(), inputs.nrows());
        let mut outputs = Array2::zeros((rows, read.len()));
        let mut relaxations = vec![Relaxation::PENDING; rows];
        let at_once = match &self.storage {
            Storage::Dense(_) => ROWS_AT_ONCE,
            Storage::Sparse(sparse) => sparse.rows_at_once(),
        };
        let threads = rayon::current_num_threads();
        let least = rows.div_ceil(threads).min(LEAST_ROUNDS * at_once).max(1);
        let shares = if threads == 1 {
            1
        } else {
            threads * SHARES_PER_THREAD
        };
        let size = rows.div_ceil(shares).max(least).next_multiple_of(at_once);
        let shares = inputs
            .axis_chunks_iter(Axis(0), size)
            .zip(outputs.axis_chunks_iter_mut(Axis(0), size));
        let shares: Vec<_> = shares.zip(relaxations.chunks_mut(size)).collect();
        shares
            .into_par_iter()
            .for_each(|((inputs, outputs), ends)| {
                let inputs = inputs.as_standard_layout();
                let (inputs, outputs) = inputs
                    .as_slice()
                    .zip(outputs.into_slice())
                    .expect("the layout is standard");
                check_input(inputs, ends.len() * self.inputs);
                let share = Share {
                    inputs,
                    read,
                    outputs,
                    ends,
                };
                match &self.storage {
                    Storage::Dense(dense) => dense.relax_rows(level, schedule, share),
                    Storage::Sparse(sparse) => sparse.relax_rows(level, schedule, share),
                }
            });
        Batch {
            outputs,
            relaxations,
        }
    }
}

/// Rows for one thread to relax, and where their results go, row after row.
pub(crate) struct Share<'a> {
    pub(crate) inputs: &'a [f32],
    /// The units to read.
    pub(crate) read: &'a [usize],
    pub(crate) outputs: &'a mut [f32],
    pub(crate) ends: &'a mut [Relaxation],
}

/// A NaN would pass through the sigmoid as a plausible output, so it is stopped here.
#[inline(always)]
pub(crate) fn check_input(input: &[f32], len: usize) {
    assert_eq!(
        input.len(),
        len,
        "the input must have one value for each input of the network"
    );
    let finite = input
        .iter()
        .fold(true, |finite, value| finite & value.is_finite());
    assert!(finite, "every input must be finite");
}
