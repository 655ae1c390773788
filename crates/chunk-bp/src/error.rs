//! The error for rules or parameters that the chunker cannot take.

use netcore::ParamError;
use textfile::InputError;

use crate::limits::{MAX_REGIONS, MAX_WEIGHTS};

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
    /// The rules tell too many kinds of window apart.
    #[error(
        "the rules cut the windows into more than {MAX_REGIONS} regions, too many to teach by \
         backpropagation; use the competitive learner"
    )]
    TooManyRegions,
    /// The network would be too large.
    #[error(
        "the rules call for a network of more than {MAX_WEIGHTS} weights; use the competitive \
         learner"
    )]
    TooManyWeights,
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
