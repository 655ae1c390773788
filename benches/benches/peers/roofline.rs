//! The least time that this processor allows one cycle of one row, with every unit recomputed.

use std::hint::black_box;

use cpu_time::ProcessTime;
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use netcore::Wiring;
use serde_json::{Value, json};

use crate::{Mode, terms};

/// Enough independent sums to hide the latency of a multiply-add.
const CHAINS: usize = 12;

/// A cache line, in floats.
const LINE: usize = 16;

/// What a cycle cannot do without. The sigmoid is left out.
pub struct Roofline {
    multiply_adds: f64,
    bytes: f64,
    /// As large as the data that those bytes come from.
    memory: Vec<f32>,
}

impl Roofline {
    pub fn new(mode: Mode, wiring: &Wiring) -> Self {
        let units = wiring.units.len();
        let terms = terms(wiring).len() - wiring.feeds.len();
        let (multiply_adds, floats, resident) = match mode {
            // One row reads each symmetric weight once, and learning adds two operations to it.
            Mode::Single => (terms, terms / 2, terms / 2),
            Mode::Learn => (2 * terms, terms / 2, terms / 2),
            // A dense batch works from registers. A sparse one fetches an output for each term.
            Mode::Batch if terms > units * units / 2 => (terms, 0, 0),
            Mode::Batch => (terms, terms, units * LINE),
        };
        let memory = vec![1.0; resident.max(4096) + LINE];
        Self {
            multiply_adds: multiply_adds as f64,
            bytes: 4.0 * floats as f64,
            memory,
        }
    }

    pub fn measure(&self) -> Value {
        let memory = &self.memory[self.memory.as_ptr().align_offset(4 * LINE)..];
        let (multiply_adds_per_ns, bytes_per_ns) =
            dispatch!(Level::new(), simd => (peak(simd), bandwidth(simd, memory)));
        json!({
            "ns": (self.multiply_adds / multiply_adds_per_ns).max(self.bytes / bytes_per_ns),
            "gflops": 2.0 * multiply_adds_per_ns,
            "gbps": bytes_per_ns,
        })
    }
}

#[inline(always)]
fn peak<S: Simd>(simd: S) -> f64 {
    const STEPS: usize = 200_000;
    let mut sums = black_box([S::f32s::splat(simd, 1.0); CHAINS]);
    let half = black_box(S::f32s::splat(simd, 0.5));
    let start = ProcessTime::now();
    for _ in 0..STEPS {
        for sum in &mut sums {
            *sum = sum.mul_add(half, half);
        }
    }
    black_box(sums.map(SimdBase::to_array));
    (STEPS * CHAINS * S::f32s::LEN) as f64 / start.elapsed().as_nanos() as f64
}

#[inline(always)]
fn bandwidth<S: Simd>(simd: S, memory: &[f32]) -> f64 {
    let passes = (1 << 24) / memory.len() + 1;
    let mut sums = [S::f32s::splat(simd, 0.0); CHAINS];
    let start = ProcessTime::now();
    for _ in 0..passes {
        for chunk in black_box(memory).chunks_exact(CHAINS * S::f32s::LEN) {
            for (sum, values) in sums.iter_mut().zip(chunk.chunks_exact(S::f32s::LEN)) {
                *sum += S::f32s::from_slice(simd, values);
            }
        }
    }
    black_box(sums.map(SimdBase::to_array));
    (passes * size_of_val(memory)) as f64 / start.elapsed().as_nanos() as f64
}
