//! Adds a hidden unit for each region that a drill left wrong.
//!
//! Such a unit is fully on in its region and fully off in every other, so it mends the one and
//! cannot spoil the rest. Teaching therefore ends well however backpropagation fared.

use crate::Error;
use crate::bounds::Bounds;
use crate::drill::Exercise;
use crate::error::within;
use crate::limits::MAX_WEIGHTS;
use crate::network::Network;
use crate::window::Windows;

/// A recruit's net input is this in its region, and at most its negative outside. There the
/// sigmoid is exactly 1 and 0.
const GAIN: f32 = 24.0;
/// The margin that a recruit gives each output.
const MARGIN: f32 = 2.0;

/// `network` with at most `allowed` more hidden units, which put it right on every exercise.
pub(crate) fn mend(
    windows: &Windows,
    network: Network,
    exercises: &[Exercise<'_>],
    allowed: usize,
) -> Result<Network, Error> {
    let mut bounds = Bounds::new(windows, network);
    let with_cure = |exercise| Some((exercise, cure(windows, &mut bounds, exercise)?));
    let cures: Vec<_> = exercises.iter().filter_map(with_cure).collect();
    let (mut network, regions) = (bounds.network, cures.len());
    let (first, outputs) = (network.hidden_units(), network.outputs.len());
    let units = first + regions;
    if regions > allowed {
        return Err(Error::Unlearned { regions });
    }
    within(units * (windows.inputs + outputs), MAX_WEIGHTS, "weights")?;
    network.hidden.grow(windows.inputs, units);
    network.hidden.bias.resize(units, GAIN);
    network.alpha.grow(outputs, units);
    for row in 0..windows.inputs {
        let (position, symbol) = windows.at(row);
        for (weight, (exercise, _)) in network.hidden.weights.row_mut(row)[first..]
            .iter_mut()
            .zip(&cures)
        {
            *weight = if exercise.cube[position].contains(symbol) {
                0.0
            } else {
                -2.0 * GAIN
            };
        }
    }
    for (unit, (_, weights)) in (first..).zip(cures) {
        for (output, weight) in weights {
            network.alpha.weights.row_mut(output)[unit] = weight;
        }
    }
    Ok(network)
}

/// The weights to the outputs that would put `exercise` right, unless it is right already.
fn cure(
    windows: &Windows,
    bounds: &mut Bounds,
    exercise: &Exercise<'_>,
) -> Option<Vec<(usize, f32)>> {
    let all = bounds.all();
    let (lit, is_certain) = bounds.lit(windows, exercise.cube, &all);
    if is_certain && lit == exercise.lit {
        return None;
    }
    let weight = |output: usize| {
        let on = exercise.lit.contains(&output);
        let lacking = (MARGIN - bounds.outputs.margin(output, on)).ceil();
        (lacking > 0.0).then_some((output, if on { lacking } else { -lacking }))
    };
    Some(all.into_iter().filter_map(weight).collect())
}
