//! Katz's ILπ: Horn rules as a relaxation network that speeds up with practice.
