"""Times the whole of `graphmate align` with text against scikit-learn's search by text alone, on one thread.

scikit-learn's time is that of TF-IDF on runs of three letters, and of finding each source's ten nearest.

    cargo build --release -p graphmate-cli
    OMP_NUM_THREADS=1 python benches/peers/text_speed.py DATA/typed/dbp15k-zh-en
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from belief_speed import PROGRAM, cpu_seconds, evaluate
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

SIDES = ("source", "target")


def rows(path: Path) -> dict[str, str]:
    return dict(line.partition("\t")[::2] for line in path.read_text().splitlines())


def by_scikit_learn(pair: Path) -> tuple[float, float]:
    """The CPU seconds, and Hits@1."""
    source, target = (rows(pair / f"{side}.text.tsv") for side in SIDES)
    start = cpu_seconds()
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3))
    vectors = vectorizer.fit_transform([*source.values(), *target.values()])
    search = NearestNeighbors(n_neighbors=10, metric="cosine").fit(vectors[len(source) :])
    nearest = search.kneighbors(vectors[: len(source)], return_distance=False)
    seconds, targets = cpu_seconds() - start, list(target)
    first = [f"{name}\t{targets[row[0]]}\t1\t1\n" for name, row in zip(source, nearest, strict=True)]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "candidates.tsv"
        output.write_text("source\ttarget\tscore\trank\n" + "".join(first))
        return seconds, evaluate(output, pair, "hits_at_1")


def by_graphmate(pair: Path) -> tuple[float, float]:
    command: list[str | Path] = [PROGRAM, "align", *(pair / f"{side}.triples" for side in SIDES)]
    for side in SIDES:
        command += [f"--{side}-text", pair / f"{side}.text.tsv"]
    command += ["--truth", pair / "truth.tsv", "--threads", "1", "--json", "-o", os.devnull]
    start = cpu_seconds()
    summary = subprocess.run(command, check=True, capture_output=True).stderr
    return cpu_seconds() - start, float(json.loads(summary)["hits_at_1"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pair", type=Path, help="a folder with *.triples, *.text.tsv and truth.tsv")
    pair = parser.parse_args().pair
    ours, theirs = by_graphmate(pair), by_scikit_learn(pair)
    print("| Program | Hits@1 | CPU s | Against graphmate |\n|---|---|---|---|")
    for name, (seconds, hits) in [("graphmate", ours), ("scikit-learn", theirs)]:
        print(f"| {name} | {hits:.3f} | {seconds:.2f} | {seconds / ours[0]:.1f}x |")


if __name__ == "__main__":
    main()
