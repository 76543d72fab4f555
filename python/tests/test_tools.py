"""The functions beside `align`."""

from itertools import permutations
from typing import Any

import graphmate
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.optimize
from helpers import comparable, write


def test_align_many_equals_the_command_line(pair: Any, command: Any) -> None:
    source, target, truth = pair
    third, in_third = graphmate.perturb(source, remove_edges=0.05, remove_nodes=0.1, seed=7)
    third.write("c.edges")
    true = [(node, truth[node], in_third.get(node)) for node in source]
    known = [(None, *true[0][1:]), true[1]]
    write("known.tsv", (["" if node is None else node for node in row] for row in known))
    files = f"{write('a.edges', source.edges)} {write('b.edges', target.edges)} c.edges"
    expected = command(f"align-many {files} --anchors known.tsv --merged all.edges")

    groups = graphmate.align_many([source, target, third], anchors=known)
    rows = ((group, graph + 1, node, score) for group, graph, node, score in groups.members())
    assert comparable(rows) == comparable(expected)
    assert comparable(groups.merged().edges()) == comparable(graphmate.read_graph("all.edges").edges())
    right = len(set(groups) & set(true) - {true[1]})
    assert groups.evaluate(true, complete_truth=True)["right_groups"] == right > 250
    assert groups.evaluate(pd.DataFrame(true), complete_truth=True)["right_groups"] == right
    assert groups.evaluate(groups.to_pandas())["wholly_right"] == 1


def test_perturb_equals_the_command_line(pair: Any, command: Any) -> None:
    command(
        f"perturb {write('a.edges', pair[0].edges)} --add-edges 0.1 --seed 4 --truth true.tsv -o copy.edges"
    )
    copy, truth = graphmate.perturb(pair[0], add_edges=0.1, seed=4)
    assert nx.utils.graphs_equal(copy.to_networkx(), nx.read_edgelist("copy.edges"))
    assert truth == dict(pd.read_csv("true.tsv", sep="\t").to_numpy().tolist())


def test_coarsen_equals_the_command_line(pair: Any, command: Any) -> None:
    command(f"coarsen {write('a.edges', pair[0].edges)} --ratio 0.5 --method heavy-edge --map map.tsv")
    found = graphmate.coarsen(pair[0], 0.5, method="heavy-edge", eigenvalues=3)
    assert found.supernodes == dict(pd.read_csv("map.tsv", sep="\t").to_numpy().tolist())
    assert set(found.graph.nodes) == set(found.supernodes.values())
    assert len(found.summary["eigenvalue_errors"]) == 3


def test_similarity_equals_networkx_and_the_command_line(pair: Any, command: Any) -> None:
    graph, pairs = pair[0], [(0, 1), (5, 2), (17, 200)]
    assert graphmate.similarity(graph, pairs=pairs)["score"] == pytest.approx(
        [s for *_, s in nx.adamic_adar_index(graph, pairs)]
    )
    above = graphmate.similarity(graph, "jaccard", threshold=0.3, skip_edges=True)
    assert {(a, b) for a, b, _ in above} == {
        (min(a, b), max(a, b)) for a, b, s in nx.jaccard_coefficient(graph) if s >= 0.3
    }
    expected = command(f"similarity {write('a.edges', graph.edges)} --top-k 2")
    assert comparable(graphmate.similarity(graph, top_k=2)) == comparable(expected)


def test_embed_equals_the_command_line_in_the_graphs_order(command: Any) -> None:
    graph = nx.les_miserables_graph()
    nx.write_weighted_edgelist(graph, "a.edges")
    for options, keywords in (
        ("--dimensions 4", {"dimensions": 4}),
        ("--method positions --anchor Valjean", {"method": "positions", "anchors": ["Valjean"]}),
    ):
        expected = {
            node: np.array(vector, np.float32) for node, *vector in command(f"embed a.edges {options}")
        }
        found = graphmate.embed(graph, **keywords)  # type: ignore[arg-type]
        assert found.nodes == list(graph) == list(found.to_pandas().index)
        assert np.array_equal(found.vectors, [expected[node] for node in graph])


def test_classify_equals_the_command_line_and_gives_the_labels_back(command: Any) -> None:
    graph = nx.planted_partition_graph(3, 40, 0.3, 0.01, seed=1)
    features = (
        np.random.default_rng(0).normal(size=(120, 4)).astype(np.float32)
        + np.eye(4, dtype=np.float32)[np.arange(120) // 40]
    )
    labels = {node: node // 40 for node in range(0, 120, 2)}
    np.save("x.npy", features)
    expected = command(
        f"classify {write('a.edges', graph.edges)} --features x.npy --labels {write('y.tsv', labels.items())}"
    )
    for given in (labels, pd.Series(labels), [labels.get(node, np.nan) for node in graph]):
        found = graphmate.classify(graph, features, given, save_model="c.model")
        assert found.labels == [int(label) for _, label, _ in expected]
        assert found.to_pandas().probability.tolist() == [np.float32(sure) for *_, sure in expected]
    scored = graphmate.classify(
        graph, features, "block", split={"test": range(1, 120, 2)}, load_model="c.model"
    )
    assert scored.labels == found.labels
    assert (
        scored.summary["test"]["accuracy"]
        == np.mean([scored.labels[node] == node // 40 for node in range(1, 120, 2)])
        > 0.9
    )
    assert "Confusion matrix" in scored.report()


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("fixed", [[], [[0, 3], [5, 1]]])
def test_quadratic_assignment_finds_the_best_of_all_permutations(
    maximize: bool, fixed: list[list[int]]
) -> None:
    a, b = np.random.default_rng(1).normal(size=(2, 6, 6))
    allowed = [p for p in permutations(range(6)) if all(p[row] == other for row, other in fixed)]
    best = (max if maximize else min)(allowed, key=lambda p: np.sum(a * b[np.ix_(p, p)]))
    found = graphmate.quadratic_assignment(a, b, options={"maximize": maximize, "partial_match": fixed})
    assert tuple(found.col_ind) == best
    assert found.fun == found["fun"] == pytest.approx(np.sum(a * b[np.ix_(best, best)]))


@pytest.mark.parametrize("method", ["faq", "2opt"])
def test_quadratic_assignment_stands_in_for_scipys(method: Any) -> None:
    a, b = np.random.default_rng(2).integers(0, 9, (2, 20, 20))
    options: Any = {"rng": np.random.default_rng(0), "partial_match": np.array([[1, 2]])}
    theirs, ours = (
        solve(a, b, method, options)
        for solve in (scipy.optimize.quadratic_assignment, graphmate.quadratic_assignment)
    )
    assert set(ours) == set(theirs)
    assert ours.fun <= theirs.fun
    with pytest.warns(scipy.optimize.OptimizeWarning, match="colour"):
        graphmate.quadratic_assignment(a, b, method, {"colour": 1})
