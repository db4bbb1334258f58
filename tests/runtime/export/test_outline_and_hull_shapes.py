"""Chains, long polygons, turned shapes and compounds of hulls stop rays in Godot where they do in Diorama."""

import numpy as np
import pytest

from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gltf import export_file
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import box, node, scene, write


def colliders(dimension):
    if dimension == 3:
        points = [0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 3, 0]
        hulls = [{"shape": "convex", "vertices": points, "rotation": [0, 0, 15 * it]} for it in range(24)]
        pill = {"shape": "capsule", "radius": 0.4, "height": 2, "rotation": [30, 0, 50]}
        return [{"shape": "compound", "parts": hulls}, pill, box(3, 1, 0.5, rotation=[10, 20, 30])]
    xs = np.arange(300) * 4
    hills = np.column_stack([xs, 40 * np.sin(xs / 50)]).round(2).ravel().tolist()
    chains = [{"shape": "chain", "vertices": it} for it in (hills, [0, 0, 200, 90, 300, -40])]
    return [*chains, {"shape": "polygon", "vertices": [*hills, 1196, 99, 0, 99]}, box(200, 30, rotation=35)]


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_both_exports_agree_with_diorama(dimension, tmp_path):
    step, turn = ([9, 0, 0], [0, 20, 0]) if dimension == 3 else ([0, 600], 20)
    bodies = [
        node(
            f"Body{index}",
            f"StaticBody{dimension}D",
            collider=it,
            position=np.multiply(step, index).tolist(),
            rotation=turn,
        )
        for index, it in enumerate(colliders(dimension))
    ]
    file = write(tmp_path / "shapes.scene.json", scene(*bodies, dimension=dimension))
    godot = GodotProject(tmp_path / "godot")
    exports = [godot.folder / "level.tscn", godot.folder / "model.glb"]
    export_to_godot(file, exports[0])
    export_file(file, exports[1])
    godot.import_files()
    assert min(godot.ray_agreement(it, open_tree(file)) for it in exports) >= 0.98
