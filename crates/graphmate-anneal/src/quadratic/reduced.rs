//! Any quadratic assignment problem in the one form that the solver knows.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Matrix, Side};
use graphmate_linalg::random::hash;

/// The values in a vector. Layers are padded to a multiple of it.
pub(super) const LANES: usize = 16;

/// The problem among the rows that are not fixed, in shuffled order: to maximise
/// `Σ linear[i][p[i]] + ½ Σ a[i][j] × b[p[i]][p[j]]`, where the second sum is also over the layers.
pub(super) struct Reduced {
    pub(super) size: usize,
    /// Side by side, each matrix and its transpose or, if either is symmetric, one symmetric layer. The
    /// diagonals are 0.
    pub(super) layers: [Matrix; 2],
    /// The columns that a layer takes up.
    pub(super) stride: usize,
    /// What the diagonals and the fixed pairs add to each pair.
    pub(super) linear: Matrix,
    /// For each side, the caller's number of each row.
    open: [Vec<u32>; 2],
    /// For each of the caller's rows, its fixed partner.
    fixed: Vec<Option<u32>>,
}

impl Reduced {
    pub(super) fn new(matrices: [&[f64]; 2], pairs: &[(u32, u32)], maximize: bool, seed: u64) -> Self {
        let whole = matrices[Source].len().isqrt();
        let mut fixed = [vec![None; whole], vec![None; whole]];
        for &(a, b) in pairs {
            (fixed[Source][a as usize], fixed[Target][b as usize]) = (Some(b), Some(a));
        }
        let open = Side::BOTH.map(|side| {
            let mut rows: Vec<u32> =
                (0..whole as u32).filter(|&row| fixed[side][row as usize].is_none()).collect();
            rows.sort_by_key(|&row| hash(hash(seed, side as u64), row.into()));
            rows
        });
        let [fixed, _] = fixed;
        let signs = [if maximize { 1.0 } else { -1.0 }, 1.0];
        let [a, b] = Side::BOTH.map(|side| Normalized::new(matrices[side], signs[side]));
        let (size, stride) = (open[Source].len(), open[Source].len().next_multiple_of(LANES));

        let one_layer = a.is_symmetric() || b.is_symmetric();
        let layers = Side::BOTH.map(|side| {
            let (matrix, rows) = ([&a, &b][side], &open[side]);
            Matrix::from_fn(size, if one_layer { stride } else { 2 * stride }, |row, at| {
                let (is_transpose, col) = if at < stride { (false, at) } else { (true, at - stride) };
                let Some(&col) = rows.get(col).filter(|_| col != row) else { return 0.0 };
                let (forward, backward) = (matrix.get(rows[row], col), matrix.get(col, rows[row]));
                match (one_layer, is_transpose) {
                    (true, _) => (forward + backward) * std::f32::consts::FRAC_1_SQRT_2,
                    (false, false) => forward,
                    (false, true) => backward,
                }
            })
        });
        let pairs: Vec<_> = (0..).zip(&fixed).filter_map(|(a, b)| Some([a, (*b)?])).collect();
        let [of_a, of_b] = Side::BOTH.map(|side| {
            let (matrix, rows) = ([&a, &b][side], &open[side]);
            Matrix::from_fn(size, 2 * pairs.len() + 1, |row, at| match pairs.get(at / 2) {
                Some(pair) if at % 2 == 0 => matrix.get(rows[row], pair[side]),
                Some(pair) => matrix.get(pair[side], rows[row]),
                None => matrix.get(rows[row], rows[row]),
            })
        });
        Self { size, layers, stride, linear: of_a.times_transposed(&of_b), open, fixed }
    }

    /// A permutation of the open rows that has those of the caller's pairs that are open.
    pub(super) fn narrowed(&self, pairs: &[(u32, u32)]) -> Vec<u32> {
        let places = self.open.each_ref().map(|rows| {
            let mut places = vec![None; self.fixed.len()];
            (0..).zip(rows).for_each(|(place, &row)| places[row as usize] = Some(place));
            places
        });
        let mut partners = vec![None; self.size];
        for &(a, b) in pairs {
            if let Some(row) = places[Source][a as usize] {
                partners[row as usize] = places[Target][b as usize];
            }
        }
        completed(&partners)
    }

    /// A permutation of the open rows in the caller's numbers, with the fixed pairs.
    pub(super) fn widened(&self, permutation: &[u32]) -> Vec<u32> {
        let mut whole: Vec<u32> = self.fixed.iter().map(|partner| partner.unwrap_or(0)).collect();
        for (&row, &partner) in self.open[Source].iter().zip(permutation) {
            whole[row as usize] = self.open[Target][partner as usize];
        }
        whole
    }
}

/// The permutation that gives the rows without a partner the partners that are left.
pub(super) fn completed(partners: &[Option<u32>]) -> Vec<u32> {
    let mut taken = vec![false; partners.len()];
    partners.iter().flatten().for_each(|&partner| taken[partner as usize] = true);
    let mut left = (0..).zip(taken).filter(|&(_, taken)| !taken).map(|(partner, _)| partner);
    partners.iter().filter_map(|partner| partner.or_else(|| left.next())).collect()
}

/// A matrix less its means, within -2 and 2. That leaves the order of the permutations as it is, and
/// makes the most of single precision.
struct Normalized<'a> {
    values: &'a [f64],
    size: usize,
    /// The largest magnitude, with the sign that makes the problem one of maximising.
    unit: f64,
    /// In that unit, the mean off the diagonal and the mean on it.
    means: [f64; 2],
}

impl<'a> Normalized<'a> {
    fn new(values: &'a [f64], sign: f64) -> Self {
        let size = values.len().isqrt();
        let unit = sign * values.iter().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let total: f64 = values.iter().map(|value| value / unit).sum();
        let diagonal: f64 = values.iter().step_by(size + 1).map(|value| value / unit).sum();
        let means = [(total - diagonal) / (values.len() - size).max(1) as f64, diagonal / size.max(1) as f64];
        Self { values, size, unit, means }
    }

    fn get(&self, row: u32, col: u32) -> f32 {
        let value = self.values[row as usize * self.size + col as usize];
        (value / self.unit - self.means[usize::from(row == col)]) as f32
    }

    fn is_symmetric(&self) -> bool {
        let at = |row: usize, col: usize| self.values[row * self.size + col];
        (0..self.size).all(|row| (0..row).all(|col| at(row, col) == at(col, row)))
    }
}
