//! Bringing features of any units to one scale, without filling in a sparse matrix.

use graphmate_gnn::{GnnError, Input, WeightId, WeightSpec, Weights};
use graphmate_graph::{Features, Matrix, SparseMatrix};

/// Above this share of stored values, dense products are the faster ones.
const DENSE_SHARE: f64 = 0.25;
const CENTERS: usize = 0;
const UNITS: usize = 1;

/// Each column's center and unit. They are kept among the weights, so that they are saved with them.
///
/// A column that is mostly non-zero is a measurement, and is standardized. Any other holds counts or
/// flags, and is divided by the typical size of its non-zero values.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scaling(WeightId);

impl Scaling {
    pub(crate) fn declare(weights: &mut Weights, width: usize) -> Result<Self, GnnError> {
        weights.declare(WeightSpec::constant("features.scaling", 2, width, 0.0)).map(Self)
    }

    /// Sets the centers and units from all nodes' features.
    pub(crate) fn fit(self, weights: &mut Weights, features: &Features) {
        let (values, nodes) = (features.to_sparse(), features.node_count() as f64);
        let cells = || {
            values.triplets().filter(|cell| cell.2 != 0.0).map(|cell| (cell.1 as usize, f64::from(cell.2)))
        };
        let (mut counts, mut sums) = (vec![0.0; features.width()], vec![0.0; features.width()]);
        for (col, value) in cells() {
            counts[col] += 1.0;
            sums[col] += value;
        }
        let is_measurement = |col: usize| counts[col] > nodes / 2.0;
        let center = |col: usize| if is_measurement(col) { sums[col] / nodes } else { 0.0 };
        let mut squares: Vec<f64> =
            (0..sums.len()).map(|col| (nodes - counts[col]) * center(col).powi(2)).collect();
        cells().for_each(|(col, value)| squares[col] += (value - center(col)).powi(2));
        let unit = |col: usize| {
            (squares[col] / if is_measurement(col) { nodes } else { counts[col].max(1.0) }).sqrt()
        };
        *weights.get_mut(self.0) = Matrix::from_fn(
            2,
            sums.len(),
            |row, col| if row == CENTERS { center(col) } else { unit(col) } as f32,
        );
    }

    /// Whether the column is a measurement, for which 0 is no usual value.
    fn is_centered(self, weights: &Weights, col: usize) -> bool {
        weights.get(self.0)[(CENTERS, col)] != 0.0
    }

    /// The scaled features, each row divided by the root of its number of values so that it is about
    /// `length` long, and the mean number of values in a row.
    pub(crate) fn apply(self, weights: &Weights, features: &Features, length: f32) -> (Input, f64) {
        let (centers, units) = (weights.get(self.0).row(CENTERS), weights.get(self.0).row(UNITS));
        // A column that never varied in training has no unit, and taught the model nothing.
        let is_used = |col: u32| units[col as usize] > 0.0;
        let is_centered = |col: u32| self.is_centered(weights, col as usize);
        let centered: Vec<u32> =
            (0..units.len() as u32).filter(|&col| is_used(col) && is_centered(col)).collect();
        let values = features.to_sparse();
        let scaled = SparseMatrix::build(values.rows(), values.cols(), |node, row| {
            row.extend(values.row(node).iter().filter(|&&(col, value)| value != 0.0 && is_used(col)));
            row.extend(
                centered
                    .iter()
                    .filter(|&&col| values.get(node, col).unwrap_or(0.0) == 0.0)
                    .map(|&col| (col, 0.0)),
            );
            let factor = f64::from(length) / (row.len() as f64).sqrt();
            for (col, value) in row {
                let (center, unit) = (f64::from(centers[*col as usize]), f64::from(units[*col as usize]));
                *value = ((f64::from(*value) - center) / unit * factor) as f32;
            }
        });
        let values_per_row = scaled.entries().items().len() as f64 / scaled.rows() as f64;
        let is_dense = values_per_row > DENSE_SHARE * scaled.cols() as f64;
        (if is_dense { scaled.to_dense().into() } else { scaled.into() }, values_per_row)
    }
}
