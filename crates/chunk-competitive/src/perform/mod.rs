//! Performance: the active units rewrite words.

mod bank;
mod cascade;
mod foresight;
mod layer;
mod stream;
mod vetoes;

use rewrite::{Firing, Mode, Rewriter, Runaway, StringBuffer, Symbol, Trace};

pub(crate) use bank::{Bank, MAX_WEIGHT_BYTES};
pub(crate) use cascade::{Hit, Stages};
pub(crate) use layer::{Contest, Entrant, Layer};

use crate::model::Model;
use stream::Frozen;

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

/// A model with learning off, and the buffers that it works in.
pub(crate) struct Performer<'a> {
    model: &'a Model,
    units: Frozen<'a>,
    buffer: StringBuffer,
    stages: Stages,
}

impl<'a> Performer<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            units: Frozen::new(model),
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
            Mode::Cascade => {
                (self.stages).run(rules, &self.model.active.layer, word, trace, |_, _| {})
            }
        }
    }

    fn unit_name(&self, unit: usize) -> String {
        self.model.active.units[unit].name(&self.model.setup.rules)
    }
}
