//! What the aligner found out about the graphs as a whole, in words. They claim only what it found.

use graphmate_graph::{Cardinality, Fork, RelationMatch, Side, Verdict};
use graphmate_io::{counted, grouped};
use graphmate_metrics::share;
use serde_json::json;

use super::assessment::Assessment;
use super::statements::{NAMED, Summary, first_few, percent, quoted, without_namespace};

pub(super) fn overlap(assessment: &Assessment<'_>, summary: &mut Summary) {
    let Some(overlap) = assessment.alignment().findings().overlap else { return };
    let (sizes, nodes) = (assessment.problem().sizes(), overlap.round() as usize);
    let [of_source, of_target] = sizes.map(|size| percent(share(nodes.min(size) as f64, size)));
    summary.set("overlap", overlap);
    // Where nothing was found, the estimate says no more than the verdict.
    if assessment.verdict() != Verdict::Unrelated {
        let (graphs, node) = assessment.nouns();
        let nodes = counted(nodes, node);
        summary.say(match assessment.alignment().cardinality() {
            Cardinality::OneToOne => {
                format!("The {graphs} share about {nodes}: {of_source} of the source and {of_target} of the target.")
            }
            Cardinality::ManyToOne => format!("The target has about {nodes} of the source ({of_source})."),
        });
    }
}

pub(super) fn relations(assessment: &Assessment<'_>, summary: &mut Summary) {
    let relations = &assessment.alignment().findings().relations;
    let describe = |RelationMatch { names, reversed, .. }: &RelationMatch| {
        let [source, target] = names
            .each_ref()
            .map(|name| name.as_deref().map(without_namespace).map_or("any edge".into(), quoted));
        format!("{source} = {target}{}", if *reversed { " reversed" } else { "" })
    };
    summary.set("relations", relations.len());
    match &relations[..] {
        [] => {}
        [RelationMatch { names: [None, None], reversed, .. }, ..] => summary.say(format!(
            "The two graphs' edges point {}.",
            if *reversed { "opposite ways" } else { "the same way" }
        )),
        _ => {
            summary.say(format!("Edge types that correspond: {}.", first_few(relations.iter().map(describe))))
        }
    }
}

pub(super) fn rivals(assessment: &Assessment<'_>, summary: &mut Summary) {
    let (findings, graphs) = (assessment.alignment().findings(), assessment.problem().graphs());
    let names = |&Fork { side, node, partners }: &Fork| {
        (graphs[side].name(node), partners.map(|partner| graphs[side.other()].name(partner)))
    };
    let as_figures = |fork: &Fork| {
        let (node, partners) = names(fork);
        json!({ "graph": fork.side, "node": node, "partners": partners })
    };
    summary.set("contested", findings.contested);
    summary.set("deciding_nodes", findings.forks.iter().map(as_figures).collect::<Vec<_>>());
    if findings.contested == 0 {
        return;
    }
    let in_words = |fork: &Fork| {
        let (node, [one, other]) = names(fork);
        format!("the {}'s {} is {} or {}", fork.side, quoted(&node), quoted(&one), quoted(&other))
    };
    let advice = match findings.forks.iter().take(NAMED).map(in_words).collect::<Vec<_>>() {
        forks if forks.is_empty() => String::new(),
        forks => format!(" An anchor would decide: {}.", forks.join("; ")),
    };
    summary.warn(format!(
        "A rival solution, such as a mirror image or a shift, fits about as well and shares the score of {}.{advice}",
        counted(findings.contested, "match")
    ));
}

pub(super) fn contradicted_anchors(assessment: &Assessment<'_>, summary: &mut Summary) {
    let (anchors, graphs) =
        (&assessment.alignment().findings().contradicted_anchors, assessment.problem().graphs());
    let names =
        |&(source, target): &(u32, u32)| Side::BOTH.map(|side| graphs[side].name([source, target][side]));
    summary.set("contradicted_anchors", anchors.iter().map(names).collect::<Vec<_>>());
    if !anchors.is_empty() {
        let pairs = anchors.iter().map(|pair| names(pair).map(|name| quoted(&name)).join(" = "));
        summary.warn(format!(
            "The edges speak against {} of {}: {}. Anchors are always kept, so check them.",
            grouped(anchors.len() as u64),
            counted(assessment.problem().anchors().len(), "anchor"),
            first_few(pairs)
        ));
    }
}

pub(super) fn verdict(assessment: &Assessment<'_>, summary: &mut Summary) {
    summary.set_all(json!({ "verdict": assessment.verdict(), "correspondence": assessment.verdict() }));
    warn_of(assessment.verdict(), assessment.is_of_tables(), summary);
    if assessment.alignment().findings().copy_search_ran_out {
        summary.set("copy_search_ran_out", true);
        summary.warn(
            "The graphs may be exact copies, but are so regular that the search for a matching that conserves \
             every edge reached its limit. A few anchors would shorten it.",
        );
    }
}

/// Says why the matches should not be used as they are, if that is so.
pub(super) fn warn_of(verdict: Verdict, is_of_tables: bool, summary: &mut Summary) {
    let (graphs, nodes, more) =
        if is_of_tables { ("tables", "rows", "further columns") } else { ("graphs", "nodes", "features") };
    match verdict {
        Verdict::Unrelated => summary.alarm(format!(
            "The {graphs} show no correspondence: nothing was found that chance would not explain, so take the \
             matches as guesses. Anchors, {more} or a prior may help."
        )),
        Verdict::Weak => summary.warn(format!(
            "The {graphs} show only a weak correspondence, so check matches before you use them. More anchors, \
             {more} or a prior may help."
        )),
        Verdict::Ambiguous => summary.warn(format!(
            "The {graphs} fit together in several ways that are about as good, so some {nodes} cannot be told \
             apart. Anchors, {more} or a prior can settle it."
        )),
        _ => {}
    }
}
