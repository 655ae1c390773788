//! The bits by which a network sees each symbol (the paper's Table 1).

use rustc_hash::FxHashSet;
use textfile::InputError;

use crate::limits::MAX_CODE_BITS;
use crate::{RuleSet, Symbol, SymbolSet};

/// A code in which every set that the rules use is a conjunction of bits.
///
/// Each value of each feature in the table has a bit. So has each set that those bits can't
/// express, which without a table is every set. A `*` inside a pattern needs none, because no
/// edge can stand there.
#[derive(Clone, Debug)]
pub struct Codes {
    everything: SymbolSet,
    /// For each bit, the symbols that have it and its label.
    columns: Vec<(SymbolSet, String)>,
    rows: Vec<Vec<usize>>,
}

impl Codes {
    /// Fails if a rule tells apart two symbols that the table gives the same features.
    pub fn new(rules: &RuleSet) -> Result<Self, InputError> {
        let (alphabet, table) = (rules.alphabet(), &rules.0.table);
        let mut codes = Self {
            everything: alphabet.symbols().collect(),
            columns: Vec::new(),
            rows: vec![Vec::new(); alphabet.len()],
        };
        for (index, feature) in table.features.iter().enumerate() {
            for (value, name) in feature.values.iter().enumerate() {
                let label = match name.as_str() {
                    "+" | "-" => format!("{name}{}", feature.name),
                    _ => format!("{}={name}", feature.name),
                };
                codes.add(table.having(&vec![(index, value)]), label)?;
            }
        }

        let wildcard = alphabet.wildcard();
        let mut seen = FxHashSet::default();
        let mut extra = Vec::new();
        for pattern in rules.patterns() {
            for (place, slot) in pattern.slots.iter().enumerate() {
                let is_inner = place > 0 && place + 1 < pattern.slots.len();
                if is_inner && *slot == wildcard || !seen.insert(slot) {
                    continue;
                }
                check_twins(rules, slot, pattern.rule)?;
                if codes.having(&codes.shared(slot)) != *slot {
                    extra.push(slot);
                }
            }
        }
        for slot in extra {
            codes.add(slot.clone(), rules.sequence(std::slice::from_ref(slot)))?;
        }
        Ok(codes)
    }

    fn add(&mut self, set: SymbolSet, label: String) -> Result<(), InputError> {
        let bit = self.width();
        if bit == MAX_CODE_BITS {
            return Err(InputError::whole(format!(
                "the rules' distinct sets and feature values need a code of over {MAX_CODE_BITS} \
                 bits, which is the most that a network takes"
            )));
        }
        set.iter()
            .for_each(|symbol| self.rows[symbol.index()].push(bit));
        self.columns.push((set, label));
        Ok(())
    }

    /// The number of bits.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The bits that are on for `symbol`, in rising order.
    #[inline]
    pub fn bits(&self, symbol: Symbol) -> &[usize] {
        &self.rows[symbol.index()]
    }

    /// What `bit` means, such as `row=1`, `+voi` or `@V`.
    pub fn label(&self, bit: usize) -> &str {
        &self.columns[bit].1
    }

    /// The bits that all members of `set` have.
    pub fn shared(&self, set: &SymbolSet) -> Vec<usize> {
        let candidates = set.iter().next().map_or(&[][..], |first| self.bits(first));
        let bits = candidates.iter().copied();
        bits.filter(|&bit| set.is_subset(&self.columns[bit].0))
            .collect()
    }

    /// The symbols, edges included, that have all of `bits`.
    pub fn having(&self, bits: &[usize]) -> SymbolSet {
        let sets = bits.iter().map(|&bit| &self.columns[bit].0);
        sets.fold(self.everything.clone(), |all, set| set.intersection(&all))
    }
}

fn check_twins(rules: &RuleSet, slot: &SymbolSet, rule: usize) -> Result<(), InputError> {
    let groups = slot
        .iter()
        .map(|symbol| (symbol, rules.0.table.twins(symbol)));
    let mut checked = FxHashSet::default();
    for (inside, twins) in groups.filter(|(_, twins)| checked.insert(twins.first())) {
        if let Some(&outside) = twins.iter().find(|&&twin| !slot.contains(twin)) {
            let [inside, outside] = [inside, outside].map(|symbol| rules.alphabet().name(symbol));
            return Err(InputError::at(
                rules.rules()[rule].line,
                format!(
                    "this rule must tell `{inside}` from `{outside}`, but the feature table gives \
                     them the same code; add a feature that differs, or remove a row that you don't need"
                ),
            ));
        }
    }
    Ok(())
}
