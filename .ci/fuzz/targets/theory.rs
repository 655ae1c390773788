//! A theory that parses prints as one that parses, and its network gives its logical answers.
#![no_main]

use ilpi::{Compiled, Params, Theory};
use ndarray::Array2;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(theory) = Theory::parse(text) else {
        return;
    };
    Theory::parse(&theory.to_string()).expect("a printed theory loads again");
    let rows = Array2::from_shape_fn((4, theory.features().len()), |(row, feature)| {
        row >> (feature % 2) & 1 == 1
    });
    let network = Compiled::new(theory, &Params::default()).expect("the defaults are valid");
    for (row, prediction) in rows.rows().into_iter().zip(network.predict(rows.view())) {
        assert_eq!(
            prediction.holds,
            Some(network.theory().answer(&row.to_vec()))
        );
    }
});
