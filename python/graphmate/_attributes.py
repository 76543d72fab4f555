"""What is known of a graph's nodes: features, text, kinds, labels and splits."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _held
from ._call import Held
from ._held import Columns, cells, is_a, is_path, is_row, wrong_type
from ._side import Side

_OPTIONS = {"features": "attributes", "text": "text_attributes", "kinds": "kind_attribute"}


def spells_a_path(value: object) -> bool:
    """Whether it is a Path, or a string with a folder or a file's ending, which an attribute's name lacks."""
    return is_path(value) and (not isinstance(value, str) or bool(re.search(r"[/\\]|\.\w+$|^-$", value)))


def describe(side: Side, **roles: Any) -> None:
    for role, value in roles.items():
        what, names, known = f"{side.what} {role}", _attribute_names(side, value, role), side.attributes
        if names is not None and known is not None:
            if unknown := [name for name in names or [value] if name not in known]:
                raise ValueError(
                    f"{what}: {unknown[0]!r} is no node attribute, of which {side.what} has "
                    f"{', '.join(map(repr, known)) or 'none'}; if it is a file, pass it as a Path"
                )
            side.hold(role, what, _by_node(side.namer.order, {name: known[name] for name in names}))
        elif names is not None and role in _OPTIONS:
            # The library takes a file's attributes by the same names for all files.
            wanted = names[0] if role == "kinds" else names
            if side.call.keywords.setdefault(_OPTIONS[role], wanted) != wanted:
                raise ValueError(f"the {role} of graph files must have the same attribute names in each")
        elif value is not None:
            side.hold(role, what, value if is_path(value) else _content(side, role, value, what))


def _attribute_names(side: Side, value: Any, role: str) -> list[Any] | None:
    known, order = side.attributes or {}, side.namer.order
    if isinstance(value, str):
        if value == "all" and side.attributes is not None and value not in known:
            return list(known)
        return [value] if value in known or not spells_a_path(value) else None
    if (
        role not in ("features", "text")
        or not isinstance(value, list | tuple)
        or set(map(type, value)) != {str}
    ):
        return None
    # A list of text could also be a piece for each node.
    is_long = side.attributes is not None and (order is None or len(value) == len(order))
    return list(value) if role == "features" or not is_long or set(value) <= set(known) else None


def _content(side: Side, role: str, value: Any, what: str) -> Held:
    heading = {"features": "feature", "kinds": "kind", "labels": "label"}.get(role, role)
    if _held.is_frame(value):
        table = _held.table(value, with_index=True)
        if is_a(value, "pandas", "DataFrame") and role == "features":
            given = side.call.keywords.get("categorical") or []
            given = [given] if isinstance(given, str | int) else given
            side.call.keywords["categorical"] = [*given, *value.select_dtypes("category").columns]
        if is_a(value, "pandas", "DataFrame") and table.names[0] == "":
            # An index that is more than row numbers holds the nodes.
            table.names[0] = "" if value.index.name is None and value.index.dtype.kind == "i" else "node"
        return table
    if _held.is_mapping(value):
        if not len(value):
            raise ValueError(f"{what} is empty")
        nodes, items = map(list, zip(*value.items(), strict=True))
        has_dicts = any(isinstance(item, Mapping) for item in items)
        return _by_node(nodes, _held.records(items) if has_dicts else {heading: items})
    array = _held.as_array(np.asarray(value) if role == "features" and isinstance(value, list) else value)
    if array is None and not is_row(value):
        raise wrong_type(
            what, value, "attribute names, a path, a dict, a table, or an array with a row a node"
        )
    count, rows = len(value) if array is None else array.shape[0], None
    # For a file's features, the library has a rule of its own.
    if role != "features" or side.attributes is not None:
        rows = side.namer.rows(count, what)
        if side.namer.order is None:
            side.counted_rows[what] = count
    if role == "features" and array is not None:
        return _held.matrix(array.reshape(-1, 1) if array.ndim == 1 else array, what, [rows, None], np.nan)
    return _by_node(
        rows if side.namer.order is None else side.namer.order, {heading: value if array is None else array}
    )


def _by_node(nodes: Any, columns: Mapping[Any, Any]) -> Columns:
    return Columns(["node", *map(str, columns)], list(map(cells, [nodes, *columns.values()])), node_columns=1)
