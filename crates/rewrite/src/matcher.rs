//! Finds the patterns that match at a window's end, with a lazily built table.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::rules::slot_sets;
use crate::{Firing, Reach, RuleSet, Symbol, SymbolClasses, Units, View};

/// The table is emptied when it holds this many 32-bit numbers.
const MAX_TABLE_WORDS: usize = 1 << 23;

/// With more classes than this, rows would be mostly unused, and a hash map takes their place.
const MAX_ROW: usize = 256;

/// Marks a state at which reading stops.
const FINAL: u32 = 1 << 31;
const UNKNOWN: u32 = u32::MAX;

/// The depth of a state with no longer patterns, which is the same however it was reached.
const ENDED: usize = usize::MAX;

/// The patterns that agree with the last `depth` symbols, whether or not they are longer.
#[derive(PartialEq, Eq, Hash, Debug)]
struct State {
    depth: usize,
    matched: Vec<u32>,
    longer: Vec<u32>,
}

/// The symbolic [`Units`]: each pattern of a rule set is one.
///
/// It reads a window backwards through an automaton whose states are built when first needed.
#[derive(Clone, Debug)]
pub struct Matcher {
    rules: RuleSet,
    width: usize,
    classes: SymbolClasses,
    /// A row for each state, of `1 << shift` entries. A state is known by where its row begins.
    next: Vec<u32>,
    shift: u32,
    /// By row and class. It is used instead of `next` if `shift` is 0.
    sparse: FxHashMap<(u32, u32), u32>,
    states: Vec<Arc<State>>,
    rows: FxHashMap<Arc<State>, u32>,
    words: usize,
}

impl Matcher {
    /// The row of the state in which nothing matches.
    const NOTHING: u32 = FINAL;

    /// A matcher with an empty table.
    pub fn new(rules: &RuleSet) -> Self {
        let classes = SymbolClasses::new(rules.alphabet().len(), slot_sets(rules.patterns()));
        let row = classes.members().len().next_power_of_two();
        let mut matcher = Self {
            rules: rules.clone(),
            width: rules.width(),
            shift: if row <= MAX_ROW { row.ilog2() } else { 0 },
            sparse: FxHashMap::default(),
            classes,
            next: Vec::new(),
            states: Vec::new(),
            rows: FxHashMap::default(),
            words: 0,
        };
        matcher.restart();
        matcher
    }

    /// The first pattern that `symbols` end with. In stream mode, that is the one that fires.
    #[inline]
    pub fn pattern_at(&mut self, symbols: &[Symbol]) -> Option<usize> {
        self.patterns_at(symbols)
            .first()
            .map(|&pattern| pattern as usize)
    }

    /// The indices of all the patterns that `symbols` end with, in rising order.
    #[inline]
    pub(crate) fn patterns_at(&mut self, symbols: &[Symbol]) -> &[u32] {
        let mut row = 1 << self.shift;
        for &symbol in symbols.iter().rev() {
            let class = self.classes.of(symbol);
            let next = match self.shift {
                0 => self.sparse_next(row, class),
                _ => self.next[row as usize + class],
            };
            if next == Self::NOTHING {
                return &[];
            }
            row = if next == UNKNOWN {
                self.extend(row, symbol)
            } else {
                next
            };
            if row >= FINAL {
                break;
            }
        }
        &self.states[((row & !FINAL) >> self.shift) as usize].matched
    }

    #[inline(never)]
    fn sparse_next(&self, row: u32, class: usize) -> u32 {
        *self.sparse.get(&(row, class as u32)).unwrap_or(&UNKNOWN)
    }

    fn restart(&mut self) {
        self.sparse.clear();
        self.next.clear();
        self.states.clear();
        self.rows.clear();
        self.words = 0;
        let all = (0..self.rules.patterns().len() as u32).collect();
        // The first row is that of no match, and the second is where reading starts.
        for (depth, longer) in [(ENDED, Vec::new()), (0, all)] {
            self.add(State {
                depth,
                matched: Vec::new(),
                longer,
            });
        }
    }

    #[cold]
    fn extend(&mut self, row: u32, symbol: Symbol) -> u32 {
        let from = &self.states[(row >> self.shift) as usize];
        let depth = from.depth + 1;
        let (mut matched, mut longer) = (from.matched.clone(), Vec::new());
        for &index in &from.longer {
            let slots = &self.rules.patterns()[index as usize].slots;
            if slots[slots.len() - depth].contains(symbol) {
                let list = if slots.len() == depth {
                    &mut matched
                } else {
                    &mut longer
                };
                list.push(index);
            }
        }
        matched.sort_unstable();
        let depth = if longer.is_empty() { ENDED } else { depth };
        let state = State {
            depth,
            matched,
            longer,
        };
        if self.words > MAX_TABLE_WORDS {
            self.restart();
            return self.add(state);
        }
        let next = self.add(state);
        let class = self.classes.of(symbol);
        if self.shift > 0 {
            self.next[row as usize + class] = next;
        } else {
            self.sparse.insert((row, class as u32), next);
            self.words += 4;
        }
        next
    }

    fn add(&mut self, state: State) -> u32 {
        if let Some(&row) = self.rows.get(&state) {
            return row;
        }
        let row = self.next.len() as u32 | if state.longer.is_empty() { FINAL } else { 0 };
        self.next
            .resize(self.next.len() + (1 << self.shift), UNKNOWN);
        self.words += (1 << self.shift) + state.matched.len() + state.longer.len() + 32;
        let state = Arc::new(state);
        self.states.push(state.clone());
        self.rows.insert(state, row);
        row
    }
}

impl Units for Matcher {
    #[inline]
    fn reach(&self) -> Reach {
        Reach {
            behind: self.width,
            ahead: 0,
        }
    }

    #[inline]
    fn respond(&mut self, view: View<'_>) -> Option<Firing<'_>> {
        let unit = self.pattern_at(&view.symbols[..view.end])?;
        Some(Firing {
            unit,
            end: view.end,
            change: &self.rules.patterns()[unit].change,
            steps: 1,
        })
    }
}
