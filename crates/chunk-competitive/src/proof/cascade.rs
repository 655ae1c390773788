//! What can go wrong with a chunk in a cascade.
//!
//! A chunk fires in its first rule's turn and writes early what later rules would write. So two
//! versions of one stretch of the word go through the later rules: the first rule's result, and the
//! chunk's. The chunk is safe if they become equal while the rest of the word, which is unknown at
//! every stage, fares the same beside either.

use rewrite::{Pattern, RuleSet, Site, select_sites};

use super::preimage::{before_stage, may_bring_about};
use super::{Claim, Doubt, Hazard, simplified};
use crate::condition::{Condition, placed};
use crate::sketch::Sketch;

/// More hazards than this are not followed back through the stages.
const MAX_HAZARDS: usize = 256;

/// The first rule's result and the chunk's.
type Versions = [Sketch; 2];

/// One rule's turn.
struct Stage<'a> {
    /// The rule's patterns, in the order in which they claim a site.
    patterns: &'a [Pattern],
    before: Versions,
    /// The sites that every input has, in each version.
    sites: [Vec<Match>; 2],
}

/// A pattern of a stage at a position.
#[derive(Clone, Copy)]
struct Match {
    pattern: usize,
    end: isize,
    target: (isize, isize),
}

impl Match {
    fn new(patterns: &[Pattern], pattern: usize, end: isize) -> Self {
        let Pattern { slots, target, .. } = &patterns[pattern];
        let position = |slot| end - slots.len() as isize + slot as isize;
        Self {
            pattern,
            end,
            target: (position(target.start), position(target.end)),
        }
    }

    fn inserts(&self) -> bool {
        self.target.0 == self.target.1
    }
}

/// The inputs on which a later rule might tell the two versions apart, or disturb the chain.
pub(super) fn hazards(rules: &RuleSet, claim: &Claim) -> Result<Vec<Hazard>, Doubt> {
    let first = &rules.patterns()[claim.trace[0].pattern];
    let later = (rules.patterns()).partition_point(|pattern| pattern.rule <= first.rule);
    let later = &rules.patterns()[later..];
    let mut versions = [0, 1].map(|_| Sketch::new(claim.input.clone()));
    versions[0].write(&first.change, 0);
    versions[1].write(claim.change, claim.end);

    let (mut stages, met) = run(later, versions.clone());
    if !met {
        let in_trace =
            |rule| (claim.trace.iter()).any(|s| rules.patterns()[s.pattern].rule == rule);
        let fired = stages.iter().filter(|stage| stage.fires());
        let mut fired = fired.map(|stage| stage.patterns[0].rule);
        return Err(fired
            .find(|&rule| !in_trace(rule))
            .map_or(Doubt::OtherResult, Doubt::Disturbed));
    }
    let firings = |version| -> usize { stages.iter().map(|stage| stage.firings(version)).sum() };
    if firings(1) >= firings(0) {
        return Err(Doubt::NoSaving);
    }
    // Context that only the first rule reads may change later without harm.
    for shorten in [Sketch::without_first, Sketch::without_last] {
        while let (Some(plain), Some(chunked)) = (shorten(&versions[0]), shorten(&versions[1])) {
            versions = match run(later, [plain.clone(), chunked.clone()]) {
                (shorter, true) => {
                    stages = shorter;
                    [plain, chunked]
                }
                _ => break,
            };
        }
    }

    let mut hazards: Vec<Hazard> = Vec::new();
    for stage in stages.iter().rev() {
        let mut earlier = stage.hazards();
        let affected =
            |hazard: &mut Hazard| may_bring_about(&hazard.input, stage.patterns, &stage.before[0]);
        for Hazard { input, rule } in hazards.extract_if(.., affected) {
            let inputs = before_stage(&input, stage.patterns, &stage.before[0]);
            let inputs = inputs.ok_or(Doubt::TooManyExceptions)?;
            earlier.extend(inputs.into_iter().map(|input| Hazard { input, rule }));
            if earlier.len() > 8 * MAX_HAZARDS {
                return Err(Doubt::TooManyExceptions);
            }
        }
        hazards = simplified(hazards, earlier);
        if hazards.len() > MAX_HAZARDS {
            return Err(Doubt::TooManyExceptions);
        }
    }
    let possible = hazards.into_iter().filter_map(|Hazard { input, rule }| {
        let input = input.and(&claim.input)?;
        Some(Hazard { input, rule })
    });
    Ok(possible.collect())
}

/// Takes both versions through the rules until they are equal, and says whether they became so.
fn run(later: &[Pattern], mut versions: Versions) -> (Vec<Stage<'_>>, bool) {
    let mut stages = Vec::new();
    for patterns in later.chunk_by(|a, b| a.rule == b.rule) {
        if versions[0].agrees_with(&versions[1]) {
            break;
        }
        let before = versions.clone();
        let sites = [0, 1].map(|version| certain_sites(patterns, &before[version]));
        for (version, sites) in versions.iter_mut().zip(&sites) {
            // Left to right, since a change moves only what lies on its left.
            for site in sites {
                let pattern = &patterns[site.pattern];
                version.write(&pattern.change, site.end);
            }
        }
        stages.push(Stage {
            patterns,
            before,
            sites,
        });
    }
    let met = versions[0].agrees_with(&versions[1]);
    (stages, met)
}

/// The sites of one rule that lie within the sketch and match on every input.
fn certain_sites(patterns: &[Pattern], sketch: &Sketch) -> Vec<Match> {
    let span = sketch.span();
    let mut sites = Vec::new();
    for (index, pattern) in patterns.iter().enumerate() {
        for end in span.start + pattern.slots.len() as isize..=span.end {
            let matching = sketch.inputs_passing(placed(&pattern.slots, end));
            if matching.as_ref() == Some(sketch.input()) {
                let (from, to) = Match::new(patterns, index, end).target;
                sites.push(Site {
                    start: (from - span.start) as usize,
                    end: (to - span.start) as usize,
                    pattern: index,
                });
            }
        }
    }
    select_sites(&mut sites);
    let place = |site: Site| {
        let Pattern { slots, target, .. } = &patterns[site.pattern];
        let end = site.end + slots.len() - target.end;
        Match::new(patterns, site.pattern, span.start + end as isize)
    };
    sites.into_iter().map(place).collect()
}

/// A match that reads the stretch and writes beside it: its pattern, which side, how far away, and
/// on what inputs.
type Onlooker = (usize, bool, isize, Condition);

impl Stage<'_> {
    fn firings(&self, version: usize) -> usize {
        let changes = |site: &&Match| !self.patterns[site.pattern].change.is_empty();
        self.sites[version].iter().filter(changes).count()
    }

    fn fires(&self) -> bool {
        self.sites.iter().any(|sites| !sites.is_empty())
    }

    /// Uncertain matches that write in the stretch, and those beside it that only one version has.
    fn hazards(&self) -> Vec<Hazard> {
        let mut inputs = Vec::new();
        let [plain, chunked] = [0, 1].map(|version| self.survey(version, &mut inputs));
        for (own, other) in [(&plain, &chunked), (&chunked, &plain)] {
            let one_sided = own.iter().filter(|onlooker| !other.contains(onlooker));
            inputs.extend(one_sided.map(|onlooker| onlooker.3.clone()));
        }
        let rule = self.patterns[0].rule;
        Vec::from_iter(inputs.into_iter().map(|input| Hazard { input, rule }))
    }

    fn survey(&self, version: usize, intruders: &mut Vec<Condition>) -> Vec<Onlooker> {
        let sketch = &self.before[version];
        let span = sketch.span();
        // An insertion competes with any site that it touches, even at the stretch's very ends.
        let inserts = self.sites.iter().flatten().any(Match::inserts);
        let crowded = self.fires() || self.before.iter().any(|sketch| sketch.span().is_empty());
        let mut onlookers = Vec::new();
        for (index, pattern) in self.patterns.iter().enumerate() {
            let width = pattern.slots.len() as isize;
            for end in span.start..=span.end + width {
                let found = Match::new(self.patterns, index, end);
                let (from, to) = found.target;
                let margin = isize::from(inserts || (crowded && found.inserts()));
                let intrudes = from < span.end + margin && to > span.start - margin;
                let reads = end > span.start && end - width < span.end;
                let outranked = |site: &Match| site.target.0 == from && site.pattern <= index;
                if !(intrudes || reads) || self.sites[version].iter().any(outranked) {
                    continue;
                }
                let Some(input) = sketch.inputs_passing(placed(&pattern.slots, end)) else {
                    continue;
                };
                if intrudes {
                    intruders.push(input);
                } else if to <= span.start {
                    onlookers.push((index, false, span.start - to, input));
                } else {
                    onlookers.push((index, true, from - span.end, input));
                }
            }
        }
        onlookers
    }
}
