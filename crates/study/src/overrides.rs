//! Setting a procedure's parameter by name, for sweeps and `--set`.

use std::str::FromStr;

use ron::value::RawValue;
use serde_json::Value;
use textfile::{did_you_mean, parse_ron};

use crate::Procedure;
use crate::config::{Condition, Experiment};

/// `key=value`: a parameter of the procedures, a swept parameter, `seed` or `trials`.
#[derive(Clone, Debug)]
pub struct Override {
    /// The parameter's name.
    pub key: String,
    /// Its value in RON. A string needs no quotes.
    pub value: String,
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("write it as key=value")?;
        Ok(Self {
            key: key.trim().to_owned(),
            value: value.trim().to_owned(),
        })
    }
}

impl Override {
    pub(crate) fn apply<P: Procedure>(&self, experiment: &mut Experiment<P>) -> Result<(), String> {
        let count = || {
            self.value
                .parse()
                .map_err(|_| "a whole number is needed".to_owned())
        };
        let names_ours = |key: &str| is_suffix(key, &self.key) || is_suffix(&self.key, key);
        if self.key == "seed" {
            experiment.seed = count()?;
        } else if self.key == "trials" {
            experiment.trials = count()?;
        } else if let Some(axis) = experiment
            .sweep
            .iter_mut()
            .find(|axis| names_ours(&axis.key))
        {
            let one = || RawValue::from_rust(&to_json(&self.value)).map(|value| vec![value]);
            axis.values = parse_ron(&self.value)
                .or_else(|_| one())
                .map_err(|error| error.to_string())?;
        } else {
            set(&mut experiment.conditions, &self.key, &self.value)?;
        }
        Ok(())
    }
}

/// Sets `key` in every condition that has it. Returns the full paths that it stood for.
pub(crate) fn set<P: Procedure>(
    conditions: &mut [Condition<P>],
    key: &str,
    value: &str,
) -> Result<Vec<String>, String> {
    let (mut known, mut changed) = (Vec::new(), Vec::new());
    for Condition { procedure, .. } in conditions {
        let mut fields = serde_json::to_value(&*procedure).map_err(|error| error.to_string())?;
        let start = known.len();
        collect_paths(&fields, "", &mut known);
        let found: Vec<_> = known[start..]
            .iter()
            .filter(|path| is_suffix(key, path))
            .collect();
        let outermost = found.iter().map(|path| path.matches('.').count()).min();
        let found: Vec<_> = found
            .into_iter()
            .filter(|path| Some(path.matches('.').count()) == outermost)
            .collect();
        let path = match found[..] {
            [] => continue,
            [path] => path,
            [first, second, ..] => return Err(format!("`{key}` could be `{first}` or `{second}`")),
        };
        *path
            .split('.')
            .fold(&mut fields, |inner, name| &mut inner[name]) = to_json(value);
        *procedure = serde_json::from_value(fields)
            .map_err(|error| format!("`{key}` cannot be {value}: {error}"))?;
        changed.push(path.clone());
    }
    if changed.is_empty() {
        let names = known.iter().filter_map(|path| path.rsplit('.').next());
        let hint = did_you_mean(key.rsplit('.').next().unwrap_or(key), names);
        return Err(format!("no condition has a parameter `{key}`{hint}"));
    }
    Ok(changed)
}

/// A swept value as it stands in a CSV cell.
pub(crate) fn label(value: &RawValue) -> String {
    let text = value.trim().get_ron();
    match to_json(text) {
        Value::String(word) => word,
        Value::Number(_) if text.parse::<f64>().is_ok() => text.to_owned(),
        Value::Null => "None".to_owned(),
        other => other.to_string(),
    }
}

fn is_suffix(key: &str, path: &str) -> bool {
    path.strip_suffix(key)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn collect_paths(value: &Value, prefix: &str, paths: &mut Vec<String>) {
    for (name, inner) in value.as_object().into_iter().flatten() {
        if !name.contains('.') {
            paths.push(format!("{prefix}{name}"));
            collect_paths(inner, &format!("{prefix}{name}."), paths);
        }
    }
}

/// RON's untyped values drop the names of variants, so a bare word is kept as a string.
fn to_json(text: &str) -> Value {
    match parse_ron::<ron::Value>(text) {
        Ok(ron::Value::Unit) | Err(_) => text.into(),
        Ok(ron::Value::Number(number)) if !number.into_f64().is_finite() => text.into(),
        Ok(value) => serde_json::to_value(value).unwrap_or_else(|_| text.into()),
    }
}
