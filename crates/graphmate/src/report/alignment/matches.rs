//! The table of matches and their runners-up.

use graphmate_graph::Match;
use graphmate_io::{counted, grouped};
use maud::{Markup, html};

use crate::report::page::searchable_table;
use crate::summary::Assessment;

/// More rows than this make a browser slow.
const MOST_ROWS: usize = 5000;
const RUNNERS_UP: usize = 3;

pub(super) fn table(assessment: &Assessment<'_>) -> Markup {
    let mut matches: Vec<Match> = assessment.alignment().matches().collect();
    let is_given = |found: &Match| assessment.is_anchor(found.source);
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    matches.sort_by_cached_key(is_given);
    let (all, shown) = (matches.len(), matches.len().min(MOST_ROWS));
    let spread = (0..shown).map(|row| matches[row * (all - 1) / (shown - 1).max(1)]);
    let columns = ["Source", "Target", "Score", "Runners-up", "Truth"];
    let columns = &columns[..columns.len() - usize::from(assessment.truth().is_none())];
    html! {
        p.muted {
            @if shown < all {
                "This table shows " (grouped(shown as u64)) " of the " (counted(all, "match"))
                ", evenly spread from the highest score to the lowest. The full result has all of them."
            } @else {
                "All " (counted(all, "match")) ", from the highest score to the lowest. Anchors come last."
            }
        }
        (searchable_table(columns, html! { @for found in spread { (row(assessment, found)) } }))
    }
}

fn row(assessment: &Assessment<'_>, found: Match) -> Markup {
    let [source, target] = assessment.problem().graphs();
    let others =
        assessment.alignment().candidates(found.source).iter().filter(|other| other.0 != found.target);
    let is_anchor = assessment.is_anchor(found.source);
    html! {
        tr {
            td { bdi { (source.name(found.source)) } }
            td { bdi { (target.name(found.target)) } }
            td { @if is_anchor { "anchor" } @else { (score(found.score)) } }
            td {
                @for (place, &(other, value)) in others.take(RUNNERS_UP).enumerate() {
                    @if place > 0 { ", " }
                    bdi { (target.name(other)) } " " span.muted { "(" (score(value)) ")" }
                }
            }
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

fn score(value: f32) -> String {
    if value == 0.0 || value.abs() >= 0.001 { format!("{value:.3}") } else { format!("{value:.1e}") }
}
