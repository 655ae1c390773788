//! Measures refinement on rows that it has not seen, beside two baselines.

use ndarray::Array2;
use netcore::random::{Generator, stream};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use textfile::InputError;

use super::learn::Learned;
use super::problem::compile;
use super::{Graded, Network, Params, Problem, changes};

/// The rows whose truths are held in memory at one time.
const TESTED_AT_ONCE: usize = 8192;

/// A way of answering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The theory, refined on the training rows.
    Refined,
    /// The theory as it stands.
    TheoryAlone,
    /// The same learning on the same rows, from nothing but the names of the classes.
    NoTheory,
}

impl Method {
    /// Every method, in the order of an [`Evaluation`].
    pub const ALL: [Self; 3] = [Self::Refined, Self::TheoryAlone, Self::NoTheory];

    /// Its name in tables, with underscores for spaces.
    pub fn name(self) -> &'static str {
        match self {
            Self::Refined => "refined",
            Self::TheoryAlone => "theory_alone",
            Self::NoTheory => "no_theory",
        }
    }
}

/// The labelled rows of a [`Problem`], counted from 0, in two parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The rows to learn from.
    pub training: Vec<usize>,
    /// The rows to be tested on.
    pub held_out: Vec<usize>,
}

impl Split {
    /// Up to so many `folds`, each with its share of every class.
    pub(super) fn folds_of(labels: &[usize], folds: usize, random: &mut Generator) -> Vec<Self> {
        let (order, folds) = (sorted_by_class(labels, random), folds.min(labels.len()));
        (0..folds)
            .map(|fold| Self::fold(&order, fold, folds))
            .collect()
    }

    fn fold(order: &[usize], fold: usize, folds: usize) -> Self {
        let rows = |is_held| {
            let places = (0..order.len()).filter(move |place| (place % folds == fold) == is_held);
            places.map(|place| order[place]).collect()
        };
        Self {
            training: rows(false),
            held_out: rows(true),
        }
    }

    /// A random draw of `training` out of so many `rows`, with all others held out.
    pub fn drawn(rows: usize, training: usize, random: &mut Generator) -> Self {
        let mut order: Vec<usize> = (0..rows).collect();
        order.shuffle(random);
        Self {
            held_out: order.split_off(training.min(rows)),
            training: order,
        }
    }
}

/// The rows, class by class, and at random within a class.
fn sorted_by_class(labels: &[usize], random: &mut Generator) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..labels.len()).collect();
    rows.shuffle(random);
    rows.sort_by_key(|&row| labels[row]);
    rows
}

/// Counts of rows, as labels × answers. The last answer is "none", which is always wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion(pub Array2<usize>);

impl Confusion {
    /// The rows that were answered for.
    pub fn rows(&self) -> usize {
        self.0.sum()
    }

    /// The rows whose answer is not their label.
    pub fn errors(&self) -> usize {
        self.rows() - self.0.diag().sum()
    }

    /// The errors as a share of the rows.
    pub fn error_rate(&self) -> f64 {
        self.errors() as f64 / self.rows() as f64
    }
}

/// The answers of each of [`Method::ALL`] on held-out rows.
pub type Evaluation = [Confusion; 3];

impl Problem {
    /// Holds out each row once, in so many `folds`, or one at a time if there are fewer rows.
    /// The folds run in parallel, and `tick` is called as each ends.
    pub fn cross_validate(
        &self,
        folds: usize,
        params: &Params,
        seed: u64,
        tick: impl Fn() + Sync,
    ) -> Result<Evaluation, InputError> {
        let folds = folds.min(self.rows());
        if folds < 2 {
            return Err(InputError::whole(
                "cross-validation needs two folds, and so two labelled rows",
            ));
        }
        let order = sorted_by_class(&self.labels, &mut stream(seed, 0, "folds"));
        let of_fold = |fold| {
            let random = stream(seed, fold as u64, "learning");
            let evaluation = self.evaluate(&Split::fold(&order, fold, folds), params, &random);
            tick();
            evaluation
        };
        let add = |mut sums: Evaluation, more: Evaluation| {
            sums.iter_mut()
                .zip(more)
                .for_each(|(sum, more)| sum.0 += &more.0);
            Ok(sums)
        };
        let evaluations = (0..folds).into_par_iter().map(of_fold);
        evaluations.try_reduce_with(add).expect("there are folds")
    }

    /// One point of a learning curve: so many random draws of `training` rows, each tested on all
    /// other rows. The draws run in parallel, and `tick` is called as each ends.
    pub fn draws(
        &self,
        training: usize,
        repeats: u64,
        params: &Params,
        seed: u64,
        tick: impl Fn() + Sync,
    ) -> Result<Vec<Evaluation>, InputError> {
        let draw = |repeat| {
            let split = Split::drawn(self.rows(), training, &mut stream(seed, repeat, "rows"));
            let evaluation = self.evaluate(&split, params, &stream(seed, repeat, "learning"));
            tick();
            evaluation
        };
        (0..repeats).into_par_iter().map(draw).collect()
    }

    /// Tests every method on one `split`. Both learners start from the same `random` numbers.
    pub fn evaluate(
        &self,
        split: &Split,
        params: &Params,
        random: &Generator,
    ) -> Result<Evaluation, InputError> {
        let [refined, alone, without] =
            Method::ALL.map(|m| self.test(m, split, params, &mut random.clone()));
        Ok([refined?, alone?, without?])
    }

    /// Tests one `method` on one `split`.
    ///
    /// # Panics
    /// If the split names a row that the problem lacks.
    pub fn test(
        &self,
        method: Method,
        split: &Split,
        params: &Params,
        random: &mut Generator,
    ) -> Result<Confusion, InputError> {
        if method == Method::TheoryAlone || split.training.is_empty() {
            return self.confusion(
                Network::Crisp(&compile(self.theory.clone())?),
                &split.held_out,
            );
        }
        let mut lesson = self.lesson(&split.training, method == Method::Refined, params, random)?;
        match lesson.learn(random) {
            Learned::Crisp(draft) => {
                let network = compile(changes::read(&lesson, &draft)?.0)?;
                self.confusion(Network::Crisp(&network), &split.held_out)
            }
            Learned::Graded(net, _) => {
                let network = Graded::new(net, &lesson.inputs, &self.classes)?;
                self.confusion(Network::Graded(&network), &split.held_out)
            }
        }
    }

    /// The answers of `network`, whose goals are this problem's classes, on `rows`.
    ///
    /// # Panics
    /// If one of `rows` is past the problem's last, or the network has more goals than classes.
    pub fn confusion(&self, network: Network, rows: &[usize]) -> Result<Confusion, InputError> {
        let classes = self.classes.names().len();
        let mut counts = Array2::zeros((classes, classes + 1));
        for rows in rows.chunks(TESTED_AT_ONCE) {
            let truths = self.table.select(rows).truths(network.features())?;
            for (&row, prediction) in rows.iter().zip(network.predict(truths.view())) {
                let answer =
                    |holds: Vec<usize>| holds.first().copied().or(self.classes.otherwise());
                counts[[
                    self.labels[row],
                    prediction.holds.and_then(answer).unwrap_or(classes),
                ]] += 1;
            }
        }
        Ok(Confusion(counts))
    }
}
