//! xNetMF: embeddings of structural roles, which compare across graphs.

mod attributes;
mod rings;

use graphmate_graph::{Features, Graph, GraphError, Matrix, Observer, ParameterError, Progress};
use graphmate_linalg::eigen::SymmetricEigen;
use graphmate_linalg::random::hash;
use graphmate_linalg::{elementwise, simd};
use serde::{Deserialize, Serialize};

use self::attributes::AttributeDistances;
use self::rings::ring_histograms;
use crate::{EmbedError, Embedder, Node2Vec};

/// Nodes whose similarities to the landmarks are held at once.
const NODES_PER_WAVE: usize = 1 << 13;
/// Smaller eigenvalues of the landmarks' similarities are lost in the rounding of those.
const MIN_EIGENVALUE: f64 = 1e-5;

/// How the distance between two nodes' structures becomes a similarity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    /// `exp(−distance)`, counting from the node itself at hop 0, as REGAL's authors' program does.
    #[default]
    Laplacian,
    /// `exp(−distance²)`, counting from the neighbors, as REGAL's paper says.
    Gaussian,
}

/// How the landmarks are chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Landmarks {
    /// Uniformly at random, as in REGAL.
    #[default]
    Random,
    /// The nodes whose node2vec vectors are longest, as in MU3S.
    Longest,
}

/// xNetMF (Heimann and others, 2018): nodes whose surroundings have similar degrees get similar
/// vectors, however far apart they are. Rows have unit length and one column a landmark.
///
/// To compare two graphs, embed their disjoint union. Edge weights are not used. Time is at most
/// O(Σ degree² + nodes × landmarks²) for two hops; memory is the result and O(edges).
///
/// ```
/// use graphmate_embed::{Embedder, XNetMf};
/// use graphmate_graph::Graph;
///
/// let path = Graph::from_edges(5, [(0, 1), (1, 2), (2, 3), (3, 4)])?;
/// let roles = XNetMf::default().embed(&path)?;
/// assert_eq!(roles.row(0), roles.row(4));
/// assert_ne!(roles.row(0), roles.row(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct XNetMf {
    /// How far from a node degrees are counted, from 1 to 16.
    pub hops: usize,
    /// The weight of each hop relative to the one before, above 0 and at most 1.
    pub discount: f32,
    /// How distance becomes similarity.
    pub kernel: Kernel,
    /// The weight of the distance between structures, at most 1,000.
    pub structure_weight: f32,
    /// The weight of the distance between features, if there are any, at most 1,000.
    pub feature_weight: f32,
    /// Whether to add MU3S's two measures: the clustering coefficient and the mean neighbor degree.
    pub multi_scale: bool,
    /// Each of those measures, which are from 0 to 1, weighs as much as this many neighbors. At most 1,000.
    pub multi_scale_weight: f32,
    /// There are this many landmarks times log₂(nodes). Above 0 and at most 100.
    pub landmark_factor: f32,
    /// How the landmarks are chosen.
    pub landmarks: Landmarks,
    /// The embedding behind [`Landmarks::Longest`]. Its seed is mixed with `seed`.
    pub node2vec: Node2Vec,
    /// The seed of the choice of landmarks.
    pub seed: u64,
}

impl Default for XNetMf {
    fn default() -> Self {
        Self {
            hops: 2,
            discount: 0.01,
            kernel: Kernel::default(),
            structure_weight: 1.0,
            feature_weight: 1.0,
            multi_scale: false,
            multi_scale_weight: 10.0,
            landmark_factor: 10.0,
            landmarks: Landmarks::default(),
            node2vec: Node2Vec::default(),
            seed: 0,
        }
    }
}

impl XNetMf {
    /// As [`Embedder::embed_with`], where nodes with other features also count as less similar.
    pub fn embed_with_features(
        &self,
        graph: &Graph,
        features: Option<&Features>,
        observer: &dyn Observer,
    ) -> Result<Matrix, EmbedError> {
        self.check()?;
        let nodes = graph.node_count();
        if let Some(found) = features.map(Features::node_count).filter(|&rows| rows != nodes) {
            return Err(GraphError::Count { what: "feature rows", found, nodes }.into());
        }
        let structures = self.structures(graph, observer)?;
        let landmarks = self.pick_landmarks(graph, observer)?;
        let similarity = Similarity {
            parameters: self,
            landmark_structures: Matrix::from_fn(structures.cols(), landmarks.len(), |col, landmark| {
                structures[(landmarks[landmark] as usize, col)]
            }),
            structures,
            attributes: features.map(|features| AttributeDistances::new(features, &landmarks)),
        };
        let projection = inverse_root(&similarity.to_landmarks(&landmarks))?;

        let mut embedding = Matrix::zeros(nodes, landmarks.len());
        let blocks = embedding.values_mut().chunks_mut(NODES_PER_WAVE * landmarks.len());
        for (first, block) in (0..).step_by(NODES_PER_WAVE).zip(blocks) {
            Progress::new("embedding", first, nodes).report(observer)?;
            let wave: Vec<u32> = graph.nodes().skip(first).take(NODES_PER_WAVE).collect();
            block.copy_from_slice(similarity.to_landmarks(&wave).times(&projection).values());
        }
        embedding.normalize_rows();
        Ok(embedding)
    }

    fn check(&self) -> Result<(), ParameterError> {
        ParameterError::check("hops", self.hops as f64, (1..=16).contains(&self.hops), "from 1 to 16")?;
        for (name, value, most, expected) in [
            ("discount", self.discount, 1.0, "above 0 and at most 1"),
            ("landmark_factor", self.landmark_factor, 100.0, "above 0 and at most 100"),
        ] {
            ParameterError::check(name, value.into(), value > 0.0 && value <= most, expected)?;
        }
        for (name, value) in [
            ("structure_weight", self.structure_weight),
            ("feature_weight", self.feature_weight),
            ("multi_scale_weight", self.multi_scale_weight),
        ] {
            ParameterError::check(name, value.into(), (0.0..=1000.0).contains(&value), "from 0 to 1000")?;
        }
        Ok(())
    }

    /// One row a node that describes its surroundings.
    fn structures(&self, graph: &Graph, observer: &dyn Observer) -> Result<Matrix, EmbedError> {
        let powers = std::iter::successors(Some(1.0), |weight| Some(weight * self.discount));
        let uncounted = (self.kernel == Kernel::Gaussian).then_some(0.0);
        let weights: Vec<f32> = uncounted.into_iter().chain(powers).take(self.hops + 1).collect();
        let histograms = ring_histograms(graph, &weights, observer)?;
        if !self.multi_scale {
            return Ok(histograms);
        }
        let mut measures = local_measures(graph);
        measures.values_mut().iter_mut().for_each(|value| *value *= self.multi_scale_weight * weights[1]);
        Ok(Matrix::side_by_side(&[&histograms, &measures]))
    }

    fn pick_landmarks(&self, graph: &Graph, observer: &dyn Observer) -> Result<Vec<u32>, EmbedError> {
        let nodes = graph.node_count();
        let count = ((self.landmark_factor * (nodes as f32).log2()) as usize).clamp(1, nodes);
        let mut ranked: Vec<(u64, u32)> = match self.landmarks {
            Landmarks::Random => graph.nodes().map(|node| (hash(self.seed, node.into()), node)).collect(),
            Landmarks::Longest => {
                let node2vec = Node2Vec { seed: hash(self.seed, self.node2vec.seed), ..self.node2vec };
                let unweighted = graph.is_weighted().then(|| graph.clone().unweighted());
                let vectors = node2vec.embed_with(unweighted.as_ref().unwrap_or(graph), observer)?;
                // Floats that are not negative are in the order of their bits.
                let length = |node: usize| simd::dot(vectors.row(node), vectors.row(node)).to_bits();
                graph.nodes().map(|node| (length(node as usize).into(), node)).collect()
            }
        };
        ranked.select_nth_unstable(nodes - count);
        let mut landmarks: Vec<u32> = ranked[nodes - count..].iter().map(|ranked| ranked.1).collect();
        landmarks.sort_unstable();
        Ok(landmarks)
    }
}

impl Embedder for XNetMf {
    fn name(&self) -> &str {
        "xnetmf"
    }

    fn embed_with(&self, graph: &Graph, observer: &dyn Observer) -> Result<Matrix, EmbedError> {
        self.embed_with_features(graph, None, observer)
    }
}

struct Similarity<'a> {
    parameters: &'a XNetMf,
    structures: Matrix,
    /// One column a landmark.
    landmark_structures: Matrix,
    attributes: Option<AttributeDistances<'a>>,
}

impl Similarity<'_> {
    /// Each node's similarities to the landmarks, divided by the largest. The embedding's rows are
    /// normalized anyway, and a hub that is far from every landmark would otherwise underflow to zeros.
    fn to_landmarks(&self, nodes: &[u32]) -> Matrix {
        let XNetMf { kernel, structure_weight, feature_weight, .. } = *self.parameters;
        let mut similarities = Matrix::zeros(nodes.len(), self.landmark_structures.cols());
        similarities.update_rows(
            #[inline(always)]
            |index, row| {
                let node = nodes[index] as usize;
                for (col, own) in self.structures.row(node).iter().enumerate() {
                    for (sum, theirs) in row.iter_mut().zip(self.landmark_structures.row(col)) {
                        *sum += (own - theirs) * (own - theirs);
                    }
                }
                if kernel == Kernel::Laplacian {
                    row.iter_mut().for_each(|distance| *distance = distance.sqrt());
                }
                row.iter_mut().for_each(|distance| *distance *= structure_weight);
                if let Some(attributes) = &self.attributes {
                    attributes.add_to(row, node, feature_weight);
                }
                let least = row.iter().copied().fold(f32::INFINITY, f32::min);
                // The floor keeps later products clear of subnormal numbers, which are slow.
                row.iter_mut().for_each(|distance| *distance = (least - *distance).max(-30.0));
                elementwise::exp(row);
            },
        );
        similarities
    }
}

/// `U·Σ^(1/2)` for the pseudo-inverse `U·Σ·Uᵀ`, with the similarities' largest eigenvalue first.
fn inverse_root(similarities: &Matrix) -> Result<Matrix, EmbedError> {
    let size = similarities.rows();
    let eigen = SymmetricEigen::new(size, |row, col| similarities[(row, col)].into())?;
    Ok(Matrix::from_fn(size, size, |row, col| {
        let (value, vector) = (eigen.values()[size - 1 - col], eigen.vector(size - 1 - col));
        if value > MIN_EIGENVALUE { (vector[row] / value.sqrt()) as f32 } else { 0.0 }
    }))
}

/// Each node's clustering coefficient, and its mean neighbor degree as a share of the largest.
fn local_measures(graph: &Graph) -> Matrix {
    let clustering = graph.clustering(&graph.triangles());
    let mean_neighbor_degree = |node: u32| {
        let total: usize = graph.neighbors(node).iter().map(|&other| graph.degree(other)).sum();
        total as f32 / graph.degree(node).max(1) as f32
    };
    let means: Vec<f32> = graph.nodes().map(mean_neighbor_degree).collect();
    let largest = means.iter().copied().fold(1.0, f32::max);
    Matrix::from_fn(graph.node_count(), 2, |node, col| [clustering[node], means[node] / largest][col])
}
