"""The meshes and markers that a tree draws, updated as it changes. It needs no OpenGL, so picking uses it too."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from runtime.geometry.instances import ONCE, Instances, copy_rows, instance_matrices
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.node import Node
from runtime.nodes.spatial import TRANSFORM_PROPS
from runtime.nodes.visuals import Visual
from runtime.scene.progress import beat
from runtime.tree.observer import TreeObserver
from runtime.tree.scene_tree import SceneTree

MARKER_PIXELS = 26
MARKER_PULL = 0.06

_TEMPLATE_OPACITY = 0.35
_MARKER_COLOR = (0.93, 0.94, 0.97, 1.0)


def marker_pixels(view: View, points: Array) -> Array:
    """Returns each marker's size in pixels. Markers shrink with distance, so that many don't hide the level."""
    if view.is_parallel:
        return np.full(len(points), MARKER_PIXELS)
    one_metre = view.projection[1, 1] * view.size[1] / 2 / np.maximum((points - view.eye) @ view.forward, 1e-6)
    return np.clip(one_metre, MARKER_PIXELS / 2, MARKER_PIXELS)


class MeshKey(NamedTuple):
    mesh: Mesh
    see_through: bool = False
    casts_shadow: bool = False
    is_pixel_art: bool = False
    blend: str = ""
    is_cover: bool = False
    is_copied: bool = False  # its rows are blocks of instances of one visual


class _Part(NamedTuple):
    visual: Visual
    key: MeshKey
    rows: Array


class DrawList(TreeObserver):
    """A tree's meshes in batches. With `editing`, it also holds markers, and shows templates as translucent."""

    def __init__(self, tree: SceneTree, editing: bool) -> None:
        self.tree = tree
        self.editing = editing
        self._meshes: Instances[MeshKey, Node] = Instances()
        self._parts: dict[Node, dict[tuple[int, bool], _Part]] = {}  # by visual index and is_template
        self._shown: set[Node] = set()
        self._stale: dict[Node, None] = {}
        self.markers: Instances[str, Node] = Instances()
        self._paint_order: Array | None = None
        tree.observe(self)

    @property
    def meshes(self) -> Instances[MeshKey, Node]:
        while self._stale:
            self._refresh(next(iter(self._stale)), shown=True)
        return self._meshes

    @property
    def paint_order(self) -> Array:
        """The 2D draw order of the node in each pose slot: by `renderOrder`, and then by tree order."""
        if self._paint_order is None:
            depths: dict[Node | None, float] = {None: 0}
            for node in self.tree.root.walk():
                depths[node] = depths[node.parent] + node.values.get("renderOrder", 0)
            slots = [node.slot for node in sorted(filter(None, depths), key=depths.__getitem__)]
            self._paint_order = np.zeros(max(slots) + 1, dtype=int)
            self._paint_order[slots] = np.arange(len(slots))
        return self._paint_order

    def boxes(self, nodes: Iterable[Node] | None = None) -> Array:
        """Returns the minimum and maximum world corners of each mesh, as an (n, 2, 3) array."""
        boxes = [np.zeros((0, 2, 3))]
        for key, rows in self.meshes.rows(nodes).items():
            if key.blend:
                continue
            matrices = instance_matrices(rows, self.tree.poses.matrices)
            centres = matrices[:, :3, :3] @ key.mesh.bounds.mean(axis=0) + matrices[:, :3, 3]
            half_extents = np.abs(matrices[:, :3, :3]) @ np.ptp(key.mesh.bounds, axis=0) / 2
            boxes.append(np.stack([centres - half_extents, centres + half_extents], axis=1))
        return np.concatenate(boxes)

    def added(self, top: Node) -> None:
        self._paint_order = None
        self._refresh_subtree(top)

    def moved(self, top: Node, old_parent: Node) -> None:
        self.added(top)

    def removed(self, top: Node) -> None:
        for node in top.walk():
            self._refresh(node, shown=False)

    def redrawn(self, node: Node) -> None:
        if node in self._shown:
            self._stale[node] = None

    def changed(self, node: Node, prop: str) -> None:
        if prop == "visible":
            self._refresh_subtree(node)
        elif prop == "renderOrder":
            self._paint_order = None
        elif prop not in TRANSFORM_PROPS:
            self._refresh(node, self._shows(node))

    def _shows(self, node: Node) -> bool:
        return not any(map(self._hides, node.lineage()))

    def _hides(self, node: Node) -> bool:
        return not self.editing if node.is_template else node.hides_subtree

    def _refresh_subtree(self, top: Node) -> None:
        pending = [(top, not top.parent or self._shows(top.parent))]
        while pending:
            beat()
            node, shown = pending.pop()
            shown = shown and not self._hides(node)
            self._refresh(node, shown)
            pending += [(child, shown) for child in node.children]

    def _refresh(self, node: Node, shown: bool) -> None:
        self._stale.pop(node, None)
        if shown:
            self._shown.add(node)
        else:
            self._shown.discard(node)
        old_parts = self._parts.pop(node, None)
        if not shown:
            self._meshes.discard(node)
        elif visual := node.visual():
            key, paint = self._look(node, visual)
            self._meshes.put(node, key, node.slot, visual.size, paint)
        elif visuals := node.visuals():
            self._put_parts(node, visuals, old_parts or {})
        else:
            self._meshes.discard(node)
        if shown and self.editing and node.marked:
            self.markers.put(node, node.icon, node.slot, (1, 1, 1), _MARKER_COLOR)
        else:
            self.markers.discard(node)

    def _put_parts(self, node: Node, visuals: Sequence[Visual], old: dict[tuple[int, bool], _Part]) -> None:
        parts = self._parts[node] = {}
        for index, visual in enumerate(visuals):
            copies = visual.copies or ONCE
            part_id = (index, node.is_template)
            if part_id in old and old[part_id].visual is visual:
                parts[part_id] = old[part_id]
            elif len(copies.matrices) and len(visual.mesh.triangles):
                key, paint = self._look(node, visual)
                rows = copy_rows(copies, node.slot, index, visual.size, paint)
                fades = self.tree.dimension == 3 and bool(rows["paint"][:, 3].min() < 1)
                parts[part_id] = _Part(visual, key._replace(see_through=key.see_through or fades, is_copied=True), rows)
        self._meshes.put_copies(node, [(part.key, part.rows) for part in parts.values()])

    def _look(self, node: Node, visual: Visual) -> tuple[MeshKey, tuple[float, ...]]:
        """Returns the visual's batch key and its per-instance material values."""
        opacity = visual.opacity * (_TEMPLATE_OPACITY if node.is_template else 1)
        if self.tree.dimension == 3:
            key = MeshKey(visual.mesh, opacity < 1, visual.casts_shadow and not node.is_template)
        else:
            key = MeshKey(visual.mesh, is_pixel_art=visual.is_pixel_art)
        if visual.blend or visual.is_cover:
            key = key._replace(blend=visual.blend, is_cover=visual.is_cover)
        surface = (visual.roughness, visual.metalness, visual.corner_radius)
        return key, (*visual.color, opacity, *visual.emission, visual.receives_shadow, *surface)
