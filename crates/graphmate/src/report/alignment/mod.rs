//! The page about an alignment.

mod cells;
mod columns;
mod differences;
mod drawing;
mod findings;
mod matches;
mod region;
mod review;

use graphmate_io::{FileReport, grouped};
use graphmate_metrics::Truth;
use maud::{Markup, html};

use crate::report::page::{self, Plot, ReportError, Result, figure, histogram, section};
use crate::summary::{Assessment, percent};

const RELIABILITY_BINS: usize = 10;
/// A bin with fewer matches says too little to be drawn.
const FEWEST_IN_BIN: usize = 5;

/// Makes a section's content, unless there is nothing to show.
type Content = fn(&Assessment<'_>) -> Result<Option<Markup>>;

/// The sections below the summary.
const SECTIONS: &[(&str, Content)] = &[
    ("Anchors that the edges contradict", |assessment| Ok(findings::contradicted_anchors(assessment))),
    ("Nodes that would decide between rival solutions", |assessment| Ok(findings::forks(assessment))),
    ("Review the doubtful matches", |assessment| Ok(review::part(assessment))),
    ("How far to trust it", plots),
    ("How the columns were compared", |assessment| Ok(columns::compared(assessment))),
    ("The best-conserved region", |assessment| {
        has_edges(assessment).then(|| drawing::draw(assessment)).transpose()
    }),
    ("Edge types that correspond", |assessment| Ok(findings::relations(assessment))),
    ("Matches", |assessment| Ok(Some(matches::table(assessment)))),
];

/// The page about an alignment: its summary, questions to answer, how far to trust it, its best region, and a table of its
/// matches to search. `files` are the reports of the files that were read, the two graphs first, if any were.
pub fn alignment(
    assessment: &Assessment<'_>,
    files: &[FileReport],
) -> std::result::Result<String, ReportError> {
    let summary = assessment.summary();
    let body = html! {
        (page::warnings(&summary))
        (headline(assessment))
        (section("Summary", html! { (page::sentences(&summary)) (glossary(assessment)) }))
        @for (heading, content) in SECTIONS {
            @if let Some(content) = content(assessment)? { (section(heading, content)) }
        }
        (page::files(files))
    };
    let graphs: Vec<&str> = files.iter().take(2).map(|file| file.file.as_str()).collect();
    Ok(page::page("Alignment report", &graphs.join(" → "), body))
}

fn has_edges(assessment: &Assessment<'_>) -> bool {
    assessment.problem().graphs().iter().all(|graph| graph.edge_count() > 0)
}

fn headline(assessment: &Assessment<'_>) -> Markup {
    let alignment = assessment.alignment();
    let nodes = format!("of {} source nodes matched", grouped(alignment.source_count() as u64));
    let mut tiles = vec![(grouped(alignment.matches().count() as u64), nodes)];
    if let Some(counts) = assessment.counts() {
        let beyond = if assessment.problem().anchors().is_empty() { "" } else { " beyond the anchors" };
        tiles.push((grouped(counts.confident as u64), format!("confident matches{beyond}")));
    }
    if has_edges(assessment) {
        tiles.push((percent(assessment.structure().edge_correctness), "of source edges conserved".into()));
    }
    if let Some(truth) = assessment.truth().filter(|truth| !truth.is_empty()) {
        tiles.push((percent(truth.matching(alignment).recall), "of true pairs matched".into()));
    }
    page::tiles(&tiles)
}

fn glossary(assessment: &Assessment<'_>) -> Markup {
    html! {
        p.muted {
            @if has_edges(assessment) {
                "An edge is conserved if its ends are matched to the ends of an edge. ICS is the conserved share \
                 of the target's edges between matched nodes, S3 counts the lost edges of both graphs, and MNC \
                 is how well the neighbours of a match agree. Each is 1 for a perfect copy. "
            }
            @if assessment.truth().is_some() {
                "Recall is the share of true pairs that were matched, and precision the share of the matches \
                 that the truth confirms. Hits@k is the share of true targets among the first k candidates, \
                 and MRR the mean of one over their rank."
            }
        }
    }
}

fn plots(assessment: &Assessment<'_>) -> Result<Option<Markup>> {
    let mut figures = vec![score_histogram(assessment)?];
    if let Some(truth) = assessment.truth().filter(|truth| !truth.is_empty()) {
        figures.push(hits_curve(assessment, truth)?);
    }
    if let Some(truth) =
        assessment.truth().filter(|truth| truth.can_judge() && assessment.alignment().has_confidences())
    {
        figures.push(reliability_plot(assessment, truth)?);
    }
    Ok(Some(html! { div.figures { @for figure in figures { (figure) } } }))
}

fn score_histogram(assessment: &Assessment<'_>) -> Result<Markup> {
    let scores = assessment.new_matches().map(|found| found.score);
    if assessment.alignment().has_confidences() {
        let caption =
            "The estimated chance that each match is right. Bars on the right are matches to rely on.";
        return Ok(figure("Scores", histogram(scores, 0.0..1.0, "score", "matches")?, caption));
    }
    let range = scores.clone().fold(0.0, f32::min).into()..scores.clone().fold(0.0, f32::max).into();
    let caption = "Higher is better, on this method's own scale. These are not probabilities.";
    Ok(figure("Scores", histogram(scores, range, "score", "matches")?, caption))
}

fn hits_curve(assessment: &Assessment<'_>, truth: &Truth) -> Result<Markup> {
    let ranking = truth.ranking(assessment.alignment());
    let depth = ranking.depth().clamp(10, 100);
    let points = (1..=depth).map(|k| (k as f64, ranking.hits_at(k))).collect();
    let plot = Plot { x_label: "k", y_label: "share of true pairs", x: 1.0..depth as f64, y: 0.0..1.0 };
    let caption = "How often the true target is among a node's first k candidates.";
    Ok(figure("Hits@k", plot.lines(&[("Hits@k", points)])?, caption))
}

fn reliability_plot(assessment: &Assessment<'_>, truth: &Truth) -> Result<Markup> {
    let bins = truth.reliability(assessment.alignment()).bins(RELIABILITY_BINS);
    let full = bins.iter().filter(|bin| bin.count >= FEWEST_IN_BIN);
    let points: Vec<(f64, f64)> = full.map(|bin| (bin.mean_confidence, bin.share_right)).collect();
    let plot = Plot { x_label: "score", y_label: "share that is right", x: 0.0..1.0, y: 0.0..1.0 };
    let caption = format!(
        "On the grey line, a score means what it says; below it, it is too high. Each dot is at least \
         {FEWEST_IN_BIN} matches."
    );
    Ok(figure("Reliability", plot.against_diagonal(&points)?, &caption))
}
