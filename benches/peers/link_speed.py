"""Times `graphmate link` against Splink on two tables of people, from the files to the links, on one thread.

The folder holds source.csv, target.csv and truth.tsv. The tables have the columns id, first_name, surname,
born, address and town, for which Splink's comparisons and blocking are set by hand.

    cargo build --release -p graphmate-cli
    OMP_NUM_THREADS=1 python benches/peers/link_speed.py FOLDER
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import duckdb
import pandas as pd
import splink
from belief_speed import PROGRAM, cpu_seconds
from splink import comparison_library as library

TABLES = ("source", "target")
BLOCKS = [
    "born first_name",
    "born surname",
    "born address",
    "born town",
    "address first_name",
    "address surname",
    "first_name surname town",
]
TRAINING_BLOCKS = ["born first_name", "surname first_name address", "born surname town"]


def by_splink(folder: Path, output: Path) -> None:
    comparisons = [library.NameComparison(name) for name in ("first_name", "surname")]
    for name in ("born", "address"):
        by_edits = library.DamerauLevenshteinAtThresholds(name, [1, 2])
        comparisons.append(by_edits.configure(term_frequency_adjustments=True))
    comparisons.append(library.ExactMatch("town").configure(term_frequency_adjustments=True))
    settings = splink.SettingsCreator(
        link_type="link_only",
        unique_id_column_name="id",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=[splink.block_on(*block.split()) for block in BLOCKS],
    )
    database = splink.DuckDBAPI(duckdb.connect(config={"threads": 1}))
    frames = {name: pd.read_csv(folder / f"{name}.csv", dtype=str) for name in TABLES}
    tables = [database.register(frame, dataset_display_name=name) for name, frame in frames.items()]
    linker = splink.Linker(tables, settings)
    sure = splink.block_on("first_name", "surname", "born")
    linker.training.estimate_probability_two_random_records_match([sure], recall=0.65)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for block in TRAINING_BLOCKS:
        linker.training.estimate_parameters_using_expectation_maximisation(splink.block_on(*block.split()))
    pairs = linker.inference.predict(threshold_match_probability=0.5).as_pandas_dataframe()
    pairs = pairs.rename(columns={"id_l": "source", "id_r": "target", "match_probability": "score"})
    # Splink scores each pair on its own, so each row keeps its best.
    links = pairs.sort_values("score", ascending=False).drop_duplicates("source").drop_duplicates("target")
    links[["source", "target", "score"]].to_csv(output, sep="\t", index=False)


def by_graphmate(folder: Path, output: Path) -> None:
    tables = [folder / f"{name}.csv" for name in TABLES]
    command: list[str | Path] = [PROGRAM, "link", *tables, "--min-score", "0.5", "--threads", "1"]
    subprocess.run([*command, "-o", output], check=True, capture_output=True)


def f1(links: Path, folder: Path) -> float:
    command: list[str | Path] = [PROGRAM, "evaluate", links, "--truth", folder / "truth.tsv"]
    printed = subprocess.run([*command, "--complete-truth", "--json"], check=True, capture_output=True)
    return float(json.loads(printed.stdout or printed.stderr)["f1"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| Program | F1 | CPU s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, link in [("graphmate", by_graphmate), ("Splink", by_splink)]:
            output, start = Path(scratch) / f"{name}.tsv", cpu_seconds()
            link(folder, output)
            seconds = cpu_seconds() - start
            print(f"| {name} | {f1(output, folder):.3f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
