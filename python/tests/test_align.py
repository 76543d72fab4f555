"""The inputs beside the graphs, and the result."""

from pathlib import Path
from typing import Any

import graphmate
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from helpers import comparable, write


@pytest.fixture
def files(pair: Any) -> str:
    return f"{write('a.edges', pair[0].edges)} {write('b.edges', pair[1].edges)}"


def test_pairs_may_take_any_form(pair: Any, files: str, command: Any) -> None:
    source, target, truth = pair
    known = list(truth.items())[::10]
    expected = comparable(command(f"align {files} --anchors {write('known.tsv', known)}"))
    sparse = scipy.sparse.coo_array((np.ones(30), np.array(known).T), shape=(300, 300))
    frame = pd.DataFrame(known, columns=["source", "target"])
    for anchors in (
        known, dict(known), pd.Series(dict(known)), frame, frame[["target", "source"]], frame.astype(float),
        pl.DataFrame(known, orient="row"), np.array(known), np.array(known).T,
        sparse, sparse.toarray(), "known.tsv",
    ):  # fmt: skip
        assert comparable(graphmate.align(source, target, anchors=anchors).matches()) == expected
    assert comparable(graphmate.align("a.edges", "b.edges", anchors=dict(known)).matches()) == expected
    assert graphmate.align(source, target, anchors={}) == graphmate.align(source, target)


def test_a_prior_may_take_any_form(pair: Any, files: str, command: Any) -> None:
    source, target, truth = pair
    rows = [(a, (b + shift) % 300, value) for a, b in truth.items() for shift, value in ((0, 0.75), (7, 0.5))]
    expected = comparable(command(f"align {files} --method isorank --prior {write('prior.tsv', rows)}"))
    dense = np.zeros((300, 300))
    nested: dict[int, dict[int, float]] = {}
    for a, b, value in rows:
        dense[a, b] = nested.setdefault(a, {})[b] = value
    for prior in (
        rows, np.array(rows), nested, {(a, b): value for a, b, value in rows}, scipy.sparse.csr_array(dense),
        dense, pd.DataFrame(dense).iloc[::-1], pd.DataFrame(rows, columns=["source", "target", "score"]),
    ):  # fmt: skip
        assert (
            comparable(graphmate.align(source, target, method="isorank", prior=prior).matches()) == expected
        )


def test_features_may_take_any_form(pair: Any, files: str, command: Any) -> None:
    graphs, truth = [graph.copy() for graph in pair[:2]], pair[2]
    values = np.random.default_rng(0).integers(1, 9, (300, 3)) / 4
    arrays = [values, values[np.argsort([truth[node] for node in range(300)])]]
    frames = [pd.DataFrame(array, columns=["x", "y", "z"]) for array in arrays]
    for name, graph, frame in zip("ab", graphs, frames, strict=True):
        frame.to_csv(f"{name}.csv", index_label="node")
        nx.set_node_attributes(graph, frame.to_dict("index"))
        nx.set_node_attributes(graph, dict(enumerate(frame.to_numpy())), "vector")
        nx.set_node_attributes(graph, dict(enumerate(frame.to_numpy().tolist())), "listed")
    expected = comparable(
        command(f"align {files} --method regal --source-features a.csv --target-features b.csv")
    )
    for features in (
        ["x", "y", "z"], "vector", "listed", ["a.csv", "b.csv"], arrays, frames,
        [frame.iloc[::-1] for frame in frames],
        [frame.iloc[::-1].reset_index(names="id") for frame in frames],
        [pl.read_csv(f"{name}.csv") for name in "ab"],
        [scipy.sparse.csr_array(array) for array in arrays],
        [dict(enumerate(array)) for array in arrays],
        [frame.to_dict("index") for frame in frames],
    ):  # fmt: skip
        assert comparable(graphmate.align(*graphs, method="regal", features=features).matches()) == expected
    others = [igraph.Graph.from_networkx(graph) for graph in graphs]
    assert (
        comparable(graphmate.align(*others, method="regal", features=["x", "y", "z"]).matches()) == expected
    )


def test_categories_are_matched_by_value_in_objects_and_in_files() -> None:
    source, target = nx.path_graph("abc"), nx.path_graph("xyz")
    nx.set_node_attributes(source, {"a": "red", "b": "green", "c": "blue"}, "color")
    nx.set_node_attributes(target, {"x": "blue", "y": "green", "z": "red"}, "color")
    nx.write_graphml(target, "target.graphml")
    for other in (target, "target.graphml"):
        assert graphmate.align(source, other, method="regal", features="color") == {
            "a": "z",
            "b": "y",
            "c": "x",
        }


def test_text_and_kinds_tell_equal_nodes_apart() -> None:
    people = [
        "Ada Lovelace",
        "Emmy Noether",
        "Kurt Goedel",
        "Leonhard Euler",
        "Sofia Kovalevskaya",
        "Paul Erdos",
    ]
    source, target = nx.complete_graph(6), nx.complete_graph("uvwxyz")
    nx.set_node_attributes(source, dict(enumerate(people)), "name")
    nx.set_node_attributes(target, dict(zip("zyxwvu", people, strict=True)), "name")
    expected = dict(enumerate("zyxwvu"))
    assert graphmate.align(source, target, text="name") == expected
    assert graphmate.align(source, target, kinds="name") == expected
    assert (
        graphmate.align(source, target, source_text=people, target_text=pd.Series(people, list("zyxwvu")))
        == expected
    )
    assert (
        graphmate.align(nx.complete_graph(people), target, target_text="name", compare_names=True)[people[0]]
        == "z"
    )


def test_a_forbidden_pair_is_not_matched(pair: Any) -> None:
    source, target, truth = pair
    assert graphmate.align(source, target)[0] == truth[0]
    assert graphmate.align(source, target, forbid=[(0, truth[0])]).get(0) != truth[0]


@pytest.mark.parametrize("method", graphmate.methods())
def test_every_method_equals_the_command_line(method: str, command: Any) -> None:
    source = nx.barabasi_albert_graph(40, 3, seed=1)
    copy, truth = graphmate.perturb(source)
    copy.write("b.edges")
    known = {} if method in ("regal", "mu3s", "faros", "galign") else dict(list(truth.items())[:10])
    anchors = f"--anchors {write('known.tsv', known.items())}" if known else ""
    expected = command(f"align {write('a.edges', source.edges)} b.edges --method {method} --seed 5 {anchors}")
    assert comparable(
        graphmate.align(source, copy, method=method, seed=5, anchors=known).matches()
    ) == comparable(expected)


def test_the_result_has_its_tables_and_pages(pair: Any, files: str, command: Any) -> None:
    source, target, truth = pair
    found = graphmate.align(source, target, truth=truth, top_k=12)
    frame = found.to_pandas()
    assert list(frame) == ["source", "target", "score"]
    assert dict(zip(frame.source, frame.target, strict=True)) == found.to_dict() == dict(found)
    assert found.to_polars().rows() == list(found.matches())
    assert found.to_dict(0.9) == {a: b for a, b, score in found.matches() if score >= 0.9}
    assert found.verdict == found.summary["correspondence"] == "found"
    right = sum(truth[node] == other for node, other in found.items())
    assert found.evaluate(truth)["recall"] == found.summary["recall"] == right / 300
    assert "Read <source>: 300 nodes" in str(found.summary)

    ranked = [(a, b, rank, score) for a, b, score, rank in found.matches(top_k=12)]
    assert comparable(ranked) == comparable(
        (a, b, rank, score) for a, b, score, rank in command(f"align {files} --top-k 12")
    )
    assert found.candidates(7) == [(b, score) for a, b, _, score in ranked if a == 7]
    explained = found.to_pandas(explain=True)
    assert explained.target.tolist() == frame.target.tolist()
    assert explained.conserved_edges.sum() == 2 * found.summary["conserved_edges"]

    found.write("matches.tsv")
    assert pd.read_csv("matches.tsv", sep="\t").target.tolist() == frame.target.tolist()
    assert found.report("page.html") == Path("page.html").read_text()
    assert "<table>" in found._repr_html_()


def test_unmatched_nodes_are_listed_and_names_stay_text(pair: Any) -> None:
    source = nx.relabel_nodes(pair[0], lambda node: f"<b>{node}")
    middling = graphmate.align(source, pair[1]).to_pandas().score.mean()
    found = graphmate.align(source, pair[1], min_score=middling)
    left = found.unmatched().to_pandas()
    assert set(left.node[left.graph == "source"]) == set(source) - set(found) != set()
    assert "&lt;b&gt;" in found._repr_html_()
    assert "<b>0" not in found.report()


def test_unrelated_graphs_raise_a_warning() -> None:
    with pytest.warns(graphmate.CorrespondenceWarning, match="no correspondence"):
        found = graphmate.align(*(nx.gnm_random_graph(300, 900, seed=seed) for seed in (1, 2)))
    assert found.verdict == "none"


def test_parameters_and_saved_models(pair: Any) -> None:
    graphs = pair[:2]
    trained = graphmate.align(*graphs, method="galign", epochs=np.int64(2), save_model="g.model")
    assert graphmate.align(*graphs, load_model="g.model") == trained
    Path("few.toml").write_text("epochs = 2")
    assert graphmate.align(*graphs, method="galign", config="few.toml") == trained


def test_compare_scores_each_method(pair: Any) -> None:
    source, target, truth = pair
    table = graphmate.compare(source, target, truth=truth, methods=["belief", "isorank"]).to_pandas()
    assert table.recall[0] == graphmate.align(source, target).evaluate(truth)["recall"]
    assert "needs anchors" in table.skipped[1]


def test_annealing_with_its_common_subgraph_and_terms() -> None:
    found = graphmate.align(
        nx.cycle_graph(8), nx.grid_2d_graph(4, 4), method="anneal", objective="ec", anchors={0: (0, 0)}
    )
    common = found.conserved()
    assert common is not None and common.edge_count == 8
    scores = found.evaluate(
        source_terms={0: ["corner", "first"], 1: "odd"}, target_terms=[((0, 0), "corner"), (found[1], "x")]
    )
    assert (scores["annotated_matches"], scores["term_sharing"]) == (2, 0.5)
