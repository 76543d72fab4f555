"""What a call hands to the compiled module."""

import json
import operator
import os
import sys
import time
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeAlias

import numpy as np

from ._held import FilePath, Held, is_path, wrong_type

Progress: TypeAlias = Callable[[str, int, int | None], object]


class ProgressLine:
    """Rewrites one line of standard error, once the work has taken a second."""

    def __init__(self) -> None:
        self._due, self._width = time.monotonic() + 1, 0
        self._start = time.monotonic()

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


@dataclass
class Worker:
    threads: int = 0
    progress: Progress | None = None

    @classmethod
    def of(cls, threads: int | None, progress: Progress | bool | None) -> Self:
        if progress is None:
            progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if not callable(progress) and not isinstance(progress, bool):
            raise wrong_type("progress", progress, "True, False or a function")
        shown = ProgressLine() if progress is True else progress or None
        return cls(count("threads", threads, least=0, most=1024) or 0, shown)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if isinstance(self.progress, ProgressLine):
            self.progress.clear()

    def silent(self) -> "Worker":
        return Worker(self.threads)


@dataclass
class Reading:
    """The library's ReadOptions."""

    header: bool | None = None
    separator: str | None = None
    encoding: str | None = None
    format: str | None = None
    sheet: str | None = None
    columns: str | None = None
    prior_columns: str | None = None
    repeats: str | None = None
    unweighted: bool = False
    directed: bool | None = None
    untyped: bool = False
    bipartite: bool = False
    categorical: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    text_attributes: list[str] = field(default_factory=list)
    kind_attribute: str | None = None
    name_attribute: str | None = None


# `features`, `text` and `kinds` set the others.
_KEYWORDS = {option.name for option in fields(Reading)} - {"attributes", "text_attributes", "kind_attribute"}
_SWITCHES = {"header", "unweighted", "directed", "untyped", "bipartite"}


class Request:
    """Sorts a call's further keywords into options for reading, for running, and the method's parameters."""

    def __init__(self, options: Mapping[str, Any], *, has_parameters: bool = True) -> None:
        rest = dict(options)
        self.worker = Worker.of(rest.pop("threads", None), rest.pop("progress", None))
        self.seed = count("seed", rest.pop("seed", None), least=0, most=2**64 - 1)
        given = {name: rest.pop(name, None) for name in _KEYWORDS}
        self.reading = Reading(
            **{name: _option(name, value) for name, value in given.items() if value is not None}
        )
        if rest and not has_parameters:
            raise TypeError(f"unexpected keyword argument {next(iter(rest))!r}")
        if (config := rest.pop("config", None)) is not None:
            rest = {**_config(config), **rest}
        self.parameters = _json(rest)
        self.held: list[tuple[str, Held]] = []
        # What the summary has to say about inputs whose columns were chosen here.
        self.notes: list[str] = []

    def hold(self, what: str, value: FilePath | Held) -> str:
        """The path of an input, or the name that it is held under."""
        if isinstance(value, str | os.PathLike):
            return os.fspath(value)
        self.held.append((f"<{what}>", value))
        return f"<{what}>"


def count(what: str, value: Any, *, least: int = 1, most: int = 2**32 - 1) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise wrong_type(what, value, "a whole number")
    if not least <= value <= most:
        raise ValueError(f"{what} must be from {least} to {most}, not {value}")
    return operator.index(value)


def finite(what: str, value: Any) -> float | None:
    if value is not None and not isinstance(value, int | float | np.number):
        raise wrong_type(what, value, "a number")
    if value is not None and not np.isfinite(value):
        raise ValueError(f"{what} must be a finite number, not {value}")
    return None if value is None else float(value)


def given(**keywords: Any) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None}


def choice(what: str, value: Any) -> str | None:
    """Columns as the library spells them."""
    if isinstance(value, Mapping):
        return ",".join(f"{role}={column}" for role, column in value.items()) or None
    if value is not None and not isinstance(value, str):
        raise wrong_type(what, value, 'a dict such as {"source": "from", "weight": "count"}')
    return value


def naming(compare_names: bool, ignore_names: bool) -> str:
    if compare_names and ignore_names:
        raise ValueError("compare_names and ignore_names exclude each other")
    return "text" if compare_names else "ignored" if ignore_names else "equal"


def _option(name: str, value: Any) -> Any:
    if name in ("columns", "prior_columns"):
        return choice(name, value)
    if name == "categorical":
        return [str(item) for item in (value if isinstance(value, list | tuple | set) else [value])]
    if name in _SWITCHES:
        if not isinstance(value, bool | np.bool_):
            raise wrong_type(name, value, "True or False")
        return bool(value)
    if not isinstance(value, str):
        raise wrong_type(name, value, "a string")
    return value


def _config(config: Any) -> Mapping[str, Any]:
    if isinstance(config, Mapping):
        return config
    if not is_path(config):
        raise wrong_type("config", config, "a dict or the path of a TOML file")
    with open(config, "rb") as file:
        return tomllib.load(file)


def _json(parameters: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if not isinstance(value, np.generic | np.ndarray):
            raise TypeError(type(value).__name__)
        return value.tolist()

    for name, value in parameters.items():
        try:
            json.dumps(value, allow_nan=False, default=plain)
        except ValueError:
            raise ValueError(f"{name} must be finite, not {value}") from None
        except TypeError as error:
            raise TypeError(f"unexpected keyword argument {name!r}: no parameter is a {error}") from None
    return json.dumps(parameters, default=plain)


def names(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


@dataclass
class Places:
    graph: str
    features: str | None = None
    text: str | None = None
    kinds: str | None = None
    columns: str | None = None


@dataclass
class Pair:
    source: Places
    target: Places
    anchors: str | None
    forbid: str | None
    prior: str | None
    truth: str | None
    complete_truth: bool
    naming: str


@dataclass
class Choice:
    method: str
    top_k: int | None
    min_score: float | None
    save_model: FilePath | None
    load_model: FilePath | None

    def __post_init__(self) -> None:
        _option("method", self.method)
        _check_paths(save_model=self.save_model, load_model=self.load_model)


@dataclass
class Several:
    graphs: list[Places]
    anchors: str | None
    truth: str | None
    complete_truth: bool
    naming: str
    min_score: float | None


@dataclass
class Scoring:
    index: str
    base: float | None
    pairs: str | None
    top_k: int | None
    has_threshold: bool

    def __post_init__(self) -> None:
        _option("index", self.index)


@dataclass
class Teaching:
    labels: str | None
    split: str | None
    save_model: FilePath | None
    load_model: FilePath | None

    def __post_init__(self) -> None:
        _check_paths(save_model=self.save_model, load_model=self.load_model)


def _check_paths(**paths: Any) -> None:
    for name, path in given(**paths).items():
        if not is_path(path):
            raise wrong_type(name, path, "a path")
