"""Anchors, truth, priors, known groups and annotations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _held
from ._held import Cells, Columns, Matrix, as_array, cells, is_missing, is_row, listed, wrong_type
from ._nodes import Namer, named
from ._results import Table


def pairs(value: Any, what: str, *namers: Namer) -> Columns:
    if _held.is_frame(value):
        return named(_held.table(value), namers)
    if _held.is_mapping(value):
        value = [item for item in value.items() if not is_missing(item[1])]
    elif (array := as_array(value)) is not None:
        if not _held.is_sparse(array) and array.dtype.kind != "b" and array.ndim == 2 and 2 in array.shape:
            return _table(list(array.T if array.shape[1] == 2 else array), namers)
        ends = zip(_axes(array.shape, what, namers), array.nonzero(), strict=True)
        return Columns(["source", "target"], [[names[n] for n in at] for names, at in ends], node_columns=2)
    return _table(_columns(value, 2, what), namers)


def prior(value: Any, what: str, *namers: Namer) -> Columns | Matrix:
    if _held.is_frame(value):
        table = _held.table(value)
        if _held.is_a(value, "pandas", "DataFrame"):
            # In a matrix, these are the target's nodes.
            table.names[-value.shape[1] :] = map(namers[1].name, value.columns)
        return named(table, namers)
    if _held.is_mapping(value):
        value = [row for key, item in value.items() for row in _prior_rows(key, item)]
    elif (array := as_array(value)) is not None:
        if _held.is_sparse(array) or array.shape[1:] != (3,) or len(array) == 3:
            return _held.matrix(array, what, _axes(array.shape, what, namers))
        return _table(list(array.T), namers)
    elif isinstance(value, Iterable):
        value = [(*row, 1) if is_row(row) and len(row) == 2 else row for row in value]
    return _table(_columns(value, 3, what), namers)


def answers(value: Any, what: str, *namers: Namer) -> Columns:
    names = ["source", "target", "answer"]
    if isinstance(value, Table):
        value = value.columns
    if _held.is_frame(value):
        table = _held.table(value)
        value = dict(zip(table.names, table.cells, strict=True))
    if isinstance(value, Mapping):
        if missing := [name for name in names if name not in value]:
            raise ValueError(f"{what} has no column {missing[0]!r}")
        value = zip(*(listed(value[name]) for name in names), strict=True)
    *nodes, words = _columns(value, 3, what)
    said = [None if is_missing(word) else str(word) for word in words]
    return Columns(names, [*(namer.names(own) for namer, own in zip(namers, nodes, strict=True)), said])


def groups(value: Any, what: str, *namers: Namer) -> Columns:
    """Rows with a node or `None` for each graph, or dicts from a graph's place to its node."""
    if _held.is_frame(value):
        table = _held.table(value)
        columns = {name: listed(own) for name, own in zip(table.names, table.cells, strict=True) if name}
        value = zip(*columns.values(), strict=True)
        if {"group", "graph", "node"} <= set(columns):
            found: dict[Any, dict[int, Any]] = {}
            for group, graph, node in zip(columns["group"], columns["graph"], columns["node"], strict=True):
                found.setdefault(group, {})[graph] = node
            value = found.values()
    places = range(len(namers))
    if isinstance(value, Iterable):
        value = list(value)
        if any(isinstance(row, Mapping) and not set(row) <= set(places) for row in value):
            raise ValueError(f"{what} must give each graph by its place, from 0 to {len(namers) - 1}")
        value = [[row.get(at) for at in places] if isinstance(row, Mapping) else row for row in value]
    nodes = zip(namers, _columns(value, len(namers), what), strict=True)
    return Columns([f"graph {at + 1}" for at in places], [namer.names(own) for namer, own in nodes])


def terms(value: Any, what: str, namer: Namer) -> Columns:
    if _held.is_frame(value):
        return named(_held.table(value), [namer])
    if isinstance(value, Mapping):
        each = ((node, own if isinstance(own, list | tuple | set) else [own]) for node, own in value.items())
        value = [(node, term) for node, own in each for term in own]
    return named(Columns(["node", "term"], list(_columns(value, 2, what)), node_columns=1), [namer])


def _prior_rows(key: Any, item: Any) -> list[Any]:
    if isinstance(item, Mapping):
        return [(key, target, similarity) for target, similarity in item.items()]
    if isinstance(key, tuple) and len(key) == 2 and isinstance(item, int | float | np.number):
        return [(*key, item)]
    return [(key, item, 1)]


def _columns(value: Any, width: int, what: str) -> list[list[Any]]:
    if not isinstance(value, Iterable):
        raise wrong_type(what, value, "a path, a dict, a list of rows, a table or a matrix")
    rows = list(value)
    for number, row in enumerate(rows, 1):
        if not is_row(row):
            raise wrong_type(f"each row of {what}", row, f"a tuple of {width} items")
        if len(row) != width:
            raise ValueError(f"<{what}>, row {number}: it has {len(row)} items, not {width}")
    return [[row[at] for row in rows] for at in range(width)]


def _table(columns: list[Any], namers: Sequence[Namer]) -> Columns:
    names = ["source", "target", "similarity"][: len(columns)]
    return named(Columns(names, list(map(cells, columns)), node_columns=2), namers)


def _axes(shape: tuple[int, ...], what: str, namers: Sequence[Namer]) -> list[Cells]:
    if len(shape) != 2:
        raise ValueError(f"{what} must have 2 dimensions, not {len(shape)}")
    return [namers[0].rows(shape[0], what), namers[1].rows(shape[1], what, "columns")]
