//! The part for answering questions. Every question is in the page, and `review.js` shows one at a time.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};

use graphmate_align::Answer;
use graphmate_graph::{Cardinality, Graph, Side};
use graphmate_io::for_spreadsheet;
use maud::{Markup, PreEscaped, html};
use serde_json::json;

use super::cells::{score, shortened};
use super::differences::marked;
use crate::review::{Question, Records};
use crate::summary::{Assessment, without_namespace};

/// Each question takes a few tables.
const MOST_QUESTIONS: usize = 500;
const MOST_NEIGHBORS: usize = 8;
const MOST_COLUMNS: usize = 40;
const MOST_CHARACTERS: usize = 400;

pub(super) fn part(assessment: &Assessment<'_>) -> Option<Markup> {
    let questions = assessment.asked(assessment.questions_wanted().min(MOST_QUESTIONS));
    let sheet = Sheet::new(assessment);
    let data = data(assessment, &questions);
    // Browsers give all local files one store, so each set of questions needs a key of its own.
    let mut key = DefaultHasher::new();
    data.hash(&mut key);
    let button = |action: &str, key: &str, label: &str| {
        html! { button type="button" data-action=(action) aria-keyshortcuts=(key) { kbd { (key) } " " (label) } }
    };
    let content = html! {
        div #review data-review=(data) data-key=(format!("graphmate-review-{:x}", key.finish())) {
            p.muted {
                "These answers would settle the most. They stay in this browser until you save them. Give the \
                 saved file to the next run, as " code { "--answers answers.csv" } "."
            }
            div.controls {
                (button("yes", "y", "Yes, the same"))
                (button("no", "n", "No"))
                (button("none", "x", "No counterpart"))
                (button("clear", "u", "Undo"))
                (button("back", "k", "Back"))
                (button("next", "j", "Skip"))
                (button("save", "s", "Save answers"))
                label { kbd { "o" } " " input type="text" placeholder="Another target's id" aria-label="Another target's id"; }
            }
            p.status { output.place {} " " output.message aria-live="polite" {} }
            @for question in &questions { (sheet.question(question)) }
        }
        script { (PreEscaped(include_str!("review.js"))) }
    };
    (!questions.is_empty()).then_some(content)
}

/// The names as the answers file spells them. It starts with the answers that this run was given.
fn data(assessment: &Assessment<'_>, questions: &[Question]) -> String {
    let problem = assessment.problem();
    let name = |side: Side, node| for_spreadsheet(&problem.graphs()[side].name(node));
    let earlier = problem.answers().iter().map(|answer| match *answer {
        Answer::Yes(source, target) => [name(Side::Source, source), name(Side::Target, target), "yes".into()],
        Answer::No(source, target) => [name(Side::Source, source), name(Side::Target, target), "no".into()],
        Answer::None(Side::Source, node) => [name(Side::Source, node), String::new(), "none".into()],
        Answer::None(Side::Target, node) => [String::new(), name(Side::Target, node), "none".into()],
    });
    let questions = questions.iter().map(|Question { source, candidates }| {
        let targets: Vec<String> = candidates.iter().map(|it| name(Side::Target, it.0)).collect();
        json!({ "source": name(Side::Source, *source), "targets": targets })
    });
    let is_one_to_one = problem.cardinality() == Cardinality::OneToOne;
    json!({ "earlier": Vec::from_iter(earlier), "questions": Vec::from_iter(questions), "isOneToOne": is_one_to_one })
        .to_string()
}

struct Sheet<'a> {
    assessment: &'a Assessment<'a>,
    graphs: [&'a Graph; 2],
    records: Records<'a>,
    names: [Vec<&'a str>; 2],
    /// The columns that stand side by side.
    rows: Vec<[Option<usize>; 2]>,
}

impl<'a> Sheet<'a> {
    fn new(assessment: &'a Assessment<'a>) -> Self {
        let records = Records::of(assessment.problem());
        let names = Side::BOTH.map(|side| records.columns(side));
        let compared = assessment.alignment().findings().columns.iter().map(|it| &it.columns);
        let compared = compared.filter(|[source, target]| source.len() == target.len());
        let compared: Vec<_> = compared.flat_map(|[source, target]| source.iter().zip(target)).collect();
        let mut is_shown = vec![false; names[Side::Target].len()];
        let mut rows: Vec<[Option<usize>; 2]> = Vec::new();
        for (at, &name) in names[Side::Source].iter().enumerate() {
            let wanted = compared.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1);
            let other = names[Side::Target].iter().position(|&other| other == wanted);
            other.into_iter().for_each(|other| is_shown[other] = true);
            rows.push([Some(at), other]);
        }
        rows.extend((0..is_shown.len()).filter(|&at| !is_shown[at]).map(|at| [None, Some(at)]));
        Self { assessment, graphs: assessment.problem().graphs(), records, names, rows }
    }

    fn question(&self, Question { source, candidates }: &Question) -> Markup {
        html! {
            article hidden {
                div.candidates {
                    @for (place, &(target, value)) in (1..).zip(candidates) {
                        button type="button" {
                            kbd { (place) } " " bdi { (self.label(Side::Target, target)) }
                            " " span.muted { "(" (score(value)) ")" } " " span.given {}
                        }
                    }
                    @if candidates.is_empty() { span.muted { "There is no candidate. If you know its partner, type that one's id." } }
                }
                @for &(target, _) in candidates { (self.comparison(*source, Some(target))) }
                @if candidates.is_empty() { (self.comparison(*source, None)) }
            }
        }
    }

    fn comparison(&self, source: u32, target: Option<u32>) -> Markup {
        let nodes = [Some(source), target];
        let cells =
            Side::BOTH.map(|side| nodes[side].map(|node| self.records.cells(side, node)).unwrap_or_default());
        let rows = self.rows.iter().filter_map(|row| {
            let cell = |side: Side| cells[side].get(row[side]?).map(|cell| shortened(cell, MOST_CHARACTERS));
            let values = Side::BOTH.map(|side| cell(side).unwrap_or_default());
            let mut names: Vec<&str> =
                Side::BOTH.iter().filter_map(|&side| Some(self.names[side][row[side]?])).collect();
            names.dedup();
            values.iter().any(|value| !value.is_empty()).then(|| (names.join(" / "), values))
        });
        let has_edges =
            Side::BOTH.iter().any(|&side| nodes[side].is_some_and(|it| self.graphs[side].degree(it) > 0));
        let reasons =
            target.map(|target| self.assessment.reasons_in_words(source, target)).unwrap_or_default();
        html! {
            table.comparison {
                tr.sides { td {} @for side in Side::BOTH { th scope="col" { (side) } } }
                tr.ids {
                    th scope="row" { "id" }
                    @for side in Side::BOTH { td { @if let Some(node) = nodes[side] { bdi { (self.graphs[side].name(node)) } } } }
                }
                @for (name, [own, other]) in rows.take(MOST_COLUMNS) {
                    tr.values { th scope="row" { bdi { (name) } } td { bdi { (marked(&own, &other)) } } td { bdi { (marked(&other, &own)) } } }
                }
                @if has_edges {
                    tr.neighbors {
                        th scope="row" { "neighbours" small { "those in common are blue" } }
                        @for side in Side::BOTH { td { @if let Some(node) = nodes[side] { (self.neighbors(side, node, nodes[side.other()])) } } }
                    }
                }
                @if !reasons.is_empty() { tr.reasons { th scope="row" { "reasons" } td.muted colspan="2" { (reasons) } } }
            }
        }
    }

    /// A node's neighbours: first those whose match is a neighbour of `other`, and then the busiest.
    fn neighbors(&self, side: Side, node: u32, other: Option<u32>) -> Markup {
        let graph = self.graphs[side];
        let is_shared = |neighbor: u32| {
            let pair = other.zip(self.assessment.partner(side, neighbor));
            pair.is_some_and(|(other, partner)| self.graphs[side.other()].has_edge(other, partner))
        };
        // Those in common come in the same order on both sides.
        let in_source = |neighbor| {
            if side == Side::Source { Some(neighbor) } else { self.assessment.partner(side, neighbor) }
        };
        let mut all = graph.neighbors(node).to_vec();
        all.sort_by_cached_key(|&neighbor| match is_shared(neighbor) {
            true => (0, in_source(neighbor), Reverse(0)),
            false => (1, None, Reverse(graph.degree(neighbor))),
        });
        html! {
            @for &neighbor in all.iter().take(MOST_NEIGHBORS) { bdi.shared[is_shared(neighbor)] { (self.label(side, neighbor)) } " " }
            @if all.len() > MOST_NEIGHBORS { span.muted { "and " (all.len() - MOST_NEIGHBORS) " more" } }
        }
    }

    /// A node in a few words.
    fn label(&self, side: Side, node: u32) -> String {
        let cells = self.records.cells(side, node);
        let text = cells
            .iter()
            .find(|cell| cell.contains(char::is_alphabetic))
            .and_then(|cell| cell.split("; ").next());
        shortened(text.unwrap_or(without_namespace(&self.graphs[side].name(node))), 40)
    }
}
