//! Training FAROS on the coarse graphs.

use std::sync::Arc;

use graphmate_coarsen::Coarsener;
use graphmate_gnn::{Adam, GnnError, Layer, Proximity, Tape, Topology, Var, Weights};
use graphmate_graph::{Observer, Progress, Silent, StopReason};
use graphmate_linalg::random::hash;

use super::agreement::{agreement, pseudo_anchors};
use super::coarse_parts::coarse_parts;
use super::model::Method;
use super::network::{Network, View};
use super::node_inputs::node_inputs;
use super::{Faros, TrainedAligner, inputs};
use crate::Renumbered;
use crate::{AlignError, Problem};

/// The first epoch after which the agreement is checked. Each later check comes after twice as many, or
/// four times as many if the epochs run on parts, which makes them far cheaper than a check.
const FIRST_CHECK: usize = 4;
/// The agreement often dips in the first epochs and recovers, so only a deep fall ends the training.
const TOLERANCES_TO_STOP: f64 = 3.0;

impl Faros {
    /// Trains a model, which then aligns this pair as [`align`](crate::Aligner::align) would, or another pair.
    pub fn train(&self, problem: &Problem<'_>) -> Result<TrainedAligner, AlignError> {
        self.train_with(problem, &Silent)
    }

    /// As [`train`](Self::train), while the observer sees each epoch and can cancel.
    pub fn train_with(
        &self,
        problem: &Problem<'_>,
        observer: &dyn Observer,
    ) -> Result<TrainedAligner, AlignError> {
        train(self, &self.coarsener, None, problem, observer)
    }

    /// FAROS with any coarsener and any layer, in place of the fields `coarsener` and `layer`.
    pub fn compose(self, coarsener: impl Coarsener + 'static, layer: impl Layer + 'static) -> ComposedFaros {
        ComposedFaros { settings: self, coarsener: Arc::new(coarsener), layer: Arc::new(layer) }
    }
}

/// [`Faros`] with a caller's own parts. [`Faros::compose`] makes it.
#[derive(Clone)]
pub struct ComposedFaros {
    settings: Faros,
    coarsener: Arc<dyn Coarsener>,
    layer: Arc<dyn Layer>,
}

impl ComposedFaros {
    /// As [`Faros::train`]. Once saved, the model loads with [`TrainedAligner::load_with_layer`].
    pub fn train(&self, problem: &Problem<'_>) -> Result<TrainedAligner, AlignError> {
        self.train_with(problem, &Silent)
    }

    /// As [`Faros::train_with`].
    pub fn train_with(
        &self,
        problem: &Problem<'_>,
        observer: &dyn Observer,
    ) -> Result<TrainedAligner, AlignError> {
        train(&self.settings, &*self.coarsener, Some(self.layer.clone()), problem, observer)
    }
}

impl std::fmt::Debug for ComposedFaros {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("ComposedFaros");
        fields.field("settings", &self.settings).field("coarsener", &self.coarsener.name());
        fields.field("layer", &self.layer).finish()
    }
}

super::align_by_training!(Faros, "faros");
super::align_by_training!(ComposedFaros, "faros");

fn train(
    settings: &Faros,
    coarsener: &dyn Coarsener,
    custom_layer: Option<Arc<dyn Layer>>,
    problem: &Problem<'_>,
    observer: &dyn Observer,
) -> Result<TrainedAligner, AlignError> {
    inputs().check("faros", problem)?;
    settings.check()?;
    let Faros { learning_rate, weight_decay, seed, .. } = *settings;
    let mut optimizer = Adam { learning_rate, weight_decay, ..Adam::default() }.start()?;
    let mut model = TrainedAligner::untrained(Method::Faros(settings.clone()), custom_layer, problem)?;
    let total = settings.rounds.saturating_mul(settings.epochs);
    if total == 0 {
        return Ok(model);
    }

    let shuffled = Renumbered::shuffled(problem, seed)?;
    let problem = shuffled.problem();
    let full = View::balanced(problem.graphs(), node_inputs(problem))?;
    let coarse =
        settings.coarsen.then(|| coarse_parts(settings, problem, coarsener, observer)).transpose()?;
    let parts = coarse.as_deref().unwrap_or(std::slice::from_ref(&full));
    let objectives =
        parts.iter().map(|sides| Objective::new(settings, sides)).collect::<Result<Vec<_>, _>>()?;
    // Two graphs' parts have few nodes in common, so they give no pseudo-anchors.
    let is_whole = parts.len() == 1;
    let has_anchors = is_whole && settings.anchor_share > 0.0 && settings.anchor_weight > 0.0;

    let (network, mut tape) = (&mut model.network, Tape::default());
    let mut watch = Watch {
        tolerance: settings.stop_tolerance,
        peak: 0.0,
        accepted: network.weights.clone(),
        tape: Tape::default(),
    };
    watch.has_collapsed(network, &full)?;
    let (mut anchors, mut next_check) = (Vec::new(), FIRST_CHECK);
    for epoch in 0..total {
        let objective = &objectives[epoch % parts.len()];
        if has_anchors && epoch > 0 && epoch % settings.epochs == 0 {
            let share = settings.anchor_share * (epoch / settings.epochs) as f64;
            anchors = pseudo_anchors(&network.embed(&mut tape, objective.sides)?, share);
        }
        tape.start_training(hash(seed, epoch as u64));
        let loss = objective.loss(&mut tape, network, &anchors)?;
        let (loss, done) = (optimizer.step(&mut network.weights, &mut tape, loss)?, epoch + 1);
        Progress::new("training", done, total).with_figure("loss", loss).report(observer)?;
        if done < next_check.min(total) {
            continue;
        }
        next_check = next_check.saturating_mul(if is_whole { 2 } else { 4 });
        if watch.has_collapsed(network, &full)? {
            model.stop_reason = StopReason::Converged;
            break;
        }
    }
    network.weights = watch.accepted;
    Ok(model)
}

/// The loss on the graphs that are trained on.
struct Objective<'a> {
    settings: &'a Faros,
    sides: &'a [View; 2],
    /// For each graph, what each layer is to reconstruct: layer k, the proximity within k steps.
    targets: Vec<Vec<Proximity>>,
}

impl<'a> Objective<'a> {
    fn new(settings: &'a Faros, sides: &'a [View; 2]) -> Result<Self, GnnError> {
        let layers = if settings.reconstruction_weight > 0.0 { settings.layers } else { 0 };
        let targets = |side: &View| {
            let mut links = side.graph.adjacency().matrix().clone();
            links.map_values(|_, _, _| 1.0);
            let links = Topology::from_adjacency(links)?;
            (1..=layers).map(|steps| Ok(Proximity::new(&links, steps)?)).collect()
        };
        Ok(Self { settings, sides, targets: sides.iter().map(targets).collect::<Result<_, GnnError>>()? })
    }

    fn loss(&self, tape: &mut Tape, network: &Network, anchors: &[(u32, u32)]) -> Result<Var, GnnError> {
        let outputs = [network.forward(tape, &self.sides[0])?, network.forward(tape, &self.sides[1])?];
        let mut loss = tape.number(0.0);
        for (&layer, target) in
            outputs.iter().zip(&self.targets).flat_map(|(layers, targets)| layers.iter().zip(targets))
        {
            let term = tape.reconstruction_loss(target, layer)?;
            loss = tape.add_scaled(loss, self.settings.reconstruction_weight, term)?;
        }
        for (&source, &target) in outputs[0].iter().zip(&outputs[1]).filter(|_| !anchors.is_empty()) {
            let squares = tape.pair_squared_distances(source, target, anchors)?;
            let distances = tape.sqrt(squares);
            let term = tape.sum(distances);
            loss = tape.add_scaled(loss, self.settings.anchor_weight, term)?;
        }
        Ok(loss)
    }
}

/// Watches for the point at which lowering the loss starts to harm the alignment of the full graphs.
struct Watch {
    tolerance: f64,
    peak: f64,
    accepted: Weights,
    /// Its buffers fit the full graphs.
    tape: Tape,
}

impl Watch {
    /// Accepts the network's weights if their agreement is near the peak, and tells whether it is so
    /// far below that more training is pointless.
    fn has_collapsed(&mut self, network: &Network, full: &[View; 2]) -> Result<bool, GnnError> {
        let mut fall = 0.0;
        if self.tolerance < 1.0 {
            let share = agreement(&network.embed(&mut self.tape, full)?);
            self.peak = self.peak.max(share);
            fall = self.peak - share;
        }
        if fall <= self.tolerance {
            self.accepted = network.weights.clone();
        }
        Ok(fall > TOLERANCES_TO_STOP * self.tolerance)
    }
}
