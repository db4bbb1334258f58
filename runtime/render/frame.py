"""Everything that one picture is drawn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from runtime.geometry.rotations import Array, Vec
from runtime.geometry.view import Size, View
from runtime.nodes.bodies import Body
from runtime.nodes.node import Node
from runtime.physics.world import PhysicsWorld
from runtime.render.draw_list import DrawList, MeshKey
from runtime.render.free_camera import free_camera
from runtime.render.inspection import Inspection, Wires
from runtime.render.quality import FINEST, Detail


class Guide(NamedTuple):
    """Lines that show an author what the game does not, such as a camera's frustum."""

    segments: Array
    color: Vec
    is_bold: bool = False


@dataclass
class Frame:
    draw_list: DrawList
    physics: PhysicsWorld
    view: View
    matrices: Array  # of the tree's pose slots
    blend: float = 1.0  # how far through the current step
    inspection: Inspection = field(default_factory=lambda: Inspection(Wires.OFF))
    selected: Sequence[Node] = ()
    grid: bool = False
    overlapping: Sequence[Body] = ()  # these glow red
    guides: Sequence[Guide] = ()
    metre_grid: bool = False
    fog: bool = True
    detail: Detail = FINEST

    def meshes(self, nodes: Iterable[Node] | None = None) -> dict[MeshKey, Array]:
        return {} if self.inspection.hides_meshes else self.draw_list.meshes.rows(nodes)


class Stage:
    """A tree's drawing and physics together, as the editor's preview and a game both have them."""

    def __init__(self, physics: PhysicsWorld, editing: bool) -> None:
        self.tree = physics.tree
        self.physics = physics
        self.draw_list = DrawList(self.tree, editing)
        self._framings: dict[Size, View] = {}

    def boxes(self, tops: Sequence[Node] = ()) -> Array:
        """World boxes around what these subtrees draw and collide with. With none given, the whole scene's."""
        nodes = [node for top in tops for node in top.walk()] if tops else None
        boxes = [self.draw_list.boxes(nodes)]
        colliders = self.physics.colliders
        bodies = colliders.by_node if nodes is None else [node for node in nodes if node in colliders.by_node]
        boxes += [self.physics.bounds_of(body)[None] for body in bodies if isinstance(body, Body)]
        if not any(map(len, boxes)):
            points = self.tree.poses.matrices[[node.slot for node in nodes or self.tree.root.walk()], :3, 3]
            boxes.append(np.stack([points, points], axis=1))
        return np.concatenate(boxes)

    def game_frame(self, size: Size, blend: float = 1.0) -> Frame:
        """Through the current camera. With none, the scene is framed as it was when first drawn."""
        matrices = self.tree.poses.blended(blend)
        if camera := self.tree.camera:
            return Frame(self.draw_list, self.physics, camera.view(matrices[camera.slot], size), matrices, blend)
        if size not in self._framings:
            framing = free_camera(self.tree.dimension)
            framing.frame(self.boxes(), size)
            self._framings = {size: framing.view(size)}
        return Frame(self.draw_list, self.physics, self._framings[size], matrices, blend)
