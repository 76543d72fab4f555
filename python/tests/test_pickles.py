"""Graphs and results go through pickle, as joblib and multiprocessing send them."""

import pickle
from typing import Any, TypeVar

import graphmate
import joblib
import networkx as nx
import numpy as np
import pytest

T = TypeVar("T")


def again(value: T) -> T:
    once: T = pickle.loads(pickle.dumps(value))
    return pickle.loads(pickle.dumps(once))


def test_a_graph() -> None:
    edges = [((0, 0), "b", {"weight": 2, "type": "x"}), ("b", 3, {"weight": -1, "type": "y"})]
    graph = graphmate.read_graph(nx.MultiDiGraph(edges))
    copy = again(graph)
    assert (copy.nodes, list(copy.edges())) == (graph.nodes, list(graph.edges()))
    assert str(copy.summary) == str(graph.summary)


def test_an_alignment(pair: Any) -> None:
    source, target, truth = pair
    text = [
        {node: f"name {node % 50}" for node in truth},
        {other: f"name {n % 50}" for n, other in truth.items()},
    ]
    found = graphmate.align(source, target, text=text, truth=truth, anchors={0: truth[0]}, min_score=0.5)
    copy = again(found)
    assert copy == found and dict(copy.summary) == dict(found.summary)
    assert copy.to_pandas(top_k=2, explain=True).equals(found.to_pandas(top_k=2, explain=True))
    assert dict(copy.evaluate(truth)) == dict(found.evaluate(truth))
    assert copy.report() == found.report()


def test_the_other_results(pair: Any) -> None:
    graph = pair[0]
    groups = graphmate.align_many([graph, pair[1], graph])
    assert list(again(groups)) == list(groups)
    assert list(again(groups).merged().edges()) == list(groups.merged().edges())
    coarse = graphmate.coarsen(graph, 0.5)
    assert list(again(coarse).graph.edges()) == list(coarse.graph.edges())
    labeled = graphmate.classify(nx.karate_club_graph(), np.eye(34), {0: "a", 33: "b"}, epochs=5)
    assert (again(labeled).to_dict(), again(labeled).report()) == (labeled.to_dict(), labeled.report())
    similar, vectors = graphmate.similarity(graph), graphmate.embed(graph, "xnetmf")
    assert list(again(similar)) == list(similar) and np.array_equal(again(vectors).vectors, vectors.vectors)


def test_joblib(pair: Any) -> None:
    graphs = [graphmate.read_graph(graph) for graph in pair[:2]]
    found = joblib.Parallel(n_jobs=2)(joblib.delayed(graphmate.align)(*graphs, seed=seed) for seed in (1, 2))
    assert found == [graphmate.align(*graphs, seed=seed) for seed in (1, 2)]


def test_another_versions_pickle_is_refused() -> None:
    version = graphmate.__version__.encode()
    stored = pickle.dumps(graphmate.read_graph([(1, 2)])).replace(version, b"9" * len(version))
    with pytest.raises(ValueError, match="of version 999"):
        pickle.loads(stored)
