//! The matrix's products, against ndarray's in double precision.

use ndarray::{Array1, Axis, aview1};
use proptest::prelude::*;
use rand::RngExt;

use super::{assert_close, at_each_level, cases, generator, random_rows};
use crate::Matrix;

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn products_match_ndarray(rows in 0..150usize, columns in 0..150usize, seed: u64) {
        let random = &mut generator(seed);
        let weights = random_rows(rows, columns, random) - 0.5;
        let vector: Vec<f32> = (0..columns).map(|_| random.random()).collect();
        let half_zero = |_| random.random_range(-1.0..1.0f32).max(0.0);
        let scales: Vec<f32> = (0..rows).map(half_zero).collect();
        let listed: Vec<usize> = (0..rows / 3).map(|_| random.random_range(0..rows)).collect();

        let exact = weights.mapv(f64::from);
        let [across, down] = [&vector, &scales].map(|values| aview1(values).mapv(f64::from));
        let mut counts = Array1::<f64>::zeros(rows);
        listed.iter().for_each(|&row| counts[row] += 1.0);
        let stepped = |down: &Array1<f64>| {
            Vec::from_iter(&exact + 0.5 * &down.view().insert_axis(Axis(1)) * &across)
        };

        at_each_level(|| {
            let matrix = Matrix::from(weights.view());
            let mut products = vec![f32::NAN; rows];
            matrix.dot_rows(&vector, &mut products);
            assert_close(products, &exact.dot(&across).to_vec(), 1e-5);

            let (mut sum, mut listed_sum) = (vector.clone(), vector.clone());
            matrix.add_rows(&scales, &mut sum);
            matrix.add_listed_rows(&listed, &mut listed_sum);
            assert_close(sum, &(down.dot(&exact) + &across).to_vec(), 1e-5);
            assert_close(listed_sum, &(counts.dot(&exact) + &across).to_vec(), 1e-5);

            let (mut all, mut some) = (matrix.clone(), matrix);
            all.add_outer(0.5, &scales, &vector);
            some.add_to_listed_rows(0.5, &listed, &vector);
            assert_close(all.view().iter().copied(), &stepped(&down), 1e-6);
            assert_close((0..rows).flat_map(|row| some.row(row)).copied(), &stepped(&counts), 1e-6);
        });
    }
}
