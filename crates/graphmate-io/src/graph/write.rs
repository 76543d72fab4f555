//! Writes graphs so that they read back the same, here and in other programs.

use std::io::{self, Write};

use graphmate_graph::{Edge, Graph, GraphBuilder, Names};

use super::GraphFile;
use super::document::graphml;
use super::matrix::market;
use crate::error::{Locate, Result, excerpt};
use crate::examine::own_banner;
use crate::source::{Origin, Source, extension};
use crate::table::LOOK_AHEAD_ROWS;
use crate::{Cause, Content, Output, ReadOptions, Separator, TableWriter};

impl Output {
    /// Writes a graph with its weights, directions, types, self-loops and isolated nodes: as Matrix Market if the name
    /// ends in `.mtx`, as GraphML for `.graphml`, as a table with a header for `.csv` and `.triples`, and
    /// otherwise as a tab-separated edge list without one.
    ///
    /// Such a list starts with a comment only if it has directions or types, or would be misread without.
    pub fn write_graph(&self, graph: &Graph) -> Result<()> {
        self.check(Content::Graph)?;
        let ending = extension(self.path());
        let layout = Layout::of(graph, &ending);
        layout.check(&ending).in_file(self.path())?;
        self.write(|sink| match ending.as_str() {
            "mtx" => market::write(sink, graph),
            "graphml" => graphml::write(sink, graph),
            "csv" => layout.write(sink, Separator::Comma, true, rows(graph)),
            "ncol" | "triples" => layout.write(sink, Separator::Tab, layout.is_triples, rows(graph)),
            _ => {
                if graph.is_directed() || layout.has_types || !layout.reads_back() {
                    sink.write_all(own_banner(graph.is_directed(), &layout.columns()).as_bytes())?;
                }
                layout.write(sink, Separator::Tab, false, rows(graph))
            }
        })
    }
}

/// What the graph holds, then a self-loop for each isolated node, which is how every reader of edge lists keeps it.
fn rows(graph: &Graph) -> impl Iterator<Item = Edge> {
    let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0);
    graph
        .edges_and_loops()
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
    fn of(graph: &'a Graph, ending: &str) -> Self {
        let is_mixed = graph.typed_edges().any(|edge| edge.directed != graph.is_directed());
        let has_direction = is_mixed || (ending == "csv" && graph.is_directed());
        Self { graph, has_types: graph.relations().is_some(), has_direction, is_triples: ending == "triples" }
    }

    /// An error if the format of this ending cannot hold the graph's edges or one of its names.
    fn check(&self, ending: &str) -> Result<(), Cause> {
        let (graph, is_plain) =
            (self.graph, !self.has_types || self.has_direction || !self.graph.is_directed());
        let lost =
            self.has_types.then_some("edge types").or(self.has_direction.then_some("mixed directions"));
        let (format, lost, can_hold): (_, _, fn(&str) -> bool) = match ending {
            "mtx" => ("Matrix Market", market::unwritable(graph), |_| true),
            "graphml" => ("GraphML", None, graphml::can_hold),
            "ncol" => ("NCOL", lost, |name| {
                !name.contains(char::is_whitespace) && !name.starts_with(['"', '#', '%'])
            }),
            "triples" => {
                ("a table of triples", is_plain.then_some("an edge without a direction or a type"), |_| true)
            }
            "edgelist" => ("a list for NetworkX, which cuts a line at #", None, |name| !name.contains('#')),
            _ => ("an edge list", None, |_| true),
        };
        let [nodes, types] =
            [graph.names(), graph.relations()].map(|names| names.into_iter().flat_map(Names::iter));
        let mut nodes = nodes.filter(|name| (name.is_empty() && ending != "mtx") || !can_hold(name));
        match nodes.next().or(types.into_iter().find(|name| !can_hold(name))) {
            Some(name) => Err(Cause::UnwritableName { name: excerpt(name), format }),
            None => lost.map_or(Ok(()), |what| Err(Cause::UnwritableEdges { what, format })),
        }
    }

    fn columns(&self) -> Vec<&'static str> {
        let mut names =
            if self.is_triples { vec!["head", "relation", "tail"] } else { vec!["source", "target"] };
        names.extend(self.graph.is_weighted().then_some("weight"));
        names.extend((self.has_types && !self.is_triples).then_some("relation"));
        names.extend(self.has_direction.then_some("type"));
        names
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
        let added = tried().try_for_each(|Edge { from, to, weight, .. }| {
            expected.add_typed_edge(
                &graph.name(from),
                &graph.name(to),
                false,
                None,
                is_weighted.then_some(weight),
            )
        });
        let source = Source::of_bytes(Origin::new("rows".as_ref()), bytes);
        let read = GraphFile::from_source(source, &ReadOptions::default()).and_then(GraphFile::build);
        written.is_ok()
            && added.is_ok()
            && read.is_ok_and(|read| expected.build().is_ok_and(|expected| expected.0 == read.0))
    }
}
