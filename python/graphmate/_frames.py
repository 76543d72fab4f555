"""pandas and polars tables, and lists, as columns."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._held import Column, Columns, is_a, is_missing
from ._nodes import Namer, as_whole, objects, spell


def series(frame: Any) -> list[tuple[str, Any]]:
    if is_a(frame, "polars", "DataFrame"):
        return [(column.name, column) for column in frame.get_columns()]
    return [(str(name), column) for name, column in frame.items()]


def array(values: Any) -> NDArray[Any]:
    """A column as an array of numbers, or else of its own objects."""
    if isinstance(values, list | tuple):
        kinds = set(map(type, values))
        try:
            if kinds in ({int}, {float}):
                return np.array(values, dtype=kinds.pop())
        except OverflowError:
            pass
        return objects(values)
    if is_a(values, "polars", "Series"):
        is_exact = values.dtype.is_float() or (values.dtype.is_integer() and not values.null_count())
        return np.asarray(values) if is_exact else objects(values.to_list())
    # With gaps, pandas would turn its whole numbers into floats, and round the large ones.
    is_exact = not hasattr(values, "hasnans") or values.dtype.kind == "f" or not values.hasnans
    found = np.asarray(values) if is_exact else values.to_numpy(dtype=object)
    return found if found.dtype.kind in "iufO" else objects(values.tolist())


def cells(values: Any, namers: Sequence[Namer] = ()) -> Column:
    """A column for the library. It may hold the nodes of one of the `namers`."""
    found = array(values)
    if any(namer.has_odd_names for namer in namers):
        nodes = found.tolist()
        namer = max(namers, key=lambda namer: sum(map(namer.knows, nodes)))
        return ["" if is_missing(node) else namer.find(node) for node in nodes]
    if (whole := as_whole(found)) is not None:
        return np.ascontiguousarray(whole)
    if found.dtype.kind == "f":
        return np.ascontiguousarray(found, dtype=np.float64)
    return [cell if type(cell) is str else "" if is_missing(cell) else spell(cell) for cell in found.tolist()]


def columns(frame: Any, namers: Sequence[Namer] = ()) -> Columns:
    return [(name, cells(column, namers)) for name, column in series(frame)]


def factorize(parts: Sequence[Any], what: str) -> tuple[NDArray[np.uint32], NDArray[Any]]:
    """Each value's number among the distinct values of some columns, one column after another, and those."""
    if all(is_a(part, "polars", "Series") and part.dtype.is_(parts[0].dtype) for part in parts):
        if not parts[0].dtype.is_numeric() and not parts[0].dtype.is_object():
            import polars

            joined = polars.concat(parts)
            distinct = joined.unique(maintain_order=True)
            found = joined.replace_strict(distinct, polars.int_range(len(distinct), eager=True))
            return found.to_numpy().astype(np.uint32), objects(distinct.to_list())
    try:
        if all(is_a(part, "pandas", "Series") and part.dtype.kind == "O" for part in parts):
            import pandas

            codes, uniques = pandas.concat(parts).factorize()
            if codes.min(initial=0) >= 0:
                return codes.astype(np.uint32), objects(uniques.tolist())
        arrays = [array(part) for part in parts]
        wholes = [whole for part in arrays if (whole := as_whole(part)) is not None]
        if len(wholes) == len(arrays):
            return _factorize_numbers(np.concatenate(wholes))
        values = np.concatenate([part.astype(object, copy=False) for part in arrays])
        numbers: dict[Hashable, int] = {value: at for at, value in enumerate(dict.fromkeys(values))}
    except TypeError as error:
        raise TypeError(f"{what} must be hashable: {error}") from None
    return np.fromiter(map(numbers.__getitem__, values), np.uint32, len(values)), objects(list(numbers))


def _factorize_numbers(values: NDArray[np.int64]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    if values.min(initial=0) < 0 or values.max(initial=0) > 8 * len(values):
        distinct, codes = np.unique(values, return_inverse=True)
        return codes.astype(np.uint32), distinct
    is_there = np.zeros(values.max(initial=0) + 1, dtype=bool)
    is_there[values] = True
    places = np.cumsum(is_there, dtype=np.uint32) - np.uint32(1)
    return values.astype(np.uint32) if is_there.all() else places[values], np.flatnonzero(is_there)
