//! Which links follow equations 3 and 4, and within what bounds.

use netcore::{ParamError, Plastic, Setting};
use rustc_hash::FxHashSet;

use super::gates::Gates;
use super::weights::Layers;
use crate::Params;

/// The most buffers, hidden units and outputs as printed, where every pair of them learns.
pub const MAX_UNITS_AS_PRINTED: usize = 1_000;
/// By default, an output can gain bypasses from this many units: the nearest below its root.
const BYPASS_SOURCES: usize = 16;
/// By default, the most that an output's bypasses can weigh together, and the most that the link
/// from its root can gain. A wrong output then stays over 20.8 below its threshold, at exactly 0.
const ROOM: f32 = 12.0;

/// The links that may learn, before they have.
pub(super) fn plastic_links(gates: &Gates, params: &Params) -> Result<Vec<Plastic>, ParamError> {
    match params.setting {
        Setting::AsPrinted => every_pair(gates, params),
        Setting::Default => Ok(into_outputs(gates, params)),
    }
}

fn every_pair(gates: &Gates, params: &Params) -> Result<Vec<Plastic>, ParamError> {
    let units = gates.outputs().end;
    if units > MAX_UNITS_AS_PRINTED {
        let cause = format!(
            "as printed links every pair of units, so it takes at most {MAX_UNITS_AS_PRINTED}; \
             this theory needs {units}"
        );
        return Err(ParamError {
            field: "setting",
            cause,
        });
    }
    let links = Layers::new(gates, params, &[]).wiring.links.into_iter();
    let existing: FxHashSet<_> = links
        .map(|link| (link.from.min(link.to), link.from.max(link.to)))
        .collect();
    let pairs = (0..units).flat_map(|upper| (0..=upper).map(move |lower| (lower, upper)));
    let learning = pairs.filter(|pair| match existing.contains(pair) {
        true => params.strengthening,
        false => params.bypasses,
    });
    Ok(learning
        .map(|(lower, upper)| Plastic::between(lower, upper))
        .collect())
}

fn into_outputs(gates: &Gates, params: &Params) -> Vec<Plastic> {
    let mut links = Vec::new();
    for (output, &root) in gates.outputs().zip(&gates.roots) {
        let bounded = |from, high| Plastic {
            symmetric: false,
            low: 0.0,
            high,
            ..Plastic::between(from, output)
        };
        if params.strengthening {
            links.push(bounded(root, ROOM));
        }
        if params.bypasses {
            let sources = nearest_below(gates, root);
            let share = ROOM / sources.len() as f32;
            links.extend(sources.into_iter().map(|source| bounded(source, share)));
        }
    }
    links
}

fn nearest_below(gates: &Gates, root: usize) -> Vec<usize> {
    let mut found = vec![root];
    let mut visited = 0;
    while let Some(&unit) = found.get(visited) {
        for child in gates.children(unit).take(BYPASS_SOURCES) {
            if found.len() <= BYPASS_SOURCES && !found.contains(&child) {
                found.push(child);
            }
        }
        visited += 1;
    }
    found.split_off(1)
}
