//! NeXtAlign (Zhang, Tong, Jin, Xia and Guo, KDD 2021).

mod network;
mod sampling;

use graphmate_embed::WalkDirection;
use graphmate_gnn::{Adam, GnnError, Tape, Var, Weights};
use graphmate_graph::{Alignment, Matrix, Observer, ParameterError, Progress, Rows, Side};
use graphmate_linalg::random::{hash, rng};
use serde::{Deserialize, Serialize};

use self::network::{Merged, Network};
use self::sampling::{Distribution, Sampler};
use super::cosine::UnitRows;
use super::ranking::{Candidates, align_renumbered, best_products};
use super::{memory, positions};
use crate::{AlignError, Aligner, InputKind, Inputs, Need, Problem};

/// NeXtAlign: walk-with-restart positions and messages over the graphs merged at the anchors, trained
/// to tell each anchor's surroundings from other nodes.
///
/// A score is a cosine, after the learned mixing of the embeddings' halves. Memory is
/// O(nodes × (anchors + dimensions)), and an epoch takes O(nodes × anchors × dimensions).
///
/// ```
/// use graphmate_align::{Aligner, Problem, anchored::NextAlign};
/// use graphmate_graph::Graph;
///
/// let source = Graph::from_edges(5, [(0, 1), (1, 2), (2, 3), (3, 4)])?;
/// let target = Graph::from_edges(5, [(4, 2), (2, 0), (0, 1), (1, 3)])?;
/// let problem = Problem::new(&source, &target).with_anchors(&[(0, 4), (4, 3)])?;
/// assert_eq!(NextAlign::default().align(&problem)?.candidates(1)[0].0, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NextAlign {
    /// The probability that a walk restarts.
    pub restart: f32,
    /// The width of the embeddings: an even number, since each graph has a half.
    pub dimensions: usize,
    /// Nodes drawn in each epoch for each anchor, graph and distribution.
    pub samples: usize,
    /// The weight of the negative samples against the positive ones: the paper's k.
    pub negative_weight: f32,
    /// Training steps, each on all anchors.
    pub epochs: usize,
    /// Adam's step size.
    pub learning_rate: f32,
    /// Candidates kept for each source node.
    pub top_k: usize,
    /// Sets the first weights and the samples, and breaks ties.
    pub seed: u64,
    /// The most bytes that the job may take. The default is the memory that is available.
    pub memory_limit: Option<u64>,
}

impl Default for NextAlign {
    fn default() -> Self {
        Self {
            restart: 0.15,
            dimensions: 128,
            samples: 20,
            negative_weight: 5.0,
            epochs: 30,
            learning_rate: 0.01,
            top_k: 10,
            seed: 0,
            memory_limit: None,
        }
    }
}

impl NextAlign {
    /// About the most bytes that aligning this problem takes, beyond the problem itself.
    pub fn memory_estimate(&self, problem: &Problem<'_>) -> u64 {
        let anchors = problem.anchors().len() as f64;
        let layers = if problem.features().is_some() { 16 } else { 11 };
        let network = memory::network(problem, self.dimensions, layers, 8.0 * anchors * self.samples as f64);
        // While the positions are merged, the target graph's are held twice.
        let merging = problem.sizes()[Side::Target] as f64 * anchors;
        let values = positions::values_held(problem) + UnitRows::values_held(problem.features());
        memory::estimate(problem, values + network.max(merging), self.top_k)
    }

    fn check(&self) -> Result<(), ParameterError> {
        let has_halves = self.dimensions > 0 && self.dimensions.is_multiple_of(2);
        ParameterError::check("dimensions", self.dimensions as f64, has_halves, "an even number above 0")?;
        ParameterError::check_count("samples", self.samples)?;
        ParameterError::check_positive("negative_weight", self.negative_weight)?;
        ParameterError::check_count("top_k", self.top_k)
    }

    fn rank(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Candidates, AlignError> {
        let mut optimizer = Adam { learning_rate: self.learning_rate, ..Adam::default() }.start()?;
        let positions =
            positions::unit_positions(problem, self.restart, WalkDirection::FromAnchor, observer)?;
        let (merged, mut weights, mut tape) =
            (Merged::of(problem), Weights::seeded(self.seed), Tape::default());
        let network = Network::new(problem, &merged, positions, self.dimensions, &mut weights)?;
        for epoch in 1..=self.epochs {
            tape.start_training(hash(self.seed, epoch as u64));
            let loss = self.loss(&mut tape, &weights, &network, problem, &merged)?;
            let loss = optimizer.step(&mut weights, &mut tape, loss)?;
            Progress::new("training", epoch, self.epochs).with_figure("loss", loss).report(observer)?;
        }
        tape.start_inference();
        let embeddings = network.embed(&mut tape, &weights)?;
        let sources = tape.gather(embeddings, &merged.node_of[Side::Source])?;
        let targets = tape.gather(embeddings, &merged.node_of[Side::Target])?;
        let queries = network.queries(&mut tape, &weights, sources, 0)?;
        let queries = tape.normalize_rows(queries);
        Ok(best_products(problem, [tape.value(queries), tape.value(targets)], self.top_k))
    }

    /// The logistic loss on fresh samples from both graphs and all four distributions.
    fn loss(
        &self,
        tape: &mut Tape,
        weights: &Weights,
        network: &Network,
        problem: &Problem<'_>,
        merged: &Merged,
    ) -> Result<Var, GnnError> {
        let embeddings = network.embed(tape, weights)?;
        let anchors = tape.gather(embeddings, &merged.anchors)?;
        let queries =
            [network.queries(tape, weights, anchors, 0)?, network.queries(tape, weights, anchors, 1)?];
        let mut total = tape.constant(Matrix::zeros(1, 1));
        for (side, graph) in problem.graphs().into_iter().enumerate() {
            for distribution in Distribution::ALL {
                let seed = tape.next_seed().unwrap_or(self.seed);
                let sampler = Sampler {
                    graph,
                    side,
                    merged: &merged.node_of[side],
                    embeddings: tape.value(embeddings),
                };
                let drawn = Rows::build(problem.anchors().len(), |index, row| {
                    let (anchor, mut rng) =
                        (<[u32; 2]>::from(problem.anchors()[index]), rng(seed, index as u64));
                    row.extend(
                        (0..self.samples).filter_map(|_| sampler.draw(distribution, anchor[side], &mut rng)),
                    );
                });
                let is_across = matches!(distribution, Distribution::CrossContext | Distribution::Impostor);
                let asking = queries[if is_across { 1 - side } else { side }];
                let logits = network.logits(
                    tape,
                    weights,
                    [asking, embeddings],
                    &drawn.entries().collect::<Vec<_>>(),
                )?;
                let loss = tape.logistic_loss(logits, distribution.is_positive());
                total = tape.add_scaled(
                    total,
                    if distribution.is_positive() { 1.0 } else { self.negative_weight },
                    loss,
                )?;
            }
        }
        Ok(total)
    }
}

impl Aligner for NextAlign {
    fn name(&self) -> &str {
        "nextalign"
    }

    fn inputs(&self) -> Inputs {
        Inputs::of(&[InputKind::Features, InputKind::Anchors, InputKind::Weights]).needing(Need::Anchors)
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        self.check()?;
        memory::check(self.name(), self.memory_estimate(problem), self.memory_limit)?;
        align_renumbered(problem, self.seed, |problem| self.rank(problem, observer))
    }
}
