//! String rewrite rules, their buffers and a symbolic reference engine.
