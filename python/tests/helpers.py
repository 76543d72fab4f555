from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np


def write(name: str, rows: Iterable[Iterable[Any]]) -> str:
    Path(name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return name


def comparable(rows: Iterable[Iterable[Any]]) -> list[tuple[Any, ...]]:
    """Rows whose last cell is a score, as the command line prints them or as Python gives them."""
    return sorted((*map(str, names), np.float32(score)) for *names, score in rows)
