"""A program that splits meshes into convex pieces with V-HACD, which can't be interrupted except by ending its process.

Its argument is V-HACD's options, as JSON. Standard input is an .npz file with the vertices and then the triangles of
each mesh. For each mesh it writes one line of JSON, which lists the points of each piece.
"""

import io
import json
import sys

import numpy as np


def main() -> None:
    import vhacdx

    options = json.loads(sys.argv[1])
    arrays = list(np.load(io.BytesIO(sys.stdin.buffer.read())).values())
    for vertices, triangles in zip(arrays[::2], arrays[1::2], strict=True):
        faces = np.insert(triangles, 0, 3, axis=1).ravel()  # each starts with its number of corners
        pieces = vhacdx.compute_vhacd(vertices, faces, **options)
        print(json.dumps([points.tolist() for points, _ in pieces]), flush=True)


if __name__ == "__main__":
    main()
