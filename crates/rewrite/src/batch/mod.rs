//! Runs a cascade on hundreds of words at once.
//!
//! The words lie end to end, and each class of symbols has a plane with a bit for each position.
//! A pattern's matches are then the AND of its slots' planes, shifted into line, so a rule costs
//! a few instructions for 64 positions however long its contexts are.

mod page;

use rustc_hash::FxHashMap;

use crate::rules::slot_sets;
use crate::symbol::ones;
use crate::{RuleSet, Site, SymbolClasses, WordList, select_sites};
use page::{GUARD, Page};

/// With more planes than this to combine, reading each word through an automaton is faster.
const MAX_WORK: usize = 30_000;

/// One rule, as operations on planes.
#[derive(Clone, Debug, Default)]
struct Stage {
    /// The classes in each distinct set that the rule reads.
    sets: Vec<Vec<usize>>,
    /// Each pattern's index, and the set in each of its slots.
    patterns: Vec<(usize, Vec<usize>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Batch {
    rules: RuleSet,
    stages: Option<Vec<Stage>>,
    page: Page,
    unions: Vec<u64>,
    matches: Vec<u64>,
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
            matches: Vec::new(),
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
        self.find_sites(stage);
        self.page.change(&self.sites)
    }

    fn find_sites(&mut self, stage: &Stage) {
        let stride = self.page.stride();
        self.unions
            .resize(self.unions.len().max(stage.sets.len() * stride), 0);
        for (classes, union) in stage.sets.iter().zip(self.unions.chunks_exact_mut(stride)) {
            if let [first, second, rest @ ..] = &classes[..] {
                let pairs = self.page.plane(*first).iter().zip(self.page.plane(*second));
                union
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(word, (a, b))| *word = a | b);
                for &class in rest {
                    union
                        .iter_mut()
                        .zip(self.page.plane(class))
                        .for_each(|(word, bits)| *word |= bits);
                }
            }
        }
        self.sites.clear();
        for (index, sets) in &stage.patterns {
            let target = &self.rules.patterns()[*index].target;
            self.matches.clear();
            self.matches.resize(stride - 2 * GUARD, u64::MAX);
            for (slot, &set) in sets.iter().enumerate() {
                let plane = match stage.sets[set][..] {
                    [class] => self.page.plane(class),
                    _ => &self.unions[set * stride..][..stride],
                };
                intersect(&mut self.matches, plane, GUARD * 64 + slot - target.start);
            }
            self.sites.extend(ones(&self.matches).map(|start| Site {
                start,
                end: start + target.len(),
                pattern: *index,
            }));
        }
        select_sites(&mut self.sites);
    }
}

/// Keeps each bit of `matches` whose counterpart in `plane`, `offset` bits further on, is set.
#[inline]
fn intersect(matches: &mut [u64], plane: &[u64], offset: usize) {
    let (plane, shift) = (&plane[offset / 64..], offset % 64);
    if shift == 0 {
        matches
            .iter_mut()
            .zip(plane)
            .for_each(|(word, bits)| *word &= bits);
    } else {
        for (word, (low, high)) in matches.iter_mut().zip(plane.iter().zip(&plane[1..])) {
            *word &= (low >> shift) ^ (high << (64 - shift));
        }
    }
}

fn stages(rules: &RuleSet, classes: &SymbolClasses) -> Option<Vec<Stage>> {
    let mut work = 0;
    let by_rule = rules.patterns().chunk_by(|a, b| a.rule == b.rule);
    let mut indices = 0..;
    let stages = by_rule.map(|patterns| {
        let mut stage = Stage::default();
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
