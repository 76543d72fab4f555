//! The groups of several graphs, in words and figures.

use graphmate_graph::{Groups, StopReason, Verdict};
use graphmate_io::{counted, grouped};
use graphmate_many::ManyAlignment;
use graphmate_metrics::{GroupTruth, share};
use serde_json::json;

use super::scores::{CONFIDENT, LIKELY};
use super::statements::{Summary, percent};

/// What was found among several graphs, and how far to trust it. `labels` name the graphs, in their order.
pub fn summarize_many(found: &ManyAlignment, labels: &[String], truth: Option<&GroupTruth>) -> Summary {
    let mut summary = evaluate_groups(&found.groups, truth);
    let label = |&graph: &u32| match labels.get(graph as usize) {
        Some(label) => format!("{} ({label})", graph + 1),
        None => (graph + 1).to_string(),
    };
    if found.stop_reason == StopReason::StepLimit {
        summary.say("It reached its limit on turns while some groups were still changing.");
    }
    let related: Vec<&Vec<u32>> = found.families.iter().filter(|family| family.len() > 1).collect();
    if related.len() > 1 {
        let sets = related.iter().map(|family| Vec::from_iter(family.iter().map(label)).join(", "));
        let sets = Vec::from_iter(sets).join("; ");
        summary.warn(format!("The graphs fall into sets that do not correspond to each other: {sets}."));
    }
    for (graph, verdict) in (0..).zip(&found.verdicts) {
        let graph = label(&graph);
        match verdict {
            Verdict::Unrelated => summary.alarm(format!(
                "Graph {graph} corresponds to none of the others, so its nodes stay alone unless they are anchored."
            )),
            Verdict::Weak => summary.warn(format!(
                "Graph {graph} corresponds only weakly to the others, so check its nodes before you use them."
            )),
            Verdict::Ambiguous => {
                summary.warn(format!("Graph {graph} fits the others in several ways that are about as good."));
            }
            _ => {}
        }
    }
    let from_one = |family: &Vec<u32>| Vec::from_iter(family.iter().map(|graph| graph + 1));
    summary.set_all(json!({
        "correspondence": found.verdicts, "stop_reason": found.stop_reason,
        "families": Vec::from_iter(found.families.iter().map(from_one)),
    }));
    summary
}

/// The sizes and scores of any groups, and how they compare with the `truth` if that is given.
pub fn evaluate_groups(groups: &Groups, truth: Option<&GroupTruth>) -> Summary {
    let (mut summary, graphs) = (Summary::default(), groups.sizes().len());
    let with_size =
        |is_wanted: &dyn Fn(usize) -> bool| groups.iter().filter(|group| is_wanted(group.len())).count();
    let (shared, full, alone) =
        (with_size(&|size| size > 1), with_size(&|size| size == graphs), with_size(&|size| size == 1));
    summary.say(format!(
        "Found {} of two or more nodes, {} of them with a node of each of the {graphs} graphs. Alone: {}.",
        counted(shared, "group"),
        grouped(full as u64),
        counted(alone, "node"),
    ));
    let scores = groups.iter().filter(|group| group.len() > 1).flatten().map(|member| member.score);
    let above = |least: f32| scores.clone().filter(|&score| score > least).count();
    let (confident, likely, doubtful) =
        (above(CONFIDENT), above(LIKELY) - above(CONFIDENT), scores.clone().count() - above(LIKELY));
    summary.set_all(json!({
        "graphs": graphs, "groups": shared, "full_groups": full, "alone": alone,
        "confident": confident, "likely": likely, "doubtful": doubtful,
    }));
    let [confident, likely, doubtful] = [confident, likely, doubtful].map(|count| grouped(count as u64));
    summary.say(format!(
        "Of their members: {confident} confident (above {CONFIDENT}), {likely} likely (above {LIKELY}) and {doubtful} doubtful."
    ));
    if let Some(truth) = truth {
        against_truth(groups, truth, &mut summary);
    }
    summary
}

fn against_truth(groups: &Groups, truth: &GroupTruth, summary: &mut Summary) {
    let scores = truth.scores(groups);
    summary.set_all(scores);
    summary.say(format!(
        "Wholly right: {} of {} ({}). Of the pairs within groups, recall is {} and precision {}.",
        grouped(scores.right_groups as u64),
        counted(scores.true_groups, "true group"),
        percent(scores.wholly_right),
        percent(scores.recall),
        percent(scores.precision),
    ));
    let [mut wrong, mut right] = [0; 2];
    for (_, is_right) in truth.judge(groups).filter(|&(score, _)| score > CONFIDENT) {
        *if is_right { &mut right } else { &mut wrong } += 1;
    }
    summary.set_all(
        json!({ "complete_truth": truth.is_complete(), "confident_right": right, "confident_wrong": wrong }),
    );
    if right + wrong > 0 {
        let precision = share(right as f64, right + wrong);
        let covered = if truth.is_complete() { "" } else { " that the truth covers" };
        summary.say(format!(
            "Right: {} of the {}{covered}.",
            percent(precision),
            counted(right + wrong, "confident pair")
        ));
        summary.set("confident_precision", precision);
    }
}
