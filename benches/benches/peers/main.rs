//! Our side of `just peers`, which `benches/peers/run.py` drives.
//!
//! `peers CASE DIR` writes the case's network, its inputs and our results into DIR, and prints its
//! settings as one line of JSON. Then it answers each line of input with one timing, so that the
//! driver can take turns between us and the peers.

#[path = "../networks/mod.rs"]
mod networks;
mod roofline;

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use cpu_time::ProcessTime;
use ndarray::Array2;

use netcore::{Batch, Learner, Network, Start, State, Unit, Wiring};
use serde_json::json;

use networks::{RULE, Workload};
use roofline::Roofline;

/// A timing repeats its job for at least this long.
const SAMPLE: Duration = Duration::from_millis(2);

/// How the rows reach the network.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Single,
    Batch,
    Learn,
}

fn case(name: &str) -> Option<(Mode, Workload)> {
    Some(match name {
        "dense-32x1" => (Mode::Single, Workload::dense(32, 64)),
        "dense-32x1024" => (Mode::Batch, Workload::dense(32, 1024)),
        "dense-256x1" => (Mode::Single, Workload::dense(256, 16)),
        "dense-256x256" => (Mode::Batch, Workload::dense(256, 256)),
        "dense-1024x1" => (Mode::Single, Workload::dense(1024, 4)),
        "learn-32" => (Mode::Learn, Workload::plastic(32, 64)),
        "learn-256" => (Mode::Learn, Workload::plastic(256, 8)),
        "sparse-100000x64" => (Mode::Batch, Workload::sparse(100_000, 64)),
        "theory-320" => (Mode::Batch, Workload::theory(320, 5, 4096)),
        "theory-4096" => (Mode::Batch, Workload::theory(4096, 12, 1024)),
        _ => return None,
    })
}

struct Runner {
    mode: Mode,
    workload: Workload,
    network: Network,
    /// Each run of a learning case starts from a copy of this.
    learner: Option<Learner>,
}

impl Runner {
    /// Does the case's work once. Returns the results and the CPU time.
    fn run(&self) -> (Batch, Duration) {
        let Workload {
            schedule,
            inputs,
            read,
            ..
        } = &self.workload;
        let (mut learner, mut state) = (self.learner.clone(), State::default());
        if self.mode == Mode::Batch {
            let start = ProcessTime::now();
            return (
                self.network.relax_batch(inputs.view(), schedule, read),
                start.elapsed(),
            );
        }
        let mut outputs = Vec::with_capacity(inputs.len());
        let mut relaxations = Vec::with_capacity(inputs.nrows());
        let start = ProcessTime::now();
        for input in inputs.outer_iter().filter_map(|row| row.to_slice()) {
            if let Some(learner) = &mut learner {
                relaxations.push(learner.relax(input, schedule, &RULE));
                outputs.extend(learner.outputs());
            } else {
                relaxations.push(self.network.relax(input, schedule, &mut state));
                outputs.extend(state.outputs());
            }
        }
        let time = start.elapsed();
        let outputs =
            Array2::from_shape_vec(inputs.dim(), outputs).expect("one input for each unit");
        (
            Batch {
                outputs,
                relaxations,
            },
            time,
        )
    }

    /// The least nanoseconds of a few runs.
    fn sample(&self) -> f64 {
        let (mut spent, mut least) = (Duration::ZERO, Duration::MAX);
        while spent < SAMPLE {
            let (_, time) = black_box(self.run());
            (spent, least) = (spent + time, least.min(time));
        }
        least.as_nanos() as f64
    }
}

/// Each term of equation 1 as (unit, source, weight), with the inputs numbered after the units.
fn terms(wiring: &Wiring) -> Vec<[f32; 3]> {
    let fixed = wiring
        .links
        .iter()
        .map(|link| (link.to, link.from, link.symmetric, link.weight));
    let plastic = wiring
        .plastic
        .iter()
        .map(|link| (link.to, link.from, link.symmetric, f64::from(link.learned)));
    let feeds = wiring.feeds.iter().map(|feed| {
        (
            feed.unit,
            wiring.units.len() + feed.input,
            false,
            feed.weight,
        )
    });
    let mut terms = Vec::new();
    for (to, from, symmetric, weight) in fixed.chain(plastic).chain(feeds) {
        terms.push([to as f32, from as f32, weight as f32]);
        if symmetric && from != to {
            terms.push([from as f32, to as f32, weight as f32]);
        }
    }
    terms
}

/// The input that a unit starts at, or −1 for one that starts at 0.
fn copied_input(unit: &Unit) -> f32 {
    match unit.start {
        Start::Input(input) => input as f32,
        Start::At(_) => -1.0,
    }
}

/// Writes each array as little-endian single-precision floats, which hold these indices exactly.
fn export(folder: &Path, workload: &Workload, ours: &Batch) -> std::io::Result<()> {
    let Workload {
        wiring,
        inputs,
        read,
        ..
    } = workload;
    let arrays: [(&str, Vec<f32>); 7] = [
        ("terms", terms(wiring).into_flattened()),
        (
            "bias",
            wiring
                .units
                .iter()
                .map(|unit| -unit.threshold as f32)
                .collect(),
        ),
        ("copies", wiring.units.iter().map(copied_input).collect()),
        ("inputs", inputs.iter().copied().collect()),
        ("read", read.iter().map(|&unit| unit as f32).collect()),
        ("outputs", ours.outputs.iter().copied().collect()),
        (
            "cycles",
            ours.relaxations
                .iter()
                .map(|end| end.cycles as f32)
                .collect(),
        ),
    ];
    arrays.into_iter().try_for_each(|(name, values)| {
        std::fs::write(
            folder.join(name),
            Vec::from_iter(values.into_iter().flat_map(f32::to_le_bytes)),
        )
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().collect();
    let [_, name, folder, ..] = &arguments[..] else {
        return Err("run this through `just peers`".into());
    };
    let (mode, workload) = case(name).ok_or_else(|| format!("there is no case {name}"))?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()?;
    let learner = (mode == Mode::Learn)
        .then(|| Learner::new(&workload.wiring))
        .transpose()?;
    let runner = Runner {
        mode,
        network: Network::new(&workload.wiring)?,
        learner,
        workload,
    };
    export(Path::new(folder), &runner.workload, &runner.run().0)?;
    let schedule = &runner.workload.schedule;
    let settings = json!({
        "mode": format!("{mode:?}"),
        "min_cycles": schedule.min_cycles,
        "max_cycles": schedule.max_cycles,
        "tolerance": schedule.tolerance,
        "rivals": schedule.rivals,
        "gap": schedule.gap,
        "rule": [RULE.rate, RULE.decay, RULE.gate],
    });
    println!("{settings}");
    let roofline = Roofline::new(mode, &runner.workload.wiring);
    for request in std::io::stdin().lines() {
        let answer = match request?.as_str() {
            "ours" => json!({ "ns": runner.sample() }),
            _ => roofline.measure(),
        };
        println!("{answer}");
    }
    Ok(())
}
