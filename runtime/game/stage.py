"""A tree's draw list and physics world together, for the editor's preview and for a game. It needs no OpenGL."""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.free_camera import free_camera
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import Size, View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.drawing.draw_list import DrawList
from diorama.runtime.tree.drawing.mesh_picking import mesh_hits


class Stage:
    def __init__(self, physics: PhysicsWorld, editing: bool, draw_list: DrawList | None = None) -> None:
        self.tree = physics.tree
        self.physics = physics
        self.draw_list = draw_list or DrawList(self.tree, editing)
        self._initial_bounds = None if editing or self.tree.camera else self.world_bounds()
        self._fallback_views: dict[Size, View] = {}

    def world_bounds(self, tops: Sequence[Node] = ()) -> Array:
        """Returns the world bounds of the meshes and colliders in these subtrees, or by default in the whole scene."""
        nodes = [node for top in tops for node in top.walk()] if tops else None
        boxes = [self.draw_list.world_bounds(nodes)]
        colliders = self.physics.colliders
        bodies = colliders.by_node if nodes is None else [node for node in nodes if node in colliders.by_node]
        boxes += [self.physics.bounds_of(body)[None] for body in bodies if isinstance(body, Body)]
        if not any(map(len, boxes)):
            points = self.tree.poses.matrices[[node.pose_slot for node in nodes or self.tree.root.walk()], :3, 3]
            boxes.append(np.stack([points, points], axis=1))
        return np.concatenate(boxes)

    def view(self, size: Size, matrices: Array | None = None) -> View:
        """Returns the current camera's view. With no camera, the view frames the scene as it was at the start."""
        if camera := self.tree.camera:
            return camera.view((self.tree.poses.matrices if matrices is None else matrices)[camera.pose_slot], size)
        if size not in self._fallback_views:
            framing = free_camera(self.tree.dimension)
            framing.frame(self.world_bounds() if self._initial_bounds is None else self._initial_bounds, size)
            self._fallback_views = {size: framing.view(size)}
        return self._fallback_views[size]

    def pick(self, pixel: Size, size: Size) -> Node | None:
        hits = mesh_hits(self.draw_list, self.view(size), pixel)
        _, nearest = min(hits, key=lambda hit: (hit[0], hit[1].pose_slot), default=(0, None))
        return nearest
