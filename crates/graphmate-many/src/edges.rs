//! The edges of several graphs, laid over each other.

use graphmate_graph::{Direction, Edge, EdgeLabel, EdgeSchema, Graph, GraphError, Groups, Names, Rows};

use crate::ManyError;

/// One graph's edge, in the row of the lower of the two nodes that it is laid on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Laid {
    pub(crate) higher: u32,
    pub(crate) label: EdgeLabel,
    pub(crate) graph: u32,
    /// Its share of the graph's edges that are weaker, with its sign, if the graph has weights.
    pub(crate) strength: Option<f32>,
}

/// The edges of several graphs between common nodes. Types with one name are one type.
pub(crate) struct Overlay {
    /// Sorted by neighbour, label and graph.
    rows: Rows<Laid>,
    relations: Option<Names>,
}

impl Overlay {
    /// `place` gives the common node for a graph's node, unless that is to be left out.
    pub(crate) fn new(nodes: usize, graphs: &[&Graph], place: &dyn Fn(usize, u32) -> Option<u32>) -> Self {
        let has_types = graphs.iter().any(|graph| graph.relations().is_some());
        let (mut relations, mut laid) = (Names::default(), Vec::new());
        for (at, graph) in graphs.iter().enumerate() {
            let common: Vec<u32> = match graph.relations() {
                Some(own) => own.iter().map(|name| relations.intern(name)).collect(),
                None => vec![relations.intern("")],
            };
            let scale = Scale::of(graph);
            laid.extend(graph.typed_edges().filter_map(|edge| {
                let (from, to) = (place(at, edge.from)?, place(at, edge.to)?);
                let label = Edge { relation: common[edge.relation as usize], ..edge }.label();
                let label = if from < to { label } else { label.reversed() };
                let strength = scale.as_ref().map(|scale| scale.strength(edge.weight));
                Some((from.min(to), Laid { higher: from.max(to), label, graph: at as u32, strength }))
            }));
        }
        let mut rows = Rows::group(nodes, laid.iter().copied());
        rows.update(|_, row| row.sort_unstable_by_key(|laid| (laid.higher, laid.label, laid.graph)));
        Self { rows, relations: has_types.then_some(relations) }
    }

    /// The names of the types, if a graph has types.
    pub(crate) fn relations(&self) -> Option<&Names> {
        self.relations.as_ref()
    }

    /// The graph of what `keep` makes of each distinct edge. It sees the graphs' edges that are that one, and
    /// all of theirs that join the same two nodes.
    pub(crate) fn into_graph(
        self,
        schema: EdgeSchema,
        keep: impl Fn(Edge, &[Laid], &[Laid]) -> Option<Edge>,
    ) -> Result<Graph, GraphError> {
        let (nodes, mut edges) = (self.rows.len(), Vec::new());
        for (lower, row) in (0..).zip(self.rows.iter()) {
            for all in row.chunk_by(|a, b| a.higher == b.higher) {
                for alike in all.chunk_by(|a, b| a.label == b.label) {
                    let Laid { higher, label, .. } = alike[0];
                    let edge = match label.direction() {
                        Direction::Undirected => Edge::undirected(lower, higher),
                        Direction::Outgoing => Edge::directed(lower, higher),
                        Direction::Incoming => Edge::directed(higher, lower),
                    };
                    edges.extend(keep(Edge { relation: label.relation(), ..edge }, alike, all));
                }
            }
        }
        drop(self);
        Graph::from_typed_edges(nodes, edges.iter().copied(), schema)
    }
}

/// Puts the weights of graphs with different scales on one.
struct Scale(Vec<f32>);

impl Scale {
    const SAMPLE: usize = 1 << 12;

    fn of(graph: &Graph) -> Option<Self> {
        graph.is_weighted().then(|| {
            let step = graph.typed_edge_count() / Self::SAMPLE + 1;
            let mut sample: Vec<f32> =
                graph.typed_edges().step_by(step).map(|edge| edge.weight.abs()).collect();
            sample.sort_unstable_by(f32::total_cmp);
            Self(sample)
        })
    }

    fn strength(&self, weight: f32) -> f32 {
        let below = self.0.partition_point(|&other| other < weight.abs());
        let up_to = self.0.partition_point(|&other| other <= weight.abs());
        ((below + up_to + 1) as f32 / (2 * self.0.len() + 2) as f32).copysign(weight)
    }
}

/// The graph whose nodes are the groups, named by their numbers from 1. An edge's weight is the number of
/// graphs that have it, with the same direction and the same name for its type.
///
/// ```
/// use graphmate_graph::{Groups, Member, generate};
///
/// let (ring, path) = (generate::cycle(4)?, generate::path(4)?);
/// let groups = Groups::new(&[4, 4], (0..4).map(|node| [Member::known(0, node), Member::known(1, node)]))?;
/// let merged = graphmate_many::merged_graph(&groups, &[&ring, &path])?;
/// assert!(merged.weighted_neighbors(0).eq([(1, 2.0), (3, 1.0)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn merged_graph(groups: &Groups, graphs: &[&Graph]) -> Result<Graph, ManyError> {
    if !graphs.iter().map(|graph| graph.node_count()).eq(groups.sizes()) {
        return Err(ManyError::OtherGraphs("groups"));
    }
    let overlay = Overlay::new(groups.len(), graphs, &|graph, node| groups.group_of(graph as u32, node));
    let mut schema = EdgeSchema::default().with_weights(true);
    schema.relations = overlay.relations().cloned();
    let merged =
        overlay.into_graph(schema, |edge, alike, _| Some(Edge { weight: alike.len() as f32, ..edge }))?;
    Ok(merged.with_names((1..=groups.len()).map(|number| number.to_string()).collect())?)
}
