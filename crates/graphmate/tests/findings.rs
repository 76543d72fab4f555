//! The words, the tables and the page for what an aligner found out. The findings are made by hand.
#![cfg(feature = "report")]

use graphmate::align::{AlignError, InputKind, Inputs, Naming};
use graphmate::graph::{EdgeReason, Findings, Fork, Reasons, RelationMatch, Rows, Text};
use graphmate::io::Output;
use graphmate::prelude::*;
use graphmate::summary::Table;
use serde_json::json;

/// Matches a, b, c and d to w, x, y and z, and leaves e and v out.
struct Given(Findings);

impl Aligner for Given {
    fn name(&self) -> &str {
        "given"
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(InputKind::ALL)
    }

    fn solve(&self, _: &Problem<'_>, _: &dyn Observer) -> Result<Alignment, AlignError> {
        let rows: [&[(u32, f32)]; 5] =
            [&[(1, 1.0)], &[(2, 0.75), (0, 0.125)], &[(3, 0.5), (0, 0.25)], &[(4, 0.875)], &[(4, 0.0625)]];
        let candidates = Rows::build(5, |source, row| row.extend(rows[source]));
        let alignment = Alignment::from_candidates(candidates, 5).unwrap().with_confidences();
        Ok(alignment.with_findings(self.0.clone()).unwrap())
    }
}

fn findings() -> Findings {
    let mut findings = Findings::default();
    findings.verdict = Verdict::Found;
    findings.overlap = Some(3.8);
    findings.has_counterpart = [vec![1.0, 1.0, 1.0, 1.0, 0.25], vec![0.5, 1.0, 1.0, 1.0, 1.0]];
    findings.contested = 2;
    findings.forks = vec![Fork { side: Side::Target, node: 3, partners: [2, 1] }];
    findings.contradicted_anchors = vec![(0, 1)];
    let names = [Some("<b>wrote".into()), Some("http://e.org/author".into())];
    findings.relations = vec![RelationMatch { names, reversed: true, edges: 2, shares: [1.0, 0.5] }];
    findings.equal_names = 3;
    let edges = EdgeReason { pair: [1, 2], conserved: 1, missing: [1, 0], evidence: 4.256 };
    findings.reasons = Reasons::new(vec![edges], vec![("text".into(), vec![-1.5])]).unwrap();
    findings
}

fn assess(findings: Findings) -> Assessment<'static> {
    let source = Graph::from_named_edges([("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")]).unwrap();
    let target = Graph::from_named_edges([("w", "z"), ("x", "y"), ("y", "z"), ("v", "z")]).unwrap();
    let text = |node, text| Text::new(5, [(node, "title", text)]).unwrap();
    let problem = Problem::new(source, target).with_naming(Naming::Equal).with_anchors(&[(0, 1)]).unwrap();
    let problem = problem.with_text(text(1, "=1+1\n<i>two"), text(0, "left out")).unwrap();
    Assessment::run(&Given(findings), problem, &Silent).unwrap()
}

/// The rows as they are written, with bars between the cells.
fn written(table: Table<'_>) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    table.write(&Output::new(file.path(), &[]).unwrap()).unwrap();
    std::fs::read_to_string(file.path()).unwrap().lines().map(|row| row.replace('\t', "|")).collect()
}

#[test]
fn the_summary_gives_each_finding_in_words_and_figures() {
    let summary = assess(findings()).summary();
    let (words, figures) = (summary.to_words(&[]), summary.figures());
    for sentence in [
        "Evidence: edges, text, 3 equal names and 1 anchor.\n",
        "share about 4 nodes: 80.0% of the source and 80.0% of the target.",
        r#""<b>wrote" = "author" reversed."#,
        r#"the score of 2 matches. An anchor would decide: the target's "y" is "c" or "b"."#,
        r#"against 1 of 1 anchor: "a" = "w"."#,
    ] {
        assert!(words.contains(sentence), "{words} lacks {sentence}");
    }
    assert_eq!((summary.warnings().count(), summary.alarms().count()), (2, 0));
    assert_eq!(figures["evidence"], json!(["edges", "text", "names", "anchors"]));
    assert_eq!(figures["contradicted_anchors"], json!([["a", "w"]]));
    assert_eq!(
        figures["deciding_nodes"],
        json!([{ "graph": "target", "node": "y", "partners": ["c", "b"] }])
    );
}

#[test]
fn nothing_is_claimed_that_was_not_found() {
    let assessment = assess(Findings::default());
    let words = assessment.summary().to_words(&[]);
    assert!(words.contains("Evidence: edges, text and 1 anchor. The nodes' names did not count"), "{words}");
    let page = graphmate::report::alignment(&assessment, &[]).unwrap();
    for claim in
        ["share about", "rival", "speak against", "contradict", "types that correspond", "<th>Evidence"]
    {
        assert!(!words.contains(claim) && !page.contains(claim), "{claim}");
    }
    assert_eq!(assessment.relations().count(), 0);
}

#[test]
fn a_row_has_the_aligners_reasons_or_else_the_edges_of_the_matching() {
    let assessment = assess(findings());
    assert_eq!(
        written(assessment.explained(None)),
        [
            "source|target|score|conserved_edges|missing_in_target|missing_in_source|edges_evidence|\
             text_evidence|runner_up|runner_up_score|source_text|target_text",
            "a|w|1|0|1|1||||||",
            "b|x|0.75|1|1|0|4.26|-1.5|v|0.125|'=1+1 <i>two|",
            "c|y|0.5|2|0|0|||v|0.25||",
            "d|z|0.875|1|0|1||||||",
        ]
    );
    let ranked = written(assessment.explained(Some(2)));
    assert!(ranked[0].starts_with("source|target|score|rank|conserved_edges"));
    assert_eq!((ranked.len(), &*ranked[5]), (8, "c|v|0.25|2|1|1|0|||y|0.5||left out"));
}

#[test]
fn the_unmatched_nodes_are_those_of_both_graphs_and_follow_the_least_score() {
    let assessment = assess(findings());
    assert_eq!(
        written(assessment.unmatched()),
        [
            "graph|node|has_counterpart|candidate|candidate_score|text",
            "source|e|0.25|z|0.0625|",
            "target|v|0.5|c|0.25|left out"
        ]
    );
    assert_eq!(assessment.with_min_score(0.8).unmatched().count(), 6);
}

#[test]
fn relations_have_a_table_and_the_page_shows_every_finding_as_text() {
    let assessment = assess(findings());
    assert_eq!(written(assessment.relations())[1], "<b>wrote|http://e.org/author|reversed|2|1|0.5");
    let page = graphmate::report::alignment(&assessment, &[]).unwrap();
    for part in [
        "<h2>Anchors that the edges contradict",
        "In the rival",
        "<bdi>&lt;b&gt;wrote</bdi>",
        "edges +4.3",
        "text -1.5",
        "1 conserved<small>1 missing",
        "&lt;i&gt;two",
    ] {
        assert!(page.contains(part), "{part} is missing");
    }
    assert!(!page.contains("<b>") && !page.contains("<i>"));
}

#[test]
fn a_kind_that_one_graph_lacks_is_named() {
    let graph = generate::path(5).unwrap();
    let kinds = |other| graphmate::graph::Kinds::new(5, [(0, "paper"), (1, other)]).unwrap();
    let problem = Problem::new(&graph, &graph).with_kinds(kinds("Author"), kinds("paper")).unwrap();
    let summary = Assessment::run(&Given(Findings::default()), problem, &Silent).unwrap().summary();
    let lone = summary.sentences().iter().filter(|sentence| sentence.starts_with("No "));
    assert!(lone.eq([r#"No target node is of the source's kind "Author"."#]));
}
