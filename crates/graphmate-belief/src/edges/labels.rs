//! Which classes of edges correspond, and how often each is conserved.

use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::parallel;

use super::Pairs;
use super::classes::Classes;
use crate::support::meetings::{Meeting, Meetings};
use crate::support::table::best;
use crate::tuning::Tuning;

const TEACHERS_PER_TASK: usize = 1024;

#[derive(Clone)]
pub(super) struct LabelModel<'a> {
    classes: &'a [Classes; 2],
    /// Equal names are a first guess.
    namesakes: Vec<Meeting>,
    meetings: Meetings,
    /// For each class of each side, the log chance that such an edge is missed, over that of any edge.
    severities: [Vec<f32>; 2],
    /// And the chance that any edge is missed, over that of such an edge.
    reliefs: [Vec<f32>; 2],
}

/// What some pairs show.
#[derive(Default)]
struct Lesson {
    conserved: Vec<Meeting>,
    /// For each side, the entry and weight of each edge that leads to a matched node.
    matched: [Vec<(usize, f32)>; 2],
}

impl<'a> LabelModel<'a> {
    pub(super) fn new(classes: &'a [Classes; 2], tuning: &Tuning) -> Self {
        let counts = classes.each_ref().map(|classes| classes.names.len());
        let namesakes: Vec<_> =
            Classes::namesakes(classes).into_iter().map(|pair| (pair, tuning.namesake_count)).collect();
        let meetings = Meetings::new(counts, &namesakes, tuning.class_discount, tuning.class_pseudo_count);
        let ones = counts.map(|count| vec![1.0; count]);
        Self { classes, namesakes, meetings, severities: ones.clone(), reliefs: ones }
    }

    /// For each side, what the classes multiply the lift of a conserved edge by.
    #[inline]
    pub(super) fn ratios(&self, entries: [usize; 2]) -> [f32; 2] {
        let [sources, targets] = Side::BOTH.map(|side| self.classes[side].of(entries[side]));
        let rarities = Side::BOTH.map(|side| self.classes[side].rarities[entries[side]]);
        let mut sums = [0.0; 2];
        for &source in sources {
            for &target in targets {
                let ratios = self.meetings.ratios([source, target], rarities);
                sums[Source] += ratios[Source] * self.reliefs[Source][source as usize];
                sums[Target] += ratios[Target] * self.reliefs[Target][target as usize];
            }
        }
        sums.map(|sum| sum / (sources.len() * targets.len()) as f32)
    }

    #[inline]
    pub(super) fn severity(&self, side: Side, entry: usize) -> f32 {
        self.classes[side].mean(entry, &self.severities[side])
    }

    /// Learns from the best pairs of some source nodes. `conserved` are the shares over all classes.
    pub(super) fn learn(&mut self, pairs: Pairs<'_>, teachers: &[u32], conserved: [f32; 2], tuning: &Tuning) {
        let step = teachers.len().div_ceil(tuning.label_sample).max(1);
        let lessons = parallel::map(teachers.chunks(step * TEACHERS_PER_TASK), |teachers| {
            let mut lesson = Lesson::default();
            teachers
                .iter()
                .step_by(step)
                .for_each(|&source| self.observe(pairs, source, tuning, &mut lesson));
            lesson
        });
        let mut seen = self.namesakes.clone();
        lessons.iter().for_each(|lesson| seen.extend_from_slice(&lesson.conserved));
        let counts = self.classes.each_ref().map(|classes| classes.names.len());
        self.meetings = Meetings::new(counts, &seen, tuning.class_discount, tuning.class_pseudo_count);
        for side in Side::BOTH {
            let (mut kept, mut matched) = (vec![0.0; counts[side]], vec![0.0; counts[side]]);
            seen[self.namesakes.len()..]
                .iter()
                .for_each(|&(classes, weight)| kept[classes[side] as usize] += weight);
            for &(entry, weight) in lessons.iter().flat_map(|lesson| &lesson.matched[side]) {
                let classes = self.classes[side].of(entry);
                classes.iter().for_each(|&class| matched[class as usize] += weight / classes.len() as f32);
            }
            let (all_kept, all_matched) = (kept.iter().sum::<f32>(), matched.iter().sum::<f32>());
            let (usual, inertia) =
                (1.0 - (all_kept / (all_matched + 1.0)).min(tuning.most_conserved), tuning.class_inertia);
            for class in 0..counts[side] {
                let missed =
                    ((matched[class] - kept[class]).max(0.0) + inertia) / (matched[class] + inertia / usual);
                let severity =
                    (missed.min(1.0).ln() / usual.min(0.999).ln()).clamp(0.0, tuning.most_severity);
                self.severities[side][class] = severity;
                self.reliefs[side][class] = (1.0 - conserved[side]).powf(1.0 - severity);
            }
        }
    }

    fn observe(&self, pairs: Pairs<'_>, source: u32, tuning: &Tuning, lesson: &mut Lesson) {
        let (target, belief) = best(pairs.beliefs.row(source as usize));
        let rows = pairs.graphs.map(|graph| graph.neighbor_rows());
        let spans = Side::BOTH.map(|side| rows[side].span([source, target][side] as usize));
        // The edges of a hub are seen from their other ends.
        if belief < tuning.least_label_lesson || spans.iter().any(|span| span.len() > tuning.edges_seen) {
            return;
        }
        for side in Side::BOTH {
            let weight =
                |entry: usize| (entry, belief * pairs.mass[side][rows[side].items()[entry] as usize]);
            lesson.matched[side].extend(spans[side].clone().map(weight).filter(|edge| edge.1 > 0.0));
        }
        for entry in spans[Source].clone() {
            for &(partner, theirs) in pairs.beliefs.row(rows[Source].items()[entry] as usize) {
                if let Ok(place) = rows[Target].row(target as usize).binary_search(&partner) {
                    let (sources, targets) = (
                        self.classes[Source].of(entry),
                        self.classes[Target].of(spans[Target].start + place),
                    );
                    let weight = belief * theirs / (sources.len() * targets.len()) as f32;
                    sources.iter().for_each(|&class| {
                        lesson.conserved.extend(targets.iter().map(|&other| ([class, other], weight)))
                    });
                }
            }
        }
    }
}
