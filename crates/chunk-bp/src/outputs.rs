//! The change buffer as a layer of units, one for each single edit.

use rewrite::{Change, Edit, Symbol};
use serde::{Deserialize, Serialize};

/// What one output unit asks for, `back` places before the window's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Output {
    Mutate {
        back: usize,
        to: Symbol,
    },
    Delete {
        back: usize,
    },
    /// One gap may take several symbols, in the order of their `rank`.
    Insert {
        back: usize,
        rank: usize,
        symbol: Symbol,
    },
}

impl Output {
    pub fn rank(self) -> usize {
        match self {
            Self::Insert { rank, .. } => rank,
            _ => 0,
        }
    }

    pub fn edit(self) -> (usize, Edit) {
        match self {
            Self::Mutate { back, to } => (back, Edit::Mutate(to)),
            Self::Delete { back } => (back, Edit::Delete),
            Self::Insert { back, symbol, .. } => (back, Edit::Insert(symbol)),
        }
    }
}

/// The units of `outputs` that spell `change`, in ascending order. Missing ones are added.
pub(crate) fn encode(outputs: &mut Vec<Output>, change: &Change) -> Vec<usize> {
    let mut last = None;
    let unit = |&(back, ref edit): &(usize, Edit)| {
        let output = match (edit, last) {
            (&Edit::Mutate(to), _) => Output::Mutate { back, to },
            (Edit::Delete, _) => Output::Delete { back },
            (
                &Edit::Insert(symbol),
                Some(Output::Insert {
                    back: gap, rank, ..
                }),
            ) if gap == back => {
                let rank = rank + 1;
                Output::Insert { back, rank, symbol }
            }
            (&Edit::Insert(symbol), _) => Output::Insert {
                back,
                rank: 0,
                symbol,
            },
            (Edit::Map(_), _) => unreachable!("a target names each symbol that it writes"),
        };
        last = Some(output);
        outputs
            .iter()
            .position(|known| *known == output)
            .unwrap_or_else(|| {
                outputs.push(output);
                outputs.len() - 1
            })
    };
    let mut units: Vec<_> = change.edits().iter().map(unit).collect();
    units.sort_unstable();
    units
}

/// The change that the `lit` units spell. Of rival edits, that of the first unit is made.
pub(crate) fn decode(outputs: &[Output], lit: &[usize]) -> Change {
    let mut asked: Vec<_> = lit.iter().map(|&unit| outputs[unit]).collect();
    asked.sort_by_key(|output| output.rank());
    Change::new(asked.into_iter().map(Output::edit))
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
