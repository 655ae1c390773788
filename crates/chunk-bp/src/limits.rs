//! Limits of size.

/// The most symbols that the network sees at once.
pub const MAX_WINDOW: usize = 256;
/// The most patterns that the rules may expand into.
pub const MAX_PATTERNS: usize = 10_000;
/// The most classes of symbols that the rules may tell apart.
pub const MAX_CLASSES: usize = 8192;
/// The most hidden units, before any are recruited.
pub const MAX_HIDDEN: usize = 16_384;
/// The most weights in one network.
pub const MAX_WEIGHTS: usize = 16_000_000;
/// The most regions into which rules and chunks may cut the windows.
pub const MAX_REGIONS: usize = 50_000;
/// The most base firings that one chunk stands for.
pub const MAX_STEPS: usize = 32;
/// The most chunks, formed or not, of which a model keeps a record.
pub const MAX_RECORDS: usize = 20_000;
/// As printed, the firings after one shift past which an unsound one is taken for a loop.
pub const TRUSTED_FIRINGS: usize = 32;
