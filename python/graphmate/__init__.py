"""Network alignment: find which node of one graph is which node of another.

>>> import graphmate
>>> old = [("ada", "bo"), ("bo", "cy"), ("bo", "di"), ("cy", "di"), ("di", "ed"), ("ed", "flo")]
>>> new = [(1, 2), (2, 3), (2, 4), (3, 4), (4, 5), (5, 6)]
>>> graphmate.align(old, new)["cy"]
3
"""

from . import _core
from ._align import Alignment, align, compare, link, methods
from ._graph import Graph, NoisyCopy, perturb, read_graph, write_graph
from ._many import Groups, align_many
from ._quadratic import QuadraticResult, quadratic_assignment
from ._register import Register
from ._results import CorrespondenceWarning, Summary, Table
from ._tools import Classification, Coarsening, Embedding, classify, coarsen, embed, similarity

__version__ = _core.VERSION

__all__ = [
    "Alignment",
    "Classification",
    "Coarsening",
    "CorrespondenceWarning",
    "Embedding",
    "Graph",
    "Groups",
    "NoisyCopy",
    "QuadraticResult",
    "Register",
    "Summary",
    "Table",
    "align",
    "align_many",
    "classify",
    "coarsen",
    "compare",
    "embed",
    "link",
    "methods",
    "perturb",
    "quadratic_assignment",
    "read_graph",
    "similarity",
    "write_graph",
]
