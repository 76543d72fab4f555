"""Tables and matrices, in the forms that the compiled module copies."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

FilePath: TypeAlias = str | os.PathLike[str]
# An array of int64 or of floats, or a list of any values. A list in a list is several values.
Cells: TypeAlias = list[Any] | NDArray[Any]


@dataclass
class Columns:
    names: list[str]
    cells: list[Cells]
    has_header: bool = True
    # How many of the first columns are known to hold nodes. With 0, the library finds out as for a file.
    node_columns: int = 0
    # What a graph says of itself: all its nodes, and whether its edges have directions.
    nodes: Cells = field(default_factory=list)
    directed: bool | None = None


@dataclass
class Matrix:
    shape: tuple[int, int]
    values: NDArray[np.float32]
    # Where each row starts, and each value's column.
    sparse: tuple[NDArray[np.uint64], NDArray[np.uint32]] | None
    names: Sequence[Cells | None]


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def is_a(value: object, module: str, name: str) -> bool:
    """Whether a value is of another library's class. That library is not imported if it was not."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def is_frame(value: Any) -> bool:
    has_fields = isinstance(value, np.ndarray) and value.dtype.names is not None
    kinds = ("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "Table"), ("pyarrow", "RecordBatch")
    return has_fields or any(is_a(value, *kind) for kind in kinds)


def is_mapping(value: object) -> TypeGuard[Mapping[Any, Any]]:
    return (isinstance(value, Mapping) and not is_sparse(value)) or is_a(value, "pandas", "Series")


def is_row(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, list | tuple | np.ndarray)


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def wrong_type(what: str, value: object, expected: str) -> TypeError:
    return TypeError(f"{what} must be {expected}, not {type(value).__name__}")


def as_array(value: Any) -> Any:
    """A sparse matrix as it is, an array or a tensor as an array that keeps its mask, and else None."""
    if is_sparse(value) or np.ma.isMaskedArray(value):
        return value
    is_array = hasattr(value, "__array__") and not is_frame(value) and not is_mapping(value)
    return np.asarray(value) if is_array else None


def cells(values: Any) -> Cells:
    """A column of any library, without a change to any of its values."""
    if isinstance(values, list | tuple):
        is_whole = set(map(type, values)) == {int} and -(2**63) <= min(values) and max(values) < 2**63
        return np.array(values, np.int64) if is_whole else list(values)
    is_arrow = hasattr(type(values), "to_pylist")
    kind = str(values.type if is_arrow else values.dtype).lower()
    if re.match(r"u?int\d|float|double", kind) and not np.ma.is_masked(values):
        array = np.asarray(values.to_numpy(zero_copy_only=False) if is_arrow else values)
        if array.ndim == 1 and array.dtype.kind in "iu" and array.max(initial=0) < 2**63:
            return np.require(array, np.int64, ["C", "A", "E"])
        # Whole numbers with gaps have become floats, which round the large ones.
        if array.ndim == 1 and array.dtype.kind == "f" and "int" not in kind:
            return np.require(array, np.float32 if array.itemsize <= 4 else np.float64, ["C", "A", "E"])
    if isinstance(values, np.ndarray):
        return list((values.astype("datetime64[s]") if values.dtype.kind == "M" else values).tolist())
    return list(values.to_pylist() if is_arrow else values.to_list())


def listed(values: Cells) -> list[Any]:
    return values if isinstance(values, list) else values.tolist()


def table(frame: Any, *, with_index: bool = False) -> Columns:
    """A frame as it would be saved. An index that only counts the rows is left out, unless asked for."""
    if isinstance(frame, np.ndarray):
        named = [(name, frame[name]) for name in frame.dtype.names or ()]
    elif is_a(frame, "pandas", "DataFrame"):
        named = list(frame.items())
    elif is_a(frame, "polars", "DataFrame"):
        named = [(column.name, column) for column in frame.get_columns()]
    else:
        named = list(zip(frame.column_names, frame.columns, strict=True))
    names, columns = [str(name) for name, _ in named], [cells(column) for _, column in named]
    index: Any = frame.index if is_a(frame, "pandas", "DataFrame") else None
    if index is not None and index.nlevels > 1 and None not in index.names:
        levels = [cells(index.get_level_values(at)) for at in range(index.nlevels)]
        return Columns([*map(str, index.names), *names], [*levels, *columns])
    if index is not None and (with_index or not np.array_equal(index, np.arange(len(index)))):
        return Columns(["", *names], [cells(index), *columns])
    return Columns(names, columns, has_header=names != list(map(str, range(len(names)))))


def records(rows: Sequence[Mapping[Any, Any]]) -> dict[Any, list[Any]]:
    """Each key of some dicts, with its value in each."""
    keys = dict.fromkeys(chain.from_iterable(rows))
    return {key: [row.get(key) for row in rows] for key in keys}


def matrix(values: Any, what: str, names: Sequence[Cells | None] = (None, None), gap: float = 0) -> Matrix:
    """`gap` stands for what is masked. What is too large becomes infinite, which the library then refuses."""
    if values.ndim != 2:
        raise ValueError(f"{what} must have 2 dimensions, not {values.ndim}")
    shape = (int(values.shape[0]), int(values.shape[1]))
    if max(shape) > 200_000_000:
        raise ValueError(f"{what} is {shape[0]} by {shape[1]}, past the limit of 200,000,000")
    places = None
    if is_sparse(values):
        rows = values.tocsr()
        values, places = rows.data, (rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32))
    try:
        if np.iscomplexobj(values):
            raise TypeError("some are complex")
        with np.errstate(over="ignore"):
            floats = np.require(
                np.ma.filled(values.astype(np.float32, copy=False), gap), None, ["C", "A", "E"]
            )
    except (TypeError, ValueError) as error:
        raise TypeError(f"the values of {what} must be real numbers: {error}") from None
    return Matrix(shape, floats, places, names)
