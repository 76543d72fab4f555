//! The parts of a self-contained HTML report. `maud` escapes all text that is put into them.

mod plot;

use graphmate_io::FileReport;
use maud::{DOCTYPE, Markup, PreEscaped, html};
pub(crate) use plot::{Plot, histogram};

use crate::summary::Summary;

/// A plot or a picture could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("the report could not be drawn: {0}")]
pub struct ReportError(#[from] Box<dyn std::error::Error + Send + Sync>);

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The page may load nothing, so it is the same offline.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// More rows than this in a table make a browser slow.
pub(crate) const MOST_ROWS: usize = 5000;

/// A whole page, with the styles and the script behind [`searchable_table`].
pub(crate) fn page(title: &str, subtitle: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) @if !subtitle.is_empty() { ": " (subtitle) } }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { h1 { (title) } p { (subtitle) } }
                main { (body) }
                footer { "Made by graphmate " (env!("CARGO_PKG_VERSION")) }
                script { (PreEscaped(include_str!("search.js"))) }
            }
        }
    };
    page.into_string()
}

/// A part of the page under a heading.
pub(crate) fn section(heading: &str, content: Markup) -> Markup {
    html! { section { h2 { (heading) } (content) } }
}

/// The summary's warnings, each in a box.
pub(crate) fn warnings(summary: &Summary) -> Markup {
    html! { @for warning in summary.warnings() { p.warning { (warning) } } }
}

/// The summary's other sentences, as a list.
pub(crate) fn sentences(summary: &Summary) -> Markup {
    let others =
        summary.sentences().iter().filter(|sentence| summary.warnings().all(|warning| warning != *sentence));
    html! { ul { @for sentence in others { li { (sentence) } } } }
}

/// A row of large figures, each a `(value, label)`.
pub(crate) fn tiles(figures: &[(String, String)]) -> Markup {
    html! { div.tiles { @for (value, label) in figures { div { strong { (value) } span { (label) } } } } }
}

/// A plot with its title and a line on how to read it. Put several in a `div.figures`.
pub(crate) fn figure(title: &str, drawing: Markup, caption: &str) -> Markup {
    html! { figure { h3 { (title) } (drawing) figcaption { (caption) } } }
}

/// The section on what each file held and what was skipped.
pub(crate) fn files(reports: &[FileReport]) -> Markup {
    let rows = html! {
        @for report in reports {
            tr {
                td { (report.file) } td { (report.format) } td { (report.content) }
                td { @for note in &report.notes { div { (note) } } }
            }
        }
    };
    let columns = ["File", "Format", "Content", "Skipped or assumed"];
    html! { @if !reports.is_empty() { (section("What was read", table(&columns, rows))) } }
}

/// A table of `tr` rows.
pub(crate) fn table(columns: &[&str], rows: Markup) -> Markup {
    html! { table { thead { tr { @for column in columns { th { (column) } } } } tbody { (rows) } } }
}

/// The same, with a search box above it.
pub(crate) fn searchable_table(columns: &[&str], rows: Markup) -> Markup {
    html! {
        div.searchable {
            input type="search" placeholder="Search for a name or text" aria-label="Search the table";
            output aria-live="polite" {}
            div.scroll { (table(columns, rows)) }
        }
    }
}
