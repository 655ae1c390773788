//! Self-supervised learning: the model performs, and then learns from its own firings.

use rewrite::{Change, Firing, Reach, Symbol, Units, View};

use crate::ledger::{Reason, Sighting};
use crate::limits::MAX_STEPS;
use crate::model::Model;
use crate::network::{Activity, Head};
use crate::outputs::decode;
use crate::replay::{Halt, Replay, Step};

/// A longer word makes a poor example, and the chunk's window stands in for it.
const LONGEST_EXAMPLE: usize = 40;

/// The model learns from no more firings of one presentation than this.
const REMEMBERED_FIRINGS: usize = 256;

/// One window and the response to it: the paper's temporary buffers.
#[derive(Clone, Debug, Default)]
struct Look {
    window: Vec<usize>,
    offset: usize,
    lit: Vec<usize>,
    change: Change,
}

/// What practice keeps from word to word so as not to allocate.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    look: Look,
    firings: Vec<Look>,
    symbols: Vec<Symbol>,
    activity: Activity,
    target: Vec<f32>,
    rehearsed: Vec<f32>,
}

/// A model at work on one word.
pub(crate) struct Practice<'a> {
    pub model: &'a mut Model,
    pub scratch: &'a mut Scratch,
    pub word: &'a [Symbol],
}

impl Units for Practice<'_> {
    fn reach(&self) -> Reach {
        self.model.reach()
    }

    fn respond(&mut self, view: View<'_>) -> Option<Firing<'_>> {
        let Model {
            windows,
            frozen,
            state,
            ..
        } = self.model;
        let Scratch {
            look,
            firings,
            symbols,
            activity,
            ..
        } = self.scratch;
        if view.offset > 0 && !state.params.position_independence {
            return None;
        }
        let (seen, last) = (&view.symbols[..view.end], view.offset == 0);
        windows.read(seen, last, &mut look.window);
        match frozen {
            Some(memo) => {
                look.lit.clear();
                if let Some((lit, _)) = memo.respond(windows, seen, last) {
                    look.lit.extend(lit);
                }
            }
            None => state
                .trainee
                .network
                .respond(windows, &look.window, activity, &mut look.lit),
        }
        if look.lit.is_empty() {
            return None;
        }
        look.offset = view.offset;
        look.change = decode(&state.trainee.network.outputs, &look.lit);
        seen[seen.len().saturating_sub(windows.width + 1)..].clone_into(symbols);
        if !look.change.apply(symbols) {
            return None;
        }
        let steps = self.model.charge(firings.len(), view, &look.change);
        if firings.len() < REMEMBERED_FIRINGS {
            firings.push(look.clone());
        }
        Some(Firing {
            unit: 0,
            end: view.end,
            change: &look.change,
            steps,
        })
    }

    fn settled(&mut self) {
        let state = &mut self.model.state;
        state.presentations = state.presentations.saturating_add(1);
        if self.scratch.firings.is_empty() {
            let look = std::mem::take(&mut self.scratch.look);
            self.train(&look, None);
            self.scratch.look = look;
            return;
        }
        let mut firings = std::mem::take(&mut self.scratch.firings);
        let meanings: Vec<_> = firings.iter().map(|look| self.meaning(look)).collect();
        for (index, look) in firings.iter().enumerate() {
            let state = &mut self.model.state;
            if let Some(steps @ [_, _, ..]) = meanings[index].as_deref() {
                state.ledger.note_use(steps, state.presentations);
            }
            let next = firings
                .get(index + 1)
                .filter(|_| state.params.chunk_targets);
            let chunk = next.and_then(|next| self.chunk([look, next], &meanings[index..]));
            self.train(look, chunk.as_ref());
        }
        firings.clear();
        self.scratch.firings = firings;
    }
}

impl Scratch {
    /// Forgets a presentation that never ended.
    pub fn abandon(&mut self) {
        self.firings.clear();
    }
}

impl Practice<'_> {
    /// The base firings that a response amounts to, unless it is unsound.
    fn meaning(&self, look: &Look) -> Option<Vec<Step>> {
        self.model.explain(&look.window, &look.change)
    }

    /// What goes in the chunked change buffer when one firing follows another.
    fn chunk(
        &mut self,
        [first, second]: [&Look; 2],
        meanings: &[Option<Vec<Step>>],
    ) -> Option<Change> {
        let offset = second.offset.checked_sub(first.offset)?;
        let safe = match meanings {
            [Some(before), Some(after), ..] => self.note(first, [before, after], offset),
            _ => None,
        };
        if self.model.state.params.is_exact() {
            return safe;
        }
        let composed = first.change.then(&second.change, offset);
        (composed.reach() <= self.model.windows.width).then_some(composed)
    }

    /// Enters a chunk in the ledger. Returns its change, if it is safe and common enough to teach.
    fn note(
        &mut self,
        first: &Look,
        [before, after]: [&[Step]; 2],
        offset: usize,
    ) -> Option<Change> {
        let Model { windows, state, .. } = self.model;
        let shifted = after.iter().map(|step| Step {
            offset: step.offset + offset,
            ..*step
        });
        let steps: Vec<_> = before.iter().copied().chain(shifted).collect();
        if steps.len() > MAX_STEPS {
            return None;
        }
        let cube = windows.cube_of(&first.window);
        let mut replay = Replay::new(state.rules.patterns(), cube);
        let target = replay
            .follow(&steps)
            .and_then(|()| replay.target().cloned());
        let obstacle = target.as_ref().err().map(|halt| match halt {
            Halt::Right => Reason::RightContext,
            Halt::Cancels => Reason::Cancels,
            _ => Reason::TooLong,
        });
        let example = || {
            let alphabet = state.rules.alphabet();
            if self.word.len() <= LONGEST_EXAMPLE {
                return alphabet.spell(self.word);
            }
            let mut window = windows.witness(&replay.cube).unwrap_or_default();
            window.retain(|symbol| !symbol.is_edge());
            alphabet.spell(&window)
        };
        let sighting = Sighting {
            steps,
            first_parent: before.len(),
            window: &first.window,
            obstacle,
        };
        let record = state.ledger.note(sighting, example);
        // Rehearsing a chunk that a review has turned down would only bring on another review.
        let is_open = !matches!(record.withheld, Some(Reason::NoRoom | Reason::Unlearned));
        target
            .ok()
            .filter(|_| is_open && record.sightings >= state.params.sightings)
    }

    /// Trains β on the chunk, or else on the response itself, and then rehearses α.
    fn train(&mut self, look: &Look, chunk: Option<&Change>) {
        let Model { windows, state, .. } = self.model;
        let (params, trainee) = (&state.params, &mut state.trainee);
        let Scratch {
            activity,
            target,
            rehearsed,
            ..
        } = self.scratch;
        // A drill leaves margins that the proof needs, and steps that mend nothing wear them away.
        let good_enough = if params.is_exact() {
            params.tolerance
        } else {
            0.0
        };
        let chunk = chunk.map(|change| trainee.encode(change));
        trainee.pattern(chunk.as_ref().unwrap_or(&look.lit), target);
        activity.show(windows, &look.window);
        if params.contrast {
            trainee.pattern(&look.lit, rehearsed);
        } else {
            activity.forward(&trainee.network.hidden, &trainee.network.alpha);
            rehearsed.clone_from(&activity.outputs);
            netcore::sigmoid(rehearsed);
        }
        let error = trainee.backpropagate(Head::Beta, target, params.rate, good_enough, activity);
        if chunk.is_some() {
            state.streak = if error <= params.tolerance {
                state.streak.saturating_add(1)
            } else {
                0
            };
        }
        if params.rehearsal {
            trainee.backpropagate(Head::Alpha, rehearsed, params.rate, good_enough, activity);
        }
    }
}
