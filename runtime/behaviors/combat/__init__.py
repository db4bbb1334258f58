"""What watches, aims, shoots and spawns."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.combat.shelf import PrefabShelf
from runtime.behaviors.combat.spawners import Spawner, WaveSpawner

BEHAVIORS: tuple[type[Behavior], ...] = (Spawner, WaveSpawner, PrefabShelf)
