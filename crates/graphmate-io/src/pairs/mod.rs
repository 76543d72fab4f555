//! Tables with two names a row: anchors, truth, priors and pairs of nodes.

mod held;
mod prior;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use graphmate_graph::{Cardinality, Graph, Side};
use graphmate_metrics::Truth;

use crate::error::{Result, excerpt, listed};
use crate::examine::{self, Purpose};
use crate::links::PairFile;
use crate::table::Table;
use crate::{Cause, FileError, FileReport, Hint, Plan, Reader, Role, counted, lookalike};

pub(crate) const GRAPHS: [&str; 2] = ["source graph", "target graph"];
const FORBIDDEN: &str = "forbidden pair";
pub(crate) const SWAPPED: &str = ": the two columns look swapped, since the source's names must come first";

/// Above this score, a match of an earlier run is confident. Any other is a guess, and no input.
const CONFIDENT: f32 = 0.9;
const GUESSES: &str = "with a score of at most 0.9 skipped, since an aligner only guessed them";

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
    fn new((table, plan): (Table, Plan), graphs: [&'a Graph; 2]) -> Self {
        let (columns, ranks, scores) = (plan.ends(), plan.column(Role::Rank), plan.column(Role::Score));
        Self { table, columns, graphs, ranks, scores, rows: 0 }
    }

    fn report(&self, count: usize, noun: &str) -> FileReport {
        FileReport { content: counted(count, noun), ..self.table.report("pairs") }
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

    /// The side of the first name that its graph lacks, and that name.
    fn stranger<'n>(&self, names: [&'n str; 2]) -> (usize, &'n str) {
        let side = usize::from(self.graphs[0].find(names[0]).is_some());
        (side, names[side])
    }

    /// [`SWAPPED`] if the first rows fit the graphs better the other way round, and else nothing.
    fn swap_hint(&self) -> &'static str {
        let fitting = |[a, b]: [usize; 2]| {
            let rows = self.table.sample.iter();
            rows.filter(|row| {
                self.graphs[0].find(row.cell(a)).and(self.graphs[1].find(row.cell(b))).is_some()
            })
            .count()
        };
        if fitting([self.columns[1], self.columns[0]]) > fitting(self.columns) { SWAPPED } else { "" }
    }

    /// The error for a row with a name that is not in its graph, and whether it shows what the slip was.
    fn unknown_name(&self, nodes: [Option<u32>; 2], graphs: [&'static str; 2]) -> (FileError, bool) {
        let (side, name) = self.stranger(self.names());
        let hint = match self.graphs[side].names().and_then(|names| lookalike::resembling(name, names)) {
            Some(meant) if self.swap_hint().is_empty() => {
                format!(": it has {:?}, but case and Unicode form must be the same", excerpt(meant))
            }
            _ => self.swap_hint().into(),
        };
        let (is_slip, is_first) = (!hint.is_empty(), self.rows == 1 && self.table.header.is_none());
        let error = self.table.fault(Cause::UnknownName { name: excerpt(name), graph: graphs[side], hint });
        let purpose =
            "if this row is a header, call its columns source and target or, if all the tables have one";
        match !is_slip && is_first && nodes == [None; 2] {
            true => (error.with_hint(Hint::switch(purpose, "header")), true),
            false => (error, is_slip),
        }
    }

    /// The error for a table without one usable row.
    fn nothing_usable(&self) -> FileError {
        let first = self.table.sample.first().map(|row| self.stranger(self.columns.map(|at| row.cell(at))));
        let cause = first.map_or(Cause::Empty("pairs"), |(side, name)| Cause::NoNameInCommon {
            example: excerpt(name),
            graph: GRAPHS[side],
            hint: self.swap_hint(),
        });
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
            PairFile::Table(table) => PairTable::new(*table, graphs),
            PairFile::Links(links) => return links.anchors(graphs).map(|read| self.recorded(read)),
        };
        let mut partners: [BTreeMap<u32, (u32, u64)>; 2] = Default::default();
        let (mut unknown, mut first_error, mut guesses) = (Vec::new(), None, 0);
        let limited_sides = if cardinality == Cardinality::OneToOne { 0..2 } else { 0..1 };
        while let Some(nodes) = pairs.next()? {
            match nodes {
                _ if pairs.is_runner_up() => {}
                _ if pairs.is_guess()? => guesses += 1,
                [Some(source), Some(target)] => {
                    for side in limited_sides.clone() {
                        let ([node, partner], line) =
                            (Side::BOTH[side].pair(source, target), pairs.table.line);
                        let &mut (first, first_line) = partners[side].entry(node).or_insert((partner, line));
                        if first != partner {
                            let (name, what) = (excerpt(pairs.names()[side]), "anchored to two nodes");
                            return Err(pairs.table.fault(Cause::Conflict { name, what, first_line }));
                        }
                    }
                }
                _ => {
                    unknown.push(excerpt(pairs.stranger(pairs.names()).1));
                    // The search for a name that was meant is slow, so only the first few rows get one.
                    match (!skips_any && unknown.len() <= 8).then(|| pairs.unknown_name(nodes, GRAPHS)) {
                        Some((error, true)) => return Err(error),
                        error => first_error = first_error.or(error),
                    }
                }
            }
        }
        let anchors = Vec::from_iter(partners[0].iter().map(|(&node, partner)| (node, partner.0)));
        if let Some((error, _)) = first_error.filter(|_| unknown.len() >= anchors.len()) {
            return Err(error);
        }
        if anchors.is_empty() && guesses == 0 && (pairs.rows > 0 || !skips_any) {
            return Err(pairs.nothing_usable());
        }
        let mut report = pairs.report(anchors.len(), "anchor");
        let repeated = pairs.rows - anchors.len() - unknown.len() - guesses;
        report.note_count(repeated, "repeated pair", "or runner-up skipped");
        report.note_count(guesses, "pair", GUESSES);
        let examples = listed(&unknown);
        report.note_count(unknown.len(), "pair", &format!("with an unknown name ({examples}) skipped"));
        Ok(self.recorded((anchors, report)))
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
        Ok(self.lenient_pairs(path.as_ref(), [source, target], FORBIDDEN, "skipped")?.pairs)
    }

    /// `fate` says what becomes of a pair with an unknown name.
    fn lenient_pairs(&self, path: &Path, graphs: [&Graph; 2], noun: &str, fate: &str) -> Result<TruePairs> {
        let mut table = match PairFile::open(path, &self.options)? {
            PairFile::Table(table) => PairTable::new(*table, graphs),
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
                    examples.insert(table.stranger(table.names()).1.to_owned());
                    unknown.insert(table.names().map(str::to_owned));
                }
            }
        }
        if pairs.is_empty() && table.rows > 0 {
            return Err(table.nothing_usable());
        }
        pairs.sort_unstable();
        pairs.dedup();
        let mut report = table.report(pairs.len() + unknown.len(), noun);
        let rest = format!("with an unknown name ({}) {fate}{}", listed(examples), table.swap_hint());
        report.note_count(unknown.len(), "pair", &rest);
        self.record(report);
        Ok(TruePairs { pairs, unknown: unknown.len() })
    }

    /// Reads pairs of one graph's nodes, in the file's order. An unknown name is an error.
    pub fn node_pairs(&self, path: impl AsRef<Path>, graph: &Graph) -> Result<Vec<(u32, u32)>> {
        let mut table =
            PairTable::new(examine::open(path.as_ref(), Purpose::Pairs, &self.options)?, [graph; 2]);
        let mut pairs = Vec::new();
        while let Some(nodes) = table.next()? {
            let [Some(a), Some(b)] = nodes else { return Err(table.unknown_name(nodes, ["graph"; 2]).0) };
            pairs.push((a, b));
        }
        if pairs.is_empty() {
            return Err(table.nothing_usable());
        }
        self.record(table.report(pairs.len(), "pair"));
        Ok(pairs)
    }
}
