"""Ordinary objects that could be taken for something else."""

from typing import Any

import graphmate
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from helpers import comparable, write

NAMES = ["Ada Lovelace", "Emmy Noether", "Kurt Goedel", "Leonhard Euler", "Sofia Kovalevskaya", "Paul Erdos"]


@pytest.mark.parametrize("library", [pd, pl])
def test_ids_from_1_beside_a_default_index(library: Any) -> None:
    people = library.DataFrame({"person": range(1, 7), "name": NAMES})
    found = graphmate.align(
        nx.complete_graph(range(1, 7)),
        nx.complete_graph("uvwxyz"),
        text=[people, dict(zip("uvwxyz", NAMES, strict=True))],
    )
    assert found == dict(zip(range(1, 7), "uvwxyz", strict=True))


def test_a_masked_feature_is_unknown() -> None:
    graph, values = nx.barabasi_albert_graph(30, 2, seed=1), np.random.default_rng(0).random((30, 3))
    masked = np.ma.masked_greater(np.where(values > 0.8, 99, values), 1)
    with_mask, with_nan, without = (
        graphmate.embed(graph, "xnetmf", features=own).vectors
        for own in (masked, masked.filled(np.nan), masked.data)
    )
    assert np.array_equal(with_mask, with_nan) and not np.array_equal(with_mask, without)


def test_a_dok_array_is_a_matrix_in_the_nodes_order() -> None:
    source, target = nx.cycle_graph("abcde"), nx.cycle_graph("vwxyz")
    shifted = scipy.sparse.dok_array(np.roll(np.eye(5), 2, axis=1))
    expected = dict(zip("abcde", "xyzvw", strict=True))
    assert graphmate.align(source, target, prior=shifted) == expected
    assert graphmate.align(source, target, anchors=shifted) == expected


@pytest.mark.parametrize("has_header", [False, True])
def test_a_blast_table_with_numbered_ids_is_a_list(has_header: bool) -> None:
    ring = nx.cycle_graph(40)
    rows = [(n, (n + 7) % 40, 91.5, 200, 3, 0, 1, 200, 1, 200, 1e-50, 300.0 + n) for n in ring]
    names = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore".split()
    found = graphmate.align(ring, ring, prior=pd.DataFrame(rows, columns=names if has_header else None))
    assert found == {n: (n + 7) % 40 for n in ring}
    assert comparable(found.matches()) == comparable(
        graphmate.align(ring, ring, prior=write("blast.tsv", rows)).matches()
    )


def test_a_small_frame_is_a_matrix_or_edges_as_its_file_is() -> None:
    path = graphmate.read_graph(nx.to_pandas_adjacency(nx.path_graph(3)))
    assert list(path.edges()) == [(0, 1), (1, 2)]
    rows = [(4, 5, 2), (5, 6, 3), (6, 7, 4)]
    assert list(graphmate.read_graph(pd.DataFrame(rows)).edges()) == rows


def test_a_multigraphs_keys_are_no_weights() -> None:
    graph = graphmate.read_graph(list(nx.MultiGraph([(0, 1), (0, 1), (1, 2)]).edges))
    assert list(graph.edges()) == [(0, 1), (1, 2)]


@pytest.mark.parametrize(("first", "kind"), [(2**60, np.float64), (2**25, np.float32)])
def test_ids_that_lost_digits_are_refused(first: int, kind: Any) -> None:
    ends = (first + np.array([(n, n + 1) for n in range(59)])).astype(kind)
    for graph in (ends, ends.T, pd.DataFrame(ends, columns=["source", "target"])):
        with pytest.raises(ValueError, match="digits"):
            graphmate.read_graph(graph)


def test_numbers_beside_the_same_as_text_are_refused() -> None:
    columns: Any = {"source": [1, 2, 3], "target": ["2", "3", "4"]}
    mixed = pd.DataFrame({"source": [1, 2, "3"], "target": [2, 3, 4]})
    for graph in (
        pd.DataFrame(columns),
        pl.DataFrame(columns),
        list(zip(*columns.values(), strict=True)),
        mixed,
    ):
        with pytest.raises(ValueError, match="one a number and one text"):
            graphmate.read_graph(graph)
    assert set(graphmate.read_graph(pd.DataFrame({"source": [1, 2], "target": ["a", "b"]})).nodes) == {
        1,
        2,
        "a",
        "b",
    }


def test_a_file_in_the_folder_does_not_replace_an_attribute() -> None:
    source, target = nx.complete_graph(6), nx.complete_graph("uvwxyz")
    nx.set_node_attributes(source, dict(enumerate(NAMES)), "title")
    nx.set_node_attributes(target, dict(zip("uvwxyz", NAMES, strict=True)), "title")
    nx.write_graphml(target, "target.graphml")
    write("title", zip("zyxwvu", NAMES, strict=True))
    assert graphmate.align(source, "target.graphml", text="title") == dict(enumerate("uvwxyz"))


def test_random_restarts_differ_unless_they_are_seeded() -> None:
    def solve(**options: Any) -> tuple[int, ...]:
        ring = nx.to_numpy_array(nx.cycle_graph(12))
        options |= {"P0": "randomized", "maximize": True, "effort": 0.1}
        return tuple(graphmate.quadratic_assignment(ring, ring, options=options).col_ind)

    np.random.seed(0)
    results = [solve() for _ in range(6)]
    np.random.seed(0)
    assert len(set(results)) > 1 and solve() == results[0] and solve(rng=1) == solve(rng=1)
