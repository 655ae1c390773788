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
        if !is_open || judge.wrong_rows(&self.original, &self.inputs).is_empty() {
            return Learned::Crisp(self.original.clone());
        }
        let kept = judge.score(&self.original, &self.inputs) - params.loyalty;
        let graded = (params.folds > 0).then(|| self.graded(random));
        let revised = self.revise(&judge, random);
        let crisp = [
            (kept, Learned::Crisp(self.original.clone())),
            (judge.score(&revised, &self.inputs), Learned::Crisp(revised)),
        ];
        let candidates = crisp.into_iter().chain(graded);
        let best = candidates.min_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("the theory itself is a candidate").1
    }

    /// Alternates learning and editing, each round from the rules that the last one left.
    fn revise(&mut self, judge: &Judge, random: &mut Generator) -> Draft {
        let (mut draft, mut fruitless) = (self.original.clone(), 0);
        for _ in 0..self.params.rounds {
            let wrong = judge.wrong_rows(&draft, &self.inputs);
            if wrong.is_empty() || fruitless == FRUITLESS_ROUNDS {
                break;
            }
            let mut hints = self.propose(&draft, &wrong, random);
            fruitless += usize::from(!judge.improve(&mut draft, &mut self.inputs, &mut hints));
        }
        draft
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

    /// The mean of networks that each learn from all folds but one, and are scored on that one.
    fn graded(&self, random: &mut Generator) -> (f64, Learned) {
        let (draft, style) = (&self.original, &self.params.graded);
        let plasticity = self.plasticity(draft, style);
        let mut trainer = Trainer::new(&plasticity, &self.inputs, style);
        let rows: Vec<usize> = (0..self.labels.len()).collect();
        let seeded = plasticity.seeded(&self.inputs, &rows, random);
        let folds = Split::folds_of(&self.labels, self.params.folds, random);
        let (mut mean, mut score) = (vec![0.0; seeded.len()], self.params.graded_handicap);
        for Split { training, held_out } in &folds {
            // A lone row has no others to be judged by.
            let training = if training.is_empty() {
                held_out
            } else {
                training
            };
            let changes = trainer.train(seeded.clone(), training, &self.labels, random);
            let answers = trainer.answers(&changes, held_out);
            let labels = held_out.iter().map(|&row| self.labels[row]);
            score += (answers.rows().into_iter().zip(labels))
                .map(|(outputs, label)| self.surprise(outputs, label))
                .sum::<f64>();
            let shares = mean.iter_mut().zip(changes);
            shares.for_each(|(mean, change)| *mean += change / folds.len() as f32);
        }
        (
            score,
            Learned::Graded(plasticity.net(&mean), plasticity.layout),
        )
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

/// The rows of each class.
pub(super) fn by_class(labels: &[usize], classes: usize) -> Vec<Bits> {
    let of_class = |class| bits::pack(labels.iter().map(|&label| label == class));
    (0..classes).map(of_class).collect()
}
