//! The tables that go beyond the plain matching.

use std::collections::HashSet;

use graphmate_graph::{Field, Match, RelationMatch, Side};
use graphmate_io::{Content, FileError, Output};

use super::assessment::Assessment;
use super::table::{Cell, Table};

impl Assessment<'_> {
    /// What [`write`](Self::write) writes, to check an output by. Only the plain matching can be RDF or SSSOM.
    pub fn content(top_k: Option<usize>, explains: bool) -> Content {
        if explains || top_k.is_some() { Content::Table } else { Content::Matches }
    }

    /// Writes the matching or, with `top_k`, each source node's best candidates, and perhaps [why](Self::explained).
    pub fn write(&self, output: &Output, top_k: Option<usize>, explains: bool) -> Result<(), FileError> {
        let [source, target] = self.problem().graphs();
        match top_k {
            _ if explains => self.explained(top_k).write(output),
            Some(top_k) => output.write_candidates(self.alignment(), source, target, top_k),
            None => output.write_alignment(self.problem(), self.alignment()),
        }
    }

    /// The matching or, with `top_k`, each source node's best candidates, with each pair's
    /// [`Explanation`](super::Explanation) and the two nodes' own values. Two tables get no columns on edges.
    pub fn explained(&self, top_k: Option<usize>) -> Table<'_> {
        let (alignment, kinds) = (self.alignment(), self.kinds_of_evidence());
        let mut columns = ["source", "target", "score"].map(String::from).to_vec();
        columns.extend(top_k.map(|_| "rank".into()));
        let of_edges = ["conserved_edges", "missing_in_target", "missing_in_source"];
        let has_edges = !self.is_of_tables();
        columns.extend(of_edges.iter().filter(|_| has_edges).map(|&name| name.into()));
        // The evidence of the edges comes first.
        let parts = usize::from(!has_edges).min(kinds.len())..kinds.len();
        columns
            .extend(kinds[parts.clone()].iter().map(|kind| format!("{}_evidence", kind.replace(' ', "_"))));
        columns.extend(["runner_up", "runner_up_score"].map(String::from));
        let compared = self.compared_columns();
        columns.extend(compared.iter().map(|(side, field)| format!("{side}_{}", field.name())));
        let is_new = |side: &Side| !columns.contains(&format!("{side}_text"));
        let with_text = Vec::from_iter(self.sides_with_text().filter(is_new));
        columns.extend(with_text.iter().map(|side| format!("{side}_text")));

        let row = move |Match { source, target, score }: Match, rank: Option<usize>| {
            let why = self.explain(source, target);
            let mut row = vec![Cell::Node(Side::Source, source), Cell::Node(Side::Target, target)];
            row.push(Cell::Number(score));
            row.extend(rank.map(Cell::Count));
            let edges = [why.conserved, why.missing[Side::Source], why.missing[Side::Target]];
            row.extend(edges.into_iter().filter(|_| has_edges).map(Cell::Count));
            let ratio = |at: usize| why.evidence.get(at).map(|term| Cell::Number(to_hundredths(term.1)));
            row.extend(parts.clone().map(|at| Cell::from(ratio(at))));
            row.extend(scored_node(Side::Target, why.runner_up));
            let value = |&(side, field): &(Side, &Field)| Some(field.joined([source, target][side]));
            row.extend(
                compared.iter().map(|of| value(of).filter(|text| !text.is_empty()).map(Cell::Text).into()),
            );
            row.extend(with_text.iter().map(|&side| self.text_cell(side, [source, target][side])));
            row
        };
        let graphs = self.problem().graphs();
        let Some(top_k) = top_k else {
            return Table::new(graphs, columns, alignment.matches().map(move |found| row(found, None)));
        };
        let ranked = graphs[Side::Source].nodes().flat_map(move |source| {
            let candidates = alignment.candidates(source).iter();
            candidates.map(move |&(target, score)| Match { source, target, score }).zip(1..=top_k)
        });
        Table::new(graphs, columns, ranked.map(move |(found, rank)| row(found, Some(rank))))
    }

    /// The nodes of both graphs that have no match, each with its chance of having a counterpart at all,
    /// its best candidate and its text.
    pub fn unmatched(&self) -> Table<'_> {
        let (alignment, graphs) = (self.alignment(), self.problem().graphs());
        let mut best_sources: Vec<Option<(u32, f32)>> = vec![None; alignment.target_count()];
        for source in graphs[Side::Source].nodes() {
            for &(target, score) in alignment.candidates(source) {
                let best = &mut best_sources[target as usize];
                *best = best.filter(|best| best.1 >= score).or(Some((source, score)));
            }
        }
        let has_text = self.sides_with_text().next().is_some();
        let row = move |(side, node): (Side, u32)| {
            let chance = alignment.findings().has_counterpart[side].get(node as usize).copied();
            let mut row =
                vec![Cell::Word(side.to_string()), Cell::Node(side, node), chance.map(Cell::Number).into()];
            let best = [
                alignment.candidates(node).first().copied(),
                best_sources.get(node as usize).copied().flatten(),
            ];
            row.extend(scored_node(side.other(), best[side]));
            row.extend(has_text.then(|| self.text_cell(side, node)));
            row
        };
        let nodes =
            Side::BOTH.into_iter().flat_map(move |side| graphs[side].nodes().map(move |node| (side, node)));
        let columns = ["graph", "node", "has_counterpart", "candidate", "candidate_score"];
        let columns = columns.into_iter().chain(has_text.then_some("text"));
        Table::new(graphs, columns, nodes.filter(|&(side, node)| self.partner(side, node).is_none()).map(row))
    }

    /// Which types of edges correspond and how strongly, the most often conserved first.
    pub fn relations(&self) -> Table<'_> {
        let row = |RelationMatch { names, reversed, edges, shares }: &RelationMatch| {
            let mut row = names.clone().map(|name| Cell::from(name.map(Cell::Word))).to_vec();
            row.extend([Cell::Word(if *reversed { "reversed" } else { "same" }.into()), Cell::Count(*edges)]);
            row.extend(shares.map(Cell::Number));
            row
        };
        let columns =
            ["source_type", "target_type", "direction", "conserved_edges", "source_share", "target_share"];
        Table::new(self.problem().graphs(), columns, self.alignment().findings().relations.iter().map(row))
    }

    fn sides_with_text(&self) -> impl Iterator<Item = Side> {
        let has_text =
            |&side: &Side| self.problem().attributes()[side].text.is_some() || !self.columns(side).is_empty();
        Side::BOTH.into_iter().filter(has_text)
    }

    /// Each column that was compared, once, beside its counterpart.
    fn compared_columns(&self) -> Vec<(Side, &Field)> {
        let (mut listed, mut columns) = (HashSet::new(), Vec::new());
        for compared in &self.alignment().findings().columns {
            for side in Side::BOTH {
                let is_next = |field: &&Field| compared.columns[side].iter().any(|name| name == field.name());
                let own = self.columns(side).iter().filter(is_next);
                columns.extend(
                    own.filter(|field| listed.insert((side, field.name()))).map(|field| (side, field)),
                );
            }
        }
        columns
    }

    fn text_cell(&self, side: Side, node: u32) -> Cell {
        self.text(side, node).map(Cell::Text).into()
    }
}

fn scored_node(side: Side, found: Option<(u32, f32)>) -> [Cell; 2] {
    found.map_or([Cell::Empty, Cell::Empty], |(node, score)| [Cell::Node(side, node), Cell::Number(score)])
}

/// Adding 0 turns a negative zero into a plain one.
fn to_hundredths(ratio: f32) -> f32 {
    (ratio * 100.0).round() / 100.0 + 0.0
}
