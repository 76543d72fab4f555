//! Learning what the columns say together, without labels.
//!
//! Each turn scores the candidates, balances them, and takes the result for the truth. What keeps that from
//! confirming itself is that only pairs that are *known* to differ count as false ones: candidates that lost to a
//! rival and, in place of the pairs of two rows without partners, two rows of the target table.

pub(crate) mod doubts;
pub(crate) mod examples;
pub(crate) mod measures;
mod own_rows;
pub(crate) mod shares;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Cardinality, Observer, Progress, Rows};
use graphmate_linalg::random::hash;

use self::examples::Examples;
use self::measures::Measures;
use self::own_rows::OwnRows;
use crate::balance::{self, Table};
use crate::column::Mark;
use crate::index::Reach;
use crate::kinds::EQUAL;
use crate::known::Known;
use crate::model::Weights;
use crate::pairs::{Pairs, some_rows};
use crate::regression::sigmoid;
use crate::target::{Effort, Seekers};

const RANDOM_PAIRS: usize = 8_192;
const MOST_TURNS: usize = 25;
/// Two turns that change the number of matches by a smaller share are the last.
const SETTLED: f32 = 0.002;
/// About so many of the most telling pairs go into a regression.
const LESSONS: f32 = 5_000.0;
/// Two rows that agree by so many nats more than any two would by chance, and contradict each other nowhere, are
/// duplicates rather than rivals. Rows that differ nowhere need less.
const DUPLICATE_MARGIN: f32 = 5.0;
const COPY_MARGIN: f32 = 4.0;
/// Duplicates are many if a greater share of the matches has one.
const MANY_DUPLICATES: f32 = 0.1;
/// An anchor shows as much as so many likely pairs that true pairs can contradict each other.
const ANCHOR_WEIGHT: f32 = 5.0;

/// What is learned, and from which pairs.
pub(crate) struct Learned {
    pub(crate) measures: Measures,
    pub(crate) weights: Weights,
    /// Some source rows with all their candidates.
    pub(crate) candidates: Pairs,
    /// The same rows' likely targets.
    pub(crate) beliefs: Table,
    /// The true and false pairs of the last turn.
    pub(crate) examples: Examples,
    /// The share of the source rows that have a partner, of those without an anchor.
    pub(crate) matched_share: f32,
}

impl Learned {
    /// Each sampled row's likeliest pair, if its chance is above `least`.
    pub(crate) fn likeliest(&self, least: f32) -> Vec<[u32; 2]> {
        let of_row = |(&source, row): (&u32, &[(u32, f32)])| {
            let &(target, belief) = row.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
            (belief > least).then_some([source, target])
        };
        self.candidates.rows.iter().zip(self.beliefs.iter()).filter_map(of_row).collect()
    }

    /// The mean chance that a pair which counted as true is false.
    pub(crate) fn unsure(&self) -> f32 {
        let doubt: f64 = self.beliefs.items().iter().map(|entry| f64::from(entry.1 * (1.0 - entry.1))).sum();
        (doubt as f32 / total(&self.beliefs).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    /// Whether the target holds many of the sampled rows' partners more than once.
    pub(crate) fn shows_duplicates(&self) -> bool {
        let (pairs, is_duplicate) = (&self.candidates, duplicate_test(&self.measures));
        let has_two =
            |&at: &usize| pairs.targets.span(at).filter(|&pair| is_duplicate(pairs.marks(pair))).count() > 1;
        (0..pairs.rows.len()).filter(has_two).count() as f32 > MANY_DUPLICATES * total(&self.beliefs)
    }
}

/// Tells from their marks whether two rows are too alike to be two things.
fn duplicate_test(measures: &Measures) -> impl Fn(&[Mark]) -> bool {
    let (independent, by_chance) = (measures.independent(), (measures.target.rows as f32).ln());
    // Comparisons that read a column again, as that of all words does, would count its evidence twice.
    let plan = &measures.target.plan;
    let repeats = |at: usize| plan[..at].iter().any(|earlier| earlier.shares_a_column(&plan[at]));
    let (again, once): (Vec<usize>, Vec<usize>) = (0..plan.len()).partition(|&at| repeats(at));
    move |marks| {
        let worth = |&at: &usize| independent.columns[at].of(marks[at]);
        let agreement = || again.iter().map(worth).fold(once.iter().map(worth).sum(), f32::max);
        let is_copy = || marks.iter().all(|&mark| mark.level == EQUAL || mark == Mark::BLANK);
        let least = || by_chance + if is_copy() { COPY_MARGIN } else { DUPLICATE_MARGIN };
        !measures.has_clash(marks) && agreement() > least()
    }
}

struct Learner<'a> {
    known: &'a Known<'a>,
    /// The candidates that could be true, and a sample of the others.
    pairs: Pairs,
    own: OwnRows,
    /// The marks of random pairs that are no candidates, and how many such pairs each stands for in a row.
    unlisted: (Vec<Mark>, f32),
    seed: u64,
}

pub(crate) fn learn(
    seekers: &Seekers,
    known: &Known<'_>,
    reach: Reach,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Learned, Cancelled> {
    let (candidates, targets) = (candidates(seekers, known, reach, seed), known.sizes[Target]);
    let draws = RANDOM_PAIRS.div_ceil(candidates.rows.len()).min(targets) as u64;
    let drawn = Rows::build(candidates.rows.len(), |at, row| {
        row.extend((0..draws).map(|draw| (hash(hash(seed, at as u64), draw) % targets as u64) as u32));
    });
    let random = Pairs::new(seekers, candidates.rows.clone(), drawn);
    let mut measures = Measures::new(seekers, &candidates, &random);

    let is_unlisted = |(_, (at, target)): &(usize, (u32, u32))| {
        candidates.targets.row(*at as usize).binary_search(target).is_err()
    };
    let unlisted =
        random.targets.entries().enumerate().filter(is_unlisted).flat_map(|(pair, _)| random.marks(pair));
    let own = OwnRows::new(seekers, known, &measures, &candidates, reach, seed);
    let mut learner = Learner {
        unlisted: (unlisted.copied().collect(), targets as f32 / random.len() as f32),
        own,
        pairs: candidates.thinned(&measures.weights(), targets, &|[source, target]| {
            known.anchor(source) == Some(target) || known.forbidden().binary_search(&(source, target)).is_ok()
        }),
        known,
        seed,
    };
    let (beliefs, examples, matched_share) = learner.turns(&mut measures, &candidates, observer)?;
    let weights = learner.with_doubts(&measures, &beliefs);
    Ok(Learned { measures, weights, candidates, beliefs, examples, matched_share })
}

/// The candidates of a sample of the source rows, and of as many again with the pairs that the user has answered.
fn candidates(seekers: &Seekers, known: &Known<'_>, reach: Reach, seed: u64) -> Pairs {
    let answered = || known.anchors().iter().chain(known.forbidden());
    let Effort { candidates, sample } = seekers.target.effort;
    let mut rows = some_rows(known.sizes[Source], sample, seed);
    rows.extend(answered().step_by(answered().count().div_ceil(sample).max(1)).map(|pair| pair.0));
    rows.sort_unstable();
    rows.dedup();
    Pairs::search(seekers, rows, reach, &|pair| known.are_akin([Source, Target], pair), &|row, found| {
        let forbidden = &known.forbidden()[known.forbidden().partition_point(|pair| pair.0 < row)..];
        let forbidden = forbidden.iter().take_while(|pair| pair.0 == row).take(candidates);
        found.extend(forbidden.map(|pair| pair.1).chain(known.anchor(row)));
    })
}

fn total(beliefs: &Table) -> f32 {
    beliefs.items().iter().map(|entry| f64::from(entry.1)).sum::<f64>() as f32
}

impl Learner<'_> {
    /// Gives the last turn's beliefs and examples, and the share of the open rows that have a partner.
    fn turns(
        &mut self,
        measures: &mut Measures,
        candidates: &Pairs,
        observer: &dyn Observer,
    ) -> Result<(Table, Examples, f32), Cancelled> {
        let known = self.known;
        let open = self.pairs.rows.iter().filter(|&&row| !known.is_taken(Source, row)).count() as f32;
        let anchored = self.pairs.rows.iter().filter(|&&row| known.anchor(row).is_some()).count() as f32;
        let sizes = [open, known.open_rows(Target) as f32];
        let prior = |matches: f32| balance::prior_log_odds(matches, sizes, known.cardinality);
        // The first scores take housemates for one person, and it is hard to unlearn that. They are believed only
        // as far as the own rows cannot teach the first turn alone.
        let mut matches =
            if known.cardinality == Cardinality::OneToOne { open.min(sizes[Target]) } else { open } / 2.0;
        let mut beliefs = self.beliefs(&measures.weights(), prior(matches), 1.0 - self.own.fairness);
        let mut change = f32::MAX;
        for turn in 1.. {
            Progress::new("learning the columns", turn, MOST_TURNS).report(observer)?;
            let before = std::mem::replace(&mut matches, (total(&beliefs) - anchored).max(0.0));
            let examples = self.examples(measures, &beliefs, prior(matches));
            measures.count_false(&examples);
            let likely = beliefs.items().iter().enumerate().filter(|(_, entry)| entry.1 > 1e-3);
            measures
                .count(&likely.map(|(pair, entry)| (self.pairs.marks(pair), entry.1)).collect::<Vec<_>>());
            measures.fit(&examples.most_telling(measures, LESSONS, self.seed));
            self.own.reconsider(measures, candidates);
            beliefs = self.beliefs(&measures.weights(), prior(matches), 1.0);
            let last_change = std::mem::replace(&mut change, (matches - before).abs());
            if turn == MOST_TURNS || change.max(last_change) <= SETTLED * (matches + 1.0) {
                let matched_share = ((total(&beliefs) - anchored) / open.max(1.0)).clamp(0.0, 1.0);
                return Ok((beliefs, examples, matched_share));
            }
        }
        unreachable!("the last turn returns")
    }

    fn beliefs(&self, weights: &Weights, prior: f32, trust: f32) -> Table {
        let (known, rows) = (self.known, &self.pairs.rows);
        let mut log_odds = self.pairs.scored(weights);
        log_odds.update(|at, row| {
            for (target, score) in row {
                *score = if known.is_open([rows[at], *target]) { *score + prior } else { f32::MIN };
            }
        });
        let mut beliefs = balance::beliefs(&log_odds, known.sizes[Target], known.cardinality);
        beliefs.update(|at, row| {
            for (target, belief) in row {
                *belief = if known.anchor(rows[at]) == Some(*target) { 1.0 } else { trust * *belief };
            }
        });
        beliefs
    }

    /// The true and the false pairs of the sampled rows, and of a few imagined ones.
    fn examples(&self, measures: &Measures, beliefs: &Table, prior: f32) -> Examples {
        let (known, rows, matches) = (self.known, self.pairs.rows.len() as f32, total(beliefs));
        let is_one_to_one = known.cardinality == Cardinality::OneToOne;
        let (targets, imagined) = (known.sizes[Target] as f32, measures.imagined_pairs());
        let mut examples = Examples::new(measures, matches, (rows + imagined) * targets);

        let is_duplicate = duplicate_test(measures);
        let mut add = |marks: &[Mark], right: f32, wrong: f32| {
            examples.add(marks, right, if wrong > 0.0 && is_duplicate(marks) { 0.0 } else { wrong });
        };
        // The share of the false pairs in which neither row has a partner, so that no rival shows them up.
        let unseen = (1.0 - matches / rows).max(0.0)
            * if is_one_to_one { (1.0 - matches / targets).max(0.0) } else { 1.0 };
        self.own.each(measures, |marks, per_row| add(marks, 0.0, per_row * (rows * unseen + imagined)));

        // As far as the own rows cannot stand for those, at least as many are false as independent columns would make.
        let (independent, unfairness) = (measures.independent(), 1.0 - self.own.fairness);
        let by_chance = |marks: &[Mark]| match unfairness {
            0.0 => 0.0,
            _ => unfairness * sigmoid(-prior - independent.of_marks(marks)),
        };
        let mut taken = vec![0.0f32; known.sizes[Target]];
        beliefs.items().iter().filter(|_| is_one_to_one).for_each(|entry| taken[entry.0 as usize] += entry.1);
        for (at, row) in beliefs.iter().enumerate() {
            let held: f32 = row.iter().map(|entry| entry.1).sum();
            for (pair, &(target, belief)) in beliefs.span(at).zip(row) {
                let is_free = |held: f32| ((1.0 - held) / (1.0 - belief).max(1e-6)).clamp(0.0, 1.0);
                let lost = match known.is_open([self.pairs.rows[at], target]) {
                    true => 1.0 - is_free(held) * is_free(taken[target as usize]),
                    false => 1.0,
                };
                let marks = self.pairs.marks(pair);
                let wrong = (1.0 - belief) * lost + (1.0 - lost) * by_chance(marks);
                add(marks, belief, wrong * self.pairs.stands_for(pair));
            }
        }
        let (marks, per_row) = &self.unlisted;
        marks.chunks(measures.width()).for_each(|marks| add(marks, 0.0, per_row * (rows + imagined)));
        examples
    }

    fn with_doubts(&self, measures: &Measures, beliefs: &Table) -> Weights {
        let (known, rows) = (self.known, &self.pairs.rows);
        let each = known.sizes[Source] as f32 / rows.len() as f32;
        let pairs = beliefs.entries().enumerate().filter(|(_, (_, entry))| entry.1 > 1e-3).map(
            |(pair, (at, (_, belief)))| {
                let is_anchor = known.anchor(rows[at as usize]).is_some();
                (self.pairs.marks(pair), belief * if is_anchor { ANCHOR_WEIGHT } else { each }, is_anchor)
            },
        );
        let mut weights = measures.weights();
        doubts::set(&mut weights, measures, pairs);
        weights
    }
}
