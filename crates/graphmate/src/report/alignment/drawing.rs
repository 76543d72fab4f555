//! Draws a region in both graphs, with each match at the same place.

use std::f64::consts::TAU;

use graphmate_graph::{Graph, Side};
use graphmate_io::counted;
use maud::{Markup, html};

use super::cells::shortened;
use super::region::{Joint, Region};
use crate::report::page::{Result, figure};
use crate::summary::{Assessment, without_namespace};

const SIZE: [f64; 2] = [540.0, 400.0];
const MARGIN: [f64; 2] = [50.0, 28.0];
const LAYOUT_STEPS: usize = 300;
const LABEL_LENGTH: usize = 14;

pub(super) fn draw(assessment: &Assessment<'_>) -> Result<Markup> {
    let graphs = assessment.problem().graphs();
    let region = Region::best(assessment.alignment(), graphs)?;
    if region.pairs.is_empty() {
        return Ok(html! { p { "No edge is conserved, so there is nothing to draw." } });
    }
    let places = layout(&region);
    let conserved = region.edges.iter().filter(|edge| edge.is_conserved).count();
    let panel = |side: Side, title: &str| {
        let lost = region.edges.iter().filter(|edge| edge.present[side]).count() - conserved;
        let caption = format!("Dashed orange: {} that the {} lacks.", counted(lost, "edge"), side.other());
        figure(title, network(&region, &places, graphs[side], side), &caption)
    };
    Ok(html! {
        p.muted {
            (counted(region.pairs.len(), "match")) " around the best-conserved one, with "
            (counted(conserved, "conserved edge")) " in blue. Matched nodes stand at the same place \
             in both drawings. Other regions may agree less."
        }
        div.figures { (panel(Side::Source, "Source")) (panel(Side::Target, "Target")) }
    })
}

fn network(region: &Region, places: &[[f64; 2]], graph: &Graph, side: Side) -> Markup {
    html! {
        svg.network viewBox={ "0 0 " (SIZE[0]) " " (SIZE[1]) } role="img" aria-label="Matched nodes and their edges" {
            @for &Joint { ends: [a, b], is_conserved, .. } in region.edges.iter().filter(|edge| edge.present[side]) {
                line class=(if is_conserved { "conserved" } else { "lost" })
                    x1=(places[a][0]) y1=(places[a][1]) x2=(places[b][0]) y2=(places[b][1]) {}
            }
            @for (pair, &[x, y]) in region.pairs.iter().zip(places) {
                @let name = graph.name(pair[side]);
                g {
                    title { (name) }
                    circle cx=(x) cy=(y) r="4.5" {}
                    text x=(x) y=(y - 8.0) { (shortened(without_namespace(&name), LABEL_LENGTH)) }
                }
            }
        }
    }
}

/// Places the nodes so that their distances on the page follow those in the graph (stress majorization).
fn layout(region: &Region) -> Vec<[f64; 2]> {
    let count = region.pairs.len();
    let hops = hop_counts(region);
    let on_circle = |node: usize| <[f64; 2]>::from((TAU * node as f64 / count as f64).sin_cos());
    let mut places: Vec<[f64; 2]> = (0..count).map(on_circle).collect();
    for node in (0..count).cycle().take(LAYOUT_STEPS * count) {
        let (mut pull, mut total) = ([0.0; 2], 0.0);
        for other in (0..count).filter(|&other| other != node) {
            let apart = [0, 1].map(|axis| places[node][axis] - places[other][axis]);
            let (wanted, weight) = (hops[node][other], hops[node][other].powi(-2));
            let stretch = wanted / apart[0].hypot(apart[1]).max(1e-9);
            pull = [0, 1].map(|axis| pull[axis] + weight * (places[other][axis] + stretch * apart[axis]));
            total += weight;
        }
        places[node] = pull.map(|sum| sum / total);
    }
    for axis in 0..2 {
        let values = places.iter().map(|place| place[axis]);
        let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        let scale = (SIZE[axis] - 2.0 * MARGIN[axis]) / (high - low).max(1.0);
        for place in &mut places {
            place[axis] = (SIZE[axis] / 2.0 + scale * (place[axis] - low.midpoint(high))).round();
        }
    }
    places
}

/// The length of the shortest path between every two nodes of the region, which is connected.
fn hop_counts(region: &Region) -> Vec<Vec<f64>> {
    let count = region.pairs.len();
    let mut hops = vec![vec![count as f64; count]; count];
    for &Joint { ends: [a, b], .. } in &region.edges {
        (hops[a][b], hops[b][a]) = (1.0, 1.0);
    }
    for via in 0..count {
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            hops[a][b] = hops[a][b].min(hops[a][via] + hops[via][b]);
        }
    }
    hops
}
