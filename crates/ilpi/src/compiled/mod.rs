//! A theory as a relaxation network that gives its logical answers, and speeds up with practice.

mod cone;
mod describe;
mod explain;
pub(crate) mod gates;
mod plastic;
mod practice;
mod recruits;
mod saved;
pub(crate) mod weights;

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use netcore::{Network, ParamError, Plastic, Relaxation, Schedule, Wiring};

pub use describe::Bypass;
pub use explain::{Explanation, Reason, Step};
pub use plastic::MAX_UNITS_AS_PRINTED;
pub use practice::{Practice, Presentation};

use self::gates::Gates;
use self::recruits::Recruit;
use self::weights::Layers;
use crate::{Params, Prediction, Theory};

/// Rows are relaxed in blocks of about this many input values, so that memory stays bounded.
const BLOCK_VALUES: usize = 1 << 22;

const WITHIN_LIMITS: &str = "a theory within its limits makes a wiring within the core's";

/// A theory compiled to a network: input layer, input buffer, hidden units and outputs.
///
/// A row holds the truth of each of the theory's [features](Theory::features).
#[derive(Clone, Debug)]
pub struct Compiled {
    theory: Arc<Theory>,
    params: Params,
    pub(crate) gates: Arc<Gates>,
    pub(crate) layers: Layers,
    pub(crate) schedule: Schedule,
    recruits: Vec<Recruit>,
    presentations: u64,
    network: Network,
}

/// All that practice adds to a network.
struct Learning {
    /// Every link that can learn, each within its bounds.
    plastic: Vec<Plastic>,
    recruits: Vec<Recruit>,
    presentations: u64,
}

impl Compiled {
    /// Compiles `theory`, in time and memory proportional to its size.
    pub fn new(theory: Theory, params: &Params) -> Result<Self, ParamError> {
        params.check()?;
        let gates = Gates::new(&theory);
        let learning = Learning {
            plastic: plastic::plastic_links(&gates, params)?,
            recruits: Vec::new(),
            presentations: 0,
        };
        Ok(Self::assemble(
            theory.into(),
            gates.into(),
            params,
            learning,
        ))
    }

    fn assemble(
        theory: Arc<Theory>,
        gates: Arc<Gates>,
        params: &Params,
        learning: Learning,
    ) -> Self {
        let mut layers = Layers::new(&gates, params, &learning.recruits);
        layers.wiring.plastic = learning.plastic;
        Self {
            network: Network::new(&layers.wiring).expect(WITHIN_LIMITS),
            schedule: layers.schedule(&gates),
            theory,
            params: params.clone(),
            gates,
            layers,
            recruits: learning.recruits,
            presentations: learning.presentations,
        }
    }

    fn wiring_without_recruits(&self) -> Wiring {
        Wiring {
            plastic: self.layers.wiring.plastic.clone(),
            ..Layers::new(&self.gates, &self.params, &[]).wiring
        }
    }

    /// The theory that the network computes.
    pub fn theory(&self) -> &Theory {
        &self.theory
    }

    /// The parameters that it was compiled with and practises by.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The units and links. The inputs are a "true" and a "false" node for each feature.
    pub fn wiring(&self) -> &Wiring {
        &self.layers.wiring
    }

    /// The stop test. Its rivals are each goal's two outputs.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// The rows that it has practised on.
    pub fn presentations(&self) -> u64 {
        self.presentations
    }

    /// The number of units that practice has recruited.
    pub fn recruits(&self) -> usize {
        self.recruits.len()
    }

    /// Relaxes on each of `rows`, in batches on rayon's current pool.
    ///
    /// # Panics
    /// If `rows` has another number of columns than the theory has features.
    pub fn predict(&self, rows: ArrayView2<bool>) -> Vec<Prediction> {
        let outputs: Vec<_> = self.layers.outputs.clone().collect();
        let width = 2 * rows.ncols();
        let mut predictions = Vec::with_capacity(rows.nrows());
        let block_rows = (BLOCK_VALUES / (width + outputs.len())).max(64);
        for block in rows.axis_chunks_iter(Axis(0), block_rows) {
            let inputs = both_rails(block).collect();
            let inputs = Array2::from_shape_vec((block.nrows(), width), inputs)
                .expect("each feature gives two inputs");
            let batch = self
                .network
                .relax_batch(inputs.view(), &self.schedule, &outputs);
            let ends = batch.relaxations.into_iter().zip(batch.outputs.rows());
            predictions.extend(ends.map(|(end, outputs)| read_answer(end, outputs)));
        }
        predictions
    }

    /// Every unit's output on every cycle of one relaxation, from the start state on.
    ///
    /// The columns are the units of [`diagram`](Self::diagram).
    ///
    /// # Panics
    /// If `row` has another length than the theory has features.
    pub fn trace(&self, row: &[bool]) -> Array2<f32> {
        let input: Vec<_> = both_rails(row).collect();
        let relaxed = self.network.trace(&input, &self.schedule).outputs;
        let (cycles, units) = relaxed.dim();
        Array2::from_shape_fn((cycles, units + input.len()), |(cycle, unit)| {
            let clamped = unit.checked_sub(units).map(|place| input[place]);
            clamped.unwrap_or_else(|| relaxed[(cycle, unit)])
        })
    }
}

/// The input layer: for each feature, a node for "true" and a node for "false".
pub(crate) fn both_rails<'a>(row: impl IntoIterator<Item = &'a bool>) -> impl Iterator<Item = f32> {
    row.into_iter()
        .flat_map(|&truth| [f32::from(truth), f32::from(!truth)])
}

fn is_lit(output: f32) -> bool {
    output > 0.5
}

/// A goal holds when its first output has beaten its second.
fn read_answer(relaxation: Relaxation, outputs: ArrayView1<f32>) -> Prediction {
    let holds = |goal: &usize| outputs[2 * goal] > outputs[2 * goal + 1];
    Prediction::new(relaxation, (0..outputs.len() / 2).filter(holds))
}
