"""Exports scenes as glTF, reads the result back, and runs Khronos's validator on it."""

import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from diorama.runtime.export.gltf.exporter import plan_gltf
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.scenes import write

_VALIDATE = """
const [validator, fs, path] = [process.env.DIORAMA_GLTF_VALIDATOR, "fs", "path"].map(require);
// The validator reads from the start of the memory under a Buffer, which Node shares between small files.
const bytesOf = (file) => new Uint8Array(fs.readFileSync(file));
const check = async (file) => {
  const read = async (uri) => bytesOf(path.join(path.dirname(file), decodeURIComponent(uri)));
  const report = await validator.validateBytes(bytesOf(file), { externalResourceFunction: read, maxIssues: 0 });
  const errors = report.issues.messages.filter((it) => it.severity == 0);
  return errors.map((it) => `${path.basename(file)}: ${it.pointer}: ${it.message}`);
};
Promise.all(process.argv.slice(1).map(check)).then((errors) => console.log(JSON.stringify(errors.flat())));
"""
_DTYPES = {5123: "<u2", 5125: "<u4", 5126: "<f4"}


def validator_errors(*files):
    """DIORAMA_GLTF_VALIDATOR is the folder of npm's gltf-validator package."""
    if "DIORAMA_GLTF_VALIDATOR" not in os.environ:
        pytest.skip("DIORAMA_GLTF_VALIDATOR is not set")
    return json.loads(subprocess.run(["node", "-e", _VALIDATE, *files], capture_output=True, check=True).stdout)


def export_file(scene, destination):
    """Returns the plan, which has been written, and the scene's tree."""
    tree = open_tree(scene)
    plan = ExportPlan(Path(scene), destination)
    plan_gltf(resolve_level(tree), plan)
    plan.write()
    return plan, tree


def export(folder, data):
    return Glb(*export_file(write(folder / "level.scene.json", data), folder / "level.glb"))


class Glb:
    """An exported file, read by the specification's rules and without the exporter's code."""

    def __init__(self, plan, tree):
        self.path, self.tree = plan.destination, tree
        self.warnings = "\n".join(it.message for it in plan.warnings)
        content = self.path.read_bytes()
        length = int.from_bytes(content[12:16], "little")
        self.json = json.loads(content[20 : 20 + length])
        self.buffer = content[28 + length :]
        self.nodes = self.json["nodes"]
        self._parents = {child: index for index, it in enumerate(self.nodes) for child in it.get("children", ())}

    def index(self, name):
        (found,) = [index for index, it in enumerate(self.nodes) if it.get("name") == name]
        return found

    def node(self, name):
        return self.nodes[self.index(name)]

    def parent_name(self, name):
        return self.nodes[self._parents[self.index(name)]]["name"]

    def subtree(self, top):
        index = self.index(top) if isinstance(top, str) else top
        return [index, *(it for child in self.nodes[index].get("children", ()) for it in self.subtree(child))]

    def world(self, which):
        index = self.index(which) if isinstance(which, str) else which
        node, local = self.nodes[index], np.eye(4)
        local[:3, :3] = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).as_matrix() * node.get("scale", 1)
        local[:3, 3] = node.get("translation", 0)
        return self.world(self._parents[index]) @ local if index in self._parents else local

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        values = np.frombuffer(self.view(accessor["bufferView"]), _DTYPES[accessor["componentType"]])
        return values.reshape(accessor["count"], -1)

    def primitives(self, top):
        """Returns each primitive that a subtree draws, with its node's index."""
        drawn = [index for index in self.subtree(top) if "mesh" in self.nodes[index]]
        return [(index, it) for index in drawn for it in self.json["meshes"][self.nodes[index]["mesh"]]["primitives"]]

    def corners(self, primitive, attribute="POSITION"):
        return self.accessor(primitive["attributes"][attribute])[self.accessor(primitive["indices"]).ravel()]

    def points(self, top):
        """Returns the world position of every triangle's corner that a subtree draws."""
        placed = [(self.world(index), self.corners(it)) for index, it in self.primitives(top)]
        return np.vstack([np.zeros((0, 3)), *(corners @ it[:3, :3].T + it[:3, 3] for it, corners in placed)])

    def bounds(self, top):
        return np.array([self.points(top).min(axis=0), self.points(top).max(axis=0)])

    def material(self, top):
        return self.json["materials"][self.primitives(top)[0][1]["material"]]

    def pixels(self, texture_info):
        image = self.json["images"][self.json["textures"][texture_info["index"]]["source"]]
        return np.asarray(Image.open(io.BytesIO(self.view(image["bufferView"]))).convert("RGBA"))

    def physics(self, which):
        node = self.node(which) if isinstance(which, str) else self.nodes[which]
        return node.get("extensions", {}).get("OMI_physics_body", {})

    def shapes(self, top):
        """Returns the shape of each collider and trigger in a subtree."""
        uses = [use for index in self.subtree(top) for use in self.physics(index).values() if "shape" in use]
        return [self.json["extensions"]["OMI_physics_shape"]["shapes"][use["shape"]] for use in uses]
