//! Sweeps the length of a random walk, and prints how far it gets.

use rand::RngExt;
use study::{Folder, Inputs, Metric, Prepared, Procedure, SetupError, Source, Study};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Walk {
    steps: u32,
}

impl Procedure for Walk {
    fn prepare(&self, _: &Inputs) -> Result<Prepared, SetupError> {
        let steps = self.steps;
        Ok(Prepared::new(
            None,
            vec![Metric::amount("distance", "Distance")],
            move |trial| {
                let mut coin = trial.stream("steps");
                let end: i32 = (0..steps).map(|_| if coin.random() { 1 } else { -1 }).sum();
                trial.record("distance", end.abs());
                Ok(())
            },
        ))
    }
}

const EXPERIMENT: &str = r#"(
  name: "walk",
  trials: 1000,
  conditions: [(name: "fair coin", procedure: (steps: 1))],
  sweep: [(key: "steps", values: [10, 100, 1000])],
)"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let study: Study<Walk> = Study::load(Source::new("walk.ron", EXPERIMENT), &[])?;
    let place = tempfile::tempdir()?;
    for row in Folder::open(place.path(), &study, None)?
        .finish(&|| ())?
        .summary
    {
        println!(
            "{} steps: {:.1}",
            study.axes()[0][row.point],
            row.estimate.mean
        );
    }
    Ok(())
}
