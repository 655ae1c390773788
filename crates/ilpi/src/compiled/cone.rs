//! Reads a proof out of the units that a relaxation left lit.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::gates::Gates;

/// The sets of buffers that one sweep of a cone tries, each in a bit of its own.
pub(super) const LANES: usize = u64::BITS as usize;
/// Pruning stops after this many sweeps. The proof is then sound, but may have a spare buffer.
const MAX_SWEEPS: usize = 256;
/// Shared sub-goals count once for each use, so the cost of a deep proof has to be capped.
const MAX_COST: f64 = 1e300;

/// A root and the units below it, each after its children. Buffers come first.
pub(super) struct Cone {
    nodes: Vec<Node>,
    buffers: usize,
}

struct Node {
    unit: usize,
    need: usize,
    /// Places in the cone.
    children: Vec<usize>,
}

/// Lit units that are enough to light a root.
pub(super) struct Proof {
    /// The buffers that it rests on, in order.
    pub buffers: Vec<usize>,
    /// For each of its hidden units, the children that it relies on.
    pub supports: FxHashMap<usize, Vec<usize>>,
}

impl Cone {
    /// The units that reach `root` through `included` ones only.
    pub fn new(gates: &Gates, root: usize, included: impl Fn(usize) -> bool) -> Self {
        let mut units = vec![root];
        let mut places = FxHashMap::from_iter([(root, 0)]);
        let mut visited = 0;
        while let Some(&unit) = units.get(visited) {
            let below = gates.children(unit).filter(|&child| included(child));
            units.extend(below.filter(|&child| places.insert(child, 0).is_none()));
            visited += 1;
        }
        units.sort_unstable();
        places.extend(units.iter().copied().zip(0..));
        let node = |&unit: &usize| Node {
            unit,
            need: gates.need(unit),
            children: (gates.children(unit).filter(|&child| included(child)))
                .map(|child| places[&child])
                .collect(),
        };
        Self {
            nodes: units.iter().map(node).collect(),
            buffers: units.partition_point(|&unit| unit < gates.buffers()),
        }
    }

    /// Whether each of up to [`LANES`] sets of buffers lights the root with no other's help.
    pub fn suffice<'a>(&self, sets: impl Iterator<Item = &'a [usize]>) -> u64 {
        let mut lit = vec![0; self.buffers];
        for (lane, set) in sets.enumerate() {
            for buffer in set {
                let buffers = &self.nodes[..self.buffers];
                if let Ok(place) = buffers.binary_search_by_key(buffer, |node| node.unit) {
                    lit[place] |= 1 << lane;
                }
            }
        }
        self.sweep(lit)
    }

    /// The lanes in which the root lights, given those in which each buffer is lit.
    fn sweep(&self, mut lit: Vec<u64>) -> u64 {
        for node in &self.nodes[self.buffers..] {
            let children = node.children.iter().map(|&child| lit[child]);
            let enough = |lane: &usize| {
                children
                    .clone()
                    .filter(|lanes| lanes >> lane & 1 == 1)
                    .count()
                    >= node.need
            };
            let lanes = match node.need {
                1 => children.fold(0, |any, lanes| any | lanes),
                all if all == children.len() => children.fold(!0, |all, lanes| all & lanes),
                _ => (0..LANES).filter(enough).map(|lane| 1 << lane).sum(),
            };
            lit.push(lanes);
        }
        lit[lit.len() - 1]
    }

    /// A proof from few buffers, none of which it can do without.
    pub fn proof(&self) -> Option<Proof> {
        let shortest = self.shortest(&vec![true; self.buffers])?;
        let mut kept: Vec<_> = shortest[..self.buffers]
            .iter()
            .map(Option::is_some)
            .collect();
        self.prune(&mut kept);
        let (mut buffers, mut supports) = (Vec::new(), FxHashMap::default());
        for (place, chosen) in self.shortest(&kept)?.into_iter().enumerate() {
            let unit = |place: usize| self.nodes[place].unit;
            match chosen {
                Some(_) if place < self.buffers => buffers.push(unit(place)),
                Some(children) => {
                    supports.insert(unit(place), children.into_iter().map(unit).collect());
                }
                None => {}
            }
        }
        Some(Proof { buffers, supports })
    }

    /// For each unit of the proof with the fewest mentions of `usable` buffers, the children that
    /// it uses, in the theory's order.
    fn shortest(&self, usable: &[bool]) -> Option<Vec<Option<Vec<usize>>>> {
        let cost = |&usable: &bool| if usable { 1.0 } else { f64::INFINITY };
        let mut costs: Vec<_> = usable.iter().map(cost).collect();
        let mut choices = vec![Vec::new(); self.buffers];
        for node in &self.nodes[self.buffers..] {
            let cost = |position: usize| costs[node.children[position]];
            let mut chosen: Vec<_> = (0..node.children.len()).collect();
            chosen.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
            chosen.truncate(node.need);
            chosen.sort_unstable();
            let total: f64 = chosen.iter().map(|&position| cost(position)).sum();
            let proved = chosen.len() == node.need && total.is_finite();
            costs.push(if proved {
                total.min(MAX_COST)
            } else {
                f64::INFINITY
            });
            choices.push(
                chosen
                    .into_iter()
                    .map(|position| node.children[position])
                    .collect(),
            );
        }
        let mut used = vec![false; self.nodes.len()];
        *used.last_mut()? = costs.pop()?.is_finite();
        for place in (0..used.len()).rev() {
            if used[place] {
                choices[place].iter().for_each(|&child| used[child] = true);
            }
        }
        let proof = choices
            .into_iter()
            .zip(&used)
            .map(|(children, used)| used.then_some(children));
        used.last()?.then(|| proof.collect())
    }

    /// Darkens one kept buffer after another, as long as the root stays lit.
    fn prune(&self, kept: &mut [bool]) {
        let mut doubtful: VecDeque<_> = (0..self.buffers).filter(|&place| kept[place]).collect();
        for _ in 0..MAX_SWEEPS {
            let tried: Vec<_> = doubtful.drain(..doubtful.len().min(LANES)).collect();
            if tried.is_empty() {
                return;
            }
            let mut lit: Vec<u64> = kept.iter().map(|&kept| if kept { !0 } else { 0 }).collect();
            for (lane, &place) in tried.iter().enumerate() {
                lit[place] = !(1 << lane);
            }
            let survives = self.sweep(lit);
            let spare = (0..tried.len()).filter(|lane| survives >> lane & 1 == 1);
            let mut spare = spare.map(|lane| tried[lane]);
            if let Some(first) = spare.next() {
                kept[first] = false;
            }
            spare.rev().for_each(|place| doubtful.push_front(place));
        }
    }
}
