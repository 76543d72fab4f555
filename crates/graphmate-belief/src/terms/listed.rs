//! Pairs that are listed as likely: those of the caller's prior, and those with equal names.

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Findings, Rows, Side, SparseMatrix};
use graphmate_linalg::random::hash;

use super::{Doubt, Evidence, Example, Identity, Seeds, Terms};
use crate::given::Given;
use crate::learned::Learned;
use crate::support::table::Table;
use crate::tuning::Tuning;

/// A level for each fourfold rank, and a last one for pairs that are not listed.
const LEVELS: usize = 18;
const NOT_LISTED: usize = LEVELS - 1;
/// However long a list is for its graphs, being on it breaks a tie.
const LEAST_SCORE: f32 = 0.2;
const NAMES: &str = "names";

/// A listed pair.
#[derive(Clone, Copy, Default)]
struct Entry {
    partner: u32,
    level: u8,
    /// Its score before anything is learned.
    score: f32,
}

/// At first, the true pairs are taken to follow Zipf's law: the entry of rank r is right in proportion to 1/r.
/// Each level's share of them is then learned. Only the order of the similarities counts, so any scale works.
#[derive(Clone)]
struct Listed<'a> {
    tuning: &'a Tuning,
    name: [String; 1],
    entries: Arc<[Rows<Entry>; 2]>,
    /// The share of the true pairs that each level's first scores stand for.
    assumed: [f32; LEVELS],
    /// The share of all pairs at each level.
    by_chance: [f32; LEVELS],
    is_muted: bool,
    /// The largest share of the true pairs that can be listed.
    most_listed: f32,
    /// What was learned: the share of its first score that each level keeps, and what is added to that.
    kept: f32,
    shifts: [f32; LEVELS],
}

pub(super) fn add_prior<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    if let Some(prior) = given.problem.prior() {
        Listed::new(given, "prior", prior).add_to(terms);
    }
}

pub(super) fn add_names<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    // Names that are compared as text would count twice.
    let Some(names) = given.names.as_ref().filter(|names| !names.are_text) else { return };
    let equal = SparseMatrix::build(given.sizes[Source], given.sizes[Target], |source, row| {
        row.extend(names.namesake(source as u32).map(|target| (target, 1.0)));
    });
    if !equal.entries().items().is_empty() {
        Listed::new(given, NAMES, &equal).add_to(terms);
    }
}

impl<'a> Listed<'a> {
    fn add_to(self, terms: &mut Terms<'a>) {
        terms.seeds.push(Arc::new(self.clone()));
        terms.evidence.push(Box::new(self));
    }

    fn new(given: &'a Given<'a>, name: &str, similarities: &SparseMatrix) -> Self {
        let positive = |source: usize| similarities.row(source).iter().filter(|entry| entry.1 > 0.0);
        // The bits of positive floats rise with them.
        let mut sorted: Vec<u32> =
            (0..similarities.rows()).flat_map(positive).map(|entry| entry.1.to_bits()).collect();
        sorted.sort_unstable();
        let [rows, cols] = given.sizes.map(|size| size as f32);
        let mut rank = sorted.len();
        // Each distinct similarity, how many entries have it, and the rank of the last of them.
        let ties = sorted.chunk_by(|a, b| a == b).map(|equals| {
            rank -= equals.len();
            (equals[0], equals.len() as f32, rank + equals.len())
        });
        let ties: Vec<_> = ties.collect();
        let total: f32 = 1.0 + ties.iter().map(|&(_, count, rank)| count / rank as f32).sum::<f32>();
        let listed_rows =
            (0..similarities.rows()).filter(|&source| positive(source).next().is_some()).count() as f32;
        let score =
            |rank: usize| (listed_rows * cols.max(rows) / (total * rank as f32)).ln().max(LEAST_SCORE);
        let level = |rank: usize| (rank.ilog2() as usize / 2).min(NOT_LISTED - 1);
        let (mut assumed, mut by_chance) = ([0.0; LEVELS], [0.0; LEVELS]);
        for &(_, count, rank) in &ties {
            by_chance[level(rank)] += count / (listed_rows * cols);
            assumed[level(rank)] += count / (listed_rows * cols) * score(rank).exp();
        }
        by_chance[NOT_LISTED] = (1.0 - by_chance.iter().sum::<f32>()).max(1e-6);
        assumed[NOT_LISTED] = by_chance[NOT_LISTED];
        let by_source = Rows::build(similarities.rows(), |source, row| {
            row.extend(positive(source).map(|&(partner, similarity)| {
                let rank = ties[ties.partition_point(|tie| tie.0 < similarity.to_bits())].2;
                Entry { partner, level: level(rank) as u8, score: score(rank) }
            }));
        });
        let turned =
            by_source.entries().map(|(source, entry)| (entry.partner, Entry { partner: source, ..entry }));
        let by_target = Rows::group(given.sizes[Target], turned);
        let entries = Arc::new([by_source, by_target]);
        Self {
            tuning: given.tuning,
            name: [name.into()],
            entries,
            assumed,
            by_chance,
            is_muted: false,
            most_listed: 1.0,
            kept: 1.0,
            shifts: [0.0; LEVELS],
        }
    }

    /// A pair's entry, or `None` if nothing is listed for its source node.
    #[inline]
    fn entry(&self, source: u32, target: u32) -> Option<Entry> {
        let row = self.entries[Source].row(source as usize);
        let unlisted = Entry { partner: target, level: NOT_LISTED as u8, score: 0.0 };
        (!row.is_empty())
            .then(|| row.binary_search_by_key(&target, |entry| entry.partner).map_or(unlisted, |at| row[at]))
    }

    #[inline]
    fn score_of(&self, entry: &Entry) -> f32 {
        self.kept * entry.score + self.shifts[usize::from(entry.level)]
    }
}

impl<'a> Evidence<'a> for Listed<'a> {
    fn parts(&self) -> &[String] {
        &self.name
    }

    fn score(&self, source: u32, target: u32, _: f32) -> f32 {
        self.entry(source, target).map_or(0.0, |entry| self.score_of(&entry))
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        self.entries[side].row(node as usize).iter().map(|entry| self.score_of(entry)).fold(0.0, f32::max)
    }

    /// Only pairs that the edges back can teach, or the list would confirm itself.
    fn learn(&mut self, examples: &[Example]) {
        let mut seen = [0.0f32; LEVELS];
        for example in examples {
            if let Some(entry) = self.entry(example.source, example.target) {
                seen[usize::from(entry.level)] += example.weight * example.backing;
            }
        }
        let listed: f32 = seen[..NOT_LISTED].iter().sum();
        seen[NOT_LISTED] = seen[NOT_LISTED].max(listed * (1.0 / self.most_listed - 1.0));
        let (total, patience) = (seen.iter().sum::<f32>(), self.tuning.listed_patience);
        // Chance is so rare at the first levels that even a trace of the first belief would keep them high.
        let pseudo_count = patience * patience / (patience + total);
        let before = if self.is_muted { &self.by_chance } else { &self.assumed };
        let ratio = |level: usize| {
            (seen[level] + pseudo_count * before[level]) / ((total + pseudo_count) * self.by_chance[level])
        };
        let unlisted = ratio(NOT_LISTED).clamp(self.tuning.least_ratio, 1.0);
        let discount = self.most_listed.powf(self.tuning.limit_power).max(self.tuning.least_discount);
        self.shifts = std::array::from_fn(|level| match level {
            NOT_LISTED => unlisted.ln(),
            _ => {
                (ratio(level) * discount).max(unlisted).ln()
                    - self.kept * (self.assumed[level] / self.by_chance[level]).ln()
            }
        });
    }

    fn record(&self, learned: &mut Learned) {
        learned.evidence.extend((!self.is_muted).then(|| (self.name[0].clone(), self.shifts.to_vec())));
    }

    fn recall(&mut self, learned: &Learned) {
        let shifts = learned.evidence.get(&self.name[0]).and_then(|shifts| shifts[..].try_into().ok());
        self.shifts = shifts.unwrap_or(self.shifts);
    }

    fn doubt(&mut self, doubt: Doubt) {
        match doubt {
            Doubt::RightAtMost(right) => {
                self.most_listed = right;
                self.learn(&[]);
            }
            Doubt::Muted => (self.is_muted, self.kept) = (true, 0.0),
        }
    }

    fn report(&self, findings: &mut Findings) {
        if self.name == [NAMES] {
            findings.equal_names = self.entries[Source].items().len();
        }
    }
}

impl Seeds for Listed<'_> {
    fn pairs(&self) -> Option<Table> {
        let rows = &self.entries[Source];
        Some(Rows::build(rows.len(), |source, row| {
            row.extend(rows.row(source).iter().map(|entry| (entry.partner, entry.score)))
        }))
    }
}

impl Identity for Listed<'_> {
    fn identity(&self, side: Side, node: u32) -> u64 {
        let add =
            |state, entry: &Entry| hash(hash(state, entry.partner.into()), entry.score.to_bits().into());
        self.entries[side].row(node as usize).iter().fold(0, add)
    }

    fn is_pairwise(&self) -> bool {
        true
    }
}
