//! A theory as threshold gates on two rails.
//!
//! Every feature and gate has two units: `2n` is lit when it is true and `2n + 1` when it is
//! false. Negation crosses the rails, so a unit only ever waits for its children to light.

use std::ops::Range;

use crate::{Clause, Literal, Theory};

/// A gate with more children times parents than this passes its result through a relay, which
/// keeps its weights small enough for exact sums.
const MAX_CROSSING: usize = 1 << 20;

/// The unit that is lit exactly when `unit` is not.
pub(crate) fn rival(unit: usize) -> usize {
    unit ^ 1
}

pub(crate) fn is_negated(unit: usize) -> bool {
    unit % 2 == 1
}

/// Where in the theory a gate comes from. Clauses and brackets count from 1; 0 is the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Origin {
    head: usize,
    clause: usize,
    bracket: usize,
}

#[derive(Clone, Debug)]
struct Gate {
    need: usize,
    children: Vec<usize>,
    level: usize,
    origin: Origin,
}

/// The buffers and then the hidden units, each after all its children.
#[derive(Clone, Debug)]
pub(crate) struct Gates {
    features: usize,
    gates: Vec<Gate>,
    /// For each goal in turn, the units for "true" and for "false".
    pub roots: Vec<usize>,
    /// The cycles that the inputs need to reach every root.
    pub depth: usize,
}

impl Gates {
    pub fn new(theory: &Theory) -> Self {
        let mut builder = Builder {
            gates: Self {
                features: theory.features().len(),
                gates: Vec::new(),
                roots: Vec::new(),
                depth: 0,
            },
            heads: vec![0; theory.heads().len()],
            brackets: 0,
        };
        let uses = count_uses(theory);
        for &head in theory.order() {
            builder.add_head(theory, head, uses[head]);
        }
        let Builder {
            mut gates, heads, ..
        } = builder;
        let rails = |&goal: &usize| [heads[goal], rival(heads[goal])];
        gates.roots = theory.goals().iter().flat_map(rails).collect();
        gates.depth = gates.gates.iter().map(|gate| gate.level).max().unwrap_or(0);
        gates
    }

    pub fn buffers(&self) -> usize {
        2 * self.features
    }

    /// The number of buffers and hidden units.
    pub fn units(&self) -> usize {
        2 * (self.features + self.gates.len())
    }

    fn gate(&self, unit: usize) -> Option<&Gate> {
        self.gates.get((unit / 2).checked_sub(self.features)?)
    }

    /// The units that `unit` hears from below. A buffer has none.
    pub fn children(&self, unit: usize) -> impl ExactSizeIterator<Item = usize> + use<'_> {
        let children = self.gate(unit).map_or(&[][..], |gate| &gate.children);
        children.iter().map(move |child| child ^ (unit % 2))
    }

    /// How many of its children must be lit for `unit` to light. A buffer needs its one input.
    pub fn need(&self, unit: usize) -> usize {
        match self.gate(unit) {
            Some(gate) if is_negated(unit) => gate.children.len() + 1 - gate.need,
            Some(gate) => gate.need,
            None => 1,
        }
    }

    /// The cycle by which `unit` has lit, if it ever will.
    pub fn level(&self, unit: usize) -> usize {
        self.gate(unit).map_or(0, |gate| gate.level)
    }

    /// Whether `unit` stands for a feature or a head, and not for a part of a head's clauses.
    pub fn is_named(&self, unit: usize) -> bool {
        (self.gate(unit)).is_none_or(|gate| (gate.origin.clause, gate.origin.bracket) == (0, 0))
    }

    /// The outputs, one for each root, follow the hidden units.
    pub fn outputs(&self) -> Range<usize> {
        self.units()..self.units() + self.roots.len()
    }

    /// `light`, `not(cup)`, `graspable#2` for a second clause, or `output cup`. No two units
    /// share a name.
    pub fn name(&self, theory: &Theory, unit: usize) -> String {
        if let Some(answer) = unit.checked_sub(self.units()) {
            return format!("output {}", self.name(theory, self.roots[answer]));
        }
        let name = match self.gate(unit).map(|gate| gate.origin) {
            None => theory.features()[unit / 2].to_string(),
            Some(origin) => {
                let head = &theory.heads()[origin.head];
                match (origin.clause, origin.bracket) {
                    (0, 0) => head.to_string(),
                    (clause, 0) => format!("{head}#{clause}"),
                    (clause, bracket) => format!("{head}#{clause}.{bracket}"),
                }
            }
        };
        if is_negated(unit) {
            format!("not({name})")
        } else {
            name
        }
    }
}

fn count_uses(theory: &Theory) -> Vec<usize> {
    let mut uses = vec![0; theory.heads().len()];
    for literal in theory.clauses().iter().flat_map(|clause| &clause.body) {
        literal.walk(&mut |part| {
            if let Literal::Head(head) = part {
                uses[*head] += 1;
            }
        });
    }
    uses
}

struct Builder {
    gates: Gates,
    /// The unit of each head that has one so far.
    heads: Vec<usize>,
    /// The brackets met so far in the present clause.
    brackets: usize,
}

impl Builder {
    fn add_head(&mut self, theory: &Theory, head: usize, uses: usize) {
        let at = |clause, bracket| Origin {
            head,
            clause,
            bracket,
        };
        let mut bodies: Vec<_> = (theory.clauses_of(head).zip(1..))
            .map(|(clause, number)| self.body(clause, at(number, 0)))
            .collect();
        let (mut need, mut children) = if bodies.len() == 1 {
            bodies.remove(0)
        } else {
            let clauses = (bodies.into_iter().zip(1..))
                .map(|((need, children), number)| self.part(need, children, at(number, 0)));
            (1, clauses.collect())
        };
        if children.len() > 1 && children.len().saturating_mul(uses) > MAX_CROSSING {
            (need, children) = (1, vec![self.add(need, children, at(0, 1))]);
        }
        self.heads[head] = self.add(need, children, at(0, 0));
    }

    /// How many of which units make the body of `clause` true.
    fn body(&mut self, clause: &Clause, origin: Origin) -> (usize, Vec<usize>) {
        self.brackets = 0;
        match clause.body.as_slice() {
            [Literal::AtLeast(need, parts)] => (*need, self.literals(parts, origin)),
            all => (all.len(), self.literals(all, origin)),
        }
    }

    fn literals(&mut self, literals: &[Literal], origin: Origin) -> Vec<usize> {
        literals
            .iter()
            .map(|literal| self.literal(literal, origin))
            .collect()
    }

    fn literal(&mut self, literal: &Literal, origin: Origin) -> usize {
        match literal {
            Literal::Feature(feature) => 2 * feature,
            Literal::Head(head) => self.heads[*head],
            Literal::Not(inner) => rival(self.literal(inner, origin)),
            Literal::AtLeast(need, parts) => {
                self.brackets += 1;
                let bracket = self.brackets;
                let children = self.literals(parts, origin);
                self.part(*need, children, Origin { bracket, ..origin })
            }
        }
    }

    /// A part with one condition needs no unit of its own.
    fn part(&mut self, need: usize, children: Vec<usize>, origin: Origin) -> usize {
        match (need, children.as_slice()) {
            (1, &[only]) => only,
            _ => self.add(need, children, origin),
        }
    }

    fn add(&mut self, need: usize, children: Vec<usize>, origin: Origin) -> usize {
        let below = children.iter().map(|&child| self.gates.level(child)).max();
        let (unit, level) = (self.gates.units(), below.unwrap_or(0) + 1);
        self.gates.gates.push(Gate {
            need,
            children,
            level,
            origin,
        });
        unit
    }
}
