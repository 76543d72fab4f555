//! Lists of edges that are in memory.

use std::path::Path;

use graphmate_graph::GraphBuilder;

use super::guess;
use super::plan::Plan;
use crate::error::Result;
use crate::graph::contents::{Contents, check_size};
use crate::graph::matrix::table::Frame;
use crate::source::Source;
use crate::table::{Subject, Table};
use crate::{Cause, FileReport, HeldColumn, HeldEdges, Hint, ReadOptions};

/// What the columns of a table of edges are for, each by its number from 0.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct EdgeColumns {
    /// The edges' ends.
    pub ends: [usize; 2],
    /// Their weights.
    pub weight: Option<usize>,
    /// Their types.
    pub relation: Option<usize>,
    /// Whether each has a direction.
    pub direction: Option<usize>,
    /// Whether the rows are triples, which have directions.
    pub is_triples: bool,
    /// What was chosen, and which columns go unused.
    pub notes: Vec<String>,
    /// The options that would put other columns to use.
    pub hints: Vec<Hint>,
}

impl EdgeColumns {
    /// Judges a table by its first rows, as if it were a file of that `name`. A matrix gives `None`.
    pub fn of(
        first_rows: &[(String, HeldColumn)],
        has_header: bool,
        name: &Path,
        options: &ReadOptions,
    ) -> Result<Option<Self>> {
        let fields =
            crate::HeldInput::Table(first_rows.to_vec()).to_table().map_err(|cause| cause.in_file(name))?.0;
        let held = crate::Held::new([(
            name,
            crate::HeldInput::Fields(crate::HeldTable { fields, has_header, ..Default::default() }),
        )]);
        let options = ReadOptions { held, header: Some(has_header), ..options.clone() };
        let text = Source::chosen(name, &options, &[])?.into_text(&options)?;
        let mut table = Table::new(text, &options, Some(Subject::Pairs(&[])))?;
        let is_told =
            options.format.is_some() || options.columns.source.is_some() || options.columns.target.is_some();
        if !is_told {
            if Frame::find(&table, guess::names_ends_firmly(&table), &options).is_some() {
                return Ok(None);
            }
            guess::refuse_damaged_matrix(&table)?;
        }
        let Plan { ends, weight, relation, direction, is_triples, mut hints, suggestion, .. } =
            Plan::of(&mut table, &options, is_told)?;
        let mut report = table.report("");
        if let Some(reason) =
            suggestion.filter(|_| options.directed.is_none() && direction.is_none() && !is_triples)
        {
            crate::graph::contents::suggest_directions(&mut report, reason);
        }
        hints.extend(report.hints);
        Ok(Some(Self { ends, weight, relation, direction, is_triples, notes: report.notes, hints }))
    }
}

pub(in crate::graph) fn read(
    edges: &HeldEdges,
    name: &Path,
    options: &ReadOptions,
) -> Result<Contents, Cause> {
    let HeldEdges { nodes, ends, weights, types, directed } = edges;
    let weights = if options.unweighted { &[] } else { &weights[..] };
    if let Some(weight) = weights.iter().find(|weight| !weight.is_finite()) {
        return Err(Cause::BadWeight(weight.to_string()));
    }
    // This checks the ends, also for edges that are then added by name.
    let mut builder = GraphBuilder::from_numbered(nodes.clone(), ends.clone(), weights.to_vec())?;
    if types.is_some() || directed.len() > 1 {
        builder = GraphBuilder::default();
        nodes.iter().for_each(|node| builder.add_node(node));
        for (at, &(from, to)) in ends.iter().enumerate() {
            let relation = types.as_ref().and_then(|(names, of_edge)| {
                of_edge
                    .get(at)
                    .filter(|&&number| (number as usize) < names.len())
                    .map(|&number| names.get(number))
            });
            let is_directed = directed.get(at) == Some(&true);
            builder.add_typed_edge(
                nodes.get(from),
                nodes.get(to),
                is_directed,
                relation,
                weights.get(at).copied(),
            )?;
        }
    }
    if directed[..] == [true] {
        builder.direct_all();
    }
    check_size(&builder)?;
    Ok(Contents::new(builder, FileReport::new(name, "edges"), !directed.is_empty()))
}
