//! Questions, and what their answers do.

use graphmate::align::Answer;
use graphmate::anneal::Anneal;
use graphmate::graph::{Field, Fields, Rows, Side};
use graphmate::io::{Output, Reader};
use graphmate::prelude::*;
use graphmate::review::questions;

/// Each source node has the target of its own number as its one candidate.
fn diagonal(scores: &[f32]) -> Alignment {
    let candidates = Rows::build(scores.len(), |node, row| row.push((node as u32, scores[node])));
    Alignment::from_candidates(candidates, scores.len()).unwrap().with_confidences()
}

fn sources(problem: &Problem<'_>, alignment: &Alignment, count: usize) -> Vec<u32> {
    questions(problem, alignment, count).iter().map(|question| question.source).collect()
}

#[test]
fn records_are_asked_about_where_the_odds_are_even_and_only_once() {
    let rows = Graph::from_edges(5, [(0, 0); 0]).unwrap();
    let (problem, alignment) = (Problem::new(&rows, &rows), diagonal(&[1.0, 0.1, 0.55, 0.8, 0.4]));
    assert_eq!(sources(&problem, &alignment, 9), [2, 4, 3, 1]);
    let answers = [Answer::Yes(2, 2), Answer::No(4, 4), Answer::None(Side::Source, 3)];
    assert_eq!(sources(&problem.with_answers(&answers).unwrap(), &alignment, 9), [1]);
}

#[test]
fn where_nothing_has_caught_on_the_hubs_are_asked_about() {
    let graph = generate::power_law(300, 1).unwrap();
    let mut degrees: Vec<usize> = graph.nodes().map(|node| graph.degree(node)).collect();
    degrees.sort_unstable();
    let mut findings = graphmate::graph::Findings::default();
    findings.verdict = Verdict::Unrelated;
    let asked =
        sources(&Problem::new(&graph, &graph), &diagonal(&[0.01; 300]).with_findings(findings).unwrap(), 5);
    assert!(asked.len() == 5 && asked.iter().all(|&node| graph.degree(node) >= degrees[290]));
}

#[test]
fn aligners_keep_every_sort_of_answer_even_against_an_exact_copy() {
    let graph = generate::power_law(80, 1).unwrap();
    let answers =
        [Answer::Yes(10, 11), Answer::No(0, 0), Answer::None(Side::Source, 1), Answer::None(Side::Target, 2)];
    let aligners: [&dyn Aligner; 2] = [&Belief::default(), &Anneal { effort: 0.05, ..Anneal::default() }];
    for (aligner, answers) in aligners.into_iter().flat_map(|it| [(it, &answers[..]), (it, &answers[2..])]) {
        let alignment = aligner.align(&Problem::new(&graph, &graph).with_answers(answers).unwrap()).unwrap();
        let partner = |source| alignment.match_of(source).map(|found| found.target);
        assert!(
            partner(1).is_none() && alignment.matches().all(|found| found.target != 2),
            "{}",
            aligner.name()
        );
        assert!(answers.len() == 2 || (partner(10) == Some(11) && partner(0) != Some(0)));
    }
}

#[test]
fn answers_that_contradict_each_other_are_refused() {
    let path = generate::path(3).unwrap();
    for other in
        [Answer::No(0, 1), Answer::Yes(2, 1), Answer::None(Side::Target, 1), Answer::None(Side::Source, 3)]
    {
        let problem = Problem::new(&path, &path).with_answers(&[other]);
        assert!(problem.and_then(|problem| problem.with_answers(&[Answer::Yes(0, 1)])).is_err(), "{other:?}");
    }
}

#[test]
fn a_filled_in_table_reads_back_and_holds_no_formula() {
    let names = ["007", "7", "=1+1", "'a", "MARCH1", "12345678901234567890", "a,\"b\""];
    let graph = Graph::from_edges(7, [(0, 0); 0]).unwrap().with_names(names.iter().collect()).unwrap();
    let notes = Field::text("note", 7, (0..7).map(|node| (node, "@SUM(A1)"))).unwrap();
    let table = Fields::new(7, vec![notes]).unwrap();
    let problem = Problem::new(&graph, &graph).with_fields(&table, &table).unwrap();
    let assessment = Assessment::new(problem, diagonal(&[0.5; 7])).unwrap().with_min_score(0.9);
    let folder = tempfile::tempdir().unwrap();
    for (name, separator) in [("q.csv", ','), ("q.tsv", '\t')] {
        let path = folder.path().join(name);
        assessment.questions(9).write(&Output::new(&path, &[]).unwrap()).unwrap();
        let written = std::fs::read_to_string(&path).unwrap();
        assert!(written.contains("source_note") && written.contains("'@SUM"));
        let mut cells = written.split([separator, '\n']).map(|cell| cell.trim_start_matches('"'));
        assert!(
            cells.all(|cell| !cell.starts_with(['=', '@']) && !names[4..6].contains(&cell) && cell != "007")
        );

        let filled =
            written.replace(&format!("{separator}{separator}0.5"), &format!("{separator}Yes {separator}0.5"));
        std::fs::write(&path, format!("\u{feff}{}", filled.replace('\n', "\r\n"))).unwrap();
        let answers = Reader::default().answers(&path, &graph, &graph).unwrap();
        assert!(
            answers.len() == 7 && (0..7).all(|node| answers.contains(&Answer::Yes(node, node))),
            "{written}"
        );
    }
}

#[test]
fn a_faulty_table_of_answers_names_the_line_and_the_cause() {
    let graph = generate::path(3).unwrap().with_names(["a", "b", "c"].iter().collect()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let read = |content: &str| {
        std::fs::write(folder.path().join("a.csv"), content).unwrap();
        Reader::default()
            .answers(folder.path().join("a.csv"), &graph, &graph)
            .map_err(|error| error.to_string())
    };
    let answers = read("Answer;source;target\nn;a;b\nnone;b;a\nNONE;;c\n;c;c\n").unwrap();
    assert_eq!(answers, [Answer::No(0, 1), Answer::None(Side::Source, 1), Answer::None(Side::Target, 2)]);
    for (row, word) in [("a,b,maybe", "yes, no, none"), ("a,z,yes", "\"z\""), ("a,,yes", "target")] {
        let message = read(&format!("source,target,answer\n{row}\n")).unwrap_err();
        assert!(message.contains("line 2") && message.contains(word), "{message}");
    }
    assert!(read("source,target\na,b\n").unwrap_err().contains("\"answer\""));
}
