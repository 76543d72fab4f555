//! The table of matches, with their reasons and runners-up.

use graphmate_graph::{Match, Side};
use graphmate_io::{counted, grouped};
use maud::{Markup, html};

use super::cells::{edges, evidence, node, runners_up, score};
use super::has_edges;
use crate::report::page::{MOST_ROWS, searchable_table};
use crate::summary::Assessment;

pub(super) fn table(assessment: &Assessment<'_>) -> Markup {
    let mut matches: Vec<Match> = assessment.alignment().matches().collect();
    let is_given = |found: &Match| assessment.is_anchor(found.source);
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    matches.sort_by_cached_key(is_given);
    let (all, shown) = (matches.len(), matches.len().min(MOST_ROWS));
    let spread = (0..shown).map(|row| matches[row * (all - 1) / (shown - 1).max(1)]);
    let has_reasons = !assessment.kinds_of_evidence().is_empty();
    let mut columns = vec!["Source", "Target", "Score"];
    columns.extend(has_edges(assessment).then_some("Edges"));
    columns.extend(has_reasons.then_some("Evidence"));
    columns.push("Runners-up");
    columns.extend(assessment.truth().map(|_| "Truth"));
    html! {
        p.muted {
            @if shown < all {
                "This table shows " (grouped(shown as u64)) " of the " (counted(all, "match"))
                ", evenly spread from the highest score to the lowest. The full result has all of them."
            } @else {
                "All " (counted(all, "match")) ", from the highest score to the lowest. Anchors come last."
            }
            @if has_edges(assessment) {
                " An edge is missing if it leads to a matched node, and the other graph does not have it."
            }
            @if has_reasons {
                " Evidence is the natural logarithm of a likelihood ratio: above 0 it speaks for the match."
            }
        }
        (searchable_table(&columns, html! { @for found in spread { (row(assessment, found, has_reasons)) } }))
    }
}

fn row(assessment: &Assessment<'_>, found: Match, has_reasons: bool) -> Markup {
    let target = assessment.problem().graphs()[Side::Target];
    let (is_anchor, why) =
        (assessment.is_anchor(found.source), assessment.explain(found.source, found.target));
    html! {
        tr {
            (node(assessment, Side::Source, found.source))
            (node(assessment, Side::Target, found.target))
            td.figure { @if is_anchor { "anchor" } @else { (score(found.score)) } }
            @if has_edges(assessment) { (edges(&why)) }
            @if has_reasons { (evidence(&why)) }
            (runners_up(assessment, found.source, found.target))
            @if let Some(truth) = assessment.truth() {
                @let pairs = truth.pairs();
                @let first = pairs.get(pairs.partition_point(|pair| pair.0 < found.source));
                @match first.filter(|pair| pair.0 == found.source) {
                    None if truth.is_complete() && !is_anchor => td.wrong { "has no counterpart" },
                    None => td {},
                    Some(_) if pairs.binary_search(&(found.source, found.target)).is_ok() => td.right { "right" },
                    Some(pair) => td.wrong { "is " bdi { (target.name(pair.1)) } },
                }
            }
        }
    }
}
