//! Learns from labelled rows in two ways, and keeps the network that accounts for them better.
//!
//! A *crisp* network holds whole rules: learning proposes edits, and those that pay are made.
//! A *graded* one keeps its learned weights, for concepts that are a matter of degree.
//! Each is scored by what the labels cost to describe with its help, in nats.

use ndarray::ArrayView1;
use netcore::random::Generator;

use super::draft::{Draft, Frame};
use super::inputs::Inputs;
use super::network::{Layout, Net, Plasticity, Trainer};
use super::revision::{Costs, Hints, Judge};
use super::{Params, Split, Style};
use crate::bits::{self, Bits};

/// Before any row is seen, about one label in this many is expected to be wrong.
const LABELS_FOR_EACH_WRONG: f64 = 10.0;
/// No label is taken to be wrong at odds shorter than one to this.
const SHORTEST_ODDS: f64 = 3.0;

/// Loyalty to a theory fades as its share of wrong rows goes from this to twice this.
const PLAUSIBLE_NOISE: f64 = 0.25;
/// A revision that trails by more nats than this is not worth another try.
const NEAR: f64 = 10.0;
/// Revision ends after so many rounds without an edit. Spare units start afresh in each.
const FRUITLESS_ROUNDS: usize = 2;

/// Labelled rows and the theory to start from.
pub(super) struct Lesson<'a> {
    pub frame: Frame,
    pub original: Draft,
    pub inputs: Inputs,
    pub labels: Vec<usize>,
    pub classes: usize,
    pub params: &'a Params,
}

/// The way of accounting for the labels that won.
pub(super) enum Learned {
    Crisp(Draft),
    /// The network, and how it was laid out.
    Graded(Net, Layout),
}

impl Lesson<'_> {
    pub fn learn(&mut self, random: &mut Generator) -> Learned {
        let params = self.params;
        let judge = Judge {
            frame: self.frame.clone(),
            targets: by_class(&self.labels, self.classes),
            penalties: self.penalties(),
            costs: Costs::new(self.original.clone(), &self.inputs),
            caution: params.caution,
        };
        let is_open = self.frame.is_defined.contains(&false);
        let wrong = judge.wrong_rows(&self.original, &self.inputs).len();
        if !is_open || wrong == 0 {
            return Learned::Crisp(self.original.clone());
        }
        let doubt =
            (wrong as f64 / self.labels.len() as f64 / PLAUSIBLE_NOISE - 1.0).clamp(0.0, 1.0);
        let kept = judge.penalties[wrong] - (1.0 - doubt) * params.loyalty;
        let mut best = (kept, Learned::Crisp(self.original.clone()));
        if params.folds > 0 {
            let graded = self.graded(random);
            if graded.0 < best.0 {
                best = graded;
            }
        }
        let (score, revised) = self.best_revision(&judge, best.0, random);
        if score < best.0 {
            return Learned::Crisp(revised);
        }
        best.1
    }

    /// A greedy revision may add a sweeping clause where mending the old ones would be simpler.
    /// So one with new clauses, if it comes near the `rival` score, is tried twice more with the
    /// mending first: from the original, and from the best so far without its new clauses.
    fn best_revision(&mut self, judge: &Judge, rival: f64, random: &mut Generator) -> (f64, Draft) {
        let mut best = self.revise(self.original.clone(), false, judge, random);
        for is_from_original in [true, false] {
            let mut mended = best.1.clone();
            for rules in &mut mended.rules {
                rules.retain(|rule| rule.origin.is_some());
            }
            if mended == best.1 || best.0 > rival + NEAR {
                break;
            }
            let start = if is_from_original {
                self.original.clone()
            } else {
                mended
            };
            let other = self.revise(start, true, judge, random);
            if other.0 < best.0 {
                best = other;
            }
        }
        best
    }

    /// Alternates learning and editing, each round from the rules that the last one left.
    fn revise(
        &mut self,
        mut draft: Draft,
        mends_first: bool,
        judge: &Judge,
        random: &mut Generator,
    ) -> (f64, Draft) {
        let mut fruitless = 0;
        for round in 0..self.params.rounds {
            let wrong = judge.wrong_rows(&draft, &self.inputs);
            if wrong.is_empty() || fruitless == FRUITLESS_ROUNDS {
                break;
            }
            let mut hints = self.propose(&draft, &wrong, random);
            let only_mends = mends_first && round == 0;
            if only_mends {
                hints.iter_mut().for_each(|hints| hints.spares.clear());
            }
            let is_improved = judge.improve(&mut draft, &mut self.inputs, &mut hints);
            fruitless += usize::from(!is_improved && !only_mends);
        }
        (judge.score(&draft, &self.inputs), draft)
    }

    /// The cost of the labels for each number of them that a crisp theory gets wrong.
    fn penalties(&self) -> Vec<f64> {
        let (rows, right) = (self.labels.len() as f64, LABELS_FOR_EACH_WRONG - 1.0);
        let others = (self.classes.max(2) - 1) as f64;
        let mut penalties = vec![((rows + right) / right).ln()];
        for wrong in 0..self.labels.len() {
            let odds = (rows + right - 1.0 - wrong as f64) / (wrong as f64 + 1.0);
            penalties.push(penalties[wrong] + (odds.max(SHORTEST_ODDS) * others).ln());
        }
        penalties
    }

    fn plasticity(&self, draft: &Draft, style: &Style) -> Plasticity {
        let layout = Layout::new(
            &self.frame,
            draft,
            style.sharpness,
            style.spares,
            self.params.feedback,
        );
        Plasticity::new(layout, &self.inputs, style)
    }

    /// Trains a sharp network whose spare units start from `wrong` rows, and reads its proposals.
    fn propose(&self, draft: &Draft, wrong: &[usize], random: &mut Generator) -> Vec<Hints> {
        let style = &self.params.crisp;
        let plasticity = self.plasticity(draft, style);
        let seeded = plasticity.seeded(&self.inputs, wrong, random);
        let rows: Vec<usize> = (0..self.labels.len()).collect();
        let changes = Trainer::new(&plasticity, &self.inputs, style).train(
            seeded,
            1.0,
            &rows,
            &self.labels,
            random,
        );
        let net = plasticity.net(&changes);
        Hints::read(
            &plasticity.layout,
            &net,
            draft,
            &self.inputs,
            self.params.hints,
        )
    }

    /// Trains at each of the freedoms, and blends the weights by how well each does.
    fn graded(&self, random: &mut Generator) -> (f64, Learned) {
        let Params {
            graded: style,
            freedoms,
            ..
        } = self.params;
        let plasticity = self.plasticity(&self.original, style);
        let mut trainer = Trainer::new(&plasticity, &self.inputs, style);
        let rows: Vec<usize> = (0..self.labels.len()).collect();
        let start = plasticity.seeded(&self.inputs, &rows, random);
        let folds = Split::folds_of(&self.labels, self.params.folds, random);
        let train = |&freedom| self.cross_train(&mut trainer, &start, freedom, &folds, random);
        let trained: Vec<(f64, Vec<f32>)> = freedoms.iter().map(train).collect();

        let best = trained.iter().map(|each| each.0).fold(f64::MAX, f64::min);
        let merit = |score: f64| ((best - score) / self.params.blending).exp() as f32;
        let total: f32 = trained.iter().map(|each| merit(each.0)).sum();
        let mut blend = vec![0.0; start.len()];
        for (score, changes) in &trained {
            add(&mut blend, merit(*score) / total, changes);
        }
        let learned = Learned::Graded(plasticity.net(&blend), plasticity.layout);
        (best + self.params.graded_handicap, learned)
    }

    /// The score and the mean of networks that each learn from all folds but the one that scores it.
    fn cross_train(
        &self,
        trainer: &mut Trainer,
        start: &[f32],
        freedom: f32,
        folds: &[Split],
        random: &mut Generator,
    ) -> (f64, Vec<f32>) {
        let (mut score, mut mean) = (0.0, vec![0.0; start.len()]);
        for Split { training, held_out } in folds {
            // A lone row has no others to be judged by.
            let training = if training.is_empty() {
                held_out
            } else {
                training
            };
            let changes = trainer.train(start.to_vec(), freedom, training, &self.labels, random);
            let answers = trainer.answers(&changes, held_out);
            for (outputs, &row) in answers.rows().into_iter().zip(held_out) {
                score += self.surprise(outputs, self.labels[row]);
            }
            add(&mut mean, (folds.len() as f32).recip(), &changes);
        }
        (score, mean)
    }

    /// The cost of `label` in nats, when each output gives its class's odds against the rest.
    fn surprise(&self, outputs: ArrayView1<f32>, label: usize) -> f64 {
        let odds = |class| {
            outputs
                .get(class)
                .map_or(1.0, |&o: &f32| f64::from((o + 1e-6) / (1.0 - o + 1e-6)))
        };
        let share = odds(label) / (0..self.classes).map(odds).sum::<f64>();
        let noise = f64::from(self.params.graded.label_noise);
        -((1.0 - noise) * share + noise / self.classes as f64).ln()
    }
}

fn add(sums: &mut [f32], share: f32, values: &[f32]) {
    let pairs = sums.iter_mut().zip(values);
    pairs.for_each(|(sum, value)| *sum += share * value);
}

/// The rows of each class.
pub(super) fn by_class(labels: &[usize], classes: usize) -> Vec<Bits> {
    let of_class = |class| bits::pack(labels.iter().map(|&label| label == class));
    (0..classes).map(of_class).collect()
}
