//! String rewrite rules, the buffers that they work on, and a symbolic engine that applies them.
//!
//! A [`RuleSet`] is read from the rule notation and expanded into fixed-length [`Pattern`]s, each
//! with a [`Change`]. The [`Engine`] applies them, and is the reference for every [`Chunker`]. In
//! stream mode all of them run in one loop, that of the [`StringBuffer`].
//!
//! ```
//! use rewrite::{Engine, Rewriter, RuleSet};
//!
//! let rules = RuleSet::parse("mode stream \n R1: D -> B / _ E \n R2: A -> C / _ B")?;
//! let mut word = rules.alphabet().parse("FADE");
//! let firings = Engine::new(&rules).rewrite(&mut word, None)?;
//! assert_eq!((rules.alphabet().spell(&word).as_str(), firings), ("FCBE", 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabet;
mod batch;
mod buffer;
mod change;
mod chunker;
mod classes;
mod codes;
mod engine;
mod features;
pub mod limits;
mod matcher;
mod notation;
mod random;
mod rules;
mod runaway;
mod sites;
mod step;
mod summary;
mod symbol;
mod verify;
mod words;

pub use alphabet::Alphabet;
pub use buffer::{Firing, Reach, StringBuffer, Units, View};
pub use change::{Change, Edit, Source};
pub use chunker::{ChunkInfo, Chunker};
pub use classes::SymbolClasses;
pub use codes::Codes;
pub use engine::{Engine, Rewriter};
pub use matcher::Matcher;
pub use random::{RandomRules, random_word};
pub use rules::{Mode, Pattern, Rule, RuleSet};
pub use runaway::Runaway;
pub use sites::{Site, apply_all, select_sites};
pub use step::{Step, Trace};
pub use summary::Summary;
pub use symbol::{Symbol, SymbolMap, SymbolSet};
pub use verify::{Counterexample, Search, Verification, each_string, shortest_counterexample};
pub use words::WordList;
