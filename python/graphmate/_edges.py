"""Every kind of graph, as a table or as a matrix. The library finds out what a table's columns are for."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, compress
from typing import Any

import numpy as np

from . import _held
from ._call import Held
from ._held import Cells, Columns, cells, is_a, listed, wrong_type
from ._nodes import Namer, Nodes, objects

_KINDS = (
    "a path, a NetworkX or igraph graph, a SciPy or NumPy matrix, a table of edges, an edge_index array, "
    "or a list of pairs or triples"
)


class GraphReader:
    def __init__(self, keywords: Mapping[str, Any], what: str, namer: Namer) -> None:
        self.keywords, self.format, self.what, self.namer = keywords, keywords.get("format"), what, namer
        self.attributes: Mapping[Any, Cells] = {}
        # Whether the graph says which nodes it has, so that they cannot be two sides that are named apart.
        self.lists_nodes = False

    def read(self, graph: Any) -> Held:
        if isinstance(own := getattr(graph, "_nodes", None), Nodes):
            self.namer.renamed, self.namer.order = own.namer.renamed, own.all[own.as_given]
            self.lists_nodes = True
            return own.graph
        if is_a(graph, "networkx", "Graph"):
            return self._networkx(graph)
        if is_a(graph, "igraph", "Graph"):
            self.attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
            names = listed(self.attributes.get(self.keywords.get("name_attribute") or "name", []))
            nodes = names if len(set(names) - {None}) == graph.vcount() else np.arange(graph.vcount())
            ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.intp).reshape(-1, 2).T
            attributes = {name: graph.es[name] for name in graph.es.attributes()}
            return self._whole(nodes, ends, attributes, graph.is_directed())
        if _held.is_frame(graph):
            held = self._frame(graph)
        elif (array := _held.as_array(graph)) is not None:
            held = self._array(array)
        elif isinstance(graph, Iterable) and not isinstance(graph, bytes | dict):
            rows: Any = graph
            held = self._rows(rows(data=True) if type(graph).__name__.endswith("MultiEdgeView") else rows)
        else:
            raise wrong_type(self.what, graph, _KINDS)
        if isinstance(held, Columns):
            self._meet_ends(held)
        return held

    def _networkx(self, graph: Any) -> Columns:
        # Going by `graph.edges`, which makes a tuple for each, takes several times as long.
        nodes, rows = list(graph), dict(graph.adjacency())
        numbers, around = dict(zip(nodes, range(len(nodes)), strict=True)), [rows[node] for node in nodes]
        sources = np.repeat(np.arange(len(nodes)), list(map(len, around)))
        targets = np.fromiter(map(numbers.__getitem__, chain.from_iterable(around)), np.intp, len(sources))
        once = (sources <= targets) | graph.is_directed()
        data = list(compress(chain.from_iterable(row.values() for row in around), once.tolist()))
        ends = np.stack([sources[once], targets[once]])
        if graph.is_multigraph():
            ends = np.repeat(ends, list(map(len, data)), axis=1)
            data = [record for parallel in data for record in parallel.values()]
        self.attributes = _held.records(list(graph.nodes.values()))
        return self._whole(nodes, ends, _held.records(data), graph.is_directed())

    def _whole(self, nodes: Any, ends: Any, attributes: Mapping[Any, Any], directed: bool) -> Columns:
        """A graph that lists its nodes, and has two rows of their numbers as its edges."""
        names, self.lists_nodes = self._ordered(nodes), True
        sources, targets = (objects(nodes) if isinstance(names, list) else names)[ends]
        return replace(_edges(sources, targets, attributes), nodes=names, directed=directed)

    def _ordered(self, nodes: Any) -> Cells:
        """Takes all the nodes in their order, and gives their names."""
        self.namer.order = cells(nodes)
        if isinstance(self.namer.order, list):
            self.namer.meet(self.namer.order)
        return self.namer.names(self.namer.order)

    def _meet_ends(self, table: Columns) -> None:
        """Names the nodes, unless the ends are numbers or a frame's text, which are read as in a file."""
        ends = table.cells[: table.node_columns]
        if not ends:
            ends = [own for own in table.cells if isinstance(own, list) and tuple in map(type, own[:1])]
        elif all(isinstance(own, np.ndarray) or set(map(type, own)) == {str} for own in ends):
            # Numbers beside text are left for `Namer.restore` to refuse, if they are the same nodes.
            ends = [own for own in ends if isinstance(own, list)]
        try:
            distinct = dict.fromkeys(chain.from_iterable(map(listed, ends)))
        except TypeError as error:
            raise TypeError(f"the nodes of {self.what} must be hashable: {error}") from None
        self.namer.meet([node for node in distinct if not _held.is_missing(node)])

    def _frame(self, frame: Any) -> Held:
        may_be_matrix = self.format in (None, "matrix") and not self.keywords.get("bipartite")
        if may_be_matrix and is_a(frame, "pandas", "DataFrame") and len(frame) == frame.shape[1]:
            # read_csv gives the rows numbers, and the columns the same as text.
            row_of, across = (
                {str(row): at for at, row in enumerate(frame.index)},
                list(map(str, frame.columns)),
            )
            # Two or three rows of unnamed columns may as well be edges, which the library can tell.
            is_unnamed = frame.columns.dtype.kind == "i" or list(row_of) == across
            if sorted(row_of) == sorted(across) and not (
                is_unnamed and across in (["0", "1"], ["0", "1", "2"])
            ):
                rows = frame.iloc[[row_of[name] for name in across]].fillna(0)
                return _held.matrix(rows.to_numpy(), self.what, [self._ordered(rows.index)] * 2)
        return _held.table(frame)

    def _array(self, values: Any) -> Held:
        if values.ndim == 2 and not _held.is_sparse(values) and self.format != "matrix":
            (rows, columns), has_words = values.shape, values.dtype.kind not in "biufc"
            if rows == 2 != columns and self.format is None and (has_words or not np.any(values % 1)):
                return _edges(values[0], values[1], {})
            is_narrow = columns == 2 or (columns == 3 and not self.keywords.get("bipartite"))
            if has_words or self.format in ("edges", "triples") or (is_narrow and rows != columns):
                return self._unnamed(list(values.T))
        held = _held.matrix(values, self.what)
        self.namer.order = np.arange(held.shape[0])
        return held

    def _rows(self, edges: Iterable[Any]) -> Columns:
        rows = list(edges)
        if not all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, rows))):
            odd = next(row for row in rows if not _held.is_row(row))
            raise wrong_type(f"each edge of {self.what}", odd, "a pair or a triple")
        widths = set(map(len, rows))
        rest = [row[-1] if len(row) > 2 else None for row in rows] if widths - {2} else []
        has_dicts = any(isinstance(item, Mapping) for item in rest[:1000])
        if odd_widths := widths - ({2, 3, 4} if has_dicts else {2, 3}):
            raise ValueError(
                f"each edge of {self.what} must have 2 or 3 items, not {min(odd_widths)}; "
                "a matrix or an edge_index must be a NumPy array"
            )
        sources, targets = [row[0] for row in rows], [row[1] for row in rows]
        if rest and not has_dicts and (self.format == "triples" or not _are_keys(rows)):
            return self._unnamed([sources, targets, rest])
        return _edges(sources, targets, _held.records([item or {} for item in rest]) if has_dicts else {})

    def _unnamed(self, columns: list[Any]) -> Columns:
        """Pairs, pairs and their weights, or triples of head, relation and tail."""
        table = Columns(list(map(str, range(len(columns)))), list(map(cells, columns)), has_header=False)
        numbers = [
            all(isinstance(c, int | float | np.number | None) for c in own[:99]) for own in table.cells
        ]
        # Numbers come last as weights, unless words between numbers may be the relations of triples.
        has_ends_first = len(columns) == 2 or (len(columns) == 3 and numbers[2] and numbers[1] >= numbers[0])
        is_told = self.format == "triples" or self.keywords.get("columns")
        return replace(table, node_columns=2 if has_ends_first and not is_told else 0)


def _edges(sources: Any, targets: Any, attributes: Mapping[Any, Any]) -> Columns:
    names = sorted(name for name in attributes if isinstance(name, str) and name not in ("source", "target"))
    columns = [sources, targets, *(attributes[name] for name in names)]
    return Columns(["source", "target", *names], list(map(cells, columns)), node_columns=2)


def _are_keys(rows: list[Any]) -> bool:
    """Whether the third items count each pair's edges from 0, as the keys of a NetworkX multigraph do."""
    seen: Counter[Any] = Counter()
    for *pair, key in rows:
        if len(pair) != 2 or type(key) is not int or key != seen[tuple(pair)]:
            return False
        seen[tuple(pair)] += 1
    return True
