//! Tests of the public interface, on a procedure whose results can be worked out.

mod claims;
mod folder;
mod loading;

use std::path::Path;

use netcore::{Setting, check_range};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use study::{Folder, Inputs, Metric, Prepared, Procedure, Results, SetupError, Source, Study};
use textfile::FileError;

/// Records `slope` times the trial's number, plus the length of `file`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Line {
    slope: f32,
    setting: Setting,
    file: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Toy {
    Line(Line),
}

impl Procedure for Toy {
    fn prepare(&self, inputs: &Inputs) -> Result<Prepared, SetupError> {
        let Self::Line(Line {
            slope,
            setting,
            file,
        }) = self.clone();
        check_range("slope", slope, 0.0..=10.0)?;
        let offset = file.map_or(Ok(0), |name| inputs.text(&name).map(|text| text.len()))?;
        let noise = Metric::amount("noise", "Noise").along("Step");
        let metrics = vec![Metric::amount("height", "Height"), noise];
        Ok(Prepared::new(Some(setting), metrics, move |trial| {
            trial.record("height", slope * trial.index() as f32 + offset as f32);
            trial.record_at("noise", 5, trial.stream("noise").random::<f64>());
            Ok(())
        }))
    }
}

/// Two conditions, whose heights are 0 1 2 3 4 and 0 2 4 6 8, with `rest` from line 10 on.
fn experiment(rest: &str) -> String {
    format!(
        r#"(
  name: "toy",
  trials: 5,
  conditions: [
    (name: "gentle", procedure: Line(slope: 1)),
    (name: "=steep", procedure: Line(
      setting: AsPrinted, // slope: comes next
      slope: 2)),
  ],
  {rest}
)"#
    )
}

fn load(text: &str, overrides: &[&str]) -> Result<Study<Toy>, FileError> {
    let overrides: Vec<_> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    Study::load(Source::new("toy.ron", text), &overrides)
}

fn finish(path: &Path, study: &Study<Toy>) -> Result<Results, FileError> {
    Folder::open(path, study, None)?.finish(&|| ())
}
