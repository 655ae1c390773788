//! The error for rules or parameters that the chunker cannot take.

use netcore::ParamError;
use textfile::InputError;

/// Why no model could be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A parameter is out of range.
    #[error(transparent)]
    Params(#[from] ParamError),
    /// The feature table cannot serve as the input code.
    #[error(transparent)]
    Code(#[from] InputError),
    /// The rules are a cascade.
    #[error(
        "the backpropagation chunker takes only `mode stream`: all its rules share one hidden \
         layer and compete in every window, so it has no stages in which to run a cascade's rules \
         once each and in order; use the competitive learner"
    )]
    Cascade,
    /// The rules are past one of the [`limits`](crate::limits).
    #[error(
        "the rules call for more than {limit} {what}, which is the limit for backpropagation; use \
         the competitive learner"
    )]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much there may be.
        limit: usize,
    },
    /// Teaching ended before the network could be proved right.
    #[error(
        "the network could not be proved right on {regions} regions of windows; raise `passes`, \
         `hidden` or `recruits`"
    )]
    Unlearned {
        /// How many regions it may have wrong.
        regions: usize,
    },
}

/// Refuses a `count` of `what` that is over `limit`.
pub(crate) fn within(count: usize, limit: usize, what: &'static str) -> Result<(), Error> {
    if count > limit {
        Err(Error::TooLarge { what, limit })
    } else {
        Ok(())
    }
}
