//! The target table, prepared to be compared with any number of source rows.

use std::sync::Arc;

use graphmate_graph::{Fields, Side};
use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;
use graphmate_problem::AlignError;

use crate::cells::Cells;
use crate::column::{Column, Mark, Roles};
use crate::index::{Index, Reach, Search};
use crate::plan::Planned;

/// How much a target is searched.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How many candidates a search by parts gives a row.
    pub(crate) candidates: usize,
    /// About so many source rows are learned from, and half as many of the target's own.
    pub(crate) sample: usize,
}

impl Effort {
    /// A partner that the search misses is lost.
    const ALONE: Self = Self { candidates: 32, sample: 10_000 };
    /// Other evidence proposes candidates too, and its pairs teach the columns again.
    const BESIDE_OTHERS: Self = Self { candidates: 20, sample: 3_000 };
}

pub(crate) struct Target {
    pub(crate) rows: usize,
    pub(crate) effort: Effort,
    pub(crate) plan: Vec<Planned>,
    pub(crate) columns: Vec<Column>,
    index: Index,
}

/// The rows that look for partners in a target: those of a source table, or its own.
pub(crate) struct Seekers {
    pub(crate) target: Arc<Target>,
    pub(crate) cells: Vec<Arc<Cells>>,
}

fn columns(
    plan: &[Planned],
    source: Option<&Fields>,
    target: &Fields,
    roles: Roles,
) -> Result<Vec<(Column, Option<Cells>)>, AlignError> {
    let column = |planned: &Planned| {
        let source = source.map(|source| planned.items(roles.searched.other(), source)).transpose()?;
        Ok(Column::new(
            planned.comparison()?,
            &planned.items(roles.searched, target)?,
            source.as_ref(),
            roles,
        ))
    };
    parallel::map(plan, column).into_iter().collect()
}

impl Target {
    pub(crate) fn new(plan: Vec<Planned>, table: &Fields) -> Result<Arc<Self>, AlignError> {
        let columns =
            columns(&plan, None, table, Roles::REGISTER)?.into_iter().map(|column| column.0).collect();
        Ok(Self::indexed(plan, columns, table.node_count(), true))
    }

    /// Unless it is `alone`, other evidence finds candidates too. Columns that cannot single a row out, such as a sex
    /// and a town, then find none.
    fn indexed(plan: Vec<Planned>, columns: Vec<Column>, rows: usize, is_alone: bool) -> Arc<Self> {
        let mut searched: Vec<usize> = (0..plan.len()).filter(|&at| !plan[at].is_muted).collect();
        if !is_alone {
            let rarity: f32 = searched.iter().map(|&at| columns[at].usual[0]).sum();
            searched.retain(|_| rarity + 1.0 > (rows as f32).ln());
        }
        let effort = if is_alone { Effort::ALONE } else { Effort::BESIDE_OTHERS };
        Arc::new(Self { rows, effort, index: Index::new(&columns, searched, rows), plan, columns })
    }

    /// A source table's rows.
    pub(crate) fn seekers(self: &Arc<Self>, source: &Fields) -> Result<Seekers, AlignError> {
        let cells = |(planned, column): (&Planned, &Column)| {
            Ok(Arc::new(column.cells_of(&planned.items(Side::Source, source)?)))
        };
        let pairs = self.plan.iter().zip(&self.columns);
        // For a few rows, waking the threads takes longer than the work.
        let cells: Vec<Result<_, AlignError>> =
            if source.node_count() < 100 { pairs.map(cells).collect() } else { parallel::map(pairs, cells) };
        Ok(Seekers { target: self.clone(), cells: cells.into_iter().collect::<Result<_, _>>()? })
    }

    pub(crate) fn own_rows(self: &Arc<Self>) -> Seekers {
        Seekers {
            target: self.clone(),
            cells: self.columns.iter().map(|column| column.cells.clone()).collect(),
        }
    }

    /// Makes searches for at most `count` candidates a row, one for each thread.
    pub(crate) fn searches<'a>(&'a self, reach: Reach, count: usize) -> impl Fn() -> Search<'a> + Sync {
        self.index.searches(&self.columns, reach, count)
    }
}

impl Seekers {
    /// Prepares both tables.
    pub(crate) fn new(
        plan: Vec<Planned>,
        tables: [&Fields; 2],
        roles: Roles,
        is_alone: bool,
    ) -> Result<Self, AlignError> {
        let (source, target) = (tables[roles.searched.other()], tables[roles.searched]);
        let (columns, cells): (Vec<_>, Vec<_>) =
            columns(&plan, roles.pools_words.then_some(source), target, roles)?.into_iter().unzip();
        let target = Target::indexed(plan, columns, target.node_count(), is_alone);
        match roles.pools_words {
            true => Ok(Self { target, cells: cells.into_iter().flatten().map(Arc::new).collect() }),
            false => target.seekers(source),
        }
    }

    /// The numbers of a seeker's or a target row's values in one comparison.
    #[inline]
    pub(crate) fn values(&self, side: Side, at: usize, row: u32) -> &[u32] {
        [&self.cells[at], &self.target.columns[at].cells][side].values(row)
    }

    /// A hash of all of a row's values.
    pub(crate) fn identity(&self, side: Side, row: u32) -> u64 {
        (0..self.cells.len()).fold(0, |state, at| {
            self.values(side, at, row)
                .iter()
                .fold(hash(state, u64::MAX), |state, &value| hash(state, value.into()))
        })
    }

    /// How two rows agree in one comparison.
    #[inline]
    pub(crate) fn mark(&self, at: usize, [row, target]: [u32; 2]) -> Mark {
        self.target.columns[at].mark(&self.cells[at], row, target)
    }

    /// Fills in the marks of each pair, one pair after the other.
    pub(crate) fn marks(&self, pairs: &[[u32; 2]], marks: &mut [Mark]) {
        for (at, (column, cells)) in self.target.columns.iter().zip(&self.cells).enumerate() {
            column.marks(cells, pairs, |pair, mark| marks[pair * self.cells.len() + at] = mark);
        }
    }

    /// The same on all threads.
    pub(crate) fn all_marks(&self, pairs: &[[u32; 2]]) -> Vec<Mark> {
        const PAIRS_PER_TASK: usize = 2048;
        let mut marks = vec![Mark::BLANK; pairs.len() * self.cells.len()];
        let tasks = pairs.chunks(PAIRS_PER_TASK).zip(marks.chunks_mut(PAIRS_PER_TASK * self.cells.len()));
        parallel::for_each(tasks, |(pairs, marks)| self.marks(pairs, marks));
        marks
    }

    /// Whether two rows differ in no column that must be equal.
    #[inline]
    pub(crate) fn allow(&self, [row, target]: [u32; 2]) -> bool {
        let columns = self.target.plan.iter().zip(&self.target.columns).zip(&self.cells);
        columns.filter(|((planned, _), _)| planned.must_be_equal).all(|((_, column), cells)| {
            let (own, others) = (cells.values(row), column.cells.values(target));
            own.is_empty() || others.is_empty() || own.iter().any(|value| others.contains(value))
        })
    }
}
