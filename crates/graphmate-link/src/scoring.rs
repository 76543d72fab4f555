//! Finding and scoring the candidates of every source row.

use std::ops::Range;

use graphmate_graph::Side::{Source, Target};
use graphmate_linalg::parallel;

use crate::balance::Table;
use crate::column::Mark;
use crate::index::{Reach, Search, TRIAL_STEP};
use crate::known::Known;
use crate::learn::Learned;
use crate::model::ColumnModel;
use crate::pairs::Pairs;
use crate::regression::sigmoid;
use crate::target::Seekers;

/// How many candidates a search by equal values gives a row, and the least share of the best one's votes that they need.
const EQUAL_CANDIDATES: usize = 4;
const LEAST_VOTES: f32 = 0.4;
/// Pairs with lower log odds are not kept, nor those that trail their row's best by more.
const LEAST_LOG_ODDS: f32 = -9.0;
const WIDEST_GAP: f32 = 30.0;
/// A row whose candidate has these log odds is not searched for by its parts.
pub(crate) const SURE_LOG_ODDS: f32 = 7.0;
const ROWS_PER_TASK: usize = 512;

#[derive(Clone, Copy)]
pub(crate) struct Scorer<'a> {
    pub(crate) seekers: &'a Seekers,
    pub(crate) known: &'a Known<'a>,
    pub(crate) model: &'a ColumnModel,
}

fn best(row: &[([u32; 2], f32)]) -> f32 {
    row.iter().map(|entry| entry.1).fold(f32::MIN, f32::max)
}

/// The pairs of some source rows with their log odds, in rising order once they are [compared](Self::compare).
struct Scored<'a> {
    scorer: Scorer<'a>,
    prior: f32,
    pairs: Vec<([u32; 2], f32)>,
}

impl Scored<'_> {
    fn add(&mut self, pair: [u32; 2], marks: &[Mark]) {
        self.pairs.push((pair, self.prior + self.scorer.model.weights.of_marks(marks)));
    }

    fn compare(&mut self, pairs: &[[u32; 2]]) {
        let seekers = self.scorer.seekers;
        let mut marks = vec![Mark::BLANK; pairs.len() * seekers.cells.len()];
        seekers.marks(pairs, &mut marks);
        pairs.iter().zip(marks.chunks(seekers.cells.len())).for_each(|(&pair, marks)| self.add(pair, marks));
        self.pairs.sort_unstable_by_key(|entry| entry.0);
    }

    fn of(&self, source: u32) -> &[([u32; 2], f32)] {
        let rest = &self.pairs[self.pairs.partition_point(|entry| entry.0[Source] < source)..];
        &rest[..rest.iter().take_while(|entry| entry.0[Source] == source).count()]
    }

    /// The pairs that are worth keeping, with a row for each of the `sources`.
    fn kept(&self, sources: Range<u32>) -> Table {
        let mut table = Table::default();
        for row in sources.map(|source| self.of(source)) {
            let least = LEAST_LOG_ODDS.max(best(row) - WIDEST_GAP).min(best(row));
            table.push(row.iter().filter(|entry| entry.1 >= least).map(|entry| (entry.0[Target], entry.1)));
        }
        table
    }
}

impl Scorer<'_> {
    /// Each source row's candidates that are worth keeping, with their scores plus the `prior`. Rows that are
    /// `compared` already are not searched again.
    pub(crate) fn log_odds(&self, prior: f32, compared: Option<&Pairs>) -> Table {
        let (target, sources) = (&self.seekers.target, self.known.sizes[Source] as u32);
        let by_values = target.searches(Reach::Values, EQUAL_CANDIDATES);
        let by_parts =
            self.model.needs_parts.then(|| target.searches(Reach::Parts, target.effort.candidates));
        let blocks = parallel::map((0..sources).step_by(ROWS_PER_TASK), |first| {
            let rows = first..sources.min(first + ROWS_PER_TASK as u32);
            let mut scored = Scored { scorer: *self, prior, pairs: Vec::new() };
            let mut open: Vec<u32> = rows.clone().filter(|&row| !self.known.is_taken(Source, row)).collect();
            open.retain(|&row| !compared.is_some_and(|compared| self.recall(compared, row, &mut scored)));
            scored.compare(&self.equals(&mut by_values(), &open));
            if let Some(search) = &by_parts {
                scored.compare(&self.further(&mut search(), &open, &scored));
            }
            scored.kept(rows)
        });
        let mut all = Table::default();
        blocks.into_iter().for_each(|block| block.iter().for_each(|row| all.push(row.iter().copied())));
        all
    }

    #[inline]
    fn allows(&self, pair: [u32; 2]) -> bool {
        self.known.is_open(pair) && self.known.are_akin([Source, Target], pair) && self.seekers.allow(pair)
    }

    /// Scores a row's `compared` pairs, and says whether it is among those rows.
    fn recall(&self, compared: &Pairs, source: u32, scored: &mut Scored<'_>) -> bool {
        let Ok(at) = compared.rows.binary_search(&source) else { return false };
        for (pair, &target) in compared.targets.span(at).zip(compared.targets.row(at)) {
            if self.allows([source, target]) {
                scored.add([source, target], compared.marks(pair));
            }
        }
        true
    }

    /// The pairs of some rows that are equal in a few columns.
    fn equals(&self, search: &mut Search<'_>, sources: &[u32]) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for &source in sources {
            let found = search.likest(&self.seekers.cells, source, |target| self.allows([source, target]));
            let leading = found.iter().take_while(|entry| entry.1 >= LEAST_VOTES * found[0].1);
            pairs.extend(leading.map(|entry| [source, entry.0]));
        }
        pairs
    }

    /// The pairs that are not yet `scored`, of those of the rows that have no sure one.
    fn further(&self, search: &mut Search<'_>, sources: &[u32], scored: &Scored<'_>) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for &source in sources.iter().filter(|&&source| best(scored.of(source)) < SURE_LOG_ODDS) {
            let found = search.likest(&self.seekers.cells, source, |target| self.allows([source, target]));
            let (found, before) = (found.iter().map(|entry| [source, entry.0]), scored.of(source));
            pairs.extend(found.filter(|pair| before.iter().all(|entry| entry.0 != *pair)));
        }
        pairs
    }
}

/// Whether the rows that equal values leave open are worth a search by parts, which takes ten times as long. A trial
/// among a few of the targets shows what it would add to what was `learned` without it.
pub(crate) fn are_parts_worthwhile(seekers: &Seekers, known: &Known<'_>, learned: &Learned) -> bool {
    const LEAST_GAIN: f32 = 0.025;
    let held = |at: usize| learned.beliefs.row(at).iter().map(|entry| entry.1).sum::<f32>();
    let open = (0..learned.beliefs.len()).filter(|&at| held(at) < 0.5).map(|at| learned.candidates.rows[at]);
    let is_allowed = |pair| known.is_open(pair) && known.are_akin([Source, Target], pair);
    let trial = Pairs::search(seekers, open.collect(), Reach::Trial, &is_allowed, &|_, _| {});
    // What was learned from equal values alone knows nothing of the pairs that they miss.
    let (scores, prior) = (trial.scored(&learned.measures.hoped()), -(known.sizes[Target] as f32).ln());
    let of_row = |(&row, found): (&u32, &[(u32, f32)])| {
        let before = learned
            .candidates
            .rows
            .binary_search(&row)
            .map_or(&[][..], |at| learned.candidates.targets.row(at));
        let new = found.iter().filter(|entry| !before.contains(&entry.0));
        new.map(|entry| sigmoid(entry.1 + prior)).fold(0.0, f32::max)
    };
    let gained: f32 = trial.rows.iter().zip(scores.iter()).map(of_row).sum();
    TRIAL_STEP as f32 * (gained + 1.0) > LEAST_GAIN * (0..learned.beliefs.len()).map(held).sum::<f32>()
}
