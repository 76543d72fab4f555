//! The tables that go beyond the plain matching.

use graphmate_graph::{Match, RelationMatch, Side};
use graphmate_io::{FileError, Output};

use super::assessment::Assessment;
use super::table::{Cell, Table};

impl Assessment<'_> {
    /// Writes the matching or, with `top_k`, each source node's best candidates, and perhaps [why](Self::explained).
    pub fn write(&self, output: &Output, top_k: Option<usize>, explains: bool) -> Result<(), FileError> {
        let [source, target] = self.problem().graphs();
        match top_k {
            _ if explains => self.explained(top_k).write(output),
            Some(top_k) => output.write_candidates(self.alignment(), source, target, top_k),
            None => output.write_matches(self.alignment(), source, target),
        }
    }

    /// The matching or, with `top_k`, each source node's best candidates, with each pair's
    /// [`Explanation`](super::Explanation) and the two nodes' text.
    pub fn explained(&self, top_k: Option<usize>) -> Table<'_> {
        let (alignment, kinds) = (self.alignment(), self.kinds_of_evidence());
        let mut columns = ["source", "target", "score"].map(String::from).to_vec();
        columns.extend(top_k.map(|_| "rank".into()));
        columns.extend(["conserved_edges", "missing_in_target", "missing_in_source"].map(String::from));
        columns.extend(kinds.iter().map(|kind| format!("{}_evidence", kind.replace(' ', "_"))));
        columns.extend(["runner_up", "runner_up_score"].map(String::from));
        columns.extend(self.sides_with_text().map(|side| format!("{side}_text")));

        let row = move |Match { source, target, score }: Match, rank: Option<usize>| {
            let why = self.explain(source, target);
            let mut row = vec![Cell::Node(Side::Source, source), Cell::Node(Side::Target, target)];
            row.push(Cell::Number(score));
            row.extend(rank.map(Cell::Count));
            row.extend(
                [why.conserved, why.missing[Side::Source], why.missing[Side::Target]].map(Cell::Count),
            );
            let ratio = |at: usize| why.evidence.get(at).map(|term| Cell::Number(to_hundredths(term.1)));
            row.extend((0..kinds.len()).map(|at| Cell::from(ratio(at))));
            row.extend(scored_node(Side::Target, why.runner_up));
            row.extend(self.sides_with_text().map(|side| self.text_cell(side, [source, target][side])));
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
        Side::BOTH.into_iter().filter(|&side| self.problem().attributes()[side].text.is_some())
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
