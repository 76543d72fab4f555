//! Random graphs of many shapes.

use graphmate::prelude::*;
use graphmate_benches::{Dice, Result};

/// Makes a graph of about so many nodes, and with about this average degree if the shape allows.
pub(crate) type Shape = fn(usize, f64, &Dice) -> Result<Graph>;

pub(crate) const SHAPES: [(&str, Shape); 11] = [
    ("power-law", |nodes, degree, dice| {
        Ok(generate::chung_lu(nodes, degree, 2.1 + dice.share(), dice.bits())?)
    }),
    ("uniform", |nodes, degree, dice| Ok(generate::erdos_renyi(nodes, degree, dice.bits())?)),
    ("communities", |nodes, degree, dice| {
        let size = (dice.scale(1.2, 5.0) * degree).min(nodes as f64 / 2.0) as usize;
        Ok(generate::planted_communities(nodes / size, size, degree, degree / 6.0, dice.bits())?)
    }),
    ("mesh", |nodes, degree, dice| near_points(nodes, degree + 3.0, 2, dice)),
    ("band", |nodes, degree, dice| near_points(nodes, degree + 6.0, 1, dice)),
    ("small-world", small_world),
    ("tree", tree),
    ("lattice", |nodes, _, dice| {
        let rows = (nodes.isqrt() - dice.below(nodes.isqrt() / 2) as usize).max(2);
        Ok(generate::grid(rows, nodes / rows)?)
    }),
    ("teams", teams),
    ("two-mode", two_mode),
    ("mirror", mirror),
];

/// Points in a square or on a line, joined if they are close.
fn near_points(nodes: usize, degree: f64, axes: usize, dice: &Dice) -> Result<Graph> {
    let points: Vec<[f64; 2]> =
        (0..nodes).map(|_| [dice.share(), dice.share() * (axes - 1) as f64]).collect();
    let share = degree / nodes as f64;
    let reach = if axes == 1 { share / 2.0 } else { (share / std::f64::consts::PI).sqrt() };
    let are_close = |&(a, b): &(u32, u32)| {
        let [a, b] = [a, b].map(|node| points[node as usize]);
        (a[0] - b[0]).hypot(a[1] - b[1]) < reach
    };
    Ok(Graph::from_edges(nodes, pairs_below(nodes as u32).filter(are_close))?)
}

fn pairs_below(end: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..end).flat_map(|a| (0..a).map(move |b| (a, b)))
}

/// A ring of near neighbours, with some edges led elsewhere.
fn small_world(nodes: usize, degree: f64, dice: &Dice) -> Result<Graph> {
    let (reach, astray) = (2.max(degree as u32 / 2), dice.scale(0.01, 0.3));
    let edge = |node: u32, step: u32| {
        (node, if dice.chance(astray) { dice.below(nodes) } else { (node + step) % nodes as u32 })
    };
    let edges = (0..nodes as u32).flat_map(|node| (1..=reach).map(move |step| edge(node, step)));
    Ok(Graph::from_edges(nodes, edges.collect::<Vec<_>>())?)
}

/// From bushy, with hubs, to long and thin.
fn tree(nodes: usize, _: f64, dice: &Dice) -> Result<Graph> {
    let lean = dice.scale(0.1, 3.0);
    let edges = (1..nodes as u32).map(|node| (node, (f64::from(node - 1) * dice.share().powf(lean)) as u32));
    Ok(Graph::from_edges(nodes, edges.collect::<Vec<_>>())?)
}

/// The low numbers are the busy ones.
fn busy(nodes: usize, dice: &Dice) -> u32 {
    ((nodes - 1) as f64 * dice.share().powi(2)) as u32
}

/// Overlapping cliques, as co-authors form.
fn teams(nodes: usize, degree: f64, dice: &Dice) -> Result<Graph> {
    let mut edges = Vec::new();
    while (2 * edges.len()) < (degree * nodes as f64) as usize {
        let first = dice.below(nodes);
        let member = |_| match dice.chance(0.7) {
            true => (first + dice.below(12)) % nodes as u32,
            false => busy(nodes, dice),
        };
        let team: Vec<u32> = (0..dice.scale(2.0, 9.0) as usize).map(member).collect();
        edges.extend(pairs_below(team.len() as u32).map(|(a, b)| (team[a as usize], team[b as usize])));
    }
    Ok(Graph::from_edges(nodes, edges)?)
}

/// Many customers and few products, which makes many twins.
fn two_mode(nodes: usize, degree: f64, dice: &Dice) -> Result<Graph> {
    let products = nodes / 4;
    let bought =
        |customer: u32| (0..dice.scale(1.0, degree) as usize).map(move |_| (customer, busy(products, dice)));
    Ok(Graph::from_edges(nodes, (products as u32..nodes as u32).flat_map(bought).collect::<Vec<_>>())?)
}

/// Two halves that nearly mirror each other.
fn mirror(nodes: usize, degree: f64, dice: &Dice) -> Result<Graph> {
    let (half, lost) = (nodes / 2, dice.scale(0.02, 0.3));
    let (inner, shift) = (generate::chung_lu(half, degree, 2.8, dice.bits())?, half as u32);
    let across = generate::erdos_renyi(half, degree / 6.0, dice.bits())?;
    let inner = inner.edges().flat_map(|(a, b)| [(a, b), (a + shift, b + shift)]);
    let across = across.edges().flat_map(|(a, b)| [(a, b + shift), (a + shift, b)]);
    Ok(Graph::from_edges(2 * half, inner.chain(across).filter(|_| !dice.chance(lost)).collect::<Vec<_>>())?)
}

/// The part of a real graph that a fire reaches from a random node.
pub(crate) fn part_of(graph: &Graph, nodes: usize, dice: &Dice) -> Result<Graph> {
    let (mut reached, mut is_reached, mut next) = (Vec::new(), vec![false; graph.node_count()], 0);
    while reached.len() < nodes.min(graph.node_count()) {
        let start = [dice.below(graph.node_count())];
        let around = reached.get(next).map_or(&start[..], |&node| graph.neighbors(node));
        next = reached.len().min(next + 1);
        let burning = around.iter().filter(|_| dice.chance(0.7)).take(20);
        reached.extend(burning.filter(|&&node| !std::mem::replace(&mut is_reached[node as usize], true)));
    }
    Ok(graph.subgraph(&reached)?)
}

/// Pages that follow each other in one half of a crawl. Few of them can be told apart, so it takes several for each node asked for.
pub(crate) fn sites(crawl: &Graph, nodes: usize, is_second_half: bool, dice: &Dice) -> Result<Graph> {
    let (pages, half) = (4 * nodes, crawl.node_count() / 2);
    let first = dice.below(half - pages) + (half * usize::from(is_second_half)) as u32;
    Ok(crawl.subgraph(&Vec::from_iter(first..first + pages as u32))?)
}
