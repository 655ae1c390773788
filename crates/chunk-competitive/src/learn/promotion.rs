//! The step from plastic to active, which by default takes a proof.

use std::sync::Arc;

use super::{Plastic, Recipe};
use crate::condition::{Condition, placed};
use crate::life::{Ending, Record};
use crate::model::{Model, Setup};
use crate::perform::MAX_WEIGHT_BYTES;
use crate::proof::{Claim, Doubt, Hazard, simplified};
use crate::unit::{Origin, Unit};

/// How many withheld chunks a model remembers. Any beyond these are learned and refused again.
const MAX_WITHHELD: usize = 1024;

/// A chunk that was not promoted.
#[derive(Clone, Debug)]
pub(crate) struct Withheld {
    pub recipe: Arc<Recipe>,
    pub origin: Origin,
    pub at: u64,
    pub reason: String,
}

impl Model {
    pub(super) fn promote(&mut self, ready: Plastic) {
        match self.final_weights(&ready) {
            Ok((weights, vetoes)) => {
                let unit = Unit {
                    weights,
                    vetoes,
                    change: ready.recipe.change.clone(),
                    bias: 0.0,
                    trace: ready.recipe.trace.clone(),
                    origin: ready.origin,
                    promoted_at: self.now,
                    last_fired: self.now,
                    uses: 0,
                };
                self.history.tally.promoted += 1;
                self.active.add(unit, &self.setup);
            }
            Err(reason) => {
                if self.withheld.len() < MAX_WITHHELD {
                    let withheld = Withheld {
                        recipe: ready.recipe.clone(),
                        origin: ready.origin.clone(),
                        at: self.now,
                        reason,
                    };
                    self.withheld.insert(ready.recipe.trace.clone(), withheld);
                }
                let record = Record::of_plastic(ready);
                self.history.end(record, self.now, Ending::Withheld);
            }
        }
    }

    /// The unit's weights and vetoes, or the reason why it may not fire.
    fn final_weights(&self, ready: &Plastic) -> Result<(Condition, Vec<Condition>), String> {
        if self.active.layer.bytes() > MAX_WEIGHT_BYTES {
            return Err("the chunks' weights have filled the memory set aside for them".into());
        }
        let (setup, recipe) = (&self.setup, &ready.recipe);
        let needed = if setup.gated() {
            recipe.span.len()
        } else {
            recipe.change.reach()
        };
        let learned = ready.slots(&setup.codes, needed);
        let weights = match &recipe.precondition {
            Some(weakest) if setup.params.exact() && setup.params.generalise => {
                Some(weakest.clone())
            }
            Some(weakest) if setup.params.exact() => {
                weakest.with(placed(&learned, recipe.span.end))
            }
            _ => Condition::window(&learned, recipe.span.end),
        };
        let weights = weights.ok_or("no input satisfies its weights")?;
        if setup.params.exact() {
            guarded(setup, recipe, weights)
        } else {
            Ok((weights, Vec::new()))
        }
    }
}

/// Narrows `weights` and adds vetoes until no hazard is left.
fn guarded(
    setup: &Setup,
    recipe: &Recipe,
    mut weights: Condition,
) -> Result<(Condition, Vec<Condition>), String> {
    let rules = &setup.rules;
    loop {
        let claim = Claim {
            input: weights.clone(),
            change: &recipe.change,
            end: recipe.span.end,
            trace: &recipe.trace,
        };
        let hazards = claim.hazards(rules, true);
        let hazards = simplified(Vec::new(), hazards.map_err(|doubt| doubt.describe(rules))?);
        let mut narrower = weights.clone();
        for Hazard { input, rule } in &hazards {
            let without = without(&narrower, input);
            narrower = without.ok_or_else(|| Doubt::Disturbed(*rule).describe(rules))?;
        }
        if narrower != weights {
            // The proof must be of the weights that are stored.
            weights = narrower;
            continue;
        }
        let Some(first) = hazards.first() else {
            return Ok((weights, Vec::new()));
        };
        let inputs = hazards.iter().map(|hazard| &hazard.input);
        if weights.outside(inputs.clone()).is_none() {
            return Err(Doubt::Disturbed(first.rule).describe(rules));
        }
        if hazards.len() > setup.params.max_exceptions {
            return Err(format!(
                "{}; guarding against that takes {} exceptions, and `max_exceptions` is {}",
                Doubt::Disturbed(first.rule).describe(rules),
                hazards.len(),
                setup.params.max_exceptions
            ));
        }
        let vetoes = inputs.map(|input| input.beyond(&weights)).collect();
        return Ok((weights, vetoes));
    }
}

/// `weights` less `hazard`, where one slot is enough to tell them apart. `None` if nothing is left.
fn without(weights: &Condition, hazard: &Condition) -> Option<Condition> {
    let open = hazard.beyond(weights);
    let mut tests = open.tests();
    match (tests.next()?, tests.next()) {
        ((at, set), None) if weights.span().contains(&at) => {
            weights.with([(at, &weights.get(at)?.difference(set))])
        }
        _ => Some(weights.clone()),
    }
}
