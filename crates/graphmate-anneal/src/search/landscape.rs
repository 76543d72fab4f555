//! All that no move changes.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Link, Rows, Side};

use super::worth::{Worth, arcs};
use crate::rules::Rules;
use crate::settings::Objective;
use crate::task::Task;

const LEAST_REACH: usize = 256;

/// The graphs and the prior in the terms of the objective, which is
/// `(1 - prior_weight) × the edges' score + prior_weight × the prior's`. Each score is at most about 1.
pub(super) struct Landscape<'a, W> {
    /// Each node's `(neighbour, edge)`, by rising neighbour. The targets include the spare ones.
    pub(super) edges: [Rows<(u32, W)>; 2],
    /// Each node's `(partner, similarity)`, by rising partner, as [`ranked`].
    pub(super) prior: Option<[Rows<(u32, f32)>; 2]>,
    pub(super) prior_weight: f32,
    pub(super) rules: &'a Rules,
    /// The source nodes that are not anchored.
    pub(super) movable: Vec<u32>,
    /// Whether the target's edges between matched nodes count against the matching, as in S3.
    pub(super) charges_induced: bool,
    /// The worth of laying each source edge on its equal.
    pub(super) full_worth: f64,
    /// A worth that no matching exceeds.
    pub(super) most_worth: f64,
    /// The most neighbours of a node that one visit follows.
    pub(super) reach: usize,
}

impl<'a, W: Worth> Landscape<'a, W> {
    /// `worth` is asked about each entry of each side's neighbour rows.
    pub(super) fn new(task: &'a Task<'_>, start: &[u32], worth: &dyn Fn(Side, usize) -> W) -> Self {
        let objective = task.settings.objective;
        let mut edges = Side::BOTH.map(|side| {
            let rows = task.graphs[side].neighbor_rows();
            let items = rows.items().iter().enumerate().map(|(entry, &end)| (end, worth(side, entry)));
            Rows::from_parts(rows.offsets().to_vec(), items.collect())
        });
        let spares = start.iter().filter(|&&image| image as usize >= edges[Target].len()).count();
        (0..spares).for_each(|_| edges[Target].push([]));

        let on_equals = edges
            .each_ref()
            .map(|rows| rows.items().iter().map(|&(_, edge)| f64::from(edge.on(edge))).sum::<f64>() / 2.0);
        let (full_worth, most_worth) = match objective {
            Objective::S3 => (on_equals[Source], on_equals[Source]),
            Objective::Product | Objective::MinProduct => {
                (on_equals[Source], (on_equals[Source] * on_equals[Target]).sqrt())
            }
            _ => (on_equals[Source].min(on_equals[Target]), on_equals[Source].min(on_equals[Target])),
        };
        let mut is_anchored = vec![false; start.len()];
        task.rules.anchors.iter().for_each(|anchor| is_anchored[anchor.0 as usize] = true);
        Self {
            prior: task.prior.as_ref().map(|prior| ranked(prior, edges[Target].len())),
            prior_weight: if task.prior.is_some() { task.settings.prior_weight } else { 0.0 },
            reach: edges.iter().map(|rows| 4 * rows.items().len() / rows.len()).fold(LEAST_REACH, usize::max),
            edges,
            rules: &task.rules,
            movable: (0..start.len() as u32).filter(|&node| !is_anchored[node as usize]).collect(),
            charges_induced: objective == Objective::S3,
            full_worth,
            most_worth,
        }
    }

    #[inline(always)]
    pub(super) fn around(&self, side: Side, node: u32) -> &[(u32, W)] {
        self.edges[side].row(node as usize)
    }

    /// The edge between two source nodes, as seen from the first.
    #[inline(always)]
    pub(super) fn source_edge(&self, from: u32, to: u32) -> Option<W> {
        lookup(self.around(Source, from), to)
    }

    /// The edge between two target nodes, as seen from the first.
    #[inline(always)]
    pub(super) fn target_edge(&self, from: u32, to: u32) -> Option<W> {
        lookup(self.around(Target, from), to)
    }

    pub(super) fn best_similarity(&self, source: u32) -> f32 {
        self.prior.as_ref().map_or(0.0, |prior| highest(prior[Source].row(source as usize)))
    }

    #[inline(always)]
    pub(super) fn similarity(&self, source: u32, target: u32) -> f32 {
        self.prior
            .as_ref()
            .and_then(|prior| lookup(prior[Source].row(source as usize), target))
            .unwrap_or(0.0)
    }
}

/// The edges' weights, in units in which single precision can multiply and sum any.
pub(super) struct Scaled<'a> {
    task: &'a Task<'a>,
    units: [f64; 2],
}

impl<'a> Scaled<'a> {
    pub(super) fn new(task: &'a Task<'_>) -> Self {
        let raw = Self { task, units: [1.0; 2] };
        let typical = Side::BOTH.map(|side| {
            let graph = task.graphs[side];
            root_mean_square((0..2 * graph.edge_count()).flat_map(|entry| raw.unscaled(graph.links(entry))))
        });
        let units = match task.settings.objective {
            Objective::S3 | Objective::Ec => [1.0; 2],
            Objective::Overlap => [typical[Source].min(typical[Target]); 2],
            Objective::Product => typical,
            Objective::MinProduct => [-typical[Source], typical[Target]],
        };
        Self { task, units }
    }

    /// The weights outwards and inwards of one entry, whatever its types.
    pub(super) fn arcs(&self, side: Side, entry: usize) -> [f32; 2] {
        self.of(side, self.task.graphs[side].links(entry))
    }

    /// For each entry, the same for each of its types, which get these `numbers`.
    pub(super) fn layers(&self, side: Side, numbers: &[u32]) -> Rows<(u32, [f32; 2])> {
        let graph = self.task.graphs[side];
        Rows::build(2 * graph.edge_count(), |entry, row| {
            row.extend(graph.labels(entry).chunk_by(|a, b| a.relation() == b.relation()).map(|labels| {
                let relation = labels[0].relation();
                let links = graph.links(entry).filter(move |link| link.label.relation() == relation);
                (numbers[relation as usize], self.of(side, links))
            }));
        })
    }

    fn of(&self, side: Side, links: impl Iterator<Item = Link> + Clone) -> [f32; 2] {
        self.unscaled(links).map(|weight| (f64::from(weight) / self.units[side]).clamp(-1e12, 1e12) as f32)
    }

    fn unscaled(&self, links: impl Iterator<Item = Link> + Clone) -> [f32; 2] {
        arcs(links, self.task.is_directed(), self.task.settings.objective.has_weights())
    }
}

#[inline(always)]
fn lookup<T: Copy>(row: &[(u32, T)], key: u32) -> Option<T> {
    row.binary_search_by_key(&key, |entry| entry.0).ok().map(|at| row[at].1)
}

/// That of the values that are not 0, or 1 if there are none.
fn root_mean_square(values: impl Iterator<Item = f32>) -> f64 {
    let squares = values.filter(|&value| value != 0.0).map(|value| f64::from(value).powi(2));
    let (sum, count) = squares.fold((0.0, 0.0), |(sum, count), square| (sum + square, count + 1.0));
    if count > 0.0 { f64::sqrt(sum / count) } else { 1.0 }
}

/// Gives each pair 1 over the product of its ranks among its two nodes' pairs, on a scale where the sources'
/// best pairs add up to 1. So any scale of similarities works, and a mutual best pair counts most.
fn ranked(prior: &Rows<(u32, f32)>, targets: usize) -> [Rows<(u32, f32)>; 2] {
    let falling = [prior, &prior.transposed(targets)].map(|rows| {
        Rows::build(rows.len(), |node, row: &mut Vec<f32>| {
            row.extend(rows.row(node).iter().map(|entry| entry.1));
            row.sort_unstable_by(|a, b| b.total_cmp(a));
        })
    });
    let mut scores = Rows::build(prior.len(), |source, row| {
        row.extend(prior.row(source).iter().filter(|entry| entry.1 > 0.0).map(|&(target, similarity)| {
            let rank = |row: &[f32]| row.partition_point(|&other| other >= similarity) as f32;
            (target, 1.0 / (rank(falling[Source].row(source)) * rank(falling[Target].row(target as usize))))
        }));
    });
    let total: f64 = scores.iter().map(|row| f64::from(highest(row))).sum();
    scores.items_mut().iter_mut().for_each(|entry| entry.1 = (f64::from(entry.1) / total) as f32);
    let by_target = scores.transposed(targets);
    [scores, by_target]
}

fn highest(row: &[(u32, f32)]) -> f32 {
    row.iter().fold(0.0, |most, entry| most.max(entry.1))
}
