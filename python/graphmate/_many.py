"""Aligning three or more graphs."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core, _pairs
from ._align import KnownOptions, describe_each
from ._call import Call
from ._graph import Graph
from ._held import FilePath, is_frame, is_path, wrong_type
from ._nodes import numbered
from ._results import Summary, Table, numbers
from ._side import Side

if TYPE_CHECKING:
    import pandas


class Groups:
    """The result of `align_many`. Iterating gives each group as a tuple with a node or None for each graph.

    Every node is in one group, be it alone. The groups with the most members come first.

    Attributes:
        summary: The groups' sizes and scores, and any graph that corresponds to none of the others.
        verdicts: For each graph, whether it corresponds to others, as `Alignment.verdict` says it.
    """

    def __init__(self, core: _core.Groups, sides: list[Side]) -> None:
        self._core, self.summary = core, Summary(core.summary())
        self._sides = [side.nodes(graph) for graph, side in zip(core.graphs(), sides, strict=True)]
        self.verdicts: list[str] = self.summary["correspondence"]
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
        return Graph(numbered(self._core.merged()))

    def evaluate(self, truth: Any, *, complete_truth: bool = False) -> Summary:
        """Scores the groups against true ones, which take the forms of `align_many`'s anchors.

        Among its figures are `wholly_right`, and the `precision` and `recall` of the pairs within groups.
        """
        call = Call({}, truth=truth, complete_truth=complete_truth, progress=False)
        call.convert("truth", _pairs.groups, *(side.namer for side in self._sides))
        return Summary(call.run(self._core.evaluate))

    def write(self, path: FilePath) -> None:
        """Writes the members as the command line does, with the graphs counted from 1."""
        self._core.write(path)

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


def align_many(graphs: Iterable[Any], **options: Unpack[KnownOptions]) -> Groups:
    """Gathers the nodes of three or more graphs into groups that are one entity each.

    Args:
        graphs: Each of any kind that `align` takes.
        anchors: Groups that are known: rows with a node or None for each graph, dicts from a graph's place to
            its node, a table with a column a graph, or a path.
        truth: True groups for the summary to score by, in the same forms.
        complete_truth: No other two nodes are the same.
        features, text, kinds: Names of node attributes, or a list with an item for each graph, as `align`
            takes them for one.
        min_score: Leave a node alone if it scores under this.
        **options: `compare_names`, `ignore_names`, and those for running and reading, as for `align`. The
            one parameter is `turns`.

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
    call = Call(options)
    call.known += KnownOptions.__annotations__
    sides = [Side(call, f"graphs[{at}]", graph) for at, graph in enumerate(graphs)]
    describe_each(call, sides)
    for name in ("anchors", "truth"):
        call.convert(name, _pairs.groups, *(side.namer for side in sides))
    groups = Groups(call.run(_core.align_many), sides)
    groups.summary._sound_alarms()
    return groups
