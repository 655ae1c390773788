//! What a network does on every window of a cube, by interval arithmetic on its weights.

use netcore::{Matrix, sigmoid};

use crate::layer::{Layer, add_scaled};
use crate::network::Network;
use crate::window::{Cube, Windows};

/// The error of netcore's sigmoid, in the bound and again in the pass that it bounds.
const SIGMOID_ERROR: f32 = 2.0 * 3e-7;

/// The least and the greatest value of each unit of a layer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Range {
    pub low: Vec<f32>,
    pub high: Vec<f32>,
}

impl Range {
    pub fn set(&mut self, values: &[f32]) {
        values.clone_into(&mut self.low);
        values.clone_into(&mut self.high);
    }

    /// Becomes the range of the listed `rows`.
    pub fn span(&mut self, weights: &Matrix, rows: &[usize]) {
        self.resize(weights.columns());
        weights.extremes_of_listed_rows(rows, &mut self.low, &mut self.high);
    }

    pub fn add(&mut self, other: &Self) {
        add_scaled(&mut self.low, 1.0, &other.low);
        add_scaled(&mut self.high, 1.0, &other.high);
    }

    /// Turns the hidden units' net inputs into activities, and bounds those of the `outputs`.
    pub fn propagate(&mut self, head: &Layer, outputs: &mut Self) {
        sigmoid(&mut self.low);
        sigmoid(&mut self.high);
        outputs.resize(head.bias.len());
        head.weights
            .bound_rows([&self.low, &self.high], &mut outputs.low, &mut outputs.high);
        add_scaled(&mut outputs.low, 1.0, &head.bias);
        add_scaled(&mut outputs.high, 1.0, &head.bias);
    }

    /// How far `unit` is sure to be on the side of 0 that it should be.
    pub fn margin(&self, unit: usize, on: bool) -> f32 {
        if on { self.low[unit] } else { -self.high[unit] }
    }

    pub fn resize(&mut self, units: usize) {
        self.low.resize(units, 0.0);
        self.high.resize(units, 0.0);
    }
}

/// A network made ready for questions about cubes.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub network: Network,
    /// What each class, at each position, adds to each hidden unit.
    table: Matrix,
    /// For each position, the cube's set there when it was last asked about, and its range.
    sides: Vec<(Vec<usize>, Range)>,
    hidden: Range,
    /// The outputs' net inputs on the last cube.
    pub outputs: Range,
    /// For each output, more than rounding can move its net input.
    pub slack: Vec<f32>,
}

impl Bounds {
    pub fn new(windows: &Windows, network: Network) -> Self {
        let Network { hidden, alpha, .. } = &network;
        let mut table = Matrix::zeros(windows.rows(), network.hidden_units());
        let mut units = Vec::new();
        let mut terms = 1;
        // For each hidden unit, the most that the sizes of the terms of its net input add up to.
        let mut sizes: Vec<_> = hidden.bias.iter().map(|bias| bias.abs()).collect();
        let (mut size, mut largest) = (sizes.clone(), sizes.clone());
        for position in 0..=windows.width {
            largest.fill(0.0);
            let mut most_units = 0;
            for row in (0..windows.classes()).map(|class| position * windows.classes() + class) {
                windows.light(&[row], &mut units);
                hidden.weights.add_listed_rows(&units, table.row_mut(row));
                most_units = most_units.max(units.len());
                size.fill(0.0);
                for &unit in &units {
                    size.iter_mut()
                        .zip(hidden.weights.row(unit))
                        .for_each(|(size, w)| *size += w.abs());
                }
                largest
                    .iter_mut()
                    .zip(&size)
                    .for_each(|(largest, size)| *largest = largest.max(*size));
            }
            terms += most_units + 1;
            add_scaled(&mut sizes, 1.0, &largest);
        }
        let slack = rounding(alpha, &sizes, terms);
        Self {
            table,
            sides: vec![Default::default(); windows.width + 1],
            hidden: Range::default(),
            outputs: Range::default(),
            slack,
            network,
        }
    }

    /// Leaves in `outputs` the range of each output's net input over `cube`.
    pub fn measure(&mut self, windows: &Windows, cube: &Cube) {
        self.hidden.set(&self.network.hidden.bias);
        for (position, (set, (known, range))) in cube.iter().zip(&mut self.sides).enumerate() {
            let rows = || set.iter().map(|symbol| windows.row(position, symbol));
            if !rows().eq(known.iter().copied()) {
                known.clear();
                known.extend(rows());
                range.span(&self.table, known);
            }
            self.hidden.add(range);
        }
        self.hidden
            .propagate(&self.network.alpha, &mut self.outputs);
    }

    /// The outputs that are lit, if they are certain to be the same on every window of `cube`.
    pub fn certain(&mut self, windows: &Windows, cube: &Cube) -> Option<Vec<usize>> {
        self.measure(windows, cube);
        let is_sure = |unit: usize, on| self.outputs.margin(unit, on) > self.slack[unit];
        let unless_off = (0..self.slack.len()).filter(|&unit| !is_sure(unit, false));
        unless_off
            .map(|unit| is_sure(unit, true).then_some(unit))
            .collect()
    }

    /// How much the set at `position` of the last cube leaves the hidden units in doubt.
    pub fn doubt(&self, position: usize) -> f32 {
        let Range { low, high } = &self.sides[position].1;
        high.iter().zip(low).map(|(high, low)| high - low).sum()
    }
}

/// How far rounding can move each output's net input, in a bound and in a pass together.
///
/// In any order, a sum of n terms is off by under n · ε/2 times the sum of their sizes. The
/// sigmoid's slope is at most 1/4, and no activity is above 1.
fn rounding(head: &Layer, hidden_sizes: &[f32], hidden_terms: usize) -> Vec<f32> {
    let summing = (hidden_sizes.len() + 2) as f32 * f32::EPSILON;
    let drift = |size: &f32| size * hidden_terms as f32 * f32::EPSILON / 4.0 + SIGMOID_ERROR;
    let slack = |(unit, bias): (usize, &f32)| {
        let terms = head.weights.row(unit).iter().zip(hidden_sizes);
        let moved: f32 = terms
            .map(|(weight, size)| weight.abs() * (drift(size) + summing))
            .sum();
        // The tenth covers this sum's own rounding, and the products of errors.
        1.1 * (moved + bias.abs() * summing)
    };
    head.bias.iter().enumerate().map(slack).collect()
}
