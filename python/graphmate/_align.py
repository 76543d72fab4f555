"""Aligning two graphs, and linking two tables."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core, _pairs
from ._attributes import describe, spells_a_path
from ._call import Call, Choice, MethodOptions, Names
from ._graph import Graph
from ._held import FilePath, is_a, is_frame, is_path
from ._nodes import Nodes
from ._results import Summary, Table, column, numbers
from ._side import Side

if TYPE_CHECKING:
    import pandas
    import polars

_SIDES = ("source", "target")


class Alignment(Mapping[Any, Any]):
    """The result of `align` or `link`: a mapping from each matched source node to its target, and more.

    Attributes:
        verdict: Whether the graphs correspond: "found", "weak", "ambiguous", "none" or "unjudged".
    """

    def __init__(self, core: _core.Alignment, sides: list[Nodes], uses_polars: bool) -> None:
        self._core, self._sides, self._uses_polars = core, sides, uses_polars
        self.verdict: str = core.verdict()

    @cached_property
    def summary(self) -> Summary:
        """How the alignment was made, how well it fits, and how far to trust it."""
        return Summary(self._core.summary())

    def to_dict(self, min_score: float | None = None) -> dict[Any, Any]:
        """Each matched source node's target node. `min_score=0.9` keeps those that can be relied on."""
        matches = self.matches()
        kept = slice(None) if min_score is None else matches["score"] >= min_score
        return dict(zip(matches["source"][kept].tolist(), matches["target"][kept].tolist(), strict=True))

    def matches(self, *, top_k: int | None = None, explain: bool = False) -> Table:
        """The matching, as source, target and score.

        Args:
            top_k: Instead list each source node's best candidates, with their rank. There are 10, unless
                `align` was asked for more.
            explain: Add what spoke for and against each pair, the runner-up, and the nodes' own values.
        """
        if explain:
            return self._table("explained", top_k)
        packed = self._core.pairs(Call({}, top_k=top_k))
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

    def joined(self) -> Any:
        """The matches with both tables' own columns, in a pandas frame, or polars if the source is one."""
        table = Table(self.matches().columns | {name: column(cells) for name, cells in self._core.joined()})
        return table.to_polars() if self._uses_polars else table.to_pandas()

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

    def questions(self, ask: int | None = None) -> Table:
        """The pairs whose answers would settle the most: `ask` of them, or 100.

        Put "yes", "no" or "none" in the column `answer`, and give the table to the next run as `answers`.
        """
        return self._table("questions", ask=ask)

    def conserved(self) -> Graph | None:
        """The common subgraph, whose nodes are named `source=target`, or None if no edge is conserved."""
        return None if (common := self._core.conserved()) is None else Graph(Nodes(common))

    def merged(self) -> Graph:
        """The two graphs as one, with nodes named `source=target`. A weight counts an edge's graphs."""
        return Graph(Nodes(self._core.merged()))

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
        call = Call({"progress": False, "complete_truth": complete_truth}, truth=truth)
        call.convert("truth", _pairs.pairs, *(side.namer for side in self._sides))
        for name, terms, side in zip(_SIDES, (source_terms, target_terms), self._sides, strict=True):
            call.keywords[f"{name}_terms"] = terms
            call.convert(f"{name}_terms", _pairs.terms, side.namer)
        return Summary(call.run(self._core.evaluate))

    def report(self, path: FilePath | None = None) -> str:
        """A self-contained web page about the result. It is also written to `path`, if that is given."""
        page = self._core.report()
        if path is not None:
            self._sides[0].graph.write_page(page, path)
        return page

    def write(self, path: FilePath, *, top_k: int | None = None, explain: bool = False) -> None:
        """Writes the table of `matches` as the command line does: .tsv, .csv, .sssom.tsv, .nt or .ttl."""
        self._core.write(path, Call({}, top_k=top_k, explain=explain))

    def write_joined(self, path: FilePath) -> None:
        """Writes the table of `joined` as the command line does, to a .csv, .tsv or .parquet file."""
        self._core.write_joined(path)

    def write_questions(self, path: FilePath, ask: int | None = None) -> None:
        """Writes the table of `questions` for a spreadsheet, to a .csv or .tsv file."""
        self._core.write_questions(path, Call({}, ask=ask))

    def _table(self, name: str, top_k: int | None = None, ask: int | None = None) -> Table:
        def restored(cells: list[Any]) -> list[Any]:
            if tuple not in map(type, cells):
                return cells
            return [None if cell is None else self._sides[cell[0]].all.item(cell[1]) for cell in cells]

        columns = self._core.table(name, Call({}, top_k=top_k, ask=ask))
        return Table({heading: column(restored(cells)) for heading, cells in columns})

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


class KnownOptions(MethodOptions, total=False):
    """The keywords that `align_many` shares with `align`."""

    anchors: Any
    truth: Any
    complete_truth: bool
    features: Any
    text: Any
    kinds: Any
    compare_names: bool
    ignore_names: bool
    min_score: float | None


class AlignOptions(KnownOptions, total=False):
    """The keywords of `align`, `link` and `compare`."""

    forbid: Any
    answers: Any
    prior: Any
    source_features: Any
    target_features: Any
    source_text: Any
    target_text: Any
    source_kinds: Any
    target_kinds: Any
    target_columns: Choice | None
    field: Names | None
    many_to_one: bool
    top_k: int | None
    save_model: FilePath | None
    load_model: FilePath | None


def describe_each(call: Call, sides: list[Side]) -> None:
    """Hands each graph its features, text and kinds. Attribute names hold for every graph."""
    for role in ("features", "text", "kinds"):
        both = call.keywords.pop(role, None)
        is_list = isinstance(both, list | tuple)
        are_names = is_list and set(map(type, both)) == {str} and not all(map(spells_a_path, both))
        each = [both] * len(sides) if both is None or isinstance(both, str) or are_names else both
        if not isinstance(each, list | tuple) or len(each) != len(sides):
            raise TypeError(f"{role} must be names of node attributes, or a list with an item for each graph")
        for side, value in zip(sides, each, strict=True):
            own = call.keywords.pop(f"{side.what}_{role}", None)
            if own is not None and value is not None:
                raise TypeError(f"{role} and {side.what}_{role} exclude each other")
            describe(side, **{role: value if own is None else own})
    # No anchors are as good as none given, which a file would be unlikely to mean.
    if type(anchors := call.keywords.get("anchors")) in (dict, list, tuple, set) and not anchors:
        del call.keywords["anchors"]


def _sides(call: Call, graphs: Iterable[Any], tables: Iterable[Any] | None = None) -> list[Side]:
    call.known += AlignOptions.__annotations__
    parts = zip(_SIDES, graphs, tables or (None, None), strict=True)
    sides = [Side(call, *own, of_records=tables is not None) for own in parts]
    describe_each(call, sides)
    for name in ("anchors", "forbid", "prior", "truth"):
        call.convert(name, _pairs.prior if name == "prior" else _pairs.pairs, *(side.namer for side in sides))
    if (given := call.keywords.get("answers")) is not None:
        are_several = isinstance(given, list | tuple) and all(map(_is_table_or_path, given))
        namers, places = [side.namer for side in sides], []
        for at, one in enumerate(given if are_several else [given], 1):
            what = f"answers {at}" if are_several else "answers"
            places.append(one if is_path(one) else call.hold(what, _pairs.answers(one, what, *namers)))
        call.keywords["answers"] = places
    return sides


def _is_table_or_path(value: Any) -> bool:
    return is_path(value) or is_frame(value) or isinstance(value, Table | Mapping)


def _aligned(call: Call, sides: list[Side], source: Any) -> Alignment:
    core = call.run(_core.align)
    found = Alignment(core, list(map(Side.nodes, sides, core.graphs())), is_a(source, "polars", "DataFrame"))
    if found.verdict == "none":
        found.summary._sound_alarms(depth=1)
    return found


def align(source: Any, target: Any, *, method: str = "belief", **options: Unpack[AlignOptions]) -> Alignment:
    """Finds which node of one graph is which node of another.

    Args:
        source: A path, a NetworkX or igraph graph, a SciPy sparse or NumPy matrix, a pandas or polars table
            of edges, an edge_index array, a list of pairs or triples, or a `Graph`.
        target: The graph in which to find the source's nodes, of any of those kinds.
        method: One of `methods()`.
        anchors: Pairs that are known to match: a dict, pairs, a table, a matrix or a path.
        forbid: Pairs that are known not to match.
        answers: The table of `Alignment.questions` with its answers, rows of `(source, target, answer)`, a
            path, or a list of tables and paths.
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
        field: Rules for the nodes' columns, such as `["dob=born:date", "notes:ignore", "country:equal"]`.
        many_to_one: Let several source nodes have one target.
        top_k: Keep at least this many candidates for each source node.
        min_score: Leave out matches and candidates that score under this.
        save_model: Save what belief, faros or galign learned.
        load_model: Use a saved model. See also `Register`.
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
    call = Call(options, method=method)
    return _aligned(call, _sides(call, (source, target)), source)


def link(
    source: Any,
    target: Any,
    *,
    source_edges: Any = None,
    target_edges: Any = None,
    **options: Unpack[AlignOptions],
) -> Alignment:
    """Finds which row of one table is which row of another, by comparing column with column.

    Args:
        source: A path, a pandas, polars or PyArrow table, a dict of columns, or a list of dicts. A row goes
            by its id or, without such a column, by its index.
        target: The table in which to find the source's rows. Its columns may have other names.
        source_edges, target_edges: Relations between a table's rows, as any graph that `align` takes.
        **options: Those of `align`, such as `field`, `many_to_one` and `min_score`, and `id_column`.

    >>> staff = {"name": ["Ada Lovelace", "Emmy Noether", "Kurt Gödel"], "born": [1815, 1882, 1906]}
    >>> guests = {"who": ["Goedel, Kurt", "Lovelace, Ada", "Noether, Emmy"], "year": [1906, 1815, 1882]}
    >>> link(staff, guests).to_dict()
    {0: 1, 1: 2, 2: 0}
    """
    if (source_edges is None) != (target_edges is None):
        raise TypeError("source_edges and target_edges need each other")
    call = Call(options)
    call.known += ["source_edges", "target_edges"]
    return _aligned(call, _sides(call, (source_edges, target_edges), (source, target)), source)


def compare(
    source: Any, target: Any, *, methods: str | Iterable[str] | None = None, **inputs: Unpack[AlignOptions]
) -> Table:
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
    call = Call(inputs, methods=methods)
    _sides(call, (source, target))
    summary = Summary(call.run(_core.compare))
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
