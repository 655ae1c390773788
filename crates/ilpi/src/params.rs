//! The parameters of a compiled network and of its practice.

use netcore::{Hebb, ParamError, Setting, check_range};
use serde::{Deserialize, Serialize};

/// The parameters of a [`Compiled`](crate::Compiled) network. The paper gives no value for any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// As printed, every pair of units learns without bound. By default only links into the
    /// outputs learn, within bounds that keep every answer, and units are recruited.
    pub setting: Setting,
    /// λ in equation 3, from 0 to 10. The project's choice: 0.05, so that one example tells.
    pub rate: f32,
    /// δ in equation 3, from 0 to 10. The project's choice: λ / 20.
    pub decay: f32,
    /// ε in equation 4, from 0 to 2, or `None` for no gate. The project's choice: 0.02.
    pub gate: Option<f32>,
    /// The cycles for which learning goes on after relaxation, up to 1,000. The project's choice: 10.
    pub linger: u32,
    /// The paper's mechanism: units that no lit unit above confirms go dark.
    pub drop_out: bool,
    /// The paper's mechanism: each unit excites itself and inhibits its rival. Without it an
    /// output simply follows its goal.
    pub competition: bool,
    /// The paper's mechanism: existing links learn.
    pub strengthening: bool,
    /// The paper's mechanism: new links form.
    pub bypasses: bool,
    /// The project's mechanism, in the default setting with drop-out: the most units that practice may
    /// recruit for each goal, up to 100,000. Default 4,000.
    pub max_recruits: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            setting: Setting::Default,
            rate: 0.05,
            decay: 0.0025,
            gate: Some(0.02),
            linger: 10,
            drop_out: true,
            competition: true,
            strengthening: true,
            bypasses: true,
            max_recruits: 4000,
        }
    }
}

impl Params {
    /// The paper's rule, with λ fitted to its Figure 3.
    pub fn as_printed() -> Self {
        Self {
            setting: Setting::AsPrinted,
            rate: 0.0005,
            decay: 0.000_025,
            ..Self::default()
        }
    }

    /// Refuses a value outside its range.
    pub fn check(&self) -> Result<(), ParamError> {
        check_range("rate", self.rate, 0.0..=10.0)?;
        check_range("decay", self.decay, 0.0..=10.0)?;
        check_range("gate", self.gate.unwrap_or(0.0), 0.0..=2.0)?;
        check_range("linger", self.linger, 0..=1000)?;
        check_range("max_recruits", self.max_recruits, 0..=100_000)
    }

    pub(crate) fn hebb(&self) -> Hebb {
        Hebb {
            rate: self.rate,
            decay: self.decay,
            gate: self.gate,
        }
    }
}
