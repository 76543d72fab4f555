//! What a node or an edge of the pattern may lie on, and how long that is searched for.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Graph, Link, Observer, Progress, Side};

use crate::given::Given;
use crate::support::work;
use crate::terms::Terms;

/// The work that may go into completing a matching: for each node and edge of the larger graph, and in any case.
const MENDING_EFFORT: usize = 16;
const LEAST_MENDING_WORK: usize = 1 << 18;

/// The pattern and its host. Directions, types, weights and loops count if both have them.
pub(super) struct Rules<'a> {
    /// The side of the pattern.
    pub(super) side: Side,
    pub(super) pattern: &'a Graph,
    pub(super) host: &'a Graph,
    triangles: [&'a [u64]; 2],
    allows: Box<dyn Fn(u32, u32) -> bool + 'a>,
    directed: bool,
    weighted: bool,
    /// The host's number of each of the pattern's types, if it has that type.
    types: Option<Vec<Option<u32>>>,
}

impl<'a> Rules<'a> {
    /// `None` if the degrees already show that neither graph holds the other.
    pub(super) fn new(given: &'a Given<'_>, terms: &'a Terms<'_>) -> Option<Self> {
        let size = |side: Side| (given.graphs[side].edge_count(), given.joined[side]);
        let side = if size(Source) <= size(Target) { Source } else { Target };
        let [pattern, host] = [side, side.other()].map(|side| given.graphs[side]);
        // Nodes are numbered by falling degree.
        let has_room = |node: u32| pattern.degree(node) <= host.degree(node);
        let nodes = given.joined[side];
        let both = |has: fn(&Graph) -> bool| has(pattern) && has(host);
        (given.is_one_to_one()
            && pattern.edge_count() > 0
            && nodes <= host.node_count()
            && (0..nodes as u32).all(has_room))
        .then(|| Self {
            side,
            pattern,
            host,
            triangles: [side, side.other()].map(|side| &given.triangles[side][..]),
            allows: Box::new(|source, target| terms.allow(source, target)),
            directed: both(Graph::is_directed),
            weighted: both(Graph::is_weighted),
            types: Option::zip(pattern.relations(), host.relations())
                .map(|(own, other)| own.iter().map(|name| other.find(name)).collect()),
        })
    }

    /// The same rules, for the `(source, target)` that also pass a test.
    pub(super) fn limited_to(self, suits: &'a (dyn Fn(u32, u32) -> bool + Sync)) -> Self {
        let allows = self.allows;
        Self {
            allows: Box::new(move |source, target| suits(source, target) && allows(source, target)),
            ..self
        }
    }

    /// Whether a node may lie on an image, whatever its neighbours do.
    #[inline]
    pub(super) fn node_fits(&self, node: u32, image: u32) -> bool {
        let [source, target] = self.side.pair(node, image);
        let keeps_loop = |own: f32| {
            self.host.loops().is_empty()
                || self.host.loop_at(image).is_some_and(|other| !self.weighted || own == other)
        };
        self.pattern.degree(node) <= self.host.degree(image)
            && self.triangles[0][node as usize] <= self.triangles[1][image as usize]
            && self.pattern.loop_at(node).is_none_or(keeps_loop)
            && (self.allows)(source, target)
    }

    /// Whether an entry of the host's neighbour rows has all the edges that one of the pattern's has.
    #[inline]
    pub(super) fn edge_fits(&self, entry: usize, across: usize) -> bool {
        let is_same = |own: Link, other: Link| {
            (!self.directed || own.label.direction() == other.label.direction())
                && (!self.weighted || own.weight == other.weight)
                && (self.types.as_ref())
                    .is_none_or(|types| types[own.label.relation() as usize] == Some(other.label.relation()))
        };
        !(self.directed || self.weighted || self.types.is_some())
            || self.pattern.links(entry).all(|own| self.host.links(across).any(|other| is_same(own, other)))
    }

    /// Whether the host joins two images as the pattern's entry asks.
    #[inline]
    pub(super) fn joins(&self, entry: usize, [from, to]: [u32; 2]) -> bool {
        self.host.entry(from, to).is_some_and(|across| self.edge_fits(entry, across))
    }
}

/// A node's `(entry, neighbour)`.
#[inline]
pub(super) fn edges_of(graph: &Graph, node: u32) -> impl Iterator<Item = (usize, u32)> + Clone {
    graph.neighbor_rows().span(node as usize).zip(graph.neighbors(node).iter().copied())
}

/// The steps that have been taken, and that may be.
pub(super) struct Effort<'a> {
    pub(super) spent: usize,
    total: usize,
    /// Where the current search must end.
    limit: usize,
    reported: usize,
    observer: &'a dyn Observer,
}

impl<'a> Effort<'a> {
    pub(super) fn of_pattern(given: &Given<'_>, observer: &'a dyn Observer) -> Self {
        Self::new(work::allowance(size(given)), observer)
    }

    pub(super) fn of_mending(given: &Given<'_>, observer: &'a dyn Observer) -> Self {
        Self::new(LEAST_MENDING_WORK.max(MENDING_EFFORT * size(given)), observer)
    }

    fn new(total: usize, observer: &'a dyn Observer) -> Self {
        Self { spent: 0, total, limit: total, reported: 0, observer }
    }

    /// Lets the next searches have one of so many equal parts of what is left.
    pub(super) fn allow_share(&mut self, parts: usize) {
        self.limit = self.spent + self.total.saturating_sub(self.spent) / parts;
    }

    pub(super) fn has_run_out(&mut self) -> Result<bool, Cancelled> {
        if self.spent > self.reported + work::PER_REPORT {
            self.reported = self.spent;
            Progress::new("placing a pattern", self.spent.min(self.total), self.total)
                .report(self.observer)?;
        }
        Ok(self.spent >= self.limit)
    }
}

fn size(given: &Given<'_>) -> usize {
    given.graphs.iter().map(|graph| graph.node_count() + graph.edge_count()).max().unwrap_or(0)
}
