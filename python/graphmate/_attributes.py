"""What is known of a graph's nodes: features, text, kinds, labels and splits."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _frames, _held
from ._edges import Given, GraphReader
from ._held import Column, Columns, FilePath, Held, is_a, is_file, is_missing, is_path, is_row, wrong_type
from ._pairs import rows
from ._request import Places, Request, names


class Side:
    """One graph of a call, and the places of its inputs."""

    def __init__(self, request: Request, what: str, graph: Any, columns: str | None = None) -> None:
        self.request, self.what = request, what
        self.given: Given = GraphReader(request, what, columns).read(graph)
        self.namer, self.order = self.given.namer, self.given.order
        self.places = Places(request.hold(what, self.given.content), columns=columns)

    def describe(self, features: Any = None, text: Any = None, kinds: Any = None) -> Places:
        reading = self.request.reading
        for role, value in (("features", features), ("text", text), ("kinds", kinds)):
            if value is None:
                continue
            if not (is_path(self.given.content) and self.names_attributes(value, role)):
                setattr(self.places, role, self.hold(role, value))
                continue
            # The library takes a file's attributes by the same names for all files.
            option = {"features": "attributes", "text": "text_attributes", "kinds": "kind_attribute"}[role]
            wanted = names(value)[0] if role == "kinds" else names(value)
            if getattr(reading, option) not in (None, [], wanted):
                raise ValueError(f"the {role} of graph files must have the same attribute names in each")
            setattr(reading, option, wanted)
        return self.places

    def names_attributes(self, value: Any, role: str) -> bool:
        if isinstance(value, str):
            return not is_file(value) or value in self.given.attributes()
        if (
            not isinstance(value, list | tuple)
            or not value
            or not all(isinstance(item, str) for item in value)
        ):
            return False
        if role not in ("features", "text"):
            return False
        # A list of text could also be a piece for each node.
        is_long = self.order is None or len(value) == len(self.order)
        is_read = is_path(self.given.content)
        return role == "features" or is_read or not is_long or set(value) <= set(self.given.attributes())

    def hold(self, role: str, value: Any) -> str:
        what = f"{self.what} {role}"
        return self.request.hold(what, self._content(role, value, what))

    def _content(self, role: str, value: Any, what: str) -> FilePath | Held:
        heading = {"features": "feature", "kinds": "kind", "labels": "label"}.get(role, role)
        if not is_path(self.given.content) and self.names_attributes(value, role):
            wanted = self._attribute_names(value, what)
            return self._table(
                self.order if self.order is not None else [],
                {str(name): self.given.attribute(name) for name in wanted},
                role,
                heading,
            )
        if is_path(value):
            return value
        if _held.is_frame(value):
            return self._frame(value, role)
        if isinstance(value, Mapping) or is_a(value, "pandas", "Series"):
            if not len(value):
                raise ValueError(f"{what} is empty")
            keys, items = (list(part) for part in zip(*value.items(), strict=True))
            nodes = self.namer.column(keys)
            if any(isinstance(item, Mapping) for item in items):
                fields = dict.fromkeys(name for item in items for name in item)
                return self._table(
                    nodes, {str(name): [item.get(name) for item in items] for name in fields}, role, heading
                )
            return self._table(nodes, {heading: items}, role, heading)
        if not (_held.is_sparse(value) or _held.is_array(value) or is_row(value)):
            raise wrong_type(
                what, value, "attribute names, a path, a dict, a table, or an array with a row a node"
            )
        if role == "features":
            values = value if _held.is_sparse(value) else np.asarray(value)
            held = _held.matrix(values.reshape(-1, 1) if values.ndim == 1 else values, what)
            # For a file, the library has a rule of its own.
            held.names = (None if is_path(self.given.content) else rows(self, held.shape[0], what), None)
            return held
        items = value.tolist() if hasattr(value, "tolist") else list(value)
        return self._table(rows(self, len(items), what), {heading: items}, role, heading)

    def _attribute_names(self, value: Any, what: str) -> list[Any]:
        known = list(self.given.attributes())
        wanted = known if value == "all" and "all" not in known else names(value)
        for name in wanted or [value]:
            if name not in known:
                there = ", ".join(map(repr, known)) or "none"
                raise ValueError(
                    f"{what}: {name!r} is no file and no node attribute; {self.what} has {there}"
                )
        return wanted

    def _table(self, nodes: Column, fields: Mapping[str, list[Any]], role: str, heading: str) -> Held:
        """A column for each field or, if its values are lists, for each place in them."""
        if role == "features" and len(fields) == 1:
            (vectors,) = fields.values()
            if all(
                isinstance(vector, np.ndarray) and vector.shape == np.shape(vectors[0]) for vector in vectors
            ):
                return _held.matrix(np.reshape(vectors, (len(vectors), -1)), f"{self.what} features", nodes)
        columns: Columns = [("node", nodes)]
        for name, values in fields.items():
            # Under such a name, the column would be taken for that of the nodes.
            name = (
                heading
                if role not in ("features", "text")
                else f"{name}_"
                if name.lower() in _NODE_LIKE
                else name
            )
            if role not in ("features", "text") or not any(map(is_row, values)):
                columns.append((name, _frames.cells(values)))
                continue
            lists = [row if is_row(row) else [] if is_missing(row) else [row] for row in values]
            for at in range(max(map(len, lists))):
                place = name if at == 0 or role == "text" else f"{name}[{at}]"
                columns.append((place, _frames.cells([row[at] if at < len(row) else None for row in lists])))
        return columns

    def _frame(self, frame: Any, role: str) -> Columns:
        columns = _frames.columns(frame, [self.namer])
        if hasattr(frame, "index"):
            if role == "features":
                categories: Iterable[Any] = frame.select_dtypes("category").columns
                self.request.reading.categorical += map(str, categories)
            index = frame.index
            only_counts = index.name is None and index.dtype.kind == "i"
            # The nodes are then in a column of their own, if one is named so. Otherwise they are the index.
            columns.insert(0, ("" if only_counts else "node", self.namer.column(_frames.array(index))))
        if self.namer.is_blank:
            # Whichever column turns out to hold the nodes, its numbers must come back as numbers.
            words = {word for _, cells in columns if isinstance(cells, list) for word in cells}
            for _, cells in columns:
                if isinstance(cells, np.ndarray) and cells.dtype.kind == "i":
                    self.namer.column(number for number in cells.tolist() if str(number) not in words)
        return columns


_NODE_LIKE = ("id", "nodeid", "node_id", "node")
