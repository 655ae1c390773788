//! Units that practice recruits for conjunctions of buffers, and that skip every hidden level.

use netcore::Setting;

use super::cone::Cone;
use super::gates::Gates;
use super::is_lit;
use crate::{MAX_CONDITIONS, Params};

/// The cycles of a familiar row: recruit, output, rest, and one to see that all is still.
/// Several goals take one more, to see that each has its answer.
const FAMILIAR_CYCLES: usize = 4;

/// A conjunction of buffers that is enough for one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recruit {
    /// A position in [`Gates::roots`]: twice the goal, and one more for "false".
    pub answer: usize,
    pub buffers: Vec<usize>,
}

/// Those of `buffers` that are among the first 128, as bits.
fn signature(buffers: impl Iterator<Item = usize>) -> u128 {
    let bits = buffers.filter(|&buffer| buffer < u128::BITS as usize);
    bits.fold(0, |bits, buffer| bits | 1 << buffer)
}

/// The recruits of a network that is practising.
pub(super) struct Pool {
    by_goal: Vec<Vec<Recruit>>,
    /// For each recruit, the [`signature`] of its buffers: a quick test that most rows fail.
    signatures: Vec<Vec<u128>>,
    room_per_goal: usize,
    room_for_links: usize,
}

impl Pool {
    pub fn new(gates: &Gates, params: &Params, recruits: &[Recruit]) -> Self {
        // The drop-out's clock keeps any other row running for longer than the depth. Where that
        // is short, a recruit could slow a row that the outputs have learned.
        let saves_cycles = gates.depth + 1 >= FAMILIAR_CYCLES + usize::from(gates.roots.len() > 2);
        let recruiting = params.setting == Setting::Default && params.drop_out && saves_cycles;
        let mut pool = Self {
            by_goal: vec![Vec::new(); gates.roots.len() / 2],
            signatures: vec![Vec::new(); gates.roots.len() / 2],
            room_per_goal: if recruiting { params.max_recruits } else { 0 },
            room_for_links: MAX_CONDITIONS,
        };
        recruits
            .iter()
            .for_each(|recruit| pool.add(recruit.clone()));
        pool
    }

    fn add(&mut self, recruit: Recruit) {
        self.room_for_links = self.room_for_links.saturating_sub(recruit.buffers.len());
        self.signatures[recruit.answer / 2].push(signature(recruit.buffers.iter().copied()));
        self.by_goal[recruit.answer / 2].push(recruit);
    }

    pub fn recruits(&self) -> Vec<Recruit> {
        self.by_goal.concat()
    }

    /// The goals for which `input` lights no recruit.
    pub fn unfamiliar_goals(&self, input: &[f32]) -> Vec<usize> {
        let dark = !signature((0..input.len()).filter(|&buffer| is_lit(input[buffer])));
        let lights = |(signature, recruit): (&u128, &Recruit)| {
            signature & dark == 0 && recruit.buffers.iter().all(|&buffer| is_lit(input[buffer]))
        };
        let unfamiliar = |&goal: &usize| {
            !self.signatures[goal]
                .iter()
                .zip(&self.by_goal[goal])
                .any(lights)
        };
        (0..self.by_goal.len()).filter(unfamiliar).collect()
    }

    /// Whether `goal` has had room for recruits, and has used it up.
    pub fn is_full(&self, goal: usize) -> bool {
        self.room_per_goal > 0 && !self.has_room(goal)
    }

    fn has_room(&self, goal: usize) -> bool {
        self.by_goal[goal].len() < self.room_per_goal && self.room_for_links > 0
    }

    /// Recruits a unit for the buffers that keep `answer` lit in the relaxed state `outputs`.
    pub fn recruit(&mut self, gates: &Gates, answer: usize, outputs: &[f32]) {
        if !self.has_room(answer / 2) {
            return;
        }
        let cone = Cone::new(gates, gates.roots[answer], |unit| is_lit(outputs[unit]));
        match cone.proof().map(|proof| proof.buffers) {
            Some(buffers) if buffers.len() > self.room_for_links => self.room_for_links = 0,
            Some(buffers) => self.add(Recruit { answer, buffers }),
            None => {}
        }
    }
}
