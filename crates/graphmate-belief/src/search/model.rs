//! All that an attempt learns about how the two graphs relate.

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};

use super::weighing::Weighing;
use crate::edges::{EdgeModel, Pairs};
use crate::given::Given;
use crate::guesses::symmetry::Symmetry;
use crate::guesses::twins::Twins;
use crate::learned::Learned;
use crate::support::table::{Table, best};
use crate::terms::{Example, Terms};

/// What a model still learns.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Learning {
    All,
    Edges,
    Nothing,
}

#[derive(Clone)]
pub(crate) struct Model<'a> {
    pub(crate) given: &'a Given<'a>,
    pub(crate) terms: Terms<'a>,
    pub(crate) twins: Arc<Twins>,
    pub(crate) edges: EdgeModel<'a>,
    pub(crate) learning: Learning,
    /// Whether the search started from pairs that the terms alone speak for.
    pub(crate) is_seeded: bool,
}

impl<'a> Model<'a> {
    /// A model that has learned nothing of this problem.
    pub(crate) fn new(
        given: &'a Given<'a>,
        terms: Terms<'a>,
        symmetry: &Symmetry,
        learned: &Learned,
    ) -> Self {
        let mut edges = EdgeModel::new(&given.levels, given.tuning);
        edges.recall(learned);
        Self { given, terms, twins: symmetry.twins.clone(), edges, learning: Learning::All, is_seeded: false }
    }

    pub(crate) fn learned(&self) -> Learned {
        let mut learned = Learned::default();
        self.terms.evidence.iter().for_each(|evidence| evidence.record(&mut learned));
        self.edges.record(&mut learned);
        learned
    }

    /// The same model for a search that may take none of the `barred` pairs.
    pub(crate) fn barring(&self, barred: &Table, learning: Learning) -> Self {
        let mut model = Self { learning, ..self.clone() };
        model.terms.bar(self.given.sizes, barred.entries().map(|(source, (target, _))| (source, target)));
        model
    }

    /// A weighing for final beliefs. The fewer edges are conserved, the more of those few were found by bending.
    pub(crate) fn wary(&self, weighing: Weighing) -> Weighing {
        let conserved = self.edges.conserved[Source].max(self.edges.conserved[Target]);
        Weighing { weight: weighing.weight * conserved, ..weighing }
    }

    /// Fits the terms and, if asked, the edge model to the beliefs, of which each node holds `mass`.
    pub(crate) fn learn(&mut self, beliefs: &Table, mass: &[Vec<f32>; 2], with_edges: bool) {
        let (given, tuning) = (self.given, self.given.tuning);
        if self.learning == Learning::Nothing {
            return;
        }
        // Twins are dealt their beliefs by the class, so each would teach the same lesson again.
        let can_teach = |&node: &u32| {
            mass[Source][node as usize] > tuning.least_lesson
                && !self.twins.share([node, best(beliefs.row(node as usize)).0])
        };
        let teachers: Vec<u32> = given.graphs[Source].nodes().filter(can_teach).collect();
        let examples = (self.learning == Learning::All).then(|| self.examples(beliefs, &teachers));
        let terms = || {
            examples
                .iter()
                .for_each(|examples| self.terms.evidence.iter_mut().for_each(|term| term.learn(examples)))
        };
        let edges = || {
            if with_edges {
                self.edges.learn(Pairs { graphs: given.graphs, beliefs, mass }, &teachers);
            }
        };
        rayon::join(terms, edges);
    }

    /// The likely pairs of the hubs, which are few and each of its own degree, and of a sample of the rest.
    fn examples(&self, beliefs: &Table, teachers: &[u32]) -> Vec<Example> {
        let (given, tuning) = (self.given, self.given.tuning);
        let (hubs, others) = teachers.split_at(teachers.len().min(tuning.hub_sample));
        let step = others.len().div_ceil(tuning.pair_sample).max(1);
        let others = others.iter().step_by(step).map(|&node| (node, step as f32));
        // Edges that seldom agree with the beliefs have not chosen them.
        let conserved = self.edges.conserved[Source].max(self.edges.conserved[Target]);
        let conserved =
            if self.edges.is_taught && conserved >= tuning.corroborating_share { conserved } else { 0.0 };
        let of_node = |(source, count): (u32, f32)| {
            let backing = (conserved * given.graphs[Source].degree(source) as f32 / tuning.full_backing)
                .min(1.0)
                .powi(3);
            let likely =
                beliefs.row(source as usize).iter().filter(|&&(_, belief)| belief > tuning.least_lesson);
            likely.map(move |&(target, belief)| Example {
                source,
                target,
                weight: count * belief * belief,
                backing,
            })
        };
        hubs.iter().map(|&node| (node, 1.0)).chain(others).flat_map(of_node).collect()
    }
}
