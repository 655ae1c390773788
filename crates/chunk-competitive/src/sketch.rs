//! A partly known buffer, on which derivations are replayed for all inputs at once.

use std::ops::Range;

use rewrite::{Change, Edit, Symbol, SymbolMap, SymbolSet};

use crate::condition::Condition;

/// What a cell holds, in terms of the input.
#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Fixed(Symbol),
    /// The input's symbol at this position, sent through each map in turn.
    Read(isize, Vec<SymbolMap>),
}

impl Cell {
    fn value(&self, input: Symbol) -> Symbol {
        match self {
            Self::Fixed(symbol) => *symbol,
            Self::Read(_, maps) => maps.iter().fold(input, |symbol, map| map.get(symbol)),
        }
    }

    fn is_input(&self, position: isize) -> bool {
        matches!(self, Self::Read(at, maps) if *at == position && maps.is_empty())
    }
}

/// A stretch of the input, and the cells that stand in its place after some changes.
///
/// Positions are fixed on the right: a change of length moves the cells on its left.
#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    input: Condition,
    stretch: Range<isize>,
    cells: Vec<Cell>,
}

impl Sketch {
    pub fn new(input: Condition) -> Self {
        let stretch = input.span();
        let cells = stretch.clone().map(|at| Cell::Read(at, vec![])).collect();
        Self {
            input,
            stretch,
            cells,
        }
    }

    pub fn input(&self) -> &Condition {
        &self.input
    }

    /// The positions of the input that the cells stand for.
    pub fn stretch(&self) -> Range<isize> {
        self.stretch.clone()
    }

    /// The positions that the cells take now.
    pub fn span(&self) -> Range<isize> {
        self.stretch.end - self.cells.len() as isize..self.stretch.end
    }

    fn cell(&self, position: isize) -> Option<&Cell> {
        let index = usize::try_from(position - self.span().start).ok()?;
        self.cells.get(index)
    }

    /// The position from which on nothing has changed, if anything has.
    pub fn changed_until(&self) -> Option<isize> {
        let pairs = self.span().rev().zip(self.cells.iter().rev());
        let kept = pairs.take_while(|(at, cell)| cell.is_input(*at)).count();
        let untouched = kept == self.cells.len() && kept == self.stretch.len();
        (!untouched).then_some(self.stretch.end - kept as isize)
    }

    /// The inputs after which the buffer passes `tests`, or `None` if there are none.
    pub fn inputs_passing<'a>(
        &self,
        tests: impl Iterator<Item = (isize, &'a SymbolSet)> + Clone,
    ) -> Option<Condition> {
        let fails = |(position, set): (isize, &SymbolSet)| match self.cell(position) {
            Some(Cell::Fixed(symbol)) => !set.contains(*symbol),
            Some(Cell::Read(at, maps)) if maps.is_empty() => {
                self.input.get(*at).is_some_and(|own| own.is_disjoint(set))
            }
            _ => false,
        };
        if tests.clone().any(fails) {
            return None;
        }
        let span = self.span();
        let mut pulled = Vec::new();
        for (position, set) in tests {
            match self.cell(position) {
                Some(Cell::Fixed(_)) => {}
                Some(Cell::Read(at, maps)) if maps.is_empty() => pulled.push((*at, set.clone())),
                Some(cell @ Cell::Read(at, _)) => {
                    let inputs = self.input.get(*at)?.iter();
                    let passing = inputs.filter(|&symbol| set.contains(cell.value(symbol)));
                    pulled.push((*at, passing.collect()));
                }
                None if position >= span.end => pulled.push((position, set.clone())),
                None => pulled.push((position - span.start + self.stretch.start, set.clone())),
            }
        }
        self.input.with(pulled.iter().map(|(at, set)| (*at, set)))
    }

    /// Takes on a narrower `input`, which may reach further on either side.
    pub fn assume(&mut self, input: Condition) {
        let Range { start, end } = input.span();
        let unchanged = |at| Cell::Read(at, vec![]);
        let left = (start..self.stretch.start).map(unchanged);
        self.cells.splice(..0, left);
        self.cells.extend((self.stretch.end..end).map(unchanged));
        self.stretch = start.min(self.stretch.start)..end.max(self.stretch.end);
        self.input = input;
    }

    /// Makes `change` to the window that ends at `end`, which must lie within the cells.
    pub fn write(&mut self, change: &Change, end: isize) {
        let end = (end - self.span().start) as usize;
        for (back, edit) in change.edits().iter().rev() {
            let gap = end - back;
            match edit {
                Edit::Insert(symbol) => self.cells.insert(gap, Cell::Fixed(*symbol)),
                Edit::Delete => drop(self.cells.remove(gap - 1)),
                Edit::Mutate(symbol) => self.cells[gap - 1] = Cell::Fixed(*symbol),
                Edit::Map(map) => match &mut self.cells[gap - 1] {
                    Cell::Fixed(symbol) => *symbol = map.get(*symbol),
                    Cell::Read(_, maps) => maps.push(map.clone()),
                },
            }
        }
    }

    /// This sketch without its first cell, unless that one has changed.
    pub fn without_first(&self) -> Option<Self> {
        let Range { start, end } = self.stretch;
        let kept = self.cells.first()?.is_input(start);
        kept.then(|| self.part(start + 1..end, 1..self.cells.len()))
    }

    /// This sketch without its last cell, unless that one has changed.
    pub fn without_last(&self) -> Option<Self> {
        let Range { start, end } = self.stretch;
        let kept = self.cells.last()?.is_input(end - 1);
        kept.then(|| self.part(start..end - 1, 0..self.cells.len() - 1))
    }

    fn part(&self, stretch: Range<isize>, cells: Range<usize>) -> Self {
        Self {
            input: self.input.within(stretch.clone()),
            cells: self.cells[cells].to_vec(),
            stretch,
        }
    }

    /// Whether `other`, a sketch of the same input, holds the same symbols on every input.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let same = |(own, theirs): (&Cell, &Cell)| match (own, theirs) {
            (Cell::Read(at, _), Cell::Read(same_at, _)) if at == same_at => {
                let mut inputs = self.input.get(*at).into_iter().flat_map(SymbolSet::iter);
                inputs.all(|symbol| own.value(symbol) == theirs.value(symbol))
            }
            _ => (self.constant(own)).is_some_and(|symbol| self.constant(theirs) == Some(symbol)),
        };
        self.cells.len() == other.cells.len() && self.cells.iter().zip(&other.cells).all(same)
    }

    /// The inputs that might come out as they went in.
    pub fn idle_inputs(&self) -> Option<Condition> {
        if self.cells.len() != self.stretch.len() {
            return None;
        }
        let mut idle = Vec::new();
        for (position, cell) in self.stretch().zip(&self.cells) {
            let same = match cell {
                Cell::Fixed(symbol) => SymbolSet::from(*symbol),
                Cell::Read(at, _) => {
                    let results = self
                        .input
                        .get(*at)?
                        .iter()
                        .map(|old| (old, cell.value(old)));
                    let same = results.filter(|(old, new)| *at != position || old == new);
                    same.map(|(_, new)| new).collect()
                }
            };
            idle.push((position, same));
        }
        self.input.with(idle.iter().map(|(at, set)| (*at, set)))
    }

    fn constant(&self, cell: &Cell) -> Option<Symbol> {
        match cell {
            Cell::Fixed(symbol) => Some(*symbol),
            Cell::Read(at, _) => {
                let mut values = self.input.get(*at)?.iter().map(|symbol| cell.value(symbol));
                // `OTHER` stands for many symbols, each of which keeps its identity.
                let first = values.next().filter(|&symbol| symbol != Symbol::OTHER)?;
                values.all(|symbol| symbol == first).then_some(first)
            }
        }
    }
}
