//! Writes a draft out as a theory, with the list of what has changed.

use std::fmt;

use serde::{Deserialize, Serialize};
use textfile::InputError;

use super::draft::{Draft, Frame, Rule};
use super::inputs::Inputs;
use super::learn::Lesson;
use super::revision::Difference;
use crate::{Clause, Comparison, Literal, Test, Theory};

/// One clause that refinement has changed, added or removed. All parts are in the notation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The clause as it was, unless it is new.
    pub was: Option<String>,
    /// The clause as it is, unless it has gone.
    pub now: Option<String>,
    /// The conditions that it has lost.
    pub dropped: Vec<String>,
    /// The conditions that it has gained.
    pub added: Vec<String>,
    /// The conditions that test their column in another way, as they were and as they are.
    pub changed: Vec<(String, String)>,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.was, &self.now) {
            (Some(was), Some(now)) => writeln!(f, "changed clause: {was}\n  now: {now}")?,
            (None, Some(now)) => writeln!(f, "new clause: {now}")?,
            (Some(was), None) => writeln!(f, "removed clause: {was}")?,
            (None, None) => {}
        }
        for (title, conditions) in [("dropped", &self.dropped), ("added", &self.added)] {
            if !conditions.is_empty() {
                writeln!(f, "  conditions {title}: {}", conditions.join(", "))?;
            }
        }
        let mut changed = self.changed.iter();
        changed.try_for_each(|(was, now)| writeln!(f, "  condition changed: {was} to {now}"))
    }
}

/// The definitions of `draft` and the clauses that are in use, with how they differ from the
/// original's.
pub(super) fn read(lesson: &Lesson, draft: &Draft) -> Result<(Theory, Vec<Change>), InputError> {
    let (mut draft, mut inputs) = (draft.clone(), lesson.inputs.clone());
    for (rules, originals) in draft.rules.iter_mut().zip(&lesson.original.rules) {
        for rule in rules {
            let original = rule
                .origin
                .map_or(&[][..], |origin| &originals[origin].body);
            if rule.body != original {
                let added = Difference::between(original, &rule.body, &inputs);
                let added = [
                    added.added,
                    added.changed.into_iter().map(|pair| pair.1).collect(),
                ]
                .concat();
                rule.body
                    .iter_mut()
                    .for_each(|literal| reword(literal, &added, &mut inputs));
            }
        }
    }
    let never = |head| Clause {
        head,
        body: vec![Literal::AtLeast(1, Vec::new())],
        fixed: false,
        line: 0,
    };
    let heads = lesson.frame.heads.clone();
    let blanks = (0..heads.len()).map(never).collect();
    // This theory only lends its names to the clauses that are printed with it.
    let names = Theory::new(inputs.features.iter().cloned().collect(), heads, blanks)?;

    let (is_kept, unused) = kept_heads(&draft, &lesson.frame);
    let (mut lines, mut changes) = (Vec::new(), Vec::new());
    for (head, is_kept) in is_kept.into_iter().enumerate() {
        let text = |rule: &Rule| {
            let (body, fixed) = (rule.body.clone(), rule.fixed);
            names.clause_text(&Clause {
                body,
                fixed,
                ..never(head)
            })
        };
        let rules = if is_kept { &draft.rules[head][..] } else { &[] };
        lines.extend(rules.iter().map(text));
        lines.extend((is_kept && rules.is_empty()).then(|| names.clause_text(&never(head))));

        let mut heirs = vec![None; lesson.original.rules[head].len()];
        for rule in rules {
            rule.origin
                .iter()
                .for_each(|&origin| heirs[origin] = Some(rule));
        }
        let old = lesson.original.rules[head].iter().map(Some).zip(heirs);
        let new = rules
            .iter()
            .filter(|rule| rule.origin.is_none())
            .map(|rule| (None, Some(rule)));
        for (was, now) in old.chain(new).filter(|(was, now)| was != now) {
            let difference = was
                .zip(now)
                .map(|(was, now)| Difference::between(&was.body, &now.body, &inputs));
            let Difference {
                dropped,
                added,
                changed,
                ..
            } = difference.unwrap_or_default();
            let word = |literal: &Literal| names.literal_text(literal);
            changes.push(Change {
                was: was.map(text),
                now: now.map(text),
                dropped: dropped.iter().map(word).collect(),
                added: added.iter().map(word).collect(),
                changed: changed
                    .iter()
                    .map(|(was, now)| (word(was), word(now)))
                    .collect(),
            });
        }
    }
    if !unused.is_empty() {
        // A head that no body names would be read as a goal.
        let mut mention = never(lesson.frame.goals[0]);
        mention.body.extend(unused.into_iter().map(Literal::Head));
        lines.push(names.clause_text(&mention));
    }
    Ok((Theory::parse(&lines.join("\n"))?, changes))
}

/// Whether a goal or a definition depends on each head, and the defined heads that nothing uses.
fn kept_heads(draft: &Draft, frame: &Frame) -> (Vec<bool>, Vec<usize>) {
    let (mut is_kept, mut unused) = (draft.reached(frame), Vec::new());
    for &head in frame.order.iter().rev() {
        if !is_kept[head] && draft.rules[head].iter().any(|rule| rule.fixed) {
            is_kept[head] = true;
            unused.push(head);
        }
        if is_kept[head] {
            draft
                .uses(head)
                .iter()
                .for_each(|&used| is_kept[used] = true);
        }
    }
    (is_kept, unused)
}

/// Writes each of the `added` conditions `not(x >= 5)` as `x < 5`, where no cell is missing.
fn reword(literal: &mut Literal, added: &[Literal], inputs: &mut Inputs) {
    let is_added = added.contains(literal);
    match literal {
        Literal::AtLeast(_, parts) => parts
            .iter_mut()
            .for_each(|part| reword(part, added, inputs)),
        Literal::Not(inner) if is_added => {
            if let Literal::Feature(feature) = **inner
                && let Test::Compare(comparison, bound) = inputs.features[feature].test
                && inputs.columns[inputs.column_of[feature]].numbers.len() == inputs.rows
            {
                let opposite = match comparison {
                    Comparison::Less => Comparison::AtLeast,
                    Comparison::AtMost => Comparison::Greater,
                    Comparison::Greater => Comparison::AtMost,
                    Comparison::AtLeast => Comparison::Less,
                };
                *literal = Literal::Feature(inputs.add_comparison(feature, opposite, bound));
            }
        }
        _ => {}
    }
}
