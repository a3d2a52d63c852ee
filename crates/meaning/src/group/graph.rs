//! Who is near whom.

use std::collections::{BTreeMap, BTreeSet};

use candle_core::{Device, Tensor};
use rayon::prelude::*;

use crate::{Result, text::words};

const NEIGHBOURS: usize = 20;
/// Less alike than this, two questions are never neighbours.
const RELATED: f32 = 0.4;
/// A question with nothing this close to it stands alone.
pub(super) const CLOSE: f32 = 0.5;
/// How much being near in wording counts, beside being near in meaning.
const WORDING_SHARE: f32 = 0.5;
const STEM_CHARS: usize = 5;
/// Similarities are worked out for this many questions at a time, so the whole square is never in memory.
const BLOCK: usize = 256;

/// Each node's links and their weights. A link is listed at both of its ends.
pub(super) type Graph = Vec<Vec<(usize, f32)>>;

/// Calls `each` with the index of every row of `from` and its products with all rows of `to`.
pub(super) fn each_row<T: Send>(
    from: &[&[f32]],
    to: &[&[f32]],
    each: impl Fn(usize, &[f32]) -> T + Sync,
) -> Result<Vec<T>> {
    let matrix = |rows: &[&[f32]]| Tensor::from_vec(rows.concat(), (rows.len(), rows[0].len()), &Device::Cpu);
    let columns = matrix(to)?.t()?.contiguous()?;
    let block = |(index, rows): (usize, &[&[f32]])| {
        let products = matrix(rows)?.matmul(&columns)?.flatten_all()?.to_vec1()?;
        Ok(products.chunks(to.len()).enumerate().map(|(row, products)| each(index * BLOCK + row, products)).collect())
    };
    let blocks: Vec<Vec<T>> = from.par_chunks(BLOCK).enumerate().map(block).collect::<Result<_>>()?;
    Ok(blocks.into_iter().flatten().collect())
}

/// The neighbours that rank highest, weighted by their place and by how far they are from being unrelated.
pub(super) fn neighbours(similarities: &[f32], rank: impl Fn(usize) -> Option<f32>) -> Vec<(usize, f32)> {
    let related = (0..similarities.len()).filter(|&other| similarities[other] > RELATED);
    let mut best: Vec<_> = related.filter_map(|other| Some((other, rank(other)?))).collect();
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if best.len() > NEIGHBOURS {
        best.select_nth_unstable_by(NEIGHBOURS, order);
        best.truncate(NEIGHBOURS);
    }
    best.sort_unstable_by(order);
    let weighted = |(place, (other, _))| (other, (similarities[other] - RELATED + 0.1) / (place as f32 + 3.0));
    best.into_iter().enumerate().map::<(usize, f32), _>(weighted).collect()
}

/// Links each question to those nearest in meaning, and to the related ones that share its rarest words.
pub(super) fn link(texts: &[&str], units: &[&[f32]]) -> Result<Graph> {
    let wording = Wording::of(texts);
    let chosen = each_row(units, units, |own, similarities| {
        let mut links = neighbours(similarities, |other| (other != own).then_some(similarities[other]));
        if links.first().is_none_or(|&(nearest, _)| similarities[nearest] < CLOSE) {
            return Vec::new();
        }
        let shared = wording.shared_with(own);
        let by_wording =
            neighbours(similarities, |other| Some(shared[other]).filter(|&share| other != own && share > 0.0));
        links.extend(by_wording.into_iter().map(|(other, weight)| (other, weight * WORDING_SHARE)));
        links
    })?;
    let mut graph = vec![Vec::new(); units.len()];
    for (own, links) in chosen.iter().enumerate() {
        for &(other, weight) in links.iter().filter(|(other, _)| !chosen[*other].is_empty()) {
            graph[own].push((other, weight));
            graph[other].push((own, weight));
        }
    }
    Ok(graph)
}

/// The graph of the groups that `labels` puts its nodes in. A group's inner links become a link to itself.
pub(super) fn contract(graph: &Graph, labels: &[usize]) -> Graph {
    let mut groups = vec![BTreeMap::new(); count(labels)];
    for (links, &label) in graph.iter().zip(labels) {
        for &(other, weight) in links {
            *groups[label].entry(labels[other]).or_default() += weight;
        }
    }
    groups.into_iter().map(Vec::from_iter).collect()
}

/// Numbers the distinct labels from 0, in order of appearance.
pub(super) fn renumber<T: Ord>(labels: impl IntoIterator<Item = T>) -> Vec<usize> {
    let mut numbers = BTreeMap::new();
    let number = |label| {
        let next = numbers.len();
        *numbers.entry(label).or_insert(next)
    };
    labels.into_iter().map(number).collect()
}

pub(super) fn count(labels: &[usize]) -> usize {
    labels.iter().max().map_or(0, |last| last + 1)
}

/// TF-IDF over the starts of words, without those that only one text has.
struct Wording {
    /// For each text, its stems and their weights.
    stems: Vec<Vec<(usize, f32)>>,
    /// For each stem, the texts that have it, and its weight in them.
    texts: Vec<Vec<(usize, f32)>>,
}

impl Wording {
    fn of(all: &[&str]) -> Self {
        let mut holders = BTreeMap::<String, BTreeSet<usize>>::new();
        for (index, text) in all.iter().enumerate() {
            for word in words(text) {
                holders.entry(word.chars().take(STEM_CHARS).collect()).or_default().insert(index);
            }
        }
        let mut stems = vec![Vec::new(); all.len()];
        for (stem, holders) in holders.values().enumerate().filter(|(_, holders)| holders.len() > 1) {
            let rarity = ((all.len() + 1) as f32 / holders.len() as f32).ln();
            holders.iter().for_each(|&text| stems[text].push((stem, rarity)));
        }
        let mut texts = vec![Vec::new(); holders.len()];
        for (text, own) in stems.iter_mut().enumerate() {
            let length = own.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            for (stem, weight) in own {
                *weight /= length;
                texts[*stem].push((text, *weight));
            }
        }
        Self { stems, texts }
    }

    fn shared_with(&self, own: usize) -> Vec<f32> {
        let mut shared = vec![0.0; self.stems.len()];
        for &(stem, weight) in &self.stems[own] {
            self.texts[stem].iter().for_each(|&(other, theirs)| shared[other] += weight * theirs);
        }
        shared
    }
}
