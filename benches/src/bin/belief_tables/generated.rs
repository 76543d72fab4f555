//! Pairs with random sizes, noise and evidence, some of which misleads. Their truth is complete.

use graphmate::graph::{NoisyCopy, SparseMatrix};
use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::{Blocks, Dice, Result};

use crate::copies::originals;
use crate::draft::Draft;
use crate::setting::Case;

/// Draws a pair from the graphs that `shape` makes of a number of nodes and an average degree. If asked for
/// another, it makes one that has no node in common with the first.
pub(crate) fn case(
    name: &str,
    dice: &Dice,
    shape: &dyn Fn(usize, f64, bool) -> Result<Graph>,
) -> Result<Case> {
    let nodes = dice.scale(16.0, 1600.0) as usize;
    let degree = dice.scale(3.0, 24.0).min(nodes as f64 / 4.0);
    let given = dice.pick(&["", "", "", "", "anchors", "anchors", "prior", "names", "text", "features"]);
    // In these shapes, names that moved on by a step would fit as well as the true ones.
    let is_regular = ["lattice", "small-world"].iter().any(|shape| name.starts_with(shape));
    let given = if is_regular && given == "names" { "" } else { given };
    let is_described = !["", "anchors"].contains(&given);
    // Any two lattices are related.
    let is_unrelated = given != "anchors" && !name.starts_with("lattice") && dice.chance(0.2);
    let remove_edges: f64 = match is_described && dice.chance(0.3) {
        true => dice.pick(&[0.6, 0.8, 0.95, 0.99]),
        false => dice.pick(&[0.01, 0.02, 0.05, 0.05, 0.1, 0.1, 0.15, 0.2, 0.3, 0.4]),
    };
    let remove_nodes = dice.pick(&[0.0, 0.0, 0.0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45]);
    let add_edges = dice.pick(&[0.0, 0.0, remove_edges.min(0.3) * (1.0 - remove_edges)]);
    let noise = |seed| Noise { remove_edges, add_edges, remove_nodes, seed };

    let (detail, first) =
        (dice.pick(&["", "", "", "", "", "directed", "typed", "weighted"]), shape(nodes, degree, false)?);
    let second = match is_unrelated {
        false => first.clone(),
        // A larger or denser stranger has room for many of the other graph's edges.
        true => {
            let nodes = (nodes as f64 * dice.pick(&[1.0, 1.0, 0.6, 1.5])) as usize;
            shape(
                nodes.max(16),
                (degree * dice.pick(&[1.0, 1.0, 0.6, 1.7])).clamp(3.0, 4f64.max(nodes as f64 / 4.0)),
                true,
            )?
        }
    };
    let offsets = [0, if is_unrelated { first.node_count() as u32 } else { 0 }];
    let (shared, is_lopsided) = (dice.bits(), dice.chance(0.2));
    let copy = |side: usize, graph: &Graph| -> Result<(Graph, Vec<u32>)> {
        let detailed = detailed(graph, detail, hash(shared, offsets[side].into()), dice)?;
        let noise = if is_lopsided && side == 1 { Noise::default() } else { noise(dice.bits()) };
        let copy = noise.apply(&detailed)?;
        let entities = originals(&copy).into_iter().map(|original| original + offsets[side]).collect();
        Ok((copy.graph, entities))
    };
    let (source, target) = (copy(0, &first)?, copy(1, &second)?);
    let relation =
        if is_unrelated { "unrelated".into() } else { format!("lost {remove_edges} {remove_nodes}") };
    let words = vec![format!("{nodes} x {degree:.0}"), relation, detail.into()];
    Draft { dice, graphs: [source.0, target.0], entities: [source.1, target.1], words }
        .case(name, given, offsets[1])
}

/// Two graphs that were drawn apart by one law, which chance alone makes alike. They may come with a
/// useless prior, or with their nodes' numbers as a feature.
pub(crate) fn strangers(name: &str, dice: &Dice) -> Result<Case> {
    let nodes = dice.scale(16.0, 1000.0) as usize;
    let (degree, exponent) =
        (dice.scale(4.0, 24.0).min(nodes as f64 / 2.0), dice.pick(&[2.2, 2.5, 3.0, 100.0]));
    let graph = || generate::chung_lu(nodes, degree, exponent, dice.bits());
    let entities = [0, nodes as u32].map(|first| Vec::from_iter(first..first + nodes as u32));
    let given = dice.pick(&["", "", "prior", "numbers"]);
    let words = vec![format!("{nodes} x {degree:.0}"), format!("exponent {exponent}")];
    Draft { dice, graphs: [graph()?, graph()?], entities, words }.case(name, given, 0)
}

/// Two small dense graphs that were drawn apart and named alike, where chance conserves many of the names' edges.
pub(crate) fn dense_strangers(name: &str, dice: &Dice) -> Result<Case> {
    let nodes = dice.scale(24.0, 200.0) as usize;
    let degree = nodes as f64 * dice.scale(0.15, 0.6);
    let graph = || generate::erdos_renyi(nodes, degree, dice.bits());
    let namesakes = SparseMatrix::build(nodes, nodes, |node, row| row.push((node as u32, 1.0)));
    let problem = Problem::new(graph()?, graph()?).with_prior(namesakes)?;
    Ok(Case::new(name, &format!("{nodes} x {degree:.0}, prior"), problem, Truth::new([]).complete()))
}

/// A few nodes with telling texts or a right prior, in a ring, a path or a tree that says little by itself.
pub(crate) fn few_nodes(name: &str, dice: &Dice) -> Result<Case> {
    let nodes = dice.scale(6.0, 40.0) as usize;
    let graph = match dice.below(3) {
        0 => generate::cycle(nodes)?,
        1 => generate::path(nodes)?,
        _ => generate::random_tree(nodes, dice.bits())?,
    };
    let remove_edges = dice.pick(&[0.0, 0.0, 0.1]);
    let copy = || Noise { remove_edges, seed: dice.bits(), ..Noise::default() }.apply(&graph);
    of_copies(name, dice, [copy()?, copy()?], format!("{nodes} x 2"), dice.pick(&["text", "truth"]))
}

/// Two small descriptions of one field, which share some named nodes and few of the edges among those.
pub(crate) fn schemas(name: &str, dice: &Dice) -> Result<Case> {
    let (nodes, remove_nodes) = (dice.scale(30.0, 200.0), dice.pick(&[0.4, 0.6, 0.75]));
    let remove_edges = dice.pick(&[0.6, 0.8, 0.9]);
    let degree = dice.scale(2.5, 5.0) / (1.0 - remove_nodes) / (1.0 - remove_edges);
    let field = generate::chung_lu((nodes / (1.0 - remove_nodes)) as usize, degree, 2.5, dice.bits())?;
    let copy = || Noise { remove_nodes, remove_edges, seed: dice.bits(), ..Noise::default() }.apply(&field);
    let words = format!("{nodes:.0} nodes, lost {remove_edges} {remove_nodes}");
    of_copies(name, dice, [copy()?, copy()?], words, "text")
}

/// Two shops that sell the same known goods to different customers.
pub(crate) fn shops(name: &str, dice: &Dice) -> Result<Case> {
    let goods = dice.scale(20.0, 200.0) as u32;
    let (customers, basket) = ((f64::from(goods) * dice.scale(2.0, 12.0)) as u32, dice.scale(2.0, 6.0));
    let taste = dice.scale(1.0, 3.0);
    let shop = |_| {
        let good = || (f64::from(goods) * dice.share().powf(taste)) as u32;
        let bought =
            |customer| (0..dice.scale(1.0, 2.0 * basket) as usize).map(move |_| (goods + customer, good()));
        Graph::from_edges((goods + customers) as usize, Vec::from_iter((0..customers).flat_map(bought)))
    };
    let entities = [0, customers]
        .map(|first| Vec::from_iter((0..goods).chain((0..customers).map(|at| goods + first + at))));
    let words = vec![format!("{goods} goods, {customers} x {basket:.0}")];
    Draft { dice, graphs: [shop(0)?, shop(1)?], entities, words }.case(name, "truth", 0)
}

/// Two copies of a sparse graph with many small components, so damaged that its edges barely beat chance.
pub(crate) fn worn(name: &str, dice: &Dice, graph: &Graph) -> Result<Case> {
    let (remove_edges, remove_nodes) = (dice.scale(0.12, 0.3), dice.pick(&[0.0, 0.05, 0.1]));
    let copy = || Noise { remove_edges, remove_nodes, seed: dice.bits(), ..Noise::default() }.apply(graph);
    of_copies(name, dice, [copy()?, copy()?], format!("lost {remove_edges:.2} {remove_nodes}"), "")
}

/// Two copies of one graph, with what is `given` of them.
fn of_copies(name: &str, dice: &Dice, copies: [NoisyCopy; 2], words: String, given: &str) -> Result<Case> {
    let entities = copies.each_ref().map(originals);
    Draft { dice, graphs: copies.map(|copy| copy.graph), entities, words: vec![words] }.case(name, given, 0)
}

/// Two observations of people who mostly meet within their groups, with some anchors.
pub(crate) fn contacts(name: &str, dice: &Dice, model: Blocks) -> Result<Case> {
    let ([source, target], truth) = model.draw(dice.bits())?;
    let share = dice.pick(&[0.0, 0.1, 0.1, 0.3, 0.3, 0.6]);
    let words = format!(
        "{} x {}, anchors, {share}",
        source.node_count(),
        2 * source.edge_count() / source.node_count()
    );
    let anchors = &truth[..(share * truth.len() as f64) as usize];
    let problem = Problem::new(source, target).with_anchors(anchors)?;
    Ok(Case::new(name, &words, problem, Truth::new(truth.clone()).without_anchors(anchors).complete()))
}

/// A large damaged grid with a few anchors, which many shifts fit nearly as well as the truth.
pub(crate) fn wide_lattice(name: &str, dice: &Dice) -> Result<Case> {
    let side = dice.scale(30.0, 70.0) as usize;
    let grid = generate::grid(side, side)?;
    let copy =
        Noise { remove_edges: dice.scale(0.01, 0.05), seed: dice.bits(), ..Noise::default() }.apply(&grid)?;
    let anchors = Vec::from_iter(copy.truth.iter().copied().step_by(dice.scale(10.0, 1000.0) as usize));
    let words = format!("{} x 4, anchors, {}", side * side, anchors.len());
    let truth = Truth::new(copy.truth).without_anchors(&anchors).complete();
    Ok(Case::new(name, &words, Problem::new(grid, copy.graph).with_anchors(&anchors)?, truth))
}

/// Two slightly damaged copies of a grid, with nothing to hold them in place.
pub(crate) fn bare_lattice(name: &str, dice: &Dice) -> Result<Case> {
    let ([rows, columns], remove_edges) =
        ([0; 2].map(|_| dice.scale(10.0, 36.0) as usize), dice.scale(0.01, 0.08));
    let grid = generate::grid(rows, columns)?;
    let copy = || Noise { remove_edges, seed: dice.bits(), ..Noise::default() }.apply(&grid);
    of_copies(name, dice, [copy()?, copy()?], format!("{} x 4, lost {remove_edges:.2} 0", rows * columns), "")
}

/// Graphs with the same texts, where the edges either speak against all of those pairs or fit any pairs.
pub(crate) fn texts_alone(name: &str, dice: &Dice) -> Result<Case> {
    let (nodes, degree) = (dice.scale(16.0, 1000.0) as usize, dice.scale(4.0, 14.0));
    // The few edges of small graphs, such as two schemas, may well disagree where the texts are right.
    let is_misled = nodes > 120;
    let graph = |_| match is_misled {
        true => generate::chung_lu(nodes, degree, 2.5, dice.bits()),
        false => generate::clique(nodes),
    };
    let remove_edges = if is_misled { 0.0 } else { dice.pick(&[0.0, 0.02, 0.05, 0.1]) };
    let copy = |side| {
        Noise { remove_nodes: 0.1, remove_edges, seed: dice.bits(), ..Noise::default() }.apply(&graph(side)?)
    };
    let copies = [copy(0)?, copy(1)?];
    let entities = copies.each_ref().map(originals);
    let words = vec![format!("{nodes} x {degree:.0}"), (if is_misled { "misled" } else { "clique" }).into()];
    let mut case =
        Draft { dice, graphs: copies.map(|copy| copy.graph), entities, words }.case(name, "text", 0)?;
    if is_misled {
        case.truth = Truth::new([]).complete();
    }
    Ok(case)
}

/// The graph with directions, types or weights, which are drawn from `seed` but for some noise in the weights.
fn detailed(graph: &Graph, detail: &str, seed: u64, dice: &Dice) -> Result<Graph> {
    let weighted = |(a, b): (u32, u32)| {
        let own = Dice::new(hash(hash(seed, a.into()), b.into()));
        (a, b, (own.scale(1.0, 30.0) * dice.scale(1.0, 4.0)).round() as f32)
    };
    Ok(match detail {
        "directed" => generate::random_directions(graph, seed),
        "typed" => generate::random_types(graph, 2 + (seed % 10) as usize, seed)?,
        "weighted" => {
            Graph::from_weighted_edges(graph.node_count(), graph.edges().map(weighted).collect::<Vec<_>>())?
        }
        _ => graph.clone(),
    })
}
