//! A compiled network in a model file: its theory, and what practice has added, by name.
//!
//! Loading compiles the theory again and proves every addition safe, so no edit to a file in the
//! default setting can make a network contradict the theory in that file.

use netcore::{Plastic, Setting};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use textfile::did_you_mean;

use super::cone::{Cone, LANES};
use super::describe::rule_text;
use super::gates::Gates;
use super::plastic::plastic_links;
use super::recruits::Recruit;
use super::{Compiled, Learning};
use crate::{Feature, MAX_CONDITIONS, Params, Theory};

/// Far past the weight at which a link stops growing in single precision.
const MAX_LEARNED: f32 = 1e12;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<T> {
    theory: T,
    params: Params,
    presentations: u64,
    /// From which unit, to which, and by how much.
    learned: Vec<(String, String, f32)>,
    /// An answer, and the conditions that are enough for it.
    recruits: Vec<(String, Vec<String>)>,
}

impl Serialize for Compiled {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved(self.theory()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Compiled {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?
            .load()
            .map_err(de::Error::custom)
    }
}

impl Compiled {
    /// This network under other parameters, if what it has learned is sound under them too.
    pub fn with_params(&self, params: &Params) -> Result<Self, String> {
        let params = params.clone();
        Saved {
            params,
            ..self.saved(self.theory().clone())
        }
        .load()
    }

    /// This network with buffers for more features, which no clause uses. They follow the
    /// theory's own in a row.
    pub fn with_bystanders(&self, features: &[Feature]) -> Result<Self, String> {
        let theory = self.theory();
        let features = [theory.features(), features].concat();
        let wider = Theory::new(features, theory.heads().to_vec(), theory.clauses().to_vec());
        self.saved(wider.map_err(|error| error.cause)?).load()
    }

    fn saved<T>(&self, theory: T) -> Saved<T> {
        let learned = self
            .layers
            .wiring
            .plastic
            .iter()
            .filter(|link| link.learned != 0.0);
        let link = |link: &Plastic| {
            (
                self.unit_name(link.from),
                self.unit_name(link.to),
                link.learned,
            )
        };
        let recruit = |recruit: &Recruit| {
            let answer = self.unit_name(self.gates.roots[recruit.answer]);
            (answer, self.unit_names(&recruit.buffers))
        };
        Saved {
            theory,
            params: self.params.clone(),
            presentations: self.presentations,
            learned: learned.map(link).collect(),
            recruits: self.recruits.iter().map(recruit).collect(),
        }
    }
}

impl Saved<Theory> {
    fn load(self) -> Result<Compiled, String> {
        let (theory, params) = (self.theory, &self.params);
        params.check().map_err(|error| error.to_string())?;
        let gates = Gates::new(&theory);
        let plastic = plastic_links(&gates, params).map_err(|error| error.to_string())?;
        if params.setting == Setting::AsPrinted && !self.recruits.is_empty() {
            return Err("a network as printed has no recruits".into());
        }
        let names = Names::new(&theory, &gates);
        let learning = Learning {
            plastic: names.learn(plastic, &self.learned)?,
            recruits: names.recruits(&self.recruits)?,
            presentations: self.presentations,
        };
        if let Some(unsound) = first_unproved(&gates, &learning.recruits) {
            let (answer, conditions) = &self.recruits[unsound];
            let rule = rule_text(answer, conditions);
            return Err(format!("its theory does not prove the recruit `{rule}`"));
        }
        Ok(Compiled::assemble(
            theory.into(),
            gates.into(),
            params,
            learning,
        ))
    }
}

struct Names<'a> {
    gates: &'a Gates,
    units: FxHashMap<String, usize>,
}

impl<'a> Names<'a> {
    fn new(theory: &Theory, gates: &'a Gates) -> Self {
        let units = (0..gates.outputs().end).map(|unit| (gates.name(theory, unit), unit));
        Self {
            gates,
            units: units.collect(),
        }
    }

    fn unit(&self, name: &str) -> Result<usize, String> {
        self.units.get(name).copied().ok_or_else(|| {
            let hint = did_you_mean(name, self.units.keys().map(String::as_str));
            format!("its theory has no unit `{name}`{hint}")
        })
    }

    fn learn(
        &self,
        mut plastic: Vec<Plastic>,
        learned: &[(String, String, f32)],
    ) -> Result<Vec<Plastic>, String> {
        let pair = |a: usize, b: usize| (a.min(b), a.max(b));
        let pairs = plastic.iter().map(|link| pair(link.from, link.to));
        let places: FxHashMap<_, _> = pairs.zip(0..).collect();
        for (from, to, weight) in learned {
            let place = places.get(&pair(self.unit(from)?, self.unit(to)?));
            let place =
                place.ok_or_else(|| format!("no link from `{from}` to `{to}` can learn"))?;
            let link: &mut Plastic = &mut plastic[*place];
            let (low, high) = (link.low.max(-MAX_LEARNED), link.high.min(MAX_LEARNED));
            if !(low..=high).contains(weight) {
                return Err(format!(
                    "the link from `{from}` to `{to}` has learned {weight}, \
                     but its bounds are {low} and {high}"
                ));
            }
            link.learned = *weight;
        }
        Ok(plastic)
    }

    fn recruits(&self, saved: &[(String, Vec<String>)]) -> Result<Vec<Recruit>, String> {
        let gates = self.gates;
        let conditions: usize = saved.iter().map(|(_, conditions)| conditions.len()).sum();
        if conditions > MAX_CONDITIONS {
            return Err(format!(
                "its recruits have over {MAX_CONDITIONS} conditions"
            ));
        }
        let buffer = |name: &String| match self.unit(name)? {
            buffer if buffer < gates.buffers() => Ok(buffer),
            _ => Err(format!(
                "a recruit's condition must be a feature, which `{name}` is not"
            )),
        };
        let recruit = |(answer, conditions): &(String, Vec<String>)| {
            let output = self.units.get(&format!("output {answer}"));
            let output = output.and_then(|output| output.checked_sub(gates.units()));
            Ok(Recruit {
                answer: output.ok_or_else(|| format!("`{answer}` is no goal of its theory"))?,
                buffers: conditions.iter().map(buffer).collect::<Result<_, _>>()?,
            })
        };
        saved.iter().map(recruit).collect()
    }
}

/// The place of a recruit whose buffers are not enough to light its answer's root.
fn first_unproved(gates: &Gates, recruits: &[Recruit]) -> Option<usize> {
    let mut places: Vec<_> = (0..recruits.len()).collect();
    places.sort_by_key(|&place| recruits[place].answer);
    let same_answer = |&a: &usize, &b: &usize| recruits[a].answer == recruits[b].answer;
    places.chunk_by(same_answer).find_map(|alike| {
        let cone = Cone::new(gates, gates.roots[recruits[alike[0]].answer], |_| true);
        alike.chunks(LANES).find_map(|batch| {
            let proved = cone.suffice(batch.iter().map(|&place| &recruits[place].buffers[..]));
            batch.get(proved.trailing_ones() as usize).copied()
        })
    })
}
