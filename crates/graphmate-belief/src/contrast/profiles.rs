//! A node's *profile* is its weight to each node of its graph. Beliefs carry a source node's profile over to
//! the target, where it can be compared with those of its candidates.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Direction, Graph, Side};
use graphmate_linalg::{Best, NodeMap};

use crate::support::table::{Table, both_sides, per_node};

/// An edge counts in four ways: by its weight outwards, inwards and either way, and by its being there.
pub(super) const VIEWS: usize = 4;
const EITHER_WAY: usize = 2;
type Views = [f32; VIEWS];

/// What each entry of the neighbour rows adds to its node's profile.
pub(super) struct Profiles<'a> {
    graphs: [&'a Graph; 2],
    entries: [Vec<Views>; 2],
    /// The log of each profile's squared length.
    strengths: [Vec<Views>; 2],
    /// What each target node adds to its neighbours' profiles, either way.
    mirrored: Table,
}

impl<'a> Profiles<'a> {
    pub(super) fn new(graphs: [&'a Graph; 2]) -> Self {
        let directed = graphs.iter().all(|graph| graph.is_directed());
        let entries = both_sides(|side| entries(graphs[side], directed));
        let strengths = both_sides(|side| squared_lengths(graphs[side], &entries[side], |_| 1.0, f32::ln));
        let rows = graphs[Target].neighbor_rows();
        let values =
            rows.items().iter().zip(&entries[Target]).map(|(&next, views)| (next, views[EITHER_WAY]));
        let mirrored = Table::from_parts(rows.offsets().to_vec(), values.collect()).transposed(rows.len());
        Self { graphs, entries, strengths, mirrored }
    }

    /// The profiles as far as they lead to matched nodes, of which each holds `mass` of the beliefs.
    pub(super) fn under<'b>(&'b self, beliefs: &'b Table, mass: &[Vec<f32>; 2]) -> Matched<'b> {
        let scales = both_sides(|side| {
            let mass = |node: u32| mass[side][node as usize];
            squared_lengths(self.graphs[side], &self.entries[side], mass, |squared| squared.sqrt().recip())
        });
        Matched { profiles: self, beliefs, scales }
    }

    #[inline(always)]
    fn of(&self, side: Side, node: u32) -> (&[u32], &[Views]) {
        let graph = self.graphs[side];
        (graph.neighbors(node), &self.entries[side][graph.neighbor_rows().span(node as usize)])
    }
}

/// The root of a weight varies alike for large and small counts. A neighbour that is heavy for everyone says
/// less, so its mean is taken off and the rest damped. Each view has a mean square of 1, so that the scales need not agree.
fn entries(graph: &Graph, directed: bool) -> Vec<Views> {
    let weights = |entry: usize| {
        graph.links(entry).fold([0.0, 0.0, 0.0, 1.0], |mut sums: [f64; VIEWS], link| {
            match link.label.direction() {
                Direction::Outgoing if directed => sums[0] += f64::from(link.weight),
                Direction::Incoming if directed => sums[1] += f64::from(link.weight),
                _ if directed => sums[..2].iter_mut().for_each(|sum| *sum += f64::from(link.weight)),
                _ => {}
            }
            sums[EITHER_WAY] += f64::from(link.weight);
            sums
        })
    };
    let rows = graph.neighbor_rows();
    let root = |weight: f64| weight.abs().sqrt().copysign(weight);
    // For each node and view, the mean of what it adds to all profiles, and its damping.
    let columns = per_node(rows.len(), |node| {
        let (mut sums, mut totals) = ([0.0; VIEWS], [0.0; VIEWS]);
        for [outwards, inwards, either, one] in rows.span(node).map(weights) {
            // Seen from its neighbours, its edges point the other way.
            for (view, weight) in [inwards, outwards, either, one].into_iter().enumerate() {
                sums[view] += root(weight);
                totals[view] += weight.abs();
            }
        }
        (
            sums.map(|sum| sum / rows.len() as f64),
            totals.map(|total| if total > 0.0 { root(root(total)).recip() } else { 0.0 }),
        )
    });
    let mut entries: Vec<Views> = per_node(rows.items().len(), |entry| {
        let (weights, (means, dampings)) = (weights(entry), columns[rows.items()[entry] as usize]);
        std::array::from_fn(|view| {
            if weights[view] == 0.0 {
                0.0
            } else {
                ((root(weights[view]) - means[view]) * dampings[view]) as f32
            }
        })
    });
    let scales: Views = std::array::from_fn(|view| {
        let total: f64 = entries.iter().map(|views| f64::from(views[view]).powi(2)).sum();
        if total > 0.0 { (entries.len() as f64 / total).sqrt() as f32 } else { 0.0 }
    });
    entries.iter_mut().for_each(|views| *views = product(*views, scales));
    entries
}

/// `end` of each profile's squared length, where each neighbour `counts` so much. One edge is added,
/// so that a profile of next to nothing is like no other.
fn squared_lengths(
    graph: &Graph,
    entries: &[Views],
    counts: impl Fn(u32) -> f32 + Sync,
    end: fn(f32) -> f32,
) -> Vec<Views> {
    per_node(graph.node_count(), |node| {
        let edges = graph.neighbors(node as u32).iter().zip(&entries[graph.neighbor_rows().span(node)]);
        let add = |sums, (&next, &views): (&u32, &Views)| {
            sum(sums, product(product(views, views), [counts(next); VIEWS]))
        };
        edges.fold([1.0; VIEWS], add).map(end)
    })
}

#[inline(always)]
fn product(a: Views, b: Views) -> Views {
    std::array::from_fn(|view| a[view] * b[view])
}

#[inline(always)]
fn sum(a: Views, b: Views) -> Views {
    std::array::from_fn(|view| a[view] + b[view])
}

/// The profiles under one round's beliefs.
pub(super) struct Matched<'a> {
    profiles: &'a Profiles<'a>,
    beliefs: &'a Table,
    /// One over the length of each profile's matched part.
    scales: [Vec<Views>; 2],
}

/// One source node's profile, carried over to the target's nodes.
#[derive(Default)]
pub(super) struct Carried {
    source: u32,
    profile: NodeMap<Views>,
    heaviest: Vec<(u32, f32)>,
    products: NodeMap<f32>,
}

impl Matched<'_> {
    pub(super) fn carry(&self, source: u32, carried: &mut Carried) {
        let (around, entries) = self.profiles.of(Source, source);
        let rows = around.iter().map(|&next| self.beliefs.row(next as usize));
        carried.source = source;
        carried.profile.reset(rows.clone().map(<[_]>::len).sum(), self.scales[Target].len());
        for (row, &views) in rows.zip(entries) {
            let add = |belief: f32, sums: &mut Views| *sums = sum(*sums, product(views, [belief; VIEWS]));
            carried.profile.update(row.iter().copied(), add);
        }
    }

    /// Offers the targets whose profiles are most like the carried one, by following its heaviest edges for so
    /// many `visits`.
    pub(super) fn likest(
        &self,
        carried: &mut Carried,
        mut visits: usize,
        is_open: impl Fn(u32) -> bool,
        best: &mut Best,
    ) {
        let Carried { profile, heaviest, products, .. } = carried;
        heaviest.clear();
        heaviest.extend(profile.iter().map(|(lead, views)| (lead, views[EITHER_WAY])));
        heaviest.sort_unstable_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        products.reset(visits, self.scales[Target].len());
        for &(lead, weight) in heaviest.iter() {
            let edges = self.profiles.mirrored.row(lead as usize);
            let Some(left) = visits.checked_sub(edges.len()) else { continue };
            visits = left;
            products.update(edges.iter().copied(), |other, sum| *sum += weight * other);
        }
        for (target, sum) in products.iter() {
            let likeness = sum * self.scales[Target][target as usize][EITHER_WAY];
            if likeness > best.bar() && is_open(target) {
                best.offer(target, likeness);
            }
        }
    }

    /// For each view, the cosine between the carried profile and a target's, and how far their strengths differ.
    #[inline]
    pub(super) fn compare(&self, carried: &Carried, target: u32) -> [Views; 2] {
        let (around, entries) = self.profiles.of(Target, target);
        let products = carried.profile.get_all(around).zip(entries).map(|(own, &other)| product(own, other));
        let of_pair =
            |of: &[Vec<Views>; 2]| (of[Source][carried.source as usize], of[Target][target as usize]);
        let (scales, strengths) = (of_pair(&self.scales), of_pair(&self.profiles.strengths));
        [
            product(products.fold([0.0; VIEWS], sum), product(scales.0, scales.1)),
            std::array::from_fn(|view| (strengths.0[view] - strengths.1[view]).powi(2)),
        ]
    }
}
