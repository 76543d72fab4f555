//! Edges that have a direction, a type or a sign.

/// The most edge types that a graph may have.
pub const MAX_RELATIONS: usize = 1 << 29;

/// An edge with all that can be known of it.
///
/// ```
/// use graphmate_graph::Edge;
///
/// let inhibits = Edge { weight: -2.0, ..Edge::directed(0, 1) };
/// assert_eq!(inhibits.relation, 0);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    /// The node that it starts at.
    pub from: u32,
    /// The node that it ends at.
    pub to: u32,
    /// Whether the order of the ends matters.
    pub directed: bool,
    /// The number of its type among the graph's [relations](crate::Graph::relations), or 0 if there are none.
    pub relation: u32,
    /// Any finite number.
    pub weight: f32,
}

impl Edge {
    /// An undirected edge of relation 0 and weight 1.
    pub fn undirected(from: u32, to: u32) -> Self {
        Self { from, to, directed: false, relation: 0, weight: 1.0 }
    }

    /// A directed edge of relation 0 and weight 1.
    pub fn directed(from: u32, to: u32) -> Self {
        Self { directed: true, ..Self::undirected(from, to) }
    }

    /// Its label as seen from the node that it starts at.
    pub fn label(&self) -> EdgeLabel {
        EdgeLabel::new(self.relation, if self.directed { Direction::Outgoing } else { Direction::Undirected })
    }
}

/// Which way an edge points, as seen from one of its ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Neither way.
    Undirected,
    /// Away from this end.
    Outgoing,
    /// At this end.
    Incoming,
}

/// An edge's type and direction, as seen from one of its ends. The default is a plain edge's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeLabel(u32);

impl EdgeLabel {
    pub(crate) const PLAIN: Self = Self(0);

    /// The label of a relation below [`MAX_RELATIONS`] in a direction.
    #[inline]
    pub fn new(relation: u32, direction: Direction) -> Self {
        Self(relation << 2 | direction as u32)
    }

    /// The number of the type among the graph's [relations](crate::Graph::relations).
    #[inline]
    pub fn relation(self) -> u32 {
        self.0 >> 2
    }

    /// Which way the edge points.
    #[inline]
    pub fn direction(self) -> Direction {
        match self.0 & 3 {
            0 => Direction::Undirected,
            1 => Direction::Outgoing,
            _ => Direction::Incoming,
        }
    }

    /// The same edge's label at its other end.
    #[inline]
    pub fn reversed(self) -> Self {
        Self(if self.0 & 3 == 0 { self.0 } else { self.0 ^ 3 })
    }

    /// A number of its own, below four times the number of relations.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One of the edges that join two nodes, as seen from the first of them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Link {
    /// Its type and direction.
    pub label: EdgeLabel,
    /// Its weight, which may be negative, or 1 in a graph without weights.
    pub weight: f32,
}

/// What becomes of edges that have the same ends, type and direction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeats {
    /// They are one edge, with the weight that is farthest from 0.
    #[default]
    Largest,
    /// They are one edge, with the sum of their weights. An edge without a weight counts 1.
    Sum,
}

impl Repeats {
    /// The weight of an edge that is repeated, where `later` is [the stronger](by_strength).
    pub(crate) fn merge(self, kept: f32, later: f32) -> f32 {
        later + if self == Self::Sum { kept } else { 0.0 }
    }
}

/// Orders weights by their distance from 0, so that a sum does not depend on the order of the edges.
pub(crate) fn by_strength(a: f32, b: f32) -> std::cmp::Ordering {
    a.abs().total_cmp(&b.abs()).then(a.total_cmp(&b))
}

/// How to read a list of [`Edge`]s. The default has no types and no weights.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct EdgeSchema {
    /// The names of the edges' types.
    pub relations: Option<crate::Names>,
    /// Whether the edges' weights count.
    pub weighted: bool,
    /// What becomes of repeated edges.
    pub repeats: Repeats,
}

impl EdgeSchema {
    /// Names the edges' types.
    pub fn with_relations(self, relations: crate::Names) -> Self {
        Self { relations: Some(relations), ..self }
    }

    /// Says whether the edges' weights count.
    pub fn with_weights(self, weighted: bool) -> Self {
        Self { weighted, ..self }
    }

    /// Says what becomes of repeated edges.
    pub fn with_repeats(self, repeats: Repeats) -> Self {
        Self { repeats, ..self }
    }
}
