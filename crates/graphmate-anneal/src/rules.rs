//! Which pairs may be matched, and a largest matching that keeps to that.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_problem::Problem;

/// Stands for no node.
pub(crate) const NOBODY: u32 = u32::MAX;
/// The kind of a node that has none, and so suits any.
const ANY: u32 = 0;

/// The anchors, kinds and forbidden pairs, with the smaller graph as the source.
///
/// They may leave some source nodes no target. Each of those then has a spare one, numbered past the real
/// targets, which has no edges and suits any node.
pub(crate) struct Rules {
    sizes: [usize; 2],
    pub(crate) anchors: Vec<(u32, u32)>,
    /// Each node's kind, numbered alike on both sides.
    kinds: Option<[Vec<u32>; 2]>,
    /// Each source node's forbidden targets, in rising order.
    forbidden: Option<Rows<u32>>,
    /// Whether each node is known to have no counterpart.
    alone: Option<[Vec<bool>; 2]>,
}

impl Rules {
    pub(crate) fn new(problem: &Problem<'_>, smaller: Side) -> Self {
        let sides = [smaller, smaller.other()];
        let sizes = sides.map(|side| problem.sizes()[side]);
        let turned = |&(source, target): &(u32, u32)| <(u32, u32)>::from(smaller.pair(source, target));
        let kinds = problem.kinds().map(|kinds| {
            let mut names = kinds[Source].names().clone();
            sides.map(|side| {
                let numbers: Vec<u32> =
                    kinds[side].names().iter().map(|name| names.intern(name) + 1).collect();
                let nodes = problem.graphs()[side].nodes();
                nodes.map(|node| kinds[side].of(node).map_or(ANY, |kind| numbers[kind as usize])).collect()
            })
        });
        let forbidden = problem.forbidden();
        let forbidden =
            (!forbidden.is_empty()).then(|| Rows::group(sizes[Source], forbidden.iter().map(turned)));
        let alone = problem.without_counterpart().map(|alone| sides.map(|side| alone[side].clone()));
        Self { sizes, anchors: problem.anchors().iter().map(turned).collect(), kinds, forbidden, alone }
    }

    /// Whether only the anchors limit the matching.
    pub(crate) fn has_only_anchors(&self) -> bool {
        self.kinds.is_none() && self.forbidden.is_none() && self.alone.is_none()
    }

    /// Whether the kinds and the forbidden pairs allow a pair.
    #[inline]
    pub(crate) fn allows(&self, source: u32, target: u32) -> bool {
        let [own, other] = [self.kind(Source, source), self.kind(Target, target)];
        let is_forbidden = |rows: &Rows<u32>| rows.row(source as usize).binary_search(&target).is_ok();
        // A spare target is where a node without a counterpart belongs.
        let is_alone = |[of_source, of_target]: &[Vec<bool>; 2]| {
            of_target.get(target as usize).is_some_and(|&alone| alone || of_source[source as usize])
        };
        (own == other || own == ANY || other == ANY)
            && !self.forbidden.as_ref().is_some_and(is_forbidden)
            && !self.alone.as_ref().is_some_and(is_alone)
    }

    #[inline]
    fn kind(&self, side: Side, node: u32) -> u32 {
        self.kinds.as_ref().and_then(|kinds| kinds[side].get(node as usize).copied()).unwrap_or(ANY)
    }

    /// Each source node's target in a largest matching that has the anchors, and those of the `wanted`
    /// pairs that fit in. The other nodes are paired off from the first on.
    pub(crate) fn completed(&self, wanted: &[(u32, u32)]) -> Vec<u32> {
        let mut partners = self.sizes.map(|size| vec![NOBODY; size]);
        for &(source, target) in self.anchors.iter().chain(wanted) {
            let is_open =
                partners[Source][source as usize] == NOBODY && partners[Target][target as usize] == NOBODY;
            if is_open && self.allows(source, target) {
                (partners[Source][source as usize], partners[Target][target as usize]) = (target, source);
            }
        }
        while self.augment(&mut partners) {}
        let [mut images, _] = partners;
        let spares = self.sizes[Target] as u32..;
        images
            .iter_mut()
            .filter(|image| **image == NOBODY)
            .zip(spares)
            .for_each(|(image, spare)| *image = spare);
        images
    }

    /// Looks for an augmenting path from each unmatched source node, and says whether it found any. Nearly
    /// all pairs are allowed, so it draws on pools of the targets not yet seen, and sees each only once.
    fn augment(&self, partners: &mut [Vec<u32>; 2]) -> bool {
        let mut is_anchored = vec![false; self.sizes[Target]];
        self.anchors.iter().for_each(|anchor| is_anchored[anchor.1 as usize] = true);
        let kinds = self.kinds.iter().flatten().flatten().max().map_or(1, |&last| last as usize + 1);
        let (mut free, mut taken) = (vec![Vec::new(); kinds], vec![Vec::new(); kinds]);
        for target in (0..self.sizes[Target] as u32).rev().filter(|&target| !is_anchored[target as usize]) {
            let pools = if partners[Target][target as usize] == NOBODY { &mut free } else { &mut taken };
            pools[self.kind(Target, target) as usize].push(target);
        }
        let (mut reached_from, mut grew) = (vec![NOBODY; self.sizes[Target]], false);
        let mut unmatched: Vec<u32> = (0..self.sizes[Source] as u32)
            .filter(|&node| partners[Source][node as usize] == NOBODY)
            .collect();
        // Those that suit any target can wait for what the others leave.
        unmatched.sort_by_key(|&node| self.kind(Source, node) == ANY);
        for root in unmatched {
            let mut path = vec![root];
            while let Some(&node) = path.last() {
                if let Some(mut target) = self.draw(&mut free, node) {
                    reached_from[target as usize] = node;
                    while target != NOBODY {
                        let source = reached_from[target as usize];
                        partners[Target][target as usize] = source;
                        target = std::mem::replace(&mut partners[Source][source as usize], target);
                    }
                    grew = true;
                    break;
                }
                if let Some(target) = self.draw(&mut taken, node) {
                    reached_from[target as usize] = node;
                    path.push(partners[Target][target as usize]);
                } else {
                    path.pop();
                }
            }
        }
        grew
    }

    /// Takes a target that a source node may have out of the pools of each kind.
    fn draw(&self, pools: &mut [Vec<u32>], source: u32) -> Option<u32> {
        let own = self.kind(Source, source) as usize;
        let others = if own == ANY as usize { 1..pools.len() } else { 0..1 };
        [own].into_iter().chain(others).find_map(|kind| {
            let at = pools[kind].iter().rposition(|&target| self.allows(source, target))?;
            Some(pools[kind].swap_remove(at))
        })
    }
}
