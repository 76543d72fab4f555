//! Saved models.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};

use graphmate_linalg::Matrix;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{GnnError, Weights};

/// The version of the model files that this release writes, and the newest that it reads. Version 2
/// adds the names of the feature columns to a trained aligner's parameters.
pub const FORMAT_VERSION: u32 = 2;
/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// The one entry of the metadata. Several would be written in an order that varies.
const METADATA_KEY: &str = "graphmate";

/// Why a model could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The bytes are not a whole, unchanged model.
    #[error("the model file is damaged, or is not a graphmate model: {0}")]
    Damaged(String),
    /// A later release wrote the file.
    #[error(
        "the model file has format version {0}, newer than this release's {FORMAT_VERSION}: upgrade graphmate"
    )]
    Newer(u32),
    /// The file holds a model for another job.
    #[error("the model file holds a {found:?} model, but {expected:?} is needed")]
    Kind {
        /// What the file holds.
        found: String,
        /// What was asked for.
        expected: String,
    },
    /// The parameters cannot be written as JSON, or are not those of the model's kind.
    #[error("the model's parameters are not valid: {0}")]
    Parameters(String),
    /// The weights do not fit the network.
    #[error(transparent)]
    Network(#[from] GnnError),
}

#[derive(Serialize, Deserialize)]
struct Header {
    format_version: u32,
    kind: String,
    parameters: String,
    checksum: u32,
}

/// A trained model as it is stored: its kind, its parameters as JSON, and its named matrices.
///
/// The file is in the safetensors format. Its metadata entry `graphmate` is a JSON object with
/// `format_version`, `kind`, `parameters` and a CRC-32 `checksum` of the contents.
///
/// ```
/// use graphmate_gnn::{Gcn, ModelFile, Weights};
///
/// let mut weights = Weights::seeded(7);
/// weights.layer("only", Gcn::default(), 4, 2)?;
/// let bytes = ModelFile::new("example", &(4, 2), &weights)?.to_bytes();
///
/// let file = ModelFile::from_bytes(&bytes)?;
/// let (inputs, outputs) = file.parameters("example")?;
/// let mut loaded = file.into_weights();
/// loaded.layer("only", Gcn::default(), inputs, outputs)?;
/// assert!(loaded.iter().eq(weights.iter()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ModelFile {
    kind: String,
    parameters: String,
    matrices: BTreeMap<String, Matrix>,
}

impl ModelFile {
    /// A model of the given kind. The parameters are whatever is needed to build its network again.
    pub fn new(kind: &str, parameters: &impl Serialize, weights: &Weights) -> Result<Self, ModelError> {
        Ok(Self {
            kind: kind.into(),
            parameters: serde_json::to_string(parameters).map_err(bad_parameters)?,
            matrices: weights.iter().map(|(name, matrix)| (name.into(), matrix.clone())).collect(),
        })
    }

    /// What the model is for, such as `faros`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The parameters, or an error if the model is not of the given kind.
    pub fn parameters<P: DeserializeOwned>(&self, kind: &str) -> Result<P, ModelError> {
        if self.kind != kind {
            return Err(ModelError::Kind { found: self.kind.clone(), expected: kind.into() });
        }
        serde_json::from_str(&self.parameters).map_err(bad_parameters)
    }

    /// The matrices, for the network to declare again.
    pub fn into_weights(self) -> Weights {
        Weights::saved(self.matrices)
    }

    /// Writes the file, following links. An earlier file is replaced only once the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ModelError> {
        let path = path.as_ref();
        let write = || {
            let follow = |link: &PathBuf| Some(link.parent()?.join(std::fs::read_link(link).ok()?));
            let path = &std::iter::successors(Some(path.to_owned()), follow)
                .take(MOST_LINKS)
                .last()
                .unwrap_or_default();
            let folder = path.parent().unwrap_or(path);
            let mut file =
                tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
            file.write_all(&self.to_bytes())?;
            file.persist(path)?;
            Ok(())
        };
        write().map_err(|cause| ModelError::Io { path: path.into(), cause })
    }

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let path = path.as_ref();
        Self::from_bytes(&std::fs::read(path).map_err(|cause| ModelError::Io { path: path.into(), cause })?)
    }

    /// The file's contents. One model always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header {
            format_version: FORMAT_VERSION,
            kind: self.kind.clone(),
            parameters: self.parameters.clone(),
            checksum: self.checksum(),
        };
        let header = serde_json::to_string(&header).expect("strings and integers are valid JSON");
        let data: Vec<Vec<u8>> = self.matrices.values().map(little_endian).collect();
        let views = self.matrices.iter().zip(&data).map(|((name, matrix), data)| {
            let view = TensorView::new(Dtype::F32, vec![matrix.rows(), matrix.cols()], data);
            (name, view.expect("a matrix fills its shape"))
        });
        let metadata = HashMap::from([(METADATA_KEY.into(), header)]);
        safetensors::serialize(views, Some(metadata)).expect("the tensors are valid")
    }

    /// Reads a file's contents.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        #[derive(Deserialize)]
        struct Version {
            format_version: u32,
        }
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let header = metadata.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY));
        let header = header.ok_or_else(|| damaged("it has no graphmate metadata"))?;
        // The version is read alone, because a newer header may have other fields.
        match serde_json::from_str::<Version>(header).map_err(damaged)?.format_version {
            1..=FORMAT_VERSION => {}
            0 => return Err(damaged("its format version is 0")),
            newer => return Err(ModelError::Newer(newer)),
        }
        let Header { kind, parameters, checksum, .. } = serde_json::from_str(header).map_err(damaged)?;
        let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let matrices = tensors.iter().map(|(name, view)| Ok((name.into(), read_matrix(name, &view)?)));
        let file = Self { kind, parameters, matrices: matrices.collect::<Result<_, ModelError>>()? };
        if file.checksum() == checksum { Ok(file) } else { Err(damaged("its checksum does not match")) }
    }

    fn checksum(&self) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        crc.update(self.kind.as_bytes());
        crc.update(self.parameters.as_bytes());
        for (name, matrix) in &self.matrices {
            crc.update(name.as_bytes());
            crc.update(&little_endian(matrix));
        }
        crc.finalize()
    }
}

fn little_endian(matrix: &Matrix) -> Vec<u8> {
    matrix.values().iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn read_matrix(name: &str, view: &TensorView<'_>) -> Result<Matrix, ModelError> {
    let (Dtype::F32, &[rows, cols]) = (view.dtype(), view.shape()) else {
        return Err(damaged(format!("{name:?} is not a matrix of 32-bit floats")));
    };
    let values: Vec<f32> = view.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    if let Some(value) = values.iter().find(|value| !value.is_finite()) {
        return Err(damaged(format!("{name:?} holds {value}")));
    }
    Matrix::new(rows, cols, values).map_err(damaged)
}

fn damaged(cause: impl ToString) -> ModelError {
    ModelError::Damaged(cause.to_string())
}

fn bad_parameters(cause: serde_json::Error) -> ModelError {
    ModelError::Parameters(cause.to_string())
}
