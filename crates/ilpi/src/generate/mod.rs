//! Random theories, tables that go with them, and damage for refinement to mend.
//!
//! ```
//! use ilpi::generate::{Damage, Noise, Shape, World};
//!
//! let mut random = netcore::random::stream(1, 0, "example");
//! let world = World::logical(&Shape::default(), &mut random);
//! let damaged = world.damage(world.theory(), Damage::TooNarrow, &mut random).unwrap();
//! assert_ne!(damaged.to_string(), world.theory().to_string());
//!
//! let csv = world.sample(50, Noise::default(), &mut random);
//! assert_eq!(ilpi::Table::read(csv.as_bytes())?.len(), 50);
//! # Ok::<(), textfile::InputError>(())
//! ```

mod columns;
mod damage;
mod graded;
mod logical;

use netcore::random::Generator;
use netcore::{ParamError, check_range};
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use textfile::InputError;

use crate::refine::Problem;
use crate::{Classes, Clause, Feature, Head, Table, Theory};
use crate::{MAX_CLASSES, MAX_CLAUSES, MAX_CONDITIONS, MAX_DEPTH};
use columns::{Columns, Row};
pub use damage::Damage;
use graded::Leaning;

/// The most that any count of a [`Shape`] may be.
const MAX_COUNT: usize = 10_000;
/// Rows that may be drawn for each one kept, before a sample gives up on equal classes.
const DRAWS_FOR_EACH_ROW: usize = 40;

/// The size and kind of a random theory. A count that is too small is read as the least possible.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    /// The heads in the longest chain from a column to a goal. Default 2.
    pub depth: usize,
    /// The heads on each level below the goals. Default 3.
    pub width: usize,
    /// The most clauses of a head. Default 2.
    pub clauses: usize,
    /// The most conditions of a clause, unless more are needed to use every head. Default 3.
    pub conditions: usize,
    /// Yes/no columns. Default 10.
    pub flags: usize,
    /// Columns of four values. Default 3.
    pub categories: usize,
    /// Numeric columns. Default 3.
    pub numbers: usize,
    /// With 2 the goal is `goal`; with more, the goals are `class=k1` and so on, and the last
    /// class is `other`. Default 2.
    pub classes: usize,
    /// Whether to use negation, n-of-m, value sets and definitions. Default true.
    pub whole_notation: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            depth: 2,
            width: 3,
            clauses: 2,
            conditions: 3,
            flags: 10,
            categories: 3,
            numbers: 3,
            classes: 2,
            whole_notation: true,
        }
    }
}

impl Shape {
    /// Refuses a shape whose theories could pass the limits on size, which would be a panic.
    pub fn check(&self) -> Result<(), ParamError> {
        check_range("depth", self.depth, 0..=MAX_DEPTH)?;
        check_range("classes", self.classes, 0..=MAX_CLASSES)?;
        for (field, count) in [
            ("width", self.width),
            ("clauses", self.clauses),
            ("conditions", self.conditions),
            ("flags", self.flags),
            ("categories", self.categories),
            ("numbers", self.numbers),
        ] {
            check_range(field, count, 0..=MAX_COUNT)?;
        }
        let clauses = (self.depth * self.width + self.classes).saturating_mul(self.clauses.max(1));
        if clauses > MAX_CLAUSES || clauses * (self.conditions + 3) > MAX_CONDITIONS {
            let cause = "allows more clauses or conditions than a theory may have".into();
            return Err(ParamError {
                field: "shape",
                cause,
            });
        }
        Ok(())
    }

    fn goals(&self) -> Vec<Head> {
        let head = |name: &str, value| Head {
            name: name.into(),
            value,
        };
        if self.classes <= 2 {
            return vec![head("goal", None)];
        }
        let class = |class| head("class", Some(format!("k{class}")));
        (1..self.classes).map(class).collect()
    }
}

/// What spoils a sample. Each is a probability, and 0 by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    /// That a row's label is replaced by another.
    pub labels: f64,
    /// That a cell is drawn afresh after its row was labelled, on average over the columns.
    pub cells: f64,
}

impl Noise {
    /// Refuses what is no probability.
    pub fn check(self) -> Result<(), ParamError> {
        check_range("labels", self.labels, 0.0..=1.0)?;
        check_range("cells", self.cells, 0.0..=1.0)
    }
}

/// A random theory of exactly `shape.depth` levels, in which each head holds about half the time.
pub fn random_theory(shape: &Shape, random: &mut Generator) -> Theory {
    World::logical(shape, random).theory
}

/// A source of labelled rows, with a theory about them.
#[derive(Clone, Debug)]
pub struct World {
    columns: Columns,
    theory: Theory,
    /// How each goal's class shapes its rows. Without this, the theory gives the labels.
    leanings: Option<Vec<Vec<Leaning>>>,
}

impl World {
    /// A world whose labels follow its theory exactly.
    pub fn logical(shape: &Shape, random: &mut Generator) -> Self {
        let columns = Columns::new(shape, random);
        Self {
            theory: logical::theory(shape, &columns, random),
            columns,
            leanings: None,
        }
    }

    /// A world in which each class only makes some values likelier. Its theory, of one or two
    /// levels, is an expert's sketch that states the stronger tendencies as laws.
    pub fn graded(shape: &Shape, random: &mut Generator) -> Self {
        let columns = Columns::new(shape, random);
        let leanings = graded::leanings(shape, &columns, random);
        Self {
            theory: graded::sketch(shape, &columns, &leanings, random),
            columns,
            leanings: Some(leanings),
        }
    }

    /// The theory, undamaged.
    pub fn theory(&self) -> &Theory {
        &self.theory
    }

    /// A table of so many labelled `rows`, as CSV. The classes are equally common, unless the
    /// theory makes one very rare. No row satisfies two goals of a logical world before noise.
    pub fn sample(&self, rows: usize, noise: Noise, random: &mut Generator) -> String {
        let classes = Classes::new(&self.theory);
        let goals = self.theory.goals().len();
        let mut drawn = self.draw(rows, random);
        drawn.shuffle(random);

        let mut csv = self.columns.header() + classes.column().unwrap_or_default() + "\n";
        for (mut row, mut class) in drawn {
            self.columns.disturb(&mut row, noise.cells, random);
            if random.random::<f64>() < noise.labels {
                class = (class + random.random_range(1..=goals)) % (goals + 1);
            }
            self.columns.write(&row, &mut csv);
            csv += classes.names().get(class).map_or("other", String::as_str);
            csv.push('\n');
        }
        csv
    }

    /// The theory after each `damage` that it has a place for, with so many rows for a test and
    /// then so many for training. Only the training rows have wrong labels.
    pub fn problem(
        &self,
        damage: &[Damage],
        noise: Noise,
        [test, training]: [usize; 2],
        random: &mut Generator,
    ) -> Result<Problem, InputError> {
        let spoil = |theory, &kind: &Damage| self.damage(&theory, kind, random).unwrap_or(theory);
        let theory = damage.iter().fold(self.theory.clone(), spoil);
        let mut csv = self.sample(
            test,
            Noise {
                labels: 0.0,
                ..noise
            },
            random,
        );
        csv.extend(
            self.sample(training, noise, random)
                .split_inclusive('\n')
                .skip(1),
        );
        Problem::new(theory, Table::read(csv.as_bytes())?)
    }

    fn draw(&self, rows: usize, random: &mut Generator) -> Vec<(Row, usize)> {
        let classes = self.theory.goals().len() + 1;
        if let Some(leanings) = &self.leanings {
            let draw = |class| {
                let leanings = leanings.get(class).map_or(&[][..], Vec::as_slice);
                (graded::row(&self.columns, leanings, random), class)
            };
            return (0..classes).cycle().take(rows).map(draw).collect();
        }
        let (mut drawn, mut counts) = (Vec::new(), vec![0; classes]);
        let mut draws = 0;
        while drawn.len() < rows {
            draws += 1;
            let row = self.columns.draw(random);
            let features = self.theory.features().iter();
            let truths: Vec<bool> = features.map(|f| Columns::holds(f, &row)).collect();
            let heads = self.theory.evaluate(&truths);
            let mut holding = (0..classes - 1).filter(|&goal| heads[self.theory.goals()[goal]]);
            let class = holding.next().unwrap_or(classes - 1);
            let is_wanted = holding.next().is_none() && counts[class] < rows.div_ceil(classes);
            if is_wanted || draws > rows * DRAWS_FOR_EACH_ROW {
                counts[class] += 1;
                drawn.push((row, class));
            }
        }
        drawn
    }
}

/// The theory as its text would load: with only the features that it uses.
fn assemble(features: Vec<Feature>, heads: Vec<Head>, clauses: Vec<Clause>) -> Theory {
    Theory::new(features, heads, clauses)
        .and_then(|theory| Theory::parse(&theory.to_string()))
        .expect("the shape is within the limits of a theory")
}
