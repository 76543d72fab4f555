"""Summaries and tables, which every result is made of."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas
    import polars

_SHOWN_ROWS = 10


class CorrespondenceWarning(UserWarning):
    """The graphs show no correspondence, so the matches are guesses."""


class Summary(Mapping[str, Any]):
    """What a result means. It prints as sentences, and is a mapping of the same figures by name.

    Attributes:
        sentences: The lines, without those on what was read.
        warnings: Those that say why the result should not be used as it is.
    """

    def __init__(self, told: str) -> None:
        parts = json.loads(told)
        self._words: str = parts["words"].rstrip()
        self._figures: dict[str, Any] = parts["figures"]
        self._alarms: list[str] = parts["alarms"]
        self.sentences: list[str] = parts["sentences"]
        self.warnings: list[str] = parts["warnings"]

    def __getitem__(self, name: str) -> Any:
        return self._figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return self._words

    def _repr_html_(self) -> str:
        lines = (
            f"<b>{escape(line)}</b>" if line in self.warnings else escape(line) for line in self.sentences
        )
        return f"<p>{'<br>'.join(lines)}</p>"

    def _sound_alarms(self, depth: int = 0) -> None:
        for alarm in self._alarms:
            warnings.warn(alarm, CorrespondenceWarning, stacklevel=3 + depth)


class Table:
    """Named columns that need no data frame library. Iterating gives the rows as tuples.

    Attributes:
        columns: A NumPy array for each name.
        summary: What was done, if the table is a result of its own.
    """

    def __init__(self, columns: Mapping[str, NDArray[Any]], summary: Summary | None = None) -> None:
        self.columns, self.summary = dict(columns), summary

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(column.tolist() for column in self.columns.values()), strict=True)

    def to_pandas(self) -> "pandas.DataFrame":
        """The table as a pandas DataFrame."""
        import pandas

        # Left to itself, pandas would turn whole numbers with gaps into floats.
        def series(column: NDArray[Any]) -> Any:
            has_gaps = column.dtype.kind == "O" and type(None) in map(type, column)
            return column if has_gaps else pandas.Series(column).infer_objects()

        return pandas.DataFrame({name: series(column) for name, column in self.columns.items()})

    def to_polars(self) -> "polars.DataFrame":
        """The table as a polars DataFrame."""
        import polars

        def series(column: NDArray[Any]) -> polars.Series:
            if column.dtype.kind != "O":
                return polars.Series(column)
            kinds = set(map(type, column)) - {type(None)}
            is_plain = len(kinds) <= 1 and kinds <= {str, int, float, datetime, list}
            return polars.Series(column.tolist(), dtype=None if is_plain else polars.Object)

        return polars.DataFrame({name: series(column) for name, column in self.columns.items()})

    def _head(self) -> list[list[str]]:
        columns = (column[:_SHOWN_ROWS].tolist() for column in self.columns.values())
        rows = zip(*columns, strict=True)
        return [list(self.columns), *([_shown(cell) for cell in row] for row in rows)]

    def __repr__(self) -> str:
        rows = self._head()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join(lines + [f"({len(self):,} rows)"] * (len(self) > _SHOWN_ROWS))

    def _repr_html_(self) -> str:
        header, *rows = ([escape(cell) for cell in row] for row in self._head())
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        table = (
            f"<table><thead><tr><th>{'</th><th>'.join(header)}</th></tr></thead><tbody>{body}</tbody></table>"
        )
        more = f"<p>{len(self):,} rows</p>" * (len(self) > _SHOWN_ROWS)
        return ("" if self.summary is None else self.summary._repr_html_()) + table + more


def _shown(cell: Any) -> str:
    return "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)


def numbers(packed: bytearray, width: int = 1) -> NDArray[np.uint32]:
    """The columns of rows of `width` node numbers."""
    values = np.frombuffer(packed, np.uint32)
    return values if width == 1 else values.reshape(-1, width).T


def column(cells: Sequence[Any]) -> NDArray[Any]:
    """Numbers, with NaN for a gap, or else the objects."""
    kinds = set(map(type, cells))
    if kinds == {int} or (float in kinds and kinds <= {float, type(None)}):
        return np.array(cells, dtype=int if kinds == {int} else float)
    return np.fromiter(cells, dtype=object, count=len(cells))
