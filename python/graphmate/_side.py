"""One graph or table of a call: its inputs on their way in, and its nodes on their way back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from . import _core, _held
from ._call import Call
from ._edges import GraphReader
from ._held import Cells, Columns, cells, is_a, is_path, listed, wrong_type
from ._nodes import Namer, Nodes, named


class Side:
    def __init__(
        self, call: Call, what: str, graph: Any, table: Any = None, *, of_records: bool = False
    ) -> None:
        self.call, self.what, self.namer = call, what, Namer()
        # The path or the held name of each input.
        self.places: dict[str, Any] = {}
        call.keywords.setdefault("sides", []).append(self.places)
        # Each table as it was given, to find the nodes in once the library has said where they are.
        self.tables: dict[str, Columns] = {}
        # The arrays whose row i was taken for the node i, and their lengths.
        self.counted_rows: dict[str, int] = {}
        # The nodes' attributes, in the namer's order. Those of a file are not known here.
        self.attributes: Mapping[Any, Cells] | None = None if is_path(graph) else {}
        self._gives_names = is_path(table if of_records else graph)
        if graph is not None or not of_records:
            reader = GraphReader(call.keywords, f"{what} edges" if of_records else what, self.namer)
            self.hold("graph", reader.what, graph if is_path(graph) else reader.read(graph))
            self.attributes = reader.attributes or self.attributes
            self._gives_names |= call.keywords.get("bipartite") is True and not reader.lists_nodes
        if of_records:
            self.hold("table", what, table if is_path(table) else self._records(table))

    def hold(self, role: str, what: str, content: Any) -> None:
        if isinstance(content, Columns):
            self.tables[role] = content
            content = named(content, [self.namer] * 2)
        self.places[role] = self.call.hold(what, content)

    def nodes(self, graph: _core.Graph) -> Nodes:
        """The nodes of what the library read, as the caller's objects."""
        if self._gives_names:
            return Nodes(graph)
        found = graph.node_columns()
        own: list[Cells] = [] if self.namer.order is None else [self.namer.order]
        others: list[Cells] = []
        for role, table in self.tables.items():
            places = found.get(self.places[role]) or range(table.node_columns)
            columns = [table.cells[at] for at in places]
            if role == "graph" and not columns:
                # It was a matrix, whose rows have their names in the index or go by their numbers.
                columns = table.cells[:1] if table.names[0] == "" else [np.arange(0)] * (not table.has_header)
            if role == "table" and [table.names[at] for at in places] == [""]:
                if len(set(listed(columns[0]))) < len(columns[0]):
                    raise ValueError(f"the index of {self.what} repeats: reset it, or pass id_column")
            if role != "graph" or self.namer.order is None:
                (own if role in ("graph", "table") else others).extend(columns)
        nodes = self.namer.restore(graph, own, others, self.what)
        for what, count in self.counted_rows.items():
            if nodes.dtype.kind != "i" or nodes.min() < 0 or nodes.max() >= count:
                raise ValueError(
                    f"{what} has {count} rows, but the nodes are not numbers from 0 to {count - 1}: "
                    "give it by node, as a dict or a DataFrame"
                )
        return Nodes(graph, nodes, self.namer)

    def _records(self, value: Any) -> Columns:
        """A table that starts with its index, or else with the rows' numbers from 0."""
        if _held.is_frame(value):
            table = _held.table(value, with_index=True)
        elif isinstance(value, Mapping):
            if not all(_held.is_row(own) or hasattr(own, "to_list") for own in value.values()):
                raise TypeError(f"each value of {self.what} must be a column: put a single record in a list")
            table = Columns(list(map(str, value)), list(map(cells, value.values())))
            if len(set(map(len, table.cells))) > 1:
                raise ValueError(f"the columns of {self.what} differ in length")
        elif _held.is_row(value) and all(isinstance(row, Mapping) for row in value):
            return self._records(_held.records(value))
        else:
            raise wrong_type(self.what, value, "a path, a DataFrame, a dict of columns or a list of dicts")
        if table.names[:1] != [""]:
            table = Columns(
                ["", *table.names], [np.arange(max(map(len, table.cells), default=0)), *table.cells]
            )
        if tuple in map(type, table.cells[0][:1]):
            self.namer.meet(list(dict.fromkeys(table.cells[0])))
        chosen = self.call.keywords.get("id_column")
        has_named_index = is_a(value, "pandas", "DataFrame") and value.index.name is not None
        if has_named_index:
            table.names[0] = str(value.index.name)
        return replace(table, node_columns=int(chosen == "none" or (has_named_index and not chosen)))
