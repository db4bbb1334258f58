"""Shows colliders on a body for the user to choose from, in one transaction that stays open meanwhile."""

from collections.abc import Iterator, Sequence

from diorama.editor.document.node_path_updates import keep_node_paths
from diorama.editor.document.property_layers import write_value
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.collider_commands import put_under_static_body, visuals_without_body
from diorama.editor.operations.names import ChildNames
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody, body_of
from diorama.runtime.nodes.physics.collider_fitting import attached_nodes
from diorama.runtime.scene.json_text import Json


def preview_subjects(nodes: Sequence[Node]) -> Iterator[Spatial]:
    """Yields the body of the last node if that draws something, or else the node if it is a drawing with no body."""
    body = body_of(nodes[-1]) if nodes else None
    if body and not isinstance(nodes[-1], Spatial):  # such as its sound or its controller
        return
    if body is None:
        yield from (it for it in visuals_without_body(nodes[-1:]) if it.has_real_size and it.visual())
    elif not isinstance(body, GeneratedShapeBody) and any(
        it.has_real_size and it.visual() for it in attached_nodes(body)
    ):
        yield body


class ColliderPreview:
    """A drawing with no body is given a static one. Any other edit ends the preview, and undoes it."""

    def __init__(self, edited_scene: EditedScene, subject: Spatial, verb: str) -> None:
        self.edited_scene = edited_scene
        self.name = subject.name
        self._transaction = transaction = edited_scene.document.begin(f"{verb} {subject.name}")
        if isinstance(subject, Body):
            self.body = subject
        else:
            with transaction.batch(), keep_node_paths(edited_scene.tree, transaction):
                self.body = put_under_static_body(edited_scene, transaction, subject, ChildNames())
        self._kept_keys = {"oneWay": True} if self.body.collider.get("oneWay") else {}

    @property
    def is_open(self) -> bool:
        return self._transaction.is_open

    def show(self, collider: Json) -> None:
        if self.is_open:
            with self._transaction.batch():
                write_value(self._transaction, self.body, COLLIDER_ADDRESS, collider | self._kept_keys)

    def apply(self) -> None:
        if self.is_open:
            self._transaction.commit()
            self.edited_scene.selection.set([self.body])

    def cancel(self) -> None:
        self._transaction.cancel()
