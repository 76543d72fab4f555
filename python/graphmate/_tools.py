"""Coarsening, similarity, embedding and classification."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core, _pairs
from ._attributes import describe
from ._call import Call, MethodOptions
from ._graph import Graph
from ._held import FilePath, is_missing, listed
from ._nodes import numbered, objects, spell
from ._results import Summary, Table, numbers
from ._side import Side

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
    **options: Unpack[MethodOptions],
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
    call = Call(options, ratio=ratio, method=method, eigenvalues=eigenvalues)
    side = Side(call, "graph", graph)
    fine, coarse, of_node, told = call.run(_core.coarsen)
    supernodes = dict(zip(side.nodes(fine).all.tolist(), numbers(of_node).tolist(), strict=True))
    return Coarsening(Graph(numbered(coarse)), supernodes, Summary(told))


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
    **options: Unpack[MethodOptions],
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
    if sum(way is not None for way in (pairs, top_k, threshold)) > 1 or (skip_edges and pairs is not None):
        raise ValueError("pairs, top_k and threshold exclude each other, and pairs excludes skip_edges")
    ways = {"pairs": pairs, "top_k": top_k, "threshold": threshold, "lists_all": threshold is not None}
    call = Call(options, index=index, base=base, skip_edges=skip_edges, hub_limit=hub_limit, **ways)
    side = Side(call, "graph", graph)
    call.convert("pairs", _pairs.pairs, side.namer, side.namer)
    core, ends, scores, told = call.run(_core.similarity)
    sources, targets = side.nodes(core).all[numbers(ends, 2)]
    return Table({"source": sources, "target": targets, "score": np.frombuffer(scores)}, Summary(told))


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
    **options: Unpack[MethodOptions],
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
    call = Call(options, method=method, dimensions=dimensions)
    side = Side(call, "graph", graph)
    describe(side, features=features)
    call.keywords["anchors"] = list(map(side.namer.name, anchors))
    core, values, told = call.run(_core.embed)
    nodes = side.nodes(core)
    vectors = np.frombuffer(values, np.float32).reshape(len(nodes.all), -1)
    return Embedding(nodes.all[nodes.as_given].tolist(), vectors[nodes.as_given], Summary(told))


class Classification:
    """The result of `classify`.

    Attributes:
        nodes: The nodes, in the graph's own order if it has one.
        labels: Each one's predicted class.
        classes: The classes.
        probabilities: A row for each node, and a column for each class.
        summary: The training, and the accuracy on each part of the split.
    """

    def __init__(self, core: _core.Classification, side: Side) -> None:
        self._core, self._graph = core, core.graph()
        nodes, (names, chosen, probabilities) = side.nodes(self._graph), core.prediction()
        given = listed(side.tables["labels"].cells[-1]) if "labels" in side.tables else []
        classes = {spell(label): label for label in given if not is_missing(label)}
        self._chosen = numbers(chosen)[nodes.as_given]
        self.nodes: list[Any] = nodes.all[nodes.as_given].tolist()
        self.classes: list[Any] = [classes.get(name, name) for name in names]
        self.labels: list[Any] = objects(self.classes)[self._chosen].tolist()
        self.probabilities = np.frombuffer(probabilities, np.float32).reshape(-1, len(names))[nodes.as_given]
        self.summary = Summary(core.summary())

    def to_dict(self) -> dict[Any, Any]:
        """Each node's predicted class."""
        return dict(zip(self.nodes, self.labels, strict=True))

    def to_pandas(self) -> "pandas.DataFrame":
        """The columns node, label and probability."""
        return self._table().to_pandas()

    def report(self, path: FilePath | None = None) -> str:
        """A self-contained web page about the result. It is also written to `path`, if that is given."""
        if path is not None:
            self._graph.write_page(self._page, path)
        return self._page

    @cached_property
    def _page(self) -> str:
        return self._core.report()

    def __getstate__(self) -> dict[str, Any]:
        # The page is all that the library's result is still needed for.
        return {"_page": self._page, **vars(self), "_core": None}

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
    **options: Unpack[MethodOptions],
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
    call = Call(options, model=model, save_model=save_model, load_model=load_model)
    side = Side(call, "graph", graph)
    if isinstance(split, Mapping) and not any(isinstance(part, str | None) for part in split.values()):
        split = {node: part for part, nodes in split.items() for node in nodes}
    describe(side, features=features, labels=labels, split=split)
    return Classification(call.run(_core.classify), side)
