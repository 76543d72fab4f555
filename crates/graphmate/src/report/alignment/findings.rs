//! The tables of what the aligner found out beyond the pairs.

use graphmate_graph::{Fork, RelationMatch, Side};
use graphmate_io::grouped;
use maud::{Markup, html};

use super::cells::{edges, node};
use crate::report::page::{MOST_ROWS, searchable_table, table};
use crate::summary::{Assessment, percent};

/// A table of more rows than this gets a search box.
const SEEN_AT_ONCE: usize = 12;

pub(super) fn contradicted_anchors(assessment: &Assessment<'_>) -> Option<Markup> {
    let row = |&(source, target): &(u32, u32)| {
        html! {
            (node(assessment, Side::Source, source))
            (node(assessment, Side::Target, target))
            (edges(&assessment.explain(source, target)))
        }
    };
    let caption = "The neighbours of these pairs are matched elsewhere. They were kept, as all anchors are.";
    let anchors = &assessment.alignment().findings().contradicted_anchors;
    listing(caption, &["Source", "Target", "Edges"], anchors.iter().map(row))
}

pub(super) fn forks(assessment: &Assessment<'_>) -> Option<Markup> {
    let row = |fork: &Fork| {
        html! {
            td { (fork.side) }
            (node(assessment, fork.side, fork.node))
            @for partner in fork.partners { (node(assessment, fork.side.other(), partner)) }
        }
    };
    let caption = "Find out which partner is right for one of these nodes, and give that pair as an anchor.";
    let columns = ["Graph", "Node", "In this solution", "In the rival"];
    listing(caption, &columns, assessment.alignment().findings().forks.iter().map(row))
}

pub(super) fn relations(assessment: &Assessment<'_>) -> Option<Markup> {
    let row = |RelationMatch { names, reversed, edges, shares }: &RelationMatch| {
        html! {
            @for name in names {
                td { @if let Some(name) = name { bdi { (name) } } @else { span.muted { "any edge" } } }
            }
            td.figure { (if *reversed { "reversed" } else { "same" }) }
            td.figure { (grouped(*edges as u64)) }
            @for &share in shares { td.figure { (percent(share.into())) } }
        }
    };
    let caption = "Types that meet in conserved edges more often than by chance. A share is of all the type's \
                   conserved edges, so two high shares mean one relation under two names.";
    let columns =
        ["Source type", "Target type", "Direction", "Conserved edges", "Source share", "Target share"];
    listing(caption, &columns, assessment.alignment().findings().relations.iter().map(row))
}

/// A caption above a table of each row's cells, unless there are no rows.
fn listing(caption: &str, columns: &[&str], rows: impl ExactSizeIterator<Item = Markup>) -> Option<Markup> {
    let count = rows.len();
    let rows = html! { @for cells in rows.take(MOST_ROWS) { tr { (cells) } } };
    let listing = html! {
        p.muted {
            (caption)
            @if count > MOST_ROWS {
                " These are the first " (grouped(MOST_ROWS as u64)) " of " (grouped(count as u64)) "."
            }
        }
        (if count > SEEN_AT_ONCE { searchable_table(columns, rows) } else { table(columns, rows) })
    };
    (count > 0).then_some(listing)
}
