"""The Shatter behaviour, which breaks a body into rigid pieces."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from diorama.runtime.behaviors.behavior_fields import node_link, seconds_field
from diorama.runtime.behaviors.helpers import behavior_warning, connect_signals, owner_of
from diorama.runtime.behaviors.world_transform import up_vector, world_direction
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import in_3d, normalized
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import RigidBody
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP, SharedMaterialNode
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

_CELL_FILL = 0.92  # the fraction of its cell that a piece fills, so that no two pieces start overlapping
_MAX_PIECES = 64


class Shatter(Behavior):
    """Breaks a body into pieces that fly, tumble and vanish. Put it on the body, or on a child of it."""

    category = "Physical"
    signals = ("shattered",)

    pieces = Integer(8, "How many.", minimum=1, maximum=_MAX_PIECES, step=0.1)
    impulse = Number(4.0, "How fast they fly apart. In 2D, a metre is 100 px.", unit="m/s", minimum=0)
    spin = Number(6.0, "How fast they tumble, at most.", unit="rad/s", minimum=0)
    lifetime = seconds_field(2.5, "How long they last. At 0 they stay.")
    when = Text("died", "The signals that break it, with commas between. Empty is only a call to break.")
    mesh = node_link("The mesh, rectangle or sprite whose size and look they take. Empty is the body's first.")
    free = Flag(True, "Removes the body. Otherwise it is switched off and hidden.")

    _is_broken = False

    def check(self) -> Iterator[Diagnostic]:
        if not self._visual_node:
            yield behavior_warning("no-mesh", "Shatter finds nothing drawn to cut its pieces from.", "mesh")

    def ready(self, game: GameContext) -> None:
        self._game = game
        connect_signals(owner_of(self), self.when, self.break_)

    @handler("break")
    def break_(self) -> None:
        """Breaks it into pieces."""
        if self._is_broken or not self.enabled:
            return
        self._is_broken = True
        whole = owner_of(self)
        tree = self.node.tree
        original = self._visual_node
        pieces = list(self._build_pieces(original, whole)) if original else []
        for prop in {"enabled", "visible"} & whole.fields.keys():
            whole.set(prop, False)
        if self.free:
            whole.queue_free()
        lifetime_script = {"script": {"name": "Lifetime", "props": {"seconds": self.lifetime}}} if self.lifetime else {}
        name = tree.unique_child_name(f"{whole.name}Pieces", tree.root)
        self._game.spawn({"name": name, "type": "Node", "children": pieces} | lifetime_script, tree.root)
        self.emit("shattered", whole)

    @property
    def _visual_node(self) -> Spatial | None:
        top = self.find(self.mesh) or owner_of(self)
        return next((it for it in top.walk() if isinstance(it, Spatial) and it.visual()), None)

    def _build_pieces(self, original: Spatial, whole: Node) -> Iterator[Json]:
        dimension = original.tree.dimension
        random = self._game.random
        visual = original.visual()
        assert visual
        box = (visual.mesh.bounds * visual.size * np.linalg.norm(original.world_matrix[:3, :3], axis=0))[:, :dimension]
        counts = np.ones(dimension, int)
        sides = np.maximum(np.ptp(box, axis=0), 0.01 * original.scene_units_per_metre)
        while counts.prod() < self.pieces:
            counts[(sides / counts).argmax()] += 1
        cell = sides / counts
        cells = list(itertools.product(*map(range, counts)))
        frame = compose(invert(original.tree.poses.rigid_of(original.tree.root.pose_slot)), original.rigid_pose)
        inherited_velocity = np.array(whole.linear_velocity) if isinstance(whole, RigidBody) else np.zeros(dimension)
        for number, index in enumerate(random.sample(cells, int(self.pieces))):
            offset = box[0] + (np.array(index) + 0.5) * cell
            scatter = (
                np.array([random.uniform(-0.3, 0.3) for _ in range(dimension)]) + up_vector(original)[:dimension] / 2
            )
            outward = normalized(normalized(world_direction(original, offset - box.mean(axis=0))[:dimension]) + scatter)
            tumble = [random.uniform(-self.spin, self.spin) for _ in range(3)]
            props = {
                "position": (frame[:3] + rotations.rotate(frame[3:], np.array(in_3d(offset))))[:dimension].tolist(),
                "rotation": original.rotation_prop_from_matrix(rotations.to_matrix(frame[3:])),
                "linearVelocity": (
                    inherited_velocity + outward * self.impulse * original.scene_units_per_metre
                ).tolist(),
                "angularVelocity": tumble if dimension == 3 else tumble[0],
                "mass": max(whole.values.get("mass", 1.0) / self.pieces, 0.01),
                "collider": {"shape": "box" if dimension == 3 else "rect", "size": (cell * _CELL_FILL).tolist()},
            }
            look = _piece_visual(original, (cell * _CELL_FILL).tolist())
            yield as_json(
                {"name": f"Piece{number}", "type": f"RigidBody{dimension}D", "props": props, "children": [look]}
            )


def _piece_visual(original: Spatial, size: list[float]) -> Json:
    color = original.values.get("color") or original.values.get("tint", "#ffffff")
    if original.dimension == 2:
        return {"name": "Rect", "type": "ColorRect2D", "props": {"size": size, "color": color}}
    copied: Json = {
        name: original.values[name] for name in ("material", "castShadow", "receiveShadow") if name in original.values
    }
    if isinstance(original, SharedMaterialNode) and (url := original.material_url_from_scene):
        copied[MATERIAL_FILE_PROP] = url
    return {"name": "Mesh", "type": "MeshInstance3D", "props": {"size": size, "material": {"color": color}} | copied}
