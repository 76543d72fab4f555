//! The numbers that a match's score rests on. Each is smooth in the counts behind it.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};

use super::Audit;
use super::decoy::Standing;
use super::tally::Tally;
use crate::search::last_round::Weighed;
use crate::support::logistic::sigmoid;
use crate::support::table::{NOBODY, per_node};

/// Lists each measure once, with its name and how it is computed of a match `own` and of the `whole` matching.
macro_rules! measures {
    (|$own:ident, $whole:ident| $($name:ident: $value:expr,)*) => {
        pub(super) const COUNT: usize = [$(stringify!($name)),*].len();
        pub(super) const NAMES: [&str; COUNT] = [$(stringify!($name)),*];

        fn values($own: &OfMatch, $whole: &OfWhole) -> [f32; COUNT] {
            [$($value),*]
        }
    };
}

measures! { |own, whole|
    // How sure the search is.
    belief: own.belief.max(1e-3).ln(),
    belief_odds: log_odds(own.belief),
    belief_if_contradicted: log_odds(own.belief) * whole.contradiction,
    belief_if_clear: log_odds(own.belief) * whole.clear_share,
    belief_if_connected: log_odds(own.belief) * own.reach,
    runner_up: (own.runner_up + 1e-3).ln(),
    runner_up_if_uneven: (own.runner_up + 1e-3).ln() * whole.unevenness,
    lead: (own.lead / 2.0).asinh(),
    lead_by_edges: own.lead_by_edges(),
    lead_by_overlap: own.lead_by_edges() * log_odds(whole.overlap),
    // How its edges and its surroundings fit.
    fit_around: own.fit_around - whole.kept_share,
    fit_to_surest: own.fit_to_surest,
    fit_to_surest_if_uneven: own.fit_to_surest * whole.unevenness,
    share_to_surest_if_uneven: own.share_to_surest * whole.unevenness,
    reach: own.reach,
    reach_if_uneven: own.reach * whole.unevenness,
    // What the probes and the decoy say of it.
    probes_around: log_odds(own.probed_around),
    probes_around_if_partial: log_odds(own.probed_around) * (1.0 - whole.overlap),
    probes_around_by_size: log_odds(own.probed_around) * whole.size(),
    doubt: own.doubt,
    doubt_if_conserved: own.doubt * whole.conserved,
    // What was given of its two nodes, and whether the edges could have borne that out.
    evidence: own.evidence,
    evidence_without_edges: own.evidence / (1.0 + own.matched_edges),
    evidence_if_edges_agree: own.evidence * whole.agreement,
    evidence_if_contradicted: own.evidence * whole.contradiction.powi(2),
    evidence_if_any_pairs_fit: own.evidence * own.doubt * whole.conserved,
    singled_out: own.singled_out(),
    singled_out_by_surplus: own.singled_out() * whole.surplus(),
    // Of the whole matching.
    mean_evidence: whole.evidence,
    pairs: whole.size(),
    clear_pairs: (whole.clear_share * whole.pairs).ln_1p(),
    clear_pairs_by_overlap: (whole.clear_share * whole.pairs).ln_1p() * log_odds(whole.overlap),
    clear_share: (whole.clear_share + 0.01).ln(),
    clear_share_if_anchored: (whole.clear_share + 0.01).ln() * whole.anchored.sqrt(),
    decoy: whole.decoy.powi(3),
    surplus: whole.surplus(),
    deficit: whole.deficit(),
    deficit_if_decoy: whole.deficit() * whole.decoy.powi(3),
    overlap: log_odds(whole.overlap),
    overlap_squared: log_odds(whole.overlap).powi(2),
    conserved: whole.conserved,
    conserved_by_size: whole.conserved * whole.size(),
    contradiction: whole.contradiction,
    unevenness: whole.unevenness,
    sparsity: 1.0 / (1.0 + whole.density),
    sparsity_by_size: whole.size() / (1.0 + whole.density),
    // On dense weighted graphs, the beliefs come from other rounds.
    contrast: whole.contrast,
    size_if_contrast: whole.size() * whole.contrast,
    belief_if_contrast: log_odds(own.belief) * whole.contrast,
    edges_if_contrast: own.kept_edges.ln_1p() * whole.contrast,
    doubt_if_contrast: own.doubt * whole.contrast,
}

struct OfMatch {
    /// In it or any of its equals.
    belief: f32,
    /// The strongest belief in a target that is not one of those.
    runner_up: f32,
    /// In nats, over the other choices of both nodes.
    lead: f32,
    /// The share of edges that it and the pairs up to two steps away conserve.
    fit_around: f32,
    /// How much likelier its edges to the surest pairs are for one of those than for a stand-in.
    fit_to_surest: f32,
    /// The share of those edges that it conserves.
    share_to_surest: f32,
    kept_edges: f32,
    matched_edges: f32,
    /// The share of the smaller graph that conserved edges join it to.
    reach: f32,
    /// The chance that it and the pairs up to two steps away are no stand-ins.
    probed_around: f32,
    /// How many of the decoy's pairs fit like it and its surroundings, for each found one.
    doubt: f32,
    /// What users gave speaks for it: at 1, just enough to single it out of all nodes. From 0 to 2.
    evidence: f32,
}

impl OfMatch {
    /// A lead that rests on many conserved edges is worth more.
    fn lead_by_edges(&self) -> f32 {
        (self.lead / 2.0).asinh() * self.kept_edges.ln_1p()
    }

    fn singled_out(&self) -> f32 {
        sigmoid(12.0 * (self.evidence - 1.0))
    }
}

struct OfWhole {
    /// How many pairs the search believes in.
    pairs: f32,
    surplus: f32,
    /// The share of the edges among them that they conserve.
    kept_share: f32,
    /// The same, but near one half while there are too few such edges to tell.
    agreement: f32,
    /// That share on the side where it is higher.
    conserved: f32,
    /// From 0 to 1, how far there are many such edges and next to none is conserved.
    contradiction: f32,
    /// How much better the surest pairs fit each other than all pairs do.
    unevenness: f32,
    /// The share of the pairs that are no stand-ins.
    overlap: f32,
    evidence: f32,
    clear_share: f32,
    /// The decoy's conserved edges as a share of theirs.
    decoy: f32,
    /// The share of the nodes that are anchors.
    anchored: f32,
    /// Edges for each node.
    density: f32,
    /// 1 if the beliefs come from the rounds for dense weighted graphs, whose true pairs may fit worse than a decoy.
    contrast: f32,
}

impl OfWhole {
    fn size(&self) -> f32 {
        self.pairs.ln_1p()
    }

    fn surplus(&self) -> f32 {
        (self.surplus / 20.0).asinh()
    }

    /// How far the pairs explain less than it takes to tell them from all others.
    fn deficit(&self) -> f32 {
        (-self.surplus / (self.pairs + 1.0)).max(0.0).ln_1p()
    }
}

/// All that is computed for the measures before they are read match by match.
pub(super) struct Measures<'a, 'g> {
    audit: &'a Audit<'a, 'g>,
    whole: OfWhole,
    weighed: Vec<Weighed>,
    /// Each edge counts by how sure the search is of its far end.
    to_likely: Tally,
    /// The same with the probes' word too, and so steeply that only the surest pairs count.
    to_surest: Tally,
    /// For each side, the share of the edges among those that they conserve.
    among_surest: [f32; 2],
    fit_around: Vec<f32>,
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
    ) -> Self {
        let (found, model, last) = (&audit.decoded.found, &audit.outcome.model, &audit.outcome.last.fit);
        let (given, beliefs, sources) = (model.given, &found.beliefs, probed.len());
        let total = |value: &dyn Fn(usize) -> f32| {
            let open =
                (0..sources).filter(|&source| beliefs[source] > 0.0 && !given.anchors.has(Source, source));
            open.map(|source| f64::from(value(source))).sum::<f64>() as f32
        };
        let mean = |values: &[f32], prior: f32| {
            (total(&|source| beliefs[source] * values[source]) + prior)
                / (total(&|source| beliefs[source]) + 1.0)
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
            agreement: (last.kept_share() * all + 5.0) / (all + 10.0),
            conserved: model.edges.conserved[Source].max(model.edges.conserved[Target]),
            contradiction: (all - 4.0 * kept).max(0.0) / (all + 20.0),
            unevenness: log_odds((among_surest[Source] + among_surest[Target]) / 2.0)
                - log_odds(last.kept_share()),
            overlap: mean(&probed, 1.0),
            evidence: mean(&evidence, 0.0),
            clear_share: standing.clear_share,
            decoy: standing.conserved,
            contrast: audit.by_contrast.into(),
            anchored: given.problem.anchors().len() as f32 / given.smaller_size(),
            density: given.graphs[Source].edge_count().min(given.graphs[Target].edge_count()) as f32
                / given.smaller_size(),
        };
        Self {
            fit_around: found.smoothed(&per_node(sources, |source| to_likely.share(source)), None),
            probed_around: found.smoothed(&probed, None),
            doubts: found.smoothed(&standing.doubts, Some(&likely)),
            audit,
            whole,
            weighed,
            to_likely,
            to_surest,
            among_surest,
            reach,
            evidence,
        }
    }

    /// The measures of a source node's match.
    pub(super) fn of(&self, source: usize) -> [f32; COUNT] {
        let Audit { symmetry, decoded, .. } = self.audit;
        let target = decoded.found.partner(source);
        let equals = symmetry.equals(source, target) as f32;
        let color = |target: u32| symmetry.colors[Target][target as usize];
        let runner_up = decoded.ranked.row(source).iter().find(|entry| color(entry.0) != color(target));
        let matched_edges = self.to_likely.matched[Source][source] + self.to_likely.matched[Target][source];
        let own = OfMatch {
            belief: (decoded.listed[source].1 * equals).min(1.0),
            runner_up: runner_up.map_or(0.0, |entry| entry.1),
            lead: self.weighed[source].lead,
            fit_around: self.fit_around[source],
            fit_to_surest: self.to_surest.log_ratio(source, self.among_surest).asinh(),
            share_to_surest: self.to_surest.share(source),
            kept_edges: self.to_likely.kept[source],
            matched_edges,
            reach: self.reach[source],
            probed_around: self.probed_around[source],
            doubt: self.doubts[source],
            evidence: self.evidence[source],
        };
        values(&own, &self.whole)
    }
}

/// Finite, even of 0 and 1.
fn log_odds(chance: f32) -> f32 {
    ((chance + 0.005) / ((1.0 - chance).max(0.0) + 0.005)).ln()
}

#[cfg(test)]
mod tests {
    use graphmate_graph::{Graph, Noise, Silent, generate};
    use graphmate_problem::Problem;

    use super::NAMES;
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
        assert!(mean("doubt", related.iter()) < 0.3 && mean("doubt", unrelated.iter()) > 0.5);
        assert!(mean("decoy", related.iter()) < mean("decoy", unrelated.iter()) / 2.0);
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
