use graphmate_graph::Side;
use graphmate_io::{FileError, ProblemFiles, ReadOptions, Reader};
use graphmate_metrics::Truth;
use graphmate_problem::{InputKind, Inputs, Problem};

use crate::{Folder, assert_fails};

/// A folder of two small graphs and these files, which may replace them.
fn files_of(files: &[(&str, &str)]) -> (Folder, ProblemFiles) {
    let folder = Folder::new();
    for (name, content) in
        [("source.edges", "a b\nb c\n"), ("target.edges", "x y\ny z\n")].iter().chain(files)
    {
        folder.file(name, content);
    }
    let files = ProblemFiles::in_folder(folder.path("")).unwrap();
    (folder, files)
}

fn read(files: &[(&str, &str)]) -> Result<(Problem<'static>, Option<Truth>), FileError> {
    Reader::default().problem(&files_of(files).1)
}

/// The source's text as `node:text`.
fn source_text(problem: &Problem<'_>) -> Vec<String> {
    let entries = problem.text().unwrap()[Side::Source].entries();
    entries.map(|(node, _, piece)| format!("{}:{piece}", problem.graphs()[0].name(node))).collect()
}

#[test]
fn a_folder_gives_the_whole_problem_and_its_truth() {
    let (problem, truth) = read(&[
        ("source.kinds.tsv", "node\tkind\na\tpaper\nb\tNA\nlone\tauthor\n"),
        ("target.kinds.csv", "x,paper\n"),
        ("anchors.tsv", "a x\ngone y\n"),
        ("forbidden.tsv", "b z\nb gone\n"),
        ("prior.tsv", "c z 0.5\n"),
        ("truth.tsv", "a x\nb y\ngone z\n"),
    ])
    .unwrap();
    assert_eq!(problem.sizes(), [4, 3]);
    let kinds = problem.kinds().unwrap()[Side::Source];
    assert_eq!([0, 1, 2, 3].map(|node| kinds.name(node)), [Some("paper"), None, None, Some("author")]);
    assert_eq!((problem.anchors(), problem.forbidden()), (&[(0, 0)][..], &[(1, 2)][..]));
    assert!(problem.prior().unwrap().triplets().eq([(2, 2, 0.5)]));
    assert_eq!(truth.unwrap(), Truth::new([(0, 0), (1, 1)]).with_unknown(1));
    assert!(read(&[("truth.tsv", "")]).unwrap().1.unwrap().is_empty());
}

#[test]
fn text_has_any_number_of_columns_and_rows() {
    for content in [
        "node\ttext\na\tAda King\na\t\"love 2000\nb\tBo, Jr.\"\nnew\tCy\n",
        "title,id,alias\nAda King,a,\"\"\"love 2000\"\n\"Bo, Jr.\"\"\",b,NA\n,new,Cy\n",
        "a\tAda King\t\"love 2000\nb\tBo, Jr.\"\nnew\tCy\n",
    ] {
        let (problem, _) = read(&[("source.text.txt", content), ("target.text.txt", "x Ada\n")]).unwrap();
        assert_eq!(
            source_text(&problem),
            ["a:Ada King", "a:\"love 2000", "b:Bo, Jr.\"", "new:Cy"],
            "{content}"
        );
    }
    let no_edges =
        [("source.edges", ""), ("source.text.txt", "p Ada King\nq Bo\n"), ("target.text.txt", "x Ada\n")];
    assert_eq!(source_text(&read(&no_edges).unwrap().0), ["p:Ada King", "q:Bo"]);
}

#[test]
fn records_are_known_by_their_ids_with_or_without_edges() {
    let text_of = |edges: &str, header: &str, row: &dyn Fn(usize) -> String| {
        let table = format!("{header}\n{}\n", Vec::from_iter((0..6).map(row)).join("\n"));
        let files = [("source.edges", edges), ("source.text.csv", &table), ("target.text.csv", "x,Ada\n")];
        source_text(&read(&files).unwrap().0).join(" ")
    };
    let name = |row: usize| ["Ada", "Bo", "Cy", "Di", "Ed", "Flo"][row];
    for edges in ["", "r0 r1\n"] {
        for header in ["record,name", "rec_id,full_name", "Nummer,Bezeichnung"] {
            let found = text_of(edges, header, &|row| format!("r{row},{}", name(row)));
            assert_eq!(found, "r0:Ada r1:Bo r2:Cy r3:Di r4:Ed r5:Flo", "{header} with {edges:?}");
        }
    }
    let after_index = text_of("r0 r1\n", ",record,name", &|row| format!("{row},r{row},{}", name(row)));
    assert_eq!(after_index, "r0:Ada r1:Bo r2:Cy r3:Di r4:Ed r5:Flo");
    for edges in ["", "0 1\n2 3\n4 5\n"] {
        let found = text_of(edges, ",paper_id,name", &|row| format!("{row},{},{}", 5 - row, name(row)));
        assert_eq!(found, "0:Flo 1:Ed 2:Di 3:Cy 4:Bo 5:Ada", "with {edges:?}");
    }
    let of_groups = text_of("0 1\n", ",group_id,name", &|row| format!("{row},{},{}", row % 2, name(row)));
    assert!(of_groups.ends_with("5:1 5:Flo"), "{of_groups}");
}

#[test]
fn terms_are_found_by_their_column_s_name() {
    let graph = crate::read("g", "a b\n").unwrap();
    for column in ["GO ID", "go_term", "Gene Ontology IDs"] {
        let (folder, mut terms) = (Folder::new(), Default::default());
        let file = folder.file("terms", format!("Entry\tSymbol\t{column}\na\tAAA\tGO:1; GO:2\n"));
        Reader::default().annotations(file, &graph, &mut terms).unwrap();
        assert!(terms.iter().eq(["GO:1", "GO:2"]), "{column}");
    }
}

#[test]
fn a_column_of_mostly_distinct_text_is_text_for_a_method_that_takes_it() {
    let table = |first: &str| {
        let rows = (0..20).map(|row| format!("{first}{row},Person {row},town {}\n", row % 3));
        format!("id,name,town\n{first},Ada,town 0\n{}", rows.collect::<String>())
    };
    let (_folder, files) =
        files_of(&[("source.features.csv", &table("a")), ("target.features.csv", &table("x"))]);
    let columns = |problem: &Problem<'_>| -> Vec<String> {
        problem.features().unwrap()[0].columns().unwrap().iter().map(ToString::to_string).collect()
    };
    let problem = Reader::default().problem(&files).unwrap().0;
    assert_eq!(columns(&problem), ["town=town 0", "town=town 1", "town=town 2"]);
    assert_eq!(source_text(&problem)[..2], ["a:Ada", "a0:Person 0"]);

    let (reader, inputs) = (Reader::default(), Inputs::of(&[InputKind::Features]));
    let problem = reader.problem_for(&files, inputs).unwrap().0;
    assert!(inputs.check("plain", &problem).is_ok() && columns(&problem).len() == 3);
    assert!(reader.reports()[2].notes.iter().any(|note| note.contains("left out") && note.ends_with("name")));

    let options = ReadOptions { categorical: vec!["name".into()], ..Default::default() };
    let problem = Reader::new(options).problem(&files).unwrap().0;
    assert!(problem.text().is_none() && columns(&problem).len() == 24);
}

#[test]
fn parts_that_do_not_fit_together_are_refused() {
    let kinds =
        |target| [("source.kinds.tsv", "a L\nb R\n"), ("target.kinds.tsv", target), ("anchors.tsv", "a x\n")];
    assert_fails(read(&kinds("x left\n")), &["source.kinds.tsv", "L, R", "left"]);
    assert_fails(read(&kinds("x R\n")), &["anchors.tsv", "kinds"]);
    assert_fails(read(&kinds("x L\nx R\n")), &["line 2", "line 1"]);
    assert_fails(read(&[("source.text.tsv", "a Ada\n")]), &["source.text.tsv", "target graph has none"]);
    assert_fails(read(&[("source.text.tsv", "p Ada\n")]), &["none of its names"]);
    assert_fails(
        read(&[("anchors.tsv", "a x\n"), ("forbidden.tsv", "a x\n")]),
        &["forbidden.tsv", "anchored"],
    );
}
