"""Minimises quadratic assignment problems with graphmate once, and with SciPy's FAQ ten times, on one thread.

cargo build --release -p graphmate-benches --bin anneal_tables
OPENBLAS_NUM_THREADS=1 python benches/peers/quadratic.py QAPLIB/*.dat --sizes 50 200 400
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy
from scipy.optimize import quadratic_assignment
from scipy.spatial import distance_matrix

PROGRAM = Path(__file__).parents[2] / "target" / "release" / "anneal_tables"
SMALLEST = 20
RUNS = 10


def read(files: list[Path]) -> Iterator[tuple[str, Any, Any]]:
    for file in files:
        size, *values = map(float, file.read_text().split())
        if size >= SMALLEST and len(values) == 2 * size * size:
            first, second = numpy.reshape(values, (2, int(size), int(size)))
            yield file.stem, first, second


def generated(size: int) -> Iterator[tuple[str, Any, Any]]:
    random, shape = numpy.random.default_rng(size), (size, size)

    def symmetric(matrix: Any) -> Any:
        return numpy.triu(matrix, 1) + numpy.triu(matrix, 1).T

    def shuffled(matrix: Any) -> Any:
        order = random.permutation(size)
        return matrix[order][:, order]

    points, weights = random.random((size, 2)), symmetric(random.normal(size=shape))
    moved, edges = (
        points + 0.02 * random.normal(size=(size, 2)),
        symmetric(1.0 * (random.random(shape) < 0.2)),
    )
    flows = symmetric(random.integers(0, 10, shape) * (random.random(shape) < 0.3))
    yield f"uniform-{size}", random.random(shape), random.random(shape)
    yield f"flows-{size}", flows, distance_matrix(points, points)
    yield f"noisy-weights-{size}", -weights, shuffled(weights + 0.6 * symmetric(random.normal(size=shape)))
    yield f"lost-edges-{size}", -edges, shuffled(edges * symmetric(random.random(shape) < 0.9))
    yield f"moved-points-{size}", -distance_matrix(points, points), shuffled(distance_matrix(moved, moved))


def scipy_best(first: Any, second: Any) -> tuple[float, float]:
    start, values = time.process_time(), []
    for run in range(RUNS):
        options = {"P0": "randomized" if run else "barycenter", "rng": numpy.random.default_rng(run)}
        values.append(quadratic_assignment(first, second, options=options).fun)
    return min(values), time.process_time() - start


def graphmate(first: Any, second: Any) -> tuple[float, float]:
    with tempfile.NamedTemporaryFile("w") as file:
        numpy.savetxt(file.name, numpy.vstack([first, second]), header=str(len(first)), comments="")
        environment = {**os.environ, "RAYON_NUM_THREADS": "1"}
        value, seconds = subprocess.check_output(
            [str(PROGRAM), "quadratic", file.name], env=environment
        ).split()
    return float(value), float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--sizes", nargs="*", type=int, default=[])
    arguments = parser.parse_args()
    as_good, ratios = [], []
    print("| Problem | graphmate | SciPy | CPU s | SciPy's |\n|---|---|---|---|---|")
    for problems in [read(arguments.files), *map(generated, arguments.sizes)]:
        for name, first, second in problems:
            (value, seconds), (peer, peer_seconds) = graphmate(first, second), scipy_best(first, second)
            print(f"| {name} | {value:.10g} | {peer:.10g} | {seconds:.3f} | {peer_seconds:.3f} |", flush=True)
            as_good.append(value <= peer + 1e-9 * abs(peer))
            ratios.append(peer_seconds / seconds)
    both = sum(good and ratio > 1 for good, ratio in zip(as_good, ratios, strict=True))
    print(f"As good on {sum(as_good)} of {len(as_good)}, and also quicker on {both}.")
    print(f"SciPy takes {geometric_mean(ratios):.1f} times as long, as a geometric mean.")


if __name__ == "__main__":
    main()
