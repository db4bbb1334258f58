"""Behaviours that detect targets, aim, shoot and spawn."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.combat.prefab_shelf import PrefabShelf
from runtime.behaviors.combat.projectile import Projectile
from runtime.behaviors.combat.sight import Sight
from runtime.behaviors.combat.spawners import Spawner, WaveSpawner
from runtime.behaviors.combat.turret import FaceTarget, Turret

BEHAVIORS: tuple[type[Behavior], ...] = (Sight, FaceTarget, Turret, Projectile, Spawner, WaveSpawner, PrefabShelf)
