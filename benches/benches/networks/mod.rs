//! The networks and inputs on which the core is timed.

use ilpi::generate::{Shape, random_theory};
use ilpi::{Compiled, Params};
use ndarray::Array2;
use netcore::random::{Generator, stream};
use netcore::{Hebb, Plastic, Schedule, Unit, Wiring};
use rand::RngExt;

/// Every case but the theories runs for exactly this long.
const CYCLES: u32 = 20;

/// The root of a unit's summed squared weights. Outputs then spread over their whole range.
const STRENGTH: f64 = 1.5;

/// The rule of the learning cases: the values of Figure 3.
pub const RULE: Hebb = Hebb {
    rate: 0.0005,
    decay: 0.000_025,
    gate: Some(0.02),
};

/// A network, and the rows to relax it on.
pub struct Workload {
    pub wiring: Wiring,
    pub schedule: Schedule,
    pub inputs: Array2<f32>,
    /// The units whose outputs are the result.
    pub read: Vec<usize>,
}

impl Workload {
    /// Units without links, each with a threshold and an input of its own.
    fn unlinked(units: usize, rows: usize, random: &mut Generator) -> Self {
        let mut wiring = Wiring {
            inputs: units,
            ..Wiring::default()
        };
        for unit in 0..units {
            wiring.add_unit(Unit {
                threshold: random.random_range(-0.5..0.5),
                ..Unit::default()
            });
            wiring.feed(unit, unit, 1.0);
        }
        let inputs = Array2::from_shape_simple_fn((rows, units), || random.random_range(-1.0..1.0));
        Self {
            wiring,
            schedule: Schedule::fixed(CYCLES),
            inputs,
            read: (0..units).collect(),
        }
    }

    /// A symmetric link between every two units.
    pub fn dense(units: usize, rows: usize) -> Self {
        let random = &mut stream(1, 0, "dense");
        let mut workload = Self::unlinked(units, rows, random);
        for a in 0..units {
            (0..a).for_each(|b| workload.wiring.link(a, b, weight(units, random)));
        }
        workload
    }

    /// As [`dense`](Self::dense), with every weight plastic.
    pub fn plastic(units: usize, rows: usize) -> Self {
        let mut workload = Self::dense(units, rows);
        let links = workload.wiring.links.drain(..);
        let plastic = links.map(|link| Plastic {
            learned: link.weight as f32,
            ..Plastic::between(link.from, link.to)
        });
        workload.wiring.plastic = plastic.collect();
        workload
    }

    /// Symmetric links between units drawn at random, ten for a unit on average.
    pub fn sparse(units: usize, rows: usize) -> Self {
        const LINKS: usize = 10;
        let random = &mut stream(1, 0, "sparse");
        let mut workload = Self::unlinked(units, rows, random);
        for a in (0..units).flat_map(|a| [a; LINKS / 2]) {
            workload
                .wiring
                .link(a, random.random_range(0..units), weight(LINKS, random));
        }
        workload
    }

    /// The first random theory of `depth` levels that compiles to `units` or more, on random rows.
    pub fn theory(units: usize, depth: usize, rows: usize) -> Self {
        let random = &mut stream(1, 0, "theory");
        let mut compile = |width| {
            let shape = Shape {
                depth,
                width,
                flags: 3 * width,
                categories: 0,
                numbers: 0,
                ..Shape::default()
            };
            Compiled::new(random_theory(&shape, random), &Params::default())
                .expect("the defaults are sound")
        };
        let compiled = (1..)
            .map(&mut compile)
            .find(|compiled| compiled.wiring().units.len() >= units);
        let compiled = compiled.expect("theories grow with their width");
        let (wiring, schedule) = (compiled.wiring().clone(), compiled.schedule().clone());
        let rails = (0..rows * wiring.inputs / 2).flat_map(|_| {
            if random.random() {
                [1.0, 0.0]
            } else {
                [0.0, 1.0]
            }
        });
        let inputs = Array2::from_shape_vec((rows, wiring.inputs), rails.collect())
            .expect("two inputs a feature");
        let read = schedule.rivals.iter().flat_map(|&(a, b)| [a, b]).collect();
        Self {
            wiring,
            schedule,
            inputs,
            read,
        }
    }
}

fn weight(links: usize, random: &mut Generator) -> f64 {
    random.random_range(-1.0..1.0) * STRENGTH * (3.0 / links as f64).sqrt()
}
