//! Contrastive Hebbian learning.
//!
//! The network settles on a row with its outputs free, and again with them drawn toward the
//! label. Each link changes by what its upper unit gained, times its lower unit's activity.
//!
//! With one temperature gradient in both phases, a unit's gain shrinks by `feedback` for each
//! level below the outputs, and is lost in rounding after a few. So the clamped phase reverses
//! the gradient about the free state: the same weights carry the difference down in full and up
//! weakly. To first order that is the ordinary contrast, with each level's shrinkage undone.

use ndarray::{Array2, ArrayView2, Axis, Slice};
use netcore::random::Generator;
use netcore::{Circuit, Schedule};
use rand::seq::SliceRandom;

use super::SETTLING_CYCLES;
use super::plasticity::{Link, Plasticity, Values, Weights};
use crate::bits;
use crate::refine::Style;
use crate::refine::inputs::Inputs;

/// The most rows between two changes of the weights.
const BATCH: usize = 96;
/// How much of its past a link's running mean of pushes keeps, and that of their squares.
const MOMENTUM: f32 = 0.7;
const MEMORY: f32 = 0.9;
/// The typical rows that are added to each class's counts, so that no odds are infinite.
const PRIOR_ROWS: f32 = 2.0;

pub(in crate::refine) struct Trainer<'a> {
    plasticity: &'a Plasticity,
    style: &'a Style,
    /// The inputs that are on in each row.
    active: Vec<Vec<usize>>,
    circuit: Circuit,
    shares: Vec<f32>,
    schedule: Schedule,
    weights: Weights,
    scratch: Values,
    drives: Array2<f32>,
    free: Array2<f32>,
    clamped: Array2<f32>,
}

impl<'a> Trainer<'a> {
    pub fn new(plasticity: &'a Plasticity, inputs: &Inputs, style: &'a Style) -> Self {
        let net = &plasticity.layout.net;
        let mut active = vec![Vec::new(); inputs.rows];
        for (input, truth) in inputs.bits.iter().enumerate() {
            bits::ones(truth).for_each(|row| active[row].push(input));
        }
        let both_ways = |&Link { lower, upper }| [(lower, upper), (upper, lower)];
        let links: Vec<_> = plasticity.links.iter().flat_map(both_ways).collect();
        let states = Array2::zeros((BATCH, net.units.len()));
        Self {
            plasticity,
            style,
            active,
            circuit: Circuit::new(net.units.len(), &links).expect("the layout is sound"),
            shares: net.feedback_shares(),
            schedule: Schedule::fixed(net.depth() + SETTLING_CYCLES.min(net.depth() - 1)),
            weights: plasticity.blank(),
            scratch: Values::new(),
            drives: states.clone(),
            free: states.clone(),
            clamped: states,
        }
    }

    /// Goes on from `changes`, learning the `labels` of `rows`. `freedom` scales the leeway of
    /// the links from inputs.
    pub fn train(
        &mut self,
        mut changes: Values,
        freedom: f32,
        rows: &[usize],
        labels: &[usize],
        random: &mut Generator,
    ) -> Values {
        let leeways = self
            .plasticity
            .leeways(&self.salience(rows, labels), freedom);
        let batches = rows.len().div_ceil(BATCH);
        let steps = (self.style.steps as f32 * (batches as f32).sqrt()) as usize;
        let (mut rows, mut pushes) = (rows.to_vec(), Values::new());
        let (mut means, mut squares) = (vec![0.0; changes.len()], vec![0.0; changes.len()]);
        for step in 0..steps {
            let turn = step % batches;
            if turn == 0 && batches > 1 {
                rows.shuffle(random);
            }
            let batch = &rows[turn * rows.len() / batches..(turn + 1) * rows.len() / batches];
            self.settle_free(&changes, batch);
            self.settle_clamped(batch, labels);
            self.plasticity.pushes(&self.contrast(batch), &mut pushes);

            // The batch stands for all the rows, whose evidence is weighed against the decay.
            let evidence = labels.len() as f32 / (batch.len() as f32 * self.style.nudge);
            let rate = self.style.rate * (2.0 * (1.0 - step as f32 / steps as f32)).min(1.0);
            let keep = |past: f32| past.min(step as f32 / (step + 1) as f32);
            let (momentum, memory, sparsity) = (keep(MOMENTUM), keep(MEMORY), self.style.sparsity);
            let (links, traces) = (
                changes.iter_mut().zip(&leeways),
                means.iter_mut().zip(&mut squares),
            );
            for (((change, leeway), push), (mean, square)) in links.zip(&pushes).zip(traces) {
                let push = push * leeway * evidence;
                *mean = push + momentum * (*mean - push);
                // The 1 keeps a link that is hardly pushed from taking full steps.
                *square = 1.0 + push * push + memory * (*square - 1.0 - push * push);
                let inertia = square.sqrt() / rate;
                // The decay is taken after the step, so that no rate makes it overshoot.
                let slack = (1.0 - sparsity) * leeway + sparsity * change.abs();
                let stepped = *change * inertia + leeway * *mean;
                *change = stepped * slack / (inertia * slack + leeway + f32::MIN_POSITIVE);
            }
        }
        changes
    }

    /// How strongly each input goes with or against each goal's class in `rows`, as inputs × goals.
    fn salience(&self, rows: &[usize], labels: &[usize]) -> Array2<f32> {
        let goals = self.plasticity.layout.net.outputs.len();
        let mut together = Array2::<f32>::zeros((self.weights.inputs.rows(), goals + 1));
        let mut sizes = vec![0.0; goals + 1];
        for &row in rows {
            sizes[labels[row]] += 1.0;
            self.active[row]
                .iter()
                .for_each(|&input| together[[input, labels[row]]] += 1.0);
        }
        let all = rows.len() as f32;
        Array2::from_shape_fn((together.nrows(), goals), |(input, class)| {
            let (on, both) = (together.row(input).sum(), together[[input, class]]);
            let share = (on + 0.5) / (all + 1.0);
            let odds = |on: f32, rows: f32| {
                (on + PRIOR_ROWS * share) / (rows - on + PRIOR_ROWS * (1.0 - share))
            };
            let ratio = odds(both, sizes[class]) / odds(on - both, all - sizes[class]);
            self.style.salience * ratio.ln().abs()
        })
    }

    /// The outputs after `changes`, as rows × goals.
    pub fn answers(&mut self, changes: &[f32], rows: &[usize]) -> Array2<f32> {
        let outputs = &self.plasticity.layout.net.outputs;
        let mut answers = Vec::new();
        for batch in rows.chunks(BATCH) {
            for state in self.settle_free(changes, batch).rows() {
                answers.extend(outputs.iter().map(|&output| state[output]));
            }
        }
        Array2::from_shape_vec((rows.len(), outputs.len()), answers).expect("the sizes agree")
    }

    /// Gives each link the upward and downward shares of its weight that `shares` returns.
    fn conduct(&mut self, shares: impl Fn(Link, f32) -> [f32; 2]) {
        self.scratch.clear();
        for (&link, weight) in self.plasticity.links.iter().zip(&self.weights.links) {
            let shares = shares(link, self.shares[link.lower]);
            self.scratch.extend(shares.map(|share| share * weight));
        }
        self.circuit.set_weights(&self.scratch);
    }

    /// Adds to the drives of so many `rows` what the links carry in the free state, times `sign`.
    fn feed(&mut self, rows: usize, sign: f32) {
        let states = rows_mut(&mut self.drives).zip(rows_mut(&mut self.free));
        for (drives, free) in states.take(rows) {
            let weights = self.scratch.as_chunks().0;
            for (link, [upward, downward]) in self.plasticity.links.iter().zip(weights) {
                drives[link.upper] += sign * upward * free[link.lower];
                drives[link.lower] += sign * downward * free[link.upper];
            }
        }
    }

    fn settle_free(&mut self, changes: &[f32], batch: &[usize]) -> ArrayView2<'_, f32> {
        (self.plasticity).apply(changes, &mut self.scratch, &mut self.weights);
        for (&row, drives) in batch.iter().zip(rows_mut(&mut self.drives)) {
            drives.copy_from_slice(&self.weights.biases);
            self.weights
                .inputs
                .add_listed_rows(&self.active[row], drives);
        }
        self.conduct(|_, weak| [1.0, weak]);
        let part = Slice::from(..batch.len());
        self.free.fill(0.0);
        let (drives, free) = (
            self.drives.slice_axis(Axis(0), part),
            self.free.slice_axis_mut(Axis(0), part),
        );
        self.circuit.settle(drives, free, &self.schedule);
        self.free.slice_axis(Axis(0), part)
    }

    fn settle_clamped(&mut self, batch: &[usize], labels: &[usize]) {
        let (plasticity, style) = (self.plasticity, self.style);
        let outputs = &plasticity.layout.net.outputs;
        // One more free cycle, taken here to learn the activations behind the free state.
        self.feed(batch.len(), 1.0);
        self.free.assign(&self.drives);
        netcore::sigmoid(self.free.as_slice_mut().expect("states lie row by row"));
        self.conduct(|link, weak| {
            [
                if outputs.contains(&link.upper) {
                    0.0
                } else {
                    weak
                },
                1.0,
            ]
        });
        // What is left of the drives keeps that state at rest until the outputs move.
        self.feed(batch.len(), -1.0);

        self.clamped.assign(&self.free);
        let states = rows_mut(&mut self.drives).zip(rows_mut(&mut self.clamped));
        for (&row, (drives, state)) in batch.iter().zip(states) {
            for (class, &output) in outputs.iter().enumerate() {
                let target = believed(state[output], labels[row] == class, style.label_noise);
                let clamp = state[output] + style.nudge * (target - state[output]);
                state[output] = clamp;
                drives[output] = (clamp / (1.0 - clamp)).ln();
            }
        }
        let part = Slice::from(..batch.len());
        let (drives, clamped) = (
            self.drives.slice_axis(Axis(0), part),
            self.clamped.slice_axis_mut(Axis(0), part),
        );
        self.circuit.settle(drives, clamped, &self.schedule);
    }

    /// Clamped minus free co-activity on each link, summed over `batch`. What a unit sends upward
    /// is the same in both phases, but for terms as small as the feedback.
    fn contrast(&mut self, batch: &[usize]) -> Weights {
        let mut contrast = self.plasticity.blank();
        let states = rows_mut(&mut self.free).zip(rows_mut(&mut self.clamped));
        for (&row, (free, gains)) in batch.iter().zip(states) {
            for ((gain, free), sum) in gains.iter_mut().zip(&*free).zip(&mut contrast.biases) {
                *gain -= free;
                *sum += *gain;
            }
            (contrast.inputs).add_to_listed_rows(1.0, &self.active[row], gains);
            for (link, sum) in self.plasticity.links.iter().zip(&mut contrast.links) {
                *sum += gains[link.upper] * free[link.lower];
            }
        }
        contrast
    }
}

fn rows_mut(states: &mut Array2<f32>) -> impl Iterator<Item = &mut [f32]> {
    let units = states.ncols();
    let states = states.as_slice_mut().expect("states lie row by row");
    states.chunks_exact_mut(units)
}

/// The chance that an output should be on, given the network's own belief and a label that is
/// wrong with probability `noise`. A label that defies a firm belief is half discounted.
fn believed(output: f32, label: bool, noise: f32) -> f32 {
    let support = if label { 1.0 - noise } else { noise };
    let output = output.clamp(1e-4, 1.0 - 1e-4);
    output * support / (output * support + (1.0 - output) * (1.0 - support))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::refine::network::Layout;
    use crate::refine::{Params, Problem};
    use crate::{Table, Theory};

    /// Against differences of the loss, at the output and twelve levels below it.
    #[test]
    fn the_contrast_follows_the_gradient_at_every_depth() {
        let chain: String = (0..12)
            .map(|l| format!("h{l} :- h{}.", l + 1) + "\n")
            .collect();
        let theory = Theory::parse(&format!("goal :- h0, c.\n{chain}h12 :- a, b.")).unwrap();
        let table = Table::read(&b"a,b,c,goal\n1,0,1,1\n1,1,1,1\n0,1,1,0\n0,0,0,0\n"[..]);
        let mut params = Params::default();
        (
            params.feedback,
            params.graded.nudge,
            params.graded.label_noise,
        ) = (0.001, 0.01, 0.0);
        let (rows, random) = ([0, 1, 2, 3], &mut netcore::random::stream(1, 0, "test"));
        let problem = Problem::new(theory, table.unwrap()).unwrap();
        let lesson = problem.lesson(&rows, true, &params, random).unwrap();
        let layout = Layout::new(&lesson.frame, &lesson.original, 8.0, 0, params.feedback);
        let plasticity = Plasticity::new(layout, &lesson.inputs, &params.graded);
        let mut trainer = Trainer::new(&plasticity, &lesson.inputs, &params.graded);
        let (start, mut pushes) = (
            plasticity.seeded(&lesson.inputs, &[], random),
            Values::new(),
        );
        trainer.settle_free(&start, &rows);
        trainer.settle_clamped(&rows, &lesson.labels);
        plasticity.pushes(&trainer.contrast(&rows), &mut pushes);

        for (place, push) in pushes.iter().enumerate() {
            let [above, below] = [0.01, -0.01].map(|step| {
                let mut changes = start.clone();
                changes[place] = step;
                let outputs = trainer
                    .answers(&changes, &rows)
                    .into_iter()
                    .zip(&lesson.labels);
                let likelihood =
                    |(output, &label): (f32, &usize)| (label as f32 - output).abs().ln();
                outputs.map(likelihood).sum::<f32>()
            });
            let (gradient, push) = ((above - below) / 0.02, push / params.graded.nudge);
            assert!(
                (gradient - push).abs() < 0.02 + 0.15 * gradient.abs(),
                "{place}: {gradient} {push}"
            );
        }
    }
}
