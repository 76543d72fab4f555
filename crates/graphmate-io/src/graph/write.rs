//! Writes graphs so that they read back the same, here and in other programs.

use std::io::{self, Write};

use graphmate_graph::{Edge, Graph, GraphBuilder};

use super::document::graphml;
use super::matrix::market;
use super::{GraphFile, list};
use crate::error::{Result, excerpt};
use crate::source::{Origin, Source, extension};
use crate::table::LOOK_AHEAD_ROWS;
use crate::{Cause, Content, Output, ReadOptions, Separator, TableWriter};

impl Output {
    /// Writes a graph with its weights, directions, types and isolated nodes: as Matrix Market if the name
    /// ends in `.mtx`, as GraphML for `.graphml`, as a table with a header for `.csv` and `.triples`, and
    /// otherwise as a tab-separated edge list without one.
    ///
    /// Such a list starts with a comment only if it has directions or types, or would be misread without.
    pub fn write_graph(&self, graph: &Graph) -> Result<()> {
        self.check(Content::Graph)?;
        let check_names = |format, can_hold: fn(&str) -> bool| {
            let nodes =
                graph.names().into_iter().flat_map(|names| names.iter()).map(|name| (name, name.is_empty()));
            let types =
                graph.relations().into_iter().flat_map(|names| names.iter()).map(|name| (name, false));
            match nodes.chain(types).find(|(name, is_empty)| *is_empty || !can_hold(name)) {
                Some((name, _)) => {
                    Err(Cause::UnwritableName { name: excerpt(name), format }.in_file(self.path()))
                }
                None => Ok(()),
            }
        };
        let refuse = |what: Option<&'static str>, format| {
            what.map_or(Ok(()), |what| Err(Cause::UnwritableEdges { what, format }.in_file(self.path())))
        };
        let layout = Layout::of(graph);
        match extension(self.path()).as_str() {
            "mtx" => {
                refuse(market::unwritable(graph), "Matrix Market")?;
                self.write(|sink| market::write(sink, graph))
            }
            "graphml" => {
                check_names("GraphML", graphml::can_hold)?;
                self.write(|sink| graphml::write(sink, graph))
            }
            "ncol" => {
                check_names("NCOL", |name| {
                    !name.contains(char::is_whitespace) && !name.starts_with(['"', '#', '%'])
                })?;
                refuse(
                    layout
                        .has_types
                        .then_some("edge types")
                        .or(layout.has_direction.then_some("mixed directions")),
                    "NCOL",
                )?;
                self.write(|sink| layout.write(sink, Separator::Tab, false, rows(graph)))
            }
            ending => {
                check_names("an edge list", |_| true)?;
                if ending == "edgelist" {
                    check_names("a list for NetworkX, which cuts a line at #: use .graphml", |name| {
                        !name.contains('#')
                    })?;
                }
                match ending {
                    "csv" => self.write(|sink| {
                        Layout { has_direction: graph.is_directed(), ..layout }.write(
                            sink,
                            Separator::Comma,
                            true,
                            rows(graph),
                        )
                    }),
                    "triples" => {
                        let has_plain_edge =
                            !layout.has_types || graph.typed_edges().any(|edge| !edge.directed);
                        refuse(
                            has_plain_edge.then_some("an edge without a direction or a type"),
                            "a table of triples",
                        )?;
                        self.write(|sink| {
                            Layout { is_triples: true, ..layout }.write(
                                sink,
                                Separator::Tab,
                                true,
                                rows(graph),
                            )
                        })
                    }
                    _ => self.write(|sink| {
                        if graph.is_directed() || layout.has_types || !layout.reads_back() {
                            sink.write_all(
                                list::own_banner(graph.is_directed(), &layout.columns()).as_bytes(),
                            )?;
                        }
                        layout.write(sink, Separator::Tab, false, rows(graph))
                    }),
                }
            }
        }
    }
}

/// The edges, then a self-loop for each isolated node, which is how every reader of edge lists keeps it.
fn rows(graph: &Graph) -> impl Iterator<Item = Edge> {
    let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0);
    graph
        .typed_edges()
        .chain(isolated.map(|node| Edge { directed: graph.is_directed(), ..Edge::undirected(node, node) }))
}

/// The columns of a graph's edge list.
#[derive(Clone, Copy)]
struct Layout<'a> {
    graph: &'a Graph,
    has_types: bool,
    /// Whether each row says if it has a direction, in Gephi's words.
    has_direction: bool,
    is_triples: bool,
}

impl<'a> Layout<'a> {
    fn of(graph: &'a Graph) -> Self {
        let has_direction = graph.is_directed() && graph.typed_edges().any(|edge| !edge.directed);
        Self { graph, has_types: graph.relations().is_some(), has_direction, is_triples: false }
    }

    fn columns(&self) -> Vec<&'static str> {
        let first: &[_] = if self.is_triples { &["head", "relation", "tail"] } else { &["source", "target"] };
        let more = [
            (self.graph.is_weighted(), "weight"),
            (self.has_types && !self.is_triples, "relation"),
            (self.has_direction, "type"),
        ];
        first
            .iter()
            .copied()
            .chain(more.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)))
            .collect()
    }

    fn write(
        &self,
        sink: &mut dyn Write,
        separator: Separator,
        has_header: bool,
        rows: impl Iterator<Item = Edge>,
    ) -> io::Result<()> {
        let (graph, header) = (self.graph, if has_header { self.columns() } else { Vec::new() });
        let mut table = TableWriter::new(sink, separator, &header)?;
        for Edge { from, to, directed, relation, weight } in rows {
            let relation = graph.relations().map(|names| names.get(relation));
            table.text(&graph.name(from));
            if let Some(relation) = relation.filter(|_| self.is_triples) {
                table.text(relation);
            }
            table.text(&graph.name(to));
            if graph.is_weighted() {
                table.number(weight);
            }
            if let Some(relation) = relation.filter(|_| !self.is_triples) {
                table.text(relation);
            }
            if self.has_direction {
                table.text(if directed { "Directed" } else { "Undirected" });
            }
            table.end_row()?;
        }
        table.flush()
    }

    /// Whether the bare rows give the same graph again. The reader decides by the first rows, so they are tried.
    fn reads_back(&self) -> bool {
        let (graph, tried) = (self.graph, || rows(self.graph).take(LOOK_AHEAD_ROWS + 1));
        let (mut bytes, mut expected) = (Vec::new(), GraphBuilder::default());
        let written = self.write(&mut bytes, Separator::Tab, false, tried());
        let is_weighted = tried().any(|edge| edge.from != edge.to && edge.weight != 1.0);
        let added = tried().try_for_each(|edge| {
            expected.add_typed_edge(
                &graph.name(edge.from),
                &graph.name(edge.to),
                false,
                None,
                is_weighted.then_some(edge.weight),
            )
        });
        let source = Source::of_bytes(Origin::new("rows".as_ref()), bytes);
        let read = GraphFile::from_source(source, &ReadOptions::default()).and_then(GraphFile::build);
        written.is_ok()
            && added.is_ok()
            && read.is_ok_and(|read| expected.build().is_ok_and(|expected| expected.0 == read.0))
    }
}
