//! Experiments in RON: sweeps, resumable trials, summaries and claims.
