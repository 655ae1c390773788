//! Touretzky and Elvgren's backpropagation chunker.
