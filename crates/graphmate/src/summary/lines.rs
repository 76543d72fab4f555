//! An assessment's summary, part by part.

use graphmate_align::InputKind;
use graphmate_graph::StopReason;
use graphmate_io::{counted, grouped};
use serde_json::json;

use super::assessment::{Assessment, Counts, Run};
use super::scores::{self, CONFIDENT, LIKELY};
use super::statements::Summary;
use super::{columns, evidence, findings};

/// Each adds its sentences and figures, if it has any.
const PARTS: &[fn(&Assessment<'_>, &mut Summary)] = &[
    run,
    evidence::used,
    evidence::lone_kinds,
    columns::compared,
    matches,
    confidence,
    columns::duplicates,
    findings::overlap,
    structure,
    findings::relations,
    truth,
    findings::verdict,
    findings::rivals,
    findings::contradicted_anchors,
    |assessment, summary| assessment.say_answers(summary),
    |assessment, summary| assessment.remarks.iter().for_each(|remark| summary.say(remark)),
];

impl Assessment<'_> {
    /// How the alignment was made, how well it fits, and how far to trust it.
    pub fn summary(&self) -> Summary {
        self.kept_summary.clone().unwrap_or_else(|| {
            let mut summary = Summary::default();
            PARTS.iter().for_each(|part| part(self, &mut summary));
            summary
        })
    }
}

fn run(assessment: &Assessment<'_>, summary: &mut Summary) {
    if let Some(Run { method, inputs, time }) = &assessment.run {
        let seconds = time.as_secs_f64();
        summary.say(format!("Aligned with {method} in {seconds:.2} s."));
        let ignored: Vec<InputKind> = inputs.unused(assessment.problem()).collect();
        for input in &ignored {
            summary.say(format!("The {input} were ignored, since {method} does not use them."));
        }
        summary.set_all(json!({
            "method": method, "seconds": seconds,
            "ignored_weights": ignored.contains(&InputKind::Weights), "ignored_labels": ignored.contains(&InputKind::EdgeLabels),
        }));
    }
    let stop_reason = assessment.alignment().stop_reason();
    if stop_reason == StopReason::StepLimit {
        summary.say("It reached its limit on steps while the result was still changing.");
    }
    summary.set("stop_reason", stop_reason);
}

fn matches(assessment: &Assessment<'_>, summary: &mut Summary) {
    let [source, target] = assessment.problem().graphs();
    let matched = assessment.alignment().matches().count();
    let anchors = matched - assessment.new_matches().count();
    let among =
        if anchors > 0 { format!(", with {} among them", counted(anchors, "anchor")) } else { String::new() };
    let nodes = counted(source.node_count(), &format!("source {}", assessment.nouns().1));
    summary.say(format!("Matched {} of {nodes}{among}.", grouped(matched as u64)));
    summary.set_all(json!({
        "source_nodes": source.node_count(), "source_edges": source.typed_edge_count(),
        "target_nodes": target.node_count(), "target_edges": target.typed_edge_count(),
        "matched": matched, "anchors": anchors,
    }));
    if let Some((min_score, count)) = assessment.cut {
        summary.say(format!("Left out {} with a score under {min_score}.", counted(count, "match")));
        summary.set("under_min_score", count);
    }
}

fn confidence(assessment: &Assessment<'_>, summary: &mut Summary) {
    let Some(counts @ Counts { confident, likely, doubtful }) = assessment.counts() else {
        return summary.say("This method's scores rank the candidates, but are not probabilities.");
    };
    summary.set_all(counts);
    let has_anchors = confident + likely + doubtful < assessment.alignment().matches().count();
    let [confident, likely, doubtful] = [confident, likely, doubtful].map(|count| grouped(count as u64));
    summary.say(format!(
        "Of {}: {confident} confident (above {CONFIDENT}), {likely} likely (above {LIKELY}) and {doubtful} doubtful.",
        if has_anchors { "the others" } else { "these" }
    ));
}

fn structure(assessment: &Assessment<'_>, summary: &mut Summary) {
    scores::structure(assessment.structure(), assessment.problem().graphs(), summary);
}

fn truth(assessment: &Assessment<'_>, summary: &mut Summary) {
    if let Some(truth) = assessment.truth() {
        scores::against_truth(assessment.alignment(), truth, summary);
    }
}
