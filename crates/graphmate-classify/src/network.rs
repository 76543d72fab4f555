//! A model's layers, bound to one graph and its features.

use std::sync::Arc;

use graphmate_gnn::{
    Activation, Block, Gat, Gcn, GnnError, Layer, Linear, Sage, Tape, Topology, Var, Weights,
};
use graphmate_graph::{Features, Graph, Observer};

use crate::mvmgr::UNet;
use crate::pass::Pass;
use crate::prepared::{Hop, Prepared};
use crate::scaling::Scaling;
use crate::sicat::JointAttention;
use crate::{Classifier, ClassifyError, Model};

/// Rows with this many values get the full rate of dropout. Dropping half of three columns would leave
/// little to learn from.
const VALUES_FOR_FULL_DROPOUT: f64 = 16.0;

/// A model's layers. They hold no graph.
#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub(crate) scaling: Scaling,
    body: Body,
    dropout: f32,
}

#[derive(Debug, Clone)]
enum Body {
    TwoLayers([Block; 2], Activation),
    Joint([JointAttention; 2]),
    UNet(UNet),
}

impl Network {
    /// Declares the weights that turn `width` feature columns into a logit for each class.
    pub(crate) fn declare(
        settings: &Classifier,
        weights: &mut Weights,
        width: usize,
        classes: usize,
    ) -> Result<Self, GnnError> {
        let scaling = Scaling::declare(weights, width)?;
        let (hidden, dropout) = (settings.tuning().hidden, settings.tuning().dropout);
        let gats = [settings.heads, 1].map(|heads| Gat { heads, dropout, ..Gat::default() });
        let mut stack = |first: Arc<dyn Layer>, second: Arc<dyn Layer>| -> Result<_, GnnError> {
            let first = weights.shared_layer("first", first, width, hidden)?;
            Ok([first, weights.shared_layer("second", second, hidden, classes)?])
        };
        let mut twice = |layer: Arc<dyn Layer>| stack(layer.clone(), layer);
        let body = match settings.model {
            Model::Mlp => Body::TwoLayers(twice(Arc::new(Linear::default()))?, Activation::Relu),
            Model::Gcn => Body::TwoLayers(twice(Arc::new(Gcn::default()))?, Activation::Relu),
            Model::Sage => Body::TwoLayers(twice(Arc::new(Sage::default()))?, Activation::Relu),
            Model::Gat => Body::TwoLayers(stack(Arc::new(gats[0]), Arc::new(gats[1]))?, Activation::Elu),
            Model::Sicat => {
                let [first, second] = stack(Arc::new(gats[0]), Arc::new(gats[1]))?;
                let attention = settings.sicat.attention;
                Body::Joint([(gats[0], first), (gats[1], second)].map(|(gat, block)| JointAttention {
                    gat,
                    block,
                    attention,
                }))
            }
            Model::MvmgrPo => {
                Body::UNet(UNet::declare(&settings.mvmgr_po, weights, [width, hidden, classes], dropout)?)
            }
        };
        Ok(Self { scaling, body, dropout })
    }

    /// The whole graph, and the number of edges that SiCAT added to it.
    pub(crate) fn prepare(
        &self,
        settings: &Classifier,
        weights: &Weights,
        (graph, features): (&Graph, &Features),
        observer: &dyn Observer,
    ) -> Result<(Prepared, usize), ClassifyError> {
        let (features, values_per_row) =
            self.scaling.apply(weights, features, settings.tuning().feature_length);
        let feature_dropout = self.dropout * (values_per_row / VALUES_FOR_FULL_DROPOUT).min(1.0) as f32;
        let (hop, added_edges) = if settings.model == Model::Sicat {
            let similar = settings.sicat.similar_graph_with(graph, settings.seed, observer)?;
            let (added_edges, similar) = (similar.edge_count() - graph.edge_count(), Topology::new(&similar));
            let structure = settings.sicat.structure_shares(graph, similar.edges(), settings.seed)?;
            (Hop { graph: similar, structure }, added_edges)
        } else {
            (Hop { graph: topology(graph)?, structure: None }, 0)
        };
        Ok((Prepared::whole(hop, features, feature_dropout), added_edges))
    }

    /// As much of the whole as the logits of these `(node, class)` examples depend on.
    pub(crate) fn part_for(
        &self,
        whole: &Prepared,
        examples: &[&[(u32, u32)]],
    ) -> Result<Prepared, GnnError> {
        match self.body {
            // Which nodes are pooled together depends on nodes that are far away.
            Body::UNet(_) => Ok(whole.clone()),
            _ => whole.around(&examples.concat().iter().map(|example| example.0).collect::<Vec<_>>()),
        }
    }

    pub(crate) fn forward(
        &self,
        tape: &mut Tape,
        weights: &Weights,
        data: &Prepared,
    ) -> Result<Pass, GnnError> {
        let (hops, features) = (&data.hops, tape.input(&data.features));
        let input = tape.dropout(features, data.feature_dropout)?;
        let mut two_layers = |activation, layer: &dyn Fn(&mut Tape, usize, Var) -> Result<Var, GnnError>| {
            let mut hidden = layer(tape, 0, input)?;
            if let Some(narrowing) = &data.narrowing {
                hidden = tape.propagate(narrowing, hidden)?;
            }
            let hidden = tape.activate(hidden, activation);
            let thinned = tape.dropout(hidden, self.dropout)?;
            Ok(Pass { hidden, logits: layer(tape, 1, thinned)? })
        };
        match &self.body {
            Body::TwoLayers(blocks, activation) => {
                two_layers(*activation, &|tape, at, x| blocks[at].forward(tape, weights, &hops[at].graph, x))
            }
            Body::Joint(layers) => two_layers(Activation::Elu, &|tape, at, x| {
                layers[at].forward(tape, weights, &hops[at].graph, hops[at].structure.as_ref(), x)
            }),
            Body::UNet(net) => net.forward(tape, weights, &hops[0].graph, [features, input]),
        }
    }
}

/// The graph with a mean weight of 1, so that its units do not decide how much a self-loop counts.
fn topology(graph: &Graph) -> Result<Topology, GnnError> {
    let total: f64 = graph.weighted_edges().map(|edge| f64::from(edge.2)).sum();
    if !graph.is_weighted() || total == 0.0 {
        return Ok(Topology::new(graph));
    }
    let (mut adjacency, factor) = (graph.adjacency(), graph.edge_count() as f64 / total);
    adjacency.map_values(|_, _, weight| (f64::from(weight) * factor) as f32);
    Topology::from_adjacency(adjacency)
}
