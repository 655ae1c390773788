//! Tests of the `chunklab` binary, as a user runs it.

mod chunk;
mod chunking;
mod docs;
mod ilpi_compiled;
mod labels;
mod refine;
mod rewrite;
mod sandbox;
mod study;

use sandbox::Sandbox;

#[test]
fn every_file_in_configs_is_built_in() {
    let sandbox = Sandbox::new();
    for entry in sandbox::project("experiments/configs").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let shown = sandbox.succeeds(&format!("show {}", path.file_name().unwrap().display()));
        assert_eq!(shown, std::fs::read_to_string(path).unwrap());
    }
}
