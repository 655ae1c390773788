//! The small edits that can be made to a clause, and the new clauses that hints suggest.

use super::difference::feature_of;
use super::wants::Wants;
use crate::bits::{self, Bits, Facts};
use crate::refine::inputs::{Inputs, bound_between};
use crate::table::Key;
use crate::{Comparison, Literal, Test};

/// The most conditions that a new clause starts with.
const LONGEST_NEW: usize = 8;

pub(super) const TRUE: Literal = Literal::AtLeast(0, Vec::new());
pub(super) const FALSE: Literal = Literal::AtLeast(1, Vec::new());

/// The conjunction of `body`.
pub(super) fn all(body: Vec<Literal>) -> Literal {
    Literal::AtLeast(body.len(), body)
}

/// The way down to `literal` itself and to each condition inside it.
pub(super) fn paths(literal: &Literal) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new()];
    for (index, part) in parts(literal).iter().enumerate() {
        all.extend(
            paths(part)
                .into_iter()
                .map(|path| [&[index], &path[..]].concat()),
        );
    }
    all
}

/// The members of a group. A negated feature or head counts as one condition.
fn parts(literal: &Literal) -> &[Literal] {
    match literal {
        Literal::AtLeast(_, parts) => parts,
        Literal::Not(inner) if matches!(**inner, Literal::AtLeast(..)) => {
            std::slice::from_ref(inner)
        }
        _ => &[],
    }
}

pub(super) fn part_at<'a>(literal: &'a Literal, path: &[usize]) -> &'a Literal {
    path.iter()
        .fold(literal, |whole, &index| &parts(whole)[index])
}

/// `literal` with `new` in the place that `path` leads to.
pub(super) fn replaced(literal: &Literal, path: &[usize], new: Literal) -> Literal {
    let mut whole = literal.clone();
    let place = path.iter().fold(&mut whole, |whole, &index| match whole {
        Literal::AtLeast(_, parts) => &mut parts[index],
        Literal::Not(inner) => inner,
        atom => atom,
    });
    *place = new;
    whole
}

/// The plainest body that means `literal`, or `None` if it never holds.
pub(super) fn body(literal: Literal) -> Option<Vec<Literal>> {
    match simplified(literal) {
        Literal::AtLeast(need, parts) if need > parts.len() => None,
        Literal::AtLeast(need, parts) if need == parts.len() => Some(parts),
        other => Some(vec![other]),
    }
}

fn simplified(literal: Literal) -> Literal {
    match literal {
        Literal::Not(inner) => match simplified(*inner) {
            Literal::AtLeast(need, parts) if parts.is_empty() => Literal::AtLeast(1 - need, parts),
            inner => inner.negated(),
        },
        Literal::AtLeast(need, parts) => {
            let mut parts: Vec<Literal> = parts.into_iter().map(simplified).collect();
            let need = need.saturating_sub(parts.iter().filter(|part| **part == TRUE).count());
            parts.retain(|part| *part != TRUE && *part != FALSE);
            match parts.len() {
                _ if need == 0 => TRUE,
                size if need > size => FALSE,
                1 => parts.remove(0),
                size if need == size => all(parts.into_iter().filter_map(body).flatten().collect()),
                _ => Literal::AtLeast(need, parts),
            }
        }
        atom => atom,
    }
}

/// What `part` could be instead: gone, reversed, one of the `hints`, or a group that is one step
/// away.
pub(super) fn variants(part: &Literal, hints: &[Literal]) -> Vec<Literal> {
    let mut variants = vec![TRUE, FALSE];
    let Literal::AtLeast(need, parts) = part else {
        variants.push(part.clone().negated());
        variants.extend_from_slice(hints);
        return variants;
    };
    let (need, size) = (*need, parts.len());
    let counts = (1..=size).filter(|&count| count != need && count.abs_diff(need) <= 2);
    variants.extend(counts.map(|count| Literal::AtLeast(count, parts.clone())));
    for hint in hints.iter().filter(|hint| !parts.contains(hint)) {
        let longer = [parts, std::slice::from_ref(hint)].concat();
        variants.push(Literal::AtLeast(need, longer.clone()));
        variants.push(Literal::AtLeast(need + 1, longer));
    }
    for (index, member) in parts.iter().enumerate() {
        let mut rest = parts.clone();
        rest.remove(index);
        if need < size {
            // The member becomes a requirement of its own.
            variants.push(all(vec![
                member.clone(),
                Literal::AtLeast(need.saturating_sub(1), rest),
            ]));
        } else if let Some(Literal::AtLeast(count, votes)) = rest.last_mut() {
            // The requirement becomes a member of the group at the clause's end.
            *count += 1;
            votes.push(member.clone());
            variants.push(all(rest));
        }
    }
    variants
}

/// `part` with the bound or the set of values that meets `wants` best, if that is another.
pub(super) fn refitted(part: &Literal, wants: &Wants, inputs: &mut Inputs) -> Option<Literal> {
    if let Literal::Not(inner) = part {
        let reversed = Wants {
            on: wants.off.clone(),
            off: wants.on.clone(),
        };
        return refitted(inner, &reversed, inputs).map(Literal::negated);
    }
    let feature = feature_of(part)?;
    let refitted = match inputs.features[feature].test.clone() {
        Test::Yes => None,
        Test::OneOf(values) => with_best_values(feature, values, wants, inputs),
        Test::Compare(comparison, _) => with_best_bound(feature, comparison, wants, inputs),
    };
    refitted.map(Literal::Feature)
}

/// Takes in or gives up the one value that mends the most rows.
fn with_best_values(
    feature: usize,
    mut values: Vec<String>,
    wants: &Wants,
    inputs: &mut Inputs,
) -> Option<usize> {
    let truth = &inputs.bits[feature];
    let toggled = |value: usize, word: usize| truth[word] ^ inputs.bits[value][word];
    let offered = inputs.columns[inputs.column_of[feature]].values.iter();
    let (misses, value) = offered
        .map(|&v| (wants.misses(|word| toggled(v, word)), v))
        .min()?;
    (misses < wants.misses(|word| truth[word])).then_some(())?;

    let truth: Bits = (0..truth.len()).map(|word| toggled(value, word)).collect();
    let Test::OneOf(named) = &inputs.features[value].test else {
        return None;
    };
    let count = values.len();
    values.retain(|known| Key::of(known) != Key::of(&named[0]));
    if values.len() == count {
        values.push(named[0].clone());
    }
    (!values.is_empty()).then(|| inputs.add_beside(feature, Test::OneOf(values), truth))
}

/// Moves the bound into the gap between the rows that matter where the fewest come out wrong.
fn with_best_bound(
    feature: usize,
    comparison: Comparison,
    wants: &Wants,
    inputs: &mut Inputs,
) -> Option<usize> {
    let is_upward = comparison.holds(1.0, 0.0);
    // How many more rows are wrong than with the bound below them all.
    let (mut excess, mut current) = (0_isize, 0_isize);
    let (mut below, mut gaps) = (None, Vec::new());
    for &(number, row) in &inputs.columns[inputs.column_of[feature]].numbers {
        let is_wanted = bits::get(&wants.on, row);
        if is_wanted || bits::get(&wants.off, row) {
            gaps.extend(
                below
                    .filter(|&low| low < number)
                    .map(|low| (excess, low, number)),
            );
            let step = if is_wanted == is_upward { 1 } else { -1 };
            excess += step;
            current += step * isize::from(bits::get(&inputs.bits[feature], row) != is_upward);
            below = Some(number);
        }
    }
    let least = gaps
        .iter()
        .map(|gap| gap.0)
        .min()
        .filter(|&least| least < current)?;
    gaps.retain(|gap| gap.0 == least);
    let (_, low, high) = gaps[gaps.len() / 2];
    Some(inputs.add_comparison(feature, comparison, bound_between(low, high, comparison)))
}

/// Clauses made of the `hints` of a spare unit: so many of its strongest, and the conjunctions
/// that grow by the hint that best sorts the rows which want the head on from the others.
pub(super) fn new_clauses(hints: &[Literal], wants: &Wants, facts: Facts) -> Vec<Literal> {
    let mut clauses = Vec::new();
    for size in 1..=hints.len() {
        let needs = (size.div_ceil(3)..=size).filter(|&need| need < size || size <= LONGEST_NEW);
        let groups = needs.map(|need| Literal::AtLeast(need, hints[..size].to_vec()));
        clauses.extend(groups.min_by_key(|group| wants.misses_of(group, facts)));
    }
    let mut grown = Vec::new();
    let purity = |(on, off): (usize, usize)| ((on as f64 + 0.5) / ((on + off) as f64 + 1.0)).ln();
    while grown.len() < LONGEST_NEW {
        let covered: Bits = (0..wants.on.len()).map(|w| facts.all(&grown, w)).collect();
        let before = purity(wants.within(|word| covered[word]));
        let gain = |hint| {
            let after = wants.within(|word| covered[word] & facts.holds(hint, word));
            (after.0 as f64 * (purity(after) - before), hint)
        };
        match hints
            .iter()
            .rev()
            .map(gain)
            .max_by(|a, b| a.0.total_cmp(&b.0))
        {
            Some((gain, hint)) if gain > 0.0 => grown.push(hint.clone()),
            _ => break,
        }
        clauses.push(all(grown.clone()));
    }
    clauses
}
