"""An index of what the node paths in a scene depend on: the nodes that they lead to, and the names on the way."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.field import Fields
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.tree.scene_tree import SceneTree

_PATH_KINDS = (ReferenceKind.NODE, ReferenceKind.TEMPLATE)
_ANY_NAME = "/"  # no node can have this name; a broken path depends on it, since its message suggests a similar name

_Dependency = Node | str


class PathIndex:
    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._dependencies: dict[Node, set[_Dependency]] = {}
        self._holders: dict[_Dependency, set[Node]] = {}
        self._redirected: set[Node] = set()
        self._default_paths: dict[type, list[str]] = {}

    def leading_to(self, target: Node) -> set[Node]:
        """Returns the nodes with a path that led to `target` at their last `update`."""
        return self._holders.get(target, set())

    def name_changed(self, *names: str) -> None:
        """Notes that a node with one of these names has been added, removed, moved or renamed."""
        for name in (*names, _ANY_NAME):
            self._redirected.update(self._holders.pop(name, ()))

    def pop_redirected(self) -> Node | None:
        """Returns a node whose paths may now lead elsewhere, or None if there are no more. It needs an `update`."""
        return self._redirected.pop() if self._redirected else None

    def update(self, node: Node) -> None:
        """Resolves a node's paths again, or forgets them if it was removed."""
        for dependency in self._dependencies.pop(node, ()):
            holders = self._holders.get(dependency, set())
            holders.discard(node)
            if not holders:
                self._holders.pop(dependency, None)
        for path in self._paths_of(node) if node in self._tree else ():
            names = path.removeprefix("%").split("/")
            for dependency in (self._tree.find(path, node) or _ANY_NAME, *names):
                self._dependencies.setdefault(node, set()).add(dependency)
                self._holders.setdefault(dependency, set()).add(node)

    def _paths_of(self, node: Node) -> list[str]:
        paths = [it.text for layer in node.prop_layers for it in layer.diagnostics.references if it.kind in _PATH_KINDS]
        for owner in filter(None, (node, node.behavior)):
            if type(owner) not in self._default_paths:
                self._default_paths[type(owner)] = _default_paths(owner.fields)
            paths += self._default_paths[type(owner)]
        return paths


def _default_paths(fields: Fields) -> list[str]:
    """Returns the paths that props have by default. No JSON holds them, so no node has noted them."""
    references = (field for field in fields.values() if isinstance(field, ReferenceField))
    return [field.default for field in references if field.kind in _PATH_KINDS and field.default]
