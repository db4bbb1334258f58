"""Random levels in which every kind of body moves, changes, comes and goes among areas."""

import random

import numpy as np

from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from tests.support.gameplay import behavior_node, script

KINDS = ["Area"] * 4 + ["StaticBody", "RigidBody", "CharacterBody"] * 2
LAYERS = [["default"], ["default"], ["red"], ["default", "red"]]
MASKS = [None, None, None, ["default"], ["red"]]
OCTAHEDRON = {
    "vertices": [1.5, 0, 0, -1.5, 0, 0, 0, 1.5, 0, 0, -1.5, 0, 0, 0, 1.5, 0, 0, -1.5],
    "indices": [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5],
}


class BusyLevel:
    """Makes a scene, and then one tick's changes at a time. The same seed gives the same ones to any game."""

    def __init__(self, space, seed):
        self.space = space
        self._rng = random.Random(seed)
        self._names = (f"B{n}" for n in range(10**6))
        self._drifts = {}

    def scene(self, count=24):
        walls = [self.space.block(f"Wall{x}", (x, 4), (0.2, 8)) for x in (-7, 7)]
        return self.space.scene(self.space.floor(), *walls, *(self._body() for _ in range(count)))

    def change(self, game):
        rng, space = self._rng, self.space
        self._drifts = {body: drift for body, drift in self._drifts.items() if body in game.tree and rng.random() < 0.9}
        for body, drift in self._drifts.items():
            body.position = np.add(body.position, drift).tolist()
        bodies = [it for it in game.tree.of_type(Body) if it.name.startswith("B")]
        body, other = rng.sample(bodies, 2)
        match rng.choice(["rest", "set", "set", "drift", "spawn", "shoot", "free", "listen", "reparent", "log"]):
            case "set":
                props = self._props(body.kind is BodyKind.AREA) | {"linearVelocity": self._vector(25)}
                prop = rng.choice(sorted(props.keys() & body.fields.keys()))
                body.set(prop, props[prop])
            case "drift":
                self._drifts[body] = self._vector(rng.choice([0.05, 0.8]))
            case "spawn":
                game.spawn(self._body(), game.tree.root)
            case "shoot":
                flight = script("Projectile", speed=rng.choice([5, 150]) * space.metre, direction=self._vector(1))
                shot = space.body(next(self._names), "Area", self._place(), space.ball(0.1), script=flight)
                shot = game.spawn(shot, game.tree.root)
                ending = rng.choice(["queueFree", "disable", "enable"])
                shot.connect("triggerEnter", lambda _: shot.call_handler(ending, ()))
            case "free" if len(bodies) > 12:
                body.queue_free()
            case "listen":
                body.connect("triggerExit", lambda _: None)
            case "reparent" if body.kind is BodyKind.AREA and body not in other.self_and_ancestors():
                game.tree.move(body, other, 0)
            case "log" if rng.random() < 0.3:
                game.tree.connections.monitors_all_contacts ^= True

    def _body(self):
        rng, space = self._rng, self.space
        kind, children = rng.choice(KINDS), []
        props = self._props(kind == "Area")
        if kind == "CharacterBody":
            props["collideWithCharacters"] = rng.random() < 0.7
            children.append(behavior_node("AI", "Chase", target="/root/B0", speed=3 * space.metre))
        if kind != "Area" and rng.random() < 0.5:
            children.append(space.body(next(self._names), "Area", (0, 0), self._shape(False)))
        del props["position"]
        return space.body(next(self._names), kind, self._place(), props.pop("collider"), *children, **props)

    def _props(self, is_area):
        rng = self._rng
        return {
            "position": self.space.vector(*self._place()),
            "rotation": self.space.turn(rng.choice([0, 0, rng.uniform(-180, 180)])),
            "collider": self._shape(is_area),
            "enabled": rng.random() < 0.85,
            "collisionLayer": rng.choice(LAYERS),
            "collisionMask": rng.choice(MASKS),
        }

    def _shape(self, is_area):
        rng, space = self._rng, self.space
        shapes = [space.ball(rng.choice([0.3, 1])), space.box(rng.choice([0.1, 3]), 0.6), space.capsule(0.3, 1)]
        if is_area and space.dimension == 3:
            shapes.append({"shape": "trimesh", **OCTAHEDRON})
        return rng.choice(shapes) | {"offset": self._vector(rng.choice([0, 0, 0.5]))}

    def _place(self):
        return self._rng.uniform(-6, 6), self._rng.uniform(0.3, 4)

    def _vector(self, size):
        return self.space.vector(self._rng.uniform(-size, size), self._rng.uniform(-size, size))
