"""Works out which nodes' local checks the changes to a scene can have affected."""

from collections.abc import Iterator

from diorama.editor.checks.path_index import PathIndex
from diorama.runtime.behaviors.flow.game_flow import GameFlow
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.observer import TreeObserver


class ChangeTracker(TreeObserver):
    """Only notes each change when it happens, so that an edit stays cheap. `find_affected` follows the changes up.

    A change affects the node's subtree and ancestors, the nodes whose paths lead to any of those, and the bodies that
    overlapped or now overlap any of those.
    """

    def __init__(self, physics: PhysicsWorld) -> None:
        self.affected: set[Node] = set()  # may hold removed nodes; its user empties it
        self.outline_changed = False  # the settings, a node's place or its `_outline` changed; its user resets it
        self._physics = physics
        self._tree = physics.tree
        self._edited_subtrees: dict[Node, bool] = {}  # True for one that was added, removed, moved or renamed
        self._changed: set[Node] = set()  # each node at, under or above a change
        self._outlines: dict[Node, tuple[object, ...]] = {}
        self._names: dict[Node, str] = {}
        self._bounds: dict[Body, Array] = {}
        self._by_pose_slot: dict[int, Node] = {}
        self._pose_version = self._tree.poses.version
        self._paths = PathIndex(self._tree)
        self._tree.add_observer(self)

    def close(self) -> None:
        self._tree.observers.remove(self)

    def added(self, top: Node) -> None:
        self._edited_subtrees[top] = True

    def removed(self, top: Node) -> None:
        self._edited_subtrees[top] = True

    def moved(self, top: Node, old_parent: Node) -> None:
        self._edited_subtrees[top] = True
        self._changed.update(old_parent.self_and_ancestors())

    def changed(self, node: Node, prop: str) -> None:
        self._edited_subtrees.setdefault(node, False)

    def json_changed(self, node: Node) -> None:
        self._edited_subtrees.setdefault(node, False)

    def settings_changed(self) -> None:
        self._edited_subtrees.setdefault(self._tree.root, False)
        self.outline_changed = True

    def find_affected(self) -> Iterator[None]:
        """Adds to `affected`. If it is abandoned where it yields, the next call goes on with what was left."""
        self._note_written_poses()
        while self._edited_subtrees:
            self._follow_subtree(*self._edited_subtrees.popitem())
            yield
        while (node := self._paths.pop_redirected()) is not None:
            self._changed.update(node.self_and_ancestors())  # a joint decides what its parent body collides with
            yield
        while self._changed:
            self._follow_node(self._changed.pop())
            yield

    def _note_written_poses(self) -> None:
        """Finds the nodes that moved with no report, such as those that stand on a changed terrain."""
        for slot in self._tree.poses.written_after(self._pose_version).tolist():
            if node := self._by_pose_slot.get(slot):
                self._edited_subtrees.setdefault(node, False)
        self._pose_version = self._tree.poses.version

    def _follow_subtree(self, node: Node, is_restructured: bool) -> None:
        outline = _outline(node)
        if is_restructured or outline != self._outlines.get(node):
            is_restructured = self.outline_changed = True
            self._paths.name_changed(self._names.get(node, node.name), node.name)
        if node in self._tree:
            self._outlines[node] = outline
            self._names[node] = node.name
            self._by_pose_slot[node.pose_slot] = node
        else:
            self._forget(node)
        self._changed.update(node.self_and_ancestors())
        for child in node.children:
            self._edited_subtrees[child] = is_restructured or self._edited_subtrees.get(child, False)

    def _forget(self, node: Node) -> None:
        self._outlines.pop(node, None)
        self._names.pop(node, None)
        if self._by_pose_slot.get(node.pose_slot) is node:
            del self._by_pose_slot[node.pose_slot]

    def _follow_node(self, node: Node) -> None:
        self.affected.add(node)
        self.affected.update(self._paths.leading_to(node))
        self._paths.update(node)
        if isinstance(node, Body):
            self._follow_overlaps(node)

    def _follow_overlaps(self, body: Body) -> None:
        colliders = self._physics.colliders
        boxes = [self._bounds.pop(body)] if body in self._bounds else []
        if body in colliders.by_node:
            self._bounds[body] = self._physics.bounds_of(body)
            boxes.append(self._bounds[body])
        for box in boxes:
            self.affected.update(colliders.by_body[it].node for it in colliders.backend.query_aabb(*box.tolist()))


def _outline(node: Node) -> tuple[object, ...]:
    """Returns what validation reads from a node each time that it lists the whole scene's diagnostics."""
    outline: list[object] = [node.name, type(node), node.script, type(node.behavior), node.generated_element_count]
    for raw, scope, diagnostics in node.prop_layers:
        outline += (scope, raw.get("uid"), *diagnostics.entries)
    return (*outline, *_read_by_connections(node))


def _read_by_connections(node: Node) -> Iterator[object]:
    """Yields the props on which the problems of a connection to the node depend."""
    yield tuple(node.groups)
    if isinstance(node, AnimationPlayer):
        yield tuple(node.get("clips"))
    if isinstance(node.behavior, GameFlow):
        yield bool(node.behavior.next_scene)
