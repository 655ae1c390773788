//! Plots of an experiment's summary: curves, lines over a sweep, and heat maps.

use std::collections::BTreeMap;

use report::{Block, HeatMap, Line, LinePlot, Point, Scale, Svg};
use study::{Estimate, Metric, Results, Study, SummaryRow};
use textfile::rounded;

use crate::procedures::Procedure;

const MAX_METRICS: usize = 24;
const MAX_HEAT_MAPS: usize = 24;

/// A plot of each metric, for an experiment that asks for no figure of its own.
pub fn all(study: &Study<Procedure>, results: &Results) -> Vec<Block> {
    let mut metrics: Vec<&Metric> = Vec::new();
    for metric in
        (0..study.experiment().conditions.len()).flat_map(|condition| study.metrics(condition))
    {
        if metrics.len() < MAX_METRICS && metrics.iter().all(|known| known.name != metric.name) {
            metrics.push(metric);
        }
    }
    let draw = |(index, metric): (usize, &Metric)| {
        let plot = Plot {
            study,
            results,
            metric: &metric.name,
            conditions: &[],
            at: None,
            paper: &[],
        };
        // A metric's name may hold a user's symbols, which not every file name can.
        let name = metric
            .name
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        plot.blocks(
            &format!("{}-{}-{name:.40}", study.experiment().name, index + 1),
            &format!("{}.", metric.label),
        )
    };
    metrics.into_iter().enumerate().flat_map(draw).collect()
}

/// One metric, under some of the conditions.
pub struct Plot<'a> {
    pub study: &'a Study<Procedure>,
    pub results: &'a Results,
    pub metric: &'a str,
    pub conditions: &'a [String],
    pub at: Option<f64>,
    pub paper: &'a [(f64, f64)],
}

impl Plot<'_> {
    /// Draws the metric over the parameters that vary or, if none does, along its own curve.
    pub fn blocks(&self, name: &str, title: &str) -> Vec<Block> {
        let is_chosen = |row: &&SummaryRow| {
            let condition = self.condition(row.condition);
            self.metric_of(row).name == self.metric
                && (self.conditions.is_empty() || self.conditions.contains(&condition))
        };
        let rows: Vec<_> = self.results.summary.iter().filter(is_chosen).collect();
        let Some(metric) = rows.first().map(|row| self.metric_of(row)) else {
            return Vec::new();
        };
        let axes = self.study.axes();
        let varied: Vec<_> = (0..axes.len())
            .filter(|&axis| axes[axis].len() > 1)
            .collect();
        if varied.is_empty() {
            return vec![Block::figure(name, title, self.unswept(metric, &rows))];
        }

        // The summary is in order, so the last of each run is the end of its curve.
        let curves = rows.chunk_by(|a, b| (a.point, a.condition) == (b.point, b.condition));
        let chosen = curves.filter_map(|curve| {
            curve
                .iter()
                .rfind(|row| self.at.is_none() || row.at == self.at)
        });
        let rows: Vec<_> = chosen.copied().collect();
        let place = match (
            &metric.along,
            self.at.or(rows.first().and_then(|row| row.at)),
        ) {
            (Some(along), Some(at)) if rows.iter().all(|row| row.at == Some(at)) => {
                format!(" {along}: {}.", rounded(at))
            }
            (Some(_), _) => " At the end of each curve.".to_owned(),
            (None, _) => String::new(),
        };
        if let [axis] = varied[..] {
            return vec![Block::figure(
                name,
                format!("{title}{place}"),
                self.over_axis(metric, &rows, axis),
            )];
        }
        let panels = self.panels(&rows, &varied[2..]);
        let omitted = (panels.len() > MAX_HEAT_MAPS).then(|| {
            Block::Note(format!(
                "The first {MAX_HEAT_MAPS} of {} maps; summary.csv has them all.",
                panels.len()
            ))
        });
        let maps = (1..)
            .zip(panels.values().take(MAX_HEAT_MAPS))
            .map(|(number, (label, rows))| {
                let map = self.heat_map(metric, rows, varied[0], varied[1]);
                Block::figure(
                    format!("{name}-{number}"),
                    format!("{title}{place} Condition: {label}."),
                    map,
                )
            });
        maps.chain(omitted).collect()
    }

    fn metric_of(&self, row: &SummaryRow) -> &Metric {
        &self.study.metrics(row.condition)[row.metric]
    }

    fn condition(&self, index: usize) -> String {
        self.study.experiment().conditions[index].name.clone()
    }

    fn key(&self, axis: usize) -> String {
        self.study.experiment().sweep[axis].key.clone()
    }

    fn unswept(&self, metric: &Metric, rows: &[&SummaryRow]) -> Svg {
        let (x_label, scale, lines) = match &metric.along {
            Some(along) => (
                along.clone(),
                Scale::Numeric,
                self.lines(metric, rows, |row| row.at.unwrap_or_default()),
            ),
            None => {
                let names = rows
                    .iter()
                    .map(|row| self.condition(row.condition))
                    .collect();
                let points = (0..)
                    .zip(rows)
                    .map(|(x, row)| point(f64::from(x), row.estimate, metric))
                    .collect();
                (
                    "Condition".into(),
                    Scale::Named(names),
                    vec![Line {
                        name: String::new(),
                        points,
                    }],
                )
            }
        };
        LinePlot {
            x_label,
            y_label: metric.label.clone(),
            scale,
            lines,
            marks: self.paper.to_vec(),
        }
        .draw()
    }

    fn over_axis(&self, metric: &Metric, rows: &[&SummaryRow], axis: usize) -> Svg {
        let labels = &self.study.axes()[axis];
        let numbers: Option<Vec<f64>> = labels
            .iter()
            .map(|label| label.parse().ok().filter(|x: &f64| x.is_finite()))
            .collect();
        let lines = self.lines(metric, rows, |row| {
            let index = self.study.coordinates(row.point)[axis];
            numbers
                .as_ref()
                .map_or(index as f64, |numbers| numbers[index])
        });
        let scale = if numbers.is_some() {
            Scale::Numeric
        } else {
            Scale::Named(labels.clone())
        };
        LinePlot {
            x_label: self.key(axis),
            y_label: metric.label.clone(),
            scale,
            lines,
            marks: Vec::new(),
        }
        .draw()
    }

    fn lines(
        &self,
        metric: &Metric,
        rows: &[&SummaryRow],
        x: impl Fn(&SummaryRow) -> f64,
    ) -> Vec<Line> {
        let mut lines = BTreeMap::<usize, Vec<Point>>::new();
        for row in rows {
            lines
                .entry(row.condition)
                .or_default()
                .push(point(x(row), row.estimate, metric));
        }
        lines
            .into_iter()
            .map(|(condition, points)| Line {
                name: self.condition(condition),
                points,
            })
            .collect()
    }

    /// The rows grouped by condition and by their values on the `further` axes, with a label.
    fn panels<'r>(
        &self,
        rows: &[&'r SummaryRow],
        further: &[usize],
    ) -> BTreeMap<Vec<usize>, (String, Vec<&'r SummaryRow>)> {
        let mut panels = BTreeMap::new();
        for &row in rows {
            let coordinates = self.study.coordinates(row.point);
            let key = [row.condition]
                .into_iter()
                .chain(further.iter().map(|&axis| coordinates[axis]));
            let label = || {
                let values = self.study.labels(row.point);
                let values = further
                    .iter()
                    .map(|&axis| format!(", {} = {}", self.key(axis), values[axis]));
                self.condition(row.condition) + &values.collect::<String>()
            };
            panels
                .entry(key.collect())
                .or_insert_with(|| (label(), Vec::new()))
                .1
                .push(row);
        }
        panels
    }

    fn heat_map(&self, metric: &Metric, rows: &[&SummaryRow], down: usize, across: usize) -> Svg {
        let columns = self.study.axes()[across].clone();
        let mut grid: Vec<_> = self.study.axes()[down]
            .iter()
            .map(|label| (label.clone(), vec![None; columns.len()]))
            .collect();
        for row in rows {
            let coordinates = self.study.coordinates(row.point);
            grid[coordinates[down]].1[coordinates[across]] = Some(row.estimate.mean);
        }
        grid.reverse();
        HeatMap {
            value_label: metric.label.clone(),
            x_label: self.key(across),
            y_label: self.key(down),
            columns,
            rows: grid,
        }
        .draw()
    }
}

fn point(x: f64, estimate: Estimate, metric: &Metric) -> Point {
    let Estimate {
        mean,
        deviation,
        interval,
        least,
        greatest,
        ..
    } = estimate;
    let deviation = deviation.filter(|_| !metric.is_yes_no);
    let spread = deviation.map(|deviation| {
        (
            (mean - deviation).max(least),
            (mean + deviation).min(greatest),
        )
    });
    Point {
        x,
        y: mean,
        interval,
        spread,
    }
}
