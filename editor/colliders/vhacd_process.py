"""A program that splits meshes into convex pieces with V-HACD, which can't be interrupted except by ending its process.

It reads JSON from standard input: `options`, and `meshes`, each with `vertices` and `triangles`. For each mesh it
writes one line of JSON, which lists the points of each piece.
"""

import json
import sys

import numpy as np


def main() -> None:
    import vhacdx

    request = json.load(sys.stdin)
    for mesh in request["meshes"]:
        faces = np.insert(np.array(mesh["triangles"], np.uint32), 0, 3, axis=1).ravel()  # each starts with its count
        pieces = vhacdx.compute_vhacd(np.array(mesh["vertices"], float), faces, **request["options"])
        print(json.dumps([points.tolist() for points, _ in pieces]), flush=True)


if __name__ == "__main__":
    main()
