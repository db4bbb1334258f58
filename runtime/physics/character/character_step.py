"""The characters' part of a physics step, before and after the solver."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody, RigidBody
from diorama.runtime.nodes.physics.results import Footing
from diorama.runtime.physics.character.batch_move import move_characters
from diorama.runtime.physics.character.riders import Riders
from diorama.runtime.physics.character.rigid_characters import RigidCharacterStep
from diorama.runtime.physics.simulation.step import Stepper

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld


def step_with_characters(
    world: PhysicsWorld, stepper: Stepper, queued: list[CharacterBody], footings: dict[RigidBody, Footing | None]
) -> None:
    """Moves the queued characters, runs the solver, and then lets the platforms carry, push and crush characters."""
    if queued:
        move_characters(world, queued)
    world.sync()
    platforms = stepper.start_platforms()
    riders = Riders(world, platforms)
    rigid_characters = [
        RigidCharacterStep(world, node, footing)
        for node, footing in footings.items()
        if node.enabled and world.has_body(node)
    ]
    crushed = [(node, crusher) for node, crusher in world.crushes.pairs() if node.kind is BodyKind.DYNAMIC]
    _solve_without_contacts(world, stepper, riders.passing_pairs + crushed)
    for character in rigid_characters:
        character.finish(platforms)
    riders.move()
    world.crushes.end_those_that_parted()


def _solve_without_contacts(world: PhysicsWorld, stepper: Stepper, pairs: list[tuple[Body, Body]]) -> None:
    backend, held = world.colliders.backend, world.colliders.by_node
    bodies = [(held[first].body, held[second].body) for first, second in pairs if first in held and second in held]
    for pair in bodies:
        backend.set_passes_through(*pair, passes=True)
    stepper.solve()
    for pair in bodies:
        backend.set_passes_through(*pair, passes=False)
