//! Guesses for dense graphs, whose nodes may all look alike while the pattern of their weights tells them apart.
//!
//! Every source node believes a little in every target, and the beliefs climb towards the matching under which the
//! weights agree best. That is mirror ascent on the quadratic assignment problem, with dense tables.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Direction, Graph, Matrix, Observer, Progress, Rows, Side};
use graphmate_linalg::{DenseSinkhorn, elementwise, simd};

use crate::given::Given;
use crate::search::attempt::Outcome;
use crate::support::table::{Table, both_sides, strongest, value};

/// A step takes time for the cube of the nodes, which may be so many times the edges: a complete graph of 2,000 nodes.
const WORK_PER_EDGE: f64 = 4_000.0;
/// Below this mean degree, a node's few neighbours single it out.
const LEAST_DEGREE: usize = 12;
/// Graphs begin to count as complete at this share of the possible edges, and do in full at twice that.
const LEAST_FULL: f32 = 0.3;
const STEPS: usize = 12;
const SWEEPS: usize = 4;
/// At first, nodes are compared by so many quantiles of their weights.
const QUANTILES: usize = 16;
/// The log odds for an anchor, and against a pair that is ruled out.
const CERTAIN: f32 = 30.0;

/// Whether the graphs are so dense that these guesses take time and memory in step with their edges.
pub(crate) fn are_affordable(given: &Given<'_>) -> bool {
    let nodes = given.sizes[Source].max(given.sizes[Target]);
    let edges = given.graphs[Source].edge_count().min(given.graphs[Target].edge_count());
    given.is_one_to_one()
        && 2 * edges >= LEAST_DEGREE * nodes
        && (nodes as f64).powi(3) <= WORK_PER_EDGE * edges as f64
}

/// From 0 to 1, how far the graphs are weighted and complete, if these guesses are affordable. That an edge is conserved
/// then says nothing.
pub(crate) fn fullness(given: &Given<'_>) -> f32 {
    let share =
        |side: Side| 2.0 * given.graphs[side].edge_count() as f32 / (given.sizes[side] as f32).powi(2);
    match are_affordable(given) && !given.levels.of_weights().is_empty() {
        true => (share(Source).min(share(Target)) / LEAST_FULL - 1.0).clamp(0.0, 1.0),
        false => 0.0,
    }
}

/// Both graphs' weights as dense tables. The smaller gets further nodes without edges, which take the nodes that are
/// left over.
pub(crate) struct Views<'a> {
    given: &'a Given<'a>,
    tables: [[Matrix; 2]; 2],
}

impl<'a> Views<'a> {
    pub(crate) fn new(given: &'a Given<'a>) -> Self {
        let (directed, size) = (
            given.graphs.iter().all(|graph| graph.is_directed()),
            given.sizes[Source].max(given.sizes[Target]),
        );
        Self { given, tables: both_sides(|side| views(given.graphs[side], directed, size)) }
    }

    pub(crate) fn either_way(&self, side: Side) -> &Matrix {
        &self.tables[side][0]
    }

    /// The guesses that are left if an outcome's likely pairs are barred, but for the anchors.
    pub(crate) fn other_guesses(
        &self,
        outcome: &Outcome<'_>,
        observer: &dyn Observer,
    ) -> Result<Table, Cancelled> {
        let is_barred = |source: usize, target| {
            !self.given.anchors.has(Source, source)
                && value(outcome.beliefs.row(source), target) > self.given.tuning.barred_belief
        };
        self.guesses(
            &|source, target| {
                outcome.model.terms.allow(source, target) && !is_barred(source as usize, target)
            },
            observer,
        )
    }

    /// Each source node's likeliest targets among those that it is `allowed`.
    pub(crate) fn guesses(
        &self,
        allowed: &(dyn Fn(u32, u32) -> bool + Sync),
        observer: &dyn Observer,
    ) -> Result<Table, Cancelled> {
        let (given, [own, other]) = (self.given, &self.tables);
        let ([sources, targets], size) = (given.sizes, own[0].rows());
        let mut scores = likeness([&own[0], &other[0]], given.sizes);
        scores.update_rows(|source, row| {
            let anchor = given.anchors.of(Source).get(source).copied();
            for (target, score) in (0..targets as u32).zip(row).filter(|_| source < sources) {
                *score += CERTAIN
                    * (f32::from(anchor == Some(target)) - f32::from(!allowed(source as u32, target)));
            }
        });
        let mut balancer = DenseSinkhorn::new(size);
        let mut balanced = |scores: &Matrix| {
            let mut beliefs = scores.clone();
            balancer.balance(&mut beliefs, SWEEPS);
            beliefs
        };
        let mut beliefs = balanced(&scores);
        for step in 0..STEPS {
            Progress::new("comparing all weights", step, STEPS).report(observer)?;
            let mut gains = Matrix::zeros(size, size);
            for (own, other) in own.iter().zip(other) {
                let carried = own.times_transposed(&other.times_transposed(&beliefs));
                simd::add_scaled(gains.values_mut(), 1.0, carried.values());
            }
            standardize(&mut gains, given.sizes);
            simd::add_scaled(scores.values_mut(), 1.0, gains.values());
            beliefs = balanced(&scores);
        }
        let likely = Rows::build(sources, |source, row: &mut Vec<(u32, f32)>| {
            let all = (0..targets as u32).zip(beliefs.row(source).iter().copied());
            row.extend(all.filter(|&(target, belief)| {
                belief >= given.tuning.least_belief && allowed(source as u32, target)
            }));
        });
        Ok(strongest(&likely, given.tuning.candidates))
    }
}

/// Two tables of a graph's weights, by their ranks so that the scales need not agree: either way, and then how far
/// each is one-sided or, without directions, extreme.
fn views(graph: &Graph, directed: bool, size: usize) -> [Matrix; 2] {
    let (nodes, mut weights) = (graph.node_count(), Matrix::zeros(size, size));
    weights.update_rows(|node, row| {
        for entry in if node < nodes { graph.neighbor_rows().span(node) } else { 0..0 } {
            let links =
                graph.links(entry).filter(|link| !directed || link.label.direction() != Direction::Incoming);
            row[graph.neighbor_rows().items()[entry] as usize] = links.map(|link| link.weight).sum();
        }
    });
    let mut sorted: Vec<f32> = (0..nodes).flat_map(|node| &weights.row(node)[..nodes]).copied().collect();
    sorted.sort_unstable_by(f32::total_cmp);
    weights.update_rows(|_, row| {
        for weight in row {
            let ranks =
                sorted.partition_point(|one| one < weight) + sorted.partition_point(|one| one <= weight);
            *weight = ranks as f32 / sorted.len() as f32 - 1.0;
        }
    });
    let view = |of: &dyn Fn(f32, f32) -> f32| {
        let mut view = Matrix::from_fn(size, size, |from, to| of(weights[(from, to)], weights[(to, from)]));
        let cells =
            || (0..nodes).flat_map(|from| (0..nodes).filter(move |&to| to != from).map(move |to| (from, to)));
        let mean = |of: &dyn Fn(f32) -> f32| {
            (cells().map(|cell| f64::from(of(view[cell]))).sum::<f64>() / (nodes * (nodes - 1)) as f64) as f32
        };
        let centre = mean(&|value| value);
        let scale = mean(&|value| (value - centre).powi(2)).max(f32::EPSILON).sqrt().recip();
        view.update_rows(|from, row| {
            for (to, value) in row.iter_mut().enumerate() {
                *value = if from != to && from.max(to) < nodes { scale * (*value - centre) } else { 0.0 };
            }
        });
        view
    };
    [view(&|out, back| out + back), view(&|out, back| if directed { out - back } else { out.abs() })]
}

/// How alike each two nodes' weights are spread.
fn likeness(weights: [&Matrix; 2], sizes: [usize; 2]) -> Matrix {
    let [own, other] = both_sides(|side| {
        let mut quantiles = Matrix::zeros(sizes[side], QUANTILES);
        quantiles.update_rows(|node, quantiles| {
            let mut row = weights[side].row(node)[..sizes[side]].to_vec();
            row.sort_unstable_by(f32::total_cmp);
            for (at, quantile) in quantiles.iter_mut().enumerate() {
                *quantile = row[(2 * at + 1) * row.len() / (2 * QUANTILES)];
            }
        });
        quantiles
    });
    let mut likeness = Matrix::zeros(weights[Source].rows(), weights[Source].rows());
    likeness.update_rows(|source, row| {
        let row = &mut row[..if source < sizes[Source] { sizes[Target] } else { 0 }];
        for (target, cell) in row.iter_mut().enumerate() {
            *cell =
                (simd::sum_of(own.row(source), other.row(target), |a, b| (a - b) * (a - b)) + 1e-3).recip();
        }
        elementwise::ln(row);
    });
    standardize(&mut likeness, sizes);
    likeness
}

/// Takes out what the real nodes' rows and columns have in common, which balancing would, and scales the rest to a
/// mean square of 1. Steps then have one size for all graphs.
fn standardize(table: &mut Matrix, [rows, cols]: [usize; 2]) {
    let mut means = vec![0.0; cols];
    (0..rows).for_each(|row| simd::add_scaled(&mut means, 1.0 / rows as f32, &table.row(row)[..cols]));
    table.update_rows(|at, row| {
        let row = &mut row[..if at < rows { cols } else { 0 }];
        row.iter_mut().zip(&means).for_each(|(value, mean)| *value -= mean);
        let mean = row.iter().sum::<f32>() / cols as f32;
        row.iter_mut().for_each(|value| *value -= mean);
    });
    let squares: f64 = (0..rows).map(|row| f64::from(simd::dot(table.row(row), table.row(row)))).sum();
    let scale = ((rows * cols) as f64 / squares.max(1e-6)).sqrt() as f32;
    table.values_mut().iter_mut().for_each(|value| *value *= scale);
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;
    use graphmate_problem::{Aligner, Problem};

    use super::*;
    use crate::Belief;

    /// A complete graph of some entities, whose weights have an error of their own in each `view`.
    fn complete(entities: &[u64], noise: f32, view: u64) -> Graph {
        let draw =
            |stream, a: u64, b: u64| (hash(hash(stream, a.min(b)), a.max(b)) >> 40) as f32 / (1 << 24) as f32;
        let pairs = (0..entities.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let edges = pairs.map(|(a, b)| {
            let [one, other] = [entities[a], entities[b]];
            (a as u32, b as u32, 0.1 + draw(0, one, other) + noise * draw(view, one, other))
        });
        Graph::from_weighted_edges(entities.len(), Vec::from_iter(edges)).unwrap()
    }

    /// How many matches are confident and right, and how many confident and wrong.
    fn confident(sources: std::ops::Range<u64>, targets: std::ops::Range<u64>, noise: f32) -> [usize; 2] {
        let (sources, targets) = (Vec::from_iter(sources), Vec::from_iter(targets.rev()));
        let problem = Problem::new(complete(&sources, noise, 1), complete(&targets, noise, 2));
        let alignment = Belief::default().align(&problem).unwrap();
        [true, false].map(|is_right| {
            let confident = alignment.matches().filter(|found| found.score > 0.9);
            confident
                .filter(|found| {
                    (sources[found.source as usize] == targets[found.target as usize]) == is_right
                })
                .count()
        })
    }

    #[test]
    fn complete_graphs_are_matched_by_their_noisy_weights() {
        let [right, wrong] = confident(0..90, 0..90, 0.4);
        assert!(right > 80 && wrong == 0, "{right} and {wrong}");
    }

    #[test]
    fn nodes_without_a_counterpart_are_not_confident_although_all_their_edges_are_conserved() {
        let [right, wrong] = confident(0..90, 12..102, 0.1);
        assert!(right > 70 && wrong == 0, "{right} and {wrong}");
        assert_eq!(confident(0..60, 60..120, 0.1), [0, 0]);
    }
}
