"""Aligning two graphs."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _pairs
from ._attributes import Side
from ._graph import Graph
from ._held import FilePath, is_file
from ._nodes import Namer, Nodes
from ._request import Choice, Pair, Request, choice, count, finite, names, naming
from ._results import Summary, Table, column, numbers

if TYPE_CHECKING:
    import pandas
    import polars


class Alignment(Mapping[Any, Any]):
    """The result of `align`: a mapping from each matched source node to its target node, and much else.

    Attributes:
        verdict: Whether the graphs correspond: "found", "weak", "ambiguous", "none" or "unjudged".
    """

    def __init__(self, core: _core.Alignment, sides: list[Side], request: Request) -> None:
        self._core, self._worker, self._notes = core, request.worker.silent(), request.notes
        self._sides = [
            Nodes(graph, side.namer, side.order) for graph, side in zip(core.graphs(), sides, strict=True)
        ]
        self.verdict: str = core.verdict()

    @cached_property
    def summary(self) -> Summary:
        """How the alignment was made, how well it fits, and how far to trust it."""
        return Summary(self._core.summary(self._worker), self._notes)

    def to_dict(self, min_score: float | None = None) -> dict[Any, Any]:
        """Each matched source node's target node. `min_score=0.9` keeps those that can be relied on."""
        matches = self.matches()
        kept = slice(None) if min_score is None else matches["score"] >= min_score
        return dict(zip(matches["source"][kept].tolist(), matches["target"][kept].tolist(), strict=True))

    def matches(self, *, top_k: int | None = None, explain: bool = False) -> Table:
        """The one-to-one matching, as source, target and score.

        Args:
            top_k: Instead list each source node's best candidates, with their rank. There are 10, unless
                `align` was asked for more.
            explain: Add what spoke for and against each pair, the runner-up, and the nodes' text.
        """
        top_k = count("top_k", top_k)
        if explain:
            return self._table("explained", top_k)
        packed = self._core.pairs(top_k)
        sources, targets = numbers(packed[0]), numbers(packed[1])
        columns = {"source": self._sides[0].all[sources], "target": self._sides[1].all[targets]}
        columns["score"] = np.frombuffer(packed[2], np.float32)
        if top_k is not None:
            columns["rank"] = np.arange(1, len(sources) + 1) - np.searchsorted(sources, sources)
        return Table(columns)

    def to_pandas(self, *, top_k: int | None = None, explain: bool = False) -> "pandas.DataFrame":
        """The table of `matches` as a pandas DataFrame."""
        return self.matches(top_k=top_k, explain=explain).to_pandas()

    def to_polars(self, *, top_k: int | None = None, explain: bool = False) -> "polars.DataFrame":
        """The table of `matches` as a polars DataFrame."""
        return self.matches(top_k=top_k, explain=explain).to_polars()

    def candidates(self, node: Hashable) -> list[tuple[Any, float]]:
        """A source node's `(target, score)` candidates, best first. An unknown node is a KeyError."""
        found = self._core.candidates(self._sides[0].number(node))
        return [(self._sides[1].all.item(target), score) for target, score in found]

    def unmatched(self) -> Table:
        """The nodes of both graphs that have no match, each with its chance of having a counterpart."""
        return self._table("unmatched")

    def relations(self) -> Table:
        """Which types of edges correspond, and how strongly."""
        return self._table("relations")

    def conserved(self) -> Graph | None:
        """The common subgraph, whose nodes are named `source=target`, or None if no edge is conserved."""
        common = self._core.conserved(self._worker)
        return None if common is None else Graph(Nodes(common, Namer()), self._worker)

    def evaluate(
        self,
        truth: Any = None,
        *,
        complete_truth: bool = False,
        source_terms: Any = None,
        target_terms: Any = None,
    ) -> Summary:
        """Scores the result by the structure that it conserves, and against true pairs but for the anchors.

        Args:
            truth: A dict, pairs, a table, a matrix or a path.
            complete_truth: It lists every true pair, so any other match is wrong.
            source_terms, target_terms: Annotations, to score how often matched nodes share one: a dict from a
                node to its terms, rows of a node and a term, or a path.

        Returns:
            Among its figures are `precision`, `recall`, `hits_at_1`, `mrr` and `s3`.
        """
        if (source_terms is None) != (target_terms is None):
            raise TypeError("source_terms and target_terms need each other")
        request = Request({"threads": self._worker.threads, "progress": False})
        place = None if truth is None else request.hold("truth", _pairs.pairs(truth, self._sides, "truth"))
        given = zip(("source_terms", "target_terms"), (source_terms, target_terms), self._sides, strict=True)
        terms = [
            request.hold(what, _pairs.terms(value, side, what))
            for what, value, side in given
            if value is not None
        ]
        return Summary(self._core.evaluate(request, place, complete_truth, terms or None))

    def report(self, path: FilePath | None = None) -> str:
        """A self-contained web page about the result. It is also written to `path`, if that is given."""
        return self._core.report(self._worker, path)

    def write(self, path: FilePath, *, top_k: int | None = None, explain: bool = False) -> None:
        """Writes the table of `matches` as the command line does, to a .tsv or .csv file."""
        self._core.write(self._worker, path, count("top_k", top_k), explain)

    def _table(self, name: str, top_k: int | None = None) -> Table:
        def restored(cell: Any) -> Any:
            return self._sides[cell[0]].all.item(cell[1]) if type(cell) is tuple else cell

        columns = self._core.table(self._worker, name, top_k)
        return Table({heading: column(list(map(restored, cells))) for heading, cells in columns})

    @cached_property
    def _matching(self) -> dict[Any, Any]:
        return self.to_dict()

    def __getitem__(self, node: Hashable) -> Any:
        return self._matching[node]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._matching)

    def __len__(self) -> int:
        return len(self._matching)

    def __repr__(self) -> str:
        return "\n".join(self.summary.sentences)

    def _repr_html_(self) -> str:
        matches = self.matches().columns
        surest = np.argsort(-matches["score"], kind="stable")
        return Table({name: cells[surest] for name, cells in matches.items()}, self.summary)._repr_html_()


def _pair(request: Request, graphs: list[Any], inputs: dict[str, Any]) -> tuple[Pair, list[Side]]:
    columns = [None, choice("target_columns", inputs["target_columns"])]
    sides = [Side(request, *side) for side in zip(("source", "target"), graphs, columns, strict=True)]
    for at, side in enumerate(sides):
        own = {}
        for role in ("features", "text", "kinds"):
            both, own[role] = inputs[role], inputs[f"{side.what}_{role}"]
            if both is not None and own[role] is not None:
                raise TypeError(f"{role} and {side.what}_{role} exclude each other")
            if both is not None:
                own[role] = for_each(both, len(sides), role)[at]
        side.describe(**own)

    def place(what: str) -> str | None:
        if (value := inputs[what]) is None:
            return None
        return request.hold(
            what, _pairs.prior(value, sides) if what == "prior" else _pairs.pairs(value, sides, what)
        )

    anchors, forbid, prior, truth = map(place, ("anchors", "forbid", "prior", "truth"))
    # No anchors are as good as none given, which a file would be unlikely to mean.
    anchors = None if is_empty(inputs["anchors"]) else anchors
    named = naming(inputs["compare_names"], inputs["ignore_names"])
    pair = Pair(
        sides[0].places, sides[1].places, anchors, forbid, prior, truth, inputs["complete_truth"], named
    )
    return pair, sides


def is_empty(value: Any) -> bool:
    return isinstance(value, dict | list | tuple | set) and not value


def for_each(value: Any, graphs: int, role: str) -> list[Any]:
    """Attribute names hold for every graph. Anything else has an item for each."""

    is_list = isinstance(value, list | tuple)
    are_names = is_list and all(isinstance(item, str) for item in value) and not all(map(is_file, value))
    if isinstance(value, str) or are_names:
        return [value] * graphs
    if not is_list or len(value) != graphs:
        raise TypeError(
            f"{role} must be names of node attributes, or a list with an item for each of {graphs} graphs"
        )
    return list(value)


def align(
    source: Any,
    target: Any,
    *,
    method: str = "belief",
    anchors: Any = None,
    forbid: Any = None,
    prior: Any = None,
    truth: Any = None,
    complete_truth: bool = False,
    features: Any = None,
    text: Any = None,
    kinds: Any = None,
    source_features: Any = None,
    target_features: Any = None,
    source_text: Any = None,
    target_text: Any = None,
    source_kinds: Any = None,
    target_kinds: Any = None,
    compare_names: bool = False,
    ignore_names: bool = False,
    target_columns: Mapping[str, str | int] | str | None = None,
    top_k: int | None = None,
    min_score: float | None = None,
    save_model: FilePath | None = None,
    load_model: FilePath | None = None,
    **options: Any,
) -> Alignment:
    """Finds which node of one graph is which node of another.

    Args:
        source: A path, a NetworkX or igraph graph, a SciPy sparse or NumPy matrix, a pandas or polars table
            of edges, an edge_index array, a list of pairs or triples, or a `Graph`.
        target: The graph in which to find the source's nodes, of any of those kinds.
        method: One of `methods()`.
        anchors: Pairs that are known to match: a dict, pairs, a table, a matrix or a path.
        forbid: Pairs that are known not to match.
        prior: Similarities from outside the graphs: `{(source, target): similarity}`, a dict of dicts,
            triples, a table, a matrix with a row for each source node, or a path.
        truth: True pairs for the summary and the report to score by. The aligner never sees them.
        complete_truth: The truth lists every true pair, so any other match is wrong.
        features: The names of node attributes that hold numbers or categories, or "all".
        text: The names of node attributes that hold names, titles or other text.
        kinds: The name of a node attribute. A node is matched only within its kind.
        source_features, target_features, source_text, target_text, source_kinds, target_kinds: The same for
            one graph: attribute names, a dict by node, a table, an array with a row a node, or a path.
        compare_names: Compare the nodes' own names as text. By default equal names count, unless they are
            serial.
        ignore_names: Let the nodes' own names count for nothing.
        target_columns: The target's `columns`, if they are not the source's.
        top_k: Keep at least this many candidates for each source node.
        min_score: Leave out matches and candidates that score under this.
        save_model: Save what faros or galign learned.
        load_model: Align with a saved model instead of training one.
        **options: For running: `seed`, `threads`, and `progress`, which is True, False or a function of the
            stage, the steps done and their total. For reading: `directed`, `unweighted`, `untyped`,
            `repeats`, `bipartite`, `categorical`, `columns`, `prior_columns`, `name_attribute`, `format`,
            `header`, `separator`, `encoding` and `sheet`. Any other is a parameter of the method, and so is
            what the dict or TOML file `config` holds.

    Raises:
        ValueError, TypeError, OSError: An input cannot be used. The message names it and the cause.

    Warns:
        CorrespondenceWarning: The graphs show no correspondence.

    >>> import networkx as nx
    >>> graph = nx.barabasi_albert_graph(500, 4, seed=1)
    >>> copy, truth = graphmate.perturb(graph, remove_edges=0.05)
    >>> found = align(graph, copy)
    >>> found.verdict, found[0] == truth[0], found.evaluate(truth)["recall"] > 0.95
    ('found', True, True)
    """
    inputs, request = dict(locals()), Request(options)
    if load_model is not None and (save_model is not None or method != "belief"):
        raise ValueError("load_model excludes method and save_model")
    pair, sides = _pair(request, [source, target], inputs)
    chosen = Choice(method, count("top_k", top_k), finite("min_score", min_score), save_model, load_model)
    with request.worker:
        found = Alignment(_core.align(request, pair, chosen), sides, request)
    if found.verdict == "none":
        found.summary._sound_alarms()
    return found


_INPUTS = {
    name: default
    for name, default in (align.__kwdefaults__ or {}).items()
    if name not in ("method", "top_k", "min_score", "save_model", "load_model")
}


def compare(source: Any, target: Any, *, methods: str | Iterable[str] | None = None, **inputs: Any) -> Table:
    """Runs every aligner that fits the inputs, and lists their accuracy and time.

    Args:
        source: As for `align`.
        target: As for `align`.
        methods: The names of the aligners. The default is all.
        **inputs: Those of `align`, such as `anchors` and `truth`. Each method gets those that it can use.

    >>> import networkx as nx
    >>> graph = nx.barabasi_albert_graph(200, 4, seed=1)
    >>> copy, truth = graphmate.perturb(graph)
    >>> table = compare(graph, copy, truth=truth, methods=["belief", "regal"])
    >>> table["method"].tolist(), float(table["hits_at_1"][0])
    (['belief', 'regal'], 1.0)
    """
    request = Request({name: inputs[name] for name in inputs if name not in _INPUTS}, has_parameters=False)
    pair, _ = _pair(request, [source, target], {**_INPUTS, **inputs})
    chosen = [name for name, _ in _core.methods()] if methods is None else names(methods)
    if not chosen:
        raise ValueError("methods is empty")
    with request.worker:
        summary = Summary(_core.compare(request, pair, chosen), request.notes)
    summary._sound_alarms()
    rows = [{**row, "inputs": "+".join(row["inputs"])} for row in summary["methods"]]
    order = ["method", "hits_at_1", "hits_at_10", "mrr", "recall", "precision", "s3", "seconds", *rows[0]]
    return Table({name: column([row[name] for row in rows]) for name in order}, summary)


def methods() -> dict[str, str]:
    """Each aligner's name and a line about it, the default first.

    >>> next(iter(methods()))
    'belief'
    """
    return dict(_core.methods())
