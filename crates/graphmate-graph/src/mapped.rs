//! Graphs from petgraph, and the way back to the caller's node ids.

use std::fmt::Debug;
use std::hash::Hash;

use foldhash::HashMap;
use petgraph::graph::UnGraph;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers};

use crate::{Alignment, Edge, EdgeSchema, Graph, GraphError, Match, Names};

/// A [`Graph`] made from a petgraph graph, with the caller's id of each node.
///
/// Any graph with petgraph's visit traits will do: `Graph`, `StableGraph` with holes, `GraphMap`, or a
/// filtered view. Self-loops are kept apart and parallel edges are merged. [`directed`](Self::directed) and
/// [`typed`](Self::typed) keep directions, which [`new`](Self::new) and [`weighted`](Self::weighted) ignore.
///
/// ```
/// use graphmate_graph::Mapped;
/// use petgraph::graphmap::UnGraphMap;
///
/// let roads = UnGraphMap::<_, ()>::from_edges([("north", "center"), ("center", "south")]);
/// let roads = Mapped::new(&roads)?;
/// let center = roads.node("center").unwrap();
/// assert_eq!(roads.graph().degree(center), 2);
/// assert_eq!(roads.ids()[center as usize], "center");
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Mapped<Id> {
    graph: Graph,
    ids: Vec<Id>,
    nodes: HashMap<Id, u32>,
}

impl<Id: Copy + Eq + Hash + Debug> Mapped<Id> {
    /// Converts a graph without its edge weights, in O(nodes + edges × log degree).
    pub fn new<G>(graph: G) -> Result<Self, GraphError>
    where
        G: IntoNodeIdentifiers<NodeId = Id> + IntoEdgeReferences,
    {
        let (ids, nodes, edges) = list(graph, |_, edge| edge)?;
        Ok(Self { graph: Graph::from_any_edges(ids.len(), &edges, EdgeSchema::default())?, ids, nodes })
    }

    /// Converts a graph whose edges weigh `weight(edge)`. Of parallel edges, the heaviest counts.
    pub fn weighted<G>(graph: G, mut weight: impl FnMut(G::EdgeRef) -> f32) -> Result<Self, GraphError>
    where
        G: IntoNodeIdentifiers<NodeId = Id> + IntoEdgeReferences,
    {
        let (ids, nodes, edges) = list(graph, |theirs, edge| Edge { weight: weight(theirs), ..edge })?;
        let edges = edges.iter().map(|edge| (edge.from, edge.to, edge.weight));
        Ok(Self { graph: Graph::from_weighted_edges(ids.len(), edges)?, ids, nodes })
    }

    /// Converts a graph with its edges' directions, if it is a directed one, and without their weights.
    pub fn directed<G>(graph: G) -> Result<Self, GraphError>
    where
        G: IntoNodeIdentifiers<NodeId = Id> + IntoEdgeReferences + GraphProp,
    {
        Self::typed(graph, |_| ("", 1.0))
    }

    /// As [`directed`](Self::directed), where `describe(edge)` names each edge's type and gives its weight,
    /// which may be negative. If every name is empty the graph has no types, and if every weight is 1, no weights.
    ///
    /// ```
    /// use graphmate_graph::Mapped;
    /// use petgraph::graphmap::DiGraphMap;
    ///
    /// let facts = DiGraphMap::<_, _>::from_edges([("Oslo", "Norway", "lies in"), ("Norway", "Oslo", "has capital")]);
    /// let facts = Mapped::typed(&facts, |(_, _, &relation)| (relation, 1.0))?;
    /// assert!(facts.graph().is_directed() && facts.graph().typed_edge_count() == 2);
    /// # Ok::<(), graphmate_graph::GraphError>(())
    /// ```
    pub fn typed<G, S: AsRef<str>>(
        graph: G,
        mut describe: impl FnMut(G::EdgeRef) -> (S, f32),
    ) -> Result<Self, GraphError>
    where
        G: IntoNodeIdentifiers<NodeId = Id> + IntoEdgeReferences + GraphProp,
    {
        let (directed, mut relations) = (graph.is_directed(), Names::default());
        let (ids, nodes, mut edges) = list(graph, |theirs, edge| {
            let (name, weight) = describe(theirs);
            Edge { directed, relation: relations.intern(name.as_ref()), weight, ..edge }
        })?;
        // As in a graph from a file, the order of the edges does not decide the types' numbers.
        let (relations, place) = relations.sorted();
        edges.iter_mut().for_each(|edge| edge.relation = place[edge.relation as usize]);
        let mut schema = EdgeSchema::default().with_weights(edges.iter().any(|edge| edge.weight != 1.0));
        schema.relations = Some(relations).filter(|names| names.iter().any(|name| !name.is_empty()));
        Ok(Self { graph: Graph::from_any_edges(ids.len(), &edges, schema)?, ids, nodes })
    }

    /// The converted graph.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The caller's id of each node. Rows of features follow this order.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// The node that has the caller's id.
    pub fn node(&self, id: Id) -> Option<u32> {
        self.nodes.get(&id).copied()
    }

    /// Turns pairs of ids, such as anchors or the truth, into pairs of nodes of `self` and `target`.
    pub fn pairs<T: Copy + Eq + Hash + Debug>(
        &self,
        target: &Mapped<T>,
        pairs: impl IntoIterator<Item = (Id, T)>,
    ) -> Result<Vec<(u32, u32)>, GraphError> {
        pairs.into_iter().map(|(a, b)| Ok((find(&self.nodes, a)?, find(&target.nodes, b)?))).collect()
    }

    /// The matching of an alignment of `self` to `target`, in the caller's ids.
    pub fn matches<T: Copy>(
        &self,
        target: &Mapped<T>,
        alignment: &Alignment,
    ) -> Result<Vec<Match<Id, T>>, GraphError> {
        self.check_sizes(target, alignment)?;
        let restore = |found: Match| Match {
            source: self.ids[found.source as usize],
            target: target.ids[found.target as usize],
            score: found.score,
        };
        Ok(alignment.matches().map(restore).collect())
    }

    /// One node's `(target, score)` candidates in an alignment of `self` to `target`, best first.
    pub fn candidates<T: Copy>(
        &self,
        target: &Mapped<T>,
        alignment: &Alignment,
        id: Id,
    ) -> Result<Vec<(T, f32)>, GraphError> {
        self.check_sizes(target, alignment)?;
        let candidates = alignment.candidates(find(&self.nodes, id)?).iter();
        Ok(candidates.map(|&(node, score)| (target.ids[node as usize], score)).collect())
    }

    fn check_sizes<T>(&self, target: &Mapped<T>, alignment: &Alignment) -> Result<(), GraphError> {
        let sides = [
            ("aligned source nodes", alignment.source_count(), self.ids.len()),
            ("aligned target nodes", alignment.target_count(), target.ids.len()),
        ];
        match sides.into_iter().find(|(_, found, nodes)| found != nodes) {
            Some((what, found, nodes)) => Err(GraphError::Count { what, found, nodes }),
            None => Ok(()),
        }
    }
}

/// A graph's ids, the node of each, and its edges.
type Listed<Id> = (Vec<Id>, HashMap<Id, u32>, Vec<Edge>);

/// `complete(their edge, a plain edge between its ends)` makes each of our edges.
fn list<G>(
    graph: G,
    mut complete: impl FnMut(G::EdgeRef, Edge) -> Edge,
) -> Result<Listed<G::NodeId>, GraphError>
where
    G: IntoNodeIdentifiers<NodeId: Eq + Hash + Debug> + IntoEdgeReferences,
{
    let ids: Vec<_> = graph.node_identifiers().collect();
    let nodes: HashMap<_, u32> = ids.iter().copied().zip(0..).collect();
    let edge = |edge: G::EdgeRef| {
        Ok(complete(edge, Edge::undirected(find(&nodes, edge.source())?, find(&nodes, edge.target())?)))
    };
    let edges = graph.edge_references().map(edge).collect::<Result<_, GraphError>>()?;
    Ok((ids, nodes, edges))
}

fn find<Id: Eq + Hash + Debug>(nodes: &HashMap<Id, u32>, id: Id) -> Result<u32, GraphError> {
    nodes.get(&id).copied().ok_or_else(|| GraphError::UnknownId(format!("{id:?}")))
}

impl Graph {
    /// The [plain](Self::plain) graph as petgraph's, with the same node numbers. Nodes hold their [names](Self::name) and
    /// edges their weights.
    pub fn to_petgraph(&self) -> UnGraph<String, f32> {
        let mut graph = UnGraph::with_capacity(self.node_count(), self.edge_count());
        for node in self.nodes() {
            graph.add_node(self.name(node).into_owned());
        }
        let loops = self.loops().iter().map(|&(node, weight)| (node, node, weight));
        for (a, b, weight) in self.weighted_edges().chain(loops) {
            graph.add_edge(a.into(), b.into(), weight);
        }
        graph
    }
}
