use graphmate_graph::ParameterError;
use graphmate_linalg::{parallel, simd};
use serde::{Deserialize, Serialize};

use crate::ops::VALUES_PER_TASK;
use crate::{GnnError, Tape, Var, Weights};

/// The settings of Adam (Kingma and Ba, 2015). [`start`](Self::start) gives the optimizer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adam {
    /// The size of a step. Default 0.001.
    pub learning_rate: f32,
    /// This times each weight is added to its gradient, as an L2 penalty. Default 0.
    pub weight_decay: f32,
    /// How much of the gradient's running mean each step keeps. Default 0.9.
    pub beta1: f32,
    /// Likewise for the squared gradient. Default 0.999.
    pub beta2: f32,
    /// Added to the denominator. Default 1e-8.
    pub epsilon: f32,
}

impl Default for Adam {
    fn default() -> Self {
        Self { learning_rate: 0.001, weight_decay: 0.0, beta1: 0.9, beta2: 0.999, epsilon: 1e-8 }
    }
}

impl Adam {
    /// Checks the settings, and gives an optimizer that has made no step.
    pub fn start(self) -> Result<Optimizer, ParameterError> {
        ParameterError::check_positive("learning_rate", self.learning_rate)?;
        ParameterError::check_non_negative("weight_decay", self.weight_decay)?;
        ParameterError::check_positive("epsilon", self.epsilon)?;
        for (name, beta) in [("beta1", self.beta1), ("beta2", self.beta2)] {
            ParameterError::check(name, beta.into(), (0.0..1.0).contains(&beta), "at least 0 and under 1")?;
        }
        Ok(Optimizer { settings: self, steps: 0, moments: Vec::new() })
    }
}

/// [`Adam`] at work on one set of weights.
#[derive(Debug, Clone)]
pub struct Optimizer {
    settings: Adam,
    steps: usize,
    moments: Vec<Moments>,
}

/// One weight's running means.
#[derive(Debug, Clone, Default)]
struct Moments {
    updates: i32,
    gradient: Vec<f32>,
    square: Vec<f32>,
}

impl Optimizer {
    /// Finds the gradients of a 1 by 1 loss, moves each weight that had a part in it, and returns the
    /// loss. If the loss or a gradient is not finite, it gives an error and changes no weight.
    ///
    /// Results can still be read from the tape afterwards; the weights on it cannot.
    pub fn step(&mut self, weights: &mut Weights, tape: &mut Tape, loss: Var) -> Result<f32, GnnError> {
        self.steps += 1;
        let (loss, step) = (tape.backward(loss)?, self.steps);
        if !loss.is_finite() {
            return Err(GnnError::NotFinite { what: "the loss".into(), value: loss, step });
        }
        for (id, (name, _)) in weights.ids().zip(weights.iter()) {
            if let Some(value) = tape.gradient(weights, id).and_then(|found| first_not_finite(found.values()))
            {
                return Err(GnnError::NotFinite { what: format!("the gradient of {name:?}"), value, step });
            }
        }
        self.moments.resize_with(weights.ids().len(), Moments::default);
        for (id, moments) in weights.ids().zip(&mut self.moments) {
            if let Some(gradient) = tape.release(weights, id) {
                moments.update(self.settings, weights.get_mut(id).values_mut(), gradient.values());
                tape.recycle(gradient);
            }
        }
        Ok(loss)
    }
}

impl Moments {
    fn update(&mut self, settings: Adam, values: &mut [f32], gradients: &[f32]) {
        let Adam { learning_rate, weight_decay, beta1, beta2, epsilon } = settings;
        self.updates = self.updates.saturating_add(1);
        self.gradient.resize(values.len(), 0.0);
        self.square.resize(values.len(), 0.0);
        let rate = learning_rate / (1.0 - beta1.powi(self.updates));
        let correction = (1.0 - beta2.powi(self.updates)).sqrt().recip();
        let runs = values.chunks_mut(VALUES_PER_TASK).zip(gradients.chunks(VALUES_PER_TASK));
        let moments = self.gradient.chunks_mut(VALUES_PER_TASK).zip(self.square.chunks_mut(VALUES_PER_TASK));
        parallel::for_each(runs.zip(moments), |((values, gradients), (means, squares))| {
            simd::vectorized(
                #[inline(always)]
                move || {
                    let moments = means.iter_mut().zip(squares);
                    for ((value, gradient), (mean, square)) in values.iter_mut().zip(gradients).zip(moments) {
                        let gradient = flushed(gradient + weight_decay * *value);
                        *mean = flushed(beta1 * *mean + (1.0 - beta1) * gradient);
                        *square = flushed(beta2 * *square + (1.0 - beta2) * gradient * gradient);
                        *value = flushed(*value - rate * *mean / (square.sqrt() * correction + epsilon));
                    }
                },
            );
        });
    }
}

/// Decay drives unused weights towards subnormal numbers, on which many processors are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-25 { 0.0 } else { value }
}

fn first_not_finite(values: &[f32]) -> Option<f32> {
    // A loop that cannot stop early is the one that uses vector instructions.
    let finite = simd::vectorized(
        #[inline(always)]
        || values.iter().fold(true, |all, value| all & value.is_finite()),
    );
    if finite { None } else { values.iter().copied().find(|value| !value.is_finite()) }
}
