//! Plots, network pictures and self-contained HTML pages.
