use std::fmt::Write;

use graphmate_linalg::parallel;
use rayon::prelude::*;

use crate::assemble::{UpperHalf, Weight, part_count};
use crate::error::{check_ends, check_finite_weight, check_node};
use crate::names::NameList;
use crate::serials::Serials;
use crate::{
    Direction, Edge, EdgeLabel, EdgeSchema, Graph, GraphError, MAX_RELATIONS, Names, Repeats, Repetition,
    Value,
};

/// Marks an end that is a serial number, rather than the number of one of the other names.
const SERIAL: u32 = 1 << 31;
const ITEMS_PER_TASK: usize = 1 << 14;

/// Collects named nodes and edges into a [`Graph`].
///
/// Nodes are numbered by name (whole numbers first, by value, then other names by their bytes), so the
/// order in which nodes and edges are added changes nothing.
#[derive(Debug, Clone, Default)]
pub struct GraphBuilder {
    /// The names that look like the first one.
    serials: Option<Serials>,
    names: Names,
    edges: Edges,
    /// The edges of builders that were merged in.
    merged: Vec<Edges>,
    /// The edge types. In a label they count from 1, since 0 stands for none.
    relations: Names,
    repeats: Repeats,
    /// Room to spell a value in.
    spelling: String,
}

#[derive(Debug, Clone, Default)]
struct Edges {
    ends: Vec<(u32, u32)>,
    /// It stops at the last edge that was given a weight.
    weights: Vec<f32>,
    /// It stops at the last edge that was given a direction or a type.
    labels: Vec<EdgeLabel>,
}

/// What a [`GraphBuilder`] left out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Cleanup {
    /// Edges from a node to itself. The node stays, and they are [kept apart](Graph::loops) from the edges.
    pub self_loops: usize,
    /// Edges that were already there, with the same type and direction.
    pub repeated_edges: usize,
    /// How they were repeated.
    pub repetition: Repetition,
}

impl GraphBuilder {
    /// A builder that already holds some names, and edges between their numbers. An edge's `relation` is a number
    /// among the `types`, and past the last it has none. Its weight counts only if `is_weighted`.
    pub fn from_numbered(
        names: Names,
        types: &Names,
        is_weighted: bool,
        listed: impl IntoIterator<Item = Edge>,
    ) -> Result<Self, GraphError> {
        let mut builder = Self { names, ..Self::default() };
        let relations = types.iter().map(|name| builder.relation(name)).collect::<Result<Vec<u32>, _>>()?;
        listed.into_iter().try_for_each(|edge| {
            check_node(edge.from.max(edge.to), builder.names.len())?;
            let weight = is_weighted.then_some(edge.weight);
            weight.map_or(Ok(()), check_finite_weight)?;
            builder.edges.push((edge.from, edge.to), weight);
            builder
                .edges
                .label_last(edge.directed, relations.get(edge.relation as usize).map_or(0, |&own| own));
            Ok::<_, GraphError>(())
        })?;
        Ok(builder)
    }

    /// Says what becomes of edges that have the same ends, type and direction.
    pub fn set_repeats(&mut self, repeats: Repeats) {
        self.repeats = repeats;
    }

    /// Makes every edge so far point from its first end to its second.
    pub fn direct_all(&mut self) {
        for Edges { ends, labels, .. } in self.merged.iter_mut().chain([&mut self.edges]) {
            labels.resize(ends.len(), EdgeLabel::default());
            labels
                .iter_mut()
                .for_each(|label| *label = EdgeLabel::new(label.relation(), Direction::Outgoing));
        }
    }

    /// Takes the direction from every edge so far, and tells whether any had one. Edges that become the
    /// same are then repeats.
    pub fn drop_directions(&mut self) -> bool {
        self.change_labels(|label| EdgeLabel::new(label.relation(), Direction::Undirected))
    }

    /// As [`drop_directions`](Self::drop_directions), for the types.
    pub fn drop_types(&mut self) -> bool {
        self.relations = Names::default();
        self.change_labels(|label| EdgeLabel::new(0, label.direction()))
    }

    fn change_labels(&mut self, change: impl Fn(EdgeLabel) -> EdgeLabel) -> bool {
        let mut has_changed = false;
        for Edges { labels, .. } in self.merged.iter_mut().chain([&mut self.edges]) {
            labels
                .iter_mut()
                .for_each(|label| has_changed |= std::mem::replace(label, change(*label)) != *label);
            if labels.iter().all(|&label| label == EdgeLabel::PLAIN) {
                *labels = Vec::new();
            }
        }
        has_changed
    }

    /// Adds a node, if it is new.
    pub fn add_node(&mut self, name: &str) {
        self.intern(name);
    }

    /// Adds an edge and its ends. If other edges have weights, it weighs 1.
    #[inline]
    pub fn add_edge(&mut self, a: &str, b: &str) {
        let ends = (self.intern(a), self.intern(b));
        self.edges.ends.push(ends);
    }

    /// Adds an edge whose weight is finite, and its ends.
    #[inline]
    pub fn add_weighted_edge(&mut self, a: &str, b: &str, weight: f32) -> Result<(), GraphError> {
        self.add_edge_of_values([a, b].map(Value::Text), Some(weight))
    }

    /// Adds an edge between the nodes that two values name as they print, perhaps with a finite weight. A whole
    /// number is added several times as fast as its digits.
    #[inline(always)]
    pub fn add_edge_of_values(
        &mut self,
        [a, b]: [Value<'_>; 2],
        weight: Option<f32>,
    ) -> Result<(), GraphError> {
        weight.map_or(Ok(()), check_finite_weight)?;
        let ends = (self.intern_value(a), self.intern_value(b));
        self.edges.push(ends, weight);
        Ok(())
    }

    /// Adds an edge that may have a direction, a type and a finite weight, and its ends. Among edges with
    /// types, one without gets the type whose name is empty.
    ///
    /// ```
    /// use graphmate_graph::GraphBuilder;
    ///
    /// let mut builder = GraphBuilder::default();
    /// builder.add_typed_edge("Kyoto", "Japan", true, Some("lies in"), None)?;
    /// let (graph, _) = builder.build()?;
    /// assert!(graph.is_directed() && graph.relations().unwrap().iter().eq(["lies in"]));
    /// # Ok::<(), graphmate_graph::GraphError>(())
    /// ```
    pub fn add_typed_edge(
        &mut self,
        from: &str,
        to: &str,
        directed: bool,
        relation: Option<&str>,
        weight: Option<f32>,
    ) -> Result<(), GraphError> {
        let relation = self.relation(relation.unwrap_or_default())?;
        self.add_edge_of_values([from, to].map(Value::Text), weight)?;
        self.edges.label_last(directed, relation);
        Ok(())
    }

    /// A type's number in a label.
    fn relation(&mut self, name: &str) -> Result<u32, GraphError> {
        match if name.is_empty() { 0 } else { 1 + self.relations.intern(name) } {
            relation if (relation as usize) < MAX_RELATIONS => Ok(relation),
            relation => Err(GraphError::UnknownRelation { relation, relations: MAX_RELATIONS }),
        }
    }

    /// Adds all that another builder holds, so that threads can each fill their own.
    pub fn merge(&mut self, other: Self) {
        if self.node_count() == 0 {
            *self = Self { repeats: self.repeats, ..other };
            return;
        }
        let relations = other.relations.iter().map(|name| 1 + self.relations.intern(name));
        let relations: Vec<u32> = [0].into_iter().chain(relations).collect();
        let theirs = other.serials.unwrap_or_default();
        let named: Vec<u32> = other.names.iter().map(|name| self.intern(name)).collect();
        let mut numbered = Vec::new();
        match &mut self.serials {
            Some(ours) if ours.prefix == theirs.prefix => {
                theirs.iter().for_each(|number| ours.insert(number))
            }
            _ => {
                numbered = vec![0; theirs.end()];
                theirs
                    .iter()
                    .for_each(|number| numbered[number as usize] = self.intern(&theirs.name(number)));
            }
        }
        for mut edges in other.merged.into_iter().chain([other.edges]) {
            if !named.is_empty() || !numbered.is_empty() {
                edges.renumber(&named, &numbered);
            }
            for label in &mut edges.labels {
                *label = EdgeLabel::new(relations[label.relation() as usize], label.direction());
            }
            self.merged.push(edges);
        }
    }

    /// Whether a node has been added.
    pub fn contains(&self, name: &str) -> bool {
        let as_serial =
            self.serials.as_ref().and_then(|serials| Some(serials.contains(serials.parse(name)?)));
        as_serial.unwrap_or_else(|| self.names.find(name).is_some())
    }

    /// How many distinct nodes have been added.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.names.len() + self.serials.as_ref().map_or(0, Serials::len)
    }

    /// How many edges have been added, loops and repeats included.
    pub fn edge_count(&self) -> usize {
        self.merged.iter().chain([&self.edges]).map(|edges| edges.ends.len()).sum()
    }

    /// The graph, and what was left out of it. At its peak it holds 12 bytes an edge, or 24 with weights.
    /// With directions, types, negative weights or sums it holds up to 64.
    pub fn build(self) -> Result<(Graph, Cleanup), GraphError> {
        let (nodes, listed) = (self.node_count(), self.edge_count());
        check_ends(nodes, std::iter::empty())?;
        let Self { serials, names, edges, merged: mut lists, relations, repeats, .. } = self;
        lists.push(edges);
        let names = number_by_name(names, &serials.unwrap_or_default(), &mut lists);
        // The sample goes by the final numbers, so it does not depend on the order of adding.
        let (is_sampled, mut loops, mut sample) = (Repetition::sampler(listed), Vec::new(), Vec::new());
        for edges in &lists {
            for (at, &(a, b)) in edges.ends.iter().enumerate() {
                if a == b {
                    loops.push((a, edges.get(at).weight));
                }
                if is_sampled(a, b) {
                    let Edge { relation, weight, .. } = edges.get(at);
                    sample.push((a.min(b), a.max(b), relation, a > b, weight.to_bits()));
                }
            }
        }

        let weighted = lists.iter().any(|edges| !edges.weights.is_empty());
        let graph = if repeats == Repeats::Sum || !lists.iter().all(Edges::is_plain) {
            typed_graph(nodes, &lists, &relations, EdgeSchema { relations: None, weighted, repeats })?
        } else if !weighted {
            Graph::from_halves(nodes, halves(nodes, lists, |_| ()))
        } else {
            Graph::from_weighted_halves(nodes, halves(nodes, lists, |weight| weight.copied().unwrap_or(1.0)))
        };
        let self_loops = loops.len();
        let graph = graph.looped(loops, repeats);
        let repeated_edges = listed - self_loops - graph.typed_edge_count();
        let repetition = if repeated_edges > 0 { Repetition::of(sample) } else { Repetition::default() };
        Ok((graph.with_names(names)?, Cleanup { self_loops, repeated_edges, repetition }))
    }

    #[inline(always)]
    fn intern(&mut self, name: &str) -> u32 {
        if let Some(serials) = &mut self.serials
            && let Some(number) = serials.parse(name)
        {
            serials.insert(number);
            return SERIAL | number;
        }
        self.intern_other(name)
    }

    #[inline(always)]
    fn intern_value(&mut self, value: Value<'_>) -> u32 {
        match (value, &mut self.serials) {
            (Value::Text(name), _) => self.intern(name),
            (Value::Whole(whole), Some(serials)) if let Some(number) = serials.of_whole(whole) => {
                serials.insert(number);
                SERIAL | number
            }
            _ => self.intern_spelled(value),
        }
    }

    #[inline(never)]
    fn intern_spelled(&mut self, value: Value<'_>) -> u32 {
        let mut name = std::mem::take(&mut self.spelling);
        name.clear();
        write!(name, "{value}").expect("a string takes any text");
        let number = self.intern(&name);
        self.spelling = name;
        number
    }

    #[inline(never)]
    fn intern_other(&mut self, name: &str) -> u32 {
        if self.serials.is_none() && self.names.is_empty() {
            self.serials = Some(Serials::like(name));
            return self.intern(name);
        }
        self.names.intern(name)
    }
}

impl Graph {
    /// A graph of named nodes, numbered as [`GraphBuilder`] numbers them.
    pub fn from_named_edges<S: AsRef<str>>(
        edges: impl IntoIterator<Item = (S, S)>,
    ) -> Result<Self, GraphError> {
        let mut builder = GraphBuilder::default();
        edges.into_iter().for_each(|(a, b)| builder.add_edge(a.as_ref(), b.as_ref()));
        Ok(builder.build()?.0)
    }
}

impl Edges {
    #[inline(always)]
    fn push(&mut self, ends: (u32, u32), weight: Option<f32>) {
        if let Some(weight) = weight {
            self.weights.resize(self.ends.len(), 1.0);
            self.weights.push(weight);
        }
        self.ends.push(ends);
    }

    #[inline]
    fn label_last(&mut self, directed: bool, relation: u32) {
        if directed || relation > 0 {
            self.labels.resize(self.ends.len() - 1, EdgeLabel::default());
            self.labels.push(Edge { directed, relation, ..Edge::undirected(0, 0) }.label());
        }
    }

    fn is_plain(&self) -> bool {
        self.labels.is_empty() && self.weights.iter().all(|&weight| weight >= 0.0)
    }

    #[inline]
    fn get(&self, at: usize) -> Edge {
        let ((from, to), label) = (self.ends[at], self.labels.get(at).copied().unwrap_or_default());
        let (directed, weight) = (label.direction() != Direction::Undirected, self.weights.get(at));
        Edge { from, to, directed, relation: label.relation(), weight: weight.copied().unwrap_or(1.0) }
    }

    fn typed(&self) -> impl Iterator<Item = Edge> + Clone {
        (0..self.ends.len()).map(|at| self.get(at))
    }

    /// Looks each end up in the table for its kind. Serials stay as they are if theirs is empty.
    fn renumber(&mut self, named: &[u32], numbered: &[u32]) {
        let place = |end: u32| match end & SERIAL {
            0 => named[end as usize],
            _ => numbered.get((end ^ SERIAL) as usize).copied().unwrap_or(end),
        };
        parallel::for_each(self.ends.chunks_mut(ITEMS_PER_TASK), |ends| {
            ends.iter_mut().for_each(|(a, b)| (*a, *b) = (place(*a), place(*b)));
        });
    }
}

/// The graph of the lists, with its edge types numbered by name.
fn typed_graph(
    nodes: usize,
    lists: &[Edges],
    named: &Names,
    schema: EdgeSchema,
) -> Result<Graph, GraphError> {
    let edges = lists.iter().flat_map(Edges::typed).filter(|edge| edge.from != edge.to);
    let mut is_used = vec![false; 1 + named.len()];
    if !named.is_empty() {
        edges.clone().for_each(|edge| is_used[edge.relation as usize] = true);
    }
    if !is_used[1..].contains(&true) {
        return Graph::from_typed_edges(nodes, edges, schema);
    }
    let all = || [""].into_iter().chain(named.iter());
    let used: Names = all().zip(is_used).filter_map(|(name, is_used)| is_used.then_some(name)).collect();
    let relations = used.sorted().0;
    let place: Vec<u32> = all().map(|name| relations.find(name).unwrap_or(0)).collect();
    let edges = edges.map(|edge| Edge { relation: place[edge.relation as usize], ..edge });
    Graph::from_typed_edges(nodes, edges, schema.with_relations(relations))
}

/// All names in their final order, to which the edges' ends are changed.
fn number_by_name(names: Names, serials: &Serials, lists: &mut [Edges]) -> Names {
    let (others, mut all) = (names.len(), names.into_list());
    for number in serials.iter() {
        all.push_with(|text| write!(text, "{}{number}", serials.prefix).expect("a string takes any text"));
    }
    let mut place: Vec<u32> = (0..all.len() as u32).collect();
    // Plain numbers are already in order.
    if others > 0 || !serials.prefix.is_empty() {
        let mut sorted = NameList::default();
        for (new, old) in (0..).zip(by_name(&all)) {
            place[old as usize] = new;
            sorted.push_with(|text| text.push_str(all.get(old)));
        }
        all = sorted;
    }
    let mut numbered = vec![0; serials.end()];
    serials.iter().zip(&place[others..]).for_each(|(number, &new)| numbered[number as usize] = new);
    lists.iter_mut().for_each(|edges| edges.renumber(&place, &numbered));
    Names::from_distinct(all)
}

/// The names' numbers in their final order.
fn by_name(names: &NameList) -> impl Iterator<Item = u32> + use<> {
    // Most comparisons are settled by the first eight bytes, without a look at the text.
    let key = |id: u32| {
        let name = names.get(id).as_bytes();
        let digits = if name.iter().all(u8::is_ascii_digit) { name.len() as u32 } else { u32::MAX };
        let start = std::array::from_fn(|at| name.get(at).copied().unwrap_or(0));
        (digits, u64::from_be_bytes(start), id)
    };
    let mut keys: Vec<(u32, u64, u32)> = (0..names.len() as u32).into_par_iter().map(key).collect();
    keys.par_sort_unstable_by(|a, b| {
        (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| names.get(a.2).cmp(names.get(b.2)))
    });
    keys.into_iter().map(|key| key.2)
}

/// Groups the edges in a few equal parts at once, and drops the lists.
fn halves<W: Weight>(
    nodes: usize,
    lists: Vec<Edges>,
    weigh: impl Fn(Option<&f32>) -> W + Sync,
) -> Vec<UpperHalf<W>> {
    let parts = part_count(lists.iter().map(|edges| edges.ends.len()).sum());
    let weigh = &weigh;
    let half = |part: usize| {
        let slices = lists.iter().flat_map(move |Edges { ends, weights, .. }| {
            let span = ends.len() * part / parts..ends.len() * (part + 1) / parts;
            ends[span.clone()].iter().zip(span).map(move |(&(a, b), at)| (a, b, weigh(weights.get(at))))
        });
        UpperHalf::new(nodes, slices)
    };
    parallel::map(0..parts, half)
}
