use std::path::Path;

use graphmate_gnn::{ModelError, ModelFile, Tape, Weights};
use graphmate_graph::{Column, ColumnMatch, Features, Graph, Names, ParameterError, Silent};
use serde::{Deserialize, Serialize};

use crate::network::Network;
use crate::prepared::Prepared;
use crate::task::check_features;
use crate::{Classifier, ClassifyError, Prediction};

const KIND: &str = "classifier";

/// A trained model. It holds nothing of the nodes that it was trained on, so it can label any graph
/// whose features have the same columns.
#[derive(Debug, Clone)]
pub struct TrainedClassifier {
    pub(crate) settings: Classifier,
    pub(crate) classes: Names,
    pub(crate) width: usize,
    pub(crate) columns: Option<Vec<Column>>,
    /// The factor on the logits that calibrates the probabilities.
    pub(crate) sharpness: f32,
    pub(crate) network: Network,
    pub(crate) weights: Weights,
}

/// What a model file holds beside the weights.
#[derive(Serialize, Deserialize)]
struct Stored {
    settings: Classifier,
    classes: Vec<String>,
    width: usize,
    columns: Option<Vec<Column>>,
    sharpness: f32,
}

impl TrainedClassifier {
    /// Labels every node of a graph. If the features' columns have names and had them in training, they
    /// are [matched by name](ColumnMatch), and otherwise by their order.
    pub fn predict(&self, graph: &Graph, features: &Features) -> Result<Prediction, ClassifyError> {
        check_features(graph, features)?;
        let fitted = self.columns.as_ref().map(|known| features.fitted_to(known)).transpose()?;
        let features = fitted.as_deref().unwrap_or(features);
        check_width(features.width(), self.width)?;
        let (data, _) = self.network.prepare(&self.settings, &self.weights, (graph, features), &Silent)?;
        self.run(&mut Tape::default(), graph, &data)
    }

    /// How the features' columns differ from those that it was trained on, if they do.
    pub fn column_differences(&self, features: &Features) -> Option<ColumnMatch> {
        ColumnMatch::new(features.columns()?, self.columns.as_ref()?).ok().filter(|found| !found.is_exact())
    }

    pub(crate) fn run(
        &self,
        tape: &mut Tape,
        graph: &Graph,
        data: &Prepared,
    ) -> Result<Prediction, ClassifyError> {
        tape.start_inference();
        let pass = self.network.forward(tape, &self.weights, data)?;
        let logits = tape.affine(pass.logits, self.sharpness, 0.0);
        if let Some(at) = tape.value(logits).values().iter().position(|logit| !logit.is_finite()) {
            return Err(ClassifyError::NotFinite(graph.name((at / self.classes.len()) as u32).into_owned()));
        }
        let probabilities = tape.softmax_rows(logits);
        Ok(Prediction {
            classes: self.classes.clone(),
            probabilities: tape.value(probabilities).clone(),
            embedding: tape.value(pass.hidden).clone(),
        })
    }

    /// The settings with which it was trained, defaults written out.
    pub fn settings(&self) -> &Classifier {
        &self.settings
    }

    /// Writes a [`ModelFile`]. An earlier file of that name is replaced only once the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ClassifyError> {
        Ok(self.to_file()?.save(path)?)
    }

    /// Reads a [`ModelFile`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ClassifyError> {
        Self::from_file(ModelFile::load(path)?)
    }

    /// The model as it is stored.
    pub fn to_file(&self) -> Result<ModelFile, ClassifyError> {
        let stored = Stored {
            settings: self.settings.clone(),
            classes: self.classes.iter().map(String::from).collect(),
            width: self.width,
            columns: self.columns.clone(),
            sharpness: self.sharpness,
        };
        Ok(ModelFile::new(KIND, &stored, &self.weights)?)
    }

    /// The model that is stored.
    pub fn from_file(file: ModelFile) -> Result<Self, ClassifyError> {
        let Stored { settings, classes, width, columns, sharpness } = file.parameters(KIND)?;
        settings.check()?;
        ParameterError::check_positive("sharpness", sharpness)?;
        let (classes, mut weights): (Names, _) = (classes.iter().collect(), file.into_weights());
        let network =
            Network::declare(&settings, &mut weights, width, classes.len()).map_err(ModelError::from)?;
        columns.iter().try_for_each(|columns| check_width(columns.len(), width))?;
        Ok(Self { settings, classes, width, columns, sharpness, network, weights })
    }
}

fn check_width(found: usize, expected: usize) -> Result<(), ClassifyError> {
    if found == expected { Ok(()) } else { Err(ClassifyError::FeatureWidth { found, expected }) }
}
