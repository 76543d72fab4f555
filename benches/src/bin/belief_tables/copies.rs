//! Noisy copies of a graph.

use graphmate::graph::NoisyCopy;
use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::{Pair, Result};

/// A file, or a number of nodes for a power-law graph.
pub(crate) fn graph(name: &str, seed: u64) -> Result<Graph> {
    Ok(match name.parse() {
        Ok(nodes) => generate::power_law(nodes, seed)?,
        Err(_) => read_graph(name)?,
    })
}

pub(crate) fn copies(name: &str, noise: [Noise; 2], weight_noise: Option<f32>) -> Result<Pair> {
    let original = graph(name, 1)?;
    let (source, target) = (noise[0].apply(&original)?, noise[1].apply(&original)?);
    let in_target = |node: u32| target.truth.binary_search_by_key(&node, |pair| pair.0).ok();
    let pairs =
        source.truth.iter().filter_map(|&(node, copy)| Some((copy, target.truth[in_target(node)?].1)));
    let truth = Truth::new(pairs);
    let [source, target] = match weight_noise {
        Some(share) => [weighted(&source, share, 1)?, weighted(&target, share, 2)?],
        None => [source.graph, target.graph],
    };
    Ok(Pair::new(name, Problem::new(source, target), truth))
}

/// The node of the original graph that each node of a copy stands for.
pub(crate) fn originals(copy: &NoisyCopy) -> Vec<u32> {
    let mut originals = vec![0; copy.graph.node_count()];
    copy.truth.iter().for_each(|&(original, node)| originals[node as usize] = original);
    originals
}

/// The copy with weights that mix a draw for the original edge with one for this side, on a scale of its own.
fn weighted(copy: &NoisyCopy, own_share: f32, side: u64) -> Result<Graph> {
    let original = originals(copy);
    let edges = copy.graph.edges().map(|(a, b)| {
        let ends = [a, b].map(|end| u64::from(original[end as usize]));
        let draw =
            |stream| hash(hash(stream, ends[0].min(ends[1])), ends[0].max(ends[1])) as f32 / u64::MAX as f32;
        (a, b, side as f32 * ((1.0 - own_share) * draw(0) + own_share * draw(side)).exp())
    });
    Ok(Graph::from_weighted_edges(copy.graph.node_count(), edges)?)
}

#[cfg(all(feature = "landmark", feature = "trained"))]
pub(crate) fn plot_noise(graph: &Graph, svg: &std::path::Path) -> Result {
    use graphmate_benches::LinePlot;

    let aligners: [&dyn Aligner; 4] =
        [&Belief::default(), &Faros::default(), &GAlign::default(), &Regal::default()];
    let mut lines = Vec::new();
    for aligner in aligners {
        let point = |percent: f64| {
            let copy = Noise { remove_edges: percent / 100.0, ..Noise::default() }.apply(graph)?;
            let alignment = aligner.align(&Problem::new(graph, &copy.graph))?;
            Ok((percent, Truth::new(copy.truth).ranking(&alignment).hits_at(1)))
        };
        let points = [0.0, 5.0, 10.0, 20.0, 30.0, 40.0].into_iter().map(point).collect::<Result<_>>()?;
        lines.push((aligner.name().to_owned(), points));
    }
    let (title, x_label) = ("Finding a graph in a damaged copy", "Edges removed (%)");
    LinePlot { title, x_label, y_label: "Hits@1", lines, ..LinePlot::default() }.save(svg)
}
