//! What the network sees: one window, or a cube of many.
//!
//! Position 0 says whether the buffer goes on to the right. Position `back + 1` holds the symbol
//! that stands `back` places before the window's end, or a blank where the buffer has none.

use rewrite::{Codes, RuleSet, Symbol, SymbolClasses, SymbolSet};

use crate::error::within;
use crate::limits::MAX_CLASSES;
use crate::{Error, Params};

/// Position 0 of a window that ends where the buffer does.
pub(crate) const LAST: Symbol = Symbol::END;
/// Position 0 of a window that has more symbols to its right.
pub(crate) const INNER: Symbol = Symbol::START;

/// Every window that has a member of each position's set. A class appears as its representative.
pub(crate) type Cube = Vec<SymbolSet>;

/// A division of a cube in two: `part` of the set at `position`, and the rest.
pub(crate) struct Cut {
    pub position: usize,
    pub part: SymbolSet,
}

impl Cut {
    pub fn halves(self, mut cube: Cube) -> [Cube; 2] {
        let mut rest = cube.clone();
        rest[self.position] = cube[self.position].difference(&self.part);
        cube[self.position] = self.part;
        [rest, cube]
    }
}

/// The layout of a model's input. One window is a list of rows, one for each position and class.
#[derive(Clone, Debug)]
pub(crate) struct Windows {
    pub width: usize,
    /// By symbol index, the blank last.
    class_of: Vec<usize>,
    /// The representative of each class, the blank last.
    symbols: Vec<Symbol>,
    singletons: Vec<SymbolSet>,
    /// Whether each class has but one member.
    alone: Vec<bool>,
    /// As printed, the input units that each row lights. By default each row is a unit.
    code: Option<Vec<Vec<usize>>>,
    pub inputs: usize,
}

impl Windows {
    pub fn new(rules: &RuleSet, params: &Params) -> Result<Self, Error> {
        let width = params.window_for(rules)?;
        let codes = (!params.is_exact())
            .then(|| Codes::new(rules))
            .transpose()?;
        let alphabet = rules.alphabet();
        let mut classes = rules.classes();
        if let Some(codes) = &codes {
            let alike = classes
                .members()
                .iter()
                .map(|members| members.iter().copied().collect());
            let features = (0..codes.width()).map(|bit| codes.having(&[bit]));
            let sets: Vec<SymbolSet> = alike.chain(features).collect();
            classes = SymbolClasses::new(alphabet.len(), &sets);
        }
        within(classes.members().len(), MAX_CLASSES, "classes of symbols")?;
        let mut symbols = classes.representatives();
        symbols.extend([Symbol::START, Symbol::END]);
        symbols.sort_by_key(|&symbol| classes.of(symbol));
        let mut class_of: Vec<_> = alphabet
            .symbols()
            .map(|symbol| classes.of(symbol))
            .collect();
        class_of.push(symbols.len());
        symbols.push(Symbol::from_index(alphabet.len()));
        let mut windows = Self {
            width,
            class_of,
            alone: classes
                .members()
                .iter()
                .map(|members| members.len() == 1)
                .collect(),
            singletons: symbols.iter().copied().map(SymbolSet::from).collect(),
            inputs: (width + 1) * symbols.len(),
            symbols,
            code: None,
        };
        if let Some(codes) = codes {
            let units = |row| match windows.at(row) {
                (position, symbol) if position == 0 || symbol == windows.blank() => Vec::new(),
                (position, symbol) => {
                    let first = (position - 1) * codes.width();
                    codes.bits(symbol).iter().map(|bit| first + bit).collect()
                }
            };
            windows.code = Some((0..windows.rows()).map(units).collect());
            windows.inputs = width * codes.width();
        }
        Ok(windows)
    }

    pub fn classes(&self) -> usize {
        self.symbols.len()
    }

    pub fn rows(&self) -> usize {
        (self.width + 1) * self.classes()
    }

    pub fn blank(&self) -> Symbol {
        self.symbols[self.classes() - 1]
    }

    /// One symbol of each class that can stand inside a word.
    pub fn letters(&self) -> Vec<Symbol> {
        let special = [Symbol::START, Symbol::END, self.blank()];
        let symbols = self.symbols.iter().copied();
        symbols.filter(|symbol| !special.contains(symbol)).collect()
    }

    #[inline]
    pub fn class(&self, symbol: Symbol) -> usize {
        self.class_of[symbol.index()]
    }

    pub fn is_alone(&self, symbol: Symbol) -> bool {
        self.alone[self.class(symbol)]
    }

    pub fn row(&self, position: usize, symbol: Symbol) -> usize {
        position * self.classes() + self.class(symbol)
    }

    /// The position and the representative that `row` stands for.
    pub fn at(&self, row: usize) -> (usize, Symbol) {
        (row / self.classes(), self.symbols[row % self.classes()])
    }

    /// The rows of the members of `set` at `position`.
    pub fn rows_of(&self, position: usize, set: &SymbolSet) -> Vec<usize> {
        set.iter()
            .map(|symbol| self.row(position, symbol))
            .collect()
    }

    /// Fills `window` with the one that ends where `symbols` do.
    pub fn read(&self, symbols: &[Symbol], last: bool, window: &mut Vec<usize>) {
        window.clear();
        window.push(self.row(0, if last { LAST } else { INNER }));
        let mut leftward = symbols.iter().rev().copied();
        let mut next = || leftward.next().unwrap_or(self.blank());
        window.extend((1..=self.width).map(|position| self.row(position, next())));
    }

    /// Fills `units` with the input units that `window` lights.
    pub fn light(&self, window: &[usize], units: &mut Vec<usize>) {
        units.clear();
        match &self.code {
            Some(code) => units.extend(window.iter().flat_map(|&row| &code[row])),
            None => units.extend(window),
        }
    }

    /// The cube that holds `window` alone.
    pub fn cube_of(&self, window: &[usize]) -> Cube {
        let set = |&row: &usize| self.singletons[row % self.classes()].clone();
        window.iter().map(set).collect()
    }

    /// Every window of `width` symbols.
    pub fn everything(&self, width: usize) -> Cube {
        let all_but = |absent| self.symbols.iter().copied().filter(move |&s| s != absent);
        let mut cube = vec![all_but(Symbol::END).collect(); width + 1];
        cube[0] = [LAST, INNER].into_iter().collect();
        cube[1] = all_but(self.blank()).collect();
        cube
    }

    /// Every symbol of the classes in `set`.
    pub fn members(&self, set: &SymbolSet) -> SymbolSet {
        let symbols = (0..self.class_of.len() - 1).map(Symbol::from_index);
        let is_member = |&symbol: &Symbol| set.contains(self.symbols[self.class(symbol)]);
        symbols.filter(is_member).collect()
    }

    /// The shortest contents of a buffer whose window is in `cube`, unless no buffer has one.
    pub fn witness(&self, cube: &Cube) -> Option<Vec<Symbol>> {
        let blanks = cube[2..]
            .iter()
            .rev()
            .take_while(|set| set.contains(self.blank()));
        let length = self.width - blanks.count();
        let pick = |position: usize| {
            let may_stand = |&symbol: &Symbol| match symbol {
                Symbol::START => position == length,
                Symbol::END => position == 1 && cube[0].contains(LAST),
                _ => symbol != self.blank(),
            };
            // An edge makes for a shorter word than a letter does.
            cube[position].iter().filter(may_stand).min()
        };
        (1..=length).rev().map(pick).collect()
    }
}
