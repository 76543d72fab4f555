"""Bad input raises the usual exceptions, with the cause in Python's terms."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import graphmate
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from graphmate import align, quadratic_assignment, read_graph

RING = nx.cycle_graph(5)


def ring(**keywords: Any) -> Any:
    return align(RING, RING, **keywords)


CASES: list[tuple[type[Exception], str, Callable[[], Any]]] = [
    (FileNotFoundError, "nowhere.edges", lambda: align("nowhere.edges", RING)),
    (FileNotFoundError, "no.model", lambda: ring(load_model="no.model")),
    (IsADirectoryError, "directory", lambda: read_graph(".")),
    (OSError, "nowhere", lambda: graphmate.write_graph(RING, "nowhere/ring.edges")),
    (ValueError, "a workbook", lambda: graphmate.write_graph(RING, "ring.xlsx")),
    (TypeError, "target must be a path, .* not int", lambda: align(RING, 5)),
    (TypeError, "a pair or a triple, not str", lambda: read_graph(["ab", "bc"])),
    (TypeError, "hashable", lambda: read_graph([([1], [2])])),
    (TypeError, "real numbers", lambda: read_graph(np.eye(3) * 1j)),
    (ValueError, "unweighted=True", lambda: read_graph(nx.Graph([(0, 1, {"weight": "heavy"})]))),
    (ValueError, "is empty", lambda: read_graph([])),
    (ValueError, "<graph>: .*no nodes", lambda: read_graph(nx.Graph())),
    (ValueError, "<graph>: .*no nodes", lambda: read_graph(np.empty((2, 0), dtype=int))),
    (ValueError, "2 or 3 items, not 4", lambda: read_graph([(1, 2, 3, 4)])),
    (ValueError, "2 dimensions, not 3", lambda: read_graph(np.zeros((2, 2, 2)))),
    (ValueError, "4 by 5.*bipartite=True", lambda: read_graph(scipy.sparse.eye_array(4, 5))),
    (ValueError, '"inf".*unweighted=True', lambda: read_graph([(0, 1, np.inf)])),
    (
        ValueError,
        "row 2: .*target is missing",
        lambda: read_graph(pd.DataFrame({"source": [1, 2], "target": [2, None]})),
    ),
    (
        ValueError,
        "row 1: .*source is missing",
        lambda: read_graph(pl.DataFrame({"source": [None, "a"], "target": ["a", "b"]})),
    ),
    (
        ValueError,
        'no column "size"',
        lambda: read_graph(nx.to_pandas_edgelist(RING), columns={"weight": "size"}),
    ),
    (ValueError, '<anchors>, row 2: there is no node "9"', lambda: ring(anchors={0: 0, 1: 9})),
    (ValueError, "anchored to two nodes: here and in row 1", lambda: ring(anchors=[(0, 0), (1, 0)])),
    (TypeError, "anchors must be", lambda: ring(anchors=3)),
    (ValueError, "prior has 4 rows for 5 nodes", lambda: ring(prior=np.ones((4, 5)))),
    (ValueError, "at least 0", lambda: ring(prior=-np.ones((5, 5)))),
    (ValueError, "complete_truth=True", lambda: ring(truth={})),
    (ValueError, "'age' is no node attribute", lambda: ring(features="age")),
    (ValueError, "4 rows for 5 nodes", lambda: ring(features=[np.ones((4, 2)), np.ones((5, 2))])),
    (
        ValueError,
        "numbers from 0 to 2",
        lambda: align([(1, 2), (2, 3)], RING, kinds=[list("abc"), list("abcab")]),
    ),
    (ValueError, "do not match", lambda: ring(features=[np.ones((5, 2)), np.ones((5, 3))])),
    (ValueError, "target graph has none", lambda: ring(source_features=np.ones((5, 2)))),
    (ValueError, 'no method "magic"', lambda: ring(method="magic")),
    (TypeError, "method must be a string", lambda: ring(method=3)),
    (ValueError, "isorank needs anchors", lambda: ring(method="isorank")),
    (TypeError, "`anchor`: did you mean `anchors`", lambda: ring(anchor={1: 2})),
    (TypeError, "`source_txt`: did you mean `source_text`", lambda: ring(source_txt=pd.DataFrame())),
    (TypeError, "`epoch`: did you mean `epochs`", lambda: ring(method="galign", epoch=3)),
    (TypeError, "`direct`: did you mean `directed`", lambda: read_graph(RING, direct=True)),  # type: ignore[call-arg]
    (TypeError, "unexpected keyword argument `seeds`", lambda: ring(seeds={(1, 2): 3})),
    (TypeError, "ignore_names must be True or False", lambda: ring(ignore_names="no")),
    (TypeError, "complete_truth must be True or False", lambda: ring(truth={0: 0}, complete_truth="no")),
    (
        ValueError,
        'row 2: .*"maybe"',
        lambda: read_graph(pd.DataFrame({"source": [1, 2], "target": [2, 3], "directed": ["yes", "maybe"]})),
    ),
    (ValueError, "no rule for a column", lambda: ring(field="=:")),
    (TypeError, "a single record in a list", lambda: graphmate.link({"name": "Ada"}, {"name": ["Ada"]})),
    (ValueError, "differ in length", lambda: graphmate.link({"a": [1, 2], "b": [1]}, {"a": [1]})),
    (TypeError, "need each other", lambda: graphmate.link({"a": [1]}, {"a": [1]}, source_edges=RING)),
    (TypeError, "source must be a path, a DataFrame", lambda: graphmate.link(RING, RING)),
    (TypeError, "top_k must be a whole number", lambda: ring(top_k=2.5)),
    (ValueError, "seed must be from 0", lambda: ring(seed=-1)),
    (ValueError, "threads must be from 0", lambda: ring(threads=10**6)),
    (ValueError, "finite", lambda: ring(min_score=float("nan"))),
    (TypeError, "directed must be True or False", lambda: ring(directed="yes")),
    (ValueError, "at least 2 graphs", lambda: graphmate.align_many([RING])),
    (TypeError, "a list of graphs", lambda: graphmate.align_many(RING)),
    (
        ValueError,
        "row 3: .*in two groups",
        lambda: graphmate.align_many([RING] * 2, anchors=[(0, 0), (1, 1), (0, 1)]),
    ),
    (ValueError, "from 0 to 1", lambda: graphmate.perturb(RING, remove_edges=10)),
    (ValueError, "for the method positions", lambda: graphmate.embed(RING, anchors=[0])),
    (TypeError, "needs labels", lambda: graphmate.classify(RING, np.eye(5))),
    (ValueError, "A must be a square", lambda: quadratic_assignment(np.ones((2, 3)), np.eye(2))),
    (ValueError, "not finite", lambda: quadratic_assignment(np.eye(2) * np.nan, np.eye(2))),
    (
        ValueError,
        "in two pairs",
        lambda: quadratic_assignment(np.eye(2), np.eye(2), options={"partial_match": [[0, 1], [1, 1]]}),
    ),
]


@pytest.mark.parametrize(("kind", "message", "call"), CASES)
def test_bad_input(kind: type[Exception], message: str, call: Callable[[], Any]) -> None:
    with pytest.raises(kind, match=message):
        call()


def test_an_input_is_never_overwritten() -> None:
    Path("ring.edges").write_text("a b\nb c\n")
    with pytest.raises(ValueError, match="also an input"):
        align("ring.edges", "ring.edges").write("ring.edges")
    assert Path("ring.edges").read_text() == "a b\nb c\n"
