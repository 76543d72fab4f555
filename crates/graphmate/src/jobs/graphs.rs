use graphmate_graph::{Attributes, Graph, NoisyCopy, Storage};
use graphmate_io::{FileReport, counted};
use graphmate_metrics::share;
use serde_json::json;

use crate::summary::{Summary, percent};

/// A graph's size, degrees, components and weights.
pub fn describe_graph(graph: &Graph, attributes: &Attributes<'_>) -> Summary {
    let mut summary = Summary::default();
    attributes.features.iter().for_each(|features| summary.set("features", features.width()));
    for column in attributes.fields.iter().flat_map(|fields| fields.columns()) {
        let values = match column.storage() {
            Storage::Text => "text",
            Storage::Whole => "whole numbers",
            Storage::Number => "numbers",
            Storage::Date => "dates",
        };
        let rows = counted(graph.nodes().filter(|&node| column.first(node).is_some()).count(), "record");
        summary.say(format!("The column {:?} has {values} for {rows}.", column.name()));
    }

    let (nodes, edges) = (graph.node_count(), graph.edge_count());
    if edges == 0 && attributes.fields.is_some() {
        summary.set_all(json!({ "nodes": nodes, "edges": edges }));
        return summary;
    }
    let mut degrees: Vec<usize> = graph.nodes().map(|node| graph.degree(node)).collect();
    degrees.sort_unstable();
    let (least, median, most) = (degrees[0], degrees[nodes / 2], degrees[nodes - 1]);
    let (mean, isolated) = (share(2.0 * edges as f64, nodes), degrees.partition_point(|&degree| degree == 0));
    summary.say(format!(
        "Degrees run from {least} to {most}, with a median of {median} and a mean of {mean:.2}."
    ));
    let components = graph.components();
    let (count, largest) = (components.members.len(), components.largest().len());
    summary.say(match count {
        1 => "The graph is connected.".into(),
        _ => format!(
            "It has {}, with {}. The largest holds {} ({}).",
            counted(count, "component"),
            counted(isolated, "isolated node"),
            counted(largest, "node"),
            percent(share(largest as f64, nodes))
        ),
    });
    summary.set_all(json!({
            "nodes": nodes, "edges": edges, "weighted": graph.is_weighted(), "isolated_nodes": isolated,
            "min_degree": least, "median_degree": median, "mean_degree": mean, "max_degree": most,
            "components": count, "largest_component": largest, "directed": graph.is_directed(),
            "typed_edges": graph.typed_edge_count(), "edge_types": graph.relations().map_or(0, |types| types.len()),
        }));
    if graph.is_weighted() && edges > 0 {
        let weights = graph.typed_edges().map(|edge| edge.weight);
        let (low, high) = (weights.clone().fold(f32::MAX, f32::min), weights.fold(f32::MIN, f32::max));
        summary.say(format!("Weights run from {low} to {high}."));
        summary.set_all(json!({ "min_weight": low, "max_weight": high }));
    }
    summary
}

/// Adds how each of the files was read, if it is a table.
pub fn describe_plans(files: &[FileReport], summary: &mut Summary) {
    let plans = Vec::from_iter(files.iter().filter_map(|file| Some((&file.file, file.plan.as_ref()?))));
    plans.iter().for_each(|(file, plan)| summary.say(format!("The plan for {file}: {plan}.")));
    summary.set("plans", std::collections::BTreeMap::from_iter(plans));
}

/// The size of a noisy copy.
pub fn describe_copy(copy: &NoisyCopy) -> Summary {
    let (nodes, edges) = (copy.graph.node_count(), copy.graph.edge_count());
    let mut summary = Summary::default();
    summary.say(format!("The copy has {} and {}.", counted(nodes, "node"), counted(edges, "edge")));
    summary.set_all(json!({ "nodes": nodes, "edges": edges }));
    summary
}
