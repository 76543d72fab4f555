//! Choosing among targets that score alike, so that neighbours choose neighbours.

use std::collections::VecDeque;

use foldhash::HashMap;
use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Components, Graph, Rows, Side};
use graphmate_linalg::random::hash;

use crate::given::Given;
use crate::guesses::symmetry::Symmetry;
use crate::support::table::{NOBODY, Table};
use crate::terms::Terms;

/// A candidate scores like the match if it has this share of its score.
pub(super) const ALIKE: f32 = 0.95;
/// What a conserved edge is worth. It is 1 less if its direction, type or weight is not the usual one.
const FULL_WORTH: u32 = 2;
/// The most neighbours of a hub that are looked through for a free one.
const REACH: usize = 256;

/// The matches that have an equal are released, and made again from their settled neighbours outwards.
pub(super) struct Ties<'a, 'g> {
    given: &'a Given<'g>,
    terms: &'a Terms<'g>,
    /// Targets of one colour score alike, whether or not they are listed.
    colors: &'a [u64],
    /// For each source node that has a choice, its match and then the candidates that score like it.
    options: Rows<u32>,
    /// For each sort of source edge, the sort of target edge that it is most often laid on.
    counterparts: HashMap<u64, u64>,
}

impl<'a, 'g> Ties<'a, 'g> {
    pub(super) fn new(
        given: &'a Given<'g>,
        terms: &'a Terms<'g>,
        symmetry: &'a Symmetry,
        ranked: &Table,
        partners: &[u32],
    ) -> Self {
        let options = Rows::build(given.sizes[Source], |source, row: &mut Vec<u32>| {
            let (listed, found) = (ranked.row(source), partners[source]);
            // One of many twins may lack a match only because the others took all that it lists.
            let is_crowded_out = |&(target, score): &(u32, f32)| {
                let equals = symmetry.equals(source, target);
                equals > 1 && score * equals as f32 >= given.tuning.least_match
            };
            let first = listed
                .iter()
                .copied()
                .find(|entry| entry.0 == found)
                .or(listed.first().copied().filter(is_crowded_out));
            let is_open = !given.anchors.has(Source, source) && source < given.joined[Source];
            let Some((first, bar)) = first.filter(|_| is_open) else { return };
            let alike = listed.iter().filter(|&&(target, score)| target != first && score > ALIKE * bar);
            row.extend([first].into_iter().chain(alike.map(|candidate| candidate.0)));
            if row.len() == 1 && symmetry.equals(source, first) == 1 {
                row.clear();
            }
        });
        Self { given, terms, colors: &symmetry.colors[Target], options, counterparts: HashMap::default() }
    }

    /// Each source node's target, with at least as many nodes matched and edges conserved as `before`.
    pub(super) fn settled(mut self, before: &[u32]) -> Vec<u32> {
        let graph = self.given.graphs[Source];
        let tied: Vec<u32> = graph.nodes().filter(|&node| self.is_tied(node)).collect();
        if tied.is_empty() {
            return before.to_vec();
        }
        self.learn_counterparts(before);
        let mut after = self.regrown(&tied, before);

        // Nodes that share an edge or have swapped a target stand or fall together.
        let mut former_owners = vec![NOBODY; self.given.sizes[Target]];
        for (node, &target) in (0..).zip(before).filter(|&(_, &target)| target != NOBODY) {
            former_owners[target as usize] = node;
        }
        let links = tied.iter().flat_map(|&node| {
            let others = graph.neighbors(node).iter().chain(former_owners.get(after[node as usize] as usize));
            others
                .filter(|&&other| other != NOBODY && self.is_tied(other))
                .flat_map(move |&other| [(node, other), (other, node)])
        });
        let regions = Components::of(&Rows::group(before.len(), links));
        for region in regions.members.iter() {
            if region.iter().all(|&node| after[node as usize] == before[node as usize]) {
                continue;
            }
            let [old, new] = [before, &after].map(|partners| {
                let pairs = region
                    .iter()
                    .map(|&node| (node, partners[node as usize]))
                    .filter(|pair| pair.1 != NOBODY);
                // An edge within the region is met from both ends, and one that leaves it from one.
                let times = |other| 2 - u32::from(self.is_tied(other));
                let worth = |(node, target)| u64::from(self.worth(partners, node, target, times));
                (pairs.clone().count(), pairs.map(worth).sum::<u64>())
            });
            if new.0 < old.0 || new.1 <= old.1 {
                region.iter().for_each(|&node| after[node as usize] = before[node as usize]);
            }
        }
        after
    }

    fn is_tied(&self, node: u32) -> bool {
        !self.options.row(node as usize).is_empty()
    }

    /// The matching with the `tied` nodes placed anew. A few may be left without a target.
    fn regrown(&self, tied: &[u32], before: &[u32]) -> Vec<u32> {
        let (graph, mut partners) = (self.given.graphs[Source], before.to_vec());
        let mut spare: HashMap<u64, Vec<u32>> = HashMap::default();
        for &node in tied {
            partners[node as usize] = NOBODY;
            spare.extend(
                self.options
                    .row(node as usize)
                    .iter()
                    .map(|&option| (self.colors[option as usize], Vec::new())),
            );
        }
        let mut is_taken = vec![false; self.given.sizes[Target]];
        partners
            .iter()
            .filter(|&&target| target != NOBODY)
            .for_each(|&target| is_taken[target as usize] = true);
        for (target, color) in (0..).zip(self.colors).filter(|&(target, _)| !is_taken[target as usize]) {
            spare.entry(*color).and_modify(|spare| spare.push(target));
        }

        let (mut queue, mut is_queued) = (VecDeque::from(tied.to_vec()), vec![true; before.len()]);
        let mut roots = tied.iter();
        loop {
            // A node is placed without a conserved edge only when no other can be placed with one.
            let (node, is_root) = match queue.pop_front() {
                Some(node) => (node, false),
                None => match roots.find(|&&node| partners[node as usize] == NOBODY) {
                    Some(&node) => (node, true),
                    None => return partners,
                },
            };
            is_queued[node as usize] = false;
            let is_free = |&target: &u32| !is_taken[target as usize];
            let mut any_free = || {
                let options = self.options.row(node as usize);
                options.iter().copied().find(is_free).or_else(|| {
                    options.iter().find_map(|&option| {
                        let spare = spare.get_mut(&self.colors[option as usize])?;
                        std::iter::from_fn(|| spare.pop())
                            .find(|target| is_free(target) && self.terms.allow(node, *target))
                    })
                })
            };
            let chosen = if is_root { any_free() } else { self.best_fit(node, &partners, &is_taken) };
            let Some(target) = chosen else { continue };
            (partners[node as usize], is_taken[target as usize]) = (target, true);
            for &next in graph.neighbors(node) {
                if self.is_tied(next)
                    && partners[next as usize] == NOBODY
                    && !std::mem::replace(&mut is_queued[next as usize], true)
                {
                    queue.push_back(next);
                }
            }
        }
    }

    /// The free target that conserves the most of a node's edges to placed nodes, if any conserves one.
    fn best_fit(&self, node: u32, partners: &[u32], is_taken: &[bool]) -> Option<u32> {
        let ([source, target], options) = (self.given.graphs, self.options.row(node as usize));
        let images = source
            .neighbors(node)
            .iter()
            .map(|&other| partners[other as usize])
            .filter(|&image| image != NOBODY);
        let most = FULL_WORTH * images.clone().count() as u32;
        let around = target.neighbors(images.min_by_key(|&image| target.degree(image))?);
        let (before, after) = around.split_at(hash(0, node.into()) as usize % around.len().max(1));
        let is_alike = |&&other: &&u32| {
            options.iter().any(|&option| self.colors[option as usize] == self.colors[other as usize])
        };
        let unlisted = after
            .iter()
            .chain(before)
            .take(REACH)
            .filter(is_alike)
            .filter(|&&other| self.terms.allow(node, other));
        let mut best = (0, None);
        for &option in options.iter().chain(unlisted).filter(|&&option| !is_taken[option as usize]) {
            let worth = self.worth(partners, node, option, |_| 1);
            best = if worth > best.0 { (worth, Some(option)) } else { best };
            if worth == most {
                break;
            }
        }
        best.1
    }

    /// What a pair's conserved edges are worth, each `times` a number for its other end.
    fn worth(&self, partners: &[u32], node: u32, target: u32, times: impl Fn(u32) -> u32) -> u32 {
        let of_edge = |(other, entries): (u32, [usize; 2])| {
            let is_odd = self
                .counterparts
                .get(&self.sort(Source, entries))
                .is_some_and(|&usual| usual != self.sort(Target, entries));
            times(other) * (FULL_WORTH - u32::from(is_odd))
        };
        conserved(self.given.graphs, partners, node, target).map(of_edge).sum()
    }

    /// A hash of the directions, types and level of weight of one of two entries.
    fn sort(&self, side: Side, entries: [usize; 2]) -> u64 {
        let (levels, entry) = (&self.given.levels, entries[side]);
        let class = levels.classes().map_or(0, |classes| classes[side].name(entry));
        levels.of_weights().iter().fold(class, |sort, levels| hash(sort, levels[side][entry].into()))
    }

    fn learn_counterparts(&mut self, partners: &[u32]) {
        if self.given.levels.classes().is_none() && self.given.levels.of_weights().is_empty() {
            return;
        }
        let mut counts: HashMap<[u64; 2], u32> = HashMap::default();
        for (node, &target) in (0..).zip(partners).filter(|&(_, &target)| target != NOBODY) {
            for (_, entries) in conserved(self.given.graphs, partners, node, target) {
                *counts.entry(Side::BOTH.map(|side| self.sort(side, entries))).or_default() += 1;
            }
        }
        let mut commonest: HashMap<u64, (u32, u64)> = HashMap::default();
        for ([own, other], count) in counts {
            let best = commonest.entry(own).or_default();
            *best = (count, other).max(*best);
        }
        self.counterparts = commonest.into_iter().map(|(own, (_, other))| (own, other)).collect();
    }
}

/// For each edge that a pair would conserve, its other end in the source, and its entry in each graph.
fn conserved<'a>(
    graphs: [&'a Graph; 2],
    partners: &'a [u32],
    node: u32,
    target: u32,
) -> impl Iterator<Item = (u32, [usize; 2])> {
    let entries = graphs[Source].neighbor_rows().span(node as usize).zip(graphs[Source].neighbors(node));
    entries.filter_map(move |(entry, &other)| {
        Some((other, [entry, graphs[Target].entry(target, partners[other as usize])?]))
    })
}
