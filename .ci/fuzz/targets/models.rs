//! A model file of any kind either is refused, or can answer, learn and be saved.
#![no_main]

use ndarray::Array2;
use rewrite::Chunker;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(model) = ilpi::Model::load(text) {
        model.predict(Array2::from_elem((1, model.features().len()), true).view());
        ilpi::Model::load(&model.to_ron()).expect("a saved model loads again");
    }
    if let Ok(mut model) = chunk_competitive::Model::from_ron(text) {
        exercise(&mut model);
        model.lives();
    }
    if let Ok(mut model) = chunk_bp::Model::from_ron(text) {
        exercise(&mut model);
    }
});

fn exercise(chunker: &mut dyn Chunker) {
    let word: Vec<_> = chunker.rules().alphabet().letters().take(6).collect();
    let _ = chunker.rewriter().rewrite(&mut word.clone(), None);
    let _ = chunker.learn(&word);
    chunker.chunks();
}
