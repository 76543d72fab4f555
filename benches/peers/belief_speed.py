"""Times `graphmate align` and SciPy's quadratic_assignment on one thread, reading the files included.

Both results are scored by `graphmate evaluate`. Starting Python and importing SciPy is not timed.

    cargo build --release -p graphmate-cli
    OMP_NUM_THREADS=1 python benches/peers/belief_speed.py DATA/pairs/arenas-10
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
from scipy.optimize import quadratic_assignment

PROGRAM = Path(__file__).parents[2] / "target" / "release" / "graphmate"
REPEATS = 3


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def read_edges(path: Path) -> tuple[list[str], Any]:
    """The names in the order in which they first appear, and the edges in those numbers."""
    numbers: dict[str, int] = {}
    ends = [numbers.setdefault(name, len(numbers)) for name in path.read_text().split()]
    return list(numbers), numpy.array(ends).reshape(-1, 2)


def adjacency(ends: Any, size: int) -> Any:
    matrix = numpy.zeros((size, size))
    matrix[ends[:, 0], ends[:, 1]] = matrix[ends[:, 1], ends[:, 0]] = 1
    return matrix


def by_scipy(pair: Path, output: Path) -> None:
    sources, source_ends = read_edges(pair / "source.edges")
    targets, target_ends = read_edges(pair / "target.edges")
    size = max(len(sources), len(targets))
    matrices = [adjacency(ends, size) for ends in (source_ends, target_ends)]
    found = quadratic_assignment(*matrices, method="faq", options={"maximize": True}).col_ind
    pairs = [(name, targets[at]) for name, at in zip(sources, found, strict=False) if at < len(targets)]
    output.write_text("source\ttarget\tscore\n" + "".join(f"{a}\t{b}\t1\n" for a, b in pairs))


def by_graphmate(pair: Path, output: Path) -> None:
    graphs = [pair / "source.edges", pair / "target.edges"]
    subprocess.run([PROGRAM, "align", *graphs, "--threads", "1", "--quiet", "-o", output], check=True)


def evaluate(output: Path, pair: Path, figure: str) -> float:
    command: list[str | Path] = [PROGRAM, "evaluate", output, "--truth", pair / "truth.tsv", "--json"]
    return float(json.loads(subprocess.run(command, check=True, capture_output=True).stdout)[figure])


def measure(align: Callable[[Path, Path], None], pair: Path) -> tuple[float, float]:
    """The least CPU seconds of a few runs, and the share of the true pairs found."""
    with tempfile.TemporaryDirectory() as folder:
        output, times = Path(folder) / "matches.tsv", []
        for _ in range(REPEATS):
            start = cpu_seconds()
            align(pair, output)
            times.append(cpu_seconds() - start)
        return min(times), evaluate(output, pair, "recall")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pair", type=Path, help="a folder with source.edges, target.edges and truth.tsv")
    pair = parser.parse_args().pair
    ours, theirs = measure(by_graphmate, pair), measure(by_scipy, pair)
    print("| Program | Matched right | CPU s | Against graphmate |\n|---|---|---|---|")
    for name, (seconds, right) in [("graphmate", ours), ("SciPy FAQ", theirs)]:
        print(f"| {name} | {right:.3f} | {seconds:.3f} | {seconds / ours[0]:.0f}x |")


if __name__ == "__main__":
    main()
