//! Grows a random theory level by level, keeping each head neither rare nor common.

use indexmap::IndexSet;
use netcore::random::Generator;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::Shape;
use super::columns::{Columns, Row};
use crate::bits::{self, Bits, Facts, WORD_ROWS};
use crate::{Clause, Feature, Head, Literal, Theory};

/// Each head is the best balanced of this many drafts, on this many words of random rows.
const DRAFTS: usize = 6;
const WORDS: usize = 2;

struct Grower<'a> {
    shape: &'a Shape,
    columns: &'a Columns,
    rows: Vec<Row>,
    features: IndexSet<Feature>,
    feature_bits: Vec<Bits>,
    head_bits: Vec<Bits>,
}

pub(super) fn theory(shape: &Shape, columns: &Columns, random: &mut Generator) -> Theory {
    let rows = (0..WORDS * WORD_ROWS).map(|_| columns.draw(random));
    let mut grower = Grower {
        shape,
        columns,
        rows: rows.collect(),
        features: IndexSet::new(),
        feature_bits: Vec::new(),
        head_bits: Vec::new(),
    };
    let (mut heads, mut clauses) = (Vec::new(), Vec::new());
    let mut below = Vec::new();
    for level in 1..=shape.depth.max(1) {
        let is_top = level >= shape.depth;
        let start = heads.len();
        if is_top {
            heads.extend(shape.goals());
        } else {
            heads.extend((0..shape.width.max(1)).map(|index| Head {
                name: format!("h{level}_{index}"),
                value: None,
            }));
        }
        let count = heads.len() - start;
        let share = if is_top {
            1.0 / (count + 1) as f64
        } else {
            0.5
        };
        below.shuffle(random);
        for index in 0..count {
            // A head that nothing used would be a goal.
            let uses: Vec<usize> = below.iter().copied().skip(index).step_by(count).collect();
            let fixed = !is_top && shape.whole_notation && random.random_bool(0.1);
            clauses.extend(grower.define(&uses, start, share, fixed, random));
        }
        below = (start..heads.len()).collect();
    }
    for (clause, line) in clauses.iter_mut().zip(1..) {
        clause.line = line;
    }
    super::assemble(grower.features.into_iter().collect(), heads, clauses)
}

impl Grower<'_> {
    /// The clauses of the next head, which holds in about `share` of the rows. They use all of
    /// `uses`, and may use any of the first `lower` heads.
    fn define(
        &mut self,
        uses: &[usize],
        lower: usize,
        share: f64,
        fixed: bool,
        random: &mut Generator,
    ) -> Vec<Clause> {
        let head = self.head_bits.len();
        let draft = |_| {
            let clause = |body| Clause {
                head,
                body,
                fixed,
                line: 0,
            };
            let bodies = self.bodies(uses, lower, random).into_iter();
            let clauses: Vec<Clause> = bodies.map(clause).collect();
            let facts = Facts {
                features: &self.feature_bits,
                heads: &self.head_bits,
            };
            let holds = |word| facts.any(clauses.iter().map(|clause| &clause.body), word);
            let truth: Bits = (0..WORDS).map(holds).collect();
            (clauses, truth)
        };
        let wanted = (share * (WORDS * WORD_ROWS) as f64) as usize;
        let (clauses, truth) = (0..DRAFTS)
            .map(draft)
            .min_by_key(|(_, truth)| bits::count(truth.iter().copied()).abs_diff(wanted))
            .expect("there are drafts");
        self.head_bits.push(truth);
        clauses
    }

    fn bodies(
        &mut self,
        uses: &[usize],
        lower: usize,
        random: &mut Generator,
    ) -> Vec<Vec<Literal>> {
        let count = random.random_range(1..=self.shape.clauses.max(1));
        let most = self.shape.conditions.max(1);
        let body = |index| {
            let heads = uses.iter().skip(index).step_by(count);
            let mut atoms: Vec<Literal> = heads.map(|&head| Literal::Head(head)).collect();
            let is_vote = self.shape.whole_notation && most >= 2 && random.random_bool(0.2);
            let size = random.random_range(most.min(2)..=most) + usize::from(is_vote);
            let mut tested = Vec::new();
            for _ in atoms.len()..size {
                let column = random.random_range(0..self.columns.len());
                if lower > 0 && random.random_bool(0.25) {
                    let head = Literal::Head(random.random_range(0..lower));
                    atoms.extend((!atoms.contains(&head)).then_some(head));
                } else if !tested.contains(&column) {
                    tested.push(column);
                    atoms.push(self.condition(column, random));
                }
            }
            let sign = |atom: Literal| {
                let is_negated = self.shape.whole_notation && random.random_bool(0.2);
                if is_negated { atom.negated() } else { atom }
            };
            let mut body: Vec<Literal> = atoms.into_iter().map(sign).collect();
            if is_vote && body.len() >= 3 {
                let votes = body.split_off(random.random_range(0..=body.len() - 3));
                body.push(Literal::AtLeast(random.random_range(1..votes.len()), votes));
            }
            body
        };
        (0..count).map(body).collect()
    }

    fn condition(&mut self, column: usize, random: &mut Generator) -> Literal {
        let feature = (self.columns).condition(column, self.shape.whole_notation, random);
        let (index, is_new) = self.features.insert_full(feature);
        if is_new {
            let holds = |row| Columns::holds(&self.features[index], row);
            let truth = bits::pack(self.rows.iter().map(holds));
            self.feature_bits.push(truth);
        }
        Literal::Feature(index)
    }
}
