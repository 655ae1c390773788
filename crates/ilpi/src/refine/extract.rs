//! Finds a short theory that answers as a graded network does.
//!
//! The original clauses are edited as in refinement, but judged against the network's answers,
//! with the inputs that sway its outputs most as the conditions on offer.

use ndarray::{Axis, Slice};
use netcore::random::Generator;
use rand::RngExt;

use super::Graded;
use super::draft::{Draft, Frame};
use super::inputs::Inputs;
use super::learn::{Lesson, by_class};
use super::network::{Layout, Source};
use super::revision::{Costs, Hints, Judge, MOST_HEADS, strongest};
use crate::Literal;
use crate::bits::{self, Facts, WORD_ROWS};

/// The rows that the rules are fitted on. A table with fewer is filled up with variations of its
/// rows, so that the rules follow the network on new cases too.
const ROWS: usize = 4096;
/// The chance that a variation takes a cell from another row.
const VARIATION: f64 = 0.25;
/// What it costs, in nats, to disagree with the network on every row. A condition costs about 6,
/// so each must buy some 0.15 % of agreement.
const FULL_DISAGREEMENT: f64 = 4000.0;
/// The conditions on offer for each goal.
const OFFERED: usize = 40;
/// The share of the rows in which a loosened head should hold.
const LOOSE_SHARE: f64 = 0.6;

/// The rules, and the number of the lesson's rows on which they agree with `network`.
/// The lesson gains the inputs that the rules need.
pub(super) fn rules(
    lesson: &mut Lesson,
    network: &Graded,
    layout: &Layout,
    random: &mut Generator,
) -> (Draft, usize) {
    let real = lesson.inputs.rows;
    // Half of the rows stay as they are, and the real ones come first.
    let (rows, unvaried) = (ROWS.max(real), (ROWS / 2).max(real));
    lesson.inputs = lesson.inputs.recombined(|| {
        let pick = |row| match row >= unvaried && random.random_bool(VARIATION) {
            true => random.random_range(0..real),
            false => row % real,
        };
        (0..rows).map(pick).collect()
    });
    let inputs = &mut lesson.inputs;
    let truths = inputs.truths();
    let heard = truths.slice_axis(Axis(1), Slice::from(..network.features().len()));
    let otherwise = lesson.frame.goals.len();
    let answers: Vec<usize> = (network.predict(heard).into_iter())
        .map(|answer| {
            answer
                .holds
                .and_then(|holds| holds.first().copied())
                .unwrap_or(otherwise)
        })
        .collect();
    let judge = Judge {
        frame: lesson.frame.clone(),
        targets: by_class(&answers, lesson.classes),
        penalties: (0..=rows)
            .map(|wrong| FULL_DISAGREEMENT * wrong as f64 / rows as f64)
            .collect(),
        costs: Costs::new(lesson.original.clone(), inputs),
        caution: 1.0,
    };
    let hints = hints(network, layout, &lesson.original, &lesson.frame, inputs);
    let starts = [
        lesson.original.clone(),
        loosened(&lesson.original, &lesson.frame, inputs),
    ];
    let fitted = starts.map(|mut draft| {
        judge.improve(&mut draft, inputs, &mut hints.clone());
        (judge.score(&draft, inputs), draft)
    });
    let [first, second] = fitted;
    let draft = if second.0 < first.0 {
        second.1
    } else {
        first.1
    };
    let wrong = judge
        .wrong_rows(&draft, inputs)
        .partition_point(|&row| row < real);
    (draft, real - wrong)
}

/// For the heads that matter most, the conditions that sway the output which they sway most.
fn hints(
    network: &Graded,
    layout: &Layout,
    draft: &Draft,
    frame: &Frame,
    inputs: &Inputs,
) -> Vec<Hints> {
    let (net, (average, _)) = (network.net(), network.state(network.shares()));
    let of_output = |&output: &usize| {
        let influences = net.influences(output, &average, network.features().len());
        let links = influences.inputs.iter().enumerate();
        let links = links.map(|(input, &influence)| (Source::Input(input), influence));
        (strongest(links, &[], inputs, OFFERED), influences.units)
    };
    let by_output: Vec<(Vec<Literal>, Vec<f32>)> = net.outputs.iter().map(of_output).collect();
    let of_head = |(head, unit): (usize, &Option<usize>)| {
        let unit = unit.filter(|_| !frame.is_defined[head])?;
        let sways = by_output
            .iter()
            .map(|(offered, units)| (units[unit], offered));
        let (sway, offered) = sways.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))?;
        let signed = |hint: &Literal| {
            if sway < 0.0 {
                hint.clone().negated()
            } else {
                hint.clone()
            }
        };
        let offered: Vec<Literal> = offered.iter().map(signed).collect();
        let hints = Hints {
            head,
            clauses: vec![offered.clone(); draft.rules[head].len()],
            spares: Vec::from_iter(frame.goals.contains(&head).then_some(offered)),
        };
        Some((sway.abs(), hints))
    };
    let mut hints: Vec<_> = layout
        .head_units
        .iter()
        .enumerate()
        .filter_map(of_head)
        .collect();
    hints.sort_by(|a, b| b.0.total_cmp(&a.0));
    hints.into_iter().take(MOST_HEADS).map(|(_, h)| h).collect()
}

/// `draft` with each clause on inputs asking for only as many of its conditions as rows commonly
/// meet. A theory that never fires shows no single edit to be of use, but this one does.
fn loosened(draft: &Draft, frame: &Frame, inputs: &Inputs) -> Draft {
    let facts = Facts {
        features: &inputs.bits,
        heads: &[],
    };
    let mut loose = draft.clone();
    for head in (0..frame.heads.len()).filter(|&head| draft.uses(head).is_empty()) {
        let clauses = draft.rules[head].len() as f64;
        let share = 1.0 - (1.0 - LOOSE_SHARE).powf(clauses.recip());
        let words = 0..inputs.rows / WORD_ROWS;
        let wanted = (share * (words.len() * WORD_ROWS) as f64) as usize;
        for rule in loose.rules[head]
            .iter_mut()
            .filter(|rule| !rule.fixed && rule.body.len() <= OFFERED)
        {
            let size = rule.body.len();
            let group = |need| Literal::AtLeast(need, rule.body.clone());
            let misfit = |&need: &usize| {
                let group = group(need);
                bits::count(words.clone().map(|word| facts.holds(&group, word))).abs_diff(wanted)
            };
            if let Some(need) = (1..=size).min_by_key(misfit).filter(|&need| need < size) {
                rule.body = vec![group(need)];
            }
        }
    }
    loose
}
