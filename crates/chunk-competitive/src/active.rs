//! The active units, and the order in which they win.

use rewrite::{Mode, RuleSet, Symbol};
use rustc_hash::FxHashMap;

use crate::condition::Condition;
use crate::life::features_of;
use crate::model::Setup;
use crate::perform::{Contest, Layer};
use crate::unit::{Move, Origin, Unit};

#[derive(Clone, Debug, Default)]
pub(crate) struct Active {
    /// In the order of promotion.
    pub units: Vec<Unit>,
    pub layer: Layer,
    /// For each pattern, the chunks that begin with it.
    kin: Vec<Vec<usize>>,
    by_trace: FxHashMap<Vec<Move>, Vec<usize>>,
    chunk_count: usize,
}

/// A base unit for each pattern of the rules, with its weights set directly.
pub(crate) fn installed(rules: &RuleSet) -> Vec<Unit> {
    let patterns = rules.patterns().iter().enumerate();
    let units = patterns.filter_map(|(index, pattern)| {
        Some(Unit {
            weights: Condition::window(&pattern.slots, 0)?,
            vetoes: Vec::new(),
            change: pattern.change.clone(),
            bias: 0.0,
            trace: vec![Move {
                pattern: index,
                end: 0,
            }],
            origin: Origin {
                serial: index as u64,
                ..Origin::default()
            },
            promoted_at: 0,
            last_fired: 0,
            uses: 0,
        })
    });
    units.collect()
}

impl Setup {
    /// Whether a chunk fires only where its first rule has won. The paper's chunks compete freely.
    pub fn gated(&self) -> bool {
        self.params.exact() || self.rules.mode() == Mode::Cascade
    }

    /// The activation of `unit` when it is fully satisfied, scaled and biased as in the paper.
    fn score(&self, unit: &Unit) -> f64 {
        // For equal weights, the distributedness (Σw)²/Σw² is their number.
        let distributedness = match (self.params.distributedness, self.gated()) {
            (false, _) => 1,
            (true, true) => unit.trace.len(),
            (true, false) => features_of(&unit.weights, &self.codes).len(),
        };
        distributedness as f64 - f64::from(unit.bias)
    }
}

impl Active {
    pub fn new(units: Vec<Unit>, setup: &Setup) -> Self {
        let patterns = setup.rules.patterns().len();
        let mut active = Self {
            units,
            kin: vec![Vec::new(); patterns],
            ..Self::default()
        };
        active.layer.families = vec![Contest::default(); patterns];
        (0..active.units.len()).for_each(|index| active.enrol(index));
        active.arrange_open(setup);
        if setup.gated() {
            (0..patterns).for_each(|pattern| active.arrange_family(pattern, setup));
        }
        active
    }

    pub fn chunks(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| unit.is_chunk())
    }

    pub fn chunk_count(&self) -> usize {
        self.chunk_count
    }

    /// Whether a unit for `trace` is satisfied by this input already.
    pub fn knows(&self, trace: &[Move], symbols: &[Symbol], anchor: usize) -> bool {
        let mut twins = self.by_trace.get(trace).into_iter().flatten();
        twins.any(|&twin| self.units[twin].weights.holds(symbols, anchor))
    }

    /// Lets `unit` compete, and gives each of its parents the inhibitory bias.
    pub fn add(&mut self, unit: Unit, setup: &Setup) {
        let mut changed = vec![unit.first_pattern()];
        for other in &mut self.units {
            let serial = other.origin.serial;
            if unit.origin.parents.iter().any(|parent| parent.0 == serial) {
                other.bias += setup.params.bias;
                changed.extend(other.is_chunk().then(|| other.first_pattern()));
            }
        }
        self.units.push(unit);
        self.enrol(self.units.len() - 1);
        if setup.gated() {
            changed.dedup();
            (changed.into_iter()).for_each(|pattern| self.arrange_family(pattern, setup));
        } else {
            self.arrange_open(setup);
        }
    }

    /// Takes out the units that are `spent`.
    pub fn retire(&mut self, spent: impl Fn(&Unit) -> bool, setup: &Setup) -> Vec<Unit> {
        let retired = Vec::from_iter(self.units.extract_if(.., |unit| spent(unit)));
        if !retired.is_empty() {
            *self = Self::new(std::mem::take(&mut self.units), setup);
        }
        retired
    }

    fn enrol(&mut self, index: usize) {
        let unit = &self.units[index];
        self.layer.ahead = self.layer.ahead.max(unit.field().end as usize);
        if unit.is_chunk() {
            self.chunk_count += 1;
            self.kin[unit.first_pattern()].push(index);
            let twins = self.by_trace.entry(unit.trace.clone());
            twins.or_default().push(index);
        }
    }

    fn arrange_open(&mut self, setup: &Setup) {
        let all = 0..self.units.len();
        let ranked = if setup.gated() {
            let mut base = Vec::from_iter(all.filter(|&index| !self.units[index].is_chunk()));
            base.sort_by_key(|&index| self.units[index].first_pattern());
            base
        } else {
            self.ranked(all, setup)
        };
        self.layer.open = Contest::new(&self.units, &ranked, &setup.rules);
    }

    fn arrange_family(&mut self, pattern: usize, setup: &Setup) {
        let mut ranked = self.ranked(self.kin[pattern].iter().copied(), setup);
        // With nothing to favour a chunk it ties with its gate, which is older and wins.
        if !setup.params.distributedness && setup.params.bias == 0.0 {
            ranked.clear();
        }
        self.layer.families[pattern] = Contest::new(&self.units, &ranked, &setup.rules);
    }

    /// Best score first. Of equals, the unit that was promoted first wins.
    fn ranked(&self, units: impl Iterator<Item = usize>, setup: &Setup) -> Vec<usize> {
        let mut scored = Vec::from_iter(units.map(|i| (setup.score(&self.units[i]), i)));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, index)| index).collect()
    }
}
