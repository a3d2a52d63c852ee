//! The parts of a graph that are linked more within than without.

use rayon::prelude::*;

use super::{
    graph::{Graph, contract, count, renumber},
    merge::{Cluster, merge},
};

/// Runs differ in resolution and in the order of their moves. What most of them agree on is steadier than any one.
const RUNS: usize = 16;
const RESOLUTIONS: (f32, f32) = (5.4, 15.3);
const AGREEMENT: f32 = 0.42;
const MAX_SWEEPS: usize = 30;

/// A label for each node. It errs towards too many.
pub(super) fn communities(graph: &Graph) -> Vec<usize> {
    let (coarsest, finest) = RESOLUTIONS;
    let resolution = |run: usize| coarsest * (finest / coarsest).powf(run as f32 / (RUNS - 1) as f32);
    let runs: Vec<_> = (0..RUNS).into_par_iter().map(|run| louvain(graph, resolution(run), run as u64)).collect();

    // Nodes that no run parts are one piece, and pieces are linked by the pairs of nodes that runs put together.
    let pieces = renumber((0..graph.len()).map(|node| runs.iter().map(|run| run[node]).collect::<Vec<_>>()));
    let mut clusters = vec![Cluster::default(); count(&pieces)];
    let mut example = vec![0; clusters.len()];
    for (node, &piece) in pieces.iter().enumerate() {
        clusters[piece].size += 1.0;
        example[piece] = node;
    }
    for run in &runs {
        let mut together = vec![Vec::new(); count(run)];
        example.iter().enumerate().for_each(|(piece, &node)| together[run[node]].push(piece));
        for (&a, &b) in together.iter().flat_map(|all| all.iter().flat_map(move |a| all.iter().map(move |b| (a, b)))) {
            let pairs = clusters[a].size * clusters[b].size;
            *clusters[a].links.entry(b).or_default() += pairs / RUNS as f32;
        }
    }
    let merged = merge(clusters, |a, b, link| link / (a.size * b.size) - AGREEMENT);
    pieces.into_iter().map(|piece| merged[piece]).collect()
}

/// Blondel and others' method: move nodes while that raises the modularity, contract the groups, and repeat.
fn louvain(graph: &Graph, resolution: f32, seed: u64) -> Vec<usize> {
    let moved = move_nodes(graph, resolution, seed);
    if count(&moved) == graph.len() {
        return moved;
    }
    let coarser = louvain(&contract(graph, &moved), resolution, seed);
    moved.into_iter().map(|group| coarser[group]).collect()
}

fn move_nodes(graph: &Graph, resolution: f32, seed: u64) -> Vec<usize> {
    let degrees: Vec<f32> = graph.iter().map(|links| links.iter().map(|(_, weight)| weight).sum()).collect();
    let by_chance = resolution / degrees.iter().sum::<f32>().max(f32::EPSILON);
    let (mut labels, mut volumes) = (Vec::from_iter(0..graph.len()), degrees.clone());
    let (mut order, mut linked) = (labels.clone(), vec![0.0; graph.len()]);
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    for _ in 0..MAX_SWEEPS {
        let mut moved = false;
        for &node in &order {
            let others = || graph[node].iter().filter(|(other, _)| *other != node);
            others().for_each(|&(other, weight)| linked[labels[other]] += weight);
            let own = labels[node];
            volumes[own] -= degrees[node];
            let gain = |group: usize| linked[group] - by_chance * degrees[node] * volumes[group];
            let groups = others().map(|&(other, _)| labels[other]);
            let best = groups.fold(own, |best, group| if gain(group) > gain(best) + 1e-6 { group } else { best });
            others().for_each(|&(other, _)| linked[labels[other]] = 0.0);
            volumes[best] += degrees[node];
            labels[node] = best;
            moved |= best != own;
        }
        if !moved {
            break;
        }
    }
    renumber(labels)
}
