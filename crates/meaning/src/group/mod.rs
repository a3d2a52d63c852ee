//! Grouping questions by meaning, without being told how many groups there are.
//!
//! Invariants: the same questions give the same groups in any order; and past [`CORE`] distinct questions, time and
//! memory grow only in step with their number.

mod communities;
mod graph;
mod merge;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
};

use self::{
    communities::communities,
    graph::{CLOSE, Graph, contract, count, each_row, link, neighbours},
    merge::{Cluster, merge},
};
use crate::{
    Result, Vector,
    vector::{add_scaled, dot},
};

/// This many distinct questions, the most asked first, settle the groups. The others join their neighbours' group.
const CORE: usize = 4000;
/// Those that have no close neighbour among them are grouped in turn, this many times at most.
const ROUNDS: usize = 4;
/// Two groups are one if their questions are this alike on average,
const SAME: f32 = 0.62;
/// or if they are [`CLOSE`] on average and this share of the smaller one's links run between them.
const ENTANGLED: f32 = 0.1;
/// This many characters, or one digit, cost a question a hundredth of its typicality, so that names are short and general.
const WORDY: f32 = 25.0;

#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    pub text: &'a str,
    pub vector: &'a Vector,
}

/// Questions with the same vector, taken as one.
struct Node<'a> {
    text: &'a str,
    vector: &'a Vector,
    members: Vec<usize>,
}

/// The indices of each group's questions, the most typical first. The largest group comes first.
pub fn group(questions: &[Question<'_>]) -> Result<Vec<Vec<usize>>> {
    let (mut groups, mut left) = (Vec::new(), distinct(questions));
    for _ in 0..ROUNDS {
        if left.is_empty() {
            break;
        }
        let labels = label(&left)?;
        let mut found = BTreeMap::<usize, Vec<usize>>::new();
        for (node, label) in std::mem::take(&mut left).into_iter().zip(labels) {
            match label {
                Some(label) => found.entry(label).or_default().extend(node.members),
                None => left.push(node),
            }
        }
        groups.extend(found.into_values());
    }
    groups.extend(left.into_iter().map(|node| node.members));
    groups.iter_mut().for_each(|members| sort_by_typicality(members, questions));
    groups.sort_by_key(|members| Reverse(members.len()));
    Ok(groups)
}

fn distinct<'a>(questions: &[Question<'a>]) -> Vec<Node<'a>> {
    let mut nodes = HashMap::<&Vector, Node<'a>>::new();
    for (index, &Question { text, vector }) in questions.iter().enumerate() {
        let node = nodes.entry(vector).or_insert(Node { text, vector, members: Vec::new() });
        node.text = node.text.min(text);
        node.members.push(index);
    }
    let mut nodes: Vec<_> = nodes.into_values().collect();
    // By hash, so that the core is a fair sample, and mostly the same one after a few more questions.
    nodes.sort_by_cached_key(|node| {
        let mut hasher = DefaultHasher::new();
        node.vector.hash(&mut hasher);
        (Reverse(node.members.len()), hasher.finish())
    });
    nodes
}

/// `None` for a node that is close to nothing in the core.
fn label(nodes: &[Node<'_>]) -> Result<Vec<Option<usize>>> {
    let units = |nodes: &[Node<'_>]| nodes.iter().map(|node| node.vector.unit().collect()).collect::<Vec<Vec<_>>>();
    let core = units(&nodes[..nodes.len().min(CORE)]);
    let core = rows(&core);
    let texts: Vec<_> = nodes.iter().take(CORE).map(|node| node.text).collect();
    let graph = link(&texts, &core)?;
    let labels = join_alike(&graph, &communities(&graph), &core)?;

    let mut all: Vec<_> = labels.iter().copied().map(Some).collect();
    for others in nodes.chunks(CORE).skip(1) {
        all.extend(each_row(&rows(&units(others)), &core, |_, similarities| {
            let near = neighbours(similarities, |other| Some(similarities[other]));
            near.first().filter(|&&(nearest, _)| similarities[nearest] >= CLOSE)?;
            let mut votes = BTreeMap::<usize, f32>::new();
            near.into_iter().for_each(|(other, weight)| *votes.entry(labels[other]).or_default() += weight);
            votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(label, _)| label)
        })?);
    }
    Ok(all)
}

/// Modularity cuts a large topic into pieces, the more so the fewer topics there are. This puts them back together.
fn join_alike(graph: &Graph, labels: &[usize], units: &[&[f32]]) -> Result<Vec<usize>> {
    let mut clusters = vec![Cluster { sum: vec![0.0; units[0].len()], ..Cluster::default() }; count(labels)];
    for (&label, unit) in labels.iter().zip(units) {
        clusters[label].size += 1.0;
        add_scaled(&mut clusters[label].sum, 1.0, unit);
    }
    // A crowd of near copies has all its neighbours among itself, so alike groups need not be linked yet.
    let sums: Vec<_> = clusters.iter().map(|cluster| &cluster.sum[..]).collect();
    let alike = each_row(&sums, &sums, |own, products| {
        Vec::from_iter((0..own).filter(|&other| products[other] > SAME * clusters[own].size * clusters[other].size))
    })?;
    for (cluster, links) in clusters.iter_mut().zip(contract(graph, labels)) {
        cluster.volume = links.iter().map(|(_, weight)| weight).sum();
        cluster.links.extend(links);
    }
    for (a, b) in alike.iter().enumerate().flat_map(|(a, others)| others.iter().map(move |&b| (a, b))) {
        clusters[a].links.entry(b).or_default();
        clusters[b].links.entry(a).or_default();
    }
    let merged = merge(clusters, |a, b, link| {
        let likeness = dot(&a.sum, &b.sum) / (a.size * b.size);
        let entanglement = link / a.volume.min(b.volume).max(f32::EPSILON);
        (likeness - SAME).max((likeness - CLOSE).min(entanglement - ENTANGLED))
    });
    Ok(labels.iter().map(|&label| merged[label]).collect())
}

fn rows(units: &[Vec<f32>]) -> Vec<&[f32]> {
    units.iter().map(Vec::as_slice).collect()
}

fn sort_by_typicality(members: &mut [usize], questions: &[Question<'_>]) {
    let mut centre = vec![0.0; questions[members[0]].vector.as_bytes().len()];
    for &member in members.iter() {
        centre.iter_mut().zip(questions[member].vector.unit()).for_each(|(sum, component)| *sum += component);
    }
    let centre = Vector::new(&centre);
    members.sort_by_cached_key(|&member| {
        let Question { text, vector } = questions[member];
        let length: f32 = text.chars().map(|c| if c.is_numeric() { WORDY } else { 1.0 }).sum();
        let typicality = vector.similarity(&centre) - length / WORDY / 100.0;
        (Reverse((typicality * 1e6) as i32), text, member)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// So many points around each of some random directions, and the direction that each is around.
    fn scattered(sizes: &[usize], seed: u64) -> (Vec<Vector>, Vec<usize>) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut direction = || (0..384).map(|_| random.f32() - 0.5).collect::<Vec<_>>();
        let mut points = Vec::new();
        for (topic, &size) in sizes.iter().enumerate() {
            let centre = direction();
            for _ in 0..size {
                let mut point = centre.clone();
                add_scaled(&mut point, 0.7, &direction());
                points.push((Vector::new(&point), topic));
            }
        }
        random.shuffle(&mut points);
        points.into_iter().unzip()
    }

    fn grouped(vectors: &[Vector]) -> Vec<Vec<usize>> {
        group(&vectors.iter().map(|vector| Question { text: "", vector }).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn topics_of_any_size_and_number_are_found_whole() {
        let cases: [&[usize]; 7] = [&[], &[1], &[2], &[1, 1, 1], &[600], &[400, 60, 9, 2, 1, 1], &[12; 80]];
        for (seed, sizes) in (0..).zip(cases) {
            let (vectors, topics) = scattered(sizes, seed);
            let groups = grouped(&vectors);
            assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), sizes);
            assert!(groups.iter().all(|members| members.iter().all(|&member| topics[member] == topics[members[0]])));
        }
    }

    #[test]
    fn past_the_core_small_topics_are_still_found() {
        let sizes = [&[1500; 4][..], &[2; 40]].concat();
        let (vectors, _) = scattered(&sizes, 9);
        assert_eq!(grouped(&vectors).iter().map(Vec::len).collect::<Vec<_>>(), sizes);
    }

    #[test]
    fn copies_stay_together_and_order_does_not_matter() {
        let (mut vectors, _) = scattered(&[30, 20, 10], 4);
        vectors.extend(vec![vectors[0].clone(); 100]);
        let contents = |vectors: &[Vector]| -> Vec<Vec<Vector>> {
            grouped(vectors)
                .into_iter()
                .map(|members| members.into_iter().map(|at| vectors[at].clone()).collect())
                .collect()
        };
        let groups = contents(&vectors);
        assert_eq!((groups.len(), &groups[0][0]), (3, &vectors[0]));
        vectors.reverse();
        assert_eq!(contents(&vectors), groups);
    }
}
