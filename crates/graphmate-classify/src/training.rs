//! The one training loop.

use graphmate_gnn::{Adam, Tape, Weights};
use graphmate_graph::{Observer, Progress, StopReason};
use graphmate_linalg::random::hash;
use serde::Serialize;

use crate::network::Network;
use crate::task::Examples;
use crate::validation::{accuracy, judge};
use crate::{Classifier, ClassifyError, Prediction, Split, Task, TrainedClassifier};

/// Past this many training nodes, the weight decay falls in proportion: the loss is a mean, so a fixed
/// penalty would hold the weights back as hard against a million labels as against a hundred.
const LABELS_FOR_FULL_DECAY: f32 = 500.0;
const EPOCHS_WITHOUT_VALIDATION: usize = 200;
/// The validation loss must fall by this share to renew the patience.
const LEAST_GAIN: f32 = 0.005;

/// How one epoch went.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The cross-entropy on the training nodes, with dropout.
    pub training_loss: f32,
    /// The share of training nodes that are right, without dropout.
    pub training_accuracy: f32,
    /// The cross-entropy on the validation nodes, once the probabilities are calibrated on them.
    pub validation_loss: Option<f32>,
    /// The share of validation nodes that are right.
    pub validation_accuracy: Option<f32>,
}

/// What training gives.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fit {
    /// The model at its best epoch, to save or to apply to another graph.
    pub model: TrainedClassifier,
    /// That model's labels for the task's graph.
    pub prediction: Prediction,
    /// The split that was used, with any validation nodes that were held out.
    pub split: Split,
    /// Every epoch that was run.
    pub history: Vec<Epoch>,
    /// The place in `history` of the lowest validation loss or, without validation nodes, of the last epoch.
    pub best_epoch: usize,
    /// Why training stopped.
    pub stop_reason: StopReason,
    /// How many edges SiCAT added.
    pub added_edges: usize,
}

pub(crate) fn fit(
    settings: &Classifier,
    task: &Task<'_>,
    observer: &dyn Observer,
) -> Result<Fit, ClassifyError> {
    let split = task.split_for_training(settings.validation_share, settings.seed);
    let Examples { classes, train, validation } = task.examples(&split);
    let (width, mut weights) = (task.features.width(), Weights::seeded(settings.seed));
    let network = Network::declare(settings, &mut weights, width, classes.len())?;
    network.scaling.fit(&mut weights, task.features);
    let (whole, added_edges) = network.prepare(settings, &weights, (task.graph, task.features), observer)?;
    let (taught, judged) =
        (network.part_for(&whole, &[&train])?, network.part_for(&whole, &[&train, &validation])?);
    let (lessons, train, validation) =
        (taught.rows_of(&train), judged.rows_of(&train), judged.rows_of(&validation));

    let tuning = settings.tuning();
    let weight_decay = tuning.weight_decay * (LABELS_FOR_FULL_DECAY / train.len() as f32).min(1.0);
    let mut optimizer =
        Adam { learning_rate: tuning.learning_rate, weight_decay, ..Adam::default() }.start()?;
    let (epochs, mut stop_reason) = match validation.is_empty() {
        true => (settings.epochs.min(EPOCHS_WITHOUT_VALIDATION), StopReason::Finished),
        false => (settings.epochs, StopReason::StepLimit),
    };
    let (mut tape, mut history) = (Tape::default(), Vec::new());
    let mut best = Best { epoch: 0, loss: f32::INFINITY, sharpness: 1.0, weights: weights.clone() };
    let (mut last_gain, mut loss_to_beat) = (0, f32::INFINITY);

    for epoch in 0..epochs {
        tape.start_training(hash(settings.seed, epoch as u64));
        let logits = network.forward(&mut tape, &weights, &taught)?.logits;
        let loss = tape.cross_entropy(logits, &lessons)?;
        let training_loss = optimizer.step(&mut weights, &mut tape, loss)?;

        tape.start_inference();
        let logits = network.forward(&mut tape, &weights, &judged)?.logits;
        let logits = tape.value(logits);
        let verdict = (!validation.is_empty()).then(|| judge(logits, &validation));
        history.push(Epoch {
            training_loss,
            training_accuracy: accuracy(logits, &train),
            validation_loss: verdict.map(|verdict| verdict.loss),
            validation_accuracy: verdict.map(|_| accuracy(logits, &validation)),
        });
        let (loss, sharpness) =
            verdict.map_or((training_loss, 1.0), |verdict| (verdict.loss, verdict.sharpness));
        Progress::new("training", epoch + 1, epochs).with_figure("loss", loss).report(observer)?;

        if verdict.is_none() || loss < best.loss {
            best = Best { epoch, loss, sharpness, weights: weights.clone() };
        }
        if verdict.is_none() || loss < loss_to_beat {
            (last_gain, loss_to_beat) = (epoch, loss * (1.0 - LEAST_GAIN));
        } else if epoch - last_gain >= settings.patience {
            stop_reason = StopReason::Converged;
            break;
        }
    }

    let Best { epoch: best_epoch, sharpness, weights, .. } = best;
    let model = TrainedClassifier {
        settings: settings.resolved(),
        classes,
        width,
        columns: task.features.columns().map(<[_]>::to_vec),
        sharpness,
        network,
        weights,
    };
    let prediction = model.run(&mut tape, task.graph, &whole)?;
    Ok(Fit { model, prediction, split, history, best_epoch, stop_reason, added_edges })
}

/// The best epoch so far.
struct Best {
    epoch: usize,
    loss: f32,
    sharpness: f32,
    weights: Weights,
}
