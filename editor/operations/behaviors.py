"""Adds and removes a node's behaviours. The first goes in its `script`, and each further one on an ExtraBehavior."""

from collections.abc import Sequence

from diorama.editor.document.property_layers import inherited_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.connections import default_script_json
from diorama.editor.operations.hierarchy import insert_node, remove_nodes
from diorama.editor.operations.names import ChildNames
from diorama.runtime.behaviors.physical.blast import Blast
from diorama.runtime.behaviors.physical.shatter import Shatter
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.extra_behavior import ExtraBehavior
from diorama.runtime.nodes.core.node import Node, behavior_owner
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Area, Body
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.json_address import MISSING

_SCRIPT = ("script",)
_MAY_ACT_ON_PARENT = (Health, Blast, Shatter)  # when they are in the `script` of anything but a solid body


def add_behavior(edited_scene: EditedScene, nodes: Sequence[Node], name: str) -> None:
    """Gives each node one more behaviour, as one undo step. Raises EditError for a node inside a prefab instance."""
    kind = edited_scene.project.behaviors(edited_scene.tree.dimension).get(name)  # None if the script is not trusted
    targets = dict.fromkeys(behavior_owner(it) if it.script else it for it in nodes)
    if inner := next((it for it in targets if it.key.inner), None):
        raise EditError(f"{inner.name} is part of a prefab. Open the prefab to give it a behaviour.")
    names = ChildNames()
    with edited_scene.document.begin(f"Add {name}") as transaction:
        for node in targets:
            script = default_script_json(name, node) if kind else {"name": name}
            if node.script or (kind and _needs_own_node(kind, node)):
                raw = {"name": name, "type": ExtraBehavior.__name__, "uid": "", "script": script}
                insert_node(edited_scene, transaction, raw, node, names=names)
            else:
                write_value(transaction, node, _SCRIPT, script)


def can_remove_behavior(script_node: Node) -> bool:
    """An instance can switch off a behaviour of its prefab, but not drop it."""
    return not script_node.key.inner and inherited_value(script_node, (*_SCRIPT, "name")) != script_node.script


def remove_behaviors(edited_scene: EditedScene, script_nodes: Sequence[Node]) -> None:
    """Removes the behaviour that each node's `script` names. An ExtraBehavior goes with it, unless it has children."""
    extras = [it for it in script_nodes if it.lends_behavior and it.parent and not it.children]
    with edited_scene.document.begin(f"Remove {script_nodes[0].script}") as transaction:
        for node in script_nodes:
            if node not in extras:
                write_value(transaction, node, _SCRIPT, MISSING)
        warning = remove_nodes(edited_scene, transaction, extras) if extras else ""
    if warning:
        edited_scene.warned.emit(warning)


def _needs_own_node(kind: type[Behavior], node: Node) -> bool:
    """Returns whether even a first behaviour needs an ExtraBehavior, to be sure that it acts on this node."""
    if not isinstance(node, Spatial):
        return False
    links = (it for it in kind.fields.values() if isinstance(it, ReferenceField))
    is_made_for_a_child = any(it.default.startswith("..") for it in links)
    is_solid = isinstance(node, Body) and not isinstance(node, Area)
    return is_made_for_a_child or (issubclass(kind, _MAY_ACT_ON_PARENT) and not is_solid)
