//! Which hidden units stand for a rule, and which of them split off for its chunk.

use netcore::random::stream;
use rewrite::{Chunker, Symbol};

use crate::layer::add_scaled;
use crate::model::Model;
use crate::network::Activity;
use crate::teacher::draw;

/// The random windows of each kind that are tried.
const SAMPLES: usize = 200;
/// The difference in mean activity that counts as a response.
const RESPONSE: f32 = 0.25;

/// Each hidden unit's mean activity on three kinds of window.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// Where the chunk should fire, as on ADE.
    pub chunk: Vec<f32>,
    /// Where its first rule should fire alone, as on FDE.
    pub rule: Vec<f32>,
    /// Where no rule matches.
    pub rest: Vec<f32>,
}

/// What chunking did to one hidden unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It answered to the rule, and still treats the rule's windows and the chunk's alike.
    Kept,
    /// It answered to the rule, and has come to tell the chunk's windows from the rule's.
    SplitOff,
    /// It did not answer to the rule, and has come to tell the two apart.
    Joined,
    /// It has no part in either.
    Unrelated,
}

impl Profile {
    /// The role of each hidden unit, if this profile was taken before chunking and `after` after.
    pub fn roles(&self, after: &Self) -> Vec<Role> {
        let role = |unit: usize| {
            let contrast = |profile: &Self| (profile.chunk[unit] - profile.rule[unit]).abs();
            let answered = (self.rule[unit] - self.rest[unit]).abs() > RESPONSE;
            match (answered, contrast(after) - contrast(self) > RESPONSE) {
                (true, false) => Role::Kept,
                (true, true) => Role::SplitOff,
                (false, true) => Role::Joined,
                (false, false) => Role::Unrelated,
            }
        };
        (0..self.rule.len().min(after.rule.len()))
            .map(role)
            .collect()
    }
}

impl Model {
    /// How the hidden units that train respond to windows that end in `chunk`, and to others.
    ///
    /// `None` unless `chunk` fits the window and a rule matches a shorter part of its end.
    pub fn profile(&self, chunk: &[Symbol]) -> Option<Profile> {
        let patterns = self.rules().patterns();
        let first = patterns.iter().find(|pattern| pattern.matches_end(chunk))?;
        let rule = &chunk[chunk.len() - first.slots.len()..];
        Some(Profile {
            chunk: self.mean_activity(chunk, |_| true)?,
            rule: self.mean_activity(rule, |window| !window.ends_with(chunk))?,
            rest: self.mean_activity(&[], |window| {
                !patterns.iter().any(|pattern| pattern.matches_end(window))
            })?,
        })
    }

    /// The mean over random windows with this `ending`, of those that `counts`.
    fn mean_activity(
        &self,
        ending: &[Symbol],
        counts: impl Fn(&[Symbol]) -> bool,
    ) -> Option<Vec<f32>> {
        let (windows, network) = (&self.windows, &self.state.trainee.network);
        let (letters, free) = (windows.letters(), windows.width.checked_sub(ending.len())?);
        let random = &mut stream(self.state.seed, 0, "profile");
        let (mut symbols, mut window, mut activity) = (Vec::new(), Vec::new(), Activity::default());
        let (mut sum, mut count) = (vec![0.0; network.hidden_units()], 0_u16);
        for _ in 0..SAMPLES {
            draw(&letters, free, random, &mut symbols);
            symbols.extend(ending);
            if counts(&symbols) {
                windows.read(&symbols, true, &mut window);
                activity.show(windows, &window);
                activity.forward(&network.hidden, &network.alpha);
                add_scaled(&mut sum, 1.0, &activity.hidden);
                count += 1;
            }
        }
        (count > 0).then(|| sum.iter().map(|sum| sum / f32::from(count)).collect())
    }
}
