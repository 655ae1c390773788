//! A network that keeps its learned weights.

use ndarray::{Array2, ArrayView2, aview1};
use netcore::{Batch, Network, ParamError, Relaxation, Schedule, State};
use serde::{Deserialize, Serialize};
use textfile::InputError;

use super::inputs::Inputs;
use super::network::{Net, Source, winners};
use crate::{Classes, Diagram, Feature, Link, Prediction, Unit, UnitKind};

/// Rows are turned into network inputs this many values at a time.
const BATCH_VALUES: usize = 1 << 20;

/// A refined network whose units weigh evidence by degrees.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Weights", try_from = "Weights")]
pub struct Graded {
    weights: Weights,
    network: Network,
    schedule: Schedule,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    features: Vec<Feature>,
    /// The share of the training rows in which each feature held.
    shares: Vec<f32>,
    /// Whether a class without an output is the answer when no output is on.
    has_otherwise: bool,
    net: Net,
}

impl From<Graded> for Weights {
    fn from(graded: Graded) -> Self {
        graded.weights
    }
}

impl TryFrom<Weights> for Graded {
    type Error = ParamError;

    fn try_from(weights: Weights) -> Result<Self, ParamError> {
        let (shares, inputs) = (&weights.shares, weights.features.len());
        if shares.len() != inputs || !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(ParamError {
                field: "shares",
                cause: "must give each feature a share from 0 to 1".into(),
            });
        }
        Ok(Self {
            network: weights.net.network(inputs)?,
            schedule: weights.net.schedule(),
            weights,
        })
    }
}

impl Graded {
    /// The network of `net`, which hears the first of `inputs`: those known when it was trained.
    pub(super) fn new(net: Net, inputs: &Inputs, classes: &Classes) -> Result<Self, InputError> {
        let sources = net.units.iter().flat_map(|unit| unit.links());
        let heard = sources.filter_map(|(source, _)| match source {
            Source::Input(input) => Some(input + 1),
            Source::Unit(_) => None,
        });
        let heard = heard.max().unwrap_or(0);
        let weights = Weights {
            features: inputs.features.iter().take(heard).cloned().collect(),
            shares: (0..heard).map(|feature| inputs.share(feature)).collect(),
            has_otherwise: classes.otherwise().is_some(),
            net,
        };
        Self::try_from(weights).map_err(|error| InputError::whole(error.to_string()))
    }

    /// What the network asks of a table, in the order of a row's values.
    pub fn features(&self) -> &[Feature] {
        &self.weights.features
    }

    pub(super) fn net(&self) -> &Net {
        &self.weights.net
    }

    /// The inputs of an average training row.
    pub(super) fn shares(&self) -> &[f32] {
        &self.weights.shares
    }

    /// Relaxes on each of `rows`. The classes whose outputs end over a half hold, strongest first.
    ///
    /// # Panics
    /// If the rows have another length than there are [features](Self::features).
    pub fn predict(&self, rows: ArrayView2<bool>) -> Vec<Prediction> {
        let size = (BATCH_VALUES / rows.ncols().max(1)).max(1);
        let mut predictions = Vec::with_capacity(rows.nrows());
        for rows in rows.axis_chunks_iter(ndarray::Axis(0), size) {
            let batch = self.outputs(rows.mapv(f32::from).view());
            let ends = batch.outputs.rows().into_iter().zip(batch.relaxations);
            predictions.extend(ends.map(|(outputs, relaxation)| {
                Prediction::new(relaxation, winners(outputs, self.weights.has_otherwise))
            }));
        }
        predictions
    }

    pub(super) fn outputs(&self, rows: ArrayView2<f32>) -> Batch {
        (self.network).relax_batch(rows, &self.schedule, &self.net().outputs)
    }

    /// The output of every unit after relaxing on `inputs`.
    pub(super) fn state(&self, inputs: &[f32]) -> (Vec<f32>, Relaxation) {
        let mut state = State::default();
        let relaxation = self.network.relax(inputs, &self.schedule, &mut state);
        (state.outputs().to_vec(), relaxation)
    }

    pub(super) fn prediction(&self, state: &[f32], relaxation: Relaxation) -> Prediction {
        let outputs: Vec<f32> = self.net().outputs.iter().map(|&unit| state[unit]).collect();
        Prediction::new(
            relaxation,
            winners(aview1(&outputs), self.weights.has_otherwise),
        )
    }

    /// The inputs and then the units, with the links that carry activity upward.
    pub fn diagram(&self) -> Diagram {
        let (net, inputs) = (self.net(), self.features().len());
        let unit = |name, kind, level| Unit {
            name,
            kind,
            level,
            negated: false,
        };
        let input = |feature: &Feature| unit(feature.to_string(), UnitKind::Input, 0);
        let mut diagram = Diagram {
            units: self.features().iter().map(input).collect(),
            links: Vec::new(),
        };
        let levels = net.levels();
        let top = levels.iter().copied().max().unwrap_or(1);
        for (index, (own, &level)) in net.units.iter().zip(&levels).enumerate() {
            diagram.units.push(match net.outputs.contains(&index) {
                true => unit(own.name.clone(), UnitKind::Output, top as usize),
                false => unit(own.name.clone(), UnitKind::Hidden, level as usize),
            });
            let link = |(place, (source, weight)): (usize, (Source, f32))| Link {
                from: match source {
                    Source::Input(input) => input,
                    Source::Unit(lower) => inputs + lower,
                },
                to: inputs + index,
                symmetric: matches!(source, Source::Unit(_)),
                weight: weight.into(),
                learned: (weight - own.start.get(place).unwrap_or(&0.0)).into(),
                bypass: place >= own.stated.len(),
            };
            diagram.links.extend(own.links().enumerate().map(link));
        }
        diagram
    }

    /// The output of each unit of the [diagram](Self::diagram), at the start and after each cycle.
    ///
    /// # Panics
    /// If `row` has another length than there are [features](Self::features).
    pub fn trace(&self, row: &[bool]) -> Array2<f32> {
        let inputs: Vec<f32> = row.iter().copied().map(f32::from).collect();
        let units = self.network.trace(&inputs, &self.schedule).outputs;
        let shape = (units.nrows(), inputs.len() + units.ncols());
        Array2::from_shape_fn(shape, |(cycle, unit)| {
            match unit.checked_sub(inputs.len()) {
                None => inputs[unit],
                Some(unit) => units[[cycle, unit]],
            }
        })
    }
}
