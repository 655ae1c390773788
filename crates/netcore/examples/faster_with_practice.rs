//! A cue takes an answer just past ignition. Hebbian practice strengthens the link between them,
//! and the same answer comes in fewer cycles.

use netcore::{Hebb, Learner, ParamError, Plastic, Schedule, Unit, Wiring};

fn main() -> Result<(), ParamError> {
    let mut wiring = Wiring {
        inputs: 1,
        ..Wiring::default()
    };
    let [cue, yes, no] = [10.0, 8.4, 8.4].map(|threshold| {
        wiring.add_unit(Unit {
            threshold,
            ..Unit::default()
        })
    });
    wiring.feed(0, cue, 20.0);
    wiring.link(cue, yes, 6.0);
    wiring.link(yes, yes, 6.0);
    wiring.link(no, no, 6.0);
    wiring.link(yes, no, -6.0);
    wiring.plastic.push(Plastic {
        low: 0.0,
        high: 2.0,
        ..Plastic::between(cue, yes)
    });

    let schedule = Schedule {
        rivals: vec![(yes, no)],
        ..Schedule::default()
    };
    let rule = Hebb {
        rate: 0.01,
        decay: 0.0005,
        gate: Some(0.02),
    };
    let mut learner = Learner::new(&wiring)?;
    for presentation in 1..=8 {
        let end = learner.relax(&[1.0], &schedule, &rule);
        let answer = learner.outputs()[yes];
        println!(
            "{presentation}: {} in {} cycles, yes = {answer:.2}",
            end.outcome, end.cycles
        );
        learner.linger(10, &schedule, &rule);
    }
    Ok(())
}
