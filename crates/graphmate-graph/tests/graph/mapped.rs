use graphmate_graph::{Alignment, Edge, EdgeSchema, Graph, GraphError, Mapped, Match, Rows};
use petgraph::graphmap::UnGraphMap;
use petgraph::stable_graph::StableDiGraph;

#[test]
fn holes_directions_loops_and_parallel_edges_are_handled() {
    let mut graph = StableDiGraph::<(), f32>::new();
    let [a, hole, b, c, alone] = [(); 5].map(|()| graph.add_node(()));
    graph.extend_with_edges([(a, b, 1.0), (b, a, 3.0), (c, b, 2.0), (c, c, 9.0), (a, hole, 5.0)]);
    graph.remove_node(hole);

    let mapped = Mapped::weighted(&graph, |edge| *edge.weight()).unwrap();
    assert_eq!((mapped.ids(), mapped.node(hole)), (&[a, b, c, alone][..], None));
    assert_eq!(
        mapped.graph(),
        &Graph::from_weighted_edges(4, [(0, 1, 3.0), (1, 2, 2.0), (2, 2, 9.0)]).unwrap()
    );
    assert_eq!(Mapped::new(&graph).unwrap().graph(), &mapped.graph().clone().unweighted());
    let edges = [(0, 1, 1.0), (1, 0, 3.0), (2, 1, 2.0), (2, 2, 9.0)]
        .map(|(a, b, weight)| Edge { weight, ..Edge::directed(a, b) });
    let directed = Graph::from_typed_edges(4, edges, EdgeSchema::default().with_weights(true)).unwrap();
    assert_eq!(Mapped::typed(&graph, |edge| ("", *edge.weight())).unwrap().graph(), &directed);
    assert_eq!(Mapped::directed(&graph).unwrap().graph(), &directed.unweighted());
    let typed =
        Mapped::typed(&graph, |edge| (if *edge.weight() > 2.0 { "heavy" } else { "light" }, 1.0)).unwrap();
    let typed = typed.graph();
    let names = typed.typed_edges().map(|edge| typed.relations().unwrap().get(edge.relation));
    assert!(names.eq(["light", "heavy", "light"]));
    let back = mapped.graph().to_petgraph();
    assert_eq!(Mapped::weighted(&back, |edge| *edge.weight()).unwrap().graph(), mapped.graph());
}

#[test]
fn anchors_go_in_and_matches_come_back_in_the_callers_ids() {
    let source = Mapped::new(&UnGraphMap::<_, ()>::from_edges([('x', 'y')])).unwrap();
    let target = Mapped::new(&UnGraphMap::<_, ()>::from_edges([(70, 50), (50, 30)])).unwrap();
    assert_eq!(source.pairs(&target, [('y', 30)]), Ok(vec![(1, 2)]));
    assert_eq!(source.pairs(&target, [('y', 31)]), Err(GraphError::UnknownId("31".into())));

    let alignment =
        Alignment::from_candidates(Rows::from_parts(vec![0, 0, 2], vec![(0, 0.2), (2, 0.7)]), 3).unwrap();
    assert_eq!(source.matches(&target, &alignment), Ok(vec![Match { source: 'y', target: 30, score: 0.7 }]));
    assert_eq!(source.candidates(&target, &alignment, 'y'), Ok(vec![(30, 0.7), (70, 0.2)]));
    assert!(matches!(target.matches(&source, &alignment), Err(GraphError::Count { .. })));
}
