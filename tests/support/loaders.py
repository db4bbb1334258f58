"""A caller's own pymunk space or pybullet client with a level in it, read in the scene's axes."""

import math
import warnings
from contextlib import contextmanager

import numpy as np
import pymunk

import diorama
from diorama import resources
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.physics.bullet.client import BoundClient, pybullet
from tests.support.scenes import build

EXAMPLES = sorted((resources.ROOT / "examples").rglob("*.scene.json"))


def new_client():
    """Returns a client with pybullet's own defaults, which one that Diorama has used would not have."""
    return BoundClient(pybullet.connect(pybullet.DIRECT))


def level_of(data):
    return resolve_level(build(data))


class PymunkWorld:
    def __init__(self, level):
        self.space = pymunk.Space()
        self.bodies = diorama.add_to_pymunk(level, self.space)

    def run(self, frames):
        for _ in range(frames):
            self.space.step(1 / 60)

    def pose(self, path):
        body = self.bodies[path]
        return np.array([*body.position, 0, *rotations.about_axis((0, 0, 1), body.angle)])

    def ray(self, start, end):
        hits = self.space.segment_query(tuple(start[:2]), tuple(end[:2]), 0, pymunk.ShapeFilter())
        return min((hit.alpha for hit in hits if not hit.shape.sensor), default=1.0)

    def close(self):
        pass


class BulletWorld:
    """It keeps pybullet's default settings, so a frame is four steps."""

    def __init__(self, level, up):
        self.client = new_client()
        self.bodies = diorama.add_to_pybullet(level, self.client.id, up=up)
        bodies = {node["path"]: node["body"] for node in level["nodes"] if "body" in node}
        self.centres = {path: body["centerOfMass"] for path, body in bodies.items() if body["kind"] == "dynamic"}
        self.axes = np.eye(3) if up == "y" else np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])

    def run(self, frames):
        for _ in range(4 * frames):
            self.client.stepSimulation()

    def pose(self, path):
        body = self.bodies[path]
        pose = np.concatenate(self.client.getBasePositionAndOrientation(body))
        if self.centres.get(path):
            pose = compose(pose, np.array([*(self.axes @ self.centres[path] * -1), *rotations.IDENTITY]))
        return np.concatenate([pose[:3] @ self.axes, pose[3:6] @ self.axes, pose[6:]])

    def ray(self, start, end):
        """Casts in pieces of 2 m, since a long ray of Bullet's can pass through a heightfield."""
        count = math.ceil(math.dist(start, end) / 2)
        points = np.linspace(self.axes @ start, self.axes @ end, count + 1)
        hits = [self.client.rayTest(points[max(index - 1, 0)], points[index + 1])[0] for index in range(count)]
        first = next((hit for hit in hits if hit[0] >= 0), None)
        return math.dist(points[0], first[3]) / math.dist(start, end) if first else 1.0

    def close(self):
        self.client.disconnect()


@contextmanager
def loaded(level, up="z"):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", diorama.LeftOutWarning)
        world = PymunkWorld(level) if level["dimension"] == 2 else BulletWorld(level, up)
    try:
        yield world
    finally:
        world.close()
