"""Inputs in the forms that the compiled module copies."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

FilePath: TypeAlias = str | os.PathLike[str]
Column: TypeAlias = list[str] | NDArray[np.int64] | NDArray[np.float64]
Columns: TypeAlias = list[tuple[str, Column]]


@dataclass
class Edges:
    nodes: Column
    sources: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.float32] | None = None
    # The types' names, and each edge's number among them.
    types: tuple[Column, NDArray[np.uint32]] | None = None
    # A value for each edge, one for all, or none if the input does not say.
    directed: list[bool] = field(default_factory=list)


@dataclass
class Matrix:
    shape: tuple[int, int]
    values: NDArray[np.float32]
    # Where each row starts, and each value's column.
    sparse: tuple[NDArray[np.uint64], NDArray[np.uint32]] | None
    names: tuple[Column | None, Column | None]


Held: TypeAlias = Edges | Matrix | Columns


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def is_file(name: object) -> bool:
    return isinstance(name, str) and os.path.exists(name) and not os.path.isdir(name)


def is_a(value: object, module: str, name: str) -> bool:
    """Whether a value is of another library's class. That library is not imported if it was not."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def is_frame(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame") or is_a(value, "polars", "DataFrame")


def is_array(value: object) -> bool:
    """Whether a value is a NumPy array, or a tensor that turns into one."""
    return hasattr(value, "__array__") and not is_frame(value) and not is_a(value, "pandas", "Series")


def is_row(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, list | tuple | np.ndarray)


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def wrong_type(what: str, value: object, expected: str) -> TypeError:
    return TypeError(f"{what} must be {expected}, not {type(value).__name__}")


def floats(values: Any, what: str) -> NDArray[np.float32]:
    """What is too large becomes infinite, which the library then refuses."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("some are complex")
        with np.errstate(over="ignore"):
            return np.ascontiguousarray(values, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{what} must be real numbers: {error}") from None


def matrix(values: Any, what: str, rows: Column | None = None, columns: Column | None = None) -> Matrix:
    if not is_sparse(values):
        values = floats(values, f"the values of {what}")
    if values.ndim != 2:
        raise ValueError(f"{what} must have 2 dimensions, not {values.ndim}")
    shape = (int(values.shape[0]), int(values.shape[1]))
    if not is_sparse(values):
        return Matrix(shape, values, None, (rows, columns))
    if max(shape) > 200_000_000:
        raise ValueError(f"{what} is {shape[0]} by {shape[1]}, past the limit of 200,000,000")
    compressed = values.tocsr()
    places = (compressed.indptr.astype(np.uint64), compressed.indices.astype(np.uint32))
    return Matrix(shape, floats(compressed.data, f"the values of {what}"), places, (rows, columns))
