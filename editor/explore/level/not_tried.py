"""Names the things in a level that a player could use, and that Explore does not."""

from collections.abc import Sequence

from diorama.editor.explore.level.targets import Target
from diorama.runtime.behaviors.combat.spawners import Spawner, WaveSpawner
from diorama.runtime.behaviors.physical.carry import Carry
from diorama.runtime.behaviors.physical.mount import Mount
from diorama.runtime.behaviors.player.aim import DragAimBehavior
from diorama.runtime.behaviors.player.clickable import Clickable
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.world.water_area import WaterArea
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.landscape.water import Water3D
from diorama.runtime.nodes.physics.bodies import Body, RigidBody
from diorama.runtime.tree.scene_tree import SceneTree

_MAX_NAMED = 3


def not_tried_in(tree: SceneTree, player: Body, for_others: Sequence[Target]) -> list[str]:
    """`for_others` are the targets that only another body can reach."""

    def owners(*kinds: type[Behavior]) -> list[Node]:
        return [it.node for kind in kinds for it in tree.behaviors_of_type(kind)]

    enemies = [it.creature for it in tree.behaviors_of_type(Health) if it.creature is not player]
    things = {
        "drive or ride": [*owners(Mount), *tree.of_type(Vehicle3D)],
        "fight": enemies,
        "push or carry things into place": [
            *(it for it in tree.of_type(RigidBody) if it is not player),
            *owners(Carry),
        ],
        "swim": [*owners(WaterArea), *tree.of_type(Water3D)],
        "aim or click": owners(DragAimBehavior, Clickable),
        "go after what is spawned during the game": owners(Spawner, WaveSpawner),
    }
    paths = {words: [it.path for it in nodes if not it.is_template] for words, nodes in things.items()}
    paths["go after what only another body can reach"] = [it.path for it in for_others]
    return [f"Explore does not {words}: {_listed(found)}." for words, found in paths.items() if found]


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - _MAX_NAMED} more" if len(paths) > _MAX_NAMED else ""
    return ", ".join(paths[:_MAX_NAMED]) + more
