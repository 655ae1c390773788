//! Running moments and 95 % intervals.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

const UPPER_QUANTILE: f64 = 0.975;

/// What the trials say about one series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// How many trials recorded it.
    pub trials: u64,
    /// The mean over those trials.
    pub mean: f64,
    /// Their standard deviation, if there are two or more.
    pub deviation: Option<f64>,
    /// The 95 % interval of the mean: Student's, or Wilson's for a yes/no metric.
    pub interval: Option<(f64, f64)>,
    /// The least value.
    pub least: f64,
    /// The greatest value.
    pub greatest: f64,
}

impl Estimate {
    /// The estimate from some `amounts`, if there are any.
    pub fn of(amounts: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut moments = Moments::default();
        amounts.into_iter().for_each(|amount| moments.add(amount));
        moments.estimate(false, &mut Quantiles::default())
    }
}

/// Welford's running sums.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    count: u64,
    mean: f64,
    squares: f64,
    /// The running mean drifts by rounding, and a share must compare exactly with its threshold.
    sum: f64,
    range: Option<(f64, f64)>,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        let step = value - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
        let (least, greatest) = self.range.unwrap_or((value, value));
        self.range = Some((least.min(value), greatest.max(value)));
    }

    pub fn estimate(&self, is_yes_no: bool, quantiles: &mut Quantiles) -> Option<Estimate> {
        let (least, greatest) = self.range?;
        let mean = (self.sum / self.count as f64).clamp(least, greatest);
        let interval = if is_yes_no {
            Some(wilson(mean, self.count as f64))
        } else {
            self.variance()
                .map(|variance| quantiles.interval(mean, variance, self.count))
        };
        let deviation = self.variance().map(f64::sqrt);
        Some(Estimate {
            trials: self.count,
            mean,
            deviation,
            interval,
            least,
            greatest,
        })
    }

    fn variance(&self) -> Option<f64> {
        (self.count > 1).then(|| self.squares / (self.count - 1) as f64)
    }
}

/// The moments of two series that come from the same trials.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paired {
    pub first: Moments,
    second: Moments,
    pub difference: Moments,
}

impl Paired {
    pub fn add(&mut self, first: f64, second: f64) {
        self.first.add(first);
        self.second.add(second);
        self.difference.add(first - second);
    }

    /// The ratio of the means, with its interval by the delta method.
    pub fn ratio(&self, quantiles: &mut Quantiles) -> Option<(f64, Option<(f64, f64)>)> {
        let ratio = Some(self.first.sum / self.second.sum).filter(|ratio| ratio.is_finite())?;
        let variances = self
            .first
            .variance()
            .zip(self.second.variance())
            .zip(self.difference.variance());
        let interval = variances.map(|((first, second), difference)| {
            let covariance = (first + second - difference) / 2.0;
            let residual = first - 2.0 * ratio * covariance + ratio * ratio * second;
            quantiles.interval(
                ratio,
                residual.max(0.0) / self.second.mean.powi(2),
                self.first.count,
            )
        });
        Some((ratio, interval))
    }
}

/// Student's quantiles by trial count, kept because each one is a numerical search.
#[derive(Default)]
pub(crate) struct Quantiles(std::collections::BTreeMap<u64, f64>);

impl Quantiles {
    /// Beyond this the quantile changes only in its fifth digit.
    const MAX_FREEDOM: u64 = 100_000;

    fn interval(&mut self, centre: f64, variance: f64, count: u64) -> (f64, f64) {
        let quantile = self
            .0
            .entry((count - 1).min(Self::MAX_FREEDOM))
            .or_insert_with_key(|&freedom| {
                let student = StudentsT::new(0.0, 1.0, freedom as f64);
                student
                    .expect("there are two trials or more")
                    .inverse_cdf(UPPER_QUANTILE)
            });
        let half = *quantile * (variance / count as f64).sqrt();
        (centre - half, centre + half)
    }
}

/// Wilson's 95 % interval for a `share` that was seen in `count` trials.
pub fn wilson(share: f64, count: f64) -> (f64, f64) {
    let z = Normal::standard().inverse_cdf(UPPER_QUANTILE);
    let pull = z * z / count;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let half = z * (share * (1.0 - share) / count + pull / (4.0 * count)).sqrt() / (1.0 + pull);
    (
        (centre - half).max(0.0).min(share),
        (centre + half).min(1.0).max(share),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near((low, high): (f64, f64), expected: (f64, f64)) {
        assert!(
            (low - expected.0).abs() < 1e-3 && (high - expected.1).abs() < 1e-3,
            "{low} {high}"
        );
    }

    #[test]
    fn students_interval_matches_the_tables() {
        let mut moments = Moments::default();
        [1.0, 2.0, 3.0, 4.0, 5.0]
            .into_iter()
            .for_each(|value| moments.add(value));
        // 3 ± 2.7764 · √(2.5 / 5)
        let estimate = moments.estimate(false, &mut Quantiles::default()).unwrap();
        assert_near(estimate.interval.unwrap(), (1.0368, 4.9632));
    }

    #[test]
    fn wilsons_interval_matches_worked_values() {
        assert_near(wilson(0.8, 10.0), (0.4902, 0.9433));
        assert_near(wilson(1.0, 100.0), (0.9630, 1.0));
    }

    #[test]
    fn a_ratio_takes_its_interval_from_the_residuals() {
        let mut paired = Paired::default();
        [(1.0, 1.0), (4.0, 2.0), (7.0, 3.0)]
            .into_iter()
            .for_each(|(a, b)| paired.add(a, b));
        // The residuals of a − 2b are −1, 0 and 1, so the interval is 2 ± 4.3027 · √(1 / 3) / 2.
        let (ratio, interval) = paired.ratio(&mut Quantiles::default()).unwrap();
        assert_eq!(ratio, 2.0);
        assert_near(interval.unwrap(), (0.7579, 3.2421));
    }
}
