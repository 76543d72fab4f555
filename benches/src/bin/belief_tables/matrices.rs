//! Complete weighted graphs, such as correlations and distances, where the weights alone tell the nodes apart.

use graphmate::graph::{Edge, EdgeSchema};
use graphmate::prelude::*;
use graphmate_benches::{Dice, Result};

use crate::draft::Draft;
use crate::setting::Case;

/// Each way to draw the weights, with one in how many draws it gets.
pub(crate) const LAWS: [(&str, u64); 4] = [("random", 4), ("correlations", 2), ("distances", 2), ("grid", 6)];

/// Two observations of one system, or of two that were drawn by one law.
pub(crate) fn case(name: &str, dice: &Dice, law: &str) -> Result<Case> {
    let (nodes, noise) = (dice.scale(16.0, 240.0) as u32, dice.scale(0.02, 1.0));
    let (axes, is_unrelated) = (dice.scale(2.0, 24.0) as usize, law != "grid" && dice.chance(0.2));
    let (lost, seed) = (dice.pick(&[0.0, 0.0, 0.05, 0.2]), dice.bits());
    let least = if law == "correlations" { dice.pick(&[0.0, 0.0, 0.1]) } else { 0.0 };
    let bell = |dice: &Dice| 2.0 * (dice.share() + dice.share() + dice.share() - 1.5);
    let of = |a: u32, b: u32| Dice::new(seed ^ (u64::from(a) << 32 | u64::from(b)));
    let observe = |first: u32| -> Result<(Graph, Vec<u32>)> {
        let entities = Vec::from_iter((first..first + nodes).filter(|_| !dice.chance(lost)));
        let place = |&entity: &u32| -> Vec<f64> {
            let (own, side) = (&of(entity, entity), nodes.isqrt());
            match law {
                "grid" => {
                    [entity / side, entity % side].map(|at| f64::from(at) + noise / 5.0 * bell(dice)).into()
                }
                "distances" => (0..axes).map(|_| bell(own) + noise / 3.0 * bell(dice)).collect(),
                // Each follows a few of the causes, and some follow none.
                _ => (0..axes).map(|_| bell(own) * f64::from(own.chance(3.0 / axes as f64))).collect(),
            }
        };
        let places: Vec<Vec<f64>> = entities.iter().map(place).collect();
        let weight = |a: usize, b: usize| {
            let sum = |a: usize, b: usize, term: fn(f64, f64) -> f64| -> f64 {
                places[a].iter().zip(&places[b]).map(|(&x, &y)| term(x, y)).sum()
            };
            let product = |a, b| sum(a, b, |x, y| x * y);
            match law {
                "random" => bell(&of(entities[a], entities[b])) + noise * bell(dice),
                "correlations" => {
                    product(a, b) / ((1.0 + product(a, a)) * (1.0 + product(b, b))).sqrt()
                        + noise / 5.0 * bell(dice)
                }
                _ => sum(a, b, |x, y| (x - y).powi(2)).sqrt(),
            }
        };
        let edge = |from: usize, to: usize| Edge {
            from: from as u32,
            to: to as u32,
            directed: false,
            relation: 0,
            weight: weight(from, to) as f32,
        };
        let edges = (0..entities.len()).flat_map(|from| (0..from).map(move |to| edge(from, to)));
        let edges = Vec::from_iter(edges.filter(|edge| edge.weight.abs() > least));
        let schema = EdgeSchema::default().with_weights(true);
        Ok((Graph::from_typed_edges(entities.len(), edges.iter().copied(), schema)?, entities))
    };
    let (source, target) = (observe(0)?, observe(if is_unrelated { nodes } else { 0 })?);
    let relation = if is_unrelated { "unrelated".into() } else { format!("lost {lost}, noise {noise:.2}") };
    let words = vec![format!("{nodes} nodes, {axes} axes"), relation];
    let given = dice.pick(&["", "", "", "", "anchors", "anchors", "prior", "text", "features"]);
    Draft { dice, graphs: [source.0, target.0], entities: [source.1, target.1], words }.case(name, given, 0)
}
