use std::str::FromStr;
use std::time::Instant;

use graphmate_embed::{EmbedError, Embedder, Node2Vec, WalkPositions, XNetMf};
use graphmate_graph::{Features, Graph, Matrix, Observer};
use graphmate_io::counted;
use serde_json::json;

use super::note_plain_edges;
use crate::methods::{MethodError, Parameters};
use crate::summary::Summary;

/// Any of graphmate's embedders with its parameters. `parse` gives the one of a name, with its defaults.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum EmbedMethod {
    /// Nearby nodes get similar vectors.
    Node2Vec(Node2Vec),
    /// node2vec with a p and q of 1.
    DeepWalk(Node2Vec),
    /// Nodes with similar roles get similar vectors.
    XNetMf(XNetMf),
    /// Each node's closeness to each anchor.
    Positions(WalkPositions),
}

/// Why an [`EmbedMethod`] gave no vectors.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EmbedMethodError {
    /// The method would ignore an input.
    #[error("{input} are for the method {user} alone")]
    Unused {
        /// The input.
        input: &'static str,
        /// The method that takes it.
        user: &'static str,
    },
    /// DeepWalk was given another p or q.
    #[error("deepwalk has a p and q of 1: for others, use the method node2vec")]
    BiasedDeepWalk,
    /// The embedder failed.
    #[error(transparent)]
    Embed(#[from] EmbedError),
}

impl EmbedMethod {
    fn all() -> [Self; 4] {
        let walks = Node2Vec::default;
        [
            Self::Node2Vec(walks()),
            Self::DeepWalk(walks()),
            Self::XNetMf(XNetMf::default()),
            Self::Positions(WalkPositions::default()),
        ]
    }

    /// The name that it parses from.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Node2Vec(_) => "node2vec",
            Self::DeepWalk(_) => "deepwalk",
            Self::XNetMf(_) => "xnetmf",
            Self::Positions(_) => "positions",
        }
    }

    /// The same method with some of its parameters changed.
    pub fn with_parameters(self, changes: &Parameters) -> Result<Self, MethodError> {
        Ok(match self {
            Self::Node2Vec(own) => Self::Node2Vec(changes.apply(&own)?),
            Self::DeepWalk(own) => Self::DeepWalk(changes.apply(&own)?),
            Self::XNetMf(own) => Self::XNetMf(changes.apply(&own)?),
            Self::Positions(own) => Self::Positions(changes.apply(&own)?),
        })
    }

    /// A vector for each node. Only xNetMF takes `features`, and only positions take `anchors`.
    pub fn embed(
        &self,
        graph: &Graph,
        features: Option<&Features>,
        anchors: &[u32],
        observer: &dyn Observer,
    ) -> Result<(Matrix, Summary), EmbedMethodError> {
        for (input, is_given, user) in
            [("features", features.is_some(), "xnetmf"), ("anchors", !anchors.is_empty(), "positions")]
        {
            if is_given && self.name() != user {
                return Err(EmbedMethodError::Unused { input, user });
            }
        }
        let start = Instant::now();
        let vectors = match self {
            Self::DeepWalk(own) if (own.p, own.q) != (1.0, 1.0) => {
                return Err(EmbedMethodError::BiasedDeepWalk);
            }
            Self::Node2Vec(own) | Self::DeepWalk(own) => own.embed_with(graph, observer)?,
            Self::XNetMf(own) => own.embed_with_features(graph, features, observer)?,
            Self::Positions(own) => {
                WalkPositions { anchors: [&own.anchors, anchors].concat(), ..own.clone() }
                    .embed_with(graph, observer)?
            }
        };
        let summary = self.describe(graph, &vectors, start.elapsed().as_secs_f64());
        Ok((vectors, summary))
    }

    fn describe(&self, graph: &Graph, vectors: &Matrix, seconds: f64) -> Summary {
        let (method, mut summary) = (self.name(), Summary::default());
        let (nodes, dimensions) = (counted(vectors.rows(), "node"), counted(vectors.cols(), "dimension"));
        summary.say(format!("Embedded {nodes} in {dimensions} with {method} in {seconds:.2} s."));
        if matches!(self, Self::XNetMf(_)) && graph.is_weighted() {
            summary.say("The edge weights were ignored, since xnetmf does not use them.");
        }
        note_plain_edges(&mut summary, graph, method);
        summary.set_all(json!({
            "method": method, "nodes": vectors.rows(), "dimensions": vectors.cols(), "seconds": seconds,
        }));
        summary
    }
}

impl FromStr for EmbedMethod {
    type Err = MethodError;

    fn from_str(name: &str) -> Result<Self, MethodError> {
        Self::all().into_iter().find(|method| method.name() == name).ok_or_else(|| MethodError::UnknownName {
            name: name.into(),
            known: Self::all().iter().map(|method| method.name().into()).collect(),
        })
    }
}
