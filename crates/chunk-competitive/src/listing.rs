//! Reads the units' weights back as rules.

use rewrite::{ChunkInfo, SymbolSet};

use crate::condition::Condition;
use crate::learn::Withheld;
use crate::model::Model;
use crate::unit::{Move, Origin, Unit, unit_name};

impl Model {
    /// The active chunks in the order of their promotion, and then the withheld ones.
    pub(crate) fn listing(&self) -> Vec<ChunkInfo> {
        let active = self.active.chunks().map(|unit| ChunkInfo {
            rule: self.notation(unit),
            exceptions: Vec::from_iter(unit.vetoes.iter().map(|veto| self.exception(unit, veto))),
            formed_at: unit.promoted_at,
            uses: unit.uses,
            ..self.entry(&unit.trace, &unit.origin)
        });
        let withheld = self.withheld_chunks().into_iter().map(|chunk| {
            let recipe = &chunk.recipe;
            let slots = recipe.precondition.as_ref().map(Condition::slots);
            ChunkInfo {
                rule: (self.setup.rules).notation(&slots.unwrap_or_default(), &recipe.change),
                formed_at: chunk.at,
                withheld: Some(chunk.reason.clone()),
                ..self.entry(&recipe.trace, &chunk.origin)
            }
        });
        active.chain(withheld).collect()
    }

    pub(crate) fn withheld_chunks(&self) -> Vec<&Withheld> {
        let mut withheld = Vec::from_iter(self.withheld.values());
        withheld.sort_by_key(|chunk| chunk.origin.serial);
        withheld
    }

    fn entry(&self, trace: &[Move], origin: &Origin) -> ChunkInfo {
        ChunkInfo {
            name: unit_name(&self.setup.rules, trace, origin.serial),
            parents: Vec::from_iter(origin.parents.iter().map(|(_, name)| name.clone())),
            steps: self.step_names(trace),
            example: origin.example.clone(),
            ..ChunkInfo::default()
        }
    }

    pub(crate) fn step_names(&self, trace: &[Move]) -> Vec<String> {
        let names = trace.iter().map(|step| step.rule_name(&self.setup.rules));
        names.map(str::to_owned).collect()
    }

    pub(crate) fn notation(&self, unit: &Unit) -> String {
        (self.setup.rules).notation(&unit.weights.slots(), &unit.change)
    }

    /// The symbols, those of the unit among them, on which `veto` silences `unit`.
    fn exception(&self, unit: &Unit, veto: &Condition) -> String {
        let rules = &self.setup.rules;
        let both = unit.weights.and(veto).unwrap_or_else(|| veto.clone());
        let (span, wildcard) = (both.span(), rules.alphabet().wildcard());
        let slots = span.map(|at| both.get(at).unwrap_or(&wildcard).clone());
        rules.sequence(&Vec::<SymbolSet>::from_iter(slots))
    }
}
