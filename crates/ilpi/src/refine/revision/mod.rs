//! Rounds what a network has learned to whole edits of its theory.
//!
//! The network proposes conditions ([`Hints`]). An edit is kept when the rows that it puts right
//! are worth more than it costs to describe ([`Costs`]). Refinement judges against the labels,
//! and rule extraction against the network's own answers.

mod difference;
mod edits;
mod hints;
mod wants;

use std::collections::BTreeSet;

use super::draft::{Draft, Frame, Rule};
use super::inputs::Inputs;
use crate::Literal;
use crate::bits::{self, Bits, Facts};
pub(super) use difference::{Costs, Difference};
use edits::{FALSE, TRUE};
pub(super) use hints::{Hints, MOST_HEADS, strongest};
use wants::Wants;

/// The work on a clause grows with the square of its conditions, so a wider one is left alone.
const WIDEST_EDITED: usize = 200;
/// The most edits in one round.
const MOST_EDITS: usize = 200;
/// A smaller saving is rounding error.
const LEAST_SAVING: f64 = 1e-6;

/// What a draft is judged by.
pub(super) struct Judge {
    pub frame: Frame,
    /// The rows of each class.
    pub targets: Vec<Bits>,
    /// The cost of each number of wrong rows, from none to all.
    pub penalties: Vec<f64>,
    pub costs: Costs,
    /// The weight of the costs against the penalties.
    pub caution: f64,
}

/// A change to the clauses of one head.
struct Edit {
    /// The head's place among the hints.
    site: usize,
    /// The clause that is changed or, past the last, the spare unit that a new one comes from.
    rule: usize,
    body: Option<Vec<Literal>>,
}

/// The best edit so far, and what it saves.
struct Best {
    saving: f64,
    edit: Option<Edit>,
}

impl Judge {
    fn words(&self) -> usize {
        self.targets[0].len()
    }

    fn hits(&self, heads: &[Bits]) -> Bits {
        let hits = |word| self.frame.hits(heads, &self.targets, word);
        (0..self.words()).map(hits).collect()
    }

    /// The rows that `draft` gets wrong.
    pub fn wrong_rows(&self, draft: &Draft, inputs: &Inputs) -> Vec<usize> {
        let hits = self.hits(&draft.truths(&self.frame, &inputs.bits, self.words()));
        (0..inputs.rows)
            .filter(|&row| !bits::get(&hits, row))
            .collect()
    }

    /// The penalty for the wrong rows of `draft` plus the cost of its edits. Less is better.
    pub fn score(&self, draft: &Draft, inputs: &Inputs) -> f64 {
        self.penalties[self.wrong_rows(draft, inputs).len()]
            + self.caution * self.costs.of_draft(draft, inputs)
    }

    /// Makes the edit that lowers the score most, until none does. Returns whether any did.
    pub fn improve(&self, draft: &mut Draft, inputs: &mut Inputs, hints: &mut [Hints]) -> bool {
        for count in 0..MOST_EDITS {
            let Some(Edit { site, rule, body }) = self.best_edit(draft, inputs, hints) else {
                return count > 0;
            };
            let hints = &mut hints[site];
            let rules = &mut draft.rules[hints.head];
            match body {
                Some(body) if rule < rules.len() => rules[rule].body = body,
                Some(body) => {
                    hints.clauses.push(hints.spares[rule - rules.len()].clone());
                    rules.push(Rule {
                        body,
                        fixed: false,
                        origin: None,
                    });
                }
                None => {
                    rules.remove(rule);
                    hints.clauses.remove(rule);
                }
            }
        }
        true
    }

    fn best_edit(&self, draft: &Draft, inputs: &mut Inputs, hints: &[Hints]) -> Option<Edit> {
        let mut heads = draft.truths(&self.frame, &inputs.bits, self.words());
        let hits = self.hits(&heads);
        let wrong = inputs.rows - bits::count(hits.iter().copied());
        let mut users = vec![Vec::new(); heads.len()];
        for (place, &head) in self.frame.order.iter().enumerate() {
            draft.uses(head).iter().for_each(|&u| users[u].push(place));
        }
        let mut best = Best {
            saving: LEAST_SAVING,
            edit: None,
        };
        for (site, hints) in hints.iter().enumerate() {
            let flipped = self.hits_if_flipped(hints.head, draft, inputs, &mut heads, &users);
            let of_word = |((hit, flipped), truth): ((&bits::Word, &bits::Word), &bits::Word)| {
                let (stay, flip) = (hit & !flipped, flipped & !hit);
                (stay & truth | flip & !truth, stay & !truth | flip & truth)
            };
            let (on, off) = hits
                .iter()
                .zip(&flipped)
                .zip(&heads[hints.head])
                .map(of_word)
                .unzip();
            let mut search = Search {
                judge: self,
                rules: &draft.rules[hints.head],
                heads: &heads,
                inputs,
                hints,
                site,
                wrong,
                best: &mut best,
            };
            search.head(&Wants { on, off });
        }
        best.edit
    }

    /// The rows that would be right if `head` were reversed in every row. `users` gives, for each
    /// head, the places in the frame's order of those that name it. `heads` is left as it was.
    fn hits_if_flipped(
        &self,
        head: usize,
        draft: &Draft,
        inputs: &Inputs,
        heads: &mut [Bits],
        users: &[Vec<usize>],
    ) -> Bits {
        let flipped = heads[head].iter().map(|word| !word).collect();
        let mut saved = vec![(head, std::mem::replace(&mut heads[head], flipped))];
        let mut stale: BTreeSet<usize> = users[head].iter().copied().collect();
        while let Some(place) = stale.pop_first() {
            let user = self.frame.order[place];
            let facts = Facts {
                features: &inputs.bits,
                heads,
            };
            let truth = draft.truth(user, facts, self.words());
            if truth != heads[user] {
                saved.push((user, std::mem::replace(&mut heads[user], truth)));
                stale.extend(&users[user]);
            }
        }
        let hits = self.hits(heads);
        saved
            .into_iter()
            .for_each(|(head, truth)| heads[head] = truth);
        hits
    }
}

/// The search among the edits to one head.
struct Search<'a> {
    judge: &'a Judge,
    rules: &'a [Rule],
    heads: &'a [Bits],
    inputs: &'a mut Inputs,
    hints: &'a Hints,
    site: usize,
    /// The rows that are wrong before any edit.
    wrong: usize,
    best: &'a mut Best,
}

impl Search<'_> {
    fn facts(&self) -> Facts<'_> {
        Facts {
            features: &self.inputs.bits,
            heads: self.heads,
        }
    }

    fn head(&mut self, wants: &Wants) {
        // Where one clause holds, and where a second does.
        let (mut once, mut twice) = (vec![0; wants.on.len()], vec![0; wants.on.len()]);
        for (word, (once, twice)) in once.iter_mut().zip(&mut twice).enumerate() {
            for truth in self
                .rules
                .iter()
                .map(|rule| self.facts().all(&rule.body, word))
            {
                (*once, *twice) = (*once | truth, *twice | *once & truth);
            }
        }
        for (index, rule) in self
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| !rule.fixed)
        {
            let others =
                |word: usize| twice[word] | once[word] & !self.facts().all(&rule.body, word);
            self.clause(index, &wants.of_part(|_| !0, others));
        }
        let wants = wants.of_part(|_| !0, |word| once[word]);
        let right_anyway = self.wrong - wants.misses(|_| 0);
        for (spare, hints) in self.hints.spares.iter().enumerate() {
            for clause in edits::new_clauses(hints, &wants, self.facts()) {
                let wrong = right_anyway + wants.misses_of(&clause, self.facts());
                self.weigh(self.rules.len() + spare, 0.0, wrong, || clause);
            }
        }
    }

    fn clause(&mut self, index: usize, wants: &Wants) {
        let (rule, costs, head) = (&self.rules[index], &self.judge.costs, self.hints.head);
        let whole = edits::all(rule.body.clone());
        let paths = edits::paths(&whole);
        let cost = costs.of(head, rule.origin, Some(&rule.body), self.inputs);
        if paths.len() > WIDEST_EDITED
            || (cost == 0.0 && wants.misses_of(&whole, self.facts()) == 0)
        {
            return;
        }
        // A condition that was dropped may come back.
        let original = rule
            .origin
            .map_or(&[][..], |o| &costs.original.rules[head][o].body);
        let dropped = Difference::between(original, &rule.body, self.inputs).dropped;
        let hints = [&self.hints.clauses[index][..], &dropped].concat();
        for path in &paths {
            let [with, without] = [TRUE, FALSE].map(|truth| edits::replaced(&whole, path, truth));
            let facts = self.facts();
            let wants = wants.of_part(|w| facts.holds(&with, w), |w| facts.holds(&without, w));
            let part = edits::part_at(&whole, path);
            let elsewhere = self.wrong - wants.misses_of(part, facts);
            let mut variants = edits::variants(part, &hints);
            variants.extend(edits::refitted(part, &wants, self.inputs));
            for variant in variants {
                let wrong = elsewhere + wants.misses_of(&variant, self.facts());
                self.weigh(index, cost, wrong, || {
                    edits::replaced(&whole, path, variant)
                });
            }
        }
    }

    /// Keeps the edit if it is the best so far. It leaves so many rows `wrong`, and makes a
    /// `clause` of the `rule` that has this `cost` now.
    fn weigh(&mut self, rule: usize, cost: f64, wrong: usize, clause: impl FnOnce() -> Literal) {
        let Judge {
            penalties,
            caution,
            costs,
            ..
        } = self.judge;
        let at_most = penalties[self.wrong] - penalties[wrong] + caution * cost;
        if at_most <= self.best.saving {
            return;
        }
        let body = edits::body(clause());
        let origin = self.rules.get(rule).and_then(|rule| rule.origin);
        let saving =
            at_most - caution * costs.of(self.hints.head, origin, body.as_deref(), self.inputs);
        if saving > self.best.saving {
            let site = self.site;
            *self.best = Best {
                saving,
                edit: Some(Edit { site, rule, body }),
            };
        }
    }
}
