//! The chance that a matched node has a counterpart at all.
//!
//! A node without one still finds a stand-in. To see what those look like, some nodes are robbed of their
//! partners and compete again. The more such probes fit like a found pair, the likelier that is a stand-in too.

use foldhash::HashSet;
use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::random::hash;

use crate::guesses::symmetry::Symmetry;
use crate::search::attempt::Outcome;
use crate::search::last_round::Weighed;
use crate::search::model::Model;
use crate::solution::Solution;
use crate::support::logistic::{Logistic, Sample};
use crate::support::table::{NOBODY, Table, best, per_node, sum};

const MEASURES: usize = 8;
/// The share of nodes without a counterpart is learned for each doubling of the degree.
const LEVELS: usize = 33;

/// A pair, and what does not change about it while the chances settle.
#[derive(Clone, Copy, Default)]
struct Case {
    pair: [u32; 2],
    /// The terms' score.
    own: f32,
    /// Its belief when the last round is balanced.
    belief: f32,
}

/// Which source nodes are robbed of their partners. Robbing many at once would leave too few true pairs to
/// compete with, so they fall into groups, of which some are tried in turn.
#[derive(Clone, Copy)]
pub(crate) struct Probing<'a> {
    /// Twins are robbed together, or they would pass for each other's stand-ins.
    colors: &'a [Vec<u64>; 2],
    /// About how many nodes are probed.
    wanted: usize,
    groups: usize,
    tried: usize,
}

impl<'a> Probing<'a> {
    pub(crate) fn new(outcome: &Outcome<'_>, symmetry: &'a Symmetry) -> Self {
        let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
        let wanted = if outcome.clear_at_once { tuning.clear_probes } else { tuning.probes };
        let matched = (given.smaller_size() as usize).saturating_sub(given.problem.anchors().len()).max(1);
        let groups = tuning.probe_groups.max(matched / wanted);
        Self {
            colors: &symmetry.colors,
            wanted,
            groups,
            tried: (wanted * groups).div_ceil(matched).min(groups),
        }
    }

    /// A source node's group, if that is tried.
    pub(crate) fn group(&self, source: usize) -> Option<usize> {
        Some((hash(0, self.colors[Source][source]) % self.groups as u64) as usize)
            .filter(|&group| group < self.tried)
    }

    /// For each source node, the chance that its match is no stand-in. `log_odds` are the last round's.
    pub(super) fn has_counterpart(
        self,
        outcome: &Outcome<'_>,
        found: &Solution<'_>,
        log_odds: &Table,
        weighed: &[Weighed],
    ) -> Vec<f32> {
        let (model, beliefs, probing) = (&outcome.model, &outcome.beliefs, self);
        let (given, tuning) = (model.given, model.given.tuning);
        let sources = given.sizes[Source];
        let is_open = |source: usize| found.partner(source) != NOBODY && !given.anchors.has(Source, source);
        let open: Vec<u32> = (0..sources as u32).filter(|&source| is_open(source as usize)).collect();
        let (probes, probed_share) =
            (probes(model, found, log_odds, probing), probing.tried as f32 / probing.groups as f32);
        let mut probes_kept = Rows::default();
        probes.iter().for_each(|probe| probes_kept.push(found.kept_by(probe.pair)));
        let cases = per_node(open.len(), |at| {
            let (source, target) = (open[at], found.partner(open[at] as usize));
            Case {
                pair: [source, target],
                own: model.terms.score(source, target),
                belief: weighed[source as usize].belief,
            }
        });
        let mass = per_node(sources, |source| sum(beliefs.row(source)).min(1.0));
        let level = |source: u32| (given.graphs[Source].degree(source) + 1).ilog2() as usize;

        let mut has = vec![1.0; sources];
        for turn in 0..tuning.orphan_turns {
            let heard = per_node(sources, |source| {
                (2.0 * found.beliefs[source]).min(1.0) * (0.2 + 0.8 * has[source])
            });
            let around = found.sums_around(&heard);
            let measures = |case: &Case, kept: &[u32]| {
                let kept: f32 = kept.iter().map(|&neighbor| heard[neighbor as usize]).sum();
                let matched = Side::BOTH.map(|side| around[side][case.pair[side] as usize]);
                let missed = matched.map(|matched| (matched - kept).max(0.0));
                let unmatched = Side::BOTH
                    .map(|side| (given.graphs[side].degree(case.pair[side]) as f32 - matched[side]).max(0.0));
                let [a, b, c, d, e] =
                    [kept, missed[Source], missed[Target], unmatched[Source], unmatched[Target]]
                        .map(|count| (1.0 + count).ln());
                [a, b, c, d, e, kept / (kept + missed[Source] + missed[Target] + 0.5), case.own, case.belief]
            };
            // For each level, how many nodes lack a counterpart, and how many have one.
            let mut counts = [[tuning.pseudo_count; 2]; LEVELS];
            for source in (0..sources).filter(|&source| !given.anchors.has(Source, source)) {
                let chance = mass[source] * if turn == 0 { 0.5 } else { has[source] };
                let counts = &mut counts[level(source as u32)];
                *counts = [counts[0] + 1.0 - chance, counts[1] + chance];
            }
            let of_probe = |(probe, kept): (&Case, &[u32])| -> Sample<MEASURES> {
                let (source, [lacking, having]) =
                    (probe.pair[Source] as usize, counts[level(probe.pair[Source])]);
                (
                    measures(probe, kept),
                    probe.belief * mass[source] * has[source] * lacking / having / probed_share,
                )
            };
            let stand_ins: Vec<_> = probes.iter().zip(probes_kept.iter()).map(of_probe).collect();
            let measured = |at: usize| measures(&cases[at], found.kept.row(open[at] as usize));
            let step = cases.len().div_ceil(probing.wanted + probing.wanted / 2).max(1);
            let of_match = |at: usize| (measured(at), step as f32 * found.beliefs[open[at] as usize]);
            let matches: Vec<_> = (0..cases.len()).step_by(step).map(of_match).collect();
            let judge = Logistic::fit(&matches, &stand_ins, tuning.audit_ridge);
            let lacking = per_node(cases.len(), |at| (-judge.log_odds(&measured(at))).exp());
            for (&source, lacking) in open.iter().zip(lacking) {
                has[source as usize] = 1.0 - lacking.clamp(1e-3, 0.99);
            }
        }
        has
    }
}

/// The stand-ins of the nodes that are probed.
fn probes(model: &Model<'_>, found: &Solution<'_>, log_odds: &Table, probing: Probing<'_>) -> Vec<Case> {
    let tuning = model.given.tuning;
    let mut probes = Vec::new();
    for group in 0..probing.tried {
        let (colors, in_group) =
            (&probing.colors[Target], |pair: &(u32, u32)| probing.group(pair.0 as usize) == Some(group));
        let taken: HashSet<u64> =
            found.partners.pairs().filter(in_group).map(|pair| colors[pair.1 as usize]).collect();
        let robbed = per_node(colors.len(), |target| taken.contains(&colors[target]));
        let rest = Rows::build(log_odds.len(), |source, row| {
            row.extend(log_odds.row(source).iter().filter(|entry| !robbed[entry.0 as usize]))
        });
        let rest = balanced(model, rest);
        for (source, _) in found.partners.pairs().filter(in_group) {
            let (target, belief) = best(rest.row(source as usize));
            if belief > tuning.least_belief {
                probes.push(Case { pair: [source, target], own: model.terms.score(source, target), belief });
            }
        }
    }
    probes
}

fn balanced(model: &Model<'_>, mut log_odds: Table) -> Table {
    let given = &model.given;
    given.balance(&mut log_odds, None, given.tuning.sharpness, &mut vec![0.0; given.sizes[Target]]);
    log_odds
}
