use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use graphmate::graph::Graph;
use graphmate::io::{Content, limits};
use graphmate::jobs::{self, DEFAULT_TOP_K};
use graphmate::similarity::{self, IndexMethod, SimilarityOptions};

use crate::Result;
use crate::options::{Common, Tuning, count};
use crate::session::Session;

const EXAMPLE: &str = "\
Examples:
  graphmate similarity network.edges --top-k 5 --skip-edges -o likely-links.tsv
  graphmate similarity network.edges --index jaccard --threshold 0.5";

/// Score pairs of nodes by the neighbors that they share
#[derive(Args)]
#[command(after_help = EXAMPLE, allow_negative_numbers = true)]
pub(crate) struct Similarity {
    /// The graph, whose edge weights play no part
    graph: PathBuf,
    /// The index to compute
    #[arg(long, visible_alias = "method", default_value = "adamic-adar", value_parser = PossibleValuesParser::new(IndexMethod::NAMES))]
    index: String,
    /// Score the pairs in this file
    #[arg(long, value_name = "FILE", group = "pairs_wanted", conflicts_with = "skip_edges")]
    pairs: Option<PathBuf>,
    /// List each node's K best partners [default: 10]
    #[arg(long, value_name = "K", group = "pairs_wanted", value_parser = count)]
    top_k: Option<usize>,
    /// List once each pair that shares a neighbor and scores at least this
    #[arg(long, value_name = "SCORE", group = "pairs_wanted")]
    threshold: Option<f64>,
    /// Leave out the pairs that are already joined
    #[arg(long)]
    skip_edges: bool,
    /// Do not count nodes of a higher degree as common neighbors
    #[arg(long, value_name = "DEGREE")]
    hub_limit: Option<usize>,
    /// The base of adamic-adar's logarithm [default: e]
    #[arg(long, value_name = "BASE")]
    base: Option<f64>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl Similarity {
    pub(crate) fn run(self) -> Result {
        let inputs = [&self.graph].into_iter().chain(&self.pairs).chain(&self.tuning.config);
        let session = Session::start(&self.common, Content::Table, inputs)?;
        let index =
            jobs::similarity_index(self.index.parse()?, self.base).map_err(|error| format!("--{error}"))?;
        let options = self.options()?;
        let graph = session.reader.graph(&self.graph)?;
        self.top_k.iter().try_for_each(|&top_k| limits::check_top_k(top_k, [graph.node_count(); 2]))?;
        let similarity = similarity::Similarity::with_options(&graph, &index, options)?;

        let written = if let Some(path) = &self.pairs {
            let pairs = session.reader.node_pairs(path, &graph)?;
            let scores = similarity.pairs(&pairs)?;
            write(&session, &graph, pairs.iter().zip(scores).map(|(&(a, b), score)| (a, b, score)))?
        } else if self.threshold.is_some() {
            write(
                &session,
                &graph,
                similarity.all_pairs().map(|pair| (pair.source, pair.target, pair.score)),
            )?
        } else {
            let best = similarity.top_k_with(self.top_k.unwrap_or(DEFAULT_TOP_K), &session.progress)?;
            write(&session, &graph, best.entries().map(|(a, (b, score))| (a, b, score)))?
        };

        session.finish(&jobs::describe_similarity(&graph, &index, written))
    }

    fn options(&self) -> Result<SimilarityOptions> {
        let configured = self.tuning.parameters(SimilarityOptions::default())?;
        Ok(SimilarityOptions {
            threshold: self.threshold.unwrap_or(configured.threshold),
            skip_edges: self.skip_edges || configured.skip_edges,
            hub_limit: self.hub_limit.or(configured.hub_limit),
            ..configured
        })
    }
}

/// Writes `(source, target, score)` as they come, and counts them.
fn write(
    session: &Session,
    graph: &Graph,
    mut pairs: impl Iterator<Item = (u32, u32, f64)>,
) -> Result<usize> {
    let mut written = 0;
    session.output().write_table(&["source", "target", "score"], |table| {
        pairs.try_for_each(|(source, target, score)| {
            written += 1;
            table.text(&graph.name(source)).text(&graph.name(target)).number(score).end_row()
        })
    })?;
    Ok(written)
}
