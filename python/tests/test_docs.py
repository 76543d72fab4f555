"""The docstrings' examples, the manual's Python and the notebook all run."""

import doctest
import importlib
import pkgutil
import re
import shutil
from pathlib import Path

import graphmate
import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
MODULES = ["graphmate", *(found.name for found in pkgutil.iter_modules(graphmate.__path__, "graphmate."))]
PAGES = [page for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")) if "```python" in page.read_text()]


def test_every_function_has_an_example_that_runs() -> None:
    results = [
        doctest.testmod(importlib.import_module(name), extraglobs={"graphmate": graphmate})
        for name in MODULES
    ]
    assert sum(result.failed for result in results) == 0
    assert all(">>>" in getattr(graphmate, name).__doc__ for name in graphmate.__all__ if name.islower())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manual(page: Path) -> None:
    shutil.copytree(ROOT / "examples/data", "examples/data")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)), {})


def test_the_notebook() -> None:
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)  # type: ignore[no-untyped-call]
    NotebookClient(notebook, timeout=300).execute()
    assert "<table>" in str([cell.get("outputs") for cell in notebook.cells])
