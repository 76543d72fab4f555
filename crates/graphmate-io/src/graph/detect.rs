//! Tells a graph file's format by its start, and by its name where that cannot.

use crate::error::Result;
use crate::source::{NUMPY_MAGIC, Source, ZIP_MAGIC};
use crate::{Cause, Format};

pub(super) const EXPORT: &str = "export the graph as GraphML or as an edge list";
pub(super) const CONVERT_OWL: &str = "save it as RDF/XML or Turtle, as with Protégé or robot convert";
const DIMACS_PROBLEMS: &[&str] =
    &["edge", "edges", "col", "clq", "sp", "max", "min", "asn", "mat", "tw", "ds"];

/// The format, or `None` for a table. A format that we know and do not read is an error.
pub(crate) fn format(source: &Source) -> Result<Option<Format>> {
    if source.origin.grid.is_some() {
        return Ok(None);
    }
    if source.starts_with(NUMPY_MAGIC) {
        return Ok(Some(Format::Npy));
    }
    if source.starts_with(ZIP_MAGIC) {
        return Ok(Some(Format::Npz));
    }
    source.check_is_text()?;
    let (start, extension) = (source.ascii_start(), source.origin.extension());
    let opening = Opening::new(&start);
    let found = match (opening.format(), by_extension(&extension)) {
        (Some(Format::Turtle), named @ Some(Format::NTriples)) | (None, named) => named,
        (found, _) => found,
    };
    match opening.foreign_format(&extension).filter(|_| matches!(found, None | Some(Format::Json))) {
        Some((found, advice)) => Err(Cause::WrongFormat { found, advice }.in_file(source.path())),
        None => Ok(found),
    }
}

/// Whether it is a graph file whose nodes may have attributes.
pub(crate) fn is_document(source: &Source) -> bool {
    matches!(format(source), Ok(Some(Format::Graphml | Format::Gexf | Format::Gml | Format::Json)))
}

fn by_extension(extension: &str) -> Option<Format> {
    Some(match extension {
        "mtx" => Format::MatrixMarket,
        "graphml" => Format::Graphml,
        "gexf" => Format::Gexf,
        "gml" => Format::Gml,
        "json" | "cyjs" => Format::Json,
        "gw" => Format::Leda,
        "sif" => Format::Sif,
        "nt" | "nq" => Format::NTriples,
        "ttl" | "trig" | "n3" => Format::Turtle,
        "obo" => Format::Obo,
        _ => return None,
    })
}

/// The start of a file.
struct Opening<'a> {
    whole: &'a str,
    /// The first line that is neither blank nor a comment.
    line: &'a str,
    /// The text from that line on, in lower case and without blanks.
    packed: String,
}

impl<'a> Opening<'a> {
    fn new(whole: &'a str) -> Self {
        let lines = whole.split(['\n', '\r']).map(str::trim);
        let lines = lines
            .skip_while(|line| line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("/* "));
        let packed = lines.clone().flat_map(str::split_whitespace).collect::<String>().to_lowercase();
        Self { whole: whole.trim_start(), line: lines.clone().next().unwrap_or(""), packed }
    }

    fn starts(&self, among: &[&str]) -> bool {
        among.iter().any(|start| self.packed.starts_with(start))
    }

    fn format(&self) -> Option<Format> {
        let banner = self.whole.strip_prefix('%').and_then(|rest| rest.trim_start_matches('%').get(..12));
        let is_statement = self.line.starts_with(['<', '_'])
            && self.line.ends_with(['.', ';', ','])
            && self.line.split_whitespace().nth(1).is_some_and(|verb| verb.starts_with('<') || verb == "a");
        let has_prefixes = self.starts(&["@prefix", "@base", "prefix", "base<"])
            && !self.starts(&["prefix("])
            && self.line.contains('<');
        let is_xml = self.starts(&["<?xml", "<graphml", "<gexf", "<!", "<html", "<rdf:"]);
        // OWL/XML declares RDF's namespace too, but has no use for its elements.
        let is_rdf = ["<rdf:", "<!doctyperdf:", "<rdfxmlns", "rdf:about=", "rdf:resource="]
            .iter()
            .any(|sign| self.packed.contains(sign));
        Some(match () {
            () if banner.is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket")) => {
                Format::MatrixMarket
            }
            () if self.line == "LEDA.GRAPH" => Format::Leda,
            () if is_xml && is_rdf && !self.packed.contains("<graphml") && !self.packed.contains("<gexf") => {
                Format::RdfXml
            }
            () if is_xml => Format::Graphml,
            () if self.starts(&["format-version:", "[term]id:", "[typedef]id:"]) => Format::Obo,
            () if self.starts(&["{\"", "[{\"", "[[\""]) => Format::Json,
            () if self.starts(&["graph["]) => Format::Gml,
            () if self.starts(&["creator\"", "version"]) && self.packed.contains("graph[") => Format::Gml,
            () if is_statement || has_prefixes => Format::Turtle,
            () => return None,
        })
    }

    /// Text formats that we do not read, and that could pass for an edge list.
    fn foreign_format(&self, extension: &str) -> Option<(&'static str, &'static str)> {
        let mut lines = self.whole.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let problem = lines.find(|words| words.first().is_some_and(|&word| word != "c")).unwrap_or_default();
        let is_dimacs = matches!(problem[..], ["p", kind, nodes, edges]
            if DIMACS_PROBLEMS.contains(&kind) && [nodes, edges].iter().all(|count| count.parse::<u64>().is_ok()));
        let is_dot = self.starts(&["digraph", "graph", "strict"]) && self.line.ends_with('{');
        Some(match extension {
            _ if self.starts(&["*vertices", "*network"]) => (
                "a Pajek file",
                "convert it to GraphML, as with NetworkX's read_pajek or igraph's Read_Pajek",
            ),
            _ if is_dimacs => ("a DIMACS file", "keep the lines that start with e or a, without that letter"),
            _ if self.packed.starts_with("dln=") => ("a UCINET DL file", EXPORT),
            _ if self.starts(&["nodedef>"]) => ("a GDF file", EXPORT),
            _ if extension == "tgf" => ("a Trivial Graph Format file", EXPORT),
            _ if self.line.starts_with("version https://git-lfs") => {
                ("a Git LFS pointer", "fetch the file itself with git lfs pull")
            }
            _ if extension == "jsonld" || self.starts(&["{\"@context"]) => {
                ("JSON-LD", "convert it to Turtle or N-Triples")
            }
            _ if self.starts(&["prefix(", "ontology(<"]) || matches!(extension, "ofn" | "omn") => {
                ("OWL in functional or Manchester syntax", CONVERT_OWL)
            }
            _ if is_dot || matches!(extension, "dot" | "gv") => ("a Graphviz file", EXPORT),
            "adjlist" => ("an adjacency list", EXPORT),
            "g6" | "s6" | "graph6" | "sparse6" => ("a graph6 or sparse6 file", EXPORT),
            _ => return None,
        })
    }
}
