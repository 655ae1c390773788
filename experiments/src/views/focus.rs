//! Chooses the part of a relaxation network that matters for one row.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ilpi::{Diagram, Link, UnitKind};
use ndarray::Array2;

/// Together these keep a picture legible.
const MAX_HIDDEN_UNITS: usize = 30;
const MAX_HIDDEN_LAYERS: usize = 6;
const MAX_IN_LAYER: usize = 22;
const MAX_SOURCES: usize = 8;
/// A refined clause hears every input, and each should get its share of the layer.
const MAX_INPUT_SOURCES: usize = 3;
const MAX_OUTPUTS: usize = 6;
const MAX_RECRUITS: usize = 3;

/// A network relaxing on one row.
pub struct Scene {
    /// Says which network: "After 200 presentations".
    pub title: String,
    pub diagram: Diagram,
    /// Each unit's output on each cycle.
    pub trace: Array2<f32>,
}

impl Scene {
    pub(super) fn last_cycle(&self) -> usize {
        self.trace.nrows() - 1
    }

    fn ends_lit(&self, unit: usize) -> bool {
        self.trace[(self.last_cycle(), unit)] > 0.5
    }

    fn is_ever_lit(&self, unit: usize) -> bool {
        self.trace.column(unit).iter().any(|&output| output > 0.5)
    }

    fn of_kind(&self, kind: UnitKind) -> impl Iterator<Item = usize> {
        (0..self.diagram.units.len()).filter(move |&unit| self.diagram.units[unit].kind == kind)
    }

    /// The recruits that recognise the row.
    pub(super) fn recruits(&self) -> impl Iterator<Item = usize> {
        self.of_kind(UnitKind::Recruit)
            .filter(|&unit| self.ends_lit(unit))
            .take(MAX_RECRUITS)
    }

    /// The outputs, what lit them level by level, and other features that the row has.
    ///
    /// Returns the units, and the links along which they were reached.
    pub(super) fn focus(&self) -> (Vec<usize>, Vec<Link>) {
        let units = &self.diagram.units;
        let mut sources = BTreeMap::<usize, Vec<Link>>::new();
        for link in &self.diagram.links {
            let (from, to) = (&units[link.from], &units[link.to]);
            let is_plain = !matches!(from.kind, UnitKind::Control | UnitKind::Recruit);
            if is_plain && from.level < to.level && link.weight != 0.0 {
                sources.entry(link.to).or_default().push(*link);
            }
        }
        let mut outputs: Vec<_> = self.of_kind(UnitKind::Output).collect();
        outputs.sort_by_key(|&unit| (units[unit].negated, !self.ends_lit(unit)));
        outputs.truncate(MAX_OUTPUTS);

        let mut chosen = Chosen {
            scene: self,
            units: Vec::new(),
            layers: BTreeMap::new(),
        };
        let (mut links, mut queue) = (Vec::new(), VecDeque::from(outputs.clone()));
        outputs
            .into_iter()
            .for_each(|output| _ = chosen.admit(output));
        while let Some(unit) = queue.pop_front() {
            let mut below = sources.remove(&unit).unwrap_or_default();
            let rank = |link: &Link| (!self.ends_lit(link.from), !self.is_ever_lit(link.from));
            below.sort_by(|a, b| {
                rank(a)
                    .cmp(&rank(b))
                    .then(b.weight.abs().total_cmp(&a.weight.abs()))
            });
            // The negated rail mirrors the plain one, so it is followed only where it is lit.
            let is_followed =
                |link: &&Link| !units[link.from].negated || self.is_ever_lit(link.from);
            let (inputs, others): (Vec<&Link>, Vec<&Link>) = (below.iter().filter(is_followed))
                .partition(|link| units[link.from].kind == UnitKind::Input);
            let inputs = inputs.into_iter().take(MAX_INPUT_SOURCES);
            for link in others.into_iter().take(MAX_SOURCES).chain(inputs) {
                if !chosen.units.contains(&link.from) && chosen.admit(link.from) {
                    queue.push_back(link.from);
                }
                if chosen.units.contains(&link.from) {
                    links.push(*link);
                }
            }
        }

        let mut others: Vec<_> = self
            .of_kind(UnitKind::Buffer)
            .filter(|&unit| self.is_ever_lit(unit))
            .collect();
        others.retain(|&unit| {
            !chosen.units.contains(&unit) && (self.ends_lit(unit) || !units[unit].negated)
        });
        others.sort_by_key(|&unit| !self.ends_lit(unit));
        for buffer in others {
            if chosen.admit(buffer) {
                let feeds = sources.remove(&buffer).unwrap_or_default();
                links.extend(feeds.into_iter().filter(|feed| chosen.admit(feed.from)));
            }
        }
        (chosen.units, links)
    }
}

struct Chosen<'a> {
    scene: &'a Scene,
    units: Vec<usize>,
    /// How many units each layer has.
    layers: BTreeMap<usize, usize>,
}

impl Chosen<'_> {
    /// Adds the unit if the picture has room for it.
    fn admit(&mut self, unit: usize) -> bool {
        let all = &self.scene.diagram.units;
        if all[unit].kind == UnitKind::Hidden {
            let hidden = self
                .units
                .iter()
                .chain([&unit])
                .filter(|&&unit| all[unit].kind == UnitKind::Hidden);
            let levels: Vec<_> = hidden.map(|&unit| all[unit].level).collect();
            if levels.len() > MAX_HIDDEN_UNITS
                || BTreeSet::from_iter(levels).len() > MAX_HIDDEN_LAYERS
            {
                return false;
            }
        }
        let count = self.layers.entry(all[unit].level).or_default();
        if *count == MAX_IN_LAYER {
            return false;
        }
        *count += 1;
        self.units.push(unit);
        true
    }
}
