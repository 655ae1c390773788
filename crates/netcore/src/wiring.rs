//! A network as its builder describes it: units, links and feeds, in double precision.

use crate::ParamError;

/// The largest weight or threshold, over its unit's temperature, that a network takes. Sums of
/// such values stay finite in single precision.
pub const MAX_SCALED_WEIGHT: f64 = 1e28;

/// A weight smaller than this, over its unit's temperature, cannot move an output.
pub(crate) const NEGLIGIBLE: f64 = 1e-18;

/// The most units and inputs, together, and the most links, feeds and plastic links, together.
pub const MAX_PARTS: usize = 1 << 30;

/// A unit's output before the first cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// This value, from 0 to 1.
    At(f32),
    /// The value of this input.
    Input(usize),
}

/// What equation 2 needs to know of a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// θ, the negative of a bias. Default 0.
    pub threshold: f64,
    /// T, above 0. Default 1.
    pub temperature: f64,
    /// Default: at 0.
    pub start: Start,
}

impl Default for Unit {
    fn default() -> Self {
        Self {
            threshold: 0.0,
            temperature: 1.0,

            start: Start::At(0.0),
        }
    }
}

/// A connection between two units, or from a unit to itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The unit that sends.
    pub from: usize,
    /// The unit that hears.
    pub to: usize,
    /// Whether `from` hears `to` as well, by the same weight.
    pub symmetric: bool,
    /// w in equation 1. The weights of links between the same units add up.
    pub weight: f64,
}

/// A connection from an input, which the environment clamps, to a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feed {
    /// The input's place in a row.
    pub input: usize,
    /// The unit that it drives.
    pub unit: usize,
    /// w in equation 1.
    pub weight: f64,
}

/// A connection that learns. It adds `learned` to the weight between its
/// units, whether or not a [`Link`] joins them too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plastic {
    /// The unit that sends.
    pub from: usize,
    /// The unit that hears.
    pub to: usize,
    /// Whether `from` hears `to` as well, by the same weight.
    pub symmetric: bool,
    /// The sum of equation 3's changes so far.
    pub learned: f32,
    /// `learned` is clipped to at least this.
    pub low: f32,
    /// `learned` is clipped to at most this.
    pub high: f32,
}

impl Link {
    /// Each (sender, hearer) that the link joins.
    pub(crate) fn directions(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let count = 1 + usize::from(self.symmetric && self.from != self.to);
        [(self.from, self.to), (self.to, self.from)]
            .into_iter()
            .take(count)
    }
}

impl Plastic {
    pub(crate) fn weighing(&self, weight: f64) -> Link {
        Link {
            from: self.from,
            to: self.to,
            symmetric: self.symmetric,
            weight,
        }
    }

    fn as_learned(&self) -> Link {
        self.weighing(self.learned.into())
    }

    /// A symmetric link that has learned nothing and is never clipped.
    pub fn between(a: usize, b: usize) -> Self {
        Self {
            from: a,
            to: b,
            symmetric: true,
            learned: 0.0,
            low: f32::NEG_INFINITY,
            high: f32::INFINITY,
        }
    }
}

/// Everything that a [`Network`](crate::Network) or a [`Learner`](crate::Learner) is built from.
///
/// Only a weight's ratio to the temperature of the unit that it reaches must fit single
/// precision, so weights may grow from level to level as far as double precision goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wiring {
    /// The number of values in a row of input.
    pub inputs: usize,
    /// The units, which everything else names by their place here.
    pub units: Vec<Unit>,
    /// The fixed connections between units.
    pub links: Vec<Link>,
    /// The connections from the inputs.
    pub feeds: Vec<Feed>,
    /// The connections that learn, at most one from any unit to another.
    pub plastic: Vec<Plastic>,
}

impl Wiring {
    /// Adds a unit and returns its number.
    pub fn add_unit(&mut self, unit: Unit) -> usize {
        self.units.push(unit);
        self.units.len() - 1
    }

    /// Adds a symmetric [`Link`].
    pub fn link(&mut self, a: usize, b: usize, weight: f64) {
        self.links.push(Link {
            from: a,
            to: b,
            symmetric: true,
            weight,
        });
    }

    /// Adds a [`Link`] that runs one way.
    pub fn link_one_way(&mut self, from: usize, to: usize, weight: f64) {
        self.links.push(Link {
            from,
            to,
            symmetric: false,
            weight,
        });
    }

    /// Adds a [`Feed`].
    pub fn feed(&mut self, input: usize, unit: usize, weight: f64) {
        self.feeds.push(Feed {
            input,
            unit,
            weight,
        });
    }

    /// The fixed links, then what the plastic ones have learned.
    pub(crate) fn all_links(&self) -> impl Iterator<Item = Link> + Clone {
        let learned = self.plastic.iter().filter(|link| link.learned != 0.0);
        self.links
            .iter()
            .copied()
            .chain(learned.map(Plastic::as_learned))
    }

    /// Refuses whatever would make a kernel panic or compute with infinities.
    pub(crate) fn check(&self) -> Result<(), ParamError> {
        let connections = self.links.len() + self.feeds.len() + self.plastic.len();
        if self
            .inputs
            .saturating_add(self.units.len())
            .max(connections)
            > MAX_PARTS
        {
            let cause = format!("or their connections number more than {MAX_PARTS}");
            return Err(ParamError {
                field: "units",
                cause,
            });
        }
        check_each("units", &self.units, |unit| self.check_unit(unit))?;
        check_each("links", &self.links, |link| self.check_link(*link))?;
        check_each("feeds", &self.feeds, |feed| {
            self.check_input(feed.input)?;
            check_scaled("weight", feed.weight, self.unit(feed.unit)?)
        })?;
        check_each("plastic", &self.plastic, |link| {
            let Plastic {
                learned, low, high, ..
            } = *link;
            if !(low..=high).contains(&learned) {
                return Err(format!(
                    "has learned {learned}, outside its bounds {low} to {high}"
                ));
            }
            self.check_link(link.weighing(1.0))?;
            self.check_link(link.as_learned())
        })
    }

    fn check_unit(&self, unit: &Unit) -> Result<(), String> {
        if !(unit.temperature > 0.0 && unit.temperature.is_finite()) {
            return Err(format!(
                "has temperature {}, which must be above 0",
                unit.temperature
            ));
        }
        check_scaled("threshold", unit.threshold, unit)?;

        match unit.start {
            Start::At(value) if (0.0..=1.0).contains(&value) => Ok(()),
            Start::At(value) => Err(format!("starts at {value}, which must be from 0 to 1")),
            Start::Input(input) => self.check_input(input),
        }
    }

    fn check_input(&self, input: usize) -> Result<(), String> {
        if input < self.inputs {
            return Ok(());
        }
        Err(format!(
            "names input {input}, but there are {} inputs",
            self.inputs
        ))
    }

    fn check_link(&self, link: Link) -> Result<(), String> {
        self.unit(link.from)?;
        link.directions()
            .try_for_each(|(_, to)| check_scaled("weight", link.weight, self.unit(to)?))
    }

    fn unit(&self, unit: usize) -> Result<&Unit, String> {
        let units = self.units.len();
        self.units
            .get(unit)
            .ok_or_else(|| format!("names unit {unit}, but there are {units} units"))
    }
}

fn check_scaled(name: &str, value: f64, unit: &Unit) -> Result<(), String> {
    if value.is_finite() && value.abs() <= MAX_SCALED_WEIGHT * unit.temperature {
        return Ok(());
    }
    Err(format!(
        "has {name} {value:e}, not within {MAX_SCALED_WEIGHT:e} times the temperature {:e}",
        unit.temperature
    ))
}

fn check_each<T>(
    field: &'static str,
    items: &[T],
    check: impl Fn(&T) -> Result<(), String>,
) -> Result<(), ParamError> {
    items.iter().enumerate().try_for_each(|(index, item)| {
        check(item).map_err(|cause| ParamError {
            field,
            cause: format!("entry {index} {cause}"),
        })
    })
}

impl Unit {
    /// A weight into this unit, at the unit's own scale. What is too small to move an output
    /// becomes 0, so that it makes no denormal products.
    pub(crate) fn scaled(&self, weight: f64) -> f32 {
        let scaled = weight / self.temperature;
        if scaled.abs() < NEGLIGIBLE {
            0.0
        } else {
            scaled as f32
        }
    }

    /// −θ / T.
    pub(crate) fn bias(&self) -> f32 {
        self.scaled(-self.threshold)
    }
}
