//! Words laid end to end with room to grow, and the bit planes that index them.

use crate::limits::{MAX_WIDTH, max_length};
use crate::symbol::ones;
use crate::{Edit, RuleSet, Site, Symbol, SymbolClasses, WordList, apply_all};

/// A page takes words until it has this many positions, so that its planes stay in the cache.
const POSITIONS: usize = 4096;

/// Empty words at both ends of a plane, which the widest pattern can't see past.
pub(super) const GUARD: usize = MAX_WIDTH / 64 + 1;

/// Fills the room after a word. A word list never yields it, as its unknown symbols have tags.
const PAD: Symbol = Symbol::OTHER;
const MAX_ROOM: usize = 8;

/// The most symbols that an insertion or a deletion moves in place.
const MAX_MOVED: usize = 48;

#[derive(Clone, Debug)]
pub(super) struct Page {
    rules: RuleSet,
    /// Each word between its edges, and then `room` pads.
    symbols: Vec<Symbol>,
    spare: Vec<Symbol>,
    room: usize,
    /// Whether each line has a word.
    lines: Vec<bool>,
    /// The plane of each symbol of the alphabet, and last that of all foreign symbols.
    plane_of: Vec<u32>,
    plane_count: usize,
    planes: Vec<u64>,
    stride: usize,
}

impl Page {
    pub fn new(rules: &RuleSet, classes: &SymbolClasses) -> Self {
        let symbols = rules.alphabet().symbols().chain([Symbol::OTHER]);
        let mut plane_of = Vec::from_iter(symbols.map(|symbol| classes.of(symbol) as u32));
        plane_of[PAD.index()] = classes.members().len() as u32;
        Self {
            rules: rules.clone(),
            symbols: Vec::new(),
            spare: Vec::new(),
            room: 0,
            lines: Vec::new(),
            plane_of,
            plane_count: classes.members().len() + 1,
            planes: Vec::new(),
            stride: 0,
        }
    }

    /// The length of a plane, guards included.
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub fn plane(&self, class: usize) -> &[u64] {
        &self.planes[class * self.stride..][..self.stride]
    }

    /// Takes the next words of the block. Fails if there are none, or one is very long.
    pub fn read(&mut self, words: &mut WordList<'_>) -> bool {
        self.symbols.clear();
        self.lines.clear();
        while self.symbols.len() < POSITIONS && self.lines.len() < POSITIONS {
            let start = self.symbols.len();
            self.symbols.push(Symbol::START);
            let is_line = words.read_word(&mut self.symbols);
            let has_word = self.symbols.len() > start + 1;
            if has_word {
                close_word(&mut self.symbols, self.room);
            } else {
                self.symbols.truncate(start);
            }
            if !is_line {
                break;
            }
            self.lines.push(has_word);
        }
        !self.lines.is_empty() && self.index()
    }

    pub fn write(&self, words: &WordList<'_>, text: &mut Vec<u8>) {
        let mut written = self.words();
        for &has_word in &self.lines {
            let word = if has_word { written.next() } else { None };
            words.write_line(word.unwrap_or(&[]), text);
        }
    }

    /// The words, without edges.
    fn words(&self) -> impl Iterator<Item = &[Symbol]> {
        let places = |edge: Symbol| ones(&self.plane(edge.index())[GUARD..]);
        let bounds = places(Symbol::START).zip(places(Symbol::END));
        bounds.map(|(start, end)| &self.symbols[start + 1..end])
    }

    /// Draws the planes, unless the page has grown too long.
    fn index(&mut self) -> bool {
        if self.symbols.len() > max_length(0) {
            return false;
        }
        self.stride = self.symbols.len() / 64 + 1 + 2 * GUARD;
        self.planes.clear();
        self.planes.resize(self.plane_count * self.stride, 0);
        for (place, symbols) in self.symbols.chunks(64).enumerate() {
            let column = &mut self.planes[GUARD + place..];
            let mut bit = 1;
            for &symbol in symbols {
                column[plane_of(&self.plane_of, symbol) * self.stride] |= bit;
                bit <<= 1;
            }
        }
        true
    }

    /// Makes the changes of one rule. Fails if the page grows too long.
    pub fn change(&mut self, sites: &[Site]) -> bool {
        let rules = self.rules.clone();
        // Working from the right leaves the other sites where they were.
        let stuck = sites
            .iter()
            .rposition(|site| !self.change_in_place(&rules, site));
        let Some(stuck) = stuck else {
            return true;
        };
        let firings = sites[..=stuck].iter().map(|site| {
            (
                site.pattern,
                site.window_end(&rules),
                &rules.patterns()[site.pattern].change,
            )
        });
        apply_all(&self.symbols, firings, &mut self.spare, &mut None);
        self.room = MAX_ROOM.min(self.room + 1);
        self.symbols.clear();
        for &symbol in &self.spare {
            match symbol {
                PAD => {}
                Symbol::END => close_word(&mut self.symbols, self.room),
                _ => self.symbols.push(symbol),
            }
        }
        self.index()
    }

    /// Fails, with nothing done, if the word has no room or is too long to move.
    #[inline]
    fn change_in_place(&mut self, rules: &RuleSet, site: &Site) -> bool {
        let edits = rules.patterns()[site.pattern].change.edits();
        let (mut inserted, mut moves) = (0, false);
        for (_, edit) in edits {
            inserted += usize::from(matches!(edit, Edit::Insert(_)));
            moves |= matches!(edit, Edit::Insert(_) | Edit::Delete);
        }
        let mut edge = site.end;
        if moves {
            let ahead = self.bits_from(Symbol::END.index(), edge).trailing_zeros() as usize;
            edge += ahead;
            let room = self
                .bits_from(self.plane_count - 1, edge + 1)
                .trailing_ones() as usize;
            if ahead > MAX_MOVED || room < inserted {
                return false;
            }
        }
        let end = site.window_end(rules);
        for (back, edit) in edits.iter().rev() {
            let gap = end - back;
            match edit {
                Edit::Mutate(symbol) => _ = self.put(gap - 1, *symbol),
                Edit::Map(map) => _ = self.put(gap - 1, map.get(self.symbols[gap - 1])),
                Edit::Delete => {
                    (gap - 1..edge + 1).rfold(PAD, |carried, place| self.put(place, carried));
                    edge -= 1;
                }
                Edit::Insert(symbol) => {
                    edge += 1;
                    (gap..edge + 1).fold(*symbol, |carried, place| self.put(place, carried));
                }
            }
        }
        true
    }

    /// The 64 bits of a plane from `place` on.
    #[inline]
    fn bits_from(&self, class: usize, place: usize) -> u64 {
        let words = &self.plane(class)[GUARD + place / 64..];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (place % 64)) as u64
    }

    /// Returns the symbol that was there.
    #[inline]
    fn put(&mut self, place: usize, symbol: Symbol) -> Symbol {
        let old = std::mem::replace(&mut self.symbols[place], symbol);
        for flipped in [old, symbol] {
            let plane = plane_of(&self.plane_of, flipped);
            self.planes[plane * self.stride + GUARD + place / 64] ^= 1 << (place % 64);
        }
        old
    }
}

#[inline]
fn plane_of(planes: &[u32], symbol: Symbol) -> usize {
    let foreign = planes.len() - 1;
    planes[symbol.number(foreign).min(foreign)] as usize
}

#[inline]
fn close_word(symbols: &mut Vec<Symbol>, room: usize) {
    let end = symbols.len() + 1 + room;
    symbols.push(Symbol::END);
    symbols.extend_from_slice(&[PAD; MAX_ROOM]);
    symbols.truncate(end);
}
