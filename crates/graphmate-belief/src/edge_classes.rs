//! What two edges' weights and triangles say about their being the same.

use graphmate_graph::{Graph, Rows};

use super::table::both_sides;

/// An edge has one of this many levels of weight, and of triangles.
const LEVELS: usize = 16;
/// Added to each count of two levels, so that a few edges teach next to nothing.
const PSEUDO_COUNT: f32 = 2.0;
/// The powers of the ratios for weights and for triangles.
/// The second is lower, since the conserved edges at both ends tell of the triangles again.
const POWERS: [f32; 2] = [1.0, 0.4];

/// An edge's level of weight in the low four bits, and its level of triangles in the high four.
pub(super) type Class = u8;

#[inline(always)]
fn levels(class: Class) -> [usize; 2] {
    [usize::from(class) % LEVELS, usize::from(class) / LEVELS]
}

/// For weights and for triangles, a number for each level of a target edge and of a source edge.
#[derive(Clone)]
pub(super) struct ByLevels([[[f32; LEVELS]; LEVELS]; 2]);

impl ByLevels {
    pub(super) fn filled(value: f32) -> Self {
        Self([[[value; LEVELS]; LEVELS]; 2])
    }

    /// Counts a conserved edge.
    pub(super) fn count(&mut self, source: Class, target: Class, weight: f32) {
        for (kind, counts) in self.0.iter_mut().enumerate() {
            counts[levels(target)[kind]][levels(source)[kind]] += weight;
        }
    }

    /// From counts to how much likelier than by chance two levels meet in a conserved edge.
    pub(super) fn into_ratios(mut self) -> Self {
        for (counts, power) in self.0.iter_mut().zip(POWERS) {
            let rows = counts.map(|row| row.iter().sum::<f32>());
            let cols: [f32; LEVELS] = std::array::from_fn(|col| counts.iter().map(|row| row[col]).sum());
            let total = rows.iter().sum::<f32>().max(1e-9);
            for (row, row_sum) in counts.iter_mut().zip(rows) {
                for (count, col_sum) in row.iter_mut().zip(cols) {
                    *count =
                        ((*count + PSEUDO_COUNT) / (row_sum * col_sum / total + PSEUDO_COUNT)).powf(power);
                }
            }
        }
        self
    }

    #[inline(always)]
    pub(super) fn ratio(&self, source: Class, target: Class) -> f32 {
        let (source, target) = (levels(source), levels(target));
        self.0[0][target[0]][source[0]] * self.0[1][target[1]][source[1]]
    }
}

/// The class by weight of each entry of each graph's neighbour rows, if both graphs have weights.
pub(super) fn by_weight(graphs: [&Graph; 2]) -> Option<[Vec<Class>; 2]> {
    let weighted = graphs.iter().all(|graph| graph.is_weighted() && graph.edge_count() > 0);
    weighted.then(|| both_sides(|side| weight_levels(graphs[side])))
}

/// Those classes, split by the number of triangles that an edge is in.
pub(super) fn by_triangles(graphs: [&Graph; 2], by_weight: Option<&[Vec<Class>; 2]>) -> [Vec<Class>; 2] {
    both_sides(|side| {
        let mut classes = triangle_levels(graphs[side]);
        for (at, class) in classes.iter_mut().enumerate() {
            *class = *class * LEVELS as u8 + by_weight.map_or(0, |weights| weights[side][at]);
        }
        classes
    })
}

/// Weights count by their rank within their own graph, so that the scales need not agree.
fn weight_levels(graph: &Graph) -> Vec<u8> {
    let weights = || graph.nodes().flat_map(|node| graph.weights(node).unwrap_or_default()).copied();
    let mut sorted: Vec<f32> = weights().step_by(graph.edge_count().div_ceil(1 << 16)).collect();
    sorted.sort_unstable_by(f32::total_cmp);
    let ends: Vec<f32> = (1..LEVELS).map(|level| sorted[level * sorted.len() / LEVELS]).collect();
    weights().map(|weight| ends.iter().filter(|&&end| end < weight).count() as u8).collect()
}

/// Two levels for each doubling of the number of neighbours that an edge's ends share.
fn triangle_levels(graph: &Graph) -> Vec<u8> {
    let nodes = graph.node_count();
    // Later nodes have fewer neighbours, so each edge costs the degree of its lesser end.
    let to_later = |marks: &mut Vec<bool>, node: usize, row: &mut Vec<(u32, u8)>| {
        let around = graph.neighbors(node as u32);
        around.iter().for_each(|&other| marks[other as usize] = true);
        for &later in around.iter().filter(|&&other| other as usize > node) {
            let shared = graph.neighbors(later).iter().filter(|&&third| marks[third as usize]).count();
            row.push((later, (shared as u64 + 1).pow(2).ilog2().min(LEVELS as u32 - 1) as u8));
        }
        around.iter().for_each(|&other| marks[other as usize] = false);
    };
    let to_later = Rows::build_with(nodes, || vec![false; nodes], to_later);
    let to_earlier = to_later.transposed(nodes);
    let both = to_earlier.iter().zip(to_later.iter());
    both.flat_map(|(earlier, later)| earlier.iter().chain(later).map(|entry| entry.1)).collect()
}

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;

    use super::*;

    #[test]
    fn triangle_levels_follow_the_shared_neighbors_of_each_edge() {
        let graph = generate::chung_lu(300, 30.0, 2.3, 1).unwrap();
        let level = |(a, b): (u32, u32)| {
            let shared = graph.nodes().filter(|&third| graph.has_edge(a, third) && graph.has_edge(b, third));
            ((2.0 * (shared.count() as f64 + 1.0).log2()) as u8).min(15)
        };
        assert_eq!(triangle_levels(&graph), graph.neighbor_rows().entries().map(level).collect::<Vec<_>>());
    }
}
