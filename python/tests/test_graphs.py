"""Every kind of graph gives what the command line gives for its file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import graphmate
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from helpers import comparable, write


def ends(graph: Any) -> Any:
    return np.array(list(graph.edges))


PLAIN: dict[str, Callable[[Any], Any]] = {
    "networkx": lambda graph: graph,
    "multigraph": lambda graph: nx.MultiGraph([*graph.edges, *graph.edges]),
    "edges of a multigraph": lambda graph: nx.MultiGraph([*graph.edges, *graph.edges]).edges,
    "igraph": lambda graph: igraph.Graph(list(graph.edges)),
    "csr": nx.to_scipy_sparse_array,
    "coo matrix": lambda graph: scipy.sparse.coo_matrix(nx.to_scipy_sparse_array(graph)),
    "triangle": lambda graph: scipy.sparse.triu(nx.to_scipy_sparse_array(graph)),
    "dense": nx.to_numpy_array,
    "booleans": lambda graph: nx.to_numpy_array(graph) > 0,
    "labeled matrix": nx.to_pandas_adjacency,
    "pandas": nx.to_pandas_edgelist,
    "pandas of text": lambda graph: nx.to_pandas_edgelist(graph).astype(str),
    "pandas of categories": lambda graph: nx.to_pandas_edgelist(graph).astype(str).astype("category"),
    "pandas without names": lambda graph: pd.DataFrame(ends(graph)),
    "pandas in another order": lambda graph: nx.to_pandas_edgelist(graph).assign(id=0)[
        ["id", "target", "source"]
    ],
    "polars": lambda graph: pl.DataFrame(ends(graph), schema=["from", "to"]),
    "polars of text": lambda graph: pl.DataFrame(ends(graph), schema=["a", "b"]).cast(pl.String),
    "edge_index": lambda graph: ends(graph).T,
    "rows of floats": lambda graph: ends(graph).astype(float),
    "pairs": lambda graph: list(graph.edges),
    "a generator": lambda graph: (edge for edge in graph.edges),
    "our own": graphmate.read_graph,
    "path": lambda graph: Path(write(f"{id(graph)}.edges", graph.edges)),
}


@pytest.mark.parametrize("kind", PLAIN)
def test_plain_graphs_align_as_on_the_command_line(kind: str, pair: Any, command: Any) -> None:
    graphs = pair[:2]
    assert all(nx.number_of_isolates(graph) == 0 for graph in graphs)
    expected = command(
        f"align {write('a.edges', graphs[0].edges)} {write('b.edges', graphs[1].edges)} --seed 3"
    )
    found = graphmate.align(*map(PLAIN[kind], graphs), seed=3)
    assert comparable(found.matches()) == comparable(expected)
    assert len(found) > 280


def edge_rows(graph: Any, **options: Any) -> list[tuple[Any, ...]]:
    return sorted(graphmate.read_graph(graph, **options).edges())


def test_weights_directions_and_types_are_kept() -> None:
    rows = [(0, 1, 2.0, "likes"), (0, 1, 1.0, "knows"), (2, 1, -3.0, "knows")]
    expected = sorted((*row, True) for row in rows)
    multi = nx.MultiDiGraph([(a, b, {"weight": weight, "type": kind}) for a, b, weight, kind in rows])
    assert edge_rows(multi) == expected
    assert edge_rows(igraph.Graph.from_networkx(multi)) == expected
    assert edge_rows(list(multi.edges(data=True)), directed=True) == expected
    assert (
        edge_rows(pd.DataFrame(rows, columns=["source", "target", "weight", "layer"]), directed=True)
        == expected
    )
    frame = pl.DataFrame(rows, schema=["p", "q", "how much", "how"], orient="row")
    assert edge_rows(frame, columns={"weight": "how much", "type": "how"}, directed=True) == expected
    graph = graphmate.read_graph(multi)
    assert edge_rows(graph) == edge_rows(graph.to_pandas()) == edge_rows(graph.to_networkx()) == expected
    assert edge_rows(multi, directed=False, untyped=True, unweighted=True) == [(0, 1), (1, 2)]


def test_the_third_item_is_a_weight_or_the_second_is_a_relation() -> None:
    assert edge_rows([("a", "b", 2), ("b", "c")]) == [("a", "b", 2), ("b", "c", 1)]
    assert edge_rows(np.array([[0, 1, 0.5], [1, 2, 4]])) == [(0, 1, 0.5), (1, 2, 4)]
    facts = [("Oslo", "in", "Norway"), ("Norway", "in", "Europe"), ("Bergen", "in", "Norway")]
    assert edge_rows(facts) == sorted((head, tail, relation, True) for head, relation, tail in facts)
    assert edge_rows([(5, 0, 6)], format="triples") == [(5, 6, "0", True)]


def test_a_matrix_is_directed_unless_it_is_symmetric_and_keeps_isolated_nodes() -> None:
    values = np.array([[0, 2, 0, 0], [3, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
    graph = graphmate.read_graph(values)
    assert (graph.is_directed, graph.nodes) == (True, [0, 1, 2, 3])
    assert np.array_equal(graph.to_scipy().toarray(), values)
    assert not graphmate.read_graph(values + values.T).is_directed


def test_repeats_and_two_sides() -> None:
    assert edge_rows(nx.MultiGraph([(0, 1), (0, 1), (1, 2)]), repeats="sum") == [(0, 1, 2), (1, 2, 1)]
    expected = [("L0", "R0"), ("L1", "R0")]
    assert edge_rows([(0, 0), (1, 0)], bipartite=True) == expected
    assert edge_rows(scipy.sparse.csr_array([[1], [1]]), bipartite=True) == expected


class Opaque:
    pass


def test_any_hashable_node_comes_back_as_the_same_object(pair: Any) -> None:
    source, target, truth = pair
    odd = [1, "1", (1, 2), "(1, 2)", "", " ", "a\0b", "\ud800", "NA", "=1", '"', "a,\n", 2.5, 10**30, b"x"]
    nodes = [*odd, frozenset({1}), "source", *(Opaque() for _ in range(300 - len(odd) - 2))]
    renamed = nx.relabel_nodes(source, dict(enumerate(nodes)))
    true = {nodes[node]: other for node, other in truth.items()}
    anchors = {node: true[node] for node in nodes[:20]}
    for graph in (renamed, list(renamed.edges)):
        found = graphmate.align(graph, target, anchors=anchors)
        assert {id(node) for node in found} <= set(map(id, nodes))
        assert anchors.items() <= found.items()
        assert found.evaluate(true)["recall"] > 0.9
        assert (
            found.evaluate(
                pd.DataFrame({"source": pd.Series(list(true), dtype=object), "target": true.values()})
            )["recall"]
            > 0.9
        )
        assert found.candidates((1, 2))[0] == (true[1, 2], 1.0)


def test_large_and_negative_numbers_stay_exact() -> None:
    nodes = [-5, 2**62 + 1, 2**62 + 2]
    assert sorted(graphmate.read_graph(np.array([nodes[:2], nodes[1:], nodes[::2]])).nodes) == nodes  # type: ignore[type-var]


@pytest.mark.parametrize("name", ["g.edges", "g.csv", "g.graphml", "g.edges.gz"])
def test_a_written_graph_reads_back(name: str) -> None:
    graph = nx.DiGraph([("a b", "c", {"weight": 2}), ("c", "d", {"weight": 0.5})])
    graph.add_node("alone")
    graphmate.write_graph(graph, name)
    assert nx.utils.graphs_equal(graphmate.read_graph(name).to_networkx(), graph)


def test_rows_follow_the_graphs_own_order() -> None:
    graph = nx.Graph([("z", "m"), ("m", "a"), ("a", "k")])
    ours = graphmate.read_graph(graph)
    assert ours.nodes == list(graph)
    assert np.array_equal(ours.to_scipy().toarray(), nx.to_numpy_array(graph))
    assert ours.summary["components"] == 1


def test_rows_of_features_count_from_0_also_if_that_node_has_no_edge() -> None:
    edge_index = np.array([[1, 2, 3], [2, 3, 4]])
    assert graphmate.embed(edge_index, "xnetmf", features=np.eye(6)).nodes == list(range(6))


def test_a_frame_that_holds_a_matrix_is_read_as_one() -> None:
    graph = nx.cycle_graph(6)
    values, expected = 3 * nx.to_numpy_array(graph), edge_rows(3 * nx.to_numpy_array(graph))
    named = [(f"column_{a}", f"column_{b}", weight) for a, b, weight in expected]
    assert edge_rows(pl.DataFrame(values)) == named
    assert edge_rows(pd.DataFrame(values).add_prefix("column_")) == named
    assert (
        edge_rows(pl.DataFrame(values).insert_column(0, pl.Series("id", [f"column_{n}" for n in graph])))
        == named
    )
    assert edge_rows(pd.DataFrame(values).rename(columns=str)[::-1]) == expected
    assert edge_rows(pd.DataFrame([[0, 2], [2, 0]]), format="matrix") == [(0, 1, 2)]
    sides = pd.DataFrame([[1, 0, 0], [0, 0, 1]], index=["p", "q"], columns=["x", "y", "z"])
    assert edge_rows(sides, bipartite=True) == [("Lp", "Rx"), ("Lq", "Rz")]
    with pytest.raises(ValueError, match="table of numbers"):
        graphmate.read_graph(pd.DataFrame(np.eye(30, 5)))


def test_the_ends_are_found_in_numbered_columns_and_in_the_index() -> None:
    rows = [(4, 5, 2), (5, 6, 3)]
    assert edge_rows(pl.DataFrame(rows, orient="row")) == rows
    frame = pd.DataFrame(rows, columns=["source", "target", "weight"]).assign(year=2001)
    assert edge_rows(frame.groupby(["source", "target"]).sum()) == rows
    assert "not used: year" in str(graphmate.read_graph(frame).summary)
    assert "not used: length" in str(graphmate.read_graph(nx.Graph([(0, 1, {"length": 2})])).summary)


def test_triples_may_have_numbers_for_nodes(pair: Any) -> None:
    facts = [(a, "likes" if (a + b) % 2 else "knows", b) for a, b in pair[0].edges]
    assert edge_rows(facts) == sorted((head, tail, relation, True) for head, relation, tail in facts)


def test_records_without_edges_keep_their_ids() -> None:
    names = ["Ada Lovelace", "Boris Galerkin", "Cyrus Derman", "Diana Shelstad"]
    old = pd.DataFrame({"paper_id": [3, 2, 1, 0], "name": names})
    new = pd.DataFrame({"id": ["1", "2", "3", "4"], "name": names})
    empty: list[Any] = [[], nx.Graph()]
    for graph in empty:
        assert graphmate.align(graph, graph, text=[old, new]).to_dict() == {3: "1", 2: "2", 1: "3", 0: "4"}


def test_equal_numbers_are_one_kind() -> None:
    path = nx.path_graph(3)
    found = graphmate.align(path, path, kinds=[{0: 1, 1: 2, 2: 3}, {0: 3.0, 1: None, 2: 1.0}])
    assert (found[0], found[2]) == (2, 0)
