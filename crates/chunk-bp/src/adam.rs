//! Adam (Kingma and Ba, 2015), which gives each weight a step size of its own.

use crate::layer::Layer;

const RATE: f32 = 0.05;
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.99;
const EPSILON: f32 = 1e-4;
/// Keeps the averages of an idle weight from fading into slow denormal numbers.
const TRICKLE: f32 = 1e-20;

/// The state of the descent for one layer.
pub(crate) struct Adam {
    /// The direction in which the error falls, summed since the last step.
    pub descent: Layer,
    mean: Layer,
    square: Layer,
    /// Each decay to the power of the number of steps.
    faded: [f32; 2],
}

impl Adam {
    pub fn new(layer: &Layer) -> Self {
        let [rows, columns, biases] = layer.shape();
        let zeros = Layer::zeros(rows, columns, biases);
        Self {
            descent: zeros.clone(),
            mean: zeros.clone(),
            square: zeros,
            faded: [1.0; 2],
        }
    }

    /// Moves `layer` along `descent`, and clears that.
    pub fn step(&mut self, layer: &mut Layer) {
        let Self {
            descent,
            mean,
            square,
            faded,
        } = self;
        *faded = [
            faded[0] * MEAN_DECAY + TRICKLE,
            faded[1] * SQUARE_DECAY + TRICKLE,
        ];
        let rate = RATE * (1.0 - faded[1]).sqrt() / (1.0 - faded[0]);
        for row in 0..layer.weights.rows() {
            let layers = [&mut *layer, descent, mean, square];
            update(rate, layers.map(|layer| layer.weights.row_mut(row)));
        }
        update(
            rate,
            [layer, descent, mean, square].map(|layer| &mut layer.bias[..]),
        );
    }
}

fn update(rate: f32, [weights, descents, means, squares]: [&mut [f32]; 4]) {
    let averages = means.iter_mut().zip(squares);
    for ((weight, descent), (mean, square)) in weights.iter_mut().zip(descents).zip(averages) {
        let descent = std::mem::take(descent);
        *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * descent + TRICKLE;
        *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * (descent * descent + TRICKLE);
        *weight += rate * *mean / (square.sqrt() + EPSILON);
    }
}
