//! Alignments as tables: `source target score`, and `rank` for ranked candidates.

use std::path::Path;

use graphmate_graph::{Alignment, Cardinality, Graph, GraphBuilder, GraphError, Match, Names, Rows};

use crate::error::{Result, excerpt, listed};
use crate::graph::GraphFile;
use crate::groups::is_header_of_groups;
use crate::links::PairFile;
use crate::pairs::{GRAPHS, SWAPPED};
use crate::table::find_column;
use crate::{Cause, FileReport, Hint, Output, Reader, TruePairs, counted};

/// An alignment read from a file, with the nodes that it is about.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedAlignment {
    /// The source and the target graph. If none were given, these have the files' names and no edges.
    pub graphs: [Graph; 2],
    /// The candidates and the matching.
    pub alignment: Alignment,
    /// Whether the file lists ranked candidates rather than a matching.
    pub is_ranked: bool,
    /// The truth, if a file was given.
    pub truth: Option<TruePairs>,
}

struct Candidate {
    names: [String; 2],
    score: f32,
    /// 0 in a table without ranks.
    rank: f32,
    line: u64,
}

impl Reader {
    /// Reads what [`Output::write_matches`] or [`Output::write_candidates`] wrote, or any table of pairs
    /// with or without scores, and the truth to score it against.
    ///
    /// A one-to-one table is the matching, and so is one without ranks that has each source once. Otherwise the
    /// rows are candidates, ordered by score, and the matching is the one with the largest total score.
    pub fn alignment(
        &self,
        path: &Path,
        graphs: Option<[&Path; 2]>,
        truth: Option<&Path>,
    ) -> Result<NamedAlignment> {
        let rows = self.candidates(path)?;
        let (graphs, truth) = match graphs {
            Some(files) => {
                let read = |side: usize| self.graph_with_aligned(files[side], path, &rows, side);
                let graphs = [read(0)?, read(1)?];
                let truth = truth.map(|truth| self.truth(truth, &graphs[0], &graphs[1])).transpose()?;
                (graphs, truth)
            }
            None => self.nodes_of(path, &rows, truth)?,
        };
        let node = |row: &Candidate, side: usize| graphs[side].find(&row.names[side]).expect("it was added");
        let candidates = rows.iter().map(|row| (node(row, 0), node(row, 1), row.score, row.rank)).collect();
        let sizes = graphs.each_ref().map(Graph::node_count);
        let (alignment, is_ranked) =
            assemble(candidates, sizes).map_err(|error| Cause::Graph(error).in_file(path))?;
        Ok(NamedAlignment { graphs, alignment, is_ranked, truth })
    }

    fn candidates(&self, path: &Path) -> Result<Vec<Candidate>> {
        let mut table = match PairFile::open(path, &self.options)? {
            PairFile::Table(table) => *table,
            PairFile::Links(links) => {
                let row = |(names, score)| Candidate { names, score, rank: 1.0, line: 1 };
                let rows: Vec<_> = links.named(|_, _| false).into_iter().map(row).collect();
                self.record(links.report(rows.len(), "aligned pair"));
                return Ok(rows);
            }
        };
        if table.header.as_deref().is_some_and(is_header_of_groups) {
            let error = Cause::Unclear("its rows are the members of groups, not pairs".into()).in_file(path);
            return Err(error.with_hint(Hint::switch("to score them", "groups")));
        }
        let columns = table.end_columns()?;
        let (scores, ranks) = match &table.header {
            Some(header) => (table.value_column(), find_column(header, &["rank"])),
            None => (table.has_numbers(2).then_some(2), None),
        };
        let mut rows = Vec::new();
        while table.advance()? {
            let rank = ranks.map_or(Ok(0.0), |column| table.finite(column, "rank"))?;
            let score = scores.map_or(Ok(1.0 / rank.max(1.0)), |column| table.finite(column, "score"))?;
            rows.push(Candidate {
                names: table.ends(columns)?.map(str::to_owned),
                score,
                rank,
                line: table.line(),
            });
        }
        // A header alone is what an alignment without matches looks like.
        if rows.is_empty() && table.header.is_none() {
            return Err(Cause::Empty("pairs").in_file(path));
        }
        self.record(FileReport { content: counted(rows.len(), "aligned pair"), ..table.report("pairs") });
        Ok(rows)
    }

    /// A graph, with the nodes that only the alignment names, as it does those known from features alone.
    fn graph_with_aligned(&self, file: &Path, path: &Path, rows: &[Candidate], side: usize) -> Result<Graph> {
        let mut file = GraphFile::read(file, &self.options)?;
        file.check_not_empty()?;
        let is_new = |row: &&Candidate| !file.contents.builder.contains(&row.names[side]);
        let new: Vec<&Candidate> = rows.iter().filter(is_new).collect();
        if let Some(row) = new.first().filter(|_| new.len() == rows.len()) {
            let is_swapped = file.contents.builder.contains(&row.names[1 - side]);
            let (name, hint) =
                (excerpt(&row.names[side]), if is_swapped { SWAPPED.into() } else { String::new() });
            return Err(Cause::UnknownName { name, graph: GRAPHS[side], hint }.at(path, row.line));
        }
        let names: Names = new.iter().map(|row| &row.names[side]).collect();
        names.iter().for_each(|name| file.contents.builder.add_node(name));
        let (graph, mut report) = file.build()?;
        let rest = format!("added from the alignment: {}", listed(names.iter()));
        report.note_count(names.len(), "isolated node", &rest);
        self.record(report);
        Ok(graph)
    }

    /// Graphs without edges whose nodes are the names in an alignment and in its truth.
    fn nodes_of(
        &self,
        path: &Path,
        rows: &[Candidate],
        truth: Option<&Path>,
    ) -> Result<([Graph; 2], Option<TruePairs>)> {
        let mut builders = [GraphBuilder::default(), GraphBuilder::default()];
        let mut add = |names: &[String; 2]| (0..2).for_each(|side| builders[side].add_node(&names[side]));
        rows.iter().for_each(|row| add(&row.names));
        let true_names = truth.map(|truth| self.true_names(truth, rows)).transpose()?;
        true_names.iter().flatten().for_each(add);
        let [source, target] =
            builders.map(|builder| builder.build().map_err(|_| Cause::Empty("pairs").in_file(path)));
        let graphs = [source?.0, target?.0];
        let truth = true_names.map(|names| {
            let nodes = |names: &[String; 2]| graphs[0].find(&names[0]).zip(graphs[1].find(&names[1]));
            let mut pairs: Vec<(u32, u32)> = names.iter().filter_map(nodes).collect();
            pairs.sort_unstable();
            pairs.dedup();
            TruePairs { pairs, unknown: 0 }
        });
        Ok((graphs, truth))
    }

    fn true_names(&self, path: &Path, rows: &[Candidate]) -> Result<Vec<[String; 2]>> {
        let mut table = match PairFile::open(path, &self.options)? {
            PairFile::Table(table) => *table,
            PairFile::Links(links) => {
                let known = [0, 1].map(|side| rows.iter().map(|row| &row.names[side]).collect::<Names>());
                let names = links.named(|side, name| known[side].find(name).is_some());
                self.record(links.report(names.len(), "true pair"));
                return Ok(names.into_iter().map(|link| link.0).collect());
            }
        };
        let (columns, mut names) = (table.end_columns()?, Vec::new());
        let ranks = table.header.as_ref().and_then(|header| find_column(header, &["rank"]));
        while table.advance()? {
            if ranks.is_none_or(|column| table.cell(column) == "1") {
                names.push(table.ends(columns)?.map(str::to_owned));
            }
        }
        let sources: Names = rows.iter().map(|row| &row.names[0]).collect();
        let occurs = |side: usize| names.iter().any(|names| sources.find(&names[side]).is_some());
        if !occurs(0) && occurs(1) {
            let (example, hint) = (excerpt(&names[0][0]), SWAPPED);
            return Err(Cause::NoNameInCommon { example, graph: "alignment's sources", hint }.in_file(path));
        }
        self.record(FileReport { content: counted(names.len(), "true pair"), ..table.report("pairs") });
        Ok(names)
    }
}

/// The alignment of rows of `(source, target, score, rank)`, and whether they are only candidates.
fn assemble(mut rows: Vec<(u32, u32, f32, f32)>, sizes: [usize; 2]) -> Result<(Alignment, bool), GraphError> {
    rows.sort_by(|a, b| a.0.cmp(&b.0).then(a.3.total_cmp(&b.3)));
    let mut listed_by = vec![u32::MAX; sizes[1]];
    rows.retain(|row| std::mem::replace(&mut listed_by[row.1 as usize], row.0) != row.0);
    let candidates = Rows::group(sizes[0], rows.iter().map(|row| (row.0, (row.1, row.2))));
    let matches = rows.iter().map(|&(source, target, score, _)| Match { source, target, score });
    let are_matches = rows.iter().all(|row| row.3 == 0.0) && candidates.iter().all(|own| own.len() <= 1);
    match Alignment::from_matching(candidates.clone(), sizes[1], matches.clone()) {
        Err(GraphError::MatchedTwice { .. }) if are_matches => {
            Ok((Alignment::from_matching_as(Cardinality::ManyToOne, candidates, sizes[1], matches)?, false))
        }
        Err(GraphError::MatchedTwice { .. }) => Ok((Alignment::from_candidates(candidates, sizes[1])?, true)),
        matched => Ok((matched?, false)),
    }
}

impl Output {
    /// Writes the one-to-one matching as `source target score`.
    pub fn write_matches(&self, alignment: &Alignment, source: &Graph, target: &Graph) -> Result<()> {
        self.check_fit(alignment, source, target)?;
        self.write_table(&["source", "target", "score"], |table| {
            alignment.matches().try_for_each(|found| {
                table.text(&source.name(found.source)).text(&target.name(found.target));
                table.number(found.score).end_row()
            })
        })
    }

    /// Writes each source node's best `top_k` candidates as `source target score rank`, rank from 1.
    pub fn write_candidates(
        &self,
        alignment: &Alignment,
        source: &Graph,
        target: &Graph,
        top_k: usize,
    ) -> Result<()> {
        self.check_fit(alignment, source, target)?;
        self.write_table(&["source", "target", "score", "rank"], |table| {
            for node in source.nodes() {
                for (rank, &(candidate, score)) in (1..=top_k).zip(alignment.candidates(node)) {
                    table.text(&source.name(node)).text(&target.name(candidate));
                    table.number(score).number(rank).end_row()?;
                }
            }
            Ok(())
        })
    }

    pub(crate) fn check_fit(&self, alignment: &Alignment, source: &Graph, target: &Graph) -> Result<()> {
        for (found, graph) in [(alignment.source_count(), source), (alignment.target_count(), target)] {
            if found != graph.node_count() {
                let error = GraphError::Count { what: "aligned nodes", found, nodes: graph.node_count() };
                return Err(Cause::Graph(error).in_file(self.path()));
            }
        }
        Ok(())
    }
}
