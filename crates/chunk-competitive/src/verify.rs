//! Proves from the active units' weights that the network agrees with its rules, or refutes it.

use netcore::random::stream;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rewrite::{Chunker, Mode, Symbol, SymbolClasses, Verification, shortest_counterexample};

use crate::active::installed;
use crate::condition::Condition;
use crate::model::Model;
use crate::proof::{Claim, Doubt};
use crate::unit::Unit;

/// The most words that are enumerated in the search for a counterexample.
const MAX_WORDS: u64 = 6_000_000;
/// The most words that are built around the gaps in the proof.
const HINTS: usize = 60_000;
/// The most random symbols on each side of such a word.
const PADDING: usize = 3;

/// A gap in the proof.
struct Gap {
    cause: String,
    /// Buffers on which the network might go wrong.
    inputs: Condition,
    example: String,
}

impl Model {
    pub(crate) fn verdict(&self) -> Verification {
        let mut gaps = self.base_gaps();
        let open = self.active.layer.open.entrants.iter();
        let ranked = Vec::from_iter(open.map(|entrant| &self.active.units[entrant.unit]));
        if self.setup.gated() {
            gaps.extend(self.active.chunks().flat_map(|chunk| self.gaps(chunk, &[])));
        } else {
            let each = ranked.iter().enumerate();
            gaps.extend(each.flat_map(|(rank, unit)| self.gaps(unit, &ranked[..rank])));
        }
        let Some(first) = gaps.first() else {
            let covered = self.coverage();
            return Verification::Proved { covered };
        };
        let (rules, symbols) = (&self.setup.rules, self.telling_symbols());
        let hints = self.hints(&gaps, &symbols);
        let mut network = self.rewriter();
        let search = shortest_counterexample(rules, &mut *network, &symbols, &hints, MAX_WORDS);
        match search.counterexample {
            Some(counterexample) => Verification::Refuted(counterexample),
            None => Verification::Tested {
                covered: format!(
                    "all words of up to {} symbols over {} kinds of symbol, and {} words built around \
                     the gaps in the proof, of which the first is that {}",
                    search.length,
                    symbols.len(),
                    hints.len(),
                    first.cause
                ),
            },
        }
    }

    /// The rules that the units don't hold as they are written.
    fn base_gaps(&self) -> Vec<Gap> {
        let rules = &self.setup.rules;
        let open = self.active.layer.open.entrants.iter();
        let open = Vec::from_iter(open.map(|entrant| &self.active.units[entrant.unit]));
        let gap = |unit: &Unit, inputs: Option<Condition>, cause: &str| Gap {
            cause: format!("{} {cause}", unit.trace[0].rule_name(rules)),
            inputs: inputs.unwrap_or_else(|| unit.weights.clone()),
            example: String::new(),
        };
        let due = installed(rules);
        if !self.setup.gated() {
            let missed = due.iter().filter_map(|unit| {
                let inputs = unit
                    .weights
                    .outside(open.iter().map(|unit| &unit.weights))?;
                Some(gap(unit, Some(inputs), "has matches that no unit answers"))
            });
            return missed.collect();
        }
        let mut gaps = Vec::new();
        for (own, other, cause) in [
            (
                Vec::from_iter(&due),
                open.clone(),
                "has no unit that holds it",
            ),
            (
                open,
                Vec::from_iter(&due),
                "has a unit that differs from it",
            ),
        ] {
            for unit in own {
                let twin = other.binary_search_by_key(&unit.first_pattern(), |u| u.first_pattern());
                let twin = twin.ok().map(|twin| other[twin]);
                if twin
                    .is_none_or(|twin| twin.weights != unit.weights || twin.change != unit.change)
                {
                    let inputs = unit.weights.outside(twin.map(|twin| &twin.weights));
                    gaps.push(gap(unit, inputs, cause));
                }
            }
        }
        gaps
    }

    /// The hazards of `unit` that neither its vetoes nor the units ranked `above` it rule out.
    fn gaps(&self, unit: &Unit, above: &[&Unit]) -> Vec<Gap> {
        let (rules, gated) = (&self.setup.rules, self.setup.gated());
        let gate = Condition::window(&rules.patterns()[unit.first_pattern()].slots, 0);
        let input = match gate.filter(|_| gated) {
            Some(gate) => unit.weights.and(&gate),
            None => Some(unit.weights.clone()),
        };
        let Some(input) = input else {
            return Vec::new();
        };
        let claim = Claim {
            input,
            change: &unit.change,
            end: unit.weights.span().end,
            trace: &unit.trace,
        };
        let gap = |doubt: &Doubt, inputs| Gap {
            cause: format!("for {}, {}", unit.name(rules), doubt.describe(rules)),
            inputs,
            example: unit.origin.example.clone(),
        };
        let guards = || {
            unit.vetoes
                .iter()
                .chain(above.iter().map(|unit| &unit.weights))
        };
        match claim.hazards(rules, gated) {
            Ok(hazards) => Vec::from_iter(hazards.iter().filter_map(|hazard| {
                let open = hazard.input.outside(guards())?;
                Some(gap(&Doubt::Disturbed(hazard.rule), open))
            })),
            Err(ref doubt @ Doubt::Unmatched(_, Some(ref missed))) => {
                vec![gap(doubt, missed.clone())]
            }
            Err(doubt) => vec![gap(&doubt, claim.input)],
        }
    }

    fn coverage(&self) -> String {
        let chunks = self.active.chunk_count();
        let vetoes: usize = self.active.chunks().map(|chunk| chunk.vetoes.len()).sum();
        let argument = match self.setup.rules.mode() {
            Mode::Stream => {
                "some unit fires wherever a rule matches, and on every window that satisfies a unit \
                 and no veto, with anything around it, the rules make the firings that it stands for \
                 and reach the result that it writes"
            }
            Mode::Cascade => {
                "the base units hold the rules as written, and on every window that satisfies a chunk \
                 and no veto, with anything around it at every stage, the later rules make the same \
                 of the chunk's result as of its first rule's"
            }
        };
        format!(
            "all words of any length, by replaying the rules on the units' weights (base units: {}, \
             chunks: {chunks}, exceptions: {vetoes}): {argument}",
            self.active.units.len() - chunks
        )
    }

    /// One symbol of each kind that the rules or the units tell apart, or turn into different ones.
    fn telling_symbols(&self) -> Vec<Symbol> {
        const FEW: usize = 64;
        let alphabet = self.setup.rules.alphabet();
        if alphabet.len() <= FEW {
            return alphabet.letters().chain([Symbol::OTHER]).collect();
        }
        let patterns = self.setup.rules.patterns().iter();
        let conditions =
            (self.active.units.iter()).flat_map(|u| u.vetoes.iter().chain([&u.weights]));
        let sets = (conditions.flat_map(|condition| condition.tests().map(|test| test.1)))
            .chain(patterns.flat_map(|pattern| &pattern.slots));
        SymbolClasses::new(alphabet.len(), sets).representatives()
    }

    /// Words likely to bring the buffers of the gaps about: the buffers themselves in random
    /// surroundings, and the units' own examples with a symbol changed.
    fn hints(&self, gaps: &[Gap], symbols: &[Symbol]) -> Vec<Vec<Symbol>> {
        let mut random = stream(0, 0, "hints");
        let any = |random: &mut _| *symbols.choose(random).unwrap_or(&Symbol::OTHER);
        let mut hint = |(index, gap): (usize, &Gap)| {
            let round = index / gaps.len();
            let mut word = self.setup.rules.alphabet().parse(&gap.example);
            if round % 4 == 3 && !word.is_empty() {
                let place = random.random_range(0..word.len());
                word[place] = if round == 3 {
                    word[place]
                } else {
                    any(&mut random)
                };
            } else {
                word = Vec::from_iter(gap.inputs.span().map(|at| {
                    let member = gap
                        .inputs
                        .get(at)
                        .and_then(|set| set.iter().choose(&mut random));
                    member.unwrap_or_else(|| any(&mut random))
                }));
            }
            for at_start in [true, false] {
                for _ in 0..random.random_range(0..=PADDING.min(round / 8)) {
                    word.insert(if at_start { 0 } else { word.len() }, any(&mut random));
                }
            }
            word
        };
        let count = HINTS.min(gaps.len() * 2048);
        gaps.iter()
            .cycle()
            .take(count)
            .enumerate()
            .map(&mut hint)
            .collect()
    }
}
