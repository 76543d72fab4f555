//! One round: measure each node's likest candidates, learn what the measures are worth, and balance.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Observer, Progress, Rows};
use graphmate_linalg::{Best, Sinkhorn, simd};
use graphmate_link::Lessons;

use super::profiles::{Carried, Profiles, VIEWS};
use crate::edges::lifts::Lifts;
use crate::edges::likelihood::Likelihood;
use crate::given::Partners;
use crate::search::last_round::LastRound;
use crate::search::model::Model;
use crate::search::pass::slack;
use crate::support::table::{NOBODY, Table, best, merge, per_node, strongest, sum, value};

/// How many candidates a node keeps, and looks for in every other round, with so many visits for each edge.
const CANDIDATES: usize = 16;
const VISITS: usize = 32;
/// The most nodes that teach.
const TEACHERS: usize = 400;
/// Holds back the weights of the measures.
const RIDGE: f32 = 0.02;
/// How far the beliefs move in a round. One within `SLIGHT` of 0 is dropped, and one that near 1 is not measured again.
const PACE: f32 = 0.7;
const SLIGHT: f32 = 0.01;
/// Plain balancing. Belief propagation would be surer than the learned odds are.
const BALANCE: Sinkhorn = Sinkhorn { sweeps: 20, sharpness: 0.0 };

/// Each view's cosine and difference in strength, the search's own ratio for the edges, and the evidence about the nodes.
const MEASURES: usize = 2 * VIEWS + 2;
type Measures = [f32; MEASURES];

/// Whose pairs the weights are learned from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Teachers {
    /// Those that are known. The search's ratio is left out, since its result was bent to fit them.
    Anchors,
    All,
}

pub(super) struct Contrast<'a, 'g> {
    model: &'a Model<'g>,
    profiles: &'a Profiles<'a>,
    fixed: &'a Partners,
    teachers: Teachers,
    /// The log odds of the search's last round.
    searched: &'a Table,
    beliefs: Table,
    measured: Rows<(u32, Measures)>,
    weights: Vec<f32>,
    log_odds: Table,
    balanced: Table,
    prices: Vec<f32>,
    /// The mean chance that the learned weights give a teacher's own partner among its rivals.
    pub(super) taught: f32,
}

impl<'a, 'g> Contrast<'a, 'g> {
    pub(super) fn new(
        model: &'a Model<'g>,
        profiles: &'a Profiles<'a>,
        fixed: &'a Partners,
        searched: &'a Table,
        start: &Table,
        teachers: Teachers,
    ) -> Self {
        let sizes = model.given.sizes;
        Self {
            model,
            profiles,
            fixed,
            teachers,
            searched,
            beliefs: Rows::build(sizes[Source], |source, row| {
                row.extend(start.row(source).iter().filter(|entry| entry.1 >= SLIGHT))
            }),
            measured: Rows::empty(sizes[Source]),
            weights: vec![0.0; MEASURES],
            log_odds: strongest(searched, CANDIDATES / 2),
            balanced: Table::default(),
            prices: vec![0.0; sizes[Target]],
            taught: 0.0,
        }
    }

    pub(super) fn play(mut self, rounds: usize, observer: &dyn Observer) -> Result<Self, Cancelled> {
        for round in 0..rounds {
            Progress::new("weighing edges", round, rounds).report(observer)?;
            let masses = |beliefs: &Table| per_node(beliefs.len(), |node| sum(beliefs.row(node)).min(1.0));
            let mass = [masses(&self.beliefs), masses(&self.beliefs.transposed(self.prices.len()))];
            let slack = slack(self.model.given, mass[Source].iter().sum());
            self.measured = self.measure(mass, round % 2 == 0);
            self.learn();
            self.score(slack);
            self.balance();
        }
        Ok(self)
    }

    /// The last round's beliefs with the fixed pairs, and that round.
    pub(super) fn finish(self) -> (Table, LastRound) {
        let of = |source: usize| if self.fixed.has(Source, source) { &self.beliefs } else { &self.balanced };
        let beliefs = Rows::build(self.beliefs.len(), |source, row| row.extend(of(source).row(source)));
        (beliefs, LastRound { log_odds: self.log_odds, beliefs: self.balanced })
    }

    /// Each node's candidates by rising target: those that it has, and new ones if it `searches`. A fixed node meets
    /// its rivals as if it were not.
    fn measure(&self, mass: [Vec<f32>; 2], searches: bool) -> Rows<(u32, Measures)> {
        let (model, given, listed) = (self.model, self.model.given, strongest(&self.log_odds, CANDIDATES));
        let matched = self.profiles.under(&self.beliefs, &mass);
        let lifts = (self.teachers == Teachers::All).then(|| {
            Lifts::new(
                given.graphs,
                &model.edges,
                [&self.beliefs; 2],
                mass,
                &given.sizes.map(|size| vec![1; size]),
            )
        });
        let scratch = || {
            let likelihood = lifts.as_ref().map(|lifts| Likelihood::new(given, &model.edges, lifts, 0.0));
            (Carried::default(), Best::new(CANDIDATES), likelihood, Vec::<(u32, f32)>::new())
        };
        Rows::build_with(given.sizes[Source], scratch, |(carried, likest, likelihood, pairs), source, row| {
            let (is_fixed, before) = (self.fixed.has(Source, source), self.measured.row(source));
            let is_teaching = is_fixed && self.teachers == Teachers::Anchors;
            if !is_teaching && !before.is_empty() && best(self.beliefs.row(source)).1 > 1.0 - SLIGHT {
                return row.extend_from_slice(before);
            }
            let (node, degree) = (source as u32, given.graphs[Source].degree(source as u32).max(1));
            let is_open = |target: u32| {
                (is_fixed || !self.fixed.has(Target, target as usize)) && model.terms.allow(node, target)
            };
            matched.carry(node, carried);
            likest.clear();
            if searches || is_fixed {
                matched.likest(carried, VISITS * degree.max(VISITS), is_open, likest);
            }
            pairs.clear();
            pairs.extend(
                [likest.items(), listed.row(source), self.beliefs.row(source)]
                    .into_iter()
                    .flatten()
                    .map(|entry| (entry.0, 0.0)),
            );
            pairs.sort_unstable_by_key(|entry| entry.0);
            pairs.dedup_by_key(|entry| entry.0);
            if let Some(likelihood) = likelihood.as_mut().filter(|_| !pairs.is_empty()) {
                // Edges of one node are far from independent.
                likelihood.add_log_ratios(source, pairs, (degree as f32).sqrt().recip());
            }
            row.extend(pairs.iter().map(|&(target, ratio)| {
                let mut measures = [ratio; MEASURES];
                measures[..2 * VIEWS].copy_from_slice(matched.compare(carried, target).as_flattened());
                measures[MEASURES - 1] = model.terms.score(node, target);
                (target, measures)
            }));
        })
    }

    fn learn(&mut self) {
        let teaches = |&source: &usize| {
            self.measured.row(source).len() > 1
                && (self.teachers == Teachers::All || self.model.given.anchors.has(Source, source))
        };
        let teachers: Vec<usize> = (0..self.measured.len()).filter(teaches).collect();
        let teachers = teachers.iter().step_by(teachers.len().div_ceil(TEACHERS).max(1));
        let rivals = |source: usize| {
            let beliefs = self.beliefs.row(source);
            self.measured
                .row(source)
                .iter()
                .map(move |(target, measures)| (&measures[..], 0.0, value(beliefs, *target)))
        };
        let mut lessons = Lessons::new(MEASURES);
        teachers.clone().for_each(|&source| lessons.contest(rivals(source)));
        // The evidence about the nodes counts in full until the teachers show otherwise.
        let prior: Measures = std::array::from_fn(|measure| if measure == MEASURES - 1 { 1.0 } else { 0.0 });
        self.weights = lessons.fit(&self.weights, &prior, &[RIDGE; MEASURES]);

        let chance = |&source: &usize| {
            let scored =
                || rivals(source).map(|(measures, _, belief)| (simd::dot(measures, &self.weights), belief));
            let top = scored().map(|rival| rival.0).fold(f32::MIN, f32::max);
            let odds = || scored().map(|(score, belief)| ((score - top).exp(), belief));
            odds().map(|(odds, belief)| odds * belief).sum::<f32>() / odds().map(|rival| rival.0).sum::<f32>()
        };
        self.taught = teachers.clone().map(chance).sum::<f32>() / teachers.len().max(1) as f32;
    }

    /// Rivals only tell how scores differ. Their level is set so that a pair as good as the usual runner-up has the
    /// log odds `slack`, and so has one that the search held at least as likely for what is known of its nodes.
    fn score(&mut self, slack: f32) {
        let mut scores: Table = Rows::build(self.measured.len(), |source, row| {
            row.extend(
                self.measured
                    .row(source)
                    .iter()
                    .map(|(target, measures)| (*target, simd::dot(measures, &self.weights))),
            )
        });
        let top = |row: &[(u32, f32)], but: u32| {
            row.iter().filter(|entry| entry.0 != but).map(|entry| entry.1).reduce(f32::max)
        };
        let runner_up = |source: usize| {
            let partner = Some(best(self.beliefs.row(source)).0).filter(|&partner| partner != NOBODY)?;
            top(scores.row(source), partner)
        };
        let mut runners_up: Vec<f32> = (0..scores.len()).filter_map(runner_up).collect();
        runners_up.sort_unstable_by(f32::total_cmp);
        let shift = slack - runners_up.get(runners_up.len() / 2).unwrap_or(&0.0);
        let is_described = !self.model.given.is_bare;
        scores.update(|source, row| {
            let least = Option::zip(top(self.searched.row(source), NOBODY), top(row, NOBODY))
                .filter(|_| is_described);
            let shift = least.map_or(shift, |(searched, own)| shift.max(searched.min(slack) - own));
            row.iter_mut().for_each(|entry| entry.1 += shift);
        });
        self.log_odds = Rows::build(scores.len(), |source, row| {
            row.extend(scores.row(source).iter().filter(|_| !self.fixed.has(Source, source)))
        });
    }

    fn balance(&mut self) {
        self.balanced = self.log_odds.clone();
        BALANCE.balance(&mut self.balanced, &mut self.prices);
        self.beliefs = Rows::build(self.beliefs.len(), |source, row| {
            if self.fixed.has(Source, source) {
                return row.extend_from_slice(self.beliefs.row(source));
            }
            merge(self.beliefs.row(source), self.balanced.row(source), |target, old, new| {
                // Only a fixed pair may have a belief of 1.
                let belief = (old + PACE * (new - old)).min(1f32.next_down());
                row.extend((belief >= SLIGHT).then_some((target, belief)));
            });
        });
    }
}
