//! Graphs whose edges have directions, types or signs.

use std::sync::Arc;

use graphmate_linalg::Rows;

use crate::edge::by_strength;
use crate::error::{check_edge_count, check_ends, check_finite_weight, check_node};
use crate::links::Links;
use crate::{Direction, Edge, EdgeLabel, EdgeSchema, Graph, GraphError, Link, MAX_RELATIONS, Names};
use crate::{ParameterError, Repeats};

/// An edge in the row of one of its ends.
#[derive(Clone, Copy, Default)]
struct End {
    neighbor: u32,
    label: EdgeLabel,
    weight: f32,
}

impl Graph {
    /// A graph on the nodes `0..nodes` whose edges may have directions, types and negative weights, in
    /// O(nodes + edges × log degree). Several edges may join two nodes if their types or directions differ.
    ///
    /// If no edge has any of these, the graph is [plain](Self::is_plain), and costs no more than one.
    ///
    /// ```
    /// use graphmate_graph::{Direction, Edge, EdgeSchema, Graph};
    ///
    /// let schema = EdgeSchema::default().with_relations(["cites", "wrote with"].into_iter().collect());
    /// let edges = [Edge::directed(0, 1), Edge { relation: 1, ..Edge::undirected(0, 1) }];
    /// let graph = Graph::from_typed_edges(2, edges, schema)?;
    /// assert_eq!((graph.edge_count(), graph.typed_edge_count()), (1, 2));
    /// let from_cited = graph.links_between(1, 0).map(|link| link.label.direction());
    /// assert!(from_cited.eq([Direction::Incoming, Direction::Undirected]));
    /// # Ok::<(), graphmate_graph::GraphError>(())
    /// ```
    pub fn from_typed_edges(
        nodes: usize,
        edges: impl IntoIterator<Item = Edge, IntoIter: Clone>,
        schema: EdgeSchema,
    ) -> Result<Self, GraphError> {
        let edges = edges.into_iter();
        let EdgeSchema { relations, weighted, repeats } = schema;
        check_edges(nodes, edges.clone(), relations.as_ref().map_or(1, Names::len))?;
        let loops = edges.clone().filter(|edge| edge.from == edge.to);
        let loops = loops.map(|edge| (edge.from, if weighted { edge.weight } else { 1.0 })).collect();
        let both_ends = edges.filter(|edge| edge.from != edge.to).flat_map(|edge| {
            let (label, weight) = (edge.label(), if weighted { edge.weight } else { 1.0 });
            let forward = End { neighbor: edge.to, label, weight };
            let backward = End { neighbor: edge.from, label: label.reversed(), weight };
            [(edge.from, forward), (edge.to, backward)]
        });
        let listed = Rows::group(nodes, both_ends);
        let ends = Rows::build(nodes, |node, row| {
            row.extend_from_slice(listed.row(node));
            merge_repeats(row, repeats);
        });
        drop(listed);
        ends.items().iter().try_for_each(|end| check_finite_weight(end.weight))?;
        Ok(Self::from_ends(&ends, relations, weighted || repeats == Repeats::Sum).looped(loops, repeats))
    }

    /// As [`from_typed_edges`](Self::from_typed_edges), in less time and memory if the edges are plain.
    pub(crate) fn from_any_edges(
        nodes: usize,
        edges: &[Edge],
        schema: EdgeSchema,
    ) -> Result<Self, GraphError> {
        let edges = edges.iter().copied();
        if schema.relations.is_some() || edges.clone().any(|edge| edge.directed || edge.weight < 0.0) {
            return Self::from_typed_edges(nodes, edges, schema);
        }
        Self::from_edges_weighted_if(
            schema.weighted,
            nodes,
            edges.map(|edge| (edge.from, edge.to, edge.weight)),
        )
    }

    /// The graph of the edges, with their weights only if `weighted`.
    pub(crate) fn from_edges_weighted_if(
        weighted: bool,
        nodes: usize,
        edges: impl Iterator<Item = (u32, u32, f32)> + Clone,
    ) -> Result<Self, GraphError> {
        if weighted {
            Self::from_weighted_edges(nodes, edges)
        } else {
            Self::from_edges(nodes, edges.map(|(a, b, _)| (a, b)))
        }
    }

    fn from_ends(ends: &Rows<End>, relations: Option<Names>, weighted: bool) -> Self {
        let same_neighbor = |a: &End, b: &End| a.neighbor == b.neighbor;
        let neighbors = Rows::build(ends.len(), |node, row| {
            row.extend(ends.row(node).chunk_by(same_neighbor).map(|links| links[0].neighbor));
        });
        let entries = || ends.iter().flat_map(|row| row.chunk_by(same_neighbor));
        let strongest = |links: &[End]| links.iter().fold(0.0, |most: f32, end| most.max(end.weight.abs()));
        let directed = ends.items().iter().any(|end| end.label.direction() != Direction::Undirected);
        let is_plain = !directed && relations.is_none() && ends.items().iter().all(|end| end.weight >= 0.0);
        let links = (!is_plain).then(|| {
            let ends_of_entries = entries().scan(0, |end, links| {
                *end += links.len() as u32;
                Some(*end)
            });
            Links {
                relations: relations.map(Arc::new),
                directed,
                starts: [0].into_iter().chain(ends_of_entries).collect(),
                labels: ends.items().iter().map(|end| end.label).collect(),
                weights: weighted.then(|| ends.items().iter().map(|end| end.weight).collect()),
            }
        });
        Self::from_parts(neighbors, weighted.then(|| entries().map(strongest).collect()), links)
    }

    /// Whether no edge has a direction, a type or a negative weight.
    pub fn is_plain(&self) -> bool {
        self.links.is_none()
    }

    /// Whether an edge has a direction.
    pub fn is_directed(&self) -> bool {
        self.links.as_ref().is_some_and(|links| links.directed)
    }

    /// The names of the edges' types, if they have types.
    pub fn relations(&self) -> Option<&Names> {
        self.links.as_ref()?.relations.as_deref()
    }

    /// The schema with which [`from_typed_edges`](Self::from_typed_edges) makes graphs like this one.
    pub fn schema(&self) -> EdgeSchema {
        EdgeSchema {
            relations: self.relations().cloned(),
            weighted: self.is_weighted(),
            ..Default::default()
        }
    }

    /// The labels of the edges behind an [entry](Self::entry), in rising order.
    #[inline]
    pub fn labels(&self, entry: usize) -> &[EdgeLabel] {
        const PLAIN: &[EdgeLabel] = &[EdgeLabel::PLAIN];
        self.links.as_ref().map_or(PLAIN, |links| &links.labels[links.span(entry)])
    }

    /// The edges behind an [entry](Self::entry), by rising label. In a plain graph there is one.
    #[inline]
    pub fn links(&self, entry: usize) -> impl ExactSizeIterator<Item = Link> + Clone {
        let weights = match &self.links {
            Some(links) => links.weights.as_ref().map(|weights| &weights[links.span(entry)]),
            None => self.weights.as_ref().map(|weights| &weights[entry..]),
        };
        let link = move |(at, &label)| Link { label, weight: weights.map_or(1.0, |weights| weights[at]) };
        self.labels(entry).iter().enumerate().map(link)
    }

    /// The edges that join two nodes, as seen from the first.
    pub fn links_between(&self, a: u32, b: u32) -> impl Iterator<Item = Link> + Clone {
        self.entry(a, b).into_iter().flat_map(|entry| self.links(entry))
    }

    /// Each edge once, with its direction, type and weight. An undirected one starts at its lower end.
    pub fn typed_edges(&self) -> impl Iterator<Item = Edge> + Clone {
        self.neighbor_rows().entries().enumerate().flat_map(move |(entry, (from, to))| {
            self.links(entry).filter_map(move |Link { label, weight }| {
                let directed = label.direction() != Direction::Undirected;
                let starts_here = if directed { label.direction() == Direction::Outgoing } else { from < to };
                starts_here.then_some(Edge { from, to, directed, relation: label.relation(), weight })
            })
        })
    }

    /// The [typed edges](Self::typed_edges) and then the [self-loops](Self::loops), as a file lists them.
    pub fn edges_and_loops(&self) -> impl Iterator<Item = Edge> + Clone {
        let directed = self.is_directed();
        let as_edge = move |&(node, weight)| Edge { directed, weight, ..Edge::undirected(node, node) };
        self.typed_edges().chain(self.loops().iter().map(as_edge))
    }

    /// The number of [typed edges](Self::typed_edges), which is above [`edge_count`](Self::edge_count)
    /// if several join the same two nodes.
    pub fn typed_edge_count(&self) -> usize {
        self.links.as_ref().map_or(self.edge_count(), |links| links.labels.len() / 2)
    }

    /// The same graph without weights.
    pub fn unweighted(self) -> Self {
        let loops = self.loops.iter().map(|&(node, _)| (node, 1.0)).collect();
        if self.is_plain() {
            return Self { weights: None, loops, ..self };
        }
        Self { loops, ..self.with_each_edge(self.schema().with_weights(false), &|edge| edge) }
    }

    /// The same graph without directions. Of edges that become the same, the strongest stays.
    pub fn undirected(self) -> Self {
        if !self.is_directed() {
            return self;
        }
        self.with_each_edge(self.schema(), &|edge| Edge { directed: false, ..edge })
    }

    /// The same graph without types. Of edges that become the same, the strongest stays.
    pub fn untyped(self) -> Self {
        if self.relations().is_none() {
            return self;
        }
        let schema = EdgeSchema::default().with_weights(self.is_weighted());
        self.with_each_edge(schema, &|edge| Edge { relation: 0, ..edge })
    }

    /// The same graph without directions, types and signs: what a method sees that ignores them.
    pub fn plain(self) -> Self {
        Self { links: None, ..self }
    }

    pub(crate) fn with_each_edge(&self, schema: EdgeSchema, change: &dyn Fn(Edge) -> Edge) -> Self {
        let changed = Self::from_typed_edges(self.node_count(), self.typed_edges().map(change), schema);
        let changed = changed.expect("the edges are a graph's");
        Self { names: self.names.clone(), loops: self.loops.clone(), ..changed }
    }
}

fn check_edges(
    nodes: usize,
    mut edges: impl Iterator<Item = Edge>,
    relations: usize,
) -> Result<(), GraphError> {
    check_ends(nodes, std::iter::empty())?;
    let (name, expected) = ("the number of edge types", "at most 536,870,912");
    ParameterError::check(name, relations as f64, relations <= MAX_RELATIONS, expected)?;
    let count = edges.try_fold(0u64, |count, edge| {
        check_node(edge.from.max(edge.to), nodes)?;
        check_finite_weight(edge.weight)?;
        if edge.relation as usize >= relations {
            return Err(GraphError::UnknownRelation { relation: edge.relation, relations });
        }
        Ok(count + 1)
    })?;
    Ok(check_edge_count(count as f64)?)
}

/// Sorts a row, and leaves one end for each neighbour and label.
fn merge_repeats(row: &mut Vec<End>, repeats: Repeats) {
    row.sort_unstable_by(|a, b| {
        (a.neighbor, a.label).cmp(&(b.neighbor, b.label)).then(by_strength(a.weight, b.weight))
    });
    row.dedup_by(|later, kept| {
        let is_repeat = (later.neighbor, later.label) == (kept.neighbor, kept.label);
        if is_repeat {
            kept.weight = repeats.merge(kept.weight, later.weight);
        }
        is_repeat
    });
}
