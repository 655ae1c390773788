//! Runs a cascade: each rule's units take one turn, and a chunk fires in its first rule's.

use rewrite::limits::max_length;
use rewrite::{RuleSet, Runaway, Site, Symbol, Trace, apply_all, select_sites};

use super::bank::{LANES, Lanes, each_lane};
use super::layer::{Entrant, Layer};

/// A unit that fires in the current turn.
#[derive(Clone, Copy)]
pub(crate) struct Hit<'a> {
    pub entrant: &'a Entrant,
    pub anchor: usize,
}

/// The buffers of a cascade.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stages {
    form: Vec<Symbol>,
    next_form: Vec<Symbol>,
    /// The units of one block that are satisfied at each end of `form`.
    satisfied: Vec<Lanes>,
    /// Here a site's `pattern` is its unit's place in the open contest, which has the same order.
    sites: Vec<Site>,
    fired: Vec<usize>,
}

impl Stages {
    /// Rewrites `word`, and shows `watch` each turn's form and firings before they take effect.
    pub fn run(
        &mut self,
        rules: &RuleSet,
        layer: &Layer,
        word: &mut Vec<Symbol>,
        mut trace: Trace<'_>,
        mut watch: impl FnMut(&[Symbol], Hit),
    ) -> Result<usize, Runaway> {
        self.form.clear();
        self.form.push(Symbol::START);
        self.form.extend_from_slice(word);
        self.form.push(Symbol::END);
        self.fired.clear();
        let (mut firings, mut next) = (0, 0);
        while let Some(after) = self.find_sites(layer, next) {
            next = after;
            let gates = &layer.open.entrants;
            self.fired.push(gates[next - 1].rule);
            self.sites
                .retain(|site| !gates[site.pattern].change.is_empty());
            let growth = self.sites.iter().map(|site| gates[site.pattern].growth);
            if self.form.len().saturating_add_signed(growth.sum()) > max_length(word.len()) {
                return Err(self.runaway(rules, word));
            }
            let hits = hits(layer, &self.form, &self.sites).map(|hit| {
                watch(&self.form, hit);
                let firing = hit.entrant.firing(hit.anchor);
                (firing.unit, firing.end, firing.change)
            });
            firings += apply_all(&self.form, hits, &mut self.next_form, &mut trace);
            std::mem::swap(&mut self.form, &mut self.next_form);
        }
        if firings > 0 {
            word.clear();
            word.extend_from_slice(&self.form[1..self.form.len() - 1]);
        }
        Ok(firings)
    }

    /// Finds the sites of the first rule that has a satisfied unit from `first` on, and returns
    /// where that rule's units end.
    #[inline]
    fn find_sites(&mut self, layer: &Layer, first: usize) -> Option<usize> {
        let (bank, gates) = (&layer.open.bank, &layer.open.entrants);
        let mut turn = first..gates.len();
        let mut found = false;
        self.sites.clear();
        let mut block = first / LANES;
        while turn.start.max(block * LANES) < turn.end {
            let anywhere = bank.scan(block, &self.form, &mut self.satisfied);
            let mut lanes = anywhere & (Lanes::MAX << turn.start.saturating_sub(block * LANES));
            if let Some(unit) = each_lane(block, lanes).next() {
                if !found {
                    (turn.end, found) = (gates[unit].turn_end, true);
                }
                lanes &= Lanes::MAX >> ((block + 1) * LANES).saturating_sub(turn.end);
                for (last, &here) in self.satisfied.iter().enumerate() {
                    self.sites
                        .extend(each_lane(block, here & lanes).map(|unit| Site {
                            start: last + 1 - gates[unit].target.end,
                            end: last + 1 - gates[unit].target.start,
                            pattern: unit,
                        }));
                }
            }
            block += 1;
        }
        if self.sites.len() > 1 {
            select_sites(&mut self.sites);
        }
        found.then_some(turn.end)
    }

    #[cold]
    fn runaway(&self, rules: &RuleSet, word: &[Symbol]) -> Runaway {
        let forms = [word, &self.form].map(|form| Runaway::form(rules.alphabet(), form, 0));
        Runaway::new(rules, true, &self.fired, forms.into())
    }
}

/// The winner at each site. Neighbouring sites inhibit a chunk that would read what they write, so
/// that what it reads is what the later rules would get.
#[inline]
fn hits<'a>(layer: &'a Layer, form: &[Symbol], sites: &[Site]) -> impl Iterator<Item = Hit<'a>> {
    let mut written = 0;
    sites.iter().enumerate().map(move |(index, site)| {
        let gate = &layer.open.entrants[site.pattern];
        let anchor = site.end + gate.target.start;
        let entrant = layer.chunk_or(gate, form, anchor, |field| {
            let next = sites.get(index + 1);
            anchor.saturating_add_signed(field.start) >= written
                && next.is_none_or(|next| anchor.saturating_add_signed(field.end) <= next.start)
        });
        written = (site.end).max(anchor + entrant.ahead - entrant.change.margin());
        Hit { entrant, anchor }
    })
}
