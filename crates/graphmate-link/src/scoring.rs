//! Finding and scoring the candidates of every source row.

use graphmate_graph::Side::{Source, Target};

use graphmate_linalg::parallel;

use crate::balance::Table;
use crate::column::Mark;
use crate::index::{Reach, Search, TRIAL_STEP};
use crate::known::Known;
use crate::learn::Learned;
use crate::model::ColumnModel;
use crate::pairs::{CANDIDATES, Pairs};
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

/// The targets that are equal to a row in a few columns.
fn equals<'a>(
    search: &'a mut Search<'_>,
    seekers: &Seekers,
    row: u32,
    allowed: impl Fn(u32) -> bool,
) -> impl Iterator<Item = u32> + 'a {
    let found = search.likest(&seekers.cells, row, allowed);
    found.iter().take_while(|entry| entry.1 >= LEAST_VOTES * found[0].1).map(|entry| entry.0)
}

impl Scorer<'_> {
    /// Each source row's candidates that are worth keeping, with their scores plus the `prior`. Rows that are
    /// `compared` already are not searched again.
    pub(crate) fn log_odds(&self, prior: f32, compared: Option<&Pairs>) -> Table {
        let (Self { seekers, known, model }, sources) = (*self, self.known.sizes[Source]);
        let by_values = seekers.target.searches(Reach::Values, EQUAL_CANDIDATES);
        let by_parts = model.needs_parts.then(|| seekers.target.searches(Reach::Parts, CANDIDATES));
        let searches = || (by_values(), by_parts.as_ref().map(|search| search()));
        let is_allowed =
            |pair| known.is_open(pair) && known.are_akin([Source, Target], pair) && seekers.allow(pair);
        let score = |pairs: &[[u32; 2]], scored: &mut Vec<([u32; 2], f32)>| {
            let mut marks = vec![Mark::BLANK; pairs.len() * seekers.cells.len()];
            seekers.marks(pairs, &mut marks);
            scored.extend(
                pairs
                    .iter()
                    .zip(marks.chunks(seekers.cells.len()))
                    .map(|(&pair, marks)| (pair, prior + model.weights.of_marks(marks))),
            );
            scored.sort_unstable_by_key(|entry| entry.0);
        };
        let blocks = parallel::map((0..sources).step_by(ROWS_PER_TASK), |first| {
            let (rows, mut block) = (first..sources.min(first + ROWS_PER_TASK), Table::default());
            let (by_values, by_parts) = &mut searches();
            let (mut scored, mut pairs, mut searched) = (Vec::new(), Vec::new(), Vec::new());
            for source in rows.clone().map(|row| row as u32).filter(|&row| !known.is_taken(Source, row)) {
                if let Some((compared, at)) =
                    compared.and_then(|pairs| Some((pairs, pairs.rows.binary_search(&source).ok()?)))
                {
                    let listed = compared
                        .targets
                        .span(at)
                        .zip(compared.targets.row(at))
                        .map(|(pair, &target)| ([source, target], pair));
                    let allowed = listed.filter(|listed| is_allowed(listed.0));
                    scored.extend(
                        allowed.map(|(pair, at)| (pair, prior + model.weights.of_marks(compared.marks(at)))),
                    );
                } else {
                    searched.push(source);
                    pairs.extend(
                        equals(by_values, seekers, source, |target| is_allowed([source, target]))
                            .map(|target| [source, target]),
                    );
                }
            }
            score(&pairs, &mut scored);
            let of = |scored: &[([u32; 2], f32)], row: u32| {
                [row, row + 1].map(|row| scored.partition_point(|entry| entry.0[Source] < row))
            };
            if let Some(search) = by_parts {
                pairs.clear();
                for source in searched {
                    let [start, end] = of(&scored, source);
                    if best(&scored[start..end]) < SURE_LOG_ODDS {
                        let found =
                            search.likest(&seekers.cells, source, |target| is_allowed([source, target]));
                        let found = found.iter().map(|entry| [source, entry.0]);
                        pairs.extend(
                            found.filter(|pair| scored[start..end].iter().all(|entry| entry.0 != *pair)),
                        );
                    }
                }
                score(&pairs, &mut scored);
            }
            let mut rest = &scored[..];
            for source in rows {
                let row;
                (row, rest) =
                    rest.split_at(rest.iter().take_while(|entry| entry.0[Source] as usize == source).count());
                let least = LEAST_LOG_ODDS.max(best(row) - WIDEST_GAP).min(best(row));
                block.push(
                    row.iter().filter(|entry| entry.1 >= least).map(|entry| (entry.0[Target], entry.1)),
                );
            }
            block
        });
        let mut all = Table::default();
        blocks.into_iter().for_each(|block| block.iter().for_each(|row| all.push(row.iter().copied())));
        all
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
