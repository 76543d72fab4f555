//! What two nodes' columns say about their being the same. `graphmate-link` compares them, and learns.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use graphmate_graph::{
    ComparedColumns, Features, Field, Fields, Findings, GraphError, Matrix, Observer, Side, SparseMatrix,
};
use graphmate_link::ColumnEvidence;
use graphmate_problem::{AlignError, Treatment};

use super::{Constraint, Doubt, Evidence, Example, Identity, Seeds, Terms, vectors};
use crate::given::Given;
use crate::learned::Learned;
use crate::support::sketch;
use crate::support::table::{Table, both_sides};
use crate::tables::tables;

#[derive(Clone)]
struct Columns {
    evidence: ColumnEvidence,
    /// Columns that give no seeds cannot mislead a search.
    has_seeds: bool,
    is_muted: bool,
}

struct MustBeEqual(ColumnEvidence);

struct Starts {
    likest: Table,
    sketches: Option<[Matrix; 2]>,
}

/// Unlike the other terms, this one can fail: a user's rule may name no column.
pub(super) fn add<'a>(
    given: &'a Given<'a>,
    terms: &mut Terms<'a>,
    learned: &Learned,
    observer: &dyn Observer,
) -> Result<(), AlignError> {
    let tables = tables(given, false)?;
    let (evidence, of_vectors) =
        ColumnEvidence::new(given.problem, tables.each_ref(), learned.columns(), observer)?;
    for compared in of_vectors {
        let [source, target] = Side::BOTH.map(|side| numbers(&tables[side], &compared, side));
        let [source, target] = [source?, target?];
        if source.width() == target.width() {
            vectors::named(given, &compared.name, [&source, &target]).of_columns(compared).add_to(terms);
        }
    }
    let Some(evidence) = evidence else { return Ok(()) };
    if given.problem.field_rules().iter().any(|rule| rule.treatment == Treatment::Equal)
        || learned.columns().is_some()
    {
        terms.constraints.push(Arc::new(MustBeEqual(evidence.clone())));
    }
    add_evidence(given, terms, evidence);
    Ok(())
}

/// The terms to search again with, if the likely `pairs` of a search with these show that one table's numbers, dates
/// or points are shifted. Seeds that the shift hid are then found.
pub(crate) fn shifted<'a>(
    given: &'a Given<'a>,
    mut terms: Terms<'a>,
    pairs: impl Iterator<Item = (u32, u32)>,
    observer: &dyn Observer,
) -> Result<Option<Terms<'a>>, AlignError> {
    let Some(evidence) = terms.columns.take() else { return Ok(None) };
    let (tables, pairs) = (tables(given, false)?, Vec::from_iter(pairs.map(Into::into)));
    let shifted = evidence.shifted(given.problem, tables.each_ref(), &pairs, observer)?;
    Ok(shifted.map(|evidence| {
        // The columns were added last.
        drop((terms.seeds.pop(), terms.evidence.pop()));
        add_evidence(given, &mut terms, evidence);
        Terms { columns: None, ..terms }
    }))
}

fn add_evidence(given: &Given<'_>, terms: &mut Terms<'_>, evidence: ColumnEvidence) {
    terms.columns = Some(evidence.clone());
    let starts = Starts::new(given, &evidence);
    let has_seeds = !starts.likest.items().is_empty();
    terms.seeds.push(Arc::new(starts));
    terms.evidence.push(Box::new(Columns { evidence, has_seeds, is_muted: false }));
}

/// The numbers of a vector's columns. Wide tables are mostly zeros, which are not stored.
fn numbers(table: &Fields, compared: &ComparedColumns, side: Side) -> Result<Features, GraphError> {
    let by_name: HashMap<&str, &Field> = table.columns().iter().map(|one| (one.name(), one)).collect();
    let (nodes, mut known, mut unknown, mut first) =
        (0..table.node_count() as u32, Vec::new(), Vec::new(), 0);
    for column in compared.columns[side].iter().filter_map(|name| by_name.get(name.as_str())) {
        let width = nodes.clone().map(|node| column.values(node).len()).max().unwrap_or(0) as u32;
        for node in nodes.clone() {
            let mut cells = column.values(node);
            for col in first..first + width {
                match cells.next().and_then(graphmate_link::number) {
                    Some(0.0) => {}
                    Some(number) => known.push((node, col, (number as f32).clamp(f32::MIN, f32::MAX))),
                    None => unknown.push((node, col..col + 1)),
                }
            }
        }
        first += width;
    }
    let matrix = SparseMatrix::from_triplets(nodes.len(), first as usize, known.iter().copied());
    let features = Features::sparse(matrix.expect("each cell is in its column"))?;
    if unknown.is_empty() { Ok(features) } else { features.with_unknown(&unknown) }
}

impl Starts {
    fn new(given: &Given<'_>, evidence: &ColumnEvidence) -> Self {
        let nodes = given.graphs[Side::Target].nodes();
        let categories: HashSet<u64> =
            nodes.flat_map(|node| evidence.categories(Side::Target, node)).collect();
        let width = (sketch::COPIES * categories.len()).next_multiple_of(16).min(sketch::WIDTH);
        let sketch = |side: Side| {
            let mut sketches = Matrix::zeros(given.sizes[side], width);
            sketches.update_rows(|node, row| {
                evidence.categories(side, node as u32).for_each(|category| sketch::add(row, category, 1.0));
            });
            sketches
        };
        // Where the columns single most nodes out, nothing need be guessed from the neighbours' categories.
        let likest = evidence.likest();
        let clear = likest.iter().filter(|row| row.iter().any(|entry| entry.1 > given.log_size)).count();
        let is_led = 2.0 * clear as f32 > given.smaller_size();
        Self { likest, sketches: (width > 0 && !is_led).then(|| both_sides(sketch)) }
    }
}

impl Seeds for Starts {
    fn pairs(&self) -> Option<Table> {
        (!self.likest.items().is_empty()).then(|| self.likest.clone())
    }

    fn vectors(&self, side: Side) -> Option<&Matrix> {
        self.sketches.as_ref().map(|sketches| &sketches[side])
    }
}

impl Identity for MustBeEqual {
    fn identity(&self, _: Side, _: u32) -> u64 {
        // The evidence tells the same values apart.
        0
    }
}

impl Constraint for MustBeEqual {
    fn allows(&self, source: u32, target: u32) -> bool {
        self.0.allows([source, target])
    }
}

impl Identity for Columns {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.evidence.identity(side, node)
    }
}

impl Evidence<'_> for Columns {
    fn score(&self, source: u32, target: u32, bar: f32) -> f32 {
        if bar > f32::MIN {
            self.evidence.rough_score([source, target])
        } else {
            self.evidence.score([source, target])
        }
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        self.evidence.bound(side, node)
    }

    fn parts(&self) -> &[String] {
        self.evidence.names()
    }

    fn part(&self, part: usize, source: u32, target: u32) -> f32 {
        self.evidence.part(part, [source, target])
    }

    fn learn(&mut self, examples: &[Example]) {
        let pair = |example: &Example| {
            let trust = if self.is_muted { example.backing } else { 1.0 };
            ([example.source, example.target], example.weight * trust)
        };
        self.evidence.learn(&examples.iter().map(pair).collect::<Vec<_>>());
    }

    fn doubt(&mut self, doubt: Doubt) {
        if doubt == Doubt::Muted && self.has_seeds {
            self.is_muted = true;
            self.evidence.mute();
        }
    }

    fn record(&self, learned: &mut Learned) {
        learned.columns = Some(self.evidence.model());
    }

    fn report(&self, findings: &mut Findings) {
        findings.columns.extend(self.evidence.described());
    }
}
