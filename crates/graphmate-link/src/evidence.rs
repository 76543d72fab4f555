//! The columns as one witness among others, for an aligner that also has edges.

use std::sync::Arc;

use foldhash::HashMap;
use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{ComparedColumns, Fields, Observer, Rows, Side};
use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;
use graphmate_problem::{AlignError, Problem};

use crate::balance::Table;
use crate::column::Mark;
use crate::kinds::{EQUAL, VECTOR};
use crate::known::Known;
use crate::learn::examples::Examples;
use crate::learn::measures::Measures;
use crate::learn::{Learned, doubts};
use crate::linker::{self, Preparation, Prepared};
use crate::memo::Memo;
use crate::model::{ColumnModel, Weights};
use crate::pairs::Pairs;
use crate::plan::Planned;
use crate::revision::with_shifts;
use crate::scoring::Scorer;
use crate::target::Seekers;

/// How many of a row's likest targets are listed.
const LISTED: usize = 8;
/// About so many false pairs, and at most so many true ones, go into each regression.
const FALSE_PAIRS: f32 = 1_500.0;
const TRUE_PAIRS: usize = 750;
/// The pairs that the columns found alone count as at most so many.
const REMEMBERED: f32 = 30.0;

/// Log-likelihood ratios for any pair of rows. They start as the columns alone teach them, and can be learned again
/// from pairs that other evidence has found. A clone is cheap, and learns on its own.
#[derive(Clone)]
pub struct ColumnEvidence {
    fixed: Arc<Fixed>,
    /// `None` if a saved model gave the weights, which then stay.
    measures: Option<Measures>,
    weights: Weights,
    is_muted: bool,
    /// The score of each listed pair, and each row's bound.
    scores: Arc<(Vec<f32>, [Vec<f32>; 2])>,
}

struct Fixed {
    seekers: Seekers,
    model: ColumnModel,
    names: Vec<String>,
    listed: Pairs,
    /// For each target, the first that has the same values, and the same for each listed pair. Those score alike.
    first_equal: Vec<u32>,
    listed_equal: Vec<u32>,
    /// For each comparison that is slow, the marks of some pairs that are not listed.
    memos: Vec<Option<Memo>>,
    /// Some false pairs, and some of those that the columns alone take for true.
    examples: Option<[Examples; 2]>,
}

impl Fixed {
    #[inline]
    fn mark(&self, at: usize, pair: [u32; 2]) -> Mark {
        let compare = || self.seekers.mark(at, pair);
        self.memos[at].as_ref().map_or_else(compare, |memo| memo.mark(pair, compare))
    }
}

impl ColumnEvidence {
    /// Compares `tables` as [`Linker::link`](crate::Linker::link) does, if they have columns in common.
    ///
    /// Vectors are left out, and their columns are given back: beside edges, they are worth more when they are
    /// also mixed with the neighbours' vectors.
    pub fn new(
        problem: &Problem<'_>,
        tables: [&Fields; 2],
        model: Option<&ColumnModel>,
        observer: &dyn Observer,
    ) -> Result<(Option<Self>, Vec<ComparedColumns>), AlignError> {
        let mut plan = linker::planned(problem, tables, None)?;
        let is_saved =
            |name: &String| model.is_some_and(|model| model.plan.iter().any(|planned| planned.name == *name));
        let vectors = plan
            .extract_if(.., |planned| planned.kind == VECTOR.name)
            .filter(|planned| !is_saved(&planned.name));
        let vectors = vectors.map(|planned| planned.described(&[], &[], &[])).collect();
        let plan = if model.is_some() { linker::planned(problem, tables, model)? } else { plan };
        Ok((
            if plan.is_empty() { None } else { Some(Self::of_plan(plan, problem, tables, model, observer)?) },
            vectors,
        ))
    }

    fn of_plan(
        plan: Vec<Planned>,
        problem: &Problem<'_>,
        tables: [&Fields; 2],
        model: Option<&ColumnModel>,
        observer: &dyn Observer,
    ) -> Result<Self, AlignError> {
        let known = Known::new(problem);
        let preparation = Preparation { problem, tables, is_alone: false, seed: 0, observer };
        let Prepared { seekers, model, learned } = preparation.run(plan, model)?;
        // The edges may show that pairs are true at levels which the columns alone have given up.
        let hoping = learned
            .as_ref()
            .map(|learned| ColumnModel { weights: learned.measures.hoped(), ..model.clone() });
        let scorer = Scorer { seekers: &seekers, known: &known, model: hoping.as_ref().unwrap_or(&model) };
        let prior = -(known.sizes[Target] as f32).ln();
        let found = scorer.log_odds(prior, learned.as_ref().map(|learned| &learned.candidates));
        let listed = Rows::build_with(found.len(), Vec::new, |best, source, row| {
            found.row(source).clone_into(best);
            best.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            row.extend(best.iter().take(LISTED).map(|entry| entry.0).chain(known.anchor(source as u32)));
            row.sort_unstable();
        });
        let mut firsts = HashMap::default();
        let first_equal: Vec<u32> = (0..seekers.target.rows as u32)
            .map(|row| *firsts.entry(seekers.identity(Target, row)).or_insert(row))
            .collect();
        let fixed = Fixed {
            listed_equal: listed.items().iter().map(|&target| first_equal[target as usize]).collect(),
            first_equal,
            memos: seekers
                .target
                .columns
                .iter()
                .map(|column| column.rough_level.map(|_| Memo::new(listed.len())))
                .collect(),
            listed: Pairs::new(&seekers, (0..listed.len() as u32).collect(), listed),
            examples: learned.as_ref().map(|Learned { examples, measures, .. }| {
                [examples.some_false(measures, FALSE_PAIRS, 0), examples.some_true(2.0 * REMEMBERED, 0)]
            }),
            names: model.plan.iter().map(|planned| planned.name.clone()).collect(),
            seekers,
            model,
        };
        let (measures, weights) = (learned.map(|learned| learned.measures), fixed.model.weights.clone());
        let mut evidence =
            Self { fixed: Arc::new(fixed), measures, weights, is_muted: false, scores: Arc::default() };
        evidence.rescore();
        Ok(evidence)
    }

    /// The names of the comparisons.
    pub fn names(&self) -> &[String] {
        &self.fixed.names
    }

    /// Whether a pair differs in no column that must be equal.
    #[inline]
    pub fn allows(&self, pair: [u32; 2]) -> bool {
        self.fixed.seekers.allow(pair)
    }

    /// A pair's log-likelihood ratio against two rows drawn at random.
    #[inline]
    pub fn score(&self, pair: [u32; 2]) -> f32 {
        self.listed(pair).map_or_else(
            || self.sum((0..self.fixed.names.len()).map(|at| self.fixed.mark(at, pair))),
            |at| self.scores.0[at],
        )
    }

    /// As [`score`](Self::score), but unequal text that no search found is taken to be unlike, which is much quicker.
    #[inline]
    pub fn rough_score(&self, pair @ [source, target]: [u32; 2]) -> f32 {
        let Seekers { target: table, cells } = &self.fixed.seekers;
        let columns = table.columns.iter().zip(cells);
        let marks = columns.map(|(column, cells)| column.rough_mark(cells, source, target));
        self.listed(pair).map_or_else(|| self.sum(marks), |at| self.scores.0[at])
    }

    /// No [rough score](Self::rough_score) of a row is much higher than this.
    #[inline]
    pub fn bound(&self, side: Side, row: u32) -> f32 {
        self.scores.1[side][row as usize]
    }

    /// What one comparison adds to a pair's score.
    pub fn part(&self, comparison: usize, pair: [u32; 2]) -> f32 {
        let worth = &self.weights.columns[comparison];
        worth.of(self.fixed.seekers.mark(comparison, pair))
    }

    /// Each source row's likest targets in rising order, with their scores.
    pub fn likest(&self) -> Table {
        let targets = &self.fixed.listed.targets;
        Rows::from_parts(
            targets.offsets().to_vec(),
            targets.items().iter().copied().zip(self.scores.0.iter().copied()).collect(),
        )
    }

    /// A hash of a row's values. Rows of either table that have the same are equal in every comparison.
    pub fn identity(&self, side: Side, row: u32) -> u64 {
        self.fixed.seekers.identity(side, row)
    }

    /// A hash for each of a row's values in the columns whose values recur, such as a town or a genre.
    pub fn categories(&self, side: Side, row: u32) -> impl Iterator<Item = u64> {
        let target = &self.fixed.seekers.target;
        let columns = target
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.usual[0] < (target.rows as f32 / 3.0).ln());
        columns.flat_map(move |(at, _)| {
            self.fixed.seekers.values(side, at, row).iter().map(move |&value| hash(at as u64, value.into()))
        })
    }

    /// Learns from pairs, each with the number of true pairs that it stands for.
    pub fn learn(&mut self, pairs: &[([u32; 2], f32)]) {
        let Some([false_pairs, found_alone]) = &self.fixed.examples else { return };
        let (listed, width) = (&self.fixed.listed, self.fixed.names.len());
        let marks = parallel::tabulate(pairs.len() * width, |cell| {
            let (pair, at) = (pairs[cell / width].0, cell % width);
            let unlisted = || self.fixed.mark(at, pair);
            self.listed(pair).map_or_else(unlisted, |place| listed.marks(place)[at])
        });
        let Some(measures) = &mut self.measures else { return };
        let mut all: Vec<(&[Mark], f32)> =
            marks.chunks(width).zip(pairs).map(|(marks, pair)| (marks, pair.1)).collect();
        // A search that has found few pairs yet must not make the columns forget those that they found alone.
        if !self.is_muted {
            let share = (REMEMBERED / found_alone.iter().map(|pair| pair.1[0]).sum::<f32>()).min(1.0);
            all.extend(found_alone.iter().map(|(marks, [right, _])| (marks, share * right)));
        }
        let step = all.len().div_ceil(TRUE_PAIRS).max(1);
        let some: Vec<_> =
            all.iter().step_by(step).map(|&(marks, weight)| (marks, weight * step as f32)).collect();
        measures.count(&all);
        measures.fit(&false_pairs.against(measures, &some));
        self.weights = measures.weights();
        doubts::set(
            &mut self.weights,
            measures,
            all.into_iter().map(|(marks, weight)| (marks, weight, false)),
        );
        self.rescore();
    }

    /// The evidence of the same `tables` prepared anew, if some likely `pairs` show that the source's numbers, dates
    /// or points are all off by about the same amount. A saved model is never changed.
    pub fn shifted(
        &self,
        problem: &Problem<'_>,
        tables: [&Fields; 2],
        pairs: &[[u32; 2]],
        observer: &dyn Observer,
    ) -> Result<Option<Self>, AlignError> {
        let plan = self.measures.as_ref().map(|_| with_shifts(&self.fixed.seekers, &[pairs]));
        let plan = plan.filter(|plan| *plan != self.fixed.model.plan);
        plan.map(|plan| Self::of_plan(plan, problem, tables, None, observer)).transpose()
    }

    /// Takes back all that it believes, and all that it hopes for. It says nothing until it has learned again.
    pub fn mute(&mut self) {
        self.measures.iter_mut().flat_map(|measures| &mut measures.shares).for_each(|shares| shares.mute());
        self.is_muted = true;
        self.learn(&[]);
    }

    /// What it has learned so far.
    pub fn model(&self) -> ColumnModel {
        ColumnModel { weights: self.weights.clone(), ..self.fixed.model.clone() }
    }

    /// The comparisons for people to read.
    pub fn described(&self) -> Vec<ComparedColumns> {
        let target = &self.fixed.seekers.target;
        let describe = |(at, column): (usize, &crate::column::Column)| {
            let unknown = vec![0.0; column.levels.len()];
            let shares = self.measures.as_ref().map_or(&unknown, |measures| &measures.shares[at].seen);
            target.plan[at].described(&column.levels, shares, &self.weights.columns[at].levels)
        };
        target.columns.iter().enumerate().map(describe).collect()
    }

    /// The place of a listed pair that has the same values as this one.
    #[inline]
    fn listed(&self, [source, target]: [u32; 2]) -> Option<usize> {
        let Fixed { listed, first_equal, listed_equal, .. } = &*self.fixed;
        let (span, wanted) = (listed.targets.span(source as usize), first_equal[target as usize]);
        Some(span.start + listed_equal[span].iter().position(|&one| one == wanted)?)
    }

    /// With a contradiction, the columns alone make a pair no surer than their doubt allows. A little of the excess
    /// is left, to keep the order.
    #[inline]
    fn sum(&self, marks: impl Iterator<Item = Mark>) -> f32 {
        let add = |(sum, doubt): (f32, f32), (mark, worth): (Mark, &crate::model::Worth)| {
            (sum + worth.of(mark), doubt.max(worth.doubt(mark)))
        };
        let (sum, doubt) = marks.zip(&self.weights.columns).fold((0.0, 0.0), add);
        if doubt == 0.0 || sum <= 0.0 {
            return sum;
        }
        sum - 0.9 * (sum - (self.fixed.seekers.target.rows as f32 * (1.0 - doubt) / doubt).ln()).max(0.0)
    }

    fn rescore(&mut self) {
        let (listed, target) = (&self.fixed.listed, &self.fixed.seekers.target);
        let scores = parallel::tabulate(listed.len(), |pair| self.sum(listed.marks(pair).iter().copied()));
        // What an unlisted pair can get from each comparison, apart from the rarity of its values.
        let tops = target.columns.iter().zip(&self.weights.columns).map(|(column, worth)| {
            let unequal = column
                .rough_level
                .map_or(1..worth.levels.len(), |level| level.into()..usize::from(level) + 1);
            unequal.max_by(|&a, &b| worth.levels[a].total_cmp(&worth.levels[b])).unwrap_or(0) as u8
        });
        let tops: Vec<u8> = tops.collect();
        let mut bounds = [(Source, listed.rows.len()), (Target, target.rows)].map(|(side, rows)| {
            parallel::tabulate(rows, |row| {
                let of_column = |(at, &top): (usize, &u8)| {
                    let (column, worth) = (&target.columns[at], &self.weights.columns[at]);
                    let of_value = |&value: &u32| match column.has(value) {
                        true => {
                            worth.of(column.mark_at(top, value)).max(worth.of(column.mark_at(EQUAL, value)))
                        }
                        false => worth.levels[usize::from(top)],
                    };
                    self.fixed.seekers.values(side, at, row as u32).iter().map(of_value).fold(0.0, f32::max)
                };
                tops.iter().enumerate().map(of_column).sum::<f32>()
            })
        });
        for (((source, _), &target), &score) in
            listed.targets.entries().zip(&self.fixed.listed_equal).zip(&scores)
        {
            for (side, row) in [(Source, source as usize), (Target, target as usize)] {
                bounds[side][row] = bounds[side][row].max(score);
            }
        }
        for (row, &first) in self.fixed.first_equal.iter().enumerate() {
            bounds[Target][row] = bounds[Target][first as usize];
        }
        self.scores = Arc::new((scores, bounds));
    }
}
