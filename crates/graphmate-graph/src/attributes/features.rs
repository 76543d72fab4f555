use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use graphmate_linalg::{Matrix, Rows, SparseMatrix};

use crate::error::{check_finite, check_node};
use crate::{Column, ColumnMatch, GraphError, ParameterError};

/// How feature values are stored.
#[derive(Debug, Clone, PartialEq)]
pub enum FeatureValues {
    /// Every value is stored.
    Dense(Matrix),
    /// Values that are not stored are 0.
    Sparse(SparseMatrix),
}

/// One row of finite numbers for each node. A category is one column for each of its values.
#[derive(Debug, Clone, PartialEq)]
pub struct Features {
    values: FeatureValues,
    /// Each node's unknown columns, as `(start, end)`.
    unknown: Rows<(u32, u32)>,
    columns: Option<Arc<[Column]>>,
}

impl Features {
    /// Features from a dense matrix, ours or nalgebra's.
    pub fn dense(matrix: impl Into<Matrix>) -> Result<Self, GraphError> {
        let matrix = matrix.into();
        let cells = |row| (0..).zip(matrix.row(row)).map(move |(col, &value)| (row as u32, col, value));
        check_finite("feature", (0..matrix.rows()).flat_map(cells))?;
        Ok(Self { unknown: Rows::empty(matrix.rows()), values: FeatureValues::Dense(matrix), columns: None })
    }

    /// Features from a sparse matrix, ours or nalgebra-sparse's.
    pub fn sparse(matrix: impl Into<SparseMatrix>) -> Result<Self, GraphError> {
        let matrix = matrix.into();
        check_finite("feature", matrix.triplets())?;
        Ok(Self { unknown: Rows::empty(matrix.rows()), values: FeatureValues::Sparse(matrix), columns: None })
    }

    /// Marks `(node, columns)` as unknown rather than zero.
    ///
    /// Methods that can leave a value out ask [`unknown`](Self::unknown). For the others, an unknown
    /// value becomes the mean of its column's known values. In sparse storage only single columns are
    /// filled so: a whole category or row is left empty, which keeps the matrix sparse.
    pub fn with_unknown(self, cells: &[(u32, Range<u32>)]) -> Result<Self, GraphError> {
        let (nodes, width) = (self.node_count(), self.width());
        for (node, cols) in cells {
            check_node(*node, nodes)?;
            let inside = cols.start <= cols.end && cols.end as usize <= width;
            ParameterError::check("an unknown column", cols.end.into(), inside, "within the width")?;
        }
        let spans = cells.iter().map(|(node, cols)| (*node, (cols.start, cols.end)));
        let mut unknown = Rows::group(nodes, self.unknown.entries().chain(spans));
        unknown.update(|_, spans| spans.sort_unstable());
        let is_known = |node: usize, col: u32| unknown.row(node).iter().all(|s| !(s.0..s.1).contains(&col));

        let stored = self.to_sparse();
        let mut sums = vec![0.0f64; width];
        for (_, col, value) in stored.triplets().filter(|cell| is_known(cell.0 as usize, cell.1)) {
            sums[col as usize] += f64::from(value);
        }
        // Counting the spans that open and close at each column keeps a wide unknown row O(1).
        let mut change = vec![0i64; width + 1];
        for spans in unknown.iter() {
            // Spans may overlap, and a cell counts once.
            let mut counted = 0;
            for &(start, end) in spans {
                change[start.max(counted) as usize] -= 1;
                counted = counted.max(end);
                change[counted as usize] += 1;
            }
        }
        let mut known = nodes as i64;
        let mean = |(sum, change): (&f64, &i64)| {
            known += change;
            (sum / known.max(1) as f64) as f32
        };
        let means: Vec<f32> = sums.iter().zip(&change).map(mean).collect();

        let dense = matches!(self.values, FeatureValues::Dense(_));
        let filled = SparseMatrix::build(nodes, width, |node, row| {
            for &(start, end) in unknown.row(node).iter().filter(|span| dense || span.1 - span.0 == 1) {
                row.extend((start..end).map(|col| (col, means[col as usize])));
            }
            row.sort_unstable_by_key(|entry| entry.0);
            row.dedup_by_key(|entry| entry.0);
            row.extend(stored.row(node).iter().filter(|entry| is_known(node, entry.0)));
        });
        let values =
            if dense { FeatureValues::Dense(filled.to_dense()) } else { FeatureValues::Sparse(filled) };
        Ok(Self { values, unknown, columns: self.columns })
    }

    /// Names each column.
    pub fn with_columns(self, columns: impl Into<Arc<[Column]>>) -> Result<Self, GraphError> {
        let columns = columns.into();
        if columns.len() != self.width() {
            return Err(GraphError::ColumnCount { names: columns.len(), columns: self.width() });
        }
        Ok(Self { columns: Some(columns), ..self })
    }

    /// The columns' names, if they have them.
    pub fn columns(&self) -> Option<&[Column]> {
        self.columns.as_deref()
    }

    /// These features under the `known` columns of a model, [matched by name](ColumnMatch). Features without
    /// names are returned as they are, and so are those that have just these columns.
    pub fn fitted_to(&self, known: &[Column]) -> Result<Cow<'_, Self>, GraphError> {
        let Some(given) = self.columns().filter(|&given| given != known) else {
            return Ok(Cow::Borrowed(self));
        };
        let found = ColumnMatch::new(given, known)?;
        let stored = self.to_sparse();
        let moved = SparseMatrix::build(self.node_count(), found.width, |node, row| {
            row.extend(
                stored
                    .row(node)
                    .iter()
                    .filter_map(|&(col, value)| Some((found.places[col as usize]?, value))),
            );
        });
        let values = match self.values {
            FeatureValues::Dense(_) => FeatureValues::Dense(moved.to_dense()),
            FeatureValues::Sparse(_) => FeatureValues::Sparse(moved),
        };
        let unknown = Rows::build(self.node_count(), |node, spans: &mut Vec<(u32, u32)>| {
            let places = self.unknown(node as u32).flatten().filter_map(|col| found.places[col as usize]);
            let mut places: Vec<u32> = places.collect();
            places.sort_unstable();
            spans.extend(places.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1] + 1)));
        });
        Ok(Cow::Owned(Self { values, unknown, columns: Some(known.into()) }))
    }

    /// The number of rows.
    pub fn node_count(&self) -> usize {
        self.unknown.len()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        match &self.values {
            FeatureValues::Dense(matrix) => matrix.cols(),
            FeatureValues::Sparse(matrix) => matrix.cols(),
        }
    }

    /// The values as they are stored.
    pub fn values(&self) -> &FeatureValues {
        &self.values
    }

    /// The values as a sparse matrix, copied only if they are stored dense.
    pub fn to_sparse(&self) -> Cow<'_, SparseMatrix> {
        match &self.values {
            FeatureValues::Dense(matrix) => Cow::Owned(SparseMatrix::from_dense(matrix)),
            FeatureValues::Sparse(matrix) => Cow::Borrowed(matrix),
        }
    }

    /// The values as a dense matrix, copied only if they are stored sparse.
    pub fn to_dense(&self) -> Cow<'_, Matrix> {
        match &self.values {
            FeatureValues::Dense(matrix) => Cow::Borrowed(matrix),
            FeatureValues::Sparse(matrix) => Cow::Owned(matrix.to_dense()),
        }
    }

    /// The rows of the given nodes, in the given order.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn select(&self, nodes: &[u32]) -> Self {
        let values = match &self.values {
            FeatureValues::Dense(matrix) => FeatureValues::Dense(matrix.select_rows(nodes)),
            FeatureValues::Sparse(matrix) => FeatureValues::Sparse(matrix.select_rows(nodes)),
        };
        Self { values, unknown: self.unknown.select(nodes), columns: self.columns.clone() }
    }

    /// The columns that are unknown for a node.
    pub fn unknown(&self, node: u32) -> impl ExactSizeIterator<Item = Range<u32>> + Clone {
        self.unknown.row(node as usize).iter().map(|&(start, end)| start..end)
    }
}
