//! Names and titles.

use graphmate_graph::{Graph, Text, generate};
use graphmate_problem::{Naming, Problem};

use crate::{Copies, align, confident, noise};

/// Three made-up words. Each side gets a letter of a third of them wrong, and the target has another order.
pub(crate) fn title(original: u32, side: usize) -> String {
    let letter = |draw: f32| char::from(b'a' + (26.0 * draw) as u8);
    let mut words =
        [0, 1, 2].map(|word| (0..6).map(|at| letter(noise(word, original, at))).collect::<String>());
    if noise(5, original, side as u32) < 0.33 {
        words[1].replace_range(2..3, &letter(noise(6, original, side as u32)).to_string());
    }
    words.rotate_left(side);
    if side == 0 { words.join(" ") } else { words.join(", ").to_uppercase() }
}

/// The target's titles are those of the nodes `shift` further on.
fn titled(copies: &Copies, shift: usize) -> Problem<'_> {
    let [source, target] = [0, 1].map(|side| {
        let originals = &copies.originals[side];
        let piece = |node: usize| {
            (node as u32, "title", title(originals[(node + side * shift) % originals.len()], side))
        };
        Text::new(originals.len(), (0..originals.len()).map(piece)).unwrap()
    });
    copies.problem().with_text(source, target).unwrap()
}

#[test]
fn nodes_without_edges_are_matched_by_text_alone() {
    let copies = Copies::new(&generate::empty(1000).unwrap(), 0.0, 0.3);
    let found = confident(&copies.truth, &align(&titled(&copies, 0)));
    assert!(found.right * 100 >= copies.truth.len() * 98 && found.count - found.right <= 3, "{found:?}");
}

#[test]
fn unlike_text_keeps_apart_two_nodes_with_the_same_neighbors() {
    // Each node of a core has four leaves, and each side lacks some.
    let core = generate::power_law(200, 1).unwrap();
    let graph =
        Graph::from_edges(1000, core.edges().chain((200..1000).map(|leaf| (leaf, leaf % 200)))).unwrap();
    let copies = Copies::new(&graph, 0.0, 0.25);
    let likely = copies.truth.matching(&align(&titled(&copies, 0)).with_min_score(0.5));
    assert!(likely.f1 > 0.99, "{likely:?}");
}

#[test]
fn shuffled_text_changes_nothing() {
    let copies = Copies::new(&generate::power_law(800, 1).unwrap(), 0.1, 0.0);
    let misled = align(&titled(&copies, 1));
    let (hits, plain) = (copies.truth.ranking(&misled).hits_at(1), copies.hits(&copies.problem()));
    assert!(hits > plain - 0.005, "{hits} against {plain}, with {:?}", misled.findings().columns);
    assert!(confident(&copies.truth, &misled).right > 700);
}

#[test]
fn shuffled_text_is_not_trusted_where_the_edges_find_nothing_either() {
    let mut copies = Copies::new(&generate::power_law(400, 1).unwrap(), 0.0, 0.0);
    copies.graphs[1] = generate::power_law(400, 2).unwrap();
    assert_eq!(confident(&copies.truth, &align(&titled(&copies, 1))).count, 0);
}

#[test]
fn many_equal_texts_leave_the_choice_to_the_edges() {
    let copies = Copies::new(&generate::power_law(800, 1).unwrap(), 0.1, 0.0);
    let [source, target] = copies.originals.each_ref().map(|originals| {
        Text::new(800, (0..).zip(originals).map(|(node, original)| (node, "name", title(original % 5, 0))))
            .unwrap()
    });
    let alignment = align(&copies.problem().with_text(source, target).unwrap());
    assert!(confident(&copies.truth, &alignment).right > 750);
}

#[test]
fn names_are_compared_by_the_last_part_of_a_uri() {
    let copies = Copies::new(&generate::cycle(100).unwrap(), 0.0, 0.0);
    let [source, target] = [0, 1].map(|side| {
        let name = |&original: &u32| {
            format!("http://example.org/{side}/{}", title(original, side).replace(' ', "_"))
        };
        let names: Vec<String> = copies.originals[side].iter().map(name).collect();
        copies.graphs[side].clone().with_names(names.iter().map(String::as_str).collect()).unwrap()
    });
    assert_eq!(copies.hits(&Problem::new(source, target).with_naming(Naming::Text)), 1.0);
}
