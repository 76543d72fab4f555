//! An alignment's scores, in words and figures.

use graphmate_graph::{Alignment, Graph};
use graphmate_io::{counted, grouped};
use graphmate_metrics::{AnnotationScores, MetricError, StructureScores, Truth};
use serde_json::json;

use super::statements::{Summary, percent};

/// A match is confident above this probability.
pub const CONFIDENT: f32 = 0.9;
/// A match is likely above this probability.
pub const LIKELY: f32 = 0.5;
const HITS_AT: [usize; 5] = [1, 5, 10, 30, 100];

/// The scores of any alignment: by the structure that it conserves if the `graphs` are given, and against
/// the `truth` if that is.
pub fn evaluate(
    alignment: &Alignment,
    graphs: Option<[&Graph; 2]>,
    truth: Option<&Truth>,
) -> Result<Summary, MetricError> {
    let mut summary = Summary::default();
    summary.set("matched", alignment.matches().count());
    if let Some(graphs @ [source, target]) = graphs {
        structure(&StructureScores::new(alignment, source, target)?, graphs, &mut summary);
    }
    if let Some(truth) = truth {
        against_truth(alignment, truth, &mut summary);
    }
    Ok(summary)
}

impl Summary {
    /// Adds how often the matched nodes share an annotation, against chance.
    pub fn add_annotations(&mut self, scores: &AnnotationScores) {
        self.set_all(scores);
        if scores.annotated_matches == 0 {
            return self.say("No match has terms on both sides, so the annotations say nothing.");
        }
        self.say(format!(
            "Of {} with terms on both sides, {} share a term, against {} by chance. The terms' mean Jaccard \
             similarity is {:.3}, against {:.3}.",
            counted(scores.annotated_matches, "match"),
            percent(scores.term_sharing),
            percent(scores.term_sharing_by_chance),
            scores.term_similarity,
            scores.term_similarity_by_chance,
        ));
        if scores.term_sharing == 0.0 && scores.term_sharing_by_chance == 0.0 {
            self.warn("The two sides' terms never meet: check that both tables write them in the same way.");
        }
    }
}

pub(super) fn structure(scores: &StructureScores, graphs: [&Graph; 2], summary: &mut Summary) {
    summary.set_all(scores);
    if graphs.iter().all(|graph| graph.edge_count() == 0) {
        return;
    }
    let directed = graphs.iter().all(|graph| graph.is_directed());
    let labels = match (directed, graphs.iter().all(|graph| graph.relations().is_some())) {
        (true, true) => " with their directions and types",
        (true, false) => " with their directions",
        (false, true) => " with their types",
        (false, false) => "",
    };
    summary.say(format!(
        "The matching conserves {} of {}{labels} ({}). ICS is {:.3}, S3 {:.3} and MNC {:.3}.",
        grouped(scores.conserved_edges as u64),
        counted(scores.compared_edges, "source edge"),
        percent(scores.edge_correctness),
        scores.induced_conserved_structure,
        scores.s3,
        scores.neighborhood_consistency,
    ));
    summary.say(format!(
        "The largest connected part that the graphs share has {} and {}.",
        counted(scores.largest_common_nodes, "node"),
        counted(scores.largest_common_edges, "edge")
    ));
}

pub(super) fn against_truth(alignment: &Alignment, truth: &Truth, summary: &mut Summary) {
    summary.set_all(json!({ "true_pairs": truth.len(), "complete_truth": truth.is_complete() }));
    if !truth.can_judge() {
        let why =
            if truth.leaves_out_anchors() { "Every true pair is an anchor" } else { "The truth has no pair" };
        return summary.say(format!("{why}, so there is nothing to score."));
    }
    let matching = truth.matching(alignment);
    let beyond = if truth.leaves_out_anchors() { " beyond the anchors" } else { "" };
    summary.set_all(matching);
    if truth.is_empty() {
        summary.say(format!(
            "No pair{beyond} is true, so every match is wrong: {} in all.",
            grouped(matching.wrong as u64)
        ));
    } else {
        summary.say(format!(
            "The matching has {} of {}{beyond}: recall is {} and precision {}.",
            grouped(matching.right as u64),
            counted(truth.len(), "true pair"),
            percent(matching.recall),
            percent(matching.precision)
        ));
        if matching.reachable < truth.len() {
            let most = grouped(matching.reachable as u64);
            summary.say(format!("Some nodes are in several true pairs, so recall is out of the {most} that a matching can have."));
        }
        ranks(alignment, truth, summary);
    }
    if alignment.has_confidences() {
        confident_matches(alignment, truth, summary);
    }
}

fn ranks(alignment: &Alignment, truth: &Truth, summary: &mut Summary) {
    let (ranking, mut hits) = (truth.ranking(alignment), Vec::new());
    // Short lists still have a Hits@10, but larger k are given only where the lists reach them.
    for k in HITS_AT.into_iter().filter(|&k| k <= ranking.depth().max(10)) {
        summary.set(&format!("hits_at_{k}"), ranking.hits_at(k));
        if k <= ranking.depth().max(1) {
            hits.push(format!("Hits@{k} {}", percent(ranking.hits_at(k))));
        }
    }
    summary.set_all(json!({ "mrr": ranking.mrr(), "depth": ranking.depth() }));
    summary.say(format!("By rank: {}, MRR {:.3}.", hits.join(", "), ranking.mrr()));
}

fn confident_matches(alignment: &Alignment, truth: &Truth, summary: &mut Summary) {
    let confident = truth.reliability(alignment).at_least(CONFIDENT.next_up());
    summary.set_all(
        json!({ "confident_right": confident.right, "confident_wrong": confident.count - confident.right }),
    );
    if confident.count > 0 {
        let (right, judged) = (percent(confident.share_right), counted(confident.count, "confident match"));
        let covered = if truth.is_complete() { "" } else { " that the truth covers" };
        summary.say(format!("Right: {right} of the {judged}{covered}."));
        summary.set("confident_precision", confident.share_right);
    }
}
