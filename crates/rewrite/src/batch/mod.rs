//! Runs a cascade on hundreds of words at once.
//!
//! The words lie end to end, and each class of symbols has a plane with a bit for each position.
//! A pattern's matches are then the AND of its slots' planes, shifted into line, so a rule costs
//! a few instructions for 64 positions however long its contexts are.

mod page;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};
use rustc_hash::FxHashMap;

use crate::rules::slot_sets;
use crate::{RuleSet, Site, SymbolClasses, WordList, select_sites};
use page::{GUARD, Page, TILE};

/// With more planes than this to combine, reading each word through an automaton is faster.
const MAX_WORK: usize = 30_000;

/// [`TILE`] words of a plane.
type Tile<S> = [u64x8<S>; 2];

/// One rule, as operations on planes.
#[derive(Clone, Debug, Default)]
struct Stage {
    /// The classes in each distinct set that the rule reads.
    sets: Vec<Vec<usize>>,
    /// Each pattern's index, and the set in each of its slots.
    patterns: Vec<(usize, Vec<usize>)>,
    can_overlap: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Batch {
    rules: RuleSet,
    stages: Option<Vec<Stage>>,
    page: Page,
    unions: Vec<u64>,
    level: Level,
    sites: Vec<Site>,
}

impl Batch {
    pub fn new(rules: &RuleSet) -> Self {
        let classes = SymbolClasses::new(rules.alphabet().len(), slot_sets(rules.patterns()));
        Self {
            rules: rules.clone(),
            stages: stages(rules, &classes),
            page: Page::new(rules, &classes),
            unions: Vec::new(),
            level: Level::new(),
            sites: Vec::new(),
        }
    }

    /// Rewrites the block's words, but leaves the rest unread where they near a limit of size.
    pub fn rewrite(&mut self, words: &mut WordList<'_>, text: &mut Vec<u8>) {
        let Some(stages) = self.stages.take() else {
            return;
        };
        loop {
            let bookmark = words.bookmark();
            if !self.page.read(words) || !stages.iter().all(|stage| self.run(stage)) {
                words.go_back(bookmark);
                break;
            }
            self.page.write(words, text);
        }
        self.stages = Some(stages);
    }

    fn run(&mut self, stage: &Stage) -> bool {
        dispatch!(self.level, simd => self.find_sites(simd, stage));
        if stage.can_overlap {
            select_sites(&mut self.sites);
        }
        self.page.change(&self.sites)
    }

    #[inline(always)]
    fn find_sites<S: Simd>(&mut self, simd: S, stage: &Stage) {
        let stride = self.page.stride();
        let tiles = (GUARD..stride - GUARD).step_by(TILE);
        self.unions
            .resize(self.unions.len().max(stage.sets.len() * stride), 0);
        for (classes, union) in stage.sets.iter().zip(self.unions.chunks_exact_mut(stride)) {
            if classes.len() > 1 {
                union[..GUARD].fill(0);
                union[stride - GUARD..].fill(0);
                for first in tiles.clone() {
                    let mut bits = [0; TILE];
                    for &class in classes {
                        let plane = tile(self.page.plane(class), first);
                        (0..TILE).for_each(|word| bits[word] |= plane[word]);
                    }
                    union[first..][..TILE].copy_from_slice(&bits);
                }
            }
        }
        self.sites.clear();
        for &(pattern, ref sets) in &stage.patterns {
            let target = &self.rules.patterns()[pattern].target;
            for first in tiles.clone() {
                let mut matches = [u64x8::splat(simd, u64::MAX); 2];
                for (slot, &set) in sets.iter().enumerate() {
                    let plane = match stage.sets[set][..] {
                        [class] => self.page.plane(class),
                        _ => &self.unions[set * stride..],
                    };
                    intersect(simd, &mut matches, plane, first * 64 + slot - target.start);
                }
                for_each_bit(simd, matches, |bit| {
                    let start = (first - GUARD) * 64 + bit;
                    self.sites.push(Site {
                        start,
                        end: start + target.len(),
                        pattern,
                    });
                });
            }
        }
    }
}

#[inline(always)]
fn tile(plane: &[u64], first: usize) -> &[u64; TILE] {
    plane[first..]
        .first_chunk()
        .expect("a plane is whole tiles between its guards")
}

/// Keeps each bit of `matches` whose counterpart in `plane`, `offset` bits further on, is set.
#[inline(always)]
fn intersect<S: Simd>(simd: S, matches: &mut Tile<S>, plane: &[u64], offset: usize) {
    let (words, shift) = (&plane[offset / 64..][..TILE + 1], offset as u32 % 64);
    for (half, matches) in matches.iter_mut().enumerate() {
        let low = u64x8::from_slice(simd, &words[8 * half..][..8]);
        let high = u64x8::from_slice(simd, &words[8 * half + 1..][..8]);
        *matches &= (low >> shift) | ((high + high) << (63 - shift));
    }
}

/// Visits the set bits in rising order, with one branch that is hard to predict and not one for
/// each word.
#[inline(always)]
fn for_each_bit<S: Simd>(simd: S, [low, high]: Tile<S>, mut visit: impl FnMut(usize)) {
    let zero = u64x8::splat(simd, 0);
    let mut in_use =
        0xffff ^ (low.simd_eq(zero).to_bitmask() | high.simd_eq(zero).to_bitmask() << 8);
    let mut words = [0; TILE];
    low.store_slice(&mut words[..8]);
    high.store_slice(&mut words[8..]);
    while in_use != 0 {
        let place = in_use.trailing_zeros() as usize % TILE;
        visit(place * 64 + words[place].trailing_zeros() as usize);
        words[place] &= words[place] - 1;
        in_use &= in_use - u64::from(words[place] == 0);
    }
}

fn stages(rules: &RuleSet, classes: &SymbolClasses) -> Option<Vec<Stage>> {
    let mut work = 0;
    let by_rule = rules.patterns().chunk_by(|a, b| a.rule == b.rule);
    let mut indices = 0..;
    let stages = by_rule.map(|patterns| {
        let mut stage = Stage {
            can_overlap: patterns.len() > 1 || patterns[0].target.len() > 1,
            ..Stage::default()
        };
        let mut known = FxHashMap::default();
        for (pattern, index) in patterns.iter().zip(&mut indices) {
            let sets = pattern.slots.iter().map(|slot| {
                work += 2;
                *known.entry(slot).or_insert_with(|| {
                    let mut members = Vec::from_iter(slot.iter().map(|symbol| classes.of(symbol)));
                    members.sort_unstable();
                    members.dedup();
                    work += members.len();
                    stage.sets.push(members);
                    stage.sets.len() - 1
                })
            });
            let sets = sets.collect();
            stage.patterns.push((index, sets));
            if work > MAX_WORK {
                return None;
            }
        }
        Some(stage)
    });
    stages.collect()
}
