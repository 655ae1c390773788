//! What the rules are certain to do to every window of a cube.
//!
//! The network is asked about a window only when no rule matches further right. What lies to the
//! window's left is unknown, and so is what lies to its right, unless the buffer ends there.

use rewrite::{Change, Edit, Pattern, Source, Symbol, SymbolSet};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_STEPS;
use crate::window::{Cube, Cut, INNER};

/// One firing of a base rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    pub pattern: usize,
    /// How far before the end of the window, as earlier steps have left it, the match ends.
    pub offset: usize,
}

/// Why a question about a cube has no answer, or the answer is no.
pub(crate) enum Halt {
    /// The cube's windows differ in a way that matters.
    Cut(Cut),
    /// No rule matches, or not the one expected.
    Otherwise,
    /// It depends on symbols to the left of the window.
    Left,
    /// It depends on symbols to the right of the window.
    Right,
    /// The steps may leave the window as it was.
    Cancels,
}

/// The answer, or `None` for no, unless the cube has to be cut first.
pub(crate) fn unless_cut<T>(answer: Result<T, Halt>) -> Result<Option<T>, Cut> {
    match answer {
        Err(Halt::Cut(cut)) => Err(cut),
        answer => Ok(answer.ok()),
    }
}

/// A cube after some steps.
#[derive(Clone)]
pub(crate) struct Replay<'a> {
    patterns: &'a [Pattern],
    pub cube: Cube,
    /// All the steps in one.
    pub change: Change,
    pub steps: Vec<Step>,
    /// Where each symbol has come from, left to right.
    cells: Vec<Source>,
}

impl<'a> Replay<'a> {
    pub fn new(patterns: &'a [Pattern], cube: Cube) -> Self {
        let change = Change::default();
        Self {
            patterns,
            cells: change.sources(cube.len() - 1),
            cube,
            change,
            steps: Vec::new(),
        }
    }

    /// Replays `steps` on just those windows of `cube` in which each of them matches.
    pub fn assuming(patterns: &'a [Pattern], cube: Cube, steps: &[Step]) -> Option<Self> {
        let mut replay = Self::new(patterns, cube);
        for &step in steps {
            if !replay.is_in_sight(step) {
                return None;
            }
            replay.cube = replay.narrowed(step)?;
            replay.take(step);
        }
        Some(replay)
    }

    /// The windows in which `step` matches, as far as it is in sight.
    pub fn narrowed(&self, step: Step) -> Option<Cube> {
        let mut cube = self.cube.clone();
        for (set, cell) in self.aligned(&self.patterns[step.pattern].slots, step.offset) {
            if let Some(cut) = self.demand(cell, set)? {
                cube[cut.position] = cut.part;
            }
        }
        Some(cube)
    }

    /// The step that the rules take next.
    pub fn next(&self) -> Result<Step, Halt> {
        let started = !self.steps.is_empty();
        if started && self.cube[0].contains(INNER) && self.may_match_further_right() {
            let part = INNER.into();
            return Err(match self.cube[0].only() {
                Some(_) => Halt::Right,
                None => Halt::Cut(Cut { position: 0, part }),
            });
        }
        for offset in 0..if started { self.cells.len() } else { 1 } {
            for (pattern, Pattern { slots, .. }) in self.patterns.iter().enumerate() {
                let step = Step { pattern, offset };
                match self.fit(slots, offset) {
                    None => {}
                    Some(Some(cut)) => return Err(Halt::Cut(cut)),
                    Some(None) if self.is_in_sight(step) => return Ok(step),
                    Some(None) => return Err(Halt::Left),
                }
            }
        }
        Err(if started { Halt::Left } else { Halt::Otherwise })
    }

    pub fn take(&mut self, step: Step) {
        let change = &self.patterns[step.pattern].change;
        self.change = self.change.then(change, step.offset);
        self.cells = self.change.sources(self.cube.len() - 1);
        self.steps.push(step);
    }

    /// Succeeds if the rules begin with `steps` on every window.
    pub fn follow(&mut self, steps: &[Step]) -> Result<(), Halt> {
        for &step in steps {
            if self.next()? != step {
                return Err(Halt::Otherwise);
            }
            self.take(step);
        }
        Ok(())
    }

    /// Takes steps until they have done what `change` does, on every window.
    pub fn explain(&mut self, change: &Change) -> Result<(), Halt> {
        while self.steps.len() < MAX_STEPS {
            self.take(self.next()?);
            if self.has_done(change).map_err(Halt::Cut)? {
                return Ok(());
            }
        }
        Err(Halt::Otherwise)
    }

    /// Whether the steps so far do what `change` does, on every window.
    pub fn has_done(&self, change: &Change) -> Result<bool, Cut> {
        let width = self.cube.len() - 1;
        if unless_cut(self.target())?.is_none() || change.reach() > width {
            return Ok(false);
        }
        if self.change == *change {
            return Ok(true);
        }
        let result = change.sources(width);
        let mut doubt = None;
        for (ours, theirs) in self.cells.iter().zip(&result) {
            match self.agree(ours, theirs) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(cut) => doubt = Some(cut),
            }
        }
        let is_as_long = self.cells.len() == result.len();
        doubt.filter(|_| is_as_long).map_or(Ok(is_as_long), Err)
    }

    /// The steps so far as one change, unless it alters nothing: the buffer would take that for
    /// no firing at all.
    pub fn target(&self) -> Result<&Change, Halt> {
        let mut doubt = None;
        for (back, edit) in self.change.edits() {
            let is_idle = |&symbol: &Symbol| match edit {
                Edit::Mutate(new) => *new == symbol,
                Edit::Map(map) => map.get(symbol) == symbol,
                Edit::Delete | Edit::Insert(_) => false,
            };
            let position = back + 1;
            let Some(set) = self
                .cube
                .get(position)
                .filter(|set| set.iter().any(|s| is_idle(&s)))
            else {
                return Ok(&self.change);
            };
            let part: SymbolSet = set.iter().filter(is_idle).collect();
            doubt = doubt.or((part != *set).then_some(Cut { position, part }));
        }
        Err(doubt.map_or(Halt::Cancels, Halt::Cut))
    }

    fn is_in_sight(&self, step: Step) -> bool {
        self.patterns[step.pattern].slots.len() + step.offset <= self.cells.len()
    }

    /// Whether a match could begin at a changed symbol and end beyond the window.
    fn may_match_further_right(&self) -> bool {
        let untouched = self.change.margin();
        self.patterns.iter().any(|Pattern { slots, .. }| {
            (untouched + 1..slots.len()).any(|inside| self.fit(&slots[..inside], 0).is_some())
        })
    }

    fn aligned<'s>(
        &'s self,
        slots: &'s [SymbolSet],
        offset: usize,
    ) -> impl Iterator<Item = (&'s SymbolSet, &'s Source)> {
        slots.iter().rev().zip(self.cells.iter().rev().skip(offset))
    }

    /// `None` if no window has `slots` at `offset`; otherwise a cut, unless all have.
    fn fit(&self, slots: &[SymbolSet], offset: usize) -> Option<Option<Cut>> {
        let mut rightmost = None;
        for (set, cell) in self.aligned(slots, offset) {
            let cut = self.demand(cell, set)?;
            rightmost = rightmost.or(cut);
        }
        Some(rightmost)
    }

    /// `None` if `cell` is in `set` in no window; otherwise a cut, unless it is in all.
    fn demand(&self, cell: &Source, set: &SymbolSet) -> Option<Option<Cut>> {
        let (position, part) = match cell {
            Source::Mutated(_, symbol) | Source::New(symbol) => {
                return set.contains(*symbol).then_some(None);
            }
            Source::Kept(back) if self.cube[back + 1].is_disjoint(set) => return None,
            Source::Kept(back) if self.cube[back + 1].is_subset(set) => return Some(None),
            Source::Kept(back) => (back + 1, self.cube[back + 1].intersection(set)),
            Source::Mapped(back, map) => (back + 1, map.preimage(set, &self.cube[back + 1])),
        };
        let is_whole = part == self.cube[position];
        (!part.is_empty()).then(|| (!is_whole).then_some(Cut { position, part }))
    }

    /// Whether two cells hold the same symbol in every window.
    fn agree(&self, one: &Source, other: &Source) -> Result<bool, Cut> {
        let read = |cell: &Source| match *cell {
            Source::Kept(back) | Source::Mapped(back, _) => Some(back + 1),
            Source::Mutated(..) | Source::New(_) => None,
        };
        let value = |cell: &Source, symbol| match cell {
            Source::Kept(_) => symbol,
            Source::Mapped(_, map) => map.get(symbol),
            Source::Mutated(_, new) | Source::New(new) => *new,
        };
        let agree_on = |&symbol: &Symbol| value(one, symbol) == value(other, symbol);
        let position = match (read(one), read(other)) {
            (None, None) => return Ok(agree_on(&Symbol::OTHER)),
            (Some(ours), Some(theirs)) if ours != theirs => return Ok(false),
            _ if one == other => return Ok(true),
            (Some(position), _) | (_, Some(position)) => position,
        };
        let part: SymbolSet = self.cube[position].iter().filter(agree_on).collect();
        if part.is_empty() || part == self.cube[position] {
            return Ok(!part.is_empty());
        }
        Err(Cut { position, part })
    }
}
