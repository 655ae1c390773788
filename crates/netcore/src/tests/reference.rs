//! Equations 1 to 4 as the paper prints them, in double precision.

use crate::{Hebb, Schedule, Start, Wiring};

pub(super) fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

pub(super) struct Reference {
    wiring: Wiring,
    pub(super) learned: Vec<f64>,
    pub(super) outputs: Vec<f64>,
    input: Vec<f64>,

    /// The nearest that any link has come to equation 4's ε, where rounding would decide.
    pub(super) closest_call: f64,
}

impl Reference {
    pub(super) fn new(wiring: &Wiring) -> Self {
        let learned = wiring
            .plastic
            .iter()
            .map(|link| link.learned.into())
            .collect();
        Self {
            wiring: wiring.clone(),
            learned,
            outputs: Vec::new(),
            input: Vec::new(),

            closest_call: f64::INFINITY,
        }
    }

    pub(super) fn begin(&mut self, input: &[f32]) {
        self.input = input.iter().map(|&value| value.into()).collect();
        let starts = self.wiring.units.iter().map(|unit| match unit.start {
            Start::At(value) => f64::from(value),
            Start::Input(index) => f64::from(input[index]),
        });
        self.outputs = starts.collect();
    }

    pub(super) fn cycle(&mut self, schedule: &Schedule, rule: Option<&Hebb>) {
        let old = self.outputs.clone();
        let mut net = vec![0.0; old.len()];
        let plastic = self.wiring.plastic.iter().zip(&self.learned);
        let plastic = plastic.map(|(link, learned)| link.weighing(*learned));
        for link in self.wiring.links.iter().copied().chain(plastic) {
            net[link.to] += link.weight * old[link.from];
            if link.symmetric && link.from != link.to {
                net[link.from] += link.weight * old[link.to];
            }
        }
        for feed in &self.wiring.feeds {
            net[feed.unit] += feed.weight * self.input[feed.input];
        }
        for ((output, net), unit) in self.outputs.iter_mut().zip(net).zip(&self.wiring.units) {
            let target = sigmoid((net - unit.threshold) / unit.temperature);
            *output += (1.0 - f64::from(schedule.damping)) * (target - *output);
        }

        if let Some(rule) = rule {
            self.learn(rule, &old);
        }
    }

    fn learn(&mut self, rule: &Hebb, old: &[f64]) {
        for (learned, link) in self.learned.iter_mut().zip(&self.wiring.plastic) {
            let (a, b) = (self.outputs[link.from], self.outputs[link.to]);
            let change = f64::from(rule.rate) * a * b - f64::from(rule.decay) * (a - b).abs();
            let speed = (a - old[link.from]).abs() + (b - old[link.to]).abs();
            let epsilon = rule.gate.map_or(f64::INFINITY, f64::from);
            self.closest_call = self.closest_call.min((speed - epsilon).abs());
            let divisor = if speed < epsilon { 1.0 } else { 1000.0 };
            *learned = (*learned + change / divisor).clamp(link.low.into(), link.high.into());
        }
    }
}
