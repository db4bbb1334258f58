"""Each kind of character behind one small interface, in metres with y up, and the seeds of a sweep."""

import numpy as np
import pytest

from tests.support.gameplay import record_signals
from tests.support.scenes import Space, advance, box, node

KINDS = ["player_3d", "body_3d", "player_2d"]


def seeds(quick, wide):
    """Runs a test with the first `quick` seeds by default, and with `wide` of them under --long."""
    marked = [pytest.param(seed, marks=[pytest.mark.long] * (seed >= quick)) for seed in range(wide)]
    return pytest.mark.parametrize("seed", marked)


def space_of(kind):
    return Space(2 if kind == "player_2d" else 3)


def random_build(rng, kind):
    """Returns the size and shape of a character. The 3D player is always a capsule."""
    is_box = kind != "player_3d" and rng.random() < 0.5
    return {"radius": rng.uniform(0.2, 0.5), "height": rng.uniform(1.1, 2), "is_box": is_box}


class Character:
    """A character whose feet start at `at`. A character body in 3D has no controller, so `tick` moves it."""

    def __init__(self, play, kind, *level, at=(0, 0), radius=0.35, height=1.7, is_box=False, speed=4, **header):
        self.space = space = space_of(kind)
        self.height = height
        self._kind = kind
        self._speed = speed
        sides = np.multiply([2 * radius, height, 2 * radius], space.metre)[: space.dimension].tolist()
        collider = box(*sides) if is_box else space.capsule(radius, height - 2 * radius)
        middle = (at[0], at[1] + height / 2 + 0.005)
        if kind == "player_3d":
            controller = node("Controller", "CharacterController3D", view="quarter", camera="none", maxSpeed=speed)
            body = space.body("It", "RigidBody", middle, collider, controller, fixedRotation=True, friction=0)
        elif kind == "player_2d":
            controller = node("Controller", "CharacterController2D", maxSpeed=speed * 100)
            body = space.body("It", "CharacterBody", middle, collider, controller)
        else:
            body = space.body("It", "CharacterBody", middle, collider)
        self.game = play(space.scene(*level, body, **header))
        self.body = self.game.tree.find("It")
        self.crushes = record_signals(self.game, "It", "crushed")

    @property
    def x(self):
        return self.space.where(self.body)[0]

    @property
    def feet(self):
        return self.space.where(self.body)[1] - self.height / 2

    def tick(self, steps=1, move=(0, 0), jump=False):
        for _ in range(steps):
            if self._kind == "body_3d":
                rise = 4 if jump and self.body.is_on_floor() else self.body.velocity[1] - 9.81 / 60
                self.body.velocity = (move[0] * self._speed, rise, move[1] * self._speed)
                self.body.move_and_slide()
            advance(self.game, 1, move=move, jump=jump)

    def place(self, name, x, y):
        """Moves another body, which travels there in the next step."""
        self.game.tree.find(name).position = tuple(self.space.vector(x, y))
