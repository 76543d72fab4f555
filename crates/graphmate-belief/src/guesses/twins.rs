//! True twins: nodes with the same neighbours, of which all else that is known is the same too.
//!
//! A search weighs each class of twins once, through its first node, the leader. A belief between two leaders is
//! the chance that a twin of the smaller class has its partner in the larger one.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Rows, Side};
use graphmate_linalg::random::hash;

use super::colors::Colors;
use crate::support::table::{NOBODY, Table, per_node};

/// The classes of twins in one graph.
pub(super) struct TwinClasses {
    /// Each node's class, or `NOBODY` if it has no twin.
    of_node: Vec<u32>,
    /// Each class's nodes in rising order.
    members: Rows<u32>,
}

impl TwinClasses {
    pub(super) fn none(nodes: usize) -> Self {
        Self { of_node: vec![NOBODY; nodes], members: Rows::default() }
    }

    /// Twins may be joined to each other. `edges` has a colour for each entry of the graph's rows.
    pub(super) fn find(graph: &Graph, colors: &Colors, edges: Option<&[u64]>) -> Self {
        let rows = graph.neighbor_rows();
        let has_peers = |&node: &u32| colors.peers[node as usize] > 1 && graph.degree(node) > 0;
        let alike: Vec<u32> = graph.nodes().filter(has_peers).collect();
        let keys = per_node(alike.len(), |at| {
            let (node, color) = (alike[at], colors.of_node[alike[at] as usize]);
            let towards =
                |other: u32, entry: usize| hash(other.into(), edges.map_or(0, |edges| edges[entry]));
            let mut entries = rows.span(node as usize).zip(graph.neighbors(node));
            let apart =
                entries.clone().map(|(entry, &other)| towards(other, entry)).fold(color, u64::wrapping_add);
            // Twins that are joined have equal rows once each is its own neighbour too.
            let inner = entries.find(|edge| colors.of_node[*edge.1 as usize] == color);
            [Some(apart), inner.map(|(entry, _)| apart.wrapping_add(towards(node, entry)))]
        });
        let keyed = keys
            .iter()
            .zip(&alike)
            .flat_map(|(keys, &node)| keys.iter().flatten().map(move |&key| (key, node)));
        let mut keyed: Vec<(u64, u32)> = keyed.collect();
        keyed.sort_unstable();
        let mut classes = Self::none(graph.node_count());
        for class in keyed.chunk_by(|a, b| a.0 == b.0).filter(|class| class.len() > 1) {
            class.iter().for_each(|member| classes.of_node[member.1 as usize] = classes.members.len() as u32);
            classes.members.push(class.iter().map(|member| member.1));
        }
        classes
    }

    /// A node and its twins, the leader first.
    #[inline]
    fn of<'a>(&'a self, node: &'a u32) -> &'a [u32] {
        match self.of_node[*node as usize] {
            NOBODY => std::slice::from_ref(node),
            class => self.members.row(class as usize),
        }
    }
}

/// The twins of both graphs.
pub(crate) struct Twins(pub(super) [TwinClasses; 2]);

impl Twins {
    /// A node and its twins, the leader first.
    #[inline]
    pub(crate) fn of<'a>(&'a self, side: Side, node: &'a u32) -> &'a [u32] {
        self.0[side].of(node)
    }

    /// Whether either node of a pair has a twin.
    #[inline]
    pub(crate) fn share(&self, pair: [u32; 2]) -> bool {
        Side::BOTH.into_iter().any(|side| self.0[side].of_node[pair[side] as usize] != NOBODY)
    }

    /// For each leader the size of its class, and 0 for the other twins.
    pub(crate) fn sizes(&self) -> [Vec<u32>; 2] {
        self.0.each_ref().map(|classes| {
            let mut sizes = vec![1; classes.of_node.len()];
            classes.members.items().iter().for_each(|&member| sizes[member as usize] = 0);
            classes.members.iter().for_each(|class| sizes[class[0] as usize] = class.len() as u32);
            sizes
        })
    }

    /// Beliefs between nodes as beliefs between leaders.
    pub(crate) fn gathered(&self, beliefs: &Table) -> Table {
        Rows::build(beliefs.len(), |source, row: &mut Vec<(u32, f32)>| {
            let source = source as u32;
            let own = self.of(Source, &source);
            if own[0] != source {
                return;
            }
            row.extend(own.iter().flat_map(|&member| beliefs.row(member as usize)).map(
                |(target, belief)| {
                    let other = self.of(Target, target);
                    (other[0], belief / own.len().min(other.len()) as f32)
                },
            ));
            if !row.is_sorted_by(|a, b| a.0 < b.0) {
                row.sort_unstable_by_key(|entry| entry.0);
                row.dedup_by(|next, first| {
                    first.1 += if next.0 == first.0 { next.1 } else { 0.0 };
                    next.0 == first.0
                });
            }
        })
    }

    /// Beliefs between leaders, ready to be dealt out among the first `sizes` nodes of each class. Each twin of the
    /// smaller class shares its belief among `width(belief)` twins of the larger, as far as there are so many.
    pub(crate) fn dealing<'a, W: Fn(f32) -> usize + Sync>(
        &'a self,
        beliefs: &'a Table,
        sizes: &'a [Vec<u32>; 2],
        width: W,
    ) -> Dealing<'a, W> {
        let mut dealing = Dealing { twins: self, beliefs, sizes, width, of_classes: Rows::default() };
        let classes = &self.0[Source].members;
        dealing.of_classes = Rows::build(classes.len(), |class, row: &mut Vec<([u32; 2], f32)>| {
            dealing.deal(classes.row(class)[0], |pair, belief| row.push((pair, belief)));
            row.sort_unstable_by_key(|entry| entry.0);
        });
        dealing
    }
}

/// Beliefs between nodes that stand for those between their leaders.
pub(crate) struct Dealing<'a, W> {
    twins: &'a Twins,
    beliefs: &'a Table,
    sizes: &'a [Vec<u32>; 2],
    width: W,
    /// The pairs of each class of source twins, in rising order.
    of_classes: Rows<([u32; 2], f32)>,
}

impl<W: Fn(f32) -> usize> Dealing<'_, W> {
    /// Puts a source node's beliefs into an empty row.
    #[inline]
    pub(crate) fn fill(&self, source: usize, row: &mut Vec<(u32, f32)>) {
        match self.twins.0[Source].of_node[source] {
            NOBODY => {
                self.deal(source as u32, |pair, belief| row.push((pair[Target], belief)));
                row.sort_unstable_by_key(|entry| entry.0);
            }
            class => {
                let pairs = self.of_classes.row(class as usize);
                let own = &pairs[pairs.partition_point(|entry| entry.0[Source] < source as u32)..];
                let own = own.iter().take_while(|entry| entry.0[Source] == source as u32);
                row.extend(own.map(|&(pair, belief)| (pair[Target], belief)));
            }
        }
    }

    #[inline]
    fn deal(&self, leader: u32, mut give: impl FnMut([u32; 2], f32)) {
        for &(target, belief) in self.beliefs.row(leader as usize) {
            let leaders = [leader, target];
            let sizes = Side::BOTH.map(|side| self.sizes[side][leaders[side] as usize] as usize);
            if sizes == [1, 1] {
                give(leaders, belief);
                continue;
            }
            let smaller = if sizes[Source] <= sizes[Target] { Source } else { Target };
            let (few, many) = (sizes[smaller], sizes[smaller.other()]);
            let width = (self.width)(belief).clamp(1, many);
            // The classes that want one larger class start at different places in it.
            let start = if few < many { hash(leader.into(), target.into()) as u32 as usize } else { 0 };
            for (rank, step) in (0..few).flat_map(|rank| (0..width).map(move |step| (rank, step))) {
                let ranks = smaller.pair(rank, (start + rank * many / few + step) % many);
                give(
                    Side::BOTH.map(|side| self.twins.of(side, &leaders[side])[ranks[side]]),
                    belief / width as f32,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;

    use super::*;

    /// A sparse graph in which many nodes have twins, both joined and apart.
    fn blown_up(seed: u64) -> Graph {
        let core = generate::power_law(30, seed).unwrap();
        let copies = |node: u32| (0..1 + hash(seed, node.into()) as u32 % 3).map(move |copy| 3 * node + copy);
        let between =
            core.edges().flat_map(|(a, b)| copies(a).flat_map(move |a| copies(b).map(move |b| (a, b))));
        let within = core.nodes().step_by(2).flat_map(|node| {
            copies(node).flat_map(move |a| copies(node).filter(move |&b| a < b).map(move |b| (a, b)))
        });
        Graph::from_edges(90, between.chain(within)).unwrap()
    }

    fn classes(graph: &Graph) -> TwinClasses {
        TwinClasses::find(graph, &Colors::refine(graph, vec![0; graph.node_count()], None), None)
    }

    #[test]
    fn twins_are_the_nodes_that_have_the_same_other_neighbours() {
        for graph in (0..10).map(blown_up) {
            let found = classes(&graph);
            let beside =
                |node: u32, other: u32| graph.neighbors(node).iter().filter(move |&&next| next != other);
            for node in graph.nodes().filter(|&node| graph.degree(node) > 0) {
                let twins = graph.nodes().filter(|&other| beside(node, other).eq(beside(other, node)));
                let twins = twins.filter(|&other| graph.degree(other) > 0);
                assert_eq!(found.of(&node), twins.collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn beliefs_that_are_dealt_out_fill_no_node_twice_and_are_gathered_again() {
        let twins = Twins([1, 2].map(|seed| classes(&blown_up(seed))));
        let sizes = twins.sizes();
        let leaders = sizes.each_ref().map(|sizes| Vec::from_iter((0..90).filter(|&node| sizes[node] > 0)));
        let beliefs: Table = Rows::build(90, |source, row| {
            let place = leaders[Source].binary_search(&source).ok();
            row.extend(
                place.and_then(|place| leaders[Target].get(place)).map(|&target| (target as u32, 0.75)),
            );
        });
        for width in 1..=3 {
            let dealing = twins.dealing(&beliefs, &sizes, |_| width);
            let dealt: Table = Rows::build(90, |source, row| dealing.fill(source, row));
            assert!(dealt.items().len() > beliefs.items().len());
            for table in [&dealt, &dealt.transposed(90)] {
                assert!(table.iter().all(|row| row.iter().map(|entry| entry.1).sum::<f32>() < 0.751));
            }
            let gathered = twins.gathered(&dealt);
            assert_eq!(gathered.offsets(), beliefs.offsets());
            let mut both = gathered.items().iter().zip(beliefs.items());
            assert!(both.all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-6));
        }
    }
}
