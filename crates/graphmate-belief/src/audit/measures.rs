//! The numbers that a match's score rests on. Each is smooth in the counts behind it.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Side};
use graphmate_linalg::parallel;

use super::Audit;
use super::decoy::Standing;
use super::misfits::Misfits;
use super::tally::Tally;
use crate::contrast::Origin;
use crate::search::last_round::Weighed;
use crate::support::table::{NOBODY, per_node, value};

/// Lists each measure once, with its name and how it is computed of a match `own` and of the `whole` matching.
/// They come in groups, each of which says how far it counts.
macro_rules! measures {
    (|$own:ident, $whole:ident| $($share:expr => { $($name:ident: $value:expr,)* })*) => {
        pub(super) const COUNT: usize = [$($(stringify!($name),)*)*].len();
        pub(super) const NAMES: [&str; COUNT] = [$($(stringify!($name),)*)*];

        fn values($own: &OfMatch, $whole: &OfWhole) -> [f32; COUNT] {
            [$($($share * $value,)*)*]
        }
    };
}

measures! { |own, whole|
    (1.0 - whole.misfits.fullness) * (1.0 - whole.grown) => {
        // How sure the search is.
        belief: own.belief.max(1e-3).ln(),
        belief_if_conserved: log_odds(own.belief) * whole.least_conserved,
        belief_if_clear: log_odds(own.belief) * whole.clear_share,
        belief_if_connected: log_odds(own.belief) * own.reach,
        runner_up: (own.runner_up + 1e-3).ln(),
        lead_squared: own.lead.powi(2),
        lead_by_surplus: own.lead * softened(whole.surplus / 10.0),
        lead_around_by_misses: own.lead_around * own.missed_edges.ln_1p(),
        // How its edges and its surroundings fit.
        edges_if_conserved: own.kept_edges.ln_1p() * whole.least_conserved,
        fit_around: own.fit_around - whole.kept_share,
        fit_to_surest: own.fit_to_surest,
        fit_to_surest_if_uneven: own.fit_to_surest * whole.unevenness,
        fit_to_surest_if_clustered: own.fit_to_surest * whole.clustering,
        fit_to_surest_by_lead_around: own.fit_to_surest * own.lead_around,
        share_to_surest_if_uneven: own.share_to_surest * whole.unevenness,
        reach_if_uneven: own.reach * whole.unevenness,
        reach_by_surplus: own.reach * softened(whole.surplus / whole.pairs.max(1.0)),
        // What the probes and the decoy say of it.
        probes_around: log_odds(own.probed_around),
        probes_around_if_partial: log_odds(own.probed_around) * (1.0 - whole.overlap),
        probes_around_if_conserved: log_odds(own.probed_around) * whole.kept_share,
        probes_around_by_size: log_odds(own.probed_around) * whole.pairs.ln_1p(),
        doubt_if_conserved: own.doubt * whole.conserved,
        anchors_around_if_decoy: (own.anchors_around + 1e-3).ln() * whole.decoy,
        // What was given of its two nodes, and whether the edges could have borne that out.
        evidence_if_sparse: own.evidence / (1.0 + whole.density),
        evidence_if_firm: own.evidence * log_odds(whole.firmness),
        evidence_if_contradicted: own.evidence * whole.contradiction.powi(2),
        evidence_above_mean_if_decoy: (own.evidence - whole.evidence) * whole.decoy,
        // Of the whole matching.
        clear_pairs: (whole.clear_share * whole.pairs).ln_1p(),
        decoy: whole.decoy,
        decoy_if_sparse: whole.decoy / (1.0 + whole.density),
        deficit_by_size: whole.deficit() * whole.pairs.ln_1p(),
        deficit_by_evidence_spread: whole.deficit() * whole.evidence_spread,
        overlap: log_odds(whole.overlap),
        conserved: whole.conserved,
        conserved_by_size: whole.conserved * whole.pairs.ln_1p(),
        contradiction: whole.contradiction,
        contradiction_by_size: whole.contradiction * whole.pairs.ln_1p(),
        contradiction_by_evidence_spread: whole.contradiction * whole.evidence_spread,
        refuted_evidence_if_clustered: whole.refuted_evidence * whole.clustering,
        degree_spread_if_sparse: whole.degree_spread / (1.0 + whole.density),
        unevenness_if_sizes_differ: whole.unevenness * whole.size_gap,
        // On dense weighted graphs, the beliefs come from other rounds.
        contrast: whole.contrast,
        size_if_contrast: whole.pairs.ln_1p() * whole.contrast,
        conserved_if_contrast: whole.least_conserved * whole.contrast,
        overlap_if_contrast: whole.overlap * whole.contrast,
        edges_if_contrast: own.kept_edges.ln_1p() * whole.contrast,
    }
    // What grew from the anchors alone owes nothing to the search, which is a second opinion on it.
    (1.0 - whole.misfits.fullness) * whole.grown => {
        grown: 1.0,
        grown_search_agrees: log_odds(own.searched),
        grown_belief_if_connected: log_odds(own.belief) * own.reach,
        grown_lead_around_by_misses: own.lead_around * own.missed_edges.ln_1p(),
        grown_probes_around_by_size: log_odds(own.probed_around) * whole.pairs.ln_1p(),
        grown_anchors_around_if_decoy: (own.anchors_around + 1e-3).ln() * whole.decoy,
    }
    // In complete graphs any matching conserves the edges, and only their weights tell.
    whole.misfits.fullness => {
        full: 1.0,
        full_size: whole.pairs.ln_1p(),
        full_evidence: own.evidence,
        full_misfit: whole.misfits.usual,
        full_ahead: whole.misfits.ahead,
        full_gap: (own.gap * whole.pairs.sqrt()).asinh(),
        full_least_gap: own.gap.min(whole.misfits.decoy_gap).max(-1.0),
        full_decoy_gap: 1.0 - (-8.0 * whole.misfits.decoy_gap.max(0.0)).exp(),
        full_evidence_by_decoy_gap: own.evidence * (8.0 * whole.misfits.decoy_gap).asinh(),
    }
}

struct OfMatch {
    /// In it or any of its equals.
    belief: f32,
    /// The strongest belief in a target that is not one of those.
    runner_up: f32,
    /// The search's belief in it, if other rounds grew the matching anew.
    searched: f32,
    /// In [`softened`] nats, over the other choices of both nodes.
    lead: f32,
    /// The same of it and the pairs up to two steps away.
    lead_around: f32,
    /// The share of anchors among the pairs up to four steps away.
    anchors_around: f32,
    /// The share of edges that it and the pairs up to two steps away conserve.
    fit_around: f32,
    /// How much likelier its edges to the surest pairs are for one of those than for a stand-in.
    fit_to_surest: f32,
    /// The share of those edges that it conserves.
    share_to_surest: f32,
    kept_edges: f32,
    missed_edges: f32,
    /// The share of the smaller graph that conserved edges join it to.
    reach: f32,
    /// The chance that it and the pairs up to two steps away are no stand-ins.
    probed_around: f32,
    /// How many of the decoy's pairs fit like it and its surroundings, for each found one.
    doubt: f32,
    /// What users gave speaks for it: at 1, just enough to single it out of all nodes. From 0 to 2.
    evidence: f32,
    /// How far the [misfit](Misfits) of the best other choice of either node exceeds its own.
    gap: f32,
}

struct OfWhole {
    /// How many pairs the search believes in.
    pairs: f32,
    surplus: f32,
    /// The share of the edges among them that they conserve.
    kept_share: f32,
    /// That share on the side where it is higher, and on the other.
    conserved: f32,
    least_conserved: f32,
    /// The mean belief. A chance fit comes out differently in each pass, which keeps this low.
    firmness: f32,
    /// The mean share of a source node's pairs of neighbours that are joined.
    clustering: f32,
    /// The log of the ratio of the two graphs' sizes.
    size_gap: f32,
    /// The [`contradiction`] of the edges among them.
    contradiction: f32,
    /// How much better the surest pairs fit each other than all pairs do.
    unevenness: f32,
    /// The share of the pairs that are no stand-ins.
    overlap: f32,
    /// The mean of the evidence, and its standard deviation.
    evidence: f32,
    evidence_spread: f32,
    /// The part of its mean that is of pairs which miss most edges. It takes hundreds of edges to refute much.
    refuted_evidence: f32,
    /// The standard deviation of the log degrees.
    degree_spread: f32,
    clear_share: f32,
    /// The cube of the decoy's conserved edges as a share of theirs.
    decoy: f32,
    /// Edges for each node.
    density: f32,
    /// 1 if the beliefs come from the rounds for dense weighted graphs, whose true pairs may fit worse than a decoy.
    contrast: f32,
    /// 1 if those rounds grew them from the anchors alone.
    grown: f32,
    misfits: Misfits,
}

impl OfWhole {
    /// How far the pairs explain less than it takes to tell them from all others.
    fn deficit(&self) -> f32 {
        (-self.surplus / (self.pairs + 1.0)).max(0.0).ln_1p()
    }
}

type OfNode<'a> = dyn Fn(usize) -> f32 + Sync + 'a;

/// All that is computed for the measures before they are read match by match.
pub(super) struct Measures<'a, 'g> {
    audit: &'a Audit<'a, 'g>,
    whole: OfWhole,
    leads: Vec<f32>,
    /// Each edge counts by how sure the search is of its far end.
    to_likely: Tally,
    /// The same with the probes' word too, and so steeply that only the surest pairs count.
    to_surest: Tally,
    /// For each side, the share of the edges among those that they conserve.
    among_surest: [f32; 2],
    fit_around: Vec<f32>,
    lead_around: Vec<f32>,
    anchors_around: Vec<f32>,
    reach: Vec<f32>,
    probed_around: Vec<f32>,
    doubts: Vec<f32>,
    evidence: Vec<f32>,
}

impl<'a, 'g> Measures<'a, 'g> {
    pub(super) fn new(
        audit: &'a Audit<'a, 'g>,
        weighed: Vec<Weighed>,
        probed: Vec<f32>,
        standing: Standing,
        misfits: Misfits,
    ) -> Self {
        let (found, model, last) = (&audit.decoded.found, &audit.outcome.model, &audit.outcome.last.fit);
        let (given, beliefs, sources) = (model.given, &found.beliefs, probed.len());
        let is_open = |source: usize| beliefs[source] > 0.0 && !given.anchors.has(Source, source);
        let total = |value: &OfNode<'_>| {
            parallel::sum(sources, |source| if is_open(source) { value(source).into() } else { 0.0 }) as f32
        };
        let mass = total(&|source| beliefs[source]);
        let mean = |value: &OfNode<'_>, prior: f32| {
            (total(&|source| beliefs[source] * value(source)) + prior) / (mass + 1.0)
        };
        let spread = |value: &OfNode<'_>| {
            let center = total(&|source| beliefs[source] * value(source)) / mass.max(f32::MIN_POSITIVE);
            mean(&|source| (value(source) - center).powi(2), 0.0).sqrt()
        };
        let likely = per_node(sources, |source| beliefs[source].powi(2));
        let surest = per_node(sources, |source| (beliefs[source] * probed[source]).powi(6));
        let (to_likely, to_surest) = (Tally::new(found, &likely), Tally::new(found, &surest));
        let kept = total(&|source| surest[source] * to_surest.kept[source]);
        let among_surest = Side::BOTH.map(|side| {
            (kept + 1.0) / (total(&|source| surest[source] * to_surest.matched[side][source]) + 2.0)
        });
        let evidence = per_node(sources, |source| match found.partner(source) {
            NOBODY => 0.0,
            target => {
                (model.terms.named_score(source as u32, target) / given.log_size.max(1.0)).clamp(0.0, 2.0)
            }
        });
        let mut reach = vec![0.0; sources];
        for piece in found.pieces(per_node(sources, |source| beliefs[source] > 0.5)) {
            piece
                .iter()
                .for_each(|&source| reach[source as usize] = piece.len() as f32 / given.smaller_size());
        }
        let kept = total(&|source| likely[source] * to_likely.kept[source]);
        let all = total(&|source| likely[source] * to_likely.all(source));
        let whole = OfWhole {
            pairs: last.pairs as f32,
            surplus: last.surplus,
            kept_share: last.kept_share(),
            conserved: model.edges.conserved[Source].max(model.edges.conserved[Target]),
            least_conserved: model.edges.conserved[Source].min(model.edges.conserved[Target]),
            firmness: mean(&|source| audit.belief_in_equals(source), 0.5),
            clustering: mean(&|source| given.clustering[Source][source], 0.0),
            size_gap: (given.sizes[Source] as f32 / given.sizes[Target] as f32).ln().abs(),
            contradiction: contradiction(kept, all, kept_by_chance(given.graphs), 20.0),
            unevenness: (log_odds((among_surest[Source] + among_surest[Target]) / 2.0)
                - log_odds(last.kept_share()))
            .max(0.0),
            overlap: mean(&|source| probed[source], 1.0),
            evidence: mean(&|source| evidence[source], 0.0),
            evidence_spread: spread(&|source| evidence[source]),
            refuted_evidence: mean(
                &|source| {
                    evidence[source] * contradiction(to_likely.kept[source], to_likely.all(source), 0.0, 1.0)
                },
                0.0,
            ) * all
                / (all + 200.0),
            degree_spread: spread(&|source| (given.graphs[Source].degree(source as u32) as f32).ln_1p()),
            clear_share: standing.clear_share,
            decoy: standing.conserved.powi(3),
            misfits,
            grown: matches!(audit.origin, Origin::Grown(_)).into(),
            contrast: (!matches!(audit.origin, Origin::Search)).into(),
            density: given.graphs[Source].edge_count().min(given.graphs[Target].edge_count()) as f32
                / given.smaller_size(),
        };
        let leads: Vec<f32> = weighed.into_iter().map(|own| softened(own.lead)).collect();
        let anchors = per_node(sources, |source| f32::from(given.anchors.has(Source, source)));
        Self {
            lead_around: found.smoothed(&leads, None),
            anchors_around: match given.problem.anchors() {
                [] => anchors,
                _ => found.smoothed(&found.smoothed(&anchors, None), None),
            },
            fit_around: found.smoothed(&per_node(sources, |source| to_likely.share(source)), None),
            probed_around: found.smoothed(&probed, None),
            doubts: found.smoothed(&standing.doubts, Some(&likely)),
            audit,
            whole,
            leads,
            to_likely,
            to_surest,
            among_surest,
            reach,
            evidence,
        }
    }

    /// The measures of a source node's match.
    pub(super) fn of(&self, source: usize) -> [f32; COUNT] {
        let Audit { symmetry, decoded, origin, .. } = self.audit;
        let target = decoded.found.partner(source);
        let color = |target: u32| symmetry.colors[Target][target as usize];
        let runner_up = decoded.ranked.row(source).iter().find(|entry| color(entry.0) != color(target));
        let own = OfMatch {
            gap: self.whole.misfits.gap(source),
            belief: self.audit.belief_in_equals(source),
            runner_up: runner_up.map_or(0.0, |entry| entry.1),
            searched: match origin {
                Origin::Grown(searched) => value(searched.row(source), target),
                _ => 0.0,
            },
            lead: self.leads[source],
            lead_around: self.lead_around[source],
            anchors_around: self.anchors_around[source],
            fit_around: self.fit_around[source],
            fit_to_surest: self.to_surest.log_ratio(source, self.among_surest).asinh(),
            share_to_surest: self.to_surest.share(source),
            kept_edges: self.to_likely.kept[source],
            missed_edges: self.to_likely.all(source) - self.to_likely.kept[source],
            reach: self.reach[source],
            probed_around: self.probed_around[source],
            doubt: self.doubts[source],
            evidence: self.evidence[source],
        };
        values(&own, &self.whole)
    }
}

impl Audit<'_, '_> {
    /// The belief in a matched source node's partner, or in any target that is as good by symmetry.
    fn belief_in_equals(&self, source: usize) -> f32 {
        let equals = self.symmetry.equals(source, self.decoded.found.partner(source));
        (self.decoded.listed[source].1 * equals as f32).min(1.0)
    }
}

/// From 0 to 1, how far `all` edges are more than `few`, and their `kept` share is under a quarter of the way
/// from that of `chance` to all.
fn contradiction(kept: f32, all: f32, chance: f32, few: f32) -> f32 {
    ((1.0 + 3.0 * chance) * all - 4.0 * kept).max(0.0) / (all + few)
}

/// The share of both graphs' edges that random pairs conserve.
fn kept_by_chance(graphs: [&Graph; 2]) -> f32 {
    let [own, other] = graphs.map(|graph| {
        let nodes = graph.node_count() as f32;
        2.0 * graph.edge_count() as f32 / (nodes * (nodes - 1.0)).max(1.0)
    });
    own * other / (own + other - own * other).max(f32::MIN_POSITIVE)
}

/// Nats count in full while they are few, and then by their logarithm.
fn softened(nats: f32) -> f32 {
    (nats / 2.0).asinh()
}

/// Finite, even of 0 and 1.
fn log_odds(chance: f32) -> f32 {
    ((chance + 0.005) / ((1.0 - chance).max(0.0) + 0.005)).ln()
}

#[cfg(test)]
mod tests {
    use graphmate_graph::{Graph, Noise, Silent, generate};
    use graphmate_problem::Problem;

    use super::{NAMES, kept_by_chance};
    use crate::{Belief, Measured, Tuning};

    fn measured(source: &Graph, target: &Graph) -> Vec<Measured> {
        let (problem, mut measured) = (Problem::new(source, target), Vec::new());
        Belief::default().solve_tuned(&problem, &Tuning::default(), &Silent, Some(&mut measured)).unwrap();
        assert!(measured.iter().flat_map(|own| own.values).all(f32::is_finite));
        measured
    }

    fn mean<'a>(name: &str, matches: impl Iterator<Item = &'a Measured> + Clone) -> f32 {
        let place = NAMES.iter().position(|&own| own == name).unwrap();
        matches.clone().map(|own| own.values[place]).sum::<f32>() / matches.count() as f32
    }

    #[test]
    fn the_decoy_keeps_up_with_a_chance_fit_and_not_with_a_true_one() {
        let [graph, other] = [1, 2].map(|seed| generate::power_law(150, seed).unwrap());
        let copy = Noise { remove_edges: 0.2, remove_nodes: 0.2, ..Noise::default() }.apply(&graph).unwrap();
        let (related, unrelated) = (measured(&graph, &copy.graph), measured(&graph, &other));
        let [low, high] = [&related, &unrelated].map(|all| mean("doubt_if_conserved", all.iter()));
        assert!(low < high / 2.0, "{low} and {high}");
        assert!(mean("decoy", related.iter()) < mean("decoy", unrelated.iter()) / 2.0);
    }

    #[test]
    fn chance_keeps_the_share_of_edges_that_two_random_graphs_have_in_common() {
        let [own, other] =
            [(60.0, 1), (100.0, 2)].map(|law| generate::erdos_renyi(200, law.0, law.1).unwrap());
        let kept = own.edges().filter(|&(a, b)| other.has_edge(a, b)).count();
        let share = kept as f32 / (own.edge_count() + other.edge_count() - kept) as f32;
        assert!((kept_by_chance([&own, &other]) - share).abs() < 0.01);
    }

    #[test]
    fn the_probes_tell_stand_ins_from_nodes_with_a_counterpart() {
        let graph = generate::chung_lu(400, 16.0, 2.6, 1).unwrap();
        let [source, target] =
            [1, 2].map(|seed| Noise { remove_nodes: 0.2, seed, ..Noise::default() }.apply(&graph).unwrap());
        let is_shared = |own: &&Measured| {
            let original = source.truth.iter().find(|pair| pair.1 == own.source).unwrap().0;
            target.truth.iter().any(|pair| pair.0 == original)
        };
        let all = measured(&source.graph, &target.graph);
        for name in ["probes_around", "fit_to_surest"] {
            assert!(
                mean(name, all.iter().filter(is_shared))
                    > mean(name, all.iter().filter(|own| !is_shared(own))) + 0.5,
                "{name}"
            );
        }
    }
}
