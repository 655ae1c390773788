//! Teaches whole regions at once, by backpropagation through the bounds that prove them.
//!
//! Each output learns from its worst case over the region, so a region that the drill has got
//! right is right on every window, however many it holds.

use netcore::random::Generator;
use netcore::sigmoid;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::adam::Adam;
use crate::bounds::Range;
use crate::layer::{Layer, add_scaled};
use crate::window::{Cube, Windows};

/// The margin of net input below which an output learns.
const LEARNING_MARGIN: f32 = 3.0;
/// The margin below which a region comes up again in the short passes.
const HARD_MARGIN: f32 = 1.5;
/// The margin that every region must have for the drill to end.
const PASS_MARGIN: f32 = 0.3;
/// One pass in this many takes in every region.
const FULL_EVERY: u32 = 5;
/// The drill gives up after this many passes that bring no fewer wrong regions.
const STALL: u32 = 150;
/// The regions with an error that make one step.
const BATCH: usize = 16;
/// The most sides whose range is kept between steps.
const KEPT_SIDES: usize = 512;
/// Roughly the multiplications that one drill may spend, which is some seconds' worth.
const EFFORT: usize = 15_000_000_000;

/// A region, and the outputs that it should light.
pub(crate) struct Exercise<'a> {
    pub cube: &'a Cube,
    pub lit: Vec<usize>,
}

/// What the set at one position of some cube adds to the hidden units, and the blame for it.
struct Side {
    id: usize,
    range: Range,
    blame: Range,
}

struct Drill<'a> {
    hidden: &'a mut Layer,
    head: &'a mut Layer,
    hidden_descent: Adam,
    head_descent: Adam,
    /// The input units of each distinct side.
    rows: Vec<Vec<usize>>,
    /// The sides met since the last step, and where each id is among them.
    sides: Vec<Side>,
    places: Vec<Option<usize>>,
    every_output: Vec<usize>,
    units: Range,
    outputs: Range,
    blame: Range,
    erring: usize,
    effort: usize,
}

/// Trains `hidden` and `head` until all `exercises` are right, or it is no use going on.
pub(crate) fn drill(
    windows: &Windows,
    [hidden, head]: [&mut Layer; 2],
    exercises: &[Exercise<'_>],
    passes: u32,
    random: &mut Generator,
) {
    let (rows, sides) = distinct_sides(windows, exercises);
    let mut drill = Drill {
        hidden_descent: Adam::new(hidden),
        head_descent: Adam::new(head),
        every_output: (0..head.bias.len()).collect(),
        hidden,
        head,
        sides: Vec::new(),
        places: vec![None; rows.len()],
        rows,
        units: Range::default(),
        outputs: Range::default(),
        blame: Range::default(),
        erring: 0,
        effort: 0,
    };
    let mut queue = Vec::new();
    let (mut fewest_wrong, mut best_pass) = (usize::MAX, 0);
    for pass in 0..passes {
        let is_full = pass % FULL_EVERY == 0 || queue.is_empty();
        if is_full {
            queue = (0..exercises.len()).collect();
        }
        queue.shuffle(random);
        let mut wrong = 0;
        queue.retain(|&index| {
            if drill.effort > EFFORT {
                wrong += 1;
                return false;
            }
            let margin = drill.attempt(&sides[index], &exercises[index].lit);
            wrong += usize::from(margin < PASS_MARGIN);
            margin < HARD_MARGIN
        });
        if is_full && wrong < fewest_wrong {
            (fewest_wrong, best_pass) = (wrong, pass);
        }
        if fewest_wrong == 0 || pass - best_pass > STALL || drill.effort > EFFORT {
            break;
        }
    }
}

/// The input units of each distinct side, and the sides of each exercise.
fn distinct_sides(
    windows: &Windows,
    exercises: &[Exercise<'_>],
) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
    let (mut rows, mut ids) = (Vec::new(), FxHashMap::default());
    let mut id = |side @ (position, set)| {
        *ids.entry(side).or_insert_with(|| {
            rows.push(windows.rows_of(position, set));
            rows.len() - 1
        })
    };
    let sides = exercises
        .iter()
        .map(|exercise| exercise.cube.iter().enumerate().map(&mut id).collect());
    let sides = sides.collect();
    (rows, sides)
}

impl Drill<'_> {
    /// Learns from one region, and returns the least margin of any output on it.
    fn attempt(&mut self, sides: &[usize], lit: &[usize]) -> f32 {
        self.units.set(&self.hidden.bias);
        for &id in sides {
            let place = self.side(id);
            self.units.add(&self.sides[place].range);
        }
        self.units.squash();
        self.outputs
            .project(&self.units, self.head, &self.every_output);
        self.effort += (2 * self.head.bias.len() + 32) * self.hidden.bias.len();
        self.blame.low.clear();
        self.blame.high.clear();
        self.blame.resize(self.hidden.bias.len());
        let mut least = f32::INFINITY;
        for output in 0..self.head.bias.len() {
            let on = lit.contains(&output);
            let margin = self.outputs.margin(output, on);
            least = least.min(margin);
            if margin < LEARNING_MARGIN {
                self.blame_output(output, on, margin);
            }
        }
        if least < LEARNING_MARGIN {
            self.blame_hidden(sides);
            self.erring += 1;
        }
        if self.erring == BATCH || self.sides.len() > KEPT_SIDES {
            self.blame_inputs();
        }
        if self.erring == BATCH {
            self.erring = 0;
            self.hidden_descent.step(self.hidden);
            self.head_descent.step(self.head);
            self.effort +=
                8 * (self.hidden.weights.rows() + self.head.bias.len()) * self.hidden.bias.len();
        }
        least
    }

    /// The place of side `id`, whose range is worked out if a step has been taken since.
    fn side(&mut self, id: usize) -> usize {
        *self.places[id].get_or_insert_with(|| {
            let (mut range, mut blame) = (Range::default(), Range::default());
            range.span(&self.hidden.weights, &self.rows[id]);
            blame.resize(range.low.len());
            self.effort += 4 * self.rows[id].len() * range.low.len();
            self.sides.push(Side { id, range, blame });
            self.sides.len() - 1
        })
    }

    /// An output's worst case takes one end of each hidden unit's range, by its weight's sign.
    fn blame_output(&mut self, output: usize, on: bool, margin: f32) {
        let mut error = [-margin];
        sigmoid(&mut error);
        let error = if on { error[0] } else { -error[0] };
        let descent = &mut self.head_descent.descent;
        descent.bias[output] += error;
        let weights = self
            .head
            .weights
            .row(output)
            .iter()
            .zip(descent.weights.row_mut(output));
        let units = self.units.low.iter().zip(&self.units.high);
        let blames = self.blame.low.iter_mut().zip(&mut self.blame.high);
        for (((&weight, descent), (&low, &high)), (blame_low, blame_high)) in
            weights.zip(units).zip(blames)
        {
            let takes_low = (weight > 0.0) == on;
            *descent += error * if takes_low { low } else { high };
            *blame_low += if takes_low { error * weight } else { 0.0 };
            *blame_high += if takes_low { 0.0 } else { error * weight };
        }
        self.effort += 8 * self.units.low.len();
    }

    fn blame_hidden(&mut self, sides: &[usize]) {
        let ends = [
            (&mut self.blame.low, &self.units.low),
            (&mut self.blame.high, &self.units.high),
        ];
        for (blames, units) in ends {
            for (blame, unit) in blames.iter_mut().zip(units) {
                *blame *= unit * (1.0 - unit);
            }
            add_scaled(&mut self.hidden_descent.descent.bias, 1.0, blames);
        }
        for place in sides.iter().filter_map(|&id| self.places[id]) {
            self.sides[place].blame.add(&self.blame);
        }
    }

    /// Each end of a side's range is one weight's doing, and that weight takes the blame.
    fn blame_inputs(&mut self) {
        for Side { id, range, blame } in self.sides.drain(..) {
            self.places[id] = None;
            for &row in &self.rows[id] {
                let descents = self.hidden_descent.descent.weights.row_mut(row);
                let weights = self.hidden.weights.row(row).iter().zip(descents);
                let ends = range.low.iter().zip(&range.high);
                let blames = blame.low.iter().zip(&blame.high);
                for (((weight, descent), (low, high)), (&blame_low, &blame_high)) in
                    weights.zip(ends).zip(blames)
                {
                    *descent += if weight == low { blame_low } else { 0.0 }
                        + if weight == high { blame_high } else { 0.0 };
                }
            }
        }
    }
}
