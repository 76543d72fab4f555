"""A call's keywords, and its inputs in memory. The compiled module checks both."""

import difflib
import re
import sys
import time
import tomllib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias, TypedDict, TypeVar

from . import _core
from ._held import Columns, FilePath, Matrix, is_path, wrong_type

T = TypeVar("T")
Held: TypeAlias = Columns | Matrix | _core.Graph
Choice: TypeAlias = str | Mapping[str, str | int]
Names: TypeAlias = str | Sequence[str]


class Options(TypedDict, total=False):
    """The keywords for running and for reading, which every function takes."""

    seed: int | None
    threads: int | None
    progress: bool | Callable[[str, int, int | None], object] | None
    format: str | None
    columns: Choice | None
    prior_columns: Choice | None
    sheet: str | None
    header: bool | None
    separator: str | None
    encoding: str | None
    repeats: Literal["largest", "sum"] | None
    unweighted: bool
    directed: bool | None
    untyped: bool
    bipartite: bool
    categorical: Names | None
    attributes: Names | None
    text_attributes: Names | None
    kind_attribute: str | None
    name_attribute: str | None
    id_column: Names | None


class MethodOptions(Options, total=False):
    """Those, and the usual parameters. A method's others are keywords too, or go in `config`."""

    config: FilePath | Mapping[str, Any] | None
    objective: Literal["s3", "ec", "overlap", "product", "min-product"]
    effort: float
    prior_weight: float
    epochs: SupportsIndex
    turns: int
    p: float
    q: float


class ProgressLine:
    """Rewrites one line of standard error, once the work has taken a second."""

    def __init__(self) -> None:
        self._start, self._due, self._width = time.monotonic(), time.monotonic() + 1, 0

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + 0.25
            steps = f" {done:,}/{total:,}" if total else ""
            self._show(f"graphmate: {stage}{steps}, {now - self._start:.0f} s")

    def clear(self) -> None:
        if self._width:
            self._show("")
            print(end="\r", file=sys.stderr, flush=True)

    def _show(self, line: str) -> None:
        padded, self._width = line.ljust(self._width), len(line)
        print("\r" + padded, end="", file=sys.stderr, flush=True)


class Call:
    def __init__(self, options: Mapping[str, Any], **keywords: Any) -> None:
        self.keywords = {**options, **{name: value for name, value in keywords.items() if value is not None}}
        # The keywords to suggest for a misspelt one.
        self.known = [*keywords, *Options.__annotations__]
        self.held: dict[str, Held] = {}
        config = self.keywords.pop("config", None)
        if is_path(config):
            with open(config, "rb") as file:
                config = tomllib.load(file)
        if not isinstance(config, Mapping | None):
            raise wrong_type("config", config, "a dict or the path of a TOML file")
        self.keywords = {**(config or {}), **self.keywords}

    def hold(self, what: str, content: FilePath | Held) -> FilePath:
        """The path of an input, or the name that it is held under."""
        if is_path(content):
            return content
        self.held[f"<{what}>"] = content  # type: ignore[assignment]
        return f"<{what}>"

    def convert(self, name: str, how: Callable[..., FilePath | Held], *sides: Any) -> None:
        """Puts the place of an input in the place of its keyword's value, if that is given."""
        if (value := self.keywords.get(name)) is not None:
            self.keywords[name] = value if is_path(value) else self.hold(name, how(value, name, *sides))

    def run(self, function: Callable[["Call"], T]) -> T:
        progress = self.keywords.get("progress")
        if progress is None:
            progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if not callable(progress) and not isinstance(progress, bool):
            raise wrong_type("progress", progress, "True, False or a function")
        line = ProgressLine()
        self.keywords["progress"] = line if progress is True else progress or None
        try:
            return function(self)
        except TypeError as error:
            if str(error).startswith("unexpected keyword"):
                wrong, *parameters = re.findall("`(.*?)`", str(error))
                for nearest in difflib.get_close_matches(wrong, [*self.known, *parameters], n=1):
                    error.args = (f"unexpected keyword argument `{wrong}`: did you mean `{nearest}`?",)
            raise
        finally:
            line.clear()
