"""The library knows nodes by name. This gives any object a name, and turns names back into the objects."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._held import Cells, Columns, is_missing, listed


def objects(values: Sequence[Any]) -> NDArray[np.object_]:
    """An array of one dimension, also of tuples."""
    return np.fromiter(values, dtype=object, count=len(values))


def spell(value: Any) -> str:
    """A value as text, in which 7.0 is 7, as it is to Python."""
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


def _is_plain(node: Any) -> bool:
    """Whether a table can hold it as it is."""
    return type(node) is int or (type(node) is str and node.isprintable() and "" != node == node.strip())


@dataclass
class Namer:
    """One graph's names: `str(node)`, as a file would have them, unless that is not distinct."""

    # The nodes that a table cannot hold as they are.
    renamed: dict[Hashable, str] = field(default_factory=dict)
    # The nodes in the order that the rows of an array follow. Without it, row i is the node i.
    order: Cells | None = None

    def meet(self, nodes: list[Hashable]) -> None:
        """Finds a name for each of the graph's distinct nodes."""
        if len(set(map(type, nodes))) <= 1 and all(map(_is_plain, nodes)):
            return
        taken: set[str] = set()
        for node in sorted(nodes, key=lambda node: (not _is_plain(node), type(node) is str)):
            # An address would change the nodes' order from run to run.
            kind = type(node)
            is_opaque = kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__
            name = kind.__name__ if is_opaque else spell(node)
            name = name if _is_plain(name) else ascii(name)
            while name in taken:
                name = f"{name} ({len(taken)})"
            taken.add(name)
            if not _is_plain(node) or name != str(node):
                self.renamed[node] = name

    def name(self, node: Hashable) -> str:
        return self.renamed.get(node) or spell(node)

    def names(self, nodes: Cells) -> Cells:
        """A column that is known to hold nodes, for the library."""
        if not self.renamed and (not isinstance(nodes, list) or set(map(type, nodes)) <= {int, str}):
            return nodes
        return [None if is_missing(node) else self.name(node) for node in listed(nodes)]

    def share_of(self, column: Cells) -> int:
        """How many of a column's values are nodes that need another name."""
        is_possible = self.renamed and all(isinstance(cell, Hashable) for cell in column[:1])
        return sum(cell in self.renamed for cell in listed(column)) if is_possible else 0

    def rows(self, count: int, what: str, axis: str = "rows") -> Cells:
        """The names of the nodes that the rows of an array stand for."""
        if self.order is not None and count != len(self.order):
            raise ValueError(f"{what} has {count} {axis} for {len(self.order)} nodes")
        return np.arange(count) if self.order is None else self.names(self.order)

    def restore(self, graph: _core.Graph, own: list[Cells], others: list[Cells], what: str) -> NDArray[Any]:
        """A graph's nodes as the objects in its `own` columns or, failing that, in the `others`."""
        for column in (*own, *others):
            if isinstance(column, np.ndarray) and column.dtype.kind == "f":
                if (np.abs(column) >= 2.0 ** (digits := np.finfo(column.dtype).nmant + 1)).any():
                    raise ValueError(
                        f"the nodes of {what} are floats of 2^{digits} or more, which have lost digits, so "
                        "several nodes may have become one: load them as whole numbers or as text"
                    )
        are_numbers = (own or others) and all(isinstance(column, np.ndarray) for column in (*own, *others))
        if are_numbers and not self.renamed and (numbers := graph.numbers()) is not None:
            return np.frombuffer(numbers, np.int64)
        if not self.renamed and all(set(map(type, column)) == {str} for column in (*own, *others)):
            return objects(graph.names())
        known: dict[str, Any] = {}
        for node in dict.fromkeys(chain.from_iterable(map(listed, own))):
            if isinstance(first := known.setdefault(self.name(node), node), str) != isinstance(node, str):
                raise ValueError(
                    f"{what} has both {first!r} and {node!r} as nodes, one a number and one text: "
                    "give the columns of its nodes one type"
                )
        for node in chain.from_iterable(map(listed, others)):
            known.setdefault(self.name(node), node)
        return objects([known.get(name, name) for name in graph.names()])


class Nodes:
    """A graph, and its nodes in the library's order: the caller's objects, or else the names."""

    def __init__(
        self, graph: _core.Graph, nodes: NDArray[Any] | None = None, namer: Namer | None = None
    ) -> None:
        self.graph, self.namer = graph, namer or Namer()
        self.all = objects(graph.names()) if nodes is None else nodes

    def number(self, node: Hashable) -> int:
        number = self.graph.find(self.namer.name(node))
        if number is None:
            raise KeyError(node)
        return number

    @cached_property
    def as_given(self) -> NDArray[np.intp]:
        """The nodes' numbers in the caller's order, and then those of any that features added."""
        order = [] if self.namer.order is None else listed(self.namer.order)
        given = np.fromiter(map(self.number, order), np.intp, len(order))
        return np.concatenate([given, np.setdiff1d(np.arange(len(self.all)), given)])


def numbered(graph: _core.Graph) -> Nodes:
    """A graph that the library made, whose names are numbers."""
    return Nodes(graph, np.frombuffer(graph.numbers() or b"", np.int64))


def named(table: Columns, namers: Sequence[Namer]) -> Columns:
    """The table with names for its nodes. The `namers` are those of its columns of nodes, in their order."""

    def column(at: int, values: Cells) -> Cells:
        if at < table.node_columns:
            return namers[at].names(values)
        if table.node_columns or not any(shares := [namer.share_of(values) for namer in namers]):
            return values
        return namers[shares.index(max(shares))].names(values)

    return replace(table, cells=[column(at, values) for at, values in enumerate(table.cells)])
