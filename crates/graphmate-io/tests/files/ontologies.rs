//! RDF, OWL and OBO.

use graphmate_graph::{Attributes, Graph, Value};
use graphmate_io::limits::{MAX_DEPTH, MAX_LINE_BYTES};
use graphmate_io::{GraphFiles, ProblemFiles, Reader};
use graphmate_problem::{InputKind, Inputs};
use proptest::prelude::*;

use crate::{Folder, assert_fails, assert_reads, describe, read, remarks};

pub(crate) const PREFIXES: &str = "@prefix : <e:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .\n";

const TURTLE: &str = r#"<e:eyes> a owl:Ontology ; rdfs:label "Eyes" .
:part_of a owl:ObjectProperty ; rdfs:label "part of" .
:Eye a owl:Class ; rdfs:subClassOf owl:Thing ; rdfs:label "eye" ; oio:hasExactSynonym "oculus" .
:Lens a owl:Class ; rdfs:label "lens" ; oio:hasRelatedSynonym :genid1 ;
  rdfs:subClassOf :Organ, [ a owl:Restriction ; owl:onProperty :part_of ; owl:someValuesFrom :Eye ] .
:genid1 rdfs:label "crystalline" .
:Organ a owl:Class ; rdfs:label "organ" .
[] a owl:Axiom ; owl:annotatedSource :Organ ; owl:annotatedProperty oio:hasExactSynonym ;
  owl:annotatedTarget "R&D part" ; oio:hasDbXref "a:1" .
:Old a owl:Class ; owl:deprecated true ; rdfs:subClassOf :Organ ."#;

const XML: &str = r#"<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!ENTITY e 'e:'> <!-- <!ENTITY owl "old"> --> <!ENTITY owl "http://www.w3.org/2002/07/owl#"> ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="&owl;"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:oio="http://www.geneontology.org/formats/oboInOwl#">
<owl:ObjectProperty rdf:about="&e;part_of" rdfs:label="part of"/>
<owl:Class rdf:about="&e;Eye"><oio:hasExactSynonym>oculus</oio:hasExactSynonym><rdfs:label>e<!-- -->ye</rdfs:label></owl:Class>
<owl:Class rdf:about="&e;Lens"><rdfs:label>lens</rdfs:label>
  <oio:hasRelatedSynonym><oio:Synonym><rdfs:label>crystalline</rdfs:label></oio:Synonym></oio:hasRelatedSynonym>
  <rdfs:subClassOf rdf:resource="&e;Organ"/>
  <rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="&e;part_of"/>
    <owl:someValuesFrom rdf:resource="&e;Eye"/></owl:Restriction></rdfs:subClassOf></owl:Class>
<owl:Class rdf:about="&e;Organ" rdfs:label="organ"><oio:hasExactSynonym> <![CDATA[R&D]]> part</oio:hasExactSynonym></owl:Class>
<owl:Class rdf:about="&e;Old"><rdfs:subClassOf rdf:resource="http://www.geneontology.org/formats/oboInOwl#ObsoleteClass"/></owl:Class>
</rdf:RDF>"#;

const OBO: &str = r#"format-version: 1.2
idspace: E e: "eyes"

[Term]
id: E:Eye
synonym: "oculus" EXACT [a:1]
name: eye ! the organ

[Term]
id: E:Lens
name: lens
related_synonym: "crystalline" []
is_a: E:Organ {source="a:1"} ! organ
relationship: E:part_of E:Eye

! a comment
[Term]
id: E:Organ
name: organ
synonym: "R&D\Wpart" EXACT []

[Term]
id: E:Old
is_obsolete: true

[Typedef]
id: E:part_of
name: part of
is_transitive: true
"#;

fn attributed(content: &str) -> (Graph, Attributes<'static>) {
    Reader::default().graphs(&[GraphFiles::new(Folder::new().file("g", content))]).unwrap().remove(0)
}

/// The edges of some Turtle, without namespaces.
fn edges(turtle: &str) -> String {
    let edges = describe(&read("g.ttl", [PREFIXES, turtle].concat()).unwrap());
    edges.replace("http://www.w3.org/2000/01/rdf-schema#", "").replace("e:", "")
}

/// Each `node.column=values`.
fn values(content: &str) -> String {
    let (graph, attributes) = attributed(content);
    let text = attributes.text.unwrap();
    graph
        .nodes()
        .map(|node| format!("{}={}", graph.name(node), text.joined(node)))
        .collect::<Vec<_>>()
        .join(" | ")
}

#[test]
fn every_syntax_of_an_ontology_gives_the_same_classes_names_and_kinds() {
    for content in [&[PREFIXES, TURTLE].concat(), XML, OBO] {
        assert_reads(
            "g",
            content,
            "e:Lens>e:Eye/e:part_of e:Lens>e:Organ/http://www.w3.org/2000/01/rdf-schema#subClassOf e:part_of",
        );
        assert_eq!(
            values(content),
            "e:Eye=eye; oculus | e:Lens=lens; crystalline | e:Organ=organ; R&D part | e:part_of=part of"
        );
        let kinds = attributed(content).1.kinds.unwrap();
        assert_eq!([0, 3].map(|node| kinds.name(node)), [Some("class"), Some("property")]);
        assert!(remarks("g", content).contains("1 deprecated term left out"));
    }
}

#[test]
fn class_expressions_become_edges_between_named_classes() {
    let some = "[ owl:onProperty :p ; owl:someValuesFrom :C ]";
    assert_eq!(
        edges(&format!(":A owl:equivalentClass [ owl:intersectionOf (:B {some}) ] .")),
        "A>B/subClassOf A>C/p p"
    );
    assert_eq!(edges(":A owl:equivalentClass [ owl:unionOf (:B :C) ] ."), "B>A/subClassOf C>A/subClassOf");
    assert_eq!(edges(":p rdfs:domain [ owl:unionOf (:A :B) ] ."), "p>A/domain p>B/domain");
    assert_eq!(
        edges(":A rdfs:subClassOf [ owl:onProperty [ owl:inverseOf :p ] ; owl:allValuesFrom :B ] ."),
        "B>A/p p"
    );
    assert_eq!(
        edges(":A rdfs:subClassOf [ owl:onProperty :p ; owl:onClass :B ; owl:qualifiedCardinality 0 ] ."),
        "A B p"
    );
    assert_eq!(
        edges(&format!(":A rdfs:subClassOf [ owl:complementOf {some} ] .")),
        "A>C/subClassOf.complementOf.p p"
    );
}

#[test]
fn blank_nodes_describe_what_they_hang_on() {
    let address = ":ann :home [ :in :oslo ; :street 'Elm' ] .";
    assert_eq!(edges(address), "ann>oslo/home.in");
    assert_eq!(values(&[PREFIXES, address].concat()), "e:ann=Elm | e:oslo=");
    assert_eq!(edges("[] :buyer :ann ; :seller :bo ."), "ann>bo/buyer.seller");
    assert_eq!(edges(":a :p _:x . _:x :p _:y . _:y :p _:x, :b ."), "a>b/p.p.p");
    assert_reads("g.nq", "<e:a> <e:r> _:b <e:graph> .\n", "e:a");
    assert_fails(read("g.nt", "_:a <e:r> _:b .\n"), &["only blank nodes"]);
}

#[test]
fn a_class_without_a_label_is_called_by_its_iri() {
    let turtle = [PREFIXES, ":PCMember rdfs:subClassOf :C_0012 . :ann a :PCMember ."].concat();
    assert_eq!(values(&turtle), "e:C_0012= | e:PCMember=PC Member | e:ann=");
}

#[test]
fn each_predicate_is_a_typed_column_and_the_rarest_share_one() {
    let rare: String = (0..50).map(|at| format!(":a :p{at} 'x' .")).collect();
    let turtle = ":a :born '1815-12-10Z'^^xsd:date ; :height +1.65 ; :year 1815 .
        :b :born '+1882-03-23T00:00:00Z'^^xsd:dateTime ; :height 2 ; :year '1882'^^xsd:gYear .";
    let folder = Folder::new();
    let files = [GraphFiles::new(folder.file("g.ttl", [PREFIXES, turtle, &rare].concat()))];
    let (_, attributes) = Reader::default().graphs_for(&files, Inputs::of(InputKind::ALL)).unwrap().remove(0);
    let fields = attributes.fields.unwrap();
    let [born, height, year] = ["born", "height", "year"].map(|name| fields.get(name).unwrap());
    assert_eq!([born.joined(0), born.joined(1)], ["1815-12-10", "1882-03-23"]);
    assert_eq!([height.first(0), year.first(1)], [Some(Value::Number(1.65)), Some(Value::Whole(1882))]);
    assert_eq!(fields.columns().len(), 41);
}

#[test]
fn relative_iris_stay_as_they_are_written() {
    assert_reads("g.ttl", "@prefix : <#> .\n:ann :knows <bo> .", "#ann>bo/#knows");
    assert_reads("g.ttl", "@base <http://e/a/> .\n<x> <r> <../y> .", "http://e/a/x>http://e/y/http://e/a/r");
}

#[test]
fn an_ontologys_kinds_count_only_against_another_ontologys() {
    let folder = Folder::new();
    let (ontology, table) = (folder.file("a.obo", OBO), folder.file("b.csv", "a,b\nb,c\n"));
    let has_kinds = |target, inputs: Option<Inputs>| {
        let (reader, files) = (Reader::default(), ProblemFiles::new(&ontology, target));
        let read = inputs.map_or_else(|| reader.problem(&files), |inputs| reader.problem_for(&files, inputs));
        read.unwrap().0.kinds().is_some()
    };
    assert!(has_kinds(&ontology, None) && !has_kinds(&table, None));
    assert!(!has_kinds(&ontology, Some(Inputs::default())));
}

fn xml(doctype: &str, label: &str) -> String {
    format!(
        "<?xml version='1.0' encoding='latin1'?><!DOCTYPE rdf:RDF {doctype}>\n\
         <rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns:e='e:'>\n\
         <rdf:Description rdf:about='e:a'><e:name>{label}</e:name></rdf:Description></rdf:RDF>"
    )
}

#[test]
fn xml_opens_no_other_file() {
    let folder = Folder::new();
    let text = folder.file("note.txt", "inside").display().to_string();
    let definitions = folder.file("more.dtd", "<!ENTITY x 'inside'>").display().to_string();
    let outside = format!("[<!ENTITY x SYSTEM 'file://{text}'>]");
    assert_fails(read("g.owl", xml(&outside, "&x;")), &["line 3", "\"x\"", "never opened"]);
    assert_eq!(values(&xml(&outside, "unused")), "e:a=unused");
    for doctype in [format!("SYSTEM '{definitions}'"), format!("[<!ENTITY % d SYSTEM '{definitions}'> %d;]")]
    {
        assert_fails(read("g.owl", xml(&doctype, "&x;")), &["line 3", "RDF/XML", "entity"]);
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let doubling: String = (1..40).map(|at| format!("<!ENTITY a{at} '&a{0};&a{0};'>", at - 1)).collect();
    assert_fails(
        read("g.owl", xml(&format!("[<!ENTITY a0 'ha'>{doubling}]"), "&a39;")),
        &["entity", "limit"],
    );
    let wide = format!("[<!ENTITY a '{}'>]", "x".repeat(4000));
    assert_fails(read("g.owl", xml(&wide, &"&a;".repeat(5000))), &["line 3", "limit"]);
    assert_fails(read("g.owl", xml("", &"<e:a>".repeat(MAX_DEPTH))), &["levels", "limit"]);
    assert_fails(read("g.ttl", format!("<e:a> <e:r> \"{}", "x".repeat(MAX_LINE_BYTES + 9))), &["limit"]);
    let long_prefix = format!("@prefix : <e:{}> . :a :b {}:c .", "x".repeat(100_000), ":c,".repeat(1000));
    assert_fails(read("g.ttl", long_prefix), &["prefixes", "limit"]);
    let shared: String = (0..2000).map(|at| format!("<e:{at}> <e:p> _:x .\n_:x <e:q> \"\" .\n")).collect();
    assert_fails(read("g.nt", shared), &["shared blank nodes", "limit"]);
}

#[test]
fn faults_name_their_line_and_other_syntaxes_their_name() {
    assert_fails(read("g.nt", "<e:a> <e:r> <e:b> .\n<e:a> <e:r> .\n"), &["line 2", "N-Triples"]);
    assert_fails(read("g.owl", &XML[..XML.len() - 11]), &["RDF/XML", "cut off"]);
    assert_fails(read("g.owl", XML.replace("</owl:Restriction>", "")), &["line 11", "RDF/XML"]);
    assert_fails(read("g.obo", "[Term]\nid: A:1\nis_a A\n"), &["line 3", "OBO", "colon"]);
    assert_fails(read("g.obo", "[Term]\nid: A:1\nis_a: ! none\n"), &["line 3", "lacks a value"]);
    assert_fails(read("g.owl", "<?xml version='1.0'?><Ontology/>"), &["OWL/XML", "RDF/XML"]);
    assert_fails(read("g.owl", "Prefix(:=<e:>)\nOntology(\n)"), &["functional", "RDF/XML"]);
}

/// A text with some of its stretches replaced by others of its own, or by signs.
pub(crate) fn damaged(texts: Vec<String>) -> impl Strategy<Value = String> {
    let signs = prop::sample::select(vec![
        "", "\\", "\"", "'", "{", "!", " ", "\n", "\t", "é", "&", ":", "#", "%", "<",
    ]);
    let cuts =
        prop::collection::vec((any::<[prop::sample::Index; 2]>(), 0..12usize, 0..12usize, signs), 1..6);
    (prop::sample::select(texts), cuts).prop_map(|(text, cuts)| {
        let mut letters: Vec<char> = text.chars().collect();
        for ([at, from], removed, copied, sign) in cuts {
            let (at, from) = (at.index(letters.len()), from.index(letters.len()));
            let new: Vec<char> = letters[from..].iter().copied().take(copied).chain(sign.chars()).collect();
            letters.splice(at..letters.len().min(at + removed), new);
        }
        letters.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_ontologies_give_an_error_or_only_named_nodes(
        content in damaged(vec![[PREFIXES, TURTLE].concat(), XML.into(), OBO.into(), format!("{OBO}property_value: a:b \"1\" xsd:int\ndef: \"a\" [b]")]),
    ) {
        let name = if content.contains("[Term]") { "g.obo" } else { "g.ttl" };
        if let Ok(graph) = read(name, content) {
            prop_assert!(graph.nodes().all(|node| !graph.name(node).starts_with("_:")));
        }
    }
}
