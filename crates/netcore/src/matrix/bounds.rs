//! Bounds on a layer's products when its input is known only in part.

use fearless_simd::prelude::*;

use super::Matrix;
use crate::simd::{level, load, load_padded, splat, store_clipped, vectorized};

impl Matrix {
    /// The `least` and the `greatest` weight in each column of the listed `rows`.
    pub fn extremes_of_listed_rows(&self, rows: &[usize], least: &mut [f32], greatest: &mut [f32]) {
        assert_eq!([least.len(), greatest.len()], [self.columns; 2]);
        let (stride, blocks) = (self.stride(), self.weights.blocks());
        vectorized!(level(), |simd| for block in 0..stride {
            let (mut low, mut high) = (splat(simd, f32::INFINITY), splat(simd, f32::NEG_INFINITY));
            for &row in rows {
                let weights = load(simd, &blocks[row * stride + block]);
                (low, high) = (low.min(weights), high.max(weights));
            }
            store_clipped(low, least, block);
            store_clipped(high, greatest, block);
        })
    }

    /// The `least` and the `greatest` value of each listed row · x, for x between the `corners`.
    pub fn bound_listed_rows(
        &self,
        rows: &[usize],
        corners: [&[f32]; 2],
        least: &mut [f32],
        greatest: &mut [f32],
    ) {
        assert_eq!(corners.map(<[f32]>::len), [self.columns; 2]);
        assert_eq!([least.len(), greatest.len()], [rows.len(); 2]);
        let (stride, blocks) = (self.stride(), self.weights.blocks());
        vectorized!(
            level(),
            |simd| for (index, &row) in rows.iter().enumerate() {
                let (mut low, mut high) = (splat(simd, 0.0), splat(simd, 0.0));
                for (block, weights) in blocks[row * stride..][..stride].iter().enumerate() {
                    let weights = load(simd, weights);
                    let one = weights * load_padded(simd, corners[0], block);
                    let other = weights * load_padded(simd, corners[1], block);
                    (low, high) = (low + one.min(other), high + one.max(other));
                }
                (least[index], greatest[index]) = (low.reduce_sum(), high.reduce_sum());
            }
        )
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn matrix() -> Matrix {
        Matrix::from(array![[1.0, -2.0], [-3.0, 4.0], [9.0, 9.0]].view())
    }

    #[test]
    fn extremes_pass_over_unlisted_rows() {
        let (mut least, mut greatest) = ([0.0; 2], [0.0; 2]);
        matrix().extremes_of_listed_rows(&[0, 1], &mut least, &mut greatest);
        assert_eq!((least, greatest), ([-3.0, -2.0], [1.0, 4.0]));
    }

    #[test]
    fn each_weight_takes_its_own_corner() {
        let (mut least, mut greatest) = ([0.0; 3], [0.0; 3]);
        matrix().bound_listed_rows(
            &[0, 1, 2],
            [&[0.0, 0.5], &[1.0, 1.0]],
            &mut least,
            &mut greatest,
        );
        assert_eq!((least, greatest), ([-2.0, -1.0, 4.5], [0.0, 4.0, 18.0]));
    }
}
