import csv
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import graphmate
import networkx as nx
import pytest

Rows = list[list[str]]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    monkeypatch.chdir(tmp_path)
    yield


@pytest.fixture(scope="session")
def pair() -> tuple[Any, Any, dict[int, int]]:
    """A graph on the nodes 0 to 299, a damaged copy with other numbers, and the truth."""
    source = nx.powerlaw_cluster_graph(300, 3, 0.2, seed=1)
    copy, truth = graphmate.perturb(source, remove_edges=0.05, seed=2)
    target = nx.Graph()
    target.add_nodes_from(range(300))
    target.add_edges_from((int(a[1:]), int(b[1:])) for a, b in copy.edges())
    return source, target, {node: int(name[1:]) for node, name in truth.items()}


@pytest.fixture
def command() -> Callable[[str], Rows]:
    """Runs the command line, and returns the rows that it prints, without their header."""

    def run(arguments: str) -> Rows:
        done = subprocess.run(
            [sys.executable, "-m", "graphmate", *arguments.split()], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return list(csv.reader(done.stdout.splitlines(), delimiter="\t"))[1:]

    return run
