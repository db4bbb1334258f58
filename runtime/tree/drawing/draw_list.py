"""The meshes and markers that a tree draws, updated as it changes. It needs no OpenGL, so picking uses it too."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.shading import Shading
from diorama.runtime.geometry.instances import SINGLE_COPY, InstanceTable, copy_rows, instance_matrices
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node, depth_of, is_slow_to_generate
from diorama.runtime.nodes.solids.solid import Solid3D
from diorama.runtime.nodes.visual.meshes import Visual
from diorama.runtime.nodes.visual.parallax import Parallax2D
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.progress import poll_cancel
from diorama.runtime.scene.steps import Steps, run_to_end
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.scene_tree import SceneTree

MARKER_PIXELS = 26
MARKER_DEPTH_BIAS = 0.06

_TEMPLATE_OPACITY = 0.35
_MARKER_COLOR = (0.93, 0.94, 0.97, 1.0)


def marker_pixels(view: View, points: Array) -> Array:
    """Returns each marker's size in pixels. Markers shrink with distance, so that many don't hide the level."""
    if view.is_orthographic:
        return np.full(len(points), MARKER_PIXELS)
    one_metre = view.projection[1, 1] * view.size[1] / 2 / np.maximum((points - view.eye) @ view.forward, 1e-6)
    return np.clip(one_metre, MARKER_PIXELS / 2, MARKER_PIXELS)


class MeshKey(NamedTuple):
    mesh: Mesh
    is_transparent: bool = False
    casts_shadow: bool = False
    is_pixel_art: bool = False
    blend: str = ""
    is_cover: bool = False
    is_instanced: bool = False  # its rows are blocks of instances of one visual
    shading: Shading | None = None


class _VisualPart(NamedTuple):
    visual: Visual
    key: MeshKey
    rows: Array


class DrawList(TreeObserver):
    """A tree's meshes in batches. With `editing`, it also holds markers, and shows templates as translucent."""

    def __init__(self, tree: SceneTree, editing: bool, in_steps: bool = False) -> None:
        """With `in_steps`, it is empty until the caller has run `initial_steps`. Slow nodes wait for `meshes`."""
        self.tree = tree
        self.editing = editing
        self._meshes: InstanceTable[MeshKey, Node] = InstanceTable()
        self._parts: dict[Node, dict[tuple[int, bool], _VisualPart]] = {}  # by visual index and is_template
        self._shown: set[Node] = set()
        self._dirty: dict[Node, None] = {}
        self.markers: InstanceTable[str, Node] = InstanceTable()
        self._draw_order: Array | None = None
        self._parallax_layers: tuple[list[Parallax2D], Array] | None = None
        self.initial_steps = self._refresh_subtree(tree.root, skips_slow_nodes=in_steps)
        tree.observers.append(self)
        if not in_steps:
            run_to_end(self.initial_steps)
        tree.panorama.start_loading()

    @property
    def meshes(self) -> InstanceTable[MeshKey, Node]:
        while self._dirty:
            self._refresh(next(iter(self._dirty)), shown=True)
        return self._meshes

    @property
    def draw_order(self) -> Array:
        """The 2D draw order of the node in each pose slot: by `renderOrder`, and then by tree order."""
        if self._draw_order is None:
            depths: dict[Node | None, float] = {None: 0}
            for node in self.tree.root.walk():
                depths[node] = depths[node.parent] + node.values.get("renderOrder", 0)
            slots = [node.pose_slot for node in sorted(filter(None, depths), key=depths.__getitem__)]
            self._draw_order = np.zeros(max(slots) + 1, dtype=int)
            self._draw_order[slots] = np.arange(len(slots))
        return self._draw_order

    @property
    def parallax_layers(self) -> tuple[list[Parallax2D], Array]:
        """The parallax layers, and for each pose slot the index of the nearest one at or above it, or -1."""
        if self._parallax_layers is None:
            layers = sorted(self.tree.of_type(Parallax2D), key=depth_of)
            indices = np.full(len(self.tree.poses.matrices) if layers else 0, -1)
            for index, layer in enumerate(layers):
                indices[[node.pose_slot for node in layer.walk()]] = index
            self._parallax_layers = (layers, indices)
        return self._parallax_layers

    def world_bounds(self, nodes: Iterable[Node] | None = None) -> Array:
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

    def level_bounds(self) -> Array:
        """Returns `world_bounds` without the meshes of parallax layers that are drawn elsewhere."""
        scrolling = {node for layer in self.parallax_layers[0] if layer.displaces_children for node in layer.walk()}
        return self.world_bounds(self._shown - scrolling if scrolling else None)

    def added(self, top: Node) -> None:
        self._draw_order = self._parallax_layers = None
        run_to_end(self._refresh_subtree(top))

    def moved(self, top: Node, old_parent: Node) -> None:
        self.added(top)

    def removed(self, top: Node) -> None:
        self._parallax_layers = None
        for node in top.walk():
            self._refresh(node, shown=False)

    def visual_changed(self, node: Node) -> None:
        if node in self._shown:
            self._dirty[node] = None

    def changed(self, node: Node, prop: str) -> None:
        effects = node.effects_of(prop)
        if prop == "rotation" and self.editing:  # a turn can change how a shared material is mapped
            self._dirty |= {it: None for it in node.walk() if MATERIAL_FILE_PROP in it.values and it in self._shown}
        if effects is Affects.NOTHING or effects is Affects.POSE:  # rows are drawn with the pose table's matrices
            return
        if Affects.VISIBILITY in effects:
            run_to_end(self._refresh_subtree(node))
        elif Affects.DRAW_ORDER in effects:
            self._draw_order = None
        elif Affects.VISUAL in effects and isinstance(node, Solid3D):  # built once, after all that change together
            self.visual_changed(node)
        elif Affects.VISUAL in effects:
            self._refresh(node, self._is_visible(node))

    def _is_visible(self, node: Node) -> bool:
        return not any(map(self._hides_subtree, node.self_and_ancestors()))

    def _hides_subtree(self, node: Node) -> bool:
        return not self.editing if node.is_template else node.hides_subtree

    def _refresh_subtree(self, top: Node, skips_slow_nodes: bool = False) -> Steps[None]:
        pending = [(top, not top.parent or self._is_visible(top.parent))]
        while pending:
            poll_cancel()
            node, shown = pending.pop()
            shown = shown and not self._hides_subtree(node)
            if skips_slow_nodes and shown and is_slow_to_generate(node):
                self._shown.add(node)
                self._dirty[node] = None
            else:
                self._refresh(node, shown)
            pending += [(child, shown) for child in node.children]
            yield

    def _refresh(self, node: Node, shown: bool) -> None:
        self._dirty.pop(node, None)
        if shown:
            self._shown.add(node)
        else:
            self._shown.discard(node)
        old_parts = self._parts.pop(node, None)
        if not shown:
            self._meshes.discard(node)
        elif visual := node.visual():
            key, paint = self._batch_and_material(node, visual)
            self._meshes.put(node, key, node.pose_slot, visual.size, paint)
        elif visuals := node.visuals():
            self._put_parts(node, visuals, old_parts or {})
        else:
            self._meshes.discard(node)
        if shown and self.editing and node.shows_viewport_icon:
            self.markers.put(node, node.icon, node.pose_slot, (1, 1, 1), _MARKER_COLOR)
        else:
            self.markers.discard(node)

    def _put_parts(self, node: Node, visuals: Sequence[Visual], old: dict[tuple[int, bool], _VisualPart]) -> None:
        parts = self._parts[node] = {}
        for index, visual in enumerate(visuals):
            copies = visual.instances or SINGLE_COPY
            part_id = (index, node.is_template)
            if part_id in old and old[part_id].visual is visual:
                parts[part_id] = old[part_id]
            elif len(copies.matrices) and len(visual.mesh.triangles):
                key, paint = self._batch_and_material(node, visual)
                rows = copy_rows(copies, node.pose_slot, index, visual.size, paint)
                fades = self.tree.dimension == 3 and bool(rows["paint"][:, 3].min() < 1)
                parts[part_id] = _VisualPart(
                    visual, key._replace(is_transparent=key.is_transparent or fades, is_instanced=True), rows
                )
        self._meshes.put_copies(node, [(part.key, part.rows) for part in parts.values()])

    def _batch_and_material(self, node: Node, visual: Visual) -> tuple[MeshKey, tuple[float, ...]]:
        """Returns the visual's batch key and its per-instance material values."""
        opacity = visual.opacity * (_TEMPLATE_OPACITY if node.is_template else 1)
        if self.tree.dimension == 3:
            blends = opacity < 1 or (visual.shading is not None and visual.shading.alpha_mode == "blend")
            key = MeshKey(visual.mesh, blends, visual.casts_shadow and not node.is_template, shading=visual.shading)
        else:
            key = MeshKey(visual.mesh, is_pixel_art=visual.is_pixel_art)
        if visual.blend or visual.is_ground_cover:
            key = key._replace(blend=visual.blend, is_cover=visual.is_ground_cover)
        surface = (visual.roughness, visual.metalness, visual.corner_radius)
        return key, (*visual.color, opacity, *visual.emission, visual.receives_shadow, *surface)
