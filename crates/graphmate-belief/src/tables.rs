//! What is known of the nodes as two tables, and linking those where there is nothing else.

use graphmate_graph::{Alignment, Field, Fields, GraphError, Observer, Side, Storage, Value};
use graphmate_link::Linker;
use graphmate_problem::{AlignError, InputKind, Problem};

use crate::given::Given;
use crate::learned::Learned;
use crate::verdict::verdict;

/// Whether a problem has no evidence but its columns.
pub(crate) fn is_of_tables(problem: &Problem<'_>) -> bool {
    problem.graphs().iter().any(|graph| graph.edge_count() == 0)
        && (problem.has(InputKind::Fields) || problem.has(InputKind::Text))
        && !problem.has(InputKind::Features)
        && !problem.has(InputKind::Prior)
}

/// Links the two tables of such a problem. Without edges there is nothing to search, and nothing to audit.
pub(crate) fn link(
    given: &Given<'_>,
    linker: Linker,
    learned: &mut Learned,
    observer: &dyn Observer,
) -> Result<Alignment, AlignError> {
    let has_namesakes = given.names.as_ref().is_some_and(|names| {
        given.graphs[Side::Source].nodes().any(|source| names.namesake(source).is_some())
    });
    let tables = tables(given, has_namesakes)?;
    let (alignment, model) = linker.link(given.problem, tables.each_ref(), learned.columns(), observer)?;
    learned.columns = Some(model);
    let mut findings = alignment.findings().clone();
    let chances = &findings.has_counterpart;
    let shares = alignment.matches().map(|found| {
        let chance =
            chances[Side::Source][found.source as usize].max(chances[Side::Target][found.target as usize]);
        (found, found.score / chance)
    });
    findings.verdict = verdict(given, shares, 0.0);
    Ok(alignment.with_findings(findings)?)
}

/// Each side's columns and text, and its nodes' own names if they are text or `with_names`.
pub(crate) fn tables(given: &Given<'_>, with_names: bool) -> Result<[Fields; 2], GraphError> {
    let [source, target] = Side::BOTH.map(|side| columns(given, side));
    let mut both = [source?, target?];
    if let Some(names) = given.names.as_ref().filter(|names| names.are_text || with_names) {
        let is_alone = both.each_ref().map(Vec::is_empty);
        for (side, columns) in Side::BOTH.into_iter().zip(&mut both) {
            let nodes = given.graphs[side].nodes();
            let own: Vec<(u32, String)> =
                nodes.filter_map(|node| Some((node, names.text(side, node)?))).collect();
            // Where the other side has only its names, these may be like this side's names or like its labels.
            let labels = columns.iter().position(|column| column.storage() == Storage::Text);
            let labels = labels.filter(|_| is_alone[side.other()]).map(|at| columns.remove(at));
            let own = own.iter().map(|(node, name)| (*node, Value::Text(name)));
            let values = own.chain(labels.iter().flat_map(Field::entries));
            columns.push(Field::from_values("node name", given.sizes[side], values)?);
        }
    }
    let [source, target] = both;
    Ok([Fields::new(given.sizes[Side::Source], source)?, Fields::new(given.sizes[Side::Target], target)?])
}

fn columns(given: &Given<'_>, side: Side) -> Result<Vec<Field>, GraphError> {
    let attributes = &given.problem.attributes()[side];
    let mut columns = attributes.fields.as_ref().map_or(Vec::new(), |fields| fields.columns().to_vec());
    if let Some(text) = &attributes.text {
        let mut pieces = vec![Vec::new(); text.fields().len()];
        for (node, field, piece) in text.entries() {
            pieces[text.fields().find(field).unwrap_or(0) as usize].push((node, piece));
        }
        for (name, pieces) in text.fields().iter().zip(pieces) {
            columns.push(Field::text(name, given.sizes[side], pieces)?);
        }
    }
    Ok(columns)
}
