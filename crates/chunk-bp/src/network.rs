//! The three-layer network, and one step of backpropagation.

use netcore::random::Generator;
use netcore::sigmoid;
use rewrite::Change;
use serde::{Deserialize, Serialize};

use crate::layer::{Layer, add_scaled};
use crate::outputs::{self, Output};
use crate::window::Windows;

/// A unit of the change buffer that nothing has called for yet is as good as off.
const UNUSED_BIAS: f32 = -4.0;

/// A network that can perform: windows in, changes out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Network {
    pub outputs: Vec<Output>,
    /// A row for each input unit.
    pub hidden: Layer,
    /// A row for each output unit.
    pub alpha: Layer,
}

/// The network that learns: α and β on one hidden layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trainee {
    pub network: Network,
    pub beta: Layer,
}

/// One of the two sets of connections from the hidden layer to a change buffer.
#[derive(Clone, Copy)]
pub(crate) enum Head {
    Alpha,
    Beta,
}

/// The activity of each layer, kept between passes so that none allocates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Activity {
    inputs: Vec<usize>,
    pub hidden: Vec<f32>,
    pub outputs: Vec<f32>,
    blame: Vec<f32>,
}

impl Activity {
    pub fn show(&mut self, windows: &Windows, window: &[usize]) {
        windows.light(window, &mut self.inputs);
    }

    /// Leaves each output's net input in `outputs`.
    pub fn forward(&mut self, hidden: &Layer, head: &Layer) {
        self.hidden.clone_from(&hidden.bias);
        hidden
            .weights
            .add_listed_rows(&self.inputs, &mut self.hidden);
        sigmoid(&mut self.hidden);
        self.outputs.resize(head.bias.len(), 0.0);
        head.weights.dot_rows(&self.hidden, &mut self.outputs);
        add_scaled(&mut self.outputs, 1.0, &head.bias);
    }
}

impl Network {
    /// Fills `lit` with the outputs that are more than half on for `window`.
    pub fn respond(
        &self,
        windows: &Windows,
        window: &[usize],
        activity: &mut Activity,
        lit: &mut Vec<usize>,
    ) {
        activity.show(windows, window);
        activity.forward(&self.hidden, &self.alpha);
        lit.clear();
        lit.extend((0..self.outputs.len()).filter(|&unit| activity.outputs[unit] > 0.0));
    }

    pub fn hidden_units(&self) -> usize {
        self.hidden.bias.len()
    }
}

impl Trainee {
    /// A network with no knowledge. Small weights and quiet units suit a drill best.
    pub fn new(
        windows: &Windows,
        units: usize,
        outputs: Vec<Output>,
        for_drill: bool,
        random: &mut Generator,
    ) -> Self {
        let (into_hidden, into_outputs, bias) = if for_drill {
            (0.05, 0.3, -3.0)
        } else {
            (0.5, 0.5, 0.0)
        };
        let mut hidden = Layer::zeros(windows.inputs, units, units);
        let mut alpha = Layer::zeros(outputs.len(), units, outputs.len());
        hidden.scatter(into_hidden, bias, random);
        alpha.scatter(into_outputs, bias, random);
        Self {
            beta: alpha.clone(),
            network: Network {
                outputs,
                hidden,
                alpha,
            },
        }
    }

    /// The output units that spell `change`. Both change buffers gain any that they lack.
    pub fn encode(&mut self, change: &Change) -> Vec<usize> {
        let lit = outputs::encode(&mut self.network.outputs, change);
        let (rows, columns) = (self.network.outputs.len(), self.network.hidden_units());
        for head in [&mut self.network.alpha, &mut self.beta] {
            head.grow(rows, columns);
            head.bias.resize(rows, UNUSED_BIAS);
        }
        lit
    }

    /// The β connections replace the α connections.
    pub fn replace_alpha(&mut self) {
        self.network.alpha.clone_from(&self.beta);
    }

    /// Fills `target` with 1 for the `lit` outputs and 0 for the others.
    pub fn pattern(&self, lit: &[usize], target: &mut Vec<f32>) {
        target.clear();
        target.resize(self.network.outputs.len(), 0.0);
        for &unit in lit {
            target[unit] = 1.0;
        }
    }

    /// One step of gradient descent on the cross-entropy, for the window last shown to `activity`.
    ///
    /// Returns the largest error before the step, and takes none if that is below `good_enough`.
    pub fn backpropagate(
        &mut self,
        head: Head,
        target: &[f32],
        rate: f32,
        good_enough: f32,
        activity: &mut Activity,
    ) -> f32 {
        let hidden = &mut self.network.hidden;
        let head = match head {
            Head::Alpha => &mut self.network.alpha,
            Head::Beta => &mut self.beta,
        };
        activity.forward(hidden, head);
        let Activity {
            inputs,
            hidden: units,
            outputs: errors,
            blame,
        } = activity;
        sigmoid(errors);
        let mut largest = 0.0_f32;
        for (error, target) in errors.iter_mut().zip(target) {
            *error = target - *error;
            largest = largest.max(error.abs());
        }
        if largest < good_enough {
            return largest;
        }
        blame.clear();
        blame.resize(units.len(), 0.0);
        head.weights.add_rows(errors, blame);
        for (blame, unit) in blame.iter_mut().zip(&*units) {
            *blame *= unit * (1.0 - unit);
        }
        head.weights.add_outer(rate, errors, units);
        add_scaled(&mut head.bias, rate, errors);
        hidden.weights.add_to_listed_rows(rate, inputs, blame);
        add_scaled(&mut hidden.bias, rate, blame);
        largest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_step_matches_the_values_worked_by_hand() {
        // The hidden unit is at 1/2 and the output's net input is 2/2 - 1 = 0, so its error is 1/2
        // and the hidden unit's is 1/2 · 2 · 1/4.
        let mut beta = Layer::zeros(1, 1, 1);
        (beta.weights.row_mut(0)[0], beta.bias[0]) = (2.0, -1.0);
        let network = Network {
            outputs: vec![Output {
                back: 0,
                edit: rewrite::Edit::Delete,
                rank: 0,
            }],
            hidden: Layer::zeros(2, 1, 1),
            alpha: beta.clone(),
        };
        let mut trainee = Trainee { network, beta };
        let mut activity = Activity {
            inputs: vec![1],
            ..Activity::default()
        };
        assert_eq!(
            trainee.backpropagate(Head::Beta, &[1.0], 1.0, 0.0, &mut activity),
            0.5
        );
        let Trainee { network, beta } = trainee;
        assert_eq!((beta.weights.row(0)[0], beta.bias[0]), (2.25, -0.5));
        assert_eq!(
            network.hidden.weights.view().column(0).to_vec(),
            [0.0, 0.25]
        );
        assert_eq!(
            (network.hidden.bias[0], network.alpha.bias[0]),
            (0.25, -1.0)
        );
    }
}
