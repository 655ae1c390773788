//! What a network answers for one row.

use netcore::{Outcome, Relaxation};

/// A network's answer for one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prediction {
    /// The goals that hold, as positions in [`Theory::goals`](crate::Theory::goals), the answer
    /// first. `None` when the network did not settle, and so gave no answer.
    pub holds: Option<Vec<usize>>,
    /// How long the network ran, and why it stopped.
    pub relaxation: Relaxation,
}

impl Prediction {
    /// The prediction of a network whose outputs show `holds`, if it has settled.
    pub(crate) fn new(relaxation: Relaxation, holds: impl IntoIterator<Item = usize>) -> Self {
        let settled = relaxation.outcome == Outcome::Settled;
        let holds = settled.then(|| holds.into_iter().collect());
        Self { holds, relaxation }
    }
}
