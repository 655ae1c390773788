//! A frozen network, with a bounded record of what it has answered.
//!
//! The record is a tree over a window's symbols from right to left. A branch ends as soon as the
//! bounds on the weights show that no symbol further left can alter the network's response.

use rewrite::{Change, Symbol};
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::network::{Activity, Network};
use crate::outputs::decode;
use crate::window::{Cube, Windows};

/// At this many branches (16 MB), or a sixteenth as many responses, the record starts afresh.
const MAX_BRANCHES: usize = 1 << 22;
/// A branch that no window has taken yet. The root is at 0, so no branch leads there.
const UNTRIED: u32 = 0;
/// Marks a branch that ends in a response, whose number is in the other bits.
const LEAF: u32 = 1 << 31;
const SILENCE: u32 = u32::MAX;

/// The state of the change buffer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Response {
    pub lit: Vec<usize>,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub(crate) struct Memo {
    bounds: Bounds,
    everything: Cube,
    /// Each node has a branch for each class. Inner and last windows have a root each.
    branches: Vec<u32>,
    responses: Vec<Response>,
    numbers: FxHashMap<Vec<usize>, u32>,
}

impl Memo {
    pub fn new(windows: &Windows, network: Network) -> Self {
        Self {
            bounds: Bounds::new(windows, network),
            everything: windows.everything(windows.width),
            branches: vec![UNTRIED; 2 * windows.classes()],
            responses: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    pub fn network(&self) -> &Network {
        &self.bounds.network
    }

    /// The response to the window that ends where `symbols` do, unless it is silence.
    #[inline]
    pub fn respond(
        &mut self,
        windows: &Windows,
        symbols: &[Symbol],
        last: bool,
    ) -> Option<&Response> {
        let mut node = usize::from(last) * windows.classes();
        let mut leftward = symbols.iter().rev();
        let leaf = loop {
            let class = leftward
                .next()
                .map_or(windows.classes() - 1, |&symbol| windows.class(symbol));
            match self.branches[node + class] {
                leaf @ LEAF.. => break leaf,
                UNTRIED => break self.explore(windows, symbols, last),
                child => node = child as usize,
            }
        };
        (leaf != SILENCE).then(|| &self.responses[(leaf - LEAF) as usize])
    }

    /// Asks the network about ever more of the window, and records the way to its answer.
    #[cold]
    fn explore(&mut self, windows: &Windows, symbols: &[Symbol], last: bool) -> u32 {
        let classes = windows.classes();
        if self.branches.len().max(16 * self.responses.len()) > MAX_BRANCHES {
            self.branches = vec![UNTRIED; 2 * classes];
            self.responses.clear();
            self.numbers.clear();
        }
        let mut window = Vec::new();
        windows.read(symbols, last, &mut window);
        let mut node = usize::from(last) * classes;
        for position in 1..windows.width {
            let branch = node + window[position] % classes;
            if self.branches[branch] == UNTRIED {
                let mut cube = windows.cube_of(&window[..=position]);
                cube.extend_from_slice(&self.everything[position + 1..]);
                if let Some(lit) = self.bounds.certain(windows, &cube) {
                    return self.record(branch, lit);
                }
                self.branches[branch] = self.branches.len() as u32;
                self.branches.resize(self.branches.len() + classes, UNTRIED);
            }
            node = self.branches[branch] as usize;
        }
        let mut lit = Vec::new();
        self.network()
            .respond(windows, &window, &mut Activity::default(), &mut lit);
        self.record(node + window[windows.width] % classes, lit)
    }

    fn record(&mut self, branch: usize, lit: Vec<usize>) -> u32 {
        if lit.is_empty() {
            self.branches[branch] = SILENCE;
            return SILENCE;
        }
        let number = *self.numbers.entry(lit).or_insert_with_key(|lit| {
            let change = decode(&self.bounds.network.outputs, lit);
            self.responses.push(Response {
                lit: lit.clone(),
                change,
            });
            self.responses.len() as u32 - 1
        });
        self.branches[branch] = LEAF + number;
        LEAF + number
    }
}
