//! Cuts all windows into regions, each with one right pattern for the change buffer.

use std::cmp::Reverse;

use rewrite::{Change, Pattern};

use crate::Error;
use crate::error::within;
use crate::limits::MAX_REGIONS;
use crate::replay::{Replay, Step, unless_cut};
use crate::window::{Cube, Cut, Windows};

/// Windows that all call for the same change.
pub(crate) struct Region {
    pub cube: Cube,
    /// Empty where no rule matches.
    pub change: Change,
    /// The chunk that the change stands for, by its place in the list that was given.
    pub chunk: Option<usize>,
}

/// A chunk with the windows in which its steps match, rivals aside.
struct Candidate<'a> {
    place: usize,
    steps: &'a [Step],
    cube: Cube,
}

/// Gives each window the longest of `chunks` that is safe there, or else its rule's own change.
pub(crate) fn regions(
    windows: &Windows,
    patterns: &[Pattern],
    chunks: &[&[Step]],
) -> Result<Vec<Region>, Error> {
    let everything = windows.everything(windows.width);
    let mut by_first_step: Vec<Vec<_>> = patterns.iter().map(|_| Vec::new()).collect();
    for (place, &steps) in chunks.iter().enumerate() {
        if let Some(Replay { cube, .. }) = Replay::assuming(patterns, everything.clone(), steps) {
            by_first_step[steps[0].pattern].push(Candidate { place, steps, cube });
        }
    }
    for candidates in &mut by_first_step {
        candidates.sort_by_key(|candidate| Reverse(candidate.steps.len()));
    }
    let (mut regions, mut open) = (Vec::new(), vec![everything]);
    while let Some(cube) = open.pop() {
        match decide(patterns, &by_first_step, &cube) {
            Ok((change, chunk)) => regions.push(Region {
                cube,
                change,
                chunk,
            }),
            Err(cut) => open.extend(cut.halves(cube)),
        }
        within(
            regions.len() + open.len(),
            MAX_REGIONS,
            "regions of windows",
        )?;
    }
    Ok(regions)
}

fn decide(
    patterns: &[Pattern],
    by_first_step: &[Vec<Candidate<'_>>],
    cube: &Cube,
) -> Result<(Change, Option<usize>), Cut> {
    let Some(first) = unless_cut(Replay::new(patterns, cube.clone()).next())? else {
        return Ok((Change::default(), None));
    };
    for candidate in &by_first_step[first.pattern] {
        let sides = || cube.iter().zip(&candidate.cube);
        if sides().any(|(ours, theirs)| ours.is_disjoint(theirs)) {
            continue;
        }
        if let Some(position) = sides().position(|(ours, theirs)| !ours.is_subset(theirs)) {
            let part = cube[position].intersection(&candidate.cube[position]);
            return Err(Cut { position, part });
        }
        let mut replay = Replay::new(patterns, cube.clone());
        let target = replay
            .follow(candidate.steps)
            .and_then(|()| replay.target());
        if let Some(change) = unless_cut(target)? {
            return Ok((change.clone(), Some(candidate.place)));
        }
    }
    Ok((patterns[first.pattern].change.clone(), None))
}
