//! The hidden layer in two dimensions.

use bhtsne::{Neighbor, tSNE};
use graphmate_classify::Prediction;
use graphmate_graph::{Graph, Matrix};
use graphmate_io::grouped;
use graphmate_linalg::nearest_rows;
use graphmate_linalg::random::hash;
use maud::{Markup, html};

use crate::report::page::Result;
use crate::report::page::figure;

const MOST_NODES: usize = 1500;
const FEWEST_NODES: usize = 4;
const PERPLEXITY: usize = 30;
const EPOCHS: usize = 500;
/// How coarsely far points are lumped together.
const THETA: f32 = 0.5;
const SIDE: f32 = 480.0;
const MARGIN: f32 = 10.0;
const COLORS: [&str; 10] = [
    "#2a6fb0", "#d9620f", "#2e8b57", "#805aa8", "#c8283c", "#17a5b8", "#b8a000", "#8c564b", "#e377c2",
    "#1c2430",
];
const OTHER_COLOR: &str = "#b4bcc6";

/// A sample of the nodes, placed by t-SNE and colored by label.
pub(super) fn picture(graph: &Graph, prediction: &Prediction) -> Result<Markup> {
    if graph.node_count() < FEWEST_NODES {
        return Ok(html! {});
    }
    let mut nodes: Vec<u32> = graph.nodes().collect();
    nodes.sort_by_cached_key(|&node| hash(0, node.into()));
    nodes.truncate(MOST_NODES);
    // The library's sums depend on the number of threads, and the page should not.
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let places = fitted(&one_thread.install(|| embed(prediction.embedding().select_rows(&nodes))));

    let mut labels: Vec<&str> = nodes.iter().map(|&node| prediction.label(node)).collect();
    labels.sort_unstable();
    let mut groups: Vec<&[&str]> = labels.chunk_by(|a, b| a == b).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let legend: Vec<(&str, &str)> = groups.iter().map(|group| group[0]).zip(COLORS).collect();
    let color =
        |label: &str| legend.iter().find(|entry| entry.0 == label).map_or(OTHER_COLOR, |entry| entry.1);
    let others = (groups.len() > legend.len()).then_some(("all others", OTHER_COLOR));

    let drawing = html! {
        svg viewBox=(format!("0 0 {SIDE} {SIDE}")) role="img" aria-label="The nodes, placed by t-SNE" {
            @for (&node, [x, y]) in nodes.iter().zip(places) {
                @let label = prediction.label(node);
                circle cx=(format!("{x:.1}")) cy=(format!("{y:.1}")) r="3" opacity="0.75" fill=(color(label)) {
                    title { (graph.name(node)) ": " (label) }
                }
            }
        }
        p { @for (label, color) in legend.iter().copied().chain(others) {
            span style=(format!("color: {color}")) { "●\u{a0}" } bdi { (label) } "\u{2003}"
        } }
    };
    let caption = format!(
        "The hidden layer of {} of {} nodes, laid flat by t-SNE and colored by predicted label. Near nodes \
         look alike to the model; the gaps between groups mean little. Point at a dot for its name.",
        grouped(nodes.len() as u64),
        grouped(graph.node_count() as u64),
    );
    Ok(figure("Embedding", drawing, &caption))
}

/// Two coordinates for each row. The start and the neighbors are given, since the library's own are random.
fn embed(mut rows: Matrix) -> Vec<f32> {
    rows.normalize_rows();
    let perplexity = PERPLEXITY.min((rows.rows() - 1) / 3);
    let nearest = nearest_rows(&rows, &rows, 3 * perplexity + 1);
    let others = |(own, found): (usize, &[(u32, f32)])| {
        let neighbors = found.iter().map(|&(index, distance)| Neighbor { index: index as usize, distance });
        neighbors.filter(|neighbor| neighbor.index != own).take(3 * perplexity).collect()
    };
    let neighbors: Vec<Vec<Neighbor<f32>>> = nearest.iter().enumerate().map(others).collect();
    let start: Vec<f32> =
        (0..2 * rows.rows() as u64).map(|at| 1e-4 * (hash(1, at) as f32 / u64::MAX as f32 - 0.5)).collect();
    let samples = vec![(); rows.rows()];
    let mut tsne = tSNE::<f32, (), 2>::new(&samples);
    tsne.perplexity(perplexity as f32).epochs(EPOCHS).initial_embedding(start);
    tsne.barnes_hut_with_neighbors(THETA, &neighbors).embedding()
}

/// The points, moved and stretched to fill the picture.
fn fitted(coordinates: &[f32]) -> Vec<[f32; 2]> {
    let points = coordinates.as_chunks::<2>().0;
    let ranges = [0, 1].map(|axis| {
        let values = points.iter().map(|point| point[axis]);
        (values.clone().fold(f32::INFINITY, f32::min), values.fold(f32::NEG_INFINITY, f32::max))
    });
    let place = |value: f32, (low, high): (f32, f32)| {
        MARGIN + (SIDE - 2.0 * MARGIN) * (value - low) / (high - low).max(f32::MIN_POSITIVE)
    };
    points.iter().map(|&[x, y]| [place(x, ranges[0]), place(y, ranges[1])]).collect()
}
