"""Links a table in ten parts with a saved model, and times single look-ups in CPU seconds.

register.py SOURCE.csv TARGET.csv [ROWS], where ROWS limits the source
"""

import sys
import tempfile
import time
from pathlib import Path

import graphmate
import polars as pl

PARTS, LOOK_UPS = 10, 2000


def main(source: str, target: str, rows: str | None = None) -> None:
    table = pl.read_csv(source, infer_schema_length=None, n_rows=None if rows is None else int(rows))
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "saved.model")
        whole = graphmate.link(table, target, many_to_one=True, min_score=0.5, save_model=model)
        register = graphmate.Register(target, model)

    parts = table.iter_slices(-(-len(table) // PARTS))
    in_parts = {link for part in parts for link in register.link(part, min_score=0.5).items()}
    print(f"links in one\t{len(whole)}\nin parts\t{len(in_parts)}\nin both\t{len(in_parts & whole.items())}")

    records, start = table.head(LOOK_UPS).to_dicts(), time.process_time()
    for record in records:
        register.look_up(record)
    print(f"one look-up in {len(register)} rows\t{(time.process_time() - start) / len(records):.6f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
