//! Graph formats.

mod contents;
mod detect;
mod document;
mod list;
mod matrix;
mod sif;
mod write;

use std::path::{Path, PathBuf};

pub(crate) use contents::Contents;
pub(crate) use detect::{format as format_of, is_document};
use graphmate_graph::{Graph, GraphBuilder, GraphError};

use crate::error::{Locate, Result, printable};
use crate::source::Source;
use crate::{Cause, FileReport, Format, HeldInput, Hint, ReadOptions, counted, lookalike};

/// A graph that has been read, and to which other files may still add nodes.
pub(crate) struct GraphFile {
    path: PathBuf,
    pub(crate) contents: Contents,
    options: ReadOptions,
}

impl GraphFile {
    pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let contents = match options.held.get(path) {
            Some(HeldInput::Graph(graph)) => of_held(graph, path, options),
            Some(HeldInput::Matrix(matrix)) => matrix::entries::of_held(matrix, path, options),
            Some(HeldInput::Fields(table)) => {
                let mut told = options.clone();
                if table.node_columns == 2 {
                    (told.columns.source, told.columns.target) = (Some("1".into()), Some("2".into()));
                }
                let mut contents = read_any(Source::chosen(path, options, &[])?, &told)?;
                table.nodes.iter().for_each(|node| contents.builder.add_node(node));
                match table.directed {
                    Some(true) => contents.builder.direct_all(),
                    Some(false) => drop(contents.builder.drop_directions()),
                    None => {}
                }
                contents.says_directions |= table.directed.is_some();
                contents.report.hints.retain(|hint| table.directed.is_none() || hint.option != "directed");
                Ok(contents)
            }
            _ => return Self::from_source(Source::chosen(path, options, &["edges", "links"])?, options),
        };
        Self::of_contents(contents.in_file(path)?, path.into(), options)
    }

    /// No edges, for the nodes of a table.
    pub(crate) fn empty(table: &Path) -> Self {
        let contents = Contents::new(Default::default(), FileReport::new(table, ""), true);
        Self { path: table.into(), contents, options: ReadOptions::default() }
    }

    pub(crate) fn from_source(source: Source, options: &ReadOptions) -> Result<Self> {
        let path = source.path().to_owned();
        Self::of_contents(read_any(source, options)?, path, options)
    }

    fn of_contents(mut contents: Contents, path: PathBuf, options: &ReadOptions) -> Result<Self> {
        let Contents { builder, report, says_directions, .. } = &mut contents;
        match options.directed {
            Some(true) if !*says_directions => builder.direct_all(),
            Some(false) if builder.drop_directions() => report.notes.push("directions not used".into()),
            _ => {}
        }
        if options.untyped && builder.drop_types() {
            report.notes.push("edge types not used".into());
        }
        options.repeats.into_iter().for_each(|repeats| builder.set_repeats(repeats));
        Ok(Self { path, contents, options: options.clone() })
    }

    pub(crate) fn check_not_empty(&self) -> Result<()> {
        match self.contents.builder.node_count() {
            0 => Err(Cause::Graph(GraphError::Empty).in_file(&self.path)),
            _ => Ok(()),
        }
    }

    pub(crate) fn build(self) -> Result<(Graph, FileReport)> {
        let Contents {
            builder, mut report, first_row, keeps_positive, says_directions, sums_repeats, ..
        } = self.contents;
        let (mut graph, cleanup) = builder.build().in_file(&self.path)?;
        if keeps_positive {
            let edges = graph.typed_edges().filter(|edge| edge.weight > 0.0);
            let kept = Graph::from_typed_edges(graph.node_count(), edges, graph.schema().with_weights(false));
            let names = graph.names().cloned().unwrap_or_default();
            graph = kept.and_then(|kept| kept.with_names(names)).in_file(&self.path)?;
        }
        // A plain adjacency matrix, or a column of ones, says nothing about weights.
        if graph.is_weighted() && graph.typed_edges().all(|edge| edge.weight == 1.0) {
            graph = graph.unweighted();
        }
        report.content = describe(&graph);
        report.note_count(cleanup.repeated_edges, "repeated edge", "merged");
        report.note_count(cleanup.self_loops, "self-loop", "kept apart from the edges");
        report.notes.extend(graph.names().and_then(|names| lookalike::note(names, "name")));
        // A file that does not say whether its edges have directions may show it by how it lists them.
        let is_open = !says_directions && report.hints.iter().all(|hint| hint.option != "directed");
        if cleanup.repetition.looks_directed && is_open && self.options.directed.is_none() {
            report.hints.push(Hint::to_direct("some pairs are listed both ways, and not all alike"));
        }
        if self.options.directed == Some(true) && !graph.is_directed() && graph.edge_count() > 0 {
            report.notes.push("the file says that its edges are undirected, so they stay so".into());
        }
        if cleanup.repetition.has_repeats && !sums_repeats && self.options.repeats.is_none() {
            report.hints.push(Hint::value("to add up the repeated edges", "repeats", "sum"));
        }
        let is_alone = |name: &String| graph.find(name).is_some_and(|node| graph.degree(node) == 1);
        if let Some([a, b]) = first_row.filter(|ends| graph.node_count() > 4 && ends.iter().all(is_alone)) {
            let names = format!("{:?} and {:?}", printable(&a), printable(&b));
            let purpose = format!("{names} occur only in the first row: if it is a header");
            report.hints.push(Hint::switch(purpose, "header"));
        }
        Ok((graph, report))
    }
}

fn of_held(graph: &Graph, name: &Path, options: &ReadOptions) -> Result<Contents, Cause> {
    let names =
        graph.names().cloned().unwrap_or_else(|| graph.nodes().map(|node| graph.name(node)).collect());
    let (types, is_weighted) =
        (graph.relations().cloned().unwrap_or_default(), graph.is_weighted() && !options.unweighted);
    let builder = GraphBuilder::from_numbered(names, &types, is_weighted, graph.edges_and_loops())?;
    Ok(Contents::new(builder, FileReport::new(name, "edges"), graph.is_directed()))
}

fn describe(graph: &Graph) -> String {
    let words = [(graph.is_directed(), "directed "), (graph.is_weighted(), "weighted "), (true, "edge")];
    let edge: String = words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect();
    let types = graph.relations().map(|types| format!(" of {}", counted(types.len(), "type")));
    let (nodes, edges) = (counted(graph.node_count(), "node"), counted(graph.typed_edge_count(), &edge));
    format!("{nodes}, {edges}{}", types.unwrap_or_default())
}

fn read_any(source: Source, options: &ReadOptions) -> Result<Contents> {
    let path = source.path().to_owned();
    let format = options.format.map_or_else(|| detect::format(&source), |format| Ok(Some(format)))?;
    match format {
        Some(Format::Npy) => matrix::npy::read(source, options).in_file(&path),
        Some(Format::Npz) => matrix::npz::read(source, options).in_file(&path),
        Some(Format::MatrixMarket) => matrix::market::read(source.into_text(options)?, options),
        Some(Format::Graphml | Format::Gexf) => document::read_xml(source, options),
        Some(Format::Gml) => document::gml::read(source.into_text(options)?, options),
        Some(Format::Json) => document::json::read(source, options),
        Some(Format::Leda) => document::leda::read(source.into_text(options)?, options),
        Some(Format::Sif) => sif::read(source.into_text(options)?, options),
        #[cfg(feature = "rdf")]
        Some(format @ (Format::NTriples | Format::Turtle | Format::RdfXml | Format::Obo)) => {
            crate::rdf::read(source, format, options)
        }
        #[cfg(not(feature = "rdf"))]
        Some(Format::NTriples | Format::Turtle | Format::RdfXml | Format::Obo) => {
            Err(Cause::NotBuilt { found: "RDF", feature: "rdf" }.in_file(&path))
        }
        Some(Format::EdgeList | Format::Triples | Format::Matrix) | None => {
            list::read(source.into_text(options)?, options)
        }
    }
}
