//! Joining linked clusters, the best pair first.

use std::collections::{BTreeMap, BinaryHeap};

use super::graph::renumber;
use crate::vector::add_scaled;

/// Every field of a union is the sum of its parts'.
#[derive(Debug, Clone, Default)]
pub(super) struct Cluster {
    pub size: f32,
    /// The weight of all its links.
    pub volume: f32,
    /// Of its members' unit vectors.
    pub sum: Vec<f32>,
    /// A link is listed at both of its ends.
    pub links: BTreeMap<usize, f32>,
}

/// Joins clusters while some linked pair has a positive `merit`, and gives each its new label.
pub(super) fn merge(mut clusters: Vec<Cluster>, merit: impl Fn(&Cluster, &Cluster, f32) -> f32) -> Vec<usize> {
    // Positive floats sort as their bits do. A pair's sizes tell whether it is still as it was when judged.
    let pairs_of = |clusters: &[Cluster], a: usize| -> Vec<_> {
        let judged = clusters[a]
            .links
            .iter()
            .filter(|(b, _)| **b != a)
            .map(|(&b, &link)| (merit(&clusters[a], &clusters[b], link), b));
        judged
            .filter(|(merit, _)| *merit > 0.0)
            .map(|(merit, b)| (merit.to_bits(), a, b, sizes(clusters, a, b)))
            .collect()
    };
    let mut pairs: BinaryHeap<_> = (0..clusters.len()).flat_map(|a| pairs_of(&clusters, a)).collect();
    let mut joined = Vec::from_iter(0..clusters.len());
    while let Some((_, a, b, judged)) = pairs.pop() {
        if judged != sizes(&clusters, a, b) {
            continue;
        }
        let Cluster { size, volume, sum, links } = std::mem::take(&mut clusters[b]);
        clusters[a].size += size;
        clusters[a].volume += volume;
        add_scaled(&mut clusters[a].sum, 1.0, &sum);
        for (other, weight) in links.into_iter().filter(|(other, _)| *other != b) {
            clusters[other].links.remove(&b);
            if other != a {
                *clusters[other].links.entry(a).or_default() += weight;
                *clusters[a].links.entry(other).or_default() += weight;
            }
        }
        joined[b] = a;
        pairs.extend(pairs_of(&clusters, a));
    }
    let root =
        |start| std::iter::successors(Some(start), |&at: &usize| Some(joined[at]).filter(|&next| next != at)).last();
    renumber((0..joined.len()).map(root))
}

fn sizes(clusters: &[Cluster], a: usize, b: usize) -> [u32; 2] {
    [a, b].map(|at| clusters[at].size.to_bits())
}
