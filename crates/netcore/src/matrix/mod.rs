//! A dense matrix of weights that its owner changes from step to step.

mod bounds;
mod products;

use ndarray::{ArrayView2, ArrayViewMut2, ShapeBuilder};

use crate::simd::{Buffer, WIDTH, level, vectorized};
use products::{Listed, Scaled};

/// Weights stored row by row, with the products that gradient descent needs.
///
/// No product allocates. Rows whose scale is exactly 0 are skipped. Every method panics on a
/// slice of the wrong length or a row that the matrix lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    /// Each row is padded with zeros to whole vectors.
    weights: Buffer,
}

impl From<ArrayView2<'_, f32>> for Matrix {
    fn from(weights: ArrayView2<'_, f32>) -> Self {
        let mut matrix = Self::zeros(weights.nrows(), weights.ncols());
        matrix.view_mut().assign(&weights);
        matrix
    }
}

impl Matrix {
    /// A matrix with every weight at 0.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            weights: Buffer::zeros(rows * columns.next_multiple_of(WIDTH)),
        }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The length of a row.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The vectors in a row.
    #[inline(always)]
    fn stride(&self) -> usize {
        self.columns.div_ceil(WIDTH)
    }

    fn shape(&self) -> ndarray::StrideShape<ndarray::Ix2> {
        let shape = (self.rows, self.columns);
        if self.weights.is_empty() {
            shape.into()
        } else {
            shape.strides((self.stride() * WIDTH, 1))
        }
    }

    /// All the weights.
    pub fn view(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape(self.shape(), &self.weights).expect("the buffer holds every row")
    }

    /// All the weights.
    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, f32> {
        ArrayViewMut2::from_shape(self.shape(), &mut self.weights)
            .expect("the buffer holds every row")
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.weights[row * self.stride() * WIDTH..][..self.columns]
    }

    /// One row.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let start = row * self.stride() * WIDTH;
        &mut self.weights[start..][..self.columns]
    }

    #[inline(always)]
    fn check(&self, down: usize, across: usize) {
        assert_eq!(
            (down, across),
            (self.rows, self.columns),
            "the slices must fit the matrix"
        );
    }

    /// `products[r]` = row r · `vector`.
    pub fn dot_rows(&self, vector: &[f32], products: &mut [f32]) {
        self.check(products.len(), vector.len());
        vectorized!(level(), |simd| products::dot_rows(
            simd,
            self.weights.blocks(),
            vector,
            products
        ))
    }

    /// The transposed product: `sum` += Σ `scales[r]` · row r.
    pub fn add_rows(&self, scales: &[f32], sum: &mut [f32]) {
        self.check(scales.len(), sum.len());
        vectorized!(level(), |simd| products::gather(
            simd,
            self.weights.blocks(),
            Scaled(scales),
            sum
        ))
    }

    /// `sum` += each of the listed `rows`: the transposed product with a vector of ones and zeros.
    pub fn add_listed_rows(&self, rows: &[usize], sum: &mut [f32]) {
        self.check(self.rows, sum.len());
        vectorized!(level(), |simd| products::gather(
            simd,
            self.weights.blocks(),
            Listed(rows),
            sum
        ))
    }

    /// The rank-one update: row r += `rate` · `scales[r]` · `vector`.
    pub fn add_outer(&mut self, rate: f32, scales: &[f32], vector: &[f32]) {
        self.check(scales.len(), vector.len());
        vectorized!(level(), |simd| products::scatter(
            simd,
            self.weights.blocks_mut(),
            Scaled(scales),
            rate,
            vector
        ))
    }

    /// Each of the listed `rows` += `rate` · `vector`.
    pub fn add_to_listed_rows(&mut self, rate: f32, rows: &[usize], vector: &[f32]) {
        self.check(self.rows, vector.len());
        vectorized!(level(), |simd| products::scatter(
            simd,
            self.weights.blocks_mut(),
            Listed(rows),
            rate,
            vector
        ))
    }
}
