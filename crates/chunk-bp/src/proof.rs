//! Proves a network's weights right on every window, or finds the word that it gets wrong.
//!
//! A response is right if it is silence where no rule matches, and otherwise does what the rules'
//! next firings are certain to do. The model then passes only through buffers that the rules pass
//! through, and stops where they stop.

use rewrite::{Chunker, Pattern, Symbol, Verification, shortest_counterexample};

use crate::bounds::Bounds;

use crate::model::Model;
use crate::network::{Activity, Network};
use crate::outputs::{Output, decode};
use crate::replay::{Halt, Replay};
use crate::window::{Cube, Cut, Windows};

/// Roughly the multiplications that a proof may spend on cubes beyond those it was given.
const EFFORT: usize = 20_000_000_000;
/// What a cube costs beside the network's bounds, in the same measure.
const CUBE_COST: usize = 20_000;
/// The search stops when it has this many windows that the network may have wrong.
const MAX_SUSPECTS: usize = 2000;
/// The words that are tried, shortest first, when there is no proof.
const MAX_WORDS: u64 = 3_000_000;

pub(crate) struct Proof {
    /// The cubes on which the network is right.
    pub cubes: usize,
    /// Buffers that end in a window where it may not be.
    pub suspects: Vec<Vec<Symbol>>,
    pub is_complete: bool,
}

impl Proof {
    pub fn holds(&self) -> bool {
        self.is_complete && self.suspects.is_empty()
    }
}

/// Branch and bound: cuts `cubes` until the network's response to each is certain, and judges it.
pub(crate) fn prove(
    windows: &Windows,
    patterns: &[Pattern],
    network: &Network,
    cubes: Vec<Cube>,
) -> Proof {
    let mut bounds = Bounds::new(windows, network.clone());
    // A representative speaks for its class only while no edit names one of the members.
    let names_member = |output: &Output| {
        !output
            .symbols()
            .into_iter()
            .all(|symbol| windows.is_alone(symbol))
    };
    let is_foreign: Vec<_> = network.outputs.iter().map(names_member).collect();
    let cost = CUBE_COST + network.hidden_units() * (2 * network.outputs.len() + windows.classes());
    let mut proof = Proof {
        cubes: 0,
        suspects: Vec::new(),
        is_complete: false,
    };
    // Each given cube has its first look before any is cut, so that a long search misses none.
    let (mut given, mut open) = (cubes, Vec::new());
    for _ in 0..given.len() + EFFORT / cost {
        let Some(cube) = given.pop().or_else(|| open.pop()) else {
            break;
        };
        let Some(witness) = windows.witness(&cube) else {
            continue;
        };
        let verdict = response(windows, &mut bounds, &cube)
            .map_err(Halt::Cut)
            .and_then(|lit| {
                let mut replay = Replay::new(patterns, cube.clone());
                match replay.next() {
                    _ if lit.iter().any(|&unit| is_foreign[unit]) => Err(Halt::Otherwise),
                    Err(Halt::Otherwise) if lit.is_empty() => Ok(()),
                    Ok(_) if lit.is_empty() => Err(Halt::Otherwise),
                    _ => replay.explain(&decode(&network.outputs, &lit)),
                }
            });
        match verdict {
            Ok(()) => proof.cubes += 1,
            Err(Halt::Cut(cut)) => open.extend(cut.halves(cube)),
            Err(_) => proof.suspects.push(witness),
        }
        if proof.suspects.len() >= MAX_SUSPECTS {
            break;
        }
    }
    proof.is_complete = given.is_empty() && open.is_empty();
    let unreached = open
        .iter()
        .take(MAX_SUSPECTS)
        .filter_map(|cube| windows.witness(cube));
    proof.suspects.extend(unreached);
    proof
}

/// The outputs that every window of `cube` lights, or the cut most likely to settle them.
fn response(windows: &Windows, bounds: &mut Bounds, cube: &Cube) -> Result<Vec<usize>, Cut> {
    if let (lit, true) = bounds.lit(windows, cube, &bounds.all()) {
        return Ok(lit);
    }
    let wide = (0..cube.len()).filter(|&position| cube[position].only().is_none());
    if let Some(position) = wide.max_by(|&a, &b| bounds.doubt(a).total_cmp(&bounds.doubt(b))) {
        let set = &cube[position];
        return Err(Cut {
            position,
            part: set.iter().take(set.len() / 2).collect(),
        });
    }
    let rows = cube
        .iter()
        .enumerate()
        .flat_map(|(position, set)| windows.rows_of(position, set));
    let (window, mut lit): (Vec<_>, _) = (rows.collect(), Vec::new());
    bounds
        .network
        .respond(windows, &window, &mut Activity::default(), &mut lit);
    Ok(lit)
}

pub(crate) fn verify(model: &Model) -> Verification {
    let (windows, rules) = (&model.windows, model.rules());
    // The ledger only suggests where to cut. Nothing in it is believed.
    let cubes = model.state.taught_regions(windows);
    let proof = prove(windows, rules.patterns(), model.performing(), cubes);
    let letters = windows.letters();
    let is_independent = model.params().position_independence;
    if proof.holds() && is_independent {
        let covered = format!(
            "every word: all windows of up to {} symbols over {} classes of symbols and the word's \
             edges, in {} regions; on each, bounds on the network's weights show that it is silent \
             or does just what the rules do next",
            windows.width,
            letters.len(),
            proof.cubes
        );
        return Verification::Proved { covered };
    }
    let search = shortest_counterexample(
        rules,
        &mut *model.rewriter(),
        &letters,
        &proof.suspects,
        MAX_WORDS,
    );
    if let Some(counterexample) = search.counterexample {
        return Verification::Refuted(counterexample);
    }
    let obstacle = match proof.suspects.first() {
        _ if !is_independent => "the network fires only at the buffer's right end".to_owned(),
        Some(window) if proof.is_complete => format!(
            "the network's response to `{}` is not one that the rules are certain to give, \
             though no word showed a difference",
            rules.alphabet().spell(window)
        ),
        _ => format!(
            "the bounds on the weights had settled only {} regions when the search ended",
            proof.cubes
        ),
    };
    let covered = format!(
        "{} words, among them every word of up to {} symbols; there is no proof, because {obstacle}",
        search.words, search.length
    );
    Verification::Tested { covered }
}
