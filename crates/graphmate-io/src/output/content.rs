//! What a file's name promises, and what can keep that promise.

use std::path::Path;

use crate::Cause;
use crate::links::LinkFormat;
use crate::source::{PACKED, extension};

/// A kind of result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Rows under a header.
    Table,
    /// A matching: a table, SSSOM or RDF statements.
    Matches,
    /// Typed columns, which Parquet can hold too.
    Fields,
    /// A graph.
    Graph,
    /// A row of numbers for each node.
    Vectors,
    /// An HTML page.
    Page,
    /// A JSON object.
    Json,
    /// Sentences.
    Words,
    /// A saved model.
    Model,
}

/// The endings that name a format, and the contents that we can write in it.
const FORMATS: &[(&[&str], &str, &[Content])] = &[
    (
        &["csv", "tsv"],
        "a table",
        &[Content::Table, Content::Fields, Content::Matches, Content::Graph, Content::Vectors],
    ),
    (&["parquet"], "Parquet", if cfg!(feature = "parquet") { &[Content::Fields] } else { &[] }),
    (&["mtx"], "Matrix Market", &[Content::Graph]),
    (&["graphml"], "GraphML", &[Content::Graph]),
    (&["ncol"], "NCOL", &[Content::Graph]),
    (&["triples"], "triples", &[Content::Graph]),
    (&["npy"], "a NumPy array", &[Content::Vectors]),
    (&["html", "htm"], "a web page", &[Content::Page]),
    (&["json"], "JSON", &[Content::Json]),
    (&["safetensors"], "a model file", &[Content::Model]),
    (&["xlsx", "xls", "xlsm", "xlsb", "ods"], "a workbook", &[]),
    (&["pq", "feather", "arrow", "orc", "h5", "hdf5", "sqlite", "db", "rds", "rdata"], "a binary table", &[]),
    (&["npz", "mat", "pkl", "pickle", "gpickle", "pt", "pth", "onnx"], "another program's data", &[]),
    (&["nt", "ttl"], "RDF", &[Content::Matches]),
    (&["nq", "trig", "n3", "rdf", "owl", "jsonld", "obo"], "another format of RDF or ontologies", &[]),
    (
        &[
            "gml", "gexf", "xgmml", "gw", "sif", "cyjs", "dot", "gv", "adjlist", "net", "paj", "lgl",
            "metis", "dimacs", "g6", "s6",
        ],
        "another graph format",
        &[],
    ),
    (&["xml", "jsonl", "ndjson", "yaml", "yml", "toml", "svm", "libsvm"], "another text format", &[]),
    (&["pdf", "docx", "png", "jpg", "jpeg", "svg"], "a document or a picture", &[]),
    (&["tar", "tgz", "7z", "rar", "lz4"], "an archive", &[]),
];

impl Content {
    pub(super) fn check(self, path: &Path) -> Result<(), Cause> {
        let last = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let ending = extension(path);
        let promised = match FORMATS.iter().find(|format| format.0.contains(&&*ending)) {
            _ if last != "gz" && PACKED.contains(&&*last) => "a packing other than gzip",
            // A model file is read as it is.
            _ if last == "gz" && self == Self::Model => "gzip",
            _ if self != Self::Matches && LinkFormat::of_name(path) == Some(LinkFormat::Sssom) => "SSSOM",
            Some((_, name, contents)) if !contents.contains(&self) => name,
            _ => return Ok(()),
        };
        let (content, endings) = match self {
            Self::Table => ("this table", ".tsv or .csv, and perhaps .gz"),
            Self::Matches => ("matches", ".tsv, .csv, .sssom.tsv, .nt or .ttl, and perhaps .gz"),
            Self::Fields => ("this table", ".tsv, .csv or .parquet"),
            Self::Graph => ("graphs", ".edges, .csv, .triples, .mtx or .graphml, and perhaps .gz"),
            Self::Vectors => ("vectors", ".tsv, .csv or .npy, and perhaps .gz"),
            Self::Page => ("the page", ".html"),
            Self::Json => ("JSON", ".json"),
            Self::Words => ("a summary in words", ".txt"),
            Self::Model => ("the model", ".model or .safetensors"),
        };
        Err(Cause::UnwritableFormat { promised, content, endings })
    }
}
