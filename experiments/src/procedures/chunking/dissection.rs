//! Looks inside a backpropagation network that has learned a chunk.

use chunk_bp::{Model, Profile, Role};
use rewrite::{Chunker, Engine, Rewriter, Symbol};
use study::{Metric, Trial, TrialError};

/// How many symbols are put after the chunk's, at most, if the buffer is unbounded.
const PADDING: usize = 3;

const KINDS: [(&str, &str); 3] = [
    ("rest", "no rule matches"),
    ("rule", "the first rule fires alone"),
    ("chunk", "the chunk fires"),
];

pub fn metrics() -> Vec<Metric> {
    let mut metrics = vec![
        Metric::yes_no("anywhere", "One firing at every place in the buffer"),
        Metric::amount("units.rule", "Hidden units that answered to the first rule"),
        Metric::amount("units.split", "Those of them that split off for the chunk"),
        Metric::amount("units.kept", "Those of them that kept to the rule"),
        Metric::amount("units.joined", "Other units that came to mark the chunk"),
        Metric::yes_no("unit.split", "The unit split off").along("Hidden unit"),
    ];
    for time in ["before", "after"] {
        metrics.extend(KINDS.map(|(kind, place)| {
            let label = format!("Mean activity {time} training, where {place}");
            Metric::amount(format!("{time}.{kind}"), label).along("Hidden unit")
        }));
    }
    metrics
}

pub fn record(chunk: &str, models: [&Model; 2], trial: &mut Trial) -> Result<(), TrialError> {
    let symbols = models[0].rules().alphabet().parse(chunk);
    let [Some(before), Some(after)] = models.map(|model| model.profile(&symbols)) else {
        let cause =
            "must fit the network's window, and a rule must match a shorter part of its end";
        return Err(format!("`dissect` is `{chunk}`, but {cause}").into());
    };
    trial.record("anywhere", fires_anywhere(models[1], &symbols));
    let roles = before.roles(&after);
    let count = |wanted| roles.iter().filter(|&&role| role == wanted).count() as f64;
    trial.record("units.rule", count(Role::Kept) + count(Role::SplitOff));
    trial.record("units.split", count(Role::SplitOff));
    trial.record("units.kept", count(Role::Kept));
    trial.record("units.joined", count(Role::Joined));
    for (unit, &role) in (0_u32..).zip(&roles) {
        trial.record_at("unit.split", unit, role == Role::SplitOff);
    }
    for (time, Profile { rest, rule, chunk }) in [("before", before), ("after", after)] {
        for ((kind, _), activities) in KINDS.into_iter().zip([rest, rule, chunk]) {
            for (unit, activity) in (0_u32..).zip(activities) {
                trial.record_at(&format!("{time}.{kind}"), unit, activity);
            }
        }
    }
    Ok(())
}

/// Loads the buffer with `chunk` at each place in turn, among copies of its last symbol.
fn fires_anywhere(model: &Model, chunk: &[Symbol]) -> bool {
    let size = model.rules().buffer();
    let room = size.map_or(PADDING, |size| {
        size.saturating_sub(chunk.len()).min(PADDING)
    });
    let (mut engine, filler) = (Engine::new(model.rules()), chunk[chunk.len() - 1]);
    (0..=room).all(|left| {
        let mut found = [&vec![filler; left], chunk, &vec![filler; room - left]].concat();
        let mut due = found.clone();
        engine.rewrite(&mut due, None).is_ok() && model.settle(&mut found) == Ok(1) && found == due
    })
}
