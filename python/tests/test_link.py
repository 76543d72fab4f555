"""Linking two tables."""

import pickle
from pathlib import Path
from typing import Any

import dask.dataframe as dd
import graphmate
import numpy as np
import pandas as pd
import polars as pl
import pytest
from dask.distributed import Client
from helpers import comparable, people


@pytest.fixture(scope="module")
def tables() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The target has most of the source's people under other headings, and its ids are 1000 more."""
    everyone = people(300)
    target = everyone[50:].rename(columns={"name": "who", "born": "dob"}).sample(frac=1, random_state=1)
    return everyone[:250], target.assign(id=target["id"] + 1000, who=target["who"].str.upper())


def test_frames_are_linked_as_their_files_are(tables: Any, command: Any) -> None:
    for name, table in zip("ab", tables, strict=True):
        table.to_csv(f"{name}.csv", index=False)
    found = graphmate.link(*tables, min_score=0.5)
    assert found == {row: row + 1000 for row in range(50, 250)}
    assert comparable(found.matches()) == comparable(command("link a.csv b.csv --min-score 0.5"))
    assert graphmate.link(*map(pl.from_pandas, tables), min_score=0.5) == found
    assert [["born"], ["dob"]] in [compared["columns"] for compared in found.summary["columns"]]


def test_rows_without_ids_go_by_their_index(tables: Any) -> None:
    source, target = (table.drop(columns="id") for table in tables)
    labeled = source.set_axis([f"row {row}" for row in source.index])
    assert graphmate.link(labeled, target, min_score=0.5) == {f"row {row}": row for row in range(50, 250)}
    places = graphmate.link(pl.from_pandas(source), pl.from_pandas(target), min_score=0.5)
    assert {row: target.index[place] for row, place in places.items()} == {n: n for n in range(50, 250)}
    nested = source.set_axis(pd.MultiIndex.from_product([range(25), range(10)]))
    assert graphmate.link(nested, target, min_score=0.5) == {divmod(row, 10): row for row in range(50, 250)}
    with pytest.raises(ValueError, match="index of source repeats"):
        graphmate.link(source.set_axis(np.arange(250) // 2), target)


def test_joined_has_both_tables_columns_with_their_types(tables: Any) -> None:
    source, target = tables
    found = graphmate.link(source, target, min_score=0.5)
    joined = found.joined()
    expected = found.to_pandas().join(source.set_index("id").add_prefix("source_"), on="source")
    expected = expected.join(target.set_index("id").add_prefix("target_"), on="target")
    pd.testing.assert_frame_equal(joined, expected, check_dtype=False)
    assert (joined["source_born"].dtype.kind, joined["target_phone"].dtype.kind) == ("M", "i")
    assert isinstance(graphmate.link(pl.from_pandas(source), target).joined(), pl.DataFrame)
    found.write_joined("joined.parquet")
    saved = pd.read_parquet("joined.parquet")
    for dates in ("source_born", "target_dob"):
        saved[dates] = pd.to_datetime(saved[dates])
    pd.testing.assert_frame_equal(saved, expected, check_dtype=False)


def test_duplicates_need_many_to_one(tables: Any) -> None:
    source, target = tables
    twice = pd.concat([source, source.assign(id=source["id"] + 500)])
    truth = {row: row % 500 + 1000 for row in twice["id"] if row % 500 >= 50}
    assert "pass many_to_one=True" in str(graphmate.link(twice, target).summary)
    found = graphmate.link(twice, target, many_to_one=True, min_score=0.5)
    assert found == truth and found.evaluate(truth)["recall"] == 1


def test_rules_and_reasons(tables: Any) -> None:
    found = graphmate.link(*tables, field=["phone:ignore", "name=who:text"], min_score=0.9)
    kinds = {tuple(compared["columns"][0]): compared["kind"] for compared in found.summary["columns"]}
    assert kinds["name",] == "text" and ("phone",) not in kinds
    why = found.to_pandas(explain=True)
    assert why["source_name"].str.upper().equals(why["target_who"])
    assert (why.filter(like="_evidence").sum(axis=1) > 0).all()


@pytest.fixture
def whole(tables: Any) -> graphmate.Alignment:
    return graphmate.link(*tables, many_to_one=True, save_model="people.model")


def test_a_few_rows_score_as_in_the_whole_run(tables: Any, whole: graphmate.Alignment) -> None:
    source, target = tables
    few, register = source[45:55], graphmate.Register(target, "people.model")
    expected = comparable(row for row in whole.matches() if 45 <= row[0] < 55)
    assert len(expected) >= 5
    assert (
        comparable(graphmate.link(few, target, many_to_one=True, load_model="people.model").matches())
        == expected
    )
    assert comparable(register.link(few).matches()) == expected
    assert comparable(pickle.loads(pickle.dumps(register)).link(few).matches()) == expected
    for record in (source.iloc[52], source.to_dict("records")[52]):
        assert register.look_up(record, top_k=1) == whole.candidates(52)[:1]
    assert (
        register.link(few, min_score=0.5).joined()["target_who"].tolist()
        == few["name"].str.upper().tolist()[5:]
    )


def test_a_model_that_does_not_fit_is_refused(tables: Any, whole: graphmate.Alignment) -> None:
    with pytest.raises(ValueError, match="dob"):
        graphmate.Register(tables[1].drop(columns="dob"), "people.model")
    with pytest.raises(ValueError, match="born"):
        graphmate.Register(tables[1], "people.model").look_up({"name": "Ada", "town": "Oslo", "phone": 5})
    Path("damaged.model").write_bytes(Path("people.model").read_bytes().replace(b"0.", b"1.", 1))
    with pytest.raises(ValueError, match="damaged.model: .*damaged"):
        graphmate.Register(tables[1], "damaged.model")


def test_parts_on_a_local_cluster_give_the_whole_runs_links(tables: Any, whole: graphmate.Alignment) -> None:
    register, expected = graphmate.Register(tables[1], "people.model"), whole.to_pandas()
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as client:
        shared = client.scatter([register], broadcast=True)[0]
        parts = dd.from_pandas(tables[0], npartitions=10).map_partitions(
            lambda part, own: own.link(part, threads=1).to_pandas(), shared, meta=expected[:0]
        )
        pd.testing.assert_frame_equal(parts.compute().reset_index(drop=True), expected)
