//! The network watches its own firings for pairs to learn from.

use std::ops::Range;

use rewrite::{Firing, Mode, Reach, Runaway, StringBuffer, Symbol, Units, View};

use super::{Example, MAX_WIDTH};
use crate::model::Model;
use crate::perform::{Entrant, Hit, Stages};

/// How many firings of one presentation are learned from, in stream mode.
const MAX_WATCHED: usize = 256;

/// A firing, with the part of the buffer that a chunk beginning with it could read.
#[derive(Clone, Debug)]
struct Fired {
    unit: usize,
    /// Where its anchor lies now, on a scale that later firings share.
    position: isize,
    /// Its part of [`Log::symbols`], and the anchor within that.
    window: Range<usize>,
    anchor: usize,
}

#[derive(Clone, Debug, Default)]
struct Log {
    fired: Vec<Fired>,
    symbols: Vec<Symbol>,
}

impl Log {
    fn clear(&mut self) {
        self.fired.clear();
        self.symbols.clear();
    }

    fn push(&mut self, entrant: &Entrant, buffer: &[Symbol], anchor: usize, position: isize) {
        let shown = anchor.saturating_sub(MAX_WIDTH)..buffer.len().min(anchor + MAX_WIDTH);
        self.fired.push(Fired {
            unit: entrant.unit,
            position,
            window: self.symbols.len()..self.symbols.len() + shown.len(),
            anchor: anchor - shown.start,
        });
        self.symbols.extend_from_slice(&buffer[shown]);
    }

    fn example<'a>(&'a self, fired: &Fired, word: &'a [Symbol]) -> Example<'a> {
        Example {
            symbols: &self.symbols[fired.window.clone()],
            anchor: fired.anchor,
            word,
        }
    }
}

/// The buffers that training works in.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    buffer: StringBuffer,
    stages: Stages,
    log: Log,
    result: Vec<Symbol>,
}

impl Watch {
    pub fn new(model: &Model) -> Self {
        Self {
            buffer: StringBuffer::new(&model.setup.rules),
            stages: Stages::default(),
            log: Log::default(),
            result: Vec::new(),
        }
    }

    /// Rewrites `word` with the model's units, and has the model learn from their firings.
    pub fn learn(&mut self, model: &mut Model, word: &[Symbol]) -> Result<(), Runaway> {
        word.clone_into(&mut self.result);
        self.log.clear();
        if model.setup.rules.mode() == Mode::Cascade {
            return self.learn_cascade(model, word);
        }
        let mut watcher = Watcher {
            model,
            log: &mut self.log,
            word,
        };
        (self.buffer.run(&mut watcher, &mut self.result, None)).map(drop)
    }

    fn learn_cascade(&mut self, model: &mut Model, word: &[Symbol]) -> Result<(), Runaway> {
        let (rules, layer) = (&model.setup.rules, &model.active.layer);
        let mut turns: Vec<(usize, usize)> = Vec::new();
        let watch = |form: &[Symbol], Hit { entrant, anchor }: Hit| {
            if turns.last().is_none_or(|turn| turn.0 != entrant.rule) {
                turns.push((entrant.rule, self.log.fired.len()));
            }
            self.log.push(entrant, form, anchor, anchor as isize);
        };
        (self.stages).run(rules, layer, &mut self.result, None, watch)?;
        for fired in &self.log.fired {
            model.active.units[fired.unit].fire(model.now);
            model.renew_example(fired.unit, self.log.example(fired, word));
        }
        let mut earlier: Vec<Fired> = Vec::new();
        let starts = turns.iter().map(|turn| turn.1);
        for (start, end) in starts
            .clone()
            .zip(starts.skip(1).chain([self.log.fired.len()]))
        {
            let turn = &self.log.fired[start..end];
            for second in turn {
                let near = |limit: isize| earlier.partition_point(|first| first.position < limit);
                let reach = MAX_WIDTH as isize;
                for first in &earlier[near(second.position - reach)..near(second.position + reach)]
                {
                    let example = self.log.example(first, word);
                    let offset = second.position - first.position;
                    if model.feeds([first.unit, second.unit], offset, example) {
                        model.learn_pair([first.unit, second.unit], offset, example);
                    }
                }
            }
            follow(&mut earlier, turn, model);
        }
        model.age(word.len() as u64 + 2);
        Ok(())
    }
}

/// Adds the firings of `turn` to those `earlier`, and moves all of them to their places after it.
fn follow(earlier: &mut Vec<Fired>, turn: &[Fired], model: &Model) {
    let change = |fired: &Fired| &model.active.units[fired.unit].change;
    let ahead = |fired: &Fired| model.active.units[fired.unit].ahead() as isize;
    let start = |fired: &Fired| fired.position + ahead(fired) - change(fired).reach() as isize;
    let (mut passed, mut growth) = (turn.iter().peekable(), 0);
    for fired in earlier.iter_mut() {
        while let Some(left) = passed.next_if(|left| start(left) < fired.position) {
            growth += change(left).growth();
        }
        fired.position += growth;
    }
    earlier.extend(turn.iter().scan(0, |growth, fired| {
        *growth += change(fired).growth();
        Some(Fired {
            position: fired.position + *growth,
            ..fired.clone()
        })
    }));
    earlier.sort_by_key(|fired| fired.position);
}

impl Model {
    /// Whether the second unit, at `offset`, was not satisfied until the first had fired.
    fn feeds(&self, units: [usize; 2], offset: isize, before: Example) -> bool {
        let [first, second] = units.map(|unit| &self.active.units[unit]);
        // It may have stood on either side of a change of length.
        [offset, offset + first.change.growth()]
            .into_iter()
            .all(|offset| {
                let anchor = before.anchor.wrapping_add_signed(offset);
                !second.weights.holds(before.symbols, anchor)
            })
    }
}

/// The model's units, as they learn in the shift-and-fire loop.
struct Watcher<'a> {
    model: &'a mut Model,
    log: &'a mut Log,
    word: &'a [Symbol],
}

impl Units for Watcher<'_> {
    fn reach(&self) -> Reach {
        let layer = &self.model.active.layer;
        Reach {
            behind: layer.open.bank.behind(),
            ahead: layer.ahead.max(MAX_WIDTH),
        }
    }

    #[inline]
    fn respond(&mut self, view: View<'_>) -> Option<Firing<'_>> {
        let active = &mut self.model.active;
        let winner = active.layer.winner(view.symbols, view.end)?;
        active.units[winner.unit].fire(self.model.now);
        if self.log.fired.len() < MAX_WATCHED {
            (self.log).push(winner, view.symbols, view.end, -(view.offset as isize));
        }
        Some(winner.firing(view.end))
    }

    #[inline]
    fn settled(&mut self) {
        for fired in &self.log.fired {
            (self.model).renew_example(fired.unit, self.log.example(fired, self.word));
        }
        for [first, second] in self.log.fired.array_windows() {
            let offset = second.position - first.position;
            let example = self.log.example(first, self.word);
            (self.model).learn_pair([first.unit, second.unit], offset, example);
        }
        self.log.clear();
        self.model.age(1);
    }
}
