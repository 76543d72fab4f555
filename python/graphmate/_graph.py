"""Graphs: reading, writing, converting and noisy copies."""

from collections.abc import Hashable
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._call import Call, MethodOptions, Options
from ._held import FilePath
from ._nodes import Nodes, objects
from ._results import Summary, Table, numbers
from ._side import Side

if TYPE_CHECKING:
    import pandas


class Graph:
    """A graph as graphmate holds it. Any function takes one, and `read_graph` makes one of any kind.

    Attributes:
        node_count: The number of nodes.
        edge_count: The number of edges.
        is_directed: Whether an edge has a direction.
        is_weighted: Whether the edges have weights.
    """

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self.node_count, self.edge_count, self.is_directed, self.is_weighted = nodes.graph.shape()

    @property
    def nodes(self) -> list[Hashable]:
        """The nodes, in the order of the rows of `to_scipy`."""
        return list(self._nodes.all[self._nodes.as_given].tolist())

    @cached_property
    def summary(self) -> Summary:
        """How the graph was read, its degrees and its components."""
        return Summary(self._nodes.graph.summary())

    def edges(self) -> Table:
        """The columns source and target, and weight, relation and directed where they apply."""
        (sources, targets, relations, directed), weights, types = self._edges()
        columns = {"source": self._nodes.all[sources], "target": self._nodes.all[targets]}
        if self.is_weighted:
            columns["weight"] = weights
        if types is not None:
            columns["relation"] = objects(types)[relations]
        if self.is_directed:
            columns["directed"] = directed.astype(bool)
        return Table(columns)

    def to_pandas(self) -> "pandas.DataFrame":
        """The table of `edges` as a pandas DataFrame. It lacks the isolated nodes."""
        return self.edges().to_pandas()

    def to_networkx(self) -> Any:
        """A NetworkX graph, which is a multigraph if the edges have types.

        Among directed edges, an undirected one becomes two.
        """
        import networkx

        edges = self.edges().columns
        kinds = [[networkx.Graph, networkx.DiGraph], [networkx.MultiGraph, networkx.MultiDiGraph]]
        graph = kinds["relation" in edges][self.is_directed]()
        graph.add_nodes_from(self.nodes)
        both = edges.pop("directed", np.ones(self.edge_count, bool)) == 0
        rows = list(Table(edges))
        rows += [(b, a, *rest) for a, b, *rest in compress(rows, both)]
        names = [name for name in ("weight", "relation") if name in edges]
        graph.add_edges_from((a, b, dict(zip(names, rest, strict=True))) for a, b, *rest in rows)
        return graph

    def to_scipy(self) -> Any:
        """The adjacency matrix as a SciPy `csr_array`, in the order of `nodes`. Parallel edges add up."""
        import scipy.sparse

        (sources, targets, _, directed), weights, _ = self._edges()
        place, both = np.argsort(self._nodes.as_given), directed == 0
        ends = (
            place[np.concatenate([sources, targets[both]])],
            place[np.concatenate([targets, sources[both]])],
        )
        return scipy.sparse.csr_array(
            (np.concatenate([weights, weights[both]]), ends), shape=(self.node_count,) * 2
        )

    def write(self, path: FilePath) -> None:
        """Writes the graph in the format that the name ends in: .edges, .csv, .triples, .mtx or .graphml."""
        self._nodes.graph.write(path)

    def __repr__(self) -> str:
        kinds = "directed " * self.is_directed + "weighted " * self.is_weighted
        return f"<graphmate.Graph of {self.node_count:,} nodes and {self.edge_count:,} {kinds}edges>"

    def _edges(self) -> tuple[NDArray[np.uint32], NDArray[np.float32], list[str] | None]:
        edges, weights, types = self._nodes.graph.edges()
        return numbers(edges, 4), np.frombuffer(weights, np.float32), types


def read_graph(graph: Any, **options: Unpack[Options]) -> Graph:
    """Reads a file in any of graphmate's formats, or converts any other kind of graph.

    Args:
        graph: As for `align`. The nodes of a file are strings.
        **options: Those for reading, as for `align`.

    >>> read_graph([("ada", "bo", 2.5), ("bo", "cy", 1.0)])
    <graphmate.Graph of 3 nodes and 2 weighted edges>
    """
    call = Call(options)
    return Graph(Side(call, "graph", graph).nodes(call.run(_core.read_graph)))


def write_graph(graph: Any, path: FilePath, **options: Unpack[Options]) -> None:
    """Writes any kind of graph, whole or not at all, in the format that the name ends in.

    Args:
        graph: As for `align`.
        path: It ends in .edges, .csv, .triples, .mtx or .graphml, and perhaps .gz.
        **options: Those for reading, as for `align`.

    >>> write_graph([("ada", "bo"), ("bo", "cy")], "friends.graphml")
    >>> read_graph("friends.graphml").nodes
    ['ada', 'bo', 'cy']
    """
    read_graph(graph, **options).write(path)


class NoisyCopy(NamedTuple):
    """A damaged copy with new names, and each original node's name in it."""

    graph: Graph
    truth: dict[Any, Any]


def perturb(
    graph: Any,
    *,
    remove_edges: float | None = None,
    add_edges: float | None = None,
    remove_nodes: float | None = None,
    **options: Unpack[MethodOptions],
) -> NoisyCopy:
    """Makes a damaged, renamed copy of a graph, to test an aligner on.

    Args:
        graph: As for `align`.
        remove_edges: The share of edges to remove, from 0 to 1.
        add_edges: How many edges to add, as a share of those there are.
        remove_nodes: The share of nodes to remove.
        **options: `seed`, and those for reading and running, as for `align`.

    >>> copy, truth = perturb([(node, node + 1) for node in range(100)], remove_edges=0.1)
    >>> copy.edge_count, len(truth)
    (90, 101)
    """
    call = Call(options, remove_edges=remove_edges, add_edges=add_edges, remove_nodes=remove_nodes)
    side = Side(call, "graph", graph)
    original, copied, truth = call.run(_core.perturb)
    copy, (old, new) = Nodes(copied), numbers(truth, 2)
    pairs = zip(side.nodes(original).all[old].tolist(), copy.all[new].tolist(), strict=True)
    return NoisyCopy(Graph(copy), dict(pairs))
