"""Threads, progress and Ctrl-C."""

import multiprocessing
import re
import signal
import subprocess
import sys
import threading
from typing import Any

import graphmate
import networkx as nx
import pytest
from graphmate._call import Options


def train_for_ever(**options: Any) -> None:
    graphmate.align(
        nx.cycle_graph(50), nx.path_graph(50), method="galign", epochs=10**5, threads=1, **options
    )


def test_the_number_of_threads_changes_nothing(pair: Any) -> None:
    one, three = (list(graphmate.align(*pair[:2], threads=threads).matches()) for threads in (1, 3))
    assert one == three


def test_another_thread_runs_meanwhile_and_ctrl_c_ends_the_work() -> None:
    is_working = threading.Event()

    def interrupt() -> None:
        is_working.wait()
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        train_for_ever(progress=lambda *_: is_working.set())


def test_an_exception_in_the_progress_function_ends_the_work() -> None:
    def watch(stage: str, done: int, total: int | None) -> None:
        if total:
            raise InterruptedError(stage)

    with pytest.raises(InterruptedError):
        train_for_ever(progress=watch)


def test_long_work_shows_a_line_and_takes_it_away(monkeypatch: pytest.MonkeyPatch) -> None:
    written: list[str] = []

    def write(text: str) -> None:
        written.append(text)
        if "graphmate: " in text:
            raise KeyboardInterrupt

    monkeypatch.setattr(sys.stderr, "write", write)
    with pytest.raises(KeyboardInterrupt):
        train_for_ever(progress=True)
    assert written[-1] == "\r"


def matched(_: int) -> int:
    return len(graphmate.align(nx.karate_club_graph(), nx.karate_club_graph()))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_after_a_fork() -> None:
    expected = matched(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(matched, [0]).get(120) == [expected]


def test_numpy_is_the_only_library_that_it_loads() -> None:
    program = "import graphmate, sys; print(graphmate.align([(1, 2)], [(3, 4)])._repr_html_(), *sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"pandas", "polars", "scipy", "networkx", "igraph"} & set(loaded)


def test_the_typed_keywords_cover_the_programs_options_for_reading() -> None:
    shown = subprocess.run(
        [sys.executable, "-m", "graphmate", "info", "-h"], capture_output=True, text=True
    ).stdout
    flags = set(re.findall(r"^ +--([a-z-]+)", shown.split("Reading files:")[1], re.MULTILINE))
    typed = {name.replace("_", "-") for name in Options.__annotations__}
    assert flags - {"no-header", "undirected"} == typed - {"seed", "threads", "progress"}
