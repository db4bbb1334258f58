"""What a resolved 3D node shows: its `surfaces`, `model`, `modelCopies`, `terrain`, `light` or `camera`."""

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.assets.skinning import RiggedModel
from diorama.runtime.geometry import meshes, rotations
from diorama.runtime.geometry.instances import MultiMesh
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.level.data import numbers
from diorama.runtime.level.materials import material_index
from diorama.runtime.level.tables import LevelTables
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.landscape.terrain import Terrain3D
from diorama.runtime.nodes.landscape.water import Water3D
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.nodes.visual.cameras import Camera3D
from diorama.runtime.nodes.visual.lights import DirectionalLight3D, Lamp3D, Light3D, SpotLight3D, lamp_axes
from diorama.runtime.nodes.visual.meshes import PrimitiveMeshNode, Visual
from diorama.runtime.nodes.visual.model_parts import PARTS_PROP, hidden_parts
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.scene.colors import linear_rgb
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.drawing.environment import direction_to_light, directional_lights
from diorama.runtime.tree.scene_tree import tree_of

_FLAT_WATER = meshes.flat_shaded_mesh(meshes.square().vertices[:, [1, 2, 0]][meshes.square().triangles])


def resolve_drawing_3d(node: Node, tables: LevelTables) -> Json:
    """Returns the keys to add to the node's data."""
    if isinstance(node, Light3D):
        return {"light": _light(node)}
    if isinstance(node, Camera3D):
        return {"camera": _camera(node)}
    if isinstance(node, ModelInstance3D) and (model := node.loaded):
        return {"model": _model(node, model, tables)}
    if isinstance(node, ModelCopies):
        return {"modelCopies": _model_copies(node, tables)}
    if not (visuals := _still_visuals(node)):
        return {}
    surfaces = [_surface(visual, tables) for visual in visuals]
    if isinstance(node, PrimitiveMeshNode):
        surfaces = [surface | _primitive(node) for surface in surfaces]
    if isinstance(node, Terrain3D):
        terrain = {"size": numbers(node.size), "heights": numbers(node.height_map.heights)}
        return {"surfaces": surfaces, "terrain": terrain}
    return {"surfaces": surfaces}


def _still_visuals(node: Node) -> list[Visual]:
    """Returns what a node draws, without particles, with water lying flat, and with a terrain in one piece."""
    visuals = [it for it in node.visuals() if not it.blend and (not it.instances or len(it.instances.matrices))]
    if isinstance(node, Water3D):
        return [visuals[0]._replace(mesh=_FLAT_WATER, color=linear_rgb(node.colors["surface"]))]
    if isinstance(node, Terrain3D):
        chunks = [it.mesh for it in visuals if isinstance(it.mesh, Model)]
        whole = Model.from_mesh(meshes.merge_meshes(chunks), np.vstack([it.vertex_attributes for it in chunks]))
        return [visuals[0]._replace(mesh=whole)]
    return visuals


def _surface(visual: Visual, tables: LevelTables) -> Json:
    has_colors = isinstance(visual.mesh, Model) and not visual.shading  # a shared material takes their place
    surface = {
        "mesh": tables.meshes.index_of((visual.mesh, has_colors), lambda: _mesh(visual.mesh, has_colors)),
        "material": material_index(visual, tables),
        "scale": list(map(float, visual.size)),
        "castShadow": visual.casts_shadow,
        "receiveShadow": visual.receives_shadow,
    }
    return surface | {"instances": _instances(visual.instances)} if visual.instances else surface


def _mesh(mesh: Mesh, has_colors: bool) -> Json:
    data = {"vertices": numbers(mesh.vertices), "triangles": mesh.triangles.tolist(), "normals": numbers(mesh.normals)}
    if has_colors and isinstance(mesh, Model):
        data["colors"] = numbers(mesh.vertex_attributes[:, :3])
    return data


def _instances(copies: MultiMesh) -> Json:
    data = {"matrices": numbers(copies.matrices[:, :3])}
    return data if copies.colors is None else data | {"colors": numbers(copies.colors[:, :3])}


def _primitive(node: PrimitiveMeshNode) -> Json:
    """Describes the surface in a collision shape's terms, for an engine that has such meshes of its own."""
    size = node.clamped_size
    if node.mesh == "gem" or (node.material_values["flatShading"] and node.mesh != "box"):
        return {}
    if node.mesh == "box":
        return {"primitive": {"type": "box", "size": list(size)}}
    height = {} if node.mesh == "sphere" else {"height": size[1]}
    return {"primitive": {"type": node.mesh, "radius": size[0], **height}}


def _model(node: ModelInstance3D, model: Model, tables: LevelTables) -> Json:
    assert node.file.asset
    return {
        "file": tables.add_file(node.file.asset.source),
        "scale": node.fit_scale(model),
        "bounds": numbers(model.bounds),
        "tint": numbers(linear_rgb(node.tint)),
        "clips": list(model.clips) if isinstance(model, RiggedModel) else [],
        "castShadow": node.cast_shadow,
        "receiveShadow": node.receive_shadow,
    } | _part_edits(node, model, tables)


def _part_edits(node: ModelInstance3D, model: Model, tables: LevelTables) -> Json:
    edits = {
        "onlyPart": node.only_part,
        "hiddenParts": sorted(hidden_parts(model, node.get(PARTS_PROP))),
        "partMaterials": {name: material_index(it, tables) for name, it in node.part_edits.materials(model).items()},
    }
    return {key: value for key, value in edits.items() if value}


def _model_copies(node: ModelCopies, tables: LevelTables) -> Json:
    """Leaves out the copies of a model that can't be read."""
    return [
        {
            "file": tables.add_file(group.file.asset.source),
            "bounds": numbers(group.model.bounds),
            "matrices": numbers(group.matrices[:, :3]),
            "castShadow": node.cast_shadow,
        }
        for group in node.copy_groups(node.rows)
        if group.model and group.file and group.file.asset
    ]


def _light(light: Light3D) -> Json:
    data = {"color": numbers(linear_rgb(light.color)), "intensity": light.intensity}
    tree = tree_of(light)
    if isinstance(light, Lamp3D):
        data |= {"range": light.range, "castShadow": light.cast_shadow and tree.settings["environment"]["shadows"]}
        if not isinstance(light, SpotLight3D):
            return {"type": "point", **data}
        inner, outer = numbers(light.cone_angles)
        direction = -lamp_axes(light.world_matrix)[2]
        return {"type": "spot", **data, "direction": numbers(direction), "innerAngle": inner, "outerAngle": outer}
    assert isinstance(light, DirectionalLight3D)
    is_main = directional_lights(tree)[:1] == [light]
    direction = -direction_to_light(tree, light.world_matrix[:3, 3], is_main)
    casts_shadow = is_main and light.cast_shadow and tree.settings["environment"]["shadows"]
    return {"type": "directional", **data, "direction": numbers(direction), "castShadow": casts_shadow}


def _camera(camera: Camera3D) -> Json:
    return {
        "isCurrent": camera is camera.tree.camera,
        "rotation": numbers(rotations.from_matrix(camera.blended_state(camera.world_matrix).basis)),
        "fov": camera.fov,
        "near": camera.near,
        "far": camera.far,
    }
