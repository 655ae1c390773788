//! Words laid end to end with room to grow, and the bit planes that index them.

use crate::limits::{MAX_WIDTH, max_length};
use crate::{Edit, RuleSet, Site, Symbol, SymbolClasses, WordList, apply_all};

/// A page takes words until it has this many positions, so that its planes stay in the cache.
const POSITIONS: usize = 4000;

/// Planes are worked on this many words at a time, which fit in a few vector registers.
pub(super) const TILE: usize = 16;

/// Empty words at both ends of a plane, which the widest pattern can't see past.
pub(super) const GUARD: usize = MAX_WIDTH / 64 + 1;

/// Fills the room after a word. A word list never yields it, as its unknown symbols have tags.
const PAD: Symbol = Symbol::OTHER;
const MAX_ROOM: usize = 8;

/// The room shrinks again after this many pages in which no word outgrew it.
const ROOMY_PAGES: usize = 32;

/// Stands for an empty line, and is written as one.
const BLANK: Symbol = Symbol::foreign('\n' as u32);

/// The most symbols that an insertion or a deletion moves in place.
const MAX_MOVED: usize = 48;

/// Every later symbol is foreign, as the last of these is.
const PLANE_TABLE: usize = BLANK.number() + 2;

#[derive(Clone, Debug)]
pub(super) struct Page {
    rules: RuleSet,
    /// Each word between its edges, and then `room` pads.
    symbols: Vec<Symbol>,
    spare: Vec<Symbol>,
    room: usize,
    roomy_pages: usize,
    /// By [`Symbol::number`]. After the classes come the planes of `BLANK` and `PAD`.
    plane_of: Box<[u16; PLANE_TABLE]>,
    plane_count: usize,
    /// One word of each plane, with a place for every `u16` so that none needs checking.
    column: Box<[u64; 1 << 16]>,
    planes: Vec<u64>,
    stride: usize,
}

impl Page {
    pub fn new(rules: &RuleSet, classes: &SymbolClasses) -> Self {
        let mut plane_of = vec![classes.of(Symbol::OTHER) as u16; PLANE_TABLE];
        for symbol in rules.alphabet().symbols() {
            plane_of[symbol.number()] = classes.of(symbol) as u16;
        }
        let count = classes.members().len();
        (plane_of[BLANK.number()], plane_of[PAD.number()]) = (count as u16, count as u16 + 1);
        Self {
            rules: rules.clone(),
            symbols: Vec::new(),
            spare: Vec::new(),
            room: 0,
            roomy_pages: 0,
            plane_of: plane_of.try_into().expect("the table has that length"),
            plane_count: count + 2,
            column: vec![0; 1 << 16]
                .try_into()
                .expect("the column has that length"),
            planes: Vec::new(),
            stride: 0,
        }
    }

    /// The length of a plane, guards included.
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn plane(&self, class: usize) -> &[u64] {
        &self.planes[class * self.stride..][..self.stride]
    }

    /// Takes the next words of the block. Fails if there are none, or one is very long.
    pub fn read(&mut self, words: &mut WordList<'_>) -> bool {
        self.roomy_pages += 1;
        if self.roomy_pages.is_multiple_of(ROOMY_PAGES) {
            self.room = self.room.saturating_sub(1);
        }
        self.symbols.clear();
        while self.symbols.len() < POSITIONS {
            let start = self.symbols.len();
            self.symbols.push(Symbol::START);
            if !words.read_word(&mut self.symbols) {
                self.symbols.pop();
                break;
            } else if self.symbols.len() == start + 1 {
                self.symbols[start] = BLANK;
            } else {
                close_word(&mut self.symbols, self.room);
            }
        }
        !self.symbols.is_empty() && self.index()
    }

    pub fn write(&self, words: &mut WordList<'_>, text: &mut Vec<u8>) {
        words.write_lines(&self.symbols, text);
    }

    /// Draws the planes, unless the page has grown too long.
    fn index(&mut self) -> bool {
        self.stride = (self.symbols.len().div_ceil(64)).next_multiple_of(TILE) + 2 * GUARD;
        if self.symbols.len() > max_length(0) {
            return false;
        }
        self.planes.clear();
        self.planes.resize(self.plane_count * self.stride, 0);
        self.symbols
            .resize(self.symbols.len().next_multiple_of(64), PAD);
        let (column, planes) = (&mut *self.column, &*self.plane_of);
        for (place, symbols) in self.symbols.as_chunks::<64>().0.iter().enumerate() {
            for (bit, &symbol) in symbols.iter().enumerate() {
                column[plane_of(planes, symbol)] |= 1 << bit;
            }
            for (plane, bits) in column[..self.plane_count].iter_mut().enumerate() {
                self.planes[plane * self.stride + GUARD + place] = std::mem::take(bits);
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
        (self.room, self.roomy_pages) = (MAX_ROOM.min(self.room + 1), 0);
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
                Edit::Mutate(symbol) => self.put(gap - 1, *symbol),
                Edit::Map(map) => self.put(gap - 1, map.get(self.symbols[gap - 1])),
                Edit::Delete => {
                    self.put(gap - 1, PAD);
                    self.swap_along(gap - 1, gap..edge + 1);
                    edge -= 1;
                }
                Edit::Insert(symbol) => {
                    edge += 1;
                    self.swap_along(edge, (gap..edge).rev());
                    self.put(gap, *symbol);
                }
            }
        }
        true
    }

    /// Takes the pad at `start` through `places`, each of whose symbols moves to the one before.
    #[inline(always)]
    fn swap_along(&mut self, start: usize, places: impl Iterator<Item = usize>) {
        let (symbols, planes, stride) = (
            &mut self.symbols[..],
            &mut self.planes[GUARD..],
            self.stride,
        );
        let mut flip = |symbol: Symbol, one: usize, other: usize| {
            let plane = plane_of(&self.plane_of, symbol) * stride;
            if one / 64 == other / 64 {
                planes[plane + one / 64] ^= (1 << (one % 64)) ^ (1 << (other % 64));
            } else {
                planes[plane + one / 64] ^= 1 << (one % 64);
                planes[plane + other / 64] ^= 1 << (other % 64);
            }
        };
        let mut free = start;
        for place in places {
            symbols[free] = symbols[place];
            flip(symbols[place], free, place);
            free = place;
        }
        symbols[free] = PAD;
        flip(PAD, start, free);
    }

    /// The 64 bits of a plane from `place` on.
    #[inline]
    fn bits_from(&self, class: usize, place: usize) -> u64 {
        let words = &self.plane(class)[GUARD + place / 64..];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (place % 64)) as u64
    }

    #[inline]
    fn put(&mut self, place: usize, symbol: Symbol) {
        let old = std::mem::replace(&mut self.symbols[place], symbol);
        for flipped in [old, symbol] {
            let plane = plane_of(&self.plane_of, flipped);
            self.planes[plane * self.stride + GUARD + place / 64] ^= 1 << (place % 64);
        }
    }
}

#[inline]
fn plane_of(planes: &[u16; PLANE_TABLE], symbol: Symbol) -> usize {
    planes[symbol.number().min(PLANE_TABLE - 1)].into()
}

#[inline]
fn close_word(symbols: &mut Vec<Symbol>, room: usize) {
    let end = symbols.len() + 1 + room;
    symbols.push(Symbol::END);
    symbols.extend_from_slice(&[PAD; MAX_ROOM]);
    symbols.truncate(end);
}
