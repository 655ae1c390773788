//! Turns a saved model back into units, and refuses whatever the network could not run.

use std::sync::Arc;

use netcore::check_range;
use rewrite::Mode;
use rewrite::limits::MAX_WIDTH as MAX_RULE_WIDTH;

use super::{Saved, SavedPlastic, SavedRecipe, SavedUnit};
use crate::condition::Condition;
use crate::learn::{Index, MAX_STEPS, Plastic, Recipe, Weight, Withheld};
use crate::life::Tally;
use crate::model::{Model, Setup};
use crate::unit::{Move, Unit};

/// Further from its anchor than any unit reads.
const FAR: isize = 2 * MAX_RULE_WIDTH as isize;
/// More than any count reaches, and little enough that no sum overflows.
const MAX_COUNT: u64 = 1 << 60;

type Checked<T = ()> = Result<T, String>;

fn require(holds: bool, cause: &str) -> Checked {
    if holds { Ok(()) } else { Err(cause.into()) }
}

fn counts(counts: impl IntoIterator<Item = u64>) -> Checked {
    require(
        counts.into_iter().all(|count| count <= MAX_COUNT),
        "a count is out of range",
    )
}

fn positions(positions: impl IntoIterator<Item = isize>) -> Checked {
    let near = positions.into_iter().all(|at| (-FAR..=FAR).contains(&at));
    require(near, "a position is out of range")
}

fn in_unit<T>(serial: u64, outcome: Checked<T>) -> Checked<T> {
    outcome.map_err(|cause| format!("the unit with serial {serial}: {cause}"))
}

impl Saved {
    pub(super) fn model(self) -> Checked<Model> {
        let setup = Setup::new(self.rules, self.params).map_err(|error| error.to_string())?;
        let Tally {
            recruited,
            promoted,
            killed,
            decayed,
            evicted,
            withheld,
        } = self.history.tally;
        counts([
            self.presentations,
            recruited,
            promoted,
            killed,
            decayed,
            evicted,
            withheld,
        ])?;
        let mut serials = Vec::from_iter(self.units.iter().map(|unit| unit.origin.serial));
        serials.extend(self.plastic.iter().map(|unit| unit.origin.serial));
        serials.sort_unstable();
        counts(serials.last().copied())?;
        if let Some([serial, _]) = serials.array_windows().find(|[a, b]| a == b) {
            return Err(format!("two units have the serial {serial}"));
        }
        for record in &self.history.ended {
            in_unit(record.serial, setup.check_trace(&record.trace))?;
            in_unit(
                record.serial,
                setup.check_weights(&record.weights, record.end),
            )?;
        }

        let units = self.units.into_iter();
        let units = units.map(|unit| in_unit(unit.origin.serial, unit.unit(&setup)));
        let units = units.collect::<Checked<_>>()?;
        let mut model = Model::with_units(setup, units);
        model.now = self.presentations;
        model.history = self.history;
        model.history.tally.recruited = recruited.max(serials.last().map_or(0, |last| last + 1));
        for saved in self.plastic {
            let unit = in_unit(saved.origin.serial, saved.plastic(&model.setup))?;
            let index = Index::of(&unit.recipe, &model.setup.params);
            model.pools.recruit(index, unit);
        }
        for saved in self.withheld {
            let chunk = Withheld {
                recipe: in_unit(saved.origin.serial, saved.recipe.recipe(&model.setup))?,
                origin: saved.origin,
                at: saved.at,
                reason: saved.reason,
            };
            model.withheld.insert(chunk.recipe.trace.clone(), chunk);
        }
        Ok(model)
    }
}

impl Setup {
    fn check_trace(&self, trace: &[Move]) -> Checked {
        require(
            (1..=MAX_STEPS).contains(&trace.len()),
            "its trace is empty or too long",
        )?;
        let known = trace
            .iter()
            .all(|step| step.pattern < self.rules.patterns().len());
        require(known, "its trace names a pattern that the rules don't have")?;
        require(
            !self.gated() || trace[0].end == 0,
            "its trace must begin with `end: 0`",
        )?;
        positions(trace.iter().map(|step| step.end))
    }

    fn check_weights(&self, weights: &[Weight], end: isize) -> Checked {
        positions(weights.iter().map(|weight| weight.at).chain([end]))?;
        let sound = weights.iter().all(|weight| {
            weight.at < end
                && weight.feature < self.codes.width()
                && (0.0..=2.0).contains(&weight.value)
        });
        require(sound, "a weight is out of range")
    }

    /// Checks that a unit which reads `start..end` is anchored as the network needs.
    fn check_span(&self, trace: &[Move], start: isize, end: isize) -> Checked {
        positions([start, end])?;
        require(start < 0 && end >= 0, "it has no slot left of its anchor")?;
        let is_open = !self.gated() || trace.len() == 1;
        require(!is_open || end == 0, "only a gated chunk can read ahead")?;
        let width = self.rules.patterns()[trace[0].pattern].slots.len();
        let may_differ = self.rules.mode() == Mode::Stream && is_open;
        require(
            may_differ || start.unsigned_abs() >= width,
            "it has fewer slots than its first rule",
        )
    }
}

impl SavedUnit {
    fn unit(self, setup: &Setup) -> Checked<Unit> {
        let alphabet = setup.rules.alphabet();
        setup.check_trace(&self.trace)?;
        counts([self.last_fired, self.uses, self.ahead as u64])?;
        check_range("bias", self.bias, 0.0..=f32::MAX).map_err(|error| error.to_string())?;
        let end = self.ahead as isize;
        setup.check_span(&self.trace, end - self.slots.len() as isize, end)?;
        let slots = self.slots.iter().map(|slot| slot.set(alphabet));
        let weights = Condition::window(&slots.collect::<Checked<Vec<_>>>()?, end);
        let veto = |tests: &Vec<(isize, super::NamedSet)>| {
            require(!tests.is_empty(), "one of its vetoes has no test")?;
            positions(tests.iter().map(|test| test.0))?;
            let sets = tests.iter().map(|(_, set)| set.set(alphabet));
            let sets = sets.collect::<Checked<Vec<_>>>()?;
            let veto = Condition::default().with(tests.iter().map(|test| test.0).zip(&sets));
            veto.ok_or_else(|| "no input satisfies one of its vetoes".to_owned())
        };
        let unit = Unit {
            weights: weights.ok_or("no input satisfies its slots")?,
            vetoes: self.vetoes.iter().map(veto).collect::<Checked<_>>()?,
            change: self.change.change(alphabet, self.slots.len())?,
            bias: self.bias,
            trace: self.trace,
            origin: self.origin,
            promoted_at: self.promoted_at,
            last_fired: self.last_fired,
            uses: self.uses,
        };
        let may_veto = setup.gated() && unit.is_chunk();
        require(
            may_veto || unit.vetoes.is_empty(),
            "only a gated chunk can have vetoes",
        )?;
        if setup.rules.mode() == Mode::Cascade && !unit.is_chunk() && !unit.change.is_empty() {
            let pattern = &setup.rules.patterns()[unit.first_pattern()];
            let back = |slot| pattern.slots.len() - slot;
            let within = unit.change.reach() <= back(pattern.target.start)
                && unit.change.margin() >= back(pattern.target.end);
            require(within, "its change lies outside its rule's target")?;
        }
        Ok(unit)
    }
}

impl SavedRecipe {
    fn recipe(self, setup: &Setup) -> Checked<Arc<Recipe>> {
        let (start, end) = self.span;
        setup.check_trace(&self.trace)?;
        setup.check_span(&self.trace, start, end)?;
        let change = self
            .change
            .change(setup.rules.alphabet(), (start..end).len())?;
        let recipe = Recipe::new(&setup.rules, self.trace, start..end, change);
        let is_chain = recipe.precondition.is_some() && recipe.trace.len() > 1;
        require(
            is_chain || !setup.gated(),
            "its trace is no chain of the rules",
        )?;
        Ok(Arc::new(recipe))
    }
}

impl SavedPlastic {
    fn plastic(self, setup: &Setup) -> Checked<Plastic> {
        let recipe = self.recipe.recipe(setup)?;
        setup.check_weights(&self.weights, recipe.span.end)?;
        require(self.count < u32::MAX, "a count is out of range")?;
        Ok(Plastic {
            recipe,
            weights: self.weights,
            count: self.count,
            last_won: self.last_won,
            origin: self.origin,
        })
    }
}
