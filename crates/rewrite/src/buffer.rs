//! The string buffer, and the shift-and-fire loop that the symbolic engine and both chunkers share.

use crate::limits::{max_firings, max_length};
use crate::{Change, RuleSet, Runaway, Step, Symbol, Trace};

/// Firings that are watched after a limit is passed, to tell the user what goes on.
const WATCHED_FIRINGS: usize = 24;

/// Symbols that may lie between the window and the gap before the gap is moved.
const GAP_SLACK: usize = 64;

/// How far from a window's end some [`Units`] look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The symbols before the end that decide whether a unit fires.
    pub behind: usize,
    /// The symbols after the end that may decide which unit fires, but not whether one does.
    pub ahead: usize,
}

/// The question to some [`Units`]: does one fire on the window that ends at `symbols[..end]`?
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// The buffer from its left edge to [`Reach::ahead`] past `end`, or to its right edge.
    pub symbols: &'a [Symbol],
    /// The number of symbols up to the window's end.
    pub end: usize,
    /// The symbols between `end` and the buffer's right edge.
    pub offset: usize,
}

/// A unit's answer to a [`View`].
#[derive(Clone, Copy, Debug)]
pub struct Firing<'a> {
    /// Which unit fires.
    pub unit: usize,
    /// The place in [`View::symbols`] that the change counts back from.
    pub end: usize,
    /// What it writes to the change buffer.
    pub change: &'a Change,
    /// The firings of base rules that it stands for, which the loop guard counts.
    pub steps: usize,
}

/// Whatever reads the string buffer and writes the change buffer: rules or a network.
pub trait Units {
    /// How far [`respond`](Self::respond) looks.
    fn reach(&self) -> Reach;

    /// The unit that fires on this window, if any. Windows are offered from right to left, and
    /// again only after a change within their reach.
    fn respond(&mut self, view: View<'_>) -> Option<Firing<'_>>;

    /// Whether the unit that has just responded knows that none will fire after it, which saves
    /// the search. It is asked only about a presentation's first firing.
    fn fired_last(&self) -> bool {
        false
    }

    /// A presentation has ended: one symbol was shifted in, and nothing fires any more.
    fn settled(&mut self) {}
}

/// The paper's string buffer, into which symbols are shifted from the right.
#[derive(Clone, Debug)]
pub struct StringBuffer {
    rules: RuleSet,
    /// The word up to a gap that follows the firings, so that none of them moves the whole word.
    left: Vec<Symbol>,
    /// What lies after the gap, last symbol first.
    right: Vec<Symbol>,
    /// The symbols of `left` that have left the buffer.
    floor: usize,
    shifted: usize,
    max_length: usize,
}

/// Where one presentation stands. Places count symbols from the word's beginning.
struct Presentation {
    /// The next window end to offer. Nothing fires further right.
    end: usize,
    /// The lowest window end at which something might fire.
    low: usize,
    firings: usize,
    steps_left: usize,
}

impl StringBuffer {
    /// An empty buffer of the size that `rules` declare.
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            rules: rules.clone(),
            left: Vec::new(),
            right: Vec::new(),
            floor: 0,
            shifted: 0,
            max_length: 0,
        }
    }

    /// Shifts in `#`, each symbol of `word` and `#`, and lets `units` fire after each shift.
    /// Leaves the result in `word`, and returns the number of firings.
    pub fn run<U: Units + ?Sized>(
        &mut self,
        units: &mut U,
        word: &mut Vec<Symbol>,
        mut trace: Trace<'_>,
    ) -> Result<usize, Runaway> {
        self.reset(&[], word.len());
        let size = self.rules.buffer().unwrap_or(usize::MAX);
        let mut firings = 0;
        for place in 0..word.len() + 2 {
            let edge = if place == 0 {
                Symbol::START
            } else {
                Symbol::END
            };
            self.left
                .push(*word.get(place.wrapping_sub(1)).unwrap_or(&edge));
            self.floor = self.floor.max(self.left.len().saturating_sub(size));
            let symbols = &self.left[self.floor..];
            let end = symbols.len();
            // Most shifts fire nothing, and need none of the bookkeeping.
            if let Some(firing) = units.respond(View {
                symbols,
                end,
                offset: 0,
            }) {
                self.shifted = place + 1;
                let mut presentation = self.begin(self.left.len());
                let changed = self.fire(firing, &mut presentation, &mut trace);
                if units.fired_last() {
                    firings += presentation.firings;
                } else {
                    self.advance(changed, units.reach(), &mut presentation);
                    firings += self.finish(units, presentation, &mut trace)?;
                }
            }
            units.settled();
        }
        if firings > 0 {
            word.clear();
            word.extend_from_slice(&self.left[1..self.left.len() - 1]);
        }
        Ok(firings)
    }

    /// Runs one presentation on a buffer that holds `contents`, with no edges added. Leaves the
    /// result in `contents`, and returns the number of firings.
    pub fn settle<U: Units + ?Sized>(
        &mut self,
        units: &mut U,
        contents: &mut Vec<Symbol>,
        mut trace: Trace<'_>,
    ) -> Result<usize, Runaway> {
        self.reset(contents, contents.len());
        let presentation = self.begin(1);
        let firings = self.finish(units, presentation, &mut trace)?;
        units.settled();
        contents.clone_from(&self.left);
        Ok(firings)
    }

    #[inline]
    fn reset(&mut self, contents: &[Symbol], length: usize) {
        self.left.clear();
        self.left.extend_from_slice(contents);
        self.right.clear();
        (self.floor, self.shifted) = (0, contents.len());
        self.max_length = max_length(length);
    }

    #[inline]
    fn len(&self) -> usize {
        self.left.len() + self.right.len()
    }

    #[inline]
    fn begin(&self, low: usize) -> Presentation {
        Presentation {
            end: self.left.len(),
            low,
            firings: 0,
            steps_left: max_firings(self.left.len() - self.floor),
        }
    }

    /// Fires until nothing does, and returns the presentation's number of firings.
    fn finish<U: Units + ?Sized>(
        &mut self,
        units: &mut U,
        mut presentation: Presentation,
        trace: &mut Trace<'_>,
    ) -> Result<usize, Runaway> {
        let reach = units.reach();
        while presentation.end >= presentation.low {
            if presentation.steps_left == 0 || self.len() > self.max_length {
                return Err(self.runaway(units, presentation));
            }
            self.offer(units, reach, &mut presentation, trace);
        }
        self.move_gap(self.len());
        Ok(presentation.firings)
    }

    #[inline]
    fn offer<U: Units + ?Sized>(
        &mut self,
        units: &mut U,
        reach: Reach,
        presentation: &mut Presentation,
        trace: &mut Trace<'_>,
    ) {
        let seen = self.len().min(presentation.end + reach.ahead);
        if !(seen..seen + GAP_SLACK).contains(&self.left.len()) {
            self.move_gap(seen);
        }
        let view = View {
            symbols: &self.left[self.floor..seen],
            end: presentation.end - self.floor,
            offset: self.len() - presentation.end,
        };
        let changed = units
            .respond(view)
            .and_then(|firing| self.fire(firing, presentation, trace));
        self.advance(changed, reach, presentation);
    }

    fn move_gap(&mut self, place: usize) {
        if place < self.left.len() {
            self.right.extend(self.left.drain(place..).rev());
        } else if place > self.left.len() {
            let kept = self.len() - place;
            self.left.extend(self.right.drain(kept..).rev());
        }
    }

    /// Applies the change buffer. Returns the end of the changed stretch, unless nothing changed.
    #[inline]
    fn fire(
        &mut self,
        firing: Firing<'_>,
        presentation: &mut Presentation,
        trace: &mut Trace<'_>,
    ) -> Option<usize> {
        let end = self.floor + firing.end;
        if let Some(trace) = trace {
            self.report(firing, trace);
        }
        let (length, tail) = (self.left.len(), self.left.len() - end);
        if !firing.change.apply_within(&mut self.left, self.floor, tail) {
            return None;
        }
        let first_changed = end.saturating_sub(firing.change.reach()).max(self.floor);
        presentation.low = presentation.low.min(first_changed + 1);
        presentation.end = (presentation.end + self.left.len()).saturating_sub(length);
        presentation.firings += 1;
        presentation.steps_left = presentation.steps_left.saturating_sub(firing.steps.max(1));
        Some((self.left.len() - tail).saturating_sub(firing.change.margin()))
    }

    /// Moves to the next window leftwards, or after a change to the last one that can see it.
    #[inline]
    fn advance(&self, changed: Option<usize>, reach: Reach, presentation: &mut Presentation) {
        presentation.end = match changed {
            Some(end) => presentation
                .end
                .max((end + reach.behind).saturating_sub(1))
                .min(self.len()),
            None => presentation.end - 1,
        };
    }

    #[cold]
    fn report(&mut self, firing: Firing<'_>, trace: &mut dyn FnMut(Step)) {
        let shown = self.len().min(self.floor + firing.end + Step::CONTEXT);
        self.move_gap(shown.max(self.left.len()));
        let mut step = Step::new(
            firing.unit,
            &self.left[self.floor..],
            firing.end,
            firing.change,
        );
        step.start += self.floor;
        step.shifted = self.shifted;
        if step.before != step.after {
            trace(step);
        }
    }

    /// Watches a few more firings, to name the rules and the forms.
    #[cold]
    fn runaway<U: Units + ?Sized>(
        &mut self,
        units: &mut U,
        mut presentation: Presentation,
    ) -> Runaway {
        let (rules, reach) = (self.rules.clone(), units.reach());
        let (length, last) = (self.len(), presentation.firings + WATCHED_FIRINGS);
        let (mut fired, mut forms) = (Vec::new(), Vec::new());
        let mut watch = |step: Step| {
            let mut windows = (0..=step.before.len()).rev().map(|end| &step.before[..end]);
            fired.extend(windows.find_map(|window| {
                let mut patterns = rules.patterns().iter();
                patterns
                    .find(|pattern| pattern.matches_end(window))
                    .map(|pattern| pattern.rule)
            }));
            let place = step.after.len() - step.offset;
            forms.push(Runaway::form(rules.alphabet(), &step.after, place));
        };
        while presentation.end >= presentation.low && presentation.firings < last {
            self.offer(units, reach, &mut presentation, &mut Some(&mut watch));
        }
        if forms.is_empty() {
            forms.push(Runaway::form(rules.alphabet(), &self.left, self.left.len()));
        }
        let grows = self.len() > self.max_length || self.len() > length + 1;
        Runaway::new(&rules, grows, &fired, forms)
    }
}
