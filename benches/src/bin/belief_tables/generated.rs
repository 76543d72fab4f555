//! Pairs with random sizes, noise and evidence, some of which misleads. Their truth is complete.

use graphmate::align::Naming;
use graphmate::graph::{Matrix, NoisyCopy, SparseMatrix, Text};
use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::{Blocks, Result};

use crate::copies::originals;
use crate::setting::Case;
use crate::shapes::Dice;

/// A pair in the making. Each node stands for an entity, and the nodes of one entity are a true pair.
struct Draft<'a> {
    dice: &'a Dice,
    graphs: [Graph; 2],
    entities: [Vec<u32>; 2],
    /// What was drawn, for the table.
    words: Vec<String>,
}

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
    let words = vec![format!("{nodes} x {degree:.0}"), relation, detail.into(), given.into()];
    let mut draft = Draft { dice, graphs: [source.0, target.0], entities: [source.1, target.1], words };
    let problem = draft.problem(given, offsets[1])?;
    let truth = Truth::new(draft.true_pairs()).without_anchors(problem.anchors()).complete();
    draft.words.retain(|word| !word.is_empty());
    Ok(Case::new(name, &draft.words.join(", "), problem, truth))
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
    let words = vec![format!("{nodes} x {degree:.0}"), format!("exponent {exponent}"), given.into()];
    let mut draft = Draft { dice, graphs: [graph()?, graph()?], entities, words };
    let problem = draft.problem(given, nodes as u32)?;
    draft.words.retain(|word| !word.is_empty());
    Ok(Case::new(name, &draft.words.join(", "), problem, Truth::new([]).complete()))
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

/// Two copies of one graph, with what is `given` of them.
fn of_copies(name: &str, dice: &Dice, copies: [NoisyCopy; 2], words: String, given: &str) -> Result<Case> {
    let (entities, words) = (copies.each_ref().map(originals), vec![words, given.into()]);
    let mut draft = Draft { dice, graphs: copies.map(|copy| copy.graph), entities, words };
    let problem = draft.problem(given, 0)?;
    draft.words.retain(|word| !word.is_empty());
    Ok(Case::new(name, &draft.words.join(", "), problem, Truth::new(draft.true_pairs()).complete()))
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
    let mut draft = Draft { dice, graphs: copies.map(|copy| copy.graph), entities, words };
    let problem = draft.problem("text", 0)?;
    let truth = Truth::new(if is_misled { Vec::new() } else { draft.true_pairs() });
    Ok(Case::new(name, &draft.words.join(", "), problem, truth.complete()))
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

impl Draft<'_> {
    fn true_pairs(&self) -> Vec<(u32, u32)> {
        let place = |entity: &u32| self.entities[1].iter().position(|other| other == entity);
        (0..)
            .zip(&self.entities[0])
            .filter_map(|(source, entity)| Some((source, place(entity)? as u32)))
            .collect()
    }

    fn note(&mut self, choices: &[f64]) -> f64 {
        let choice = self.dice.pick(choices);
        self.words.push(choice.to_string());
        choice
    }

    /// The problem with what is `given`. The target's entities start from `offset`.
    fn problem(&mut self, given: &str, offset: u32) -> Result<Problem<'static>> {
        let (dice, [source, target]) = (self.dice, self.graphs.clone());
        Ok(match given {
            "anchors" => {
                let (share, mut anchors) = (self.note(&[0.02, 0.05, 0.1, 0.2, 0.5, 0.8]), self.true_pairs());
                anchors.retain(|_| dice.chance(share));
                Problem::new(source, target).with_anchors(&anchors)?
            }
            "prior" => Problem::new(source, target).with_prior(self.prior()?)?,
            "truth" => {
                let entries = self.true_pairs().into_iter().map(|(a, b)| (a, b, 1.0));
                let prior = SparseMatrix::from_triplets(source.node_count(), target.node_count(), entries)?;
                Problem::new(source, target).with_prior(prior)?
            }
            "names" => {
                let [own, other] = self.names(offset);
                let named = |graph: Graph, names: Vec<String>| {
                    graph.with_names(names.iter().map(String::as_str).collect())
                };
                Problem::new(named(source, own)?, named(target, other)?).with_naming(Naming::Equal)
            }
            "text" => {
                let (typos, words) = (self.note(&[0.0, 0.05, 0.15]), self.note(&[20.0, 100.0, 5000.0]));
                Problem::new(source, target)
                    .with_text(self.text(0, typos, words)?, self.text(1, typos, words)?)?
            }
            "features" => {
                let (blur, columns) = (self.note(&[0.0, 0.1, 0.4]), self.note(&[1.0, 4.0, 16.0]) as usize);
                Problem::new(source, target)
                    .with_features(self.features(0, blur, columns)?, self.features(1, blur, columns)?)?
            }
            "numbers" => {
                let numbers = |graph: &Graph| {
                    Features::dense(Matrix::from_fn(graph.node_count(), 1, |node, _| node as f32))
                };
                let [own, other] = [numbers(&source)?, numbers(&target)?];
                Problem::new(source, target).with_features(own, other)?
            }
            _ => Problem::new(source, target),
        })
    }

    /// Lists a share of the true pairs, and wrong ones beside them or in their place.
    fn prior(&mut self) -> Result<SparseMatrix> {
        let (right, length) =
            (self.note(&[1.0, 0.9, 0.6, 0.3, 0.0]), self.note(&[1.0, 1.0, 3.0, 8.0]) as usize);
        let (dice, [sources, targets]) = (self.dice, self.entities.each_ref().map(Vec::len));
        let mut entries = self.true_pairs();
        entries.retain(|_| dice.chance(right));
        let mut entries: Vec<_> =
            entries.into_iter().map(|(a, b)| (a, b, 0.4 + dice.share() as f32)).collect();
        for source in 0..sources as u32 {
            let wrong = length - usize::from(entries.iter().any(|entry| entry.0 == source));
            entries.extend((0..wrong).map(|_| (source, dice.below(targets), 0.01 + dice.share() as f32)));
        }
        Ok(SparseMatrix::from_triplets(sources, targets, entries)?)
    }

    /// Names of which a share is kept. The others are new, or dealt out again in order. Unrelated graphs use the same.
    fn names(&mut self, offset: u32) -> [Vec<String>; 2] {
        let (kept, is_dealt_again) =
            (self.note(&[1.0, 1.0, 0.9, 0.6, 0.3, 0.0]), self.note(&[0.0, 1.0]) > 0.0);
        let (count, step) = (self.entities[0].len() as f64, 1 + self.dice.below(3));
        let in_target = |entity: u32| match entity - offset {
            own if f64::from(own) < kept * count || kept == 1.0 => own,
            own if is_dealt_again => own + step,
            own => own + (1 << 20),
        };
        let name = |number: u32| format!("{} {}", word(number.into(), 3), word(u64::from(number) << 32, 3));
        [
            self.entities[0].iter().copied().map(name).collect(),
            self.entities[1].iter().copied().map(in_target).map(name).collect(),
        ]
    }

    /// Two of so many `words` for each entity, with a share of the letters mistyped.
    fn text(&self, side: usize, typos: f64, words: f64) -> Result<Text> {
        let text = |&entity: &u32| {
            let own = Dice::new(entity.into());
            let clean = [0, 1].map(|_| word(own.below(words as usize).into(), 3)).join(" ");
            let typed = |letter| {
                if self.dice.chance(typos) { (b'a' + self.dice.below(26) as u8) as char } else { letter }
            };
            clean.chars().map(typed).collect::<String>()
        };
        let pieces = (0..).zip(self.entities[side].iter().map(text)).map(|(node, text)| (node, "name", text));
        Ok(Text::new(self.entities[side].len(), pieces.collect::<Vec<_>>())?)
    }

    /// Small whole numbers, of which a share is drawn again.
    fn features(&self, side: usize, blur: f64, columns: usize) -> Result<Features> {
        let row = |&entity: &u32| {
            let own = Dice::new(entity.into());
            (0..columns)
                .map(move |_| [own.below(6), self.dice.below(6)][usize::from(self.dice.chance(blur))] as f32)
        };
        let values: Vec<f32> = self.entities[side].iter().flat_map(row).collect();
        Ok(Features::dense(Matrix::from_fn(self.entities[side].len(), columns, |node, col| {
            values[node * columns + col]
        }))?)
    }
}

/// A word that can be spoken, and is fixed by its number.
fn word(number: u64, syllables: usize) -> String {
    let dice = Dice::new(hash(7, number));
    (0..syllables)
        .flat_map(|_| [dice.pick(b"bdfghklmnprstvz") as char, dice.pick(b"aeiou") as char])
        .collect()
}
