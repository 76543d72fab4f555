"""The library knows nodes by name. This gives any object a name, and turns names back into the objects."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._held import Column


def as_whole(values: NDArray[Any]) -> NDArray[np.int64] | None:
    """The same values as int64, if each is a whole number."""
    if values.dtype.kind == "i" or (values.dtype.kind == "u" and values.max(initial=0) < 2**63):
        return values.astype(np.int64, copy=False)
    if values.dtype.kind == "f" and np.all(np.abs(values) < 2**53) and np.all(values == np.rint(values)):
        return values.astype(np.int64)
    return None


def objects(values: Sequence[Any]) -> NDArray[np.object_]:
    """An array of one dimension, also of tuples."""
    return np.fromiter(values, dtype=object, count=len(values))


def spell(value: object) -> str:
    """A value as text, in which 7.0 is 7, as it is to Python."""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if is_whole else value)  # type: ignore[call-overload]


def are_fit(names: list[str]) -> bool:
    """Whether a table can hold each of these names."""
    text = "".join(names)
    return (
        all(names) and "\0" not in text and (text.isascii() or text.encode(errors="replace").decode() == text)
    )


def _prints_its_address(kind: type[Any]) -> bool:
    return bool(kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__)


class Namer:
    """One graph's names: `str(node)`, as a file would have them, unless that is not distinct.

    Without `nodes`, the names stand for themselves or, if they are `whole`, for their numbers.
    """

    def __init__(self, nodes: Sequence[Hashable] | None = None, *, whole: bool = False) -> None:
        self.whole = whole
        self.has_odd_names = False
        # How many rows an array needs for row i to be the node i, if that is known and possible.
        self.span: int | None = None
        self._keeps_objects = whole or nodes is not None
        self._objects: dict[str, Hashable] = {}
        self.names: list[str] = []
        if nodes is None:
            return
        kinds = set(map(type, nodes))
        self.whole = kinds == {int}
        self.names = list(map(str, nodes))
        self._objects = dict(zip(self.names, nodes, strict=True))
        if len(self._objects) < len(nodes) or not are_fit(self.names) or any(map(_prints_its_address, kinds)):
            self._objects, self.has_odd_names = {}, True
            self.names = [self._add(node) for node in nodes]

    @cached_property
    def _names(self) -> dict[Hashable, str]:
        return {node: name for name, node in self._objects.items()}

    def _add(self, node: Hashable) -> str:
        # An address would change the nodes' order from run to run.
        name = type(node).__name__ if _prints_its_address(type(node)) else str(node)
        name = name if are_fit([name]) else ascii(name)
        while name in self._objects:
            name = f"{name} ({len(self._objects)})"
        self._objects[name] = node
        return name

    @property
    def is_blank(self) -> bool:
        """Whether the graph had no nodes, so that only other inputs show what its nodes are."""
        return self._keeps_objects and not self.whole and not self.names

    def knows(self, node: Hashable) -> bool:
        return node in self._names

    def find(self, node: Hashable) -> str:
        """The name that a node has if the graph has it."""
        if (name := self._names.get(node)) is not None:
            return name
        return spell(node)

    def name(self, node: Hashable) -> str:
        """As `find`, but a new node is kept, since a table of features may add it to the graph."""
        name = self.find(node)
        is_number = self.whole and isinstance(node, int | float | np.number)
        if self._keeps_objects and not is_number and name not in self._objects:
            name = self._names[node] = self._add(node)
        return name

    def column(self, nodes: Iterable[Hashable]) -> Column:
        if isinstance(nodes, np.ndarray):
            if not self.names and (whole := as_whole(nodes)) is not None:
                return np.ascontiguousarray(whole)
            nodes = nodes.tolist()
        return list(map(self.name, nodes))

    def restore(self, names: list[str]) -> list[Hashable]:
        if not self._keeps_objects:
            return list(names)
        known = self._objects
        return [
            known[name]
            if name in known
            else int(name)
            if self.whole and name.lstrip("-").isdecimal()
            else name
            for name in names
        ]

    def nodes_of(self, graph: _core.Graph) -> NDArray[Any]:
        numbers = graph.numbers() if self.whole and not self._objects else None
        return objects(self.restore(graph.names())) if numbers is None else np.frombuffer(numbers, np.int64)


class Nodes:
    """A graph's nodes as the caller's objects, in the library's order."""

    def __init__(self, graph: _core.Graph, namer: Namer, order: Column | None = None) -> None:
        self.graph, self.namer = graph, namer
        # The names in the caller's order, which the rows of an array follow.
        self.order = order

    @cached_property
    def all(self) -> NDArray[Any]:
        return self.namer.nodes_of(self.graph)

    def number(self, node: Hashable) -> int:
        number = self.graph.find(self.namer.find(node))
        if number is None:
            raise KeyError(node)
        return number

    @cached_property
    def as_given(self) -> NDArray[np.intp]:
        """The nodes' numbers in the caller's order, and then those of any that features added."""
        if not isinstance(self.order, list):
            return np.arange(len(self.all))
        given = np.array([self.graph.find(name) for name in self.order], dtype=np.intp)
        return np.concatenate([given, np.setdiff1d(np.arange(len(self.all)), given)])
