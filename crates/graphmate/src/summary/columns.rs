//! Which columns were compared, and what they say.

use graphmate_graph::{Cardinality, ComparedColumns, Field, LevelWorth, Side};
use graphmate_io::{Hint, counted, printable};

use super::assessment::Assessment;
use super::statements::{Summary, first_few, without_namespace};

/// More comparisons than this are left to the figures and the report.
const MOST_LINES: usize = 20;
/// So are further levels.
const LEVELS_BETWEEN: usize = 3;
/// Duplicates are worth a word from one in this many source nodes.
const NODES_PER_DUPLICATE: usize = 100;

fn shown(name: &str) -> String {
    printable(without_namespace(name))
}

/// The closest level, the farthest, and those between them that the most matches are at.
fn telling(levels: &[LevelWorth]) -> impl Iterator<Item = &LevelWorth> {
    let mut between = Vec::from_iter(1..levels.len().saturating_sub(1));
    between.sort_by(|&a, &b| levels[b].share.total_cmp(&levels[a].share));
    let left_out = between.split_off(between.len().min(LEVELS_BETWEEN));
    levels.iter().enumerate().filter(move |(at, _)| !left_out.contains(at)).map(|(_, level)| level)
}

pub(super) fn compared(assessment: &Assessment<'_>, summary: &mut Summary) {
    let compared = &assessment.alignment().findings().columns;
    if compared.is_empty() {
        return;
    }
    summary.set("columns", compared);
    summary
        .say("The columns that were compared, and what their usual levels of agreement add to the log odds:");
    for ComparedColumns { name, columns, kind, levels } in compared.iter().take(MOST_LINES) {
        let [source, target] =
            columns.each_ref().map(|names| first_few(names.iter().map(|name| shown(name))));
        let pair = match () {
            () if source.is_empty() => shown(name),
            () if source == target => source,
            () => format!("{source} = {target}"),
        };
        let level = |LevelWorth { name, worth, .. }: &LevelWorth| format!("{name} {worth:+.1}");
        summary.say(format!("  {pair} ({kind}): {}", Vec::from_iter(telling(levels).map(level)).join("; ")));
    }
    if compared.len() > MOST_LINES {
        summary.say(format!("  and {} more", compared.len() - MOST_LINES));
    }
    for side in Side::BOTH {
        let unused = assessment.columns(side).iter().filter(|field| !assessment.is_compared(side, field));
        let unused = Vec::from_iter(unused.map(|field| shown(field.name())));
        if !unused.is_empty() {
            summary.say(format!("Not compared: the {side}'s {}.", first_few(unused.into_iter())));
        }
    }
}

pub(super) fn duplicates(assessment: &Assessment<'_>, summary: &mut Summary) {
    let alignment = assessment.alignment();
    let (duplicates, is_many) =
        (alignment.findings().duplicates, alignment.cardinality() == Cardinality::ManyToOne);
    summary.set("many_to_one", is_many);
    summary.set("duplicates", duplicates);
    if !is_many && duplicates * NODES_PER_DUPLICATE >= alignment.source_count() {
        let nodes = counted(duplicates, &format!("source {}", assessment.nouns().1));
        let purpose = format!("Another has taken the target of {nodes}. If several may have one target");
        summary.suggest(Hint::switch(purpose, "many_to_one"));
    }
}

impl Assessment<'_> {
    /// The columns of one side's table.
    pub(super) fn columns(&self, side: Side) -> &[Field] {
        self.problem().attributes()[side].fields.as_deref().map_or(&[], |fields| fields.columns())
    }

    pub(super) fn is_compared(&self, side: Side, field: &Field) -> bool {
        let mut names =
            self.alignment().findings().columns.iter().flat_map(|compared| &compared.columns[side]);
        names.any(|name| name == field.name())
    }

    /// Whether the problem is of two tables without edges.
    pub(super) fn is_of_tables(&self) -> bool {
        self.problem().fields().is_some()
            && self.problem().graphs().iter().all(|graph| graph.edge_count() == 0)
    }

    /// What to call the two inputs, and one of their parts.
    pub(super) fn nouns(&self) -> (&'static str, &'static str) {
        if self.is_of_tables() { ("tables", "row") } else { ("graphs", "node") }
    }
}
