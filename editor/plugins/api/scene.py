"""A plug-in's view of the current scene."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.plugins.api.edit import Edit, end_edit
from diorama.editor.plugins.api.scene_node import SceneNode, node_of
from diorama.editor.plugins.api.sealed import Sealed
from diorama.editor.plugins.api.vectors import to_array, to_vec
from diorama.editor.plugins.plugin import Plugin
from diorama.editor.transform.surface_snap import MAX_RAY_METRES
from diorama.runtime.geometry.rotations import Vec


class Hit(Sealed):
    """Where a ray met a collider."""

    __slots__ = ("_distance", "_node", "_normal", "_point")

    def __init__(self, node: SceneNode, point: Vec, normal: Vec, distance: float) -> None:
        self._node = node
        self._point = point
        self._normal = normal
        self._distance = distance

    @property
    def node(self) -> SceneNode:
        """The body that was hit."""
        return self._node

    @property
    def point(self) -> Vec:
        """Where it was hit, in the world."""
        return self._point

    @property
    def normal(self) -> Vec:
        """The surface's normal there. It is all zeros if the ray started inside the body."""
        return self._normal

    @property
    def distance(self) -> float:
        """How far the ray went."""
        return self._distance


class Scene(Sealed):
    """The scene in whichever tab is current. During Play it is still the edited scene, and not the running game."""

    __slots__ = ("_plugin",)

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin

    @property
    def file(self) -> Path | None:
        """Its file, or None if it has never been saved."""
        return self._current.document.path

    @property
    def dimension(self) -> int:
        """2 or 3, which is also how many numbers a point or a direction has."""
        return self._current.tree.dimension

    @property
    def up(self) -> Vec:
        """The direction that is up: (0, 1, 0) in 3D, and (0, -1) in 2D."""
        return to_vec(self._current.up, self.dimension)

    @property
    def metre(self) -> float:
        """The length of a metre in the scene's units: 1 in 3D, and 100 pixels in 2D."""
        return self._current.metre

    @property
    def root(self) -> SceneNode:
        """Its top node."""
        return SceneNode(self._plugin.scenes, self._current.tree.root)

    def find(self, path: str) -> SceneNode | None:
        """Returns the node at a path from the root, such as `Props/Crate`, `/root/Player` or `%Goal`, or None."""
        node = self._current.tree.find(path)
        return SceneNode(self._plugin.scenes, node) if node else None

    def nodes(self, *, name: str = "", type: str = "", group: str = "") -> list[SceneNode]:
        """Returns the nodes in the tree's order: all of them, or those with exactly this name, type and group."""
        return [
            SceneNode(self._plugin.scenes, it)
            for it in self._current.tree.root.walk()
            if name in ("", it.name) and type in ("", it.type_name) and group in ("", *it.groups)
        ]

    @property
    def selection(self) -> list[SceneNode]:
        """The selected nodes. The one that was selected last comes last."""
        return [SceneNode(self._plugin.scenes, it) for it in self._current.selection.nodes]

    def select(self, nodes: Iterable[SceneNode]) -> None:
        """Replaces the selection."""
        chosen = [node_of(it) for it in nodes]
        if chosen != self._current.selection.nodes:
            self._require_writable()
            self._current.selection.set(chosen)

    def cast_ray(
        self,
        origin: Sequence[float],
        direction: Sequence[float],
        length: float | None = None,
        *,
        ignore: Iterable[SceneNode] = (),
    ) -> Hit | None:
        """Returns where a ray first meets a collider, within `length` or else 5 km. Returns None if it meets none.

        It passes through areas, and through the nodes in `ignore` with their descendants. A ray that starts inside a
        body hits it at distance 0.
        """
        dimension, longest = self.dimension, MAX_RAY_METRES * self.metre
        excluded = frozenset(inner for it in ignore for inner in node_of(it).walk())
        reach = longest if length is None else min(longest, float(length))
        hit = self._current.physics.cast_ray(
            to_array(origin, dimension), to_array(direction, dimension), reach, excluded
        )
        if not hit:
            return None
        node = SceneNode(self._plugin.scenes, hit.node)
        return Hit(node, to_vec(hit.point, dimension), to_vec(hit.normal, dimension), float(hit.distance))

    def edit(self, label: str) -> AbstractContextManager[Edit]:
        """Starts one undo step, as in `with scene.edit("Raise") as edit:`. An exception in the block undoes it all.

        Inside another edit, a tool's drag or a check's fix, the block becomes part of that step, and an exception
        undoes that whole step. Raises `EditError` during Play.
        """
        return self._editing(str(label))

    @property
    def _current(self) -> EditedScene:
        return self._plugin.scenes.current

    def _require_writable(self) -> None:
        self._plugin.require_on()
        if self._plugin.is_read_only:
            raise EditError("Only a command, a tool's drag, a fix or a widget may change the scene or its selection.")

    @contextmanager
    def _editing(self, label: str) -> Iterator[Edit]:
        plugin = self._plugin
        self._require_writable()
        if plugin.play_mode.run:
            raise EditError("The scene can't be edited during Play. Stop the game first.")
        if plugin.transaction:
            yield from self._run_block(plugin.transaction)
            return
        plugin.scenes.commit_requested.emit()
        if self._current.document.has_open_transaction:
            raise EditError("Another edit, such as a drag, is still in progress.")
        try:
            with self._current.document.begin(label) as plugin.transaction:
                yield from self._run_block(plugin.transaction)
        finally:
            plugin.transaction = None

    def _run_block(self, transaction: Transaction) -> Iterator[Edit]:
        edit = Edit(self._plugin, transaction)
        try:
            yield edit
            self._plugin.require_on()
        except BaseException:
            transaction.cancel()
            raise
        finally:
            end_edit(edit)
