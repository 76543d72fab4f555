"""Coarsening, similarity, embedding and classification."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _frames, _pairs
from ._attributes import Side
from ._graph import Graph
from ._held import FilePath, is_a, is_array, is_frame, is_missing, is_path, is_row
from ._nodes import Namer, Nodes, objects
from ._request import Request, Scoring, Teaching, count, finite, given
from ._results import Summary, Table, numbers

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Coarsening:
    """The result of `coarsen`.

    Attributes:
        graph: The coarse graph, whose nodes are numbers from 0.
        supernodes: Each original node's number in it.
        summary: How much was removed.
    """

    graph: Graph
    supernodes: dict[Any, int] = field(repr=False)
    summary: Summary


def coarsen(
    graph: Any,
    ratio: float | None = None,
    *,
    method: str = "variation-neighborhoods",
    eigenvalues: int | None = None,
    **options: Any,
) -> Coarsening:
    """Makes a graph smaller by merging connected nodes into supernodes.

    Args:
        graph: As for `align`.
        ratio: The share of nodes to remove. The default is 0.7.
        method: "variation-neighborhoods", "variation-edges", "heavy-edge", "algebraic-distance" or "kron".
        eigenvalues: Report the errors of this many of the Laplacian's lowest eigenvalues.
        **options: As for `align`.

    >>> coarsen([(node, node + 1) for node in range(99)], 0.5).graph.node_count
    50
    """
    request = Request({**options, **given(ratio=ratio)})
    side = Side(request, "graph", graph)
    with request.worker:
        fine, coarse, of_node, told = _core.coarsen(
            request, side.places, method, count("eigenvalues", eigenvalues)
        )
    supernodes = dict(zip(Nodes(fine, side.namer).all.tolist(), numbers(of_node).tolist(), strict=True))
    return Coarsening(
        Graph(Nodes(coarse, Namer(whole=True)), request.worker), supernodes, Summary(told, request.notes)
    )


def similarity(
    graph: Any,
    index: str = "adamic-adar",
    *,
    pairs: Any = None,
    top_k: int | None = None,
    threshold: float | None = None,
    skip_edges: bool | None = None,
    hub_limit: int | None = None,
    base: float | None = None,
    **options: Any,
) -> Table:
    """Scores pairs of nodes by the neighbors that they share, as source, target and score.

    Args:
        graph: As for `align`.
        index: "adamic-adar", "common-neighbors", "jaccard", "hub-depressed" or "resource-allocation".
        pairs: Score these pairs.
        top_k: Or list each node's best partners. The default is 10.
        threshold: Or list once each pair that shares a neighbor and scores at least this.
        skip_edges: Leave out the pairs that are already joined.
        hub_limit: Do not count nodes of a higher degree as common neighbors.
        base: The base of adamic-adar's logarithm. The default is e.
        **options: As for `align`.

    >>> similarity([("a", "b"), ("b", "c"), ("c", "d")], "jaccard", pairs=[("a", "c")])
    source  target  score
    a       c       0.500
    """
    if len(given(pairs=pairs, top_k=top_k, threshold=threshold)) > 1 or (skip_edges and pairs is not None):
        raise ValueError("pairs, top_k and threshold exclude each other, and pairs excludes skip_edges")
    request = Request({**options, **given(threshold=threshold, skip_edges=skip_edges, hub_limit=hub_limit)})
    side = Side(request, "graph", graph)
    listed = None if pairs is None else request.hold("pairs", _pairs.pairs(pairs, [side, side], "pairs"))
    scoring = Scoring(index, finite("base", base), listed, count("top_k", top_k), threshold is not None)
    with request.worker:
        core, ends, scores, told = _core.similarity(request, side.places, scoring)
    sources, targets = Nodes(core, side.namer).all[numbers(ends, 2)]
    return Table(
        {"source": sources, "target": targets, "score": np.frombuffer(scores)}, Summary(told, request.notes)
    )


@dataclass(frozen=True)
class Embedding:
    """The result of `embed`.

    Attributes:
        nodes: The nodes, in the graph's own order if it has one.
        vectors: A row for each.
        summary: What was done.
    """

    nodes: list[Any] = field(repr=False)
    vectors: NDArray[np.float32] = field(repr=False)
    summary: Summary

    def to_dict(self) -> dict[Any, NDArray[np.float32]]:
        """Each node's vector."""
        return dict(zip(self.nodes, self.vectors, strict=True))

    def to_pandas(self) -> "pandas.DataFrame":
        """The vectors, with the nodes as the index."""
        import pandas

        return pandas.DataFrame(
            self.vectors, index=pandas.Index(self.nodes, name="node", tupleize_cols=False)
        )


def embed(
    graph: Any,
    method: str = "node2vec",
    *,
    dimensions: int | None = None,
    features: Any = None,
    anchors: Iterable[Hashable] = (),
    **options: Any,
) -> Embedding:
    """Gives each node a vector.

    Args:
        graph: As for `align`.
        method: "node2vec", "deepwalk", "xnetmf" or "positions".
        dimensions: For node2vec and deepwalk, the length of a vector. The default is 128.
        features: For xnetmf, the nodes' features, as `align` takes them for one graph.
        anchors: For positions, the nodes to measure from.
        **options: As for `align`, with parameters such as `p` and `q`.

    >>> embed([(node, node + 1) for node in range(20)], dimensions=8).vectors.shape
    (21, 8)
    """
    request = Request({**options, **given(dimensions=dimensions)})
    side = Side(request, "graph", graph)
    known = [side.namer.find(node) for node in anchors]
    with request.worker:
        core, values, told = _core.embed(request, side.describe(features), method, known)
    nodes = Nodes(core, side.namer, side.order)
    vectors = np.frombuffer(values, np.float32).reshape(len(nodes.all), -1)
    rows = slice(None) if side.order is None else nodes.as_given
    return Embedding(nodes.all[rows].tolist(), vectors[rows], Summary(told, request.notes))


class Classification:
    """The result of `classify`.

    Attributes:
        nodes: The nodes, in the graph's own order if it has one.
        labels: Each one's predicted class.
        classes: The classes.
        probabilities: A row for each node, and a column for each class.
        summary: The training, and the accuracy on each part of the split.
    """

    def __init__(
        self, core: _core.Classification, side: Side, classes: Mapping[str, Any], request: Request
    ) -> None:
        self._core, self._worker = core, request.worker.silent()
        nodes, (names, chosen, probabilities) = Nodes(core.graph(), side.namer, side.order), core.prediction()
        self._chosen = numbers(chosen)[nodes.as_given]
        self.nodes: list[Any] = nodes.all[nodes.as_given].tolist()
        self.classes: list[Any] = [classes.get(name, name) for name in names]
        self.labels: list[Any] = objects(self.classes)[self._chosen].tolist()
        self.probabilities = np.frombuffer(probabilities, np.float32).reshape(len(self.nodes), -1)[
            nodes.as_given
        ]
        self.summary = Summary(core.summary(), request.notes)

    def to_dict(self) -> dict[Any, Any]:
        """Each node's predicted class."""
        return dict(zip(self.nodes, self.labels, strict=True))

    def to_pandas(self) -> "pandas.DataFrame":
        """The columns node, label and probability."""
        return self._table().to_pandas()

    def report(self, path: FilePath | None = None) -> str:
        """A self-contained web page about the result. It is also written to `path`, if that is given."""
        return self._core.report(self._worker, path)

    def _table(self) -> Table:
        sure = self.probabilities[np.arange(len(self.nodes)), self._chosen]
        return Table(
            {"node": objects(self.nodes), "label": objects(self.labels), "probability": sure}, self.summary
        )

    def __repr__(self) -> str:
        return "\n".join(self.summary.sentences)

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()


def classify(
    graph: Any,
    features: Any,
    labels: Any = None,
    *,
    split: Any = None,
    model: str | None = None,
    save_model: FilePath | None = None,
    load_model: FilePath | None = None,
    **options: Any,
) -> Classification:
    """Labels every node of a graph, from its features and a few known labels.

    Args:
        graph: As for `align`.
        features: As `align` takes them for one graph.
        labels: The name of a node attribute, a dict by node, a table, an item for each node, or a path. None
            or NaN is an unknown label. With `load_model` they are only scored on.
        split: "train", "val" or "test" for each node in the same forms, or `{"train": nodes, ...}`. By
            default a fifth of each class is held out for validation.
        model: "gcn", which is the default, "mlp", "sage", "gat", "sicat" or "mvmgr-po".
        save_model: Write the trained model to this file.
        load_model: Apply a saved model instead of training one.
        **options: As for `align`, with parameters such as `epochs`.

    >>> import networkx as nx
    >>> club = nx.karate_club_graph()
    >>> classify(club, np.eye(34), {0: "instructor", 33: "officer"}).to_dict()[1]
    'instructor'
    """
    if labels is None and (load_model is None or split is not None):
        raise TypeError("classify needs labels, unless it applies a saved model to all nodes")
    if load_model is not None and (model is not None or save_model is not None):
        raise ValueError("load_model excludes model and save_model")
    request = Request({**options, **given(model=model)})
    side = Side(request, "graph", graph)
    if isinstance(split, Mapping) and not any(
        isinstance(part, str) or part is None for part in split.values()
    ):
        split = {node: part for part, nodes in split.items() for node in nodes}
    known, parts = (
        None if value is None else side.hold(role, value)
        for role, value in (("labels", labels), ("split", split))
    )
    with request.worker:
        core = _core.classify(
            request, side.describe(features), Teaching(known, parts, save_model, load_model)
        )
    return Classification(core, side, _classes(labels, side), request)


def _classes(labels: Any, side: Side) -> dict[str, Any]:
    """The caller's own object for the name of each class."""
    values: Iterable[Any] = ()
    if isinstance(labels, str) and labels in side.given.attributes():
        values = side.given.attribute(labels)
    elif isinstance(labels, Mapping):
        values = labels.values()
    elif is_frame(labels):
        values = _frames.array(_frames.series(labels)[-1][1]).tolist()
    elif not is_path(labels) and (is_array(labels) or is_row(labels) or is_a(labels, "pandas", "Series")):
        values = _frames.array(labels).tolist()
    known = [value for value in dict.fromkeys(values) if not is_missing(value)]
    return {name: value for value in known for name in (Namer().find(value), str(value))}
