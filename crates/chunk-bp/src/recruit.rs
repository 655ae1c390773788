//! Adds a hidden unit for each region that a drill left wrong.
//!
//! Such a unit is fully on in its region and fully off in every other, so it mends the one and
//! cannot spoil the rest. Teaching therefore ends well however backpropagation fared.

use crate::Error;
use crate::bounds::Bounds;
use crate::drill::Exercise;
use crate::limits::MAX_WEIGHTS;
use crate::network::Network;
use crate::window::Windows;

/// A recruit's net input within its region, and below 0 outside. There the sigmoid is 1 and 0.
const GAIN: f32 = 22.0;
/// The margin that a recruit gives an output, on top of twice the slack for rounding.
const MARGIN: f32 = 2.0;
/// New weights widen the slack, which may leave a further region in doubt.
const ROUNDS: usize = 4;

/// `network` with at most `allowed` more hidden units, and sure to be right on every exercise.
pub(crate) fn mend(
    windows: &Windows,
    mut network: Network,
    exercises: &[Exercise<'_>],
    mut allowed: usize,
) -> Result<Network, Error> {
    let mut regions = 0;
    for _ in 0..ROUNDS {
        let mut bounds = Bounds::new(windows, network);
        let with_cure = |exercise| Some((exercise, cure(windows, &mut bounds, exercise)?));
        let cures: Vec<_> = exercises.iter().filter_map(with_cure).collect();
        (network, regions) = (bounds.network, cures.len());
        if regions == 0 {
            return Ok(network);
        }
        allowed = allowed
            .checked_sub(regions)
            .ok_or(Error::Unlearned { regions })?;
        let (first, outputs) = (network.hidden_units(), network.outputs.len());
        let units = first + regions;
        if units * (windows.inputs + outputs) > MAX_WEIGHTS {
            return Err(Error::TooManyWeights);
        }
        network.hidden.grow(windows.inputs, units);
        network.hidden.bias.resize(units, GAIN);
        network.alpha.grow(outputs, units);
        for (unit, (exercise, weights)) in (first..).zip(cures) {
            for row in 0..windows.inputs {
                let (position, symbol) = windows.at(row);
                if !exercise.cube[position].contains(symbol) {
                    network.hidden.weights.row_mut(row)[unit] = -2.0 * GAIN;
                }
            }
            for (output, weight) in weights {
                network.alpha.weights.row_mut(output)[unit] = weight;
            }
        }
    }
    Err(Error::Unlearned { regions })
}

/// The weights to the outputs that would put `exercise` right, unless it is right already.
fn cure(
    windows: &Windows,
    bounds: &mut Bounds,
    exercise: &Exercise<'_>,
) -> Option<Vec<(usize, f32)>> {
    if bounds
        .certain(windows, exercise.cube)
        .is_some_and(|lit| lit == exercise.lit)
    {
        return None;
    }
    let weight = |(output, slack): (usize, &f32)| {
        let on = exercise.lit.contains(&output);
        let lacking = (MARGIN + 2.0 * slack - bounds.outputs.margin(output, on)).ceil();
        (lacking > 0.0).then_some((output, if on { lacking } else { -lacking }))
    };
    Some(bounds.slack.iter().enumerate().filter_map(weight).collect())
}
