//! Graph formats.

mod edge_list;
mod graphml;
mod leda;
mod matrix_market;
mod npz;
mod numbered;
mod sif;
mod xml;

use std::path::{Path, PathBuf};

use graphmate_graph::{Graph, GraphBuilder, GraphError};

use crate::error::{Result, excerpt};
use crate::source::{Source, extension};
use crate::{Cause, FileReport, Output, ReadOptions, counted, lookalike};

/// A graph that has been read, and to which a feature file may still add nodes.
pub(crate) struct GraphFile {
    path: PathBuf,
    pub(crate) builder: GraphBuilder,
    report: FileReport,
}

impl GraphFile {
    pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let mut builder = GraphBuilder::default();
        let report = read_any(Source::open(path)?, options, &mut builder)?;
        if options.directed == Some(false) {
            builder.drop_directions();
        }
        if options.untyped {
            builder.drop_types();
        }
        Ok(Self { path: path.into(), builder, report })
    }

    pub(crate) fn check_not_empty(&self) -> Result<()> {
        match self.builder.node_count() {
            0 => Err(Cause::Graph(GraphError::Empty).in_file(&self.path)),
            _ => Ok(()),
        }
    }

    pub(crate) fn build(self) -> Result<(Graph, FileReport)> {
        let Self { path, builder, mut report } = self;
        let (graph, cleanup) = builder.build().map_err(|error| Cause::Graph(error).in_file(&path))?;
        // A plain adjacency matrix, or a column of ones, says nothing about weights.
        let is_uniform = graph.is_weighted() && graph.typed_edges().all(|edge| edge.weight == 1.0);
        let graph = if is_uniform { graph.unweighted() } else { graph };
        let words = [(graph.is_directed(), "directed "), (graph.is_weighted(), "weighted "), (true, "edge")];
        let edge: String = words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect();
        report.content =
            format!("{}, {}", counted(graph.node_count(), "node"), counted(graph.typed_edge_count(), &edge));
        report.content.extend(graph.relations().map(|types| format!(" of {}", counted(types.len(), "type"))));
        report.note_count(cleanup.repeated_edges, "repeated edge", "merged");
        report.note_count(cleanup.self_loops, "self-loop", "dropped");
        report.notes.extend(graph.names().and_then(|names| lookalike::note(names, "name")));
        Ok((graph, report))
    }
}

/// Tells the format by the content, and by the name where the content cannot.
fn read_any(source: Source, options: &ReadOptions, builder: &mut GraphBuilder) -> Result<FileReport> {
    let (path, start) = (source.path.clone(), source.ascii_start().to_lowercase());
    let extension = extension(&path);
    if source.starts_with(npz::MAGIC) {
        return npz::read(source, options, builder).map_err(|cause| cause.in_file(&path));
    }
    if extension == "graphml" || ["<?xml", "<graphml", "<!", "<html"].iter().any(|tag| start.starts_with(tag))
    {
        return graphml::read(source, options, builder);
    }
    if let Some(found) = foreign_format(&start, &extension) {
        let advice = "export the graph as GraphML or as an edge list";
        return Err(Cause::WrongFormat { found, advice }.in_file(&path));
    }
    let text = source.into_text(options)?;
    match extension.as_str() {
        _ if matrix_market::has_banner(text.rest()) => matrix_market::read(text, options, builder),
        _ if leda::has_banner(text.rest()) => leda::read(text, options, builder),
        "mtx" => matrix_market::read(text, options, builder),
        "gw" => leda::read(text, options, builder),
        "sif" => sif::read(text, options, builder),
        _ => edge_list::read(text, options, builder),
    }
}

/// Graph formats that we do not read, and that could pass for an edge list.
fn foreign_format(start: &str, extension: &str) -> Option<&'static str> {
    let starts = |words: &[&str]| words.iter().any(|word| start.starts_with(word));
    match extension {
        _ if starts(&["*vertices", "*network"]) => Some("a Pajek file"),
        _ if extension == "gml" || starts(&["graph["]) => Some("a GML file"),
        _ if extension == "json" || starts(&["{\""]) => Some("JSON"),
        "dot" | "gv" => Some("a Graphviz file"),
        "adjlist" => Some("an adjacency list"),
        _ => None,
    }
}

impl Output {
    /// Writes a graph so that it reads back the same, isolated nodes included: as Matrix Market if the
    /// name ends in `.mtx`, as GraphML for `.graphml`, and otherwise as an edge list.
    pub fn write_graph(&self, graph: &Graph) -> Result<()> {
        let check_names = |format, can_hold: fn(&str) -> bool| match graph
            .names()
            .and_then(|names| names.iter().find(|name| name.is_empty() || !can_hold(name)))
        {
            Some(name) => Err(Cause::UnwritableName { name: excerpt(name), format }.in_file(self.path())),
            None => Ok(()),
        };
        match extension(self.path()).as_str() {
            "mtx" => self.write(|sink| matrix_market::write(sink, graph)),
            "graphml" => {
                check_names("GraphML", graphml::can_hold)?;
                self.write(|sink| graphml::write(sink, graph))
            }
            "gw" | "sif" | "npz" | "gml" | "json" | "dot" | "gv" | "adjlist" => {
                Err(Cause::UnwritableFormat.in_file(self.path()))
            }
            _ => {
                check_names("an edge list", |_| true)?;
                edge_list::write(self, graph)
            }
        }
    }
}
