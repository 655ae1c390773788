//! An experiment that has been read, resolved and checked.

use std::path::{Path, PathBuf};

use netcore::Setting;
use textfile::{FileError, parse_ron};

use crate::config::{Condition, Experiment};
use crate::grid::Grid;
use crate::locate::{Fault, Part};
use crate::{
    BuiltIns, Inputs, Metric, Override, Prepared, Procedure, SetupError, overrides, validate,
};

/// The text of an experiment, and where its input files are.
pub struct Source {
    path: PathBuf,
    text: String,
    built_ins: BuiltIns,
}

impl Source {
    /// The `text` of the file at `path`, to which the paths in it are relative.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            built_ins: &[],
        }
    }

    /// Lets the experiment name these files as `builtin:NAME`.
    pub fn with_built_ins(self, built_ins: BuiltIns) -> Self {
        Self { built_ins, ..self }
    }
}

/// An experiment that is fit to run.
pub struct Study<P> {
    pub(crate) path: PathBuf,
    pub(crate) experiment: Experiment<P>,
    pub(crate) grid: Grid,
    inputs: Inputs,
    metrics: Vec<Vec<Metric>>,
    pub(crate) settings: Vec<Option<Setting>>,
}

impl<P: Procedure> Study<P> {
    /// Reads an experiment, applies the `overrides`, and checks every condition at every point.
    pub fn load(source: Source, overrides: &[Override]) -> Result<Self, FileError> {
        let Source {
            path,
            text,
            built_ins,
        } = source;
        let mut experiment: Experiment<P> =
            parse_ron(&text).map_err(|fault| fault.in_file(&path))?;
        for change in overrides {
            let Override { key, value } = change;
            let refuse = |cause| FileError::new(&path, format!("with {key}={value}: {cause}"));
            change.apply(&mut experiment).map_err(refuse)?;
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut study = Self {
            inputs: Inputs::new(folder, built_ins, std::mem::take(&mut experiment.files)),
            grid: Grid::of(&experiment),
            metrics: vec![Vec::new(); experiment.conditions.len()],
            settings: vec![None; experiment.conditions.len()],
            experiment,
            path,
        };
        study
            .check()
            .map_err(|fault| fault.locate(&text).in_file(&study.path))?;
        let copies = study.inputs.copies().into_iter();
        study.experiment.files = copies.map(|(name, copy, _)| (name, copy)).collect();
        study.experiment.version = env!("CARGO_PKG_VERSION").to_owned();
        Ok(study)
    }

    /// The experiment, with every default and override filled in.
    pub fn experiment(&self) -> &Experiment<P> {
        &self.experiment
    }

    /// The number of trials over all conditions and points.
    pub fn size(&self) -> u64 {
        self.grid.jobs()
    }

    /// The files that its procedures read.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// What the condition with this index records.
    pub fn metrics(&self, condition: usize) -> &[Metric] {
        &self.metrics[condition]
    }

    /// The values of each swept parameter, as the rows spell them.
    pub fn axes(&self) -> &[Vec<String>] {
        &self.grid.axes
    }

    /// For each swept parameter, which of its values this `point` of the sweep takes.
    pub fn coordinates(&self, point: usize) -> Vec<usize> {
        self.grid.coordinates(point)
    }

    /// The value of each swept parameter at this `point` of the sweep.
    pub fn labels(&self, point: usize) -> Vec<&str> {
        self.grid.labels(point)
    }

    fn check(&mut self) -> Result<(), Fault> {
        validate::shape(&self.experiment, &self.grid)?;
        for point in 0..self.grid.points() as usize {
            for (index, prepared) in self.prepare(point)?.into_iter().enumerate() {
                self.settings[index] = prepared.setting;
                for metric in prepared.metrics {
                    if !self.metrics[index]
                        .iter()
                        .any(|known| known.name == metric.name)
                    {
                        self.metrics[index].push(metric);
                    }
                }
            }
        }
        validate::references(&self.experiment, &self.metrics)
    }

    /// Every condition, ready for its trials at one point of the sweep.
    pub(crate) fn prepare(&self, point: usize) -> Result<Vec<Prepared>, Fault> {
        let mut conditions = self.experiment.conditions.clone();
        let mut swept = Vec::new();
        let axes = self
            .experiment
            .sweep
            .iter()
            .zip(self.grid.coordinates(point));
        for (index, (axis, coordinate)) in axes.enumerate() {
            let refuse = |cause| Part::Axis(index).in_field("key", cause);
            let value = axis.values[coordinate].trim().get_ron();
            let paths = overrides::set(&mut conditions, &axis.key, value).map_err(refuse)?;
            if let Some(path) = paths.iter().find(|path| swept.contains(*path)) {
                return Err(refuse(format!("`{path}` is swept twice")));
            }
            swept.extend(paths);
        }
        let prepare = |(index, condition): (usize, &Condition<P>)| {
            condition
                .procedure
                .prepare(&self.inputs)
                .map_err(|error| self.place(index, error))
        };
        conditions.iter().enumerate().map(prepare).collect()
    }

    fn place(&self, condition: usize, error: SetupError) -> Fault {
        let cause = format!(
            "in condition `{}`: {error}",
            self.experiment.conditions[condition].name
        );
        match error {
            SetupError::Param(error) => {
                let mut keys = self
                    .experiment
                    .sweep
                    .iter()
                    .map(|axis| axis.key.rsplit('.').next());
                match keys.position(|key| key == Some(error.field)) {
                    Some(axis) => Part::Axis(axis).in_field("values", cause),
                    None => Part::Condition(condition).in_field(error.field, cause),
                }
            }
            SetupError::File(error) => {
                let name = error.path.file_name().unwrap_or_default().to_string_lossy();
                Part::Condition(condition).in_string(&name, cause)
            }
        }
    }
}
