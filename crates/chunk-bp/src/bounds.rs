//! What a network does on every window of a cube, by interval arithmetic on its weights.

use netcore::{Matrix, sigmoid};
use rewrite::SymbolSet;

use crate::layer::{Layer, add_scaled};
use crate::network::Network;
use crate::window::{Cube, Windows};

/// The error of netcore's sigmoid, in the bound and again in the pass that it bounds.
const SIGMOID_ERROR: f32 = 2.0 * 3e-7;
/// Below this net input, netcore's sigmoid is exactly 0.
const DARK: f32 = -21.0;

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

    pub fn resize(&mut self, units: usize) {
        self.low.resize(units, 0.0);
        self.high.resize(units, 0.0);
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

    /// Turns net inputs into activities.
    pub fn squash(&mut self) {
        sigmoid(&mut self.low);
        sigmoid(&mut self.high);
    }

    /// Becomes the range of the net inputs of the listed `outputs` of `head`.
    pub fn project(&mut self, hidden: &Self, head: &Layer, outputs: &[usize]) {
        self.resize(outputs.len());
        head.weights.bound_listed_rows(
            outputs,
            [&hidden.low, &hidden.high],
            &mut self.low,
            &mut self.high,
        );
        for ((low, high), &output) in self.low.iter_mut().zip(&mut self.high).zip(outputs) {
            *low += head.bias[output];
            *high += head.bias[output];
        }
    }

    /// How far `unit` is sure to be on the side of 0 that it should be.
    pub fn margin(&self, unit: usize, on: bool) -> f32 {
        if on { self.low[unit] } else { -self.high[unit] }
    }
}

/// A network made ready for questions about cubes.
///
/// Its bounds allow for rounding, here and in the network's own pass. In any order, a sum of n
/// terms other than 0 is off by under n · ε/2 times the sum of their sizes.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub network: Network,
    /// What each class, at each position, adds to each hidden unit.
    table: Matrix,
    /// How far rounding can move each hidden unit's net input.
    drift: Vec<f32>,
    /// For each position, the last cube's set and what it adds to the hidden units.
    sides: Vec<(SymbolSet, Range)>,
    hidden: Range,
    /// How far rounding can move each hidden unit's activity, on the last cube.
    blur: Vec<f32>,
    /// The net inputs of the outputs last asked about.
    pub outputs: Range,
}

impl Bounds {
    pub fn new(windows: &Windows, network: Network) -> Self {
        let hidden = &network.hidden;
        let mut table = Matrix::zeros(windows.rows(), network.hidden_units());
        let mut units = Vec::new();
        for row in 0..windows.rows() {
            windows.light(&[row], &mut units);
            hidden.weights.add_listed_rows(&units, table.row_mut(row));
        }
        Self {
            table,
            drift: drift(windows, hidden),
            sides: vec![Default::default(); windows.width + 1],
            hidden: Range::default(),
            blur: Vec::new(),
            outputs: Range::default(),
            network,
        }
    }

    /// Every output unit.
    pub fn all(&self) -> Vec<usize> {
        (0..self.network.outputs.len()).collect()
    }

    /// Those of the outputs `among` that some window of `cube` may light, and whether every window
    /// is certain to light them all.
    pub fn lit(&mut self, windows: &Windows, cube: &Cube, among: &[usize]) -> (Vec<usize>, bool) {
        let summing = self.bound_hidden(windows, cube);
        let head = &self.network.alpha;
        self.outputs.project(&self.hidden, head, among);
        let (mut lit, mut is_certain) = (Vec::new(), true);
        for (index, &output) in among.iter().enumerate() {
            let slack = head.bias[output].abs() * summing;
            if self.outputs.margin(index, false) <= slack {
                lit.push(output);
                is_certain &= self.outputs.margin(index, true) > slack;
            }
        }
        (lit, is_certain)
    }

    /// How much the set at `position` of the last cube leaves the hidden units in doubt.
    pub fn doubt(&self, position: usize) -> f32 {
        let Range { low, high } = &self.sides[position].1;
        high.iter().zip(low).map(|(high, low)| high - low).sum()
    }

    /// Bounds the hidden activities, and returns the relative error of a sum over them. Each
    /// unit's range is widened by that much, which covers its term's share of the error.
    fn bound_hidden(&mut self, windows: &Windows, cube: &Cube) -> f32 {
        self.hidden.set(&self.network.hidden.bias);
        for (position, (set, (known, range))) in cube.iter().zip(&mut self.sides).enumerate() {
            if set != known {
                known.clone_from(set);
                range.span(&self.table, &windows.rows_of(position, set));
            }
            self.hidden.add(range);
        }
        add_scaled(&mut self.hidden.low, -1.0, &self.drift);
        add_scaled(&mut self.hidden.high, 1.0, &self.drift);
        self.blur.clear();
        self.blur
            .extend(self.hidden.high.iter().map(|&high| f32::from(high > DARK)));
        let awake = self.blur.iter().filter(|&&blur| blur > 0.0).count();
        // The spare terms cover the products, the bias and the widening itself.
        let summing = 1.1 * (awake + 4) as f32 * f32::EPSILON;
        self.hidden.squash();
        add_scaled(&mut self.hidden.low, -(summing + SIGMOID_ERROR), &self.blur);
        add_scaled(&mut self.hidden.high, summing + SIGMOID_ERROR, &self.blur);
        summing
    }
}

/// How far rounding can move each hidden unit's net input, on any window.
fn drift(windows: &Windows, hidden: &Layer) -> Vec<f32> {
    let mut sizes: Vec<_> = hidden.bias.iter().map(|bias| bias.abs()).collect();
    let (mut size, mut largest) = (sizes.clone(), sizes.clone());
    let (mut units, mut terms) = (Vec::new(), 2);
    for position in 0..=windows.width {
        largest.fill(0.0);
        let mut most_units = 0;
        for class in 0..windows.classes() {
            windows.light(&[position * windows.classes() + class], &mut units);
            most_units = most_units.max(units.len());
            size.fill(0.0);
            for &unit in &units {
                let weights = size.iter_mut().zip(hidden.weights.row(unit));
                weights.for_each(|(size, weight)| *size += weight.abs());
            }
            let pairs = largest.iter_mut().zip(&size);
            pairs.for_each(|(largest, size)| *largest = largest.max(*size));
        }
        terms += most_units + 1;
        add_scaled(&mut sizes, 1.0, &largest);
    }
    sizes
        .iter()
        .map(|size| size * terms as f32 * f32::EPSILON)
        .collect()
}
