//! A graph and its features in the form that a network runs on, whole or cut down to what some nodes need.

use std::sync::Arc;

use graphmate_gnn::{GnnError, Input, Operator, Topology};
use graphmate_graph::SparseMatrix;

/// A part whose second layer has more than this share of the nodes saves too little to pay for its memory.
const LARGEST_PART: f64 = 0.75;

/// What a [`Network`](crate::network::Network) runs on.
#[derive(Clone)]
pub(crate) struct Prepared {
    /// What each of the two layers sees.
    pub(crate) hops: [Arc<Hop>; 2],
    /// Takes the second hop's nodes from the first's, unless they are the same.
    pub(crate) narrowing: Option<Operator>,
    pub(crate) features: Input,
    pub(crate) feature_dropout: f32,
    /// The node of each row of the logits, in rising order, unless all have one.
    nodes: Option<Vec<u32>>,
}

/// The graph of one layer.
pub(crate) struct Hop {
    pub(crate) graph: Topology,
    /// SiCAT's structure share of each edge.
    pub(crate) structure: Option<Input>,
}

impl Prepared {
    pub(crate) fn whole(hop: Hop, features: Input, feature_dropout: f32) -> Self {
        let hop = Arc::new(hop);
        Self { hops: [hop.clone(), hop], narrowing: None, features, feature_dropout, nodes: None }
    }

    /// The part of a whole graph in which two layers give these nodes the same logits. With few labels it
    /// is far smaller.
    pub(crate) fn around(&self, nodes: &[u32]) -> Result<Self, GnnError> {
        let whole = &self.hops[0];
        let (second, near) = whole.around(nodes)?;
        if near.len() as f64 > LARGEST_PART * whole.graph.node_count() as f64 {
            return Ok(self.clone());
        }
        let (first, far) = whole.around(&near)?;
        let narrowing =
            SparseMatrix::build(near.len(), far.len(), |at, row| row.push((place(&far, near[at]), 1.0)));
        Ok(Self {
            hops: [first, second].map(Arc::new),
            narrowing: Some(narrowing.into()),
            features: self.features.select_rows(&far)?,
            feature_dropout: self.feature_dropout,
            nodes: Some(near),
        })
    }

    /// The `(node, class)` examples as `(row of the logits, class)`.
    pub(crate) fn rows_of(&self, examples: &[(u32, u32)]) -> Vec<(u32, u32)> {
        let row = |node| self.nodes.as_ref().map_or(node, |nodes| place(nodes, node));
        examples.iter().map(|&(node, class)| (row(node), class)).collect()
    }
}

impl Hop {
    /// As [`Topology::around`].
    fn around(&self, nodes: &[u32]) -> Result<(Self, Vec<u32>), GnnError> {
        let (graph, members) = self.graph.around(nodes)?;
        let structure = self.structure.as_ref().map(|shares| {
            let whole = self.graph.edges();
            let in_whole = |&(receiver, sender): &(u32, u32)| {
                let (incoming, sender) =
                    (whole.incoming(members[receiver as usize] as usize), members[sender as usize]);
                (incoming.start + whole.pairs()[incoming].partition_point(|pair| pair.1 < sender)) as u32
            };
            shares.select_rows(&graph.edges().pairs().iter().map(in_whole).collect::<Vec<_>>())
        });
        Ok((Self { structure: structure.transpose()?, graph }, members))
    }
}

fn place(sorted: &[u32], node: u32) -> u32 {
    sorted.partition_point(|&other| other < node) as u32
}

#[cfg(test)]
mod tests {
    use graphmate_gnn::{Tape, Weights};
    use graphmate_graph::{Features, Graph, Matrix, Silent, generate};
    use graphmate_linalg::random::hash;

    use crate::network::Network;
    use crate::{Classifier, Model};

    #[test]
    fn a_part_has_the_loss_and_the_gradients_of_the_whole() {
        let plain = generate::planted_communities(3, 200, 4.0, 0.5, 1).unwrap();
        let weighted = plain.edges().map(|(a, b)| (a, b, 1.0 + ((a + b) % 4) as f32));
        let graph = Graph::from_weighted_edges(601, weighted).unwrap();
        let values = Matrix::from_fn(601, 9, |row, col| (hash(row as u64, col as u64) % 7) as f32);
        let (features, examples) = (Features::dense(values).unwrap(), [(410, 2), (3, 0), (600, 1), (222, 1)]);
        for model in Model::ALL {
            let settings = Classifier { model, dropout: Some(0.0), ..Classifier::default() };
            let mut weights = Weights::seeded(0);
            let network = Network::declare(&settings, &mut weights, 9, 3).unwrap();
            network.scaling.fit(&mut weights, &features);
            let (whole, _) = network.prepare(&settings, &weights, (&graph, &features), &Silent).unwrap();
            let part = network.part_for(&whole, &[&examples]).unwrap();
            assert_eq!(part.features.shape().0 < 300, model != Model::MvmgrPo);
            let [expected, found] = [whole, part].map(|data| {
                let mut tape = Tape::default();
                tape.start_training(0);
                let logits = network.forward(&mut tape, &weights, &data).unwrap().logits;
                let loss = tape.cross_entropy(logits, &data.rows_of(&examples)).unwrap();
                let mut figures = vec![tape.backward(loss).unwrap()];
                figures.extend(
                    weights.ids().filter_map(|id| tape.gradient(&weights, id)).flat_map(Matrix::values),
                );
                figures
            });
            assert_eq!(found.len(), expected.len());
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{model}");
        }
    }
}
