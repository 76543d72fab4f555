"""The quadratic assignment problem, with SciPy's arguments."""

import sys
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import Call
from ._held import is_sparse

_PASSED_ON = ("maxiter", "tol", "effort", "threads", "progress")


class QuadraticResult(dict[str, Any]):
    """The fields of SciPy's result, as keys and as attributes.

    Attributes:
        col_ind: For each row of A, its row in B.
        fun: The sum of `A[i, j] * B[col_ind[i], col_ind[j]]`.
        nit: How many times every swap of two rows was tried.
    """

    def __init__(self, col_ind: NDArray[np.intp], fun: float, nit: int) -> None:
        super().__init__(col_ind=col_ind, fun=fun, nit=nit)
        self.col_ind, self.fun, self.nit = col_ind, fun, nit


def quadratic_assignment(
    A: ArrayLike, B: ArrayLike, method: str = "faq", options: Mapping[str, Any] | None = None
) -> QuadraticResult:
    """Looks for the permutation p with the least sum of `A[i, j] * B[p[i], p[j]]`.

    It takes the arguments of `scipy.optimize.quadratic_assignment`. Whichever method is named, it solves a
    relaxed problem and then anneals, so the result is the best that was found, and there may be better.

    Args:
        A: A square matrix, dense or sparse.
        B: Another of the same size.
        method: "faq" or "2opt". It makes no difference.
        options: `maximize`; `partial_match`, rows of a row of A and the row of B that it must get;
            `partial_guess`, such rows to start from; and `rng`, a seed or a NumPy generator. A matrix `P0` is
            rounded to a guess. `maxiter`, `tol` and `shuffle_input` are checked, and have no effect. Beyond
            SciPy's, `effort` scales the time, and `threads` and `progress` are those of `align`.

    >>> flows, distances = [[0, 9, 0], [9, 0, 1], [0, 1, 0]], [[0, 5, 2], [5, 0, 1], [2, 1, 0]]
    >>> found = quadratic_assignment(flows, distances)
    >>> found.col_ind.tolist(), found.fun
    ([1, 2, 0], 22.0)
    """
    if not isinstance(method, str) or method.lower() not in ("faq", "2opt"):
        raise ValueError(f'method must be "faq" or "2opt", not {method!r}')
    a, b, rest = _square(A, "A"), _square(B, "B"), dict(options or {})
    if a.shape != b.shape:
        raise ValueError(f"A has {len(a)} rows and B has {len(b)}, but they must have the same number")
    fixed, start = (_pairs(rest.pop(name, None), name, len(a)) for name in ("partial_match", "partial_guess"))
    guess, rng = rest.pop("P0", None), rest.pop("rng", None)
    if rng is None and isinstance(guess, str) and guess == "randomized":
        # Callers restart it to get other results. As in SciPy, numpy.random.seed fixes them.
        rng = np.random
    seed = int.from_bytes(rng.bytes(8), "little") if hasattr(rng, "bytes") else rng
    call = Call({name: rest.pop(name, None) for name in _PASSED_ON}, a=a, b=b, seed=seed, fixed=fixed)
    call.keywords |= {
        "start": start or _rounded(guess, fixed, len(a)),
        "maximize": bool(rest.pop("maximize", 0)),
    }
    if unknown := sorted(set(rest) - {"shuffle_input"}):
        kind = getattr(sys.modules.get("scipy.optimize"), "OptimizeWarning", UserWarning)
        warnings.warn(f"these options are not known: {', '.join(unknown)}", kind, stacklevel=2)
    permutation, value, sweeps = call.run(_core.quadratic_assignment)
    return QuadraticResult(col_ind=np.array(permutation, dtype=np.intp), fun=value, nit=sweeps)


def _square(values: Any, name: str) -> NDArray[np.float64]:
    found = np.atleast_2d(values.toarray() if is_sparse(values) else np.ma.filled(values, 0))
    if found.ndim != 2 or found.shape[0] != found.shape[1]:
        raise ValueError(f"{name} must be a square matrix, not of shape {found.shape}")
    if found.dtype.kind not in "biufO":
        raise TypeError(f"{name} must hold real numbers, not {found.dtype}")
    return np.require(found, np.float64, ["C", "A", "E"])


def _pairs(values: Any, name: str, size: int) -> list[tuple[int, int]]:
    if values is None or np.size(values) == 0:
        return []
    pairs = np.atleast_2d(values)
    if pairs.dtype.kind not in "iuf" or (pairs % 1).any() or pairs.shape[1:] != (2,):
        raise ValueError(f"{name} must be rows of two whole numbers")
    if pairs.min() < 0 or pairs.max() >= size:
        raise ValueError(f"{name} must hold numbers from 0 to {size - 1}")
    return [(int(a), int(b)) for a, b in pairs]


def _rounded(start: Any, fixed: list[tuple[int, int]], size: int) -> list[tuple[int, int]]:
    """The pairs that have over half of their row and their column, of which no two can clash."""
    if start is None or (isinstance(start, str) and start in ("barycenter", "randomized")):
        return []
    free = [np.setdiff1d(np.arange(size), [pair[side] for pair in fixed]) for side in (0, 1)]
    if isinstance(start, str) or np.shape(start) != (len(free[0]),) * 2:
        raise ValueError(f'P0 must be "barycenter", "randomized" or a square matrix of {len(free[0])} rows')
    shares = np.asarray(start, dtype=np.float64)
    if (shares < 0).any() or not all(np.allclose(shares.sum(axis), 1) for axis in (0, 1)):
        raise ValueError("each row and each column of P0 must be shares that sum to 1")
    return [(int(free[0][a]), int(free[1][b])) for a, b in np.argwhere(shares > 0.5 + 1e-4)]
