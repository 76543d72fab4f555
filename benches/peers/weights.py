"""Matches two weighted graphs with another program, for `weights_tables --python PYTHON`.

It prints the CPU seconds, and then each source node's target. `acdc` needs `pip install acdc-search`.
"""

import argparse
import importlib
import time
from pathlib import Path
from typing import Any

import numpy
from scipy.optimize import quadratic_assignment
from scipy.sparse import csr_matrix


def matrix(file: Path, size: int) -> Any:
    rows, columns, weights = numpy.loadtxt(file, unpack=True)
    return csr_matrix((weights, (rows.astype(int), columns.astype(int))), shape=(size, size))


def faq(source: Any, target: Any, anchors: Any) -> Any:
    options = {"maximize": True, "partial_match": anchors, "rng": numpy.random.default_rng(0)}
    first, second = (numpy.log1p(graph.toarray()) for graph in (source, target))
    return quadratic_assignment(first, second, options=options).col_ind


def acdc(source: Any, target: Any, _anchors: Any) -> Any:
    library = importlib.import_module("acdc")
    return library.matrix_to_perm(library.acdc_match(source, target, verbose=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["faq", "acdc"])
    parser.add_argument("size", type=int)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    source, target = (matrix(arguments.folder / name, arguments.size) for name in ("source", "target"))
    anchors = numpy.array((arguments.folder / "anchors").read_text().split(), dtype=int).reshape(-1, 2)
    peer = faq if arguments.peer == "faq" else acdc
    # A small problem first, so that loading and compiling are not timed.
    peer(source[:50, :50], target[:50, :50], anchors[:0])
    start = time.process_time()
    images = peer(source, target, anchors)
    print(time.process_time() - start)
    print(*images)


if __name__ == "__main__":
    main()
