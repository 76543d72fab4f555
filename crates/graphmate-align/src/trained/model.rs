//! Trained networks, in memory and on disk.

use std::path::Path;
use std::sync::Arc;

use graphmate_gnn::{Gcn, GnnError, Layer, ModelError, ModelFile, Tape, Weights};
use graphmate_graph::{Alignment, Column, ColumnMatch, Observer, ParameterError, StopReason};
use serde::{Deserialize, Serialize};

use super::network::{Network, View};
use super::node_inputs::{STRUCTURAL_WIDTH, node_inputs};
use super::{Faros, GAlign, inputs, refinement};
use crate::Renumbered;
use crate::{AlignError, Aligner, Inputs, Problem};

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Method {
    Faros(Faros),
    GAlign(GAlign),
}

/// What a model file holds beside the weights.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Description<Settings> {
    settings: Settings,
    /// `None` for a model of bare graphs.
    feature_columns: Option<usize>,
    /// The names of those columns, if they had any. Format version 1 has none.
    #[serde(default)]
    column_names: Option<Vec<Column>>,
    /// The name of a layer that the caller supplied.
    custom_layer: Option<String>,
}

impl<Settings> Description<Settings> {
    fn wrapped(self, wrap: fn(Settings) -> Method) -> Description<Method> {
        Description {
            settings: wrap(self.settings),
            feature_columns: self.feature_columns,
            column_names: self.column_names,
            custom_layer: self.custom_layer,
        }
    }
}

/// A trained [`Faros`] or [`GAlign`] network: an [`Aligner`] that does not train again.
///
/// It aligns any pair that has the feature columns it was trained on: [by name](ColumnMatch) if both have
/// names, and otherwise in the same order. One that was trained without features aligns any pair without.
///
/// ```
/// use graphmate_align::trained::{Faros, TrainedAligner};
/// use graphmate_align::{Aligner, Problem};
/// use graphmate_graph::generate;
///
/// let (small, large) = (generate::power_law(50, 1)?, generate::power_law(200, 2)?);
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("model.safetensors");
/// Faros::default().train(&Problem::new(&small, &small))?.save(&path)?;
///
/// let alignment = TrainedAligner::load(&path)?.align(&Problem::new(&large, &large))?;
/// assert_eq!(alignment.source_count(), 200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct TrainedAligner {
    description: Description<Method>,
    pub(super) network: Network,
    pub(super) stop_reason: StopReason,
    top_k: usize,
    seed: u64,
}

/// A problem's features are not those that a model was trained on.
#[derive(Debug, thiserror::Error)]
#[error("the model was trained {}, but these graphs come {}", with_columns(*.trained), with_columns(*.given))]
struct OtherFeatures {
    trained: Option<usize>,
    given: Option<usize>,
}

fn with_columns(columns: Option<usize>) -> String {
    columns.map_or_else(|| "without features".into(), |count| format!("with {count} feature columns"))
}

fn feature_columns(problem: &Problem<'_>) -> Option<usize> {
    problem.features().map(|features| features[0].width())
}

impl TrainedAligner {
    pub(super) fn untrained(
        settings: Method,
        layer: Option<Arc<dyn Layer>>,
        problem: &Problem<'_>,
    ) -> Result<Self, GnnError> {
        let custom_layer = layer.as_ref().map(|layer| layer.name().into());
        let column_names =
            problem.features().and_then(|features| features[0].columns()).map(<[Column]>::to_vec);
        Self::build(
            Description { settings, feature_columns: feature_columns(problem), column_names, custom_layer },
            layer,
            None,
        )
    }

    fn build(
        description: Description<Method>,
        custom: Option<Arc<dyn Layer>>,
        saved: Option<Weights>,
    ) -> Result<Self, GnnError> {
        let (layer, layers, dimensions, top_k, seed) = match &description.settings {
            Method::Faros(faros) => {
                faros.check()?;
                (faros.layer.layer(), faros.layers, faros.dimensions, faros.top_k, faros.seed)
            }
            Method::GAlign(galign) => {
                galign.check()?;
                let layer: Arc<dyn Layer> = Arc::new(Gcn { bias: false });
                (layer, galign.layers, galign.dimensions, galign.top_k, galign.seed)
            }
        };
        let inputs = description.feature_columns.unwrap_or(STRUCTURAL_WIDTH);
        let weights = saved.unwrap_or_else(|| Weights::seeded(seed));
        let network = Network::new(weights, &custom.unwrap_or(layer), inputs, layers, dimensions)?;
        Ok(Self { description, network, stop_reason: StopReason::Finished, top_k, seed })
    }

    /// The same model, keeping another number of candidates for each source node.
    pub fn with_top_k(self, top_k: usize) -> Self {
        Self { top_k, ..self }
    }

    /// How many candidates it keeps for each source node.
    pub fn top_k(&self) -> usize {
        self.top_k
    }

    /// The same model, breaking ties by another seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The number of feature columns that it needs, or `None` if it was trained without features.
    pub fn feature_columns(&self) -> Option<usize> {
        self.description.feature_columns
    }

    /// How the problem's feature columns differ from those that it was trained on, if they do.
    pub fn column_differences(&self, problem: &Problem<'_>) -> Option<ColumnMatch> {
        let found =
            ColumnMatch::new(problem.features()?[0].columns()?, self.description.column_names.as_ref()?);
        found.ok().filter(|found| !found.is_exact())
    }

    /// Writes the weights and the settings of their training as a [`ModelFile`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ModelError> {
        self.to_file()?.save(path)
    }

    /// What [`save`](Self::save) writes.
    pub fn to_file(&self) -> Result<ModelFile, ModelError> {
        ModelFile::new(self.name(), &self.description, &self.network.weights)
    }

    /// Reads a model of either method.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        Self::from_file(ModelFile::load(path)?)
    }

    /// As [`load`](Self::load), from a file that has been read.
    pub fn from_file(file: ModelFile) -> Result<Self, ModelError> {
        Self::restore(file, None)
    }

    /// Reads a model that [`Faros::compose`] trained with this layer.
    pub fn load_with_layer(path: impl AsRef<Path>, layer: impl Layer + 'static) -> Result<Self, ModelError> {
        Self::restore(ModelFile::load(path)?, Some(Arc::new(layer)))
    }

    fn restore(file: ModelFile, layer: Option<Arc<dyn Layer>>) -> Result<Self, ModelError> {
        let description = match file.kind() {
            "faros" => file.parameters::<Description<Faros>>("faros")?.wrapped(Method::Faros),
            "galign" => file.parameters::<Description<GAlign>>("galign")?.wrapped(Method::GAlign),
            other => {
                return Err(ModelError::Kind { found: other.into(), expected: "faros or galign".into() });
            }
        };
        match (description.custom_layer.as_deref(), layer.as_ref().map(|layer| layer.name())) {
            (saved, given) if saved == given => {
                Ok(Self::build(description, layer, Some(file.into_weights()))?)
            }
            (Some(name), _) => Err(ModelError::Parameters(format!(
                "it was trained with the custom layer {name:?}: give that to TrainedAligner::load_with_layer"
            ))),
            (None, _) => {
                Err(ModelError::Parameters("it has no custom layer: use TrainedAligner::load".into()))
            }
        }
    }
}

impl Aligner for TrainedAligner {
    fn name(&self) -> &str {
        match self.description.settings {
            Method::Faros(_) => "faros",
            Method::GAlign(_) => "galign",
        }
    }

    fn inputs(&self) -> Inputs {
        inputs()
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        ParameterError::check_count("top_k", self.top_k)?;
        let fitted = match problem.features().zip(self.description.column_names.as_ref()) {
            Some(([source, target], known)) => Some([source.fitted_to(known)?, target.fitted_to(known)?]),
            None => None,
        };
        let problem = &match &fitted {
            Some([source, target]) => problem.clone().with_features(&**source, &**target)?,
            None => problem.clone(),
        };
        let (trained, given) = (self.feature_columns(), feature_columns(problem));
        if trained != given {
            return Err(AlignError::Other(OtherFeatures { trained, given }.into()));
        }
        let shuffled = Renumbered::shuffled(problem, self.seed)?;
        let problem = shuffled.problem();
        let (graphs, inputs) = (problem.graphs(), node_inputs(problem));
        let [sources, targets] = match &self.description.settings {
            Method::Faros(_) => self.network.embed(&mut Tape::default(), &View::balanced(graphs, inputs)?)?,
            Method::GAlign(galign) => {
                refinement::refine(galign, &self.network, &View::pair(graphs, inputs, 1.0)?, observer)?
            }
        };
        shuffled.restore(&sources.align(&targets, self.top_k, observer)?.with_stop_reason(self.stop_reason))
    }
}
