//! Two graphs' nodes in matching cells, which can be split and joined again.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Side};
use graphmate_linalg::parallel;

use crate::support::table::NOBODY;

/// A node with edges into the cell that others are being split by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Touched {
    cell: u32,
    /// The sum of those edges' colours.
    key: u64,
    node: u32,
}

/// All that is kept of a node, in one place, since nodes are reached at random.
#[derive(Clone, Copy)]
struct Member {
    cell: u32,
    /// Where it is in the order.
    place: u32,
    key: u64,
}

/// A cell has equally many nodes of each graph, and an isomorphism can match nodes only within their cell.
/// It is a stretch of each graph's order of nodes, and is known by where that starts.
pub(super) struct Partition<'a> {
    graphs: [&'a Graph; 2],
    /// An odd hash for each entry of the neighbour rows, if the edges differ.
    edge_colors: Option<&'a [Vec<u64>; 2]>,
    order: [Vec<u32>; 2],
    members: [Vec<Member>; 2],
    lens: Vec<u32>,
    /// The cells that others may yet be split by.
    splitters: Vec<u32>,
    is_splitter: Vec<bool>,
    /// Each cell that was split off, and the cell that it left, in order.
    pub(super) splits: Vec<[u32; 2]>,
    touched: [Vec<Touched>; 2],
    /// How many nodes and edges have been looked at.
    pub(super) work: usize,
}

impl<'a> Partition<'a> {
    /// The cells of equal colours, refined. `None` if that shows that the graphs differ.
    pub(super) fn new(
        graphs: [&'a Graph; 2],
        colors: [Vec<u64>; 2],
        edge_colors: Option<&'a [Vec<u64>; 2]>,
    ) -> Option<Self> {
        let nodes = colors[Source].len();
        let touched = colors
            .map(|colors| (0..).zip(colors).map(|(node, key)| Touched { cell: 0, key, node }).collect());
        let members = || (0..nodes as u32).map(|place| Member { cell: 0, place, key: 0 }).collect();
        let mut partition = Self {
            graphs,
            edge_colors,
            order: [(0..nodes as u32).collect(), (0..nodes as u32).collect()],
            members: [members(), members()],
            lens: vec![nodes as u32; nodes],
            splitters: Vec::new(),
            is_splitter: vec![false; nodes],
            splits: Vec::new(),
            touched,
            work: 0,
        };
        partition.enlist(0);
        (partition.split_touched() && partition.refine()).then_some(partition)
    }

    pub(super) fn cell_of(&self, side: Side, node: u32) -> u32 {
        self.members[side][node as usize].cell
    }

    pub(super) fn nodes(&self, side: Side, cell: u32) -> &[u32] {
        &self.order[side][cell as usize..][..self.lens[cell as usize] as usize]
    }

    pub(super) fn len(&self, cell: u32) -> usize {
        self.lens[cell as usize] as usize
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = u32> {
        [0].into_iter().chain(self.splits.iter().map(|split| split[0]))
    }

    /// Each source node's target, if every cell is a pair.
    pub(super) fn partners(&self) -> Vec<u32> {
        self.members[Source].iter().map(|member| self.order[Target][member.place as usize]).collect()
    }

    /// Gives two nodes of a cell one of their own, and refines. False if they cannot be partners.
    pub(super) fn pair(&mut self, pair: [u32; 2]) -> bool {
        let cell = self.cell_of(Source, pair[Source]);
        Side::BOTH
            .into_iter()
            .for_each(|side| self.touched[side].push(Touched { cell, key: 0, node: pair[side] }));
        self.split_touched() && self.refine()
    }

    /// Joins cells until only the first `count` splits are left.
    pub(super) fn rewind(&mut self, count: usize) {
        for cell in self.splitters.drain(..) {
            self.is_splitter[cell as usize] = false;
        }
        for [cell, parent] in self.splits.split_off(count).into_iter().rev() {
            self.assign(cell, parent);
            self.lens[parent as usize] += self.lens[cell as usize];
        }
    }

    /// Splits cells until the nodes of each have alike edges into every cell. False if the graphs disagree.
    fn refine(&mut self) -> bool {
        while let Some(cell) = self.splitters.pop() {
            self.is_splitter[cell as usize] = false;
            Side::BOTH.into_iter().for_each(|side| self.touch(side, cell));
            if !self.split_touched() {
                return false;
            }
        }
        true
    }

    fn touch(&mut self, side: Side, cell: u32) {
        let (rows, members, touched) =
            (self.graphs[side].neighbor_rows(), &mut self.members[side], &mut self.touched[side]);
        for &node in &self.order[side][cell as usize..][..self.lens[cell as usize] as usize] {
            self.work += 1 + rows.span(node as usize).len();
            for entry in rows.span(node as usize) {
                let node = rows.items()[entry];
                let member = &mut members[node as usize];
                if member.key == 0 {
                    touched.push(Touched { cell: member.cell, key: 0, node });
                }
                member.key =
                    member.key.wrapping_add(self.edge_colors.map_or(1, |colors| colors[side][entry])).max(1);
            }
        }
        touched
            .iter_mut()
            .for_each(|touched| touched.key = std::mem::take(&mut members[touched.node as usize].key));
    }

    /// Parts the touched nodes from the others of their cells, and from each other by key.
    fn split_touched(&mut self) -> bool {
        let mut touched = std::mem::take(&mut self.touched);
        if touched[Source].len() < 1 << 14 {
            touched.iter_mut().for_each(|touched| touched.sort_unstable());
        } else {
            parallel::for_each(&mut touched, |touched| touched.sort_unstable());
        }
        let [sources, targets] = &touched;
        let agree =
            sources.iter().map(|own| (own.cell, own.key)).eq(targets.iter().map(|own| (own.cell, own.key)));
        let mut done = 0;
        for own in sources.chunk_by(|a, b| a.cell == b.cell).take_while(|_| agree) {
            self.split([own, &targets[done..][..own.len()]]);
            done += own.len();
        }
        touched.iter_mut().for_each(Vec::clear);
        self.touched = touched;
        agree
    }

    fn split(&mut self, touched: [&[Touched]; 2]) {
        let (cell, count) = (touched[Source][0].cell, touched[Source].len());
        let untouched = self.len(cell) - count;
        if untouched == 0 && touched[Source][0].key == touched[Source][count - 1].key {
            return;
        }
        for side in Side::BOTH {
            let (order, members) = (&mut self.order[side], &mut self.members[side]);
            for (place, &Touched { node, .. }) in (cell + untouched as u32..).zip(touched[side]) {
                let former = std::mem::replace(&mut members[node as usize].place, place);
                let displaced = std::mem::replace(&mut order[place as usize], node);
                if displaced != node {
                    (order[former as usize], members[displaced as usize].place) = (displaced, former);
                }
            }
        }
        let parts = touched[Source].chunk_by(|a, b| a.key == b.key).map(<[_]>::len);
        let (first_split, mut start, mut largest) = (self.splits.len(), cell, cell);
        for len in [untouched].into_iter().chain(parts).filter(|&len| len > 0) {
            self.lens[start as usize] = len as u32;
            if start != cell {
                self.splits.push([start, cell]);
                self.assign(start, start);
            }
            largest = if len > self.len(largest) { start } else { largest };
            start += len as u32;
        }
        // Edges into one part follow from those into the whole and the other parts. Leaving out the largest
        // is what makes refinement take O(edges × log nodes) steps.
        let left_out = if self.is_splitter[cell as usize] { NOBODY } else { largest };
        for at in first_split..=self.splits.len() {
            let part = self.splits.get(at).map_or(cell, |split| split[0]);
            if part != left_out {
                self.enlist(part);
            }
        }
    }

    fn enlist(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.is_splitter[cell as usize], true) {
            self.splitters.push(cell);
        }
    }

    fn assign(&mut self, stretch: u32, cell: u32) {
        for (order, members) in self.order.iter().zip(&mut self.members) {
            let nodes = &order[stretch as usize..][..self.lens[stretch as usize] as usize];
            nodes.iter().for_each(|&node| members[node as usize].cell = cell);
        }
    }
}
