//! Relaxation networks on SIMD kernels chosen at run time.

mod params;
pub mod random;

pub use params::{ParamError, Setting, check_range};
