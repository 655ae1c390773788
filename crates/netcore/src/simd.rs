//! Run-time choice of the instruction set, and the storage that the kernels share.
//!
//! Every kernel is generic over [`Simd`] and `#[inline(always)]`, so that it is compiled inside
//! the function that `vectorized!` marks with the processor's features.

use aligned_vec::{AVec, ConstAlign};
use fearless_simd::{Level, Simd, f32x8, mask32x8, prelude::*};

/// The floats in one vector. It is the same at every level, so sums run in the same order.
pub(crate) const WIDTH: usize = 8;

/// One vector in memory.
pub(crate) type Block = [f32; WIDTH];

/// Evaluates `$body` with `$simd` bound to the best instruction set that `$level` allows.
///
/// x86-64 gets two copies of each kernel, not four: AVX-512 adds nothing to vectors of eight
/// floats, and SSE4.2 little to SSE2.
macro_rules! vectorized {
    ($level:expr, |$simd:ident| $body:expr $(,)?) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = if let Some($simd) = level.as_avx2() {
            $crate::simd::apart!($simd, $body)
        } else {
            let $simd = level.as_sse2().expect("x86-64 includes SSE2");
            $crate::simd::apart!($simd, $body)
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}
pub(crate) use vectorized;

/// Repeats `$body` with `$lane` from 0 to 7. The compiler won't unroll a loop with a body as
/// long as a kernel's, and the sums that it indexes would then leave their registers.
macro_rules! unrolled {
    (|$lane:ident| $body:expr $(,)?) => {
        $crate::simd::unrolled!($lane => $body; 0 1 2 3 4 5 6 7)
    };
    ($lane:ident => $body:expr; $($value:literal)*) => {
        $({
            let $lane: usize = $value;
            $body
        })*
    };
}
pub(crate) use unrolled;

/// Evaluates `$body` in a function of its own, where it has the registers to itself.
macro_rules! apart {
    ($simd:ident, $body:expr $(,)?) => {
        $crate::simd::out_of_line(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use apart;

#[inline(never)]
pub(crate) fn out_of_line<S: Simd, R>(simd: S, kernel: impl FnOnce() -> R) -> R {
    simd.vectorize(
        #[inline(always)]
        || {
            // One vector on the stack makes the compiler align the frame, and so every spill.
            std::hint::black_box(splat(simd, 0.0));
            kernel()
        },
    )
}

#[cfg(test)]
thread_local! {
    /// The level that a test has chosen for its thread.
    pub(crate) static TEST_LEVEL: std::cell::Cell<Level> = std::cell::Cell::new(Level::new());
}

/// What this processor can do.
#[inline]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    return TEST_LEVEL.get();
    #[cfg(not(test))]
    Level::new()
}

/// Floats in whole vectors, aligned so that no vector straddles two cache lines.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Buffer(AVec<f32, ConstAlign<64>>);

impl Default for Buffer {
    fn default() -> Self {
        Self(AVec::new(64))
    }
}

impl Buffer {
    /// At least `len` zeros.
    pub(crate) fn zeros(len: usize) -> Self {
        let mut buffer = Self::default();
        buffer.fit(len);
        buffer
    }

    /// Makes room for `len` floats. Those that were there keep their values.
    #[inline]
    pub(crate) fn fit(&mut self, len: usize) {
        let len = len.next_multiple_of(WIDTH);
        if self.0.len() != len {
            self.0.resize(len, 0.0);
        }
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[Block] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    pub(crate) fn blocks_mut(&mut self) -> &mut [Block] {
        self.0.as_chunks_mut().0
    }
}

impl FromIterator<f32> for Buffer {
    fn from_iter<I: IntoIterator<Item = f32>>(values: I) -> Self {
        let mut buffer = Self(AVec::from_iter(64, values));
        buffer.fit(buffer.len());
        buffer
    }
}

impl std::ops::Deref for Buffer {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl std::ops::DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, block: &Block) -> f32x8<S> {
    f32x8::load_array_ref(simd, block)
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// The first `N` of `blocks`.
#[inline(always)]
pub(crate) fn load_all<S: Simd, const N: usize>(simd: S, blocks: &[Block]) -> [f32x8<S>; N] {
    let mut vectors = [splat(simd, 0.0); N];
    for (vector, block) in vectors.iter_mut().zip(&blocks[..N]) {
        *vector = load(simd, block);
    }
    vectors
}

#[inline(always)]
pub(crate) fn add<S: Simd, const N: usize>(
    mut sums: [f32x8<S>; N],
    others: [f32x8<S>; N],
) -> [f32x8<S>; N] {
    for (sum, other) in sums.iter_mut().zip(&others) {
        *sum += *other;
    }
    sums
}

#[inline(always)]
pub(crate) fn scale<S: Simd>(simd: S, values: &mut [Block], factors: &[Block]) {
    for (value, factor) in values.iter_mut().zip(factors) {
        (load(simd, value) * load(simd, factor)).store_array(value);
    }
}

/// Vector number `index` of `values`, with zeros past their end.
#[inline(always)]
pub(crate) fn load_padded<S: Simd>(simd: S, values: &[f32], index: usize) -> f32x8<S> {
    let rest = &values[index * WIDTH..];
    if let Some(block) = rest.first_chunk() {
        return load(simd, block);
    }
    let at = |lane: usize| rest.get(lane).copied().unwrap_or(0.0);
    load(
        simd,
        &[at(0), at(1), at(2), at(3), at(4), at(5), at(6), 0.0],
    )
}

/// Writes as much of vector number `index` as `values` has room for.
#[inline(always)]
pub(crate) fn store_clipped<S: Simd>(vector: f32x8<S>, values: &mut [f32], index: usize) {
    let rest = &mut values[index * WIDTH..];
    if let Some(block) = rest.first_chunk_mut() {
        return vector.store_array(block);
    }
    // A fixed trip count keeps this from becoming a call to `memcpy`.
    for (lane, value) in vector.to_array().into_iter().enumerate() {
        if let Some(slot) = rest.get_mut(lane) {
            *slot = value;
        }
    }
}

/// The places of the ones in `bits`, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            place
        },
    )
}

/// Lane c of vector r becomes lane r of vector c.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(mut vectors: [f32x8<S>; WIDTH]) -> [f32x8<S>; WIDTH] {
    for _ in 0..WIDTH.ilog2() {
        let old = vectors;
        for pair in 0..WIDTH / 2 {
            (vectors[2 * pair], vectors[2 * pair + 1]) =
                old[pair].interleave(old[pair + WIDTH / 2]);
        }
    }
    vectors
}

/// Lane r of the result is the sum of the lanes of `vectors[r]`, paired off as
/// ((0 + 4) + (2 + 6)) + ((1 + 5) + (3 + 7)).
#[inline(always)]
pub(crate) fn sum_each<S: Simd>(simd: S, vectors: [f32x8<S>; WIDTH]) -> f32x8<S> {
    let [v0, v1, v2, v3, v4, v5, v6, v7] = vectors;
    let even = fold_pairs(simd, fold_halves(simd, v0, v4), fold_halves(simd, v2, v6));
    let odd = fold_pairs(simd, fold_halves(simd, v1, v5), fold_halves(simd, v3, v7));
    let neighbours = blend(
        simd,
        0b0101_0101,
        even.slide_within_blocks::<1>(even),
        odd.slide_within_blocks::<3>(odd),
    );
    blend(simd, 0b0101_0101, even, odd) + neighbours
}

/// Adds lanes four apart: `a`'s sums, then `b`'s.
#[inline(always)]
fn fold_halves<S: Simd>(simd: S, a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    blend(simd, 0b0000_1111, a, b) + a.slide::<4>(b)
}

/// Adds lanes two apart: in each half, `a`'s sums, then `b`'s.
#[inline(always)]
fn fold_pairs<S: Simd>(simd: S, a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    blend(simd, 0b0011_0011, a, b) + a.slide_within_blocks::<2>(b)
}

#[inline(always)]
fn blend<S: Simd>(simd: S, lanes_of_a: u64, a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    mask32x8::from_bitmask(simd, lanes_of_a).select(a, b)
}

/// Asks for item `index` of `items` to be brought into cache, where the processor takes such hints.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_avx2: Avx2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(avx2, address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, address);
}
