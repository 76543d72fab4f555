use graphmate_graph::{Attributes, GraphError, Kinds, Text};

#[test]
fn text_keeps_each_nodes_pieces_in_order_and_drops_blank_ones() {
    let pieces =
        [(2, "title", " Second "), (0, "note", " \t"), (0, "title", "First"), (2, "alias", "Zweite")];
    let text = Text::new(3, pieces).unwrap();
    assert!(text.entries().eq([(0, "title", "First"), (2, "title", "Second"), (2, "alias", "Zweite")]));
    assert!(text.fields().iter().eq(["title", "alias"]));
    assert_eq!(Text::new(3, text.entries()), Ok(text.clone()));
    let selected = text.select(&[2, 1, 2]);
    assert_eq!([0, 1, 2].map(|node| selected.joined(node)), ["Second; Zweite", "", "Second; Zweite"]);
    assert_eq!(Text::new(2, pieces), Err(GraphError::UnknownNode { node: 2, nodes: 2 }));
}

#[test]
fn kinds_do_not_depend_on_their_order_and_a_node_has_one() {
    let kinds = Kinds::new(4, [(3, "paper"), (0, "author"), (3, "paper")]).unwrap();
    assert_eq!(Kinds::new(4, [(0, "author"), (3, "paper")]), Ok(kinds.clone()));
    assert_eq!([0, 1, 2, 3].map(|node| kinds.of(node)), [Some(0), None, None, Some(1)]);
    assert_eq!([0, 1].map(|node| kinds.select(&[3, 1]).of(node)), [Some(1), None]);
    assert_eq!(Kinds::new(4, [(1, "paper"), (1, "author")]), Err(GraphError::TwoKinds(1)));
    assert_eq!(Kinds::new(1, [(1, "paper")]), Err(GraphError::UnknownNode { node: 1, nodes: 1 }));
}

#[test]
fn attributes_are_checked_and_selected_together() {
    let (text, kinds) = (Text::new(3, [(1, "name", "Bo")]).unwrap(), Kinds::new(3, [(1, "person")]).unwrap());
    let attributes = Attributes::default().with_text(&text).with_kinds(&kinds);
    assert_eq!(attributes.check(3), Ok(()));
    assert_eq!(attributes.check(4), Err(GraphError::Count { what: "rows of text", found: 3, nodes: 4 }));
    let expected = Attributes::default().with_text(text.select(&[1])).with_kinds(kinds.select(&[1]));
    assert_eq!(attributes.select(&[1]), expected);
    assert_eq!(attributes.clone().into_owned(), attributes);
}
