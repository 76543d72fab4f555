//! The search for a matching that conserves every edge: pair two nodes, refine, and take it back if that fails.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Graph, Observer, Progress, Rows, Side};
use graphmate_linalg::random::hash;

use super::partition::Partition;
use crate::support::table::NOBODY;
use crate::support::work;

/// The edges that may be followed for the profile of each node, and of all nodes in any case.
const PROFILE_EDGES: usize = 128;
const LEAST_PROFILE_WORK: usize = 1 << 22;
/// How many nodes of a cell are asked for their preferred target.
const PREFERENCES: usize = 16;

/// What an isomorphism must keep to.
pub(super) struct Search<'a> {
    pub(super) graphs: [&'a Graph; 2],
    pub(super) colors: [Vec<u64>; 2],
    pub(super) edge_colors: Option<[Vec<u64>; 2]>,
    pub(super) allows: &'a dyn Fn(u32, u32) -> bool,
    /// For each source node, the target to try first, or `NOBODY`. It may be empty.
    pub(super) preferred: &'a [u32],
    pub(super) observer: &'a dyn Observer,
}

pub(super) enum Outcome {
    Found(Isomorphism),
    /// There is none.
    Impossible,
    RanOut,
}

pub(super) struct Isomorphism {
    pub(super) partners: Vec<u32>,
    /// For each source node, its row of `lookalikes`.
    pub(super) classes: Vec<u32>,
    /// Sets of targets that nothing tells apart. A node's partner in any isomorphism is in its set.
    pub(super) lookalikes: Rows<u32>,
}

/// A source node that was given a partner by choice.
struct Choice {
    node: u32,
    first_tried: u32,
    /// The other targets that are left to try, once the first has failed.
    untried: Option<Vec<u32>>,
    /// The state before it: the number of splits, and the open cells.
    splits: usize,
    open: Open,
}

/// A stack of cells that may have several pairs. Its items stay in place when they are popped, so that a
/// copy of this is enough to go back to it.
#[derive(Clone, Copy)]
struct Open {
    top: u32,
    stored: usize,
}

impl Search<'_> {
    pub(super) fn run(self) -> Result<Outcome, Cancelled> {
        // If a choice fails, the colours do not show the true symmetry, and finer ones are worth their cost.
        match self.attempt(self.colors.clone(), 0)? {
            Outcome::RanOut => {}
            settled => return Ok(settled),
        }
        let size = self.graphs[Source].node_count() + self.graphs[Source].edge_count();
        let colors = Side::BOTH.map(|side| with_profiles(self.graphs[side], &self.colors[side]));
        self.attempt(colors, work::allowance(size))
    }

    /// The `allowance` is the work that may follow the first wrong choice.
    fn attempt(&self, colors: [Vec<u64>; 2], allowance: usize) -> Result<Outcome, Cancelled> {
        let report =
            |cells| Progress::new("matching a copy", cells, self.colors[Source].len()).report(self.observer);
        report(0)?;
        let Some(mut partition) = Partition::new(self.graphs, colors, self.edge_colors.as_ref()) else {
            return Ok(Outcome::Impossible);
        };
        if !partition.cells().all(|cell| self.is_allowed(&partition, cell)) {
            return Ok(Outcome::Impossible);
        }
        let (mut lookalikes, mut classes) = (Rows::default(), vec![0; self.colors[Source].len()]);
        for cell in partition.cells() {
            partition
                .nodes(Source, cell)
                .iter()
                .for_each(|&node| classes[node as usize] = lookalikes.len() as u32);
            lookalikes.push(partition.nodes(Target, cell).iter().copied());
        }
        // The smallest cells leave the least choice, and come first.
        let mut cells: Vec<u32> = partition.cells().filter(|&cell| partition.len(cell) > 1).collect();
        cells.sort_by_key(|&cell| std::cmp::Reverse(partition.len(cell)));
        let (mut stored, mut open) = (Vec::new(), Open { top: NOBODY, stored: 0 });
        cells.into_iter().for_each(|cell| open.push(&mut stored, cell));

        let (mut choices, mut reported, mut limit) = (Vec::new(), 0, None);
        while let Some(cell) = open.first(&stored, &partition) {
            let (node, first_tried) = self.first_pair(&partition, cell);
            let mut choice =
                Choice { node, first_tried, untried: None, splits: partition.splits.len(), open };
            let mut target = first_tried;
            while !self.pair(&mut partition, choice.node, target) {
                if partition.work >= *limit.get_or_insert(partition.work + allowance) {
                    return Ok(Outcome::RanOut);
                }
                target = loop {
                    match choice.next(&mut partition) {
                        Some(target) => break target,
                        None if choices.is_empty() => return Ok(Outcome::Impossible),
                        None => choice = choices.swap_remove(choices.len() - 1),
                    }
                };
                if partition.work > reported + work::PER_REPORT {
                    reported = partition.work;
                    report(partition.splits.len())?;
                }
            }
            // New cells come first, so that a wrong choice shows before any unrelated one is made.
            open = choice.open;
            let new = partition.splits[choice.splits..].iter().map(|split| split[0]);
            new.filter(|&cell| partition.len(cell) > 1).for_each(|cell| open.push(&mut stored, cell));
            choices.push(choice);
        }
        Ok(Outcome::Found(Isomorphism { partners: partition.partners(), classes, lookalikes }))
    }

    /// A node of a cell and a target for it: the preferred one, or else one that is allowed.
    fn first_pair(&self, partition: &Partition<'_>, cell: u32) -> (u32, u32) {
        let [sources, targets] = Side::BOTH.map(|side| partition.nodes(side, cell));
        let preferred = |&node: &u32| {
            let target = *self.preferred.get(node as usize).filter(|&&target| target != NOBODY)?;
            (partition.cell_of(Target, target) == cell).then_some((node, target))
        };
        let node = sources[sources.len() - 1];
        let allowed = || targets.iter().rfind(|&&target| (self.allows)(node, target)).unwrap_or(&targets[0]);
        sources.iter().rev().take(PREFERENCES).find_map(preferred).unwrap_or_else(|| (node, *allowed()))
    }

    /// Whether two nodes can be partners, as far as refinement can tell.
    fn pair(&self, partition: &mut Partition<'_>, node: u32, target: u32) -> bool {
        let before = partition.splits.len();
        partition.pair([node, target])
            && partition.splits[before..].as_flattened().iter().all(|&cell| self.is_allowed(partition, cell))
    }

    fn is_allowed(&self, partition: &Partition<'_>, cell: u32) -> bool {
        partition.len(cell) > 1
            || (self.allows)(partition.nodes(Source, cell)[0], partition.nodes(Target, cell)[0])
    }
}

impl Choice {
    /// Goes back to before the choice, and gives another target.
    fn next(&mut self, partition: &mut Partition<'_>) -> Option<u32> {
        partition.rewind(self.splits);
        let others = || {
            let cell = partition.cell_of(Source, self.node);
            partition.work += partition.len(cell);
            partition
                .nodes(Target, cell)
                .iter()
                .copied()
                .filter(|&target| target != self.first_tried)
                .collect()
        };
        self.untried.get_or_insert_with(others).pop()
    }
}

impl Open {
    /// Each `stored` item is a cell and the place of the item under it.
    fn push(&mut self, stored: &mut Vec<[u32; 2]>, cell: u32) {
        stored.truncate(self.stored);
        stored.push([cell, self.top]);
        *self = Self { top: self.stored as u32, stored: stored.len() };
    }

    /// Pops the cells that are down to one pair, and gives the next.
    fn first(&mut self, stored: &[[u32; 2]], partition: &Partition<'_>) -> Option<u32> {
        loop {
            let &[cell, under] = stored.get(self.top as usize)?;
            if partition.len(cell) > 1 {
                return Some(cell);
            }
            self.top = under;
        }
    }
}

/// The colours, each with how many nodes lie at each small distance. That sees short cycles, which
/// refinement cannot, and so tells apart the nodes of most regular graphs.
fn with_profiles(graph: &Graph, colors: &[u64]) -> Vec<u64> {
    let nodes = graph.node_count();
    let most = PROFILE_EDGES.max(LEAST_PROFILE_WORK / nodes);
    let profile = |(seen_from, ball): &mut (Vec<u32>, Vec<u32>), node: usize, row: &mut Vec<u64>| {
        let (mut color, mut layer, mut edges) = (colors[node], 0..1, graph.degree(node as u32));
        seen_from[node] = node as u32;
        ball.splice(.., [node as u32]);
        while !layer.is_empty() && edges <= most {
            for at in layer.clone() {
                for &next in graph.neighbors(ball[at]) {
                    if std::mem::replace(&mut seen_from[next as usize], node as u32) != node as u32 {
                        ball.push(next);
                        edges += graph.degree(next);
                    }
                }
            }
            (layer, color) = (layer.end..ball.len(), hash(color, ball.len() as u64));
        }
        row.push(color);
    };
    Rows::build_with(nodes, || (vec![NOBODY; nodes], Vec::new()), profile).items().to_vec()
}
