"""Commands that give meshes a body, fit colliders to meshes, and change a body's type."""

from collections.abc import Iterable, Iterator, Sequence

from diorama.editor.checks.built_in.colliders import fit_collider
from diorama.editor.document.node_path_updates import keep_node_paths
from diorama.editor.document.property_layers import stored_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.selection import top_level_nodes
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node, undo_label
from diorama.editor.operations.names import ChildNames
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.nodes.core.node import Node, depth_of
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody, body_of
from diorama.runtime.nodes.physics.collider_fitting import attached_nodes, why_no_shape
from diorama.runtime.nodes.visual.meshes import GeometryInstance3D
from diorama.runtime.scene.json_address import MISSING


def fittable_bodies(nodes: Sequence[Node]) -> Iterator[Body]:
    """Yields the nodes' bodies that draw something, and whose colliders do not follow it automatically."""
    candidates = (node for node in nodes if isinstance(node, Body) or (node.visual() and node.has_real_size))
    manual = (
        body for body in _bodies_of(candidates) if body.collider.get("shape") not in ("auto", "heightfield", "tiles")
    )
    manual = (body for body in manual if not isinstance(body, GeneratedShapeBody))
    return (body for body in manual if any(node.visual() and node.has_real_size for node in attached_nodes(body)))


def visuals_without_body(nodes: Sequence[Node]) -> list[Spatial]:
    """Returns the nodes that draw something and belong to no body."""
    own = (node for node in top_level_nodes(nodes) if node.parent and not node.key.inner and not body_of(node))
    return [
        node for node in own if isinstance(node, Spatial) and (isinstance(node, GeometryInstance3D) or node.visual())
    ]


def fit_to_mesh(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    bodies = list(fittable_bodies(nodes))
    with edited_scene.document.begin(undo_label("Fit", bodies)) as transaction:
        for body in bodies:
            fit_collider(transaction, body)


def make_solid(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    """Gives each mesh a static body as its parent. The body takes its position and rotation, but not its scale."""
    meshes = visuals_without_body(nodes)
    names = ChildNames()
    bodies = []
    with (
        edited_scene.document.begin(undo_label("Make Solid:", meshes)) as transaction,
        keep_node_paths(edited_scene.tree, transaction),
    ):
        for mesh in meshes:
            body = put_under_static_body(edited_scene, transaction, mesh, names)
            fit_collider(transaction, body)
            if body.shape() is None:
                raise EditError(f"There is no shape to collide with. {why_no_shape(mesh)}")
            bodies.append(body)
        edited_scene.selection.set(bodies)


def put_under_static_body(
    edited_scene: EditedScene, transaction: Transaction, mesh: Spatial, names: ChildNames
) -> Body:
    """Returns the mesh's new parent, which has no collider yet."""
    assert mesh.parent
    pose = {name: round_for_file(mesh.get(name), 3) for name in ("position", "rotation") if name in mesh.values}
    raw = {"name": f"{mesh.name}Body", "type": f"StaticBody{mesh.dimension}D", "uid": "", "props": pose}
    index = edited_scene.document.parent_and_index(mesh.key.handle)[1]
    body = insert_node(edited_scene, transaction, raw, mesh.parent, index, names)
    assert isinstance(body, Body)
    transaction.move(mesh.key.handle, body.key.handle, 0)
    for name in pose:
        if stored_value(edited_scene.tree, mesh, ("props", name)) is not MISSING:
            write_value(transaction, mesh, ("props", name), MISSING)
        if name in mesh.values:  # from its prefab
            write_value(transaction, mesh, ("props", name), round_for_file(mesh.fields[name].default))
    return body


def convertible_bodies(nodes: Sequence[Node]) -> Iterator[Body]:
    """Yields the scene's own bodies among the nodes or their ancestors."""
    own = (body for body in _bodies_of(nodes) if body.parent and not body.belongs_to_prefab_instance)
    return (body for body in own if not isinstance(body, GeneratedShapeBody))


def convert_body_type(edited_scene: EditedScene, nodes: Sequence[Node], family: str) -> None:
    """Changes the bodies' type to `family` plus 2D or 3D. Props that only the old type has are removed."""
    name = f"{family}{edited_scene.tree.dimension}D"
    bodies = list(convertible_bodies(nodes))
    with edited_scene.document.begin(f"Change to {name}") as transaction:
        for body in sorted(bodies, key=depth_of, reverse=True):  # deepest first, as descendants are rebuilt too
            for prop in body.fields.keys() - edited_scene.project.types[name].fields.keys():
                transaction.set(body.key.handle, ("props", prop), MISSING)
            transaction.set(body.key.handle, ("type",), name)


def _bodies_of(nodes: Iterable[Node]) -> Iterator[Body]:
    """Yields each body once. It is lazy, since enabling a command needs only the first of a large selection."""
    seen = set()
    for node in nodes:
        if (body := body_of(node)) and body not in seen:
            seen.add(body)
            yield body
