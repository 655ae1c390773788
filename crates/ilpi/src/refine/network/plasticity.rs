//! What learning may change in a network, how freely, and what it has changed.
//!
//! Each weight decays toward the value that the theory gave it. Its *leeway* is how far it can
//! go before that decay is strongly felt.

use ndarray::Array2;
use netcore::Matrix;
use netcore::random::Generator;
use rand::seq::IndexedRandom;

use super::layout::{Layout, Role};
use super::{Net, Source};
use crate::bits;
use crate::refine::Style;
use crate::refine::inputs::Inputs;

/// How far a spare unit leans toward its row at the start.
const SEEDING: f32 = 0.15;

/// A link between two units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub lower: usize,
    pub upper: usize,
}

/// A value for each thing that can learn, in one list: the links from inputs (inputs × units),
/// the links between units, the biases, and the gains on each unit's stated links.
pub(in crate::refine) type Values = Vec<f32>;

/// The weights that a list of changes gives, or the Hebbian contrast on each of them.
pub(super) struct Weights {
    pub inputs: Matrix,
    pub links: Vec<f32>,
    pub biases: Vec<f32>,
}

pub(in crate::refine) struct Plasticity {
    pub layout: Layout,
    pub(super) links: Vec<Link>,
    /// The places and weights of the stated links, with their upper units.
    stated: Vec<(usize, f32, usize)>,
    start: Values,
    leeways: Values,
    input_means: Vec<f32>,
    unit_means: Vec<f32>,
}

impl Plasticity {
    pub fn new(mut layout: Layout, inputs: &Inputs, style: &Style) -> Self {
        let unit_means = layout.calibrate(inputs, style);
        let (net, units) = (&layout.net, layout.roles.len());
        // The more columns there are, the less is expected of each.
        let thinning = (inputs.columns.len() as f32).sqrt().recip();
        let added = style.added * thinning;
        let openness: Vec<f32> = (layout.roles.iter().enumerate())
            .map(|(unit, role)| match role {
                Role::Fixed => 0.0,
                _ if net.outputs.contains(&unit) && style.shortcut > 0.0 => {
                    style.shortcut * thinning
                }
                Role::Gate => 0.0,
                Role::Clause { .. } | Role::Spare { .. } => added,
            })
            .collect();
        let mut leeways = openness.repeat(inputs.len());
        let mut start = vec![0.0; leeways.len()];
        let (mut links, mut stated) = (Vec::new(), Vec::new());
        for (upper, unit) in net.units.iter().enumerate() {
            let is_fixed = layout.roles[upper] == Role::Fixed;
            for (index, (source, weight)) in unit.links().enumerate() {
                let place = match source {
                    Source::Input(input) => input * units + upper,
                    Source::Unit(lower) => {
                        links.push(Link { lower, upper });
                        start.push(0.0);
                        leeways.push(added);
                        start.len() - 1
                    }
                };
                start[place] += weight;
                if index < unit.stated.len() {
                    leeways[place] = if is_fixed {
                        0.0
                    } else {
                        style.stated * weight.abs()
                    };
                    stated.push((place, weight, upper));
                }
            }
        }
        start.extend(net.units.iter().map(|unit| unit.bias));
        start.extend(vec![0.0; units]);
        for leeway in [style.bias, style.gain] {
            let of_role = |&role| if role == Role::Fixed { 0.0 } else { leeway };
            leeways.extend(layout.roles.iter().map(of_role));
        }
        Self {
            input_means: inputs.shares(),
            unit_means,
            layout,
            links,
            stated,
            start,
            leeways,
        }
    }

    fn units(&self) -> usize {
        self.layout.roles.len()
    }

    /// Where the links between units, the biases and the gains begin among the values.
    fn sections(&self) -> [usize; 3] {
        let links = self.input_means.len() * self.units();
        let biases = links + self.links.len();
        [links, biases, biases + self.units()]
    }

    pub(super) fn blank(&self) -> Weights {
        Weights {
            inputs: Matrix::zeros(self.input_means.len(), self.units()),
            links: vec![0.0; self.links.len()],
            biases: vec![0.0; self.units()],
        }
    }

    /// The leeway of each value. That of a link from an input is scaled by `freedom`, and
    /// widened by the input's
    /// `salience` (inputs × goals) for the unit's own class or, in a hidden unit, for any.
    pub(super) fn leeways(&self, salience: &Array2<f32>, freedom: f32) -> Values {
        let mut leeways = self.leeways.clone();
        for (row, salience) in leeways.chunks_exact_mut(self.units()).zip(salience.rows()) {
            let most = salience.iter().copied().fold(0.0, f32::max);
            row.iter_mut()
                .for_each(|leeway| *leeway *= freedom * (1.0 + most));
            for (&output, own) in self.layout.net.outputs.iter().zip(salience) {
                row[output] *= (1.0 + own) / (1.0 + most);
            }
        }
        leeways
    }

    /// No change, except that each spare unit leans toward one of the rows `seeds`.
    pub fn seeded(&self, inputs: &Inputs, seeds: &[usize], random: &mut Generator) -> Values {
        let mut changes = vec![0.0; self.start.len()];
        for (unit, role) in self.layout.roles.iter().enumerate() {
            if let (Role::Spare { .. }, Some(&row)) = (role, seeds.choose(random)) {
                for (input, (bits, mean)) in inputs.bits.iter().zip(&self.input_means).enumerate() {
                    changes[input * self.units() + unit] =
                        SEEDING * (f32::from(bits::get(bits, row)) - mean);
                }
            }
        }
        changes
    }

    /// The weights after `changes`. A link's change acts on its source's departure from the mean,
    /// so that it leaves the unit's mean activation to the bias.
    pub(super) fn apply(&self, changes: &[f32], moves: &mut Values, weights: &mut Weights) {
        let [links, biases, gains] = self.sections();
        moves.clear();
        moves.extend(changes);
        for &(place, weight, upper) in &self.stated {
            moves[place] += weight * moves[gains + upper];
        }
        for (unit, bias) in weights.biases.iter_mut().enumerate() {
            *bias = self.start[biases + unit] + moves[biases + unit];
        }
        let rows = moves
            .chunks_exact(self.units())
            .zip(self.start.chunks_exact(self.units()));
        for (input, (mean, (moves, start))) in self.input_means.iter().zip(rows).enumerate() {
            let row = weights
                .inputs
                .row_mut(input)
                .iter_mut()
                .zip(&mut weights.biases);
            for ((weight, bias), (moved, start)) in row.zip(moves.iter().zip(start)) {
                *weight = start + moved;
                *bias -= mean * moved;
            }
        }
        for (index, link) in self.links.iter().enumerate() {
            weights.links[index] = self.start[links + index] + moves[links + index];
            weights.biases[link.upper] -= self.unit_means[link.lower] * moves[links + index];
        }
    }

    /// The push on each change, given the `contrast` on each weight: the reverse of `apply`.
    pub(super) fn pushes(&self, contrast: &Weights, pushes: &mut Values) {
        pushes.clear();
        for (input, mean) in self.input_means.iter().enumerate() {
            let row = contrast.inputs.row(input).iter().zip(&contrast.biases);
            pushes.extend(row.map(|(link, bias)| link - mean * bias));
        }
        pushes.extend(
            self.links
                .iter()
                .zip(&contrast.links)
                .map(|(link, sum)| sum - self.unit_means[link.lower] * contrast.biases[link.upper]),
        );
        pushes.extend(&contrast.biases);
        let gains = pushes.len();
        pushes.resize(self.start.len(), 0.0);
        for &(place, weight, upper) in &self.stated {
            pushes[gains + upper] += weight * pushes[place];
        }
    }

    /// The network after `changes`.
    pub fn net(&self, changes: &[f32]) -> Net {
        let mut weights = self.blank();
        self.apply(changes, &mut Values::new(), &mut weights);
        let mut net = self.layout.net.clone();
        let mut links = weights.links.into_iter();
        for (index, unit) in net.units.iter_mut().enumerate() {
            unit.bias = weights.biases[index];
            unit.start = unit.stated.iter().map(|&(_, weight)| weight).collect();
            for (source, weight) in unit.stated.iter_mut().chain(&mut unit.added) {
                *weight = match *source {
                    Source::Input(input) => {
                        std::mem::take(&mut weights.inputs.row_mut(input)[index])
                    }
                    Source::Unit(_) => links.next().expect("each link has a weight"),
                };
            }
            let rest = (0..weights.inputs.rows())
                .map(|i| (Source::Input(i), weights.inputs.row(i)[index]));
            unit.added.extend(rest.filter(|&(_, weight)| weight != 0.0));
        }
        net
    }
}
