"""Every kind of graph, as edges or as a matrix."""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _frames, _held
from ._held import Column, Edges, FilePath, Matrix, is_a, is_missing, wrong_type
from ._nodes import Namer, are_fit, as_whole
from ._request import Request

GRAPH_KINDS = (
    "a path, a NetworkX or igraph graph, a SciPy or NumPy matrix, a pandas or polars table of edges, "
    "an edge_index array, or a list of pairs or triples"
)
# The library judges a table's columns by this many rows.
_SAMPLE_ROWS = 1000


@dataclass
class Given:
    """A graph as the caller gave it."""

    content: FilePath | Edges | Matrix
    namer: Namer = field(default_factory=Namer)
    # The nodes' names in the order that the rows of an array follow. Without it, row i is the node i.
    order: Column | None = None
    # The names of the nodes' attributes, and a function for one's values in that order.
    attributes: Callable[[], Iterable[Any]] = list
    attribute: Callable[[Any], list[Any]] = list


def _counts(labels: list[str]) -> bool:
    """Whether these are the numbers that pandas gives to rows and columns without names."""
    return labels == list(map(str, range(len(labels))))


class GraphReader:
    def __init__(self, request: Request, what: str, columns: str | None = None) -> None:
        self.request, self.what = request, what
        self.reading = replace(request.reading, columns=columns or request.reading.columns)

    def read(self, graph: Any) -> Given:
        if _held.is_path(graph):
            return Given(graph)
        if hasattr(graph, "_as_given"):
            given: Given = graph._as_given()
            return given
        if is_a(graph, "networkx", "Graph"):
            return self._networkx(graph)
        if is_a(graph, "igraph", "Graph"):
            return self._igraph(graph)
        if _held.is_sparse(graph):
            return self._matrix(graph)
        if _held.is_frame(graph):
            return self._frame(graph)
        if _held.is_array(graph):
            return self._array(np.asarray(graph))
        if type(graph).__name__.endswith("MultiEdgeView"):
            # NetworkX's third item would be the edge's key, which is no weight.
            return self._rows(list(graph(data=True)))
        if isinstance(graph, Iterable) and not isinstance(graph, bytes | dict):
            return self._rows(list(graph))
        raise wrong_type(self.what, graph, GRAPH_KINDS)

    def _networkx(self, graph: Any) -> Given:
        nodes, rows = list(graph), dict(graph.adjacency())
        numbers, around = dict(zip(nodes, range(len(nodes)), strict=True)), [rows[node] for node in nodes]
        sources = np.repeat(np.arange(len(nodes), dtype=np.uint32), list(map(len, around)))
        targets = np.fromiter(map(numbers.__getitem__, chain.from_iterable(around)), np.uint32, len(sources))
        data: Iterable[Any] = chain.from_iterable(row.values() for row in around)
        if not graph.is_directed():
            once = sources <= targets
            sources, targets, data = sources[once], targets[once], compress(data, once.tolist())
        records = list(data)
        if graph.is_multigraph():
            sources, targets = (np.repeat(ends, list(map(len, records))) for ends in (sources, targets))
            records = [record for parallel in records for record in parallel.values()]
        namer = Namer(nodes)
        edges = Edges(namer.names, sources, targets, directed=[graph.is_directed()])
        self._use_records(edges, records)

        def attributes() -> Iterable[Any]:
            return dict.fromkeys(chain.from_iterable(graph.nodes.values()))

        return Given(edges, namer, namer.names, attributes, lambda key: [v for _, v in graph.nodes(data=key)])

    def _igraph(self, graph: Any) -> Given:
        attributes = graph.vs.attributes()
        named_by = self.reading.name_attribute or "name"
        nodes = graph.vs[named_by] if named_by in attributes else []
        if len(set(nodes) - {None}) == graph.vcount():
            namer = Namer(nodes)
            order: Column = namer.names
        else:
            namer, order = Namer(whole=True), np.arange(graph.vcount())
        ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32, 2 * graph.ecount())
        edges = Edges(order, ends[::2].copy(), ends[1::2].copy(), directed=[graph.is_directed()])
        self._use_attributes(edges, graph.es.attributes(), lambda key, count: graph.es[:count][key])
        return Given(edges, namer, order, lambda: attributes, graph.vs.__getitem__)

    def _matrix(self, values: Any, rows: list[Hashable] | None = None) -> Given:
        if self.reading.bipartite:
            return Given(_held.matrix(values, self.what))
        if rows is None:
            held = _held.matrix(values, self.what)
            return Given(held, Namer(whole=True), np.arange(held.shape[0]))
        namer = Namer(rows)
        return Given(_held.matrix(values, self.what, namer.names, namer.names), namer, namer.names)

    def _array(self, values: NDArray[Any]) -> Given:
        if values.ndim != 2:
            raise ValueError(f"{self.what} must have 2 dimensions, not {values.ndim}")
        rows, columns = values.shape
        has_numbers, is_list = values.dtype.kind in "biufc", self.reading.format in ("edges", "triples")
        if self.reading.format == "matrix" or (rows == columns and has_numbers and not is_list):
            return self._matrix(values)
        if rows == 2 and columns != 2 and not is_list and (not has_numbers or as_whole(values) is not None):
            return self._between(values[0], values[1])
        if columns == 2 or (columns == 3 and not (self.reading.bipartite and has_numbers and not is_list)):
            return self._unnamed(list(values.T))
        return self._matrix(values)

    def _frame(self, frame: Any) -> Given:
        labels, index = list(map(str, frame.columns)), getattr(frame, "index", None)
        is_labeled = index is not None and len(index) == len(labels) and set(map(str, index)) == set(labels)
        # Two or three rows of unnamed columns are edges.
        may_be_list = self.reading.format in ("edges", "triples") or (len(labels) <= 3 and _counts(labels))
        if self.reading.format == "matrix" or (is_labeled and not may_be_list):
            return self._frame_of_matrix(frame)
        # groupby leaves the ends in the index.
        has_ends_in_index = index is not None and index.nlevels > 1 and None not in index.names
        named = _frames.series(frame.reset_index(allow_duplicates=True) if has_ends_in_index else frame)
        if len(named) < 2:
            raise ValueError(f"{self.what} must have a column for each end of the edges")
        columns, has_header = [column for _, column in named], not _counts([name for name, _ in named])
        if not has_header and len(columns) <= 3:
            return self._unnamed(columns)
        roles = self._roles([(name, column.head(_SAMPLE_ROWS)) for name, column in named], has_header)
        return self._table(columns, roles) if roles else self._frame_of_matrix(frame)

    def _frame_of_matrix(self, frame: Any) -> Given:
        values, columns = frame.to_numpy(), list(frame.columns)
        labels = list(getattr(frame, "index", range(len(frame)))), columns
        if values.size and isinstance(values[0, 0], str):
            # Without an index, the rows' names are the first column.
            values, labels = values[:, 1:], (list(values[:, 0]), columns[1:])
        down, across = ([str(label) for label in side] for side in labels)
        if len(set(down)) < len(down) or len(set(across)) < len(across):
            raise ValueError(f"{self.what} is a matrix in which two rows or two columns have one name")
        if self.reading.bipartite or len(down) != len(across):
            return Given(_held.matrix(values, self.what, down, across))
        if set(down) == set(across):
            # read_csv gives the rows numbers, and the columns the same as text.
            row_of = {name: at for at, name in enumerate(down)}
            order = [row_of[name] for name in across]
            return self._matrix(values[order], [labels[0][at] for at in order])
        if _counts(down) or _counts(across):
            return self._matrix(values, labels[_counts(down)])
        raise ValueError(
            f"{self.what} is a matrix whose rows and columns are different nodes; "
            "if they are two sides, pass bipartite=True"
        )

    def _rows(self, rows: list[Any]) -> Given:
        if not rows:
            # Records with text need no edges, and the library refuses a graph that stays empty.
            return Given(Edges([], np.empty(0, np.uint32), np.empty(0, np.uint32)), Namer([]))
        if not all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, rows))):
            odd = next(row for row in rows if not _held.is_row(row))
            raise wrong_type(f"each edge of {self.what}", odd, "a pair or a triple")
        widths = set(map(len, rows))
        if not widths <= {2, 3}:
            raise ValueError(
                f"each edge of {self.what} must have 2 or 3 items, not {min(widths - {2, 3})}; "
                "a matrix or an edge_index must be a NumPy array"
            )
        columns = [[row[0] for row in rows], [row[1] for row in rows]]
        if 3 in widths:
            columns.append([row[2] if len(row) == 3 else None for row in rows])
        if 3 not in widths or not any(isinstance(item, Mapping) for item in columns[2][:_SAMPLE_ROWS]):
            return self._unnamed(columns)
        given, records = self._between(*columns[:2]), [record or {} for record in columns[2]]
        assert isinstance(given.content, Edges)
        self._use_records(given.content, records)
        return given

    def _unnamed(self, columns: list[Any]) -> Given:
        """Pairs, pairs and their weights, or triples of head, relation and tail."""
        if len(columns) == 2:
            return self._between(*columns)
        sample = [("", _frames.array(column[:_SAMPLE_ROWS])) for column in columns]
        first, second, third = (
            all(isinstance(item, int | float | np.number) or item is None for item in values)
            for _, values in sample
        )
        # Numbers come last as weights, unless words between numbers may be the relations of triples.
        if third and (second or not first):
            self.reading.format = self.reading.format or "edges"
        return self._table(columns, self._roles(sample, has_header=False))

    def _roles(self, sample: Sequence[tuple[str, Any]], has_header: bool) -> dict[str, Any]:
        """What the columns are for, or nothing if they are a matrix."""
        columns = [(name, _frames.cells(values)) for name, values in sample]
        found = json.loads(_core.edge_columns(columns, has_header, f"<{self.what}>", self.reading))
        self.request.notes += [f"For <{self.what}>: {remark}." for remark in found["remarks"]]
        roles: dict[str, Any] = found["columns"] or {}
        return roles

    def _table(self, columns: list[Any], roles: dict[str, Any]) -> Given:
        given = self._between(*(columns[at] for at in roles["ends"]))
        assert isinstance(given.content, Edges)
        given.content.directed = [True] * roles["is_triples"]
        self._label(given.content, roles, columns.__getitem__)
        return given

    def _between(self, sources: Any, targets: Any) -> Given:
        what = f"the nodes of {self.what}"
        if self.reading.bipartite:
            (left, of_left), (right, of_right) = (
                _frames.factorize([ends], what) for ends in (sources, targets)
            )
            names = [
                f"{side}{node}" for side, own in (("L", of_left), ("R", of_right)) for node in own.tolist()
            ]
            return Given(Edges(names, left, right + np.uint32(len(of_left))))
        ends, distinct = _frames.factorize([sources, targets], what)
        nodes: Column
        if distinct.dtype.kind == "i":
            namer, nodes = Namer(whole=True), distinct
            namer.span = int(distinct[-1]) + 1 if len(distinct) and distinct[0] >= 0 else None
        elif (
            set(map(type, nodes := distinct.tolist())) == {str}
            and are_fit(nodes)
            and not isinstance(sources, list)
        ):
            namer = Namer()
        elif (gap := next((at for at, node in enumerate(nodes) if is_missing(node)), None)) is not None:
            row = int(np.argmax(ends == gap)) % len(sources) + 1
            raise ValueError(f"<{self.what}>, row {row}: an end of the edge is missing")
        else:
            namer = Namer(distinct.tolist())
            nodes = namer.names
        return Given(Edges(nodes, ends[: len(sources)], ends[len(sources) :]), namer)

    def _use_records(self, edges: Edges, records: list[Any]) -> None:
        self._use_attributes(
            edges, set().union(*records), lambda key, count: [record.get(key) for record in records[:count]]
        )

    def _use_attributes(
        self, edges: Edges, keys: Iterable[Any], first: Callable[[str, int], list[Any]]
    ) -> None:
        """Takes weights and types from the edges' attributes, as from a table's columns.

        `first` gives an attribute's values on so many edges.
        """
        names = sorted(key for key in keys if isinstance(key, str) and key not in ("source", "target"))
        if not names:
            return
        # Only the names count, and which attributes hold numbers, so one made-up row will do.
        sample = [("source", ["a"]), ("target", ["b"])]
        for name in names:
            has_numbers = any(
                isinstance(value, int | float | np.number) for value in first(name, _SAMPLE_ROWS)
            )
            sample.append((name, ["1" if has_numbers else "text"]))
        self.reading.format, self.reading.bipartite = "edges", False
        roles = self._roles(sample, has_header=True)
        self._label(edges, {**roles, "direction": None}, lambda at: first(names[at - 2], len(edges.sources)))

    def _label(self, edges: Edges, roles: dict[str, Any], column: Callable[[int], Any]) -> None:
        if roles["weight"] is not None:
            weights = _frames.array(column(roles["weight"]))
            if weights.dtype.kind == "O":
                weights = np.where(list(map(is_missing, weights)), 1, weights)
            found = _held.floats(weights, f"the weights of {self.what} (or pass unweighted=True)")
            edges.weights = np.where(np.isnan(found), np.float32(1), found)
        if roles["relation"] is not None:
            codes, types = _frames.factorize([column(roles["relation"])], f"the edge types of {self.what}")
            places, names = _frames.factorize([[str(name) for name in _frames.cells(types)]], self.what)
            edges.types = (names.tolist(), places[codes])
        if roles["direction"] is not None:
            codes, words = _frames.factorize([column(roles["direction"])], f"the directions of {self.what}")
            says_so = np.array(
                [str(word).lower() in ("directed", "true", "yes", "1") for word in words], dtype=bool
            )
            edges.directed = says_so[codes].tolist()
