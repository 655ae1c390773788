//! The fixed order of an experiment's trials, and shares of it.

use std::str::FromStr;

use crate::config::Experiment;

/// The most points that a sweep may have.
pub const MAX_POINTS: u64 = 100_000;
/// The most trials in one experiment, over all its conditions and points.
pub const MAX_TRIALS: u64 = 100_000_000;

/// Numbers trials by point, then trial, then condition, so that paired trials are neighbours.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// The labels of each axis's values.
    pub axes: Vec<Vec<String>>,
    pub trials: u64,
    pub conditions: u64,
}

/// Where one trial stands in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub point: usize,
    pub trial: u64,
    pub condition: usize,
}

impl Grid {
    pub fn of<P>(experiment: &Experiment<P>) -> Self {
        let axes = experiment.sweep.iter();
        Self {
            axes: axes
                .map(|axis| {
                    axis.values
                        .iter()
                        .map(|value| crate::overrides::label(value))
                        .collect()
                })
                .collect(),
            trials: experiment.trials,
            conditions: experiment.conditions.len() as u64,
        }
    }

    pub fn points(&self) -> u64 {
        self.axes
            .iter()
            .fold(1, |points, axis| points.saturating_mul(axis.len() as u64))
    }

    pub fn jobs(&self) -> u64 {
        self.points()
            .saturating_mul(self.trials)
            .saturating_mul(self.conditions)
    }

    pub fn job(&self, number: u64) -> Job {
        let round = number / self.conditions;
        Job {
            point: (round / self.trials) as usize,
            trial: round % self.trials,
            condition: (number % self.conditions) as usize,
        }
    }

    /// For each axis, which of its values `point` takes.
    pub fn coordinates(&self, mut point: usize) -> Vec<usize> {
        let mut coordinates = vec![0; self.axes.len()];
        for (coordinate, axis) in coordinates.iter_mut().zip(&self.axes).rev() {
            *coordinate = point % axis.len();
            point /= axis.len();
        }
        coordinates
    }

    pub fn labels(&self, point: usize) -> Vec<&str> {
        let values = self.axes.iter().zip(self.coordinates(point));
        values
            .map(|(axis, coordinate)| axis[coordinate].as_str())
            .collect()
    }
}

/// One of several equal shares of the trials, written `I/N` with `I` counted from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// A shard takes all the conditions of a trial, so that none gets only the slow condition.
    pub(crate) fn holds(self, grid: &Grid, number: u64) -> bool {
        (number / grid.conditions) % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        match numbers {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            _ => Err("write it as I/N, where I counts from 0 and is less than N"),
        }
    }
}
