//! Tables of nodes as typed columns, and two tables of records as a problem.

use graphmate_graph::{Cardinality, Field, Fields, Storage};
use graphmate_io::{
    FileError, GraphFiles, Held, HeldInput, HeldTable, ProblemFiles, ReadOptions, Reader, Role,
};
use graphmate_problem::{InputKind, Inputs};

use crate::{Folder, assert_fails, describe, outcome};

/// Each row as `id: value; value`.
fn rows_of(files: GraphFiles, options: ReadOptions) -> Result<(Vec<String>, Fields), FileError> {
    let (graph, attributes) =
        Reader::new(options).graphs_for(&[files], Inputs::of(&[InputKind::Fields]))?.remove(0);
    let fields = (*attributes.fields.unwrap()).clone();
    Ok((graph.nodes().map(|node| format!("{}: {}", graph.name(node), fields.joined(node))).collect(), fields))
}

fn records(content: &str, id_column: &[&str]) -> Result<(Vec<String>, Fields), FileError> {
    let options =
        ReadOptions { id_column: id_column.iter().map(|&name| name.into()).collect(), ..Default::default() };
    rows_of(GraphFiles::of_table(Folder::new().file("t.csv", content)), options)
}

/// The type and the values of a column with these cells.
fn column(cells: &[&str]) -> (Storage, String) {
    let rows = cells.iter().enumerate().map(|(row, cell)| format!("r{row}\tx\t{cell}\n"));
    let fields = records(&format!("id\tother\tcolumn\n{}", String::from_iter(rows)), &[]).unwrap().1;
    let column = fields.get("column").unwrap();
    (column.storage(), Vec::from_iter((0..cells.len() as u32).map(|node| column.joined(node))).join("|"))
}

#[test]
fn a_column_has_the_type_that_keeps_all_it_says() {
    use Storage::{Number, Text, Whole};
    for (cells, storage, values) in [
        (&["9007199254740993", "-4", "", "na", "-"][..], Whole, "9007199254740993|-4|||"),
        (&["1.5", "2", "NaN", "1e-3", "#DIV/0!"], Number, "1.5|2||0.001|"),
        (&["1,5", "2"], Number, "1.5|2"),
        (&["$1,200.50", "-$3", "£12"], Number, "1200.5|-3|12"),
        (&["1.200,50 €", "3,25 €"], Number, "1200.5|3.25"),
        (&["1,200", "3,400"], Text, "1,200|3,400"),
        (&["01234", "56789", "NULL"], Text, "01234|56789|"),
        (&["+4712345678", "4712345679"], Text, "+4712345678|4712345679"),
        (&["12345678901234567890123", "1"], Text, "12345678901234567890123|1"),
        (&["Na", "Null", "Nan", "NA", "N/A", "-"], Text, "Na|Null|Nan|||-"),
        (&["NO", "NA", "DE"], Text, "NO|NA|DE"),
    ] {
        assert_eq!(column(cells), (storage, values.into()));
    }
}

#[test]
fn rows_go_by_their_ids_or_else_by_their_numbers() {
    let (by_id, by_number) = (["c7: Ada; 1815", "c9: Bo; 1980"], ["1: Ada; 1815", "2: Bo; 1980"]);
    for (content, expected) in [
        ("id,name,born\nc9,Bo,1980\nc7,Ada,1815\n", by_id),
        ("name;ID;born\nAda;c7;1815\nBo;c9;1980\n", by_id),
        ("customer_id,name,born\nc7,Ada,1815\nc9,Bo,1980\n", by_id),
        (",customer_id,name,born\n0,c7,Ada,1815\n1,c9,Bo,1980\n", by_id),
        (",name,born\nc7,Ada,1815\nc9,Bo,1980\n", by_id),
        ("c7,Ada,1815\nc9,Bo,1980\n", by_id),
        ("Our customers\n\nid,name,born\nc7,Ada,1815\nc9,Bo,1980\nTotal,,3795\n", by_id),
        ("name,born\nAda,1815\nBo,1980\n", by_number),
        ("Exported today\nname,born\nAda,1815\nBo,1980\n", by_number),
        ("Ada,1815\nBo,1980\n", by_number),
        ("name,born\nAda,1815\nBo,1980\nTotal,\n", by_number),
        ("full name\nAda King\nBo Li\n", ["1: Ada King", "2: Bo Li"]),
        ("group_id,name\ng,Ada\ng,Bo\n", ["1: g; Ada", "2: g; Bo"]),
    ] {
        assert_eq!(records(content, &[]).expect(content).0, expected, "in {content:?}");
    }
    let table = "tax_id,name,no\n5,Ada,a\n6,Bo,b\n";
    assert_eq!(records(table, &["nr", "no"]).unwrap().0, ["a: 5; Ada", "b: 6; Bo"]);
    assert_eq!(records(table, &["none"]).unwrap().0, ["1: 5; Ada; a", "2: 6; Bo; b"]);
    assert_fails(records(table, &["nr"]), &["no column \"nr\"", "tax_id"]);
    assert_fails(records("id,name,born\na,Ada,1815\nb,Bo\n", &[]), &["line 3", "born"]);
    assert_fails(records("id,name\na,Ada\n,Bo\n", &[]), &["line 3"]);
    assert_fails(records("id,name\n1.23457E+17,Ada\n1.23457E+17,Bo\n", &[]), &["line 2", "lost"]);
}

#[test]
fn several_rows_of_one_id_give_their_distinct_values() {
    let rows = records("id,name,born\na,Genève,1\nb,Oslo,2\na,Genf,1\na,Genève,\n", &[]).unwrap().0;
    assert_eq!(rows, ["a: Genève; Genf; 1", "b: Oslo; 2"]);
}

#[test]
fn two_tables_with_edges_and_shared_targets_are_a_problem() {
    let folder = Folder::new();
    let mut files = ProblemFiles::of_tables(
        folder.file("s.csv", "name,person_id\nAda,p\nBo,q\nCy,r\n"),
        folder.file("t.csv", "who,town\nA. King,London\nB. Li,Xian\n"),
    );
    files.graphs[0].graph = folder.file("s.edges", "p q\nq z\n");
    files.anchors = Some(folder.file("anchors", "p 1\nq 1\n"));
    assert_fails(Reader::default().problem(&files), &["anchored to two"]);
    files.cardinality = Cardinality::ManyToOne;
    let reader = Reader::default();
    let problem = reader.problem(&files).unwrap().0;
    assert_eq!(problem.graphs().map(describe), ["p-q q-z r", "1 2"]);
    assert_eq!(problem.fields().unwrap().map(|fields| fields.joined(1)), ["Bo", "B. Li; Xian"]);
    assert_eq!(problem.anchors(), [(0, 0), (1, 0)]);
    let plan = reader.reports().remove(1).plan.unwrap();
    assert_eq!(plan.to_string(), "comma separated, a header; value: name; id: person_id");
}

#[test]
fn a_method_that_takes_fields_gets_features_only_from_a_matrix() {
    let (folder, inputs) = (Folder::new(), Inputs::of(&[InputKind::Fields, InputKind::Features]));
    let read = |features: &str| {
        let (features, text) = (Some(folder.file("f", features)), Some(folder.file("t", "p Ada King\n")));
        let files = GraphFiles { features, text, ..GraphFiles::new(folder.file("g", "p q\n")) };
        let attributes = Reader::default().graphs_for(&[files], inputs).unwrap().remove(0).1;
        (attributes.fields.unwrap().joined(0), attributes.features.is_some(), attributes.text.is_some())
    };
    assert_eq!(read("id,code\np,900000001\nq,900000002\n"), ("900000001; Ada King".into(), false, false));
    assert_eq!(read("p 1:1\nq 2:1\n"), ("Ada King".into(), true, false));
    assert_eq!(read("p 1 2 3 4\nq 5 6 7 8\n"), ("Ada King".into(), true, false));
}

#[test]
fn records_are_not_taken_for_edges() {
    for content in [
        "id,name\na,Ada\nb,Bo\nc,Cy\n",
        "id,memo,date,amount\ns0,rent,2020-01-01,3.5\ns1,food,2020-01-02,2\n",
        "first_name,surname,born\nAda,King,1815\nBo,Li,1980\n",
    ] {
        assert!(outcome("t.csv", content, |_| {}).contains("use `link`"), "{content}");
    }
    assert_eq!(outcome("t.csv", "id,parent_id\n1,2\n2,3\n3,4\n", |_| {}), "1-2 2-3 3-4");
}

#[test]
fn a_typed_table_in_memory_is_taken_as_it_is() {
    let held = |columns: Vec<Field>| {
        let table =
            HeldTable { fields: Fields::new(2, columns).unwrap(), has_header: true, ..Default::default() };
        ReadOptions { held: Held::new([("frame", HeldInput::Fields(table))]), ..Default::default() }
    };
    let words = |name, cells: [&str; 2]| Field::text(name, 2, (0..).zip(cells)).unwrap();
    let numbers = |name, cells: [f64; 2]| Field::numbers(name, 2, (0..).zip(cells)).unwrap();
    let options = held(vec![numbers("id", [7.0, 3.0]), words("code", ["12", "NA"])]);
    let (rows, fields) = rows_of(GraphFiles::of_table("frame"), options).unwrap();
    assert_eq!((rows, fields.columns()[0].storage()), (vec!["3: NA".into(), "7: 12".into()], Storage::Text));

    let reader = Reader::new(held(vec![
        numbers("weight", [0.5, 2.0]),
        words("to", ["# a", "\"b"]),
        words("from", ["x,y"; 2]),
    ]));
    assert_eq!(describe(&reader.graph("frame").unwrap()), "\"b-x,y:2 # a-x,y:0.5");
    assert_eq!(reader.reports()[0].plan.as_ref().unwrap().column(Role::Source), Some(2));
    let rounded = held(vec![numbers("source", [1.0, 1e17]), numbers("target", [2.0, 3.0])]);
    assert_fails(Reader::new(rounded).graph("frame"), &["line 2", "lost its last digits"]);
}
