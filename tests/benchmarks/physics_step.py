"""Times a tick of 1,000 awake boxes against the bare engine with the same solver settings: `make bench`."""

import statistics
import time
from contextlib import contextmanager
from functools import partial

import numpy as np
import pymunk
from pymunk import batch

from diorama.runtime.game import Game
from diorama.runtime.physics.bullet.backend import SOLVER_SETTINGS
from diorama.runtime.physics.bullet.client import pybullet
from diorama.runtime.physics.simulation.solver_iterations import MIN_ITERATIONS
from tests.support.scenes import box, build, mesh, node, scene

STEPS = 110  # nothing can fall asleep in under two seconds
RUNS = 5
POSITIONS = {
    3: [[1.2 * x, 0.55 + 1.05 * y, 1.2 * z] for x in range(10) for y in range(10) for z in range(10)],
    2: [[48 * x, -22 - 42 * y] for x in range(100) for y in range(10)],
}


def boxes_3d(statics=0):
    boxes = [
        node(f"B{n}", "RigidBody3D", mesh(), position=at, collider=box(1, 1, 1)) for n, at in enumerate(POSITIONS[3])
    ]
    far = [
        node(f"S{n}", "StaticBody3D", mesh(), position=[2 * (n % 70), 50, 2 * (n // 70)], collider=box(1, 1, 1))
        for n in range(statics)
    ]
    floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(99, 1, 99))
    return scene(floor, *boxes, *far)


def boxes_2d():
    boxes = [
        node(f"B{n}", "RigidBody2D", node("Rect", "ColorRect2D"), position=at, collider=box(40, 40))
        for n, at in enumerate(POSITIONS[2])
    ]
    floor = node("Floor", "StaticBody2D", position=[0, 50], collider=box(20000, 100))
    return scene(floor, *boxes, dimension=2)


@contextmanager
def played(data):
    with Game(build(data)) as game:
        yield game.tick


@contextmanager
def bare_3d():
    client_args = {"physicsClientId": pybullet.connect(pybullet.DIRECT)}
    pybullet.setPhysicsEngineParameter(
        fixedTimeStep=1 / 60, numSolverIterations=MIN_ITERATIONS, **SOLVER_SETTINGS, **client_args
    )
    pybullet.setGravity(0, -9.81, 0, **client_args)
    slab, cube = (
        pybullet.createCollisionShape(pybullet.GEOM_BOX, halfExtents=half, **client_args)
        for half in ([49.5, 0.5, 49.5], [0.5] * 3)
    )
    pybullet.createMultiBody(0, slab, basePosition=[0, -0.5, 0], useMaximalCoordinates=True, **client_args)
    bodies = pybullet.createMultiBody(1, cube, batchPositions=POSITIONS[3], useMaximalCoordinates=True, **client_args)
    for body in range(len(bodies) + 1):
        pybullet.changeDynamics(body, -1, lateralFriction=0.5**0.5, **client_args)

    def step(client=client_args["physicsClientId"]):
        pybullet.stepSimulation(client)
        return [pybullet.getBasePositionAndOrientation(body, client) for body in bodies]

    yield step
    pybullet.disconnect(**client_args)


@contextmanager
def bare_2d():
    space, buffer = pymunk.Space(), batch.Buffer()
    space.gravity, space.iterations = (0, 980), MIN_ITERATIONS
    space.add(pymunk.Poly(space.static_body, [(-1e4, 0), (1e4, 0), (1e4, 100), (-1e4, 100)]))
    for position in POSITIONS[2]:
        body = pymunk.Body(1, pymunk.moment_for_box(1, (40, 40)))
        body.position = position
        space.add(body, pymunk.Poly.create_box(body, (40, 40)))
    for shape in space.shapes:
        shape.friction = 0.5**0.5

    def step():
        space.step(1 / 60)
        buffer.clear()
        batch.get_space_bodies(
            space, batch.BodyFields.BODY_ID | batch.BodyFields.POSITION | batch.BodyFields.ANGLE, buffer
        )
        return np.frombuffer(buffer.float_buf())

    yield step


def step_times(*worlds):
    """Returns each world's milliseconds per step. The worlds take turns, so a busy machine slows them alike."""
    spent = np.zeros(len(worlds))
    for _ in range(STEPS):
        for index, step in enumerate(worlds):
            start = time.perf_counter()
            step()
            spent[index] += time.perf_counter() - start
    return spent / STEPS * 1000


def compare(title, ours, theirs, other):
    runs = []
    for _ in range(RUNS):
        with ours() as first, theirs() as second:
            runs.append(step_times(first, second))
    ours_ms, theirs_ms = np.median(runs, axis=0)
    ratio = statistics.median(first / second for first, second in runs)
    print(f"{title}: {ours_ms:.2f} ms a tick, {other} {theirs_ms:.2f}, ratio {ratio:.2f}")


if __name__ == "__main__":
    plain = partial(played, boxes_3d())
    compare("3D, 1,000 awake boxes", plain, bare_3d, "bare pybullet")
    compare("2D, 1,000 awake boxes", partial(played, boxes_2d()), bare_2d, "bare pymunk")
    compare("3D, with 5,000 static boxes too", partial(played, boxes_3d(statics=5000)), plain, "without them")
