//! Performance: the active units rewrite words.

mod bank;
mod cascade;
mod layer;

use rewrite::{Firing, Mode, Reach, Rewriter, Runaway, StringBuffer, Symbol, Trace, Units, View};

pub(crate) use cascade::{Hit, Stages};
pub(crate) use layer::{Contest, Entrant, Layer};

use crate::model::Model;

impl Entrant {
    #[inline]
    pub fn firing(&self, anchor: usize) -> Firing<'_> {
        Firing {
            unit: self.unit,
            end: anchor + self.ahead,
            change: &self.change,
            steps: self.steps,
        }
    }
}

/// The layer as the shift-and-fire loop sees it.
pub(crate) struct Frozen<'a> {
    layer: &'a Layer,
    reach: Reach,
}

impl Units for Frozen<'_> {
    #[inline]
    fn reach(&self) -> Reach {
        self.reach
    }

    #[inline]
    fn respond(&mut self, view: View<'_>) -> Option<Firing<'_>> {
        let winner = self.layer.winner(view.symbols, view.end)?;
        Some(winner.firing(view.end))
    }
}

/// A model with learning off, and the buffers that it works in.
pub(crate) struct Performer<'a> {
    model: &'a Model,
    units: Frozen<'a>,
    buffer: StringBuffer,
    stages: Stages,
}

impl<'a> Performer<'a> {
    pub fn new(model: &'a Model) -> Self {
        let layer = &model.active.layer;
        let reach = Reach {
            behind: layer.open.bank.behind(),
            ahead: layer.ahead,
        };
        Self {
            model,
            units: Frozen { layer, reach },
            buffer: StringBuffer::new(&model.setup.rules),
            stages: Stages::default(),
        }
    }
}

impl Rewriter for Performer<'_> {
    fn rewrite(&mut self, word: &mut Vec<Symbol>, trace: Trace<'_>) -> Result<usize, Runaway> {
        let rules = &self.model.setup.rules;
        match rules.mode() {
            Mode::Stream => self.buffer.run(&mut self.units, word, trace),
            Mode::Cascade => (self.stages).run(rules, self.units.layer, word, trace, |_, _| {}),
        }
    }

    fn unit_name(&self, unit: usize) -> String {
        self.model.active.units[unit].name(&self.model.setup.rules)
    }
}
