//! How a clause differs from the one that it was, and what that costs to describe.

use crate::refine::draft::{Draft, Rule};
use crate::refine::inputs::Inputs;
use crate::{Feature, Literal, Test};

/// The cost, in nats, of saying what kind an edit is.
const KIND: f64 = 1.0;
/// That of a new bound or set of values, once its column is known.
const DETAIL: f64 = 2.0;
/// That of a new n-of-m, or of a step in the count of one.
const REGROUPING: f64 = 2.5;
/// Of two conditions that mean the same, the one without `not` reads better.
const NEGATION: f64 = 0.3;

/// The conditions that went, came and changed, wherever in the clause they stand.
#[derive(Default)]
pub(in crate::refine) struct Difference {
    pub dropped: Vec<Literal>,
    pub added: Vec<Literal>,
    /// Each as it was and as it is, on the same column.
    pub changed: Vec<(Literal, Literal)>,
    /// The steps by which the counts of its n-of-m groups have moved.
    pub regroupings: usize,
}

/// A clause's conditions with their signs, and the (need, size) of its n-of-m groups.
#[derive(Default)]
struct Parts {
    atoms: Vec<Literal>,
    groups: Vec<(usize, usize)>,
}

impl Parts {
    fn of(body: &[Literal]) -> Self {
        let mut parts = Self::default();
        body.iter().for_each(|literal| parts.add(literal, false));
        parts
    }

    fn add(&mut self, literal: &Literal, is_negated: bool) {
        match literal {
            Literal::Not(inner) => self.add(inner, !is_negated),
            Literal::AtLeast(need, parts) => {
                self.groups
                    .extend((*need < parts.len()).then_some((*need, parts.len())));
                parts.iter().for_each(|part| self.add(part, is_negated));
            }
            atom if is_negated => self.atoms.push(atom.clone().negated()),
            atom => self.atoms.push(atom.clone()),
        }
    }
}

/// The feature that `literal` tests or negates.
pub(super) fn feature_of(literal: &Literal) -> Option<usize> {
    match literal {
        Literal::Feature(feature) => Some(*feature),
        Literal::Not(inner) => feature_of(inner),
        Literal::Head(_) | Literal::AtLeast(..) => None,
    }
}

impl Difference {
    pub fn between(old: &[Literal], new: &[Literal], inputs: &Inputs) -> Self {
        let (old, new) = (Parts::of(old), Parts::of(new));
        let mut difference = Self {
            added: new.atoms,
            ..Self::default()
        };
        let mut gone = old.atoms;
        gone.retain(|atom| take(&mut difference.added, |new| new == atom).is_none());
        let column = |literal: &Literal| feature_of(literal).map(|f| inputs.column_of[f]);
        for atom in gone {
            let is_heir = |new: &Literal| column(new).is_some() && column(new) == column(&atom);
            match take(&mut difference.added, is_heir) {
                Some(heir) => difference.changed.push((atom, heir)),
                None => difference.dropped.push(atom),
            }
        }
        let steps = |(&(need, size), &(new_need, new_size)): (&(usize, usize), &(usize, usize))| {
            (need.abs_diff(new_need)).min((size - need).abs_diff(new_size - new_need))
        };
        let moved: usize = old.groups.iter().zip(&new.groups).map(steps).sum();
        difference.regroupings = moved + old.groups.len().abs_diff(new.groups.len());
        difference
    }
}

fn take(literals: &mut Vec<Literal>, wanted: impl Fn(&Literal) -> bool) -> Option<Literal> {
    let place = literals.iter().position(wanted)?;
    Some(literals.remove(place))
}

/// The length in nats of a message that turns the original theory into a revised one. An edit
/// must explain enough rows to pay for itself, and the more ways there are to make it, the more.
pub(in crate::refine) struct Costs {
    pub original: Draft,
    /// The costs of picking out one clause, and one condition among those on offer.
    clause: f64,
    condition: f64,
}

impl Costs {
    pub fn new(original: Draft, inputs: &Inputs) -> Self {
        let clauses = original
            .rules
            .iter()
            .flatten()
            .filter(|rule| !rule.fixed)
            .count();
        let is_bound = |f: &&Feature| matches!(f.test, Test::Compare(..));
        let bounds = inputs.features.iter().filter(is_bound).count();
        let numeric = inputs.columns.iter().filter(|c| !c.numbers.is_empty());
        let conditions = inputs.len() - bounds + numeric.count();
        Self {
            original,
            clause: (clauses as f64 + 1.0).ln(),
            condition: (2.0 * conditions as f64 + 1.0).ln(),
        }
    }

    /// The cost of a clause of `head` that comes from `origin` and has `body`, or is gone.
    pub fn of(
        &self,
        head: usize,
        origin: Option<usize>,
        body: Option<&[Literal]>,
        inputs: &Inputs,
    ) -> f64 {
        let old = origin.map(|origin| &self.original.rules[head][origin].body[..]);
        if old == body {
            return 0.0;
        }
        let Some(body) = body else {
            return self.clause + KIND;
        };
        let difference = Difference::between(old.unwrap_or_default(), body, inputs);
        let place = (old.map_or(0, <[_]>::len) as f64 + 1.0).ln();
        let new_condition = |literal: &Literal| {
            let has_detail = feature_of(literal).is_some_and(|f| match &inputs.features[f].test {
                Test::Yes => false,
                Test::OneOf(values) => values.len() > 1,
                Test::Compare(..) => true,
            });
            let is_negated = matches!(literal, Literal::Not(_));
            self.condition + DETAIL * f64::from(has_detail) + NEGATION * f64::from(is_negated)
        };
        // The conditions of a new clause may be told in any order.
        let orders: f64 = (1..=difference.added.len())
            .map(|n| (n.min(4) as f64).ln())
            .sum();
        self.clause
            + KIND
            + difference.dropped.len() as f64 * place
            + difference.changed.len() as f64 * (place + DETAIL)
            + difference.regroupings as f64 * REGROUPING
            + difference.added.iter().map(new_condition).sum::<f64>()
            - orders
    }

    pub fn of_draft(&self, draft: &Draft, inputs: &Inputs) -> f64 {
        let of_head = |(head, rules): (usize, &Vec<Rule>)| {
            let kept = rules.iter().filter(|rule| rule.origin.is_some()).count();
            let gone = self.original.rules[head].len() - kept;
            let of_rule = |rule: &Rule| self.of(head, rule.origin, Some(&rule.body), inputs);
            rules.iter().map(of_rule).sum::<f64>() + gone as f64 * (self.clause + KIND)
        };
        draft.rules.iter().enumerate().map(of_head).sum()
    }
}
