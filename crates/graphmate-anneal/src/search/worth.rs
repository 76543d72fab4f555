//! What it is worth to lay one edge on another.

use graphmate_graph::{Direction, Link};

/// An objective's view of the edges. An edge is always seen from one of its ends.
pub(crate) trait Worth: Copy + Default + Send + Sync {
    /// The worth of laying this source edge on a target edge, where the ends they are seen from match.
    fn on(self, target: Self) -> f32;

    /// The same edge as seen from its other end.
    fn reversed(self) -> Self;

    /// How many edges it stands for in the union of S3.
    fn count(self) -> f32;
}

/// An edge of which nothing counts but that it is there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plain;

impl Worth for Plain {
    #[inline(always)]
    fn on(self, _: Self) -> f32 {
        1.0
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        self
    }

    #[inline(always)]
    fn count(self) -> f32 {
        1.0
    }
}

/// The weights outwards and inwards. Each is worth the product with its counterpart, or else the part
/// that they have in common.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arcs<const PRODUCT: bool>(pub(crate) [f32; 2]);

impl<const PRODUCT: bool> Worth for Arcs<PRODUCT> {
    #[inline(always)]
    fn on(self, target: Self) -> f32 {
        let each = |a: f32, b: f32| {
            let (low, high) = if a < b { (a, b) } else { (b, a) };
            let common = if low > -high { low } else { -high };
            if PRODUCT {
                a * b
            } else if common > 0.0 {
                common
            } else {
                0.0
            }
        };
        each(self.0[0], target.0[0]) + each(self.0[1], target.0[1])
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    #[inline(always)]
    fn count(self) -> f32 {
        self.0[0] + self.0[1]
    }
}

/// The `(type, weights outwards and inwards)` of the edges between two nodes. Each is laid on its own type alone.
#[derive(Clone, Copy, Default)]
pub(crate) struct Typed<'a> {
    pub(crate) layers: &'a [(u32, [f32; 2])],
    pub(crate) is_product: bool,
    pub(crate) is_reversed: bool,
}

impl Worth for Typed<'_> {
    #[inline(always)]
    fn on(self, target: Self) -> f32 {
        let of_layer = |&(relation, own): &(u32, [f32; 2])| {
            let &(_, [outwards, inwards]) = target.layers.iter().find(|layer| layer.0 == relation)?;
            let other = if self.is_reversed == target.is_reversed {
                [outwards, inwards]
            } else {
                [inwards, outwards]
            };
            Some(if self.is_product {
                Arcs::<true>(own).on(Arcs(other))
            } else {
                Arcs::<false>(own).on(Arcs(other))
            })
        };
        self.layers.iter().filter_map(of_layer).sum()
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self }
    }

    #[inline(always)]
    fn count(self) -> f32 {
        self.layers.iter().map(|(_, [outwards, inwards])| outwards + inwards).sum()
    }
}

/// The weights outwards and inwards of the links between two nodes, as an adjacency matrix has them: an
/// edge without a direction goes both ways. Of several edges one way, the strongest counts.
pub(crate) fn arcs(links: impl Iterator<Item = Link> + Clone, directed: bool, weighted: bool) -> [f32; 2] {
    [Direction::Incoming, Direction::Outgoing].map(|opposite| {
        let links = links.clone().filter(|link| !directed || link.label.direction() != opposite);
        let weights = links.map(|link| if weighted { link.weight } else { 1.0 });
        weights.max_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b))).unwrap_or(0.0)
    })
}
