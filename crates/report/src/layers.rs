//! Places the nodes of a layered graph so that few edges cross.

use layout::adt::dag::{DAG, NodeHandle};
use layout::topo::optimizer::EdgeCrossOptimizer;

/// A node's layer, and its place in that layer from 0 to 1.
pub(crate) type Place = (usize, f64);

pub(crate) struct Layers {
    pub places: Vec<Place>,
    /// For each edge, the places that it passes in the layers between its ends.
    pub waypoints: Vec<Vec<Place>>,
    /// The room that the fullest layer needs, in nodes.
    pub breadth: f64,
}

/// An edge that passes through a layer takes this share of a node's room.
const WAYPOINT_ROOM: f64 = 0.3;

/// Lays out nodes in the given `layers`. An edge that doesn't lead to a later layer is ignored.
pub(crate) fn arrange(layers: &[usize], edges: impl Iterator<Item = (usize, usize)>) -> Layers {
    let mut graph = DAG::new();
    graph.set_validate(false);
    let add_node = |graph: &mut DAG, layer| {
        let node = graph.new_node();
        graph.update_node_rank_level(node, layer, None);
        node
    };
    let nodes: Vec<_> = layers
        .iter()
        .map(|&layer| add_node(&mut graph, layer))
        .collect();
    let mut routes = Vec::new();
    for (from, to) in edges {
        let route: Vec<_> = (layers[from] + 1..layers[to])
            .map(|layer| add_node(&mut graph, layer))
            .collect();
        if layers[from] < layers[to] {
            let path = [&[nodes[from]], &route[..], &[nodes[to]]].concat();
            path.windows(2)
                .for_each(|step| graph.add_edge(step[0], step[1]));
        }
        routes.push(route);
    }
    if !nodes.is_empty() {
        EdgeCrossOptimizer::new(&mut graph).optimize();
    }

    let room = |node: &NodeHandle| {
        if node.get_index() < nodes.len() {
            1.0
        } else {
            WAYPOINT_ROOM
        }
    };
    let (mut places, mut breadth) = (vec![(0, 0.0); graph.len()], 1.0_f64);
    for (layer, row) in graph.ranks().iter().enumerate() {
        let (total, mut used) = (row.iter().map(room).sum::<f64>(), 0.0);
        for node in row {
            places[node.get_index()] = (layer, (used + room(node) / 2.0) / total);
            used += room(node);
        }
        breadth = breadth.max(total);
    }
    let place_all =
        |route: &Vec<NodeHandle>| route.iter().map(|node| places[node.get_index()]).collect();
    Layers {
        waypoints: routes.iter().map(place_all).collect(),
        places: place_all(&nodes),
        breadth,
    }
}
