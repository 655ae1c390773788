//! Feature tables, and the bundles that select and alter their symbols.

use rustc_hash::FxHashMap;
use textfile::{InputError, Sheet, did_you_mean};
use unicode_normalization::UnicodeNormalization;

use crate::{Alphabet, Symbol, SymbolMap, SymbolSet};

/// One column of a feature table.
#[derive(Debug)]
pub(crate) struct Feature {
    pub name: String,
    pub values: Vec<String>,
}

/// A value for each of some features, as indices into a [`FeatureTable`].
pub(crate) type Bundle = Vec<(usize, usize)>;

/// The features of the alphabet's first letters.
#[derive(Debug, Default)]
pub(crate) struct FeatureTable {
    pub features: Vec<Feature>,
    rows: Vec<Vec<usize>>,
    by_values: FxHashMap<Vec<usize>, Vec<Symbol>>,
}

/// What a bundle in a rule's result does to the symbols of its target.
#[derive(Default)]
pub(crate) struct Alteration {
    pub map: SymbolMap,
    /// Those for which the table has no symbol with the new features.
    pub stranded: Vec<Symbol>,
}

/// The form in which names and values are compared. Word processors turn a minus into a dash.
fn plain(text: &str) -> String {
    text.to_lowercase().replace(['\u{2212}', '\u{2013}'], "-")
}

/// The same for a value. Programs save the number 1 as `1.0` or `1e+00`.
fn plain_value(text: &str) -> String {
    let number = String::from_iter(text.nfkc()).parse::<f64>().ok();
    let finite = number.filter(|number| number.is_finite());
    finite.map_or_else(|| plain(text), |number| number.to_string())
}

impl FeatureTable {
    /// Reads the table and adds its symbols to `alphabet`, which has no letters yet.
    pub fn parse(text: &str, alphabet: &mut Alphabet) -> Result<Self, InputError> {
        let mut sheet = Sheet::new(text.as_bytes())?;
        let is_symbols = |name: &String| name.eq_ignore_ascii_case("symbol");
        let symbols = sheet.header().iter().position(is_symbols).unwrap_or(0);
        let others = Vec::from_iter((0..sheet.header().len()).filter(|&column| column != symbols));
        let columns = others.iter().map(|&column| &sheet.header()[column]);
        let mut table = Self::default();
        table.features.extend(columns.map(|name| Feature {
            name: name.clone(),
            values: Vec::new(),
        }));
        let mut value_indices = FxHashMap::default();
        while let Some(row) = sheet.next_row()? {
            let fault = |cause| InputError::at(row.line(), cause);
            let name = row.cell(symbols);
            if name.is_empty() {
                return Err(fault("this row names no symbol".into()));
            }
            if alphabet.find(name).is_some() {
                return Err(fault(format!("the symbol `{name}` has two rows")));
            }
            let symbol = alphabet.add(name).map_err(fault)?;
            let mut values = Vec::new();
            let cells = others.iter().map(|&column| row.cell(column));
            for (feature, cell) in table.features.iter_mut().zip(cells) {
                if cell.is_empty() {
                    let feature = &feature.name;
                    return Err(fault(format!(
                        "`{name}` has no value for `{feature}`; write 0 where a feature doesn't apply"
                    )));
                }
                let entry = value_indices.entry((values.len(), plain_value(cell)));
                values.push(*entry.or_insert_with(|| {
                    feature.values.push(plain_value(cell));
                    feature.values.len() - 1
                }));
            }
            table
                .by_values
                .entry(values.clone())
                .or_default()
                .push(symbol);
            table.rows.push(values);
        }
        if table.features.is_empty() || table.rows.is_empty() {
            return Err(InputError::whole(
                "a feature table needs a header, a column of symbols and a column for each feature",
            ));
        }
        Ok(table)
    }

    /// The index of each feature's value, if `symbol` is in the table.
    pub fn row(&self, symbol: Symbol) -> Option<&[usize]> {
        let row = symbol.index().checked_sub(Symbol::FIRST_LETTER)?;
        self.rows.get(row).map(Vec::as_slice)
    }

    /// The symbols with the same features as `symbol`, itself included.
    pub fn twins(&self, symbol: Symbol) -> &[Symbol] {
        self.row(symbol).map_or(&[], |row| &self.by_values[row])
    }

    /// Reads what stands between `[` and `]`.
    pub fn bundle(&self, text: &str) -> Result<Bundle, String> {
        if self.rows.is_empty() {
            return Err(format!(
                "`[{text}]` needs a feature table: name one with `features FILE.csv`, or write a set as {{a,b}}"
            ));
        }
        let tight = Vec::from_iter(text.split('=').map(str::trim)).join("=");
        let tight = plain(&tight);
        let mut terms = tight.split(|c: char| c == ',' || c.is_whitespace());
        let mut bundle = Bundle::new();
        while let Some(term) = terms.find(|term| !term.is_empty()) {
            let (name, value) = match term.split_once('=') {
                Some(pair) => pair,
                None if matches!(term, "+" | "-" | "0") => {
                    (terms.find(|name| !name.is_empty()).unwrap_or(""), term)
                }
                None if term.starts_with(['+', '-', '0']) => (&term[1..], &term[..1]),
                None => return Err(format!("write `+{term}`, `-{term}` or `{term}=VALUE`")),
            };
            let (feature, value) = self.term(name, &plain_value(value))?;
            if bundle.iter().any(|&(f, v)| f == feature && v != value) {
                return Err(format!(
                    "no symbol has `[{text}]`: it gives `{name}` two values"
                ));
            }
            bundle.push((feature, value));
        }
        if self.having(&bundle).is_empty() {
            return Err(format!("no symbol in the feature table has `[{text}]`"));
        }
        Ok(bundle)
    }

    fn term(&self, name: &str, value: &str) -> Result<(usize, usize), String> {
        let names = || self.features.iter().map(|feature| feature.name.as_str());
        let feature = names()
            .position(|known| plain(known) == name)
            .ok_or_else(|| {
                let hint = did_you_mean(name, names());
                format!("the feature table has no feature `{name}`{hint}")
            })?;
        let values = &self.features[feature].values;
        let index = values
            .iter()
            .position(|known| known == value)
            .ok_or_else(|| {
                let known = values[..values.len().min(12)].join(" ");
                format!("no symbol has the value `{value}` for `{name}`, whose values are {known}")
            })?;
        Ok((feature, index))
    }

    /// The symbols that have all of `bundle`.
    pub fn having(&self, bundle: &Bundle) -> SymbolSet {
        let rows = self.rows.iter().zip(Symbol::FIRST_LETTER..);
        rows.filter(|(row, _)| bundle.iter().all(|&(feature, value)| row[feature] == value))
            .map(|(_, index)| Symbol::from_index(index))
            .collect()
    }

    /// Gives each of `targets` the values in `bundle`, and keeps its other features.
    pub fn alter(
        &self,
        targets: &SymbolSet,
        bundle: &Bundle,
        alphabet: &Alphabet,
    ) -> Result<Alteration, String> {
        let (mut pairs, mut stranded) = (Vec::new(), Vec::new());
        for from in targets.iter() {
            let altered = self.row(from).and_then(|row| {
                let mut row = row.to_vec();
                bundle
                    .iter()
                    .for_each(|&(feature, value)| row[feature] = value);
                self.by_values.get(&row)
            });
            let twins = self.twins(from);
            match altered.map(Vec::as_slice) {
                None => stranded.push(from),
                Some(&[to]) => pairs.push((from, to)),
                // Like sets, equally many twins pair up in order.
                Some(results) if results.len() == twins.len() => {
                    pairs.push((from, results[twins.partition_point(|&twin| twin < from)]));
                }
                Some(results) => {
                    let [from, one, other] =
                        [from, results[0], results[1]].map(|s| alphabet.name(s));
                    return Err(format!(
                        "`{from}` could become `{one}` or `{other}`, which have the same code; add a \
                         feature to the table that tells them apart"
                    ));
                }
            }
        }
        let map = pairs.into();
        Ok(Alteration { map, stranded })
    }
}
