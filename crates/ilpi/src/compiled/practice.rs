//! Practice: relaxing on rows without labels, while the links learn.

use netcore::{Learner, Setting};

use super::recruits::Pool;
use super::{Compiled, Learning, WITHIN_LIMITS, both_rails, is_lit};

/// What one row of practice came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presentation {
    /// Recruits answer it already. The hidden layers rest, and nothing is learned.
    Familiar,
    /// The network relaxed on it and learned.
    Practised,
    /// As `Practised`, but no room was left to recruit a unit for it.
    NoRoom,
}

/// A network in the course of practice. See [`Compiled::practice`].
pub struct Practice<'a> {
    start: &'a Compiled,
    learner: Learner,
    pool: Pool,
    input: Vec<f32>,
    presentations: u64,
}

impl Compiled {
    /// Begins to practise a copy of this network by equations 3 and 4.
    ///
    /// In the default setting no answer changes, and no row comes to take more cycles.
    pub fn practice(&self) -> Practice<'_> {
        // A row that the recruits answer is never relaxed, so the learner needs none of them.
        let mut wiring = self.wiring_without_recruits();
        if self.params.setting == Setting::Default {
            // δ may undo what this course teaches, but never what an earlier one did.
            wiring
                .plastic
                .iter_mut()
                .for_each(|link| link.low = link.learned);
        }
        Practice {
            start: self,
            learner: Learner::new(&wiring).expect(WITHIN_LIMITS),
            pool: Pool::new(&self.gates, &self.params, &self.recruits),
            input: Vec::new(),
            presentations: self.presentations,
        }
    }
}

impl Practice<'_> {
    /// Practises on one row: the truth of each of the theory's features.
    ///
    /// # Panics
    /// If `row` has another length than the theory has features.
    pub fn present<'r>(&mut self, row: impl IntoIterator<Item = &'r bool>) -> Presentation {
        let Compiled {
            gates,
            layers,
            params,
            schedule,
            ..
        } = self.start;
        self.input.clear();
        self.input.extend(both_rails(row));
        assert_eq!(
            self.input.len(),
            gates.buffers(),
            "a row has one value for each feature"
        );
        self.presentations = self.presentations.saturating_add(1);
        let goals = self.pool.unfamiliar_goals(&self.input);
        if goals.is_empty() {
            return Presentation::Familiar;
        }
        self.learner.relax(&self.input, schedule, &params.hebb());
        let no_room = goals.iter().any(|&goal| self.pool.is_full(goal));
        let outputs = self.learner.outputs();
        let answers = goals.into_iter().flat_map(|goal| [2 * goal, 2 * goal + 1]);
        for answer in answers.filter(|answer| is_lit(outputs[layers.outputs.start + answer])) {
            self.pool.recruit(gates, answer, outputs);
        }
        self.learner.linger(params.linger, schedule, &params.hebb());
        if no_room {
            Presentation::NoRoom
        } else {
            Presentation::Practised
        }
    }

    /// The network as it is now.
    pub fn network(&self) -> Compiled {
        let mut plastic = self.start.layers.wiring.plastic.clone();
        for (link, learned) in plastic.iter_mut().zip(self.learner.learned()) {
            link.learned = learned;
        }
        let learning = Learning {
            plastic,
            recruits: self.pool.recruits(),
            presentations: self.presentations,
        };
        let Compiled {
            theory,
            gates,
            params,
            ..
        } = self.start;
        Compiled::assemble(theory.clone(), gates.clone(), params, learning)
    }
}
