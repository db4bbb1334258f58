"""Behaviours that detect targets, aim, shoot and spawn."""

from diorama.runtime.behaviors.combat.prefab_shelf import PrefabShelf
from diorama.runtime.behaviors.combat.projectile import Projectile
from diorama.runtime.behaviors.combat.sight import Sight
from diorama.runtime.behaviors.combat.spawners import Spawner, WaveSpawner
from diorama.runtime.behaviors.combat.turret import FaceTarget, Turret
from diorama.runtime.nodes.core.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = (Sight, FaceTarget, Turret, Projectile, Spawner, WaveSpawner, PrefabShelf)
