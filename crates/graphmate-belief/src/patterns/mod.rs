//! A smaller graph that the larger one holds exactly: each of its edges, with its direction, type and weight.
//!
//! Beliefs spread from nodes that look alike, and the nodes of a pattern do not look like their
//! counterparts, which have many more edges. So a pattern is searched for by backtracking, with bounded effort.

mod claims;
mod domains;
mod embed;
mod rules;

use graphmate_graph::{Alignment, Cancelled, Findings, GraphError, Match, Observer, Rows, Side, StopReason};
use graphmate_problem::AlignError;

use self::domains::Domains;
use self::embed::{Embedder, Outcome};
use self::rules::{Effort, Rules};
use crate::given::{Given, Partners};
use crate::support::table::{NOBODY, Table, leading, value};
use crate::terms::Terms;
use crate::verdict::verdict;

/// A graph of more nodes than this is a pattern only in one that is `ROOM` times as large. In a smaller one, the
/// edges that it lacks say much too, and the search weighs those.
const SMALL: usize = 64;
const ROOM: usize = 4;
/// How many fits are drawn to see where each node can lie.
const SAMPLES: usize = 32;

/// The alignment, if the smaller graph is a pattern in the larger, and nothing but rules is known of the nodes.
pub(crate) fn alignment(
    given: &Given<'_>,
    terms: &Terms<'_>,
    top_k: usize,
    observer: &dyn Observer,
) -> Result<Option<Alignment>, AlignError> {
    let Some(rules) = Rules::new(given, terms) else { return Ok(None) };
    let [nodes, room] = [rules.side, rules.side.other()].map(|side| given.joined[side]);
    let is_pattern = nodes <= SMALL || ROOM * nodes <= room;
    if !is_pattern || !given.is_bare {
        return Ok(None);
    }
    let mut effort = Effort::of_pattern(given, observer);
    let Some(domains) = Domains::new(&rules, &given.anchors, &mut effort)? else { return Ok(None) };
    let mut embedder = Embedder::new(&rules, domains, effort);
    let Outcome::Found(first) = embedder.search(&[], None)? else { return Ok(None) };
    Ok(Some(Fits::around(first, &mut embedder)?.alignment(given, rules.side, top_k)?))
}

/// Each source node's partner in a matching that conserves all of the smaller graph's edges, and keeps the
/// `decided` pairs. Other nodes try their partner from `before` first, and take only what `suits` them.
pub(crate) fn completed(
    given: &Given<'_>,
    terms: &Terms<'_>,
    decided: impl Iterator<Item = (u32, u32)>,
    before: &[u32],
    suits: &(dyn Fn(u32, u32) -> bool + Sync),
    observer: &dyn Observer,
) -> Result<Option<Vec<u32>>, Cancelled> {
    let Some(rules) = Rules::new(given, terms) else { return Ok(None) };
    let (rules, decided) = (rules.limited_to(suits), Partners::new(given.sizes, decided));
    let (side, mut effort) = (rules.side, Effort::of_mending(given, observer));
    let Some(domains) = Domains::new(&rules, &decided, &mut effort)? else { return Ok(None) };
    let matched = || (0..).zip(before.iter().copied()).filter(|pair| pair.1 != NOBODY);
    let former = Partners::new(given.sizes, matched());
    let preferred: Vec<u32> = domains.open.iter().map(|&node| former.of(side)[node as usize]).collect();
    let mut embedder = Embedder::new(&rules, domains, effort);
    let Outcome::Found(images) = embedder.search(&preferred, None)? else { return Ok(None) };
    let placed = embedder.domains.open.iter().zip(images).map(|(&node, image)| side.pair(node, image).into());
    let found = Partners::new(given.sizes, decided.pairs().chain(placed));
    // Nodes without edges keep their partners, unless those are needed.
    let is_left = |&(source, target): &(u32, u32)| {
        Side::BOTH.into_iter().all(|side| !found.has(side, [source, target][side] as usize))
    };
    Ok(Some(
        Partners::new(given.sizes, found.pairs().chain(matched().filter(is_left))).of(Side::Source).to_vec(),
    ))
}

/// Some of the ways in which a pattern fits.
struct Fits {
    open: Vec<u32>,
    /// Each has an image for each open node.
    all: Vec<Vec<u32>>,
    /// Whether each open node was proved to have one image in every fit.
    is_forced: Vec<bool>,
}

impl Fits {
    /// Draws more fits, and looks for another place for each node that they agree on.
    fn around(first: Vec<u32>, embedder: &mut Embedder<'_>) -> Result<Self, Cancelled> {
        let (mut all, open) = (vec![first], embedder.domains.open.clone());
        let mut is_forced = vec![false; open.len()];
        for slot in 0..open.len() {
            if all.iter().all(|fit| fit[slot] == all[0][slot]) {
                embedder.effort.allow_share(2 * (open.len() - slot).isqrt());
                match embedder.search(&[], Some((slot, all[0][slot])))? {
                    Outcome::Found(other) => all.push(other),
                    Outcome::Impossible => {
                        is_forced[slot] = true;
                        embedder.domains.fix(slot, all[0][slot]);
                    }
                    Outcome::RanOut => {}
                }
            }
        }
        embedder.effort.allow_share(1);
        for _ in 0..if all.len() > 1 { SAMPLES } else { 0 } {
            let Outcome::Found(drawn) = embedder.search(&[], None)? else { break };
            all.push(drawn);
        }
        Ok(Self { open, all, is_forced })
    }

    /// Each open node's images, with their shares of the fits. Those are not drawn evenly, so no share
    /// counts for more than half unless the image is forced.
    fn shares(&self, slot: usize) -> Vec<(u32, f32)> {
        let mut images: Vec<u32> = self.all.iter().map(|fit| fit[slot]).collect();
        images.sort_unstable();
        let most = if self.is_forced[slot] { 1.0 } else { 0.5 };
        let share = |equal: &[u32]| (equal[0], (equal.len() as f32 / images.len() as f32).min(most));
        images.chunk_by(|a, b| a == b).map(share).collect()
    }

    /// The most typical fit as the matching, and the others as candidates.
    fn alignment(&self, given: &Given<'_>, side: Side, top_k: usize) -> Result<Alignment, GraphError> {
        let shares: Vec<_> = (0..self.open.len()).map(|slot| self.shares(slot)).collect();
        let share = |slot: usize, image: u32| value(&shares[slot], image);
        let total =
            |fit: &[u32]| fit.iter().enumerate().map(|(slot, &image)| share(slot, image)).sum::<f32>();
        let typical = self.all.iter().max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(&self.all[0]);
        let found = |slot: usize, (image, score): (u32, f32)| {
            let [source, target] = side.pair(self.open[slot], image);
            Match { source, target, score }
        };
        let anchors = || given.anchors.pairs().map(|(source, target)| Match { source, target, score: 1.0 });
        let placed =
            typical.iter().enumerate().map(|(slot, &image)| found(slot, (image, share(slot, image))));
        let matches: Vec<Match> = anchors().chain(placed).collect();
        let others = shares.iter().enumerate().flat_map(|(slot, shares)| {
            shares.iter().filter(move |other| other.0 != typical[slot]).map(move |&other| found(slot, other))
        });
        let all: Vec<Match> = matches.iter().copied().chain(others).collect();
        let scores: Table = Rows::group(
            given.sizes[Side::Source],
            all.iter().map(|pair| (pair.source, (pair.target, pair.score))),
        );

        let mut findings = Findings::default();
        findings.has_counterpart = given.sizes.map(|size| vec![0.0; size]);
        for pair in &all {
            let chance = &mut findings.has_counterpart[side.other()]
                [[pair.source, pair.target][side.other()] as usize];
            *chance = (*chance + pair.score).min(1.0);
        }
        matches
            .iter()
            .for_each(|pair| findings.has_counterpart[side][[pair.source, pair.target][side] as usize] = 1.0);
        // Every edge is conserved, so all that a score lacks goes to equally good places.
        findings.verdict = verdict(given, matches.iter().map(|&found| (found, found.score)), 1.0);
        findings.overlap = Some(matches.len() as f32);
        findings.contested = self.is_forced.iter().filter(|&&is_forced| !is_forced).count();
        Alignment::from_matching(leading(&scores, top_k), given.sizes[Side::Target], matches)?
            .with_confidences()
            .with_stop_reason(StopReason::Converged)
            .with_findings(findings)
    }
}
