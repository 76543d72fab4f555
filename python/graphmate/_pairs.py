"""Anchors, truth, priors and known groups."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from . import _frames, _held
from ._held import Column, Columns, FilePath, Held, is_a, is_missing, is_row, wrong_type
from ._nodes import Namer


class Named(Protocol):
    namer: Namer
    order: Column | None


def pairs(value: Any, sides: Sequence[Named], what: str) -> FilePath | Held:
    if _held.is_path(value):
        return value
    if _held.is_frame(value):
        return _frames.columns(value, [side.namer for side in sides])
    if isinstance(value, Mapping) or is_a(value, "pandas", "Series"):
        return _table(_columns([item for item in value.items() if not is_missing(item[1])], 2, what), sides)
    if _held.is_sparse(value) or _held.is_array(value):
        values = value if _held.is_sparse(value) else np.asarray(value)
        if (
            not _held.is_sparse(values)
            and values.dtype.kind != "b"
            and values.ndim == 2
            and 2 in values.shape
        ):
            return _table(list(values.T if values.shape[1] == 2 else values), sides)
        ends = zip(_axes(values.shape, sides, what), values.nonzero(), strict=True)
        source, target = ([str(names[n]) for n in at] for names, at in ends)
        return [("source", source), ("target", target)]
    return _table(_columns(value, 2, what), sides)


def prior(value: Any, sides: Sequence[Named]) -> FilePath | Held:
    source, target = sides
    if _held.is_path(value):
        return value
    if _held.is_frame(value):
        # A wide table of numbers has the source's nodes down its side, and the target's along its top.
        if hasattr(value, "index") and all(kind.kind in "biuf" for kind in value.dtypes):
            is_named = all(map(target.namer.knows, value.columns)) and all(
                map(source.namer.knows, value.index)
            )
            if is_named or (value.shape[1] > 3 and not {"source", "target"} <= set(value.columns)):
                down, across = (
                    source.namer.column(list(value.index)),
                    target.namer.column(list(value.columns)),
                )
                return _held.matrix(value.to_numpy(), "prior", down, across)
        return _frames.columns(value, [source.namer, target.namer])
    if isinstance(value, Mapping) or is_a(value, "pandas", "Series"):
        value = [row for key, item in value.items() for row in _prior_rows(key, item)]
    elif _held.is_sparse(value) or _held.is_array(value):
        values = value if _held.is_sparse(value) else np.asarray(value)
        if _held.is_sparse(values) or values.shape[1:] != (3,) or len(values) == 3:
            return _held.matrix(values, "prior", *_axes(values.shape, sides, "prior"))
        return [*_table(list(values.T[:2]), sides), ("similarity", _frames.cells(values[:, 2]))]
    elif isinstance(value, Iterable):
        value = [(*row, 1) if is_row(row) and len(row) == 2 else row for row in value]
    *ends, similarities = _columns(value, 3, "prior")
    return [*_table(ends, sides), ("similarity", _frames.cells(similarities))]


def groups(value: Any, sides: Sequence[Named], what: str) -> FilePath | Held:
    """Rows with a node or `None` for each graph, or dicts from a graph's place to its node."""
    if _held.is_path(value):
        return value
    if _held.is_frame(value):
        named = dict(_frames.series(value))
        if {"group", "graph", "node"} <= set(named):
            members = zip(
                *(_frames.array(named[name]).tolist() for name in ("group", "graph", "node")), strict=True
            )
            found: dict[Any, dict[int, Any]] = {}
            for group, graph, node in members:
                found.setdefault(group, {})[graph] = node
            return groups(found.values(), sides, what)
        value = zip(*(_frames.array(column).tolist() for column in named.values()), strict=True)
    if isinstance(value, Iterable):
        places = range(len(sides))
        value = list(value)
        if any(isinstance(row, Mapping) and not set(row) <= set(places) for row in value):
            raise ValueError(f"{what} must give each graph by its place, from 0 to {len(sides) - 1}")
        value = [[row.get(at) for at in places] if isinstance(row, Mapping) else row for row in value]
    columns = zip(sides, _columns(value, len(sides), what), strict=True)
    return [
        (f"graph {at + 1}", ["" if is_missing(node) else side.namer.find(node) for node in nodes])
        for at, (side, nodes) in enumerate(columns)
    ]


def terms(value: Any, side: Named, what: str) -> FilePath | Held:
    if _held.is_path(value):
        return value
    if _held.is_frame(value):
        return _frames.columns(value, [side.namer])
    if isinstance(value, Mapping):
        listed = (
            (node, own if isinstance(own, list | tuple | set) else [own]) for node, own in value.items()
        )
        value = [(node, term) for node, own in listed for term in own]
    nodes, words = _columns(value, 2, what)
    return [("node", side.namer.column(nodes)), ("term", _frames.cells(words))]


def _prior_rows(key: Any, item: Any) -> list[Any]:
    if isinstance(item, Mapping):
        return [(key, target, similarity) for target, similarity in item.items()]
    if isinstance(key, tuple) and len(key) == 2 and isinstance(item, int | float | np.number):
        return [(*key, item)]
    return [(key, item, 1)]


def _columns(value: Any, width: int, what: str) -> list[list[Any]]:
    if not isinstance(value, Iterable):
        raise wrong_type(what, value, "a path, a dict, a list of rows, a table or a matrix")
    listed = list(value)
    for number, row in enumerate(listed, 1):
        if not is_row(row):
            raise wrong_type(f"each row of {what}", row, f"a tuple of {width} items")
        if len(row) != width:
            raise ValueError(f"<{what}>, row {number}: it has {len(row)} items, not {width}")
    return [[row[at] for row in listed] for at in range(width)]


def _table(ends: Sequence[Any], sides: Sequence[Named]) -> Columns:
    return [
        (name, side.namer.column(nodes))
        for name, side, nodes in zip(("source", "target"), sides, ends, strict=True)
    ]


def rows(side: Named, count: int, what: str, axis: str = "rows") -> Column:
    """The nodes that the rows of an array stand for."""
    if side.order is not None and count != len(side.order):
        raise ValueError(f"{what} has {count} {axis} for {len(side.order)} nodes")
    if side.order is None and (side.namer.span is None or count < side.namer.span):
        raise ValueError(
            f"{what} has {count} {axis}, but the nodes are not known to be numbers from 0 to {count - 1}: "
            "give it by node, as a dict or a DataFrame"
        )
    return np.arange(count) if side.order is None else side.order


def _axes(shape: tuple[int, ...], sides: Sequence[Named], what: str) -> list[Column]:
    if len(shape) != 2:
        raise ValueError(f"{what} must have 2 dimensions, not {len(shape)}")
    return [rows(sides[0], shape[0], what), rows(sides[1], shape[1], what, "columns")]
