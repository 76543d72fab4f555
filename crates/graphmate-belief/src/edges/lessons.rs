//! Which single edges the likely pairs conserve and miss.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::parallel;

use super::Pairs;
use crate::support::table::best;
use crate::tuning::Tuning;

const TEACHERS_PER_TASK: usize = 1024;

/// What some pairs show.
#[derive(Default)]
pub(super) struct Lesson {
    /// The two entries and the weight of each conserved edge.
    pub(super) conserved: Vec<([usize; 2], f32)>,
    /// For each side, the entry and weight of each edge that leads to a matched node.
    pub(super) matched: [Vec<(usize, f32)>; 2],
}

impl Lesson {
    /// From the best pairs of about `count` of the `teachers`.
    pub(super) fn all(pairs: Pairs<'_>, teachers: &[u32], count: usize, tuning: &Tuning) -> Vec<Self> {
        let step = teachers.len().div_ceil(count).max(1);
        parallel::map(teachers.chunks(step * TEACHERS_PER_TASK), |teachers| {
            let mut lesson = Self::default();
            teachers.iter().step_by(step).for_each(|&source| lesson.observe(pairs, source, tuning));
            lesson
        })
    }

    fn observe(&mut self, pairs: Pairs<'_>, source: u32, tuning: &Tuning) {
        let (target, belief) = best(pairs.beliefs.row(source as usize));
        let rows = pairs.graphs.map(|graph| graph.neighbor_rows());
        let spans = Side::BOTH.map(|side| rows[side].span([source, target][side] as usize));
        // The edges of a hub are seen from their other ends.
        if belief < tuning.least_lesson || spans.iter().any(|span| span.len() > tuning.edges_seen) {
            return;
        }
        for side in Side::BOTH {
            let weight =
                |entry: usize| (entry, belief * pairs.mass[side][rows[side].items()[entry] as usize]);
            self.matched[side].extend(spans[side].clone().map(weight).filter(|edge| edge.1 > 0.0));
        }
        for entry in spans[Source].clone() {
            for &(partner, theirs) in pairs.beliefs.row(rows[Source].items()[entry] as usize) {
                if let Ok(place) = rows[Target].row(target as usize).binary_search(&partner) {
                    self.conserved.push(([entry, spans[Target].start + place], belief * theirs));
                }
            }
        }
    }
}
