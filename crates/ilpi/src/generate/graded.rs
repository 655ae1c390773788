//! Worlds of tendencies, and the too-tidy theories that experts write about them.

use netcore::random::Generator;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Shape;
use super::columns::{self, Columns, Kind, Row, VALUES};
use crate::{Clause, Comparison, Head, Literal, Test, Theory};

/// The most columns on which one class leans.
const MOST_LEANINGS: usize = 30;
/// The shift of a number, in standard deviations, under a leaning of full strength.
const FULL_SHIFT: f64 = 2.5;
/// The weight of the factor that all the numbers of a row share.
const SHARED: f64 = 0.5;

/// One class's pull on one column.
#[derive(Clone, Debug)]
pub(super) struct Leaning {
    column: usize,
    /// The favoured value. For a flag or a number, an odd one means yes or high.
    toward: usize,
    /// From 0 to 1: the chance that the cell is forced, or the share of the full shift.
    strength: f64,
}

/// Each goal's leanings, strongest first: a few strong ones and a long tail.
pub(super) fn leanings(
    shape: &Shape,
    columns: &Columns,
    random: &mut Generator,
) -> Vec<Vec<Leaning>> {
    let of_goal = |_| {
        let is_own = |&column: &usize| columns.echoes[column] == 0.0;
        let mut order: Vec<usize> = (0..columns.len()).filter(is_own).collect();
        order.shuffle(random);
        let most = order.len().min(MOST_LEANINGS);
        order.truncate(random.random_range(most.div_ceil(2)..=most));
        let mut strength: f64 = random.random_range(0.7..1.5);
        let fading = random.random_range(0.82..0.96);
        let leaning = |column| {
            strength *= fading;
            Leaning {
                column,
                toward: random.random_range(0..VALUES.len()),
                strength: strength.min(1.0),
            }
        };
        order.into_iter().map(leaning).collect()
    };
    shape.goals().iter().map(of_goal).collect()
}

pub(super) fn row(columns: &Columns, leanings: &[Leaning], random: &mut Generator) -> Row {
    let mut row = columns.draw(random);
    let mut shifts = vec![SHARED * columns::bell(random); row.len()];
    // Some rows are less typical of their class than others.
    let typicality = random.random_range(0.7..1.3);
    for leaning in leanings {
        let (column, is_high) = (leaning.column, leaning.toward % 2 == 1);
        let is_forced = random.random::<f64>() < leaning.strength.powf(1.0 / typicality);
        let shift = FULL_SHIFT * leaning.strength * typicality;
        match columns.kinds[column] {
            Kind::Number => shifts[column] += if is_high { shift } else { -shift },
            Kind::Flag if is_forced => row[column] = f64::from(u8::from(is_high)),
            Kind::Category if is_forced => row[column] = leaning.toward as f64,
            Kind::Flag | Kind::Category => {}
        }
    }
    for column in (0..row.len()).filter(|&column| columns.kinds[column] == Kind::Number) {
        row[column] = columns::measurement(shifts[column] + columns::bell(random));
    }
    for column in 1..row.len() {
        let is_alike = columns.kinds[column - 1] == columns.kinds[column];
        if is_alike && random.random::<f64>() < columns.echoes[column] {
            row[column] = row[column - 1];
        }
    }
    row
}

/// A theory whose clauses are random selections from what an expert has noticed: most of the
/// strong leanings, some of the weak ones, and now and then one that is the wrong way round.
pub(super) fn sketch(
    shape: &Shape,
    columns: &Columns,
    leanings: &[Vec<Leaning>],
    random: &mut Generator,
) -> Theory {
    let (mut features, mut heads) = (indexmap::IndexSet::new(), shape.goals());
    let mut bodies = Vec::new();
    for (goal, leanings) in leanings.iter().enumerate() {
        let mut noticed = Vec::new();
        for leaning in leanings {
            if noticed.is_empty() || random.random::<f64>() < 0.1 + 1.5 * leaning.strength {
                let (test, is_negated) = belief(leaning, columns, random);
                let feature = features.insert_full(columns.feature(leaning.column, test));
                let literal = Literal::Feature(feature.0);
                noticed.push(if is_negated {
                    literal.negated()
                } else {
                    literal
                });
            }
        }
        noticed.shuffle(random);
        let mut topics = vec![(goal, &noticed[..])];
        if shape.depth > 1 {
            let parts = noticed.chunks(noticed.len().div_ceil(shape.width.max(1)));
            topics = (heads.len()..).zip(parts).collect();
            heads.extend((0..topics.len()).map(|index| Head {
                name: format!("part{goal}_{index}"),
                value: None,
            }));
            let parts = topics.iter().map(|&(head, _)| Literal::Head(head));
            bodies.push((goal, parts.collect()));
        }
        for (head, conditions) in topics {
            let most = shape.conditions.clamp(1, conditions.len());
            for _ in 0..random.random_range(1..=shape.clauses.max(1)) {
                let size = random.random_range(most.div_ceil(2)..=most);
                bodies.push((head, conditions.sample(random, size).cloned().collect()));
            }
        }
    }
    let clause = |((head, body), line)| Clause {
        head,
        body,
        fixed: false,
        line,
    };
    let clauses = bodies.into_iter().zip(1..).map(clause).collect();
    super::assemble(features.into_iter().collect(), heads, clauses)
}

/// The test that stands for `leaning`, and whether it is negated.
fn belief(leaning: &Leaning, columns: &Columns, random: &mut Generator) -> (Test, bool) {
    let toward = leaning.toward + usize::from(random.random_bool(0.08));
    let is_high = toward % 2 == 1;
    match columns.kinds[leaning.column] {
        Kind::Flag => (Test::Yes, !is_high),
        Kind::Category => {
            let count = 1 + usize::from(random.random_bool(0.15));
            (columns::values(toward, count), false)
        }
        Kind::Number => {
            let reach = FULL_SHIFT * leaning.strength / 2.0 + random.random_range(-0.7..0.7);
            let (comparison, score) = match is_high {
                true => (Comparison::Greater, reach),
                false => (Comparison::Less, -reach),
            };
            let bound = columns::measurement(score).round();
            (Test::Compare(comparison, bound), false)
        }
    }
}
