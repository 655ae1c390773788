//! Relaxation networks on SIMD kernels chosen at run time.
//!
//! Describe a network in a [`Wiring`]. A [`Network`] relaxes it on one row or a batch
//! (Katz's equations 1 and 2), and a [`Learner`] applies the gated Hebbian rule as it goes
//! (equations 3 and 4). Models with learning rules of their own keep their weights in a
//! [`Circuit`], which relaxes, or in a [`Matrix`].
//!
//! ```
//! use netcore::{Network, Outcome, Schedule, State, Unit, Wiring};
//!
//! // Two rivals, each driven by one input. The one with more evidence takes all.
//! let mut wiring = Wiring { inputs: 2, ..Wiring::default() };
//! for input in 0..2 {
//!     let unit = wiring.add_unit(Unit { threshold: 3.0, ..Unit::default() });
//!     wiring.feed(input, unit, 4.0);
//!     wiring.link(unit, unit, 6.0);
//! }
//! wiring.link(0, 1, -6.0);
//!
//! let network = Network::new(&wiring)?;
//! let schedule = Schedule { rivals: vec![(0, 1)], ..Schedule::default() };
//! let mut state = State::default();
//! let relaxation = network.relax(&[0.4, 0.7], &schedule, &mut state);
//! assert_eq!(relaxation.outcome, Outcome::Settled);
//! assert!(state.outputs()[0] < 0.01 && state.outputs()[1] > 0.99);
//! # Ok::<(), netcore::ParamError>(())
//! ```

mod dense;
mod hebb;
mod learner;
mod matrix;
mod network;
mod params;
pub mod random;
mod schedule;
mod sigmoid;
mod simd;
mod sparse;
#[cfg(test)]
mod tests;
mod wiring;

pub use hebb::Hebb;
pub use learner::Learner;
pub use matrix::Matrix;
pub use network::{Batch, Network, State, Trace};
pub use params::{ParamError, Setting, check_range};
pub use schedule::{Outcome, Relaxation, Schedule};
pub use sigmoid::sigmoid;
pub use sparse::Circuit;
pub use wiring::{Feed, Link, MAX_PARTS, MAX_SCALED_WEIGHT, Plastic, Start, Unit, Wiring};
