"""Makes a pybullet compound shape that has convex hulls among its parts.

pybullet simulates only the first 16 entries of `createCollisionShapeArray`, and takes no points there. But it makes a
hull of each object in an OBJ file, however many, and the whole file counts as one entry.
"""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from diorama.runtime.geometry.rotations import IDENTITY, Array

_FILE_NAME = "hulls.obj"
_PLURALS = {
    "shapeType": "shapeTypes",
    "halfExtents": "halfExtents",
    "radius": "radii",
    "height": "lengths",
    "collisionFramePosition": "collisionFramePositions",
    "collisionFrameOrientation": "collisionFrameOrientations",
}
_UNUSED_ARGUMENTS = {
    "halfExtents": (1, 1, 1),
    "radius": 1,
    "height": 1,
    "collisionFramePosition": (0, 0, 0),
    "collisionFrameOrientation": IDENTITY,
}


def create_compound(client: Any, primitives: Sequence[dict[str, Any]], hulls: Sequence[Array]) -> int:
    """Each primitive is the arguments of `createCollisionShape`, and each hull its points in the compound's space."""
    entries = [*primitives, {"shapeType": client.GEOM_MESH, **_UNUSED_ARGUMENTS}] if hulls else primitives
    arguments = {plural: [entry[name] for entry in entries] for name, plural in _PLURALS.items()}
    if not hulls:
        return client.createCollisionShapeArray(**arguments)
    with _obj_file(hulls) as path:
        return client.createCollisionShapeArray(**arguments, fileNames=[path] * len(entries))


@contextlib.contextmanager
def _obj_file(hulls: Sequence[Array]) -> Iterator[str]:
    """Yields the path of a temporary file. pybullet takes only ASCII paths, so any other is made relative."""
    lines = []
    count = 0
    for number, points in enumerate(hulls):
        lines += [f"o hull{number}", *(f"v {x:.7f} {y:.7f} {z:.7f}" for x, y, z in points.tolist())]
        # A hull takes only the points that faces name, whatever those faces look like.
        lines += [f"f {count + 1} {count + 2} {count + index + 1}" for index in range(2, len(points))]
        count += len(points)
    with tempfile.TemporaryDirectory(prefix="diorama-") as folder:
        path = Path(folder, _FILE_NAME)
        path.write_text("\n".join([*lines, ""]), encoding="ascii")
        if folder.isascii():
            yield str(path)
        else:
            with contextlib.chdir(folder):
                yield _FILE_NAME
