//! The questions as a table to fill in.

use graphmate_align::Answer;
use graphmate_graph::Side;

use super::records::Records;
use super::{Question, questions};
use crate::summary::{Assessment, Cell, Summary, Table};

/// Evidence weaker than this is not worth a word.
const LEAST_REASON: f32 = 0.5;

impl Assessment<'_> {
    /// Up to `count` [questions](super::questions), a row each: the pair, an empty `answer`, the score, the
    /// reasons, the runner-up, and both nodes' columns. [`Reader::answers`](graphmate_io::Reader::answers) reads
    /// it back. Matches under the [least score](Self::with_min_score) are asked about too.
    pub fn questions(&self, count: usize) -> Table<'_> {
        let records = Records::of(self.problem());
        let names = Side::BOTH.map(|side| records.columns(side));
        // Columns of one name stand next to each other.
        let mut order: Vec<(Side, usize)> = Side::BOTH
            .into_iter()
            .flat_map(|side| (0..names[side].len()).map(move |at| (side, at)))
            .collect();
        let in_source = |name| names[Side::Source].iter().position(|&other| other == name);
        order.sort_by_cached_key(|&(side, at)| in_source(names[side][at]).unwrap_or(usize::MAX));
        let fixed = ["source", "target", "answer", "score", "reasons", "runner_up", "runner_up_score"];
        let own = order.iter().map(|&(side, at)| format!("{side}_{}", names[side][at]));
        let columns: Vec<String> = fixed.map(String::from).into_iter().chain(own).collect();

        let row = move |Question { source, candidates }: Question| {
            let node =
                |place: usize| Cell::from(candidates.get(place).map(|it| Cell::Node(Side::Target, it.0)));
            let score = |place: usize| Cell::from(candidates.get(place).map(|it| Cell::Number(it.1)));
            let target = candidates.first().map(|best| best.0);
            let reasons = target.map(|target| Cell::Text(self.reasons_in_words(source, target))).into();
            let mut row = vec![
                Cell::Node(Side::Source, source),
                node(0),
                Cell::Empty,
                score(0),
                reasons,
                node(1),
                score(1),
            ];
            let cells = [
                records.cells(Side::Source, source),
                target.map(|target| records.cells(Side::Target, target)).unwrap_or_default(),
            ];
            let filled =
                |&(side, at): &(Side, usize)| cells[side].get(at).filter(|cell| !cell.is_empty()).cloned();
            row.extend(order.iter().map(|column| Cell::from(filled(column).map(Cell::Text))));
            row
        };
        Table::new(self.problem().graphs(), columns, self.asked(count).into_iter().map(row))
            .for_spreadsheets()
    }

    pub(crate) fn say_answers(&self, summary: &mut Summary) {
        let answers = self.problem().answers();
        let yes = answers.iter().filter(|answer| matches!(answer, Answer::Yes(..))).count();
        let no = answers.iter().filter(|answer| matches!(answer, Answer::No(..))).count();
        let none = answers.len() - yes - no;
        if !answers.is_empty() {
            summary.say(format!("Answers kept: {yes} yes, {no} no and {none} without a counterpart."));
            summary.set("answers", serde_json::json!({ "yes": yes, "no": no, "none": none }));
        }
    }

    pub(crate) fn asked(&self, count: usize) -> Vec<Question> {
        questions(self.problem(), self.uncut(), count)
    }

    /// What speaks for and against a pair, the strongest first.
    pub(crate) fn reasons_in_words(&self, source: u32, target: u32) -> String {
        let mut why = self.explain(source, target);
        why.evidence.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let listed = |heading: &str, sign: f32| {
            let strong = why.evidence.iter().filter(|term| sign * term.1 >= LEAST_REASON);
            let words: Vec<String> = strong.map(|(kind, ratio)| format!("{kind} {ratio:+.1}")).collect();
            (!words.is_empty()).then(|| format!("{heading}: {}", words.join(", ")))
        };
        let missing: usize = why.missing.iter().sum();
        let edges = format!("edges: {} conserved, {missing} missing", why.conserved);
        let parts =
            [listed("for", 1.0), listed("against", -1.0), (why.conserved + missing > 0).then_some(edges)];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
