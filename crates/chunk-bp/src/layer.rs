//! One layer of weights.

use ndarray::Array2;
use netcore::Matrix;
use netcore::random::Generator;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_HIDDEN;

/// No training comes near this, and no sum of such weights overflows.
const LARGEST_WEIGHT: f32 = 1e12;

/// Weights with a column for each hidden unit, and the bias of each unit that they lead to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Rows", into = "Rows")]
pub(crate) struct Layer {
    pub weights: Matrix,
    pub bias: Vec<f32>,
}

impl Layer {
    pub fn zeros(rows: usize, columns: usize, biases: usize) -> Self {
        Self {
            weights: Matrix::zeros(rows, columns),
            bias: vec![0.0; biases],
        }
    }

    /// Draws each weight from ±`spread`, and each bias from as far around `bias`.
    pub fn scatter(&mut self, spread: f32, bias: f32, random: &mut Generator) {
        let mut draw = || random.random_range(-spread..=spread);
        self.weights
            .view_mut()
            .map_inplace(|weight| *weight = draw());
        self.bias.fill_with(|| bias + draw());
    }

    /// Adds weights of 0 until the matrix has this shape.
    pub fn grow(&mut self, rows: usize, columns: usize) {
        let (old_rows, old_columns) = self.weights.view().dim();
        if (rows, columns) != (old_rows, old_columns) {
            let mut grown = Matrix::zeros(rows, columns);
            for row in 0..old_rows {
                grown.row_mut(row)[..old_columns].copy_from_slice(self.weights.row(row));
            }
            self.weights = grown;
        }
    }

    /// Rows, columns and biases.
    pub fn shape(&self) -> [usize; 3] {
        [self.weights.rows(), self.weights.columns(), self.bias.len()]
    }
}

/// `sum` += `scale` · `vector`.
#[inline]
pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, vector: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(vector) {
        *sum += scale * value;
    }
}

/// A layer as a model file has it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rows {
    columns: usize,
    bias: Vec<f32>,
    weights: Vec<Vec<f32>>,
}

impl From<Layer> for Rows {
    fn from(Layer { weights, bias }: Layer) -> Self {
        Self {
            columns: weights.columns(),
            bias,
            weights: (0..weights.rows())
                .map(|row| weights.row(row).to_vec())
                .collect(),
        }
    }
}

impl TryFrom<Rows> for Layer {
    type Error = String;

    fn try_from(
        Rows {
            columns,
            bias,
            weights,
        }: Rows,
    ) -> Result<Self, String> {
        if let Some(row) = weights.iter().position(|row| row.len() != columns) {
            return Err(format!(
                "row {} of a layer lacks its {columns} weights",
                row + 1
            ));
        }
        let is_sane = |value: &&f32| value.abs() <= LARGEST_WEIGHT;
        if let Some(value) = weights
            .iter()
            .flatten()
            .chain(&bias)
            .find(|value| !is_sane(value))
        {
            return Err(format!(
                "a weight is {value}, but must be within ±{LARGEST_WEIGHT:e}"
            ));
        }
        if columns > 2 * MAX_HIDDEN {
            return Err(format!(
                "a layer has {columns} columns, more than any network"
            ));
        }
        let weights = Array2::from_shape_vec((weights.len(), columns), weights.concat());
        let weights = Matrix::from(weights.map_err(|error| error.to_string())?.view());
        Ok(Self { weights, bias })
    }
}
