//! Tables with two names a row: anchors, truth, priors and pairs of nodes.

mod held;
mod prior;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use graphmate_graph::{Cardinality, Graph};
use graphmate_metrics::Truth;

use crate::error::{Result, excerpt, listed};
use crate::links::PairFile;
use crate::table::{Subject, Table, find_column};
use crate::{Cause, FileError, FileReport, Hint, Reader, counted, lookalike};

pub(crate) const GRAPHS: [&str; 2] = ["source graph", "target graph"];
const FORBIDDEN: &str = "forbidden pair";
pub(crate) const SWAPPED: &str = ": the two columns look swapped, since the source's names must come first";

/// Above this score, a match of an earlier run is confident. Any other is a guess, and no input.
const CONFIDENT: f32 = 0.9;

/// What a truth file holds. [`Truth::from`] makes of it the key that scores alignments.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TruePairs {
    /// The distinct `(source, target)` pairs whose names the graphs have, in rising order.
    pub pairs: Vec<(u32, u32)>,
    /// How many more distinct pairs name a node that its graph lacks. Each counts as a miss.
    pub unknown: usize,
}

impl From<TruePairs> for Truth {
    fn from(read: TruePairs) -> Self {
        Self::new(read.pairs).with_unknown(read.unknown)
    }
}

/// A table of pairs whose names are looked up in two graphs.
struct PairTable<'a> {
    table: Table,
    columns: [usize; 2],
    graphs: [&'a Graph; 2],
    /// The `rank` column of our own output, whose rows past rank 1 are only runners-up.
    ranks: Option<usize>,
    /// The `score` column of our own output.
    scores: Option<usize>,
    rows: usize,
}

impl<'a> PairTable<'a> {
    fn of_ends(table: Table, graphs: [&'a Graph; 2]) -> Result<Self> {
        let columns = table.end_columns()?;
        Ok(Self::new(table, columns, graphs))
    }

    fn new(table: Table, columns: [usize; 2], graphs: [&'a Graph; 2]) -> Self {
        let ranks = table.header.as_ref().and_then(|header| find_column(header, &["rank"]));
        let are_chances = |&at: &usize| {
            table
                .sampled(at)
                .all(|cell| table.notation.parse(cell).is_none_or(|score: f32| (0.0..=1.0).contains(&score)))
        };
        let scores =
            table.header.as_ref().and_then(|header| find_column(header, &["score"])).filter(are_chances);
        Self { table, columns, graphs, ranks, scores, rows: 0 }
    }

    /// The next row's nodes, each if its graph has it.
    #[inline]
    fn next(&mut self) -> Result<Option<[Option<u32>; 2]>> {
        if !self.table.advance()? {
            return Ok(None);
        }
        self.rows += 1;
        let [source, target] = self.table.ends(self.columns)?;
        Ok(Some([self.graphs[0].find(source), self.graphs[1].find(target)]))
    }

    fn is_runner_up(&self) -> bool {
        self.ranks.is_some_and(|column| self.table.cell(column) != "1")
    }

    /// Whether the row has a score that leaves doubt. A row that someone added without one has none.
    fn is_guess(&self) -> Result<bool> {
        let scored = self.scores.filter(|&at| !self.table.cell(at).is_empty());
        scored.map_or(Ok(false), |at| Ok(self.table.finite(at, "score")? <= CONFIDENT))
    }

    fn names(&self) -> [&str; 2] {
        self.columns.map(|column| self.table.cell(column))
    }

    /// Whether the first rows fit the graphs better the other way round.
    fn looks_swapped(&self) -> bool {
        let fitting = |columns: [usize; 2]| {
            let rows = self.table.sample.iter();
            rows.filter(|row| (0..2).all(|side| self.graphs[side].find(row.cell(columns[side])).is_some()))
                .count()
        };
        fitting([self.columns[1], self.columns[0]]) > fitting(self.columns)
    }

    /// The error for a row with a name that is not in its graph.
    fn unknown_name(&self, nodes: [Option<u32>; 2], graphs: [&'static str; 2]) -> FileError {
        let side = usize::from(nodes[0].is_some());
        let meant =
            self.graphs[side].names().and_then(|names| lookalike::resembling(self.names()[side], names));
        let hint = match meant {
            _ if self.looks_swapped() => SWAPPED.into(),
            Some(meant) => {
                format!(": it has {:?}, but case and Unicode form must be the same", excerpt(meant))
            }
            None => String::new(),
        };
        let may_be_header =
            hint.is_empty() && nodes == [None; 2] && self.rows == 1 && self.table.header.is_none();
        let name = excerpt(self.names()[side]);
        let error = self.table.fault(Cause::UnknownName { name, graph: graphs[side], hint });
        let purpose =
            "if this row is a header, call its columns source and target or, if all the tables have one";
        if may_be_header { error.with_hint(Hint::switch(purpose, "header")) } else { error }
    }

    /// The error for a table without one usable row.
    fn nothing_usable(&self) -> FileError {
        let cause = match self.table.sample.first() {
            None => Cause::Empty("pairs"),
            Some(row) => {
                let side = usize::from(self.graphs[0].find(row.cell(self.columns[0])).is_some());
                let hint = if self.looks_swapped() { SWAPPED } else { "" };
                Cause::NoNameInCommon {
                    example: excerpt(row.cell(self.columns[side])),
                    graph: GRAPHS[side],
                    hint,
                }
            }
        };
        cause.in_file(self.table.path())
    }
}

impl Reader {
    /// Reads the `(source, target)` pairs that are known to match, distinct and in rising order. A node that
    /// is anchored to two is an error. So is an unknown name, unless most rows have known ones and nothing
    /// suggests a slip: an edge list cannot name a node without edges, so such a row is skipped and reported.
    pub fn anchors(&self, path: impl AsRef<Path>, source: &Graph, target: &Graph) -> Result<Vec<(u32, u32)>> {
        self.anchors_of(path.as_ref(), [source, target], Cardinality::OneToOne, false)
    }

    pub(crate) fn anchors_of(
        &self,
        path: &Path,
        graphs: [&Graph; 2],
        cardinality: Cardinality,
        skips_any: bool,
    ) -> Result<Vec<(u32, u32)>> {
        let mut pairs = match PairFile::open(path, &self.options)? {
            PairFile::Table(table) => PairTable::of_ends(*table, graphs)?,
            PairFile::Links(links) => return links.anchors(graphs).map(|read| self.recorded(read)),
        };
        let mut partners: [HashMap<u32, (u32, u64)>; 2] = Default::default();
        let (mut unknown, mut first_error, mut guesses) = (Vec::new(), None, 0);
        while let Some(nodes) = pairs.next()? {
            if pairs.is_runner_up() {
                continue;
            }
            if pairs.is_guess()? {
                guesses += 1;
                continue;
            }
            let [Some(source), Some(target)] = nodes else {
                unknown.push(excerpt(pairs.names()[usize::from(nodes[0].is_some())]));
                // The search for a name that was meant is slow, so only the first few rows get one.
                if !skips_any && unknown.len() <= 8 {
                    let error = pairs.unknown_name(nodes, GRAPHS);
                    if error.hint.is_some()
                        || matches!(&*error.cause, Cause::UnknownName { hint, .. } if !hint.is_empty())
                    {
                        return Err(error);
                    }
                    first_error.get_or_insert(error);
                }
                continue;
            };
            let limited = if cardinality == Cardinality::OneToOne { 2 } else { 1 };
            for (side, (node, partner)) in
                [(source, target), (target, source)].into_iter().take(limited).enumerate()
            {
                let &mut (first, first_line) =
                    partners[side].entry(node).or_insert((partner, pairs.table.line()));
                if first != partner {
                    let (name, what) = (excerpt(pairs.names()[side]), "anchored to two nodes");
                    return Err(pairs.table.fault(Cause::Conflict { name, what, first_line }));
                }
            }
        }
        let mut anchors: Vec<(u32, u32)> =
            partners[0].iter().map(|(&node, partner)| (node, partner.0)).collect();
        match first_error {
            Some(error) if unknown.len() >= anchors.len() => return Err(error),
            _ if anchors.is_empty() && guesses == 0 && (pairs.rows > 0 || !skips_any) => {
                return Err(pairs.nothing_usable());
            }
            _ => {}
        }
        anchors.sort_unstable();
        let mut report = pairs.table.report("pairs");
        report.content = counted(anchors.len(), "anchor");
        let repeated = pairs.rows - anchors.len() - unknown.len() - guesses;
        report.note_count(repeated, "repeated pair", "or runner-up skipped");
        report.note_count(
            guesses,
            "pair",
            &format!("with a score of at most {CONFIDENT} skipped, since an anchor is certain"),
        );
        report.note_count(
            unknown.len(),
            "pair",
            &format!("with an unknown name ({}) skipped", listed(&unknown)),
        );
        self.record(report);
        Ok(anchors)
    }

    /// Reads the true pairs, of which there may be none. A node may be in several. Those with an unknown
    /// name are counted; if all are such, it is an error.
    pub fn truth(&self, path: impl AsRef<Path>, source: &Graph, target: &Graph) -> Result<TruePairs> {
        self.lenient_pairs(path.as_ref(), [source, target], "true pair", "counted as missed")
    }

    /// Reads the pairs that are known not to match, of which there may be none. Those with an unknown
    /// name are skipped; if all are such, it is an error.
    pub fn forbidden(
        &self,
        path: impl AsRef<Path>,
        source: &Graph,
        target: &Graph,
    ) -> Result<Vec<(u32, u32)>> {
        self.known_pairs(path.as_ref(), [source, target], FORBIDDEN)
    }

    pub(crate) fn known_pairs(
        &self,
        path: &Path,
        graphs: [&Graph; 2],
        noun: &str,
    ) -> Result<Vec<(u32, u32)>> {
        Ok(self.lenient_pairs(path, graphs, noun, "skipped")?.pairs)
    }

    /// `fate` says what becomes of a pair with an unknown name.
    fn lenient_pairs(&self, path: &Path, graphs: [&Graph; 2], noun: &str, fate: &str) -> Result<TruePairs> {
        let mut table = match PairFile::open(path, &self.options)? {
            PairFile::Table(table) => PairTable::of_ends(*table, graphs)?,
            PairFile::Links(links) => {
                return links.pairs(graphs, noun != FORBIDDEN, noun, fate).map(|read| self.recorded(read));
            }
        };
        let (mut pairs, mut unknown, mut examples) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        while let Some(nodes) = table.next()? {
            match nodes {
                _ if table.is_runner_up() => {}
                [Some(source), Some(target)] => pairs.push((source, target)),
                _ => {
                    examples.insert(table.names()[usize::from(nodes[0].is_some())].to_owned());
                    unknown.insert(table.names().map(str::to_owned));
                }
            }
        }
        if pairs.is_empty() && table.rows > 0 {
            return Err(table.nothing_usable());
        }
        pairs.sort_unstable();
        pairs.dedup();
        let mut report = table.table.report("pairs");
        report.content = counted(pairs.len() + unknown.len(), noun);
        let hint = if table.looks_swapped() { SWAPPED } else { "" };
        let rest = format!("with an unknown name ({}) {fate}{hint}", listed(examples));
        report.note_count(unknown.len(), "pair", &rest);
        self.record(report);
        Ok(TruePairs { pairs, unknown: unknown.len() })
    }

    /// Reads pairs of one graph's nodes, in the file's order. An unknown name is an error.
    pub fn node_pairs(&self, path: impl AsRef<Path>, graph: &Graph) -> Result<Vec<(u32, u32)>> {
        let mut table =
            PairTable::of_ends(Table::open(path.as_ref(), &self.options, Subject::Pairs(&[]))?, [graph; 2])?;
        let mut pairs = Vec::new();
        while let Some(nodes) = table.next()? {
            let [Some(a), Some(b)] = nodes else { return Err(table.unknown_name(nodes, ["graph"; 2])) };
            pairs.push((a, b));
        }
        if pairs.is_empty() {
            return Err(table.nothing_usable());
        }
        self.record(FileReport { content: counted(pairs.len(), "pair"), ..table.table.report("pairs") });
        Ok(pairs)
    }
}
