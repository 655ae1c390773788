//! The `chunklab` command.

fn main() {}
