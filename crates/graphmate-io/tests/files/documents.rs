//! GraphML, GEXF, GML and JSON.

use graphmate_graph::{Attributes, Graph};
use graphmate_io::limits::{MAX_DEPTH, MAX_LINE_BYTES};
use graphmate_io::{FileError, GraphFiles, ReadOptions, Reader};

use crate::{Folder, assert_fails, assert_reads, outcome, read, remarks};

/// One graph in each format. Bo has no age, and is in the default town where a format has defaults.
const SAMPLES: [&str; 5] = [
    "<graphml><key id='a' for='node' attr.name='age'/><key id='n' for='node' attr.name='name'/>
    <key id='t' for='node' attr.name='town'><default>Rome</default></key><key id='w' for='edge' attr.name='weight'/>
    <key id='r' for='edge' attr.name='type'/><graph edgedefault='directed'>
    <node id='61'><data key='n'>A&amp;a</data><data key='a'>30</data><data key='t'>Oslo</data></node>
    <node id='62'><data key='n'>Bo</data></node>
    <edge source='62' target='61'><data key='w'>-2</data><data key='r'>owes</data></edge></graph></graphml>",
    "<?xml version='1.0'?><gexf><graph defaultedgetype='directed'><attributes class='node'><attribute id='0' title='age'/>
    <attribute id='1' title='town'><default>Rome</default></attribute></attributes>
    <attributes class='edge'><attribute id='0' title='relation'/></attributes><nodes><node id='0' label='A&amp;a'>
    <attvalues><attvalue for='0' value='30'/><attvalue for='1' value='Oslo'/></attvalues></node><node id='1' label='Bo'/></nodes>
    <edges><edge source='1' target='0' weight='-2'><attvalues><attvalue for='0' value='owes'/></attvalues></edge></edges></graph></gexf>",
    "Creator \"me\"\ngraph\n[ # note\n node [ id 0 label \"A&#38;a\" age 30 town \"Oslo\" graphics [ x 1 ] ]
    node [ id 1 label \"Bo\" town \"Rome\" ] edge [ source 1 target 0 value -2 type \"owes\" ] directed 1 ]",
    r#"{"links": [{"source": 1, "target": 0, "weight": -2, "type": "owes"}], "directed": true,
    "nodes": [{"name": "A&a", "age": 30, "town": "Oslo"}, {"name": "Bo", "age": null, "town": "Rome"}]}"#,
    r#"{"directed": true, "elements": {"nodes": [{"data": {"id": "7", "name": "A&a", "age": 30, "town": "Oslo"}},
    {"data": {"id": "8", "name": "Bo", "town": "Rome"}}],
    "edges": [{"data": {"source": "8", "target": "7", "weight": -2, "interaction": "owes"}}]}}"#,
];

fn attributed(
    content: &str,
    change: impl FnOnce(&mut ReadOptions),
) -> Result<(Graph, Attributes<'static>), FileError> {
    let (mut options, folder) = (ReadOptions::default(), Folder::new());
    change(&mut options);
    Ok(Reader::new(options).graphs(&[GraphFiles::new(folder.file("g", content))])?.remove(0))
}

#[test]
fn every_format_gives_the_same_edges_and_names() {
    for content in SAMPLES {
        assert_reads("g", content, "Bo>A&a/owes:-2");
        let remarks = remarks("g", content);
        assert!(
            remarks.contains("node attributes not used: age, town") && remarks.contains("`attributes`"),
            "{remarks}"
        );
    }
}

#[test]
fn node_attributes_serve_as_features_text_or_kinds() {
    for content in SAMPLES {
        let features = attributed(content, |options| options.attributes = vec!["all".into()])
            .unwrap()
            .1
            .features
            .unwrap();
        assert!(features.columns().unwrap().iter().map(ToString::to_string).eq([
            "age",
            "town=Oslo",
            "town=Rome"
        ]));
        assert_eq!(features.to_dense().row(0), [30.0, 1.0, 0.0]);
        assert!(features.unknown(1).flatten().eq([0]) && features.to_dense().row(1)[2] == 1.0);

        let folder = Folder::new();
        let files = (folder.file("edges", "A&a Bo\n"), folder.file("nodes", content));
        assert_eq!(Reader::default().graph_with_features(files.0, files.1).unwrap().1, *features);

        let choose = |options: &mut ReadOptions| {
            (options.text_attributes, options.kind_attribute) = (vec!["age".into()], Some("Town".into()))
        };
        let attributes = attributed(content, choose).unwrap().1;
        assert_eq!(
            (attributes.text.unwrap().joined(0), attributes.kinds.unwrap().name(1)),
            ("30".into(), Some("Rome"))
        );
        assert_fails(
            attributed(content, |options| options.attributes = vec!["size".into()]),
            &["\"size\"", "age, ", "town"],
        );
    }
}

#[test]
fn labels_name_the_nodes_only_if_the_ids_are_serial_and_the_labels_distinct() {
    let gml = |ids: [&str; 2], labels: [&str; 2]| {
        let [a, b] = [0, 1].map(|at| format!("node [ id {} label \"{}\" ]", ids[at], labels[at]));
        format!("graph [ {a} {b} edge [ source {} target {} ] ]", ids[0], ids[1])
    };
    assert_reads("g", gml(["1", "2"], ["x", "x"]), "1-2");
    assert_reads("g", gml(["p", "q"], ["x", "y"]), "p-q");
    let named_by =
        |content, name: &str| outcome("g", content, |options| options.name_attribute = Some(name.into()));
    assert_eq!(named_by(gml(["p", "q"], ["x", "y"]), "label"), "x-y");
    assert_eq!(named_by(gml(["1", "2"], ["x", "y"]), "id"), "1-2");
    assert!(named_by(gml(["1", "2"], ["x", "x"]), "label").contains("repeated"));
}

#[test]
fn directions_may_differ_from_edge_to_edge() {
    let graphml = "<graphml><graph edgedefault='undirected'><edge source='q' target='p' directed='true'/>
        <edge source='r' target='q'/></graph></graphml>";
    assert_reads("g", graphml, "q>p q-r");
    assert_reads(
        "g",
        "<gexf><graph><edge source='q' target='p' type='directed'/><edge source='r' target='q'/></graph></gexf>",
        "q>p q-r",
    );
    assert_eq!(outcome("g", r#"[["q", "p", 2]]"#, |options| options.directed = Some(true)), "q>p:2");
}

#[test]
fn faults_are_named() {
    assert_fails(read("g", "graph [ node [ id 1 ]\nedge [ source 1 ] ]"), &["line 2", "no target"]);
    assert_fails(read("g", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]"), &["\"2\"", "not among"]);
    assert_fails(read("g", "graph [ node [ id 1 ]"), &["cut off"]);
    assert_fails(read("g", format!("graph [ {}", "a [ ".repeat(MAX_DEPTH))), &["limit"]);
    assert_fails(
        read("g", "{\"nodes\": [],\n\"links\": [{\"source\": 1, \"target\": 2, \"weight\": \"x\"}]}"),
        &["line 2", "\"x\""],
    );
    assert_fails(read("g", r#"{"links": [{"source": 1, "target": 2}"#), &["JSON"]);
    assert_fails(read("g", r#"{"a": {"b": {}}}"#), &["without a list"]);
    assert_fails(
        read("g", format!("{{\"nodes\": [\"{}", "x".repeat(MAX_LINE_BYTES + (1 << 20)))),
        &["limit"],
    );
    assert_fails(read("g", format!("{{\"nodes\": {}", "[".repeat(100_000))), &["limit"]);
}
