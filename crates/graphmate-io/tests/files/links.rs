//! SSSOM, `owl:sameAs` and the OAEI's alignments.

use std::fs;

use graphmate_graph::{Alignment, Graph, Kinds, Rows, generate};
use graphmate_io::{Content, Output, Reader};
use graphmate_problem::Problem;
use proptest::prelude::*;

use crate::ontologies::{PREFIXES, damaged};
use crate::{Folder, assert_fails};

const SSSOM: &str = "# curie_map:\t\t\t\r\n#   b: \"http://b/\"\t\t\t\r\n# license: none\r\n\
    subject_id\tpredicate_id\tpredicate_modifier\tobject_id\tconfidence\r\n\
    A:0\tskos:exactMatch\t\tb:0\t0.95\r\nb:1\towl:equivalentClass\t\tA:1\t\r\nA:2\tskos:broadMatch\t\tb:2\t1\r\n\
    A:2\tskos:exactMatch\tNot\tb:0\t1\r\nA:9\tskos:exactMatch\t\tb:2\t1\r\n";
const SAME_AS: &str = "@prefix a: <http://purl.obolibrary.org/obo/A_> . @prefix b: <http://b/> .
    a:0 owl:sameAs b:0 . b:1 owl:equivalentClass a:1 . a:2 rdfs:subClassOf b:2 ; owl:differentFrom b:0 .
    a:9 owl:sameAs b:2 .";
const OAEI: &str = "<?xml version='1.0'?><!DOCTYPE rdf:RDF [<!ENTITY a 'http://purl.obolibrary.org/obo/A_'>]>
<rdf:RDF xmlns='http://knowledgeweb.semanticweb.org/heterogeneity/alignment' xmlns:rdf='r'><Alignment>
<map><Cell cid='1'><entity1 rdf:resource='&a;0'/><entity2 rdf:resource='http://b/0'/><relation>=</relation></Cell></map>
<map><Cell><entity1 rdf:resource='http://b/1'/><entity2 rdf:resource='&a;1'/><measure>.99</measure></Cell></map>
<map><Cell><entity1 rdf:resource='&a;2'/><entity2 rdf:resource='http://b/2'/><relation>&lt;</relation></Cell></map>
<map><Cell><entity1 rdf:resource='&a;9'/><entity2 rdf:resource='http://b/2'/></Cell></map></Alignment></rdf:RDF>";

fn samples() -> Vec<String> {
    vec![SSSOM.into(), [PREFIXES, SAME_AS].concat(), OAEI.into()]
}

fn named<S: AsRef<str>>(names: &[S]) -> Graph {
    generate::path(names.len()).unwrap().with_names(names.iter().collect()).unwrap()
}

fn graphs() -> [Graph; 2] {
    [named(&["A:0", "A:1", "A:2"]), named(&["http://b/0", "http://b/1", "http://b/2"])]
}

#[test]
fn only_equivalences_are_pairs_whichever_way_round_they_stand() {
    let ([source, target], folder, reader) = (graphs(), Folder::new(), Reader::default());
    for content in samples() {
        let path = folder.file("links", &content);
        assert_eq!(reader.anchors(&path, &source, &target).unwrap(), [(0, 0), (1, 1)], "{content}");
        let truth = reader.truth(&path, &target, &source).unwrap();
        assert_eq!((truth.pairs, truth.unknown), (vec![(0, 0), (1, 1)], 1));
        if content != OAEI {
            assert_eq!(reader.forbidden(&path, &source, &target).unwrap(), [(2, 0)]);
        }
        assert_fails(reader.truth(&path, &source, &source), &["none of its names"]);
    }
}

#[test]
fn neither_a_doubtful_link_nor_one_of_two_is_an_anchor() {
    let ([source, target], reader) = (graphs(), Reader::default());
    let content = format!("{SSSOM}A:2\tskos:exactMatch\t\tb:1\t1\nA:0\tskos:exactMatch\t\tb:2\t0.5\n");
    assert_eq!(reader.anchors(Folder::new().file("l", content), &source, &target).unwrap(), [(0, 0)]);
    assert!(reader.reports()[0].notes.iter().any(|note| note.starts_with("2 pairs skipped")));
}

fn diagonal(scores: &[f32]) -> Alignment {
    let candidates = Rows::build(scores.len(), |node, row| row.push((node as u32, scores[node])));
    Alignment::from_candidates(candidates, scores.len()).unwrap().with_confidences()
}

#[test]
fn statements_go_by_kind_and_leave_out_the_unlikely() {
    let graph = named(&["e:C", "e:p", "e:i", "e:doubtful"]);
    let kinds = Kinds::new(4, [(0, "class"), (1, "property")]).unwrap();
    let problem = Problem::new(&graph, &graph).with_kinds(&kinds, &kinds).unwrap();
    let folder = Folder::new();
    let output = Output::new(folder.path("l.nt"), &[]).unwrap();
    output.write_alignment(&problem, &diagonal(&[0.9, 0.8, 0.6, 0.4])).unwrap();
    assert_eq!(
        fs::read_to_string(output.path()).unwrap().replace("http://www.w3.org/2002/07/owl#", ""),
        "<e:C> <equivalentClass> <e:C> .\n<e:p> <equivalentProperty> <e:p> .\n<e:i> <sameAs> <e:i> .\n"
    );
    assert_fails(Output::new(folder.path("l.sssom.tsv"), &[]).unwrap().check(Content::Table), &["SSSOM"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn written_links_read_back_whatever_the_names(
        names in prop::collection::btree_set("(http://e/|http://no/#|GO:|urn:x:|#|=)?[a-c1 \"'<é_/:]{0,4}[a-c]", 2..8),
    ) {
        let names: Vec<String> = names.into_iter().collect();
        let (source, target) = (named(&names), named(&names.iter().map(|name| format!("{name}z")).collect::<Vec<_>>()));
        let (problem, folder) = (Problem::new(&source, &target), Folder::new());
        for name in ["l.sssom.tsv", "l.nt", "l.ttl.gz"] {
            let output = Output::new(folder.path(name), &[]).unwrap();
            output.write_alignment(&problem, &diagonal(&vec![0.95; names.len()])).unwrap();
            let pairs = Reader::default().anchors(output.path(), &source, &target).unwrap();
            prop_assert_eq!(pairs, source.nodes().zip(0..).collect::<Vec<_>>(), "{}", name);
        }
    }

    #[test]
    fn damaged_links_give_an_error_or_pairs_of_nodes(content in damaged(samples())) {
        let [source, target] = graphs();
        if let Ok(truth) = Reader::default().truth(Folder::new().file("l", content), &source, &target) {
            prop_assert!(truth.pairs.iter().all(|pair| pair.0 < 3 && pair.1 < 3));
        }
    }
}
