//! Portable random streams.

use rand::SeedableRng;

/// The generator behind every random choice. It gives the same numbers on every platform.
pub type Generator = rand_chacha::ChaCha8Rng;

/// An independent stream for one `purpose` within one trial.
///
/// Conditions that ask for the same purpose draw the same numbers, so their trials are paired.
pub fn stream(seed: u64, trial: u64, purpose: &str) -> Generator {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    for (index, byte) in purpose.bytes().enumerate() {
        key[8 + index % 24] ^= byte;
    }
    let mut generator = Generator::from_seed(key);
    generator.set_stream(trial);
    generator
}
