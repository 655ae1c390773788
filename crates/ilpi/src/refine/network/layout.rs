//! Turns a draft into units and links, and sets them to work within the range of the rows.

use super::{Net, Source, Unit};
use crate::Literal;
use crate::bits;
use crate::refine::Style;
use crate::refine::draft::{Draft, Frame, Rule};
use crate::refine::inputs::Inputs;

/// With links this strong a unit is exactly on or off, whatever the feedback.
const HARD: f32 = 64.0;
/// The bias of a spare unit, which leaves it nearly off until it learns.
const SPARE_BIAS: f32 = -2.0;
/// The most heads that a clause is offered as new conditions.
const OFFERED_HEADS: usize = 16;

/// What a unit stands for, which decides what it may learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::refine) enum Role {
    /// Part of a definition. It learns nothing.
    Fixed,
    /// The "or" of a head's clauses, or an n-of-m inside a clause.
    Gate,
    /// The `rule`th clause of `head`.
    Clause { head: usize, rule: usize },
    /// Free to become a new clause of `head`.
    Spare { head: usize },
}

/// A network before learning, with the meaning of its units.
#[derive(Clone, Debug)]
pub(in crate::refine) struct Layout {
    pub net: Net,
    pub roles: Vec<Role>,
    /// The unit of each head that a goal depends on.
    pub head_units: Vec<Option<usize>>,
    /// Whether each unit is a definition on inputs alone, and so exactly on or off.
    is_hard: Vec<bool>,
    sharpness: f32,
}

impl Layout {
    /// A network with links of strength `sharpness` and, if there are `spares`, so many for each
    /// head that may learn, twice as many for a goal, and silent links from lower heads.
    pub fn new(frame: &Frame, draft: &Draft, sharpness: f32, spares: usize, feedback: f32) -> Self {
        let mut layout = Self {
            net: Net {
                units: Vec::new(),
                outputs: Vec::new(),
                feedback,
            },
            roles: Vec::new(),
            head_units: vec![None; frame.heads.len()],
            is_hard: Vec::new(),
            sharpness,
        };
        let is_reached = draft.reached(frame);
        let order: Vec<usize> = (frame.order.iter().copied())
            .filter(|&head| is_reached[head])
            .collect();
        for &head in &order {
            let spares = match frame.is_defined[head] {
                true => 0,
                false => spares * (1 + usize::from(frame.goals.contains(&head))),
            };
            let first = layout.roles.len();
            layout.add_head(frame, head, &draft.rules[head], spares);
            if spares > 0 {
                let lower = order.partition_point(|&h| frame.levels[h] < frame.levels[head]);
                layout.offer(first, &order[lower.saturating_sub(OFFERED_HEADS)..lower]);
            }
        }
        let outputs = frame.goals.iter().filter_map(|&g| layout.head_units[g]);
        layout.net.outputs = outputs.collect();
        layout
    }

    fn add_head(&mut self, frame: &Frame, head: usize, rules: &[Rule], spares: usize) {
        let name = frame.heads[head].to_string();
        let is_one_clause = rules.len() == 1 && spares == 0;
        let mut clauses = Vec::new();
        for (rule, Rule { body, fixed, .. }) in rules.iter().enumerate() {
            let name = match is_one_clause {
                true => name.clone(),
                false => format!("{name} clause {}", rule + 1),
            };
            let role = if *fixed {
                Role::Fixed
            } else {
                Role::Clause { head, rule }
            };
            let unit = match &body[..] {
                [Literal::AtLeast(need, parts)] => self.add_gate(name, role, *need, parts),
                _ => self.add_gate(name, role, body.len(), body),
            };
            clauses.push((Source::Unit(unit), true));
        }
        if !is_one_clause {
            let added = (1..=spares).map(|spare| {
                let unit = self.add_unit(
                    format!("{name} spare {spare}"),
                    Role::Spare { head },
                    0,
                    &[],
                );
                self.net.units[unit].bias = SPARE_BIAS;
                (Source::Unit(unit), self.sharpness)
            });
            let added = added.collect();
            let role = if frame.is_defined[head] {
                Role::Fixed
            } else {
                Role::Gate
            };
            let unit = self.add_unit(name, role, 1, &clauses);
            self.net.units[unit].added = added;
        }
        self.head_units[head] = Some(self.roles.len() - 1);
    }

    /// Links `heads` at weight 0 to each clause from unit `first` on that doesn't hear them.
    fn offer(&mut self, first: usize, heads: &[usize]) {
        for (unit, role) in self.net.units.iter_mut().zip(&self.roles).skip(first) {
            if matches!(role, Role::Clause { .. } | Role::Spare { .. }) {
                let sources = heads.iter().filter_map(|&head| self.head_units[head]);
                let links = sources.map(|lower| (Source::Unit(lower), 0.0));
                let is_new = |link: &(Source, f32)| unit.stated.iter().all(|s| s.0 != link.0);
                unit.added.extend(links.filter(is_new));
            }
        }
    }

    fn add_gate(&mut self, name: String, role: Role, need: usize, parts: &[Literal]) -> usize {
        let inner = if role == Role::Fixed {
            role
        } else {
            Role::Gate
        };
        let sources: Vec<_> = parts.iter().map(|part| self.source(part, inner)).collect();
        self.add_unit(name, role, need, &sources)
    }

    /// What stands for `literal`, and whether it is on when the literal holds.
    fn source(&mut self, literal: &Literal, role: Role) -> (Source, bool) {
        match literal {
            Literal::Feature(feature) => (Source::Input(*feature), true),
            Literal::Head(head) => {
                let unit = self.head_units[*head].expect("lower heads come first");
                (Source::Unit(unit), true)
            }
            Literal::Not(inner) => {
                let (source, is_positive) = self.source(inner, role);
                (source, !is_positive)
            }
            Literal::AtLeast(need, parts) => {
                let name = format!("{need} of {}", parts.len());
                (Source::Unit(self.add_gate(name, role, *need, parts)), true)
            }
        }
    }

    /// A unit that is on when `need` of the `sources` are as they should be.
    fn add_unit(
        &mut self,
        name: String,
        role: Role,
        need: usize,
        sources: &[(Source, bool)],
    ) -> usize {
        let is_hard = role == Role::Fixed && sources.iter().all(|&(s, _)| self.is_hard(s));
        let strength = if is_hard { HARD } else { self.sharpness };
        let negated = sources.iter().filter(|(_, is_positive)| !is_positive);
        let link =
            |&(source, is_positive)| (source, if is_positive { strength } else { -strength });
        self.net.units.push(Unit {
            name,
            bias: strength * (negated.count() as f32 + 0.5 - need as f32),
            stated: sources.iter().map(link).collect(),
            added: Vec::new(),
            start: Vec::new(),
        });
        self.roles.push(role);
        self.is_hard.push(is_hard);
        self.roles.len() - 1
    }

    fn is_hard(&self, source: Source) -> bool {
        match source {
            Source::Input(_) => true,
            Source::Unit(unit) => self.is_hard[unit],
        }
    }

    /// Scales each unit so that its activation over the rows has no more than the spread of
    /// `style`, and draws its threshold to within reach of the mean. A clause that no row meets
    /// then still tells near misses from far ones. No label is used.
    ///
    /// Returns each unit's mean output.
    pub fn calibrate(&mut self, inputs: &Inputs, style: &Style) -> Vec<f32> {
        let mut outputs: Vec<Vec<f32>> = Vec::new();
        let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
        for (index, unit) in self.net.units.iter_mut().enumerate() {
            let mut activations = vec![unit.bias; inputs.rows];
            for &(source, weight) in &unit.stated {
                match source {
                    Source::Input(input) => {
                        bits::ones(&inputs.bits[input]).for_each(|row| activations[row] += weight);
                    }
                    Source::Unit(lower) => {
                        let rows = activations.iter_mut().zip(&outputs[lower]);
                        rows.for_each(|(activation, output)| *activation += weight * output);
                    }
                }
            }
            if matches!(self.roles[index], Role::Gate | Role::Clause { .. }) {
                let centre = mean(&activations);
                let squares: Vec<f32> = activations.iter().map(|a| (a - centre).powi(2)).collect();
                // The floor keeps a unit that these rows never move from being blown up.
                let deviation = mean(&squares).sqrt().max(self.sharpness / 8.0);
                // An output must tell the classes apart with confidence, so it has twice the room.
                let spread = style.spread
                    * if self.net.outputs.contains(&index) {
                        2.0
                    } else {
                        1.0
                    };
                let scale = (spread / deviation).min(1.0);
                let reach = style.reach * deviation;
                let shift = centre.clamp(-reach, reach) - centre;
                unit.stated.iter_mut().for_each(|link| link.1 *= scale);
                for activation in activations.iter_mut().chain([&mut unit.bias]) {
                    *activation = (*activation + shift) * scale;
                }
            }
            netcore::sigmoid(&mut activations);
            outputs.push(activations);
        }
        outputs.iter().map(|outputs| mean(outputs)).collect()
    }
}
