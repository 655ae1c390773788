//! A frozen network, with a bounded record of what it has answered.
//!
//! The record is a tree over a window's symbols from right to left. A branch ends as soon as the
//! bounds on the weights show that no symbol further left can alter the network's response.
//! The regions of the lesson suggest which symbols to ask about together. The answers come from
//! the weights alone.

use std::sync::Arc;

use indexmap::IndexMap;
use rewrite::{Change, Symbol};
use rustc_hash::FxBuildHasher;

use crate::bounds::Bounds;
use crate::network::{Activity, Network};
use crate::outputs::decode;
use crate::window::{Cube, INNER, LAST, Windows};

/// The record starts afresh when it holds this many numbers, which take some 32 MB.
const MAX_SIZE: usize = 1 << 22;
/// What a list costs in that measure, beside its members.
const LIST_SIZE: usize = 8;
/// The most entries in the table of shortcuts, which should stay in the cache.
const MAX_SHORTCUTS: usize = 1 << 15;
/// A branch that no window has taken yet. The root is at 0, so no branch leads there.
const UNTRIED: u32 = 0;
/// A branch from here up ends in a response, whose number is the difference.
const LEAF: u32 = 1 << 31;
const SILENCE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Memo {
    bounds: Bounds,
    regions: Arc<[Cube]>,
    tree: Tree,
}

#[derive(Clone, Debug)]
struct Tree {
    /// Each node has a branch for each class. Inner and last windows have a root each.
    branches: Vec<u32>,
    nodes: Vec<Node>,
    /// The branch that the last `stride` symbols lead to. One look-up here saves a loop whose
    /// length the processor cannot foresee.
    shortcuts: Vec<u32>,
    stride: usize,
    /// The change that each pattern of lit outputs spells.
    responses: IndexMap<Vec<usize>, Change, FxBuildHasher>,
    size: usize,
}

/// The windows below one node.
#[derive(Clone, Debug)]
struct Node {
    cube: Cube,
    /// The outputs that they may light.
    outputs: Vec<usize>,
    /// The regions that they fall in.
    regions: Vec<usize>,
}

impl Memo {
    pub fn new(windows: &Windows, network: Network, regions: Arc<[Cube]>) -> Self {
        let bounds = Bounds::new(windows, network);
        Self {
            tree: Tree::new(windows, &bounds, &regions),
            bounds,
            regions,
        }
    }

    pub fn network(&self) -> &Network {
        &self.bounds.network
    }

    /// The outputs lit by the window that ends where `symbols` do, and their change, if any are.
    #[inline(always)]
    pub fn respond(
        &mut self,
        windows: &Windows,
        symbols: &[Symbol],
        last: bool,
    ) -> Option<(&Vec<usize>, &Change)> {
        let (tree, classes) = (&self.tree, windows.classes());
        let class = |back: usize| {
            let symbol = symbols.get(symbols.len().wrapping_sub(back + 1));
            symbol.map_or(classes - 1, |&symbol| windows.class(symbol))
        };
        let shortcut =
            (0..tree.stride).fold(usize::from(last), |key, back| key * classes + class(back));
        let (mut branch, mut back) = (tree.shortcuts[shortcut], tree.stride);
        while branch != SILENCE {
            branch = match branch {
                LEAF.. => return self.tree.responses.get_index((branch - LEAF) as usize),
                UNTRIED => self.explore(windows, symbols, last, shortcut),
                node => self.tree.branches[node as usize + class(back)],
            };
            back += 1;
        }
        None
    }

    /// Asks the network about ever more of the window, and records the way to its answer.
    #[cold]
    fn explore(
        &mut self,
        windows: &Windows,
        symbols: &[Symbol],
        last: bool,
        shortcut: usize,
    ) -> u32 {
        if self.tree.size > MAX_SIZE {
            self.tree = Tree::new(windows, &self.bounds, &self.regions);
        }
        let mut window = Vec::with_capacity(windows.width + 1);
        windows.read(symbols, last, &mut window);
        let classes = windows.classes();
        let mut branch = (usize::from(last) * classes) as u32;
        for position in 1..=windows.width {
            let place = branch as usize + window[position] % classes;
            branch = match self.tree.branches[place] {
                UNTRIED => self.ask(windows, &window, position, place / classes),
                tried => tried,
            };
            if position <= self.tree.stride {
                self.tree.shortcuts[shortcut] = self.tree.branches[place];
            }
            if branch >= LEAF {
                break;
            }
        }
        branch
    }

    /// The branch from node number `parent` for the symbol at `position`. It is recorded for all
    /// the symbols that are sure to share it.
    fn ask(&mut self, windows: &Windows, window: &[usize], position: usize, parent: usize) -> u32 {
        let symbol = windows.at(window[position]).1;
        let mut node = self.tree.nodes[parent].child(position, symbol, &self.regions);
        let is_certain;
        (node.outputs, is_certain) = self.bounds.lit(windows, &node.cube, &node.outputs);
        let symbols = node.cube[position].clone();
        let branch = if is_certain {
            self.leaf(node.outputs)
        } else if position < windows.width {
            self.tree.add(windows, node)
        } else {
            self.network()
                .respond(windows, window, &mut Activity::default(), &mut node.outputs);
            let leaf = self.leaf(node.outputs);
            if node.cube.iter().any(|set| set.only().is_none()) {
                return leaf;
            }
            leaf
        };
        for symbol in symbols.iter() {
            self.tree.branches[parent * windows.classes() + windows.class(symbol)] = branch;
        }
        branch
    }

    fn leaf(&mut self, lit: Vec<usize>) -> u32 {
        if lit.is_empty() {
            return SILENCE;
        }
        let response = self.tree.responses.entry(lit);
        let leaf = LEAF + response.index() as u32;
        response.or_insert_with_key(|lit| {
            self.tree.size += (lit.len() + 2) * LIST_SIZE;
            decode(&self.bounds.network.outputs, lit)
        });
        leaf
    }
}

impl Node {
    /// The windows that have `symbol` at `position`, or one that no region tells from it.
    fn child(&self, position: usize, symbol: Symbol, regions: &[Cube]) -> Self {
        let mut child = Self {
            regions: Vec::new(),
            cube: self.cube.clone(),
            outputs: self.outputs.clone(),
        };
        let alike = &mut child.cube[position];
        for &region in &self.regions {
            let set = &regions[region][position];
            if set.contains(symbol) {
                child.regions.push(region);
                if !alike.is_subset(set) {
                    *alike = alike.intersection(set);
                }
            } else if !alike.is_disjoint(set) {
                *alike = alike.difference(set);
            }
        }
        if child.regions.is_empty() {
            *alike = symbol.into();
        }
        child
    }
}

impl Tree {
    fn new(windows: &Windows, bounds: &Bounds, regions: &[Cube]) -> Self {
        let classes = windows.classes();
        let stride = (MAX_SHORTCUTS.ilog(classes) as usize).clamp(1, windows.width);
        let mut tree = Self {
            branches: Vec::new(),
            nodes: Vec::new(),
            shortcuts: vec![UNTRIED; 2 * classes.pow(stride as u32)],
            stride,
            responses: IndexMap::default(),
            size: 0,
        };
        for end in [INNER, LAST] {
            let mut cube = windows.everything(windows.width);
            cube[0] = end.into();
            let regions = (0..regions.len()).filter(|&region| regions[region][0].contains(end));
            tree.add(
                windows,
                Node {
                    cube,
                    outputs: bounds.all(),
                    regions: regions.collect(),
                },
            );
        }
        tree
    }

    fn add(&mut self, windows: &Windows, node: Node) -> u32 {
        let first_branch = self.branches.len();
        self.branches
            .resize(first_branch + windows.classes(), UNTRIED);
        self.size += windows.classes() + node.outputs.len() + node.regions.len();
        self.size += 3 * (node.cube.len() + LIST_SIZE);
        self.nodes.push(node);
        first_branch as u32
    }
}
