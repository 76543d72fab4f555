"""For any content, each kind of input gives what the file with that content gives."""

import csv
from collections.abc import Callable
from datetime import date
from typing import Any

import graphmate
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

Rows = list[tuple[Any, ...]]
QUICK = settings(
    max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
NUMBERS = st.one_of(st.integers(-3, 12), st.integers(2**62, 2**62 + 3))
WORDS = st.one_of(
    st.sampled_from(["NA", "007", "7", "#a", "=1", "a b", 'a"b', "1e3"]), st.text("aAé,;", min_size=1)
)
WEIGHTS = st.integers(-8, 40).filter(bool).map(lambda quarters: quarters / 4)
HEADER = ["source", "target", "weight", "type"]


def edges(width: int) -> st.SearchStrategy[Rows]:
    def of(nodes: st.SearchStrategy[Any]) -> st.SearchStrategy[Rows]:
        row = st.tuples(*(nodes, nodes, WEIGHTS, st.sampled_from(["knows", "likes"]))[:width])
        return st.lists(row, min_size=1, max_size=12)

    return st.one_of(of(NUMBERS), of(WORDS))


def saved(name: str, header: list[str], rows: Any) -> str:
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *rows])
    return name


def content(graph: graphmate.Graph) -> Any:
    return sorted(map(str, graph.nodes)), sorted(tuple(map(str, row)) for row in graph.edges())


def frame(rows: Rows) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=HEADER[: len(rows[0])])


def with_dicts(rows: Rows) -> Rows:
    return [(a, b, dict(zip(HEADER[2:], rest, strict=False))) for a, b, *rest in rows]


def multigraph(rows: Rows, directed: bool) -> Any:
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    graph.add_edges_from(with_dicts(rows))
    return graph


def named_igraph(rows: Rows, directed: bool) -> Any:
    return igraph.Graph.TupleList(rows, directed=directed, edge_attrs=HEADER[2 : len(rows[0])])


# Each kind, and the most columns that it can hold.
EDGES: dict[str, tuple[Callable[[Rows, bool], Any], int]] = {
    "tuples": (lambda rows, _: rows, 3),
    "a generator": (lambda rows, _: iter(rows), 3),
    "tuples with dicts": (lambda rows, _: with_dicts(rows), 4),
    "networkx": (multigraph, 4),
    "edge view": (lambda rows, directed: multigraph(rows, directed).edges, 4),
    "edges with keys": (lambda rows, directed: list(multigraph(rows, directed).edges), 2),
    "keys and dicts": (
        lambda rows, directed: list(multigraph(rows, directed).edges(keys=True, data=True)),
        4,
    ),
    "igraph": (named_igraph, 4),
    "pandas": (lambda rows, _: frame(rows), 4),
    "pandas, shuffled": (lambda rows, _: frame(rows).iloc[::-1, ::-1], 4),
    "pandas, nullable": (lambda rows, _: frame(rows).convert_dtypes(), 4),
    "pandas, on Arrow": (lambda rows, _: frame(rows).convert_dtypes(dtype_backend="pyarrow"), 4),
    "pandas, categories": (lambda rows, _: frame(rows).astype("category"), 4),
    "pandas, objects": (lambda rows, _: frame(rows).astype(object), 4),
    "pandas, ends as index": (lambda rows, _: frame(rows).set_index(HEADER[:2]), 4),
    "polars": (lambda rows, _: pl.from_pandas(frame(rows)), 4),
    "arrow table": (lambda rows, _: pa.Table.from_pandas(frame(rows).iloc[:, ::-1]), 4),
    "arrow batch": (lambda rows, _: pa.RecordBatch.from_pandas(frame(rows)), 4),
    "structured array": (lambda rows, _: frame(rows).to_records(index=False), 4),
    "our own": (lambda rows, directed: graphmate.read_graph(frame(rows), directed=directed), 4),
}


@pytest.mark.parametrize("kind", EDGES)
@QUICK
@given(data=st.data(), directed=st.booleans(), repeats=st.sampled_from(["largest", "sum"]))
def test_edges(kind: str, data: st.DataObject, directed: bool, repeats: Any) -> None:
    convert, widest = EDGES[kind]
    rows = data.draw(st.integers(2, widest).flatmap(edges))
    options: Any = {"directed": directed, "repeats": "largest" if kind == "our own" else repeats}
    expected = graphmate.read_graph(saved("g.csv", HEADER[: len(rows[0])], rows), **options)
    found = graphmate.read_graph(convert(rows, directed), **options)
    assert content(found) == content(expected)
    assert set(found.nodes) == {node for row in rows for node in row[:2]}


@pytest.mark.parametrize("transposed", [False, True])
@QUICK
@given(rows=edges(2))
def test_arrays_of_ends(transposed: bool, rows: Rows) -> None:
    assume(len(rows) != 2)
    found = graphmate.read_graph(np.array(rows).T if transposed else np.array(rows))
    assert content(found) == content(graphmate.read_graph(saved("g.csv", HEADER[:2], rows)))


MATRICES: dict[str, Callable[[Any], Any]] = {
    "dense": np.array,
    "by columns": np.asfortranarray,
    "masked": lambda values: np.ma.masked_equal(np.where(values == 0, 99, values), 99),
    "frame": pd.DataFrame,
    "labeled frame": lambda values: pd.DataFrame(values).rename(columns=str).iloc[::-1],
    **{form: getattr(scipy.sparse, f"{form}_array") for form in ("csr", "csc", "coo", "dok", "lil", "bsr")},
}


@pytest.mark.parametrize("kind", MATRICES)
@QUICK
@given(size=st.integers(3, 7), seed=st.integers(0, 999), symmetric=st.booleans())
def test_matrices(kind: str, size: int, seed: int, symmetric: bool) -> None:
    values = np.random.default_rng(seed).choice([0, 0, 1, 2.5], (size, size)) * (1 - np.eye(size))
    values = values + values.T if symmetric else values
    np.save("g.npy", values)
    found = graphmate.read_graph(MATRICES[kind](values))
    assert content(found) == content(graphmate.read_graph("g.npy"))
    assert set(found.nodes) == set(range(size))


TABLES: dict[str, Callable[[dict[str, Any]], Any]] = {
    "columns": lambda columns: columns,
    "dicts": lambda columns: pl.DataFrame(columns).to_dicts(),
    "polars": pl.DataFrame,
    "arrow": pa.table,
    "pandas": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas, by id": lambda columns: pd.DataFrame(columns, dtype=object).set_index("id"),
}


@pytest.mark.filterwarnings("ignore::graphmate.CorrespondenceWarning")
@pytest.mark.parametrize("kind", TABLES)
@QUICK
@given(data=st.data(), ids=st.lists(NUMBERS, min_size=3, max_size=8, unique=True))
def test_records(kind: str, data: st.DataObject, ids: list[int]) -> None:
    def column(values: st.SearchStrategy[Any]) -> list[Any]:
        return [data.draw(values), *(data.draw(st.none() | values) for _ in ids[1:])]

    columns = {
        "id": ids,
        "name": column(st.text("abcé", min_size=3)),
        "code": column(st.integers(2**60, 2**60 + 99)),
        "price": column(WEIGHTS.map(lambda price: price + 0.125)),
        "born": column(st.dates(date(1900, 1, 1), date(2000, 1, 1))),
    }
    path = saved("t.csv", list(columns), zip(*columns.values(), strict=True))
    known = dict(zip(ids, ids, strict=True))
    found, expected = (graphmate.link(table, path, anchors=known) for table in (TABLES[kind](columns), path))
    assert set(found) == set(ids)
    for result, name in ((found, "found.csv"), (expected, "expected.csv")):
        result.write_joined(name)
    assert open("found.csv").read() == open("expected.csv").read()
