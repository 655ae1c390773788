//! Learning from labels with complete, partial or no prior knowledge: Katz's Table 1.
//!
//! A [`Task`] is a theory with labelled rows. A [`Pupil`] starts with some [`Knowledge`] of the
//! theory and is taught in sweeps over the rows. [`Hebbian`] learns by equations 3 and 4, and
//! [`RewardPenalty`] by reinforcement, which can also acquire disjunctions.
//!
//! ```
//! use ilpi::labels::{Hebbian, HebbianParams, Knowledge, Task};
//! use ilpi::{Table, Theory};
//!
//! let theory = Theory::parse("alarm :- odd, armed.  odd :- door, not(key).  odd :- key, not(door).")?;
//! let rows = "door,key,armed,alarm\n0,0,1,0\n0,1,1,1\n1,0,1,1\n1,1,1,0\n1,0,0,0\n";
//! let task = Task::new(&theory, &Table::read(rows.as_bytes())?)?;
//!
//! let mut order = netcore::random::stream(1, 0, "order");
//! let mut sweeps = |knowledge| {
//!     let mut pupil = Hebbian::new(&task, knowledge, &HebbianParams::default()).unwrap();
//!     let course = task.teach(&mut pupil, 50, &mut order);
//!     (course.mistakes == 0).then_some(course.sweeps)
//! };
//! assert_eq!(sweeps(Knowledge::Complete), Some(1));
//! assert!(sweeps(Knowledge::Partial).is_some());
//! // Without hidden units, Hebbian learning cannot find an exclusive or.
//! assert_eq!(sweeps(Knowledge::Nothing), None);
//! # Ok::<(), textfile::InputError>(())
//! ```

mod formula;
mod hebbian;
mod reward;
mod task;

use netcore::ParamError;
use serde::{Deserialize, Serialize};

use crate::compiled::gates::Gates;
pub use formula::Formula;
pub use hebbian::{Hebbian, HebbianParams, Teaching};
pub use reward::{RewardPenalty, RewardPenaltyParams};
pub use task::{Course, Task};

/// The most links that learn in one pupil.
pub const MAX_LINKS: usize = 2_000_000;

/// How much of the theory is wired in before learning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Knowledge {
    /// All of it.
    Complete,
    /// Every unit below the goals, with no link from any of them to an output.
    Partial,
    /// The input buffer alone.
    Nothing,
}

impl Knowledge {
    /// The buffers and hidden units that are in place, each after its children.
    fn units(self, gates: &Gates) -> Vec<usize> {
        let mut is_goal = vec![false; gates.units()];
        gates.roots.iter().for_each(|&root| is_goal[root] = true);
        let is_known = |&unit: &usize| match self {
            Self::Complete => true,
            Self::Partial => !is_goal[unit],
            Self::Nothing => unit < gates.buffers(),
        };
        (0..gates.units()).filter(is_known).collect()
    }
}

/// A network that learns from labels.
///
/// A row holds the truth of each feature of its task's [theory](Task::theory). A class is a position
/// among the theory's goals; the position after the last stands for "no goal holds".
/// Both methods panic on a row of another length.
pub trait Pupil {
    /// The class that it gives `row`, without noise or learning, or `None` if it cannot decide.
    fn answer(&mut self, row: &[bool]) -> Option<usize>;

    /// Responds to `row`, learns from its `class`, and says whether the response was right.
    fn present(&mut self, row: &[bool], class: usize) -> bool;
}

fn check_links(links: usize) -> Result<(), ParamError> {
    if links <= MAX_LINKS {
        return Ok(());
    }
    Err(ParamError {
        field: "learner",
        cause: format!(
            "would have {links} links that learn, over the limit of {MAX_LINKS}; use fewer \
             goals, columns or hidden units"
        ),
    })
}
