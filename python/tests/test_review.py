"""Questions and answers."""

import pickle
from typing import Any

import graphmate
import networkx as nx
import pytest


@pytest.mark.parametrize("form", ["table", "pandas", "polars", "rows", "several"])
def test_answers_are_kept_in_any_form_and_not_asked_again(form: str) -> None:
    grid = nx.grid_2d_graph(4, 4) if form != "polars" else nx.cycle_graph(16)
    questions = graphmate.align(grid, grid).questions(3)
    pairs = list(zip(questions["source"].tolist(), questions["target"].tolist(), strict=True))
    questions["answer"][:] = ["yes", "none", None]
    rows = [(*pairs[0], "yes"), (pairs[1][0], None, "none")]
    forms: dict[str, Any] = {
        "table": lambda: questions,
        "pandas": questions.to_pandas,
        "polars": questions.to_polars,
        "rows": lambda: rows,
        "several": lambda: [{"source": [a], "target": [b], "answer": [word]} for a, b, word in rows],
    }
    found = graphmate.align(grid, grid, answers=forms[form]())
    assert found[pairs[0][0]] == pairs[0][1] and pairs[1][0] not in found
    assert found.summary["answers"] == {"yes": 1, "no": 0, "none": 1}
    for result in (found, pickle.loads(pickle.dumps(found))):
        assert not {pairs[0][0], pairs[1][0]} & set(result.questions()["source"].tolist())


def test_a_written_table_comes_back() -> None:
    ring = nx.cycle_graph(12)
    graphmate.align(ring, ring).write_questions("q.csv", 2)
    with open("q.csv") as file:
        header, first, second = file.read().splitlines()
    source, target, _, rest = first.split(",", 3)
    with open("q.csv", "w") as file:
        file.write(f"{header}\n{source},{target},no,{rest}\n{second}\n")
    assert graphmate.align(ring, ring, answers="q.csv").get(int(source)) != int(target)
    with pytest.raises(ValueError, match="yes, no, none"):
        graphmate.align(ring, ring, answers=[(0, 0, "maybe")])
