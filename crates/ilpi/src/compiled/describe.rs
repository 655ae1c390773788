//! A compiled network's units, links and bypasses by name.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Compiled;
use super::gates::is_negated;
use super::recruits::Recruit;
use crate::{Diagram, Link, Unit, UnitKind};

/// A learned link that is weaker than this share of the strongest is not listed as a bypass.
const LISTED_SHARE: f32 = 0.05;

/// A short cut to an answer, made by practice.
#[derive(Clone, Debug, PartialEq)]
pub enum Bypass {
    /// A recruited unit, which gives `answer` whenever all of `conditions` hold.
    Recruit {
        /// `cup` or `not(cup)`.
        answer: String,
        /// Features and their negations.
        conditions: Vec<String>,
    },
    /// A new link, which hastens `answer`.
    Link {
        /// The buffer or hidden unit that it comes from.
        from: String,
        /// `cup` or `not(cup)`.
        answer: String,
        /// Its weight.
        weight: f64,
    },
}

impl fmt::Display for Bypass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Recruit { answer, conditions } => f.write_str(&rule_text(answer, conditions)),
            Self::Link {
                from,
                answer,
                weight,
            } => write!(f, "{from} -> {answer} ({weight:+.2})"),
        }
    }
}

pub(super) fn rule_text(answer: &str, conditions: &[String]) -> String {
    match conditions {
        [] => format!("{answer}."),
        _ => format!("{answer} :- {}.", conditions.join(", ")),
    }
}

impl Compiled {
    /// What practice has added: the recruits, then the excitatory new links into the outputs.
    pub fn bypasses(&self) -> Vec<Bypass> {
        let outputs = &self.layers.outputs;
        let root = |output: usize| self.gates.roots[output - outputs.start];
        let links = self.layers.wiring.plastic.iter().filter(|link| {
            outputs.contains(&link.to) && link.from < outputs.start && link.from != root(link.to)
        });
        let strongest = links.clone().map(|link| link.learned).fold(0.0, f32::max);
        let listed = links.filter(|link| link.learned > LISTED_SHARE * strongest);
        let links = listed.map(|link| Bypass::Link {
            from: self.unit_name(link.from),
            answer: self.unit_name(root(link.to)),
            weight: link.learned.into(),
        });
        let recruits = self
            .recruits
            .iter()
            .map(|recruit| self.recruit_bypass(recruit));
        recruits.chain(links).collect()
    }

    pub(super) fn recruit_bypass(&self, recruit: &Recruit) -> Bypass {
        Bypass::Recruit {
            answer: self.unit_name(self.gates.roots[recruit.answer]),
            conditions: self.unit_names(&recruit.buffers),
        }
    }

    pub(super) fn unit_names(&self, units: &[usize]) -> Vec<String> {
        units.iter().map(|&unit| self.unit_name(unit)).collect()
    }

    pub(super) fn unit_name(&self, unit: usize) -> String {
        self.gates.name(&self.theory, unit)
    }

    /// All units and links. The inputs come last, in the order of their buffers.
    ///
    /// Before the recruits and control units, each unit at an even place has its rival after it.
    pub fn diagram(&self) -> Diagram {
        let count = self.layers.wiring.units.len() + self.gates.buffers();
        Diagram {
            units: (0..count).map(|unit| self.describe_unit(unit)).collect(),
            links: self.describe_links(),
        }
    }

    fn describe_unit(&self, unit: usize) -> Unit {
        let (gates, layers) = (&self.gates, &self.layers);
        let top = gates.depth + 2;
        let rail = |unit, kind, level| (self.unit_name(unit), kind, level, is_negated(unit));
        let (name, kind, level, negated) = if unit < gates.buffers() {
            rail(unit, UnitKind::Buffer, 1)
        } else if unit < gates.units() {
            rail(unit, UnitKind::Hidden, gates.level(unit) + 1)
        } else if layers.outputs.contains(&unit) {
            rail(
                gates.roots[unit - layers.outputs.start],
                UnitKind::Output,
                top,
            )
        } else if layers.clock.contains(&unit) {
            let tick = unit - layers.clock.start + 1;
            (format!("clock {tick}"), UnitKind::Control, tick + 1, false)
        } else if layers.recruits.contains(&unit) {
            let place = unit - layers.recruits.start;
            let negated = is_negated(self.recruits[place].answer);
            (
                format!("recruit {}", place + 1),
                UnitKind::Recruit,
                2,
                negated,
            )
        } else if layers.familiar.contains(&unit) {
            let name = match gates.roots.get(2 * (unit - layers.familiar.start)) {
                Some(&root) => format!("{} is familiar", self.unit_name(root)),
                None => "all are familiar".to_owned(),
            };
            (name, UnitKind::Control, 3, false)
        } else {
            rail(unit - layers.wiring.units.len(), UnitKind::Input, 0)
        };
        Unit {
            name,
            kind,
            level,
            negated,
        }
    }

    fn describe_links(&self) -> Vec<Link> {
        let (wiring, recruits) = (&self.layers.wiring, &self.layers.recruits);
        let mut links: IndexMap<_, Link, FxBuildHasher> = IndexMap::default();
        let mut add = |from, to, symmetric, weight: f64, is_learned: bool| {
            let link = links.entry((from, to)).or_insert(Link {
                from,
                to,
                symmetric,
                weight: 0.0,
                learned: 0.0,
                bypass: is_learned,
            });
            link.weight += weight;
            link.learned += if is_learned { weight } else { 0.0 };
        };
        for feed in &wiring.feeds {
            let (input, recruited) = (
                wiring.units.len() + feed.input,
                recruits.contains(&feed.unit),
            );
            add(input, feed.unit, false, feed.weight, recruited);
        }
        for link in &wiring.links {
            let recruited = recruits.contains(&link.from);
            add(link.from, link.to, link.symmetric, link.weight, recruited);
        }
        for link in wiring.plastic.iter().filter(|link| link.learned != 0.0) {
            add(
                link.from,
                link.to,
                link.symmetric,
                link.learned.into(),
                true,
            );
        }
        links.into_values().collect()
    }
}
