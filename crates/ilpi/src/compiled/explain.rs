//! Why a network gave its answer, read from the state that it relaxed to.

use std::fmt;

use ndarray::aview1;
use netcore::{Network, State};
use rustc_hash::FxHashSet;

use super::cone::{Cone, Proof};
use super::describe::rule_text;
use super::{Bypass, Compiled, WITHIN_LIMITS, both_rails, is_lit, read_answer};
use crate::Prediction;

/// Steps deeper than this are printed at this depth.
const MAX_INDENT: usize = 20;

/// What the relaxed state of a [`Compiled`] network says about one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The network's answer.
    pub prediction: Prediction,
    /// The recruits that fired. They rest the hidden layers, so the fields below are read from
    /// a relaxation without them.
    pub recalled: Vec<Bypass>,
    /// The features, or their negations, whose buffers stayed lit.
    pub kept: Vec<String>,
    /// Those whose buffers started lit and went dark.
    pub dropped: Vec<String>,
    /// One for each goal, those that hold first. None if the network did not settle.
    pub reasons: Vec<Reason>,
}

/// Why one goal holds or fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// `cup` or `not(cup)`.
    pub answer: String,
    /// The proof from the top down, with each head once. It is empty when the lit units hold
    /// none, which only practice as printed can bring about.
    pub proof: Vec<Step>,
    /// The features, or their negations, that the proof rests on.
    pub conditions: Vec<String>,
}

/// One head of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// How many steps lie above it.
    pub depth: usize,
    /// The head, or its negation.
    pub conclusion: String,
    /// The lit heads and features that are enough for it.
    pub because: Vec<String>,
}

impl Compiled {
    /// Relaxes on `row`, and reads off what stayed lit and the proof that it holds.
    ///
    /// # Panics
    /// If `row` has another length than the theory has features.
    pub fn explain(&self, row: &[bool]) -> Explanation {
        let input: Vec<_> = both_rails(row).collect();
        let mut state = State::default();
        let relaxation = self.network.relax(&input, &self.schedule, &mut state);
        let outputs = self.layers.outputs.clone();
        let prediction = read_answer(relaxation, aview1(&state.outputs()[outputs.clone()]));
        let fired = (self.layers.recruits.clone().zip(&self.recruits))
            .filter(|&(unit, _)| is_lit(state.outputs()[unit]));
        let recalled: Vec<_> = fired
            .map(|(_, recruit)| self.recruit_bypass(recruit))
            .collect();
        if !recalled.is_empty() {
            let network = Network::new(&self.wiring_without_recruits()).expect(WITHIN_LIMITS);
            network.relax(&input, &self.schedule, &mut state);
        }
        let lit = |unit: usize| is_lit(state.outputs()[unit]);
        let started_lit = (0..input.len()).filter(|&buffer| is_lit(input[buffer]));
        let (kept, dropped): (Vec<_>, Vec<_>) = started_lit.partition(|&buffer| lit(buffer));
        let mut answers: Vec<_> = (0..outputs.len())
            .filter(|answer| prediction.holds.is_some() && lit(outputs.start + answer))
            .collect();
        answers.sort_by_key(|answer| answer % 2);
        let reason = |answer: usize| self.reason(self.gates.roots[answer], lit);
        Explanation {
            prediction,
            recalled,
            kept: self.unit_names(&kept),
            dropped: self.unit_names(&dropped),
            reasons: answers.into_iter().map(reason).collect(),
        }
    }

    fn reason(&self, root: usize, lit: impl Fn(usize) -> bool) -> Reason {
        let proof = Cone::new(&self.gates, root, lit).proof();
        let read = |proof: Proof| (self.steps(&proof, root), self.unit_names(&proof.buffers));
        let (proof, conditions) = proof.map(read).unwrap_or_default();
        Reason {
            answer: self.unit_name(root),
            proof,
            conditions,
        }
    }

    fn steps(&self, proof: &Proof, root: usize) -> Vec<Step> {
        let (mut steps, mut shown) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![(root, 0)];
        while let Some((unit, depth)) = pending.pop() {
            if proof.supports.contains_key(&unit) && shown.insert(unit) {
                let because = self.named_supports(proof, unit);
                pending.extend(because.iter().rev().map(|&child| (child, depth + 1)));
                steps.push(Step {
                    depth,
                    conclusion: self.unit_name(unit),
                    because: self.unit_names(&because),
                });
            }
        }
        steps
    }

    /// The heads and features that support `unit`, seen through its clauses and brackets.
    fn named_supports(&self, proof: &Proof, unit: usize) -> Vec<usize> {
        let below = |&child: &usize| match self.gates.is_named(child) {
            true => vec![child],
            false => self.named_supports(proof, child),
        };
        let mut seen = FxHashSet::default();
        let supports = proof.supports[&unit].iter().flat_map(below);
        supports.filter(|&support| seen.insert(support)).collect()
    }
}

impl Reason {
    /// The rule that the proof amounts to, if there is a proof.
    pub fn rule(&self) -> Option<String> {
        (!self.proof.is_empty()).then(|| rule_text(&self.answer, &self.conditions))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = 2 * self.depth.min(MAX_INDENT);
        write!(f, "{:indent$}{}", "", self.conclusion)?;
        match self.because.as_slice() {
            [] => f.write_str(" always holds"),
            because => write!(f, " because {}", because.join(", ")),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, features) in [("Kept:   ", &self.kept), ("Dropped:", &self.dropped)] {
            match features.as_slice() {
                [] => writeln!(f, "{title} nothing")?,
                features => writeln!(f, "{title} {}", features.join(", "))?,
            }
        }
        for reason in &self.reasons {
            let Some(rule) = reason.rule() else {
                let answer = &reason.answer;
                writeln!(
                    f,
                    "\nThe lit units hold no proof of {answer}: it rests on learned links."
                )?;
                continue;
            };
            writeln!(f, "\nProof:")?;
            reason
                .proof
                .iter()
                .try_for_each(|step| writeln!(f, "  {step}"))?;
            writeln!(f, "Rule:\n  {rule}")?;
        }
        if !self.recalled.is_empty() {
            writeln!(f, "\nRecalled from practice:")?;
        }
        self.recalled
            .iter()
            .try_for_each(|recruit| writeln!(f, "  {recruit}"))
    }
}
