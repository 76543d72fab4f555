//! The chance that a matched node has a counterpart at all.
//!
//! A node without one still finds a stand-in. To see what those look like, some nodes are robbed of their
//! partners and compete again. The more such probes fit like a found pair, the likelier that is a stand-in too.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::Sinkhorn;
use graphmate_linalg::random::hash;

use super::solution::Solution;
use crate::search::attempt::Outcome;
use crate::search::model::Model;
use crate::support::logistic::{Logistic, Sample, sigmoid};
use crate::support::table::{NOBODY, Table, best, per_node, sum, value};

const MEASURES: usize = 8;
/// The share of nodes without a counterpart is learned for each doubling of the degree.
const LEVELS: usize = 33;

/// A pair, and what does not change about it while the chances settle.
#[derive(Clone, Copy)]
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
pub(super) struct Probing {
    /// About how many nodes are probed.
    wanted: usize,
    groups: usize,
    tried: usize,
}

impl Probing {
    pub(super) fn new(outcome: &Outcome<'_>) -> Self {
        let (given, tuning) = (outcome.model.given, outcome.model.given.tuning);
        let wanted = if outcome.clear_at_once { tuning.clear_probes } else { tuning.probes };
        let matched = (given.smaller_size() as usize).saturating_sub(given.problem.anchors().len()).max(1);
        let groups = tuning.probe_groups.max(matched / wanted);
        Self { wanted, groups, tried: (wanted * groups).div_ceil(matched).min(groups) }
    }

    /// A source node's group, if that is tried.
    pub(super) fn group(&self, source: usize) -> Option<usize> {
        Some((hash(0, source as u64) % self.groups as u64) as usize).filter(|&group| group < self.tried)
    }
}

/// For each source node, the chance that it has a counterpart, given its match. `log_odds` are the last round's.
///
/// Real stand-ins fit better than the probes, since their neighbours have had time to adapt. So a match also has to
/// conserve its edges to the surest pairs as well as those do, the more so the more stand-ins there are.
pub(super) fn has_counterpart(
    model: &Model<'_>,
    found: &Solution<'_>,
    log_odds: &Table,
    beliefs: &Table,
    probing: Probing,
) -> Vec<f32> {
    let (given, tuning) = (model.given, model.given.tuning);
    let probed = by_probes(model, found, log_odds, beliefs, probing);
    let open = || {
        (0..probed.len())
            .filter(|&source| found.partner(source) != NOBODY && !given.anchors.has(Source, source))
    };
    let total =
        |value: &dyn Fn(usize) -> f32| open().map(|source| f64::from(value(source))).sum::<f64>() as f32;
    let overlap = (total(&|source| found.beliefs[source] * probed[source]) + 1.0)
        / (total(&|source| found.beliefs[source]) + 1.0);

    let sureness = per_node(probed.len(), |source| (found.beliefs[source] * probed[source]).powi(6));
    let around = found.sums_around(&sureness);
    let kept = per_node(probed.len(), |source| {
        found.kept.row(source).iter().map(|&next| sureness[next as usize]).sum::<f32>()
    });
    let matched = |side: Side, source: usize| around[side][[source, found.partner(source) as usize][side]];
    let all_kept = total(&|source| sureness[source] * kept[source]);
    let usual = Side::BOTH.map(|side| {
        ((all_kept + 1.0) / (total(&|source| sureness[source] * matched(side, source)) + 2.0)).min(0.9999)
    });
    let singled_out = per_node(probed.len(), |source| {
        let target = Some(found.partner(source)).filter(|&target| target != NOBODY)?;
        let margin = || model.terms.named_score(source as u32, target) - given.log_size;
        given.problem.text().is_some().then(|| sigmoid(2.0 * margin()))
    });
    let left_open =
        total(&|source| singled_out[source].map_or(0.0, |share| sureness[source] * (1.0 - share)));
    let left_open =
        (left_open + 1.0) / (total(&|source| singled_out[source].map_or(0.0, |_| sureness[source])) + 1.0);
    // If it leaves most of the surest pairs open, those are more likely stand-ins than the text is poor.
    let is_telling = left_open < 1.0 - tuning.telling_share;
    let if_not_singled_out =
        if is_telling { tuning.text_weight * left_open.min((1.0 - left_open).powi(3)).ln() } else { 0.0 };
    let per_miss = usual.map(|share| ((1.0 - share) / (1.0 - tuning.stand_in_share * share)).ln());
    let (per_kept, overall) =
        (-tuning.stand_in_share.ln(), tuning.overlap_weight * (overlap - tuning.even_overlap));
    per_node(probed.len(), |source| {
        if found.partner(source) == NOBODY {
            return overlap;
        }
        let missed = |side: Side| per_miss[side] * (matched(side, source) - kept[source]).max(0.0);
        let fit = per_kept * kept[source] + (missed(Source) + missed(Target)) / 2.0;
        let by_probes = (probed[source] / (1.0 - probed[source]).max(1e-3)).ln();
        // Text that singles a pair out excuses missing edges. If it does not, that is as odd as it is rare.
        let (excuse, by_text) =
            singled_out[source].map_or((0.0, 0.0), |share| (share, (1.0 - share) * if_not_singled_out));
        let by_edges = tuning.misfit_weight * fit.asinh().max((1.0 - excuse) * fit.asinh());
        sigmoid(overall + tuning.probes_weight * by_probes + by_edges + by_text)
            .max(tuning.least_trust / 10.0)
    })
}

/// The same chance, by the probes alone.
fn by_probes(
    model: &Model<'_>,
    found: &Solution<'_>,
    log_odds: &Table,
    beliefs: &Table,
    probing: Probing,
) -> Vec<f32> {
    let (given, tuning) = (model.given, model.given.tuning);
    let sources = given.sizes[Source];
    let is_open = |source: usize| found.partner(source) != NOBODY && !given.anchors.has(Source, source);
    let open: Vec<u32> = (0..sources as u32).filter(|&source| is_open(source as usize)).collect();
    let (probes, probed_share) =
        (probes(model, found, log_odds, probing), probing.tried as f32 / probing.groups as f32);
    let mut probes_kept = Rows::default();
    probes.iter().for_each(|probe| probes_kept.push(found.kept_by(probe.pair)));
    let fresh = balanced(model, log_odds.clone());
    let cases = per_node(open.len(), |at| {
        let (source, target) = (open[at], found.partner(open[at] as usize));
        Case {
            pair: [source, target],
            own: model.terms.score(source, target),
            belief: value(fresh.row(source as usize), target),
        }
    });
    drop(fresh);
    let mass = per_node(sources, |source| sum(beliefs.row(source)).min(1.0));
    let level = |source: u32| (given.graphs[Source].degree(source) + 1).ilog2() as usize;

    let mut has = vec![1.0; sources];
    for turn in 0..tuning.orphan_turns {
        let heard =
            per_node(sources, |source| (2.0 * found.beliefs[source]).min(1.0) * (0.2 + 0.8 * has[source]));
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
        let mut counts = [[tuning.orphan_pseudo_count; 2]; LEVELS];
        for source in (0..sources).filter(|&source| !given.anchors.has(Source, source)) {
            let chance = mass[source] * if turn == 0 { tuning.first_overlap } else { has[source] };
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
        let judge = Logistic::fit(&matches, &stand_ins, tuning.orphan_ridge);
        let lacking = per_node(cases.len(), |at| (-judge.log_odds(&measured(at))).exp());
        for (&source, lacking) in open.iter().zip(lacking) {
            has[source as usize] = 1.0 - lacking.clamp(1e-3, 1.0 - tuning.least_trust);
        }
    }
    has
}

/// The stand-ins of the nodes that are probed.
fn probes(model: &Model<'_>, found: &Solution<'_>, log_odds: &Table, probing: Probing) -> Vec<Case> {
    let tuning = model.given.tuning;
    let mut probes = Vec::new();
    for group in 0..probing.tried {
        let holders = found.partners.of(Target);
        let robbed = per_node(holders.len(), |target| {
            holders[target] != NOBODY && probing.group(holders[target] as usize) == Some(group)
        });
        let rest = Rows::build(log_odds.len(), |source, row| {
            row.extend(log_odds.row(source).iter().filter(|entry| !robbed[entry.0 as usize]))
        });
        let rest = balanced(model, rest);
        for (source, _) in found.partners.pairs().filter(|pair| robbed[pair.1 as usize]) {
            let (target, belief) = best(rest.row(source as usize));
            if belief > tuning.least_belief {
                probes.push(Case { pair: [source, target], own: model.terms.score(source, target), belief });
            }
        }
    }
    probes
}

fn balanced(model: &Model<'_>, mut log_odds: Table) -> Table {
    let tuning = model.given.tuning;
    let balance = Sinkhorn { sweeps: tuning.probe_sweeps, sharpness: tuning.sharpness };
    balance.balance(&mut log_odds, &mut vec![0.0; model.given.sizes[Target]]);
    log_odds
}
