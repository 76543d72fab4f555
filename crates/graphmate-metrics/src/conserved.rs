use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use graphmate_graph::{Alignment, Cardinality, EdgeLabel, Graph, Rows, Side};

use crate::MetricError;
use crate::relations::Partners;

/// The source edges that a matching conserves: those whose ends are matched to the ends of a target edge.
///
/// Directions count if both graphs have them, and so do types. The target edge must then agree in those,
/// and each of the edges that join two nodes counts on its own. The types' names say nothing: types are
/// paired one to one, each pair the same way round or reversed, so that the most edges are conserved. An
/// edge without a direction agrees with either. Weights and their signs are ignored.
#[derive(Debug, Clone)]
pub struct ConservedEdges<'a> {
    /// Without the directions or types that only one of them has.
    graphs: [Cow<'a, Graph>; 2],
    pub(crate) images: Vec<Option<u32>>,
    pub(crate) neighbors: Rows<u32>,
    /// If directions or types count, how many conserved edges each node has.
    degrees: Option<Vec<usize>>,
    /// If they count, which types are the same.
    pub(crate) partners: Option<Partners>,
    cardinality: Cardinality,
}

impl<'a> ConservedEdges<'a> {
    /// Finds them in O(nodes + edges × log degree). Where over 32 types join two nodes, the pairing of
    /// the types may fall short of the best.
    pub fn new(alignment: &Alignment, source: &'a Graph, target: &'a Graph) -> Result<Self, MetricError> {
        MetricError::check_sizes(alignment, [source, target])?;
        let (graphs, is_labeled) = comparable([source, target]);
        let images: Vec<_> =
            source.nodes().map(|node| alignment.match_of(node).map(|found| found.target)).collect();
        let neighbors = Rows::build(source.node_count(), |node, row: &mut Vec<u32>| {
            if let Some(own) = images[node] {
                let kept =
                    |&&other: &&u32| images[other as usize].is_some_and(|other| target.has_edge(own, other));
                row.extend(source.neighbors(node as u32).iter().filter(kept));
            }
        });
        let cardinality = alignment.cardinality();
        let mut conserved = Self { graphs, images, neighbors, degrees: None, partners: None, cardinality };
        if is_labeled {
            conserved.keep_agreeing();
        }
        Ok(conserved)
    }

    /// The labels between two source nodes, and those between their matches.
    fn labels(&self, a: u32, b: u32) -> Option<[&[EdgeLabel]; 2]> {
        let [source, target] = self.graphs();
        let other = target.entry(self.images[a as usize]?, self.images[b as usize]?)?;
        Some([source.labels(source.entry(a, b)?), target.labels(other)])
    }

    /// How many target edges the `conserved` edges lie on. That is fewer only where sources share a target.
    pub(crate) fn covered(&self, conserved: usize) -> usize {
        if self.cardinality == Cardinality::OneToOne {
            return conserved;
        }
        let mut most = HashMap::new();
        for (a, b) in
            self.neighbors.entries().filter(|&(a, b)| self.images[a as usize] < self.images[b as usize])
        {
            let count =
                |partners: &Partners| self.labels(a, b).map_or(0, |labels| partners.conserved(labels));
            let most = most.entry([a, b].map(|node| self.images[node as usize])).or_insert(0);
            *most = self.partners.as_ref().map_or(1, count).max(*most);
        }
        most.values().sum()
    }

    /// The distinct matches of some source nodes.
    pub(crate) fn count_images(&self, nodes: &[u32]) -> usize {
        let images = nodes.iter().filter_map(|&node| self.images[node as usize]);
        match self.cardinality {
            Cardinality::OneToOne => images.count(),
            Cardinality::ManyToOne => images.collect::<HashSet<_>>().len(),
        }
    }

    fn keep_agreeing(&mut self) {
        let ([source, target], labels) = (self.graphs(), |a, b| self.labels(a, b));
        let shared = self.neighbors.entries().filter(|(a, b)| a < b).filter_map(|(a, b)| labels(a, b));
        let partners = Partners::best([source, target], shared);
        let counts = Rows::build(source.node_count(), |node, row: &mut Vec<(u32, u32)>| {
            let count =
                |other| labels(node as u32, other).map_or(0, |labels| partners.conserved(labels) as u32);
            row.extend(
                self.neighbors.row(node).iter().map(|&other| (other, count(other))).filter(|kept| kept.1 > 0),
            );
        });
        self.degrees = Some(counts.iter().map(|row| row.iter().map(|kept| kept.1 as usize).sum()).collect());
        self.neighbors =
            Rows::from_parts(counts.offsets().to_vec(), counts.items().iter().map(|kept| kept.0).collect());
        self.partners = Some(partners);
    }

    /// The neighbours to which a source node has a conserved edge, in rising order.
    pub fn neighbors(&self, source: u32) -> &[u32] {
        self.neighbors.row(source as usize)
    }

    /// How many conserved edges a source node has.
    pub fn degree(&self, source: u32) -> usize {
        self.degrees.as_ref().map_or(self.neighbors(source).len(), |degrees| degrees[source as usize])
    }

    pub(crate) fn graphs(&self) -> [&Graph; 2] {
        self.graphs.each_ref().map(|graph| &**graph)
    }

    /// How many edges a node has to the neighbours that `counts` accepts, conserved or not.
    pub(crate) fn edges_of(&self, side: Side, node: u32, counts: impl Fn(u32) -> bool) -> usize {
        let graph = self.graphs()[side];
        let entries = graph.neighbor_rows().span(node as usize).zip(graph.neighbors(node));
        let edges = |entry| if self.degrees.is_some() { graph.labels(entry).len() } else { 1 };
        entries.map(|(entry, &other)| if counts(other) { edges(entry) } else { 0 }).sum()
    }

    /// The number of source edges, conserved or not.
    pub(crate) fn source_edges(&self) -> usize {
        let source = self.graphs()[Side::Source];
        if self.degrees.is_some() { source.typed_edge_count() } else { source.edge_count() }
    }
}

/// The graphs without what only one of them has, and whether directions or types are left.
fn comparable(graphs: [&Graph; 2]) -> ([Cow<'_, Graph>; 2], bool) {
    let directed = graphs.iter().all(|graph| graph.is_directed());
    let typed = graphs.iter().all(|graph| graph.relations().is_some());
    let graphs = graphs.map(|graph| match (directed, typed) {
        (true, false) if graph.relations().is_some() => Cow::Owned(graph.clone().untyped()),
        (false, true) if graph.is_directed() => Cow::Owned(graph.clone().undirected()),
        _ => Cow::Borrowed(graph),
    });
    (graphs, directed || typed)
}
