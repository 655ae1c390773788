//! Sizes past which input is refused. docs/limits.md lists them.

/// Distinct symbols in one rule set and its feature table.
pub const MAX_SYMBOLS: usize = 60_000;

/// Characters in one declared symbol or class name.
pub const MAX_NAME_CHARS: usize = 64;

/// Brackets within brackets.
pub const MAX_NESTING: usize = 32;

/// Symbols that one rule reads, contexts included, or writes.
pub const MAX_WIDTH: usize = 256;

/// Positions made in all while classes and rules are expanded into patterns.
pub const MAX_EXPANSION: usize = 4_000_000;

/// Bits in a symbol's code.
pub const MAX_CODE_BITS: usize = 4_096;

/// Bytes in one line of a word list.
pub const MAX_WORD_BYTES: usize = 1 << 24;

/// Firings after one shift, for a buffer that held `length` symbols.
pub fn max_firings(length: usize) -> usize {
    50_000 + 8 * length
}

/// The length to which a word of `length` symbols may grow.
pub fn max_length(length: usize) -> usize {
    (100_000 + 64 * length).min(4 * MAX_WORD_BYTES)
}
