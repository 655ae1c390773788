//! The network at work with learning off.

use indexmap::IndexSet;
use rewrite::{
    Chunker, Firing, Reach, Rewriter, Runaway, StringBuffer, Symbol, Trace, Units, View,
};

use crate::listing::Names;
use crate::memo::Memo;
use crate::model::Model;
use crate::replay::Step;

pub(crate) struct Performer<'a> {
    buffer: StringBuffer,
    units: Responder<'a>,
}

struct Responder<'a> {
    model: &'a Model,
    memo: Memo,
    /// The firings of this presentation.
    firings: usize,
    /// Made for the first trace. No one unit stands for a rule, so firings are named by effect.
    names: Option<Names<'a>>,
    meanings: IndexSet<Option<Vec<Step>>>,
}

impl<'a> Performer<'a> {
    pub fn new(model: &'a Model) -> Self {
        let units = Responder {
            model,
            memo: model.frozen.clone().unwrap_or_else(|| {
                Memo::new(
                    &model.windows,
                    model.performing().clone(),
                    Default::default(),
                )
            }),
            firings: 0,
            names: None,
            meanings: IndexSet::new(),
        };
        Self {
            buffer: StringBuffer::new(model.rules()),
            units,
        }
    }

    pub fn settle(&mut self, contents: &mut Vec<Symbol>) -> Result<usize, Runaway> {
        self.buffer.settle(&mut self.units, contents, None)
    }
}

impl Rewriter for Performer<'_> {
    fn rewrite(&mut self, word: &mut Vec<Symbol>, trace: Trace<'_>) -> Result<usize, Runaway> {
        if trace.is_some() && self.units.names.is_none() {
            self.units.names = Some(Names::new(self.units.model));
        }
        self.units.firings = 0;
        self.buffer.run(&mut self.units, word, trace)
    }

    fn unit_name(&self, unit: usize) -> String {
        match (&self.units.names, self.units.meanings.get_index(unit)) {
            (Some(names), Some(Some(steps))) => names.of(steps),
            _ => "(no rule)".to_owned(),
        }
    }
}

impl Units for Responder<'_> {
    fn reach(&self) -> Reach {
        self.model.reach()
    }

    #[inline(always)]
    fn respond(&mut self, view: View<'_>) -> Option<Firing<'_>> {
        let model = self.model;
        let (seen, last) = (&view.symbols[..view.end], view.offset == 0);
        if !last && !model.params().position_independence {
            return None;
        }
        let (_, change) = self.memo.respond(&model.windows, seen, last)?;
        let mut unit = 0;
        if self.names.is_some() {
            unit = self
                .meanings
                .insert_full(model.explain_view(view, change))
                .0;
        }
        let steps = model.charge(self.firings, view, change);
        self.firings += 1;
        Some(Firing {
            unit,
            end: view.end,
            change,
            steps,
        })
    }

    #[inline]
    fn settled(&mut self) {
        self.firings = 0;
    }
}
