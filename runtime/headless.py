"""Running and inspecting a scene with no window, with the results as JSON."""

from collections.abc import Sequence
from typing import Any

from diorama.runtime.game import Game
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import Node, to_json_value
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.nodes.core.spatial import Node2D, Node3D
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.node_paths import NodePathError, resolve
from diorama.runtime.tree.scene_tree import SceneTree

_DECIMALS = 6


def run_report(game: Game, steps: int, traced: Sequence[str]) -> dict[str, Json]:
    """Replays the game's starting tape and returns the results. A freed node's trace ends with its last step."""
    followed = {path: _traced_node(game.tree, path) for path in traced}
    trace: dict[str, list[Json]] = {path: [] for path in followed}
    signals = []

    def log(node: Node, signal: str, arguments: tuple[Any, ...]) -> None:
        signals.append({"step": game.ticks, "from": node.path, "signal": signal, "args": to_json_value(arguments)})

    def follow_again() -> None:
        followed.update({path: node for path in followed if (node := game.tree.find(path))})

    game.signal_loggers.append(log)
    game.after_load.append(follow_again)
    game.tree.connections.monitors_all_contacts = True
    game.input.replay(game.start.events)
    for _ in range(steps):
        game.tick()
        for path, node in followed.items():
            if node in game.tree:
                trace[path].append(_world_matrix(node)[: game.tree.dimension, 3].tolist())
    return as_json({"steps": steps, "nodes": node_report(game.tree), "signals": signals, "trace": trace}, _DECIMALS)


def node_report(tree: SceneTree) -> dict[str, Json]:
    return as_json({node.path: _describe(node) for node in tree.root.walk()}, _DECIMALS)


def collider_report(world: PhysicsWorld) -> dict[str, Json]:
    colliders = world.colliders
    dimension = world.tree.dimension
    entries = []
    for node in world.tree.root.walk():
        if isinstance(node, Body) and (collider := colliders.by_node.get(node)):
            entries.append(
                {
                    "path": node.path,
                    "kind": node.kind.value,
                    "shape": collider.placed.shape.name,
                    "enabled": node.enabled,
                    "aabb": world.bounds_of(node)[:, :dimension].tolist(),
                    "lines": colliders.wireframe_segments(node)[..., :dimension].tolist(),
                }
            )
    return {"colliders": as_json(entries, _DECIMALS)}


def _traced_node(tree: SceneTree, path: str) -> Node:
    try:
        return resolve(path, tree.root, tree.root)
    except NodePathError as error:
        raise SceneError.in_file(tree.scope.file.path, "missing-node", f"Can't trace '{path}'. {error}") from None


def _world_matrix(node: Node) -> Array:
    """Returns the node's world matrix. For a body, it is the unscaled one that the solver uses."""
    return node.rigid_matrix if isinstance(node, Body) else node.world_matrix


def _describe(node: Node) -> dict[str, Json]:
    matrix = _world_matrix(node)
    dimension = node.tree.dimension
    spatial = Node3D if dimension == 3 else Node2D
    with error_context(node):  # a readable value may be a user's property
        script = to_json_value(node.script_values | node.behavior.readonly_props()) if node.behavior else {}
    return {
        "type": node.type_name,
        "position": matrix[:dimension, 3].tolist(),
        "rotation": spatial.rotation_prop_from_matrix(rotations.nearest_rotation(matrix[:3, :3])),
        "props": _props(node),
        "script": script,
    }


def _props(node: Node) -> dict[str, Json]:
    if isinstance(node, PlaceholderNode):
        return {**node.sources[-1].raw.get("props", {}), **{name: node.get(name) for name in node.values}}
    props = {name: node.get(name) for name, field in node.fields.items() if not field.kept or name in node.values}
    return to_json_value(props | node.readonly_props())
