//! Reads files as people save them, and what we write ourselves.

mod edge_lists;
mod features;
mod formats;
mod outputs;
mod pairs;
mod problems;
mod properties;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use graphmate_graph::Graph;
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

/// The edges as `a-b` or `a-b:weight`, then the isolated nodes.
fn describe(graph: &Graph) -> String {
    let edge = |(a, b, weight): (u32, u32, f32)| {
        let weight = if graph.is_weighted() { format!(":{weight}") } else { String::new() };
        format!("{}-{}{weight}", graph.name(a), graph.name(b))
    };
    let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0).map(|node| graph.name(node).into());
    graph.weighted_edges().map(edge).chain(isolated).collect::<Vec<_>>().join(" ")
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
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let fixed = [
        ("format", npy("|S3", false, "", format.bytes())),
        ("shape", array(&[4, 4])),
        ("data", array(&[2, 3, 0])),
    ];
    for (name, bytes) in fixed.into_iter().chain(indices.map(|(name, values)| (name, array(values)))) {
        archive.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
