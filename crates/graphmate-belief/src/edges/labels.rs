//! Which classes of edges correspond, and how often each is conserved.

use foldhash::HashMap;
use graphmate_graph::Side;
use graphmate_graph::Side::{Source, Target};

use super::classes::Classes;
use super::lessons::Lesson;
use super::severities::Severity;
use crate::support::meetings::{Meeting, Meetings};
use crate::tuning::Tuning;

#[derive(Clone)]
pub(super) struct LabelModel<'a> {
    classes: &'a [Classes; 2],
    /// Equal names are a first guess.
    namesakes: Vec<Meeting>,
    meetings: Meetings,
    /// For each class of each side.
    traits: [Vec<Traits>; 2],
}

/// What scoring needs of a class, in one place in memory.
#[derive(Clone, Copy)]
struct Traits {
    /// 1 over its share of the edges.
    rarity: f32,
    severity: Severity,
}

impl<'a> LabelModel<'a> {
    pub(super) fn new(classes: &'a [Classes; 2], tuning: &Tuning) -> Self {
        let counts = classes.each_ref().map(|classes| classes.names.len());
        let namesakes: Vec<_> =
            Classes::namesakes(classes).into_iter().map(|pair| (pair, tuning.pseudo_count)).collect();
        let meetings = Meetings::new(counts, &namesakes, tuning.class_discount, tuning.pseudo_count);
        let usual = |share: &f32| Traits { rarity: share.recip(), severity: Severity::USUAL };
        let traits = classes.each_ref().map(|classes| classes.shares.iter().map(usual).collect());
        Self { classes, namesakes, meetings, traits }
    }

    /// The classes that have met, by name, and how often.
    pub(super) fn met(&self) -> Vec<([u64; 2], f32)> {
        let named = |(classes, count): Meeting| {
            (Side::BOTH.map(|side| self.classes[side].names[classes[side] as usize]), count)
        };
        self.meetings.counts().map(named).collect()
    }

    /// Adds the classes that have [`met`](Self::met) in other graphs to the first guess.
    pub(super) fn expect(&mut self, met: &[([u64; 2], f32)], tuning: &Tuning) {
        let numbers =
            self.classes.each_ref().map(|classes| classes.names.iter().zip(0..).collect::<HashMap<_, u32>>());
        self.namesakes.extend(met.iter().filter_map(|(names, count)| {
            Some(([*numbers[Source].get(&names[Source])?, *numbers[Target].get(&names[Target])?], *count))
        }));
        let counts = self.classes.each_ref().map(|classes| classes.names.len());
        self.meetings = Meetings::new(counts, &self.namesakes, tuning.class_discount, tuning.pseudo_count);
    }

    /// A number that source edges share if they have the same classes.
    #[inline(always)]
    pub(super) fn source_code(&self, entry: usize) -> u32 {
        self.classes[Source].codes[entry]
    }

    /// For each side, what the classes multiply the lift of a conserved edge by.
    #[inline]
    pub(super) fn ratios(&self, entries: [usize; 2]) -> [f32; 2] {
        let (sources, targets) =
            (self.classes[Source].of(entries[Source]), self.classes[Target].of(entries[Target]));
        let mut sums = [0.0; 2];
        for &source in sources {
            for &target in targets {
                let (own, other) =
                    (self.traits[Source][source as usize], self.traits[Target][target as usize]);
                let ratios = self.meetings.ratios([source, target], [own.rarity, other.rarity]);
                sums[Source] += ratios[Source] * own.severity.relief;
                sums[Target] += ratios[Target] * other.severity.relief;
            }
        }
        let pairs = (sources.len() * targets.len()) as f32;
        [sums[Source] / pairs, sums[Target] / pairs]
    }

    #[inline(always)]
    pub(super) fn extra_severity(&self, side: Side, entry: usize) -> f32 {
        self.classes[side].mean(entry, |class| self.traits[side][class].severity.extra)
    }

    /// `conserved` are the shares over all classes.
    pub(super) fn learn(&mut self, lessons: &[Lesson], conserved: [f32; 2], tuning: &Tuning) {
        let mut seen = self.namesakes.clone();
        for &(entries, weight) in lessons.iter().flat_map(|lesson| &lesson.conserved) {
            let [sources, targets] = Side::BOTH.map(|side| self.classes[side].of(entries[side]));
            let weight = weight / (sources.len() * targets.len()) as f32;
            sources
                .iter()
                .for_each(|&class| seen.extend(targets.iter().map(|&other| ([class, other], weight))));
        }
        let counts = self.classes.each_ref().map(|classes| classes.names.len());
        self.meetings = Meetings::new(counts, &seen, tuning.class_discount, tuning.pseudo_count);
        for side in Side::BOTH {
            let (mut kept, mut matched) = (vec![0.0; counts[side]], vec![0.0; counts[side]]);
            seen[self.namesakes.len()..]
                .iter()
                .for_each(|&(classes, weight)| kept[classes[side] as usize] += weight);
            for &(entry, weight) in lessons.iter().flat_map(|lesson| &lesson.matched[side]) {
                let classes = self.classes[side].of(entry);
                classes.iter().for_each(|&class| matched[class as usize] += weight / classes.len() as f32);
            }
            let severities = Severity::of_sorts(&kept, &matched, conserved[side], tuning);
            self.traits[side]
                .iter_mut()
                .zip(severities)
                .for_each(|(traits, severity)| traits.severity = severity);
        }
    }
}
