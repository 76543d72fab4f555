"""A large table that is prepared once, and looked up many times."""

from collections.abc import Mapping
from typing import Any, Unpack

from . import _core
from ._align import Alignment
from ._call import Call, Options
from ._held import Columns, FilePath, is_a
from ._side import Side


class Register:
    """A table with its index and a saved model. Threads may share it, and it can be pickled.

    Args:
        table: As the target of `link`.
        model: The file that `link` wrote as `save_model`, for a target with the same columns.
        **options: Those for running and reading, as for `align`.
    """

    def __init__(self, table: Any, model: FilePath, **options: Unpack[Options]) -> None:
        call = Call(options, model=model)
        side = Side(call, "register", None, table, of_records=True)
        self._core = call.run(_core.prepare)
        self._nodes = side.nodes(self._core.graph())

    def look_up(self, record: Mapping[str, Any], top_k: int = 3) -> list[tuple[Any, float]]:
        """One record's `(id, score)` candidates, best first. It needs each of the model's source columns."""
        row = Columns(list(map(str, record.keys())), [[value] for _, value in record.items()])
        return [(self._nodes.all.item(at), score) for at, score in self._core.look_up(row, top_k)]

    def link(
        self,
        rows: Any,
        *,
        top_k: int | None = None,
        min_score: float | None = None,
        **options: Unpack[Options],
    ) -> Alignment:
        """Links a table to it, many to one. A row's scores do not depend on the other rows."""
        call = Call(options, top_k=top_k, min_score=min_score)
        side = Side(call, "rows", None, rows, of_records=True)
        core = call.run(self._core.link)
        return Alignment(core, [side.nodes(core.graphs()[0]), self._nodes], is_a(rows, "polars", "DataFrame"))

    def __len__(self) -> int:
        return len(self._nodes.all)
