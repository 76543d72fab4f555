//! What a pair's neighbours say about it: how often edges are conserved, and the likelihood that follows.

pub(crate) mod classes;
mod gain;
mod labels;
mod lessons;
pub(crate) mod levels;
pub(crate) mod lifts;
pub(crate) mod likelihood;
mod severities;
mod votes;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Graph, Side};

use self::labels::LabelModel;
use self::lessons::Lesson;
use self::levels::{EdgeLevels, Measure};
use crate::learned::Learned;
use crate::support::table::{Table, best, per_node};
use crate::tuning::Tuning;

/// All that an attempt learns about edges.
#[derive(Clone)]
pub(crate) struct EdgeModel<'a> {
    tuning: &'a Tuning,
    levels: &'a EdgeLevels<'a>,
    /// For each side, the share of its edges between matched nodes that the other side has too.
    pub(crate) conserved: [f32; 2],
    pub(crate) least_conserved: [f32; 2],
    /// Once the model is detailed, how each node's pair departs from those shares.
    rates: Option<[Vec<NodeRates>; 2]>,
    /// What tells one edge from another.
    measures: Vec<Measure<'a>>,
    /// How many of those, from the first, also tell how much a missing edge says: the weights, once the model is detailed.
    weighed: usize,
    labels: Option<LabelModel<'a>>,
    /// Whether any edge was seen to be conserved.
    pub(crate) is_taught: bool,
}

/// The shares of a node's and of its partner's edges that are conserved, each divided by that of its graph.
#[derive(Clone, Copy)]
pub(crate) struct NodeRates {
    pub(crate) own: f32,
    pub(crate) partner: f32,
}

const USUAL: NodeRates = NodeRates { own: 1.0, partner: 1.0 };

/// The edges of a source node and of its best partner.
#[derive(Clone, Copy)]
struct Census {
    target: u32,
    belief: f32,
    /// For each side, the edges that lead to a matched node.
    matched: [f32; 2],
    kept: f32,
}

/// What a census is taken from.
#[derive(Clone, Copy)]
pub(crate) struct Pairs<'a> {
    pub(crate) graphs: [&'a Graph; 2],
    pub(crate) beliefs: &'a Table,
    /// Each node's belief that it has a counterpart.
    pub(crate) mass: &'a [Vec<f32>; 2],
}

impl Pairs<'_> {
    /// Looks at up to `most` edges on each side, and calls `conserved(the edge's two entries, belief)`.
    /// A hub is looked at in part, and counts for that part alone.
    #[inline]
    fn census(&self, source: u32, most: usize, mut conserved: impl FnMut([usize; 2], f32)) -> Census {
        let (target, belief) = best(self.beliefs.row(source as usize));
        let spans =
            Side::BOTH.map(|side| self.graphs[side].neighbor_rows().span([source, target][side] as usize));
        let around = Side::BOTH.map(|side| &self.graphs[side].neighbor_rows().items()[spans[side].clone()]);
        let steps = around.map(|around| around.len().div_ceil(most).max(1));
        let scales = steps.map(|step| step as f32 / steps[Source].max(steps[Target]) as f32);
        let matched = Side::BOTH.map(|side| {
            let seen = around[side].iter().step_by(steps[side]).map(|&node| self.mass[side][node as usize]);
            scales[side] * seen.sum::<f32>()
        });
        let mut kept = 0.0;
        for (entry, &neighbor) in spans[Source].clone().zip(around[Source]).step_by(steps[Source]) {
            for &(partner, belief) in self.beliefs.row(neighbor as usize) {
                if let Ok(place) = around[Target].binary_search(&partner) {
                    kept += scales[Source] * belief;
                    conserved([entry, spans[Target].start + place], belief);
                }
            }
        }
        Census { target, belief, matched, kept }
    }
}

impl<'a> EdgeModel<'a> {
    pub(crate) fn new(levels: &'a EdgeLevels<'a>, tuning: &'a Tuning) -> Self {
        let measures = levels.of_weights().iter().map(|levels| Measure::new(levels, 1.0)).collect();
        let labels = levels.classes().map(|classes| LabelModel::new(classes, tuning));
        Self {
            tuning,
            levels,
            conserved: [0.5; 2],
            least_conserved: [0.0; 2],
            rates: None,
            measures,
            weighed: 0,
            labels,
            is_taught: false,
        }
    }

    /// From now on, also learns from triangles, about single nodes, and how seldom strong edges are missed. Easy pairs do without.
    pub(crate) fn add_detail(&mut self, sizes: [usize; 2]) {
        if !self.is_detailed() {
            self.weighed = self.measures.len();
            self.rates = Some(sizes.map(|size| vec![USUAL; size]));
            self.measures.push(Measure::new(self.levels.of_triangles(), self.tuning.triangle_power));
        }
    }

    /// A model of the same edges that has learned nothing.
    pub(crate) fn blank(&self) -> Self {
        Self::new(self.levels, self.tuning)
    }

    pub(crate) fn record(&self, learned: &mut Learned) {
        learned.conserved = Some(self.conserved);
        learned.classes = self.labels.as_ref().map_or(Vec::new(), LabelModel::met);
    }

    pub(crate) fn recall(&mut self, learned: &Learned) {
        if let Some(conserved) = learned.conserved {
            self.conserved =
                conserved.map(|share| share.clamp(self.tuning.least_conserved, self.tuning.most_conserved));
        }
        self.labels.iter_mut().for_each(|labels| labels.expect(&learned.classes, self.tuning));
    }

    /// Forgets what was learned about single nodes.
    pub(crate) fn forget_nodes(&mut self) {
        self.rates = None;
    }

    pub(crate) fn is_detailed(&self) -> bool {
        self.rates.is_some()
    }

    #[inline]
    pub(crate) fn rates(&self, side: Side, node: usize) -> NodeRates {
        self.rates.as_ref().map_or(USUAL, |rates| rates[side][node])
    }

    /// For each side, how much likelier than two random edges the edges at these entries are to be one.
    #[inline(always)]
    pub(crate) fn ratios(&self, entries: [usize; 2]) -> [f32; 2] {
        self.measures.iter().fold(self.label_ratios(entries), |[source, target], measure| {
            let ratios = measure.ratios(entries);
            [source * ratios[Source], target * ratios[Target]]
        })
    }

    /// The [`look`](Self::look) of all edges if nothing tells them apart, so that all their ratios are 1.
    pub(crate) const NO_LOOK: u64 = 0;

    /// Source edges with the same look have the same [`ratios`](Self::ratios) with any target edge.
    #[inline(always)]
    pub(crate) fn look(&self, entry: usize) -> u64 {
        let of_labels =
            self.labels.as_ref().map_or(Self::NO_LOOK, |labels| 1 + u64::from(labels.source_code(entry)));
        self.measures
            .iter()
            .fold(of_labels, |look, measure| look << u8::BITS | (1 + u64::from(measure.source_level(entry))))
    }

    /// The part of the [`ratios`](Self::ratios) that a fit is judged by. The levels' own ratios are left out, since
    /// a search can meet those by chance.
    #[inline(always)]
    pub(crate) fn fit_ratios(&self, entries: [usize; 2]) -> [f32; 2] {
        self.measures[..self.weighed].iter().fold(self.label_ratios(entries), |[source, target], measure| {
            [source * measure.odds(Source, entries[Source]), target * measure.odds(Target, entries[Target])]
        })
    }

    /// The part of the [`ratios`](Self::ratios) that comes from directions, types and signs.
    #[inline(always)]
    fn label_ratios(&self, entries: [usize; 2]) -> [f32; 2] {
        if let Some(labels) = &self.labels { labels.ratios(entries) } else { [1.0; 2] }
    }

    /// How many missing edges of the usual kind the one at this entry counts as.
    #[inline(always)]
    pub(crate) fn severity(&self, side: Side, entry: usize) -> f32 {
        let of_labels =
            if let Some(labels) = &self.labels { labels.extra_severity(side, entry) } else { 0.0 };
        self.measures[..self.weighed]
            .iter()
            .fold(1.0 + of_labels, |sum, measure| sum + measure.extra_severity(side, entry))
            .max(0.0)
    }

    /// Asks for the memory that tells a target node's edges apart.
    #[inline(always)]
    pub(crate) fn prefetch(&self, targets: &Graph, target: u32) {
        if let Some(classes) = self.levels.classes() {
            classes[Target].prefetch(targets.neighbor_rows().span(target as usize).start);
        }
    }

    /// Whether so few edges are conserved that they say nothing.
    pub(crate) fn is_silent(&self) -> bool {
        self.conserved.iter().all(|&share| share < self.tuning.silent_share)
    }

    /// Learns from the edges of the `teachers`, which are source nodes that have beliefs.
    pub(crate) fn learn(&mut self, pairs: Pairs<'_>, teachers: &[u32]) {
        let tuning = self.tuning;
        let (mut kept, mut matched, mut conserved_edges) = (0.0, [0.0; 2], Vec::new());
        for &source in teachers.iter().step_by(teachers.len().div_ceil(tuning.edge_sample).max(1)) {
            let weight = best(pairs.beliefs.row(source as usize)).1.powi(2);
            let census = pairs.census(source, tuning.edges_seen, |entries, belief| {
                if !self.measures.is_empty() {
                    conserved_edges.push((entries, weight * belief * belief));
                }
            });
            kept += weight * census.kept;
            matched = Side::BOTH.map(|side| matched[side] + weight * census.matched[side]);
        }
        self.is_taught = kept > 1.0;
        let share = |matched: f32| (kept + 1.0) / (matched + 2.0);
        self.conserved = Side::BOTH.map(|side| {
            share(matched[side])
                .max(self.least_conserved[side])
                .clamp(tuning.least_conserved, tuning.most_conserved)
        });
        self.measures.iter_mut().for_each(|measure| measure.learn(&conserved_edges, tuning));
        if self.labels.is_some() || self.weighed > 0 {
            let lessons = Lesson::all(
                pairs,
                teachers,
                if self.labels.is_some() { tuning.pair_sample } else { tuning.edge_sample },
                tuning,
            );
            self.labels.iter_mut().for_each(|labels| labels.learn(&lessons, self.conserved, tuning));
            self.measures[..self.weighed]
                .iter_mut()
                .for_each(|measure| measure.learn_severities(&lessons, self.conserved, tuning));
        }
        self.learn_rates(pairs);
    }

    /// An account can be busy on one network and idle on the other, and a wrong pair conserves little.
    /// Missing such a neighbour says little against a pair.
    fn learn_rates(&mut self, pairs: Pairs<'_>) {
        let (Some(rates), tuning) = (&mut self.rates, self.tuning) else { return };
        let censuses = per_node(pairs.beliefs.len(), |source| {
            let (target, belief) = best(pairs.beliefs.row(source));
            let degree =
                || pairs.graphs[Source].degree(source as u32).max(pairs.graphs[Target].degree(target));
            (belief > 0.5 && degree() >= tuning.rates_from_degree)
                .then(|| pairs.census(source as u32, tuning.edges_seen, |_, _| ()))
        });
        rates.iter_mut().for_each(|rates| rates.fill(USUAL));
        let mut strongest = vec![0.0; rates[Target].len()];
        for (source, census) in censuses.iter().enumerate() {
            let Some(Census { target, belief, matched, kept }) = *census else { continue };
            let [own, partner] = Side::BOTH.map(|side| {
                let usual = self.conserved[side];
                let inertia = tuning.rate_inertia / (usual * (1.0 - usual));
                ((kept + inertia * usual) / (matched[side] + inertia)).min(tuning.most_conserved) / usual
            });
            rates[Source][source] = NodeRates { own, partner };
            if belief > strongest[target as usize] {
                strongest[target as usize] = belief;
                rates[Target][target as usize] = NodeRates { own: partner, partner: own };
            }
        }
    }
}
