"""Commands that give meshes a body, fit colliders to meshes, and change a body's type."""

from collections.abc import Sequence

from editor.access import Refused
from editor.checks.colliders import fit_collider
from editor.paths import paths_kept
from editor.placement import tidy
from editor.selection import outermost
from editor.structure import insert, step_label
from editor.values import write, written
from editor.workspace import Workspace
from runtime.nodes.bodies import Body, body_of
from runtime.nodes.fitting import carried
from runtime.nodes.node import Node, depth_of
from runtime.nodes.spatial import Spatial
from runtime.nodes.visuals import Figure
from runtime.scene.addresses import MISSING


def fittable(nodes: Sequence[Node]) -> list[Body]:
    """Returns the nodes' bodies that draw something, and whose colliders do not follow it automatically."""
    candidates = (node for node in nodes if isinstance(node, Body) or (node.visual() and node.has_real_size))
    bodies = dict.fromkeys(filter(None, map(body_of, candidates)))
    manual = (body for body in bodies if body.collider.get("shape") not in ("auto", "heightfield"))
    manual = (body for body in manual if not body.shaping_props)
    return [body for body in manual if any(node.visual() and node.has_real_size for node in carried(body))]


def bodiless(nodes: Sequence[Node]) -> list[Spatial]:
    """Returns the nodes that draw something and belong to no body."""
    own = (node for node in outermost(nodes) if node.parent and not node.key.inner and not body_of(node))
    return [node for node in own if isinstance(node, Spatial) and (isinstance(node, Figure) or node.visual())]


def fit_to_mesh(workspace: Workspace, nodes: Sequence[Node]) -> None:
    bodies = fittable(nodes)
    with workspace.document.begin(step_label("Fit", bodies)) as transaction:
        for body in bodies:
            fit_collider(transaction, body)


def make_solid(workspace: Workspace, nodes: Sequence[Node]) -> None:
    """Gives each mesh a static body as its parent. The body takes its position and rotation, but not its scale."""
    meshes = bodiless(nodes)
    bodies = []
    with (
        workspace.document.begin(step_label("Make Solid:", meshes)) as transaction,
        paths_kept(workspace.tree, transaction),
    ):
        for mesh in meshes:
            assert mesh.parent
            pose = {name: tidy(mesh.get(name), 3) for name in ("position", "rotation") if name in mesh.values}
            raw = {"name": f"{mesh.name}Body", "type": f"StaticBody{mesh.dimension}D", "uid": "", "props": pose}
            index = workspace.document.place_of(mesh.key.handle)[1]
            body = insert(workspace, transaction, raw, mesh.parent, index)
            assert isinstance(body, Body)
            transaction.move(mesh.key.handle, body.key.handle, 0)
            for name in pose:
                if written(workspace.tree, mesh, ("props", name)) is not MISSING:
                    write(transaction, mesh, ("props", name), MISSING)
                if name in mesh.values:  # from its prefab
                    write(transaction, mesh, ("props", name), tidy(mesh.fields[name].default))
            fit_collider(transaction, body)
            if body.shape() is None:
                raise Refused(f"'{mesh.name}' did not load or is too dense, so it has no shape to collide with.")
            bodies.append(body)
    workspace.selection.set(bodies)


def convertible(nodes: Sequence[Node]) -> list[Body]:
    """Returns the scene's own bodies among the nodes or their ancestors."""
    bodies = dict.fromkeys(filter(None, map(body_of, nodes)))
    return [it for it in bodies if it.parent and not it.has_prefab and not it.shaping_props]


def convert(workspace: Workspace, nodes: Sequence[Node], family: str) -> None:
    """Changes the bodies' type to `family` plus 2D or 3D. Props that only the old type has are removed."""
    name = f"{family}{workspace.tree.dimension}D"
    bodies = convertible(nodes)
    with workspace.selection.set_aside(), workspace.document.begin(f"Change to {name}") as transaction:
        for body in sorted(bodies, key=depth_of, reverse=True):  # deepest first, as descendants are rebuilt too
            for prop in body.fields.keys() - workspace.project.types[name].fields.keys():
                transaction.set(body.key.handle, ("props", prop), MISSING)
            transaction.set(body.key.handle, ("type",), name)
