//! The cells that the page's tables share.

use graphmate_graph::Side;
use maud::{Markup, html};

use crate::summary::{Assessment, Explanation};

const RUNNERS_UP: usize = 3;
/// A node's text may be a whole abstract.
const MOST_CHARACTERS: usize = 160;

/// A node's name, above its text.
pub(super) fn node(assessment: &Assessment<'_>, side: Side, node: u32) -> Markup {
    html! {
        td {
            bdi { (assessment.problem().graphs()[side].name(node)) }
            @if let Some(text) = assessment.text(side, node) { small { bdi { (shortened(&text, MOST_CHARACTERS)) } } }
        }
    }
}

pub(super) fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

pub(super) fn edges(why: &Explanation<'_>) -> Markup {
    let missing: usize = why.missing.iter().sum();
    html! { td.figure { (why.conserved) " conserved" @if missing > 0 { small { (missing) " missing" } } } }
}

/// Each kind of evidence that says anything.
pub(super) fn evidence(why: &Explanation<'_>) -> Markup {
    html! {
        td.figure {
            @for (kind, ratio) in why.evidence.iter().filter(|term| term.1.abs() >= 0.05) {
                div.wrong[*ratio < 0.0] { (kind) (format!(" {ratio:+.1}")) }
            }
        }
    }
}

/// A source node's best candidates but for `target`.
pub(super) fn runners_up(assessment: &Assessment<'_>, source: u32, target: u32) -> Markup {
    let names = assessment.problem().graphs()[Side::Target];
    let others = assessment.alignment().candidates(source).iter().filter(|other| other.0 != target);
    html! {
        td {
            @for (place, &(other, value)) in others.take(RUNNERS_UP).enumerate() {
                @if place > 0 { ", " }
                bdi { (names.name(other)) } " " span.muted { "(" (score(value)) ")" }
            }
        }
    }
}

pub(super) fn score(value: f32) -> String {
    if value == 0.0 || value.abs() >= 0.001 { format!("{value:.3}") } else { format!("{value:.1e}") }
}
