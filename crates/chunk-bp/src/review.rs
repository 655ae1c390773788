//! When and how β replaces α.

use std::cmp::Reverse;
use std::sync::Arc;

use netcore::random::stream;

use crate::drill::{Exercise, drill};
use crate::ledger::{Reason, Record};
use crate::lesson::{self, Region};
use crate::memo::Memo;
use crate::model::Model;
use crate::network::{Activity, Network};
use crate::outputs::decode;
use crate::replay::Replay;
use crate::{Error, proof, recruit};

/// The wait between reviews stops growing at this many times the first.
const LONGEST_WAIT: u64 = 256;

impl Model {
    pub(crate) fn review_if_due(&mut self) {
        let state = &self.state;
        let patience = state.params.patience;
        let wait = state.reviewed_at.clamp(patience, LONGEST_WAIT * patience);
        let is_learned = state.streak >= state.params.streak;
        let is_overdue = state.presentations.saturating_sub(state.reviewed_at) >= wait;
        if is_learned || (is_overdue && state.params.is_exact()) {
            self.review();
        }
    }

    pub(crate) fn review(&mut self) {
        (self.state.streak, self.state.reviewed_at) = (0, self.state.presentations);
        match (self.state.params.replacement, self.state.params.is_exact()) {
            (false, _) => {}
            (true, false) => self.replace_on_trust(),
            (true, true) => self.replace_with_proof(),
        }
    }

    /// As printed: β has had its chunk examples right, and that is taken to be enough.
    fn replace_on_trust(&mut self) {
        let Self {
            state,
            windows,
            frozen,
            ..
        } = self;
        state.trainee.replace_alpha();
        state.replacements = state.replacements.saturating_add(1);
        if let Some(memo) = frozen {
            *memo = Memo::new(windows, state.trainee.network.clone(), Arc::default());
        }
        for (index, holds) in self.chunks_held().into_iter().enumerate() {
            let record = &mut self.state.ledger.records[index];
            if holds {
                record.promote(self.state.presentations);
            } else if record.withheld.is_none() {
                record.withheld = Some(Reason::Faded);
            }
        }
    }

    /// For each record, whether the network does what its steps do in the window that it keeps.
    pub(crate) fn chunks_held(&self) -> Vec<bool> {
        let (network, windows) = (self.performing(), &self.windows);
        let (mut activity, mut lit) = (Activity::default(), Vec::new());
        let holds = |(steps, record): (&Vec<_>, &Record)| {
            network.respond(windows, &record.window, &mut activity, &mut lit);
            let cube = windows.cube_of(&record.window);
            let replay = Replay::assuming(self.state.rules.patterns(), cube, steps);
            replay.is_some_and(|replay| {
                matches!(replay.has_done(&decode(&network.outputs, &lit)), Ok(true))
            })
        };
        self.state.ledger.records.iter().map(holds).collect()
    }

    /// By default: β is drilled on the chunks worth having, and performs only once it is proved.
    fn replace_with_proof(&mut self) {
        let (kept, faded, mut new) = self.syllabus();
        let regions = loop {
            if new.is_empty() && faded.is_empty() {
                return;
            }
            let steps: Vec<_> = self.state.ledger.records.keys().collect();
            let chunks: Vec<_> = kept
                .iter()
                .chain(&new)
                .map(|&index| &steps[index][..])
                .collect();
            match lesson::regions(&self.windows, self.state.rules.patterns(), &chunks) {
                Ok(regions) => break regions,
                Err(_) if new.is_empty() => return,
                Err(_) => new.truncate(new.len() / 2),
            }
        };
        if self.teach(&regions).is_err() {
            for index in new {
                self.state.ledger.records[index].withheld = Some(Reason::Unlearned);
            }
            return;
        }
        let state = &mut self.state;
        state.replacements = state.replacements.saturating_add(1);
        let taught = [kept, new].concat();
        for &index in &taught {
            let record = &mut state.ledger.records[index];
            record.promote(state.presentations);
            record.withheld = Some(Reason::Superseded);
        }
        for place in regions.iter().filter_map(|region| region.chunk) {
            state.ledger.records[taught[place]].withheld = None;
        }
        for index in faded {
            let record = &mut state.ledger.records[index];
            (record.withheld, record.sightings) = (Some(Reason::Faded), 0);
        }
    }

    /// The chunks to keep, those to let fade, and those to add, commonest first.
    ///
    /// All that could be added are marked as lacking room, until they are taught.
    fn syllabus(&mut self) -> (Vec<usize>, Vec<usize>, Vec<usize>) {
        let (params, now) = (&self.state.params, self.state.presentations);
        let records = &mut self.state.ledger.records;
        let (taught, mut new): (Vec<_>, Vec<_>) =
            (0..records.len()).partition(|&index| records[index].is_taught());
        let is_idle = |record: &Record| {
            params
                .fade_after
                .is_some_and(|limit| now.saturating_sub(record.used_at) > limit)
        };
        let (faded, kept): (Vec<_>, Vec<_>) = taught
            .into_iter()
            .partition(|&index| is_idle(&records[index]));
        new.retain(|&index| records[index].sightings >= params.sightings);
        new.sort_by_key(|&index| Reverse(records[index].sightings));
        for &index in &new {
            records[index].withheld = Some(Reason::NoRoom);
        }
        new.truncate(params.max_chunks.saturating_sub(kept.len()));
        (kept, faded, new)
    }

    /// Drills β on `regions`. If a copy can then be proved right, it performs from now on.
    pub(crate) fn teach(&mut self, regions: &[Region]) -> Result<(), Error> {
        let Self {
            state,
            windows,
            frozen,
            ..
        } = self;
        let trainee = &mut state.trainee;
        let exercises: Vec<_> = regions
            .iter()
            .map(|region| Exercise {
                cube: &region.cube,
                lit: trainee.encode(&region.change),
            })
            .collect();
        let layers = [&mut trainee.network.hidden, &mut trainee.beta];
        let random = &mut stream(state.seed, state.presentations, "drill");
        drill(windows, layers, &exercises, state.params.passes, random);
        let copy = Network {
            alpha: trainee.beta.clone(),
            ..trainee.network.clone()
        };
        let copy = recruit::mend(windows, copy, &exercises, state.params.recruits)?;
        let cubes: Vec<_> = regions.iter().map(|region| region.cube.clone()).collect();
        let proof = proof::prove(windows, state.rules.patterns(), &copy, cubes.clone());
        if !proof.holds() {
            return Err(Error::Unlearned {
                regions: proof.suspects.len(),
            });
        }
        trainee.replace_alpha();
        *frozen = Some(Memo::new(windows, copy, cubes.into()));
        Ok(())
    }
}
