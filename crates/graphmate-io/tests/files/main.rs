//! Reads files as people save them, and what we write ourselves.

mod columnar;
mod documents;
mod edge_lists;
mod features;
mod formats;
#[cfg(feature = "rdf")]
mod links;
mod matrices;
mod misreads;
#[cfg(feature = "rdf")]
mod ontologies;
mod outputs;
mod packed;
mod pairs;
mod priors;
mod problems;
mod properties;
mod records;
mod tables_of_edges;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use graphmate_graph::{Edge, Graph};
use graphmate_io::{FileError, ReadOptions, Reader};
use tempfile::TempDir;

/// A temporary folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

fn read_with(name: &str, content: impl AsRef<[u8]>, options: ReadOptions) -> Result<Graph, FileError> {
    Reader::new(options).graph(Folder::new().file(name, content))
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Graph, FileError> {
    read_with(name, content, ReadOptions::default())
}

/// The edges as `a-b`, or `a>b` with a direction, each with any `/type` and `:weight`. Then the isolated nodes.
fn describe(graph: &Graph) -> String {
    let edge = |edge: Edge| {
        let relation =
            graph.relations().map_or_else(String::new, |names| format!("/{}", names.get(edge.relation)));
        let weight = if graph.is_weighted() { format!(":{}", edge.weight) } else { String::new() };
        let (from, to) = (graph.name(edge.from), graph.name(edge.to));
        format!("{from}{}{to}{relation}{weight}", if edge.directed { '>' } else { '-' })
    };
    let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0).map(|node| graph.name(node).into());
    graph.typed_edges().map(edge).chain(isolated).collect::<Vec<_>>().join(" ")
}

/// The graph that a file gives with some options, or the error.
fn outcome(name: &str, content: impl AsRef<[u8]>, change: impl FnOnce(&mut ReadOptions)) -> String {
    let mut options = ReadOptions::default();
    change(&mut options);
    read_with(name, content, options).map_or_else(|error| error.to_string(), |graph| describe(&graph))
}

/// The report's notes and hints on a graph file, as one text.
fn remarks(name: &str, content: impl AsRef<[u8]>) -> String {
    let reader = Reader::default();
    reader.graph(Folder::new().file(name, content)).unwrap();
    let report = reader.reports().remove(0);
    report
        .notes
        .into_iter()
        .chain(report.hints.iter().map(ToString::to_string))
        .collect::<Vec<_>>()
        .join("; ")
}

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_reads(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    let shown = String::from_utf8_lossy(content.as_ref()).into_owned();
    let found = read(name, content).map_or_else(|error| error.to_string(), |graph| describe(&graph));
    assert_eq!(found, expected, "in {shown:?}");
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, FileError>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A `.npy` file of version 1.
fn npy(dtype: &str, is_column_major: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if is_column_major { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
    start.into_iter().chain(data).collect()
}

/// A 4 by 4 SciPy matrix of the values 2, 3 and 0, with its two arrays of indices.
fn npz(format: &str, indices: [(&str, &[i32]); 2]) -> Vec<u8> {
    let array = |values: &[i32]| {
        npy("<i4", false, &format!("{},", values.len()), values.iter().flat_map(|value| value.to_le_bytes()))
    };
    let fixed = [
        ("format", npy("|S3", false, "", format.bytes())),
        ("shape", array(&[4, 4])),
        ("data", array(&[2, 3, 0])),
    ];
    let members = fixed.into_iter().chain(indices.map(|(name, values)| (name, array(values))));
    let members: Vec<_> = members.map(|(name, bytes)| (format!("{name}.npy"), bytes)).collect();
    zip_of(&members.iter().map(|(name, bytes)| (&**name, &**bytes)).collect::<Vec<_>>())
}
