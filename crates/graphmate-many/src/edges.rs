//! The edges of several graphs, laid over each other.

use graphmate_graph::{Edge, EdgeSchema, Graph, GraphError, Groups, Label, Names, Rows};

use crate::ManyError;

/// One graph's edge, in the row of the lower of the two nodes that it is laid on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Laid {
    pub(crate) higher: u32,
    pub(crate) label: Label,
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
    /// `ends` gives the two common nodes for two ends of an edge in a graph, unless it is to be left out.
    pub(crate) fn new(
        nodes: usize,
        graphs: &[&Graph],
        ends: &dyn Fn(usize, [u32; 2]) -> Option<[u32; 2]>,
    ) -> Self {
        let has_types = graphs.iter().any(|graph| graph.relations().is_some());
        let (mut relations, mut laid) = (Names::default(), Vec::new());
        for (at, graph) in graphs.iter().enumerate() {
            let common: Vec<u32> = match graph.relations() {
                Some(own) => own.iter().map(|name| relations.intern(name)).collect(),
                None => vec![relations.intern("")],
            };
            let scale = Scale::of(graph);
            laid.extend(graph.typed_edges().filter_map(|edge| {
                let [from, to] = ends(at, [edge.from, edge.to])?;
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

    /// The graph with an edge wherever `weigh` gives a weight to the two nodes and to the edges between them
    /// that have one type and direction. It also sees all the edges between the two.
    pub(crate) fn into_graph(
        self,
        weighted: bool,
        weigh: &(dyn Fn([u32; 2], &[Laid], &[Laid]) -> Option<f32> + Sync),
    ) -> Result<Graph, GraphError> {
        use graphmate_graph::Direction::{Incoming, Undirected};

        let edges = Rows::build(self.rows.len(), |lower, row| {
            for all in self.rows.row(lower).chunk_by(|a, b| a.higher == b.higher) {
                for alike in all.chunk_by(|a, b| a.label == b.label) {
                    let (ends, label) = ([lower as u32, all[0].higher], alike[0].label);
                    let [from, to] = if label.direction() == Incoming { [ends[1], ends[0]] } else { ends };
                    let (directed, relation) = (label.direction() != Undirected, label.relation());
                    row.extend(weigh(ends, alike, all).map(|weight| (from, to, directed, relation, weight)));
                }
            }
        });
        let mut schema = EdgeSchema::default().with_weights(weighted);
        schema.relations = self.relations;
        drop(self.rows);
        let edge = |&(from, to, directed, relation, weight)| Edge { from, to, directed, relation, weight };
        Graph::from_typed_edges(edges.len(), edges.items().iter().map(edge), schema)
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
    let ends = |graph, [a, b]: [u32; 2]| {
        Some([groups.group_of(graph as u32, a)?, groups.group_of(graph as u32, b)?])
    };
    let merged = Overlay::new(groups.len(), graphs, &ends)
        .into_graph(true, &|_, alike, _| Some(alike.len() as f32))?;
    Ok(merged.with_names((1..=groups.len()).map(|number| number.to_string()).collect())?)
}
