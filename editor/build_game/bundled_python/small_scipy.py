"""Reduces SciPy to what a game uses of it: convex hulls, k-d trees, and the components and shortest paths of a graph.

Importing `scipy.spatial` loads a second copy of OpenBLAS and much else, which together take 60 MB. Qhull's module needs
LAPACK only for Delaunay triangulations, so it is given a stand-in. The hulls are the same as in the editor.
"""

import ctypes
import re

from diorama.editor.build_game.build_files import Source
from diorama.editor.build_game.bundled_python.packages import Package

_KEPT = re.compile(
    r"scipy/([^/]+|(_lib|_external|\.dylibs)/.*|spatial/_(qhull|c?kdtree)\..*"
    r"|sparse/[^/]+|sparse/csgraph/_(traversal|shortest_path|tools|validation)\..*)"
)

# Cython checks the signature of each function that a module imports, which is the name of its capsule.
_LAPACK_STAND_IN = """\
import ctypes

@ctypes.CFUNCTYPE(None)
def _missing():
    raise NotImplementedError("This game was built without LAPACK.")

_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
_SIGNATURES = {signatures!r}
__pyx_capi__ = {{name: _new_capsule(_missing, signature, None) for name, signature in _SIGNATURES.items()}}
"""

# From SciPy 1.18, the module of KDTree imports this, for its Rectangle class alone.
_DISTANCE_STAND_IN = b"""\
def minkowski(*arguments):
    raise NotImplementedError("This game was built without scipy.spatial.distance.")
"""


def small_scipy(scipy: Package) -> Package:
    files = {name: source for name, source in scipy.files.items() if _KEPT.fullmatch(name)}
    stand_ins: dict[str, Source] = {
        "scipy/spatial/__init__.py": b"from ._qhull import ConvexHull, QhullError\nfrom ._kdtree import KDTree\n",
        "scipy/spatial/distance.py": _DISTANCE_STAND_IN,
        "scipy/sparse/csgraph/__init__.py": (
            b"from ._shortest_path import dijkstra\nfrom ._traversal import connected_components\n"
        ),
        "scipy/linalg/__init__.py": b"",
        "scipy/linalg/cython_lapack.py": _LAPACK_STAND_IN.format(signatures=_lapack_signatures()).encode(),
    }
    return scipy._replace(files=files | stand_ins)


def _lapack_signatures() -> dict[str, bytes]:
    from scipy.linalg import cython_lapack

    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
    return {name: name_of(capsule) for name, capsule in cython_lapack.__pyx_capi__.items() if name[0] == "d"}
