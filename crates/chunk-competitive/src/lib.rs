//! Touretzky and Elvgren's competitive chunker.
