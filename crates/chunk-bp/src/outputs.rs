//! The change buffer as a layer of units, one for each single edit.

use rewrite::{Change, Edit, Pattern, Symbol};
use serde::{Deserialize, Serialize};

/// What one output unit asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Output {
    /// The places before the window's end.
    pub back: usize,
    pub edit: Edit,
    /// Orders the symbols that enter one gap.
    pub rank: usize,
}

impl Output {
    /// The symbols that its edit names.
    pub fn symbols(&self) -> Vec<Symbol> {
        Change::new([(0, self.edit.clone())]).symbols().collect()
    }
}

/// The units of `outputs` that spell `change`, in ascending order. Missing ones are added.
pub(crate) fn encode(outputs: &mut Vec<Output>, change: &Change) -> Vec<usize> {
    let mut lit = Vec::new();
    for (index, (back, edit)) in change.edits().iter().enumerate() {
        let shares_gap =
            |(gap, edit): &&(usize, Edit)| gap == back && matches!(edit, Edit::Insert(_));
        let rank = change.edits()[..index].iter().filter(shares_gap).count();
        let output = Output {
            back: *back,
            edit: edit.clone(),
            rank,
        };
        let known = outputs.iter().position(|known| *known == output);
        lit.push(known.unwrap_or(outputs.len()));
        outputs.extend(known.is_none().then_some(output));
    }
    lit.sort_unstable();
    lit
}

/// The change that the `lit` units spell. Of two edits to one symbol, the first unit's is made.
pub(crate) fn decode(outputs: &[Output], lit: &[usize]) -> Change {
    let mut asked: Vec<_> = lit.iter().map(|&unit| &outputs[unit]).collect();
    asked.sort_by_key(|output| output.rank);
    Change::new(
        asked
            .into_iter()
            .map(|output| (output.back, output.edit.clone())),
    )
}

/// The units that `patterns` need. With `by_symbol`, paired sets get one for each symbol written,
/// so that the network has to learn the pairing.
pub(crate) fn for_patterns(patterns: &[Pattern], by_symbol: bool) -> Vec<Output> {
    let mut outputs = Vec::new();
    for Pattern { change, .. } in patterns {
        let mut whole = Change::default();
        for (back, edit) in change.edits() {
            match edit {
                Edit::Map(map) if by_symbol => {
                    for &(_, to) in map.pairs() {
                        encode(&mut outputs, &Change::new([(*back, Edit::Mutate(to))]));
                    }
                }
                _ => whole.push(*back, edit.clone()),
            }
        }
        encode(&mut outputs, &whole);
    }
    outputs
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn insertions_in_one_gap_keep_their_order() {
        let [a, b] = [3, 4].map(|index| (1, Edit::Insert(Symbol::from_index(index))));
        let mut outputs = Vec::new();
        encode(&mut outputs, &Change::new([b.clone(), a.clone()]));
        let change = Change::new([(2, Edit::Delete), a.clone(), a, b]);
        let lit = encode(&mut outputs, &change);
        assert_eq!(lit, [1, 2, 3, 4]);
        assert_eq!(decode(&outputs, &lit), change);
    }
}
