//! Alignments as tables: `source target score`, and `rank` for ranked candidates.

use std::collections::BTreeSet;
use std::path::Path;

use graphmate_graph::{Alignment, Cardinality, Graph, GraphBuilder, GraphError, Match, Names, Rows};

use crate::error::{Locate, Result, excerpt, listed};
use crate::graph::GraphFile;
use crate::links::PairFile;
use crate::pairs::{GRAPHS, SWAPPED};
use crate::table::vocabulary::names_members;
use crate::{Cause, FileReport, Hint, Output, Reader, Role, TruePairs, counted};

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
        let rows = self.candidates(path, "aligned pair", None)?;
        let true_rows =
            truth.filter(|_| graphs.is_none()).map(|truth| self.true_rows(truth, &rows)).transpose()?;
        let graph = |side: usize| match graphs {
            Some(files) => self.graph_with_aligned(files[side], path, &rows, side),
            None => {
                let mut builder = GraphBuilder::default();
                rows.iter()
                    .chain(true_rows.iter().flatten())
                    .for_each(|row| builder.add_node(&row.names[side]));
                Ok(builder.build().map_err(|_| Cause::Empty("pairs").in_file(path))?.0)
            }
        };
        let graphs = [graph(0)?, graph(1)?];
        let node = |row: &Candidate, side: usize| graphs[side].find(&row.names[side]).expect("it was added");
        let candidates = rows.iter().map(|row| (node(row, 0), node(row, 1), row.score, row.rank)).collect();
        let truth = match true_rows {
            Some(rows) => {
                let pairs = BTreeSet::from_iter(rows.iter().map(|row| (node(row, 0), node(row, 1))));
                Some(TruePairs { pairs: Vec::from_iter(pairs), unknown: 0 })
            }
            None => truth.map(|truth| self.truth(truth, &graphs[0], &graphs[1])).transpose()?,
        };
        let sizes = graphs.each_ref().map(Graph::node_count);
        let (alignment, is_ranked) = assemble(candidates, sizes).in_file(path)?;
        Ok(NamedAlignment { graphs, alignment, is_ranked, truth })
    }

    /// The rows of an alignment or, given the names that were `aligned`, of its truth.
    fn candidates(&self, path: &Path, noun: &str, aligned: Option<&[Names; 2]>) -> Result<Vec<Candidate>> {
        let (mut table, plan) = match PairFile::open(path, &self.options)? {
            PairFile::Table(table) => *table,
            PairFile::Links(links) => {
                let row = |(names, score)| Candidate { names, score, rank: 1.0, line: 1 };
                let rows: Vec<_> = links
                    .named(|side, name| aligned.is_some_and(|names| names[side].find(name).is_some()))
                    .into_iter()
                    .map(row)
                    .collect();
                self.record(links.report(rows.len(), noun));
                return Ok(rows);
            }
        };
        if table.header.as_deref().is_some_and(names_members) {
            let error = table.unclear("its rows are the members of groups, not pairs");
            return Err(error.with_hint(Hint::switch("to score them", "groups")));
        }
        // A truth's further columns may hold anything.
        let scores = plan.column(Role::Value).filter(|_| aligned.is_none());
        let (columns, ranks) = (plan.ends(), plan.column(Role::Rank));
        let mut rows = Vec::new();
        while table.advance()? {
            let rank = ranks.map_or(Ok(0.0), |column| table.finite(column, "rank"))?;
            let score = scores.map_or(Ok(1.0 / rank.max(1.0)), |column| table.finite(column, "score"))?;
            let (names, line) = (table.ends(columns)?.map(str::to_owned), table.line);
            rows.push(Candidate { names, score, rank, line });
        }
        // A header alone is what an alignment without matches looks like.
        if rows.is_empty() && table.header.is_none() && aligned.is_none() {
            return Err(Cause::Empty("pairs").in_file(path));
        }
        self.record(FileReport { content: counted(rows.len(), noun), ..table.report("pairs") });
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

    /// The rows of a truth, where there are no graphs to look its names up in.
    fn true_rows(&self, path: &Path, aligned: &[Candidate]) -> Result<Vec<Candidate>> {
        let known = [0, 1].map(|side| aligned.iter().map(|row| &row.names[side]).collect::<Names>());
        let mut rows = self.candidates(path, "true pair", Some(&known))?;
        rows.retain(|row| row.rank <= 1.0);
        let occurs = |side: usize| rows.iter().any(|row| known[0].find(&row.names[side]).is_some());
        if !occurs(0) && occurs(1) {
            let (example, hint) = (excerpt(&rows[0].names[0]), SWAPPED);
            return Err(Cause::NoNameInCommon { example, graph: "alignment's sources", hint }.in_file(path));
        }
        Ok(rows)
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
        self.check_count("aligned nodes", alignment.source_count(), source.node_count())?;
        self.check_count("aligned nodes", alignment.target_count(), target.node_count())
    }
}
