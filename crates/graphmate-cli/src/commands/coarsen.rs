use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use graphmate::coarsen::{CoarsenMethod, Coarsener, Coarsening};
use graphmate::graph::Graph;
use graphmate::io::{Content, counted};
use graphmate::summary::{Summary, percent};
use serde_json::json;

use crate::Result;
use crate::options::{Common, Tuning, count};
use crate::session::{Session, note_plain_edges};

const EXAMPLE: &str = "\
Example:
  graphmate coarsen network.edges --ratio 0.7 -o coarse.edges --map supernodes.tsv";

/// Make a graph smaller by merging connected nodes into supernodes
#[derive(Args)]
#[command(after_help = EXAMPLE, allow_negative_numbers = true)]
pub(crate) struct Coarsen {
    /// The graph to coarsen
    graph: PathBuf,
    /// The share of nodes to remove, from 0 to 1 [default: 0.7]
    #[arg(long, value_name = "SHARE")]
    ratio: Option<f64>,
    /// How to choose the nodes to merge
    #[arg(long, default_value = CoarsenMethod::NAMES[0], value_parser = PossibleValuesParser::new(CoarsenMethod::NAMES))]
    method: String,
    /// Write each node's supernode to this file
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Report the relative errors of the Laplacian's lowest K eigenvalues above 0
    #[arg(long, value_name = "K", value_parser = count)]
    eigenvalues: Option<usize>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl Coarsen {
    pub(crate) fn run(self) -> Result {
        let mut session = Session::start(
            &self.common,
            Content::Graph,
            [&self.graph].into_iter().chain(&self.tuning.config),
        )?;
        let map = session.add_output(self.map.as_deref(), Content::Table)?;
        let method = self.method()?;
        let graph = session.reader.graph(&self.graph)?;
        let coarsening = method.coarsen_with(&graph, &session.progress)?;
        let mut summary = describe(&graph, &coarsening);
        note_plain_edges(&mut summary, &graph, "coarsening");
        summary.set("method", method.name());
        if let Some(count) = self.eigenvalues {
            describe_errors(
                &mut summary,
                &coarsening.eigenvalue_errors_with(&graph, count, &session.progress)?,
            );
        }

        session.progress.clear();
        if let Some(map) = map {
            map.write_table(&["node", "supernode"], |table| {
                let mut nodes = graph.nodes().zip(coarsening.node_map());
                nodes.try_for_each(|(node, supernode)| {
                    table.text(&graph.name(node)).number(supernode).end_row()
                })
            })?;
        }
        session.output().write_graph(coarsening.graph())?;
        session.finish(&summary)
    }

    /// The named method, with what `--config`, `--seed` and `--ratio` set.
    fn method(&self) -> Result<CoarsenMethod> {
        use CoarsenMethod::*;
        // The file holds the method's own parameters, without the name that the enum would ask for.
        let method = match self.method.parse()? {
            VariationNeighborhoods(defaults) => VariationNeighborhoods(self.tuning.parameters(defaults)?),
            VariationEdges(defaults) => VariationEdges(self.tuning.parameters(defaults)?),
            HeavyEdge(defaults) => HeavyEdge(self.tuning.parameters(defaults)?),
            AlgebraicDistance(defaults) => AlgebraicDistance(self.tuning.parameters(defaults)?),
            Kron(defaults) => Kron(self.tuning.parameters(defaults)?),
            other => self.tuning.parameters(other)?,
        };
        Ok(self.ratio.into_iter().fold(method, CoarsenMethod::with_ratio))
    }
}

fn describe(graph: &Graph, coarsening: &Coarsening) -> Summary {
    let (nodes, edges) = (coarsening.graph().node_count(), coarsening.graph().edge_count());
    let (levels, largest) = (coarsening.levels().len(), coarsening.members().iter().map(<[u32]>::len).max());
    let mut summary = Summary::default();
    summary.say(format!(
        "Removed {} of the nodes in {}, which leaves {} and {}. The largest supernode holds {}.",
        percent(coarsening.ratio()),
        counted(levels, "level"),
        counted(nodes, "supernode"),
        counted(edges, "edge"),
        counted(largest.unwrap_or(0), "node"),
    ));
    if let Some(shortfall) = coarsening.shortfall() {
        summary.say(format!("The ratio is out of reach. {shortfall}."));
    }
    summary.set_all(json!({
        "original_nodes": graph.node_count(),
        "nodes": nodes,
        "edges": edges,
        "ratio": coarsening.ratio(),
        "levels": levels,
        "largest_supernode": largest,
        "shortfall": coarsening.shortfall(),
    }));
    summary
}

fn describe_errors(summary: &mut Summary, errors: &[f64]) {
    summary.set("eigenvalue_errors", errors);
    summary.say(match errors.iter().copied().reduce(f64::max) {
        None => "The coarse graph has no eigenvalue above 0.".into(),
        Some(worst) => format!(
            "Over the lowest {} above 0, the relative error is {:.2e} on average and {worst:.2e} at worst.",
            counted(errors.len(), "eigenvalue"),
            errors.iter().sum::<f64>() / errors.len() as f64,
        ),
    });
}
