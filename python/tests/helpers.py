from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def write(name: str, rows: Iterable[Iterable[Any]]) -> str:
    Path(name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return name


def comparable(rows: Iterable[Iterable[Any]]) -> list[tuple[Any, ...]]:
    """Rows whose last cell is a score, as the command line prints them or as Python gives them."""
    return sorted((*map(str, names), np.float32(score)) for *names, score in rows)


def people(count: int) -> pd.DataFrame:
    """Made-up people, whose ids count from 0."""
    random = np.random.default_rng(0)

    def words(kinds: int) -> Any:
        syllables = random.choice([a + b for a in "bdgklmnprst" for b in "aeiou"], (kinds, 3))
        return random.choice(["".join(word).title() for word in syllables], count)

    names = [f"{first} {last}" for first, last in zip(words(60), words(count), strict=True)]
    born = np.datetime64("1940-01-01") + random.integers(0, 20_000, count)
    phones = random.integers(10**8, 10**9, count)
    return pd.DataFrame({"id": range(count), "name": names, "born": born, "town": words(12), "phone": phones})
