"""Times each kind of input and each function of the Python package, in CPU seconds on one thread.

python_package.py inputs NODES, or python_package.py functions NODES
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import graphmate
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import scipy.sparse

QUIET: dict[str, Any] = {"threads": 1, "progress": False}


def timed(name: str, work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    start = time.process_time()
    result = work(*arguments, **keywords)
    print(f"{name}\t{time.process_time() - start:.3f}", flush=True)
    return result


def noisy_copies(nodes: int, count: int) -> list[Any]:
    """The edges of shuffled copies of a power-law graph of average degree 10, each without 5% of them."""
    random = np.random.default_rng(0)
    ends = (nodes * random.random((5 * nodes, 2)) ** 2.5).astype(np.int64)
    return [random.permutation(nodes)[ends[random.random(len(ends)) > 0.05]] for _ in range(count)]


def inputs(nodes: int) -> None:
    """Reading is all that differs between the kinds, so the pair is aligned once."""
    source, target = noisy_copies(nodes, 2)
    found = timed("align a pair from edge_index", graphmate.align, source.T, target.T, **QUIET)
    timed("its to_pandas", found.to_pandas)
    timed("its to_dict", found.to_dict)
    del found

    def read(name: str, graph: Any) -> None:
        timed(f"read one graph from {name}", graphmate.read_graph, graph, **QUIET)

    with tempfile.TemporaryDirectory() as folder:
        graphmate.write_graph(source, Path(folder, "source.edges"))
        read("a file", Path(folder, "source.edges"))
    read("edge_index", source.T)
    matrix = scipy.sparse.csr_array((np.ones(len(source)), source.T), shape=(nodes, nodes))
    read("SciPy", (matrix + matrix.T) > 0)
    frame = pl.DataFrame(source, schema=["source", "target"])
    read("polars", frame)
    read("polars, with text", frame.select(pl.format("user{}", end).alias(end) for end in frame.columns))
    read("pandas", pd.DataFrame(source, columns=["source", "target"]))
    names = np.array([f"user{node}" for node in range(nodes)], dtype=object)
    read("pandas, with text", pd.DataFrame(names[source], columns=["source", "target"]))
    read("igraph", igraph.Graph(source))
    graph = nx.Graph(source.tolist())
    read("NetworkX", graph)
    timed("networkx.to_scipy_sparse_array", nx.to_scipy_sparse_array, graph)


def functions(nodes: int) -> None:
    first, second, third = noisy_copies(nodes, 3)
    features = np.random.default_rng(0).random((nodes, 16))
    found = timed("align", graphmate.align, first, second, **QUIET)
    timed("evaluate", found.evaluate, found.to_dict())
    timed("report", found.report)
    timed("align_many", graphmate.align_many, [first, second, third], **QUIET)
    timed("compare", graphmate.compare, first, second, methods=["belief", "regal"], **QUIET)
    timed("perturb", graphmate.perturb, first, remove_edges=0.1, **QUIET)
    timed("coarsen", graphmate.coarsen, first, **QUIET)
    timed("similarity", graphmate.similarity, first, **QUIET)
    timed("embed", graphmate.embed, first, "xnetmf", **QUIET)
    timed("classify", graphmate.classify, first, features, features[:, :3].argmax(axis=1), epochs=50, **QUIET)
    with tempfile.TemporaryDirectory() as folder:
        timed("write_graph", graphmate.write_graph, first, Path(folder, "a.edges"), **QUIET)
        timed("read_graph", graphmate.read_graph, Path(folder, "a.edges"), **QUIET)
    flows, distances = np.random.default_rng(0).random((2, *[round(nodes**0.5)] * 2))
    timed(
        f"quadratic_assignment, {len(flows)} rows",
        graphmate.quadratic_assignment,
        flows,
        distances,
        options=QUIET,
    )


if __name__ == "__main__":
    {"inputs": inputs, "functions": functions}[sys.argv[1]](int(sys.argv[2]))
