//! What the rows come to: the summary, and the quantities that claims and tables read.

use std::collections::HashMap;
use std::path::Path;

use textfile::{FileError, disk};

use crate::claims::{self, ClaimOutcome, Reading};
use crate::config::{Quantity, Series};
use crate::rows::{self, RowWriter, StoredRow, cell};
use crate::stats::{Estimate, Moments, Paired, Quantiles};
use crate::{Procedure, Study};

const SUMMARY_COLUMNS: [&str; 10] = [
    "condition",
    "metric",
    "at",
    "trials",
    "mean",
    "sd",
    "low",
    "high",
    "min",
    "max",
];

/// One metric, at one place on its curve, under one condition at one point of the sweep.
#[derive(Clone, Debug)]
pub struct SummaryRow {
    /// The point of the sweep; see [`Study::coordinates`].
    pub point: usize,
    /// The condition's index.
    pub condition: usize,
    /// The metric's index in [`Study::metrics`].
    pub metric: usize,
    /// The place on the metric's curve.
    pub at: Option<f64>,
    /// What the trials say.
    pub estimate: Estimate,
}

/// The results of a finished experiment, worked out from its rows alone.
pub struct Results {
    /// In the order of point, condition, metric and place.
    pub summary: Vec<SummaryRow>,
    /// The verdicts, of which a sweep has none.
    pub claims: Vec<ClaimOutcome>,
    readings: Vec<(Quantity, Option<Reading>)>,
}

/// A condition, a metric and the bits of a place.
type Key = (usize, usize, Option<u64>);

impl Results {
    /// The value of a quantity that a claim or table names, unless no trial recorded it.
    pub fn reading(&self, quantity: &Quantity) -> Option<Reading> {
        self.readings.iter().find(|(known, _)| known == quantity)?.1
    }

    pub(crate) fn read<P: Procedure>(study: &Study<P>, path: &Path) -> Result<Self, FileError> {
        let is_judged = study.experiment.sweep.is_empty();
        let quantities = study.experiment.quantities().filter(|_| is_judged);
        let mut tallies: Vec<_> = quantities
            .map(|quantity| Tally::new(study, quantity))
            .collect();
        let mut moments = HashMap::<(usize, Key), Moments>::new();
        let (mut trial, mut values) = (0, HashMap::new());
        for row in rows::read(study, path)? {
            let StoredRow {
                job,
                metric,
                at,
                value,
            } = row?;
            let key = (job.condition, metric, at.map(f64::to_bits));
            moments.entry((job.point, key)).or_default().add(value);
            if is_judged {
                if std::mem::replace(&mut trial, job.trial) != job.trial {
                    tallies.iter_mut().for_each(|tally| tally.add(&values));
                    values.clear();
                }
                values.insert(key, value);
            }
        }
        tallies.iter_mut().for_each(|tally| tally.add(&values));

        let mut quantiles = Quantiles::default();
        let summarise = |((point, (condition, metric, at)), moments): ((usize, Key), Moments)| {
            let estimate =
                moments.estimate(study.metrics(condition)[metric].is_yes_no, &mut quantiles)?;
            Some(SummaryRow {
                point,
                condition,
                metric,
                at: at.map(f64::from_bits),
                estimate,
            })
        };
        let mut summary: Vec<_> = moments.into_iter().filter_map(summarise).collect();
        summary.sort_by(|a, b| {
            let order = (a.point, a.condition, a.metric).cmp(&(b.point, b.condition, b.metric));
            order.then(
                a.at.unwrap_or(f64::MIN)
                    .total_cmp(&b.at.unwrap_or(f64::MIN)),
            )
        });
        let readings = tallies
            .iter()
            .map(|tally| (tally.quantity.clone(), tally.reading(&mut quantiles)));
        let mut results = Self {
            summary,
            claims: Vec::new(),
            readings: readings.collect(),
        };
        let judged = study.experiment.claims.iter().filter(|_| is_judged);
        results.claims = judged
            .map(|claim| claims::judge(study, claim, &results))
            .collect();
        Ok(results)
    }

    pub(crate) fn write_summary<P: Procedure>(
        &self,
        study: &Study<P>,
        path: &Path,
    ) -> Result<(), FileError> {
        disk::write_with(path, |file| {
            let mut writer = RowWriter::new(study, file, &SUMMARY_COLUMNS)?;
            for &SummaryRow {
                point,
                condition,
                metric,
                at,
                estimate,
            } in &self.summary
            {
                let Estimate {
                    trials,
                    mean,
                    deviation,
                    interval,
                    least,
                    greatest,
                } = estimate;
                let (low, high) = interval.unzip();
                let numbers = [
                    at,
                    Some(trials as f64),
                    Some(mean),
                    deviation,
                    low,
                    high,
                    Some(least),
                    Some(greatest),
                ]
                .map(cell);
                let name = &study.metrics(condition)[metric].name;
                let cells: Vec<_> = [name]
                    .into_iter()
                    .chain(&numbers)
                    .map(String::as_str)
                    .collect();
                writer.write(point, condition, &cells)?;
            }
            writer.finish()
        })
    }
}

/// Gathers one quantity trial by trial. A quantity of one series pairs that series with itself.
struct Tally<'a> {
    quantity: &'a Quantity,
    keys: [Key; 2],
    is_yes_no: bool,
    paired: Paired,
}

impl<'a> Tally<'a> {
    fn new<P: Procedure>(study: &Study<P>, quantity: &'a Quantity) -> Self {
        let key = |series: &Series| {
            let condition = study.experiment.condition_index(&series.condition)?;
            let metric = study
                .metrics(condition)
                .iter()
                .position(|it| it.name == series.metric)?;
            Some((condition, metric, series.at.map(f64::to_bits)))
        };
        let series = quantity.series();
        let keys = [series[0], series[series.len() - 1]]
            .map(|it| key(it).expect("loading checked the names"));
        let is_yes_no = study.metrics(keys[0].0)[keys[0].1].is_yes_no;
        Self {
            quantity,
            keys,
            is_yes_no,
            paired: Paired::default(),
        }
    }

    fn add(&mut self, values: &HashMap<Key, f64>) {
        if let [Some(&first), Some(&second)] = self.keys.map(|key| values.get(&key)) {
            self.paired.add(first, second);
        }
    }

    fn reading(&self, quantiles: &mut Quantiles) -> Option<Reading> {
        let first = self.paired.first.estimate(self.is_yes_no, quantiles)?;
        let (value, interval) = match self.quantity {
            Quantity::Mean(_) => (first.mean, first.interval),
            Quantity::Least(_) => (first.least, None),
            Quantity::Greatest(_) => (first.greatest, None),
            Quantity::Difference(..) => {
                let difference = self.paired.difference.estimate(false, quantiles)?;
                (difference.mean, difference.interval)
            }
            Quantity::Ratio(..) => self.paired.ratio(quantiles)?,
        };
        Some(Reading {
            value,
            interval,
            trials: first.trials,
        })
    }
}
