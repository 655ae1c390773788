//! A network with fixed weights, ready to relax.

use ndarray::{Array2, ArrayView2, Axis, aview1};
use rayon::prelude::*;

use crate::simd::{level, vectorized};
use crate::sparse::{Sparse, Tile};
use crate::{ParamError, Relaxation, Schedule, Wiring};

/// A network that relaxes by equations 1 and 2, all units at once.
///
/// A row's outputs and cycle count are the same to the bit whether it is relaxed alone or in a
/// batch, whatever the other rows and the number of threads.
#[derive(Clone, Debug)]
pub struct Network {
    storage: Sparse,
    units: usize,
    inputs: usize,
}

/// The outputs of one relaxation. Use it again, and later relaxations allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct State {
    outputs: Vec<f32>,
    tile: Tile<1>,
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
        let storage = Sparse::new(wiring, wiring.all_links());
        Ok(Self {
            storage,
            units: wiring.units.len(),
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
        let tile = &mut state.tile;
        tile.begin(&self.storage, aview1(input).insert_axis(Axis(0)));
        let (mut cycle, mut verdict) = (0, None);
        let relaxation = vectorized!(level(), simd => loop {
            if let Some(history) = &mut history {
                tile.read_first(self.units, history);
            }
            if let Some(end) = verdict {
                break end;
            }
            cycle += 1;
            let motion = tile.cycle(simd, &self.storage, schedule, cycle);
            verdict = tile.verdict(schedule, cycle, &motion, 0);
        });
        state.outputs.clear();
        tile.read_first(self.units, &mut state.outputs);
        relaxation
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
        const LANES: usize = Tile::<4>::LANES;
        let (level, count) = (level(), inputs.nrows());
        let inputs = inputs.as_standard_layout();
        let rows = inputs.as_slice().expect("the layout is standard");
        check_input(rows, count * self.inputs);
        let mut outputs = Array2::zeros((count, read.len()));
        let mut relaxations = vec![Relaxation::PENDING; count];
        let shares: Vec<_> = outputs
            .axis_chunks_iter_mut(Axis(0), LANES)
            .zip(relaxations.chunks_mut(LANES))
            .collect();
        shares.into_par_iter().enumerate().for_each_init(
            Tile::<4>::default,
            |tile, (share, (mut outputs, ends))| {
                tile.begin(
                    &self.storage,
                    inputs.slice_axis(Axis(0), (share * LANES..share * LANES + ends.len()).into()),
                );
                tile.run(
                    level,
                    &self.storage,
                    schedule,
                    ends.len(),
                    &mut |tile, lane, end| {
                        ends[lane] = end;
                        for (output, &unit) in outputs.row_mut(lane).iter_mut().zip(read) {
                            *output = tile.output(unit, lane);
                        }
                    },
                );
            },
        );
        Batch {
            outputs,
            relaxations,
        }
    }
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
