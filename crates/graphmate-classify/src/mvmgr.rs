//! MVMGr-PO: a graph U-net that pools by partial order.

use graphmate_gnn::{
    Activation, Block, Gcn, GnnError, Pooling, PoolingBlock, Scoring, Tape, Topology, Unpooling, Var, Weights,
};
use graphmate_graph::ParameterError;
use serde::{Deserialize, Serialize};

use crate::pass::Pass;

const MAX_LEVELS: usize = 64;

/// The settings of MVMGr-PO, a graph U-net whose [`Pooling`] needs no ratio.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MvmgrPo {
    /// How many times the graph is pooled, at most 64. With 0 it is a two-layer GCN. Default 1.
    pub levels: usize,
    /// How nodes are scored. Default: by all three views.
    pub scoring: Scoring,
    /// The most clusters that one node joins. Default 4.
    pub max_clusters: usize,
}

impl Default for MvmgrPo {
    fn default() -> Self {
        let Pooling { scoring, max_clusters } = Pooling::default();
        Self { levels: 1, scoring, max_clusters }
    }
}

impl MvmgrPo {
    pub(crate) fn check(&self) -> Result<(), ParameterError> {
        ParameterError::check("levels", self.levels as f64, self.levels <= MAX_LEVELS, "at most 64")?;
        ParameterError::check_count("max_clusters", self.max_clusters)
    }
}

/// One level of the network, and all that lie below it.
#[derive(Debug, Clone)]
pub(crate) struct UNet {
    down: Block,
    up: Up,
    dropout: f32,
}

#[derive(Debug, Clone)]
enum Up {
    Unpooled(Block),
    Pooled { pooling: PoolingBlock, below: Option<Box<UNet>>, unpooling: Unpooling },
}

impl UNet {
    pub(crate) fn declare(
        settings: &MvmgrPo,
        weights: &mut Weights,
        [inputs, hidden, outputs]: [usize; 3],
        dropout: f32,
    ) -> Result<Self, GnnError> {
        let MvmgrPo { levels, scoring, max_clusters } = *settings;
        let name = |part: &str| format!("level{levels}.{part}");
        let down = weights.layer(&name("down"), Gcn::default(), inputs, hidden)?;
        if levels == 0 {
            let up = Up::Unpooled(weights.layer(&name("up"), Gcn::default(), hidden, outputs)?);
            return Ok(Self { down, up, dropout });
        }
        let unpooling =
            Unpooling::declare(weights, &name("up"), Gcn::default(), hidden, outputs)?.with_dropout(dropout);
        let pooling = Pooling { scoring, max_clusters }.declare(weights, &name("pool"), inputs)?;
        let rest = MvmgrPo { levels: levels - 1, ..*settings };
        let below = (levels > 1).then(|| Self::declare(&rest, weights, [hidden; 3], dropout).map(Box::new));
        Ok(Self { down, up: Up::Pooled { pooling, below: below.transpose()?, unpooling }, dropout })
    }

    /// `x` is `clean` after dropout. The nodes are scored on `clean`, or each epoch would have other peaks.
    pub(crate) fn forward(
        &self,
        tape: &mut Tape,
        weights: &Weights,
        graph: &Topology,
        [clean, x]: [Var; 2],
    ) -> Result<Pass, GnnError> {
        let hidden = self.down.forward(tape, weights, graph, x)?;
        let hidden = tape.activate(hidden, Activation::Relu);
        let logits = match &self.up {
            Up::Unpooled(block) => {
                let thinned = tape.dropout(hidden, self.dropout)?;
                block.forward(tape, weights, graph, thinned)?
            }
            Up::Pooled { pooling, below, unpooling } => {
                let (clusters, mut coarse) = pooling.forward(tape, weights, graph, clean, hidden)?;
                // No layer runs on the coarsest graph, so it is never built.
                if let Some(below) = below {
                    coarse =
                        below.forward(tape, weights, &clusters.coarse_graph(graph)?, [coarse; 2])?.logits;
                    coarse = tape.activate(coarse, Activation::Relu);
                }
                unpooling.forward(tape, weights, graph, &clusters, coarse, hidden)?
            }
        };
        Ok(Pass { hidden, logits })
    }
}
