"""Aligning three or more graphs."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _pairs
from ._align import for_each, is_empty
from ._attributes import Side
from ._graph import Graph
from ._held import FilePath, is_frame, is_path, wrong_type
from ._nodes import Namer, Nodes
from ._request import Request, Several, finite, naming
from ._results import Summary, Table, numbers

if TYPE_CHECKING:
    import pandas


class Groups:
    """The result of `align_many`. Iterating gives each group as a tuple with a node or None for each graph.

    Every node is in one group, be it alone. The groups with the most members come first.

    Attributes:
        summary: The groups' sizes and scores, and any graph that corresponds to none of the others.
        verdicts: For each graph, whether it corresponds to others, as `Alignment.verdict` says it.
    """

    def __init__(self, core: _core.Groups, summary: Summary, sides: list[Side], request: Request) -> None:
        self._core, self._worker, self.summary = core, request.worker.silent(), summary
        self._sides = [Nodes(graph, side.namer) for graph, side in zip(core.graphs(), sides, strict=True)]
        self.verdicts: list[str] = summary["correspondence"]
        members, scores = core.members()
        self._members, self._scores = numbers(members, 3).astype(np.int64), np.frombuffer(scores, np.float32)

    def members(self) -> Table:
        """The columns group, graph, node and score.

        A graph is its place in the list, from 0. Groups count from 1, as the nodes of `merged` do.
        """
        groups, graphs, nodes = self._members
        starts = np.cumsum([0, *(len(side.all) for side in self._sides)])
        kind = np.int64 if all(side.all.dtype.kind == "i" for side in self._sides) else object
        every = np.concatenate([side.all.astype(kind) for side in self._sides])
        return Table(
            {
                "group": groups + 1,
                "graph": graphs,
                "node": every[starts[graphs] + nodes],
                "score": self._scores,
            }
        )

    def to_pandas(self) -> "pandas.DataFrame":
        """The table of `members` as a pandas DataFrame."""
        return self.members().to_pandas()

    def merged(self) -> Graph:
        """The graph of the groups. An edge's weight is the number of graphs that have it."""
        return Graph(Nodes(self._core.merged(self._worker), Namer(whole=True)), self._worker)

    def evaluate(self, truth: Any, *, complete_truth: bool = False) -> Summary:
        """Scores the groups against true ones, which take the forms of `align_many`'s anchors.

        Among its figures are `wholly_right`, and the `precision` and `recall` of the pairs within groups.
        """
        request = Request({"threads": self._worker.threads, "progress": False})
        place = request.hold("truth", _pairs.groups(truth, self._sides, "truth"))
        return Summary(self._core.evaluate(request, place, complete_truth))

    def write(self, path: FilePath) -> None:
        """Writes the members as the command line does, with the graphs counted from 1."""
        self._core.write(self._worker, path)

    def __len__(self) -> int:
        return int(self._members[0][-1]) + 1

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        rows = np.full((len(self), len(self._sides)), None, dtype=object)
        rows[self._members[0], self._members[1]] = self.members()["node"].astype(object)
        return map(tuple, rows)

    def __repr__(self) -> str:
        return "\n".join(self.summary.sentences)

    def _repr_html_(self) -> str:
        return Table(self.members().columns, self.summary)._repr_html_()


def align_many(
    graphs: Iterable[Any],
    *,
    anchors: Any = None,
    truth: Any = None,
    complete_truth: bool = False,
    features: Any = None,
    text: Any = None,
    kinds: Any = None,
    compare_names: bool = False,
    ignore_names: bool = False,
    min_score: float | None = None,
    **options: Any,
) -> Groups:
    """Gathers the nodes of three or more graphs into groups that are one entity each.

    Args:
        graphs: Each of any kind that `align` takes.
        anchors: Groups that are known: rows with a node or None for each graph, dicts from a graph's place to
            its node, a table with a column a graph, or a path.
        truth: True groups for the summary to score by, in the same forms.
        complete_truth: No other two nodes are the same.
        features, text, kinds: Names of node attributes, or a list with an item for each graph, as `align`
            takes them for one.
        compare_names: As for `align`.
        ignore_names: As for `align`.
        min_score: Leave a node alone if it scores under this.
        **options: As for `align`. The one parameter is `turns`.

    Warns:
        CorrespondenceWarning: A graph corresponds to none of the others.

    >>> import networkx as nx
    >>> graph = nx.barabasi_albert_graph(300, 4, seed=1)
    >>> one, two = (graphmate.perturb(graph, remove_edges=0.1, seed=seed) for seed in (1, 2))
    >>> groups = align_many([graph, one.graph, two.graph])
    >>> (0, one.truth[0], two.truth[0]) in groups
    True
    """
    if (
        is_path(graphs)
        or is_frame(graphs)
        or not isinstance(graphs, Iterable)
        or hasattr(graphs, "is_directed")
    ):
        raise wrong_type("graphs", graphs, "a list of graphs")
    request = Request(options)
    sides = [Side(request, f"graphs[{at}]", graph) for at, graph in enumerate(graphs)]
    roles = {"features": features, "text": text, "kinds": kinds}
    each = {role: for_each(value, len(sides), role) for role, value in roles.items() if value is not None}
    places = [side.describe(**{role: each[role][at] for role in each}) for at, side in enumerate(sides)]
    known, true = (
        None if value is None else request.hold(what, _pairs.groups(value, sides, what))
        for what, value in (("anchors", None if is_empty(anchors) else anchors), ("truth", truth))
    )
    named, least = naming(compare_names, ignore_names), finite("min_score", min_score)
    with request.worker:
        core, told = _core.align_many(request, Several(places, known, true, complete_truth, named, least))
    groups = Groups(core, Summary(told, request.notes), sides, request)
    groups.summary._sound_alarms()
    return groups
