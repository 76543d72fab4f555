"""The tools of the knowledge-graph field open the links that we write, and we open theirs."""

import subprocess
import sys
from pathlib import Path

import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef
from sssom.parsers import parse_sssom_table
from sssom.validators import validate
from sssom.writers import write_table

PARTS = ["eye", "lens", "retina", "cornea", "iris", "pupil", "sclera", "=macula", 'fovea "centralis"', "żyła"]
OBO = "http://purl.obolibrary.org/obo/"
CLASSES = {(URIRef(f"http://a.example/eye#C{n}"), URIRef(f"{OBO}EYE_{90 - n}")) for n in range(len(PARTS))}


def align(*options: str) -> str:
    command = [sys.executable, "-m", "graphmate", "align", "a.owl", "b.obo", *options]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.fixture(autouse=True)
def _two_ontologies(_in_a_scratch_folder: None) -> None:
    """One as rdflib writes RDF/XML, and the same in OBO."""
    graph, names = rdflib.Graph(), rdflib.Namespace("http://a.example/eye#")
    graph.add((names.part_of, RDF.type, OWL.ObjectProperty))
    stanzas = ["format-version: 1.2\nontology: eye", "[Typedef]\nid: part_of\nname: part of"]
    for n, part in enumerate(PARTS):
        graph.add((names[f"C{n}"], RDF.type, OWL.Class))
        graph.add((names[f"C{n}"], RDFS.label, Literal(part)))
        stanzas.append(f"[Term]\nid: EYE:{90 - n}\nname: {part}")
        if n > 0:
            restriction = rdflib.BNode()
            graph.add((names[f"C{n}"], RDFS.subClassOf, restriction))
            graph.add((restriction, OWL.onProperty, names.part_of))
            graph.add((restriction, OWL.someValuesFrom, names[f"C{n // 2}"]))
            stanzas[-1] += f"\nrelationship: part_of EYE:{90 - n // 2}"
    graph.serialize("a.owl", format="pretty-xml")
    Path("b.obo").write_text("\n\n".join(stanzas), encoding="utf-8")


@pytest.mark.parametrize("name", ["links.nt", "links.ttl"])
def test_rdflib_reads_our_statements_and_we_read_its_xml(name: str) -> None:
    align("-o", name)
    links = rdflib.Graph().parse(name)
    assert set(links.subject_objects(OWL.equivalentClass)) == CLASSES
    assert list(links.objects(None, OWL.equivalentProperty)) == [URIRef(f"{OBO}eye#part_of")]
    links.serialize("links.rdf", format="xml")
    assert "11 anchors" in align("--anchors", "links.rdf")


def test_sssom_validates_our_table_and_we_read_its_own(caplog: pytest.LogCaptureFixture) -> None:
    align("-o", "links.sssom.tsv")
    mappings = parse_sssom_table("links.sssom.tsv")
    assert caplog.messages == []
    validate(mappings, fail_on_error=True)
    expand, rows = mappings.converter.expand, mappings.df
    ends = zip(rows["subject_id"], rows["object_id"], strict=True)
    assert {(URIRef(expand(a, strict=True)), URIRef(expand(b, strict=True))) for a, b in ends} > CLASSES
    assert set(map(expand, rows["predicate_id"])) == {str(SKOS.exactMatch)}
    assert {"żyła", 'fovea "centralis"', "'=macula"} < set(rows["subject_label"])
    assert rows["confidence"].between(0.5, 1).all()
    with open("theirs.tsv", "w", encoding="utf-8") as file:
        write_table(mappings, file)
    assert "11 true pairs" in align("--truth", "theirs.tsv")
