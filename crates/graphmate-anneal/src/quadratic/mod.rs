//! The quadratic assignment problem on dense matrices.

mod chain;
mod reduced;
mod relaxed;

use graphmate_graph::{Cancelled, Observer, ParameterError, Side, Silent};

use self::reduced::Reduced;

/// Why a [`QuadraticAssignment`] could not be solved.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QuadraticError {
    /// The matrices are not square, or differ in size.
    #[error("the matrices must be square and of one size, but have {} and {} values", .0[0], .0[1])]
    Shape([usize; 2]),
    /// A value is NaN or infinite.
    #[error("the value {value} in row {row}, column {col} of the {side} matrix is not finite")]
    NotFinite {
        /// The first matrix is the source, and the second the target.
        side: Side,
        /// The value's row.
        row: usize,
        /// The value's column.
        col: usize,
        /// The value.
        value: f64,
    },
    /// A fixed or starting pair names a row that the matrices lack.
    #[error("there is no row {row} in matrices of {size} rows")]
    UnknownRow {
        /// The number given.
        row: u32,
        /// How many rows there are.
        size: usize,
    },
    /// The fixed pairs, or the starting pairs, give one row two partners.
    #[error("row {row} of the {side} matrix is in two pairs")]
    PairedTwice {
        /// The first matrix is the source, and the second the target.
        side: Side,
        /// The row.
        row: u32,
    },
    /// A parameter is outside its range.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// The observer ended the run.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Looks for the permutation `p` with the least, or the largest, sum of `a[i][j] * b[p[i]][p[j]]`.
///
/// The matrices may be asymmetric, of any sign, and have diagonals. The result is the best that was
/// found, which need not be the best there is. One seed gives one result on any number of threads.
/// With n rows it takes O(effort × n³) time and O(n²) memory.
///
/// ```
/// use graphmate_anneal::QuadraticAssignment;
///
/// let flows = [0.0, 9.0, 0.0, 9.0, 0.0, 1.0, 0.0, 1.0, 0.0];
/// let distances = [0.0, 5.0, 2.0, 5.0, 0.0, 1.0, 2.0, 1.0, 0.0];
/// let found = QuadraticAssignment::default().solve(&flows, &distances)?;
/// assert_eq!((found.permutation, found.value), (vec![1, 2, 0], 22.0));
/// # Ok::<(), graphmate_anneal::QuadraticError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct QuadraticAssignment {
    /// Whether to look for the largest sum rather than the least.
    pub maximize: bool,
    /// The `(row of a, row of b)` pairs that the permutation must have.
    pub fixed: Vec<(u32, u32)>,
    /// Pairs to start from, for any of the rows. Those that clash with fixed pairs are left out. If the
    /// rest make up a whole permutation, the result is at least as good.
    pub start: Vec<(u32, u32)>,
    /// Scales the number of steps.
    pub effort: f32,
    /// Decides the random moves.
    pub seed: u64,
}

impl Default for QuadraticAssignment {
    fn default() -> Self {
        Self { maximize: false, fixed: Vec::new(), start: Vec::new(), effort: 1.0, seed: 0 }
    }
}

/// The result of a [`QuadraticAssignment`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// For each row of the first matrix, its row in the second.
    pub permutation: Vec<u32>,
    /// The sum of `a[i][j] * b[p[i]][p[j]]`.
    pub value: f64,
    /// How many times every swap of two rows was tried.
    pub sweeps: usize,
}

impl QuadraticAssignment {
    /// Solves the problem of two square matrices, each given row after row.
    pub fn solve(&self, a: &[f64], b: &[f64]) -> Result<Assignment, QuadraticError> {
        self.solve_with(a, b, &Silent)
    }

    /// Solves it while the observer sees the progress and can cancel.
    pub fn solve_with(
        &self,
        a: &[f64],
        b: &[f64],
        observer: &dyn Observer,
    ) -> Result<Assignment, QuadraticError> {
        crate::settings::check_effort(self.effort)?;
        let size = checked_size([a, b])?;
        check_pairs(&self.fixed, size)?;
        check_pairs(&self.start, size)?;
        Ok(self.solve_checked([a, b], observer)?)
    }

    pub(crate) fn solve_checked(
        &self,
        matrices: [&[f64]; 2],
        observer: &dyn Observer,
    ) -> Result<Assignment, Cancelled> {
        let reduced = Reduced::new(matrices, &self.fixed, self.maximize, self.seed);
        let mut starts = vec![relaxed::permutation(&reduced, self.seed, observer)?];
        starts.extend((!self.start.is_empty()).then(|| reduced.narrowed(&self.start)));
        let (found, sweeps) = chain::anneal(&reduced, &starts, self.effort, self.seed, observer)?;
        // The chains work in single precision, so the last word is had here.
        let judged = starts.iter().chain(&found).map(|open| {
            let permutation = reduced.widened(open);
            Assignment { value: value(matrices, &permutation), permutation, sweeps }
        });
        let sign = if self.maximize { 1.0 } else { -1.0 };
        let best =
            judged.reduce(|best, next| if sign * next.value > sign * best.value { next } else { best });
        Ok(best.expect("there is a start"))
    }
}

fn value([a, b]: [&[f64]; 2], permutation: &[u32]) -> f64 {
    let size = permutation.len();
    let of_row = |row: usize| {
        let (own, other) = (&a[row * size..][..size], &b[permutation[row] as usize * size..][..size]);
        own.iter().zip(permutation).map(|(value, &col)| value * other[col as usize]).sum::<f64>()
    };
    // Adding 0 turns the -0 of an empty sum into 0.
    (0..size).map(of_row).sum::<f64>() + 0.0
}

fn checked_size(matrices: [&[f64]; 2]) -> Result<usize, QuadraticError> {
    let (lengths, size) = (matrices.map(<[f64]>::len), matrices[0].len().isqrt());
    if lengths != [size * size; 2] {
        return Err(QuadraticError::Shape(lengths));
    }
    for side in Side::BOTH {
        if let Some(at) = matrices[side].iter().position(|value| !value.is_finite()) {
            let (row, col, value) = (at / size, at % size, matrices[side][at]);
            return Err(QuadraticError::NotFinite { side, row, col, value });
        }
    }
    Ok(size)
}

fn check_pairs(pairs: &[(u32, u32)], size: usize) -> Result<(), QuadraticError> {
    for side in Side::BOTH {
        let mut partners = vec![None; size];
        for [row, partner] in pairs.iter().map(|&(a, b)| side.pair(a, b)) {
            let known = partners.get_mut(row as usize).ok_or(QuadraticError::UnknownRow { row, size })?;
            if *known.get_or_insert(partner) != partner {
                return Err(QuadraticError::PairedTwice { side, row });
            }
        }
    }
    Ok(())
}
